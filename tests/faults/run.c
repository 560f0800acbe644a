#define _GNU_SOURCE /* for fegetexcept */
#include "run.h"

#include "support/random.h"

#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>

static stencil_status leave_whole(stencil_grid *grid)
{
    (void)grid;
    return STENCIL_OK;
}

static int64_t own_value(int64_t value)
{
    return value;
}

const struct team one_process = {0, 1, leave_whole, own_value};

static void complain(struct run *run, const char *call, const char *what)
{
    if (!*run->complaint) {
        (void)snprintf(run->complaint, sizeof run->complaint, "%s: %s", what, call);
    }
}

static _Thread_local int hosts_mode;

static int floating_point_mode(void)
{
    return fegetexcept() | fegetround();
}

bool passes(struct run *run, stencil_status status, const char *call)
{
    if (floating_point_mode() != hosts_mode) {
        complain(run, call, "the floating-point mode has changed");
    }
    if (status != STENCIL_OK && run->first_failure.status == STENCIL_OK) {
        run->first_failure.status = status;
        run->first_failure.call = call;
        (void)snprintf(run->first_failure.message, sizeof run->first_failure.message, "%s",
                       stencil_last_error());
    }
    (void)stencil_set_last_error(STENCIL_OK, "");
    return status == STENCIL_OK;
}

bool passes_again(struct run *run, stencil_status status)
{
    run->is_spoiled |= status != STENCIL_OK;
    return status == STENCIL_OK;
}

stencil_status agreed(struct run *run, stencil_status status, const char *call)
{
    const int64_t greatest = run->team->greatest(status);
    if (greatest != status) {
        complain(run, call, "another rank got another status");
    }
    return (stencil_status)greatest;
}

stencil_status refused(stencil_status status, stencil_status expected)
{
    if (status == STENCIL_OK) {
        return stencil_set_last_error(STENCIL_ERROR_STATE, "the call should have been refused");
    }
    return status == expected ? STENCIL_OK : status;
}

void *keep(struct run *run, enum handle_kind kind, void *pointer)
{
    if (run->handle_count == MOST_HANDLES) {
        abort();
    }
    run->handles[run->handle_count++] = (struct handle){kind, pointer};
    return pointer;
}

void destroy_handle(struct handle handle)
{
    switch (handle.kind) {
    case CONTEXT:
        stencil_context_destroy(handle.pointer);
        break;
    case GRID:
        stencil_grid_destroy(handle.pointer);
        break;
    case FIELD:
        stencil_field_destroy(handle.pointer);
        break;
    case SOLVER:
        stencil_solver_destroy(handle.pointer);
        break;
    case KERNEL:
        stencil_kernel_destroy(handle.pointer);
        break;
    }
}

void perform(const struct scenario *scenario, struct run *run)
{
    hosts_mode = floating_point_mode();
    ALONE(stencil_context_create(NULL, &run->context));
    keep(run, CONTEXT, run->context);
    ALONE(stencil_context_set_cache(run->context, NULL));
    ALONE(stencil_context_set_mapping(run->context, run->variant.mapping));
    ALONE(stencil_context_set_profiling(run->context, run->variant.profiles));
    ALONE(stencil_context_set_allocation_limit(run->context, run->variant.allocation_limit));
    scenario->play(run);
    while (run->handle_count > 0) {
        struct handle *next = &run->handles[random_integer(&run->seed, 0, run->handle_count)];
        destroy_handle(*next);
        *next = run->handles[--run->handle_count];
    }
}

const char *perform_cleanly(const struct scenario *scenario, struct run *run)
{
    perform(scenario, run);
    if (run->first_failure.status != STENCIL_OK) {
        complain(run, run->first_failure.call, run->first_failure.message);
    }
    return *run->complaint ? run->complaint : NULL;
}

void note(struct run *run, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        run->digest += ((const unsigned char *)bytes)[i];
        run->digest = random_bits(&run->digest);
    }
}

void note_field(struct run *run, const stencil_field *field)
{
    double values[MOST_CELLS] = {0};
    const int64_t cells = own_cells(stencil_field_grid(field));
    ALONE(stencil_field_read(field, 0, STENCIL_F64, cells, values));
    note(run, values, (size_t)cells * sizeof *values);
}

void note_result(struct run *run, stencil_solver *solver, const char *name)
{
    stencil_field *result = NULL;
    TOGETHER(stencil_solver_get_field(solver, name, &result));
    note_field(run, keep(run, FIELD, result));
}

void note_state(struct run *run, stencil_solver *solver)
{
    uint64_t checksum = 0;
    TOGETHER(stencil_solver_checksum(solver, &checksum));
    note(run, &checksum, sizeof checksum);
}

stencil_grid *grid_of(struct run *run, const int64_t size[3], unsigned periodic)
{
    const int axes = 1 + (size[1] > 0) + (size[2] > 0);
    stencil_grid *grid = NULL;
    ALONE(stencil_grid_create(run->context, axes, size, (double[]){10, 10, 10}, &grid));
    for (int axis = 0; axis < axes; axis++) {
        ALONE(stencil_grid_set_periodic(grid, axis, periodic >> axis & 1));
    }
    ALONE(stencil_grid_set_transport(grid, run->variant.transport));
    TOGETHER(run->team->distribute(grid));
    return keep(run, GRID, grid);
}

/* Returns the number of cells. */
static int64_t own_box(const stencil_grid *grid, int64_t low[3], int64_t size[3])
{
    int64_t high[3] = {1, 1, 1};
    low[0] = low[1] = low[2] = 0;
    if (grid) {
        (void)stencil_grid_get_box(grid, stencil_grid_rank(grid), low, high);
    }
    for (int axis = 0; axis < 3; axis++) {
        size[axis] = high[axis] - low[axis];
    }
    const int64_t cells = size[0] * size[1] * size[2];
    if (cells > MOST_CELLS) {
        abort();
    }
    return cells;
}

int64_t own_cells(const stencil_grid *grid)
{
    int64_t low[3];
    int64_t size[3];
    return own_box(grid, low, size);
}

stencil_field *field_of(struct run *run, stencil_grid *grid, stencil_type type, int components,
                        struct contents contents)
{
    stencil_field *field = NULL;
    TOGETHER(stencil_field_create(grid, type, components, STENCIL_SOA, &field));
    int64_t low[3];
    int64_t size[3];
    const int64_t cells = own_box(grid, low, size);
    for (int c = 0; c < components; c++) {
        double values[MOST_CELLS];
        for (int64_t n = 0; n < cells; n++) {
            const int64_t x = low[0] + n % size[0];
            const int64_t y = low[1] + n / size[0] % size[1];
            const double ripple = (double)((7 * x + 3 * y * y) % 16) / 16;
            const bool in_block = x / 2 == 2 && y / 2 == 1;
            values[n] =
                in_block ? contents.block : contents.base + contents.slope * (c + 1) * ripple;
        }
        ALONE(stencil_field_write(field, c, STENCIL_F64, cells, values));
    }
    return keep(run, FIELD, field);
}
