/* Conservation, symmetry and linearity on random problems, to within rounding. */
#include "problems.h"
#include "support/mirror.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_STEPS = 30 };

/* In fp64, for values of order 1: some thousands of roundings, and far below any fault of a scheme.
 */
static const double rounding = 1e-12;

static double sum_of(const struct run *run, const char *name)
{
    double *values = read_field(run, name);
    long double sum = 0;
    for (int64_t n = 0; n < run->cells; n++) {
        sum += values[n];
    }
    free(values);
    return (double)sum;
}

/* Ends the run. */
static void assert_conserved(struct run run, const char *name, int64_t steps)
{
    const double before = sum_of(&run, name);
    take_steps(&run, steps);
    assert_near(sum_of(&run, name), before, rounding * (double)run.cells);
    end_run(&run);
}

static void a_closed_sea_keeps_its_water(struct dice *dice)
{
    struct swe_problem sea = draw_sea(dice);
    sea.radius = 0;
    for (int face = 0; face < 4; face++) {
        sea.edges[face].kind = SWE_WALL;
    }
    assert_conserved(start_run(&sea, usual_storage(STENCIL_F64)), "surface",
                     roll(dice, 1, MOST_STEPS));
}

static void a_closed_flow_keeps_its_mass(struct dice *dice)
{
    struct flow_problem flow = draw_flow(dice);
    for (int face = 0; face < 6; face++) {
        flow.faces[face].kind = one_in(dice, 2) ? FLOW_WALL : FLOW_FREE_SLIP;
    }
    flow.collision = one_in(dice, 2) ? STENCIL_COLLISION_CUMULANT : STENCIL_COLLISION_BGK;
    assert_conserved(start_flow(&flow, usual_storage(STENCIL_F64)), "density",
                     roll(dice, 1, MOST_STEPS));
}

/* A node on a wall stands for half a cell. */
static double heat_in(const struct fd_run *run)
{
    const struct fd_problem *problem = &run->problem;
    double *values = fd_read(run);
    double sum = 0;
    for (int64_t n = 0; n < run->run.cells; n++) {
        int64_t at[3];
        box_index(whole_box(run->run.grid), n, at);
        for (int axis = 0; axis < problem->axes; axis++) {
            const bool is_outermost = at[axis] == 0 || at[axis] == problem->size[axis] - 1;
            const bool has_wall_nodes = !problem->is_cell_centred && !problem->periodic[axis];
            values[n] /= is_outermost && has_wall_nodes ? 2 : 1;
        }
        sum += values[n];
    }
    free(values);
    return sum;
}

static void an_insulated_body_keeps_its_heat(struct dice *dice)
{
    struct fd_problem problem = draw_difference(dice, FD_HEAT);
    problem.has_source = false;
    for (int face = 0; face < 6; face++) {
        problem.faces[face] = (struct fd_face){.b = 1};
    }
    struct fd_run run = fd_start(&problem, fd_grid(&problem), usual_storage(STENCIL_F64));
    const double before = heat_in(&run);
    take_steps(&run.run, roll(dice, 1, MOST_STEPS));
    assert_near(heat_in(&run), before, rounding * (double)run.run.cells);
    fd_end(&run);
}

/* The problems below are the mirror images of these, across the middle of this axis. */
static struct swe_problem original_sea;
static struct flow_problem original_flow;
static int mirrored;

static void reflect(const int64_t *size, const int64_t index[3], int64_t image[3])
{
    for (int axis = 0; axis < 3; axis++) {
        image[axis] = axis == mirrored ? size[axis] - 1 - index[axis] : index[axis];
    }
}

/* Ends both runs. */
static void assert_mirror_images(struct run runs[2], int64_t steps)
{
    const struct box whole = whole_box(runs[0].grid);
    double *velocities[2];
    for (int i = 0; i < 2; i++) {
        take_steps(&runs[i], steps);
        velocities[i] = read_field(&runs[i], "velocity");
    }
    for (int64_t n = 0; n < runs[0].cells; n++) {
        int64_t index[3];
        int64_t image[3];
        box_index(whole, n, index);
        reflect(whole.high, index, image);
        const int64_t m = image[0] + whole.high[0] * (image[1] + whole.high[1] * image[2]);
        for (int axis = 0; axis < stencil_grid_axes(runs[0].grid); axis++) {
            const int64_t start = axis * runs[0].cells;
            assert_near(velocities[1][start + m] * (axis == mirrored ? -1 : 1),
                        velocities[0][start + n], rounding);
        }
    }
    for (int i = 0; i < 2; i++) {
        free(velocities[i]);
        end_run(&runs[i]);
    }
}

static struct swe_cell mirrored_cell(const struct swe_problem *problem, int64_t x, int64_t y)
{
    int64_t image[3];
    reflect(problem->size, (int64_t[]){x, y, 0}, image);
    struct swe_cell cell = original_sea.cell(&original_sea, image[0], image[1]);
    cell.velocity[mirrored] *= -1;
    cell.force[mirrored] *= -1;
    return cell;
}

static void a_sea_has_no_handedness(struct dice *dice)
{
    original_sea = draw_sea(dice);
    mirrored = original_sea.radius > 0 ? 0 : roll(dice, 0, 1);
    struct swe_problem image = original_sea;
    image.cell = mirrored_cell;
    image.coriolis *= -1;
    for (int face = 2 * mirrored; face < 2 * mirrored + 2; face++) {
        image.edges[face] = original_sea.edges[face ^ 1];
    }
    const struct solver_storage storage = usual_storage(STENCIL_F64);
    assert_mirror_images(
        (struct run[]){start_run(&original_sea, storage), start_run(&image, storage)},
        roll(dice, 1, MOST_STEPS));
}

