//! The emitter, with integers and conditions that fold as they are built.
//!
//! Flags and sizes may be known only at run time. All that depends on them is written once, as
//! selections, and costs nothing where they are constants.

use std::cell::RefCell;
use std::convert::Infallible;

use super::Field;
use super::library::Library;
use crate::rule::{Comparison, Emitter, RuleError, Type, Value};

/// A 64-bit integer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Int {
    Known(i64),
    Computed(Value),
}

impl From<i64> for Int {
    fn from(known: i64) -> Int {
        Int::Known(known)
    }
}

/// A condition.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Bit {
    Known(bool),
    Computed(Value),
}

pub(super) const YES: Bit = Bit::Known(true);
pub(super) const NO: Bit = Bit::Known(false);
const INDEX: Type = Type::Int(64);

/// Where code is being emitted. A branch or a loop hands its body a new one, and the outer one must
/// not be used until that returns; so bodies give theirs the same name.
pub(super) struct Code<'e, 'a> {
    emitter: RefCell<&'e mut Emitter<'a>>,
    pub field: Field,
    pub library: Library,
    refusal: &'e RefCell<Option<RuleError>>,
    /// Temporaries to free at the end of this scope.
    scratch: RefCell<Vec<Value>>,
}

/// Emits `body`, and gives the first refusal if there is one.
pub(super) fn with_code<T>(
    emitter: &mut Emitter<'_>,
    field: Field,
    library: Library,
    body: impl FnOnce(&Code) -> T,
) -> Result<T, RuleError> {
    let refusal = RefCell::new(None);
    let result = scope(emitter, field, library, &refusal, body);
    refusal.into_inner().map_or(Ok(result), Err)
}

fn scope<T>(
    emitter: &mut Emitter<'_>,
    field: Field,
    library: Library,
    refusal: &RefCell<Option<RuleError>>,
    body: impl FnOnce(&Code) -> T,
) -> T {
    let c = Code { emitter: RefCell::new(emitter), field, library, refusal, scratch: RefCell::default() };
    let result = body(&c);
    c.scratch.take().into_iter().rev().for_each(|address| c.release(address));
    result
}

