/* Running the caller's kernel through the sweep driver. */
#include "solvers/kernel/kernel.h"

#include "base/hash.h"
#include "grid/sweep.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

/* The host reads the alarm this often, which also keeps the device's queue short. */
enum { STEPS_PER_VISIT = 256 };

static const struct st_bytes alarm_bytes = {0, sizeof(int32_t)};

static bool share_memory(const stencil_field *a, const stencil_field *b)
{
    for (int n = 0; n < a->storage.count; n++) {
        if (st_buffer_native(a->storage.slabs[n].buffer) ==
            st_buffer_native(b->storage.slabs[0].buffer)) {
            return true;
        }
    }
    return false;
}

static stencil_status check_apart(const struct st_binding *a, const struct st_binding *b)
{
    if (!share_memory(a->field, b->field) && !share_memory(b->field, a->field)) {
        return STENCIL_OK;
    }
    ST_REQUIRE(a->is_output == b->is_output,
               "\"%s\" and \"%s\" are the same field, whose neighbours would be read while they "
               "are being written; give the output a field of its own, and rotate the two",
               a->name, b->name);
    return ST_FAIL(STENCIL_ERROR_ARGUMENT, "\"%s\" and \"%s\" are the same field; bind it once",
                   a->name, b->name);
}

/* Mirror images must exist, and must not be nodes of the opposite wall. */
static stencil_status check_thickness(const stencil_kernel *kernel)
{
    const stencil_grid *grid = kernel->grid;
    const int least = kernel->radius + (grid->centring == STENCIL_NODE_CENTRED ? 2 : 0);
    for (int axis = 0; axis < grid->axes && kernel->radius > 0; axis++) {
        ST_REQUIRE(grid->periodic[axis] || grid->whole.high[axis] >= least,
                   "the grid has %" PRId64 " values along %s, and a radius of %d needs %d; or make "
                   "that axis periodic",
                   grid->whole.high[axis], st_axis_name(axis), kernel->radius, least);
    }
    return STENCIL_OK;
}

static stencil_status check_run(const stencil_kernel *kernel, int64_t steps)
{
    ST_REQUIRE(steps >= 0 && steps < ST_TOO_LARGE - kernel->steps,
               "the number of steps is %" PRId64 "; it must be from 0 to 2^62", steps);
    bool has_output = false;
    for (int n = 0; n < kernel->field_count; n++) {
        const struct st_binding *binding = &kernel->fields[n];
        has_output |= binding->is_output;
        ST_TRY(st_check_rotation(binding));
        for (int other = 0; other < n; other++) {
            ST_TRY(check_apart(&kernel->fields[other], binding));
        }
        if (binding->field->exchanging) {
            return ST_FAIL(STENCIL_ERROR_STATE,
                           "a halo exchange of \"%s\" is under way; call "
                           "stencil_field_exchange_end first",
                           binding->name);
        }
    }
    if (!has_output) {
        return ST_FAIL(STENCIL_ERROR_STATE,
                       "the kernel has nothing to write; call stencil_kernel_bind_output first");
    }
    return check_thickness(kernel);
}

static uint64_t hash_settings(const stencil_kernel *kernel)
{
    uint64_t hash = st_hash_bindings(kernel);
    for (int n = 0; n < kernel->field_count; n++) {
        const stencil_field *field = kernel->fields[n].field;
        hash = st_hash_numbers(hash, 2, (const double[]){field->shape.halo, !field->exchange});
        hash = st_hash_boundaries(&kernel->fields[n], hash);
    }
    for (int n = 0; n < kernel->scalar_count; n++) {
        hash = st_hash_numbers(hash, 1, &kernel->scalars[n].value);
    }
    return hash;
}

