/* D3Q19: the races of the flows in scene.h. */
#include "lineup.h"
#include "peer.h"
#include "scene.h"

#include "reference/flow_reference.h"

#include <inttypes.h>
#include <math.h>

struct bench {
    struct scene scenes[VARIANTS]; /* by place, for those that have one of their own */
    struct lineup lineup;
    struct peer peer;
    double difference; /* from plain C */
};

static stencil_status make_grid(const void *problem, stencil_context *context, stencil_grid **grid)
{
    return flow_problem_grid(problem, context, grid);
}

static stencil_status make_solver(const void *problem, stencil_grid *grid,
                                  struct solver_storage storage, stencil_solver **solver)
{
    return flow_problem_solver(problem, grid, storage, solver);
}

static struct variant plan_for(const struct program *program, const struct settings *settings,
                               const int64_t *size, struct bench *bench)
{
    bench->scenes[MAIN] = scene_create((enum scene_kind)settings->scene, size);
    struct variant plan = variant_from_flags(program, settings, 24);
    plan.problem = &bench->scenes[MAIN];
    plan.make_grid = make_grid;
    plan.make_solver = make_solver;
    return plan;
}

/* Checks the first round, since the reference's share grows with the cube of the steps. */
static stencil_status enter_and_check(const struct program *program, struct bench *bench,
                                      enum place place, struct variant plan)
{
    plan.problem = &bench->scenes[place];
    TRY(lineup_enter(program, &bench->lineup, place, plan));
    return scene_check(program, &bench->scenes[place], bench->lineup.variants[place].solver,
                       plan.storage.type, &bench->difference);
}

/* The peer has taken as many steps as the library, and must agree with it along the diagonal, and
 * across the boundary layer on top of a sphere. */
static stencil_status compare_with_peer(const struct bench *bench, const stencil_field *velocity,
                                        double *difference)
{
    enum { INTERVALS = 16 };
    const struct scene *scene = &bench->scenes[MAIN];
    const struct variant *library = &bench->lineup.variants[MAIN];
    const int64_t *size = scene->whole;
    /* Two interpolations to a wall may differ by an eighth of the velocity's curvature, which in
     * Stokes's layer is at most U / (4 nu t) for a slip of U. On top of a sphere that is 3/2 of the
     * stream. */
    const double spread = (SCENE_TAU - 0.5) / 3 * (double)stencil_solver_steps(library->solver);
    const double limit = scene_rounding(library->solver, library->storage.type) +
                         (scene->radius > 0 ? 1.5 * SCENE_SPEED / (32 * spread) : 0);
    for (int n = 0; n <= INTERVALS; n++) {
        const int64_t at[3] = {(size[0] - 1) * n / INTERVALS, (size[1] - 1) * n / INTERVALS,
                               (size[2] - 1) * n / INTERVALS};
        TRY(peer_compare(&bench->peer, velocity, at, "velocity", limit, difference));
    }
    for (int n = 0; n < scene->radius; n++) {
        const int64_t at[3] = {size[0] / 2, size[1] / 2 + n, size[2] / 2};
        TRY(peer_compare(&bench->peer, velocity, at, "velocity", limit, difference));
    }
    return STENCIL_OK;
}

static stencil_status report_peer(const struct bench *bench, struct result *result)
{
    double difference = 0;
    stencil_field *velocity = NULL;
    TRY(stencil_solver_get_field(bench->lineup.variants[MAIN].solver, "velocity", &velocity));
    const stencil_status status = compare_with_peer(bench, velocity, &difference);
    stencil_field_destroy(velocity);
    lineup_report_peer(&bench->lineup, bench->peer.name, difference, result);
    return status;
}

static stencil_status run_peer(void *data)
{
    const struct bench *bench = data;
    double steps = 0;
    return peer_ask(&bench->peer, &steps, "advance %" PRId64, bench->lineup.variants[MAIN].steps);
}

