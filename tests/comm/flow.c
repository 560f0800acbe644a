/* Flow on many ranks against the same run in one process, bit for bit. */
#include "ranks.h"

#include "solvers/flow/harness.h"

/* Curved walls on a grid of few cells run for more than a window of the recorder. */
enum { STEPS = 11, LONG_STEPS = 67, FEW_CELLS = 2000 };

/* The boxes of this grid place the bodies. */
static stencil_grid *split;

/* Around the lowest corner of each box: a block that all its neighbours share, a diagonal squeeze
 * across an edge, and a plate against a face. */
static int bodies_on_borders(const struct flow_problem *problem, const int64_t index[3])
{
    for (int owner = 0; owner < ranks; owner++) {
        const struct box box = rank_box(split, owner);
        int64_t offset[3];
        for (int axis = 0; axis < 3; axis++) {
            const int64_t size = problem->size[axis];
            offset[axis] = (index[axis] - box.low[axis] + 1 + size) % size - 1;
        }
        const int64_t x = offset[0];
        const int64_t y = offset[1];
        const int64_t z = offset[2];
        if (x < 1 && y < 1 && z < 1) {
            return body_labels[0];
        }
        if (x + y == -1 && x * y == 0 && z == 2) {
            return body_labels[1];
        }
        if (x == 3 && y == 2 && z < 0) {
            return body_labels[2];
        }
    }
    return 0;
}

static int body_in_one_corner(const struct flow_problem *problem, const int64_t index[3])
{
    (void)problem;
    return index[0] == 0 && index[1] == 1 && index[2] == 1 ? body_labels[0] : 0;
}

static struct flow_outcome simulate(stencil_grid *grid, const struct flow_problem *problem,
                                    stencil_type type, struct method method)
{
    const int64_t populations = FLOW_DIRECTIONS * box_cells(rank_box(split, rank));
    struct run run = {grid, .cells = 0};
    assert_ok(
        flow_problem_solver(problem, grid, prepare_method(method, type, populations), &run.solver));
    const int64_t steps = problem->distance && flow_cells(problem) < FEW_CELLS ? LONG_STEPS : STEPS;
    const struct flow_outcome outcome = eventful_run(&run, *problem, method, steps);
    end_run(&run);
    return outcome;
}

static void compare(struct flow_problem problem, unsigned periodic, enum partition partition,
                    stencil_type type, struct method method)
{
    problem = wrapped(problem, periodic);
    split = make_distributed_grid(context, problem.size, periodic, partition);
    assert_ok(stencil_grid_set_transport(split, method.block_steps ? STENCIL_TRANSPORT_STAGED
                                                                   : STENCIL_TRANSPORT_DIRECT));
    struct flow_outcome expected = {0};
    if (rank == 0) {
        expected = simulate(make_grid(context, problem.size, periodic), &problem, type,
                            (struct method){.by_rows = true});
        assert_that(!problem.label || expected.loads[0].force[0] != 0);
    }
    assert_ok(stencil_grid_broadcast(split, 0, sizeof expected, &expected));
    const struct flow_outcome actual = simulate(split, &problem, type, method);
    assert_that(actual.state == expected.state);
    assert_memory_equal(&actual, &expected, sizeof actual);
}

static void compare_methods(struct flow_problem problem, unsigned periodic)
{
    const struct method methods[PARTITIONS] = {
        {.by_rows = true, .block_steps = 3, .block_rows = 2},
        {.by_rows = false},
        {.by_rows = true, .strides = uneven_steps, .observe = read_everything},
    };
    for (unsigned n = 0; n < PARTITIONS; n++) {
        compare(problem, periodic, (n + periodic) % PARTITIONS, STENCIL_F32, methods[n]);
    }
}

static struct flow_problem tunnel(void)
{
    struct flow_problem problem = eventful_flow((int64_t[]){41, 23, 27});
    problem.label = bodies_on_borders;
    return problem;
}

