/* Lid-driven cavities against published profiles. With the argument "long", the costly cases. */
#include "figure.h"

#include "solvers/flow/harness.h"

#include <math.h>
#include <stdlib.h>

#define LID 0.1

/* u along x = 1/2 at the heights `y`, and v along y = 1/2 at `x`, over the lid's speed. All three
 * tables use these stations. */
enum { STATIONS = 15 };
static const double stations[2][STATIONS] = {
    {0.0547, 0.0625, 0.0703, 0.1016, 0.1719, 0.2813, 0.4531, 0.5, 0.6172, 0.7344, 0.8516, 0.9531,
     0.9609, 0.9688, 0.9766},
    {0.0625, 0.0703, 0.0781, 0.0938, 0.1563, 0.2266, 0.2344, 0.5, 0.8047, 0.8594, 0.9063, 0.9453,
     0.9531, 0.9609, 0.9688}};

struct table {
    const char *name;
    double reynolds;
    bool is_cube;
    double profiles[2][STATIONS];
};

/* Ghia, Ghia and Shin, J. Comput. Phys. 48 (1982) 387. */
static const struct table ghia_100 = {
    "Ghia, Re 100",
    100,
    false,
    {{-0.03717, -0.04192, -0.04775, -0.06434, -0.1015, -0.15662, -0.2109, -0.20581, -0.13641,
      0.00332, 0.23151, 0.68717, 0.73722, 0.78871, 0.84123},
     {0.09233, 0.10091, 0.1089, 0.12317, 0.16077, 0.17507, 0.17527, 0.05454, -0.24533, -0.22445,
      -0.16914, -0.10313, -0.08864, -0.07391, -0.05906}}};
static const struct table ghia_1000 = {
    "Ghia, Re 1000",
    1000,
    false,
    {{-0.18109, -0.20196, -0.2222, -0.2973, -0.38289, -0.27805, -0.10648, -0.0608, 0.05702, 0.18719,
      0.33304, 0.46604, 0.51117, 0.57492, 0.65928},
     {0.27485, 0.29012, 0.30353, 0.32627, 0.37095, 0.33075, 0.32235, 0.02526, -0.31966, -0.42665,
      -0.5155, -0.39188, -0.33714, -0.27669, -0.21388}}};

/* Albensoeder and Kuhlmann, J. Comput. Phys. 206 (2005) 536, in the plane z = 1/2. */
static const struct table cube_1000 = {
    "Albensoeder and Kuhlmann, Re 1000",
    1000,
    true,
    {{-0.20623, -0.22283, -0.23696, -0.27293, -0.2516, -0.10999, -0.00612, 0.00802, 0.03905,
      0.07334, 0.12183, 0.33171, 0.39821, 0.48443, 0.58964},
     {0.21738, 0.22746, 0.23503, 0.24407, 0.22924, 0.1758, 0.16987, 0.03674, -0.15223, -0.31117,
      -0.43423, -0.33511, -0.29032, -0.24095, -0.18864}}};

static struct flow_problem cavity(int64_t n, double reynolds, bool is_cube)
{
    double tau = 0;
    assert_ok(stencil_lattice_get_tau(reynolds, (double)n, LID, &tau));
    struct flow_problem problem = flow_cavity((int64_t[]){n, n, is_cube ? n : 1}, LID, tau);
    problem.periodic[2] = !is_cube;
    return problem;
}

/* Linear between cell centres. `point` is in cells from the lowest corner. */
static double interpolate(const double *values, const int64_t size[3], const double point[3])
{
    double sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        double share = 1;
        int64_t at = 0;
        for (int axis = 2; axis >= 0; axis--) {
            const double cell = floor(point[axis] - 0.5) + (corner >> axis & 1);
            share *= 1 - fabs(point[axis] - 0.5 - cell);
            at = at * size[axis] + (int64_t)cell;
        }
        sum += share > 0 ? share * values[at] : 0;
    }
    return sum;
}

