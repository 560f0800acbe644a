/* A few steps of each part of the library, with every setting that reaches other code on a device.
 */
#ifndef TESTS_PORTABILITY_RUNS_H
#define TESTS_PORTABILITY_RUNS_H

#include "portability/problem.h"

void run_fields(struct problem *problem);
void run_shallow_water(struct problem *problem);
void run_flow(struct problem *problem);
void run_heat(struct problem *problem);
void run_wave(struct problem *problem);
void run_relaxation(struct problem *problem);
void run_poisson(struct problem *problem);
void run_acoustic(struct problem *problem);
void run_user_kernel(struct problem *problem);

#endif
