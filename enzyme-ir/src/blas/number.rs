//! Real and complex scalars, in which a known zero or one costs nothing.

use super::Field;
use super::code::{Bit, Code, Int, NO, YES};
use crate::rule::{Comparison, Emitter, Value, Variable};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Real {
    Known(f64),
    Computed(Value),
}

const NOTHING: Real = Real::Known(0.0);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Number {
    pub re: Real,
    pub im: Real,
}

pub(super) const ZERO: Number = Number::known(0.0);
pub(super) const ONE: Number = Number::known(1.0);

impl Number {
    pub const fn known(value: f64) -> Number {
        Number { re: Real::Known(value), im: NOTHING }
    }

    pub fn real_part(self) -> Number {
        Number { im: NOTHING, ..self }
    }

    pub fn is_real(self) -> bool {
        self.im == NOTHING
    }
}

/// A scalar that can be assigned.
#[derive(Clone)]
pub(super) struct Register(Vec<Variable>);

impl Register {
    pub fn new(c: &Code, field: Field, initial: Number) -> Register {
        Register(c.parts(field, initial).into_iter().map(|part| c.emit(|e| e.variable(part))).collect())
    }

    pub fn get(&self, c: &Code) -> Number {
        c.number(&self.0.iter().map(|part| c.emit(|e| e.get(part))).collect::<Vec<_>>())
    }

    /// A real register takes the real part.
    pub fn set(&self, c: &Code, value: Number) {
        for (variable, part) in self.0.iter().zip([value.re, value.im]) {
            let part = c.float(part);
            c.emit(|e| e.set(variable, part));
        }
    }

    pub fn add(&self, c: &Code, value: Number) {
        self.set(c, c.sum(self.get(c), value));
    }
}

impl Code<'_, '_> {
    /// From one part or two.
    pub fn number(&self, parts: &[Value]) -> Number {
        let part = |index: usize| parts.get(index).map_or(NOTHING, |&value| self.real(value));
        Number { re: part(0), im: part(1) }
    }

    pub fn parts(&self, field: Field, number: Number) -> Vec<Value> {
        [number.re, number.im].into_iter().take(field.parts() as usize).map(|part| self.float(part)).collect()
    }

    fn real(&self, value: Value) -> Real {
        self.emit(|e| e.known_real(value)).filter(|known| !known.is_nan()).map_or(Real::Computed(value), Real::Known)
    }

    fn float(&self, real: Real) -> Value {
        match real {
            Real::Known(known) => self.emit(|e| e.real(&self.field.part(), known)),
            Real::Computed(value) => value,
        }
    }

