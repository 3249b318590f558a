! An assignment may free an allocatable. Its seeds pass to the new one, and the gradient comes back there.
! valgrind
module models
  type model
    real(8), allocatable :: rates(:), work(:)
  end type
  type ensemble
    type(model), allocatable :: members(:)
  end type
contains
  real(8) function cost(m)
    type(model) :: m
    m%work = m%rates**2
    cost = sum(m%work)
  end function

  type(model) function squared(m)
    type(model), intent(in) :: m
    squared = model(m%rates**2, 3 * m%work)
  end function

  subroutine advance(m)
    type(model) :: m
    m = squared(m)
  end subroutine

  subroutine extend(m)
    type(model) :: m
    real(8), allocatable :: longer(:)
    m%rates = [m%rates, product(m%rates)]
    longer = [m%work * m%rates(3), 1d0]
    call move_alloc(longer, m%work)
  end subroutine

  subroutine square_rates(m)
    type(model) :: m
    real(8), allocatable :: next(:)
    allocate (next, mold=m%rates)
    next = m%rates**2
    call move_alloc(next, m%rates)
  end subroutine

  subroutine advance_all(from, to)
    type(ensemble) :: from, to
    type(ensemble) :: next
    next%members = from%members
    do i = 1, size(next%members)
      call advance(next%members(i))
    end do
    to = next
  end subroutine

  subroutine test
    external f__enzyme_autodiff
    type(model) :: m, shadow
    type(ensemble) :: from, dfrom, to, dto
    m = model([1, 2], [0, 0])
    shadow = model([0, 0], [0, 0])
    call f__enzyme_autodiff(cost, m, shadow)
    if (any(shadow%rates /= [2, 4])) stop 1

    shadow = model([1, 10], [1, 2])
    call f__enzyme_autodiff(advance, m, shadow)
    if (any(shadow%rates /= [2, 40]) .or. any(shadow%work /= [3, 6])) stop 2

    m = model([2, 3], [1, 1])
    shadow = model([1, 0], [0, 1])
    call f__enzyme_autodiff(extend, m, shadow)
    if (any(shadow%rates /= [4, 2, 0]) .or. any(shadow%work /= [0, 6, 0])) stop 3

    shadow%rates = 1
    call f__enzyme_autodiff(square_rates, m, shadow)
    if (any(shadow%rates /= [4, 6, 12])) stop 5

    allocate (from%members(2), dfrom%members(2), dto%members(2))
    from%members = model([2, 3], [1])
    dfrom%members = model([0, 0], [0])
    to = from
    dto%members = model([1, 10], [2])
    call f__enzyme_autodiff(advance_all, from, dfrom, to, dto)
    if (any(dfrom%members(2)%rates /= [4, 60]) .or. any(dfrom%members(1)%work /= 6)) stop 4
  end subroutine
end module

program main
  use models
  call test
end
