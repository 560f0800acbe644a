/* What the host tells the shallow-water kernels. Both compilers read this file. */
#ifndef ST_KERNELS_SOLVERS_LATTICE_SHALLOW_WATER_SETTINGS_H
#define ST_KERNELS_SOLVERS_LATTICE_SHALLOW_WATER_SETTINGS_H

#include "kernels/solvers/water/settings.h"

enum { SWE_POPULATIONS = 9 };

/* The lattice velocities: rest, E, N, W, S, NE, NW, SW, SE. */
#define SWE_CX                                                                                     \
    {                                                                                              \
        0, 1, 0, -1, 0, 1, -1, -1, 1                                                               \
    }
#define SWE_CY                                                                                     \
    {                                                                                              \
        0, 0, 1, 0, -1, 1, 1, -1, -1                                                               \
    }

/* The depth that marks the halo beyond a face that is not periodic. Land has depth 0. */
enum { SWE_OUTSIDE = -1 };

/* A quantity per cell from which the host finds the time step. */
enum swe_survey { SWE_WATER_COLUMN, SWE_COLUMN_OVER_AREA, SWE_SIGNAL_SPEED };

/* With e = dx/dt, a discharge q is the lattice momentum j = q sqrt(A)/e. */
struct swe_numbers {
    st_real gravity;         /* g */
    st_real lattice_gravity; /* G = g/e^2 */
    st_real lattice_speed;   /* e */
    st_real time_step;
    st_real nonlinearity; /* 1, or 0 for the linear equations */
    st_real bgk_rate;     /* 1/tau, or 0 for the two-rate collision */
    st_real friction;     /* dt g n^2 e */
    st_real arrival_threshold;
};

struct swe_switches {
    st_index first_row; /* of the table of rows */
    st_index period[3]; /* as in_place.cl wraps the links */
    int has_forces, has_force_field, has_sponge, tracks_maxima, slips;
    int walls; /* a bit for each face that is one */
};

#endif
