! The Fortran 2018 interface of libstencil. Compile it with your program: docs/fortran.md says how.
! Made from the C headers by `./run generate`. Do not edit.

! What the wrappers share. It is no part of the API: programs use the module stencil.
module stencil_support
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: MPI_Comm, address_of, size_of, common_size, to_c, to_c_list, from_c, split

  ! The MPI standard fixes this definition, and Fortran takes two equal bind(c) types for one. So
  ! mpi_f08's communicators are accepted, and a serial program needs no MPI module.
  type, bind(c) :: MPI_Comm
    integer(c_int) :: MPI_VAL
  end type

  integer(c_int64_t), parameter :: bad_size = -1, absent_size = -2

  ! An empty array has no address, and NULL would tell the library that it is absent.
  real(c_double), target :: nothing = 0

  interface
    function strlen(text) bind(c)
      import
      type(c_ptr), value :: text
      integer(c_size_t) :: strlen
    end function
  end interface

contains

  type(c_ptr) function address_of(array)
    type(*), intent(in), optional, target :: array(..)

    address_of = c_null_ptr
    if (.not. present(array)) return
    address_of = c_loc(nothing)
    if (size_of(array) /= 0) address_of = c_loc(array)
  end function

  ! The size of an assumed-size array is unknown, and negative.
  integer(c_int64_t) function size_of(array)
    type(*), intent(in), optional :: array(..)

    size_of = absent_size
    if (present(array)) size_of = max(size(array, kind=c_int64_t), bad_size)
  end function

  ! Arrays that differ get a count that the library refuses, so that all ranks fail together.
  integer(c_int64_t) function common_size(sizes)
    integer(c_int64_t), intent(in) :: sizes(:)

    common_size = max(maxval(sizes), 0_c_int64_t)
    if (any(sizes /= common_size .and. sizes /= absent_size)) common_size = bad_size
  end function

  ! A result that stays unallocated, here and below, reaches C as NULL.
  subroutine to_c(text, characters)
    character(*), intent(in), optional :: text
    character(kind=c_char), allocatable, intent(out) :: characters(:)

    if (present(text)) characters = transfer(trim(text)//c_null_char, [c_null_char])
  end subroutine

  subroutine to_c_list(texts, characters, pointers)
    character(*), intent(in), optional :: texts(:)
    character(kind=c_char), allocatable, intent(out), target :: characters(:, :)
    type(c_ptr), allocatable, intent(out) :: pointers(:)
    integer :: i, length

    if (.not. present(texts)) return
    allocate (characters(len(texts) + 1, size(texts)), pointers(size(texts)))
    do i = 1, size(texts)
      length = len_trim(texts(i))
      characters(:length + 1, i) = transfer(texts(i)(:length)//c_null_char, [c_null_char])
      pointers(i) = c_loc(characters(1, i))
    end do
  end subroutine

  ! Not a function, since gfortran keeps the length of such a result in a static variable.
  subroutine from_c(pointer, text)
    type(c_ptr), intent(in) :: pointer
    character(:), allocatable, intent(out) :: text
    character(kind=c_char), pointer :: characters(:)

    if (c_associated(pointer)) then
      call c_f_pointer(pointer, characters, [strlen(pointer)])
      allocate (character(size(characters)) :: text)
      text(:) = transfer(characters, text)
    else
      text = ''
    end if
  end subroutine

  ! Points at arrays of `lengths` that lie end to end in `values`. Any that do not fit get NULL.
  subroutine split(values, lengths, pointers)
    real(c_double), intent(in), optional, target :: values(..)
    integer(c_int64_t), intent(in), optional, target :: lengths(..)
    type(c_ptr), allocatable, intent(out) :: pointers(:)
    real(c_double), pointer :: rest(:)
    integer(c_int64_t), pointer :: length(:)
    integer :: i

    if (size_of(values) < 0 .or. size_of(lengths) < 0) return
    call c_f_pointer(address_of(values), rest, [size_of(values)])
    call c_f_pointer(address_of(lengths), length, [size_of(lengths)])
    allocate (pointers(size(length)))
    pointers(:) = c_null_ptr
    do i = 1, size(length)
      if (length(i) < 0 .or. length(i) > size_of(rest)) return
      pointers(i) = address_of(rest)
      rest => rest(length(i) + 1:)
    end do
  end subroutine

end module

module stencil
  use, intrinsic :: iso_c_binding
  use stencil_support
  implicit none
  private

  ! stencil/status.h

  integer(c_int), parameter, public :: STENCIL_OK = 0
  integer(c_int), parameter, public :: STENCIL_ERROR_ARGUMENT = 1
  integer(c_int), parameter, public :: STENCIL_ERROR_STATE = 2
  integer(c_int), parameter, public :: STENCIL_ERROR_UNSUPPORTED = 3
  integer(c_int), parameter, public :: STENCIL_ERROR_NO_DEVICE = 4
  integer(c_int), parameter, public :: STENCIL_ERROR_MEMORY = 5
  integer(c_int), parameter, public :: STENCIL_ERROR_DEVICE = 6
  integer(c_int), parameter, public :: STENCIL_ERROR_COMPILE = 7
  integer(c_int), parameter, public :: STENCIL_ERROR_TRANSPORT = 8
  integer(c_int), parameter, public :: STENCIL_ERROR_UNSTABLE = 9
  integer(c_int), parameter, public :: STENCIL_ERROR_BLOW_UP = 10
  integer(c_int), parameter, public :: STENCIL_ERROR_FILE = 11
  integer(c_int), parameter, public :: STENCIL_ERROR_FORMAT = 12
  integer(c_int), parameter, public :: STENCIL_ERROR_NOT_CONVERGED = 13
  integer(c_int), parameter, public :: STENCIL_ERROR_UNRESOLVED = 14
  integer(c_int), parameter, public :: STENCIL_ERROR_INTERRUPTED = 15

  public :: stencil_status_name
  public :: stencil_last_error
  public :: stencil_set_last_error

  ! stencil/device.h

  type, public :: stencil_device
    type(c_ptr) :: handle = c_null_ptr
  end type

  integer(c_int), parameter, public :: STENCIL_HARDWARE_OTHER = 0
  integer(c_int), parameter, public :: STENCIL_HARDWARE_CPU = 1
  integer(c_int), parameter, public :: STENCIL_HARDWARE_GPU = 2
  integer(c_int), parameter, public :: STENCIL_HARDWARE_ACCELERATOR = 3

  public :: stencil_device_get_count
  public :: stencil_device_describe
  public :: stencil_device_destroy
  public :: stencil_device_name
  public :: stencil_device_platform
  public :: stencil_device_driver
  public :: stencil_device_hardware
  public :: stencil_device_has_f64
  public :: stencil_device_compute_units
  public :: stencil_device_memory
  public :: stencil_device_max_allocation

  ! stencil/context.h

  type, public :: stencil_context
    type(c_ptr) :: handle = c_null_ptr
  end type

  integer(c_int), parameter, public :: STENCIL_LOG_WARNING = 1
  integer(c_int), parameter, public :: STENCIL_LOG_INFO = 2
  integer(c_int), parameter, public :: STENCIL_LOG_DEBUG = 3
  integer(c_int), parameter, public :: STENCIL_TIMER_KERNEL = 0
  integer(c_int), parameter, public :: STENCIL_TIMER_TRANSFER = 1
  integer(c_int), parameter, public :: STENCIL_TIMER_COMPILE = 2
  integer(c_int), parameter, public :: STENCIL_MAPPING_AUTO = 0
  integer(c_int), parameter, public :: STENCIL_MAPPING_CELL = 1
  integer(c_int), parameter, public :: STENCIL_MAPPING_ROW = 2

  public :: stencil_log_callback
  abstract interface
    subroutine stencil_log_callback(level, message)
      import
      integer(c_int), intent(in) :: level
      character(*), intent(in) :: message
    end subroutine
  end interface

  public :: stencil_context_create
  public :: stencil_context_destroy
  public :: stencil_context_device
  public :: stencil_context_finish
  public :: stencil_context_memory_held
  public :: stencil_context_set_log
  public :: stencil_context_set_allow_unresolved
  public :: stencil_context_set_cache
  public :: stencil_context_set_profiling
  public :: stencil_context_get_seconds
  public :: stencil_context_set_mapping
  public :: stencil_context_mapping
  public :: stencil_context_set_blocking
  public :: stencil_context_set_tuning
  public :: stencil_context_set_allocation_limit

  ! stencil/grid.h

  type, public :: stencil_grid
    type(c_ptr) :: handle = c_null_ptr
  end type

  integer(c_int), parameter, public :: STENCIL_CENTRING_NODE = 0
  integer(c_int), parameter, public :: STENCIL_CENTRING_CELL = 1
  integer(c_int), parameter, public :: STENCIL_FACE_X_LOW = 0
  integer(c_int), parameter, public :: STENCIL_FACE_X_HIGH = 1
  integer(c_int), parameter, public :: STENCIL_FACE_Y_LOW = 2
  integer(c_int), parameter, public :: STENCIL_FACE_Y_HIGH = 3
  integer(c_int), parameter, public :: STENCIL_FACE_Z_LOW = 4
  integer(c_int), parameter, public :: STENCIL_FACE_Z_HIGH = 5
  integer(c_int), parameter, public :: STENCIL_TRANSPORT_AUTO = 0
  integer(c_int), parameter, public :: STENCIL_TRANSPORT_STAGED = 1
  integer(c_int), parameter, public :: STENCIL_TRANSPORT_DIRECT = 2

  public :: stencil_grid_create
  public :: stencil_grid_destroy
  public :: stencil_grid_retain
  public :: stencil_grid_set_origin
  public :: stencil_grid_set_centring
  public :: stencil_grid_set_periodic
  public :: stencil_grid_set_coordinates
  public :: stencil_grid_refine
  public :: stencil_grid_context
  public :: stencil_grid_axes
  public :: stencil_grid_centring
  public :: stencil_grid_size
  public :: stencil_grid_spacing
  public :: stencil_grid_is_periodic
  public :: stencil_grid_coordinate
  public :: stencil_grid_is_uneven
  public :: stencil_grid_width
  public :: stencil_grid_rank
  public :: stencil_grid_ranks
  public :: stencil_grid_get_box
  public :: stencil_grid_agree
  public :: stencil_grid_broadcast
  public :: stencil_grid_set_transport
  public :: stencil_grid_transport

  ! stencil/field.h

  type, public :: stencil_field
    type(c_ptr) :: handle = c_null_ptr
  end type

  integer(c_int), parameter, public :: STENCIL_F32 = 1
  integer(c_int), parameter, public :: STENCIL_F64 = 2
  integer(c_int), parameter, public :: STENCIL_F16 = 3
  integer(c_int), parameter, public :: STENCIL_U8 = 4
  integer(c_int), parameter, public :: STENCIL_SOA = 1
  integer(c_int), parameter, public :: STENCIL_AOS = 2
  integer(c_int), parameter, public :: STENCIL_ROWS_ALIGNED = 1
  integer(c_int), parameter, public :: STENCIL_ROWS_PACKED = 2
  integer(c_int), parameter, public :: STENCIL_ALL_COMPONENTS = -1
  integer(c_int), parameter, public :: STENCIL_REDUCE_SUM = 1
  integer(c_int), parameter, public :: STENCIL_REDUCE_MIN = 2
  integer(c_int), parameter, public :: STENCIL_REDUCE_MAX = 3
  integer(c_int), parameter, public :: STENCIL_REDUCE_NORM_1 = 4
  integer(c_int), parameter, public :: STENCIL_REDUCE_NORM_2 = 5
  integer(c_int), parameter, public :: STENCIL_REDUCE_NORM_MAX = 6

  public :: stencil_field_create
  public :: stencil_field_destroy
  public :: stencil_field_set_layout
  public :: stencil_field_set_row_layout
  public :: stencil_field_set_halo
  public :: stencil_field_grid
  public :: stencil_field_type
  public :: stencil_field_components
  public :: stencil_field_layout
  public :: stencil_field_row_layout
  public :: stencil_field_halo
  public :: stencil_field_write
  public :: stencil_field_read
  public :: stencil_field_write_box
  public :: stencil_field_read_box
  public :: stencil_field_gather
  public :: stencil_field_scatter
  public :: stencil_field_probe
  public :: stencil_field_interpolate
  public :: stencil_field_fill
  public :: stencil_field_copy
  public :: stencil_field_scale
  public :: stencil_field_axpy
  public :: stencil_field_exchange_begin
  public :: stencil_field_exchange_end
  public :: stencil_field_reduce
  public :: stencil_field_dot
  public :: stencil_field_checksum
  public :: stencil_field_fill_closed_pores

  interface stencil_field_write
    module procedure field_write_f32, field_write_f64, field_write_u8
  end interface

  interface stencil_field_read
    module procedure field_read_f32, field_read_f64, field_read_u8
  end interface

  interface stencil_field_write_box
    module procedure field_write_box_f32, field_write_box_f64, field_write_box_u8
  end interface

  interface stencil_field_read_box
    module procedure field_read_box_f32, field_read_box_f64, field_read_box_u8
  end interface

  interface stencil_field_gather
    module procedure field_gather_f32, field_gather_f64, field_gather_u8
  end interface

  interface stencil_field_scatter
    module procedure field_scatter_f32, field_scatter_f64, field_scatter_u8
  end interface

  ! stencil/solver.h

  type, public :: stencil_solver
    type(c_ptr) :: handle = c_null_ptr
  end type

  public :: stencil_progress_callback
  abstract interface
    function stencil_progress_callback(done) result(answer)
      import
      real(c_double), intent(in) :: done
      logical :: answer
    end function
  end interface

  public :: stencil_solver_destroy
  public :: stencil_solver_name
  public :: stencil_solver_grid
  public :: stencil_solver_nest
  public :: stencil_solver_set_wall
  public :: stencil_solver_set_open
  public :: stencil_solver_set_time_step
  public :: stencil_solver_get_time_step
  public :: stencil_solver_get_time_step_limit
  public :: stencil_solver_advance
  public :: stencil_solver_advance_to
  public :: stencil_solver_has_free_step
  public :: stencil_solver_set_progress
  public :: stencil_solver_finish
  public :: stencil_solver_steps
  public :: stencil_solver_time
  public :: stencil_solver_get_field
  public :: stencil_solver_add_gauge
  public :: stencil_solver_set_gauge_interval
  public :: stencil_solver_gauge_interval
  public :: stencil_solver_records
  public :: stencil_solver_samples
  public :: stencil_solver_read_record
  public :: stencil_solver_read_sample_times
  public :: stencil_solver_state_name
  public :: stencil_solver_checksum

  ! stencil/acoustic.h

  public :: stencil_acoustic_create
  public :: stencil_acoustic_set_order
  public :: stencil_acoustic_set_density
  public :: stencil_acoustic_set_free_surface
  public :: stencil_acoustic_set_grazing_layers
  public :: stencil_acoustic_has_grazing_layers
  public :: stencil_acoustic_set_frequency
  public :: stencil_acoustic_get_frequency
  public :: stencil_acoustic_set_keep_dispersion
  public :: stencil_acoustic_add_ricker
  public :: stencil_acoustic_add_source
  public :: stencil_acoustic_add_receiver
  public :: stencil_acoustic_clear_sources
  public :: stencil_acoustic_clear_receivers
  public :: stencil_acoustic_set_state
  public :: stencil_acoustic_get_resolution
  public :: stencil_acoustic_read_trace

  ! stencil/conditions.h

  public :: stencil_solver_set_dirichlet
  public :: stencil_solver_set_neumann
  public :: stencil_solver_set_robin
  public :: stencil_solver_set_face_values

  interface stencil_solver_set_face_values
    module procedure solver_set_face_values_f32, solver_set_face_values_f64, &
        solver_set_face_values_u8
  end interface

  ! stencil/fault.h

  type, public :: stencil_fault
    type(c_ptr) :: handle = c_null_ptr
  end type

  integer(c_int), parameter, public :: STENCIL_FAULT_TOP_CENTRE = 0
  integer(c_int), parameter, public :: STENCIL_FAULT_CENTROID = 1
  integer(c_int), parameter, public :: STENCIL_FAULT_BOTTOM_CENTRE = 2
  integer(c_int), parameter, public :: STENCIL_FAULT_SIFT = 3
  integer(c_int), parameter, public :: STENCIL_FAULT_TOP_START = 4
  integer(c_int), parameter, public :: STENCIL_FAULT_TOP_END = 5

  public :: stencil_fault_create
  public :: stencil_fault_destroy
  public :: stencil_fault_add_patch
  public :: stencil_fault_set_timing
  public :: stencil_fault_set_rigidity
  public :: stencil_fault_add_grid
  public :: stencil_fault_patches
  public :: stencil_fault_potency
  public :: stencil_fault_moment
  public :: stencil_fault_get_times
  public :: stencil_fault_get_extent
  public :: stencil_fault_get_uplift
  public :: stencil_fault_get_uplift_at

  ! stencil/shallow_water.h

  public :: stencil_swe_create
  public :: stencil_swe_set_state
  public :: stencil_swe_set_gravity
  public :: stencil_swe_set_mercator
  public :: stencil_swe_set_linear
  public :: stencil_swe_set_no_slip
  public :: stencil_swe_track_maxima
  public :: stencil_swe_add_gauge
  public :: stencil_swe_set_bgk
  public :: stencil_swe_set_manning
  public :: stencil_swe_set_coriolis
  public :: stencil_swe_set_force
  public :: stencil_swe_set_inlet
  public :: stencil_swe_set_level
  public :: stencil_swe_set_zero_gradient

  ! stencil/flooding.h

  public :: stencil_swe_create_staggered
  public :: stencil_swe_track_hazards
  public :: stencil_swe_add_nest
  public :: stencil_swe_set_dry_depth
  public :: stencil_swe_set_manning_field
  public :: stencil_swe_set_source
  public :: stencil_swe_move_bed
  public :: stencil_swe_set_level_series
  public :: stencil_swe_set_inlet_series

  ! stencil/flow.h

  integer(c_int), parameter, public :: STENCIL_ALL_BODIES = 0
  integer(c_int), parameter, public :: STENCIL_LAST_BODY = 254
  integer(c_int), parameter, public :: STENCIL_COLLISION_BGK = 1
  integer(c_int), parameter, public :: STENCIL_COLLISION_CUMULANT = 2
  integer(c_int), parameter, public :: STENCIL_QUANTITY_LENGTH = 1
  integer(c_int), parameter, public :: STENCIL_QUANTITY_TIME = 2
  integer(c_int), parameter, public :: STENCIL_QUANTITY_DENSITY = 3
  integer(c_int), parameter, public :: STENCIL_QUANTITY_VELOCITY = 4
  integer(c_int), parameter, public :: STENCIL_QUANTITY_VISCOSITY = 5
  integer(c_int), parameter, public :: STENCIL_QUANTITY_PRESSURE = 6
  integer(c_int), parameter, public :: STENCIL_QUANTITY_FORCE = 7
  integer(c_int), parameter, public :: STENCIL_QUANTITY_FORCE_DENSITY = 8

  public :: stencil_flow_create
  public :: stencil_flow_set_state
  public :: stencil_flow_set_solids
  public :: stencil_flow_set_bodies
  public :: stencil_flow_set_body_centre
  public :: stencil_flow_set_body_motion
  public :: stencil_flow_set_tau
  public :: stencil_flow_set_collision
  public :: stencil_flow_set_trt
  public :: stencil_flow_set_smagorinsky
  public :: stencil_flow_set_qr
  public :: stencil_flow_set_force
  public :: stencil_flow_set_moving_wall
  public :: stencil_flow_set_free_slip
  public :: stencil_flow_set_inlet
  public :: stencil_flow_set_inlet_profile
  public :: stencil_flow_set_outlet
  public :: stencil_flow_set_pressure_inlet
  public :: stencil_flow_set_far_field
  public :: stencil_flow_get_force_on_body
  public :: stencil_flow_get_torque_on_body
  public :: stencil_flow_add_force_gauges
  public :: stencil_flow_set_averaging
  public :: stencil_flow_run_to_steady
  public :: stencil_lattice_get_tau
  public :: stencil_lattice_get_unit

  ! stencil/heat.h

  public :: stencil_heat_create
  public :: stencil_heat_set_diffusivity
  public :: stencil_heat_set_source
  public :: stencil_heat_set_implicit
  public :: stencil_heat_set_part
  public :: stencil_heat_set_power
  public :: stencil_heat_set_convection
  public :: stencil_heat_set_wall_convection

  ! stencil/state.h

  public :: stencil_solver_describe_problem
  public :: stencil_solver_description
  public :: stencil_solver_check_problem
  public :: stencil_solver_get_state_shape
  public :: stencil_solver_get_record_cell
  public :: stencil_solver_begin_restore
  public :: stencil_solver_write_time
  public :: stencil_solver_write_record
  public :: stencil_solver_write_sample_times
  public :: stencil_solver_end_restore

  ! stencil/map.h

  type, public :: stencil_map
    type(c_ptr) :: handle = c_null_ptr
  end type

  public :: stencil_map_create_mercator
  public :: stencil_map_create_plane
  public :: stencil_map_destroy
  public :: stencil_map_set_margin
  public :: stencil_grid_create_on_map
  public :: stencil_map_size
  public :: stencil_map_margin
  public :: stencil_map_radius
  public :: stencil_map_resolution
  public :: stencil_map_cell_width
  public :: stencil_map_position
  public :: stencil_map_limit
  public :: stencil_map_description
  public :: stencil_map_distance
  public :: stencil_map_project
  public :: stencil_map_find_cell
  public :: stencil_map_unproject

  ! stencil/ocean.h

  type, public :: stencil_ocean
    type(c_ptr) :: handle = c_null_ptr
  end type

  public :: stencil_relief_callback
  abstract interface
    function stencil_relief_callback(columns, x, rows, y, cell, depth, surface) result(answer)
      import
      integer(c_int64_t), intent(in) :: columns
      real(c_double), intent(in) :: x(*)
      integer(c_int64_t), intent(in) :: rows
      real(c_double), intent(in) :: y(*)
      real(c_double), intent(in) :: cell
      real(c_double), intent(inout) :: depth(*)
      real(c_double), intent(inout) :: surface(*)
      integer(c_int) :: answer
    end function
  end interface

  public :: stencil_ocean_create
  public :: stencil_ocean_destroy
  public :: stencil_ocean_map
  public :: stencil_ocean_set_min_depth
  public :: stencil_ocean_set_keep_hollows
  public :: stencil_ocean_set_walled
  public :: stencil_ocean_set_flooding
  public :: stencil_ocean_set_moving_bed
  public :: stencil_ocean_add_fault
  public :: stencil_ocean_add_hump
  public :: stencil_ocean_set_source_refinement
  public :: stencil_ocean_fill
  public :: stencil_ocean_refine
  public :: stencil_ocean_get_travel_time

  ! stencil/iteration.h

  public :: stencil_monitor_callback
  abstract interface
    subroutine stencil_monitor_callback(iteration, residual)
      import
      integer(c_int64_t), intent(in) :: iteration
      real(c_double), intent(in) :: residual
    end subroutine
  end interface

  public :: stencil_solver_set_tolerance
  public :: stencil_solver_set_iteration_limit
  public :: stencil_solver_set_monitor
  public :: stencil_solver_solve
  public :: stencil_solver_iterations
  public :: stencil_solver_residual
  public :: stencil_solver_right_side_norm
  public :: stencil_solver_history_length
  public :: stencil_solver_get_history

  ! stencil/kernel.h

  type, public :: stencil_kernel
    type(c_ptr) :: handle = c_null_ptr
  end type

  public :: stencil_kernel_create
  public :: stencil_kernel_destroy
  public :: stencil_kernel_set_preamble
  public :: stencil_kernel_bind_input
  public :: stencil_kernel_bind_output
  public :: stencil_kernel_set_scalar
  public :: stencil_kernel_rotate
  public :: stencil_kernel_set_dirichlet
  public :: stencil_kernel_set_neumann
  public :: stencil_kernel_set_robin
  public :: stencil_kernel_set_face_values
  public :: stencil_kernel_run
  public :: stencil_kernel_steps
  public :: stencil_stages_create
  public :: stencil_stages_vary_step

  interface stencil_kernel_set_face_values
    module procedure kernel_set_face_values_f32, kernel_set_face_values_f64, &
        kernel_set_face_values_u8
  end interface

  ! stencil/mpi.h

  public :: stencil_context_create_on_node
  public :: stencil_grid_distribute
  public :: stencil_grid_distribute_boxes
  public :: stencil_mpi_library
  public :: stencil_mpi_is_cuda_aware

  interface stencil_context_create_on_node
    module procedure context_create_on_node_mpi, context_create_on_node_mpi_f08
  end interface

  interface stencil_grid_distribute
    module procedure grid_distribute_mpi, grid_distribute_mpi_f08
  end interface

  interface stencil_grid_distribute_boxes
    module procedure grid_distribute_boxes_mpi, grid_distribute_boxes_mpi_f08
  end interface

  ! stencil/opencl.h

  public :: stencil_context_create_from_queue
  public :: stencil_context_queue
  public :: stencil_field_wrap
  public :: stencil_field_slabs
  public :: stencil_field_get_slab

  ! stencil/poisson.h

  integer(c_int), parameter, public :: STENCIL_POISSON_UNKNOWN = 0
  integer(c_int), parameter, public :: STENCIL_POISSON_SOLID = 1
  integer(c_int), parameter, public :: STENCIL_POISSON_HELD = 2
  integer(c_int), parameter, public :: STENCIL_POISSON_AUTO = 0
  integer(c_int), parameter, public :: STENCIL_POISSON_CG = 1
  integer(c_int), parameter, public :: STENCIL_POISSON_SCHWARZ_DST = 2
  integer(c_int), parameter, public :: STENCIL_POISSON_SCHWARZ_FFT = 3
  integer(c_int), parameter, public :: STENCIL_POISSON_DIRECT = 4
  integer(c_int), parameter, public :: STENCIL_POISSON_MULTIGRID = 5
  integer(c_int), parameter, public :: STENCIL_AUTOMATIC = -1
  integer(c_int), parameter, public :: STENCIL_POISSON_TIMER_SET_UP = 0
  integer(c_int), parameter, public :: STENCIL_POISSON_TIMER_DOT = 1
  integer(c_int), parameter, public :: STENCIL_POISSON_TIMER_AXPY = 2
  integer(c_int), parameter, public :: STENCIL_POISSON_TIMER_HALO = 3
  integer(c_int), parameter, public :: STENCIL_POISSON_TIMER_OPERATOR = 4
  integer(c_int), parameter, public :: STENCIL_POISSON_TIMER_PRECONDITIONER = 5

  public :: stencil_poisson_create
  public :: stencil_poisson_set_shift
  public :: stencil_poisson_set_shift_field
  public :: stencil_poisson_set_coefficient
  public :: stencil_poisson_set_face_coefficient
  public :: stencil_poisson_set_mask
  public :: stencil_poisson_set_mean_tolerance
  public :: stencil_poisson_removed_mean
  public :: stencil_poisson_floating_regions
  public :: stencil_poisson_set_method
  public :: stencil_poisson_method_used
  public :: stencil_poisson_set_subdomains
  public :: stencil_poisson_set_overlap
  public :: stencil_poisson_set_levels
  public :: stencil_poisson_set_local_precision
  public :: stencil_poisson_set_scaling
  public :: stencil_poisson_set_profiling
  public :: stencil_poisson_seconds

  ! stencil/relaxation.h

  integer(c_int), parameter, public :: STENCIL_RELAXATION_JACOBI = 1
  integer(c_int), parameter, public :: STENCIL_RELAXATION_GAUSS_SEIDEL = 2
  integer(c_int), parameter, public :: STENCIL_RELAXATION_SOR = 3

  public :: stencil_relaxation_create
  public :: stencil_relaxation_set_mask
  public :: stencil_relaxation_set_omega
  public :: stencil_relaxation_get_omega

  ! stencil/rock.h

  public :: stencil_rock_create
  public :: stencil_rock_set_tau
  public :: stencil_rock_solve
  public :: stencil_rock_get_permeability
  public :: stencil_rock_get_throat
  public :: stencil_rock_get_pores
  public :: stencil_rock_bytes
  public :: stencil_rock_get_velocity
  public :: stencil_rock_get_pressure

  ! stencil/version.h

  integer(c_int), parameter, public :: STENCIL_VERSION_MAJOR = 1
  integer(c_int), parameter, public :: STENCIL_VERSION_MINOR = 1
  integer(c_int), parameter, public :: STENCIL_VERSION_PATCH = 0

  public :: stencil_version
  public :: stencil_version_at_least

  ! stencil/wave.h

  public :: stencil_wave_create
  public :: stencil_wave_set_speed
  public :: stencil_wave_set_damping

  interface
    function c_status_name(status) result(answer) bind(c, name='stencil_status_name')
      import
      integer(c_int), value :: status
      type(c_ptr) :: answer
    end function

    function c_last_error() result(answer) bind(c, name='stencil_last_error')
      import
      type(c_ptr) :: answer
    end function

    function c_set_last_error(status, message) result(answer) bind(c, &
        name='stencil_set_last_error')
      import
      integer(c_int), value :: status
      character(kind=c_char), intent(in) :: message(*)
      integer(c_int) :: answer
    end function

    function c_device_get_count(count) result(answer) bind(c, name='stencil_device_get_count')
      import
      integer(c_int), intent(out) :: count
      integer(c_int) :: answer
    end function

    function c_device_describe(index, device) result(answer) bind(c, &
        name='stencil_device_describe')
      import
      integer(c_int), value :: index
      type(c_ptr), intent(out) :: device
      integer(c_int) :: answer
    end function

    subroutine c_device_destroy(device) bind(c, name='stencil_device_destroy')
      import
      type(c_ptr), value :: device
    end subroutine

    function c_device_name(device) result(answer) bind(c, name='stencil_device_name')
      import
      type(c_ptr), value :: device
      type(c_ptr) :: answer
    end function

    function c_device_platform(device) result(answer) bind(c, name='stencil_device_platform')
      import
      type(c_ptr), value :: device
      type(c_ptr) :: answer
    end function

    function c_device_driver(device) result(answer) bind(c, name='stencil_device_driver')
      import
      type(c_ptr), value :: device
      type(c_ptr) :: answer
    end function

    function c_device_hardware(device) result(answer) bind(c, name='stencil_device_hardware')
      import
      type(c_ptr), value :: device
      integer(c_int) :: answer
    end function

    function c_device_has_f64(device) result(answer) bind(c, name='stencil_device_has_f64')
      import
      type(c_ptr), value :: device
      logical(c_bool) :: answer
    end function

    function c_device_compute_units(device) result(answer) bind(c, &
        name='stencil_device_compute_units')
      import
      type(c_ptr), value :: device
      integer(c_int) :: answer
    end function

    function c_device_memory(device) result(answer) bind(c, name='stencil_device_memory')
      import
      type(c_ptr), value :: device
      integer(c_int64_t) :: answer
    end function

    function c_device_max_allocation(device) result(answer) bind(c, &
        name='stencil_device_max_allocation')
      import
      type(c_ptr), value :: device
      integer(c_int64_t) :: answer
    end function

    function c_context_create(spec, context) result(answer) bind(c, name='stencil_context_create')
      import
      character(kind=c_char), intent(in), optional :: spec(*)
      type(c_ptr), intent(out) :: context
      integer(c_int) :: answer
    end function

    subroutine c_context_destroy(context) bind(c, name='stencil_context_destroy')
      import
      type(c_ptr), value :: context
    end subroutine

    function c_context_device(context) result(answer) bind(c, name='stencil_context_device')
      import
      type(c_ptr), value :: context
      type(c_ptr) :: answer
    end function

    function c_context_finish(context) result(answer) bind(c, name='stencil_context_finish')
      import
      type(c_ptr), value :: context
      integer(c_int) :: answer
    end function

    function c_context_memory_held(context) result(answer) bind(c, &
        name='stencil_context_memory_held')
      import
      type(c_ptr), value :: context
      integer(c_int64_t) :: answer
    end function

    function c_context_set_log(context, callback, user) result(answer) bind(c, &
        name='stencil_context_set_log')
      import
      type(c_ptr), value :: context
      type(c_funptr), value :: callback
      type(c_ptr), value :: user
      integer(c_int) :: answer
    end function

    function c_context_set_allow_unresolved(context, allowed) result(answer) bind(c, &
        name='stencil_context_set_allow_unresolved')
      import
      type(c_ptr), value :: context
      logical(c_bool), value :: allowed
      integer(c_int) :: answer
    end function

    function c_context_set_cache(context, directory) result(answer) bind(c, &
        name='stencil_context_set_cache')
      import
      type(c_ptr), value :: context
      character(kind=c_char), intent(in), optional :: directory(*)
      integer(c_int) :: answer
    end function

    function c_context_set_profiling(context, enabled) result(answer) bind(c, &
        name='stencil_context_set_profiling')
      import
      type(c_ptr), value :: context
      logical(c_bool), value :: enabled
      integer(c_int) :: answer
    end function

    function c_context_get_seconds(context, timer, seconds) result(answer) bind(c, &
        name='stencil_context_get_seconds')
      import
      type(c_ptr), value :: context
      integer(c_int), value :: timer
      real(c_double), intent(out) :: seconds
      integer(c_int) :: answer
    end function

    function c_context_set_mapping(context, mapping) result(answer) bind(c, &
        name='stencil_context_set_mapping')
      import
      type(c_ptr), value :: context
      integer(c_int), value :: mapping
      integer(c_int) :: answer
    end function

    function c_context_mapping(context) result(answer) bind(c, name='stencil_context_mapping')
      import
      type(c_ptr), value :: context
      integer(c_int) :: answer
    end function

    function c_context_set_blocking(context, steps, rows) result(answer) bind(c, &
        name='stencil_context_set_blocking')
      import
      type(c_ptr), value :: context
      integer(c_int), value :: steps
      integer(c_int64_t), value :: rows
      integer(c_int) :: answer
    end function

    function c_context_set_tuning(context, enabled) result(answer) bind(c, &
        name='stencil_context_set_tuning')
      import
      type(c_ptr), value :: context
      logical(c_bool), value :: enabled
      integer(c_int) :: answer
    end function

    function c_context_set_allocation_limit(context, bytes) result(answer) bind(c, &
        name='stencil_context_set_allocation_limit')
      import
      type(c_ptr), value :: context
      integer(c_int64_t), value :: bytes
      integer(c_int) :: answer
    end function

    function c_grid_create(context, axes, size, spacing, grid) result(answer) bind(c, &
        name='stencil_grid_create')
      import
      type(c_ptr), value :: context
      integer(c_int), value :: axes
      integer(c_int64_t), intent(in) :: size(*)
      real(c_double), intent(in), optional :: spacing(*)
      type(c_ptr), intent(out) :: grid
      integer(c_int) :: answer
    end function

    subroutine c_grid_destroy(grid) bind(c, name='stencil_grid_destroy')
      import
      type(c_ptr), value :: grid
    end subroutine

    function c_grid_retain(grid) result(answer) bind(c, name='stencil_grid_retain')
      import
      type(c_ptr), value :: grid
      type(c_ptr) :: answer
    end function

    function c_grid_set_origin(grid, origin) result(answer) bind(c, &
        name='stencil_grid_set_origin')
      import
      type(c_ptr), value :: grid
      real(c_double), intent(in) :: origin(*)
      integer(c_int) :: answer
    end function

    function c_grid_set_centring(grid, centring) result(answer) bind(c, &
        name='stencil_grid_set_centring')
      import
      type(c_ptr), value :: grid
      integer(c_int), value :: centring
      integer(c_int) :: answer
    end function

    function c_grid_set_periodic(grid, axis, periodic) result(answer) bind(c, &
        name='stencil_grid_set_periodic')
      import
      type(c_ptr), value :: grid
      integer(c_int), value :: axis
      logical(c_bool), value :: periodic
      integer(c_int) :: answer
    end function

    function c_grid_set_coordinates(grid, axis, count, coordinates) result(answer) bind(c, &
        name='stencil_grid_set_coordinates')
      import
      type(c_ptr), value :: grid
      integer(c_int), value :: axis
      integer(c_int64_t), value :: count
      type(c_ptr), value :: coordinates
      integer(c_int) :: answer
    end function

    function c_grid_refine(grid, low, high, ratio, fine) result(answer) bind(c, &
        name='stencil_grid_refine')
      import
      type(c_ptr), value :: grid
      integer(c_int64_t), intent(in) :: low(*)
      integer(c_int64_t), intent(in) :: high(*)
      integer(c_int), value :: ratio
      type(c_ptr), intent(out) :: fine
      integer(c_int) :: answer
    end function

    function c_grid_context(grid) result(answer) bind(c, name='stencil_grid_context')
      import
      type(c_ptr), value :: grid
      type(c_ptr) :: answer
    end function

    function c_grid_axes(grid) result(answer) bind(c, name='stencil_grid_axes')
      import
      type(c_ptr), value :: grid
      integer(c_int) :: answer
    end function

    function c_grid_centring(grid) result(answer) bind(c, name='stencil_grid_centring')
      import
      type(c_ptr), value :: grid
      integer(c_int) :: answer
    end function

    function c_grid_size(grid, axis) result(answer) bind(c, name='stencil_grid_size')
      import
      type(c_ptr), value :: grid
      integer(c_int), value :: axis
      integer(c_int64_t) :: answer
    end function

    function c_grid_spacing(grid, axis) result(answer) bind(c, name='stencil_grid_spacing')
      import
      type(c_ptr), value :: grid
      integer(c_int), value :: axis
      real(c_double) :: answer
    end function

    function c_grid_is_periodic(grid, axis) result(answer) bind(c, &
        name='stencil_grid_is_periodic')
      import
      type(c_ptr), value :: grid
      integer(c_int), value :: axis
      logical(c_bool) :: answer
    end function

    function c_grid_coordinate(grid, axis, index) result(answer) bind(c, &
        name='stencil_grid_coordinate')
      import
      type(c_ptr), value :: grid
      integer(c_int), value :: axis
      integer(c_int64_t), value :: index
      real(c_double) :: answer
    end function

    function c_grid_is_uneven(grid, axis) result(answer) bind(c, name='stencil_grid_is_uneven')
      import
      type(c_ptr), value :: grid
      integer(c_int), value :: axis
      logical(c_bool) :: answer
    end function

    function c_grid_width(grid, axis, index) result(answer) bind(c, name='stencil_grid_width')
      import
      type(c_ptr), value :: grid
      integer(c_int), value :: axis
      integer(c_int64_t), value :: index
      real(c_double) :: answer
    end function

    function c_grid_rank(grid) result(answer) bind(c, name='stencil_grid_rank')
      import
      type(c_ptr), value :: grid
      integer(c_int) :: answer
    end function

    function c_grid_ranks(grid) result(answer) bind(c, name='stencil_grid_ranks')
      import
      type(c_ptr), value :: grid
      integer(c_int) :: answer
    end function

    function c_grid_get_box(grid, rank, low, high) result(answer) bind(c, &
        name='stencil_grid_get_box')
      import
      type(c_ptr), value :: grid
      integer(c_int), value :: rank
      integer(c_int64_t), intent(inout) :: low(*)
      integer(c_int64_t), intent(inout) :: high(*)
      integer(c_int) :: answer
    end function

    function c_grid_agree(grid, status) result(answer) bind(c, name='stencil_grid_agree')
      import
      type(c_ptr), value :: grid
      integer(c_int), value :: status
      integer(c_int) :: answer
    end function

    function c_grid_broadcast(grid, root, bytes, data) result(answer) bind(c, &
        name='stencil_grid_broadcast')
      import
      type(c_ptr), value :: grid
      integer(c_int), value :: root
      integer(c_int64_t), value :: bytes
      type(c_ptr), value :: data
      integer(c_int) :: answer
    end function

    function c_grid_set_transport(grid, transport) result(answer) bind(c, &
        name='stencil_grid_set_transport')
      import
      type(c_ptr), value :: grid
      integer(c_int), value :: transport
      integer(c_int) :: answer
    end function

    function c_grid_transport(grid) result(answer) bind(c, name='stencil_grid_transport')
      import
      type(c_ptr), value :: grid
      integer(c_int) :: answer
    end function

    function c_field_create(grid, type, components, layout, field) result(answer) bind(c, &
        name='stencil_field_create')
      import
      type(c_ptr), value :: grid
      integer(c_int), value :: type
      integer(c_int), value :: components
      integer(c_int), value :: layout
      type(c_ptr), intent(out) :: field
      integer(c_int) :: answer
    end function

    subroutine c_field_destroy(field) bind(c, name='stencil_field_destroy')
      import
      type(c_ptr), value :: field
    end subroutine

    function c_field_set_layout(field, layout) result(answer) bind(c, &
        name='stencil_field_set_layout')
      import
      type(c_ptr), value :: field
      integer(c_int), value :: layout
      integer(c_int) :: answer
    end function

    function c_field_set_row_layout(field, rows) result(answer) bind(c, &
        name='stencil_field_set_row_layout')
      import
      type(c_ptr), value :: field
      integer(c_int), value :: rows
      integer(c_int) :: answer
    end function

    function c_field_set_halo(field, width) result(answer) bind(c, name='stencil_field_set_halo')
      import
      type(c_ptr), value :: field
      integer(c_int), value :: width
      integer(c_int) :: answer
    end function

    function c_field_grid(field) result(answer) bind(c, name='stencil_field_grid')
      import
      type(c_ptr), value :: field
      type(c_ptr) :: answer
    end function

    function c_field_type(field) result(answer) bind(c, name='stencil_field_type')
      import
      type(c_ptr), value :: field
      integer(c_int) :: answer
    end function

    function c_field_components(field) result(answer) bind(c, name='stencil_field_components')
      import
      type(c_ptr), value :: field
      integer(c_int) :: answer
    end function

    function c_field_layout(field) result(answer) bind(c, name='stencil_field_layout')
      import
      type(c_ptr), value :: field
      integer(c_int) :: answer
    end function

    function c_field_row_layout(field) result(answer) bind(c, name='stencil_field_row_layout')
      import
      type(c_ptr), value :: field
      integer(c_int) :: answer
    end function

    function c_field_halo(field) result(answer) bind(c, name='stencil_field_halo')
      import
      type(c_ptr), value :: field
      integer(c_int) :: answer
    end function

    function c_field_write(field, component, type, count, data) result(answer) bind(c, &
        name='stencil_field_write')
      import
      type(c_ptr), value :: field
      integer(c_int), value :: component
      integer(c_int), value :: type
      integer(c_int64_t), value :: count
      type(c_ptr), value :: data
      integer(c_int) :: answer
    end function

    function c_field_read(field, component, type, count, data) result(answer) bind(c, &
        name='stencil_field_read')
      import
      type(c_ptr), value :: field
      integer(c_int), value :: component
      integer(c_int), value :: type
      integer(c_int64_t), value :: count
      type(c_ptr), value :: data
      integer(c_int) :: answer
    end function

    function c_field_write_box(field, component, low, high, strides, type, count, data) &
        result(answer) bind(c, name='stencil_field_write_box')
      import
      type(c_ptr), value :: field
      integer(c_int), value :: component
      integer(c_int64_t), intent(in) :: low(*)
      integer(c_int64_t), intent(in) :: high(*)
      integer(c_int64_t), intent(in), optional :: strides(*)
      integer(c_int), value :: type
      integer(c_int64_t), value :: count
      type(c_ptr), value :: data
      integer(c_int) :: answer
    end function

    function c_field_read_box(field, component, low, high, strides, type, count, data) &
        result(answer) bind(c, name='stencil_field_read_box')
      import
      type(c_ptr), value :: field
      integer(c_int), value :: component
      integer(c_int64_t), intent(in) :: low(*)
      integer(c_int64_t), intent(in) :: high(*)
      integer(c_int64_t), intent(in), optional :: strides(*)
      integer(c_int), value :: type
      integer(c_int64_t), value :: count
      type(c_ptr), value :: data
      integer(c_int) :: answer
    end function

    function c_field_gather(field, component, low, high, root, type, count, data) result(answer) &
        bind(c, name='stencil_field_gather')
      import
      type(c_ptr), value :: field
      integer(c_int), value :: component
      integer(c_int64_t), intent(in) :: low(*)
      integer(c_int64_t), intent(in) :: high(*)
      integer(c_int), value :: root
      integer(c_int), value :: type
      integer(c_int64_t), value :: count
      type(c_ptr), value :: data
      integer(c_int) :: answer
    end function

    function c_field_scatter(field, component, low, high, root, type, count, data) result(answer) &
        bind(c, name='stencil_field_scatter')
      import
      type(c_ptr), value :: field
      integer(c_int), value :: component
      integer(c_int64_t), intent(in) :: low(*)
      integer(c_int64_t), intent(in) :: high(*)
      integer(c_int), value :: root
      integer(c_int), value :: type
      integer(c_int64_t), value :: count
      type(c_ptr), value :: data
      integer(c_int) :: answer
    end function

    function c_field_probe(field, component, index, value) result(answer) bind(c, &
        name='stencil_field_probe')
      import
      type(c_ptr), value :: field
      integer(c_int), value :: component
      integer(c_int64_t), intent(in) :: index(*)
      real(c_double), intent(out) :: value
      integer(c_int) :: answer
    end function

    function c_field_interpolate(field, component, count, positions, values) result(answer) &
        bind(c, name='stencil_field_interpolate')
      import
      type(c_ptr), value :: field
      integer(c_int), value :: component
      integer(c_int64_t), value :: count
      type(c_ptr), value :: positions
      type(c_ptr), value :: values
      integer(c_int) :: answer
    end function

    function c_field_fill(field, component, value) result(answer) bind(c, &
        name='stencil_field_fill')
      import
      type(c_ptr), value :: field
      integer(c_int), value :: component
      real(c_double), value :: value
      integer(c_int) :: answer
    end function

    function c_field_copy(to, from) result(answer) bind(c, name='stencil_field_copy')
      import
      type(c_ptr), value :: to
      type(c_ptr), value :: from
      integer(c_int) :: answer
    end function

    function c_field_scale(field, component, a) result(answer) bind(c, name='stencil_field_scale')
      import
      type(c_ptr), value :: field
      integer(c_int), value :: component
      real(c_double), value :: a
      integer(c_int) :: answer
    end function

    function c_field_axpy(y, component, a, x) result(answer) bind(c, name='stencil_field_axpy')
      import
      type(c_ptr), value :: y
      integer(c_int), value :: component
      real(c_double), value :: a
      type(c_ptr), value :: x
      integer(c_int) :: answer
    end function

    function c_field_exchange_begin(field) result(answer) bind(c, &
        name='stencil_field_exchange_begin')
      import
      type(c_ptr), value :: field
      integer(c_int) :: answer
    end function

    function c_field_exchange_end(field) result(answer) bind(c, name='stencil_field_exchange_end')
      import
      type(c_ptr), value :: field
      integer(c_int) :: answer
    end function

    function c_field_reduce(field, component, reduction, result) result(answer) bind(c, &
        name='stencil_field_reduce')
      import
      type(c_ptr), value :: field
      integer(c_int), value :: component
      integer(c_int), value :: reduction
      real(c_double), intent(out) :: result
      integer(c_int) :: answer
    end function

    function c_field_dot(a, b, component, result) result(answer) bind(c, name='stencil_field_dot')
      import
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      integer(c_int), value :: component
      real(c_double), intent(out) :: result
      integer(c_int) :: answer
    end function

    function c_field_checksum(field, checksum) result(answer) bind(c, &
        name='stencil_field_checksum')
      import
      type(c_ptr), value :: field
      integer(c_int64_t), intent(out) :: checksum
      integer(c_int) :: answer
    end function

    function c_field_fill_closed_pores(solids, axis, label, pores, connected) result(answer) &
        bind(c, name='stencil_field_fill_closed_pores')
      import
      type(c_ptr), value :: solids
      integer(c_int), value :: axis
      integer(c_int), value :: label
      integer(c_int64_t), intent(out), optional :: pores
      integer(c_int64_t), intent(out), optional :: connected
      integer(c_int) :: answer
    end function

    subroutine c_solver_destroy(solver) bind(c, name='stencil_solver_destroy')
      import
      type(c_ptr), value :: solver
    end subroutine

    function c_solver_name(solver) result(answer) bind(c, name='stencil_solver_name')
      import
      type(c_ptr), value :: solver
      type(c_ptr) :: answer
    end function

    function c_solver_grid(solver) result(answer) bind(c, name='stencil_solver_grid')
      import
      type(c_ptr), value :: solver
      type(c_ptr) :: answer
    end function

    function c_solver_nest(solver, index) result(answer) bind(c, name='stencil_solver_nest')
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: index
      type(c_ptr) :: answer
    end function

    function c_solver_set_wall(solver, face) result(answer) bind(c, &
        name='stencil_solver_set_wall')
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: face
      integer(c_int) :: answer
    end function

    function c_solver_set_open(solver, face, absorbing_cells) result(answer) bind(c, &
        name='stencil_solver_set_open')
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: face
      integer(c_int64_t), value :: absorbing_cells
      integer(c_int) :: answer
    end function

    function c_solver_set_time_step(solver, seconds) result(answer) bind(c, &
        name='stencil_solver_set_time_step')
      import
      type(c_ptr), value :: solver
      real(c_double), value :: seconds
      integer(c_int) :: answer
    end function

    function c_solver_get_time_step(solver, seconds) result(answer) bind(c, &
        name='stencil_solver_get_time_step')
      import
      type(c_ptr), value :: solver
      real(c_double), intent(out) :: seconds
      integer(c_int) :: answer
    end function

    function c_solver_get_time_step_limit(solver, seconds) result(answer) bind(c, &
        name='stencil_solver_get_time_step_limit')
      import
      type(c_ptr), value :: solver
      real(c_double), intent(out) :: seconds
      integer(c_int) :: answer
    end function

    function c_solver_advance(solver, steps) result(answer) bind(c, name='stencil_solver_advance')
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), value :: steps
      integer(c_int) :: answer
    end function

    function c_solver_advance_to(solver, seconds) result(answer) bind(c, &
        name='stencil_solver_advance_to')
      import
      type(c_ptr), value :: solver
      real(c_double), value :: seconds
      integer(c_int) :: answer
    end function

    function c_solver_has_free_step(solver) result(answer) bind(c, &
        name='stencil_solver_has_free_step')
      import
      type(c_ptr), value :: solver
      logical(c_bool) :: answer
    end function

    function c_solver_set_progress(solver, callback, user) result(answer) bind(c, &
        name='stencil_solver_set_progress')
      import
      type(c_ptr), value :: solver
      type(c_funptr), value :: callback
      type(c_ptr), value :: user
      integer(c_int) :: answer
    end function

    function c_solver_finish(solver) result(answer) bind(c, name='stencil_solver_finish')
      import
      type(c_ptr), value :: solver
      integer(c_int) :: answer
    end function

    function c_solver_steps(solver) result(answer) bind(c, name='stencil_solver_steps')
      import
      type(c_ptr), value :: solver
      integer(c_int64_t) :: answer
    end function

    function c_solver_time(solver) result(answer) bind(c, name='stencil_solver_time')
      import
      type(c_ptr), value :: solver
      real(c_double) :: answer
    end function

    function c_solver_get_field(solver, name, field) result(answer) bind(c, &
        name='stencil_solver_get_field')
      import
      type(c_ptr), value :: solver
      character(kind=c_char), intent(in) :: name(*)
      type(c_ptr), intent(out) :: field
      integer(c_int) :: answer
    end function

    function c_solver_add_gauge(solver, name, component, position, gauge) result(answer) bind(c, &
        name='stencil_solver_add_gauge')
      import
      type(c_ptr), value :: solver
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int), value :: component
      real(c_double), intent(in) :: position(*)
      integer(c_int), intent(out), optional :: gauge
      integer(c_int) :: answer
    end function

    function c_solver_set_gauge_interval(solver, seconds) result(answer) bind(c, &
        name='stencil_solver_set_gauge_interval')
      import
      type(c_ptr), value :: solver
      real(c_double), value :: seconds
      integer(c_int) :: answer
    end function

    function c_solver_gauge_interval(solver) result(answer) bind(c, &
        name='stencil_solver_gauge_interval')
      import
      type(c_ptr), value :: solver
      real(c_double) :: answer
    end function

    function c_solver_records(solver) result(answer) bind(c, name='stencil_solver_records')
      import
      type(c_ptr), value :: solver
      integer(c_int) :: answer
    end function

    function c_solver_samples(solver) result(answer) bind(c, name='stencil_solver_samples')
      import
      type(c_ptr), value :: solver
      integer(c_int64_t) :: answer
    end function

    function c_solver_read_record(solver, record, first, count, samples) result(answer) bind(c, &
        name='stencil_solver_read_record')
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: record
      integer(c_int64_t), value :: first
      integer(c_int64_t), value :: count
      type(c_ptr), value :: samples
      integer(c_int) :: answer
    end function

    function c_solver_read_sample_times(solver, first, count, seconds) result(answer) bind(c, &
        name='stencil_solver_read_sample_times')
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), value :: first
      integer(c_int64_t), value :: count
      type(c_ptr), value :: seconds
      integer(c_int) :: answer
    end function

    function c_solver_state_name(solver, index) result(answer) bind(c, &
        name='stencil_solver_state_name')
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: index
      type(c_ptr) :: answer
    end function

    function c_solver_checksum(solver, checksum) result(answer) bind(c, &
        name='stencil_solver_checksum')
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), intent(out) :: checksum
      integer(c_int) :: answer
    end function

    function c_acoustic_create(velocity, solver) result(answer) bind(c, &
        name='stencil_acoustic_create')
      import
      type(c_ptr), value :: velocity
      type(c_ptr), intent(out) :: solver
      integer(c_int) :: answer
    end function

    function c_acoustic_set_order(solver, order) result(answer) bind(c, &
        name='stencil_acoustic_set_order')
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: order
      integer(c_int) :: answer
    end function

    function c_acoustic_set_density(solver, density) result(answer) bind(c, &
        name='stencil_acoustic_set_density')
      import
      type(c_ptr), value :: solver
      type(c_ptr), value :: density
      integer(c_int) :: answer
    end function

    function c_acoustic_set_free_surface(solver, face) result(answer) bind(c, &
        name='stencil_acoustic_set_free_surface')
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: face
      integer(c_int) :: answer
    end function

    function c_acoustic_set_grazing_layers(solver, enabled) result(answer) bind(c, &
        name='stencil_acoustic_set_grazing_layers')
      import
      type(c_ptr), value :: solver
      logical(c_bool), value :: enabled
      integer(c_int) :: answer
    end function

    function c_acoustic_has_grazing_layers(solver) result(answer) bind(c, &
        name='stencil_acoustic_has_grazing_layers')
      import
      type(c_ptr), value :: solver
      logical(c_bool) :: answer
    end function

    function c_acoustic_set_frequency(solver, hertz) result(answer) bind(c, &
        name='stencil_acoustic_set_frequency')
      import
      type(c_ptr), value :: solver
      real(c_double), value :: hertz
      integer(c_int) :: answer
    end function

    function c_acoustic_get_frequency(solver, hertz) result(answer) bind(c, &
        name='stencil_acoustic_get_frequency')
      import
      type(c_ptr), value :: solver
      real(c_double), intent(out) :: hertz
      integer(c_int) :: answer
    end function

    function c_acoustic_set_keep_dispersion(solver, keeps) result(answer) bind(c, &
        name='stencil_acoustic_set_keep_dispersion')
      import
      type(c_ptr), value :: solver
      logical(c_bool), value :: keeps
      integer(c_int) :: answer
    end function

    function c_acoustic_add_ricker(solver, position, hertz, amplitude) result(answer) bind(c, &
        name='stencil_acoustic_add_ricker')
      import
      type(c_ptr), value :: solver
      real(c_double), intent(in) :: position(*)
      real(c_double), value :: hertz
      real(c_double), value :: amplitude
      integer(c_int) :: answer
    end function

    function c_acoustic_add_source(solver, position, interval, count, samples) result(answer) &
        bind(c, name='stencil_acoustic_add_source')
      import
      type(c_ptr), value :: solver
      real(c_double), intent(in) :: position(*)
      real(c_double), value :: interval
      integer(c_int64_t), value :: count
      type(c_ptr), value :: samples
      integer(c_int) :: answer
    end function

    function c_acoustic_add_receiver(solver, position, receiver) result(answer) bind(c, &
        name='stencil_acoustic_add_receiver')
      import
      type(c_ptr), value :: solver
      real(c_double), intent(in) :: position(*)
      integer(c_int), intent(out), optional :: receiver
      integer(c_int) :: answer
    end function

    function c_acoustic_clear_sources(solver) result(answer) bind(c, &
        name='stencil_acoustic_clear_sources')
      import
      type(c_ptr), value :: solver
      integer(c_int) :: answer
    end function

    function c_acoustic_clear_receivers(solver) result(answer) bind(c, &
        name='stencil_acoustic_clear_receivers')
      import
      type(c_ptr), value :: solver
      integer(c_int) :: answer
    end function

    function c_acoustic_set_state(solver, pressure, previous) result(answer) bind(c, &
        name='stencil_acoustic_set_state')
      import
      type(c_ptr), value :: solver
      type(c_ptr), value :: pressure
      type(c_ptr), value :: previous
      integer(c_int) :: answer
    end function

    function c_acoustic_get_resolution(solver, points_per_wavelength, courant) result(answer) &
        bind(c, name='stencil_acoustic_get_resolution')
      import
      type(c_ptr), value :: solver
      real(c_double), intent(out), optional :: points_per_wavelength
      real(c_double), intent(out), optional :: courant
      integer(c_int) :: answer
    end function

    function c_acoustic_read_trace(solver, receiver, interval, count, samples) result(answer) &
        bind(c, name='stencil_acoustic_read_trace')
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: receiver
      real(c_double), value :: interval
      integer(c_int64_t), value :: count
      type(c_ptr), value :: samples
      integer(c_int) :: answer
    end function

    function c_solver_set_dirichlet(solver, face, value) result(answer) bind(c, &
        name='stencil_solver_set_dirichlet')
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: face
      real(c_double), value :: value
      integer(c_int) :: answer
    end function

    function c_solver_set_neumann(solver, face, value) result(answer) bind(c, &
        name='stencil_solver_set_neumann')
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: face
      real(c_double), value :: value
      integer(c_int) :: answer
    end function

    function c_solver_set_robin(solver, face, a, b, value) result(answer) bind(c, &
        name='stencil_solver_set_robin')
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: face
      real(c_double), value :: a
      real(c_double), value :: b
      real(c_double), value :: value
      integer(c_int) :: answer
    end function

    function c_solver_set_face_values(solver, face, type, count, data) result(answer) bind(c, &
        name='stencil_solver_set_face_values')
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: face
      integer(c_int), value :: type
      integer(c_int64_t), value :: count
      type(c_ptr), value :: data
      integer(c_int) :: answer
    end function

    function c_fault_create(fault) result(answer) bind(c, name='stencil_fault_create')
      import
      type(c_ptr), intent(out) :: fault
      integer(c_int) :: answer
    end function

    subroutine c_fault_destroy(fault) bind(c, name='stencil_fault_destroy')
      import
      type(c_ptr), value :: fault
    end subroutine

    function c_fault_add_patch(fault, anchor, longitude, latitude, depth, length, width, strike, &
        dip, rake, slip) result(answer) bind(c, name='stencil_fault_add_patch')
      import
      type(c_ptr), value :: fault
      integer(c_int), value :: anchor
      real(c_double), value :: longitude
      real(c_double), value :: latitude
      real(c_double), value :: depth
      real(c_double), value :: length
      real(c_double), value :: width
      real(c_double), value :: strike
      real(c_double), value :: dip
      real(c_double), value :: rake
      real(c_double), value :: slip
      integer(c_int) :: answer
    end function

    function c_fault_set_timing(fault, patch, start, rise, fall) result(answer) bind(c, &
        name='stencil_fault_set_timing')
      import
      type(c_ptr), value :: fault
      integer(c_int64_t), value :: patch
      real(c_double), value :: start
      real(c_double), value :: rise
      real(c_double), value :: fall
      integer(c_int) :: answer
    end function

    function c_fault_set_rigidity(fault, patch, rigidity) result(answer) bind(c, &
        name='stencil_fault_set_rigidity')
      import
      type(c_ptr), value :: fault
      integer(c_int64_t), value :: patch
      real(c_double), value :: rigidity
      integer(c_int) :: answer
    end function

    function c_fault_add_grid(fault, extent, columns, rows, frames, times, uplift) result(answer) &
        bind(c, name='stencil_fault_add_grid')
      import
      type(c_ptr), value :: fault
      real(c_double), intent(in) :: extent(*)
      integer(c_int64_t), value :: columns
      integer(c_int64_t), value :: rows
      integer(c_int64_t), value :: frames
      real(c_double), intent(in) :: times(*)
      real(c_double), intent(in) :: uplift(*)
      integer(c_int) :: answer
    end function

    function c_fault_patches(fault) result(answer) bind(c, name='stencil_fault_patches')
      import
      type(c_ptr), value :: fault
      integer(c_int64_t) :: answer
    end function

    function c_fault_potency(fault) result(answer) bind(c, name='stencil_fault_potency')
      import
      type(c_ptr), value :: fault
      real(c_double) :: answer
    end function

    function c_fault_moment(fault, rigidity) result(answer) bind(c, name='stencil_fault_moment')
      import
      type(c_ptr), value :: fault
      real(c_double), value :: rigidity
      real(c_double) :: answer
    end function

    function c_fault_get_times(fault, start, end) result(answer) bind(c, &
        name='stencil_fault_get_times')
      import
      type(c_ptr), value :: fault
      real(c_double), intent(out) :: start
      real(c_double), intent(out) :: end
      integer(c_int) :: answer
    end function

    function c_fault_get_extent(fault, extent) result(answer) bind(c, &
        name='stencil_fault_get_extent')
      import
      type(c_ptr), value :: fault
      real(c_double), intent(inout) :: extent(*)
      integer(c_int) :: answer
    end function

    function c_fault_get_uplift(fault, count, longitudes, latitudes, uplift) result(answer) &
        bind(c, name='stencil_fault_get_uplift')
      import
      type(c_ptr), value :: fault
      integer(c_int64_t), value :: count
      type(c_ptr), value :: longitudes
      type(c_ptr), value :: latitudes
      type(c_ptr), value :: uplift
      integer(c_int) :: answer
    end function

    function c_fault_get_uplift_at(fault, frames, times, count, longitudes, latitudes, uplift) &
        result(answer) bind(c, name='stencil_fault_get_uplift_at')
      import
      type(c_ptr), value :: fault
      integer(c_int64_t), value :: frames
      real(c_double), intent(in) :: times(*)
      integer(c_int64_t), value :: count
      type(c_ptr), value :: longitudes
      type(c_ptr), value :: latitudes
      type(c_ptr), value :: uplift
      integer(c_int) :: answer
    end function

    function c_swe_create(depth, solver) result(answer) bind(c, name='stencil_swe_create')
      import
      type(c_ptr), value :: depth
      type(c_ptr), intent(out) :: solver
      integer(c_int) :: answer
    end function

    function c_swe_set_state(solver, surface, velocity) result(answer) bind(c, &
        name='stencil_swe_set_state')
      import
      type(c_ptr), value :: solver
      type(c_ptr), value :: surface
      type(c_ptr), value :: velocity
      integer(c_int) :: answer
    end function

    function c_swe_set_gravity(solver, gravity) result(answer) bind(c, &
        name='stencil_swe_set_gravity')
      import
      type(c_ptr), value :: solver
      real(c_double), value :: gravity
      integer(c_int) :: answer
    end function

    function c_swe_set_mercator(solver, radius) result(answer) bind(c, &
        name='stencil_swe_set_mercator')
      import
      type(c_ptr), value :: solver
      real(c_double), value :: radius
      integer(c_int) :: answer
    end function

    function c_swe_set_linear(solver, linear) result(answer) bind(c, &
        name='stencil_swe_set_linear')
      import
      type(c_ptr), value :: solver
      logical(c_bool), value :: linear
      integer(c_int) :: answer
    end function

    function c_swe_set_no_slip(solver, no_slip) result(answer) bind(c, &
        name='stencil_swe_set_no_slip')
      import
      type(c_ptr), value :: solver
      logical(c_bool), value :: no_slip
      integer(c_int) :: answer
    end function

    function c_swe_track_maxima(solver, threshold) result(answer) bind(c, &
        name='stencil_swe_track_maxima')
      import
      type(c_ptr), value :: solver
      real(c_double), value :: threshold
      integer(c_int) :: answer
    end function

    function c_swe_add_gauge(solver, position, gauge) result(answer) bind(c, &
        name='stencil_swe_add_gauge')
      import
      type(c_ptr), value :: solver
      real(c_double), intent(in) :: position(*)
      integer(c_int), intent(out), optional :: gauge
      integer(c_int) :: answer
    end function

    function c_swe_set_bgk(solver, tau) result(answer) bind(c, name='stencil_swe_set_bgk')
      import
      type(c_ptr), value :: solver
      real(c_double), value :: tau
      integer(c_int) :: answer
    end function

    function c_swe_set_manning(solver, roughness) result(answer) bind(c, &
        name='stencil_swe_set_manning')
      import
      type(c_ptr), value :: solver
      real(c_double), value :: roughness
      integer(c_int) :: answer
    end function

    function c_swe_set_coriolis(solver, f, rotation) result(answer) bind(c, &
        name='stencil_swe_set_coriolis')
      import
      type(c_ptr), value :: solver
      real(c_double), value :: f
      real(c_double), value :: rotation
      integer(c_int) :: answer
    end function

    function c_swe_set_force(solver, force) result(answer) bind(c, name='stencil_swe_set_force')
      import
      type(c_ptr), value :: solver
      type(c_ptr), value :: force
      integer(c_int) :: answer
    end function

    function c_swe_set_inlet(solver, face, discharge) result(answer) bind(c, &
        name='stencil_swe_set_inlet')
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: face
      real(c_double), value :: discharge
      integer(c_int) :: answer
    end function

    function c_swe_set_level(solver, face, surface) result(answer) bind(c, &
        name='stencil_swe_set_level')
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: face
      real(c_double), value :: surface
      integer(c_int) :: answer
    end function

    function c_swe_set_zero_gradient(solver, face) result(answer) bind(c, &
        name='stencil_swe_set_zero_gradient')
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: face
      integer(c_int) :: answer
    end function

    function c_swe_create_staggered(depth, solver) result(answer) bind(c, &
        name='stencil_swe_create_staggered')
      import
      type(c_ptr), value :: depth
      type(c_ptr), intent(out) :: solver
      integer(c_int) :: answer
    end function

    function c_swe_track_hazards(solver) result(answer) bind(c, name='stencil_swe_track_hazards')
      import
      type(c_ptr), value :: solver
      integer(c_int) :: answer
    end function

    function c_swe_add_nest(solver, nest) result(answer) bind(c, name='stencil_swe_add_nest')
      import
      type(c_ptr), value :: solver
      type(c_ptr), value :: nest
      integer(c_int) :: answer
    end function

    function c_swe_set_dry_depth(solver, depth) result(answer) bind(c, &
        name='stencil_swe_set_dry_depth')
      import
      type(c_ptr), value :: solver
      real(c_double), value :: depth
      integer(c_int) :: answer
    end function

    function c_swe_set_manning_field(solver, roughness) result(answer) bind(c, &
        name='stencil_swe_set_manning_field')
      import
      type(c_ptr), value :: solver
      type(c_ptr), value :: roughness
      integer(c_int) :: answer
    end function

    function c_swe_set_source(solver, rate) result(answer) bind(c, name='stencil_swe_set_source')
      import
      type(c_ptr), value :: solver
      type(c_ptr), value :: rate
      integer(c_int) :: answer
    end function

    function c_swe_move_bed(solver, uplift) result(answer) bind(c, name='stencil_swe_move_bed')
      import
      type(c_ptr), value :: solver
      type(c_ptr), value :: uplift
      integer(c_int) :: answer
    end function

    function c_swe_set_level_series(solver, face, rows, seconds, surface) result(answer) bind(c, &
        name='stencil_swe_set_level_series')
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: face
      integer(c_int64_t), value :: rows
      real(c_double), intent(in) :: seconds(*)
      real(c_double), intent(in) :: surface(*)
      integer(c_int) :: answer
    end function

    function c_swe_set_inlet_series(solver, face, rows, seconds, discharge) result(answer) bind(c, &
        name='stencil_swe_set_inlet_series')
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: face
      integer(c_int64_t), value :: rows
      real(c_double), intent(in) :: seconds(*)
      real(c_double), intent(in) :: discharge(*)
      integer(c_int) :: answer
    end function

    function c_flow_create(grid, storage, layout, rows, tau, solver) result(answer) bind(c, &
        name='stencil_flow_create')
      import
      type(c_ptr), value :: grid
      integer(c_int), value :: storage
      integer(c_int), value :: layout
      integer(c_int), value :: rows
      real(c_double), value :: tau
      type(c_ptr), intent(out) :: solver
      integer(c_int) :: answer
    end function

    function c_flow_set_state(solver, density, velocity) result(answer) bind(c, &
        name='stencil_flow_set_state')
      import
      type(c_ptr), value :: solver
      type(c_ptr), value :: density
      type(c_ptr), value :: velocity
      integer(c_int) :: answer
    end function

    function c_flow_set_solids(solver, labels) result(answer) bind(c, &
        name='stencil_flow_set_solids')
      import
      type(c_ptr), value :: solver
      type(c_ptr), value :: labels
      integer(c_int) :: answer
    end function

    function c_flow_set_bodies(solver, distances, labels) result(answer) bind(c, &
        name='stencil_flow_set_bodies')
      import
      type(c_ptr), value :: solver
      type(c_ptr), value :: distances
      type(c_ptr), value :: labels
      integer(c_int) :: answer
    end function

    function c_flow_set_body_centre(solver, label, centre) result(answer) bind(c, &
        name='stencil_flow_set_body_centre')
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: label
      real(c_double), intent(in) :: centre(*)
      integer(c_int) :: answer
    end function

    function c_flow_set_body_motion(solver, label, velocity, spin) result(answer) bind(c, &
        name='stencil_flow_set_body_motion')
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: label
      real(c_double), intent(in), optional :: velocity(*)
      real(c_double), intent(in), optional :: spin(*)
      integer(c_int) :: answer
    end function

    function c_flow_set_tau(solver, tau) result(answer) bind(c, name='stencil_flow_set_tau')
      import
      type(c_ptr), value :: solver
      real(c_double), value :: tau
      integer(c_int) :: answer
    end function

    function c_flow_set_collision(solver, collision) result(answer) bind(c, &
        name='stencil_flow_set_collision')
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: collision
      integer(c_int) :: answer
    end function

    function c_flow_set_trt(solver, magic) result(answer) bind(c, name='stencil_flow_set_trt')
      import
      type(c_ptr), value :: solver
      real(c_double), value :: magic
      integer(c_int) :: answer
    end function

    function c_flow_set_smagorinsky(solver, constant) result(answer) bind(c, &
        name='stencil_flow_set_smagorinsky')
      import
      type(c_ptr), value :: solver
      real(c_double), value :: constant
      integer(c_int) :: answer
    end function

    function c_flow_set_qr(solver, constant) result(answer) bind(c, name='stencil_flow_set_qr')
      import
      type(c_ptr), value :: solver
      real(c_double), value :: constant
      integer(c_int) :: answer
    end function

    function c_flow_set_force(solver, force) result(answer) bind(c, name='stencil_flow_set_force')
      import
      type(c_ptr), value :: solver
      real(c_double), intent(in) :: force(*)
      integer(c_int) :: answer
    end function

    function c_flow_set_moving_wall(solver, face, velocity) result(answer) bind(c, &
        name='stencil_flow_set_moving_wall')
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: face
      real(c_double), intent(in) :: velocity(*)
      integer(c_int) :: answer
    end function

    function c_flow_set_free_slip(solver, face) result(answer) bind(c, &
        name='stencil_flow_set_free_slip')
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: face
      integer(c_int) :: answer
    end function

    function c_flow_set_inlet(solver, face, velocity) result(answer) bind(c, &
        name='stencil_flow_set_inlet')
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: face
      real(c_double), intent(in) :: velocity(*)
      integer(c_int) :: answer
    end function

    function c_flow_set_inlet_profile(solver, face, count, velocities) result(answer) bind(c, &
        name='stencil_flow_set_inlet_profile')
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: face
      integer(c_int64_t), value :: count
      type(c_ptr), value :: velocities
      integer(c_int) :: answer
    end function

    function c_flow_set_outlet(solver, face, density) result(answer) bind(c, &
        name='stencil_flow_set_outlet')
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: face
      real(c_double), value :: density
      integer(c_int) :: answer
    end function

    function c_flow_set_pressure_inlet(solver, face, density) result(answer) bind(c, &
        name='stencil_flow_set_pressure_inlet')
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: face
      real(c_double), value :: density
      integer(c_int) :: answer
    end function

    function c_flow_set_far_field(solver, face, velocity) result(answer) bind(c, &
        name='stencil_flow_set_far_field')
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: face
      real(c_double), intent(in) :: velocity(*)
      integer(c_int) :: answer
    end function

    function c_flow_get_force_on_body(solver, label, force) result(answer) bind(c, &
        name='stencil_flow_get_force_on_body')
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: label
      real(c_double), intent(inout) :: force(*)
      integer(c_int) :: answer
    end function

    function c_flow_get_torque_on_body(solver, label, torque) result(answer) bind(c, &
        name='stencil_flow_get_torque_on_body')
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: label
      real(c_double), intent(inout) :: torque(*)
      integer(c_int) :: answer
    end function

    function c_flow_add_force_gauges(solver, label, first) result(answer) bind(c, &
        name='stencil_flow_add_force_gauges')
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: label
      integer(c_int), intent(out), optional :: first
      integer(c_int) :: answer
    end function

    function c_flow_set_averaging(solver, first_step, interval) result(answer) bind(c, &
        name='stencil_flow_set_averaging')
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), value :: first_step
      integer(c_int64_t), value :: interval
      integer(c_int) :: answer
    end function

    function c_flow_run_to_steady(solver, tolerance, interval, max_steps, change) result(answer) &
        bind(c, name='stencil_flow_run_to_steady')
      import
      type(c_ptr), value :: solver
      real(c_double), value :: tolerance
      integer(c_int64_t), value :: interval
      integer(c_int64_t), value :: max_steps
      real(c_double), intent(out), optional :: change
      integer(c_int) :: answer
    end function

    function c_lattice_get_tau(reynolds, cells, speed, tau) result(answer) bind(c, &
        name='stencil_lattice_get_tau')
      import
      real(c_double), value :: reynolds
      real(c_double), value :: cells
      real(c_double), value :: speed
      real(c_double), intent(out) :: tau
      integer(c_int) :: answer
    end function

    function c_lattice_get_unit(quantity, metres, seconds, density, unit) result(answer) bind(c, &
        name='stencil_lattice_get_unit')
      import
      integer(c_int), value :: quantity
      real(c_double), value :: metres
      real(c_double), value :: seconds
      real(c_double), value :: density
      real(c_double), intent(out) :: unit
      integer(c_int) :: answer
    end function

    function c_heat_create(temperature, diffusivity, solver) result(answer) bind(c, &
        name='stencil_heat_create')
      import
      type(c_ptr), value :: temperature
      real(c_double), value :: diffusivity
      type(c_ptr), intent(out) :: solver
      integer(c_int) :: answer
    end function

    function c_heat_set_diffusivity(solver, diffusivity) result(answer) bind(c, &
        name='stencil_heat_set_diffusivity')
      import
      type(c_ptr), value :: solver
      type(c_ptr), value :: diffusivity
      integer(c_int) :: answer
    end function

    function c_heat_set_source(solver, source) result(answer) bind(c, &
        name='stencil_heat_set_source')
      import
      type(c_ptr), value :: solver
      type(c_ptr), value :: source
      integer(c_int) :: answer
    end function

    function c_heat_set_implicit(solver, tolerance) result(answer) bind(c, &
        name='stencil_heat_set_implicit')
      import
      type(c_ptr), value :: solver
      real(c_double), value :: tolerance
      integer(c_int) :: answer
    end function

    function c_heat_set_part(solver, conductivity, capacity, mask) result(answer) bind(c, &
        name='stencil_heat_set_part')
      import
      type(c_ptr), value :: solver
      type(c_ptr), value :: conductivity
      type(c_ptr), value :: capacity
      type(c_ptr), value :: mask
      integer(c_int) :: answer
    end function

    function c_heat_set_power(solver, power) result(answer) bind(c, name='stencil_heat_set_power')
      import
      type(c_ptr), value :: solver
      type(c_ptr), value :: power
      integer(c_int) :: answer
    end function

    function c_heat_set_convection(solver, transfer, ambient) result(answer) bind(c, &
        name='stencil_heat_set_convection')
      import
      type(c_ptr), value :: solver
      real(c_double), value :: transfer
      real(c_double), value :: ambient
      integer(c_int) :: answer
    end function

    function c_heat_set_wall_convection(solver, face, transfer, ambient) result(answer) bind(c, &
        name='stencil_heat_set_wall_convection')
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: face
      real(c_double), value :: transfer
      real(c_double), value :: ambient
      integer(c_int) :: answer
    end function

    function c_solver_describe_problem(solver) result(answer) bind(c, &
        name='stencil_solver_describe_problem')
      import
      type(c_ptr), value :: solver
      integer(c_int) :: answer
    end function

    function c_solver_description(solver) result(answer) bind(c, &
        name='stencil_solver_description')
      import
      type(c_ptr), value :: solver
      type(c_ptr) :: answer
    end function

    function c_solver_check_problem(solver, saved, allowed) result(answer) bind(c, &
        name='stencil_solver_check_problem')
      import
      type(c_ptr), value :: solver
      character(kind=c_char), intent(in) :: saved(*)
      character(kind=c_char), intent(in), optional :: allowed(*)
      integer(c_int) :: answer
    end function

    function c_solver_get_state_shape(solver, index, type, components, size) result(answer) &
        bind(c, name='stencil_solver_get_state_shape')
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: index
      integer(c_int), intent(out) :: type
      integer(c_int), intent(out) :: components
      integer(c_int64_t), intent(inout) :: size(*)
      integer(c_int) :: answer
    end function

    function c_solver_get_record_cell(solver, record, index) result(answer) bind(c, &
        name='stencil_solver_get_record_cell')
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: record
      integer(c_int64_t), intent(inout) :: index(*)
      integer(c_int) :: answer
    end function

    function c_solver_begin_restore(solver, steps, time_step) result(answer) bind(c, &
        name='stencil_solver_begin_restore')
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), value :: steps
      real(c_double), value :: time_step
      integer(c_int) :: answer
    end function

    function c_solver_write_time(solver, seconds) result(answer) bind(c, &
        name='stencil_solver_write_time')
      import
      type(c_ptr), value :: solver
      real(c_double), value :: seconds
      integer(c_int) :: answer
    end function

    function c_solver_write_record(solver, record, first, count, samples) result(answer) bind(c, &
        name='stencil_solver_write_record')
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: record
      integer(c_int64_t), value :: first
      integer(c_int64_t), value :: count
      type(c_ptr), value :: samples
      integer(c_int) :: answer
    end function

    function c_solver_write_sample_times(solver, first, count, seconds) result(answer) bind(c, &
        name='stencil_solver_write_sample_times')
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), value :: first
      integer(c_int64_t), value :: count
      type(c_ptr), value :: seconds
      integer(c_int) :: answer
    end function

    function c_solver_end_restore(solver) result(answer) bind(c, &
        name='stencil_solver_end_restore')
      import
      type(c_ptr), value :: solver
      integer(c_int) :: answer
    end function

    function c_map_create_mercator(region, resolution, map) result(answer) bind(c, &
        name='stencil_map_create_mercator')
      import
      real(c_double), intent(in) :: region(*)
      real(c_double), value :: resolution
      type(c_ptr), intent(out) :: map
      integer(c_int) :: answer
    end function

    function c_map_create_plane(size, origin, spacing, map) result(answer) bind(c, &
        name='stencil_map_create_plane')
      import
      integer(c_int64_t), intent(in) :: size(*)
      real(c_double), intent(in) :: origin(*)
      real(c_double), value :: spacing
      type(c_ptr), intent(out) :: map
      integer(c_int) :: answer
    end function

    subroutine c_map_destroy(map) bind(c, name='stencil_map_destroy')
      import
      type(c_ptr), value :: map
    end subroutine

    function c_map_set_margin(map, cells) result(answer) bind(c, name='stencil_map_set_margin')
      import
      type(c_ptr), value :: map
      integer(c_int64_t), value :: cells
      integer(c_int) :: answer
    end function

    function c_grid_create_on_map(context, map, grid) result(answer) bind(c, &
        name='stencil_grid_create_on_map')
      import
      type(c_ptr), value :: context
      type(c_ptr), value :: map
      type(c_ptr), intent(out) :: grid
      integer(c_int) :: answer
    end function

    function c_map_size(map, axis) result(answer) bind(c, name='stencil_map_size')
      import
      type(c_ptr), value :: map
      integer(c_int), value :: axis
      integer(c_int64_t) :: answer
    end function

    function c_map_margin(map, axis) result(answer) bind(c, name='stencil_map_margin')
      import
      type(c_ptr), value :: map
      integer(c_int), value :: axis
      integer(c_int64_t) :: answer
    end function

    function c_map_radius(map) result(answer) bind(c, name='stencil_map_radius')
      import
      type(c_ptr), value :: map
      real(c_double) :: answer
    end function

    function c_map_resolution(map) result(answer) bind(c, name='stencil_map_resolution')
      import
      type(c_ptr), value :: map
      real(c_double) :: answer
    end function

    function c_map_cell_width(map, latitude) result(answer) bind(c, name='stencil_map_cell_width')
      import
      type(c_ptr), value :: map
      real(c_double), value :: latitude
      real(c_double) :: answer
    end function

    function c_map_position(map, axis, index) result(answer) bind(c, name='stencil_map_position')
      import
      type(c_ptr), value :: map
      integer(c_int), value :: axis
      real(c_double), value :: index
      real(c_double) :: answer
    end function

    function c_map_limit(map, face) result(answer) bind(c, name='stencil_map_limit')
      import
      type(c_ptr), value :: map
      integer(c_int), value :: face
      real(c_double) :: answer
    end function

    function c_map_description(map) result(answer) bind(c, name='stencil_map_description')
      import
      type(c_ptr), value :: map
      type(c_ptr) :: answer
    end function

    function c_map_distance(map, from, to) result(answer) bind(c, name='stencil_map_distance')
      import
      type(c_ptr), value :: map
      real(c_double), intent(in) :: from(*)
      real(c_double), intent(in) :: to(*)
      real(c_double) :: answer
    end function

    function c_map_project(map, position, metres) result(answer) bind(c, &
        name='stencil_map_project')
      import
      type(c_ptr), value :: map
      real(c_double), intent(in) :: position(*)
      real(c_double), intent(inout) :: metres(*)
      integer(c_int) :: answer
    end function

    function c_map_find_cell(map, position, cell) result(answer) bind(c, &
        name='stencil_map_find_cell')
      import
      type(c_ptr), value :: map
      real(c_double), intent(in) :: position(*)
      integer(c_int64_t), intent(inout) :: cell(*)
      integer(c_int) :: answer
    end function

    function c_map_unproject(map, metres, position) result(answer) bind(c, &
        name='stencil_map_unproject')
      import
      type(c_ptr), value :: map
      real(c_double), intent(in) :: metres(*)
      real(c_double), intent(inout) :: position(*)
      integer(c_int) :: answer
    end function

    function c_ocean_create(map, ocean) result(answer) bind(c, name='stencil_ocean_create')
      import
      type(c_ptr), value :: map
      type(c_ptr), intent(out) :: ocean
      integer(c_int) :: answer
    end function

    subroutine c_ocean_destroy(ocean) bind(c, name='stencil_ocean_destroy')
      import
      type(c_ptr), value :: ocean
    end subroutine

    function c_ocean_map(ocean) result(answer) bind(c, name='stencil_ocean_map')
      import
      type(c_ptr), value :: ocean
      type(c_ptr) :: answer
    end function

    function c_ocean_set_min_depth(ocean, depth) result(answer) bind(c, &
        name='stencil_ocean_set_min_depth')
      import
      type(c_ptr), value :: ocean
      real(c_double), value :: depth
      integer(c_int) :: answer
    end function

    function c_ocean_set_keep_hollows(ocean, keep) result(answer) bind(c, &
        name='stencil_ocean_set_keep_hollows')
      import
      type(c_ptr), value :: ocean
      logical(c_bool), value :: keep
      integer(c_int) :: answer
    end function

    function c_ocean_set_walled(ocean, walled) result(answer) bind(c, &
        name='stencil_ocean_set_walled')
      import
      type(c_ptr), value :: ocean
      logical(c_bool), value :: walled
      integer(c_int) :: answer
    end function

    function c_ocean_set_flooding(ocean, flooding) result(answer) bind(c, &
        name='stencil_ocean_set_flooding')
      import
      type(c_ptr), value :: ocean
      logical(c_bool), value :: flooding
      integer(c_int) :: answer
    end function

    function c_ocean_set_moving_bed(ocean, moving) result(answer) bind(c, &
        name='stencil_ocean_set_moving_bed')
      import
      type(c_ptr), value :: ocean
      logical(c_bool), value :: moving
      integer(c_int) :: answer
    end function

    function c_ocean_add_fault(ocean, fault, name) result(answer) bind(c, &
        name='stencil_ocean_add_fault')
      import
      type(c_ptr), value :: ocean
      type(c_ptr), value :: fault
      character(kind=c_char), intent(in), optional :: name(*)
      integer(c_int) :: answer
    end function

    function c_ocean_add_hump(ocean, centre, height, radius, name) result(answer) bind(c, &
        name='stencil_ocean_add_hump')
      import
      type(c_ptr), value :: ocean
      real(c_double), intent(in) :: centre(*)
      real(c_double), value :: height
      real(c_double), value :: radius
      character(kind=c_char), intent(in), optional :: name(*)
      integer(c_int) :: answer
    end function

    function c_ocean_set_source_refinement(ocean, ratio) result(answer) bind(c, &
        name='stencil_ocean_set_source_refinement')
      import
      type(c_ptr), value :: ocean
      real(c_double), value :: ratio
      integer(c_int) :: answer
    end function

    function c_ocean_fill(ocean, depth, surface, relief, user) result(answer) bind(c, &
        name='stencil_ocean_fill')
      import
      type(c_ptr), value :: ocean
      type(c_ptr), value :: depth
      type(c_ptr), value :: surface
      type(c_funptr), value :: relief
      type(c_ptr), value :: user
      integer(c_int) :: answer
    end function

    function c_ocean_refine(ocean, depth, surface, low, high, ratio, nest) result(answer) bind(c, &
        name='stencil_ocean_refine')
      import
      type(c_ptr), value :: ocean
      type(c_ptr), value :: depth
      type(c_ptr), value :: surface
      integer(c_int64_t), intent(in) :: low(*)
      integer(c_int64_t), intent(in) :: high(*)
      integer(c_int), value :: ratio
      type(c_ptr), intent(out) :: nest
      integer(c_int) :: answer
    end function

    function c_ocean_get_travel_time(ocean, depth, surface, gravity, count, x, y, seconds) &
        result(answer) bind(c, name='stencil_ocean_get_travel_time')
      import
      type(c_ptr), value :: ocean
      type(c_ptr), value :: depth
      type(c_ptr), value :: surface
      real(c_double), value :: gravity
      integer(c_int64_t), value :: count
      type(c_ptr), value :: x
      type(c_ptr), value :: y
      real(c_double), intent(out) :: seconds
      integer(c_int) :: answer
    end function

    function c_solver_set_tolerance(solver, relative, absolute) result(answer) bind(c, &
        name='stencil_solver_set_tolerance')
      import
      type(c_ptr), value :: solver
      real(c_double), value :: relative
      real(c_double), value :: absolute
      integer(c_int) :: answer
    end function

    function c_solver_set_iteration_limit(solver, iterations) result(answer) bind(c, &
        name='stencil_solver_set_iteration_limit')
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), value :: iterations
      integer(c_int) :: answer
    end function

    function c_solver_set_monitor(solver, callback, user) result(answer) bind(c, &
        name='stencil_solver_set_monitor')
      import
      type(c_ptr), value :: solver
      type(c_funptr), value :: callback
      type(c_ptr), value :: user
      integer(c_int) :: answer
    end function

    function c_solver_solve(solver, right_side, solution) result(answer) bind(c, &
        name='stencil_solver_solve')
      import
      type(c_ptr), value :: solver
      type(c_ptr), value :: right_side
      type(c_ptr), value :: solution
      integer(c_int) :: answer
    end function

    function c_solver_iterations(solver) result(answer) bind(c, name='stencil_solver_iterations')
      import
      type(c_ptr), value :: solver
      integer(c_int64_t) :: answer
    end function

    function c_solver_residual(solver) result(answer) bind(c, name='stencil_solver_residual')
      import
      type(c_ptr), value :: solver
      real(c_double) :: answer
    end function

    function c_solver_right_side_norm(solver) result(answer) bind(c, &
        name='stencil_solver_right_side_norm')
      import
      type(c_ptr), value :: solver
      real(c_double) :: answer
    end function

    function c_solver_history_length(solver) result(answer) bind(c, &
        name='stencil_solver_history_length')
      import
      type(c_ptr), value :: solver
      integer(c_int64_t) :: answer
    end function

    function c_solver_get_history(solver, index, iteration, residual) result(answer) bind(c, &
        name='stencil_solver_get_history')
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), value :: index
      integer(c_int64_t), intent(out) :: iteration
      real(c_double), intent(out) :: residual
      integer(c_int) :: answer
    end function

    function c_kernel_create(grid, radius, body, kernel) result(answer) bind(c, &
        name='stencil_kernel_create')
      import
      type(c_ptr), value :: grid
      integer(c_int), value :: radius
      character(kind=c_char), intent(in) :: body(*)
      type(c_ptr), intent(out) :: kernel
      integer(c_int) :: answer
    end function

    subroutine c_kernel_destroy(kernel) bind(c, name='stencil_kernel_destroy')
      import
      type(c_ptr), value :: kernel
    end subroutine

    function c_kernel_set_preamble(kernel, text) result(answer) bind(c, &
        name='stencil_kernel_set_preamble')
      import
      type(c_ptr), value :: kernel
      character(kind=c_char), intent(in), optional :: text(*)
      integer(c_int) :: answer
    end function

    function c_kernel_bind_input(kernel, name, field) result(answer) bind(c, &
        name='stencil_kernel_bind_input')
      import
      type(c_ptr), value :: kernel
      character(kind=c_char), intent(in) :: name(*)
      type(c_ptr), value :: field
      integer(c_int) :: answer
    end function

    function c_kernel_bind_output(kernel, name, field) result(answer) bind(c, &
        name='stencil_kernel_bind_output')
      import
      type(c_ptr), value :: kernel
      character(kind=c_char), intent(in) :: name(*)
      type(c_ptr), value :: field
      integer(c_int) :: answer
    end function

    function c_kernel_set_scalar(kernel, name, value) result(answer) bind(c, &
        name='stencil_kernel_set_scalar')
      import
      type(c_ptr), value :: kernel
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), value :: value
      integer(c_int) :: answer
    end function

    function c_kernel_rotate(kernel, older, newer) result(answer) bind(c, &
        name='stencil_kernel_rotate')
      import
      type(c_ptr), value :: kernel
      character(kind=c_char), intent(in) :: older(*)
      character(kind=c_char), intent(in) :: newer(*)
      integer(c_int) :: answer
    end function

    function c_kernel_set_dirichlet(kernel, name, component, face, value) result(answer) bind(c, &
        name='stencil_kernel_set_dirichlet')
      import
      type(c_ptr), value :: kernel
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int), value :: component
      integer(c_int), value :: face
      real(c_double), value :: value
      integer(c_int) :: answer
    end function

    function c_kernel_set_neumann(kernel, name, component, face, value) result(answer) bind(c, &
        name='stencil_kernel_set_neumann')
      import
      type(c_ptr), value :: kernel
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int), value :: component
      integer(c_int), value :: face
      real(c_double), value :: value
      integer(c_int) :: answer
    end function

    function c_kernel_set_robin(kernel, name, component, face, a, b, value) result(answer) bind(c, &
        name='stencil_kernel_set_robin')
      import
      type(c_ptr), value :: kernel
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int), value :: component
      integer(c_int), value :: face
      real(c_double), value :: a
      real(c_double), value :: b
      real(c_double), value :: value
      integer(c_int) :: answer
    end function

    function c_kernel_set_face_values(kernel, name, component, face, type, count, data) &
        result(answer) bind(c, name='stencil_kernel_set_face_values')
      import
      type(c_ptr), value :: kernel
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int), value :: component
      integer(c_int), value :: face
      integer(c_int), value :: type
      integer(c_int64_t), value :: count
      type(c_ptr), value :: data
      integer(c_int) :: answer
    end function

    function c_kernel_run(kernel, steps) result(answer) bind(c, name='stencil_kernel_run')
      import
      type(c_ptr), value :: kernel
      integer(c_int64_t), value :: steps
      integer(c_int) :: answer
    end function

    function c_kernel_steps(kernel) result(answer) bind(c, name='stencil_kernel_steps')
      import
      type(c_ptr), value :: kernel
      integer(c_int64_t) :: answer
    end function

    function c_stages_create(count, stages, time_step, solver) result(answer) bind(c, &
        name='stencil_stages_create')
      import
      integer(c_int), value :: count
      type(c_ptr), intent(in) :: stages(*)
      real(c_double), value :: time_step
      type(c_ptr), intent(out) :: solver
      integer(c_int) :: answer
    end function

    function c_stages_vary_step(solver, limit) result(answer) bind(c, &
        name='stencil_stages_vary_step')
      import
      type(c_ptr), value :: solver
      character(kind=c_char), intent(in), optional :: limit(*)
      integer(c_int) :: answer
    end function

    function c_context_create_on_node_f(spec, comm, context) result(answer) bind(c, &
        name='stencil_context_create_on_node_f')
      import
      character(kind=c_char), intent(in), optional :: spec(*)
      integer(c_int), value :: comm
      type(c_ptr), intent(out) :: context
      integer(c_int) :: answer
    end function

    function c_grid_distribute_f(grid, comm, parts) result(answer) bind(c, &
        name='stencil_grid_distribute_f')
      import
      type(c_ptr), value :: grid
      integer(c_int), value :: comm
      integer(c_int), intent(in), optional :: parts(*)
      integer(c_int) :: answer
    end function

    function c_grid_distribute_boxes_f(grid, comm, low, high) result(answer) bind(c, &
        name='stencil_grid_distribute_boxes_f')
      import
      type(c_ptr), value :: grid
      integer(c_int), value :: comm
      integer(c_int64_t), intent(in) :: low(*)
      integer(c_int64_t), intent(in) :: high(*)
      integer(c_int) :: answer
    end function

    function c_mpi_library() result(answer) bind(c, name='stencil_mpi_library')
      import
      type(c_ptr) :: answer
    end function

    function c_mpi_is_cuda_aware() result(answer) bind(c, name='stencil_mpi_is_cuda_aware')
      import
      logical(c_bool) :: answer
    end function

    function c_context_create_from_queue(queue, context) result(answer) bind(c, &
        name='stencil_context_create_from_queue')
      import
      type(c_ptr), value :: queue
      type(c_ptr), intent(out) :: context
      integer(c_int) :: answer
    end function

    function c_context_queue(context) result(answer) bind(c, name='stencil_context_queue')
      import
      type(c_ptr), value :: context
      type(c_ptr) :: answer
    end function

    function c_field_wrap(grid, type, components, layout, halo, buffer, field) result(answer) &
        bind(c, name='stencil_field_wrap')
      import
      type(c_ptr), value :: grid
      integer(c_int), value :: type
      integer(c_int), value :: components
      integer(c_int), value :: layout
      integer(c_int), value :: halo
      type(c_ptr), value :: buffer
      type(c_ptr), intent(out) :: field
      integer(c_int) :: answer
    end function

    function c_field_slabs(field) result(answer) bind(c, name='stencil_field_slabs')
      import
      type(c_ptr), value :: field
      integer(c_int) :: answer
    end function

    function c_field_get_slab(field, slab, buffer, low, high, offset, strides, component_stride) &
        result(answer) bind(c, name='stencil_field_get_slab')
      import
      type(c_ptr), value :: field
      integer(c_int), value :: slab
      type(c_ptr), intent(out) :: buffer
      integer(c_int64_t), intent(inout) :: low(*)
      integer(c_int64_t), intent(inout) :: high(*)
      integer(c_int64_t), intent(out) :: offset
      integer(c_int64_t), intent(inout) :: strides(*)
      integer(c_int64_t), intent(out) :: component_stride
      integer(c_int) :: answer
    end function

    function c_poisson_create(grid, type, solver) result(answer) bind(c, &
        name='stencil_poisson_create')
      import
      type(c_ptr), value :: grid
      integer(c_int), value :: type
      type(c_ptr), intent(out) :: solver
      integer(c_int) :: answer
    end function

    function c_poisson_set_shift(solver, shift) result(answer) bind(c, &
        name='stencil_poisson_set_shift')
      import
      type(c_ptr), value :: solver
      real(c_double), value :: shift
      integer(c_int) :: answer
    end function

    function c_poisson_set_shift_field(solver, shift) result(answer) bind(c, &
        name='stencil_poisson_set_shift_field')
      import
      type(c_ptr), value :: solver
      type(c_ptr), value :: shift
      integer(c_int) :: answer
    end function

    function c_poisson_set_coefficient(solver, coefficient) result(answer) bind(c, &
        name='stencil_poisson_set_coefficient')
      import
      type(c_ptr), value :: solver
      type(c_ptr), value :: coefficient
      integer(c_int) :: answer
    end function

    function c_poisson_set_face_coefficient(solver, coefficient) result(answer) bind(c, &
        name='stencil_poisson_set_face_coefficient')
      import
      type(c_ptr), value :: solver
      type(c_ptr), value :: coefficient
      integer(c_int) :: answer
    end function

    function c_poisson_set_mask(solver, mask) result(answer) bind(c, &
        name='stencil_poisson_set_mask')
      import
      type(c_ptr), value :: solver
      type(c_ptr), value :: mask
      integer(c_int) :: answer
    end function

    function c_poisson_set_mean_tolerance(solver, relative) result(answer) bind(c, &
        name='stencil_poisson_set_mean_tolerance')
      import
      type(c_ptr), value :: solver
      real(c_double), value :: relative
      integer(c_int) :: answer
    end function

    function c_poisson_removed_mean(solver) result(answer) bind(c, &
        name='stencil_poisson_removed_mean')
      import
      type(c_ptr), value :: solver
      real(c_double) :: answer
    end function

    function c_poisson_floating_regions(solver) result(answer) bind(c, &
        name='stencil_poisson_floating_regions')
      import
      type(c_ptr), value :: solver
      integer(c_int64_t) :: answer
    end function

    function c_poisson_set_method(solver, method) result(answer) bind(c, &
        name='stencil_poisson_set_method')
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: method
      integer(c_int) :: answer
    end function

    function c_poisson_method_used(solver) result(answer) bind(c, &
        name='stencil_poisson_method_used')
      import
      type(c_ptr), value :: solver
      integer(c_int) :: answer
    end function

    function c_poisson_set_subdomains(solver, count) result(answer) bind(c, &
        name='stencil_poisson_set_subdomains')
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: count
      integer(c_int) :: answer
    end function

    function c_poisson_set_overlap(solver, layers) result(answer) bind(c, &
        name='stencil_poisson_set_overlap')
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: layers
      integer(c_int) :: answer
    end function

    function c_poisson_set_levels(solver, levels) result(answer) bind(c, &
        name='stencil_poisson_set_levels')
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: levels
      integer(c_int) :: answer
    end function

    function c_poisson_set_local_precision(solver, type) result(answer) bind(c, &
        name='stencil_poisson_set_local_precision')
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: type
      integer(c_int) :: answer
    end function

    function c_poisson_set_scaling(solver, enabled) result(answer) bind(c, &
        name='stencil_poisson_set_scaling')
      import
      type(c_ptr), value :: solver
      logical(c_bool), value :: enabled
      integer(c_int) :: answer
    end function

    function c_poisson_set_profiling(solver, enabled) result(answer) bind(c, &
        name='stencil_poisson_set_profiling')
      import
      type(c_ptr), value :: solver
      logical(c_bool), value :: enabled
      integer(c_int) :: answer
    end function

    function c_poisson_seconds(solver, part) result(answer) bind(c, &
        name='stencil_poisson_seconds')
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: part
      real(c_double) :: answer
    end function

    function c_relaxation_create(grid, type, method, solver) result(answer) bind(c, &
        name='stencil_relaxation_create')
      import
      type(c_ptr), value :: grid
      integer(c_int), value :: type
      integer(c_int), value :: method
      type(c_ptr), intent(out) :: solver
      integer(c_int) :: answer
    end function

    function c_relaxation_set_mask(solver, mask) result(answer) bind(c, &
        name='stencil_relaxation_set_mask')
      import
      type(c_ptr), value :: solver
      type(c_ptr), value :: mask
      integer(c_int) :: answer
    end function

    function c_relaxation_set_omega(solver, omega) result(answer) bind(c, &
        name='stencil_relaxation_set_omega')
      import
      type(c_ptr), value :: solver
      real(c_double), value :: omega
      integer(c_int) :: answer
    end function

    function c_relaxation_get_omega(solver, omega) result(answer) bind(c, &
        name='stencil_relaxation_get_omega')
      import
      type(c_ptr), value :: solver
      real(c_double), intent(out) :: omega
      integer(c_int) :: answer
    end function

    function c_rock_create(solids, type, axis, solver) result(answer) bind(c, &
        name='stencil_rock_create')
      import
      type(c_ptr), value :: solids
      integer(c_int), value :: type
      integer(c_int), value :: axis
      type(c_ptr), intent(out) :: solver
      integer(c_int) :: answer
    end function

    function c_rock_set_tau(solver, tau) result(answer) bind(c, name='stencil_rock_set_tau')
      import
      type(c_ptr), value :: solver
      real(c_double), value :: tau
      integer(c_int) :: answer
    end function

    function c_rock_solve(solver) result(answer) bind(c, name='stencil_rock_solve')
      import
      type(c_ptr), value :: solver
      integer(c_int) :: answer
    end function

    function c_rock_get_permeability(solver, permeability, error) result(answer) bind(c, &
        name='stencil_rock_get_permeability')
      import
      type(c_ptr), value :: solver
      real(c_double), intent(out) :: permeability
      real(c_double), intent(out), optional :: error
      integer(c_int) :: answer
    end function

    function c_rock_get_throat(solver, width) result(answer) bind(c, &
        name='stencil_rock_get_throat')
      import
      type(c_ptr), value :: solver
      real(c_double), intent(out) :: width
      integer(c_int) :: answer
    end function

    function c_rock_get_pores(solver, pores, connected) result(answer) bind(c, &
        name='stencil_rock_get_pores')
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), intent(out), optional :: pores
      integer(c_int64_t), intent(out), optional :: connected
      integer(c_int) :: answer
    end function

    function c_rock_bytes(solver) result(answer) bind(c, name='stencil_rock_bytes')
      import
      type(c_ptr), value :: solver
      integer(c_int64_t) :: answer
    end function

    function c_rock_get_velocity(solver, velocity) result(answer) bind(c, &
        name='stencil_rock_get_velocity')
      import
      type(c_ptr), value :: solver
      type(c_ptr), value :: velocity
      integer(c_int) :: answer
    end function

    function c_rock_get_pressure(solver, pressure) result(answer) bind(c, &
        name='stencil_rock_get_pressure')
      import
      type(c_ptr), value :: solver
      type(c_ptr), value :: pressure
      integer(c_int) :: answer
    end function

    function c_version() result(answer) bind(c, name='stencil_version')
      import
      type(c_ptr) :: answer
    end function

    function c_version_at_least(major, minor) result(answer) bind(c, &
        name='stencil_version_at_least')
      import
      integer(c_int), value :: major
      integer(c_int), value :: minor
      logical(c_bool) :: answer
    end function

    function c_wave_create(displacement, velocity, speed, solver) result(answer) bind(c, &
        name='stencil_wave_create')
      import
      type(c_ptr), value :: displacement
      type(c_ptr), value :: velocity
      real(c_double), value :: speed
      type(c_ptr), intent(out) :: solver
      integer(c_int) :: answer
    end function

    function c_wave_set_speed(solver, speed) result(answer) bind(c, name='stencil_wave_set_speed')
      import
      type(c_ptr), value :: solver
      type(c_ptr), value :: speed
      integer(c_int) :: answer
    end function

    function c_wave_set_damping(solver, damping) result(answer) bind(c, &
        name='stencil_wave_set_damping')
      import
      type(c_ptr), value :: solver
      real(c_double), value :: damping
      integer(c_int) :: answer
    end function
  end interface

