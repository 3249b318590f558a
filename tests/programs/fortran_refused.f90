! check: overwritten spilled hosted
! error: in `solver::step::relax`
! error: no derivative for `_FortranAioInputNamelist`
! error: active values are written to a file or a string and read back
real(8) function overwritten(x, n) bind(c)
  integer, value :: n
  real(8) :: x(n), rate
  character(20) :: text
  namelist /settings/ rate
  rate = x(1)
  text = '&settings rate=2 /'
  read (text, nml=settings)
  overwritten = rate * x(2)
end function

real(8) function spilled(x, n) bind(c)
  integer, value :: n
  real(8) :: x(n), y(n)
  open (17, status='scratch', form='unformatted')
  write (17) x
  rewind (17)
  read (17) y
  close (17)
  spilled = sum(x * y)
end function

! Messages give names as the source has them.
module solver
contains
  subroutine step(y)
    real(8) :: y
    !dir$ noinline
    call relax(y)
  contains
    subroutine relax(z)
      real(8) :: z
      call elsewhere(z)
    end subroutine
  end subroutine

  real(8) function hosted(x, n) bind(c)
    integer, value :: n
    real(8) :: x(n)
    call step(x(1))
    hosted = x(1)
  end function
end module