/* Returns the velocity, which the caller frees. */
static double *compare(const struct table *table, int64_t n, stencil_type type, int64_t steps,
                       double limit)
{
    const struct flow_problem problem = cavity(n, table->reynolds, table->is_cube);
    double *velocity = velocity_after(&problem, type, steps);
    for (int c = 0; c < 2; c++) {
        double errors[STATIONS];
        for (int s = 0; s < STATIONS; s++) {
            double point[3] = {(double)n / 2, (double)n / 2, (double)problem.size[2] / 2};
            point[1 - c] = stations[c][s] * (double)n;
            const double *component = velocity + c * flow_cells(&problem);
            errors[s] = interpolate(component, problem.size, point) / LID - table->profiles[c][s];
        }
        accept_figure(largest(errors, STATIONS), limit, "%s, %d cells, f%d: error in %c",
                      table->name, (int)n, 8 * type_bytes(type), "uv"[c]);
    }
    return velocity;
}

/* Both fp32 and 16 bits must meet the table, and differ by at most `half_limit` in any cell. */
static void compare_storages(const struct table *table, int64_t n, int64_t steps, double limit,
                             double half_limit)
{
    double *single = compare(table, n, STENCIL_F32, steps, limit);
    double *half = compare(table, n, STENCIL_F16, steps, limit);
    const int64_t count = 3 * n * n * (table->is_cube ? n : 1);
    for (int64_t at = 0; at < count; at++) {
        half[at] -= single[at];
    }
    accept_figure(largest(half, count) / LID, half_limit, "%s, %d cells: f16 less f32, anywhere",
                  table->name, (int)n);
    free(single);
    free(half);
}

static void a_coarse_square_at_re_100(void **state)
{
    (void)state;
    compare_storages(&ghia_100, 64, 15000, 0.012, 0.003);
}

static void a_square_too_coarse_for_re_1000_blows_up(void **state)
{
    (void)state;
    const struct flow_problem problem = cavity(32, 1000, false);
    struct run run = start_flow(&problem, usual_storage(STENCIL_F32));
    accept_figure((double)step_of_blow_up(&run, 2000), 1000, "32 cells, Re 1000: blows up at step");
    end_run(&run);
}

static void eddy_viscosity_carries_what_blows_up_without_it(void **state)
{
    (void)state;
    for (int reynolds = 1000; reynolds <= 3000; reynolds *= 3) {
        struct flow_problem problem = cavity(32, reynolds, false);
        struct run run = start_flow(&problem, usual_storage(STENCIL_F32));
        (void)step_of_blow_up(&run, 2000);
        end_run(&run);

        problem.smagorinsky = 0.17;
        double *velocity = velocity_after(&problem, STENCIL_F32, 20000);
        const double top = largest(velocity, 3 * flow_cells(&problem)) / LID;
        accept_figure(top, 1, "32 cells, Re %d, Smagorinsky 0.17: top speed over the lid's",
                      reynolds);
        assert_that(top > 0.2);
        free(velocity);
    }
}

static void a_square_at_re_100(void **state)
{
    (void)state;
    compare_storages(&ghia_100, 128, 30000, 0.012, 0.003);
}

static void a_square_at_re_1000(void **state)
{
    (void)state;
    free(compare(&ghia_1000, 128, STENCIL_F64, 128000, 0.02));
    compare_storages(&ghia_1000, 128, 128000, 0.02, 0.003);
}

static void a_cube_at_re_1000(void **state)
{
    (void)state;
    compare_storages(&cube_1000, 64, 30000, 0.05, 0.005);
}

int main(int argc, char **argv)
{
    (void)argv;
    const struct CMUnitTest quick[] = {
        cmocka_unit_test(a_coarse_square_at_re_100),
        cmocka_unit_test(a_square_too_coarse_for_re_1000_blows_up),
        cmocka_unit_test(eddy_viscosity_carries_what_blows_up_without_it),
    };
    const struct CMUnitTest costly[] = {
        cmocka_unit_test(a_square_at_re_100),
        cmocka_unit_test(a_square_at_re_1000),
        cmocka_unit_test(a_cube_at_re_1000),
    };
    return argc > 1 ? run_tap(costly, open_harness, close_harness)
                    : run_tap(quick, open_harness, close_harness);
}
