/* Handles that are destroyed in any order, and many times over. */
#include "interposer.h"
#include "run.h"
#include "support/mirror.h"

#include <malloc.h>

enum { CONTEXT_HANDLE, GRID_HANDLE, INPUT, OUTPUT, USER, HANDLES };
enum { METHODS = 8 };

static stencil_kernel *make_kernel(stencil_field *input, stencil_field *output)
{
    stencil_kernel *kernel = NULL;
    assert_ok(stencil_kernel_create(stencil_field_grid(input), 1, "next = u(1, 0);", &kernel));
    assert_ok(stencil_kernel_bind_input(kernel, "u", input));
    assert_ok(stencil_kernel_bind_output(kernel, "next", output));
    return kernel;
}

static stencil_solver *make_solver(int method, stencil_field *input, stencil_field *output)
{
    stencil_grid *grid = stencil_field_grid(input);
    stencil_solver *solver = NULL;
    switch (method) {
    case 0:
        assert_ok(stencil_flow_create(grid, STENCIL_F32, STENCIL_SOA, STENCIL_ROWS_ALIGNED, 0.7,
                                      &solver));
        break;
    case 1:
        assert_ok(stencil_swe_create(input, &solver));
        break;
    case 2:
        assert_ok(stencil_heat_create(output, 1, &solver));
        break;
    case 3:
        assert_ok(stencil_wave_create(output, input, 1, &solver));
        break;
    case 4:
        assert_ok(stencil_acoustic_create(input, &solver));
        assert_ok(stencil_acoustic_set_frequency(solver, 1));
        break;
    case 5:
        assert_ok(stencil_relaxation_create(grid, STENCIL_F32, STENCIL_RELAXATION_SOR, &solver));
        break;
    default:
        assert_ok(stencil_poisson_create(grid, STENCIL_F32, &solver));
    }
    return solver;
}

/* All but the context, which `handles` has already. */
static void make_handles(int method, struct handle handles[HANDLES])
{
    stencil_grid *grid =
        make_grid(handles[CONTEXT_HANDLE].pointer, (int64_t[]){9, 9, method == 0 ? 3 : 0}, 0);
    stencil_field *input = make_field(grid, nth_storage(0, 1, 0));
    stencil_field *output = make_field(grid, nth_storage(0, 1, 0));
    assert_ok(stencil_field_fill(input, 0, 100));
    handles[GRID_HANDLE] = (struct handle){GRID, grid};
    handles[INPUT] = (struct handle){FIELD, input};
    handles[OUTPUT] = (struct handle){FIELD, output};
    handles[USER] = method == METHODS - 1
                        ? (struct handle){KERNEL, make_kernel(input, output)}
                        : (struct handle){SOLVER, make_solver(method, input, output)};
}

static void use_solver(stencil_solver *solver)
{
    if (stencil_solver_state_name(solver, 0)) {
        assert_ok(stencil_solver_advance(solver, 1));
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

/* `order` is read as a number with the digits 5, 4, 3, 2 and 1, which covers each order once. */
static void destroy_in_order(int method, int order)
{
    struct handle handles[HANDLES] = {{CONTEXT, NULL}};
    assert_ok(stencil_context_create(NULL, (stencil_context **)&handles[CONTEXT_HANDLE].pointer));
    make_handles(method, handles);
    for (int left = HANDLES; left > 0; left--) {
        for (int n = 0; n < left; n++) {
            use(handles[n]);
        }
        destroy_handle(handles[order % left]);
        handles[order % left] = handles[left - 1];
        order /= left;
    }
    assert_nothing_is_held();
}

static void what_is_left_works_whatever_is_destroyed_first(void **state)
{
    (void)state;
    for (int order = 0; order < 5 * 4 * 3 * 2; order += is_brief() ? 7 : 1) {
        destroy_in_order((order + order / METHODS) % METHODS, order);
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
        struct handle handles[HANDLES] = {{CONTEXT, context}};
        make_handles(n % METHODS, handles);
        if (n / METHODS % 10 == 0) {
            use(handles[USER]);
        }
        for (int i = GRID_HANDLE; i < HANDLES; i++) {
            destroy_handle(handles[i]);
        }
    }
    assert_ok(stencil_context_finish(context));
}

/* Less than the smallest block of the heap for each cycle of one method. */
static void assert_flat(int64_t before, int cycles)
{
    const int64_t growth = bytes_in_use() - before;
    print_message("# the heap grew by %lld bytes in %d cycles\n", (long long)growth, cycles);
    assert_true(growth < 32 * 10000 / METHODS);
}

static void ten_thousand_solvers_take_no_more_memory_than_one(void **state)
{
    (void)state;
    const int cycles = is_brief() ? 80 : 10000;
    stencil_context *context = NULL;
    assert_ok(stencil_context_create(NULL, &context));
    cycle(context, 4 * METHODS);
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
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_left_works_whatever_is_destroyed_first),
        cmocka_unit_test(ten_thousand_solvers_take_no_more_memory_than_one),
        cmocka_unit_test(nor_do_ten_thousand_contexts),
    };
    return run_tap(tests, NULL, NULL);
}