/// Control flow and temporaries.
impl<'a> Code<'_, 'a> {
    pub fn emit<T>(&self, operation: impl FnOnce(&mut Emitter<'a>) -> T) -> T {
        operation(&mut self.emitter.borrow_mut())
    }

    /// Makes the differentiation fail. Emission goes on, so that callers need no error path.
    pub fn refuse(&self, message: impl Into<String>) {
        self.refusal.borrow_mut().get_or_insert_with(|| RuleError::new(message));
    }

    /// Frees the temporaries of `body` when it ends.
    pub fn scoped<T>(&self, body: impl FnOnce(&Code) -> T) -> T {
        self.emit(|e| scope(e, self.field, self.library, self.refusal, body))
    }

    /// Emits `body` with loops in place of the library's kernels.
    pub fn in_loops(&self, body: impl FnOnce(&Code)) {
        self.emit(|e| scope(e, self.field, Library { is_shunned: true, ..self.library }, self.refusal, body))
    }

    /// Whether a zero times an infinity or a NaN is zero.
    pub fn is_strong(&self) -> bool {
        self.emit(|e| e.is_strong_zero())
    }

    pub fn branch(&self, condition: Bit, mut arm: impl FnMut(&Code, bool)) {
        match condition {
            Bit::Known(holds) => self.scoped(|c| arm(c, holds)),
            Bit::Computed(condition) => {
                let Ok(()) = self.emit(|e| {
                    e.branch(condition, |e, holds| -> Result<(), Infallible> {
                        scope(e, self.field, self.library, self.refusal, |c| arm(c, holds));
                        Ok(())
                    })
                });
            }
        }
    }

    pub fn when(&self, condition: Bit, body: impl FnOnce(&Code)) {
        let mut body = Some(body);
        self.branch(condition, |c, holds| body.take_if(|_| holds).map_or((), |body| body(c)));
    }

    /// Runs `body` for each index in `0..count`.
    pub fn repeat(&self, count: Int, body: impl FnOnce(&Code, Int)) {
        match count {
            Int::Known(..=0) => {}
            Int::Known(1) => self.scoped(|c| body(c, Int::Known(0))),
            _ => {
                let count = self.index(count);
                let Ok(()) = self.emit(|e| {
                    e.repeat(count, |e, index| -> Result<(), Infallible> {
                        scope(e, self.field, self.library, self.refusal, |c| body(c, Int::Computed(index)));
                        Ok(())
                    })
                });
            }
        }
    }

    pub fn fail_if(&self, condition: Bit, message: &str) {
        let condition = self.truth(condition);
        self.emit(|e| e.fail_if(condition, message));
    }

    /// Memory where the operands are, or null if it is not `wanted`. It lasts until [`release`](Self::release).
    pub fn acquire(&self, wanted: Bit, bytes: Int) -> Value {
        let allocate = |c: &Code| {
            let bytes = c.index(bytes);
            if c.library.on_device() { super::device::allocate(c, bytes) } else { c.emit(|e| e.allocate(bytes)) }
        };
        if wanted == YES {
            return allocate(self);
        }
        let null = self.emit(|e| e.zero(&Type::Pointer));
        let address = self.emit(|e| e.variable(null));
        self.when(wanted, |c| {
            let block = allocate(c);
            c.emit(|e| e.set(&address, block));
        });
        self.emit(|e| e.get(&address))
    }

    pub fn release(&self, address: Value) {
        if self.library.on_device() { super::device::free(self, address) } else { self.emit(|e| e.free(address)) }
    }

    /// As [`acquire`](Self::acquire), until the end of this scope.
    pub fn temporary(&self, wanted: Bit, bytes: Int) -> Value {
        let address = self.acquire(wanted, bytes);
        self.scratch.borrow_mut().push(address);
        address
    }

    /// The address of element `index` of an array of `ty`.
    pub fn element(&self, ty: &Type, base: Value, index: Int) -> Value {
        if index == Int::Known(0) {
            return base;
        }
        let index = self.index(index);
        self.emit(|e| e.element(ty, base, index))
    }
}

/// Integers.
impl Code<'_, '_> {
    /// From an integer of any width.
    pub fn int(&self, value: Value) -> Int {
        self.emit(|e| e.known_int(value).map_or_else(|| Int::Computed(e.convert(value, &INDEX)), Int::Known))
    }

    pub fn index(&self, int: impl Into<Int>) -> Value {
        self.narrow(int, 64)
    }

    pub fn narrow(&self, int: impl Into<Int>, bits: u32) -> Value {
        match int.into() {
            Int::Known(known) => self.emit(|e| e.int(&Type::Int(bits), known)),
            Int::Computed(value) => self.emit(|e| e.convert(value, &Type::Int(bits))),
        }
    }

