#include "run.h"

#include <math.h>

stencil_context *context;

int open_harness(void **state)
{
    (void)state;
    assert_ok(stencil_context_create(NULL, &context));
    return 0;
}

int close_harness(void **state)
{
    (void)state;
    stencil_context_destroy(context);
    return 0;
}

struct solver_storage usual_storage(stencil_type type)
{
    return (struct solver_storage){type, STENCIL_SOA, STENCIL_ROWS_ALIGNED};
}

void end_run(struct run *run)
{
    stencil_solver_destroy(run->solver);
    stencil_grid_destroy(run->grid);
    *run = (struct run){0};
}

void take_steps(const struct run *run, int64_t steps)
{
    assert_ok(stencil_solver_advance(run->solver, steps));
    assert_ok(stencil_solver_finish(run->solver));
}

uint64_t checksum(const struct run *run)
{
    uint64_t sum = 0;
    assert_ok(stencil_solver_checksum(run->solver, &sum));
    return sum;
}

double *read_field(const struct run *run, const char *name)
{
    enum { MOST_COMPONENTS = 19 };
    double *values = allocate(MOST_COMPONENTS * run->cells, sizeof *values);
    assert_ok(read_solver_field(run->solver, name, run->cells, values));
    return values;
}

double largest(const double *values, int64_t count)
{
    double result = 0;
    for (int64_t i = 0; i < count; i++) {
        if (isnan(values[i])) {
            return NAN;
        }
        result = fmax(result, fabs(values[i]));
    }
    return result;
}
