! A hump of heat decays in a square with cold edges, on any number of ranks.
!
!     mpifort $(pkg-config --variable=fortran_module stencil) ranks.f90 \
!         $(pkg-config --libs stencil) && mpirun -np 4 ./a.out
program ranks
  use, intrinsic :: iso_fortran_env, only: error_unit, int64, real64
  use mpi_f08
  use stencil
  implicit none

  integer(int64), parameter :: nodes = 101
  real(real64), parameter :: pi = acos(-1.0_real64), dx = 1.0_real64/(nodes - 1), diffusivity = 1
  type(stencil_context) :: context
  type(stencil_grid) :: grid
  type(stencil_field) :: temperature
  type(stencil_solver) :: heat
  integer(int64) :: low(2), high(2), i, j
  real(real64), allocatable :: start(:, :), now(:, :)
  real(real64) :: decay, own_error, error, peak
  integer :: provided

  ! The OpenCL driver has threads of its own, but only this one calls MPI.
  call MPI_Init_thread(MPI_THREAD_FUNNELED, provided)
  call check(stencil_context_create_on_node(comm=MPI_COMM_WORLD, context=context))
  call check(stencil_grid_create(context, 2, [nodes, nodes], [dx, dx], grid))
  call check(stencil_grid_distribute(grid, MPI_COMM_WORLD))

  ! With the box's bounds, an array takes the grid's own indices.
  call check(stencil_grid_get_box(grid, stencil_grid_rank(grid), low, high))
  allocate (start(low(1):high(1) - 1, low(2):high(2) - 1))
  allocate (now, mold=start)
  do concurrent(j=low(2):high(2) - 1, i=low(1):high(1) - 1)
    start(i, j) = sin(pi*i*dx)*sin(pi*j*dx)
  end do

  call check(stencil_field_create(grid, STENCIL_F64, 1, STENCIL_SOA, temperature))
  call check(stencil_field_write(temperature, 0, start))
  call check(stencil_heat_create(temperature, diffusivity, heat))
  call check(stencil_solver_advance(heat, 1000_int64))
  call check(stencil_field_read(temperature, 0, now))
  call check(stencil_field_reduce(temperature, 0, STENCIL_REDUCE_MAX, peak))

  decay = exp(-2*pi**2*diffusivity*stencil_solver_time(heat))
  own_error = maxval(abs(now - decay*start))
  call MPI_Reduce(own_error, error, 1, MPI_DOUBLE_PRECISION, MPI_MAX, 0, MPI_COMM_WORLD)
  if (stencil_grid_rank(grid) == 0) then
    print '(a, i0)', 'ranks: ', stencil_grid_ranks(grid)
    print '(a, f8.6, a, f8.6, a)', 'peak: ', peak, ' after ', stencil_solver_time(heat), ' s'
    print '(a, es7.1)', 'largest error: ', error
  end if

  call stencil_solver_destroy(heat)
  call stencil_field_destroy(temperature)
  call stencil_grid_destroy(grid)
  call stencil_context_destroy(context)
  call MPI_Finalize()

contains

  subroutine check(status)
    integer, intent(in) :: status

    if (status == STENCIL_OK) return
    write (error_unit, '(a)') stencil_last_error()
    call MPI_Abort(MPI_COMM_WORLD, 1)
  end subroutine

end program
