/* The loads on the solids through a run. Every rank holds the same table. */
#ifndef FLOW_FORCES_H
#define FLOW_FORCES_H

#include "run.h"

#define FORCES_FILE "forces.csv"

enum { LOADS = 6 }; /* the force along x, y and z, and the moment about them */

/* In real units. `time` is the one allocation, which the owner frees. */
struct forces {
    int64_t interval; /* between rows, in steps; set it before forces_create */
    bool is_gauged;   /* likewise: each row is the mean of its steps, and has the moments too */
    int first_gauge;
    int64_t count;
    double *time;
    double *load[LOADS];
};

/* Collective. Makes room for every row of a planned run, which its checkpoints can then restore. */
stencil_status forces_create(struct run *run, struct forces *forces);

/* Collective. Adds the rows up to the latest step. Without gauges that must be just one. */
stencil_status forces_record(const struct simulation *simulation, struct forces *forces);

/* After the run: turns every force and moment by `angles`, a rotation vector in radians. */
void forces_turn(struct forces *forces, const double angles[3]);

/* After the run: makes forces that are withheld NaN, which is null in JSON and blank in a table. */
void forces_censor(const struct simulation *simulation, struct forces *forces);

/* Collective. Writes the table. `units` are the loads whose coefficients are 1; if it is NULL the
 * table has the forces alone. */
stencil_status forces_write(const struct simulation *simulation, const struct forces *forces,
                            const double *units);

#endif