static stencil_status enter_peer(const struct program *program, const char *peer,
                                 struct bench *bench)
{
    const struct scene *scene = &bench->scenes[MAIN];
    const int64_t *size = scene->whole;
    TRY(peer_start(&bench->peer,
                   "%s --size %" PRId64 " %" PRId64 " %" PRId64
                   " --type float%d --tau %g --speed %g --centre %.17g %.17g %.17g --radius %.17g",
                   peer, size[0], size[1], size[2], program->precision == STENCIL_F64 ? 64 : 32,
                   SCENE_TAU, SCENE_SPEED, scene->centre[0], scene->centre[1], scene->centre[2],
                   scene->radius));
    bench->lineup.benchmarks[PEER] =
        (struct benchmark){run_peer, bench, .work = bench->lineup.benchmarks[MAIN].work};
    return run_peer(bench);
}

static stencil_status read_force(stencil_solver *solver)
{
    double force[3];
    return stencil_flow_get_force_on_body(solver, 1, force);
}

/* The periodic flow between walls, and with walls along y and z alone. */
static stencil_status enter_walled(const struct program *program, struct bench *bench,
                                   struct variant plan)
{
    for (enum place place = WALLS; place <= PERIODIC_X; place++) {
        bench->scenes[place] = bench->scenes[MAIN];
        for (int axis = place == PERIODIC_X; axis < 3; axis++) {
            bench->scenes[place].problem.periodic[axis] = false;
        }
        TRY(enter_and_check(program, bench, place, plan));
    }
    return STENCIL_OK;
}

static stencil_status enter_rivals(const struct program *program, const struct settings *settings,
                                   struct bench *bench, struct variant plan)
{
    struct lineup *lineup = &bench->lineup;
    if (settings->paper) {
        TRY(lineup_enter(program, lineup, OTHER_LAYOUT, plan));
        TRY(lineup_enter(program, lineup, OTHER_ROWS, plan));
    }
    if (settings->peer) {
        TRY(enter_peer(program, settings->peer, bench));
    }
    if (settings->alone) {
        return STENCIL_OK;
    }
    if (settings->scene == PERIODIC) {
        return enter_walled(program, bench, plan);
    }
    if (settings->scene == DUCT) {
        struct variant reader = plan;
        reader.after_step = read_force;
        TRY(lineup_enter(program, lineup, READING, reader));
    }
    if (program->ranks == 1) {
        return lineup_enter(program, lineup, UNBLOCKED, plan);
    }
    TRY(lineup_enter(program, lineup, OTHER_TRANSPORT, plan));
    int64_t low[3];
    int64_t high[3];
    TRY(stencil_grid_get_box(lineup->variants[MAIN].grid, program->rank, low, high));
    bench->scenes[NO_EXCHANGE] = scene_cut(&bench->scenes[MAIN], low, high);
    plan.problem = &bench->scenes[NO_EXCHANGE];
    return lineup_enter(program, lineup, NO_EXCHANGE, plan);
}

static void report_rivals(const struct benchmark *c, struct result *result)
{
    if (c[WALLS].run) {
        result_add(result, "walls_mcells_per_s", "between walls, Mcells/s", c[WALLS].rate / 1e6);
        result_add(result, "over_walls", "  periodic over it", c[MAIN].rate / c[WALLS].rate);
        result_add(result, "periodic_x_over_walls", "  periodic along x alone over it",
                   c[PERIODIC_X].rate / c[WALLS].rate);
    }
    if (c[READING].run) {
        result_add(result, "reading_mcells_per_s", "reading the force after each step, Mcells/s",
                   c[READING].rate / 1e6);
        result_add(result, "reading_over_plain", "  over the run without",
                   c[READING].rate / c[MAIN].rate);
    }
}