    fn on_reals(&self, a: Real, b: Real, operation: impl FnOnce(&mut Emitter<'_>, Value, Value) -> Value) -> Value {
        let (a, b) = (self.float(a), self.float(b));
        self.emit(|e| operation(e, a, b))
    }

    fn plus(&self, a: Real, b: Real) -> Real {
        match (a, b) {
            (NOTHING, other) | (other, NOTHING) => other,
            _ => self.real(self.on_reals(a, b, |e, a, b| e.add(a, b))),
        }
    }

    fn minus(&self, a: Real) -> Real {
        match a {
            NOTHING => a,
            Real::Known(known) => Real::Known(-known),
            Real::Computed(value) => Real::Computed(self.emit(|e| e.neg(value))),
        }
    }

    fn times(&self, a: Real, b: Real) -> Real {
        match (a, b) {
            (NOTHING, _) | (_, NOTHING) => NOTHING,
            (Real::Known(1.0), other) | (other, Real::Known(1.0)) => other,
            (Real::Known(-1.0), other) | (other, Real::Known(-1.0)) => self.minus(other),
            _ => self.unless_zero(&[a, b], self.real(self.on_reals(a, b, |e, a, b| e.mul(a, b)))),
        }
    }

    /// Under strong zero, a NaN that comes of a zero among these is zero. Temporaries do not tell which is a derivative.
    fn unless_zero(&self, factors: &[Real], result: Real) -> Real {
        if !self.is_strong() {
            return result;
        }
        let vanishes = factors.iter().fold(NO, |any, &it| self.or(any, self.holds(Comparison::Equal, it, NOTHING)));
        self.pick_real(self.and(vanishes, self.holds(Comparison::NotEqual, result, result)), NOTHING, result)
    }

    fn over(&self, a: Real, b: Real) -> Real {
        if a == NOTHING { a } else { self.unless_zero(&[a], self.real(self.on_reals(a, b, |e, a, b| e.div(a, b)))) }
    }

    fn holds(&self, comparison: Comparison, a: Real, b: Real) -> Bit {
        self.bit(self.on_reals(a, b, |e, a, b| e.compare(comparison, a, b)))
    }

    fn pick_real(&self, condition: Bit, yes: Real, no: Real) -> Real {
        if yes == no { yes } else { self.real(self.pick_value(condition, self.float(yes), self.float(no))) }
    }

    pub fn sum(&self, a: Number, b: Number) -> Number {
        Number { re: self.plus(a.re, b.re), im: self.plus(a.im, b.im) }
    }

    pub fn negative(&self, a: Number) -> Number {
        Number { re: self.minus(a.re), im: self.minus(a.im) }
    }

    pub fn conj_if(&self, condition: Bit, a: Number) -> Number {
        if condition == NO { a } else { Number { im: self.pick_real(condition, self.minus(a.im), a.im), ..a } }
    }

    pub fn product(&self, a: Number, b: Number) -> Number {
        Number {
            re: self.plus(self.times(a.re, b.re), self.minus(self.times(a.im, b.im))),
            im: self.plus(self.times(a.re, b.im), self.times(a.im, b.re)),
        }
    }

    /// As in BLAS, a factor of zero hides a NaN. The product is still formed, so that it can be
    /// differentiated again at a factor of zero.
    pub fn scaled(&self, factor: Number, entry: Number) -> Number {
        let product = self.product(factor, entry);
        if matches!(factor, Number { re: Real::Known(_), im: Real::Known(_) }) {
            return product;
        }
        let vanishes = self.is_zero(factor);
        let mend =
            |part| self.pick_real(self.and(vanishes, self.holds(Comparison::NotEqual, part, part)), NOTHING, part);
        Number { re: mend(product.re), im: mend(product.im) }
    }

    /// By Smith's method, which does not square the divisor.
    pub fn quotient(&self, a: Number, b: Number) -> Number {
        let by_real = |a: Number, b: Real| Number { re: self.over(a.re, b), im: self.over(a.im, b) };
        if b.is_real() {
            return by_real(a, b.re);
        }
        let size = |part| self.pick_real(self.holds(Comparison::Less, part, NOTHING), self.minus(part), part);
        let larger = self.pick_real(self.holds(Comparison::Less, size(b.re), size(b.im)), b.im, b.re);
        let turn = self.conj_if(YES, by_real(b, larger));
        by_real(self.product(a, turn), self.product(b, turn).re)
    }

    pub fn is_zero(&self, a: Number) -> Bit {
        self.and(self.holds(Comparison::Equal, a.re, NOTHING), self.holds(Comparison::Equal, a.im, NOTHING))
    }

    pub fn is_finite(&self, a: Number) -> Bit {
        let is_finite = |part| {
            let [above, below] = [(Comparison::Greater, f64::NEG_INFINITY), (Comparison::Less, f64::INFINITY)];
            self.and(self.holds(above.0, part, Real::Known(above.1)), self.holds(below.0, part, Real::Known(below.1)))
        };
        self.and(is_finite(a.re), is_finite(a.im))
    }

    /// Zero otherwise.
    pub fn infinite_if(&self, condition: Bit) -> Number {
        Number { re: self.pick_real(condition, Real::Known(f64::INFINITY), NOTHING), im: NOTHING }
    }

    /// The sign of each part. A zero and a NaN are their own signs.
    pub fn sign(&self, a: Number) -> Number {
        let sign = |part| {
            let unless_positive = self.pick_real(self.holds(Comparison::Less, part, NOTHING), Real::Known(-1.0), part);
            self.pick_real(self.holds(Comparison::Greater, part, NOTHING), Real::Known(1.0), unless_positive)
        };
        Number { re: sign(a.re), im: sign(a.im) }
    }

    /// Reads host memory.
    pub fn load(&self, field: Field, address: Value) -> Number {
        let part = |index| {
            let address = self.element(&field.part(), address, Int::Known(index));
            self.emit(|e| e.load(&field.part(), address))
        };
        self.number(&(0..field.parts()).map(part).collect::<Vec<_>>())
    }

    /// Writes host memory.
    pub fn store(&self, field: Field, number: Number, address: Value) {
        for (part, index) in self.parts(field, number).into_iter().zip(0..) {
            let address = self.element(&field.part(), address, Int::Known(index));
            self.emit(|e| e.store(part, address));
        }
    }
}
