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
enum flow_face { FLOW_PERIODIC, FLOW_FREE_SLIP, FLOW_OUTLET, FLOW_NO_SLIP, FLOW_VELOCITY };
enum { FLOW_FACE_BITS = 4 };

enum flow_measure { FLOW_DENSITY, FLOW_VELOCITY_NOW, FLOW_VELOCITY_CHANGE, FLOW_SPEED };

/* Forces on bodies are summed in fixed point, with this many bits after the point. */
enum { FLOW_FORCE_BITS = 44 };
/* Such a sum, in halves, since not every device has atomics of 64 bits. */
struct flow_tally {
    unsigned low, high;
};

struct flow_vector {
    st_real of[3];
};

struct flow_numbers {
    st_real tau, per_tau;
    st_real magic;       /* or 0 for a single rate */
    st_real smagorinsky; /* 18 sqrt(2) C^2 */
    st_real force[3];
    st_real speed_limit_squared; /* or 0 where the speed is not checked */
};

struct flow_switches {
    struct st_box unruled; /* the grid less the cells along inlets, moving walls and outlets */
    st_index period[3];    /* as in_place.cl wraps the links */
    int faces;             /* the kind of each, from the lowest bits up */
    int slipping;          /* a bit for each free-slip face */
};

/* What only the cells along the faces need. */
struct flow_details {
    /* The index of the cells along each face; for a periodic one, far from that of any cell. */
    st_index layer[FLOW_FACES];
    struct st_box own; /* this rank's cells */
    /* Where the face's part of the profiles starts, or -1. It holds this rank's part of the face,
     * the lower axis fastest, for one component after another. */
    st_index profile[FLOW_FACES];
    st_real velocity[FLOW_FACES][3];
    st_real density[FLOW_FACES]; /* less 1 */
};

#endif
