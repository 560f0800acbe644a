/* Each rank compares every cell of its own box with the exact body. The grid's cells are 0.5 by 2
 * by 3 m, and it spans 60 m along each axis. */
#include "read/sample_files.h"
#include "support/random.h"
#include "write/fixture.h"

#include <stencil/io_mesh.h>

#include <math.h>
#include <stdlib.h>
#include <time.h>

enum { NX = 121, NY = 31, NZ = 21, RINGS = 40 };
static const double cell_volume = 0.5 * 2 * 3;

/* The file being written, and what is done to its triangles. */
static FILE *stl;
static struct damage {
    int drop_every;
    int flip_every;
    double shift; /* of all that is written next, along each axis */
    double crack; /* by which each triangle moves on its own, at most */
} damage;
static int written;

static void begin_model(struct damage wanted)
{
    stl = begin_file();
    damage = wanted;
    written = 0;
    assert_true(fputs("solid\n", stl) >= 0);
}

static void put_triangle(const double *a, const double *b, const double *c)
{
    written++;
    if (damage.drop_every && written % damage.drop_every == 0) {
        return;
    }
    const bool flip = damage.flip_every && written % damage.flip_every == 0;
    const double *const corners[] = {a, flip ? c : b, flip ? b : c};
    assert_true(fputs("facet normal 0 0 0 outer loop\n", stl) >= 0);
    const double shift = damage.shift + damage.crack * sin(written);
    for (int k = 0; k < 3; k++) {
        assert_true(fprintf(stl, "vertex %.17g %.17g %.17g\n", corners[k][0] + shift,
                            corners[k][1] + shift, corners[k][2] + shift) > 0);
    }
    assert_true(fputs("endloop endfacet\n", stl) >= 0);
}

static stencil_mesh *finish_model(void)
{
    stencil_mesh *mesh = NULL;
    assert_true(fputs("endsolid\n", stl) >= 0);
    assert_ok(stencil_mesh_read(finish_file(stl), &mesh));
    return mesh;
}

/* Face 2 axis + side of the box, in `parts` by `parts` squares. */
static void put_face(const double *low, const double *high, int face, int parts)
{
    const int u = (face / 2 + 1) % 3;
    const int v = (face / 2 + 2) % 3;
    for (int square = 0; square < parts * parts; square++) {
        double p[4][3];
        for (int k = 0; k < 4; k++) {
            const int i = square % parts + k % 2;
            const int j = square / parts + k / 2;
            p[k][face / 2] = (face % 2 ? high : low)[face / 2];
            p[k][u] = low[u] + (high[u] - low[u]) * i / parts;
            p[k][v] = low[v] + (high[v] - low[v]) * j / parts;
        }
        put_triangle(p[0], p[face % 2 ? 1 : 3], p[face % 2 ? 3 : 1]);
        put_triangle(p[0], p[face % 2 ? 3 : 2], p[face % 2 ? 2 : 3]);
    }
}

static void put_box(const double *low, const double *high)
{
    for (int face = 0; face < 6; face++) {
        put_face(low, high, face, 1);
    }
}

/* As a script makes it: sin(2 pi) leaves a seam, and the poles have collapsed triangles. */
static void put_sphere(double x, double radius)
{
    for (int patch = 0; patch < 2 * RINGS * RINGS; patch++) {
        double p[4][3];
        for (int k = 0; k < 4; k++) {
            const int ring = patch % RINGS + k % 2;
            const int meridian = patch / RINGS + k / 2;
            const double polar = acos(-1) * ring / RINGS;
            const double around = acos(-1) * meridian / RINGS;
            p[k][0] = x + radius * cos(polar);
            p[k][1] = radius * sin(polar) * cos(around);
            p[k][2] = radius * sin(polar) * sin(around);
        }
        put_triangle(p[0], p[1], p[3]);
        put_triangle(p[0], p[3], p[2]);
    }
}

