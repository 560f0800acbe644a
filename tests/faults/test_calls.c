/* Every public function with null and mismatched handles, and with numbers that are not finite, on
 * a host that has floating-point traps on. test_coverage.py checks that none is left out. */
#define _GNU_SOURCE /* for feenableexcept */
#include "calls.h"
#include "scratch.h"

#define STENCIL_NO_MPI_WRAPPERS
#include <stencil/mpi.h>

#include <fenv.h>
#include <math.h>

static const stencil_face x_low = STENCIL_FACE_X_LOW;
static const stencil_face x_high = STENCIL_FACE_X_HIGH;
static const int64_t origin[3] = {0};
static const int64_t size[2] = {COLUMNS, ROWS};
static double values[CELLS];
static double number;
static int64_t low[3], high[3];

static void statuses_and_devices(void **state)
{
    (void)state;
    YIELDS_TEXT(stencil_status_name, (stencil_status)-1);
    YIELDS(stencil_set_last_error, STENCIL_ERROR_FILE, STENCIL_ERROR_FILE, NULL);
    YIELDS_TEXT(stencil_last_error, );
    YIELDS_TEXT(stencil_version, );
    YIELDS(stencil_version_at_least, true, 0, STENCIL_VERSION_MINOR + 1);
    YIELDS(stencil_version_at_least, true, STENCIL_VERSION_MAJOR, STENCIL_VERSION_MINOR);
    YIELDS(stencil_version_at_least, false, STENCIL_VERSION_MAJOR, STENCIL_VERSION_MINOR + 1);
    YIELDS(stencil_version_at_least, false, STENCIL_VERSION_MAJOR + 1, 0);
    YIELDS_TEXT(stencil_mpi_library, );
    YIELDS(stencil_mpi_is_cuda_aware, false, );

    stencil_device *device = NULL;
    CHECK(stencil_device_get_count, need(&(int){0}));
    CHECK(stencil_device_describe, 0, output(&device));
    stencil_device_destroy(device);
    IGNORES_NULL(stencil_device_destroy);
    YIELDS_TEXT(stencil_device_name, NULL);
    YIELDS_TEXT(stencil_device_platform, NULL);
    YIELDS_TEXT(stencil_device_driver, NULL);
    YIELDS(stencil_device_hardware, STENCIL_HARDWARE_OTHER, NULL);
    YIELDS(stencil_device_has_f64, false, NULL);
    YIELDS(stencil_device_compute_units, 0, NULL);
    YIELDS(stencil_device_memory, 0, NULL);
    YIELDS(stencil_device_max_allocation, 0, NULL);
}

static void contexts(void **state)
{
    (void)state;
    stencil_context *context = NULL;
    CHECK(stencil_context_set_profiling, need(world.context), true);
    CHECK(stencil_context_create_from_queue, need(stencil_context_queue(world.context)),
          output(&context));
    CHECK(stencil_context_finish, need(context));
    CHECK(stencil_context_set_log, need(context), NULL, NULL);
    CHECK(stencil_context_set_cache, need(context), NULL);
    CHECK(stencil_context_get_seconds, need(context), STENCIL_TIMER_KERNEL, need(&number));
    CHECK(stencil_context_set_mapping, need(context), STENCIL_MAPPING_CELL);
    CHECK(stencil_context_set_tuning, need(context), true);
    CHECK(stencil_context_set_allow_unresolved, need(context), false);
    CHECK(stencil_context_set_blocking, need(context), 0, 0);
    CHECK(stencil_context_set_allocation_limit, need(context), 0);
    stencil_context_destroy(context);
    IGNORES_NULL(stencil_context_destroy);
    YIELDS(stencil_context_device, NULL, NULL);
    YIELDS(stencil_context_queue, NULL, NULL);
    YIELDS(stencil_context_memory_held, 0, NULL);
    YIELDS(stencil_context_mapping, STENCIL_MAPPING_AUTO, NULL);
}

