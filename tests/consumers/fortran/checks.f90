! What the programs of this folder share.
module checks
  use, intrinsic :: iso_fortran_env, only: real64
  use stencil
  implicit none
  private
  public :: ok, refused, expect, same

contains

  subroutine ok(status)
    integer, intent(in) :: status

    if (status /= STENCIL_OK) error stop stencil_last_error()
  end subroutine

  subroutine refused(status, words)
    integer, intent(in) :: status
    character(*), intent(in) :: words

    call expect(status == STENCIL_ERROR_ARGUMENT, 'a refusal with "'//words//'"')
    call expect(index(stencil_last_error(), words) > 0, words//' in '//stencil_last_error())
  end subroutine

  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what

    if (.not. holds) error stop 'expected '//what
  end subroutine

  elemental logical function same(a, b)
    real(real64), intent(in) :: a, b

    same = abs(a - b) <= 0
  end function

end module