/* Negative inside a body, and no larger in size than the distance from its surface. */
typedef double body(const double *point);

static double box_distance(const double *point, const double *low, const double *high)
{
    double distance = -INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        distance = fmax(distance, fmax(low[axis] - point[axis], point[axis] - high[axis]));
    }
    return distance;
}

static const double brick_low[3] = {-18, -12, -9};
static const double brick_high[3] = {18, 12, 9};
static const double brick_volume = 36 * 24 * 18;

static double brick(const double *point)
{
    return box_distance(point, brick_low, brick_high);
}

/* Overlaps the brick, and shares its edge along z at the low corner. */
static const double arm_high[3] = {-6, 18, 9};

static double elbow(const double *point)
{
    return fmin(brick(point), box_distance(point, brick_low, arm_high));
}

static double ball(const double *point)
{
    return hypot(point[0], hypot(point[1], point[2])) - 24;
}

static double two_balls(const double *point)
{
    return hypot(fabs(point[0]) - 8, hypot(point[1], point[2])) - 18;
}

static double octahedron(const double *point)
{
    return (fabs(point[0]) + fabs(point[1]) + fabs(point[2]) - 24) / sqrt(3);
}

/* Undoes the placement of `compare`. */
static void to_body(const double *degrees, double *point)
{
    for (int axis = 0; axis < 3; axis++) {
        point[axis] -= 30;
    }
    for (int axis = 2; axis >= 0; axis--) {
        const double angle = degrees[axis] * acos(-1) / 180;
        const double u = point[(axis + 1) % 3];
        const double v = point[(axis + 2) % 3];
        point[(axis + 1) % 3] = cos(angle) * u + sin(angle) * v;
        point[(axis + 2) % 3] = cos(angle) * v - sin(angle) * u;
    }
}

static stencil_field *new_labels(void)
{
    stencil_grid *grid = new_grid(3, (int64_t[]){NX, NY, NZ});
    stencil_field *labels = NULL;
    assert_ok(stencil_field_create(grid, STENCIL_U8, 1, STENCIL_SOA, &labels));
    stencil_grid_destroy(grid);
    return labels;
}

static int64_t own_cells(const stencil_grid *grid)
{
    int64_t low[3];
    int64_t high[3];
    assert_ok(stencil_grid_get_box(grid, stencil_grid_rank(grid), low, high));
    return (high[0] - low[0]) * (high[1] - low[1]) * (high[2] - low[2]);
}

/* Where this rank's cell `number` lies in the model as it was written. */
static void locate(const stencil_grid *grid, int64_t number, const double *degrees, double *point)
{
    int64_t low[3];
    int64_t high[3];
    assert_ok(stencil_grid_get_box(grid, stencil_grid_rank(grid), low, high));
    for (int axis = 0; axis < 3; axis++) {
        const int64_t side = high[axis] - low[axis];
        point[axis] = stencil_grid_coordinate(grid, axis, low[axis] + number % side);
        number /= side;
    }
    to_body(degrees, point);
}

static void check_cells(const stencil_field *labels, const double *degrees, body *exact,
                        double margin)
{
    const stencil_grid *grid = stencil_field_grid(labels);
    const int64_t count = own_cells(grid);
    uint8_t *cells = allocate(count, 1);
    assert_ok(stencil_field_read(labels, 0, STENCIL_U8, count, cells));
    for (int64_t i = 0; i < count; i++) {
        double point[3];
        locate(grid, i, degrees, point);
        if (fabs(exact(point)) > margin && cells[i] != (exact(point) < 0)) {
            fail_with("turned by %g, %g, %g, the point %g, %g, %g has label %d", degrees[0],
                      degrees[1], degrees[2], point[0], point[1], point[2], cells[i]);
        }
    }
    free(cells);
}

static double volume_of(const stencil_field *labels)
{
    double cells = 0;
    assert_ok(stencil_field_reduce(labels, 0, STENCIL_REDUCE_SUM, &cells));
    return cells * cell_volume;
}

