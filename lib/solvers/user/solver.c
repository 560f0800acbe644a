/* Making a solver of the caller's kernels, with the tables that the core needs. */
#include "solvers/user/stages.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct st_setting no_settings[] = {{0}};
static const struct st_resource no_resources[] = {{0}};

static void release_stage(struct st_stage *stage)
{
    st_release_program(stage);
    st_buffer_destroy(stage->numbers);
    free(stage->limit);
    if (stage->is_in_solver) {
        stage->kernel->stages--;
        stencil_kernel_destroy(stage->kernel);
    }
}

/* The fields are the kernels', so the core is left none to release. */
static void release(stencil_solver *solver)
{
    struct st_stages *all = st_stages_of(solver);
    all->method.resources = no_resources;
    for (struct st_slot *slot = all->slots; slot < all->slots + ST_MOST_SLOTS; slot++) {
        stencil_field_destroy(slot->stand_in);
        if (slot->is_claimed) {
            slot->field->is_state = false;
        }
    }
    for (int index = 0; index < all->count; index++) {
        release_stage(&all->stages[index]);
    }
}

static stencil_status refuse_boundary(stencil_solver *solver, stencil_face face,
                                      enum st_boundary_kind kind, int64_t absorbing_cells)
{
    (void)solver, (void)face, (void)kind, (void)absorbing_cells;
    return ST_FAIL(STENCIL_ERROR_UNSUPPORTED,
                   "the kernel solver has the boundaries of its stages; set them there, as with "
                   "stencil_kernel_set_neumann");
}

static const struct st_method method = {"kernel",           sizeof(struct st_stages),
                                        no_settings,        no_resources,
                                        .release = release, .set_boundary = refuse_boundary};

/* Collective. A runner belongs to its kernel, and so holds no reference to it. */
static stencil_status create(int count, stencil_kernel *const *kernels, bool is_runner,
                             stencil_solver **solver)
{
    int ghosts = 0;
    stencil_type type = STENCIL_F32;
    for (int index = 0; index < count; index++) {
        ghosts = (int)st_max(ghosts, kernels[index]->radius);
        type = st_precision_of(kernels[index]) == STENCIL_F64 ? STENCIL_F64 : type;
    }
    ST_TRY(st_stepper_create(&method, &st_stages_scheme, kernels[0]->grid, type, solver));
    struct st_stages *all = st_stages_of(*solver);
    all->method = method;
    all->method.resources = all->resources;
    all->solver.method = &all->method;
    all->scheme = st_stages_scheme;
    all->scheme.passes = all->passes;
    all->solver.stepper->scheme = &all->scheme;
    all->is_stale = true;
    all->time_step = 1;
    for (all->count = 0; all->count < count; all->count++) {
        struct st_stage *stage = &all->stages[all->count];
        *stage =
            (struct st_stage){kernels[all->count], .is_in_solver = !is_runner, .ghosts = ghosts};
        stage->kernel->references += !is_runner;
        stage->kernel->stages += !is_runner;
        if (count > 1) {
            st_format(stage->title, sizeof stage->title, " of stage %d", all->count + 1);
        }
        all->passes[all->count] = st_stage_pass;
    }
    return STENCIL_OK;
}

/* The state comes first. st_describe_stages sees to the rest, which therefore have no names. */
static void list_resources(struct st_stages *all)
{
    struct st_resource *entry = all->resources;
    for (int is_written = 1; is_written >= 0; is_written--) {
        for (int n = 0; n < all->slot_count; n++) {
            struct st_member at = ST_AT(struct st_stages, slots[0].field);
            at.offset += (size_t)n * sizeof *all->slots;
            if (all->slots[n].is_written == is_written) {
                *entry++ = (struct st_resource){is_written ? all->slots[n].name : NULL, at,
                                                is_written ? ST_STATE : ST_INPUT};
            }
        }
    }
    *entry = no_resources[0];
}

/* Collective. A kernel's bindings may change between its runs. */
static stencil_status prepare_run(stencil_solver *solver)
{
    struct st_stages *all = st_stages_of(solver);
    const stencil_status status = st_find_slots(all);
    list_resources(all);
    return st_prepare_stages(all, status);
}

static stencil_status prepare_advance(stencil_solver *solver)
{
    return st_prepare_stages(st_stages_of(solver), STENCIL_OK);
}

stencil_status stencil_kernel_run(stencil_kernel *kernel, int64_t steps)
{
    ST_ENTER();
    ST_NEED(kernel);
    if (!kernel->runner) {
        ST_TRY(create(1, &kernel, true, &kernel->runner));
        st_stages_of(kernel->runner)->scheme.prepare = prepare_run;
    }
    struct st_stepper *stepper = kernel->runner->stepper;
    stencil_status status = st_advance(kernel->runner, steps);
    if (status == STENCIL_OK) {
        stepper->observed = false;
        status = st_catch_up(kernel->runner);
    }
    /* An access out of reach ends this run, and not the next. */
    if (stepper->blow_up.status != STENCIL_OK) {
        st_rewind(kernel->runner);
        stepper->steps = stepper->window.start = kernel->steps;
    }
    kernel->steps = status == STENCIL_OK ? stepper->steps : kernel->steps;
    return status;
}

