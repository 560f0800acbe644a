/* Acoustics on many ranks against the same run in one process, bit for bit. */
#include "ranks.h"

#include "solvers/acoustic/harness.h"

#include <stdlib.h>

enum { STEPS = 16, POINTS_PER_RANK = 3 };

static const int64_t plane[3] = {67, 45, 1};
static const int64_t block[3] = {43, 23, 27};

static stencil_grid *split_grid(const struct acoustic_problem *problem, enum partition partition)
{
    stencil_grid *grid = NULL;
    assert_ok(acoustic_problem_grid(problem, context, &grid));
    divide_grid(grid, partition);
    return grid;
}

/* Around the lowest corner of each box: on it, half a cell before it along every axis, so that all
 * its neighbours share the point, and as far before it as still reaches into the box. */
static void place_on_borders(const struct acoustic_problem *problem, const stencil_grid *grid,
                             struct acoustic_point *points)
{
    static const double before[POINTS_PER_RANK] = {0, 0.5, 3.3};
    for (int i = 0; i < POINTS_PER_RANK * ranks; i++) {
        const struct box box = rank_box(grid, i / POINTS_PER_RANK);
        points[i].amplitude = 30 + i;
        for (int axis = 0; axis < 3; axis++) {
            const double cells = (double)box.low[axis] - before[i % POINTS_PER_RANK];
            points[i].position[axis] = (cells < 0 ? -cells : cells) * problem->spacing[axis];
        }
    }
}

static void compare(const int64_t *size, cell_value *density, enum partition partition,
                    struct method method)
{
    const int count = BUSY_POINTS + POINTS_PER_RANK * ranks;
    struct acoustic_point *points = allocate(count, sizeof *points);
    struct acoustic_problem problem = busy_problem(size, 8, points);
    problem.density = density;
    problem.source_count = problem.receiver_count = count;
    stencil_grid *split = split_grid(&problem, partition);
    assert_ok(stencil_grid_set_transport(split, method.block_steps ? STENCIL_TRANSPORT_STAGED
                                                                   : STENCIL_TRANSPORT_DIRECT));
    place_on_borders(&problem, split, points + BUSY_POINTS);
    uint64_t expected = 0;
    if (rank == 0) {
        stencil_grid *whole = NULL;
        assert_ok(acoustic_problem_grid(&problem, context, &whole));
        expected = run_by_method(&problem, whole, (struct method){.by_rows = true}, STEPS);
    }
    assert_ok(stencil_grid_broadcast(split, 0, sizeof expected, &expected));
    assert_that(run_by_method(&problem, split, method, STEPS) == expected);
    free(points);
}

static void every_partition_gives_the_same_bits(void **state)
{
    (void)state;
    const struct method methods[PARTITIONS] = {
        {.by_rows = true, .block_steps = 2, .block_rows = 9},
        {.by_rows = true, .strides = uneven_steps},
        {.by_rows = true},
    };
    for (unsigned partition = 0; partition < PARTITIONS; partition++) {
        compare(plane, NULL, partition, methods[partition]);
        compare(block, NULL, partition, methods[(partition + 1) % PARTITIONS]);
    }
}

static void density_cells_and_slabs_give_the_same_bits(void **state)
{
    (void)state;
    compare(plane, rough_density, BRICKS, (struct method){.by_rows = true});
    compare(block, NULL, BRICKS, (struct method){.by_rows = false});
    compare((int64_t[]){259, 121, 1}, rough_density, BRICKS,
            (struct method){.by_rows = true, .slabs = 3});
}

