! The Fortran 2018 interface of libstencil-io. Compile it with your program: docs/fortran.md says how.
! Made from the C headers by `./run generate`. Do not edit.

module stencil_io
  use, intrinsic :: iso_c_binding
  use stencil_support
  use stencil
  implicit none
  private

  ! stencil/io_checkpoint.h

  type, public :: stencil_checkpoint
    type(c_ptr) :: handle = c_null_ptr
  end type

  public :: stencil_checkpoint_write
  public :: stencil_checkpoint_open
  public :: stencil_checkpoint_destroy
  public :: stencil_checkpoint_steps
  public :: stencil_checkpoint_time
  public :: stencil_checkpoint_time_step
  public :: stencil_checkpoint_get_length
  public :: stencil_checkpoint_read_array
  public :: stencil_checkpoint_description
  public :: stencil_checkpoint_allow_changes
  public :: stencil_checkpoint_restore

  ! stencil/io_fault.h

  type, public :: stencil_faultfile
    type(c_ptr) :: handle = c_null_ptr
  end type

  public :: stencil_faultfile_create
  public :: stencil_faultfile_destroy
  public :: stencil_faultfile_set_anchor
  public :: stencil_faultfile_set_units
  public :: stencil_faultfile_choose
  public :: stencil_fault_read_from
  public :: stencil_faultfile_format
  public :: stencil_faultfile_moment

  ! stencil/io_mesh.h

  type, public :: stencil_mesh
    type(c_ptr) :: handle = c_null_ptr
  end type

  public :: stencil_mesh_read
  public :: stencil_mesh_destroy
  public :: stencil_mesh_triangles
  public :: stencil_mesh_open_edges
  public :: stencil_mesh_get_bounds
  public :: stencil_mesh_scale
  public :: stencil_mesh_rotate
  public :: stencil_mesh_translate
  public :: stencil_mesh_get_thin_share
  public :: stencil_mesh_get_frontal_area
  public :: stencil_mesh_voxelise
  public :: stencil_mesh_add_distances

  ! stencil/io_read.h

  type, public :: stencil_raster
    type(c_ptr) :: handle = c_null_ptr
  end type

  type, public :: stencil_scenario
    type(c_ptr) :: handle = c_null_ptr
  end type

  type, public :: stencil_points
    type(c_ptr) :: handle = c_null_ptr
  end type

  integer(c_int), parameter, public :: STENCIL_RASTER_SIGN_OF_FILE = 0
  integer(c_int), parameter, public :: STENCIL_RASTER_POSITIVE_UP = 1
  integer(c_int), parameter, public :: STENCIL_RASTER_POSITIVE_DOWN = 2
  integer(c_int), parameter, public :: STENCIL_POINTS_X_Y = 0
  integer(c_int), parameter, public :: STENCIL_POINTS_LON_LAT = 1
  integer(c_int), parameter, public :: STENCIL_POINTS_X_DEPTH = 2
  integer(c_int), parameter, public :: STENCIL_POINTS_X_Y_DEPTH = 3

  public :: stencil_raster_open
  public :: stencil_raster_open_as
  public :: stencil_raster_set_gaps_are_land
  public :: stencil_raster_destroy
  public :: stencil_raster_get_extent
  public :: stencil_raster_spacing
  public :: stencil_raster_sample
  public :: stencil_mosaic_sample
  public :: stencil_map_create_over_raster
  public :: stencil_ocean_fill_from_raster
  public :: stencil_scenario_open
  public :: stencil_scenario_destroy
  public :: stencil_scenario_size
  public :: stencil_scenario_origin
  public :: stencil_scenario_spacing
  public :: stencil_scenario_sea_level
  public :: stencil_scenario_read
  public :: stencil_fault_read
  public :: stencil_points_read
  public :: stencil_points_read_series
  public :: stencil_points_destroy
  public :: stencil_points_count
  public :: stencil_points_get_position
  public :: stencil_points_name
  public :: stencil_points_shot

  ! stencil/io_run.h

  type, public :: stencil_run
    type(c_ptr) :: handle = c_null_ptr
  end type

  public :: stencil_output_callback
  abstract interface
    function stencil_output_callback(time) result(answer)
      import
      real(c_double), intent(in) :: time
      integer(c_int) :: answer
    end function
  end interface

  public :: stencil_run_callback
  abstract interface
    function stencil_run_callback(done) result(answer)
      import
      real(c_double), intent(in) :: done
      logical :: answer
    end function
  end interface

  public :: stencil_save_callback
  abstract interface
    function stencil_save_callback(path) result(answer)
      import
      character(*), intent(in) :: path
      integer(c_int) :: answer
    end function
  end interface

  public :: stencil_run_create
  public :: stencil_run_destroy
  public :: stencil_run_checkpoint
  public :: stencil_run_resume
  public :: stencil_run_set_checkpoint_interval
  public :: stencil_run_set_wall_time
  public :: stencil_run_set_output
  public :: stencil_run_set_progress
  public :: stencil_run_set_save
  public :: stencil_run_to_step
  public :: stencil_run_to_time

  ! stencil/io_scan.h

  type, public :: stencil_scan
    type(c_ptr) :: handle = c_null_ptr
  end type

  public :: stencil_scan_open
  public :: stencil_scan_destroy
  public :: stencil_scan_size
  public :: stencil_scan_spacing
  public :: stencil_scan_read
  public :: stencil_scan_set_pores
  public :: stencil_scan_load

  ! stencil/io_seismic.h

  type, public :: stencil_model
    type(c_ptr) :: handle = c_null_ptr
  end type

  type, public :: stencil_segy
    type(c_ptr) :: handle = c_null_ptr
  end type

  type, public :: stencil_shots
    type(c_ptr) :: handle = c_null_ptr
  end type

  integer(c_int), parameter, public :: STENCIL_MODEL_VELOCITY = 0
  integer(c_int), parameter, public :: STENCIL_MODEL_DENSITY = 1
  integer(c_int), parameter, public :: STENCIL_MODEL_ZYX = 0
  integer(c_int), parameter, public :: STENCIL_MODEL_ZXY = 1
  integer(c_int), parameter, public :: STENCIL_MODEL_XYZ = 2
  integer(c_int), parameter, public :: STENCIL_SHOTS_MOST_SAMPLES = 32767
  integer(c_int), parameter, public :: STENCIL_SHOTS_MOST_MICROSECONDS = 32767

  public :: stencil_model_open
  public :: stencil_model_destroy
  public :: stencil_model_format
  public :: stencil_model_axes
  public :: stencil_model_size
  public :: stencil_model_spacing
  public :: stencil_model_origin
  public :: stencil_model_is_reversed
  public :: stencil_model_may_be_in_feet
  public :: stencil_model_set_unit
  public :: stencil_model_read
  public :: stencil_model_load
  public :: stencil_segy_open
  public :: stencil_segy_destroy
  public :: stencil_segy_traces
  public :: stencil_segy_samples
  public :: stencil_segy_interval
  public :: stencil_segy_delay
  public :: stencil_segy_read
  public :: stencil_segy_get_positions
  public :: stencil_shots_create
  public :: stencil_shots_reopen
  public :: stencil_shots_add
  public :: stencil_shots_close

  ! stencil/io_write.h

  type, public :: stencil_netcdf
    type(c_ptr) :: handle = c_null_ptr
  end type

  type, public :: stencil_vtk
    type(c_ptr) :: handle = c_null_ptr
  end type

  type, public :: stencil_csv
    type(c_ptr) :: handle = c_null_ptr
  end type

  type, public :: stencil_picture
    type(c_ptr) :: handle = c_null_ptr
  end type

  integer(c_int), parameter, public :: STENCIL_NETCDF_STATIC = 0
  integer(c_int), parameter, public :: STENCIL_NETCDF_SERIES = 1
  integer(c_int), parameter, public :: STENCIL_PICTURE_X = 0
  integer(c_int), parameter, public :: STENCIL_PICTURE_Y = 1
  integer(c_int), parameter, public :: STENCIL_PICTURE_COLOUR = 2
  integer(c_int), parameter, public :: STENCIL_SCALE_LINEAR = 0
  integer(c_int), parameter, public :: STENCIL_SCALE_LOG = 1
  integer(c_int), parameter, public :: STENCIL_SCALE_LONGITUDE = 2
  integer(c_int), parameter, public :: STENCIL_SCALE_LATITUDE = 3
  integer(c_int), parameter, public :: STENCIL_SCALE_MERCATOR = 4
  integer(c_int), parameter, public :: STENCIL_COLOURS_SEQUENTIAL = 0
  integer(c_int), parameter, public :: STENCIL_COLOURS_HEAT = 1
  integer(c_int), parameter, public :: STENCIL_COLOURS_WATER = 2
  integer(c_int), parameter, public :: STENCIL_COLOURS_DIVERGING = 3
  integer(c_int), parameter, public :: STENCIL_COLOURS_GREY = 4
  integer(c_int), parameter, public :: STENCIL_COLOURS_HAZARD = 5
  integer(c_int), parameter, public :: STENCIL_COLOURS_WIDE = 6
  integer(c_int), parameter, public :: STENCIL_LINE_SOLID = 0
  integer(c_int), parameter, public :: STENCIL_LINE_DASHED = 1
  integer(c_int), parameter, public :: STENCIL_LINE_POINTS = 2
  integer(c_int), parameter, public :: STENCIL_MARKER_DOT = 0
  integer(c_int), parameter, public :: STENCIL_MARKER_TRIANGLE = 1
  integer(c_int), parameter, public :: STENCIL_MARKER_STAR = 2
  integer(c_int), parameter, public :: STENCIL_SAMPLING_CENTRE = 0
  integer(c_int), parameter, public :: STENCIL_SAMPLING_MEAN = 1
  integer(c_int), parameter, public :: STENCIL_SAMPLING_MAX = 2

  public :: stencil_netcdf_create
  public :: stencil_netcdf_close
  public :: stencil_netcdf_set_axis
  public :: stencil_netcdf_set_map
  public :: stencil_netcdf_define
  public :: stencil_netcdf_set_valid_range
  public :: stencil_netcdf_set_text
  public :: stencil_netcdf_set_number
  public :: stencil_netcdf_add_time
  public :: stencil_netcdf_copy_series
  public :: stencil_netcdf_write
  public :: stencil_geotiff_write
  public :: stencil_vtk_create
  public :: stencil_vtk_reopen
  public :: stencil_vtk_destroy
  public :: stencil_vtk_write
  public :: stencil_csv_create
  public :: stencil_csv_reopen
  public :: stencil_csv_flush
  public :: stencil_csv_close
  public :: stencil_csv_add_text
  public :: stencil_csv_add_number
  public :: stencil_csv_end_row
  public :: stencil_picture_create
  public :: stencil_picture_destroy
  public :: stencil_picture_write
  public :: stencil_picture_set_size
  public :: stencil_picture_set_axis
  public :: stencil_picture_set_range
  public :: stencil_picture_set_stretch
  public :: stencil_picture_set_stacked
  public :: stencil_picture_set_scale_bar
  public :: stencil_picture_set_image
  public :: stencil_picture_set_backdrop
  public :: stencil_picture_set_land
  public :: stencil_picture_set_ground
  public :: stencil_picture_set_contours
  public :: stencil_picture_add_line
  public :: stencil_picture_add_marker
  public :: stencil_picture_add_outline
  public :: stencil_field_sample

  interface
    function c_checkpoint_write(solver, path, count, names, lengths, values) result(answer) &
        bind(c, name='stencil_checkpoint_write')
      import
      type(c_ptr), value :: solver
      character(kind=c_char), intent(in) :: path(*)
      integer(c_int), value :: count
      type(c_ptr), intent(in), optional :: names(*)
      type(c_ptr), value :: lengths
      type(c_ptr), intent(in), optional :: values(*)
      integer(c_int) :: answer
    end function

    function c_checkpoint_open(grid, path, checkpoint) result(answer) bind(c, &
        name='stencil_checkpoint_open')
      import
      type(c_ptr), value :: grid
      character(kind=c_char), intent(in) :: path(*)
      type(c_ptr), intent(out) :: checkpoint
      integer(c_int) :: answer
    end function

    subroutine c_checkpoint_destroy(checkpoint) bind(c, name='stencil_checkpoint_destroy')
      import
      type(c_ptr), value :: checkpoint
    end subroutine

    function c_checkpoint_steps(checkpoint) result(answer) bind(c, &
        name='stencil_checkpoint_steps')
      import
      type(c_ptr), value :: checkpoint
      integer(c_int64_t) :: answer
    end function

    function c_checkpoint_time(checkpoint) result(answer) bind(c, name='stencil_checkpoint_time')
      import
      type(c_ptr), value :: checkpoint
      real(c_double) :: answer
    end function

    function c_checkpoint_time_step(checkpoint) result(answer) bind(c, &
        name='stencil_checkpoint_time_step')
      import
      type(c_ptr), value :: checkpoint
      real(c_double) :: answer
    end function

    function c_checkpoint_get_length(checkpoint, name, length) result(answer) bind(c, &
        name='stencil_checkpoint_get_length')
      import
      type(c_ptr), value :: checkpoint
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int64_t), intent(out) :: length
      integer(c_int) :: answer
    end function

    function c_checkpoint_read_array(checkpoint, name, count, values) result(answer) bind(c, &
        name='stencil_checkpoint_read_array')
      import
      type(c_ptr), value :: checkpoint
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int64_t), value :: count
      type(c_ptr), value :: values
      integer(c_int) :: answer
    end function

    function c_checkpoint_description(checkpoint) result(answer) bind(c, &
        name='stencil_checkpoint_description')
      import
      type(c_ptr), value :: checkpoint
      type(c_ptr) :: answer
    end function

    function c_checkpoint_allow_changes(checkpoint, items) result(answer) bind(c, &
        name='stencil_checkpoint_allow_changes')
      import
      type(c_ptr), value :: checkpoint
      character(kind=c_char), intent(in) :: items(*)
      integer(c_int) :: answer
    end function

    function c_checkpoint_restore(checkpoint, solver) result(answer) bind(c, &
        name='stencil_checkpoint_restore')
      import
      type(c_ptr), value :: checkpoint
      type(c_ptr), value :: solver
      integer(c_int) :: answer
    end function

    function c_faultfile_create(path, file) result(answer) bind(c, &
        name='stencil_faultfile_create')
      import
      character(kind=c_char), intent(in) :: path(*)
      type(c_ptr), intent(out) :: file
      integer(c_int) :: answer
    end function

    subroutine c_faultfile_destroy(file) bind(c, name='stencil_faultfile_destroy')
      import
      type(c_ptr), value :: file
    end subroutine

    function c_faultfile_set_anchor(file, anchor) result(answer) bind(c, &
        name='stencil_faultfile_set_anchor')
      import
      type(c_ptr), value :: file
      integer(c_int), value :: anchor
      integer(c_int) :: answer
    end function

    function c_faultfile_set_units(file, units) result(answer) bind(c, &
        name='stencil_faultfile_set_units')
      import
      type(c_ptr), value :: file
      character(kind=c_char), intent(in) :: units(*)
      integer(c_int) :: answer
    end function

    function c_faultfile_choose(file, name, slip) result(answer) bind(c, &
        name='stencil_faultfile_choose')
      import
      type(c_ptr), value :: file
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), value :: slip
      integer(c_int) :: answer
    end function

    function c_fault_read_from(file, fault) result(answer) bind(c, name='stencil_fault_read_from')
      import
      type(c_ptr), value :: file
      type(c_ptr), intent(out) :: fault
      integer(c_int) :: answer
    end function

    function c_faultfile_format(file) result(answer) bind(c, name='stencil_faultfile_format')
      import
      type(c_ptr), value :: file
      type(c_ptr) :: answer
    end function

    function c_faultfile_moment(file) result(answer) bind(c, name='stencil_faultfile_moment')
      import
      type(c_ptr), value :: file
      real(c_double) :: answer
    end function

    function c_mesh_read(path, mesh) result(answer) bind(c, name='stencil_mesh_read')
      import
      character(kind=c_char), intent(in) :: path(*)
      type(c_ptr), intent(out) :: mesh
      integer(c_int) :: answer
    end function

    subroutine c_mesh_destroy(mesh) bind(c, name='stencil_mesh_destroy')
      import
      type(c_ptr), value :: mesh
    end subroutine

    function c_mesh_triangles(mesh) result(answer) bind(c, name='stencil_mesh_triangles')
      import
      type(c_ptr), value :: mesh
      integer(c_int64_t) :: answer
    end function

    function c_mesh_open_edges(mesh) result(answer) bind(c, name='stencil_mesh_open_edges')
      import
      type(c_ptr), value :: mesh
      integer(c_int64_t) :: answer
    end function

    function c_mesh_get_bounds(mesh, low, high) result(answer) bind(c, &
        name='stencil_mesh_get_bounds')
      import
      type(c_ptr), value :: mesh
      real(c_double), intent(inout) :: low(*)
      real(c_double), intent(inout) :: high(*)
      integer(c_int) :: answer
    end function

    function c_mesh_scale(mesh, factor) result(answer) bind(c, name='stencil_mesh_scale')
      import
      type(c_ptr), value :: mesh
      real(c_double), value :: factor
      integer(c_int) :: answer
    end function

    function c_mesh_rotate(mesh, axis, degrees) result(answer) bind(c, name='stencil_mesh_rotate')
      import
      type(c_ptr), value :: mesh
      integer(c_int), value :: axis
      real(c_double), value :: degrees
      integer(c_int) :: answer
    end function

    function c_mesh_translate(mesh, offset) result(answer) bind(c, name='stencil_mesh_translate')
      import
      type(c_ptr), value :: mesh
      real(c_double), intent(in) :: offset(*)
      integer(c_int) :: answer
    end function

    function c_mesh_get_thin_share(mesh, thickness, share) result(answer) bind(c, &
        name='stencil_mesh_get_thin_share')
      import
      type(c_ptr), value :: mesh
      real(c_double), value :: thickness
      real(c_double), intent(out) :: share
      integer(c_int) :: answer
    end function

    function c_mesh_get_frontal_area(mesh, span, area) result(answer) bind(c, &
        name='stencil_mesh_get_frontal_area')
      import
      type(c_ptr), value :: mesh
      real(c_double), value :: span
      real(c_double), intent(out) :: area
      integer(c_int) :: answer
    end function

    function c_mesh_voxelise(mesh, label, labels) result(answer) bind(c, &
        name='stencil_mesh_voxelise')
      import
      type(c_ptr), value :: mesh
      integer(c_int), value :: label
      type(c_ptr), value :: labels
      integer(c_int) :: answer
    end function

    function c_mesh_add_distances(mesh, distances) result(answer) bind(c, &
        name='stencil_mesh_add_distances')
      import
      type(c_ptr), value :: mesh
      type(c_ptr), value :: distances
      integer(c_int) :: answer
    end function

    function c_raster_open(path, raster) result(answer) bind(c, name='stencil_raster_open')
      import
      character(kind=c_char), intent(in) :: path(*)
      type(c_ptr), intent(out) :: raster
      integer(c_int) :: answer
    end function

    function c_raster_open_as(path, variable, crs, unit, sign, raster) result(answer) bind(c, &
        name='stencil_raster_open_as')
      import
      character(kind=c_char), intent(in) :: path(*)
      character(kind=c_char), intent(in), optional :: variable(*)
      character(kind=c_char), intent(in), optional :: crs(*)
      character(kind=c_char), intent(in), optional :: unit(*)
      integer(c_int), value :: sign
      type(c_ptr), intent(out) :: raster
      integer(c_int) :: answer
    end function

    function c_raster_set_gaps_are_land(raster, are_land) result(answer) bind(c, &
        name='stencil_raster_set_gaps_are_land')
      import
      type(c_ptr), value :: raster
      logical(c_bool), value :: are_land
      integer(c_int) :: answer
    end function

    subroutine c_raster_destroy(raster) bind(c, name='stencil_raster_destroy')
      import
      type(c_ptr), value :: raster
    end subroutine

    function c_raster_get_extent(raster, extent) result(answer) bind(c, &
        name='stencil_raster_get_extent')
      import
      type(c_ptr), value :: raster
      real(c_double), intent(inout) :: extent(*)
      integer(c_int) :: answer
    end function

    function c_raster_spacing(raster, axis) result(answer) bind(c, name='stencil_raster_spacing')
      import
      type(c_ptr), value :: raster
      integer(c_int), value :: axis
      real(c_double) :: answer
    end function

    function c_raster_sample(raster, columns, longitudes, rows, latitudes, cell, elevation) &
        result(answer) bind(c, name='stencil_raster_sample')
      import
      type(c_ptr), value :: raster
      integer(c_int64_t), value :: columns
      real(c_double), intent(in) :: longitudes(*)
      integer(c_int64_t), value :: rows
      real(c_double), intent(in) :: latitudes(*)
      real(c_double), value :: cell
      real(c_double), intent(inout) :: elevation(*)
      integer(c_int) :: answer
    end function

    function c_mosaic_sample(count, rasters, columns, longitudes, rows, latitudes, cell, &
        elevation) result(answer) bind(c, name='stencil_mosaic_sample')
      import
      integer(c_int), value :: count
      type(c_ptr), intent(in) :: rasters(*)
      integer(c_int64_t), value :: columns
      type(c_ptr), value :: longitudes
      integer(c_int64_t), value :: rows
      type(c_ptr), value :: latitudes
      real(c_double), value :: cell
      type(c_ptr), value :: elevation
      integer(c_int) :: answer
    end function

    function c_map_create_over_raster(raster, region, resolution, map) result(answer) bind(c, &
        name='stencil_map_create_over_raster')
      import
      type(c_ptr), value :: raster
      real(c_double), intent(in), optional :: region(*)
      real(c_double), value :: resolution
      type(c_ptr), intent(out) :: map
      integer(c_int) :: answer
    end function

    function c_ocean_fill_from_raster(ocean, depth, surface, raster) result(answer) bind(c, &
        name='stencil_ocean_fill_from_raster')
      import
      type(c_ptr), value :: ocean
      type(c_ptr), value :: depth
      type(c_ptr), value :: surface
      type(c_ptr), value :: raster
      integer(c_int) :: answer
    end function

    function c_scenario_open(path, scenario) result(answer) bind(c, name='stencil_scenario_open')
      import
      character(kind=c_char), intent(in) :: path(*)
      type(c_ptr), intent(out) :: scenario
      integer(c_int) :: answer
    end function

    subroutine c_scenario_destroy(scenario) bind(c, name='stencil_scenario_destroy')
      import
      type(c_ptr), value :: scenario
    end subroutine

    function c_scenario_size(scenario, axis) result(answer) bind(c, name='stencil_scenario_size')
      import
      type(c_ptr), value :: scenario
      integer(c_int), value :: axis
      integer(c_int64_t) :: answer
    end function

    function c_scenario_origin(scenario, axis) result(answer) bind(c, &
        name='stencil_scenario_origin')
      import
      type(c_ptr), value :: scenario
      integer(c_int), value :: axis
      real(c_double) :: answer
    end function

    function c_scenario_spacing(scenario) result(answer) bind(c, name='stencil_scenario_spacing')
      import
      type(c_ptr), value :: scenario
      real(c_double) :: answer
    end function

    function c_scenario_sea_level(scenario) result(answer) bind(c, &
        name='stencil_scenario_sea_level')
      import
      type(c_ptr), value :: scenario
      real(c_double) :: answer
    end function

    function c_scenario_read(scenario, low, high, depth, surface) result(answer) bind(c, &
        name='stencil_scenario_read')
      import
      type(c_ptr), value :: scenario
      integer(c_int64_t), intent(in) :: low(*)
      integer(c_int64_t), intent(in) :: high(*)
      real(c_double), intent(inout), optional :: depth(*)
      real(c_double), intent(inout), optional :: surface(*)
      integer(c_int) :: answer
    end function

    function c_fault_read(path, fault) result(answer) bind(c, name='stencil_fault_read')
      import
      character(kind=c_char), intent(in) :: path(*)
      type(c_ptr), intent(out) :: fault
      integer(c_int) :: answer
    end function

    function c_points_read(path, kind, points) result(answer) bind(c, name='stencil_points_read')
      import
      character(kind=c_char), intent(in) :: path(*)
      integer(c_int), value :: kind
      type(c_ptr), intent(out) :: points
      integer(c_int) :: answer
    end function

    function c_points_read_series(path, points) result(answer) bind(c, &
        name='stencil_points_read_series')
      import
      character(kind=c_char), intent(in) :: path(*)
      type(c_ptr), intent(out) :: points
      integer(c_int) :: answer
    end function

    subroutine c_points_destroy(points) bind(c, name='stencil_points_destroy')
      import
      type(c_ptr), value :: points
    end subroutine

    function c_points_count(points) result(answer) bind(c, name='stencil_points_count')
      import
      type(c_ptr), value :: points
      integer(c_int64_t) :: answer
    end function

    function c_points_get_position(points, index, position) result(answer) bind(c, &
        name='stencil_points_get_position')
      import
      type(c_ptr), value :: points
      integer(c_int64_t), value :: index
      real(c_double), intent(inout) :: position(*)
      integer(c_int) :: answer
    end function

    function c_points_name(points, index) result(answer) bind(c, name='stencil_points_name')
      import
      type(c_ptr), value :: points
      integer(c_int64_t), value :: index
      type(c_ptr) :: answer
    end function

    function c_points_shot(points, index) result(answer) bind(c, name='stencil_points_shot')
      import
      type(c_ptr), value :: points
      integer(c_int64_t), value :: index
      type(c_ptr) :: answer
    end function

    function c_run_create(solver, path, run) result(answer) bind(c, name='stencil_run_create')
      import
      type(c_ptr), value :: solver
      character(kind=c_char), intent(in), optional :: path(*)
      type(c_ptr), intent(out) :: run
      integer(c_int) :: answer
    end function

    subroutine c_run_destroy(run) bind(c, name='stencil_run_destroy')
      import
      type(c_ptr), value :: run
    end subroutine

    function c_run_checkpoint(run) result(answer) bind(c, name='stencil_run_checkpoint')
      import
      type(c_ptr), value :: run
      type(c_ptr) :: answer
    end function

    function c_run_resume(run) result(answer) bind(c, name='stencil_run_resume')
      import
      type(c_ptr), value :: run
      integer(c_int) :: answer
    end function

    function c_run_set_checkpoint_interval(run, steps, seconds) result(answer) bind(c, &
        name='stencil_run_set_checkpoint_interval')
      import
      type(c_ptr), value :: run
      integer(c_int64_t), value :: steps
      real(c_double), value :: seconds
      integer(c_int) :: answer
    end function

    function c_run_set_wall_time(run, seconds) result(answer) bind(c, &
        name='stencil_run_set_wall_time')
      import
      type(c_ptr), value :: run
      real(c_double), value :: seconds
      integer(c_int) :: answer
    end function

    function c_run_set_output(run, callback, user) result(answer) bind(c, &
        name='stencil_run_set_output')
      import
      type(c_ptr), value :: run
      type(c_funptr), value :: callback
      type(c_ptr), value :: user
      integer(c_int) :: answer
    end function

    function c_run_set_progress(run, callback, user) result(answer) bind(c, &
        name='stencil_run_set_progress')
      import
      type(c_ptr), value :: run
      type(c_funptr), value :: callback
      type(c_ptr), value :: user
      integer(c_int) :: answer
    end function

    function c_run_set_save(run, callback, user) result(answer) bind(c, &
        name='stencil_run_set_save')
      import
      type(c_ptr), value :: run
      type(c_funptr), value :: callback
      type(c_ptr), value :: user
      integer(c_int) :: answer
    end function

    function c_run_to_step(run, step, interval) result(answer) bind(c, name='stencil_run_to_step')
      import
      type(c_ptr), value :: run
      integer(c_int64_t), value :: step
      integer(c_int64_t), value :: interval
      integer(c_int) :: answer
    end function

    function c_run_to_time(run, seconds, interval) result(answer) bind(c, &
        name='stencil_run_to_time')
      import
      type(c_ptr), value :: run
      real(c_double), value :: seconds
      real(c_double), value :: interval
      integer(c_int) :: answer
    end function

    function c_scan_open(path, size, scan) result(answer) bind(c, name='stencil_scan_open')
      import
      character(kind=c_char), intent(in) :: path(*)
      integer(c_int64_t), intent(in), optional :: size(*)
      type(c_ptr), intent(out) :: scan
      integer(c_int) :: answer
    end function

    subroutine c_scan_destroy(scan) bind(c, name='stencil_scan_destroy')
      import
      type(c_ptr), value :: scan
    end subroutine

    function c_scan_size(scan, axis) result(answer) bind(c, name='stencil_scan_size')
      import
      type(c_ptr), value :: scan
      integer(c_int), value :: axis
      integer(c_int64_t) :: answer
    end function

    function c_scan_spacing(scan, axis) result(answer) bind(c, name='stencil_scan_spacing')
      import
      type(c_ptr), value :: scan
      integer(c_int), value :: axis
      real(c_double) :: answer
    end function

    function c_scan_read(scan, low, high, values) result(answer) bind(c, name='stencil_scan_read')
      import
      type(c_ptr), value :: scan
      integer(c_int64_t), intent(in) :: low(*)
      integer(c_int64_t), intent(in) :: high(*)
      real(c_double), intent(inout) :: values(*)
      integer(c_int) :: answer
    end function

    function c_scan_set_pores(scan, least, greatest) result(answer) bind(c, &
        name='stencil_scan_set_pores')
      import
      type(c_ptr), value :: scan
      real(c_double), value :: least
      real(c_double), value :: greatest
      integer(c_int) :: answer
    end function

    function c_scan_load(scan, corner, solids) result(answer) bind(c, name='stencil_scan_load')
      import
      type(c_ptr), value :: scan
      integer(c_int64_t), intent(in), optional :: corner(*)
      type(c_ptr), value :: solids
      integer(c_int) :: answer
    end function

    function c_model_open(path, property, axes, size, order, model) result(answer) bind(c, &
        name='stencil_model_open')
      import
      character(kind=c_char), intent(in) :: path(*)
      integer(c_int), value :: property
      integer(c_int), value :: axes
      integer(c_int64_t), intent(in), optional :: size(*)
      integer(c_int), value :: order
      type(c_ptr), intent(out) :: model
      integer(c_int) :: answer
    end function

    subroutine c_model_destroy(model) bind(c, name='stencil_model_destroy')
      import
      type(c_ptr), value :: model
    end subroutine

    function c_model_format(model) result(answer) bind(c, name='stencil_model_format')
      import
      type(c_ptr), value :: model
      type(c_ptr) :: answer
    end function

    function c_model_axes(model) result(answer) bind(c, name='stencil_model_axes')
      import
      type(c_ptr), value :: model
      integer(c_int) :: answer
    end function

    function c_model_size(model, axis) result(answer) bind(c, name='stencil_model_size')
      import
      type(c_ptr), value :: model
      integer(c_int), value :: axis
      integer(c_int64_t) :: answer
    end function

    function c_model_spacing(model, axis) result(answer) bind(c, name='stencil_model_spacing')
      import
      type(c_ptr), value :: model
      integer(c_int), value :: axis
      real(c_double) :: answer
    end function

    function c_model_origin(model, axis) result(answer) bind(c, name='stencil_model_origin')
      import
      type(c_ptr), value :: model
      integer(c_int), value :: axis
      real(c_double) :: answer
    end function

    function c_model_is_reversed(model, axis) result(answer) bind(c, &
        name='stencil_model_is_reversed')
      import
      type(c_ptr), value :: model
      integer(c_int), value :: axis
      logical(c_bool) :: answer
    end function

    function c_model_may_be_in_feet(model, axis) result(answer) bind(c, &
        name='stencil_model_may_be_in_feet')
      import
      type(c_ptr), value :: model
      integer(c_int), value :: axis
      logical(c_bool) :: answer
    end function

    function c_model_set_unit(model, unit) result(answer) bind(c, name='stencil_model_set_unit')
      import
      type(c_ptr), value :: model
      real(c_double), value :: unit
      integer(c_int) :: answer
    end function

    function c_model_read(model, low, high, values) result(answer) bind(c, &
        name='stencil_model_read')
      import
      type(c_ptr), value :: model
      integer(c_int64_t), intent(in) :: low(*)
      integer(c_int64_t), intent(in) :: high(*)
      real(c_double), intent(inout) :: values(*)
      integer(c_int) :: answer
    end function

    function c_model_load(model, field) result(answer) bind(c, name='stencil_model_load')
      import
      type(c_ptr), value :: model
      type(c_ptr), value :: field
      integer(c_int) :: answer
    end function

    function c_segy_open(path, file) result(answer) bind(c, name='stencil_segy_open')
      import
      character(kind=c_char), intent(in) :: path(*)
      type(c_ptr), intent(out) :: file
      integer(c_int) :: answer
    end function

    subroutine c_segy_destroy(file) bind(c, name='stencil_segy_destroy')
      import
      type(c_ptr), value :: file
    end subroutine

    function c_segy_traces(file) result(answer) bind(c, name='stencil_segy_traces')
      import
      type(c_ptr), value :: file
      integer(c_int64_t) :: answer
    end function

    function c_segy_samples(file) result(answer) bind(c, name='stencil_segy_samples')
      import
      type(c_ptr), value :: file
      integer(c_int64_t) :: answer
    end function

    function c_segy_interval(file) result(answer) bind(c, name='stencil_segy_interval')
      import
      type(c_ptr), value :: file
      real(c_double) :: answer
    end function

    function c_segy_delay(file) result(answer) bind(c, name='stencil_segy_delay')
      import
      type(c_ptr), value :: file
      real(c_double) :: answer
    end function

    function c_segy_read(file, trace, first, count, values) result(answer) bind(c, &
        name='stencil_segy_read')
      import
      type(c_ptr), value :: file
      integer(c_int64_t), value :: trace
      integer(c_int64_t), value :: first
      integer(c_int64_t), value :: count
      type(c_ptr), value :: values
      integer(c_int) :: answer
    end function

    function c_segy_get_positions(file, trace, source, receiver) result(answer) bind(c, &
        name='stencil_segy_get_positions')
      import
      type(c_ptr), value :: file
      integer(c_int64_t), value :: trace
      real(c_double), intent(inout) :: source(*)
      real(c_double), intent(inout) :: receiver(*)
      integer(c_int) :: answer
    end function

    function c_shots_create(path, description, samples, interval, file) result(answer) bind(c, &
        name='stencil_shots_create')
      import
      character(kind=c_char), intent(in) :: path(*)
      character(kind=c_char), intent(in), optional :: description(*)
      integer(c_int64_t), value :: samples
      real(c_double), value :: interval
      type(c_ptr), intent(out) :: file
      integer(c_int) :: answer
    end function

    function c_shots_reopen(path, traces, samples, interval, file) result(answer) bind(c, &
        name='stencil_shots_reopen')
      import
      character(kind=c_char), intent(in) :: path(*)
      integer(c_int64_t), value :: traces
      integer(c_int64_t), value :: samples
      real(c_double), value :: interval
      type(c_ptr), intent(out) :: file
      integer(c_int) :: answer
    end function

    function c_shots_add(file, axes, source, receivers, positions, traces) result(answer) bind(c, &
        name='stencil_shots_add')
      import
      type(c_ptr), value :: file
      integer(c_int), value :: axes
      real(c_double), intent(in) :: source(*)
      integer(c_int64_t), value :: receivers
      real(c_double), intent(in) :: positions(*)
      real(c_double), intent(in) :: traces(*)
      integer(c_int) :: answer
    end function

    function c_shots_close(file) result(answer) bind(c, name='stencil_shots_close')
      import
      type(c_ptr), value :: file
      integer(c_int) :: answer
    end function

    function c_netcdf_create(grid, path, file) result(answer) bind(c, &
        name='stencil_netcdf_create')
      import
      type(c_ptr), value :: grid
      character(kind=c_char), intent(in) :: path(*)
      type(c_ptr), intent(out) :: file
      integer(c_int) :: answer
    end function

    function c_netcdf_close(file) result(answer) bind(c, name='stencil_netcdf_close')
      import
      type(c_ptr), value :: file
      integer(c_int) :: answer
    end function

    function c_netcdf_set_axis(file, axis, name, units, count, coordinates) result(answer) bind(c, &
        name='stencil_netcdf_set_axis')
      import
      type(c_ptr), value :: file
      integer(c_int), value :: axis
      character(kind=c_char), intent(in) :: name(*)
      character(kind=c_char), intent(in) :: units(*)
      integer(c_int64_t), value :: count
      type(c_ptr), value :: coordinates
      integer(c_int) :: answer
    end function

    function c_netcdf_set_map(file, map) result(answer) bind(c, name='stencil_netcdf_set_map')
      import
      type(c_ptr), value :: file
      type(c_ptr), value :: map
      integer(c_int) :: answer
    end function

    function c_netcdf_define(file, name, kind, type, units, long_name) result(answer) bind(c, &
        name='stencil_netcdf_define')
      import
      type(c_ptr), value :: file
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int), value :: kind
      integer(c_int), value :: type
      character(kind=c_char), intent(in), optional :: units(*)
      character(kind=c_char), intent(in), optional :: long_name(*)
      integer(c_int) :: answer
    end function

    function c_netcdf_set_valid_range(file, variable, low, high) result(answer) bind(c, &
        name='stencil_netcdf_set_valid_range')
      import
      type(c_ptr), value :: file
      character(kind=c_char), intent(in) :: variable(*)
      real(c_double), value :: low
      real(c_double), value :: high
      integer(c_int) :: answer
    end function

    function c_netcdf_set_text(file, variable, name, text) result(answer) bind(c, &
        name='stencil_netcdf_set_text')
      import
      type(c_ptr), value :: file
      character(kind=c_char), intent(in), optional :: variable(*)
      character(kind=c_char), intent(in) :: name(*)
      character(kind=c_char), intent(in) :: text(*)
      integer(c_int) :: answer
    end function

    function c_netcdf_set_number(file, variable, name, number) result(answer) bind(c, &
        name='stencil_netcdf_set_number')
      import
      type(c_ptr), value :: file
      character(kind=c_char), intent(in), optional :: variable(*)
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), value :: number
      integer(c_int) :: answer
    end function

    function c_netcdf_add_time(file, seconds) result(answer) bind(c, &
        name='stencil_netcdf_add_time')
      import
      type(c_ptr), value :: file
      real(c_double), value :: seconds
      integer(c_int) :: answer
    end function

    function c_netcdf_copy_series(file, path, before) result(answer) bind(c, &
        name='stencil_netcdf_copy_series')
      import
      type(c_ptr), value :: file
      character(kind=c_char), intent(in) :: path(*)
      real(c_double), value :: before
      integer(c_int) :: answer
    end function

    function c_netcdf_write(file, variable, field, component, mask) result(answer) bind(c, &
        name='stencil_netcdf_write')
      import
      type(c_ptr), value :: file
      character(kind=c_char), intent(in) :: variable(*)
      type(c_ptr), value :: field
      integer(c_int), value :: component
      type(c_ptr), value :: mask
      integer(c_int) :: answer
    end function

    function c_geotiff_write(map, path, field, component, mask, low, high, units, description) &
        result(answer) bind(c, name='stencil_geotiff_write')
      import
      type(c_ptr), value :: map
      character(kind=c_char), intent(in) :: path(*)
      type(c_ptr), value :: field
      integer(c_int), value :: component
      type(c_ptr), value :: mask
      real(c_double), value :: low
      real(c_double), value :: high
      character(kind=c_char), intent(in), optional :: units(*)
      character(kind=c_char), intent(in), optional :: description(*)
      integer(c_int) :: answer
    end function

    function c_vtk_create(grid, path, series) result(answer) bind(c, name='stencil_vtk_create')
      import
      type(c_ptr), value :: grid
      character(kind=c_char), intent(in) :: path(*)
      type(c_ptr), intent(out) :: series
      integer(c_int) :: answer
    end function

    function c_vtk_reopen(grid, path, before, series) result(answer) bind(c, &
        name='stencil_vtk_reopen')
      import
      type(c_ptr), value :: grid
      character(kind=c_char), intent(in) :: path(*)
      real(c_double), value :: before
      type(c_ptr), intent(out) :: series
      integer(c_int) :: answer
    end function

    subroutine c_vtk_destroy(series) bind(c, name='stencil_vtk_destroy')
      import
      type(c_ptr), value :: series
    end subroutine

    function c_vtk_write(series, time, count, names, fields, scales, offsets) result(answer) &
        bind(c, name='stencil_vtk_write')
      import
      type(c_ptr), value :: series
      real(c_double), value :: time
      integer(c_int), value :: count
      type(c_ptr), intent(in), optional :: names(*)
      type(c_ptr), intent(in) :: fields(*)
      type(c_ptr), value :: scales
      type(c_ptr), value :: offsets
      integer(c_int) :: answer
    end function

    function c_csv_create(path, table) result(answer) bind(c, name='stencil_csv_create')
      import
      character(kind=c_char), intent(in) :: path(*)
      type(c_ptr), intent(out) :: table
      integer(c_int) :: answer
    end function

    function c_csv_reopen(path, rows, table) result(answer) bind(c, name='stencil_csv_reopen')
      import
      character(kind=c_char), intent(in) :: path(*)
      integer(c_int64_t), value :: rows
      type(c_ptr), intent(out) :: table
      integer(c_int) :: answer
    end function

    function c_csv_flush(table) result(answer) bind(c, name='stencil_csv_flush')
      import
      type(c_ptr), value :: table
      integer(c_int) :: answer
    end function

    function c_csv_close(table) result(answer) bind(c, name='stencil_csv_close')
      import
      type(c_ptr), value :: table
      integer(c_int) :: answer
    end function

    function c_csv_add_text(table, text) result(answer) bind(c, name='stencil_csv_add_text')
      import
      type(c_ptr), value :: table
      character(kind=c_char), intent(in) :: text(*)
      integer(c_int) :: answer
    end function

    function c_csv_add_number(table, type, number) result(answer) bind(c, &
        name='stencil_csv_add_number')
      import
      type(c_ptr), value :: table
      integer(c_int), value :: type
      real(c_double), value :: number
      integer(c_int) :: answer
    end function

    function c_csv_end_row(table) result(answer) bind(c, name='stencil_csv_end_row')
      import
      type(c_ptr), value :: table
      integer(c_int) :: answer
    end function

    function c_picture_create(title, picture) result(answer) bind(c, &
        name='stencil_picture_create')
      import
      character(kind=c_char), intent(in), optional :: title(*)
      type(c_ptr), intent(out) :: picture
      integer(c_int) :: answer
    end function

    subroutine c_picture_destroy(picture) bind(c, name='stencil_picture_destroy')
      import
      type(c_ptr), value :: picture
    end subroutine

    function c_picture_write(picture, path) result(answer) bind(c, name='stencil_picture_write')
      import
      type(c_ptr), value :: picture
      character(kind=c_char), intent(in) :: path(*)
      integer(c_int) :: answer
    end function

    function c_picture_set_size(picture, width, height) result(answer) bind(c, &
        name='stencil_picture_set_size')
      import
      type(c_ptr), value :: picture
      integer(c_int), value :: width
      integer(c_int), value :: height
      integer(c_int) :: answer
    end function

    function c_picture_set_axis(picture, axis, scale, label) result(answer) bind(c, &
        name='stencil_picture_set_axis')
      import
      type(c_ptr), value :: picture
      integer(c_int), value :: axis
      integer(c_int), value :: scale
      character(kind=c_char), intent(in), optional :: label(*)
      integer(c_int) :: answer
    end function

    function c_picture_set_range(picture, axis, from, to) result(answer) bind(c, &
        name='stencil_picture_set_range')
      import
      type(c_ptr), value :: picture
      integer(c_int), value :: axis
      real(c_double), value :: from
      real(c_double), value :: to
      integer(c_int) :: answer
    end function

    function c_picture_set_stretch(picture, stretch) result(answer) bind(c, &
        name='stencil_picture_set_stretch')
      import
      type(c_ptr), value :: picture
      logical(c_bool), value :: stretch
      integer(c_int) :: answer
    end function

    function c_picture_set_stacked(picture, stacked) result(answer) bind(c, &
        name='stencil_picture_set_stacked')
      import
      type(c_ptr), value :: picture
      logical(c_bool), value :: stacked
      integer(c_int) :: answer
    end function

    function c_picture_set_scale_bar(picture, metres) result(answer) bind(c, &
        name='stencil_picture_set_scale_bar')
      import
      type(c_ptr), value :: picture
      real(c_double), value :: metres
      integer(c_int) :: answer
    end function

    function c_picture_set_image(picture, columns, rows, values, edges, colours) result(answer) &
        bind(c, name='stencil_picture_set_image')
      import
      type(c_ptr), value :: picture
      integer(c_int64_t), value :: columns
      integer(c_int64_t), value :: rows
      real(c_double), intent(in) :: values(*)
      real(c_double), intent(in) :: edges(*)
      integer(c_int), value :: colours
      integer(c_int) :: answer
    end function

    function c_picture_set_backdrop(picture, count, values) result(answer) bind(c, &
        name='stencil_picture_set_backdrop')
      import
      type(c_ptr), value :: picture
      integer(c_int64_t), value :: count
      type(c_ptr), value :: values
      integer(c_int) :: answer
    end function

    function c_picture_set_land(picture, count, elevation) result(answer) bind(c, &
        name='stencil_picture_set_land')
      import
      type(c_ptr), value :: picture
      integer(c_int64_t), value :: count
      type(c_ptr), value :: elevation
      integer(c_int) :: answer
    end function

    function c_picture_set_ground(picture, count, elevation, label) result(answer) bind(c, &
        name='stencil_picture_set_ground')
      import
      type(c_ptr), value :: picture
      integer(c_int64_t), value :: count
      type(c_ptr), value :: elevation
      character(kind=c_char), intent(in), optional :: label(*)
      integer(c_int) :: answer
    end function

    function c_picture_set_contours(picture, count, values, interval, suffix) result(answer) &
        bind(c, name='stencil_picture_set_contours')
      import
      type(c_ptr), value :: picture
      integer(c_int64_t), value :: count
      type(c_ptr), value :: values
      real(c_double), value :: interval
      character(kind=c_char), intent(in), optional :: suffix(*)
      integer(c_int) :: answer
    end function

    function c_picture_add_line(picture, label, style, count, x, y) result(answer) bind(c, &
        name='stencil_picture_add_line')
      import
      type(c_ptr), value :: picture
      character(kind=c_char), intent(in), optional :: label(*)
      integer(c_int), value :: style
      integer(c_int64_t), value :: count
      type(c_ptr), value :: x
      type(c_ptr), value :: y
      integer(c_int) :: answer
    end function

    function c_picture_add_marker(picture, label, marker, x, y) result(answer) bind(c, &
        name='stencil_picture_add_marker')
      import
      type(c_ptr), value :: picture
      character(kind=c_char), intent(in), optional :: label(*)
      integer(c_int), value :: marker
      real(c_double), value :: x
      real(c_double), value :: y
      integer(c_int) :: answer
    end function

    function c_picture_add_outline(picture, label, edges) result(answer) bind(c, &
        name='stencil_picture_add_outline')
      import
      type(c_ptr), value :: picture
      character(kind=c_char), intent(in), optional :: label(*)
      real(c_double), intent(in) :: edges(*)
      integer(c_int) :: answer
    end function

    function c_field_sample(field, component, low, high, size, sampling, count, values) &
        result(answer) bind(c, name='stencil_field_sample')
      import
      type(c_ptr), value :: field
      integer(c_int), value :: component
      integer(c_int64_t), intent(in), optional :: low(*)
      integer(c_int64_t), intent(in), optional :: high(*)
      integer(c_int64_t), intent(in) :: size(*)
      integer(c_int), value :: sampling
      integer(c_int64_t), value :: count
      type(c_ptr), value :: values
      integer(c_int) :: answer
    end function
  end interface

