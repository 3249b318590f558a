! Final procedures, defined assignment, types that contain themselves, class(*), and internal procedures as arguments.
! check: finals assignments trees containers closures swaps masks
! valgrind
module subjects
  implicit none
  type guard
    real(8), allocatable :: levels(:)
  contains
    final :: drain
  end type
  type, extends(guard) :: keeper
    real(8) :: last = 0
  contains
    final :: settle
  end type
  type average
    real(8) :: value = 0
  contains
    procedure :: blend
    generic :: assignment(=) => blend
  end type
  type station
    type(average) :: means(2)
    type(average), allocatable :: spare
  end type
  type tree
    real(8) :: key
    type(tree), allocatable :: left, right
  end type
  type point
    real(8), allocatable :: at(:)
  end type
  type pair
    real(8) :: first, second
  end type
  type box
    class(*), allocatable :: item
  end type
  real(8) :: tally
contains
  subroutine drain(it)
    type(guard), intent(inout) :: it
    if (allocated(it%levels)) tally = 0.9d0 * tally + sum(it%levels**2)
  end subroutine

  impure elemental subroutine settle(it)
    type(keeper), intent(inout) :: it
    tally = sin(tally) + it%last
  end subroutine

  real(8) function finals(x, n) bind(c)
    integer, value :: n
    real(8) :: x(n)
    tally = 0
    block
      type(guard) :: first, second
      type(keeper) :: pair(2)
      class(guard), allocatable :: either
      first%levels = x
      second%levels = x(:2)
      first = second
      pair%last = x(3:4)
      allocate (keeper :: either)
      either%levels = x(4:)
      deallocate (either)
    end block
    finals = tally
  end function

  elemental subroutine blend(to, from)
    class(average), intent(inout) :: to
    type(average), intent(in) :: from
    to%value = to%value / 2 + from%value**2
  end subroutine

  real(8) function assignments(x, n) bind(c)
    integer, value :: n
    real(8) :: x(n)
    type(station) :: old, new
    old%means%value = x(1:2)
    new%means%value = x(3:4)
    allocate (old%spare, source=average(x(5)))
    new = old
    assignments = product(new%means%value) * new%spare%value
  end function

  recursive subroutine insert(node, key)
    type(tree), allocatable :: node
    real(8) :: key
    if (.not. allocated(node)) then
      allocate (node)
      node%key = key
    else if (key < node%key) then
      call insert(node%left, key)
    else
      call insert(node%right, key)
    end if
  end subroutine

  recursive real(8) function fold(node) result(total)
    type(tree), intent(in) :: node
    total = node%key
    if (allocated(node%left)) total = total * fold(node%left)
    if (allocated(node%right)) total = total + sin(fold(node%right))
  end function

  real(8) function trees(x, n) bind(c)
    integer, value :: n
    real(8) :: x(n)
    type(tree), allocatable :: root, copy
    integer :: i
    do i = 1, n
      call insert(root, x(i))
    end do
    copy = root
    copy%left%key = x(1) * x(2)
    trees = fold(root) * fold(copy)
  end function

  real(8) function containers(x, n) bind(c)
    integer, value :: n
    real(8) :: x(n)
    type(box) :: boxes(4)
    type(box), allocatable :: copies(:)
    integer :: i
    allocate (boxes(1)%item, source=x(1))
    boxes(2)%item = point(x(2:4))
    boxes(3)%item = 'text'
    boxes(4)%item = 7
    copies = boxes
    containers = x(6)
    do i = 1, size(copies)
      select type (item => copies(i)%item)
      type is (real(8))
        containers = containers * item
      type is (point)
        containers = containers + product(item%at)
      type is (integer)
        containers = containers * item
      end select
    end do
    ! flang's own run time would leak the points' arrays.
    deallocate (boxes(2)%item, copies(2)%item)
  end function

  recursive real(8) function integral(f, from, to, depth) result(area)
    real(8), external :: f
    real(8) :: from, to
    integer :: depth
    if (depth == 0) then
      area = (to - from) * f((from + to) / 2)
    else
      area = integral(f, from, (from + to) / 2, depth - 1) + integral(f, (from + to) / 2, to, depth - 1)
    end if
  end function

  ! All that is active reaches the first integrand through its host.
  real(8) function closures(x, n) bind(c)
    integer, value :: n
    real(8) :: x(n), y
    closures = integral(outer, 0d0, 1d0, 2)
  contains
    real(8) function outer(t)
      real(8) :: t
      y = t * x(1)
      outer = integral(inner, x(2), t, 1)
    end function

    real(8) function inner(t)
      real(8) :: t
      inner = exp(y * t * x(3))
    end function
  end function

  subroutine advance(new, old, n)
    integer :: n
    real(8) :: new(n), old(n)
    new = sin(old(1) * old)
  end subroutine

  ! flang's alias metadata keeps `new` and `old` apart, and must not outlive one call when we inline it.
  real(8) function swaps(x, n) bind(c)
    integer, value :: n
    real(8) :: x(n), first(8), second(8)
    !dir$ noinline
    call advance(first, x, n)
    !dir$ noinline
    call advance(second, first, n)
    swaps = product(second(:n))
  end function

  ! The optimiser begins each list of right sides in two places, and ends both in one.
  subroutine select(points, sums, mask, of_points)
    type(point) :: points(:)
    type(pair) :: sums(:)
    logical :: mask(:), of_points
    if (of_points) then
      where (mask) points = points(size(mask):1:-1)
    else
      where (mask) sums = sums(size(mask):1:-1)
    end if
  end subroutine

  real(8) function masks(x, n) bind(c)
    integer, value :: n
    real(8) :: x(n)
    type(point) :: points(6)
    type(pair) :: sums(6)
    integer :: i
    do i = 1, n
      points(i)%at = x(:i)
      sums(i) = pair(sum(x(:i)), x(i))
    end do
    do i = 1, n / 3
      call select(points, sums, x > 0, x(i) > 0)
    end do
    masks = product(points(3)%at) + sum(sums%first * sums%second * x)
  end function
end module
