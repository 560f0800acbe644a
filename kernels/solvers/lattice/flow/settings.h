/* What the host tells the flow kernels. Both compilers read this file. */
#ifndef ST_KERNELS_SOLVERS_LATTICE_FLOW_SETTINGS_H
#define ST_KERNELS_SOLVERS_LATTICE_FLOW_SETTINGS_H

#include "kernels/shared.h"

enum { FLOW_POPULATIONS = 19, FLOW_FACES = 6 };

/* The lattice velocities. Each is followed by its opposite. */
#define FLOW_CX                                                                                    \
    {                                                                                              \
        0, 1, -1, 0, 0, 0, 0, 1, -1, 1, -1, 1, -1, 1, -1, 0, 0, 0, 0                               \
    }
#define FLOW_CY                                                                                    \
    {                                                                                              \
        0, 0, 0, 1, -1, 0, 0, 1, -1, -1, 1, 0, 0, 0, 0, 1, -1, 1, -1                               \
    }
#define FLOW_CZ                                                                                    \
    {                                                                                              \
        0, 0, 0, 0, 0, 1, -1, 0, 0, 0, 0, 1, -1, -1, 1, 1, -1, -1, 1                               \
    }

/* A cell's flag is one of these, or the label of its body. The halo beyond a face is solid. */
enum { FLOW_BULK = 0, FLOW_OUTSIDE = 254, FLOW_NEXT_TO_SOLID = 255 };

/* Where faces meet, the greater of these has its way. */
enum flow_face {
    FLOW_PERIODIC,
    FLOW_FREE_SLIP,
    FLOW_FAR,
    FLOW_OUTLET,
    FLOW_PRESSURE,
    FLOW_NO_SLIP,
    FLOW_VELOCITY
};
enum { FLOW_FACE_BITS = 4 };

enum flow_measure {
    FLOW_DENSITY,
    FLOW_VELOCITY_NOW,
    FLOW_VELOCITY_CHANGE,
    FLOW_SPEED,
    FLOW_IS_FLUID
};

/* What gauges record, after the first two measures. */
enum { FLOW_FORCE = 2, FLOW_TORQUE };

/* A body's loads, its force and its torque, are summed with this many bits after the point. */
enum { FLOW_LOADS = 6, FLOW_FORCE_BITS = 44, FLOW_TORQUE_BITS = 36 };
/* Label 0 has no torque. In its place stand the mass that the walls add in a step, and a count of
 * forces that were not finite, since fixed point has no NaN to warn with. */
enum { FLOW_LEAK = 3, FLOW_FLAWS };

/* Where the components of the averages start. The covariance runs xx, yy, zz, xy, xz, yz. */
enum {
    FLOW_MEAN_VELOCITY = 0,
    FLOW_MEAN_DENSITY = 3, /* less 1 */
    FLOW_COVARIANCE = 4,
    FLOW_DENSITY_VARIANCE = 10,
    FLOW_AVERAGES = 11
};

struct flow_body {
    st_real centre[3]; /* in the cells' indices */
    st_real velocity[3], spin[3];
    st_real column; /* of its first gauge among the tallies, or -1 */
};

struct flow_vector {
    st_real of[3];
};

struct flow_numbers {
    st_real tau, per_tau;
    st_real magic;       /* or 0 for a single rate */
    st_real smagorinsky; /* 18 sqrt(2) C^2 */
    st_real qr;          /* 36 C */
    st_real force[3];
    st_real refill;              /* the mass that each fluid cell gets in a step */
    st_real speed_limit_squared; /* or 0 where the speed is not checked */
};

struct flow_switches {
    struct st_box unruled; /* the grid less the cells along faces that have a rule */
    st_index period[3];    /* as in_place.cl wraps the links */
    int faces;             /* the kind of each, from the lowest bits up */
    int slipping;          /* a bit for each face that links glance off */
    int free_slip;         /* those of them that are no pressure inlets */
    int has_motion;        /* some body's surface moves */
};

/* What only the cells along faces and bodies need. */
struct flow_details {
    /* The index of the cells along each face; for a periodic one, far from that of any cell. */
    st_index layer[FLOW_FACES];
    struct st_box own; /* this rank's cells */
    /* Where the face's part of the profiles starts, or -1. It holds this rank's part of the face,
     * the lower axis fastest, for one component after another. */
    st_index profile[FLOW_FACES];
    st_real velocity[FLOW_FACES][3];
    st_real density[FLOW_FACES]; /* less 1 */
    st_real lag[FLOW_FACES]; /* the share of its past that a far face keeps in a step; 0 upstream */
    st_real greatest_wall_weight, greatest_wall_rate;
    st_real period[3]; /* in cells, or 0 */
};

#endif
