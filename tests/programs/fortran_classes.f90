! Polymorphic variables and components. flang's own run time leaks here, so valgrind cannot judge.
! check: variables components nestings relinked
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
  type, extends(layer) :: series
    real(8) :: terms(4)
  contains
    procedure :: apply => apply_series
  end type
  type, extends(layer) :: square
    class(layer), allocatable :: inner
  contains
    procedure :: apply => apply_square
  end type
  type link
    class(layer), pointer :: it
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

  real(8) function apply_series(self, x)
    class(series), intent(in) :: self
    real(8), intent(in) :: x
    apply_series = sum(self%terms * x**[0, 1, 2, 3])
  end function

  recursive real(8) function apply_square(self, x) result(y)
    class(square), intent(in) :: self
    real(8), intent(in) :: x
    y = self%inner%apply(x)**2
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

  ! A series has a float where a square has the flags of a descriptor.
  real(8) function nestings(x, n) bind(c)
    integer(c_int), value :: n
    real(8) :: x(n)
    type(slot), allocatable :: chain(:), copy(:)
    type(square) :: outer
    allocate (chain(2))
    chain(1)%it = series(x(:4))
    outer%inner = chain(1)%it
    allocate (chain(2)%it, source=outer)
    copy = chain(2:1:-1)
    nestings = copy(1)%it%apply(x(5)) * copy(2)%it%apply(x(6))
  end function

  real(8) function relinked(x, n) bind(c)
    integer(c_int), value :: n
    real(8) :: x(n)
    type(gain), target :: first
    type(series), target :: second
    type(link) :: links(2)
    integer :: i
    first%factor = x(1)
    second%terms = x(2:5)
    links(1)%it => first
    links(2)%it => second
    forall (i=1:n / 3) links(i)%it => links(3 - i)%it
    relinked = links(1)%it%apply(links(2)%it%apply(x(6)))
  end function
end module
