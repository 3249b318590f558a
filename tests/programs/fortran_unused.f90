! A record of the caller's is copied, with components of both widths that the function never uses.
module particles
  type particle
    real(8) :: mass = 0
    integer :: number = 0
    real :: charge = 0
    real(8) :: speed(2) = 0
    integer :: neighbours(4) = 0
  end type
  type ion
    integer(1) :: kind = 0
    real(8) :: speed(2) = 0
    real :: charge = 0
  end type
  type model
    type(particle), allocatable :: all(:)
    type(ion), allocatable :: ions(:)
  end type
contains
  real(8) function replaced(m)
    type(model) :: m
    m%all(1) = m%all(3)
    replaced = m%all(1)%mass * m%all(2)%mass
  end function

  ! The loop over `speed` becomes a copy of bytes, at an address that must still show the size of a record.
  real(8) function mirrored(m)
    type(model) :: m
    type(ion), allocatable :: old(:)
    old = m%ions
    m%ions(:) = cshift(old(3:1:-1), 3)
    mirrored = m%ions(1)%speed(2) * old(3)%speed(2) * m%ions(2)%charge * old(2)%charge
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
  allocate (m%ions(3), source=ion(1, 5, 3))
  allocate (shadow%ions(3))
  call f__enzyme_autodiff(mirrored, m, shadow)
  if (any(shadow%ions(3)%speed /= [0, 90]) .or. shadow%ions(2)%charge /= 150) stop 2
end
