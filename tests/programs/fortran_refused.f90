! check: finalised
! error: its derived type has a final procedure
module subjects
  use iso_c_binding
  implicit none
  type guarded
    real(8) :: level
  contains
    final :: drain
  end type
  real(8) :: drained = 0
contains
  subroutine drain(it)
    type(guarded) :: it
    drained = it%level
  end subroutine

  real(8) function finalised(x, n) bind(c)
    integer(c_int), value :: n
    real(8) :: x(n)
    block
      type(guarded) :: it
      it%level = x(1)
    end block
    finalised = drained
  end function
end module
