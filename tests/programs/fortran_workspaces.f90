! A module's allocatables and pointers, which outlive the call.
! check: made_once made_again in_a_record by_two_names
! valgrind
module subjects
  use iso_c_binding
  implicit none
  type grid
    real(8), allocatable :: values(:, :)
  end type
  real(8), allocatable :: work(:), mesh(:), fresh(:)
  real(8), allocatable, target :: whole(:)
  real(8), pointer :: inner(:) => null()
  type(grid), allocatable :: grids(:)
contains
  real(8) function made_once(x, n) bind(c)
    integer(c_int), value :: n
    real(8) :: x(n)
    integer :: i
    if (.not. allocated(work)) allocate (work(n), mesh(n), source=0.5d0)
    work = x * mesh
    do i = 2, n
      work(i) = sin(work(i)) * work(i - 1)
    end do
    made_once = sum(work)
  end function

  real(8) function made_again(x, n) bind(c)
    integer(c_int), value :: n
    real(8) :: x(n)
    if (allocated(fresh)) deallocate (fresh)
    fresh = x * x
    fresh = [fresh, x(1)]
    made_again = dot_product(fresh(2:), x)
  end function

  real(8) function in_a_record(x, n) bind(c)
    integer(c_int), value :: n
    real(8) :: x(n)
    if (.not. allocated(grids)) then
      allocate (grids(2))
      allocate (grids(1)%values(2, n / 2), grids(2)%values(2, 2))
    end if
    grids(1)%values = reshape(x, [2, n / 2])
    grids(2)%values = matmul(grids(1)%values, transpose(grids(1)%values))
    in_a_record = product(grids(2)%values)
  end function

  real(8) function by_two_names(x, n) bind(c)
    integer(c_int), value :: n
    real(8) :: x(n)
    if (.not. associated(inner)) then
      allocate (whole(n))
      inner => whole(2:n - 1)
    end if
    whole(:) = cos(x)
    by_two_names = sum(inner**2)
  end function
end module