static void grids(void **state)
{
    (void)state;
    stencil_grid *grid = NULL;
    CHECK(stencil_grid_create, need(world.context), 2, need(size), (double[]){real(1), real(1)},
          output(&grid));
    CHECK(stencil_grid_set_origin, need(grid), REALS(0, 0));
    CHECK(stencil_grid_set_centring, need(grid), STENCIL_CENTRING_CELL);
    CHECK(stencil_grid_set_periodic, need(grid), 0, true);
    const double faces[ROWS + 1] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 14};
    CHECK(stencil_grid_set_coordinates, need(grid), 1, ROWS + 1, need(faces));
    CHECK(stencil_grid_set_transport, need(grid), STENCIL_TRANSPORT_STAGED);
    CHECK(stencil_grid_get_box, need(grid), 0, need(low), need(high));
    CHECK(stencil_grid_agree, need(grid), STENCIL_OK);
    CHECK(stencil_grid_broadcast, need(grid), 0, sizeof number, need(&number));
    stencil_grid_destroy(grid);
    IGNORES_NULL(stencil_grid_destroy);
    YIELDS(stencil_grid_retain, NULL, NULL);
    YIELDS(stencil_grid_context, NULL, NULL);
    YIELDS(stencil_grid_axes, 0, NULL);
    YIELDS(stencil_grid_centring, STENCIL_CENTRING_NODE, NULL);
    YIELDS(stencil_grid_size, 0, NULL, 0);
    YIELDS(stencil_grid_spacing, 0, NULL, 0);
    YIELDS(stencil_grid_is_periodic, false, NULL, 0);
    YIELDS(stencil_grid_coordinate, 0, NULL, 0, 1);
    YIELDS(stencil_grid_is_uneven, false, NULL, 0);
    YIELDS(stencil_grid_width, 0, NULL, 0, 1);
    YIELDS(stencil_grid_rank, 0, NULL);
    YIELDS(stencil_grid_ranks, 0, NULL);
    YIELDS(stencil_grid_transport, STENCIL_TRANSPORT_AUTO, NULL);
}

static void fields(void **state)
{
    (void)state;
    const stencil_type f64 = STENCIL_F64;
    stencil_field *field = NULL;
    CHECK(stencil_field_create, need(world.plane), STENCIL_F32, 1, STENCIL_SOA, output(&field));
    CHECK(stencil_field_set_layout, need(field), STENCIL_SOA);
    CHECK(stencil_field_set_row_layout, need(field), STENCIL_ROWS_PACKED);
    CHECK(stencil_field_set_halo, need(field), 1);
    CHECK(stencil_field_write, need(field), 0, f64, CELLS, need(values));
    CHECK(stencil_field_read, need(field), 0, f64, CELLS, need(values));
    CHECK(stencil_field_write_box, need(field), 0, need(origin), need(size), NULL, f64, CELLS,
          need(values));
    CHECK(stencil_field_read_box, need(field), 0, need(origin), need(size), NULL, f64, CELLS,
          need(values));
    CHECK(stencil_field_gather, need(field), 0, need(origin), need(size), 0, f64, CELLS,
          need(values));
    CHECK(stencil_field_scatter, need(field), 0, need(origin), need(size), 0, f64, CELLS,
          need(values));
    CHECK(stencil_field_probe, need(field), 0, need(origin), need(&number));
    CHECK(stencil_field_interpolate, need(field), 0, 1, REALS(1, 1), need(&number));
    CHECK(stencil_field_fill, need(field), 0, NAN);
    CHECK(stencil_field_exchange_begin, need(field));
    CHECK(stencil_field_exchange_end, need(field));
    CHECK(stencil_field_reduce, need(field), 0, STENCIL_REDUCE_SUM, need(&number));
    CHECK(stencil_field_dot, need(fitting(field)), need(fitting(world.scalar)), 0, need(&number));
    CHECK(stencil_field_copy, need(fitting(field)), need(fitting(world.scalar)));
    CHECK(stencil_field_axpy, need(fitting(field)), 0, 2, need(fitting(world.scalar)));
    CHECK(stencil_field_scale, need(field), 0, 2);
    CHECK(stencil_field_checksum, need(field), need(&(uint64_t){0}));
    stencil_field *solids = scalar_field(world.plane, STENCIL_U8);
    CHECK(stencil_field_fill_closed_pores, need(solids), 0, 1, NULL, NULL);
    stencil_field_destroy(solids);

    cl_mem buffer = NULL;
    stencil_field *wrapped = NULL;
    CHECK(stencil_field_get_slab, need(field), 0, need(&buffer), need(low), need(high),
          need(&(int64_t){0}), need((int64_t[2]){0}), need(&(int64_t){0}));
    CHECK(stencil_field_wrap, need(world.plane), STENCIL_F32, 1, STENCIL_SOA, 0, need(buffer),
          output(&wrapped));
    stencil_field_destroy(wrapped);
    stencil_field_destroy(field);
    IGNORES_NULL(stencil_field_destroy);
    YIELDS(stencil_field_grid, NULL, NULL);
    YIELDS(stencil_field_type, 0, NULL);
    YIELDS(stencil_field_components, 0, NULL);
    YIELDS(stencil_field_layout, 0, NULL);
    YIELDS(stencil_field_row_layout, 0, NULL);
    YIELDS(stencil_field_halo, 0, NULL);
    YIELDS(stencil_field_slabs, 0, NULL);
}

