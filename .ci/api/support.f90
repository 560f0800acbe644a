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