contains

  subroutine relay_log_callback(level, message, user) bind(c, name='')
    integer(c_int), value :: level
    type(c_ptr), value :: message
    type(c_ptr), value :: user
    character(:), allocatable :: message_text
    procedure(stencil_log_callback), pointer :: callback
    call from_c(message, message_text)
    call c_f_procpointer(transfer(user, c_null_funptr), callback)
    call callback(level, message_text)
  end subroutine

  function relay_progress_callback(done, user) result(answer) bind(c, name='')
    real(c_double), value :: done
    type(c_ptr), value :: user
    logical(c_bool) :: answer
    procedure(stencil_progress_callback), pointer :: callback
    call c_f_procpointer(transfer(user, c_null_funptr), callback)
    answer = logical(callback(done))
  end function

  function relay_relief_callback(columns, x, rows, y, cell, depth, surface, user) result(answer) &
      bind(c, name='')
    integer(c_int64_t), value :: columns
    real(c_double), intent(in) :: x(*)
    integer(c_int64_t), value :: rows
    real(c_double), intent(in) :: y(*)
    real(c_double), value :: cell
    real(c_double), intent(inout) :: depth(*)
    real(c_double), intent(inout) :: surface(*)
    type(c_ptr), value :: user
    integer(c_int) :: answer
    procedure(stencil_relief_callback), pointer :: callback
    call c_f_procpointer(transfer(user, c_null_funptr), callback)
    answer = callback(columns, x, rows, y, cell, depth, surface)
  end function

  subroutine relay_monitor_callback(iteration, residual, user) bind(c, name='')
    integer(c_int64_t), value :: iteration
    real(c_double), value :: residual
    type(c_ptr), value :: user
    procedure(stencil_monitor_callback), pointer :: callback
    call c_f_procpointer(transfer(user, c_null_funptr), callback)
    call callback(iteration, residual)
  end subroutine

  function stencil_status_name(status) result(answer)
    integer(c_int), intent(in) :: status
    character(:), allocatable :: answer
    call from_c(c_status_name(status), answer)
  end function

  function stencil_last_error() result(answer)
    character(:), allocatable :: answer
    call from_c(c_last_error(), answer)
  end function

  function stencil_set_last_error(status, message) result(answer)
    integer(c_int), intent(in) :: status
    character(*), intent(in) :: message
    integer(c_int) :: answer
    answer = c_set_last_error(status, trim(message)//c_null_char)
  end function

  function stencil_device_get_count(count) result(answer)
    integer(c_int), intent(out) :: count
    integer(c_int) :: answer
    answer = c_device_get_count(count)
  end function

  function stencil_device_describe(index, device) result(answer)
    integer(c_int), intent(in) :: index
    type(stencil_device), intent(out) :: device
    integer(c_int) :: answer
    answer = c_device_describe(index, device%handle)
  end function

  subroutine stencil_device_destroy(device)
    type(stencil_device), intent(inout) :: device
    call c_device_destroy(device%handle)
    device%handle = c_null_ptr
  end subroutine

  function stencil_device_name(device) result(answer)
    type(stencil_device), intent(in) :: device
    character(:), allocatable :: answer
    call from_c(c_device_name(device%handle), answer)
  end function

  function stencil_device_platform(device) result(answer)
    type(stencil_device), intent(in) :: device
    character(:), allocatable :: answer
    call from_c(c_device_platform(device%handle), answer)
  end function

  function stencil_device_driver(device) result(answer)
    type(stencil_device), intent(in) :: device
    character(:), allocatable :: answer
    call from_c(c_device_driver(device%handle), answer)
  end function

  function stencil_device_hardware(device) result(answer)
    type(stencil_device), intent(in) :: device
    integer(c_int) :: answer
    answer = c_device_hardware(device%handle)
  end function

  function stencil_device_has_f64(device) result(answer)
    type(stencil_device), intent(in) :: device
    logical :: answer
    answer = logical(c_device_has_f64(device%handle))
  end function

  function stencil_device_compute_units(device) result(answer)
    type(stencil_device), intent(in) :: device
    integer(c_int) :: answer
    answer = c_device_compute_units(device%handle)
  end function

  function stencil_device_memory(device) result(answer)
    type(stencil_device), intent(in) :: device
    integer(c_int64_t) :: answer
    answer = c_device_memory(device%handle)
  end function

  function stencil_device_max_allocation(device) result(answer)
    type(stencil_device), intent(in) :: device
    integer(c_int64_t) :: answer
    answer = c_device_max_allocation(device%handle)
  end function

  function stencil_context_create(spec, context) result(answer)
    character(*), intent(in), optional :: spec
    type(stencil_context), intent(out) :: context
    integer(c_int) :: answer
    character(kind=c_char), allocatable :: spec_c(:)
    call to_c(spec, spec_c)
    answer = c_context_create(spec_c, context%handle)
  end function

  subroutine stencil_context_destroy(context)
    type(stencil_context), intent(inout) :: context
    call c_context_destroy(context%handle)
    context%handle = c_null_ptr
  end subroutine

  function stencil_context_device(context) result(answer)
    type(stencil_context), intent(in) :: context
    type(stencil_device) :: answer
    answer%handle = c_context_device(context%handle)
  end function

  function stencil_context_finish(context) result(answer)
    type(stencil_context), intent(in) :: context
    integer(c_int) :: answer
    answer = c_context_finish(context%handle)
  end function

  function stencil_context_memory_held(context) result(answer)
    type(stencil_context), intent(in) :: context
    integer(c_int64_t) :: answer
    answer = c_context_memory_held(context%handle)
  end function

  function stencil_context_set_log(context, callback) result(answer)
    type(stencil_context), intent(in) :: context
    procedure(stencil_log_callback), optional :: callback
    integer(c_int) :: answer
    type(c_funptr) :: callback_c
    type(c_ptr) :: user
    callback_c = c_null_funptr
    user = c_null_ptr
    if (present(callback)) callback_c = c_funloc(relay_log_callback)
    if (present(callback)) user = transfer(c_funloc(callback), user)
    answer = c_context_set_log(context%handle, callback_c, user)
  end function

  function stencil_context_set_allow_unresolved(context, allowed) result(answer)
    type(stencil_context), intent(in) :: context
    logical, intent(in) :: allowed
    integer(c_int) :: answer
    answer = c_context_set_allow_unresolved(context%handle, logical(allowed, c_bool))
  end function

  function stencil_context_set_cache(context, directory) result(answer)
    type(stencil_context), intent(in) :: context
    character(*), intent(in), optional :: directory
    integer(c_int) :: answer
    character(kind=c_char), allocatable :: directory_c(:)
    call to_c(directory, directory_c)
    answer = c_context_set_cache(context%handle, directory_c)
  end function

  function stencil_context_set_profiling(context, enabled) result(answer)
    type(stencil_context), intent(in) :: context
    logical, intent(in) :: enabled
    integer(c_int) :: answer
    answer = c_context_set_profiling(context%handle, logical(enabled, c_bool))
  end function

  function stencil_context_get_seconds(context, timer, seconds) result(answer)
    type(stencil_context), intent(in) :: context
    integer(c_int), intent(in) :: timer
    real(c_double), intent(out) :: seconds
    integer(c_int) :: answer
    answer = c_context_get_seconds(context%handle, timer, seconds)
  end function

  function stencil_context_set_mapping(context, mapping) result(answer)
    type(stencil_context), intent(in) :: context
    integer(c_int), intent(in) :: mapping
    integer(c_int) :: answer
    answer = c_context_set_mapping(context%handle, mapping)
  end function

  function stencil_context_mapping(context) result(answer)
    type(stencil_context), intent(in) :: context
    integer(c_int) :: answer
    answer = c_context_mapping(context%handle)
  end function

  function stencil_context_set_blocking(context, steps, rows) result(answer)
    type(stencil_context), intent(in) :: context
    integer(c_int), intent(in) :: steps
    integer(c_int64_t), intent(in) :: rows
    integer(c_int) :: answer
    answer = c_context_set_blocking(context%handle, steps, rows)
  end function

  function stencil_context_set_tuning(context, enabled) result(answer)
    type(stencil_context), intent(in) :: context
    logical, intent(in) :: enabled
    integer(c_int) :: answer
    answer = c_context_set_tuning(context%handle, logical(enabled, c_bool))
  end function

  function stencil_context_set_allocation_limit(context, bytes) result(answer)
    type(stencil_context), intent(in) :: context
    integer(c_int64_t), intent(in) :: bytes
    integer(c_int) :: answer
    answer = c_context_set_allocation_limit(context%handle, bytes)
  end function

  function stencil_grid_create(context, axes, size, spacing, grid) result(answer)
    type(stencil_context), intent(in) :: context
    integer(c_int), intent(in) :: axes
    integer(c_int64_t), intent(in) :: size(*)
    real(c_double), intent(in), optional :: spacing(*)
    type(stencil_grid), intent(out) :: grid
    integer(c_int) :: answer
    answer = c_grid_create(context%handle, axes, size, spacing, grid%handle)
  end function

  subroutine stencil_grid_destroy(grid)
    type(stencil_grid), intent(inout) :: grid
    call c_grid_destroy(grid%handle)
    grid%handle = c_null_ptr
  end subroutine

  function stencil_grid_retain(grid) result(answer)
    type(stencil_grid), intent(in) :: grid
    type(stencil_grid) :: answer
    answer%handle = c_grid_retain(grid%handle)
  end function

  function stencil_grid_set_origin(grid, origin) result(answer)
    type(stencil_grid), intent(in) :: grid
    real(c_double), intent(in) :: origin(*)
    integer(c_int) :: answer
    answer = c_grid_set_origin(grid%handle, origin)
  end function

  function stencil_grid_set_centring(grid, centring) result(answer)
    type(stencil_grid), intent(in) :: grid
    integer(c_int), intent(in) :: centring
    integer(c_int) :: answer
    answer = c_grid_set_centring(grid%handle, centring)
  end function

  function stencil_grid_set_periodic(grid, axis, periodic) result(answer)
    type(stencil_grid), intent(in) :: grid
    integer(c_int), intent(in) :: axis
    logical, intent(in) :: periodic
    integer(c_int) :: answer
    answer = c_grid_set_periodic(grid%handle, axis, logical(periodic, c_bool))
  end function

  function stencil_grid_set_coordinates(grid, axis, coordinates) result(answer)
    type(stencil_grid), intent(in) :: grid
    integer(c_int), intent(in) :: axis
    real(c_double), intent(in), contiguous, target :: coordinates(..)
    integer(c_int) :: answer
    answer = c_grid_set_coordinates(grid%handle, axis, common_size([size_of(coordinates)]), &
        address_of(coordinates))
  end function

  function stencil_grid_refine(grid, low, high, ratio, fine) result(answer)
    type(stencil_grid), intent(in) :: grid
    integer(c_int64_t), intent(in) :: low(*)
    integer(c_int64_t), intent(in) :: high(*)
    integer(c_int), intent(in) :: ratio
    type(stencil_grid), intent(out) :: fine
    integer(c_int) :: answer
    answer = c_grid_refine(grid%handle, low, high, ratio, fine%handle)
  end function

  function stencil_grid_context(grid) result(answer)
    type(stencil_grid), intent(in) :: grid
    type(stencil_context) :: answer
    answer%handle = c_grid_context(grid%handle)
  end function

  function stencil_grid_axes(grid) result(answer)
    type(stencil_grid), intent(in) :: grid
    integer(c_int) :: answer
    answer = c_grid_axes(grid%handle)
  end function

  function stencil_grid_centring(grid) result(answer)
    type(stencil_grid), intent(in) :: grid
    integer(c_int) :: answer
    answer = c_grid_centring(grid%handle)
  end function

  function stencil_grid_size(grid, axis) result(answer)
    type(stencil_grid), intent(in) :: grid
    integer(c_int), intent(in) :: axis
    integer(c_int64_t) :: answer
    answer = c_grid_size(grid%handle, axis)
  end function

  function stencil_grid_spacing(grid, axis) result(answer)
    type(stencil_grid), intent(in) :: grid
    integer(c_int), intent(in) :: axis
    real(c_double) :: answer
    answer = c_grid_spacing(grid%handle, axis)
  end function

  function stencil_grid_is_periodic(grid, axis) result(answer)
    type(stencil_grid), intent(in) :: grid
    integer(c_int), intent(in) :: axis
    logical :: answer
    answer = logical(c_grid_is_periodic(grid%handle, axis))
  end function

  function stencil_grid_coordinate(grid, axis, index) result(answer)
    type(stencil_grid), intent(in) :: grid
    integer(c_int), intent(in) :: axis
    integer(c_int64_t), intent(in) :: index
    real(c_double) :: answer
    answer = c_grid_coordinate(grid%handle, axis, index)
  end function

  function stencil_grid_is_uneven(grid, axis) result(answer)
    type(stencil_grid), intent(in) :: grid
    integer(c_int), intent(in) :: axis
    logical :: answer
    answer = logical(c_grid_is_uneven(grid%handle, axis))
  end function

  function stencil_grid_width(grid, axis, index) result(answer)
    type(stencil_grid), intent(in) :: grid
    integer(c_int), intent(in) :: axis
    integer(c_int64_t), intent(in) :: index
    real(c_double) :: answer
    answer = c_grid_width(grid%handle, axis, index)
  end function

  function stencil_grid_rank(grid) result(answer)
    type(stencil_grid), intent(in) :: grid
    integer(c_int) :: answer
    answer = c_grid_rank(grid%handle)
  end function

  function stencil_grid_ranks(grid) result(answer)
    type(stencil_grid), intent(in) :: grid
    integer(c_int) :: answer
    answer = c_grid_ranks(grid%handle)
  end function

  function stencil_grid_get_box(grid, rank, low, high) result(answer)
    type(stencil_grid), intent(in) :: grid
    integer(c_int), intent(in) :: rank
    integer(c_int64_t), intent(inout) :: low(*)
    integer(c_int64_t), intent(inout) :: high(*)
    integer(c_int) :: answer
    answer = c_grid_get_box(grid%handle, rank, low, high)
  end function

  function stencil_grid_agree(grid, status) result(answer)
    type(stencil_grid), intent(in) :: grid
    integer(c_int), intent(in) :: status
    integer(c_int) :: answer
    answer = c_grid_agree(grid%handle, status)
  end function

  function stencil_grid_broadcast(grid, root, bytes, data) result(answer)
    type(stencil_grid), intent(in) :: grid
    integer(c_int), intent(in) :: root
    integer(c_int64_t), intent(in) :: bytes
    type(*), intent(inout), contiguous, target :: data(..)
    integer(c_int) :: answer
    answer = c_grid_broadcast(grid%handle, root, bytes, address_of(data))
  end function

  function stencil_grid_set_transport(grid, transport) result(answer)
    type(stencil_grid), intent(in) :: grid
    integer(c_int), intent(in) :: transport
    integer(c_int) :: answer
    answer = c_grid_set_transport(grid%handle, transport)
  end function

  function stencil_grid_transport(grid) result(answer)
    type(stencil_grid), intent(in) :: grid
    integer(c_int) :: answer
    answer = c_grid_transport(grid%handle)
  end function

  function stencil_field_create(grid, type, components, layout, field) result(answer)
    type(stencil_grid), intent(in) :: grid
    integer(c_int), intent(in) :: type
    integer(c_int), intent(in) :: components
    integer(c_int), intent(in) :: layout
    type(stencil_field), intent(out) :: field
    integer(c_int) :: answer
    answer = c_field_create(grid%handle, type, components, layout, field%handle)
  end function

  subroutine stencil_field_destroy(field)
    type(stencil_field), intent(inout) :: field
    call c_field_destroy(field%handle)
    field%handle = c_null_ptr
  end subroutine

  function stencil_field_set_layout(field, layout) result(answer)
    type(stencil_field), intent(in) :: field
    integer(c_int), intent(in) :: layout
    integer(c_int) :: answer
    answer = c_field_set_layout(field%handle, layout)
  end function

  function stencil_field_set_row_layout(field, rows) result(answer)
    type(stencil_field), intent(in) :: field
    integer(c_int), intent(in) :: rows
    integer(c_int) :: answer
    answer = c_field_set_row_layout(field%handle, rows)
  end function

  function stencil_field_set_halo(field, width) result(answer)
    type(stencil_field), intent(in) :: field
    integer(c_int), intent(in) :: width
    integer(c_int) :: answer
    answer = c_field_set_halo(field%handle, width)
  end function

  function stencil_field_grid(field) result(answer)
    type(stencil_field), intent(in) :: field
    type(stencil_grid) :: answer
    answer%handle = c_field_grid(field%handle)
  end function

  function stencil_field_type(field) result(answer)
    type(stencil_field), intent(in) :: field
    integer(c_int) :: answer
    answer = c_field_type(field%handle)
  end function

  function stencil_field_components(field) result(answer)
    type(stencil_field), intent(in) :: field
    integer(c_int) :: answer
    answer = c_field_components(field%handle)
  end function

  function stencil_field_layout(field) result(answer)
    type(stencil_field), intent(in) :: field
    integer(c_int) :: answer
    answer = c_field_layout(field%handle)
  end function

  function stencil_field_row_layout(field) result(answer)
    type(stencil_field), intent(in) :: field
    integer(c_int) :: answer
    answer = c_field_row_layout(field%handle)
  end function

  function stencil_field_halo(field) result(answer)
    type(stencil_field), intent(in) :: field
    integer(c_int) :: answer
    answer = c_field_halo(field%handle)
  end function

  function field_write_f32(field, component, data) result(answer)
    type(stencil_field), intent(in) :: field
    integer(c_int), intent(in) :: component
    real(c_float), intent(in), contiguous, target :: data(..)
    integer(c_int) :: answer
    answer = c_field_write(field%handle, component, STENCIL_F32, common_size([size_of(data)]), &
        address_of(data))
  end function

  function field_write_f64(field, component, data) result(answer)
    type(stencil_field), intent(in) :: field
    integer(c_int), intent(in) :: component
    real(c_double), intent(in), contiguous, target :: data(..)
    integer(c_int) :: answer
    answer = c_field_write(field%handle, component, STENCIL_F64, common_size([size_of(data)]), &
        address_of(data))
  end function

  function field_write_u8(field, component, data) result(answer)
    type(stencil_field), intent(in) :: field
    integer(c_int), intent(in) :: component
    integer(c_int8_t), intent(in), contiguous, target :: data(..)
    integer(c_int) :: answer
    answer = c_field_write(field%handle, component, STENCIL_U8, common_size([size_of(data)]), &
        address_of(data))
  end function

  function field_read_f32(field, component, data) result(answer)
    type(stencil_field), intent(in) :: field
    integer(c_int), intent(in) :: component
    real(c_float), intent(inout), contiguous, target :: data(..)
    integer(c_int) :: answer
    answer = c_field_read(field%handle, component, STENCIL_F32, common_size([size_of(data)]), &
        address_of(data))
  end function

  function field_read_f64(field, component, data) result(answer)
    type(stencil_field), intent(in) :: field
    integer(c_int), intent(in) :: component
    real(c_double), intent(inout), contiguous, target :: data(..)
    integer(c_int) :: answer
    answer = c_field_read(field%handle, component, STENCIL_F64, common_size([size_of(data)]), &
        address_of(data))
  end function

  function field_read_u8(field, component, data) result(answer)
    type(stencil_field), intent(in) :: field
    integer(c_int), intent(in) :: component
    integer(c_int8_t), intent(inout), contiguous, target :: data(..)
    integer(c_int) :: answer
    answer = c_field_read(field%handle, component, STENCIL_U8, common_size([size_of(data)]), &
        address_of(data))
  end function

  function field_write_box_f32(field, component, low, high, strides, data) result(answer)
    type(stencil_field), intent(in) :: field
    integer(c_int), intent(in) :: component
    integer(c_int64_t), intent(in) :: low(*)
    integer(c_int64_t), intent(in) :: high(*)
    integer(c_int64_t), intent(in), optional :: strides(*)
    real(c_float), intent(in), contiguous, target :: data(..)
    integer(c_int) :: answer
    answer = c_field_write_box(field%handle, component, low, high, strides, STENCIL_F32, &
        common_size([size_of(data)]), address_of(data))
  end function

  function field_write_box_f64(field, component, low, high, strides, data) result(answer)
    type(stencil_field), intent(in) :: field
    integer(c_int), intent(in) :: component
    integer(c_int64_t), intent(in) :: low(*)
    integer(c_int64_t), intent(in) :: high(*)
    integer(c_int64_t), intent(in), optional :: strides(*)
    real(c_double), intent(in), contiguous, target :: data(..)
    integer(c_int) :: answer
    answer = c_field_write_box(field%handle, component, low, high, strides, STENCIL_F64, &
        common_size([size_of(data)]), address_of(data))
  end function

  function field_write_box_u8(field, component, low, high, strides, data) result(answer)
    type(stencil_field), intent(in) :: field
    integer(c_int), intent(in) :: component
    integer(c_int64_t), intent(in) :: low(*)
    integer(c_int64_t), intent(in) :: high(*)
    integer(c_int64_t), intent(in), optional :: strides(*)
    integer(c_int8_t), intent(in), contiguous, target :: data(..)
    integer(c_int) :: answer
    answer = c_field_write_box(field%handle, component, low, high, strides, STENCIL_U8, &
        common_size([size_of(data)]), address_of(data))
  end function

  function field_read_box_f32(field, component, low, high, strides, data) result(answer)
    type(stencil_field), intent(in) :: field
    integer(c_int), intent(in) :: component
    integer(c_int64_t), intent(in) :: low(*)
    integer(c_int64_t), intent(in) :: high(*)
    integer(c_int64_t), intent(in), optional :: strides(*)
    real(c_float), intent(inout), contiguous, target :: data(..)
    integer(c_int) :: answer
    answer = c_field_read_box(field%handle, component, low, high, strides, STENCIL_F32, &
        common_size([size_of(data)]), address_of(data))
  end function

  function field_read_box_f64(field, component, low, high, strides, data) result(answer)
    type(stencil_field), intent(in) :: field
    integer(c_int), intent(in) :: component
    integer(c_int64_t), intent(in) :: low(*)
    integer(c_int64_t), intent(in) :: high(*)
    integer(c_int64_t), intent(in), optional :: strides(*)
    real(c_double), intent(inout), contiguous, target :: data(..)
    integer(c_int) :: answer
    answer = c_field_read_box(field%handle, component, low, high, strides, STENCIL_F64, &
        common_size([size_of(data)]), address_of(data))
  end function

  function field_read_box_u8(field, component, low, high, strides, data) result(answer)
    type(stencil_field), intent(in) :: field
    integer(c_int), intent(in) :: component
    integer(c_int64_t), intent(in) :: low(*)
    integer(c_int64_t), intent(in) :: high(*)
    integer(c_int64_t), intent(in), optional :: strides(*)
    integer(c_int8_t), intent(inout), contiguous, target :: data(..)
    integer(c_int) :: answer
    answer = c_field_read_box(field%handle, component, low, high, strides, STENCIL_U8, &
        common_size([size_of(data)]), address_of(data))
  end function

  function field_gather_f32(field, component, low, high, root, data) result(answer)
    type(stencil_field), intent(in) :: field
    integer(c_int), intent(in) :: component
    integer(c_int64_t), intent(in) :: low(*)
    integer(c_int64_t), intent(in) :: high(*)
    integer(c_int), intent(in) :: root
    real(c_float), intent(inout), contiguous, target :: data(..)
    integer(c_int) :: answer
    answer = c_field_gather(field%handle, component, low, high, root, STENCIL_F32, &
        common_size([size_of(data)]), address_of(data))
  end function

  function field_gather_f64(field, component, low, high, root, data) result(answer)
    type(stencil_field), intent(in) :: field
    integer(c_int), intent(in) :: component
    integer(c_int64_t), intent(in) :: low(*)
    integer(c_int64_t), intent(in) :: high(*)
    integer(c_int), intent(in) :: root
    real(c_double), intent(inout), contiguous, target :: data(..)
    integer(c_int) :: answer
    answer = c_field_gather(field%handle, component, low, high, root, STENCIL_F64, &
        common_size([size_of(data)]), address_of(data))
  end function

  function field_gather_u8(field, component, low, high, root, data) result(answer)
    type(stencil_field), intent(in) :: field
    integer(c_int), intent(in) :: component
    integer(c_int64_t), intent(in) :: low(*)
    integer(c_int64_t), intent(in) :: high(*)
    integer(c_int), intent(in) :: root
    integer(c_int8_t), intent(inout), contiguous, target :: data(..)
    integer(c_int) :: answer
    answer = c_field_gather(field%handle, component, low, high, root, STENCIL_U8, &
        common_size([size_of(data)]), address_of(data))
  end function

  function field_scatter_f32(field, component, low, high, root, data) result(answer)
    type(stencil_field), intent(in) :: field
    integer(c_int), intent(in) :: component
    integer(c_int64_t), intent(in) :: low(*)
    integer(c_int64_t), intent(in) :: high(*)
    integer(c_int), intent(in) :: root
    real(c_float), intent(in), contiguous, target :: data(..)
    integer(c_int) :: answer
    answer = c_field_scatter(field%handle, component, low, high, root, STENCIL_F32, &
        common_size([size_of(data)]), address_of(data))
  end function

  function field_scatter_f64(field, component, low, high, root, data) result(answer)
    type(stencil_field), intent(in) :: field
    integer(c_int), intent(in) :: component
    integer(c_int64_t), intent(in) :: low(*)
    integer(c_int64_t), intent(in) :: high(*)
    integer(c_int), intent(in) :: root
    real(c_double), intent(in), contiguous, target :: data(..)
    integer(c_int) :: answer
    answer = c_field_scatter(field%handle, component, low, high, root, STENCIL_F64, &
        common_size([size_of(data)]), address_of(data))
  end function

  function field_scatter_u8(field, component, low, high, root, data) result(answer)
    type(stencil_field), intent(in) :: field
    integer(c_int), intent(in) :: component
    integer(c_int64_t), intent(in) :: low(*)
    integer(c_int64_t), intent(in) :: high(*)
    integer(c_int), intent(in) :: root
    integer(c_int8_t), intent(in), contiguous, target :: data(..)
    integer(c_int) :: answer
    answer = c_field_scatter(field%handle, component, low, high, root, STENCIL_U8, &
        common_size([size_of(data)]), address_of(data))
  end function

  function stencil_field_probe(field, component, index, value) result(answer)
    type(stencil_field), intent(in) :: field
    integer(c_int), intent(in) :: component
    integer(c_int64_t), intent(in) :: index(*)
    real(c_double), intent(out) :: value
    integer(c_int) :: answer
    answer = c_field_probe(field%handle, component, index, value)
  end function

  function stencil_field_interpolate(field, component, positions, values) result(answer)
    type(stencil_field), intent(in) :: field
    integer(c_int), intent(in) :: component
    real(c_double), intent(in), contiguous, target :: positions(..)
    real(c_double), intent(inout), contiguous, target :: values(..)
    integer(c_int) :: answer
    answer = c_field_interpolate(field%handle, component, common_size([size_of(positions), &
        size_of(values)]), address_of(positions), address_of(values))
  end function

  function stencil_field_fill(field, component, value) result(answer)
    type(stencil_field), intent(in) :: field
    integer(c_int), intent(in) :: component
    real(c_double), intent(in) :: value
    integer(c_int) :: answer
    answer = c_field_fill(field%handle, component, value)
  end function

  function stencil_field_copy(to, from) result(answer)
    type(stencil_field), intent(in) :: to
    type(stencil_field), intent(in) :: from
    integer(c_int) :: answer
    answer = c_field_copy(to%handle, from%handle)
  end function

  function stencil_field_scale(field, component, a) result(answer)
    type(stencil_field), intent(in) :: field
    integer(c_int), intent(in) :: component
    real(c_double), intent(in) :: a
    integer(c_int) :: answer
    answer = c_field_scale(field%handle, component, a)
  end function

  function stencil_field_axpy(y, component, a, x) result(answer)
    type(stencil_field), intent(in) :: y
    integer(c_int), intent(in) :: component
    real(c_double), intent(in) :: a
    type(stencil_field), intent(in) :: x
    integer(c_int) :: answer
    answer = c_field_axpy(y%handle, component, a, x%handle)
  end function

  function stencil_field_exchange_begin(field) result(answer)
    type(stencil_field), intent(in) :: field
    integer(c_int) :: answer
    answer = c_field_exchange_begin(field%handle)
  end function

  function stencil_field_exchange_end(field) result(answer)
    type(stencil_field), intent(in) :: field
    integer(c_int) :: answer
    answer = c_field_exchange_end(field%handle)
  end function

  function stencil_field_reduce(field, component, reduction, result) result(answer)
    type(stencil_field), intent(in) :: field
    integer(c_int), intent(in) :: component
    integer(c_int), intent(in) :: reduction
    real(c_double), intent(out) :: result
    integer(c_int) :: answer
    answer = c_field_reduce(field%handle, component, reduction, result)
  end function

  function stencil_field_dot(a, b, component, result) result(answer)
    type(stencil_field), intent(in) :: a
    type(stencil_field), intent(in) :: b
    integer(c_int), intent(in) :: component
    real(c_double), intent(out) :: result
    integer(c_int) :: answer
    answer = c_field_dot(a%handle, b%handle, component, result)
  end function

  function stencil_field_checksum(field, checksum) result(answer)
    type(stencil_field), intent(in) :: field
    integer(c_int64_t), intent(out) :: checksum
    integer(c_int) :: answer
    answer = c_field_checksum(field%handle, checksum)
  end function

  function stencil_field_fill_closed_pores(solids, axis, label, pores, connected) result(answer)
    type(stencil_field), intent(in) :: solids
    integer(c_int), intent(in) :: axis
    integer(c_int), intent(in) :: label
    integer(c_int64_t), intent(out), optional :: pores
    integer(c_int64_t), intent(out), optional :: connected
    integer(c_int) :: answer
    answer = c_field_fill_closed_pores(solids%handle, axis, label, pores, connected)
  end function

  subroutine stencil_solver_destroy(solver)
    type(stencil_solver), intent(inout) :: solver
    call c_solver_destroy(solver%handle)
    solver%handle = c_null_ptr
  end subroutine

  function stencil_solver_name(solver) result(answer)
    type(stencil_solver), intent(in) :: solver
    character(:), allocatable :: answer
    call from_c(c_solver_name(solver%handle), answer)
  end function

  function stencil_solver_grid(solver) result(answer)
    type(stencil_solver), intent(in) :: solver
    type(stencil_grid) :: answer
    answer%handle = c_solver_grid(solver%handle)
  end function

  function stencil_solver_nest(solver, index) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: index
    type(stencil_solver) :: answer
    answer%handle = c_solver_nest(solver%handle, index)
  end function

  function stencil_solver_set_wall(solver, face) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: face
    integer(c_int) :: answer
    answer = c_solver_set_wall(solver%handle, face)
  end function

  function stencil_solver_set_open(solver, face, absorbing_cells) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: face
    integer(c_int64_t), intent(in) :: absorbing_cells
    integer(c_int) :: answer
    answer = c_solver_set_open(solver%handle, face, absorbing_cells)
  end function

  function stencil_solver_set_time_step(solver, seconds) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double), intent(in) :: seconds
    integer(c_int) :: answer
    answer = c_solver_set_time_step(solver%handle, seconds)
  end function

  function stencil_solver_get_time_step(solver, seconds) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double), intent(out) :: seconds
    integer(c_int) :: answer
    answer = c_solver_get_time_step(solver%handle, seconds)
  end function

  function stencil_solver_get_time_step_limit(solver, seconds) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double), intent(out) :: seconds
    integer(c_int) :: answer
    answer = c_solver_get_time_step_limit(solver%handle, seconds)
  end function

  function stencil_solver_advance(solver, steps) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int64_t), intent(in) :: steps
    integer(c_int) :: answer
    answer = c_solver_advance(solver%handle, steps)
  end function

  function stencil_solver_advance_to(solver, seconds) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double), intent(in) :: seconds
    integer(c_int) :: answer
    answer = c_solver_advance_to(solver%handle, seconds)
  end function

  function stencil_solver_has_free_step(solver) result(answer)
    type(stencil_solver), intent(in) :: solver
    logical :: answer
    answer = logical(c_solver_has_free_step(solver%handle))
  end function

  function stencil_solver_set_progress(solver, callback) result(answer)
    type(stencil_solver), intent(in) :: solver
    procedure(stencil_progress_callback), optional :: callback
    integer(c_int) :: answer
    type(c_funptr) :: callback_c
    type(c_ptr) :: user
    callback_c = c_null_funptr
    user = c_null_ptr
    if (present(callback)) callback_c = c_funloc(relay_progress_callback)
    if (present(callback)) user = transfer(c_funloc(callback), user)
    answer = c_solver_set_progress(solver%handle, callback_c, user)
  end function

  function stencil_solver_finish(solver) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int) :: answer
    answer = c_solver_finish(solver%handle)
  end function

  function stencil_solver_steps(solver) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int64_t) :: answer
    answer = c_solver_steps(solver%handle)
  end function

  function stencil_solver_time(solver) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double) :: answer
    answer = c_solver_time(solver%handle)
  end function

  function stencil_solver_get_field(solver, name, field) result(answer)
    type(stencil_solver), intent(in) :: solver
    character(*), intent(in) :: name
    type(stencil_field), intent(out) :: field
    integer(c_int) :: answer
    answer = c_solver_get_field(solver%handle, trim(name)//c_null_char, field%handle)
  end function

  function stencil_solver_add_gauge(solver, name, component, position, gauge) result(answer)
    type(stencil_solver), intent(in) :: solver
    character(*), intent(in) :: name
    integer(c_int), intent(in) :: component
    real(c_double), intent(in) :: position(*)
    integer(c_int), intent(out), optional :: gauge
    integer(c_int) :: answer
    answer = c_solver_add_gauge(solver%handle, trim(name)//c_null_char, component, position, &
        gauge)
  end function

  function stencil_solver_set_gauge_interval(solver, seconds) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double), intent(in) :: seconds
    integer(c_int) :: answer
    answer = c_solver_set_gauge_interval(solver%handle, seconds)
  end function

  function stencil_solver_gauge_interval(solver) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double) :: answer
    answer = c_solver_gauge_interval(solver%handle)
  end function

  function stencil_solver_records(solver) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int) :: answer
    answer = c_solver_records(solver%handle)
  end function

  function stencil_solver_samples(solver) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int64_t) :: answer
    answer = c_solver_samples(solver%handle)
  end function

  function stencil_solver_read_record(solver, record, first, samples) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: record
    integer(c_int64_t), intent(in) :: first
    real(c_double), intent(inout), contiguous, target :: samples(..)
    integer(c_int) :: answer
    answer = c_solver_read_record(solver%handle, record, first, common_size([size_of(samples)]), &
        address_of(samples))
  end function

  function stencil_solver_read_sample_times(solver, first, seconds) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int64_t), intent(in) :: first
    real(c_double), intent(inout), contiguous, target :: seconds(..)
    integer(c_int) :: answer
    answer = c_solver_read_sample_times(solver%handle, first, common_size([size_of(seconds)]), &
        address_of(seconds))
  end function

  function stencil_solver_state_name(solver, index) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: index
    character(:), allocatable :: answer
    call from_c(c_solver_state_name(solver%handle, index), answer)
  end function

  function stencil_solver_checksum(solver, checksum) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int64_t), intent(out) :: checksum
    integer(c_int) :: answer
    answer = c_solver_checksum(solver%handle, checksum)
  end function

  function stencil_acoustic_create(velocity, solver) result(answer)
    type(stencil_field), intent(in) :: velocity
    type(stencil_solver), intent(out) :: solver
    integer(c_int) :: answer
    answer = c_acoustic_create(velocity%handle, solver%handle)
  end function

  function stencil_acoustic_set_order(solver, order) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: order
    integer(c_int) :: answer
    answer = c_acoustic_set_order(solver%handle, order)
  end function

  function stencil_acoustic_set_density(solver, density) result(answer)
    type(stencil_solver), intent(in) :: solver
    type(stencil_field), intent(in), optional :: density
    integer(c_int) :: answer
    type(c_ptr) :: density_c
    density_c = c_null_ptr
    if (present(density)) density_c = density%handle
    answer = c_acoustic_set_density(solver%handle, density_c)
  end function

  function stencil_acoustic_set_free_surface(solver, face) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: face
    integer(c_int) :: answer
    answer = c_acoustic_set_free_surface(solver%handle, face)
  end function

  function stencil_acoustic_set_grazing_layers(solver, enabled) result(answer)
    type(stencil_solver), intent(in) :: solver
    logical, intent(in) :: enabled
    integer(c_int) :: answer
    answer = c_acoustic_set_grazing_layers(solver%handle, logical(enabled, c_bool))
  end function

  function stencil_acoustic_has_grazing_layers(solver) result(answer)
    type(stencil_solver), intent(in) :: solver
    logical :: answer
    answer = logical(c_acoustic_has_grazing_layers(solver%handle))
  end function

  function stencil_acoustic_set_frequency(solver, hertz) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double), intent(in) :: hertz
    integer(c_int) :: answer
    answer = c_acoustic_set_frequency(solver%handle, hertz)
  end function

  function stencil_acoustic_get_frequency(solver, hertz) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double), intent(out) :: hertz
    integer(c_int) :: answer
    answer = c_acoustic_get_frequency(solver%handle, hertz)
  end function

  function stencil_acoustic_set_keep_dispersion(solver, keeps) result(answer)
    type(stencil_solver), intent(in) :: solver
    logical, intent(in) :: keeps
    integer(c_int) :: answer
    answer = c_acoustic_set_keep_dispersion(solver%handle, logical(keeps, c_bool))
  end function

  function stencil_acoustic_add_ricker(solver, position, hertz, amplitude) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double), intent(in) :: position(*)
    real(c_double), intent(in) :: hertz
    real(c_double), intent(in) :: amplitude
    integer(c_int) :: answer
    answer = c_acoustic_add_ricker(solver%handle, position, hertz, amplitude)
  end function

  function stencil_acoustic_add_source(solver, position, interval, samples) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double), intent(in) :: position(*)
    real(c_double), intent(in) :: interval
    real(c_double), intent(in), contiguous, target :: samples(..)
    integer(c_int) :: answer
    answer = c_acoustic_add_source(solver%handle, position, interval, &
        common_size([size_of(samples)]), address_of(samples))
  end function

  function stencil_acoustic_add_receiver(solver, position, receiver) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double), intent(in) :: position(*)
    integer(c_int), intent(out), optional :: receiver
    integer(c_int) :: answer
    answer = c_acoustic_add_receiver(solver%handle, position, receiver)
  end function

  function stencil_acoustic_clear_sources(solver) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int) :: answer
    answer = c_acoustic_clear_sources(solver%handle)
  end function

  function stencil_acoustic_clear_receivers(solver) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int) :: answer
    answer = c_acoustic_clear_receivers(solver%handle)
  end function

  function stencil_acoustic_set_state(solver, pressure, previous) result(answer)
    type(stencil_solver), intent(in) :: solver
    type(stencil_field), intent(in), optional :: pressure
    type(stencil_field), intent(in), optional :: previous
    integer(c_int) :: answer
    type(c_ptr) :: pressure_c
    type(c_ptr) :: previous_c
    pressure_c = c_null_ptr
    if (present(pressure)) pressure_c = pressure%handle
    previous_c = c_null_ptr
    if (present(previous)) previous_c = previous%handle
    answer = c_acoustic_set_state(solver%handle, pressure_c, previous_c)
  end function

  function stencil_acoustic_get_resolution(solver, points_per_wavelength, courant) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double), intent(out), optional :: points_per_wavelength
    real(c_double), intent(out), optional :: courant
    integer(c_int) :: answer
    answer = c_acoustic_get_resolution(solver%handle, points_per_wavelength, courant)
  end function

  function stencil_acoustic_read_trace(solver, receiver, interval, samples) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: receiver
    real(c_double), intent(in) :: interval
    real(c_double), intent(inout), contiguous, target :: samples(..)
    integer(c_int) :: answer
    answer = c_acoustic_read_trace(solver%handle, receiver, interval, &
        common_size([size_of(samples)]), address_of(samples))
  end function

  function stencil_solver_set_dirichlet(solver, face, value) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: face
    real(c_double), intent(in) :: value
    integer(c_int) :: answer
    answer = c_solver_set_dirichlet(solver%handle, face, value)
  end function

  function stencil_solver_set_neumann(solver, face, value) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: face
    real(c_double), intent(in) :: value
    integer(c_int) :: answer
    answer = c_solver_set_neumann(solver%handle, face, value)
  end function

  function stencil_solver_set_robin(solver, face, a, b, value) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: face
    real(c_double), intent(in) :: a
    real(c_double), intent(in) :: b
    real(c_double), intent(in) :: value
    integer(c_int) :: answer
    answer = c_solver_set_robin(solver%handle, face, a, b, value)
  end function

  function solver_set_face_values_f32(solver, face, data) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: face
    real(c_float), intent(in), contiguous, target :: data(..)
    integer(c_int) :: answer
    answer = c_solver_set_face_values(solver%handle, face, STENCIL_F32, &
        common_size([size_of(data)]), address_of(data))
  end function

  function solver_set_face_values_f64(solver, face, data) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: face
    real(c_double), intent(in), contiguous, target :: data(..)
    integer(c_int) :: answer
    answer = c_solver_set_face_values(solver%handle, face, STENCIL_F64, &
        common_size([size_of(data)]), address_of(data))
  end function

  function solver_set_face_values_u8(solver, face, data) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: face
    integer(c_int8_t), intent(in), contiguous, target :: data(..)
    integer(c_int) :: answer
    answer = c_solver_set_face_values(solver%handle, face, STENCIL_U8, &
        common_size([size_of(data)]), address_of(data))
  end function

  function stencil_fault_create(fault) result(answer)
    type(stencil_fault), intent(out) :: fault
    integer(c_int) :: answer
    answer = c_fault_create(fault%handle)
  end function

  subroutine stencil_fault_destroy(fault)
    type(stencil_fault), intent(inout) :: fault
    call c_fault_destroy(fault%handle)
    fault%handle = c_null_ptr
  end subroutine

  function stencil_fault_add_patch(fault, anchor, longitude, latitude, depth, length, width, &
      strike, dip, rake, slip) result(answer)
    type(stencil_fault), intent(in) :: fault
    integer(c_int), intent(in) :: anchor
    real(c_double), intent(in) :: longitude
    real(c_double), intent(in) :: latitude
    real(c_double), intent(in) :: depth
    real(c_double), intent(in) :: length
    real(c_double), intent(in) :: width
    real(c_double), intent(in) :: strike
    real(c_double), intent(in) :: dip
    real(c_double), intent(in) :: rake
    real(c_double), intent(in) :: slip
    integer(c_int) :: answer
    answer = c_fault_add_patch(fault%handle, anchor, longitude, latitude, depth, length, width, &
        strike, dip, rake, slip)
  end function

  function stencil_fault_set_timing(fault, patch, start, rise, fall) result(answer)
    type(stencil_fault), intent(in) :: fault
    integer(c_int64_t), intent(in) :: patch
    real(c_double), intent(in) :: start
    real(c_double), intent(in) :: rise
    real(c_double), intent(in) :: fall
    integer(c_int) :: answer
    answer = c_fault_set_timing(fault%handle, patch, start, rise, fall)
  end function

  function stencil_fault_set_rigidity(fault, patch, rigidity) result(answer)
    type(stencil_fault), intent(in) :: fault
    integer(c_int64_t), intent(in) :: patch
    real(c_double), intent(in) :: rigidity
    integer(c_int) :: answer
    answer = c_fault_set_rigidity(fault%handle, patch, rigidity)
  end function

  function stencil_fault_add_grid(fault, extent, columns, rows, frames, times, uplift) &
      result(answer)
    type(stencil_fault), intent(in) :: fault
    real(c_double), intent(in) :: extent(*)
    integer(c_int64_t), intent(in) :: columns
    integer(c_int64_t), intent(in) :: rows
    integer(c_int64_t), intent(in) :: frames
    real(c_double), intent(in) :: times(*)
    real(c_double), intent(in) :: uplift(*)
    integer(c_int) :: answer
    answer = c_fault_add_grid(fault%handle, extent, columns, rows, frames, times, uplift)
  end function

  function stencil_fault_patches(fault) result(answer)
    type(stencil_fault), intent(in) :: fault
    integer(c_int64_t) :: answer
    answer = c_fault_patches(fault%handle)
  end function

  function stencil_fault_potency(fault) result(answer)
    type(stencil_fault), intent(in) :: fault
    real(c_double) :: answer
    answer = c_fault_potency(fault%handle)
  end function

  function stencil_fault_moment(fault, rigidity) result(answer)
    type(stencil_fault), intent(in) :: fault
    real(c_double), intent(in) :: rigidity
    real(c_double) :: answer
    answer = c_fault_moment(fault%handle, rigidity)
  end function

  function stencil_fault_get_times(fault, start, end) result(answer)
    type(stencil_fault), intent(in) :: fault
    real(c_double), intent(out) :: start
    real(c_double), intent(out) :: end
    integer(c_int) :: answer
    answer = c_fault_get_times(fault%handle, start, end)
  end function

  function stencil_fault_get_extent(fault, extent) result(answer)
    type(stencil_fault), intent(in) :: fault
    real(c_double), intent(inout) :: extent(*)
    integer(c_int) :: answer
    answer = c_fault_get_extent(fault%handle, extent)
  end function

  function stencil_fault_get_uplift(fault, longitudes, latitudes, uplift) result(answer)
    type(stencil_fault), intent(in) :: fault
    real(c_double), intent(in), contiguous, target :: longitudes(..)
    real(c_double), intent(in), contiguous, target :: latitudes(..)
    real(c_double), intent(inout), contiguous, target :: uplift(..)
    integer(c_int) :: answer
    answer = c_fault_get_uplift(fault%handle, common_size([size_of(longitudes), &
        size_of(latitudes), size_of(uplift)]), address_of(longitudes), address_of(latitudes), &
        address_of(uplift))
  end function

  function stencil_fault_get_uplift_at(fault, frames, times, longitudes, latitudes, uplift) &
      result(answer)
    type(stencil_fault), intent(in) :: fault
    integer(c_int64_t), intent(in) :: frames
    real(c_double), intent(in) :: times(*)
    real(c_double), intent(in), contiguous, target :: longitudes(..)
    real(c_double), intent(in), contiguous, target :: latitudes(..)
    real(c_double), intent(inout), contiguous, target :: uplift(..)
    integer(c_int) :: answer
    answer = c_fault_get_uplift_at(fault%handle, frames, times, common_size([size_of(longitudes), &
        size_of(latitudes), size_of(uplift)]), address_of(longitudes), address_of(latitudes), &
        address_of(uplift))
  end function

  function stencil_swe_create(depth, solver) result(answer)
    type(stencil_field), intent(in) :: depth
    type(stencil_solver), intent(out) :: solver
    integer(c_int) :: answer
    answer = c_swe_create(depth%handle, solver%handle)
  end function

  function stencil_swe_set_state(solver, surface, velocity) result(answer)
    type(stencil_solver), intent(in) :: solver
    type(stencil_field), intent(in), optional :: surface
    type(stencil_field), intent(in), optional :: velocity
    integer(c_int) :: answer
    type(c_ptr) :: surface_c
    type(c_ptr) :: velocity_c
    surface_c = c_null_ptr
    if (present(surface)) surface_c = surface%handle
    velocity_c = c_null_ptr
    if (present(velocity)) velocity_c = velocity%handle
    answer = c_swe_set_state(solver%handle, surface_c, velocity_c)
  end function

  function stencil_swe_set_gravity(solver, gravity) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double), intent(in) :: gravity
    integer(c_int) :: answer
    answer = c_swe_set_gravity(solver%handle, gravity)
  end function

  function stencil_swe_set_mercator(solver, radius) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double), intent(in) :: radius
    integer(c_int) :: answer
    answer = c_swe_set_mercator(solver%handle, radius)
  end function

  function stencil_swe_set_linear(solver, linear) result(answer)
    type(stencil_solver), intent(in) :: solver
    logical, intent(in) :: linear
    integer(c_int) :: answer
    answer = c_swe_set_linear(solver%handle, logical(linear, c_bool))
  end function

  function stencil_swe_set_no_slip(solver, no_slip) result(answer)
    type(stencil_solver), intent(in) :: solver
    logical, intent(in) :: no_slip
    integer(c_int) :: answer
    answer = c_swe_set_no_slip(solver%handle, logical(no_slip, c_bool))
  end function

  function stencil_swe_track_maxima(solver, threshold) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double), intent(in) :: threshold
    integer(c_int) :: answer
    answer = c_swe_track_maxima(solver%handle, threshold)
  end function

  function stencil_swe_add_gauge(solver, position, gauge) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double), intent(in) :: position(*)
    integer(c_int), intent(out), optional :: gauge
    integer(c_int) :: answer
    answer = c_swe_add_gauge(solver%handle, position, gauge)
  end function

  function stencil_swe_set_bgk(solver, tau) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double), intent(in) :: tau
    integer(c_int) :: answer
    answer = c_swe_set_bgk(solver%handle, tau)
  end function

  function stencil_swe_set_manning(solver, roughness) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double), intent(in) :: roughness
    integer(c_int) :: answer
    answer = c_swe_set_manning(solver%handle, roughness)
  end function

  function stencil_swe_set_coriolis(solver, f, rotation) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double), intent(in) :: f
    real(c_double), intent(in) :: rotation
    integer(c_int) :: answer
    answer = c_swe_set_coriolis(solver%handle, f, rotation)
  end function

  function stencil_swe_set_force(solver, force) result(answer)
    type(stencil_solver), intent(in) :: solver
    type(stencil_field), intent(in), optional :: force
    integer(c_int) :: answer
    type(c_ptr) :: force_c
    force_c = c_null_ptr
    if (present(force)) force_c = force%handle
    answer = c_swe_set_force(solver%handle, force_c)
  end function

  function stencil_swe_set_inlet(solver, face, discharge) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: face
    real(c_double), intent(in) :: discharge
    integer(c_int) :: answer
    answer = c_swe_set_inlet(solver%handle, face, discharge)
  end function

  function stencil_swe_set_level(solver, face, surface) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: face
    real(c_double), intent(in) :: surface
    integer(c_int) :: answer
    answer = c_swe_set_level(solver%handle, face, surface)
  end function

  function stencil_swe_set_zero_gradient(solver, face) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: face
    integer(c_int) :: answer
    answer = c_swe_set_zero_gradient(solver%handle, face)
  end function

  function stencil_swe_create_staggered(depth, solver) result(answer)
    type(stencil_field), intent(in) :: depth
    type(stencil_solver), intent(out) :: solver
    integer(c_int) :: answer
    answer = c_swe_create_staggered(depth%handle, solver%handle)
  end function

  function stencil_swe_track_hazards(solver) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int) :: answer
    answer = c_swe_track_hazards(solver%handle)
  end function

  function stencil_swe_add_nest(solver, nest) result(answer)
    type(stencil_solver), intent(in) :: solver
    type(stencil_solver), intent(in) :: nest
    integer(c_int) :: answer
    answer = c_swe_add_nest(solver%handle, nest%handle)
  end function

  function stencil_swe_set_dry_depth(solver, depth) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double), intent(in) :: depth
    integer(c_int) :: answer
    answer = c_swe_set_dry_depth(solver%handle, depth)
  end function

  function stencil_swe_set_manning_field(solver, roughness) result(answer)
    type(stencil_solver), intent(in) :: solver
    type(stencil_field), intent(in), optional :: roughness
    integer(c_int) :: answer
    type(c_ptr) :: roughness_c
    roughness_c = c_null_ptr
    if (present(roughness)) roughness_c = roughness%handle
    answer = c_swe_set_manning_field(solver%handle, roughness_c)
  end function

  function stencil_swe_set_source(solver, rate) result(answer)
    type(stencil_solver), intent(in) :: solver
    type(stencil_field), intent(in), optional :: rate
    integer(c_int) :: answer
    type(c_ptr) :: rate_c
    rate_c = c_null_ptr
    if (present(rate)) rate_c = rate%handle
    answer = c_swe_set_source(solver%handle, rate_c)
  end function

  function stencil_swe_move_bed(solver, uplift) result(answer)
    type(stencil_solver), intent(in) :: solver
    type(stencil_field), intent(in) :: uplift
    integer(c_int) :: answer
    answer = c_swe_move_bed(solver%handle, uplift%handle)
  end function

  function stencil_swe_set_level_series(solver, face, rows, seconds, surface) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: face
    integer(c_int64_t), intent(in) :: rows
    real(c_double), intent(in) :: seconds(*)
    real(c_double), intent(in) :: surface(*)
    integer(c_int) :: answer
    answer = c_swe_set_level_series(solver%handle, face, rows, seconds, surface)
  end function

  function stencil_swe_set_inlet_series(solver, face, rows, seconds, discharge) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: face
    integer(c_int64_t), intent(in) :: rows
    real(c_double), intent(in) :: seconds(*)
    real(c_double), intent(in) :: discharge(*)
    integer(c_int) :: answer
    answer = c_swe_set_inlet_series(solver%handle, face, rows, seconds, discharge)
  end function

  function stencil_flow_create(grid, storage, layout, rows, tau, solver) result(answer)
    type(stencil_grid), intent(in) :: grid
    integer(c_int), intent(in) :: storage
    integer(c_int), intent(in) :: layout
    integer(c_int), intent(in) :: rows
    real(c_double), intent(in) :: tau
    type(stencil_solver), intent(out) :: solver
    integer(c_int) :: answer
    answer = c_flow_create(grid%handle, storage, layout, rows, tau, solver%handle)
  end function

  function stencil_flow_set_state(solver, density, velocity) result(answer)
    type(stencil_solver), intent(in) :: solver
    type(stencil_field), intent(in), optional :: density
    type(stencil_field), intent(in), optional :: velocity
    integer(c_int) :: answer
    type(c_ptr) :: density_c
    type(c_ptr) :: velocity_c
    density_c = c_null_ptr
    if (present(density)) density_c = density%handle
    velocity_c = c_null_ptr
    if (present(velocity)) velocity_c = velocity%handle
    answer = c_flow_set_state(solver%handle, density_c, velocity_c)
  end function

  function stencil_flow_set_solids(solver, labels) result(answer)
    type(stencil_solver), intent(in) :: solver
    type(stencil_field), intent(in), optional :: labels
    integer(c_int) :: answer
    type(c_ptr) :: labels_c
    labels_c = c_null_ptr
    if (present(labels)) labels_c = labels%handle
    answer = c_flow_set_solids(solver%handle, labels_c)
  end function

  function stencil_flow_set_bodies(solver, distances, labels) result(answer)
    type(stencil_solver), intent(in) :: solver
    type(stencil_field), intent(in), optional :: distances
    type(stencil_field), intent(in), optional :: labels
    integer(c_int) :: answer
    type(c_ptr) :: distances_c
    type(c_ptr) :: labels_c
    distances_c = c_null_ptr
    if (present(distances)) distances_c = distances%handle
    labels_c = c_null_ptr
    if (present(labels)) labels_c = labels%handle
    answer = c_flow_set_bodies(solver%handle, distances_c, labels_c)
  end function

  function stencil_flow_set_body_centre(solver, label, centre) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: label
    real(c_double), intent(in) :: centre(*)
    integer(c_int) :: answer
    answer = c_flow_set_body_centre(solver%handle, label, centre)
  end function

  function stencil_flow_set_body_motion(solver, label, velocity, spin) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: label
    real(c_double), intent(in), optional :: velocity(*)
    real(c_double), intent(in), optional :: spin(*)
    integer(c_int) :: answer
    answer = c_flow_set_body_motion(solver%handle, label, velocity, spin)
  end function

  function stencil_flow_set_tau(solver, tau) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double), intent(in) :: tau
    integer(c_int) :: answer
    answer = c_flow_set_tau(solver%handle, tau)
  end function

  function stencil_flow_set_collision(solver, collision) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: collision
    integer(c_int) :: answer
    answer = c_flow_set_collision(solver%handle, collision)
  end function

  function stencil_flow_set_trt(solver, magic) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double), intent(in) :: magic
    integer(c_int) :: answer
    answer = c_flow_set_trt(solver%handle, magic)
  end function

  function stencil_flow_set_smagorinsky(solver, constant) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double), intent(in) :: constant
    integer(c_int) :: answer
    answer = c_flow_set_smagorinsky(solver%handle, constant)
  end function

  function stencil_flow_set_qr(solver, constant) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double), intent(in) :: constant
    integer(c_int) :: answer
    answer = c_flow_set_qr(solver%handle, constant)
  end function

  function stencil_flow_set_force(solver, force) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double), intent(in) :: force(*)
    integer(c_int) :: answer
    answer = c_flow_set_force(solver%handle, force)
  end function

  function stencil_flow_set_moving_wall(solver, face, velocity) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: face
    real(c_double), intent(in) :: velocity(*)
    integer(c_int) :: answer
    answer = c_flow_set_moving_wall(solver%handle, face, velocity)
  end function

  function stencil_flow_set_free_slip(solver, face) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: face
    integer(c_int) :: answer
    answer = c_flow_set_free_slip(solver%handle, face)
  end function

  function stencil_flow_set_inlet(solver, face, velocity) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: face
    real(c_double), intent(in) :: velocity(*)
    integer(c_int) :: answer
    answer = c_flow_set_inlet(solver%handle, face, velocity)
  end function

  function stencil_flow_set_inlet_profile(solver, face, velocities) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: face
    real(c_double), intent(in), contiguous, target :: velocities(..)
    integer(c_int) :: answer
    answer = c_flow_set_inlet_profile(solver%handle, face, common_size([size_of(velocities)]), &
        address_of(velocities))
  end function

  function stencil_flow_set_outlet(solver, face, density) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: face
    real(c_double), intent(in) :: density
    integer(c_int) :: answer
    answer = c_flow_set_outlet(solver%handle, face, density)
  end function

  function stencil_flow_set_pressure_inlet(solver, face, density) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: face
    real(c_double), intent(in) :: density
    integer(c_int) :: answer
    answer = c_flow_set_pressure_inlet(solver%handle, face, density)
  end function

  function stencil_flow_set_far_field(solver, face, velocity) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: face
    real(c_double), intent(in) :: velocity(*)
    integer(c_int) :: answer
    answer = c_flow_set_far_field(solver%handle, face, velocity)
  end function

  function stencil_flow_get_force_on_body(solver, label, force) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: label
    real(c_double), intent(inout) :: force(*)
    integer(c_int) :: answer
    answer = c_flow_get_force_on_body(solver%handle, label, force)
  end function

  function stencil_flow_get_torque_on_body(solver, label, torque) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: label
    real(c_double), intent(inout) :: torque(*)
    integer(c_int) :: answer
    answer = c_flow_get_torque_on_body(solver%handle, label, torque)
  end function

  function stencil_flow_add_force_gauges(solver, label, first) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: label
    integer(c_int), intent(out), optional :: first
    integer(c_int) :: answer
    answer = c_flow_add_force_gauges(solver%handle, label, first)
  end function

  function stencil_flow_set_averaging(solver, first_step, interval) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int64_t), intent(in) :: first_step
    integer(c_int64_t), intent(in) :: interval
    integer(c_int) :: answer
    answer = c_flow_set_averaging(solver%handle, first_step, interval)
  end function

  function stencil_flow_run_to_steady(solver, tolerance, interval, max_steps, change) &
      result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double), intent(in) :: tolerance
    integer(c_int64_t), intent(in) :: interval
    integer(c_int64_t), intent(in) :: max_steps
    real(c_double), intent(out), optional :: change
    integer(c_int) :: answer
    answer = c_flow_run_to_steady(solver%handle, tolerance, interval, max_steps, change)
  end function

  function stencil_lattice_get_tau(reynolds, cells, speed, tau) result(answer)
    real(c_double), intent(in) :: reynolds
    real(c_double), intent(in) :: cells
    real(c_double), intent(in) :: speed
    real(c_double), intent(out) :: tau
    integer(c_int) :: answer
    answer = c_lattice_get_tau(reynolds, cells, speed, tau)
  end function

  function stencil_lattice_get_unit(quantity, metres, seconds, density, unit) result(answer)
    integer(c_int), intent(in) :: quantity
    real(c_double), intent(in) :: metres
    real(c_double), intent(in) :: seconds
    real(c_double), intent(in) :: density
    real(c_double), intent(out) :: unit
    integer(c_int) :: answer
    answer = c_lattice_get_unit(quantity, metres, seconds, density, unit)
  end function

  function stencil_heat_create(temperature, diffusivity, solver) result(answer)
    type(stencil_field), intent(in) :: temperature
    real(c_double), intent(in) :: diffusivity
    type(stencil_solver), intent(out) :: solver
    integer(c_int) :: answer
    answer = c_heat_create(temperature%handle, diffusivity, solver%handle)
  end function

  function stencil_heat_set_diffusivity(solver, diffusivity) result(answer)
    type(stencil_solver), intent(in) :: solver
    type(stencil_field), intent(in), optional :: diffusivity
    integer(c_int) :: answer
    type(c_ptr) :: diffusivity_c
    diffusivity_c = c_null_ptr
    if (present(diffusivity)) diffusivity_c = diffusivity%handle
    answer = c_heat_set_diffusivity(solver%handle, diffusivity_c)
  end function

  function stencil_heat_set_source(solver, source) result(answer)
    type(stencil_solver), intent(in) :: solver
    type(stencil_field), intent(in), optional :: source
    integer(c_int) :: answer
    type(c_ptr) :: source_c
    source_c = c_null_ptr
    if (present(source)) source_c = source%handle
    answer = c_heat_set_source(solver%handle, source_c)
  end function

  function stencil_heat_set_implicit(solver, tolerance) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double), intent(in) :: tolerance
    integer(c_int) :: answer
    answer = c_heat_set_implicit(solver%handle, tolerance)
  end function

  function stencil_heat_set_part(solver, conductivity, capacity, mask) result(answer)
    type(stencil_solver), intent(in) :: solver
    type(stencil_field), intent(in) :: conductivity
    type(stencil_field), intent(in) :: capacity
    type(stencil_field), intent(in), optional :: mask
    integer(c_int) :: answer
    type(c_ptr) :: mask_c
    mask_c = c_null_ptr
    if (present(mask)) mask_c = mask%handle
    answer = c_heat_set_part(solver%handle, conductivity%handle, capacity%handle, mask_c)
  end function

  function stencil_heat_set_power(solver, power) result(answer)
    type(stencil_solver), intent(in) :: solver
    type(stencil_field), intent(in), optional :: power
    integer(c_int) :: answer
    type(c_ptr) :: power_c
    power_c = c_null_ptr
    if (present(power)) power_c = power%handle
    answer = c_heat_set_power(solver%handle, power_c)
  end function

  function stencil_heat_set_convection(solver, transfer, ambient) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double), intent(in) :: transfer
    real(c_double), intent(in) :: ambient
    integer(c_int) :: answer
    answer = c_heat_set_convection(solver%handle, transfer, ambient)
  end function

  function stencil_heat_set_wall_convection(solver, face, transfer, ambient) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: face
    real(c_double), intent(in) :: transfer
    real(c_double), intent(in) :: ambient
    integer(c_int) :: answer
    answer = c_heat_set_wall_convection(solver%handle, face, transfer, ambient)
  end function

  function stencil_solver_describe_problem(solver) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int) :: answer
    answer = c_solver_describe_problem(solver%handle)
  end function

  function stencil_solver_description(solver) result(answer)
    type(stencil_solver), intent(in) :: solver
    character(:), allocatable :: answer
    call from_c(c_solver_description(solver%handle), answer)
  end function

  function stencil_solver_check_problem(solver, saved, allowed) result(answer)
    type(stencil_solver), intent(in) :: solver
    character(*), intent(in) :: saved
    character(*), intent(in), optional :: allowed
    integer(c_int) :: answer
    character(kind=c_char), allocatable :: allowed_c(:)
    call to_c(allowed, allowed_c)
    answer = c_solver_check_problem(solver%handle, trim(saved)//c_null_char, allowed_c)
  end function

  function stencil_solver_get_state_shape(solver, index, type, components, size) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: index
    integer(c_int), intent(out) :: type
    integer(c_int), intent(out) :: components
    integer(c_int64_t), intent(inout) :: size(*)
    integer(c_int) :: answer
    answer = c_solver_get_state_shape(solver%handle, index, type, components, size)
  end function

  function stencil_solver_get_record_cell(solver, record, index) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: record
    integer(c_int64_t), intent(inout) :: index(*)
    integer(c_int) :: answer
    answer = c_solver_get_record_cell(solver%handle, record, index)
  end function

  function stencil_solver_begin_restore(solver, steps, time_step) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int64_t), intent(in) :: steps
    real(c_double), intent(in) :: time_step
    integer(c_int) :: answer
    answer = c_solver_begin_restore(solver%handle, steps, time_step)
  end function

  function stencil_solver_write_time(solver, seconds) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double), intent(in) :: seconds
    integer(c_int) :: answer
    answer = c_solver_write_time(solver%handle, seconds)
  end function

  function stencil_solver_write_record(solver, record, first, samples) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: record
    integer(c_int64_t), intent(in) :: first
    real(c_double), intent(in), contiguous, target :: samples(..)
    integer(c_int) :: answer
    answer = c_solver_write_record(solver%handle, record, first, common_size([size_of(samples)]), &
        address_of(samples))
  end function

  function stencil_solver_write_sample_times(solver, first, seconds) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int64_t), intent(in) :: first
    real(c_double), intent(in), contiguous, target :: seconds(..)
    integer(c_int) :: answer
    answer = c_solver_write_sample_times(solver%handle, first, common_size([size_of(seconds)]), &
        address_of(seconds))
  end function

  function stencil_solver_end_restore(solver) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int) :: answer
    answer = c_solver_end_restore(solver%handle)
  end function

  function stencil_map_create_mercator(region, resolution, map) result(answer)
    real(c_double), intent(in) :: region(*)
    real(c_double), intent(in) :: resolution
    type(stencil_map), intent(out) :: map
    integer(c_int) :: answer
    answer = c_map_create_mercator(region, resolution, map%handle)
  end function

  function stencil_map_create_plane(size, origin, spacing, map) result(answer)
    integer(c_int64_t), intent(in) :: size(*)
    real(c_double), intent(in) :: origin(*)
    real(c_double), intent(in) :: spacing
    type(stencil_map), intent(out) :: map
    integer(c_int) :: answer
    answer = c_map_create_plane(size, origin, spacing, map%handle)
  end function

  subroutine stencil_map_destroy(map)
    type(stencil_map), intent(inout) :: map
    call c_map_destroy(map%handle)
    map%handle = c_null_ptr
  end subroutine

  function stencil_map_set_margin(map, cells) result(answer)
    type(stencil_map), intent(in) :: map
    integer(c_int64_t), intent(in) :: cells
    integer(c_int) :: answer
    answer = c_map_set_margin(map%handle, cells)
  end function

  function stencil_grid_create_on_map(context, map, grid) result(answer)
    type(stencil_context), intent(in) :: context
    type(stencil_map), intent(in) :: map
    type(stencil_grid), intent(out) :: grid
    integer(c_int) :: answer
    answer = c_grid_create_on_map(context%handle, map%handle, grid%handle)
  end function

  function stencil_map_size(map, axis) result(answer)
    type(stencil_map), intent(in) :: map
    integer(c_int), intent(in) :: axis
    integer(c_int64_t) :: answer
    answer = c_map_size(map%handle, axis)
  end function

  function stencil_map_margin(map, axis) result(answer)
    type(stencil_map), intent(in) :: map
    integer(c_int), intent(in) :: axis
    integer(c_int64_t) :: answer
    answer = c_map_margin(map%handle, axis)
  end function

  function stencil_map_radius(map) result(answer)
    type(stencil_map), intent(in) :: map
    real(c_double) :: answer
    answer = c_map_radius(map%handle)
  end function

  function stencil_map_resolution(map) result(answer)
    type(stencil_map), intent(in) :: map
    real(c_double) :: answer
    answer = c_map_resolution(map%handle)
  end function

  function stencil_map_cell_width(map, latitude) result(answer)
    type(stencil_map), intent(in) :: map
    real(c_double), intent(in) :: latitude
    real(c_double) :: answer
    answer = c_map_cell_width(map%handle, latitude)
  end function

  function stencil_map_position(map, axis, index) result(answer)
    type(stencil_map), intent(in) :: map
    integer(c_int), intent(in) :: axis
    real(c_double), intent(in) :: index
    real(c_double) :: answer
    answer = c_map_position(map%handle, axis, index)
  end function

  function stencil_map_limit(map, face) result(answer)
    type(stencil_map), intent(in) :: map
    integer(c_int), intent(in) :: face
    real(c_double) :: answer
    answer = c_map_limit(map%handle, face)
  end function

  function stencil_map_description(map) result(answer)
    type(stencil_map), intent(in) :: map
    character(:), allocatable :: answer
    call from_c(c_map_description(map%handle), answer)
  end function

  function stencil_map_distance(map, from, to) result(answer)
    type(stencil_map), intent(in) :: map
    real(c_double), intent(in) :: from(*)
    real(c_double), intent(in) :: to(*)
    real(c_double) :: answer
    answer = c_map_distance(map%handle, from, to)
  end function

  function stencil_map_project(map, position, metres) result(answer)
    type(stencil_map), intent(in) :: map
    real(c_double), intent(in) :: position(*)
    real(c_double), intent(inout) :: metres(*)
    integer(c_int) :: answer
    answer = c_map_project(map%handle, position, metres)
  end function

  function stencil_map_find_cell(map, position, cell) result(answer)
    type(stencil_map), intent(in) :: map
    real(c_double), intent(in) :: position(*)
    integer(c_int64_t), intent(inout) :: cell(*)
    integer(c_int) :: answer
    answer = c_map_find_cell(map%handle, position, cell)
  end function

  function stencil_map_unproject(map, metres, position) result(answer)
    type(stencil_map), intent(in) :: map
    real(c_double), intent(in) :: metres(*)
    real(c_double), intent(inout) :: position(*)
    integer(c_int) :: answer
    answer = c_map_unproject(map%handle, metres, position)
  end function

  function stencil_ocean_create(map, ocean) result(answer)
    type(stencil_map), intent(in) :: map
    type(stencil_ocean), intent(out) :: ocean
    integer(c_int) :: answer
    answer = c_ocean_create(map%handle, ocean%handle)
  end function

  subroutine stencil_ocean_destroy(ocean)
    type(stencil_ocean), intent(inout) :: ocean
    call c_ocean_destroy(ocean%handle)
    ocean%handle = c_null_ptr
  end subroutine

  function stencil_ocean_map(ocean) result(answer)
    type(stencil_ocean), intent(in) :: ocean
    type(stencil_map) :: answer
    answer%handle = c_ocean_map(ocean%handle)
  end function

  function stencil_ocean_set_min_depth(ocean, depth) result(answer)
    type(stencil_ocean), intent(in) :: ocean
    real(c_double), intent(in) :: depth
    integer(c_int) :: answer
    answer = c_ocean_set_min_depth(ocean%handle, depth)
  end function

  function stencil_ocean_set_keep_hollows(ocean, keep) result(answer)
    type(stencil_ocean), intent(in) :: ocean
    logical, intent(in) :: keep
    integer(c_int) :: answer
    answer = c_ocean_set_keep_hollows(ocean%handle, logical(keep, c_bool))
  end function

  function stencil_ocean_set_walled(ocean, walled) result(answer)
    type(stencil_ocean), intent(in) :: ocean
    logical, intent(in) :: walled
    integer(c_int) :: answer
    answer = c_ocean_set_walled(ocean%handle, logical(walled, c_bool))
  end function

  function stencil_ocean_set_flooding(ocean, flooding) result(answer)
    type(stencil_ocean), intent(in) :: ocean
    logical, intent(in) :: flooding
    integer(c_int) :: answer
    answer = c_ocean_set_flooding(ocean%handle, logical(flooding, c_bool))
  end function

  function stencil_ocean_set_moving_bed(ocean, moving) result(answer)
    type(stencil_ocean), intent(in) :: ocean
    logical, intent(in) :: moving
    integer(c_int) :: answer
    answer = c_ocean_set_moving_bed(ocean%handle, logical(moving, c_bool))
  end function

  function stencil_ocean_add_fault(ocean, fault, name) result(answer)
    type(stencil_ocean), intent(in) :: ocean
    type(stencil_fault), intent(in) :: fault
    character(*), intent(in), optional :: name
    integer(c_int) :: answer
    character(kind=c_char), allocatable :: name_c(:)
    call to_c(name, name_c)
    answer = c_ocean_add_fault(ocean%handle, fault%handle, name_c)
  end function

  function stencil_ocean_add_hump(ocean, centre, height, radius, name) result(answer)
    type(stencil_ocean), intent(in) :: ocean
    real(c_double), intent(in) :: centre(*)
    real(c_double), intent(in) :: height
    real(c_double), intent(in) :: radius
    character(*), intent(in), optional :: name
    integer(c_int) :: answer
    character(kind=c_char), allocatable :: name_c(:)
    call to_c(name, name_c)
    answer = c_ocean_add_hump(ocean%handle, centre, height, radius, name_c)
  end function

  function stencil_ocean_set_source_refinement(ocean, ratio) result(answer)
    type(stencil_ocean), intent(in) :: ocean
    real(c_double), intent(in) :: ratio
    integer(c_int) :: answer
    answer = c_ocean_set_source_refinement(ocean%handle, ratio)
  end function

  function stencil_ocean_fill(ocean, depth, surface, relief) result(answer)
    type(stencil_ocean), intent(in) :: ocean
    type(stencil_field), intent(in) :: depth
    type(stencil_field), intent(in) :: surface
    procedure(stencil_relief_callback) :: relief
    integer(c_int) :: answer
    type(c_funptr) :: relief_c
    type(c_ptr) :: user
    relief_c = c_funloc(relay_relief_callback)
    user = transfer(c_funloc(relief), user)
    answer = c_ocean_fill(ocean%handle, depth%handle, surface%handle, relief_c, user)
  end function

  function stencil_ocean_refine(ocean, depth, surface, low, high, ratio, nest) result(answer)
    type(stencil_ocean), intent(in) :: ocean
    type(stencil_field), intent(in) :: depth
    type(stencil_field), intent(in) :: surface
    integer(c_int64_t), intent(in) :: low(*)
    integer(c_int64_t), intent(in) :: high(*)
    integer(c_int), intent(in) :: ratio
    type(stencil_ocean), intent(out) :: nest
    integer(c_int) :: answer
    answer = c_ocean_refine(ocean%handle, depth%handle, surface%handle, low, high, ratio, &
        nest%handle)
  end function

  function stencil_ocean_get_travel_time(ocean, depth, surface, gravity, x, y, seconds) &
      result(answer)
    type(stencil_ocean), intent(in) :: ocean
    type(stencil_field), intent(in) :: depth
    type(stencil_field), intent(in) :: surface
    real(c_double), intent(in) :: gravity
    real(c_double), intent(in), contiguous, target :: x(..)
    real(c_double), intent(in), contiguous, target :: y(..)
    real(c_double), intent(out) :: seconds
    integer(c_int) :: answer
    answer = c_ocean_get_travel_time(ocean%handle, depth%handle, surface%handle, gravity, &
        common_size([size_of(x), size_of(y)]), address_of(x), address_of(y), seconds)
  end function

  function stencil_solver_set_tolerance(solver, relative, absolute) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double), intent(in) :: relative
    real(c_double), intent(in) :: absolute
    integer(c_int) :: answer
    answer = c_solver_set_tolerance(solver%handle, relative, absolute)
  end function

  function stencil_solver_set_iteration_limit(solver, iterations) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int64_t), intent(in) :: iterations
    integer(c_int) :: answer
    answer = c_solver_set_iteration_limit(solver%handle, iterations)
  end function

  function stencil_solver_set_monitor(solver, callback) result(answer)
    type(stencil_solver), intent(in) :: solver
    procedure(stencil_monitor_callback), optional :: callback
    integer(c_int) :: answer
    type(c_funptr) :: callback_c
    type(c_ptr) :: user
    callback_c = c_null_funptr
    user = c_null_ptr
    if (present(callback)) callback_c = c_funloc(relay_monitor_callback)
    if (present(callback)) user = transfer(c_funloc(callback), user)
    answer = c_solver_set_monitor(solver%handle, callback_c, user)
  end function

  function stencil_solver_solve(solver, right_side, solution) result(answer)
    type(stencil_solver), intent(in) :: solver
    type(stencil_field), intent(in), optional :: right_side
    type(stencil_field), intent(in) :: solution
    integer(c_int) :: answer
    type(c_ptr) :: right_side_c
    right_side_c = c_null_ptr
    if (present(right_side)) right_side_c = right_side%handle
    answer = c_solver_solve(solver%handle, right_side_c, solution%handle)
  end function

  function stencil_solver_iterations(solver) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int64_t) :: answer
    answer = c_solver_iterations(solver%handle)
  end function

  function stencil_solver_residual(solver) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double) :: answer
    answer = c_solver_residual(solver%handle)
  end function

  function stencil_solver_right_side_norm(solver) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double) :: answer
    answer = c_solver_right_side_norm(solver%handle)
  end function

  function stencil_solver_history_length(solver) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int64_t) :: answer
    answer = c_solver_history_length(solver%handle)
  end function

  function stencil_solver_get_history(solver, index, iteration, residual) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int64_t), intent(in) :: index
    integer(c_int64_t), intent(out) :: iteration
    real(c_double), intent(out) :: residual
    integer(c_int) :: answer
    answer = c_solver_get_history(solver%handle, index, iteration, residual)
  end function

  function stencil_kernel_create(grid, radius, body, kernel) result(answer)
    type(stencil_grid), intent(in) :: grid
    integer(c_int), intent(in) :: radius
    character(*), intent(in) :: body
    type(stencil_kernel), intent(out) :: kernel
    integer(c_int) :: answer
    answer = c_kernel_create(grid%handle, radius, trim(body)//c_null_char, kernel%handle)
  end function

  subroutine stencil_kernel_destroy(kernel)
    type(stencil_kernel), intent(inout) :: kernel
    call c_kernel_destroy(kernel%handle)
    kernel%handle = c_null_ptr
  end subroutine

  function stencil_kernel_set_preamble(kernel, text) result(answer)
    type(stencil_kernel), intent(in) :: kernel
    character(*), intent(in), optional :: text
    integer(c_int) :: answer
    character(kind=c_char), allocatable :: text_c(:)
    call to_c(text, text_c)
    answer = c_kernel_set_preamble(kernel%handle, text_c)
  end function

  function stencil_kernel_bind_input(kernel, name, field) result(answer)
    type(stencil_kernel), intent(in) :: kernel
    character(*), intent(in) :: name
    type(stencil_field), intent(in) :: field
    integer(c_int) :: answer
    answer = c_kernel_bind_input(kernel%handle, trim(name)//c_null_char, field%handle)
  end function

  function stencil_kernel_bind_output(kernel, name, field) result(answer)
    type(stencil_kernel), intent(in) :: kernel
    character(*), intent(in) :: name
    type(stencil_field), intent(in) :: field
    integer(c_int) :: answer
    answer = c_kernel_bind_output(kernel%handle, trim(name)//c_null_char, field%handle)
  end function

  function stencil_kernel_set_scalar(kernel, name, value) result(answer)
    type(stencil_kernel), intent(in) :: kernel
    character(*), intent(in) :: name
    real(c_double), intent(in) :: value
    integer(c_int) :: answer
    answer = c_kernel_set_scalar(kernel%handle, trim(name)//c_null_char, value)
  end function

  function stencil_kernel_rotate(kernel, older, newer) result(answer)
    type(stencil_kernel), intent(in) :: kernel
    character(*), intent(in) :: older
    character(*), intent(in) :: newer
    integer(c_int) :: answer
    answer = c_kernel_rotate(kernel%handle, trim(older)//c_null_char, trim(newer)//c_null_char)
  end function

  function stencil_kernel_set_dirichlet(kernel, name, component, face, value) result(answer)
    type(stencil_kernel), intent(in) :: kernel
    character(*), intent(in) :: name
    integer(c_int), intent(in) :: component
    integer(c_int), intent(in) :: face
    real(c_double), intent(in) :: value
    integer(c_int) :: answer
    answer = c_kernel_set_dirichlet(kernel%handle, trim(name)//c_null_char, component, face, &
        value)
  end function

  function stencil_kernel_set_neumann(kernel, name, component, face, value) result(answer)
    type(stencil_kernel), intent(in) :: kernel
    character(*), intent(in) :: name
    integer(c_int), intent(in) :: component
    integer(c_int), intent(in) :: face
    real(c_double), intent(in) :: value
    integer(c_int) :: answer
    answer = c_kernel_set_neumann(kernel%handle, trim(name)//c_null_char, component, face, value)
  end function

  function stencil_kernel_set_robin(kernel, name, component, face, a, b, value) result(answer)
    type(stencil_kernel), intent(in) :: kernel
    character(*), intent(in) :: name
    integer(c_int), intent(in) :: component
    integer(c_int), intent(in) :: face
    real(c_double), intent(in) :: a
    real(c_double), intent(in) :: b
    real(c_double), intent(in) :: value
    integer(c_int) :: answer
    answer = c_kernel_set_robin(kernel%handle, trim(name)//c_null_char, component, face, a, b, &
        value)
  end function

  function kernel_set_face_values_f32(kernel, name, component, face, data) result(answer)
    type(stencil_kernel), intent(in) :: kernel
    character(*), intent(in) :: name
    integer(c_int), intent(in) :: component
    integer(c_int), intent(in) :: face
    real(c_float), intent(in), contiguous, target :: data(..)
    integer(c_int) :: answer
    answer = c_kernel_set_face_values(kernel%handle, trim(name)//c_null_char, component, face, &
        STENCIL_F32, common_size([size_of(data)]), address_of(data))
  end function

  function kernel_set_face_values_f64(kernel, name, component, face, data) result(answer)
    type(stencil_kernel), intent(in) :: kernel
    character(*), intent(in) :: name
    integer(c_int), intent(in) :: component
    integer(c_int), intent(in) :: face
    real(c_double), intent(in), contiguous, target :: data(..)
    integer(c_int) :: answer
    answer = c_kernel_set_face_values(kernel%handle, trim(name)//c_null_char, component, face, &
        STENCIL_F64, common_size([size_of(data)]), address_of(data))
  end function

  function kernel_set_face_values_u8(kernel, name, component, face, data) result(answer)
    type(stencil_kernel), intent(in) :: kernel
    character(*), intent(in) :: name
    integer(c_int), intent(in) :: component
    integer(c_int), intent(in) :: face
    integer(c_int8_t), intent(in), contiguous, target :: data(..)
    integer(c_int) :: answer
    answer = c_kernel_set_face_values(kernel%handle, trim(name)//c_null_char, component, face, &
        STENCIL_U8, common_size([size_of(data)]), address_of(data))
  end function

  function stencil_kernel_run(kernel, steps) result(answer)
    type(stencil_kernel), intent(in) :: kernel
    integer(c_int64_t), intent(in) :: steps
    integer(c_int) :: answer
    answer = c_kernel_run(kernel%handle, steps)
  end function

  function stencil_kernel_steps(kernel) result(answer)
    type(stencil_kernel), intent(in) :: kernel
    integer(c_int64_t) :: answer
    answer = c_kernel_steps(kernel%handle)
  end function

  function stencil_stages_create(stages, time_step, solver) result(answer)
    type(stencil_kernel), intent(in) :: stages(:)
    real(c_double), intent(in) :: time_step
    type(stencil_solver), intent(out) :: solver
    integer(c_int) :: answer
    answer = c_stages_create(int(common_size([size_of(stages)]), c_int), [stages%handle], &
        time_step, solver%handle)
  end function

  function stencil_stages_vary_step(solver, limit) result(answer)
    type(stencil_solver), intent(in) :: solver
    character(*), intent(in), optional :: limit
    integer(c_int) :: answer
    character(kind=c_char), allocatable :: limit_c(:)
    call to_c(limit, limit_c)
    answer = c_stages_vary_step(solver%handle, limit_c)
  end function

  function context_create_on_node_mpi(spec, comm, context) result(answer)
    character(*), intent(in), optional :: spec
    integer(c_int), intent(in) :: comm
    type(stencil_context), intent(out) :: context
    integer(c_int) :: answer
    character(kind=c_char), allocatable :: spec_c(:)
    call to_c(spec, spec_c)
    answer = c_context_create_on_node_f(spec_c, comm, context%handle)
  end function

  function context_create_on_node_mpi_f08(spec, comm, context) result(answer)
    character(*), intent(in), optional :: spec
    type(MPI_Comm), intent(in) :: comm
    type(stencil_context), intent(out) :: context
    integer(c_int) :: answer
    character(kind=c_char), allocatable :: spec_c(:)
    call to_c(spec, spec_c)
    answer = c_context_create_on_node_f(spec_c, comm%MPI_VAL, context%handle)
  end function

  function grid_distribute_mpi(grid, comm, parts) result(answer)
    type(stencil_grid), intent(in) :: grid
    integer(c_int), intent(in) :: comm
    integer(c_int), intent(in), optional :: parts(*)
    integer(c_int) :: answer
    answer = c_grid_distribute_f(grid%handle, comm, parts)
  end function

  function grid_distribute_mpi_f08(grid, comm, parts) result(answer)
    type(stencil_grid), intent(in) :: grid
    type(MPI_Comm), intent(in) :: comm
    integer(c_int), intent(in), optional :: parts(*)
    integer(c_int) :: answer
    answer = c_grid_distribute_f(grid%handle, comm%MPI_VAL, parts)
  end function

  function grid_distribute_boxes_mpi(grid, comm, low, high) result(answer)
    type(stencil_grid), intent(in) :: grid
    integer(c_int), intent(in) :: comm
    integer(c_int64_t), intent(in) :: low(*)
    integer(c_int64_t), intent(in) :: high(*)
    integer(c_int) :: answer
    answer = c_grid_distribute_boxes_f(grid%handle, comm, low, high)
  end function

  function grid_distribute_boxes_mpi_f08(grid, comm, low, high) result(answer)
    type(stencil_grid), intent(in) :: grid
    type(MPI_Comm), intent(in) :: comm
    integer(c_int64_t), intent(in) :: low(*)
    integer(c_int64_t), intent(in) :: high(*)
    integer(c_int) :: answer
    answer = c_grid_distribute_boxes_f(grid%handle, comm%MPI_VAL, low, high)
  end function

  function stencil_mpi_library() result(answer)
    character(:), allocatable :: answer
    call from_c(c_mpi_library(), answer)
  end function

  function stencil_mpi_is_cuda_aware() result(answer)
    logical :: answer
    answer = logical(c_mpi_is_cuda_aware())
  end function

  function stencil_context_create_from_queue(queue, context) result(answer)
    type(c_ptr), intent(in) :: queue
    type(stencil_context), intent(out) :: context
    integer(c_int) :: answer
    answer = c_context_create_from_queue(queue, context%handle)
  end function

  function stencil_context_queue(context) result(answer)
    type(stencil_context), intent(in) :: context
    type(c_ptr) :: answer
    answer = c_context_queue(context%handle)
  end function

  function stencil_field_wrap(grid, type, components, layout, halo, buffer, field) result(answer)
    type(stencil_grid), intent(in) :: grid
    integer(c_int), intent(in) :: type
    integer(c_int), intent(in) :: components
    integer(c_int), intent(in) :: layout
    integer(c_int), intent(in) :: halo
    type(c_ptr), intent(in) :: buffer
    type(stencil_field), intent(out) :: field
    integer(c_int) :: answer
    answer = c_field_wrap(grid%handle, type, components, layout, halo, buffer, field%handle)
  end function

  function stencil_field_slabs(field) result(answer)
    type(stencil_field), intent(in) :: field
    integer(c_int) :: answer
    answer = c_field_slabs(field%handle)
  end function

  function stencil_field_get_slab(field, slab, buffer, low, high, offset, strides, &
      component_stride) result(answer)
    type(stencil_field), intent(in) :: field
    integer(c_int), intent(in) :: slab
    type(c_ptr), intent(out) :: buffer
    integer(c_int64_t), intent(inout) :: low(*)
    integer(c_int64_t), intent(inout) :: high(*)
    integer(c_int64_t), intent(out) :: offset
    integer(c_int64_t), intent(inout) :: strides(*)
    integer(c_int64_t), intent(out) :: component_stride
    integer(c_int) :: answer
    answer = c_field_get_slab(field%handle, slab, buffer, low, high, offset, strides, &
        component_stride)
  end function

  function stencil_poisson_create(grid, type, solver) result(answer)
    type(stencil_grid), intent(in) :: grid
    integer(c_int), intent(in) :: type
    type(stencil_solver), intent(out) :: solver
    integer(c_int) :: answer
    answer = c_poisson_create(grid%handle, type, solver%handle)
  end function

  function stencil_poisson_set_shift(solver, shift) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double), intent(in) :: shift
    integer(c_int) :: answer
    answer = c_poisson_set_shift(solver%handle, shift)
  end function

  function stencil_poisson_set_shift_field(solver, shift) result(answer)
    type(stencil_solver), intent(in) :: solver
    type(stencil_field), intent(in), optional :: shift
    integer(c_int) :: answer
    type(c_ptr) :: shift_c
    shift_c = c_null_ptr
    if (present(shift)) shift_c = shift%handle
    answer = c_poisson_set_shift_field(solver%handle, shift_c)
  end function

  function stencil_poisson_set_coefficient(solver, coefficient) result(answer)
    type(stencil_solver), intent(in) :: solver
    type(stencil_field), intent(in), optional :: coefficient
    integer(c_int) :: answer
    type(c_ptr) :: coefficient_c
    coefficient_c = c_null_ptr
    if (present(coefficient)) coefficient_c = coefficient%handle
    answer = c_poisson_set_coefficient(solver%handle, coefficient_c)
  end function

  function stencil_poisson_set_face_coefficient(solver, coefficient) result(answer)
    type(stencil_solver), intent(in) :: solver
    type(stencil_field), intent(in), optional :: coefficient
    integer(c_int) :: answer
    type(c_ptr) :: coefficient_c
    coefficient_c = c_null_ptr
    if (present(coefficient)) coefficient_c = coefficient%handle
    answer = c_poisson_set_face_coefficient(solver%handle, coefficient_c)
  end function

  function stencil_poisson_set_mask(solver, mask) result(answer)
    type(stencil_solver), intent(in) :: solver
    type(stencil_field), intent(in), optional :: mask
    integer(c_int) :: answer
    type(c_ptr) :: mask_c
    mask_c = c_null_ptr
    if (present(mask)) mask_c = mask%handle
    answer = c_poisson_set_mask(solver%handle, mask_c)
  end function

  function stencil_poisson_set_mean_tolerance(solver, relative) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double), intent(in) :: relative
    integer(c_int) :: answer
    answer = c_poisson_set_mean_tolerance(solver%handle, relative)
  end function

  function stencil_poisson_removed_mean(solver) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double) :: answer
    answer = c_poisson_removed_mean(solver%handle)
  end function

  function stencil_poisson_floating_regions(solver) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int64_t) :: answer
    answer = c_poisson_floating_regions(solver%handle)
  end function

  function stencil_poisson_set_method(solver, method) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: method
    integer(c_int) :: answer
    answer = c_poisson_set_method(solver%handle, method)
  end function

  function stencil_poisson_method_used(solver) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int) :: answer
    answer = c_poisson_method_used(solver%handle)
  end function

  function stencil_poisson_set_subdomains(solver, count) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: count
    integer(c_int) :: answer
    answer = c_poisson_set_subdomains(solver%handle, count)
  end function

  function stencil_poisson_set_overlap(solver, layers) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: layers
    integer(c_int) :: answer
    answer = c_poisson_set_overlap(solver%handle, layers)
  end function

  function stencil_poisson_set_levels(solver, levels) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: levels
    integer(c_int) :: answer
    answer = c_poisson_set_levels(solver%handle, levels)
  end function

  function stencil_poisson_set_local_precision(solver, type) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: type
    integer(c_int) :: answer
    answer = c_poisson_set_local_precision(solver%handle, type)
  end function

  function stencil_poisson_set_scaling(solver, enabled) result(answer)
    type(stencil_solver), intent(in) :: solver
    logical, intent(in) :: enabled
    integer(c_int) :: answer
    answer = c_poisson_set_scaling(solver%handle, logical(enabled, c_bool))
  end function

  function stencil_poisson_set_profiling(solver, enabled) result(answer)
    type(stencil_solver), intent(in) :: solver
    logical, intent(in) :: enabled
    integer(c_int) :: answer
    answer = c_poisson_set_profiling(solver%handle, logical(enabled, c_bool))
  end function

  function stencil_poisson_seconds(solver, part) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int), intent(in) :: part
    real(c_double) :: answer
    answer = c_poisson_seconds(solver%handle, part)
  end function

  function stencil_relaxation_create(grid, type, method, solver) result(answer)
    type(stencil_grid), intent(in) :: grid
    integer(c_int), intent(in) :: type
    integer(c_int), intent(in) :: method
    type(stencil_solver), intent(out) :: solver
    integer(c_int) :: answer
    answer = c_relaxation_create(grid%handle, type, method, solver%handle)
  end function

  function stencil_relaxation_set_mask(solver, mask) result(answer)
    type(stencil_solver), intent(in) :: solver
    type(stencil_field), intent(in), optional :: mask
    integer(c_int) :: answer
    type(c_ptr) :: mask_c
    mask_c = c_null_ptr
    if (present(mask)) mask_c = mask%handle
    answer = c_relaxation_set_mask(solver%handle, mask_c)
  end function

  function stencil_relaxation_set_omega(solver, omega) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double), intent(in) :: omega
    integer(c_int) :: answer
    answer = c_relaxation_set_omega(solver%handle, omega)
  end function

  function stencil_relaxation_get_omega(solver, omega) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double), intent(out) :: omega
    integer(c_int) :: answer
    answer = c_relaxation_get_omega(solver%handle, omega)
  end function

  function stencil_rock_create(solids, type, axis, solver) result(answer)
    type(stencil_field), intent(in) :: solids
    integer(c_int), intent(in) :: type
    integer(c_int), intent(in) :: axis
    type(stencil_solver), intent(out) :: solver
    integer(c_int) :: answer
    answer = c_rock_create(solids%handle, type, axis, solver%handle)
  end function

  function stencil_rock_set_tau(solver, tau) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double), intent(in) :: tau
    integer(c_int) :: answer
    answer = c_rock_set_tau(solver%handle, tau)
  end function

  function stencil_rock_solve(solver) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int) :: answer
    answer = c_rock_solve(solver%handle)
  end function

  function stencil_rock_get_permeability(solver, permeability, error) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double), intent(out) :: permeability
    real(c_double), intent(out), optional :: error
    integer(c_int) :: answer
    answer = c_rock_get_permeability(solver%handle, permeability, error)
  end function

  function stencil_rock_get_throat(solver, width) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double), intent(out) :: width
    integer(c_int) :: answer
    answer = c_rock_get_throat(solver%handle, width)
  end function

  function stencil_rock_get_pores(solver, pores, connected) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int64_t), intent(out), optional :: pores
    integer(c_int64_t), intent(out), optional :: connected
    integer(c_int) :: answer
    answer = c_rock_get_pores(solver%handle, pores, connected)
  end function

  function stencil_rock_bytes(solver) result(answer)
    type(stencil_solver), intent(in) :: solver
    integer(c_int64_t) :: answer
    answer = c_rock_bytes(solver%handle)
  end function

  function stencil_rock_get_velocity(solver, velocity) result(answer)
    type(stencil_solver), intent(in) :: solver
    type(stencil_field), intent(in) :: velocity
    integer(c_int) :: answer
    answer = c_rock_get_velocity(solver%handle, velocity%handle)
  end function

  function stencil_rock_get_pressure(solver, pressure) result(answer)
    type(stencil_solver), intent(in) :: solver
    type(stencil_field), intent(in) :: pressure
    integer(c_int) :: answer
    answer = c_rock_get_pressure(solver%handle, pressure%handle)
  end function

  function stencil_version() result(answer)
    character(:), allocatable :: answer
    call from_c(c_version(), answer)
  end function

  function stencil_version_at_least(major, minor) result(answer)
    integer(c_int), intent(in) :: major
    integer(c_int), intent(in) :: minor
    logical :: answer
    answer = logical(c_version_at_least(major, minor))
  end function

  function stencil_wave_create(displacement, velocity, speed, solver) result(answer)
    type(stencil_field), intent(in) :: displacement
    type(stencil_field), intent(in), optional :: velocity
    real(c_double), intent(in) :: speed
    type(stencil_solver), intent(out) :: solver
    integer(c_int) :: answer
    type(c_ptr) :: velocity_c
    velocity_c = c_null_ptr
    if (present(velocity)) velocity_c = velocity%handle
    answer = c_wave_create(displacement%handle, velocity_c, speed, solver%handle)
  end function

  function stencil_wave_set_speed(solver, speed) result(answer)
    type(stencil_solver), intent(in) :: solver
    type(stencil_field), intent(in), optional :: speed
    integer(c_int) :: answer
    type(c_ptr) :: speed_c
    speed_c = c_null_ptr
    if (present(speed)) speed_c = speed%handle
    answer = c_wave_set_speed(solver%handle, speed_c)
  end function

  function stencil_wave_set_damping(solver, damping) result(answer)
    type(stencil_solver), intent(in) :: solver
    real(c_double), intent(in) :: damping
    integer(c_int) :: answer
    answer = c_wave_set_damping(solver%handle, damping)
  end function

end module