static void shallow_water(void **state)
{
    (void)state;
    CHECK(stencil_swe_set_state, among(WATERS, SEA), fitting(world.temperature),
          fitting(world.vector));
    CHECK(stencil_swe_set_gravity, among(WATERS, SEA), real(9.8));
    CHECK(stencil_swe_set_mercator, among(WATERS, SEA), real(0));
    CHECK(stencil_swe_set_linear, only(SEA), false);
    CHECK(stencil_swe_set_no_slip, only(SEA), false);
    CHECK(stencil_swe_track_maxima, among(WATERS, SEA), real(0.1));
    CHECK(stencil_swe_add_gauge, among(WATERS, SEA), REALS(1, 1), NULL);
    CHECK(stencil_swe_set_bgk, only(SEA), real(0));
    CHECK(stencil_swe_set_manning, among(WATERS, SEA), real(0.02));
    CHECK(stencil_swe_set_coriolis, among(WATERS, SEA), real(1e-4), real(0));
    CHECK(stencil_swe_set_force, only(SEA), fitting(world.vector));
    CHECK(stencil_swe_set_inlet, among(WATERS, SEA), x_low, real(0.1));
    CHECK(stencil_swe_set_level, among(WATERS, SEA), x_high, real(0));
    CHECK(stencil_swe_set_zero_gradient, only(SEA), x_high);
    CHECK(stencil_swe_track_hazards, only(COAST));
    CHECK(stencil_swe_set_dry_depth, only(COAST), real(0.01));
    CHECK(stencil_swe_set_manning_field, only(COAST), fitting(world.scalar));
    CHECK(stencil_swe_set_source, only(COAST), fitting(world.scalar));
    CHECK(stencil_swe_set_level_series, only(COAST), x_high, 2, REALS(0, 1), REALS(0, 1));
    CHECK(stencil_swe_set_inlet_series, only(COAST), x_low, 2, REALS(0, 1), REALS(0, 1));
    CHECK(stencil_swe_move_bed, only(COAST), need(fitting(world.scalar)));
}

static void nests(void **state)
{
    (void)state;
    stencil_grid *fine = NULL;
    stencil_field *depth = NULL;
    stencil_solver *nest = NULL;
    CHECK(stencil_grid_refine, need(world.plane), need(origin), need(size), 2, output(&fine));
    assert_ok(stencil_field_create(fine, STENCIL_F32, 1, STENCIL_SOA, &depth));
    assert_ok(stencil_swe_create_staggered(depth, &nest));
    assert_ok(stencil_swe_set_state(world.solvers[COAST], NULL, NULL));
    CHECK(stencil_swe_add_nest, only(COAST), need(nest));
    YIELDS(stencil_solver_nest, NULL, NULL, 0);
    stencil_solver_destroy(nest);
    stencil_field_destroy(depth);
    stencil_grid_destroy(fine);
}

static void stepping(void **state)
{
    (void)state;
    stencil_solver *sea = world.solvers[SEA];
    stencil_field *field = NULL;
    CHECK(stencil_solver_set_wall, need(sea), x_low);
    CHECK(stencil_solver_set_open, among(WATERS | 1 << TUNNEL | 1 << SHOT, SEA), x_high, 0);
    CHECK(stencil_solver_set_time_step, among(STEPPING - (1 << TUNNEL), PLATE), real(0));
    CHECK(stencil_solver_get_time_step_limit, among(STEPPING, SEA), need(&number));
    CHECK(stencil_solver_get_time_step, among(STEPPING, SEA), need(&number));
    CHECK(stencil_solver_set_gauge_interval, among(STEPPING, SEA), real(0));
    CHECK(stencil_solver_add_gauge, among(STEPPING, SEA), need("velocity"), 1, REALS(1, 1), NULL);
    CHECK(stencil_solver_set_progress, need(sea), NULL, NULL);
    CHECK(stencil_solver_advance_to, among(STEPPING, SEA), real(0));
    CHECK(stencil_solver_advance, among(STEPPING, SEA), 1);
    CHECK(stencil_solver_finish, need(sea));
    CHECK(stencil_solver_get_field, among(STEPPING, SEA), need("surface"), output(&field));
    stencil_field_destroy(field);
    CHECK(stencil_solver_checksum, among(STEPPING, SEA), need(&(uint64_t){0}));
    CHECK(stencil_solver_get_state_shape, among(STEPPING, SEA), 0, need(&(stencil_type){0}),
          need(&(int){0}), need(high));
    CHECK(stencil_solver_get_record_cell, need(sea), 0, need(low));
    CHECK(stencil_solver_read_record, among(STEPPING, SEA), 0, 0, 1, need(values));
    CHECK(stencil_solver_read_sample_times, among(STEPPING, SEA), 0, 1, need(values));
    CHECK(stencil_solver_describe_problem, among(STEPPING, SEA));
    CHECK(stencil_solver_check_problem, among(STEPPING, SEA), need("solver: shallow water"), "*");
    YIELDS_TEXT(stencil_solver_description, NULL);
    CHECK(stencil_solver_begin_restore, among(STEPPING, SEA), 1, real(number));
    CHECK(stencil_solver_write_time, among(STEPPING, SEA), real(number));
    CHECK(stencil_solver_write_sample_times, among(STEPPING, SEA), 0, 1, need(values));
    CHECK(stencil_solver_write_record, among(STEPPING, SEA), 0, 0, 1, need(values));
    CHECK(stencil_solver_end_restore, among(STEPPING, SEA));
    IGNORES_NULL(stencil_solver_destroy);
    YIELDS_TEXT(stencil_solver_name, NULL);
    YIELDS(stencil_solver_grid, NULL, NULL);
    YIELDS(stencil_solver_steps, 0, NULL);
    YIELDS(stencil_solver_time, 0, NULL);
    YIELDS(stencil_solver_state_name, NULL, NULL, 0);
    YIELDS(stencil_solver_records, 0, NULL);
    YIELDS(stencil_solver_samples, 0, NULL);
    YIELDS(stencil_solver_has_free_step, false, NULL);
    YIELDS(stencil_solver_gauge_interval, 0, NULL);
}

