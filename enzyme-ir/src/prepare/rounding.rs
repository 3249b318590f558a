//! Rounding by a large constant: `x + 0x1.8p52 - 0x1.8p52` is the integer nearest to `x`.
//!
//! Term by term its derivative would be 1, where it is 0. Vector libraries reduce the arguments of `exp` and `sin` so.

use super::marks;
use crate::llvm::{Builder, Function, Op, Precision, Value, ValueKind};

/// A sum counts as rounding if its function both adds and subtracts such a constant. Programs hide the
/// link between the two from the optimiser, in `volatile` variables and the like.
pub(super) fn cut_derivatives(function: Function) {
    let sums: Vec<(Value, f64, Option<bool>)> = function.instructions().filter_map(shifted).collect();
    let mut signs: Vec<(f64, Option<bool>)> = Vec::new();
    for &(_, size, sign) in &sums {
        signs.extend((!signs.contains(&(size, sign))).then_some((size, sign)));
    }
    let b = Builder::new(function.module());
    for (sum, size, sign) in sums {
        let is_undone = signs.iter().any(|&(other, its_sign)| other == size && (sign.is_none() || its_sign != sign));
        if let Some(next) = sum.next().filter(|_| is_undone) {
            let constant = marks::constant(b.before(next), sum);
            sum.replace_uses(constant);
            constant.set_operand(0, sum);
        }
    }
}

/// A sum with a rounding constant, the constant's size, and whether it is added, if that is known.
fn shifted(sum: Value) -> Option<(Value, f64, Option<bool>)> {
    let precision = sum.ty().precision()?;
    let terms = match sum.op()? {
        Op::FAdd => vec![(sum.operand(0), true), (sum.operand(1), true)],
        Op::FSub => vec![(sum.operand(1), false)],
        _ if is_intrinsic(sum, &["llvm.fma", "llvm.fmuladd"]) => vec![(sum.operand(2), true)],
        _ => return None,
    };
    terms.into_iter().find_map(|(term, is_added)| {
        let (size, is_positive) = magnitude(term)?;
        is_rounding(size, precision).then_some((sum, size, is_positive.map(|sign| sign == is_added)))
    })
}

fn is_intrinsic(call: Value, names: &[&str]) -> bool {
    call.called_function().and_then(Function::intrinsic_name).is_some_and(|name| names.contains(&name.as_str()))
}

fn magnitude(term: Value) -> Option<(f64, Option<bool>)> {
    match term.kind() {
        ValueKind::Constant => term.as_real().map(|value| (value.abs(), Some(value > 0.0))),
        _ if is_intrinsic(term, &["llvm.copysign"]) => Some((term.operand(0).as_real()?.abs(), None)),
        _ if term.is(Op::Select) => {
            let (first, second) = (term.operand(1).as_real()?, term.operand(2).as_real()?);
            (first == -second).then_some((first.abs(), None))
        }
        _ => None,
    }
}

/// Its neighbours are whole numbers. Tables of 2^k entries round a `double` to multiples of 2^-k.
fn is_rounding(size: f64, precision: Precision) -> bool {
    let (digits, finest) = match precision {
        Precision::Single => (23, 0),
        Precision::Double => (52, 12),
        Precision::Extended => (63, 0),
        _ => return false,
    };
    size == 2f64.powi(digits) || (0..=finest).any(|k| size == 1.5 * 2f64.powi(digits - k))
}
