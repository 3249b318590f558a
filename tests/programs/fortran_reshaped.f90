! Seeds are handed on in memory order, in which a new row would shift them.
! aborts: is replaced by one with other bounds
module models
  type model
    real(8), allocatable :: u(:, :)
  end type
contains
  subroutine add_row(m)
    type(model) :: m
    real(8), allocatable :: larger(:, :)
    allocate (larger(3, 2), source=0d0)
    larger(1:2, :) = m%u**2
    call move_alloc(larger, m%u)
  end subroutine
end module

program main
  use models
  external f__enzyme_autodiff
  type(model) :: m, shadow
  allocate (m%u(2, 2), shadow%u(2, 2), source=1d0)
  call f__enzyme_autodiff(add_row, m, shadow)
end