static void flow(void **state)
{
    (void)state;
    const double profile[3 * 7 * 5] = {0};
    CHECK(stencil_flow_set_state, only(TUNNEL), fitting(world.density), fitting(world.velocity));
    CHECK(stencil_flow_set_solids, only(TUNNEL), fitting(world.labels));
    CHECK(stencil_flow_set_bodies, only(TUNNEL), fitting(world.density), fitting(world.labels));
    CHECK(stencil_flow_set_body_centre, only(TUNNEL), 1, REALS(1, 2, 3));
    CHECK(stencil_flow_set_body_motion, only(TUNNEL), 1, (double[]){real(0), real(0), real(0)},
          (double[]){real(0), real(0), real(0)});
    CHECK(stencil_flow_add_force_gauges, only(TUNNEL), 1, NULL);
    CHECK(stencil_flow_set_averaging, only(TUNNEL), 0, 1);
    CHECK(stencil_flow_set_collision, only(TUNNEL), STENCIL_COLLISION_BGK);
    CHECK(stencil_flow_set_qr, only(TUNNEL), real(0));
    CHECK(stencil_flow_set_tau, only(TUNNEL), real(0.8));
    CHECK(stencil_flow_set_trt, only(TUNNEL), real(0));
    CHECK(stencil_flow_set_smagorinsky, only(TUNNEL), real(0));
    CHECK(stencil_flow_set_force, only(TUNNEL), REALS(0, 0, 0));
    CHECK(stencil_flow_set_moving_wall, only(TUNNEL), STENCIL_FACE_Y_LOW, REALS(0, 0, 0));
    CHECK(stencil_flow_set_free_slip, only(TUNNEL), x_high);
    CHECK(stencil_flow_set_inlet, only(TUNNEL), x_low, REALS(0.01, 0, 0));
    CHECK(stencil_flow_set_inlet_profile, only(TUNNEL), x_low, COUNT(profile),
          reals(COUNT(profile), profile));
    CHECK(stencil_flow_set_far_field, only(TUNNEL), x_high, REALS(0.01, 0, 0));
    CHECK(stencil_flow_set_pressure_inlet, only(TUNNEL), x_high, real(1));
    CHECK(stencil_flow_set_outlet, only(TUNNEL), x_high, real(1));
    /* Curved walls would cost a program of their own. */
    assert_ok(stencil_flow_set_solids(world.solvers[TUNNEL], world.labels));
    CHECK(stencil_flow_run_to_steady, only(TUNNEL), real(0.1), 1, 2, NULL);
    CHECK(stencil_flow_get_force_on_body, only(TUNNEL), STENCIL_ALL_BODIES, need((double[3]){0}));
    CHECK(stencil_flow_get_torque_on_body, only(TUNNEL), 1, need((double[3]){0}));
    CHECK(stencil_lattice_get_tau, real(100), real(50), real(0.1), need(&number));
    CHECK(stencil_lattice_get_unit, STENCIL_QUANTITY_FORCE, real(1), real(1), real(1),
          need(&number));
}

static void finite_differences(void **state)
{
    (void)state;
    CHECK(stencil_solver_set_dirichlet, among(WITH_CONDITIONS, PLATE), x_low, real(1));
    CHECK(stencil_solver_set_neumann, among(WITH_CONDITIONS, PLATE), x_low, real(1));
    CHECK(stencil_solver_set_robin, among(WITH_CONDITIONS, PLATE), x_low, real(1), real(1),
          real(1));
    CHECK(stencil_solver_set_face_values, among(WITH_CONDITIONS, PLATE), x_low, STENCIL_F64, ROWS,
          reals(ROWS, values));
    CHECK(stencil_heat_set_diffusivity, only(PLATE), fitting(world.scalar));
    CHECK(stencil_heat_set_source, only(PLATE), fitting(world.scalar));
    CHECK(stencil_heat_set_part, only(PLATE), need(world.speed), fitting(world.speed),
          fitting(world.mask));
    CHECK(stencil_heat_set_power, only(PLATE), fitting(world.scalar));
    CHECK(stencil_heat_set_convection, only(PLATE), real(1), real(1));
    CHECK(stencil_heat_set_wall_convection, only(PLATE), x_low, real(1), real(1));
    CHECK(stencil_heat_set_implicit, only(PLATE), real(0));
    CHECK(stencil_wave_set_speed, only(POND), fitting(world.scalar));
    CHECK(stencil_wave_set_damping, only(POND), real(0.1));
    CHECK(stencil_relaxation_set_mask, only(RELAXATION), fitting(world.mask));
    CHECK(stencil_relaxation_set_omega, only(RELAXATION), real(0));
    CHECK(stencil_relaxation_get_omega, only(RELAXATION), need(&number));
}