static stencil_status upload_numbers(stencil_kernel *kernel)
{
    const stencil_type type = kernel->rule.type;
    struct st_body_numbers numbers = {0};
    for (int axis = 0; axis < kernel->grid->axes; axis++) {
        numbers.first_position[axis] = st_grid_coordinate(kernel->grid, axis, 0);
        numbers.spacing[axis] = kernel->grid->spacing[axis];
    }
    for (int n = 0; n < kernel->scalar_count; n++) {
        const struct st_scalar *scalar = &kernel->scalars[n];
        ST_REQUIRE(type == STENCIL_F64 || fabs(scalar->value) <= FLT_MAX,
                   "the scalar \"%s\" is %g, which is infinite in fp32", scalar->name,
                   scalar->value);
        numbers.scalars[n] = scalar->value;
    }
    enum { COUNT = sizeof numbers / sizeof(double) };
    double wide[COUNT];
    union {
        double wide[COUNT];
        float narrow[COUNT];
    } stored = {0};
    memcpy(wide, &numbers, sizeof wide);
    st_store_reals(type, COUNT, wide, &stored);
    const uint64_t hash = st_hash(ST_HASH_START, &stored, sizeof stored);
    if (hash != kernel->numbers_hash) {
        ST_TRY(st_buffer_write(kernel->numbers, (struct st_bytes){0, sizeof stored}, &stored));
        kernel->numbers_hash = hash;
    }
    return STENCIL_OK;
}

/* Collective. All that can be refused. */
static stencil_status prepare(stencil_kernel *kernel, int64_t steps)
{
    struct st_comm *comm = kernel->grid->comm;
    const int64_t alike[] = {steps, (int64_t)hash_settings(kernel)};
    ST_TRY(st_agree_alike(comm, check_run(kernel, steps),
                          "the number of steps, or the kernel's text, bindings or boundaries",
                          ST_COUNT_OF(alike), alike));
    const stencil_status status = st_compile_body(kernel);
    ST_TRY(st_agree(comm, status == STENCIL_OK ? upload_numbers(kernel) : status));
    return st_provide_halos(kernel);
}

static stencil_field *field_in_pass(const struct st_binding *binding, int64_t pass)
{
    return st_working_field(st_giver_after(binding, pass));
}

static stencil_status launch(void *user, int64_t pass, struct st_box box)
{
    const stencil_kernel *kernel = user;
    struct st_operand operands[ST_MOST_BOUND_FIELDS];
    for (int n = 0; n < kernel->field_count; n++) {
        const struct st_binding *binding = &kernel->fields[n];
        const stencil_field *field = field_in_pass(binding, pass);
        ST_TRY(binding->newer ? st_fill_ghosts(kernel, binding, field, box, kernel->radius)
                              : STENCIL_OK);
        operands[n] = st_operand(field, 0);
    }
    struct st_kernel *update = kernel->rule.kernel;
    st_kernel_seek(update, 0);
    st_push_buffer(update, kernel->numbers);
    st_push_buffer(update, kernel->alarm);
    st_push(update, &kernel->grid->whole, sizeof kernel->grid->whole);
    st_push_index(update, kernel->steps + pass);
    return st_rule_run(&kernel->rule, box, kernel->field_count, operands);
}

static int list_handovers(void *user, int64_t pass, struct st_handover list[ST_MOST_HANDOVERS])
{
    const stencil_kernel *kernel = user;
    int count = 0;
    for (int n = 0; n < kernel->field_count; n++) {
        const struct st_binding *binding = &kernel->fields[n];
        if (binding->is_output && st_needs_halo(kernel, binding)) {
            list[count++] = (struct st_handover){field_in_pass(binding, pass)->exchange, ST_FILL};
        }
    }
    return count;
}

