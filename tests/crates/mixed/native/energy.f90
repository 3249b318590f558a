function energy(x, n) bind(c)
  use iso_c_binding
  use scales
  implicit none
  integer(c_int), value :: n
  real(c_double), intent(in) :: x(n)
  real(c_double) :: energy
  if (n < 2) stop "a chain needs two ends"
  energy = stiffness * sum((x(2:) - x(:n - 1))**2)
end function