static void acoustics(void **state)
{
    (void)state;
    CHECK(stencil_acoustic_set_order, only(SHOT), 8);
    CHECK(stencil_acoustic_set_density, only(SHOT), fitting(world.scalar));
    CHECK(stencil_acoustic_set_free_surface, only(SHOT), STENCIL_FACE_Y_LOW);
    CHECK(stencil_acoustic_set_frequency, only(SHOT), real(20));
    CHECK(stencil_acoustic_get_frequency, only(SHOT), need(values));
    CHECK(stencil_acoustic_set_keep_dispersion, only(SHOT), false);
    CHECK(stencil_acoustic_set_grazing_layers, only(SHOT), true);
    YIELDS(stencil_acoustic_has_grazing_layers, false, NULL);
    CHECK(stencil_acoustic_clear_sources, only(SHOT));
    CHECK(stencil_acoustic_clear_receivers, only(SHOT));
    CHECK(stencil_acoustic_add_ricker, only(SHOT), REALS(5, 5), real(20), real(1));
    CHECK(stencil_acoustic_add_source, only(SHOT), REALS(5, 5), real(0.01), 2, REALS(0, 1));
    CHECK(stencil_acoustic_add_receiver, only(SHOT), REALS(5, 5), NULL);
    CHECK(stencil_acoustic_set_state, only(SHOT), fitting(world.scalar), fitting(world.scalar));
    CHECK(stencil_acoustic_get_resolution, only(SHOT), NULL, NULL);
    CHECK(stencil_acoustic_read_trace, only(SHOT), 0, real(0), 1, need(values));
    assert_ok(stencil_acoustic_set_state(world.solvers[SHOT], NULL, NULL)); /* ends that run */
}

static void iterations(void **state)
{
    (void)state;
    CHECK(stencil_solver_set_tolerance, among(ITERATING, RELAXATION), real(0.5), real(0));
    CHECK(stencil_solver_set_iteration_limit, among(ITERATING, RELAXATION), 0);
    CHECK(stencil_solver_set_monitor, among(ITERATING, RELAXATION), NULL, NULL);
    CHECK(stencil_solver_solve, among(ITERATING, RELAXATION), fitting(world.scalar),
          need(fitting(world.temperature)));
    CHECK(stencil_solver_get_history, among(ITERATING, RELAXATION), 0, need(low), need(&number));
    YIELDS(stencil_solver_iterations, 0, NULL);
    YIELDS(stencil_solver_residual, 0, NULL);
    YIELDS(stencil_solver_right_side_norm, 0, NULL);
    YIELDS(stencil_solver_history_length, 0, NULL);

    CHECK(stencil_poisson_set_shift, only(POISSON), real(1));
    CHECK(stencil_poisson_set_coefficient, only(POISSON), fitting(world.scalar));
    CHECK(stencil_poisson_set_face_coefficient, only(POISSON), fitting(world.vector));
    CHECK(stencil_poisson_set_coefficient, only(POISSON), NULL);
    CHECK(stencil_poisson_set_shift_field, only(POISSON), fitting(world.scalar));
    CHECK(stencil_poisson_set_mask, only(POISSON), fitting(world.mask));
    CHECK(stencil_poisson_set_mean_tolerance, only(POISSON), real(1));
    CHECK(stencil_poisson_set_method, only(POISSON), STENCIL_POISSON_CG);
    CHECK(stencil_poisson_set_subdomains, only(POISSON), 1);
    CHECK(stencil_poisson_set_overlap, only(POISSON), 1);
    CHECK(stencil_poisson_set_levels, only(POISSON), 1);
    CHECK(stencil_poisson_set_local_precision, only(POISSON), STENCIL_F32);
    CHECK(stencil_poisson_set_scaling, only(POISSON), true);
    CHECK(stencil_poisson_set_profiling, only(POISSON), true);
    for (int kind = -1; kind < POISSON; kind++) {
        const stencil_solver *other = kind < 0 ? NULL : world.solvers[kind];
        YIELDS(stencil_poisson_removed_mean, 0, other);
        YIELDS(stencil_poisson_floating_regions, 0, other);
        YIELDS(stencil_poisson_method_used, STENCIL_POISSON_AUTO, other);
        YIELDS(stencil_poisson_seconds, 0, other, STENCIL_POISSON_TIMER_SET_UP);
    }
}

