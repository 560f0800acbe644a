! One edge of a steel plate is put at 100 degrees, and the heat soaks in.
!
!     gfortran $(pkg-config --variable=fortran_module stencil) plate.f90 \
!         $(pkg-config --libs stencil) && ./a.out
program plate
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use stencil
  implicit none

  integer(int64), parameter :: nx = 200, ny = 40
  real(real64), parameter :: dx = 0.001_real64, diffusivity = 1.2e-5_real64, hot = 100
  type(stencil_context) :: context
  type(stencil_grid) :: grid
  type(stencil_field) :: temperature
  type(stencil_solver) :: heat
  real(real64) :: t(0:nx - 1, 0:ny - 1), seconds

  call check(stencil_context_create(context=context))
  call check(stencil_grid_create(context, 2, [nx, ny], [dx, dx], grid))
  call check(stencil_field_create(grid, STENCIL_F64, 1, STENCIL_SOA, temperature))
  call check(stencil_heat_create(temperature, diffusivity, heat))
  call check(stencil_solver_set_dirichlet(heat, STENCIL_FACE_X_LOW, hot))
  call check(stencil_solver_set_wall(heat, STENCIL_FACE_Y_LOW))
  call check(stencil_solver_set_wall(heat, STENCIL_FACE_Y_HIGH))
  call check(stencil_solver_advance(heat, 3600_int64))
  call check(stencil_field_read(temperature, 0, t))

  seconds = stencil_solver_time(heat)
  print '(a, f0.1, a, f0.2)', '2 cm in, after ', seconds, ' s: ', t(20, 0)
  print '(a, f0.2)', 'exact: ', hot*erfc(20*dx/sqrt(4*diffusivity*seconds))

  call stencil_solver_destroy(heat)
  call stencil_field_destroy(temperature)
  call stencil_grid_destroy(grid)
  call stencil_context_destroy(context)

contains

  subroutine check(status)
    integer, intent(in) :: status

    if (status /= STENCIL_OK) error stop stencil_last_error()
  end subroutine

end program