    fn compute(&self, a: Int, b: Int, operation: impl FnOnce(&mut Emitter<'_>, Value, Value) -> Value) -> Value {
        let (a, b) = (self.index(a), self.index(b));
        self.emit(|e| operation(e, a, b))
    }

    pub fn add(&self, a: impl Into<Int>, b: impl Into<Int>) -> Int {
        match (a.into(), b.into()) {
            (Int::Known(0), other) | (other, Int::Known(0)) => other,
            (a, b) => self.int(self.compute(a, b, |e, a, b| e.add(a, b))),
        }
    }

    pub fn sub(&self, a: impl Into<Int>, b: impl Into<Int>) -> Int {
        match (a.into(), b.into()) {
            (a, Int::Known(0)) => a,
            (a, b) if a == b => Int::Known(0),
            (a, b) => self.int(self.compute(a, b, |e, a, b| e.sub(a, b))),
        }
    }

    pub fn mul(&self, a: impl Into<Int>, b: impl Into<Int>) -> Int {
        match (a.into(), b.into()) {
            (Int::Known(0), _) | (_, Int::Known(0)) => Int::Known(0),
            (Int::Known(1), other) | (other, Int::Known(1)) => other,
            (a, b) => self.int(self.compute(a, b, |e, a, b| e.mul(a, b))),
        }
    }

    /// Rounds towards zero; `by` is positive.
    pub fn div(&self, a: Int, by: i64) -> Int {
        if by == 1 { a } else { self.int(self.compute(a, by.into(), |e, a, b| e.div(a, b))) }
    }

    /// How many pieces of `size` cover `length`.
    pub fn pieces(&self, length: Int, size: i64) -> Int {
        self.div(self.add(length, size - 1), size)
    }

    pub fn min(&self, a: impl Into<Int>, b: impl Into<Int>) -> Int {
        let (a, b) = (a.into(), b.into());
        self.pick(self.less(a, b), a, b)
    }

    pub fn max(&self, a: impl Into<Int>, b: impl Into<Int>) -> Int {
        let (a, b) = (a.into(), b.into());
        self.pick(self.less(a, b), b, a)
    }

    pub fn pick(&self, condition: Bit, yes: impl Into<Int>, no: impl Into<Int>) -> Int {
        match (condition, yes.into(), no.into()) {
            (YES, chosen, _) | (NO, _, chosen) => chosen,
            (_, yes, no) if yes == no => yes,
            (_, yes, no) => Int::Computed(self.pick_value(condition, self.index(yes), self.index(no))),
        }
    }

    pub fn pick_value(&self, condition: Bit, yes: Value, no: Value) -> Value {
        match condition {
            Bit::Computed(condition) if yes != no => self.emit(|e| e.select(condition, yes, no)),
            NO => no,
            _ => yes,
        }
    }

    pub fn less(&self, a: impl Into<Int>, b: impl Into<Int>) -> Bit {
        let (a, b) = (a.into(), b.into());
        if a == b { NO } else { self.bit(self.compute(a, b, |e, a, b| e.compare(Comparison::Less, a, b))) }
    }

    pub fn equal(&self, a: impl Into<Int>, b: impl Into<Int>) -> Bit {
        let (a, b) = (a.into(), b.into());
        if a == b { YES } else { self.bit(self.compute(a, b, |e, a, b| e.compare(Comparison::Equal, a, b))) }
    }
}

/// Conditions.
impl Code<'_, '_> {
    pub fn bit(&self, value: Value) -> Bit {
        self.emit(|e| e.known_int(value)).map_or(Bit::Computed(value), |known| Bit::Known(known != 0))
    }

    fn truth(&self, bit: Bit) -> Value {
        match bit {
            Bit::Known(holds) => self.narrow(i64::from(holds), 1),
            Bit::Computed(value) => value,
        }
    }

    fn logic(&self, a: Bit, b: Bit, operation: impl FnOnce(&mut Emitter<'_>, Value, Value) -> Value) -> Bit {
        let (a, b) = (self.truth(a), self.truth(b));
        self.bit(self.emit(|e| operation(e, a, b)))
    }

    pub fn and(&self, a: Bit, b: Bit) -> Bit {
        if a == b { a } else { self.logic(a, b, |e, a, b| e.and(a, b)) }
    }

    pub fn or(&self, a: Bit, b: Bit) -> Bit {
        if a == b { a } else { self.logic(a, b, |e, a, b| e.or(a, b)) }
    }

    pub fn xor(&self, a: Bit, b: Bit) -> Bit {
        if a == b { NO } else { self.logic(a, b, |e, a, b| e.xor(a, b)) }
    }

    pub fn not(&self, a: Bit) -> Bit {
        self.xor(a, YES)
    }

    pub fn pick_bit(&self, condition: Bit, yes: Bit, no: Bit) -> Bit {
        if yes == no { yes } else { self.bit(self.pick_value(condition, self.truth(yes), self.truth(no))) }
    }
}
