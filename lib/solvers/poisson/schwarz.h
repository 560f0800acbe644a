/* Additive Schwarz: z = sum over the subdomains of R' inverse(A_i) R r, plus a coarse grid's part.
 * Values that subdomains share are added without weights, which keeps the sum symmetric. */
#ifndef ST_SOLVERS_POISSON_SCHWARZ_H
#define ST_SOLVERS_POISSON_SCHWARZ_H

#include "solvers/poisson/model.h"

#include <stencil/poisson.h>

/* As the setters of stencil/poisson.h take them. */
struct preconditioner_choices {
    stencil_poisson_method method;
    int subdomains, overlap, levels;
    stencil_type type, direct_type;
};

struct schwarz;

/* Collective. After a failure `*schwarz` must still be destroyed. */
stencil_status st_schwarz_create(const struct model *model, struct preconditioner_choices choices,
                                 struct schwarz **schwarz);
void st_schwarz_destroy(struct schwarz *schwarz);

struct st_operand st_schwarz_vector(const struct schwarz *schwarz);

/* Collective, but the status is this rank's own. Replaces r by z in the vector. */
stencil_status st_schwarz_apply(struct schwarz *schwarz);

#endif