/* Turns the model of the latest file, centres it on a node, and returns the volume of its cells. */
static double compare(const double *degrees, body *exact, double margin)
{
    stencil_mesh *mesh = NULL;
    stencil_field *labels = new_labels();
    assert_ok(stencil_mesh_read(scratch_path(), &mesh));
    for (int axis = 0; axis < 3; axis++) {
        assert_ok(stencil_mesh_rotate(mesh, axis, degrees[axis]));
    }
    assert_ok(stencil_mesh_translate(mesh, (double[]){30, 30, 30}));
    assert_ok(stencil_mesh_voxelise(mesh, 1, labels));
    check_cells(labels, degrees, exact, margin);
    const double volume = volume_of(labels);
    stencil_field_destroy(labels);
    stencil_mesh_destroy(mesh);
    return volume;
}

/* Every rank reads and turns the whole model, so a run on ranks tries only some positions. */
static int position_stride = 1;

/* Finishes the model and compares it in many positions. Returns its open edges. */
static int64_t compare_turned(body *exact, double margin, double volume)
{
    static const double special[][3] = {{0, 0, 0},  {90, 0, 0},  {0, 90, 180},   {45, 0, 0},
                                        {0, 0, 45}, {45, 45, 0}, {1e-3, 1e-3, 0}};
    stencil_mesh *mesh = finish_model();
    const int64_t open_edges = stencil_mesh_open_edges(mesh);
    stencil_mesh_destroy(mesh);

    for (int i = 0; i < COUNT(special); i += position_stride) {
        compare(special[i], exact, margin);
    }
    uint64_t seed = 4;
    for (int i = 0; i < 6; i += position_stride) {
        double degrees[3];
        for (int axis = 0; axis < 3; axis++) {
            degrees[axis] = random_uniform(&seed, -180, 180);
        }
        assert_near(compare(degrees, exact, margin), volume, 0.01 * volume);
    }
    return open_edges;
}

static const double rounding = 1e-3; /* of vertices, to 1/4096 of a cell of up to 3 m */
static const double faceting = 0.04; /* how far a facet lies within a sphere of radius 24 */
static const double ball_volume = 57906;

static void a_turned_box_is_exact(void **state)
{
    (void)state;
    begin_model((struct damage){0});
    put_box(brick_low, brick_high);
    assert_int_equal(compare_turned(brick, rounding, brick_volume), 0);
}

static void faces_through_the_nodes_keep_the_volume(void **state)
{
    (void)state;
    begin_model((struct damage){0});
    put_box(brick_low, brick_high);
    stencil_mesh_destroy(finish_model());
    const double quarters[][3] = {{0, 0, 0}, {90, 0, 0}, {0, 270, 0}, {90, 180, -90}};
    for (int i = 0; i < COUNT(quarters); i++) {
        assert_exactly(compare(quarters[i], brick, rounding), brick_volume);
    }
}

static void rays_through_vertices_and_edges_cross_once(void **state)
{
    (void)state;
    begin_model((struct damage){0});
    for (unsigned signs = 0; signs < 8; signs++) {
        put_triangle((double[]){signs & 1U ? 24 : -24, 0, 0},
                     (double[]){0, signs & 2U ? 24 : -24, 0},
                     (double[]){0, 0, signs & 4U ? 24 : -24});
    }
    assert_int_equal(compare_turned(octahedron, rounding, 4.0 / 3 * 24 * 24 * 24), 0);
}

static void a_sphere_is_exact_whichever_way_its_triangles_face(void **state)
{
    (void)state;
    for (int flip_every = 0; flip_every <= 3; flip_every += 1 + flip_every) {
        begin_model((struct damage){.flip_every = flip_every});
        put_sphere(0, 24);
        assert_int_equal(compare_turned(ball, faceting, ball_volume), 0);
    }
}