static void a_cavity_gives_the_same_bits(void **state)
{
    (void)state;
    compare_methods(flow_cavity((int64_t[]){41, 23, 27}, 0.1, 0.6), 0);
}

static void every_kind_of_face_gives_the_same_bits(void **state)
{
    (void)state;
    compare_methods(tunnel(), 0);
}

static void periodic_flows_give_the_same_bits(void **state)
{
    (void)state;
    compare_methods(tunnel(), 7);
    compare(tunnel(), 3, BRICKS, STENCIL_F32, (struct method){.by_rows = true, .block_steps = 2});
}

/* Mirrored populations then cross rank borders, and the solids that stop them lie on other ranks.
 */
static void free_slip_among_scattered_bodies_gives_the_same_bits(void **state)
{
    (void)state;
    struct flow_problem problem = tunnel();
    problem.label = scattered_bodies;
    for (int face = 0; face < 6; face++) {
        problem.faces[face].kind = FLOW_FREE_SLIP;
    }
    compare_methods(problem, 0);
}

/* With force gauges and averages. */
static void curved_walls_and_far_faces_give_the_same_bits(void **state)
{
    (void)state;
    struct flow_problem problem = fine_flow((int64_t[]){37, 13, 15}, STENCIL_COLLISION_CUMULANT);
    compare_methods(problem, 0);
    problem.label = bodies_on_borders;
    compare(problem, 7, BRICKS, STENCIL_F32, (struct method){.by_rows = true, .block_steps = 2});
    compare(boxed_in(fine_flow((int64_t[]){17, 9, 7}, STENCIL_COLLISION_BGK)), 2, BRICKS,
            offered(STENCIL_F64), (struct method){.by_rows = true, .strides = uneven_steps});
}

static void thin_strips_and_ranks_without_bodies_give_the_same_bits(void **state)
{
    (void)state;
    struct flow_problem problem = eventful_flow((int64_t[]){8, 5, 3});
    problem.label = body_in_one_corner;
    compare(problem, 1, STRIPS, STENCIL_F32, (struct method){.by_rows = true, .block_steps = 4});
    compare(eventful_flow((int64_t[]){37, 21, 1}), 4, AUTOMATIC, STENCIL_F32,
            (struct method){.by_rows = true});
}

/* The limit is what the populations of a box take without their halo. */
static void slabs_give_the_same_bits(void **state)
{
    (void)state;
    compare(tunnel(), 4, BRICKS, STENCIL_F32,
            (struct method){.by_rows = true, .block_steps = 2, .slabs = 1});
}

static void the_other_storage_types_give_the_same_bits(void **state)
{
    (void)state;
    compare(tunnel(), 2, BRICKS, STENCIL_F16, (struct method){.by_rows = true, .block_steps = 2});
    compare(tunnel(), 1, AUTOMATIC, offered(STENCIL_F64),
            (struct method){.aos = true, .packed = true});
}

/* In 16 bits, after a change of force at an odd step, and with a ripple to remove. */
static struct flow_outcome steady_outcome(stencil_grid *grid, const struct flow_problem *problem)
{
    struct run run = {grid, .cells = 0};
    const struct solver_storage storage =
        prepare_method((struct method){.by_rows = true}, STENCIL_F16, 0);
    assert_ok(flow_problem_solver(problem, grid, storage, &run.solver));
    assert_ok(stencil_solver_advance(run.solver, 3));
    assert_ok(stencil_flow_set_force(run.solver, (double[]){0, 0, 1e-3}));
    assert_ok(stencil_flow_run_to_steady(run.solver, 1e-3, 10, 1000, NULL));
    const struct flow_outcome outcome = outcome_now(&run);
    end_run(&run);
    return outcome;
}

static void a_steady_state_has_the_same_bits(void **state)
{
    (void)state;
    struct flow_problem problem = rough_flow((int64_t[]){9, 4, 2});
    problem.tau = 1;
    problem.periodic[2] = true;
    problem.label = body_in_one_corner;
    const struct flow_outcome expected =
        steady_outcome(make_grid(context, problem.size, 4), &problem);
    const struct flow_outcome actual =
        steady_outcome(make_distributed_grid(context, problem.size, 4, STRIPS), &problem);
    assert_memory_equal(&actual, &expected, sizeof actual);
}

