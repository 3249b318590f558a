! Allocatables, pointers, copies of arguments and derived types.
! check: allocatables pointers sections records owners
! valgrind
module subjects
  use iso_c_binding
  implicit none
  type particle
    integer :: id = 7
    real(8) :: mass = 1.5d0, place(2)
  end type
  type field
    character(8) :: name = 'none'
    real(8), allocatable :: values(:)
    type(particle) :: probe
  end type
  type model
    type(field), allocatable :: fields(:)
    real(8), allocatable :: scale
  end type
contains
  function squares(v) result(r)
    real(8), intent(in) :: v(:)
    real(8), allocatable :: r(:)
    r = v * v
  end function

  subroutine chain(n, u)
    integer :: n, i
    real(8) :: u(n)
    do i = 2, n
      u(i) = u(i) * cos(u(i - 1))
    end do
  end subroutine

  subroutine pass_on(u)
    real(8) :: u(:)
    call chain(size(u), u)
  end subroutine

  real(8) function allocatables(x, n) bind(c)
    integer(c_int), value :: n
    real(8) :: x(n)
    real(8), allocatable :: a(:), b(:), c(:, :)
    integer :: status
    allocate (a, source=x)
    allocate (b, mold=x)
    allocate (c(0:1, 3), source=x(2))
    allocate (a(2), stat=status)
    b = sin(a)
    do while (size(a) > 3)
      a = a(2:)
      b = [b(1) * a(1), squares(a)]
      c(1, :) = c(0, :) * b(:3)
    end do
    call move_alloc(b, a)
    allocatables = sum(a) * sum(c) * merge(1, 2, status /= 0 .and. .not. allocated(b))
  end function

  real(8) function pointers(x, n) bind(c)
    integer(c_int), value :: n
    real(8), target :: x(n)
    real(8), pointer :: p(:), q(:, :), own(:)
    p => x(1:n:2)
    q(0:1, 1:3) => x
    allocate (own(3))
    own = p * q(1, :)
    p = own + p
    if (associated(p, x(1:n:2))) p(2:) => own
    pointers = p(2) * sum(own)
    deallocate (own)
  end function

  real(8) function sections(x, n) bind(c)
    integer(c_int), value :: n
    real(8) :: x(n)
    call pass_on(x(n:1:-2))
    call pass_on(x(2:4))
    call chain(3, x(1:n:2) * 2)
    sections = x(1) * x(2)
  end function

  real(8) function records(x, n) bind(c)
    integer(c_int), value :: n
    real(8) :: x(n)
    type(particle), allocatable :: swarm(:)
    allocate (swarm(n / 2))
    swarm%place(1) = x(:3)
    swarm%place(2) = x(4:) * swarm%mass
    swarm = [swarm, particle(3, x(1), x(2:3))]
    swarm(3:) = swarm(2:1:-1)
    swarm = cshift(swarm, 1)
    records = sum(swarm%id * swarm%mass * sin(swarm%place(1) * swarm%place(2)))
  end function

  real(8) function owners(x, n) bind(c)
    integer(c_int), value :: n
    real(8) :: x(n)
    type(model) :: first, second
    integer :: i
    allocate (first%fields(2))
    first%scale = x(1)
    do i = 1, 2
      first%fields(i)%name = 'heat'
      first%fields(i)%values = sin(x(i:) * i)
    end do
    second = first
    first%fields(1) = second%fields(2)
    second%fields(2)%values = second%fields(2)%values * second%scale
    owners = dot_product(first%fields(1)%values, second%fields(2)%values) * second%fields(1)%probe%mass
    if (x(1) > 1) print *, second%fields(1)%name, second%fields(1)%values
  end function
end module
