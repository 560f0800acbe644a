/* Handles that are destroyed in any order, and many times over. */
#include "catalogue/run.h"
#include "interposer.h"
#include "support/mirror.h"

#include <malloc.h>

/* The entries that have a solver or a kernel. */
static const struct entry *methods[64];
static int method_count;

static struct test_run posed(stencil_context *context, int method)
{
    struct test_run run = run_of(context, methods[method], (struct setting){0});
    pose_problem(&run);
    if (what_went_wrong(&run)) {
        fail_with("%s: %s", run.entry->name, run.complaint);
    }
    return run;
}

static void use_solver(stencil_solver *solver)
{
    if (stencil_solver_state_name(solver, 0)) {
        assert_ok(stencil_solver_advance(solver, 1));
        return;
    }
    if (stencil_rock_bytes(solver) > 0) {
        assert_ok(stencil_solver_set_iteration_limit(solver, 1));
        assert_int_equal(stencil_rock_solve(solver), STENCIL_ERROR_NOT_CONVERGED);
        return;
    }
    stencil_field *solution = make_field(stencil_solver_grid(solver), nth_storage(0, 1, 0));
    assert_ok(stencil_solver_solve(solver, NULL, solution));
    stencil_field_destroy(solution);
}

/* Some of this is still queued when the next handle is destroyed. */
static void use(struct handle handle)
{
    switch (handle.kind) {
    case CONTEXT:
        assert_ok(stencil_context_finish(handle.pointer));
        break;
    case GRID:
        stencil_field_destroy(make_field(handle.pointer, nth_storage(0, 1, 0)));
        break;
    case FIELD:
        assert_ok(stencil_field_fill(handle.pointer, 0, 100));
        break;
    case SOLVER:
        use_solver(handle.pointer);
        break;
    case KERNEL:
        assert_ok(stencil_kernel_run(handle.pointer, 1));
        break;
    }
}

static void assert_nothing_is_held(void)
{
    assert_int_equal(interposer.host_objects, 0);
    assert_int_equal(interposer.device_objects, 0);
}

/* `order` is read as a number with the digits n, n - 1, ... 1, which covers each order once. */
static void destroy_in_order(int method, int order)
{
    stencil_context *context = NULL;
    assert_ok(stencil_context_create(NULL, &context));
    struct test_run run = posed(context, method);
    keep(&run, CONTEXT, context);
    for (int left = run.handle_count; left > 0; left--) {
        for (int n = 0; n < left; n++) {
            use(run.handles[n]);
        }
        destroy_handle(run.handles[order % left]);
        run.handles[order % left] = run.handles[left - 1];
        order /= left;
    }
    assert_nothing_is_held();
}

/* The stride is prime, so a method takes no order again before it has taken them all. */
static void what_is_left_works_whatever_is_destroyed_first(void **state)
{
    (void)state;
    for (int n = 0; n < (is_brief() ? 2 : 15) * method_count; n++) {
        destroy_in_order(n % method_count, 47 * (n / method_count) + n % method_count);
    }
}

/* The driver's included. 0 under the sanitizers, which have a heap of their own. */
static int64_t bytes_in_use(void)
{
    const struct mallinfo2 heap = mallinfo2();
    return (int64_t)(heap.uordblks + heap.hblkhd);
}

/* Each method takes its turn, and one round in ten also runs it. */
static void cycle(stencil_context *context, int count)
{
    for (int n = 0; n < count; n++) {
        const struct test_run run = posed(context, n % method_count);
        if (n / method_count % 10 == 0) {
            use(run.kernel ? (struct handle){KERNEL, run.kernel}
                           : (struct handle){SOLVER, run.solver});
        }
        for (int i = 0; i < run.handle_count; i++) {
            destroy_handle(run.handles[i]);
        }
    }
    assert_ok(stencil_context_finish(context));
}

/* Less than the smallest block of the heap for each cycle of one method. */
static void assert_flat(int64_t before, int cycles)
{
    const int64_t growth = bytes_in_use() - before;
    print_message("# the heap grew by %lld bytes in %d cycles\n", (long long)growth, cycles);
    assert_true(growth < 32 * 10000 / method_count);
}

static void ten_thousand_solvers_take_no_more_memory_than_one(void **state)
{
    (void)state;
    /* Whole rounds, since the context keeps the event of its latest transfer, if that has one. */
    const int cycles = (is_brief() ? 80 : 10000) / method_count * method_count;
    stencil_context *context = NULL;
    assert_ok(stencil_context_create(NULL, &context));
    cycle(context, 4 * method_count);
    const struct interposer held = interposer;
    const int64_t before = bytes_in_use();
    cycle(context, cycles);
    assert_flat(before, cycles);
    assert_int_equal(interposer.host_objects, held.host_objects);
    assert_int_equal(interposer.device_objects, held.device_objects);
    assert_int_equal(stencil_context_memory_held(context), 0);
    stencil_context_destroy(context);
    assert_nothing_is_held();
}

static void nor_do_ten_thousand_contexts(void **state)
{
    (void)state;
    const int cycles = is_brief() ? 80 : 10000;
    const int64_t before = bytes_in_use();
    for (int n = 0; n < cycles; n++) {
        stencil_context *context = NULL;
        assert_ok(stencil_context_create(NULL, &context));
        stencil_context_destroy(context);
    }
    assert_flat(before, cycles);
    assert_nothing_is_held();
}

int main(void)
{
    FOR_EACH_ENTRY (entry, catalogue) {
        methods[method_count] = entry;
        method_count += entry->create != NULL;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_left_works_whatever_is_destroyed_first),
        cmocka_unit_test(ten_thousand_solvers_take_no_more_memory_than_one),
        cmocka_unit_test(nor_do_ten_thousand_contexts),
    };
    return run_tap(tests, NULL, NULL);
}
