! Passes the kinds of argument that only the module stencil_io has: lists of strings, handles and
! arrays. test_fortran.py reads the files.
program files
  use, intrinsic :: iso_c_binding, only: c_associated
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use checks
  use stencil
  use stencil_io
  implicit none

  character(*), parameter :: names(2) = [character(8) :: 'hot', 'pressure']
  type(stencil_context) :: context
  type(stencil_grid) :: grid
  type(stencil_field) :: fields(2)
  integer :: i

  call ok(stencil_context_create(context=context))
  call ok(stencil_grid_create(context, 2, [6_int64, 4_int64], grid=grid))
  do i = 1, 2
    call ok(stencil_field_create(grid, STENCIL_F64, 1, STENCIL_SOA, fields(i)))
    call ok(stencil_field_write(fields(i), 0, spread(1.5_real64*i, 1, 24)))
  end do
  call snapshots
  call netcdf
  call checkpoint
  call stencil_field_destroy(fields(1))
  call stencil_field_destroy(fields(2))
  call stencil_grid_destroy(grid)
  call stencil_context_destroy(context)

contains

  subroutine snapshots
    type(stencil_vtk) :: series

    call ok(stencil_vtk_create(grid, 'series.pvd', series))
    call ok(stencil_vtk_write(series, 0.0_real64, names, fields))
    call ok(stencil_vtk_write(series, 1.0_real64, names, fields, offsets=[10.0_real64, 20.0_real64]))
    call refused(stencil_vtk_write(series, 2.0_real64, names, fields(:1)), 'name and field')
    call refused(stencil_vtk_write(series, 2.0_real64, names, fields, [1.0_real64]), 'name and field')
    call stencil_vtk_destroy(series)
  end subroutine

  subroutine netcdf
    type(stencil_netcdf) :: file
    real(real64) :: rising_and_not(8)

    rising_and_not = [1, 0, 2, 0, 3, 0, 4, 0]
    call ok(stencil_netcdf_create(grid, 'fields.nc', file))
    call ok(stencil_netcdf_set_axis(file, 0, 'east', 'm'))
    call ok(stencil_netcdf_set_axis(file, 1, 'north', 'm', rising_and_not(::2)))
    call ok(stencil_netcdf_define(file, 't', STENCIL_NETCDF_STATIC, STENCIL_F32, long_name='warmth'))
    call ok(stencil_netcdf_write(file, 't', fields(1), 0))
    call refused(stencil_netcdf_write(file, 't', fields(1), 0, other_grids_field()), 'grid')
    call ok(stencil_netcdf_close(file))
    call expect(.not. c_associated(file%handle), 'a closed handle to be null')
  end subroutine

  type(stencil_field) function other_grids_field() result(field)
    type(stencil_grid) :: line

    call ok(stencil_grid_create(context, 1, [3_int64], grid=line))
    call ok(stencil_field_create(line, STENCIL_F64, 1, STENCIL_SOA, field))
    call stencil_grid_destroy(line)
  end function

  subroutine checkpoint
    real(real64), parameter :: hot(2) = [1, 2], pressure(3) = [3, 4, 5]
    integer(int64), parameter :: lengths(2) = [size(hot), size(pressure)]
    type(stencil_solver) :: heat
    type(stencil_checkpoint) :: saved
    real(real64) :: back(3)

    call ok(stencil_heat_create(fields(1), 1.0_real64, heat))
    call ok(stencil_checkpoint_write(heat, 'bare.nc'))
    call refused(stencil_checkpoint_write(heat, 'run.nc', names, lengths, [hot, hot]), 'pressure')
    call ok(stencil_checkpoint_write(heat, 'run.nc', names, lengths, [hot, pressure]))
    call ok(stencil_checkpoint_open(grid, 'run.nc', saved))
    call ok(stencil_checkpoint_read_array(saved, 'pressure', back))
    call expect(all(same(back, pressure)), 'the second array')
    call ok(stencil_checkpoint_read_array(saved, 'hot', back(:2)))
    call expect(all(same(back(:2), hot)), 'the first array')
    call stencil_checkpoint_destroy(saved)
    call stencil_solver_destroy(heat)
  end subroutine

end program
