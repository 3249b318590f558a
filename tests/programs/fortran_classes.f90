! Polymorphic variables and components. flang's own run time leaks here, so valgrind cannot judge.
! check: variables components
module subjects
  use iso_c_binding
  implicit none
  type, abstract :: layer
  contains
    procedure(mapping), deferred :: apply
  end type
  type, extends(layer) :: gain
    real(8) :: factor = 2
  contains
    procedure :: apply => apply_gain
  end type
  type, extends(layer) :: wave
    real(8), allocatable :: rates(:)
  contains
    procedure :: apply => apply_wave
  end type
  type slot
    class(layer), allocatable :: it
  end type
  abstract interface
    real(8) function mapping(self, x)
      import
      class(layer), intent(in) :: self
      real(8), intent(in) :: x
    end function
  end interface
contains
  real(8) function apply_gain(self, x)
    class(gain), intent(in) :: self
    real(8), intent(in) :: x
    apply_gain = self%factor * x
  end function

  real(8) function apply_wave(self, x)
    class(wave), intent(in) :: self
    real(8), intent(in) :: x
    apply_wave = sum(sin(self%rates * x))
  end function

  real(8) function variables(x, n) bind(c)
    integer(c_int), value :: n
    real(8) :: x(n)
    class(layer), allocatable :: current, previous
    integer :: i
    variables = x(1)
    allocate (gain :: previous)
    do i = 1, 4
      if (i == 2) then
        allocate (current, source=wave(x(i:)))
      else
        current = gain(x(i))
      end if
      variables = current%apply(variables) + previous%apply(x(n))
      call move_alloc(current, previous)
    end do
  end function

  real(8) function components(x, n) bind(c)
    integer(c_int), value :: n
    real(8) :: x(n)
    type(slot) :: chain(3)
    integer :: i
    allocate (chain(1)%it, source=wave(x))
    allocate (chain(2)%it, source=gain(x(2)))
    chain(3) = chain(1)
    components = x(1)
    do i = 1, 3
      components = chain(i)%it%apply(components)
    end do
  end function
end module
