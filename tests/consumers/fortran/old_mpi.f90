! Distributes a grid with the integer handle of the module mpi.
program old_mpi
  use, intrinsic :: iso_fortran_env, only: int64
  use checks
  use mpi
  use stencil
  implicit none

  type(stencil_context) :: context
  type(stencil_grid) :: grid
  integer(int64) :: low(2), high(2)
  integer :: provided, error, message(2)

  call MPI_Init_thread(MPI_THREAD_FUNNELED, provided, error)
  call ok(stencil_context_create_on_node(comm=MPI_COMM_WORLD, context=context))
  call ok(stencil_grid_create(context, 2, [6_int64, 40_int64], grid=grid))
  call ok(stencil_grid_distribute(grid, MPI_COMM_WORLD, parts=[2, 1]))
  call ok(stencil_grid_get_box(grid, 1, low, high))
  message = [7, 8]*stencil_grid_rank(grid)
  call ok(stencil_grid_broadcast(grid, 1, int(storage_size(message)/8*size(message), int64), message))
  if (stencil_grid_rank(grid) == 0) print '(*(i0, :, " "))', low, high, message
  call stencil_grid_destroy(grid)
  call stencil_context_destroy(context)
  call MPI_Finalize(error)
end program
