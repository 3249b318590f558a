module scales
  implicit none
  real(8), parameter :: stiffness = 2.5d0
end module
