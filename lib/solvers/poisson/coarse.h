/* The coarse grid of two-level Schwarz: P inverse(A_c) P' r, where P interpolates multilinearly.
 *
 * Its nodes are evenly spaced from wall to wall, and need not nest in the fine grid. Every rank
 * holds and solves the whole of it. */
#ifndef ST_SOLVERS_POISSON_COARSE_H
#define ST_SOLVERS_POISSON_COARSE_H

#include "solvers/poisson/subdomains.h"

struct coarse;

/* `vector` has one slab, and outlives the coarse grid. If `is_weighted`, nodes on walls are halved
 * in it already. After a failure `*coarse` must still be destroyed. */
stencil_status st_coarse_create(const struct model *model, const struct subdomains *plan,
                                const stencil_field *vector, bool is_weighted,
                                struct coarse **coarse);
void st_coarse_destroy(struct coarse *coarse);

/* Collective, but the status is this rank's own. Takes r from the vector. */
stencil_status st_coarse_ask(struct coarse *coarse);
/* Overwrites this rank's cells in the vector. */
stencil_status st_coarse_answer(struct coarse *coarse);

#endif