static void rock(void **state)
{
    (void)state;
    stencil_solver *solver = NULL;
    CHECK(stencil_rock_create, need(world.labels), STENCIL_F32, 0, output(&solver));
    CHECK(stencil_rock_set_tau, need(solver), real(0));
    CHECK(stencil_rock_solve, need(solver));
    CHECK(stencil_rock_get_permeability, need(solver), need(&number), NULL);
    CHECK(stencil_rock_get_throat, need(solver), need(&number));
    CHECK(stencil_rock_get_pores, need(solver), NULL, NULL);
    stencil_field *velocity = make_field(world.space, nth_storage(0, 3, 0));
    stencil_field *pressure = scalar_field(world.space, STENCIL_F32);
    CHECK(stencil_rock_get_velocity, need(solver), need(fitting(velocity)));
    CHECK(stencil_rock_get_pressure, need(solver), need(fitting(pressure)));
    YIELDS(stencil_rock_bytes, 0, NULL);
    assert_refused(stencil_rock_solve(world.solvers[POISSON]), STENCIL_ERROR_UNSUPPORTED, "rock");
    assert_refused(stencil_solver_solve(solver, NULL, pressure), STENCIL_ERROR_UNSUPPORTED,
                   "stencil_rock_solve");
    stencil_field_destroy(velocity);
    stencil_field_destroy(pressure);
    stencil_solver_destroy(solver);
}

static void user_kernels(void **state)
{
    (void)state;
    stencil_kernel *kernel = NULL;
    stencil_field *u = make_field(world.plane, nth_storage(0, 1, 0));
    stencil_field *next = make_field(world.plane, nth_storage(0, 1, 0));
    CHECK(stencil_kernel_create, need(world.plane), 1, need("next = u(1, 0);"), output(&kernel));
    CHECK(stencil_kernel_set_preamble, need(kernel), NULL);
    CHECK(stencil_kernel_bind_input, need(kernel), need("u"), need(fitting(u)));
    CHECK(stencil_kernel_bind_output, need(kernel), need("next"), need(fitting(next)));
    CHECK(stencil_kernel_set_scalar, need(kernel), need("gain"), 1);
    CHECK(stencil_kernel_rotate, need(kernel), need("u"), need("next"));
    CHECK(stencil_kernel_set_dirichlet, need(kernel), need("u"), 0, x_low, real(1));
    CHECK(stencil_kernel_set_neumann, need(kernel), need("u"), 0, x_low, real(1));
    CHECK(stencil_kernel_set_robin, need(kernel), need("u"), 0, x_low, real(1), real(1), real(1));
    CHECK(stencil_kernel_set_face_values, need(kernel), need("u"), 0, x_low, STENCIL_F64, ROWS,
          reals(ROWS, values));
    CHECK(stencil_kernel_run, need(kernel), 0);
    stencil_solver *solver = NULL;
    CHECK(stencil_stages_create, 1, need((stencil_kernel *[]){need(kernel)}), real(1),
          output(&solver));
    CHECK(stencil_stages_vary_step, need(solver), NULL);
    stencil_solver_destroy(solver);
    stencil_kernel_destroy(kernel);
    stencil_field_destroy(u);
    stencil_field_destroy(next);
    IGNORES_NULL(stencil_kernel_destroy);
    YIELDS(stencil_kernel_steps, 0, NULL);
}

static void earthquakes(void **state)
{
    (void)state;
    stencil_fault *fault = NULL;
    CHECK(stencil_fault_create, output(&fault));
    CHECK(stencil_fault_add_patch, need(fault), STENCIL_FAULT_TOP_CENTRE, real(0), real(0),
          real(1e3), real(1e4), real(1e4), real(0), real(45), real(90), real(1));
    CHECK(stencil_fault_get_extent, need(fault), need((double[4]){0}));
    CHECK(stencil_fault_get_uplift, need(fault), 1, REALS(0), REALS(0), need(&number));
    CHECK(stencil_fault_get_uplift_at, need(fault), 1, REALS(0), 1, REALS(0), REALS(0),
          need(&number));
    CHECK(stencil_fault_set_timing, need(fault), 0, real(1), real(2), real(3));
    CHECK(stencil_fault_set_rigidity, need(fault), 0, real(3e10));
    CHECK(stencil_fault_add_grid, need(fault), REALS(0, 1, 0, 1), 2, 2, 1, REALS(0),
          REALS(1, 2, 3, 4));
    CHECK(stencil_fault_get_times, need(fault), need(&number), need(&number));
    stencil_fault_destroy(fault);
    IGNORES_NULL(stencil_fault_destroy);
    YIELDS(stencil_fault_potency, 0, NULL);
    YIELDS(stencil_fault_moment, 0, NULL, 4e10);
    YIELDS(stencil_fault_patches, 0, NULL);
}

