/* Tutorial 6: a stencil of your own. Two chemicals react and diffuse (the Gray-Scott model), and
 * a small seed grows into coral. The checksum is the same on any number of ranks.
 *
 *     cc 06-gray-scott.c $(pkg-config --cflags --libs stencil) && mpirun -np 2 ./a.out
 */
#include "check.h"

#include <stencil/mpi.h>
#include <stencil/stencil.h>

#include <inttypes.h>

enum { NX = 192, NY = 96 };

/* Component 0 is the food, and 1 is what eats it. */
static const char seed[] = "const bool is_seed = hypot(cell.x - 90, cell.y - 45) < 6;\n"
                           "c[0] = is_seed ? 0.5 : 1;\n"
                           "c[1] = is_seed ? 0.25 : 0;\n";

static const char react[] =
    "real laplace[2];\n"
    "for (int n = 0; n < 2; n++)\n"
    "    laplace[n] = c(-1, 0, n) + c(1, 0, n) + c(0, -1, n) + c(0, 1, n) - 4 * c[n];\n"
    "const real eaten = c[0] * c[1] * c[1];\n"
    "next[0] = c[0] + 0.2 * laplace[0] - eaten + feed * (1 - c[0]);\n"
    "next[1] = c[1] + 0.1 * laplace[1] + eaten - (feed + kill) * c[1];\n";

static void draw(const float values[NY * NX])
{
    for (int j = 0; j < NY; j += 4) {
        for (int i = 0; i < NX; i += 2) {
            const float value = values[j * NX + i];
            putchar(" .o#"[(value > 0.1f) + (value > 0.2f) + (value > 0.3f)]);
        }
        putchar('\n');
    }
}

int main(int argc, char **argv)
{
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    stencil_context *context;
    stencil_grid *grid;
    stencil_field *c;
    stencil_field *next;
    check(stencil_context_create_on_node(NULL, MPI_COMM_WORLD, &context));
    check(stencil_grid_create(context, 2, (int64_t[]){NX, NY}, NULL, &grid));
    check(stencil_grid_set_periodic(grid, 0, true));
    check(stencil_grid_distribute(grid, MPI_COMM_WORLD, NULL));
    check(stencil_field_create(grid, STENCIL_F32, 2, STENCIL_SOA, &c));
    check(stencil_field_create(grid, STENCIL_F32, 2, STENCIL_SOA, &next));

    /* A kernel of radius 0 sees only its own cell, which is enough to set a field. */
    stencil_kernel *kernel;
    check(stencil_kernel_create(grid, 0, seed, &kernel));
    check(stencil_kernel_bind_output(kernel, "c", c));
    check(stencil_kernel_run(kernel, 1));
    stencil_kernel_destroy(kernel);

    /* After each step c takes the values of next. By default nothing crosses the y faces. */
    check(stencil_kernel_create(grid, 1, react, &kernel));
    check(stencil_kernel_bind_input(kernel, "c", c));
    check(stencil_kernel_bind_output(kernel, "next", next));
    check(stencil_kernel_rotate(kernel, "c", "next"));
    check(stencil_kernel_set_scalar(kernel, "feed", 0.055));
    check(stencil_kernel_set_scalar(kernel, "kill", 0.062));
    check(stencil_kernel_run(kernel, 4000));

    static float values[NY * NX];
    double total;
    uint64_t checksum;
    check(stencil_field_gather(c, 1, (int64_t[]){0, 0}, (int64_t[]){NX, NY}, 0, STENCIL_F32,
                               (int64_t)NX * NY, values));
    check(stencil_field_reduce(c, 1, STENCIL_REDUCE_SUM, &total));
    check(stencil_field_checksum(c, &checksum));
    if (stencil_grid_rank(grid) == 0) {
        draw(values);
        printf("total: %.2f\nchecksum: %016" PRIx64 "\n", total, checksum);
    }

    stencil_kernel_destroy(kernel);
    stencil_field_destroy(next);
    stencil_field_destroy(c);
    stencil_grid_destroy(grid);
    stencil_context_destroy(context);
    return MPI_Finalize() == MPI_SUCCESS ? 0 : 1;
}
