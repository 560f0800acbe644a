/* The permeability of a scan: rock_sample.c reads it, rock_shape.c looks it over, rock.c solves and
 * reports, and rock_files.c shows the flow. All calls are collective. */
#ifndef FLOW_ROCK_H
#define FLOW_ROCK_H

#include "simulation.h"

struct shape {
    double changes[3];       /* between pore and solid, along each axis */
    int core_axis;           /* of a round core that has not been cropped, or -1 */
    int64_t low[3], high[3]; /* the box inside that core, in the scan's voxels */
    bool lies_in_pore;       /* what is outside that core */
};

struct rock {
    struct simulation *simulation; /* of which it uses the grid, the solver and the verdict */
    int axis;

    /* From rock_read_sample. */
    double voxel;          /* m */
    stencil_field *solids; /* 0 in pores */

    struct shape shape; /* from rock_find_shape */

    /* From the solver. */
    int64_t pores, connected;
    double permeability, error; /* m^2 */
    double throat;              /* in voxels */
    double seconds;
};

/* Sets the simulation's size, periodicity, title and grid as well. */
stencil_status rock_read_sample(struct rock *rock);

stencil_status rock_find_shape(struct rock *rock);

struct file_list rock_list_files(void);

/* Labels the closed pores among the solids. */
stencil_status rock_write_files(const struct rock *rock);

#endif
