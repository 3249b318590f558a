! check: overwritten
! error: no derivative for `_FortranAioInputNamelist`
real(8) function overwritten(x, n) bind(c)
  use iso_c_binding
  integer(c_int), value :: n
  real(8) :: x(n), rate
  character(20) :: text
  namelist /settings/ rate
  rate = x(1)
  text = '&settings rate=2 /'
  read (text, nml=settings)
  overwritten = rate * x(2)
end function