static struct flow_cell mirrored_start(const struct flow_problem *problem, const int64_t index[3])
{
    int64_t image[3];
    reflect(problem->size, index, image);
    struct flow_cell cell = original_flow.start(&original_flow, image);
    cell.velocity[mirrored] *= -1;
    return cell;
}

static int mirrored_label(const struct flow_problem *problem, const int64_t index[3])
{
    int64_t image[3];
    reflect(problem->size, index, image);
    return original_flow.label ? original_flow.label(&original_flow, image) : 0;
}

static double mirrored_distance(const struct flow_problem *problem, const int64_t index[3])
{
    int64_t image[3];
    reflect(problem->size, index, image);
    return original_flow.distance(&original_flow, image);
}

/* A spin is an axial vector. */
static void mirror_motion(const int64_t *size, struct flow_motion *motion)
{
    motion->centre[mirrored] = (double)(size[mirrored] - 1) - motion->centre[mirrored];
    motion->velocity[mirrored] *= -1;
    motion->spin[(mirrored + 1) % 3] *= -1;
    motion->spin[(mirrored + 2) % 3] *= -1;
}

static void a_flow_has_no_handedness(struct dice *dice)
{
    original_flow = one_in(dice, 3) ? draw_flow(dice) : draw_fine_flow(dice);
    mirrored = roll(dice, 0, 2);
    struct flow_problem image = original_flow;
    image.start = mirrored_start;
    image.label = mirrored_label;
    image.distance = image.distance ? mirrored_distance : NULL;
    image.force[mirrored] *= -1;
    for (int n = 0; n < FLOW_MOTIONS; n++) {
        mirror_motion(image.size, &image.motions[n]);
    }
    for (int face = 0; face < 6; face++) {
        image.faces[face] = original_flow.faces[face / 2 == mirrored ? face ^ 1 : face];
        image.faces[face].velocity[mirrored] *= -1;
        image.faces[face].profile = original_flow.faces[face].profile = NULL;
    }
    const struct solver_storage storage = usual_storage(STENCIL_F64);
    assert_mirror_images(
        (struct run[]){start_flow(&original_flow, storage), start_flow(&image, storage)},
        roll(dice, 1, MOST_STEPS));
}

/* A linear problem's data are two parts in these shares, so the third result is the sum of the
 * other two. */
static const double shares[3][2] = {{1, 0}, {0, -3}, {1, -3}};
static const double *share;

/* Frees the results. */
static void assert_superposed(double *results[3], int64_t cells, double tolerance)
{
    const double scale = largest(results[0], cells) + largest(results[1], cells);
    assert_that(scale > 0);
    for (int64_t n = 0; n < cells; n++) {
        assert_near(results[2][n], results[0][n] + results[1][n], tolerance * scale);
    }
    for (int i = 0; i < 3; i++) {
        free(results[i]);
    }
}

static struct fd_problem parts[2];

static double mixed_value(const struct fd_problem *problem, int quantity, const int64_t index[3])
{
    (void)problem;
    const double first = parts[0].value(&parts[0], quantity, index);
    const bool is_medium = quantity == FD_COEFFICIENT || quantity == FD_MASK;
    return is_medium ? first
                     : share[0] * first + share[1] * parts[1].value(&parts[1], quantity, index);
}

static void finite_differences_are_linear(struct dice *dice)
{
    parts[0] = draw_difference(dice, (enum fd_equation)roll(dice, 0, FD_EQUATIONS - 1));
    parts[0].has_source = parts[0].equation != FD_WAVE; /* else a solve may have nothing to do */
    parts[1] = parts[0];
    parts[1].seed++;
    const int steps = roll(dice, 1, MOST_STEPS);
    double *results[3];
    for (int i = 0; i < 3; i++) {
        struct fd_problem problem = parts[0];
        share = shares[i];
        problem.value = mixed_value;
        for (int face = 0; face < 6; face++) {
            problem.faces[face].value = share[0] * parts[0].faces[face].value + share[1] * face;
        }
        struct fd_run run = fd_start(&problem, fd_grid(&problem), usual_storage(STENCIL_F64));
        fd_advance(&run, (struct method){0}, steps);
        results[i] = fd_read(&run);
        fd_end(&run);
    }
    assert_superposed(results, fd_cells(&parts[0]), rounding);
}

static double mixed_pressure(const void *problem, const int64_t index[3], int component)
{
    (void)problem;
    return (share[0] * pattern(component, index) + share[1] * pattern(component + 2, index)) / 2048;
}

static void sound_is_linear(struct dice *dice)
{
    struct acoustic_point points[BUSY_POINTS];
    struct acoustic_problem earth = draw_earth(dice, points);
    earth.initial = mixed_pressure;
    const int steps = roll(dice, 1, MOST_STEPS);
    double *results[3];
    for (int i = 0; i < 3; i++) {
        share = shares[i];
        for (int point = 0; point < BUSY_POINTS; point++) {
            points[point].amplitude = 100 * (share[0] + share[1] * point);
        }
        struct run run = start_acoustic(&earth, STENCIL_F32);
        take_steps(&run, steps);
        results[i] = read_field(&run, "pressure");
        end_run(&run);
    }
    assert_superposed(results, acoustic_cells(&earth), 100 * (double)FLT_EPSILON);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        property_test(a_closed_sea_keeps_its_water),
        property_test(a_closed_flow_keeps_its_mass),
        property_test(an_insulated_body_keeps_its_heat),
        property_test(a_sea_has_no_handedness),
        property_test(a_flow_has_no_handedness),
        property_test(finite_differences_are_linear),
        property_test(sound_is_linear),
    };
    return run_tap(tests, open_harness, close_harness);
}