static void maps(void **state)
{
    (void)state;
    stencil_map *map = NULL;
    double pair[2];
    CHECK(stencil_map_create_plane, need((int64_t[]){4, 4}), REALS(0, 0), real(1), output(&map));
    stencil_map_destroy(map);
    CHECK(stencil_map_create_mercator, REALS(-2, 2, -2, 2), real(0.1), output(&map));
    CHECK(stencil_map_set_margin, need(map), 2);
    CHECK(stencil_map_project, need(map), REALS(1, 1), need(pair));
    CHECK(stencil_map_unproject, need(map), REALS(1, 1), need(pair));
    CHECK(stencil_map_find_cell, need(map), REALS(1, 1), need((int64_t[2]){0}));
    stencil_map_destroy(map);
    IGNORES_NULL(stencil_map_destroy);
    YIELDS(stencil_map_size, 0, NULL, 0);
    YIELDS(stencil_map_margin, 0, NULL, 0);
    YIELDS(stencil_map_radius, 0, NULL);
    YIELDS(stencil_map_resolution, 0, NULL);
    YIELDS(stencil_map_cell_width, 0, NULL, 0);
    YIELDS(stencil_map_position, 0, NULL, 0, 1);
    YIELDS(stencil_map_limit, 0, NULL, STENCIL_FACE_X_LOW);
    YIELDS(stencil_map_distance, 0, NULL, pair, pair);
    YIELDS_TEXT(stencil_map_description, NULL);
}

static stencil_status abyss(int64_t columns, const double *x, int64_t rows, const double *y,
                            double cell, double *depth, double *surface, void *user)
{
    (void)x, (void)y, (void)cell, (void)user;
    for (int64_t k = 0; k < columns * rows; k++) {
        depth[k] = 4000;
        surface[k] = 0.1;
    }
    return STENCIL_OK;
}

static void oceans(void **state)
{
    (void)state;
    stencil_map *map = NULL;
    stencil_grid *grid = NULL;
    stencil_fault *fault = NULL;
    stencil_ocean *ocean = NULL;
    assert_ok(stencil_map_create_mercator((double[]){-2, 2, -2, 2}, 0.05, &map));
    assert_ok(stencil_fault_create(&fault));
    assert_ok(
        stencil_fault_add_patch(fault, STENCIL_FAULT_CENTROID, 0, 0, 3e4, 1e5, 5e4, 0, 15, 90, 1));
    CHECK(stencil_grid_create_on_map, need(world.context), need(map), output(&grid));
    CHECK(stencil_ocean_create, need(map), output(&ocean));
    CHECK(stencil_ocean_set_min_depth, need(ocean), real(5));
    CHECK(stencil_ocean_set_keep_hollows, need(ocean), false);
    CHECK(stencil_ocean_set_walled, need(ocean), true);
    CHECK(stencil_ocean_set_flooding, need(ocean), true);
    CHECK(stencil_ocean_set_moving_bed, need(ocean), true);
    CHECK(stencil_ocean_add_fault, need(ocean), need(fault), NULL);
    CHECK(stencil_ocean_add_hump, need(ocean), REALS(0, 0), real(1), real(5e4), NULL);
    CHECK(stencil_ocean_set_source_refinement, need(ocean), real(2));
    stencil_field *depth = make_field(grid, nth_storage(0, 1, 0));
    stencil_field *surface = make_field(grid, nth_storage(0, 1, 0));
    CHECK(stencil_ocean_fill, need(ocean), fitting(depth), fitting(surface), abyss, NULL);
    assert_refused(stencil_ocean_fill(ocean, depth, surface, NULL, NULL), STENCIL_ERROR_ARGUMENT,
                   "relief");
    CHECK(stencil_ocean_get_travel_time, need(ocean), need(depth), need(surface), real(9.81), 1,
          REALS(1), REALS(1), need(&number));
    stencil_ocean *nest = NULL;
    CHECK(stencil_ocean_refine, need(ocean), need(depth), need(surface), need((int64_t[]){30, 30}),
          need((int64_t[]){40, 40}), 3, output(&nest));
    stencil_ocean_destroy(nest);
    stencil_field_destroy(surface);
    stencil_field_destroy(depth);
    stencil_ocean_destroy(ocean);
    stencil_fault_destroy(fault);
    stencil_grid_destroy(grid);
    stencil_map_destroy(map);
    IGNORES_NULL(stencil_ocean_destroy);
    YIELDS(stencil_ocean_map, NULL, NULL);
}

/* The cell lies in the last, partial vector of its row. */
static stencil_field *with_one_cell(const stencil_field *like, double value)
{
    stencil_grid *grid = stencil_field_grid(like);
    const int64_t x = stencil_grid_size(grid, 0) - 2;
    stencil_field *field = make_field(grid, nth_storage(0, stencil_field_components(like), 0));
    assert_ok(stencil_field_copy(field, like));
    assert_ok(stencil_field_write_box(field, 0, (int64_t[]){x, 1, 1}, (int64_t[]){x + 1, 2, 2},
                                      NULL, STENCIL_F64, 1, &value));
    return field;
}

