/* Shared by the relaxation solver's settings and its iteration. */
#ifndef ST_SOLVERS_DIFFERENCE_RELAXATION_H
#define ST_SOLVERS_DIFFERENCE_RELAXATION_H

#include "grid/exchange.h"
#include "solvers/difference/operator.h"

#include <stencil/relaxation.h>

struct relaxation {
    stencil_solver solver;
    stencil_relaxation_method method;
    double chosen_omega; /* 0: automatic */
    stencil_field *mask;
    /* The iterate, and room for the residual and for Jacobi's next iterate. */
    stencil_field *fields[2];
    struct st_exchange *exchanges[2];

    /* Of the solve that is under way. */
    stencil_field *right_side;
    double omega;
};

static inline struct relaxation *relaxation_of(stencil_solver *solver)
{
    return (struct relaxation *)solver;
}

/* The factor that a solve would start with. */
double st_relaxation_omega(const struct relaxation *relaxation);

stencil_status st_relaxation_solve(stencil_solver *solver, const stencil_field *right_side,
                                   stencil_field *solution);

#endif