static void holes_are_counted_and_covered(void **state)
{
    (void)state;
    begin_model((struct damage){.drop_every = 11, .flip_every = 5});
    put_sphere(0, 24);
    /* A cover over holes that touch spans twice a facet's width, so it sags four times as far. */
    assert_in_range(compare_turned(ball, 4 * faceting, ball_volume), 1600, 1800);

    begin_model((struct damage){0});
    for (int face = 1; face < 6; face++) {
        put_face(brick_low, brick_high, face, 1);
    }
    assert_int_equal(compare_turned(brick, rounding, brick_volume), 4);
}

static void overlapping_shells_make_their_union(void **state)
{
    (void)state;
    const double lens = acos(-1) * (4 * 18 + 16) * (2 * 18 - 16) * (2 * 18 - 16) / 12;
    for (int drop_every = 0; drop_every <= 101; drop_every += 101) {
        begin_model((struct damage){.drop_every = drop_every});
        put_sphere(-8, 18);
        put_sphere(8, 18);
        put_sphere(0, 5);
        compare_turned(two_balls, faceting, 8 * acos(-1) / 3 * 18 * 18 * 18 - lens);
    }

    begin_model((struct damage){0});
    put_box(brick_low, brick_high);
    put_box(brick_low, arm_high);
    assert_int_equal(compare_turned(elbow, rounding, brick_volume + 12 * 6 * 18), 0);
}

static void parts_may_share_a_wall_or_come_twice(void **state)
{
    (void)state;
    begin_model((struct damage){0});
    for (int i = 0; i < 2 * 3; i++) {
        const double z = -9 + 6 * (i % 3);
        put_box((double[]){-18, -12, z}, (double[]){18, 12, z + 6});
    }
    assert_int_equal(compare_turned(brick, rounding, brick_volume), 0);
}

static void faces_that_were_meshed_apart_make_one_body(void **state)
{
    (void)state;
    const double degrees[3] = {20, 30, 40};
    begin_model((struct damage){0});
    put_box(brick_low, brick_high);
    stencil_mesh_destroy(finish_model());
    const double watertight = compare(degrees, brick, rounding);

    /* A crack's two fans enclose a sliver: here 312 m by 1 mm by 20 m over 3, under a cell. */
    for (int cracked = 0; cracked < 2; cracked++) {
        begin_model((struct damage){0});
        for (int face = 0; face < 6; face++) {
            damage.shift = cracked * 1e-4 * face;
            put_face(brick_low, brick_high, face, 1 + face);
        }
        stencil_mesh_destroy(finish_model());
        assert_near(compare(degrees, brick, INFINITY), watertight, 2 * cell_volume);
    }
}

static void bodies_are_clipped_and_leave_other_cells_alone(void **state)
{
    (void)state;
    begin_model((struct damage){0});
    put_box((double[]){-1, -1, -1}, (double[]){1, 1, 1});
    stencil_mesh *mesh = finish_model();
    stencil_field *labels = new_labels();
    assert_ok(stencil_mesh_scale(mesh, 1e6));
    assert_ok(stencil_mesh_voxelise(mesh, 7, labels));
    assert_exactly(volume_of(labels), 7 * NX * NY * NZ * cell_volume);

    assert_ok(stencil_mesh_scale(mesh, 6e-6));
    assert_ok(stencil_mesh_voxelise(mesh, 0, labels));
    assert_ok(stencil_mesh_translate(mesh, (double[]){0, 100, 0}));
    assert_ok(stencil_mesh_voxelise(mesh, 9, labels));
    assert_exactly(volume_of(labels), 7 * (NX * NY * NZ * cell_volume - 6 * 6 * 6));
    stencil_field_destroy(labels);
    stencil_mesh_destroy(mesh);
}

static const double reach = 2 * 3;

static double true_box_distance(const double *point, const double *low, const double *high)
{
    double outside = 0;
    for (int axis = 0; axis < 3; axis++) {
        outside = hypot(outside, fmax(0, fmax(low[axis] - point[axis], point[axis] - high[axis])));
    }
    return outside + fmin(0, box_distance(point, low, high));
}

