/* Models in netCDF: which variable, which axes, which way round and in which units. */
#include "segy_files.h"

#include <netcdf.h>
#include <unistd.h>

#define assert_nc(call) assert_int_equal((call), NC_NOERR)

static const int64_t sizes[] = {4, 3, 5};

struct dimension {
    const char *name;
    int axis;
    double first, step; /* a step of 0 leaves the coordinate out */
    bool reversed;      /* its values are written from the last node to the first */
    const char *units, *positive;
    double kink; /* added to the second coordinate */
};

struct recipe {
    int mode;
    const char *variables[2]; /* they hold the same values */
    const char *units;
    struct dimension dimensions[3]; /* slowest first; the last may be left out */
};

static const struct dimension x = {.name = "x", .axis = 0, .first = 100, .step = 12.5};
static const struct dimension y = {.name = "y", .axis = 1, .first = -50, .step = 25};
static const struct dimension z = {.name = "depth", .axis = 2, .step = 4, .units = "m"};

static void put_text(int file, int variable, const char *name, const char *text)
{
    if (text) {
        assert_nc(nc_put_att_text(file, variable, name, strlen(text), text));
    }
}

static int add_dimension(int file, const struct dimension *dimension)
{
    int id;
    assert_nc(nc_def_dim(file, dimension->name, (size_t)sizes[dimension->axis], &id));
    if (dimension->step != 0) {
        int variable;
        double nodes[5];
        for (int i = 0; i < 5; i++) {
            nodes[i] = dimension->first + i * dimension->step + (i == 1) * dimension->kink;
        }
        assert_nc(nc_def_var(file, dimension->name, NC_DOUBLE, 1, &id, &variable));
        put_text(file, variable, "units", dimension->units);
        put_text(file, variable, "positive", dimension->positive);
        assert_nc(nc_enddef(file));
        assert_nc(nc_put_var_double(file, variable, nodes));
        assert_nc(nc_redef(file));
    }
    return id;
}

static const char *file_from(struct recipe recipe)
{
    int file;
    int ids[4];
    const int rank = recipe.dimensions[2].name ? 3 : 2;
    assert_nc(nc_create(scratch_path(), recipe.mode, &file));
    assert_nc(nc_def_dim(file, "time", 1, &ids[0]));
    for (int i = 0; i < rank; i++) {
        ids[1 + i] = add_dimension(file, &recipe.dimensions[i]);
    }
    float values[60];
    for (int n = 0; n < COUNT(values); n++) {
        int64_t node[3] = {0};
        int64_t rest = n;
        for (int i = rank - 1; i >= 0; i--) {
            const struct dimension *dimension = &recipe.dimensions[i];
            const int64_t size = sizes[dimension->axis];
            node[dimension->axis] = dimension->reversed ? size - 1 - rest % size : rest % size;
            rest /= size;
        }
        values[n] = marked(node[0], node[1], node[2]);
    }
    for (int i = 0; i < 2 && recipe.variables[i]; i++) {
        int variable;
        assert_nc(nc_def_var(file, recipe.variables[i], NC_FLOAT, 1 + rank, ids, &variable));
        put_text(file, variable, "units", recipe.units);
        assert_nc(nc_enddef(file));
        assert_nc(nc_put_var_float(file, variable, values));
        assert_nc(nc_redef(file));
    }
    assert_nc(nc_close(file));
    return scratch_path();
}

static stencil_model *open_recipe(struct recipe recipe)
{
    stencil_model *model;
    assert_ok(open_velocity(file_from(recipe), &model));
    return model;
}

static void dimensions_come_in_any_order(void **state)
{
    (void)state;
    const struct recipe recipes[] = {
        {0, {"vp"}, "m/s", {z, y, x}},
        {NC_NETCDF4, {"rho", "Velocity"}, "m s-1", {x, y, z}},
        {NC_64BIT_DATA, {"vs", "model"}, NULL, {y, x, z}},
    };
    for (int i = 0; i < COUNT(recipes); i++) {
        stencil_model *model = open_recipe(recipes[i]);
        assert_marked(model, 4, 3, 5, 1);
        assert_exactly(stencil_model_origin(model, 1), -50);
        assert_exactly(stencil_model_spacing(model, 0), 12.5);
        assert_exactly(stencil_model_spacing(model, 2), 4);
        stencil_model_destroy(model);
    }
}

static void in_a_section_y_stands_for_the_missing_axis(void **state)
{
    (void)state;
    const struct recipe recipes[] = {
        {0, {"v"}, NULL, {x, z}},
        {0, {"v"}, NULL, {{.name = "y", .axis = 2}, x}},
        {0, {"v"}, NULL, {z, {.name = "ny", .axis = 0}}},
    };
    for (int i = 0; i < COUNT(recipes); i++) {
        stencil_model *model = open_recipe(recipes[i]);
        assert_marked(model, 4, 0, 5, 1);
        assert_exactly(stencil_model_spacing(model, 1), i == 1 ? 0 : 4);
        stencil_model_destroy(model);
    }
}

