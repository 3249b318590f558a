//! Operations that count or lock, and so are on an integer whatever else the analysis finds in that cell.
//!
//! The counts of an `Arc<[f64]>` share their cell with its elements. As a float, a small integer would be
//! a subnormal or a NaN, and adding one changes only the last digits, which leaves the derivative right.

use crate::llvm::{Modification, Op, Value};

fn is_small(value: Value) -> bool {
    value.as_int().is_some_and(|number| number != 0 && number.unsigned_abs() < 1 << 8)
}

pub(crate) fn is_step(value: Value) -> bool {
    value.is_instruction() && value.is(Op::Add) && is_small(value.operand(1))
}

/// Whether an `atomicrmw` or a `cmpxchg` is such an operation.
pub(super) fn counts(operation: Value) -> bool {
    let is_tested = |user: Value| user.is(Op::ICmp) && is_small(user.operand(1));
    let operand = operation.operand(1);
    match operation.op() {
        Some(Op::CmpXchg) => is_small(operation.operand(2)) || is_step(operation.operand(2)),
        // Unlocking stores a zero, as clearing a float would, but then asks whether others were waiting.
        _ if operation.modification() == Some(Modification::Exchange) => {
            is_small(operand) || operand.is_zero() && operation.is_used() && operation.users().all(is_tested)
        }
        _ => is_small(operand),
    }
}
