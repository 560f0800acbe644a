/* The checks of the self-test. Each solves a problem whose answer is a formula. Where it can be,
 * that is the exact solution of the discrete equations, so that only rounding is left as error. */
#ifndef EXAMPLES_INFO_CHECKS_H
#define EXAMPLES_INFO_CHECKS_H

#include "trial.h"

/* Collective. Leaves its error in the trial. */
typedef stencil_status checker(struct trial *trial);

/* check_fields.c */
checker check_transfers;
checker check_reductions;
checker check_user_kernel;

/* check_differences.c. The variant is given in brackets. */
checker check_heat; /* [axes] */
checker check_wave;
checker check_relaxation; /* [stencil_relaxation_method] */
checker check_poisson;    /* [stencil_poisson_method] */
checker check_sound_in_a_room;
checker check_point_source;

/* check_lattices.c */
checker check_still_lake;
checker check_standing_wave;
checker check_channel;
checker check_vortices;

#endif
