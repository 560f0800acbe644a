/* Tutorial 14: the pressure solve of an existing flow code. The code keeps its own partition,
 * arrays and messages, and calls the library only in project(). It follows a decaying Taylor-Green
 * vortex between two slippery walls, on a staggered grid that is periodic along x.
 *
 *     mpicc 14-projection.c $(pkg-config --cflags --libs stencil) -lm && mpirun -np 2 ./a.out
 */
#include "check.h"

#include <stencil/mpi.h>
#include <stencil/stencil.h>

#include <math.h>

enum { NX = 64, NY = 32, STEPS = 50 };
static const double h = 3.14159265358979323846 / NY;
static const double dt = 0.01;
static const double viscosity = 0.05;

/* Rows 1 to `rows` and columns 1 to NX are this rank's, with a ring of ghosts around them. p lies
 * in the middle of a cell, u on its left face, and v on its lower face. */
typedef double plane[NY + 2][NX + 2];
static plane u, v, p, next_u, next_v, source;
static int first_row, rows, below, above;

#define FOR_EACH_CELL                                                                              \
    for (int j = 1; j <= rows; j++)                                                                \
        for (int i = 1; i <= NX; i++)

/* At a wall, u and p have no slope and v is 0. */
static void fill_ghosts(plane a, bool crosses_walls)
{
    for (int i = 1; i <= NX; i++) {
        a[1][i] = crosses_walls && below == MPI_PROC_NULL ? 0 : a[1][i];
        a[0][i] = a[1][i];
        a[rows + 1][i] = crosses_walls ? 0 : a[rows][i];
    }
    MPI_Sendrecv(a[1], NX + 2, MPI_DOUBLE, below, 0, a[rows + 1], NX + 2, MPI_DOUBLE, above, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(a[rows], NX + 2, MPI_DOUBLE, above, 0, a[0], NX + 2, MPI_DOUBLE, below, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    for (int j = 0; j <= rows + 1; j++) {
        a[j][0] = a[j][NX];
        a[j][NX + 1] = a[j][1];
    }
}

/* A step of advection and diffusion, which leaves the flow with a divergence. */
static double carried(plane a, int i, int j, double along_x, double along_y)
{
    const double slope_x = (a[j][i + 1] - a[j][i - 1]) / (2 * h);
    const double slope_y = (a[j + 1][i] - a[j - 1][i]) / (2 * h);
    const double curvature =
        (a[j][i + 1] + a[j][i - 1] + a[j + 1][i] + a[j - 1][i] - 4 * a[j][i]) / (h * h);
    return a[j][i] + dt * (viscosity * curvature - along_x * slope_x - along_y * slope_y);
}

static void predict(void)
{
    fill_ghosts(u, false);
    fill_ghosts(v, true);
    FOR_EACH_CELL {
        const double v_at_u = (v[j][i - 1] + v[j][i] + v[j + 1][i - 1] + v[j + 1][i]) / 4;
        const double u_at_v = (u[j - 1][i] + u[j][i] + u[j - 1][i + 1] + u[j][i + 1]) / 4;
        next_u[j][i] = carried(u, i, j, u[j][i], v_at_u);
        next_v[j][i] = carried(v, i, j, u_at_v, v[j][i]);
    }
    fill_ghosts(next_u, false);
    fill_ghosts(next_v, true);
}

static double divergence(plane along_x, plane along_y, int i, int j)
{
    return (along_x[j][i + 1] - along_x[j][i] + along_y[j + 1][i] - along_y[j][i]) / h;
}

/* Solves -laplace(p) = -divergence / dt, and takes the slope of p from the flow. `pressure` still
 * holds the last step's answer, which is the first guess. */
static void project(stencil_solver *poisson, stencil_field *right_side, stencil_field *pressure)
{
    FOR_EACH_CELL {
        source[j][i] = -divergence(next_u, next_v, i, j) / dt;
    }
    /* Strides step over the ghosts, so nothing is repacked. */
    const int64_t low[2] = {0, first_row};
    const int64_t high[2] = {NX, first_row + rows};
    const int64_t strides[2] = {1, NX + 2};
    const int64_t count = rows * strides[1];
    check(stencil_field_write_box(right_side, 0, low, high, strides, STENCIL_F64, count,
                                  &source[1][1]));
    check(stencil_solver_solve(poisson, right_side, pressure));
    check(stencil_field_read_box(pressure, 0, low, high, strides, STENCIL_F64, count, &p[1][1]));

    fill_ghosts(p, false);
    FOR_EACH_CELL {
        u[j][i] = next_u[j][i] - dt * (p[j][i] - p[j][i - 1]) / h;
        v[j][i] = next_v[j][i] - dt * (p[j][i] - p[j - 1][i]) / h;
    }
}

/* Prints the largest differences from the exact solution. */
static void compare(void)
{
    const double decay = exp(-2 * viscosity * STEPS * dt);
    double worst[3] = {0, 0, 0};
    fill_ghosts(u, false);
    fill_ghosts(v, true);
    FOR_EACH_CELL {
        const double x = (i - 0.5) * h;
        const double y = (first_row + j - 0.5) * h;
        worst[0] = fmax(worst[0], fabs(divergence(u, v, i, j)));
        worst[1] = fmax(worst[1], fabs(u[j][i] - decay * sin(x - h / 2) * cos(y)));
        worst[2] = fmax(worst[2], fabs(p[j][i] - decay * decay * (cos(2 * x) + cos(2 * y)) / 4));
    }
    MPI_Allreduce(MPI_IN_PLACE, worst, 3, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    if (below == MPI_PROC_NULL) {
        printf("divergence: %.1e\nerror in u: %.1e\nerror in p: %.1e\n", worst[0], worst[1],
               worst[2]);
    }
}

int main(int argc, char **argv)
{
    int rank;
    int ranks;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    first_row = NY * rank / ranks;
    rows = NY * (rank + 1) / ranks - first_row;
    below = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    above = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;

    /* Describe the grid of pressures, and this rank's part of it. */
    stencil_context *context;
    stencil_grid *grid;
    check(stencil_context_create_on_node(NULL, MPI_COMM_WORLD, &context));
    check(stencil_grid_create(context, 2, (int64_t[]){NX, NY}, (double[]){h, h}, &grid));
    check(stencil_grid_set_centring(grid, STENCIL_CENTRING_CELL));
    check(stencil_grid_set_periodic(grid, 0, true));
    check(stencil_grid_distribute_boxes(grid, MPI_COMM_WORLD, (int64_t[]){0, first_row},
                                        (int64_t[]){NX, first_row + rows}));

    /* No wall fixes the pressure's level, so the solver gives it the mean 0. */
    stencil_field *right_side;
    stencil_field *pressure;
    stencil_solver *poisson;
    check(stencil_field_create(grid, STENCIL_F64, 1, STENCIL_SOA, &right_side));
    check(stencil_field_create(grid, STENCIL_F64, 1, STENCIL_SOA, &pressure));
    check(stencil_poisson_create(grid, STENCIL_F64, &poisson));
    check(stencil_solver_set_neumann(poisson, STENCIL_FACE_Y_LOW, 0));
    check(stencil_solver_set_neumann(poisson, STENCIL_FACE_Y_HIGH, 0));
    /* The absolute tolerance is for a flow whose divergence is only rounding noise. */
    check(stencil_solver_set_tolerance(poisson, 1e-8, 1e-9));

    FOR_EACH_CELL {
        u[j][i] = sin((i - 1) * h) * cos((first_row + j - 0.5) * h);
        v[j][i] = -cos((i - 0.5) * h) * sin((first_row + j - 1) * h);
    }
    for (int step = 0; step < STEPS; step++) {
        predict();
        project(poisson, right_side, pressure);
    }
    compare();

    stencil_solver_destroy(poisson);
    stencil_field_destroy(pressure);
    stencil_field_destroy(right_side);
    stencil_grid_destroy(grid);
    stencil_context_destroy(context);
    return MPI_Finalize() == MPI_SUCCESS ? 0 : 1;
}