static double true_brick(const double *point)
{
    return true_box_distance(point, brick_low, brick_high);
}

static double true_elbow(const double *point)
{
    return fmin(true_brick(point), true_box_distance(point, brick_low, arm_high));
}

/* Adds the model being written to a field of `type`, and compares every cell. */
static void compare_distances(const double *degrees, stencil_type type, body *exact, double margin)
{
    stencil_mesh *mesh = finish_model();
    stencil_field *labels = new_labels();
    stencil_grid *grid = stencil_field_grid(labels);
    stencil_field *distances = NULL;
    for (int axis = 0; axis < 3; axis++) {
        assert_ok(stencil_mesh_rotate(mesh, axis, degrees[axis]));
    }
    assert_ok(stencil_mesh_translate(mesh, (double[]){30, 30, 30}));
    assert_ok(stencil_field_create(grid, type, 1, STENCIL_SOA, &distances));
    assert_ok(stencil_field_fill(distances, 0, reach));
    assert_ok(stencil_mesh_add_distances(mesh, distances));
    assert_ok(stencil_mesh_voxelise(mesh, 1, labels));

    const int64_t count = own_cells(grid);
    double *values = allocate(2 * count, sizeof *values);
    assert_ok(stencil_field_read(distances, 0, STENCIL_F64, count, values));
    assert_ok(stencil_field_read(labels, 0, STENCIL_F64, count, values + count));
    for (int64_t i = 0; i < count; i++) {
        double point[3];
        locate(grid, i, degrees, point);
        assert_near(values[i], fmax(-reach, fmin(exact(point), reach)), margin);
        assert_exactly(values[i] < 0, values[count + i]);
    }
    free(values);
    stencil_field_destroy(distances);
    stencil_field_destroy(labels);
    stencil_mesh_destroy(mesh);
}

static const double askew[3] = {20, 30, 40};

static void distances_are_exact_and_have_the_sign_of_the_cells(void **state)
{
    (void)state;
    begin_model((struct damage){0});
    put_box(brick_low, brick_high);
    compare_distances((double[]){0, 0, 0}, STENCIL_F32, true_brick, rounding);

    begin_model((struct damage){0});
    put_box(brick_low, brick_high);
    put_box(brick_low, arm_high);
    compare_distances(askew, STENCIL_F64, true_elbow, rounding);

    begin_model((struct damage){.flip_every = 3});
    put_sphere(-8, 18);
    put_sphere(8, 18);
    compare_distances(askew, STENCIL_F32, two_balls, faceting);
}

static void distances_count_the_caps_on_holes_and_not_those_on_cracks(void **state)
{
    (void)state;
    for (int cracked = 0; cracked < 2; cracked++) {
        begin_model((struct damage){0});
        for (int face = 1 - cracked; face < 6; face++) {
            damage.shift = cracked * 1e-7 * face;
            put_face(brick_low, brick_high, face, 1 + cracked * face);
        }
        compare_distances(askew, STENCIL_F32, true_brick, rounding);
    }
}

static uint64_t checksum_of_distances(stencil_grid *grid, const stencil_mesh *mesh)
{
    stencil_field *distances = NULL;
    uint64_t checksum = 0;
    assert_ok(stencil_field_create(grid, STENCIL_F64, 1, STENCIL_SOA, &distances));
    assert_ok(stencil_field_fill(distances, 0, 99));
    assert_ok(stencil_mesh_add_distances(mesh, distances));
    assert_ok(stencil_field_checksum(distances, &checksum));
    stencil_field_destroy(distances);
    stencil_grid_destroy(grid);
    return checksum;
}

