#include "method.h"

#include <stencil/opencl.h>

#include <stdlib.h>

const int64_t single_steps[] = {1, -1};
const int64_t uneven_steps[] = {3, 0, 1, 8, 2, 13, -1};

const struct method blockings[BLOCKINGS] = {
    {.by_rows = true, .block_steps = 2, .block_rows = 1},
    {.by_rows = true, .block_steps = 3, .block_rows = 7},
    {.by_rows = true, .block_steps = 4},
    {.by_rows = true, .block_steps = 8, .block_rows = 1000},
    {.by_rows = true, .block_steps = 40, .block_rows = 2, .packed = true},
    {.block_steps = 5, .block_rows = 4},
    {.block_steps = 4, .block_rows = 3, .aos = true},
};

static struct solver_storage storage_of(struct method method, stencil_type type)
{
    return (struct solver_storage){type, method.aos ? STENCIL_AOS : STENCIL_SOA,
                                   method.packed ? STENCIL_ROWS_PACKED : STENCIL_ROWS_ALIGNED};
}

struct solver_storage prepare_method(struct method method, stencil_type type, int64_t populations)
{
    const int64_t bytes = populations * type_bytes(type);
    assert_ok(stencil_context_set_mapping(context, method.by_rows ? STENCIL_MAPPING_ROW
                                                                  : STENCIL_MAPPING_CELL));
    assert_ok(stencil_context_set_blocking(context, method.block_steps ? method.block_steps : 1,
                                           method.block_rows));
    assert_ok(
        stencil_context_set_allocation_limit(context, method.slabs ? bytes / method.slabs : 0));
    return storage_of(method, type);
}

void advance_in_strides(const struct run *run, struct method method, int64_t total)
{
    const int64_t *stride = method.strides;
    for (int64_t left = total; left > 0;) {
        const int64_t steps = stride && *stride < left ? *stride : left;
        assert_ok(stencil_solver_advance(run->solver, steps));
        left -= steps;
        if (stride && *++stride < 0) {
            stride = method.strides;
        }
        if (method.observe) {
            method.observe(run);
        }
    }
}

void assert_stored_as_asked(const struct run *run, struct method method)
{
    stencil_field *populations = NULL;
    assert_ok(stencil_solver_get_field(run->solver, "populations", &populations));
    const struct solver_storage storage = storage_of(method, stencil_field_type(populations));
    assert_int_equal(stencil_field_layout(populations), storage.layout);
    assert_int_equal(stencil_field_row_layout(populations), storage.rows);
    assert_that(stencil_field_slabs(populations) >= method.slabs);
    stencil_field_destroy(populations);
}

void read_state(const struct run *run)
{
    for (int index = 0; stencil_solver_state_name(run->solver, index); index++) {
        const char *name = stencil_solver_state_name(run->solver, index);
        stencil_field *field;
        uint64_t checksum;
        assert_ok(stencil_solver_get_field(run->solver, name, &field));
        assert_ok(stencil_field_checksum(field, &checksum));
        stencil_field_destroy(field);
    }
}