/* The first rank's box is one cell of the model, and all else that it has is the layer. */
static void a_border_next_to_a_layer_gives_the_same_bits(void **state)
{
    (void)state;
    struct acoustic_point points[BUSY_POINTS];
    const struct acoustic_problem problem =
        busy_problem((int64_t[]){ranks > 1 ? 4 * ranks - 6 : 2, 21, 1}, 8, points);
    stencil_grid *grids[2];
    for (int i = 0; i < 2; i++) {
        assert_ok(acoustic_problem_grid(&problem, context, &grids[i]));
    }
    const int64_t low[2] = {rank > 0 ? 4 * rank - 3 : 0, 0};
    const int64_t high[2] = {rank + 1 < ranks ? 4 * rank + 1 : problem.size[0], problem.size[1]};
    assert_ok(stencil_grid_distribute_boxes(grids[1], MPI_COMM_WORLD, low, high));
    const struct method method = {.by_rows = true};
    const uint64_t expected = run_by_method(&problem, grids[0], method, STEPS);
    assert_that(run_by_method(&problem, grids[1], method, STEPS) == expected);
}

/* Only the last rank has any of this field. */
static void a_layers_memory_can_be_gathered(void **state)
{
    (void)state;
    enum { LAYER = 18, ROWS = 21 + 3 };
    struct acoustic_point points[BUSY_POINTS];
    const struct acoustic_problem problem = busy_problem((int64_t[]){67, 21, 1}, 8, points);
    struct run run = {split_grid(&problem, STRIPS), .cells = 0};
    assert_ok(acoustic_problem_solver(&problem, run.grid, usual_storage(STENCIL_F32), &run.solver));
    take_steps(&run, STEPS);
    stencil_field *memory = NULL;
    assert_ok(stencil_solver_get_field(run.solver, "memory_x_high", &memory));
    assert_int_equal(box_cells(rank_box(stencil_field_grid(memory), rank)),
                     rank == ranks - 1 ? LAYER * ROWS : 0);
    double values[LAYER * ROWS] = {0};
    double greatest = 0;
    assert_ok(stencil_field_gather(memory, 2, (int64_t[]){0, 0}, (int64_t[]){LAYER, ROWS}, 0,
                                   STENCIL_F64, COUNT(values), values));
    assert_ok(stencil_field_reduce(memory, 2, STENCIL_REDUCE_NORM_MAX, &greatest));
    assert_that(greatest > 0 && (rank > 0 || largest(values, COUNT(values)) == greatest));
    stencil_field_destroy(memory);
    end_run(&run);
}

static void what_differs_between_ranks_is_refused(void **state)
{
    (void)state;
    struct acoustic_point points[BUSY_POINTS];
    const struct acoustic_problem problem = busy_problem((int64_t[]){5L * ranks, 21, 1}, 8, points);
    struct run run = {split_grid(&problem, STRIPS), .cells = 0};
    assert_ok(acoustic_problem_solver(&problem, run.grid, usual_storage(STENCIL_F32), &run.solver));
    const stencil_status bad = STENCIL_ERROR_ARGUMENT;
    const double own[2] = {rank == 1, 7};
    assert_all_refused(stencil_acoustic_add_receiver(run.solver, own, NULL), bad, "position");
    assert_all_refused(stencil_acoustic_add_source(run.solver, points[2].position, 0, 2, own), bad,
                       "wavelet");
    assert_all_refused(stencil_acoustic_add_ricker(run.solver, points[2].position, own[0], 1), bad,
                       "0 Hz");
    assert_ok(stencil_acoustic_set_order(run.solver, rank == 1 ? 4 : 8));
    assert_all_refused(stencil_solver_advance(run.solver, 2), bad, "disagree");
    assert_ok(stencil_acoustic_set_order(run.solver, 16));
    assert_ok(stencil_solver_set_wall(run.solver, STENCIL_FACE_X_LOW));
    assert_all_refused(stencil_solver_advance(run.solver, 2), bad, "5 values along x",
                       "fewer ranks");
    assert_ok(stencil_acoustic_set_order(run.solver, 8));
    take_steps(&run, 2);
    end_run(&run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_on_ranks(every_partition_gives_the_same_bits),
        test_on_ranks(density_cells_and_slabs_give_the_same_bits),
        test_on_ranks(a_border_next_to_a_layer_gives_the_same_bits),
        test_on_ranks(a_layers_memory_can_be_gathered),
        test_on_ranks(what_differs_between_ranks_is_refused),
    };
    start_ranks();
    return finish_ranks(run_tap(tests, open_harness, close_harness));
}
