! A record of the caller's is copied, with components of both widths that the function never uses.
module particles
  type particle
    real(8) :: mass = 0
    integer :: number = 0
    real :: charge = 0
    real(8) :: speed(2) = 0
    integer :: neighbours(4) = 0
  end type
  type model
    type(particle), allocatable :: all(:)
  end type
contains
  real(8) function replaced(m)
    type(model) :: m
    m%all(1) = m%all(3)
    replaced = m%all(1)%mass * m%all(2)%mass
  end function
end module

program main
  use particles
  external f__enzyme_autodiff
  type(model) :: m, shadow
  allocate (m%all(3), shadow%all(3))
  m%all%mass = [2, 3, 5]
  shadow%all%charge = [1.5, 0.0, 2.5]
  shadow%all(1)%speed = [6, 7]
  call f__enzyme_autodiff(replaced, m, shadow)
  if (any(shadow%all%mass /= [0, 5, 3]) .or. shadow%all(3)%charge /= 4 .or. any(shadow%all(3)%speed /= [6, 7])) stop 1
end
