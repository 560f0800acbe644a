/* The rock solver's public calls. */
#include "solvers/lattice/rock/rock.h"

#include "field/pores.h"

#include <math.h>
#include <stdlib.h>

static void release(stencil_solver *solver)
{
    struct rock *rock = (struct rock *)solver;
    st_rock_release_seams(rock);
    free(rock->is_fluid);
}

static stencil_status refuse_boundary(stencil_solver *solver, stencil_face face,
                                      enum st_boundary_kind kind, int64_t absorbing_cells)
{
    (void)solver, (void)face, (void)kind, (void)absorbing_cells;
    return ST_FAIL(STENCIL_ERROR_UNSUPPORTED,
                   "the rock solver's faces follow from its axis and the grid's periodicity");
}

static const struct st_setting settings[] = {{"tau", .at = ST_AT(struct rock, chosen_tau)}, {0}};

static const struct st_resource resources[] = {
    {.at = ST_AT(struct rock, blocks)},   {.at = ST_AT(struct rock, closed)},
    {.at = ST_AT(struct rock, sent)},     {.at = ST_AT(struct rock, notes)},
    {.at = ST_EACH(struct rock, open, )}, {0},
};

static const struct st_method method = {
    "rock", sizeof(struct rock), settings, resources, release, .set_boundary = refuse_boundary};

static stencil_status check_sample(const stencil_field *solids, stencil_type type, int axis,
                                   stencil_solver **solver)
{
    const stencil_grid *grid = solids->grid;
    ST_NEED(solver);
    ST_REQUIRE(grid->axes == 3,
               "the grid is %d-D; for a flat sample make z periodic and one cell thick",
               grid->axes);
    ST_TRY(st_grid_check_axis(grid, axis));
    ST_TRY(st_grid_check_even(grid, "the rock solver"));
    const struct st_interval spacings = st_grid_spacings(grid);
    ST_REQUIRE(spacings.greatest <= spacings.least * (1 + 1e-9),
               "the spacings range from %g to %g; voxels must be cubes", spacings.least,
               spacings.greatest);
    ST_REQUIRE(type == STENCIL_F32 || type == STENCIL_F64,
               "the type must be STENCIL_F32 or STENCIL_F64");
    return st_check_shape(grid,
                          (struct st_shape){type, 1, STENCIL_SOA, .rows = STENCIL_ROWS_PACKED});
}

static stencil_status allocate_slots(struct rock *rock, int64_t slots, struct st_buffer **buffer)
{
    const int64_t bytes = st_rock_bytes_of(rock, slots);
    rock->bytes += bytes;
    return st_buffer_create(rock->solver.grid->context, bytes, buffer);
}

static stencil_status allocate_state(struct rock *rock)
{
    rock->bytes = st_divide_up(st_box_cells(rock->solver.grid->box), 8) + st_rock_seam_bytes(rock) +
                  st_divide_up(rock->cells, ROCK_BLOCK) * (int64_t)sizeof(struct rock_block);
    for (int d = 0; d < ROCK_DIRECTIONS; d++) {
        ST_TRY(allocate_slots(rock, rock->open_slots[d], &rock->open[d]));
    }
    ST_TRY(allocate_slots(rock, rock->closed_slots, &rock->closed));
    if (ROCK_NOTES * rock->cells > INT32_MAX) {
        st_context_note_huge_field(rock->solver.grid->context);
    }
    ST_TRY(allocate_slots(rock, ROCK_NOTES * rock->cells, &rock->notes));
    return allocate_slots(rock, rock->closed_slots, &rock->sent);
}

/* Collective. The caller destroys `*kept`. */
static stencil_status keep_connected(struct rock *rock, const stencil_field *solids,
                                     stencil_field **kept)
{
    const struct st_shape shape = {STENCIL_U8, 1, STENCIL_SOA, STENCIL_ROWS_PACKED, .halo = 1};
    ST_TRY(st_field_clone(solids, 0, shape, kept));
    ST_TRY(st_fill_closed_pores(*kept, rock->axis, 1, &rock->pores, &rock->connected));
    return st_field_fill_halo(*kept);
}

/* Collective. */
static stencil_status set_up(struct rock *rock, const stencil_field *solids)
{
    stencil_field *kept = NULL;
    struct crossings crossings = {0};
    stencil_status status = keep_connected(rock, solids, &kept);
    status = status == STENCIL_OK ? st_rock_link(rock, kept, &crossings) : status;
    stencil_field_destroy(kept);
    status = status == STENCIL_OK ? st_rock_join_seams(rock, &crossings) : status;
    free(crossings.list);
    status = status == STENCIL_OK ? allocate_state(rock) : status;

    int64_t sums[] = {rock->wall_faces, rock->bytes};
    ST_TRY(st_agree_and_combine(rock->solver.grid->comm, status, ST_SUM, ST_COUNT_OF(sums), sums));
    rock->wall_faces = sums[0];
    rock->bytes = sums[1];
    ST_REQUIRE(rock->wall_faces > 0 || rock->connected == 0,
               "the sample has no solid and no sealed side, so its permeability is infinite; "
               "solids are the cells that are not 0");
    return STENCIL_OK;
}

stencil_status stencil_rock_create(const stencil_field *solids, stencil_type type, int axis,
                                   stencil_solver **solver)
{
    ST_ENTER();
    st_clear_solver(solver);
    ST_NEED(solids);
    stencil_grid *grid = solids->grid;
    ST_TRY(st_agree_alike(grid->comm, check_sample(solids, type, axis, solver),
                          "the type or the axis", 2, (const int64_t[]){type, axis}));
    ST_TRY(st_agree_on_labels(grid, solids, "solids", UINT8_MAX, ""));
    stencil_solver *made = NULL;
    ST_TRY(st_linear_create(&method, st_rock_solve, grid, type, &made));
    made->iteration->relative = 1e-3;
    ((struct rock *)made)->axis = axis;
    return st_deliver_solver(set_up((struct rock *)made, solids), made, solver);
}

