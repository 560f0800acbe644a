/* An upright section through the last shot's source, at the size of a picture. */
#ifndef SEISMIC_SECTION_H
#define SEISMIC_SECTION_H

#include "simulation.h"

struct section {
    int64_t columns, rows;
    int64_t low[3], high[3]; /* the nodes that it covers */
    double time;             /* of `pressure` */
    double *velocity;        /* these hold values on rank 0 */
    double *pressure;
};

/* Collective. Samples the velocity, and warns if a raw file seems to have been read crosswise. */
stencil_status section_create(const struct simulation *simulation, struct section *section);
void section_destroy(struct section *section);

/* Collective. */
stencil_status section_take_pressure(const struct simulation *simulation,
                                     const stencil_field *pressure, struct section *section);

#endif
