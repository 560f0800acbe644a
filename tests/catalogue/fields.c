/* What every solver stands on. */
#include "parts.h"

enum { PLANE_CELLS = 19 * 13 };

static stencil_status exchange(stencil_field *field)
{
    const stencil_status status = stencil_field_exchange_begin(field);
    return status == STENCIL_OK ? stencil_field_exchange_end(field) : status;
}

static void tour_fields(struct test_run *run)
{
    stencil_field *a = real_field(run, 2, VALUES(1, 0.5, 2));
    stencil_field *b = real_field(run, 2, uneven(0, 0));
    const int64_t origin[2] = {0};
    const int64_t *size = run->setting.size;
    double values[PLANE_CELLS] = {0};
    double results[5] = {0};
    uint64_t checksum = 0;
    TOGETHER(stencil_field_reduce(b, 0, STENCIL_REDUCE_NORM_2, &results[0]));
    TOGETHER(stencil_field_set_halo(a, 2));
    TOGETHER(exchange(a));
    ALONE(stencil_field_copy(b, a));
    TOGETHER(stencil_field_set_row_layout(b, STENCIL_ROWS_PACKED));
    ALONE(stencil_field_fill(b, 1, 3));
    ALONE(stencil_field_axpy(b, STENCIL_ALL_COMPONENTS, 2, a));
    ALONE(stencil_field_scale(b, 0, 0.5));
    TOGETHER(stencil_field_dot(a, b, STENCIL_ALL_COMPONENTS, &results[1]));
    TOGETHER(stencil_field_reduce(a, 1, STENCIL_REDUCE_MIN, &results[2]));
    TOGETHER(stencil_field_gather(a, 1, origin, size, 0, STENCIL_F64, PLANE_CELLS, values));
    TOGETHER(stencil_field_scatter(b, 0, origin, size, 0, STENCIL_F64, PLANE_CELLS, values));
    TOGETHER(stencil_field_checksum(b, &checksum));
    TOGETHER(stencil_field_set_layout(b, STENCIL_AOS));
    TOGETHER(stencil_field_probe(b, 0, (int64_t[]){17, 11}, &results[3]));
    TOGETHER(stencil_field_interpolate(a, 1, 1, (double[]){94, 126}, &results[4]));
    stencil_field *solids = field_of(run, run->grid, STENCIL_U8, 1, uneven(0, 0.7));
    TOGETHER(stencil_field_fill_closed_pores(solids, 1, 2, NULL, NULL));
    note_field(run, solids);
    double seconds = 0;
    ALONE(stencil_context_get_seconds(run->context, STENCIL_TIMER_KERNEL, &seconds));
    note(run, results, sizeof results);
    note(run, &checksum, sizeof checksum);
}

const struct entry fields_entry = {"fields", NULL, tour_fields,
                                   .usual = {.size = {19, 13}, PERIODIC_Y}};

static void tour_storage(struct test_run *run)
{
    stencil_field *field = field_of(run, run->grid, run->setting.type, 2, uneven(0, 0));
    stencil_field *source = real_field(run, 2, uneven(1, 0.5));
    stencil_field *negative = real_field(run, 1, uneven(-1, -1));
    ALONE(stencil_field_fill(field, STENCIL_ALL_COMPONENTS, 3));
    ALONE(stencil_field_copy(field, source));
    ALONE(stencil_field_axpy(field, STENCIL_ALL_COMPONENTS, 2, field));
    ALONE(stencil_field_scale(field, 1, 0.5));
    TOGETHER(stencil_field_set_halo(field, 1));
    TOGETHER(exchange(field));
    TOGETHER(stencil_field_dot(field, field, 1, &(double){0}));
    TOGETHER(stencil_field_interpolate(source, 1, 1, place_of(run, 14, 0).at, &(double){0}));
    TOGETHER(stencil_field_checksum(field, &(uint64_t){0}));
    /* To name the cell that it refuses, a solver searches for it. */
    TOGETHER(refused(stencil_acoustic_create(negative, &run->solver), STENCIL_ERROR_ARGUMENT));
}

static const struct small_run small_runs[] = {
    {"solvers", {STENCIL_F64, {3, 4}, .allocation_limit = 1536}},
    {"solvers", {STENCIL_F16, {3, 2}, PERIODIC_X, INTERLEAVED}},
    {"solvers", {STENCIL_U8, .size = {3, 2}, PERIODIC_Y}},
    {"groups", {STENCIL_F32, .size = {130, 1}, PERIODIC_X}},
    {0},
};

const struct entry storage_entry = {"storage", NULL, tour_storage, .usual = {.size = {19, 13}},
                                    .small_runs = small_runs};