static void all_ranks_report_the_same_blow_up(void **state)
{
    (void)state;
    const struct flow_problem problem = flow_cavity((int64_t[]){41, 9, 7}, 0.25, 0.5001);
    struct run run = {make_distributed_grid(context, problem.size, 0, STRIPS), .cells = 0};
    const struct solver_storage storage =
        prepare_method((struct method){.by_rows = true}, STENCIL_F32, 0);
    assert_ok(flow_problem_solver(&problem, run.grid, storage, &run.solver));
    assert_all_refused(stencil_flow_run_to_steady(run.solver, 1e-9, 100, 5000, NULL),
                       STENCIL_ERROR_BLOW_UP, "step");
    end_run(&run);
}

static void refuse_differing_calls(const struct run *run)
{
    const stencil_status bad = STENCIL_ERROR_ARGUMENT;
    stencil_solver *solver = run->solver;
    const int odd = rank == 1;
    double own[3] = {0, 0.01 * odd, 0};
    assert_all_refused(stencil_flow_set_body_centre(solver, 1, own), bad, "centre");
    assert_all_refused(stencil_flow_set_body_centre(solver, 1, odd ? NULL : own), bad, "NULL");
    assert_all_refused(stencil_flow_set_body_motion(solver, 1, NULL, own), bad, "motion");
    assert_all_refused(stencil_flow_add_force_gauges(solver, 1 + odd, NULL), bad, "label");
    assert_all_refused(stencil_flow_get_torque_on_body(solver, 1 + odd, own), bad, "label");
    assert_all_refused(stencil_flow_set_averaging(solver, 4, odd), bad, "interval");
    stencil_field *distances = make_field(run->grid, nth_storage(0, 1, 0));
    assert_all_refused(stencil_flow_set_bodies(solver, odd ? NULL : distances, NULL), bad,
                       "which fields");
    stencil_field_destroy(distances);
}

static void settings_that_differ_between_ranks_are_refused(void **state)
{
    (void)state;
    const struct flow_problem problem = flow_cavity((int64_t[]){41, 9, 7}, 0.1, 0.6);
    struct run run = {make_distributed_grid(context, problem.size, 0, STRIPS), .cells = 0};
    assert_ok(flow_problem_solver(&problem, run.grid, usual_storage(STENCIL_F32), &run.solver));
    if (ranks > 1) {
        assert_ok(stencil_flow_set_outlet(run.solver, STENCIL_FACE_X_HIGH, rank == 1 ? 1.01 : 1));
        assert_all_refused(stencil_solver_advance(run.solver, 2), STENCIL_ERROR_ARGUMENT,
                           "disagree");
        refuse_differing_calls(&run);
    }
    assert_ok(stencil_flow_set_outlet(run.solver, STENCIL_FACE_X_HIGH, 1));
    take_steps(&run, 2);
    assert_int_equal(stencil_solver_steps(run.solver), 2);
    end_run(&run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_on_ranks(a_cavity_gives_the_same_bits),
        test_on_ranks(every_kind_of_face_gives_the_same_bits),
        test_on_ranks(periodic_flows_give_the_same_bits),
        test_on_ranks(free_slip_among_scattered_bodies_gives_the_same_bits),
        test_on_ranks(curved_walls_and_far_faces_give_the_same_bits),
        test_on_ranks(thin_strips_and_ranks_without_bodies_give_the_same_bits),
        test_on_ranks(slabs_give_the_same_bits),
        test_on_ranks(the_other_storage_types_give_the_same_bits),
        test_on_ranks(a_steady_state_has_the_same_bits),
        test_on_ranks(all_ranks_report_the_same_blow_up),
        test_on_ranks(settings_that_differ_between_ranks_are_refused),
    };
    start_ranks();
    return finish_ranks(run_tap(tests, open_harness, close_harness));
}
