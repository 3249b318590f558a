! Text beside reals, values from outside, and the rarer intrinsics.
! check: names inputs sequences packed
module subjects
  implicit none
  type species
    character(20) :: title
    character(5) :: tags(3)
    real(8) :: masses(3)
    integer :: count
  end type
  type point
    real(8) :: x, y
    integer :: power
  end type
contains
  subroutine rename(name, text)
    character(*) :: name, text
    name = trim(text) // '!'
  end subroutine

  real(8) function names(x, n) bind(c)
    integer, value :: n
    real(8) :: x(n)
    type(species) :: one, other
    integer :: i
    one = species('alpha beta', ['aa', 'bb', 'cc'], x(1:3), n / 2)
    one%tags(n / 3) = one%title(index(one%title, ' ') + 1:)
    call rename(one%title, one%tags(one%count))
    other = one
    names = 0
    do i = 1, other%count
      if (other%tags(i) == 'beta' .or. other%tags(i)(1:1) == 'c') names = names + other%masses(i)**2
    end do
    names = names * len_trim(other%title)
  end function

  ! A null value leaves an item as it was, with its derivative.
  real(8) function inputs(x, n) bind(c)
    integer, value :: n
    real(8) :: x(n), noise(n), scale
    type(point) :: p
    character(20) :: text
    call random_seed(put=[42])
    noise = x**2
    call random_number(noise(::2))
    scale = x(1)
    p = point(x(2), x(3), 1)
    inputs = sum(noise * x) * scale
    text = '2.5 3,,2 4,,5'
    read (text, *) scale, p, x(4:6)
    inputs = inputs + scale * p%x * p%y**p%power * product(x)
  end function

  pure real(8) function combine(a, b)
    real(8), intent(in) :: a, b
    combine = a * b + sin(a)
  end function

  real(8) function of_any_rank(a)
    real(8), intent(in) :: a(..)
    of_any_rank = 0
    select rank (a)
    rank (1)
      of_any_rank = sum(a**3)
    rank (5)
      of_any_rank = norm2(a)
    end select
  end function

  real(8) function sequences(x, n) bind(c)
    integer, value :: n
    real(8) :: x(n)
    sequences = reduce(x, combine, mask=x > 0) + product(reduce(reshape(x, [2, 3]), combine, dim=2))
    sequences = sequences + sum(bessel_jn(0, 3, x(4))**2) + sum(bessel_yn(1, 3, x(6) + 2))
    sequences = sequences + of_any_rank(x(::2)) * of_any_rank(reshape(x, [1, 2, 1, 3, 1]))
  end function

  ! Integers hold the halves of the reals.
  real(8) function packed(x, n) bind(c)
    integer, value :: n
    real(8) :: x(n)
    integer, allocatable :: words(:)
    type(point) :: p
    words = transfer(point(x(1), x(2), 3), words)
    p = transfer(words, p)
    packed = p%x * p%y**p%power
  end function
end module