static void distances_have_the_same_bits_on_any_ranks(void **state)
{
    (void)state;
    begin_model((struct damage){.drop_every = 5});
    put_box(brick_low, brick_high);
    put_box(brick_low, arm_high);
    stencil_mesh *mesh = finish_model();
    assert_ok(stencil_mesh_rotate(mesh, 1, 33));
    assert_ok(stencil_mesh_translate(mesh, (double[]){20, 17, 23}));
    stencil_grid *shared = new_grid(3, (int64_t[]){NX, NY, NZ});
    stencil_grid *whole = NULL;
    assert_ok(stencil_grid_create(stencil_grid_context(shared), 3, (int64_t[]){NX, NY, NZ},
                                  (double[]){0.5, 2, 3}, &whole));
    assert_int_equal(checksum_of_distances(shared, mesh), checksum_of_distances(whole, mesh));
    stencil_mesh_destroy(mesh);
}

static void the_frontal_area_is_the_shadow(void **state)
{
    (void)state;
    double area = 0;
    begin_model((struct damage){0});
    put_box(brick_low, brick_high);
    put_box(brick_low, arm_high);
    stencil_mesh *mesh = finish_model();
    assert_ok(stencil_mesh_get_frontal_area(mesh, 0, &area));
    assert_near(area, 30 * 18, 1e-9);
    assert_ok(stencil_mesh_get_frontal_area(mesh, 2, &area));
    assert_near(area, 30 * 2, 1e-9);
    stencil_mesh_destroy(mesh);

    begin_model((struct damage){0});
    put_sphere(0, 24);
    mesh = finish_model();
    assert_ok(stencil_mesh_get_frontal_area(mesh, 0, &area));
    assert_near(area, RINGS * sin(acos(-1) / RINGS) * 24 * 24, 1e-4 * area);
    stencil_mesh_destroy(mesh);
}

static double thin_share(double thickness)
{
    double share = -1;
    stencil_mesh *mesh = finish_model();
    assert_ok(stencil_mesh_rotate(mesh, 1, 33));
    assert_ok(stencil_mesh_get_thin_share(mesh, thickness, &share));
    stencil_mesh_destroy(mesh);
    return share;
}

static void thin_parts_are_measured_by_their_area(void **state)
{
    (void)state;
    const double fin = 2 * 20 * 10;
    const double whole = 2 * (36 * 24 + 36 * 18 + 24 * 18) + fin + 2 * 0.5 * (20 + 10);
    for (int resolved = 0; resolved < 2; resolved++) {
        begin_model((struct damage){.flip_every = 3});
        put_box(brick_low, brick_high);
        put_box((double[]){0, 0, 8.9}, (double[]){20, 0.5, 18.9});
        assert_near(thin_share(resolved ? 0.49 : 0.51), resolved ? 0 : fin / whole, 0.002);
    }

    begin_model((struct damage){0});
    put_sphere(0, 24);
    assert_exactly(thin_share(10), 0);

    begin_model((struct damage){0});
    put_face(brick_low, brick_high, 0, 3);
    assert_exactly(thin_share(0.01), 1);
}

/* The least of three. */
static double time_for_thin_share(double crack)
{
    begin_model((struct damage){.crack = crack});
    put_sphere(0, 24);
    stencil_mesh *mesh = finish_model();
    double least = HUGE_VAL;
    for (int round = 0; round < 3; round++) {
        double share = -1;
        const clock_t start = clock();
        assert_ok(stencil_mesh_get_thin_share(mesh, 3, &share));
        least = fmin(least, (double)(clock() - start));
        assert_near(share, 0, 0.02);
    }
    stencil_mesh_destroy(mesh);
    return least;
}

/* Each triangle then has three caps, which makes four times as many. */
static void cracks_cost_no_more_than_their_caps(void **state)
{
    (void)state;
    assert_that(time_for_thin_share(0.001) < 4 * time_for_thin_share(0));
}

