/* z = M r, by one of the methods of stencil/poisson.h. M is symmetric and positive in the inner
 * product that counts nodes on walls half; that of the periodic variant, once r is weighted too. */
#ifndef ST_SOLVERS_POISSON_PRECONDITIONER_H
#define ST_SOLVERS_POISSON_PRECONDITIONER_H

#include "solvers/poisson/schwarz.h"
#include "solvers/poisson/stack.h"

struct preconditioner {
    stencil_poisson_method method;
    struct st_operand vector; /* takes r, and gives z */
    bool reads_in_place;      /* r may also be a field of one slab in the solver's precision */

    struct schwarz *schwarz;
    struct st_box_solver *direct;
    struct stack *stack; /* NULL if the ranks hold slices already */
    struct st_box slice;
    struct st_slab borrowed;
};

/* Collective. The contents of `spare` are lost in every application. After a failure the
 * preconditioner must still be released. */
stencil_status st_preconditioner_create(const struct model *model,
                                        struct preconditioner_choices choices,
                                        const stencil_field *spare,
                                        struct preconditioner *preconditioner);
void st_preconditioner_release(struct preconditioner *preconditioner);

/* Collective, but the status is this rank's own. */
stencil_status st_preconditioner_apply(struct preconditioner *preconditioner, struct st_operand r);

#endif
