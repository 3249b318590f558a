! Requests in Fortran. The descriptors are the caller's, so nothing in the function shows their ranks or types.
! An assignment to an allocatable may reallocate it.
! may warn: memory of a duplicated argument may be freed
module subjects
  implicit none
  type base
    real(8) :: bias
  end type
  type, extends(base) :: model
    real(8), allocatable :: weights(:, :), state(:), scratch(:)
  end type
contains
  subroutine loss(m, x, y)
    type(model) :: m
    real(8) :: x(:), y
    type(base) :: part
    part = m%base
    m%scratch = 0
    m%scratch = m%state
    m%state = matmul(m%weights, x) + m%scratch
    y = sum(m%state**2) * part%bias + sum(x, x > 1.5)
  end subroutine
end module

program main
  use iso_c_binding
  use subjects
  implicit none
  interface
    subroutine gradient(f, m, dm, x, dx, y, dy) bind(c, name='__enzyme_autodiff')
      import
      type(c_funptr), value :: f
      type(*) :: m, dm
      real(8) :: x(:), dx(:), y, dy
    end subroutine
  end interface
  type(model) :: m, dm
  real(8) :: x(3) = [1, 0, 2], dx(3) = 0, y, dy = 1
  m = model(2, reshape([1, 2, 3, 4], [2, 2]), [1, 1], [0, 0])
  dm = model(0, 0 * m%weights, [0, 0], [0, 0])
  call gradient(c_funloc(loss), m, dm, x(::2), dx(::2), y, dy)
  print *, y, dm%bias, dm%state, dm%weights, dx
  if (y /= 372 .or. dm%bias /= 185 .or. any(dm%state /= [32, 44])) error stop
  if (any([dm%weights] /= [32, 44, 64, 88]) .or. any(dx /= [120, 0, 273])) error stop
  call request_for_internal(3d0)
end program

subroutine request_for_internal(scale)
  real(8) :: scale, x = 2, dx = 0, y, dy = 1
  call f__enzyme_autodiff(square, x, dx, y, dy)
  if (dx /= 12) error stop
contains
  subroutine square(x, y)
    real(8) :: x, y
    y = scale * x**2
  end subroutine
end subroutine
