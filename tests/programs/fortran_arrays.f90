! The array intrinsics, which flang leaves to its run time when it does not optimise.
! check: products reductions shifts selections reshapes complexes singles foralls
module subjects
  use iso_c_binding
  implicit none
contains
  real(8) function weighted(v)
    real(8), intent(in) :: v(:)
    integer :: i
    weighted = 0
    do i = 1, size(v)
      weighted = weighted + sin(v(i) + i)
    end do
  end function

  real(8) function products(x, n) bind(c)
    integer(c_int), value :: n
    real(8) :: x(n), a(2, n / 2), b(n / 2, n / 2)
    a = reshape(x, shape(a))
    b = matmul(transpose(a), cos(a))
    x(1:3) = matmul(b, x(4:6)) + matmul(x(5:1:-2), transpose(b)) + matmul([1, 2], a)
    products = dot_product(x(:3), b(2, :)) + dot_product(x(:2), [3, 4])
  end function

  real(8) function reductions(x, n) bind(c)
    integer(c_int), value :: n
    real(8) :: x(n), a(2, n / 2)
    a = reshape(x, shape(a))
    reductions = sum(x, mask=x > 0) * product(x(::2)) + maxval(a) * minval(x, x > 0) + norm2(a) + norm2(x * 1d200) / 1d200
    reductions = reductions + weighted(sum(a, 1)) + weighted(product(a, n - 4, a > -1)) + weighted(maxval(a, 2)) &
      + weighted(minval(a, 1)) + weighted(norm2(a, 2)) + norm2(x * 0) + x(maxloc(x, 1)) * count(x > 0) * sum(minloc(a))
    if (any(x > 1) .and. maxval(x(1:0)) == -huge(x)) reductions = reductions * 2
  end function

  real(8) function shifts(x, n) bind(c)
    integer(c_int), value :: n
    real(8) :: x(n), a(2, n / 2)
    x = cshift(x, -8) * x + eoshift(x, 2) + eoshift(x, -1, x(3))
    a = reshape(x, shape(a))
    a = cshift(a, [1, -1], 2) * cshift(a, 1) + eoshift(a, [1, 0, -1], x(1:3), 1) + eoshift(a, 1, dim=2)
    x(2:) = x(:n - 1)
    shifts = weighted([a])
  end function

  real(8) function selections(x, n) bind(c)
    integer(c_int), value :: n
    real(8) :: x(n)
    selections = weighted(pack(x, x > 0)) + weighted(pack(x, x < 0, x * x)) + weighted(unpack(x, x < 0.8, cos(x)))
    where (x > 0) x = x * x(n:1:-1)
    x([2, 1, 3]) = x(1:3)
  end function

  real(8) function reshapes(x, n) bind(c)
    integer(c_int), value :: n
    real(8) :: x(n)
    integer :: i
    reshapes = weighted([reshape(x, [2, 2, 3], x(2:3) * 2, [3, 1, 2])]) + weighted([spread(x(:2), 1, 3), spread(x(1), 1, 2)]) &
      + weighted([(x(:i) * i, x(i), i = 1, n)]) + aimag(transfer(x(2:5:3), (0d0, 0d0)))
  end function

  real(8) function complexes(x, n) bind(c)
    integer(c_int), value :: n
    real(8) :: x(n)
    complex(8) :: z(n - 2), m(2, 2), total
    z = cmplx(x(:n - 2), x(3:), 8)
    m = reshape(z, [2, 2])
    m = matmul(m, m) + matmul(reshape(x(:4), [2, 2]), m)
    total = sum(m) * product(z) + dot_product(z(:2), m(1, :)) + product(sum(m, 2))
    complexes = real(total) + 2 * aimag(total)
  end function

  real(8) function singles(x, n) bind(c)
    integer(c_int), value :: n
    real(8) :: x(n)
    real(4) :: w(n)
    w = [1.5, 2.0, -1.0, 0.25, 3.0, 1.0]
    singles = dot_product(w, x) * sum(w) * maxval(w) + weighted(matmul(reshape(w, [2, 3]), x(:3)))
  end function

  real(8) function foralls(x, n) bind(c)
    integer(c_int), value :: n
    real(8) :: x(n), b(n, n)
    integer :: i
    b = spread(x, 1, n)
    forall (i=1:n, x(i) > 0) b(i, :i) = b(:i, i) * x(i)
    forall (i=1:3)
      where (b(i, :) > 0) b(i, :) = b(n + 1 - i, :) * b(:, i)
    end forall
    foralls = sum(sin(b))
  end function
end module