static void refuse_fields_with(double value)
{
    const stencil_status bad = STENCIL_ERROR_ARGUMENT;
    stencil_solver **solvers = world.solvers;
    stencil_solver *made = NULL;
    stencil_field *scalar = with_one_cell(world.speed, value);
    stencil_field *vector = with_one_cell(world.vector, value);
    stencil_field *velocity = with_one_cell(world.velocity, value);
    stencil_field *distances = with_one_cell(world.density, value);
    assert_refused(stencil_swe_create(scalar, &made), bad, "17");
    assert_refused(stencil_swe_set_state(solvers[SEA], NULL, vector), bad, "17");
    assert_refused(stencil_swe_set_force(solvers[SEA], vector), bad, "17");
    assert_refused(stencil_flow_set_state(solvers[TUNNEL], NULL, velocity), bad, "9");
    assert_refused(stencil_flow_set_bodies(solvers[TUNNEL], distances, NULL), bad, "9");
    assert_refused(stencil_heat_set_diffusivity(solvers[PLATE], scalar), bad, "17");
    assert_refused(stencil_heat_set_source(solvers[PLATE], scalar), bad, "17");
    assert_refused(stencil_wave_set_speed(solvers[POND], scalar), bad, "17");
    assert_refused(stencil_acoustic_create(scalar, &made), bad, "17");
    assert_refused(stencil_acoustic_set_density(solvers[SHOT], scalar), bad, "17");
    assert_refused(stencil_acoustic_set_state(solvers[SHOT], scalar, NULL), bad, "17");
    assert_refused(stencil_solver_solve(solvers[RELAXATION], scalar, world.temperature), bad, "17");
    assert_refused(stencil_poisson_set_coefficient(solvers[POISSON], scalar), bad, "17");
    assert_refused(stencil_poisson_set_face_coefficient(solvers[POISSON], vector), bad, "17");
    assert_refused(stencil_poisson_set_shift_field(solvers[POISSON], scalar), bad, "17");
    assert_refused(stencil_solver_solve(solvers[POISSON], scalar, world.temperature), bad, "17");
    stencil_field_destroy(scalar);
    stencil_field_destroy(vector);
    stencil_field_destroy(velocity);
    stencil_field_destroy(distances);
}

static void fields_that_are_not_finite(void **state)
{
    (void)state;
    refuse_fields_with(NAN);
    refuse_fields_with(INFINITY);
    refuse_fields_with(1e300); /* which overflows on its way to fp32 */
}

static void a_blow_up_is_a_status_and_no_trap(void **state)
{
    (void)state;
    assert_ok(stencil_field_fill(world.scalar, 0, 3e38));
    assert_ok(stencil_heat_set_source(world.solvers[PLATE], world.scalar));
    assert_refused(stencil_solver_advance(world.solvers[PLATE], 256), STENCIL_ERROR_BLOW_UP,
                   "step");
}

enum { TRAPS = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW };

static void the_hosts_mode_is_kept_and_changes_no_result(void **state)
{
    (void)state;
    assert_int_equal(fegetexcept(), TRAPS);
    const double tenth = 0.1;
    assert_that(feclearexcept(FE_ALL_EXCEPT) == 0 && fesetround(FE_DOWNWARD) == 0);
    assert_ok(stencil_field_write_box(world.scalar, 0, origin, (int64_t[]){1, 1}, NULL, STENCIL_F64,
                                      1, &tenth));
    assert_int_equal(fetestexcept(FE_ALL_EXCEPT), 0);
    assert_int_equal(fegetround(), FE_DOWNWARD);
    assert_that(fesetround(FE_TONEAREST) == 0);
    assert_ok(stencil_field_probe(world.scalar, 0, origin, &number));
    assert_exactly(number, 0.1f);
}

static int set_up(void **state)
{
    return enter_scratch_folder(state) || feenableexcept(TRAPS) < 0 || create_world(state);
}

static int tear_down(void **state)
{
    return destroy_world(state) || leave_scratch_folder(state);
}

#define checked(test) cmocka_unit_test_teardown(test, count_mistakes)

int main(void)
{
    /* They share a world, to build its programs once, and so run in this order. */
    const struct CMUnitTest tests[] = {
        checked(statuses_and_devices),
        checked(contexts),
        checked(grids),
        checked(fields),
        checked(shallow_water),
        checked(nests),
        checked(stepping),
        checked(flow),
        checked(finite_differences),
        checked(acoustics),
        checked(iterations),
        checked(rock),
        checked(user_kernels),
        checked(earthquakes),
        checked(maps),
        checked(oceans),
#ifdef SEEDS
        checked(writers),
        checked(readers),
#endif
        cmocka_unit_test(fields_that_are_not_finite),
        cmocka_unit_test(a_blow_up_is_a_status_and_no_trap),
        cmocka_unit_test(the_hosts_mode_is_kept_and_changes_no_result),
    };
    return run_tap(tests, set_up, tear_down);
}