static void bad_arguments_are_refused_and_move_nothing(void **state)
{
    (void)state;
    begin_model((struct damage){0});
    put_box(brick_low, brick_high);
    stencil_mesh *mesh = finish_model();
    stencil_field *labels = new_labels();
    stencil_field *reals = NULL;
    double low[3];
    double high[3];
    const stencil_status bad = STENCIL_ERROR_ARGUMENT;
    assert_ok(
        stencil_field_create(stencil_field_grid(labels), STENCIL_F32, 1, STENCIL_SOA, &reals));
    assert_refused(stencil_mesh_scale(mesh, -1), bad, "factor is -1", "positive");
    assert_refused(stencil_mesh_scale(mesh, 1e300), bad, "1e39");
    assert_refused(stencil_mesh_rotate(mesh, 3, 10), bad, "axis is 3");
    assert_refused(stencil_mesh_rotate(mesh, 0, NAN), bad, "finite");
    assert_refused(stencil_mesh_translate(mesh, (double[]){1, INFINITY, 0}), bad, "finite");
    assert_refused(stencil_mesh_get_thin_share(mesh, 0, low), bad, "thickness is 0");
    assert_refused(stencil_mesh_voxelise(mesh, 256, labels), bad, "256", "255");
    assert_refused(stencil_mesh_voxelise(mesh, 1, reals), bad, "STENCIL_U8");
    assert_refused(stencil_mesh_add_distances(mesh, labels), bad, "STENCIL_F32");
    assert_refused(stencil_mesh_voxelise(NULL, 1, labels), bad, "mesh is NULL");
    stencil_field *uneven = NULL;
    stencil_grid *grid = new_grid(3, (int64_t[]){NX, NY, 3});
    assert_ok(stencil_grid_set_coordinates(grid, 2, 3, (double[]){0, 1, 4}));
    assert_ok(stencil_field_create(grid, STENCIL_U8, 1, STENCIL_SOA, &uneven));
    assert_refused(stencil_mesh_voxelise(mesh, 1, uneven), bad, "voxelise", "z are uneven");
    stencil_field_destroy(uneven);
    stencil_grid_destroy(grid);
    assert_ok(stencil_mesh_get_bounds(mesh, low, high));
    assert_memory_equal(low, brick_low, sizeof low);
    assert_memory_equal(high, brick_high, sizeof high);

    assert_ok(stencil_mesh_scale(mesh, 1e9));
    assert_refused(stencil_mesh_voxelise(mesh, 1, labels), bad, "3.6e+10 cells", "2^25");
    stencil_field_destroy(reals);
    stencil_field_destroy(labels);
    stencil_mesh_destroy(mesh);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_turned_box_is_exact),
        cmocka_unit_test(faces_through_the_nodes_keep_the_volume),
        cmocka_unit_test(rays_through_vertices_and_edges_cross_once),
        cmocka_unit_test(a_sphere_is_exact_whichever_way_its_triangles_face),
        cmocka_unit_test(holes_are_counted_and_covered),
        cmocka_unit_test(overlapping_shells_make_their_union),
        cmocka_unit_test(parts_may_share_a_wall_or_come_twice),
        cmocka_unit_test(faces_that_were_meshed_apart_make_one_body),
        cmocka_unit_test(bodies_are_clipped_and_leave_other_cells_alone),
        cmocka_unit_test(distances_are_exact_and_have_the_sign_of_the_cells),
        cmocka_unit_test(distances_count_the_caps_on_holes_and_not_those_on_cracks),
        cmocka_unit_test(distances_have_the_same_bits_on_any_ranks),
        cmocka_unit_test(the_frontal_area_is_the_shadow),
        cmocka_unit_test(thin_parts_are_measured_by_their_area),
        cmocka_unit_test(cracks_cost_no_more_than_their_caps),
        cmocka_unit_test(bad_arguments_are_refused_and_move_nothing),
    };
    fixture_start(argc, argv);
    position_stride = (argc > 1 ? 3 : 1) * (is_brief() ? 3 : 1);
    return fixture_finish(run_tap(tests, create_scratch_file, remove_scratch_file));
}