static bool is_taken(const struct st_stages *all, int n)
{
    for (int other = 0; other < n; other++) {
        if (strcmp(all->slots[other].name, all->names[n]) == 0) {
            return true;
        }
    }
    return false;
}

/* A field is known by its first name. If another has that, the number of its stage is added. */
static stencil_status name_slot(struct st_stages *all, int n)
{
    struct st_slot *slot = &all->slots[n];
    char *name = all->names[n];
    st_format(name, sizeof all->names[n], "%s", slot->name);
    for (int number = slot->first_stage + 1; is_taken(all, n); number++) {
        st_format(name, sizeof all->names[n], "%s_%d", slot->name, number);
    }
    slot->name = name;
    all->quantities[n] = (struct st_quantity){name, .components = slot->field->shape.components};
    ST_REQUIRE(!slot->is_written ||
                   !(strstr(name, "_remainder") || strncmp(name, "user_", 5) == 0 ||
                     strcmp(name, "problem") == 0 || strcmp(name, "records") == 0 ||
                     strcmp(name, "record_cells") == 0 || strcmp(name, "sample_times") == 0),
               "the name \"%s\" means something else in a checkpoint; choose another", name);
    if (slot->is_written && slot->field->is_state) {
        return ST_FAIL(STENCIL_ERROR_STATE,
                       "the field of \"%s\" belongs to another solver; destroy that first, or copy "
                       "the field",
                       name);
    }
    return STENCIL_OK;
}

static stencil_status fill_in_tables(struct st_stages *all)
{
    ST_TRY(st_find_slots(all));
    for (int n = 0; n < all->slot_count; n++) {
        ST_TRY(name_slot(all, n));
    }
    list_resources(all);
    all->scheme.quantities = all->quantities;
    all->scheme.prepare = prepare_advance;
    return st_check_stages(all);
}

/* Collective. The halos come first, since a solver's state cannot be moved. */
static stencil_status set_up(struct st_stages *all, double time_step)
{
    all->time_step = all->solver.stepper->chosen_time_step = time_step;
    ST_TRY(st_agree_on_stages(all, fill_in_tables(all)));
    ST_TRY(st_provide_halos(all));
    for (struct st_slot *slot = all->slots; slot < all->slots + all->slot_count; slot++) {
        slot->is_claimed = slot->is_written;
        slot->field->is_state |= slot->is_claimed;
    }
    return STENCIL_OK;
}

static stencil_status check_request(int count, stencil_kernel *const *stages, double time_step,
                                    stencil_solver **solver)
{
    ST_NEED(solver);
    ST_REQUIRE(count <= ST_MOST_STAGES, "there are %d stages; a step takes up to %d", count,
               ST_MOST_STAGES);
    ST_REQUIRE(isfinite(time_step) && time_step > 0, "the time step is %g s; it must be positive",
               time_step);
    for (int index = 0; index < count; index++) {
        ST_REQUIRE(stages[index], "stage %d is NULL", index + 1);
        ST_REQUIRE(stages[index]->grid == stages[0]->grid,
                   "stage %d is on another grid than stage 1", index + 1);
        ST_REQUIRE(
            !st_binds(stages[index], "dt") && !st_binds(stages[index], "time"),
            "stage %d binds \"dt\" or \"time\", which the solver provides; leave that out, or "
            "give it another name",
            index + 1);
    }
    return STENCIL_OK;
}

stencil_status stencil_stages_create(int count, stencil_kernel *const *stages, double time_step,
                                     stencil_solver **solver)
{
    ST_ENTER();
    st_clear_solver(solver);
    ST_NEED(stages);
    ST_REQUIRE(count >= 1, "there are %d stages; a step needs one", count);
    ST_REQUIRE(stages[0], "stage 1 is NULL");
    ST_TRY(st_agree(stages[0]->grid->comm, check_request(count, stages, time_step, solver)));
    stencil_solver *made = NULL;
    ST_TRY(create(count, stages, false, &made));
    return st_deliver_solver(set_up(st_stages_of(made), time_step), made, solver);
}

stencil_status stencil_stages_vary_step(stencil_solver *solver, const char *limit)
{
    ST_ENTER();
    ST_NEED(solver);
    ST_TRY(
        st_check_unstarted(solver, solver->method->release == release ? solver->method : &method));
    struct st_stages *all = st_stages_of(solver);
    char *copy = NULL;
    ST_TRY(limit ? st_join(limit, "", &copy) : STENCIL_OK);
    struct st_stage *last = &all->stages[all->count - 1];
    free(last->limit);
    last->limit = copy;
    st_release_program(last);
    all->scheme.has_free_step = true;
    all->scheme.limit_step = limit ? st_find_step_limit : NULL;
    return STENCIL_OK;
}
