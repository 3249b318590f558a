//! Sums, copies and inner products of views, column by column. They touch only stored entries.

use super::code::{Bit, Code, Int, NO, YES};
use super::number::{Number, ONE, Register, ZERO};
use super::view::{ALL, Form, Run, Storage, View};
use super::{Symmetry, runs};

/// Calls `body` with runs of the entries that two views of one shape both store.
fn each_pair(c: &Code, a: View, b: View, body: &mut dyn FnMut(&Code, Run, Run)) {
    if a.is_vector() {
        return body(c, a.run(c), b.run(c));
    }
    let is_packed = |view: View| matches!(view.storage, Storage::Packed { .. });
    let across = c.xor(a.transposed, b.transposed);
    if is_packed(b) && !is_packed(a) {
        return each_pair(c, b, a, &mut |c, b, a| body(c, a, b));
    }
    if is_packed(b) {
        c.fail_if(across, "a rule adds a packed matrix to the transpose of another");
    }
    let (a, b) = if c.library.on_device() && a.is_plain() && b.is_plain() { joined(c, a, b, across) } else { (a, b) };
    let shared = match across == NO && (a.below, a.above) == (b.below, b.above) {
        true => a,
        false => a.narrowed(c, c.pick(across, b.above, b.below), c.pick(across, b.below, b.above)),
    };
    shared.each_column(c, |c, j, start, run| body(c, run, b.stretch(c, across, start, j, run.length)));
}

/// Makes matrices without padding one long column, which saves a launch for each column.
fn joined(c: &Code, a: View, b: View, across: Bit) -> (View, View) {
    let entries = c.mul(a.rows, a.columns);
    let unpadded = c.and(c.equal(a.lead, a.rows), c.equal(b.lead, a.rows));
    let joins = c.and(c.and(unpadded, c.not(across)), c.less(entries, i64::from(i32::MAX)));
    (View { rows: c.pick(joins, entries, a.rows), columns: c.pick(joins, 1, a.columns), ..a }, b)
}

/// Views without structure whose sum is the matrix, and whether the identity is part of that sum.
pub(super) fn pieces(c: &Code, a: View) -> (Vec<View>, Bit) {
    match a.form {
        Form::General | Form::Region => (vec![a], NO),
        Form::Triangle { unit, .. } => (vec![a.region()], unit),
        Form::Mirrored { upper, symmetry } => {
            let strict = a.triangle(c, upper, NO, YES).region();
            if symmetry == Symmetry::Symmetric || !c.field.is_complex() {
                return (vec![a.region(), strict.t(c)], NO);
            }
            let diagonal = View { below: 0.into(), above: 0.into(), real_only: true, ..a.region() };
            (vec![strict, strict.t(c).conj_if(c, YES), diagonal], NO)
        }
    }
}

/// target = beta target.
pub(super) fn scale(c: &Code, target: View, beta: Number) {
    if beta != ONE {
        each_pair(c, target, target, &mut |c, run, _| runs::scale(c, run, beta));
    }
}

/// target = beta target + alpha source, on the entries that the target stores.
pub(super) fn combine(c: &Code, target: View, mut beta: Number, alpha: Number, source: View) {
    if target.is_vector() {
        return runs::combine_vectors(c, target.run(c), beta, alpha, source.run(c));
    }
    let (pieces, unit) = pieces(c, source);
    let covers = |piece: &View| {
        let same = (piece.below, piece.above, piece.transposed) == (target.below, target.above, target.transposed);
        same || (piece.below, piece.above) == (ALL, ALL)
    };
    if !covers(&pieces[0]) {
        scale(c, target, std::mem::replace(&mut beta, ONE));
    }
    for piece in pieces {
        let beta = std::mem::replace(&mut beta, ONE);
        each_pair(c, target, piece, &mut |c, y, x| runs::combine(c, y, beta, alpha, x));
    }
    c.when(c.and(unit, c.and(c.less(-1, target.below), c.less(-1, target.above))), |c| {
        target.each_diagonal_piece(c, |c, _, run| {
            c.repeat(run.length, |c, i| runs::put(c, run, i, c.sum(runs::get(c, run, i), alpha)));
        });
    });
}