static void directions_and_units_are_converted(void **state)
{
    (void)state;
    const struct dimension west = {"easting", 0, 2, -0.5, true, "km", NULL, 0};
    const struct dimension up = {"z", 2, -50, 10, true, NULL, "up", 0};
    stencil_model *model = open_recipe((struct recipe){0, {"vp"}, "km/s", {up, y, west}});
    assert_marked(model, 4, 3, 5, 1000);
    assert_exactly(stencil_model_origin(model, 0), 500);
    assert_exactly(stencil_model_spacing(model, 0), 500);
    assert_exactly(stencil_model_origin(model, 2), 10);
    stencil_model_destroy(model);

    assert_ok(stencil_model_open(file_from((struct recipe){0, {"vp", "rho"}, "g/cm^3", {z, x}}),
                                 STENCIL_MODEL_DENSITY, 0, NULL, STENCIL_MODEL_ZYX, &model));
    assert_marked(model, 4, 0, 5, 1000);
    stencil_model_destroy(model);
}

static void an_unknown_unit_must_be_stated(void **state)
{
    (void)state;
    double value;
    stencil_model *model = open_recipe((struct recipe){0, {"vp"}, "knots", {z, x}});
    assert_refused(stencil_model_read(model, (int64_t[]){0, 0}, (int64_t[]){1, 1}, &value),
                   STENCIL_ERROR_STATE, "knots");
    assert_refused(stencil_model_set_unit(model, 0), STENCIL_ERROR_ARGUMENT, "unit is 0");
    assert_ok(stencil_model_set_unit(model, 0.5));
    assert_marked(model, 4, 0, 5, 0.5);
    stencil_model_destroy(model);
}

static void what_is_ambiguous_is_refused(void **state)
{
    (void)state;
    const struct {
        struct recipe recipe;
        const char *cause;
    } faults[] = {
        {{0, {"rho", "vs"}, NULL, {z, x}}, "has no velocity"},
        {{0, {"slowness"}, "s/m", {z, x}}, "has no velocity"},
        {{0, {"true", "start"}, "m/s", {z, x}}, "both true and start"},
        {{0, {"vp"}, NULL, {{.name = "dim_0", .axis = 2}, x}}, "\"dim_0\""},
        {{0, {"vp"}, NULL, {z, {.name = "z", .axis = 0}}}, "the same axis"},
        {{0, {"vp"}, NULL, {{.name = "z", .axis = 2, .step = 4, .units = "ms"}, x}}, "\"ms\""},
        {{0, {"vp"}, NULL, {{.name = "z", .axis = 2, .step = -4}, x}}, "which way"},
        {{0, {"vp"}, NULL, {{.name = "z", .axis = 2, .step = 4, .kink = 1}, x}}, "value 1 is 5"},
    };
    stencil_model *model;
    for (int i = 0; i < COUNT(faults); i++) {
        assert_refused(open_velocity(file_from(faults[i].recipe), &model), STENCIL_ERROR_FORMAT,
                       scratch_path(), faults[i].cause);
    }
    assert_int_equal(truncate(file_from((struct recipe){0, {"vp"}, NULL, {z, y, x}}), 500), 0);
    assert_refused(open_velocity(scratch_path(), &model), STENCIL_ERROR_FORMAT, "cut short");
}

static void a_value_beyond_the_valid_range_is_missing(void **state)
{
    (void)state;
    int file;
    int variable;
    assert_nc(nc_open(file_from((struct recipe){0, {"vp"}, NULL, {z, y, x}}), NC_WRITE, &file));
    assert_nc(nc_inq_varid(file, "vp", &variable));
    assert_nc(nc_redef(file));
    assert_nc(
        nc_put_att_float(file, variable, "valid_max", NC_FLOAT, 1, &(float){marked(2, 0, 0)}));
    assert_nc(nc_close(file));
    stencil_model *model;
    double values[4];
    assert_ok(open_velocity(scratch_path(), &model));
    assert_refused(stencil_model_read(model, (int64_t[3]){0}, (int64_t[]){4, 1, 1}, values),
                   STENCIL_ERROR_FORMAT, "node (3, 0, 0)", "valid_max");
    stencil_model_destroy(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dimensions_come_in_any_order),
        cmocka_unit_test(in_a_section_y_stands_for_the_missing_axis),
        cmocka_unit_test(directions_and_units_are_converted),
        cmocka_unit_test(an_unknown_unit_must_be_stated),
        cmocka_unit_test(what_is_ambiguous_is_refused),
        cmocka_unit_test(a_value_beyond_the_valid_range_is_missing),
    };
    return run_tap(tests, create_scratch_file, remove_scratch_file);
}
