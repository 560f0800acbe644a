/* A caller of libstencil. It lets a column of water collapse in a closed basin, and prints the
 * library's version, the sum of the surface, and the surface where the column stood. */
#include <stencil/stencil.h>

#include <stdio.h>
#include <stdlib.h>

static void check(stencil_status status)
{
    if (status != STENCIL_OK) {
        (void)fprintf(stderr, "%s\n", stencil_last_error());
        exit(EXIT_FAILURE);
    }
}

int main(void)
{
    const int64_t middle[] = {16, 12};
    const double height = 0.25;
    stencil_context *context;
    stencil_grid *grid;
    stencil_field *field;
    stencil_solver *solver;

    check(stencil_context_create(NULL, &context));
    check(stencil_grid_create(context, 2, (int64_t[]){33, 25}, (double[]){100, 100}, &grid));
    check(stencil_field_create(grid, STENCIL_F32, 1, STENCIL_SOA, &field));
    check(stencil_field_fill(field, 0, 50));
    check(stencil_swe_create(field, &solver));
    check(stencil_field_fill(field, 0, 0));
    check(stencil_field_write_box(field, 0, middle, (int64_t[]){17, 13}, NULL, STENCIL_F64, 1,
                                  &height));
    check(stencil_swe_set_state(solver, field, NULL));
    stencil_field_destroy(field);

    double sum;
    double left;
    check(stencil_solver_advance(solver, 40));
    check(stencil_solver_get_field(solver, "surface", &field));
    check(stencil_field_reduce(field, 0, STENCIL_REDUCE_SUM, &sum));
    check(stencil_field_probe(field, 0, middle, &left));
    printf("%s %.9g %.9g\n", stencil_version(), sum, left);

    stencil_field_destroy(field);
    stencil_solver_destroy(solver);
    stencil_grid_destroy(grid);
    stencil_context_destroy(context);
    return EXIT_SUCCESS;
}