/// Copies the stored entries to a view of the same form.
pub(super) fn copy(c: &Code, to: View, from: View) {
    each_pair(c, to, from, &mut |c, y, x| runs::combine(c, y, ZERO, ONE, x));
}

/// A temporary with every entry of the matrix.
pub(super) fn dense_copy(c: &Code, a: View) -> View {
    let copy = a.blank(c);
    combine(c, copy, ZERO, ONE, a);
    copy
}

pub(super) fn dense(c: &Code, a: View) -> View {
    if a.is_dense() { a } else { dense_copy(c, a) }
}

/// The same matrix, but if the condition holds in a temporary whose stored entries are conjugated.
pub(super) fn conjugated_copy_if(c: &Code, condition: Bit, a: View) -> View {
    if condition == NO {
        return a;
    }
    let copy = a.twin(c, condition);
    c.when(condition, |c| self::copy(c, copy.raw(), View { conjugated: YES, ..a.raw() }));
    View::pick(c, condition, copy, a).conj_if(c, condition)
}

/// The same matrix in a form that a `trans` flag can express: conjugated only if transposed.
pub(super) fn expressible(c: &Code, a: View) -> View {
    conjugated_copy_if(c, c.and(a.conjugated, c.not(a.transposed)), a)
}

/// The same plain matrix, neither transposed nor conjugated.
pub(super) fn upright(c: &Code, a: View) -> View {
    let (turned, (rows, columns)) = (c.or(a.transposed, a.conjugated), a.shape(c));
    if turned == NO {
        return a;
    }
    let copy = View::full(a.base, rows, columns, a.lead).twin(c, turned);
    c.when(turned, |c| self::copy(c, copy, a));
    View::pick(c, turned, copy, a).raw()
}

/// The sum of conj(a) b over all entries.
pub(super) fn inner(c: &Code, a: View, b: View) -> Number {
    if a.is_vector() {
        return runs::dot(c, a.run(c).conj_if(c, YES), b.run(c), true);
    }
    let without_ones = |view| if matches!(pieces(c, view), (_, NO)) { view } else { dense(c, view) };
    let (a, b) = (without_ones(a).conj_if(c, YES), without_ones(b));
    let total = Register::new(c, c.field, ZERO);
    for a in pieces(c, a).0 {
        for b in pieces(c, b).0 {
            each_pair(c, a, b, &mut |c, x, y| total.add(c, runs::dot(c, x, y, false)));
        }
    }
    total.get(c)
}

pub(super) fn scale_diagonal(c: &Code, a: View, by: Number) {
    a.each_diagonal_piece(c, |c, _, run| runs::scale(c, run, by));
}

pub(super) fn make_diagonal_real(c: &Code, a: View) {
    if c.field.is_complex() {
        a.each_diagonal_piece(c, |c, _, run| runs::scale(c, run.imaginary(c), ZERO));
    }
}

/// Runs `body`, and undoes what it does to the imaginary parts of the diagonal.
pub(super) fn keeping_imaginary_diagonal(c: &Code, a: View, body: impl FnOnce(&Code)) {
    if !c.field.is_complex() {
        return body(c);
    }
    let field = c.field.real();
    let first = c.temporary(YES, c.mul(c.max(a.rows, 0), field.bytes()));
    let saved = Run { first, length: a.rows, step: Int::Known(1), field, conjugated: NO, real_only: false };
    a.each_diagonal_piece(c, |c, at, run| runs::combine(c, saved.part(c, at, run.length), ZERO, ONE, run.imaginary(c)));
    body(c);
    a.each_diagonal_piece(c, |c, at, run| runs::combine(c, run.imaginary(c), ZERO, ONE, saved.part(c, at, run.length)));
}
