! OpenMP as flang emits it.
! flags: -fopenmp
! libs: -fopenmp
! check: reductions steps clauses workspaces

function reductions(x, n) bind(c) result(total)
  use iso_c_binding
  integer(c_int), value :: n
  real(c_double) :: x(n), total, product, largest, bins(3), counted, t
  integer :: i
  total = x(1); product = x(2); largest = -9; bins = 0; counted = 0
  !$omp parallel do num_threads(3) private(t) reduction(+:total, bins) reduction(*:product) reduction(max:largest)
  do i = 1, 100
    t = sin(x(mod(i, n) + 1) + 0.1d0 * i) * x(mod(i + 1, n) + 1)
    total = total + t
    bins(mod(i, 3) + 1) = bins(mod(i, 3) + 1) + t * t
    product = product * (1 + 0.01d0 * t)
    largest = max(largest, t)
    !$omp atomic
    counted = counted + t * x(3)
  end do
  total = total + product * largest + 0.001d0 * bins(1) * bins(3) + counted
end function

function steps(x, n) bind(c) result(total)
  use iso_c_binding
  integer(c_int), value :: n
  real(c_double) :: x(n), total, rate
  real(c_double), allocatable :: u(:, :), v(:, :)
  integer :: i, j, step
  integer, save :: visits
  !$omp threadprivate(visits)
  allocate(u(20, 16), v(20, 16))
  do j = 1, 16
    do i = 1, 20
      u(i, j) = x(mod(i + j, n) + 1) + 0.01d0 * i
    end do
  end do
  rate = 0.1d0 * x(1)
  !$omp parallel num_threads(3) private(step)
  do step = 1, 3
    visits = step
    !$omp do schedule(static)
    do j = 2, 15
      do i = 2, 19
        v(i, j) = u(i, j) + rate * (u(i - 1, j) * u(i + 1, j) + u(i, j - 1) - u(i, j + 1))
      end do
    end do
    !$omp do collapse(2) schedule(dynamic, 7)
    do j = 2, 15
      do i = 2, 19
        u(i, j) = sin(v(i, j) * visits)
      end do
    end do
  end do
  !$omp end parallel
  total = sum(u * u) / 100
end function

function clauses(x, n) bind(c) result(total)
  use iso_c_binding
  integer(c_int), value :: n
  real(c_double) :: x(n), total, scale, copied, last, product, table(4)
  integer :: i, round
  total = 0; product = 1; scale = x(1) * x(2); table = x(1:4) ** 2
  do round = 1, 2
    !$omp parallel if(round == 2) num_threads(3) firstprivate(scale, table) private(copied)
    !$omp single
    copied = sin(x(3)) * scale
    !$omp end single copyprivate(copied)
    !$omp do lastprivate(last)
    do i = 1, 30
      last = copied * table(mod(i, 4) + 1)
      !$omp critical
      product = product * (1 + 0.05d0 * last)
      !$omp end critical
    end do
    !$omp master
    total = total + last * product
    !$omp end master
    !$omp barrier
    !$omp sections
    !$omp section
    x(5) = x(5) * cos(total)
    !$omp section
    x(6) = x(6) * sin(total)
    !$omp end sections
    !$omp workshare
    x(1:2) = x(1:2) * copied
    !$omp end workshare
    !$omp end parallel
  end do
end function

function workspaces(x, n) bind(c) result(total)
  use iso_c_binding
  integer(c_int), value :: n
  real(c_double) :: x(n), total
  type workspace
    real(c_double), allocatable :: terms(:)
  end type
  type(workspace) :: own
  integer :: i
  allocate(own%terms(n))
  total = 0
  !$omp parallel do num_threads(2) private(own) reduction(+:total)
  do i = 1, n
    own%terms(:) = x * x(i)
    total = total + sum(sin(own%terms))
  end do
end function