stencil_status stencil_rock_set_tau(stencil_solver *solver, double tau)
{
    ST_ENTER();
    ST_TRY(st_solver_check_method(solver, &method));
    ST_REQUIRE(tau == 0 || (tau >= ROCK_LEAST_TAU && tau <= ROCK_GREATEST_TAU),
               "tau is %g; it must be from %g to %g, or 0 for the default", tau, ROCK_LEAST_TAU,
               ROCK_GREATEST_TAU);
    ((struct rock *)solver)->chosen_tau = tau;
    return STENCIL_OK;
}

stencil_status stencil_rock_solve(stencil_solver *solver)
{
    ST_ENTER();
    ST_TRY(st_solver_check_method(solver, &method));
    return st_iteration_run(solver, STENCIL_OK, NULL, NULL);
}

static stencil_status check_solved(const struct rock *rock)
{
    return rock->has_result ? STENCIL_OK
                            : ST_FAIL(STENCIL_ERROR_STATE,
                                      "there is no flow yet; call stencil_rock_solve first");
}

stencil_status stencil_rock_get_permeability(const stencil_solver *solver, double *permeability,
                                             double *error)
{
    ST_ENTER();
    ST_TRY(st_solver_check_method(solver, &method));
    ST_NEED(permeability);
    const struct rock *rock = (const struct rock *)solver;
    ST_TRY(check_solved(rock));
    *permeability = rock->permeability;
    if (error) {
        *error = rock->error;
    }
    return STENCIL_OK;
}

/* In a tube of width d, the mean of u^2 is d^2 / 24 times that of |grad u|^2. The latter balances
 * the work of the force, so it is the permeability. */
stencil_status stencil_rock_get_throat(stencil_solver *solver, double *width)
{
    ST_ENTER();
    ST_TRY(st_solver_check_method(solver, &method));
    struct rock *rock = (struct rock *)solver;
    const stencil_grid *grid = solver->grid;
    ST_TRY(st_agree(grid->comm, st_first_failure(ST_PRESENT(width), check_solved(rock))));
    double squares = 0;
    if (rock->permeability > 0) {
        ST_TRY(st_agree(grid->comm, st_rock_note_flow(rock)));
        ST_TRY(st_rock_sum_notes(rock, ROCK_SQUARE, &squares));
        const double speed = st_rock_viscosity(rock) * pow(grid->spacing[0], 2);
        squares *= speed * speed / ((double)st_box_cells(grid->whole) * rock->permeability);
    }
    *width = sqrt(24 * squares);
    return STENCIL_OK;
}

stencil_status stencil_rock_get_pores(const stencil_solver *solver, int64_t *pores,
                                      int64_t *connected)
{
    ST_ENTER();
    ST_TRY(st_solver_check_method(solver, &method));
    if (pores) {
        *pores = ((const struct rock *)solver)->pores;
    }
    if (connected) {
        *connected = ((const struct rock *)solver)->connected;
    }
    return STENCIL_OK;
}

int64_t stencil_rock_bytes(const stencil_solver *solver)
{
    return solver && solver->method == &method ? ((const struct rock *)solver)->bytes : 0;
}

/* Collective. Fills `field` with `scale` times the notes from `first` on. */
static stencil_status fill_field(struct rock *rock, int first, double scale, stencil_field *field)
{
    const int64_t bytes = st_rock_bytes_of(rock, rock->cells);
    void *values = st_allocate(bytes, 1);
    stencil_status status = values ? st_rock_note_flow(rock) : STENCIL_ERROR_MEMORY;
    for (int c = 0; c < field->shape.components && status == STENCIL_OK; c++) {
        if (bytes > 0) {
            status =
                st_buffer_read(rock->notes, (struct st_bytes){(first + c) * bytes, bytes}, values);
        }
        status = status == STENCIL_OK ? st_rock_spread(rock, values, scale, field, c) : status;
    }
    field->is_written = true;
    free(values);
    return st_agree(rock->solver.grid->comm, status);
}

static stencil_status check_result(const struct rock *rock, const stencil_field *field,
                                   const char *name, int components)
{
    ST_REQUIRE(field, "%s is NULL", name);
    ST_TRY(st_check_fit(rock->solver.grid, field, name, components));
    ST_REQUIRE(field->shape.type == STENCIL_F32 || field->shape.type == STENCIL_F64,
               "the %s must be a field of STENCIL_F32 or STENCIL_F64", name);
    return check_solved(rock);
}

stencil_status stencil_rock_get_velocity(stencil_solver *solver, stencil_field *velocity)
{
    ST_ENTER();
    ST_TRY(st_solver_check_method(solver, &method));
    struct rock *rock = (struct rock *)solver;
    ST_TRY(st_agree(solver->grid->comm, check_result(rock, velocity, "velocity", 3)));
    return fill_field(rock, ROCK_VECTOR, st_rock_viscosity(rock) * pow(solver->grid->spacing[0], 2),
                      velocity);
}

stencil_status stencil_rock_get_pressure(stencil_solver *solver, stencil_field *pressure)
{
    ST_ENTER();
    ST_TRY(st_solver_check_method(solver, &method));
    struct rock *rock = (struct rock *)solver;
    ST_TRY(st_agree(solver->grid->comm, check_result(rock, pressure, "pressure", 1)));
    return fill_field(rock, ROCK_SCALAR, solver->grid->spacing[0] / 3, pressure);
}