contains

  function relay_output_callback(time, user) result(answer) bind(c, name='')
    real(c_double), value :: time
    type(c_ptr), value :: user
    integer(c_int) :: answer
    procedure(stencil_output_callback), pointer :: callback
    call c_f_procpointer(transfer(user, c_null_funptr), callback)
    answer = callback(time)
  end function

  function relay_run_callback(done, user) result(answer) bind(c, name='')
    real(c_double), value :: done
    type(c_ptr), value :: user
    logical(c_bool) :: answer
    procedure(stencil_run_callback), pointer :: callback
    call c_f_procpointer(transfer(user, c_null_funptr), callback)
    answer = logical(callback(done))
  end function

  function relay_save_callback(path, user) result(answer) bind(c, name='')
    type(c_ptr), value :: path
    type(c_ptr), value :: user
    integer(c_int) :: answer
    character(:), allocatable :: path_text
    procedure(stencil_save_callback), pointer :: callback
    call from_c(path, path_text)
    call c_f_procpointer(transfer(user, c_null_funptr), callback)
    answer = callback(path_text)
  end function

  function stencil_checkpoint_write(solver, path, names, lengths, values) result(answer)
    type(stencil_solver), intent(in) :: solver
    character(*), intent(in) :: path
    character(*), intent(in), optional :: names(:)
    integer(c_int64_t), intent(in), optional, contiguous, target :: lengths(..)
    real(c_double), intent(in), optional, contiguous, target :: values(..)
    integer(c_int) :: answer
    character(kind=c_char), allocatable, target :: names_text(:, :)
    type(c_ptr), allocatable :: names_c(:)
    type(c_ptr), allocatable :: values_c(:)
    call to_c_list(names, names_text, names_c)
    call split(values, lengths, values_c)
    answer = c_checkpoint_write(solver%handle, trim(path)//c_null_char, &
        int(common_size([size_of(names), size_of(lengths)]), c_int), names_c, address_of(lengths), &
        values_c)
  end function

  function stencil_checkpoint_open(grid, path, checkpoint) result(answer)
    type(stencil_grid), intent(in) :: grid
    character(*), intent(in) :: path
    type(stencil_checkpoint), intent(out) :: checkpoint
    integer(c_int) :: answer
    answer = c_checkpoint_open(grid%handle, trim(path)//c_null_char, checkpoint%handle)
  end function

  subroutine stencil_checkpoint_destroy(checkpoint)
    type(stencil_checkpoint), intent(inout) :: checkpoint
    call c_checkpoint_destroy(checkpoint%handle)
    checkpoint%handle = c_null_ptr
  end subroutine

  function stencil_checkpoint_steps(checkpoint) result(answer)
    type(stencil_checkpoint), intent(in) :: checkpoint
    integer(c_int64_t) :: answer
    answer = c_checkpoint_steps(checkpoint%handle)
  end function

  function stencil_checkpoint_time(checkpoint) result(answer)
    type(stencil_checkpoint), intent(in) :: checkpoint
    real(c_double) :: answer
    answer = c_checkpoint_time(checkpoint%handle)
  end function

  function stencil_checkpoint_time_step(checkpoint) result(answer)
    type(stencil_checkpoint), intent(in) :: checkpoint
    real(c_double) :: answer
    answer = c_checkpoint_time_step(checkpoint%handle)
  end function

  function stencil_checkpoint_get_length(checkpoint, name, length) result(answer)
    type(stencil_checkpoint), intent(in) :: checkpoint
    character(*), intent(in) :: name
    integer(c_int64_t), intent(out) :: length
    integer(c_int) :: answer
    answer = c_checkpoint_get_length(checkpoint%handle, trim(name)//c_null_char, length)
  end function

  function stencil_checkpoint_read_array(checkpoint, name, values) result(answer)
    type(stencil_checkpoint), intent(in) :: checkpoint
    character(*), intent(in) :: name
    real(c_double), intent(inout), contiguous, target :: values(..)
    integer(c_int) :: answer
    answer = c_checkpoint_read_array(checkpoint%handle, trim(name)//c_null_char, &
        common_size([size_of(values)]), address_of(values))
  end function

  function stencil_checkpoint_description(checkpoint) result(answer)
    type(stencil_checkpoint), intent(in) :: checkpoint
    character(:), allocatable :: answer
    call from_c(c_checkpoint_description(checkpoint%handle), answer)
  end function

  function stencil_checkpoint_allow_changes(checkpoint, items) result(answer)
    type(stencil_checkpoint), intent(in) :: checkpoint
    character(*), intent(in) :: items
    integer(c_int) :: answer
    answer = c_checkpoint_allow_changes(checkpoint%handle, trim(items)//c_null_char)
  end function

  function stencil_checkpoint_restore(checkpoint, solver) result(answer)
    type(stencil_checkpoint), intent(in) :: checkpoint
    type(stencil_solver), intent(in) :: solver
    integer(c_int) :: answer
    answer = c_checkpoint_restore(checkpoint%handle, solver%handle)
  end function

  function stencil_faultfile_create(path, file) result(answer)
    character(*), intent(in) :: path
    type(stencil_faultfile), intent(out) :: file
    integer(c_int) :: answer
    answer = c_faultfile_create(trim(path)//c_null_char, file%handle)
  end function

  subroutine stencil_faultfile_destroy(file)
    type(stencil_faultfile), intent(inout) :: file
    call c_faultfile_destroy(file%handle)
    file%handle = c_null_ptr
  end subroutine

  function stencil_faultfile_set_anchor(file, anchor) result(answer)
    type(stencil_faultfile), intent(in) :: file
    integer(c_int), intent(in) :: anchor
    integer(c_int) :: answer
    answer = c_faultfile_set_anchor(file%handle, anchor)
  end function

  function stencil_faultfile_set_units(file, units) result(answer)
    type(stencil_faultfile), intent(in) :: file
    character(*), intent(in) :: units
    integer(c_int) :: answer
    answer = c_faultfile_set_units(file%handle, trim(units)//c_null_char)
  end function

  function stencil_faultfile_choose(file, name, slip) result(answer)
    type(stencil_faultfile), intent(in) :: file
    character(*), intent(in) :: name
    real(c_double), intent(in) :: slip
    integer(c_int) :: answer
    answer = c_faultfile_choose(file%handle, trim(name)//c_null_char, slip)
  end function

  function stencil_fault_read_from(file, fault) result(answer)
    type(stencil_faultfile), intent(in) :: file
    type(stencil_fault), intent(out) :: fault
    integer(c_int) :: answer
    answer = c_fault_read_from(file%handle, fault%handle)
  end function

  function stencil_faultfile_format(file) result(answer)
    type(stencil_faultfile), intent(in) :: file
    character(:), allocatable :: answer
    call from_c(c_faultfile_format(file%handle), answer)
  end function

  function stencil_faultfile_moment(file) result(answer)
    type(stencil_faultfile), intent(in) :: file
    real(c_double) :: answer
    answer = c_faultfile_moment(file%handle)
  end function

  function stencil_mesh_read(path, mesh) result(answer)
    character(*), intent(in) :: path
    type(stencil_mesh), intent(out) :: mesh
    integer(c_int) :: answer
    answer = c_mesh_read(trim(path)//c_null_char, mesh%handle)
  end function

  subroutine stencil_mesh_destroy(mesh)
    type(stencil_mesh), intent(inout) :: mesh
    call c_mesh_destroy(mesh%handle)
    mesh%handle = c_null_ptr
  end subroutine

  function stencil_mesh_triangles(mesh) result(answer)
    type(stencil_mesh), intent(in) :: mesh
    integer(c_int64_t) :: answer
    answer = c_mesh_triangles(mesh%handle)
  end function

  function stencil_mesh_open_edges(mesh) result(answer)
    type(stencil_mesh), intent(in) :: mesh
    integer(c_int64_t) :: answer
    answer = c_mesh_open_edges(mesh%handle)
  end function

  function stencil_mesh_get_bounds(mesh, low, high) result(answer)
    type(stencil_mesh), intent(in) :: mesh
    real(c_double), intent(inout) :: low(*)
    real(c_double), intent(inout) :: high(*)
    integer(c_int) :: answer
    answer = c_mesh_get_bounds(mesh%handle, low, high)
  end function

  function stencil_mesh_scale(mesh, factor) result(answer)
    type(stencil_mesh), intent(in) :: mesh
    real(c_double), intent(in) :: factor
    integer(c_int) :: answer
    answer = c_mesh_scale(mesh%handle, factor)
  end function

  function stencil_mesh_rotate(mesh, axis, degrees) result(answer)
    type(stencil_mesh), intent(in) :: mesh
    integer(c_int), intent(in) :: axis
    real(c_double), intent(in) :: degrees
    integer(c_int) :: answer
    answer = c_mesh_rotate(mesh%handle, axis, degrees)
  end function

  function stencil_mesh_translate(mesh, offset) result(answer)
    type(stencil_mesh), intent(in) :: mesh
    real(c_double), intent(in) :: offset(*)
    integer(c_int) :: answer
    answer = c_mesh_translate(mesh%handle, offset)
  end function

  function stencil_mesh_get_thin_share(mesh, thickness, share) result(answer)
    type(stencil_mesh), intent(in) :: mesh
    real(c_double), intent(in) :: thickness
    real(c_double), intent(out) :: share
    integer(c_int) :: answer
    answer = c_mesh_get_thin_share(mesh%handle, thickness, share)
  end function

  function stencil_mesh_get_frontal_area(mesh, span, area) result(answer)
    type(stencil_mesh), intent(in) :: mesh
    real(c_double), intent(in) :: span
    real(c_double), intent(out) :: area
    integer(c_int) :: answer
    answer = c_mesh_get_frontal_area(mesh%handle, span, area)
  end function

  function stencil_mesh_voxelise(mesh, label, labels) result(answer)
    type(stencil_mesh), intent(in) :: mesh
    integer(c_int), intent(in) :: label
    type(stencil_field), intent(in) :: labels
    integer(c_int) :: answer
    answer = c_mesh_voxelise(mesh%handle, label, labels%handle)
  end function

  function stencil_mesh_add_distances(mesh, distances) result(answer)
    type(stencil_mesh), intent(in) :: mesh
    type(stencil_field), intent(in) :: distances
    integer(c_int) :: answer
    answer = c_mesh_add_distances(mesh%handle, distances%handle)
  end function

  function stencil_raster_open(path, raster) result(answer)
    character(*), intent(in) :: path
    type(stencil_raster), intent(out) :: raster
    integer(c_int) :: answer
    answer = c_raster_open(trim(path)//c_null_char, raster%handle)
  end function

  function stencil_raster_open_as(path, variable, crs, unit, sign, raster) result(answer)
    character(*), intent(in) :: path
    character(*), intent(in), optional :: variable
    character(*), intent(in), optional :: crs
    character(*), intent(in), optional :: unit
    integer(c_int), intent(in) :: sign
    type(stencil_raster), intent(out) :: raster
    integer(c_int) :: answer
    character(kind=c_char), allocatable :: variable_c(:)
    character(kind=c_char), allocatable :: crs_c(:)
    character(kind=c_char), allocatable :: unit_c(:)
    call to_c(variable, variable_c)
    call to_c(crs, crs_c)
    call to_c(unit, unit_c)
    answer = c_raster_open_as(trim(path)//c_null_char, variable_c, crs_c, unit_c, sign, &
        raster%handle)
  end function

  function stencil_raster_set_gaps_are_land(raster, are_land) result(answer)
    type(stencil_raster), intent(in) :: raster
    logical, intent(in) :: are_land
    integer(c_int) :: answer
    answer = c_raster_set_gaps_are_land(raster%handle, logical(are_land, c_bool))
  end function

  subroutine stencil_raster_destroy(raster)
    type(stencil_raster), intent(inout) :: raster
    call c_raster_destroy(raster%handle)
    raster%handle = c_null_ptr
  end subroutine

  function stencil_raster_get_extent(raster, extent) result(answer)
    type(stencil_raster), intent(in) :: raster
    real(c_double), intent(inout) :: extent(*)
    integer(c_int) :: answer
    answer = c_raster_get_extent(raster%handle, extent)
  end function

  function stencil_raster_spacing(raster, axis) result(answer)
    type(stencil_raster), intent(in) :: raster
    integer(c_int), intent(in) :: axis
    real(c_double) :: answer
    answer = c_raster_spacing(raster%handle, axis)
  end function

  function stencil_raster_sample(raster, columns, longitudes, rows, latitudes, cell, elevation) &
      result(answer)
    type(stencil_raster), intent(in) :: raster
    integer(c_int64_t), intent(in) :: columns
    real(c_double), intent(in) :: longitudes(*)
    integer(c_int64_t), intent(in) :: rows
    real(c_double), intent(in) :: latitudes(*)
    real(c_double), intent(in) :: cell
    real(c_double), intent(inout) :: elevation(*)
    integer(c_int) :: answer
    answer = c_raster_sample(raster%handle, columns, longitudes, rows, latitudes, cell, elevation)
  end function

  function stencil_mosaic_sample(rasters, columns, longitudes, rows, latitudes, cell, elevation) &
      result(answer)
    type(stencil_raster), intent(in) :: rasters(:)
    integer(c_int64_t), intent(in) :: columns
    real(c_double), intent(in), contiguous, target :: longitudes(..)
    integer(c_int64_t), intent(in) :: rows
    real(c_double), intent(in), contiguous, target :: latitudes(..)
    real(c_double), intent(in) :: cell
    real(c_double), intent(inout), contiguous, target :: elevation(..)
    integer(c_int) :: answer
    answer = c_mosaic_sample(int(common_size([size_of(rasters), size_of(longitudes), &
        size_of(latitudes), size_of(elevation)]), c_int), [rasters%handle], columns, &
        address_of(longitudes), rows, address_of(latitudes), cell, address_of(elevation))
  end function

  function stencil_map_create_over_raster(raster, region, resolution, map) result(answer)
    type(stencil_raster), intent(in) :: raster
    real(c_double), intent(in), optional :: region(*)
    real(c_double), intent(in) :: resolution
    type(stencil_map), intent(out) :: map
    integer(c_int) :: answer
    answer = c_map_create_over_raster(raster%handle, region, resolution, map%handle)
  end function

  function stencil_ocean_fill_from_raster(ocean, depth, surface, raster) result(answer)
    type(stencil_ocean), intent(in) :: ocean
    type(stencil_field), intent(in) :: depth
    type(stencil_field), intent(in) :: surface
    type(stencil_raster), intent(in) :: raster
    integer(c_int) :: answer
    answer = c_ocean_fill_from_raster(ocean%handle, depth%handle, surface%handle, raster%handle)
  end function

  function stencil_scenario_open(path, scenario) result(answer)
    character(*), intent(in) :: path
    type(stencil_scenario), intent(out) :: scenario
    integer(c_int) :: answer
    answer = c_scenario_open(trim(path)//c_null_char, scenario%handle)
  end function

  subroutine stencil_scenario_destroy(scenario)
    type(stencil_scenario), intent(inout) :: scenario
    call c_scenario_destroy(scenario%handle)
    scenario%handle = c_null_ptr
  end subroutine

  function stencil_scenario_size(scenario, axis) result(answer)
    type(stencil_scenario), intent(in) :: scenario
    integer(c_int), intent(in) :: axis
    integer(c_int64_t) :: answer
    answer = c_scenario_size(scenario%handle, axis)
  end function

  function stencil_scenario_origin(scenario, axis) result(answer)
    type(stencil_scenario), intent(in) :: scenario
    integer(c_int), intent(in) :: axis
    real(c_double) :: answer
    answer = c_scenario_origin(scenario%handle, axis)
  end function

  function stencil_scenario_spacing(scenario) result(answer)
    type(stencil_scenario), intent(in) :: scenario
    real(c_double) :: answer
    answer = c_scenario_spacing(scenario%handle)
  end function

  function stencil_scenario_sea_level(scenario) result(answer)
    type(stencil_scenario), intent(in) :: scenario
    real(c_double) :: answer
    answer = c_scenario_sea_level(scenario%handle)
  end function

  function stencil_scenario_read(scenario, low, high, depth, surface) result(answer)
    type(stencil_scenario), intent(in) :: scenario
    integer(c_int64_t), intent(in) :: low(*)
    integer(c_int64_t), intent(in) :: high(*)
    real(c_double), intent(inout), optional :: depth(*)
    real(c_double), intent(inout), optional :: surface(*)
    integer(c_int) :: answer
    answer = c_scenario_read(scenario%handle, low, high, depth, surface)
  end function

  function stencil_fault_read(path, fault) result(answer)
    character(*), intent(in) :: path
    type(stencil_fault), intent(out) :: fault
    integer(c_int) :: answer
    answer = c_fault_read(trim(path)//c_null_char, fault%handle)
  end function

  function stencil_points_read(path, kind, points) result(answer)
    character(*), intent(in) :: path
    integer(c_int), intent(in) :: kind
    type(stencil_points), intent(out) :: points
    integer(c_int) :: answer
    answer = c_points_read(trim(path)//c_null_char, kind, points%handle)
  end function

  function stencil_points_read_series(path, points) result(answer)
    character(*), intent(in) :: path
    type(stencil_points), intent(out) :: points
    integer(c_int) :: answer
    answer = c_points_read_series(trim(path)//c_null_char, points%handle)
  end function

  subroutine stencil_points_destroy(points)
    type(stencil_points), intent(inout) :: points
    call c_points_destroy(points%handle)
    points%handle = c_null_ptr
  end subroutine

  function stencil_points_count(points) result(answer)
    type(stencil_points), intent(in) :: points
    integer(c_int64_t) :: answer
    answer = c_points_count(points%handle)
  end function

  function stencil_points_get_position(points, index, position) result(answer)
    type(stencil_points), intent(in) :: points
    integer(c_int64_t), intent(in) :: index
    real(c_double), intent(inout) :: position(*)
    integer(c_int) :: answer
    answer = c_points_get_position(points%handle, index, position)
  end function

  function stencil_points_name(points, index) result(answer)
    type(stencil_points), intent(in) :: points
    integer(c_int64_t), intent(in) :: index
    character(:), allocatable :: answer
    call from_c(c_points_name(points%handle, index), answer)
  end function

  function stencil_points_shot(points, index) result(answer)
    type(stencil_points), intent(in) :: points
    integer(c_int64_t), intent(in) :: index
    character(:), allocatable :: answer
    call from_c(c_points_shot(points%handle, index), answer)
  end function

  function stencil_run_create(solver, path, run) result(answer)
    type(stencil_solver), intent(in) :: solver
    character(*), intent(in), optional :: path
    type(stencil_run), intent(out) :: run
    integer(c_int) :: answer
    character(kind=c_char), allocatable :: path_c(:)
    call to_c(path, path_c)
    answer = c_run_create(solver%handle, path_c, run%handle)
  end function

  subroutine stencil_run_destroy(run)
    type(stencil_run), intent(inout) :: run
    call c_run_destroy(run%handle)
    run%handle = c_null_ptr
  end subroutine

  function stencil_run_checkpoint(run) result(answer)
    type(stencil_run), intent(in) :: run
    type(stencil_checkpoint) :: answer
    answer%handle = c_run_checkpoint(run%handle)
  end function

  function stencil_run_resume(run) result(answer)
    type(stencil_run), intent(in) :: run
    integer(c_int) :: answer
    answer = c_run_resume(run%handle)
  end function

  function stencil_run_set_checkpoint_interval(run, steps, seconds) result(answer)
    type(stencil_run), intent(in) :: run
    integer(c_int64_t), intent(in) :: steps
    real(c_double), intent(in) :: seconds
    integer(c_int) :: answer
    answer = c_run_set_checkpoint_interval(run%handle, steps, seconds)
  end function

  function stencil_run_set_wall_time(run, seconds) result(answer)
    type(stencil_run), intent(in) :: run
    real(c_double), intent(in) :: seconds
    integer(c_int) :: answer
    answer = c_run_set_wall_time(run%handle, seconds)
  end function

  function stencil_run_set_output(run, callback) result(answer)
    type(stencil_run), intent(in) :: run
    procedure(stencil_output_callback), optional :: callback
    integer(c_int) :: answer
    type(c_funptr) :: callback_c
    type(c_ptr) :: user
    callback_c = c_null_funptr
    user = c_null_ptr
    if (present(callback)) callback_c = c_funloc(relay_output_callback)
    if (present(callback)) user = transfer(c_funloc(callback), user)
    answer = c_run_set_output(run%handle, callback_c, user)
  end function

  function stencil_run_set_progress(run, callback) result(answer)
    type(stencil_run), intent(in) :: run
    procedure(stencil_run_callback), optional :: callback
    integer(c_int) :: answer
    type(c_funptr) :: callback_c
    type(c_ptr) :: user
    callback_c = c_null_funptr
    user = c_null_ptr
    if (present(callback)) callback_c = c_funloc(relay_run_callback)
    if (present(callback)) user = transfer(c_funloc(callback), user)
    answer = c_run_set_progress(run%handle, callback_c, user)
  end function

  function stencil_run_set_save(run, callback) result(answer)
    type(stencil_run), intent(in) :: run
    procedure(stencil_save_callback), optional :: callback
    integer(c_int) :: answer
    type(c_funptr) :: callback_c
    type(c_ptr) :: user
    callback_c = c_null_funptr
    user = c_null_ptr
    if (present(callback)) callback_c = c_funloc(relay_save_callback)
    if (present(callback)) user = transfer(c_funloc(callback), user)
    answer = c_run_set_save(run%handle, callback_c, user)
  end function

  function stencil_run_to_step(run, step, interval) result(answer)
    type(stencil_run), intent(in) :: run
    integer(c_int64_t), intent(in) :: step
    integer(c_int64_t), intent(in) :: interval
    integer(c_int) :: answer
    answer = c_run_to_step(run%handle, step, interval)
  end function

  function stencil_run_to_time(run, seconds, interval) result(answer)
    type(stencil_run), intent(in) :: run
    real(c_double), intent(in) :: seconds
    real(c_double), intent(in) :: interval
    integer(c_int) :: answer
    answer = c_run_to_time(run%handle, seconds, interval)
  end function

  function stencil_scan_open(path, size, scan) result(answer)
    character(*), intent(in) :: path
    integer(c_int64_t), intent(in), optional :: size(*)
    type(stencil_scan), intent(out) :: scan
    integer(c_int) :: answer
    answer = c_scan_open(trim(path)//c_null_char, size, scan%handle)
  end function

  subroutine stencil_scan_destroy(scan)
    type(stencil_scan), intent(inout) :: scan
    call c_scan_destroy(scan%handle)
    scan%handle = c_null_ptr
  end subroutine

  function stencil_scan_size(scan, axis) result(answer)
    type(stencil_scan), intent(in) :: scan
    integer(c_int), intent(in) :: axis
    integer(c_int64_t) :: answer
    answer = c_scan_size(scan%handle, axis)
  end function

  function stencil_scan_spacing(scan, axis) result(answer)
    type(stencil_scan), intent(in) :: scan
    integer(c_int), intent(in) :: axis
    real(c_double) :: answer
    answer = c_scan_spacing(scan%handle, axis)
  end function

  function stencil_scan_read(scan, low, high, values) result(answer)
    type(stencil_scan), intent(in) :: scan
    integer(c_int64_t), intent(in) :: low(*)
    integer(c_int64_t), intent(in) :: high(*)
    real(c_double), intent(inout) :: values(*)
    integer(c_int) :: answer
    answer = c_scan_read(scan%handle, low, high, values)
  end function

  function stencil_scan_set_pores(scan, least, greatest) result(answer)
    type(stencil_scan), intent(in) :: scan
    real(c_double), intent(in) :: least
    real(c_double), intent(in) :: greatest
    integer(c_int) :: answer
    answer = c_scan_set_pores(scan%handle, least, greatest)
  end function

  function stencil_scan_load(scan, corner, solids) result(answer)
    type(stencil_scan), intent(in) :: scan
    integer(c_int64_t), intent(in), optional :: corner(*)
    type(stencil_field), intent(in) :: solids
    integer(c_int) :: answer
    answer = c_scan_load(scan%handle, corner, solids%handle)
  end function

  function stencil_model_open(path, property, axes, size, order, model) result(answer)
    character(*), intent(in) :: path
    integer(c_int), intent(in) :: property
    integer(c_int), intent(in) :: axes
    integer(c_int64_t), intent(in), optional :: size(*)
    integer(c_int), intent(in) :: order
    type(stencil_model), intent(out) :: model
    integer(c_int) :: answer
    answer = c_model_open(trim(path)//c_null_char, property, axes, size, order, model%handle)
  end function

  subroutine stencil_model_destroy(model)
    type(stencil_model), intent(inout) :: model
    call c_model_destroy(model%handle)
    model%handle = c_null_ptr
  end subroutine

  function stencil_model_format(model) result(answer)
    type(stencil_model), intent(in) :: model
    character(:), allocatable :: answer
    call from_c(c_model_format(model%handle), answer)
  end function

  function stencil_model_axes(model) result(answer)
    type(stencil_model), intent(in) :: model
    integer(c_int) :: answer
    answer = c_model_axes(model%handle)
  end function

  function stencil_model_size(model, axis) result(answer)
    type(stencil_model), intent(in) :: model
    integer(c_int), intent(in) :: axis
    integer(c_int64_t) :: answer
    answer = c_model_size(model%handle, axis)
  end function

  function stencil_model_spacing(model, axis) result(answer)
    type(stencil_model), intent(in) :: model
    integer(c_int), intent(in) :: axis
    real(c_double) :: answer
    answer = c_model_spacing(model%handle, axis)
  end function

  function stencil_model_origin(model, axis) result(answer)
    type(stencil_model), intent(in) :: model
    integer(c_int), intent(in) :: axis
    real(c_double) :: answer
    answer = c_model_origin(model%handle, axis)
  end function

  function stencil_model_is_reversed(model, axis) result(answer)
    type(stencil_model), intent(in) :: model
    integer(c_int), intent(in) :: axis
    logical :: answer
    answer = logical(c_model_is_reversed(model%handle, axis))
  end function

  function stencil_model_may_be_in_feet(model, axis) result(answer)
    type(stencil_model), intent(in) :: model
    integer(c_int), intent(in) :: axis
    logical :: answer
    answer = logical(c_model_may_be_in_feet(model%handle, axis))
  end function

  function stencil_model_set_unit(model, unit) result(answer)
    type(stencil_model), intent(in) :: model
    real(c_double), intent(in) :: unit
    integer(c_int) :: answer
    answer = c_model_set_unit(model%handle, unit)
  end function

  function stencil_model_read(model, low, high, values) result(answer)
    type(stencil_model), intent(in) :: model
    integer(c_int64_t), intent(in) :: low(*)
    integer(c_int64_t), intent(in) :: high(*)
    real(c_double), intent(inout) :: values(*)
    integer(c_int) :: answer
    answer = c_model_read(model%handle, low, high, values)
  end function

  function stencil_model_load(model, field) result(answer)
    type(stencil_model), intent(in) :: model
    type(stencil_field), intent(in) :: field
    integer(c_int) :: answer
    answer = c_model_load(model%handle, field%handle)
  end function

  function stencil_segy_open(path, file) result(answer)
    character(*), intent(in) :: path
    type(stencil_segy), intent(out) :: file
    integer(c_int) :: answer
    answer = c_segy_open(trim(path)//c_null_char, file%handle)
  end function

  subroutine stencil_segy_destroy(file)
    type(stencil_segy), intent(inout) :: file
    call c_segy_destroy(file%handle)
    file%handle = c_null_ptr
  end subroutine

  function stencil_segy_traces(file) result(answer)
    type(stencil_segy), intent(in) :: file
    integer(c_int64_t) :: answer
    answer = c_segy_traces(file%handle)
  end function

  function stencil_segy_samples(file) result(answer)
    type(stencil_segy), intent(in) :: file
    integer(c_int64_t) :: answer
    answer = c_segy_samples(file%handle)
  end function

  function stencil_segy_interval(file) result(answer)
    type(stencil_segy), intent(in) :: file
    real(c_double) :: answer
    answer = c_segy_interval(file%handle)
  end function

  function stencil_segy_delay(file) result(answer)
    type(stencil_segy), intent(in) :: file
    real(c_double) :: answer
    answer = c_segy_delay(file%handle)
  end function

  function stencil_segy_read(file, trace, first, values) result(answer)
    type(stencil_segy), intent(in) :: file
    integer(c_int64_t), intent(in) :: trace
    integer(c_int64_t), intent(in) :: first
    real(c_double), intent(inout), contiguous, target :: values(..)
    integer(c_int) :: answer
    answer = c_segy_read(file%handle, trace, first, common_size([size_of(values)]), &
        address_of(values))
  end function

  function stencil_segy_get_positions(file, trace, source, receiver) result(answer)
    type(stencil_segy), intent(in) :: file
    integer(c_int64_t), intent(in) :: trace
    real(c_double), intent(inout) :: source(*)
    real(c_double), intent(inout) :: receiver(*)
    integer(c_int) :: answer
    answer = c_segy_get_positions(file%handle, trace, source, receiver)
  end function

  function stencil_shots_create(path, description, samples, interval, file) result(answer)
    character(*), intent(in) :: path
    character(*), intent(in), optional :: description
    integer(c_int64_t), intent(in) :: samples
    real(c_double), intent(in) :: interval
    type(stencil_shots), intent(out) :: file
    integer(c_int) :: answer
    character(kind=c_char), allocatable :: description_c(:)
    call to_c(description, description_c)
    answer = c_shots_create(trim(path)//c_null_char, description_c, samples, interval, &
        file%handle)
  end function

  function stencil_shots_reopen(path, traces, samples, interval, file) result(answer)
    character(*), intent(in) :: path
    integer(c_int64_t), intent(in) :: traces
    integer(c_int64_t), intent(in) :: samples
    real(c_double), intent(in) :: interval
    type(stencil_shots), intent(out) :: file
    integer(c_int) :: answer
    answer = c_shots_reopen(trim(path)//c_null_char, traces, samples, interval, file%handle)
  end function

  function stencil_shots_add(file, axes, source, receivers, positions, traces) result(answer)
    type(stencil_shots), intent(in) :: file
    integer(c_int), intent(in) :: axes
    real(c_double), intent(in) :: source(*)
    integer(c_int64_t), intent(in) :: receivers
    real(c_double), intent(in) :: positions(*)
    real(c_double), intent(in) :: traces(*)
    integer(c_int) :: answer
    answer = c_shots_add(file%handle, axes, source, receivers, positions, traces)
  end function

  function stencil_shots_close(file) result(answer)
    type(stencil_shots), intent(inout) :: file
    integer(c_int) :: answer
    answer = c_shots_close(file%handle)
    file%handle = c_null_ptr
  end function

  function stencil_netcdf_create(grid, path, file) result(answer)
    type(stencil_grid), intent(in) :: grid
    character(*), intent(in) :: path
    type(stencil_netcdf), intent(out) :: file
    integer(c_int) :: answer
    answer = c_netcdf_create(grid%handle, trim(path)//c_null_char, file%handle)
  end function

  function stencil_netcdf_close(file) result(answer)
    type(stencil_netcdf), intent(inout) :: file
    integer(c_int) :: answer
    answer = c_netcdf_close(file%handle)
    file%handle = c_null_ptr
  end function

  function stencil_netcdf_set_axis(file, axis, name, units, coordinates) result(answer)
    type(stencil_netcdf), intent(in) :: file
    integer(c_int), intent(in) :: axis
    character(*), intent(in) :: name
    character(*), intent(in) :: units
    real(c_double), intent(in), optional, contiguous, target :: coordinates(..)
    integer(c_int) :: answer
    answer = c_netcdf_set_axis(file%handle, axis, trim(name)//c_null_char, &
        trim(units)//c_null_char, common_size([size_of(coordinates)]), address_of(coordinates))
  end function

  function stencil_netcdf_set_map(file, map) result(answer)
    type(stencil_netcdf), intent(in) :: file
    type(stencil_map), intent(in) :: map
    integer(c_int) :: answer
    answer = c_netcdf_set_map(file%handle, map%handle)
  end function

  function stencil_netcdf_define(file, name, kind, type, units, long_name) result(answer)
    type(stencil_netcdf), intent(in) :: file
    character(*), intent(in) :: name
    integer(c_int), intent(in) :: kind
    integer(c_int), intent(in) :: type
    character(*), intent(in), optional :: units
    character(*), intent(in), optional :: long_name
    integer(c_int) :: answer
    character(kind=c_char), allocatable :: units_c(:)
    character(kind=c_char), allocatable :: long_name_c(:)
    call to_c(units, units_c)
    call to_c(long_name, long_name_c)
    answer = c_netcdf_define(file%handle, trim(name)//c_null_char, kind, type, units_c, &
        long_name_c)
  end function

  function stencil_netcdf_set_valid_range(file, variable, low, high) result(answer)
    type(stencil_netcdf), intent(in) :: file
    character(*), intent(in) :: variable
    real(c_double), intent(in) :: low
    real(c_double), intent(in) :: high
    integer(c_int) :: answer
    answer = c_netcdf_set_valid_range(file%handle, trim(variable)//c_null_char, low, high)
  end function

  function stencil_netcdf_set_text(file, variable, name, text) result(answer)
    type(stencil_netcdf), intent(in) :: file
    character(*), intent(in), optional :: variable
    character(*), intent(in) :: name
    character(*), intent(in) :: text
    integer(c_int) :: answer
    character(kind=c_char), allocatable :: variable_c(:)
    call to_c(variable, variable_c)
    answer = c_netcdf_set_text(file%handle, variable_c, trim(name)//c_null_char, &
        trim(text)//c_null_char)
  end function

  function stencil_netcdf_set_number(file, variable, name, number) result(answer)
    type(stencil_netcdf), intent(in) :: file
    character(*), intent(in), optional :: variable
    character(*), intent(in) :: name
    real(c_double), intent(in) :: number
    integer(c_int) :: answer
    character(kind=c_char), allocatable :: variable_c(:)
    call to_c(variable, variable_c)
    answer = c_netcdf_set_number(file%handle, variable_c, trim(name)//c_null_char, number)
  end function

  function stencil_netcdf_add_time(file, seconds) result(answer)
    type(stencil_netcdf), intent(in) :: file
    real(c_double), intent(in) :: seconds
    integer(c_int) :: answer
    answer = c_netcdf_add_time(file%handle, seconds)
  end function

  function stencil_netcdf_copy_series(file, path, before) result(answer)
    type(stencil_netcdf), intent(in) :: file
    character(*), intent(in) :: path
    real(c_double), intent(in) :: before
    integer(c_int) :: answer
    answer = c_netcdf_copy_series(file%handle, trim(path)//c_null_char, before)
  end function

  function stencil_netcdf_write(file, variable, field, component, mask) result(answer)
    type(stencil_netcdf), intent(in) :: file
    character(*), intent(in) :: variable
    type(stencil_field), intent(in) :: field
    integer(c_int), intent(in) :: component
    type(stencil_field), intent(in), optional :: mask
    integer(c_int) :: answer
    type(c_ptr) :: mask_c
    mask_c = c_null_ptr
    if (present(mask)) mask_c = mask%handle
    answer = c_netcdf_write(file%handle, trim(variable)//c_null_char, field%handle, component, &
        mask_c)
  end function

  function stencil_geotiff_write(map, path, field, component, mask, low, high, units, description) &
      result(answer)
    type(stencil_map), intent(in) :: map
    character(*), intent(in) :: path
    type(stencil_field), intent(in) :: field
    integer(c_int), intent(in) :: component
    type(stencil_field), intent(in), optional :: mask
    real(c_double), intent(in) :: low
    real(c_double), intent(in) :: high
    character(*), intent(in), optional :: units
    character(*), intent(in), optional :: description
    integer(c_int) :: answer
    type(c_ptr) :: mask_c
    character(kind=c_char), allocatable :: units_c(:)
    character(kind=c_char), allocatable :: description_c(:)
    mask_c = c_null_ptr
    if (present(mask)) mask_c = mask%handle
    call to_c(units, units_c)
    call to_c(description, description_c)
    answer = c_geotiff_write(map%handle, trim(path)//c_null_char, field%handle, component, mask_c, &
        low, high, units_c, description_c)
  end function

  function stencil_vtk_create(grid, path, series) result(answer)
    type(stencil_grid), intent(in) :: grid
    character(*), intent(in) :: path
    type(stencil_vtk), intent(out) :: series
    integer(c_int) :: answer
    answer = c_vtk_create(grid%handle, trim(path)//c_null_char, series%handle)
  end function

  function stencil_vtk_reopen(grid, path, before, series) result(answer)
    type(stencil_grid), intent(in) :: grid
    character(*), intent(in) :: path
    real(c_double), intent(in) :: before
    type(stencil_vtk), intent(out) :: series
    integer(c_int) :: answer
    answer = c_vtk_reopen(grid%handle, trim(path)//c_null_char, before, series%handle)
  end function

  subroutine stencil_vtk_destroy(series)
    type(stencil_vtk), intent(inout) :: series
    call c_vtk_destroy(series%handle)
    series%handle = c_null_ptr
  end subroutine

  function stencil_vtk_write(series, time, names, fields, scales, offsets) result(answer)
    type(stencil_vtk), intent(in) :: series
    real(c_double), intent(in) :: time
    character(*), intent(in) :: names(:)
    type(stencil_field), intent(in) :: fields(:)
    real(c_double), intent(in), optional, contiguous, target :: scales(..)
    real(c_double), intent(in), optional, contiguous, target :: offsets(..)
    integer(c_int) :: answer
    character(kind=c_char), allocatable, target :: names_text(:, :)
    type(c_ptr), allocatable :: names_c(:)
    call to_c_list(names, names_text, names_c)
    answer = c_vtk_write(series%handle, time, int(common_size([size_of(names), size_of(fields), &
        size_of(scales), size_of(offsets)]), c_int), names_c, [fields%handle], address_of(scales), &
        address_of(offsets))
  end function

  function stencil_csv_create(path, table) result(answer)
    character(*), intent(in) :: path
    type(stencil_csv), intent(out) :: table
    integer(c_int) :: answer
    answer = c_csv_create(trim(path)//c_null_char, table%handle)
  end function

  function stencil_csv_reopen(path, rows, table) result(answer)
    character(*), intent(in) :: path
    integer(c_int64_t), intent(in) :: rows
    type(stencil_csv), intent(out) :: table
    integer(c_int) :: answer
    answer = c_csv_reopen(trim(path)//c_null_char, rows, table%handle)
  end function

  function stencil_csv_flush(table) result(answer)
    type(stencil_csv), intent(in) :: table
    integer(c_int) :: answer
    answer = c_csv_flush(table%handle)
  end function

  function stencil_csv_close(table) result(answer)
    type(stencil_csv), intent(inout) :: table
    integer(c_int) :: answer
    answer = c_csv_close(table%handle)
    table%handle = c_null_ptr
  end function

  function stencil_csv_add_text(table, text) result(answer)
    type(stencil_csv), intent(in) :: table
    character(*), intent(in) :: text
    integer(c_int) :: answer
    answer = c_csv_add_text(table%handle, trim(text)//c_null_char)
  end function

  function stencil_csv_add_number(table, type, number) result(answer)
    type(stencil_csv), intent(in) :: table
    integer(c_int), intent(in) :: type
    real(c_double), intent(in) :: number
    integer(c_int) :: answer
    answer = c_csv_add_number(table%handle, type, number)
  end function

  function stencil_csv_end_row(table) result(answer)
    type(stencil_csv), intent(in) :: table
    integer(c_int) :: answer
    answer = c_csv_end_row(table%handle)
  end function

  function stencil_picture_create(title, picture) result(answer)
    character(*), intent(in), optional :: title
    type(stencil_picture), intent(out) :: picture
    integer(c_int) :: answer
    character(kind=c_char), allocatable :: title_c(:)
    call to_c(title, title_c)
    answer = c_picture_create(title_c, picture%handle)
  end function

  subroutine stencil_picture_destroy(picture)
    type(stencil_picture), intent(inout) :: picture
    call c_picture_destroy(picture%handle)
    picture%handle = c_null_ptr
  end subroutine

  function stencil_picture_write(picture, path) result(answer)
    type(stencil_picture), intent(in) :: picture
    character(*), intent(in) :: path
    integer(c_int) :: answer
    answer = c_picture_write(picture%handle, trim(path)//c_null_char)
  end function

  function stencil_picture_set_size(picture, width, height) result(answer)
    type(stencil_picture), intent(in) :: picture
    integer(c_int), intent(in) :: width
    integer(c_int), intent(in) :: height
    integer(c_int) :: answer
    answer = c_picture_set_size(picture%handle, width, height)
  end function

  function stencil_picture_set_axis(picture, axis, scale, label) result(answer)
    type(stencil_picture), intent(in) :: picture
    integer(c_int), intent(in) :: axis
    integer(c_int), intent(in) :: scale
    character(*), intent(in), optional :: label
    integer(c_int) :: answer
    character(kind=c_char), allocatable :: label_c(:)
    call to_c(label, label_c)
    answer = c_picture_set_axis(picture%handle, axis, scale, label_c)
  end function

  function stencil_picture_set_range(picture, axis, from, to) result(answer)
    type(stencil_picture), intent(in) :: picture
    integer(c_int), intent(in) :: axis
    real(c_double), intent(in) :: from
    real(c_double), intent(in) :: to
    integer(c_int) :: answer
    answer = c_picture_set_range(picture%handle, axis, from, to)
  end function

  function stencil_picture_set_stretch(picture, stretch) result(answer)
    type(stencil_picture), intent(in) :: picture
    logical, intent(in) :: stretch
    integer(c_int) :: answer
    answer = c_picture_set_stretch(picture%handle, logical(stretch, c_bool))
  end function

  function stencil_picture_set_stacked(picture, stacked) result(answer)
    type(stencil_picture), intent(in) :: picture
    logical, intent(in) :: stacked
    integer(c_int) :: answer
    answer = c_picture_set_stacked(picture%handle, logical(stacked, c_bool))
  end function

  function stencil_picture_set_scale_bar(picture, metres) result(answer)
    type(stencil_picture), intent(in) :: picture
    real(c_double), intent(in) :: metres
    integer(c_int) :: answer
    answer = c_picture_set_scale_bar(picture%handle, metres)
  end function

  function stencil_picture_set_image(picture, columns, rows, values, edges, colours) &
      result(answer)
    type(stencil_picture), intent(in) :: picture
    integer(c_int64_t), intent(in) :: columns
    integer(c_int64_t), intent(in) :: rows
    real(c_double), intent(in) :: values(*)
    real(c_double), intent(in) :: edges(*)
    integer(c_int), intent(in) :: colours
    integer(c_int) :: answer
    answer = c_picture_set_image(picture%handle, columns, rows, values, edges, colours)
  end function

  function stencil_picture_set_backdrop(picture, values) result(answer)
    type(stencil_picture), intent(in) :: picture
    real(c_double), intent(in), contiguous, target :: values(..)
    integer(c_int) :: answer
    answer = c_picture_set_backdrop(picture%handle, common_size([size_of(values)]), &
        address_of(values))
  end function

  function stencil_picture_set_land(picture, elevation) result(answer)
    type(stencil_picture), intent(in) :: picture
    real(c_double), intent(in), contiguous, target :: elevation(..)
    integer(c_int) :: answer
    answer = c_picture_set_land(picture%handle, common_size([size_of(elevation)]), &
        address_of(elevation))
  end function

  function stencil_picture_set_ground(picture, elevation, label) result(answer)
    type(stencil_picture), intent(in) :: picture
    real(c_double), intent(in), contiguous, target :: elevation(..)
    character(*), intent(in), optional :: label
    integer(c_int) :: answer
    character(kind=c_char), allocatable :: label_c(:)
    call to_c(label, label_c)
    answer = c_picture_set_ground(picture%handle, common_size([size_of(elevation)]), &
        address_of(elevation), label_c)
  end function

  function stencil_picture_set_contours(picture, values, interval, suffix) result(answer)
    type(stencil_picture), intent(in) :: picture
    real(c_double), intent(in), contiguous, target :: values(..)
    real(c_double), intent(in) :: interval
    character(*), intent(in), optional :: suffix
    integer(c_int) :: answer
    character(kind=c_char), allocatable :: suffix_c(:)
    call to_c(suffix, suffix_c)
    answer = c_picture_set_contours(picture%handle, common_size([size_of(values)]), &
        address_of(values), interval, suffix_c)
  end function

  function stencil_picture_add_line(picture, label, style, x, y) result(answer)
    type(stencil_picture), intent(in) :: picture
    character(*), intent(in), optional :: label
    integer(c_int), intent(in) :: style
    real(c_double), intent(in), contiguous, target :: x(..)
    real(c_double), intent(in), contiguous, target :: y(..)
    integer(c_int) :: answer
    character(kind=c_char), allocatable :: label_c(:)
    call to_c(label, label_c)
    answer = c_picture_add_line(picture%handle, label_c, style, common_size([size_of(x), &
        size_of(y)]), address_of(x), address_of(y))
  end function

  function stencil_picture_add_marker(picture, label, marker, x, y) result(answer)
    type(stencil_picture), intent(in) :: picture
    character(*), intent(in), optional :: label
    integer(c_int), intent(in) :: marker
    real(c_double), intent(in) :: x
    real(c_double), intent(in) :: y
    integer(c_int) :: answer
    character(kind=c_char), allocatable :: label_c(:)
    call to_c(label, label_c)
    answer = c_picture_add_marker(picture%handle, label_c, marker, x, y)
  end function

  function stencil_picture_add_outline(picture, label, edges) result(answer)
    type(stencil_picture), intent(in) :: picture
    character(*), intent(in), optional :: label
    real(c_double), intent(in) :: edges(*)
    integer(c_int) :: answer
    character(kind=c_char), allocatable :: label_c(:)
    call to_c(label, label_c)
    answer = c_picture_add_outline(picture%handle, label_c, edges)
  end function

  function stencil_field_sample(field, component, low, high, size, sampling, values) &
      result(answer)
    type(stencil_field), intent(in) :: field
    integer(c_int), intent(in) :: component
    integer(c_int64_t), intent(in), optional :: low(*)
    integer(c_int64_t), intent(in), optional :: high(*)
    integer(c_int64_t), intent(in) :: size(*)
    integer(c_int), intent(in) :: sampling
    real(c_double), intent(inout), contiguous, target :: values(..)
    integer(c_int) :: answer
    answer = c_field_sample(field%handle, component, low, high, size, sampling, &
        common_size([size_of(values)]), address_of(values))
  end function

end module
