//! What is applied to a dense operand in place, from the left: triangles, their inverses, and row interchanges.

use super::code::{Bit, Code, Int, NO, YES};
use super::elementwise::{self, dense_copy, expressible};
use super::number::{Number, ZERO};
use super::view::{Form, Run, Storage, View};
use super::{kernels, products, runs};
use crate::rule::{Type, Value};

/// LAPACK's record of row interchanges: row i was swapped with the one that entry i names, from 1.
#[derive(Clone, Copy)]
pub(super) struct Pivots {
    pub base: Value,
    pub count: Int,
    pub bits: u32,
}

impl Pivots {
    fn get(self, c: &Code, index: Int) -> Value {
        let address = c.element(&Type::Int(self.bits), self.base, index);
        c.emit(|e| e.load(&Type::Int(self.bits), address))
    }

    pub fn bytes(self, c: &Code) -> Int {
        c.mul(c.max(self.count, 0), i64::from(self.bits / 8))
    }

    pub fn copy_to(self, c: &Code, base: Value) {
        c.repeat(self.count, |c, index| {
            let (pivot, address) = (self.get(c, index), c.element(&Type::Int(self.bits), base, index));
            c.emit(|e| e.store(pivot, address));
        });
    }
}

/// target = alpha a target, for a triangle that is not strict.
pub(super) fn multiply(c: &Code, target: View, alpha: Number, a: View) {
    if c.library.exists() {
        return apply(c, target, alpha, a, false);
    }
    products::add_product(c, target, ZERO, alpha, a, dense_copy(c, target));
}

/// target = alpha a⁻¹ target.
pub(super) fn solve(c: &Code, target: View, alpha: Number, a: View) {
    match a.form {
        Form::Triangle { strict: NO, .. } => apply(c, target, alpha, a, true),
        _ => c.refuse("the rule inverts a matrix that is not a stored triangle"),
    }
}

fn apply(c: &Code, target: View, alpha: Number, a: View, solve: bool) {
    let is_column = target.is_vector() || target.shape(c).1 == Int::Known(1);
    if c.library.exists() && !is_column && a.storage == Storage::Full {
        let (a, alpha) = (expressible(c, a.relative_to(c, target)), c.conj_if(target.conjugated, alpha));
        return kernels::triangle_matrix(c, target.raw(), alpha, target.transposed, a, solve);
    }
    each_column(c, target, |c, x| {
        if !c.library.exists() {
            return substitute(c, x, a);
        }
        let flip = c.and(a.conjugated, c.not(a.transposed));
        runs::unconjugated(c, x.conj_if(c, flip), |c, x| kernels::triangle_vector(c, x, a.conj_if(c, flip), solve));
    });
    elementwise::scale(c, target, alpha);
}

fn each_column(c: &Code, target: View, body: impl FnOnce(&Code, Run)) {
    if target.is_vector() {
        body(c, target.run(c));
    } else {
        c.repeat(target.shape(c).1, |c, j| body(c, target.column(c, j)));
    }
}

/// x = a⁻¹ x, by forward or back substitution along the stored columns.
fn substitute(c: &Code, x: Run, a: View) {
    let Form::Triangle { upper, unit, .. } = a.form else { unreachable!("the caller has seen a triangle") };
    let (descends, strict) = (c.xor(upper, a.transposed), a.triangle(c, upper, NO, YES));
    c.repeat(a.rows, |c, turn| {
        let j = c.pick(descends, c.sub(c.sub(a.rows, 1), turn), turn);
        let (start, column) = strict.stored_column(c, j);
        let others = x.part(c, start, column.length);
        c.when(a.transposed, |c| {
            runs::put(c, x, j, c.sum(runs::get(c, x, j), c.negative(runs::dot(c, column, others, false))));
        });
        c.when(c.not(unit), |c| {
            let pivot = runs::get(c, a.stretch(c, NO, j, j, 1.into()), 0.into());
            runs::put(c, x, j, c.quotient(runs::get(c, x, j), pivot));
        });
        c.when(c.not(a.transposed), |c| runs::add_multiple(c, others, c.negative(runs::get(c, x, j)), column));
    });
}

/// target = alpha P target, or with Pᵀ if `undo`.
pub(super) fn permute(c: &Code, target: View, alpha: Number, pivots: Pivots, undo: Bit) {
    let rows = if target.is_vector() { target.rows } else { target.shape(c).0 };
    c.repeat(pivots.count, |c, index| {
        let row = c.int(pivots.get(c, index));
        let message = "a pivot is out of range; a library with 64-bit integers needs a suffix such as `_64_`";
        c.fail_if(c.or(c.less(row, 1), c.less(rows, row)), message);
    });
    each_column(c, target, |c, x| {
        c.repeat(pivots.count, |c, turn| {
            let i = c.pick(undo, c.sub(c.sub(pivots.count, 1), turn), turn);
            let (x, other) = (x.raw(), c.sub(c.int(pivots.get(c, i)), 1));
            let (first, second) = (runs::get(c, x, i), runs::get(c, x, other));
            runs::put(c, x, i, second);
            runs::put(c, x, other, first);
        });
    });
    elementwise::scale(c, target, alpha);
}