static stencil_status measure(const struct program *program, const struct settings *settings,
                              const int64_t *size, struct bench *bench, struct result *result)
{
    static const char *const titles[] = {"D3Q19 cavity", "D3Q19 cumulants and a sphere",
                                         "D3Q19 duct", "D3Q19 periodic box"};
    const struct variant plan = plan_for(program, settings, size, bench);
    TRY(enter_and_check(program, bench, MAIN, plan));
    TRY(enter_rivals(program, settings, bench, plan));
    TRY(lineup_enter_ceiling(program, settings, &bench->lineup));
    TRY(lineup_race(program, &bench->lineup, (int)settings->rounds, &result->checksum));

    /* A plain sweep reads and writes 19 populations, and reads a byte of flags. */
    TRY(lineup_report(&bench->lineup, titles[settings->scene],
                      2 * FLOW_DIRECTIONS * type_bytes(plan.storage.type) + 1, result));
    report_rivals(bench->lineup.benchmarks, result);
    TRY(settings->peer ? report_peer(bench, result) : STENCIL_OK);
    result_add(result, "difference", "largest difference from plain C's velocity",
               bench->difference);
    return STENCIL_OK;
}

/* Races aligned against packed rows in a box of another width. */
static stencil_status measure_width(const struct program *program, const struct settings *settings,
                                    const int64_t *size, struct bench *bench, struct result *result)
{
    uint64_t checksum = 0;
    const struct variant plan = plan_for(program, settings, size, bench);
    TRY(lineup_enter(program, &bench->lineup, MAIN, plan));
    TRY(lineup_enter(program, &bench->lineup, OTHER_ROWS, plan));
    TRY(lineup_race(program, &bench->lineup, (int)settings->rounds, &checksum));
    for (int packed = 0; packed < 2; packed++) {
        const char *rows = packed ? "packed" : "aligned";
        char key[FIGURE_TEXT];
        char label[FIGURE_TEXT];
        (void)snprintf(key, sizeof key, "nx%d_%s_mcells_per_s", (int)size[0], rows);
        (void)snprintf(label, sizeof label, "nx = %d, %s rows, Mcells/s", (int)size[0], rows);
        result_add(result, key, label,
                   bench->lineup.benchmarks[packed ? OTHER_ROWS : MAIN].rate / 1e6);
    }
    return STENCIL_OK;
}

stencil_status bench_d3q19(struct program *program, const struct settings *settings,
                           struct result *result)
{
    if (settings->f16 && program->precision == STENCIL_F64) {
        return REFUSE("f16 storage has f32 arithmetic; leave --precision or --storage out");
    }
    if (settings->peer && program->ranks > 1) {
        return REFUSE("the peer is one process, and there are %d ranks; leave --peer or mpirun out",
                      program->ranks);
    }
    if (settings->peer && settings->scene != CAVITY && settings->scene != SPHERE) {
        return REFUSE("only the cavity and the sphere have a peer; leave --peer out");
    }
    /* From then on the library makes good what the sphere leaks, and plain C does not. */
    enum { MOST_SPHERE_STEPS = 128 };
    if (settings->scene == SPHERE && settings->steps > MOST_SPHERE_STEPS) {
        return REFUSE(
            "plain C can check only %d steps of the sphere; give fewer --steps, and more --rounds",
            MOST_SPHERE_STEPS);
    }
    int64_t size[3] = {256, 256, 256};
    for (int axis = 0; axis < 3 && settings->size.axes > 0; axis++) {
        size[axis] = settings->size.cells[settings->size.axes > 1 ? axis : 0];
    }
    struct bench bench = {0};
    stencil_status status = measure(program, settings, size, &bench, result);
    peer_stop(&bench.peer);
    lineup_destroy(&bench.lineup);
    for (size[0] = 32; size[0] <= 512 && settings->paper && status == STENCIL_OK; size[0] *= 2) {
        status = measure_width(program, settings, size, &bench, result);
        lineup_destroy(&bench.lineup);
    }
    return status;
}