/* Collective. Like what follows it goes on after a failure, since other ranks wait for messages. */
static stencil_status fill_inputs(const stencil_kernel *kernel)
{
    stencil_status status = STENCIL_OK;
    for (int n = 0; n < kernel->field_count; n++) {
        const struct st_binding *binding = &kernel->fields[n];
        const stencil_field *field = st_working_field(binding);
        status = st_first_failure(status, st_check_in(binding));
        if (!binding->is_output && kernel->radius > 0) {
            status = st_first_failure(status, st_exchange_run(field->exchange, ST_FILL));
        }
        if (!binding->is_output && !binding->newer) {
            status = st_first_failure(
                status, st_fill_ghosts(kernel, binding, field, kernel->grid->box, kernel->radius));
        }
    }
    return status;
}

/* Collective. For fields that are cut into slabs at different places, which the driver cannot take.
 */
static stencil_status sweep_plainly(stencil_kernel *kernel, int64_t first_pass, int64_t passes)
{
    stencil_status status = STENCIL_OK;
    for (int64_t pass = first_pass; pass < first_pass + passes; pass++) {
        status = status == STENCIL_OK ? launch(kernel, pass, kernel->grid->box) : status;
        struct st_handover after[ST_MOST_HANDOVERS];
        const int count = list_handovers(kernel, pass, after);
        for (int i = 0; i < count; i++) {
            status = st_first_failure(status, st_exchange_run(after[i].exchange, after[i].flow));
        }
    }
    return status;
}

/* Collective. */
static stencil_status sweep(stencil_kernel *kernel, int64_t first_pass, int64_t passes)
{
    struct st_sweep plan = {.radius = (int)st_max(kernel->radius, 1),
                            .solver = kernel,
                            .launch = launch,
                            .handovers = list_handovers};
    for (int n = 0; n < kernel->field_count; n++) {
        const stencil_field *field = st_working_field(&kernel->fields[n]);
        plan.bytes_per_cell += field->shape.components * st_type_bytes(field->shape.type);
        if (st_rotates(&kernel->fields[n])) {
            if (plan.state && plan.state->storage.thickness != field->storage.thickness) {
                return sweep_plainly(kernel, first_pass, passes);
            }
            plan.state = field;
        }
    }
    plan.state = plan.state ? plan.state : kernel->fields[0].field;
    return st_sweep_run(&plan, first_pass, passes);
}

static stencil_status read_alarm(const stencil_kernel *kernel)
{
    int32_t alarm = 0;
    ST_TRY(st_buffer_read(kernel->alarm, alarm_bytes, &alarm));
    if (alarm == 0) {
        return STENCIL_OK;
    }
    ST_TRY(st_buffer_write(kernel->alarm, alarm_bytes, &(const int32_t){0}));
    const struct st_binding *binding = &kernel->fields[(alarm - 1) % ST_MOST_BOUND_FIELDS];
    const int line = (alarm - 1) / ST_MOST_BOUND_FIELDS;
    char quote[ST_QUOTE_SIZE];
    return ST_FAIL(STENCIL_ERROR_ARGUMENT,
                   "line %d of the body reached out of \"%s\", whose offsets go up to %d%s and "
                   "whose components up to %d:\n    %s",
                   line, binding->name, binding->is_output ? 0 : kernel->radius,
                   binding->is_output ? " (it is being written)" : " (the radius)",
                   binding->field->shape.components - 1, st_quote_line(kernel->body, line, quote));
}

stencil_status stencil_kernel_run(stencil_kernel *kernel, int64_t steps)
{
    ST_ENTER();
    ST_NEED(kernel);
    ST_TRY(prepare(kernel, steps));
    stencil_status status = fill_inputs(kernel);
    int64_t taken = 0;
    do {
        const int64_t count = st_min(steps - taken, STEPS_PER_VISIT);
        status = st_first_failure(status, sweep(kernel, taken, count));
        taken += count;
        if (status == STENCIL_OK && taken == steps) {
            status = st_check_out(kernel, steps);
        }
        ST_TRY(st_agree(kernel->grid->comm, status == STENCIL_OK ? read_alarm(kernel) : status));
    } while (taken < steps);
    kernel->steps += steps;
    return STENCIL_OK;
}
