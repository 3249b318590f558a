// Dual numbers, and the report of a function's Jacobian that check.c reads.
use std::ops::{Add, AddAssign, Mul, MulAssign};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Set when a value passes through single precision, and so its derivative does too.
static IS_NARROW: AtomicBool = AtomicBool::new(false);
const length: i32 = 5;

#[derive(Clone, Copy)]
struct Real {
    value: f64,
    slope: f64,
    /// Sums the slope's terms without their signs, and so scales its error.
    size: f64,
}

#[derive(Clone, Copy)]
struct Single(Real);

fn real(value: f64) -> Real {
    Real { value, slope: 0.0, size: 0.0 }
}

fn value(number: Real) -> f64 {
    number.value
}

fn narrow(number: Real) -> Single {
    IS_NARROW.fetch_or(number.size != 0.0, Relaxed);
    Single(Real { value: number.value as f32 as f64, ..number })
}

fn wide(number: Single) -> Real {
    number.0
}

impl Real {
    fn sin(self) -> Real {
        Real { value: self.value.sin(), slope: self.slope * self.value.cos(), size: self.size }
    }

    fn total_cmp(&self, other: &Real) -> Ordering {
        self.value.total_cmp(&other.value)
    }
}

impl Add for Real {
    type Output = Real;
    fn add(self, other: Real) -> Real {
        Real { value: self.value + other.value, slope: self.slope + other.slope, size: self.size + other.size }
    }
}

impl Mul for Real {
    type Output = Real;
    fn mul(self, other: Real) -> Real {
        let size = self.size * other.value.abs() + other.size * self.value.abs();
        Real { value: self.value * other.value, slope: self.slope * other.value + other.slope * self.value, size }
    }
}

impl AddAssign for Real {
    fn add_assign(&mut self, other: Real) {
        *self = *self + other;
    }
}

impl MulAssign for Real {
    fn mul_assign(&mut self, other: Real) {
        *self = *self * other;
    }
}

impl MulAssign for Single {
    fn mul_assign(&mut self, other: Single) {
        *self = narrow(self.0 * other.0);
    }
}

impl std::iter::Sum for Real {
    fn sum<I: Iterator<Item = Real>>(terms: I) -> Real {
        terms.fold(real(0.0), Add::add)
    }
}

fn report(seed: u64, evaluate: fn(&[Real; INPUTS], &mut [Real; OUTPUTS]) -> Real) {
    for input in 0..INPUTS {
        let x = std::array::from_fn(|k| {
            let slope = f64::from(k == input);
            Real { value: (47 + k * 29 % 53) as f64 / 71.0, slope, size: slope }
        });
        let mut y = [real(0.0); OUTPUTS];
        IS_NARROW.store(false, Relaxed);
        let result = evaluate(&x, &mut y);
        let precision = if IS_NARROW.load(Relaxed) { 1e-5 } else { 1e-11 };
        for Real { value, slope, size } in [result].into_iter().chain(y) {
            println!("{seed} {value:e} {slope:e} {:.2e}", size * precision);
        }
    }
}
