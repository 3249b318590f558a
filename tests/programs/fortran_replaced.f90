! An assignment may free a component, but there is nothing to warn of if its old contents are never read.
module models
  type model
    real(8), allocatable :: rates(:), work(:)
  end type
contains
  real(8) function cost(m)
    type(model) :: m
    m%work = m%rates**2
    cost = sum(m%work)
  end function
end module

program main
  use models
  external f__enzyme_autodiff
  type(model) :: m, shadow
  m = model([1, 2], [0, 0])
  shadow = model([0, 0], [0, 0])
  call f__enzyme_autodiff(cost, m, shadow)
  if (any(shadow%rates /= [2, 4])) stop 1
end
