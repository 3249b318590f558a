//! Reads the members of a union as what they are, where LLVM loads its bits and casts them.
//!
//! An adjoint that is added to an integer's shadow has lost its type. That matters if the word is
//! loaded in halves, or may hold floats of either width.

use crate::analysis::addresses::Linear;
use crate::analysis::halves::{self, LOW};
use crate::llvm::{Builder, Function, Op, Value};

/// How many instructions may lie between the loads of two halves.
const NEAR: usize = 16;

pub(super) fn load_by_type(function: Function) {
    let is_float = |cast: &Value| cast.is(Op::BitCast) && cast.ty().precision().is_some() && cast.ty().count() == 0;
    let b = Builder::new(function.module());
    for cast in function.instructions().filter(is_float).collect::<Vec<_>>() {
        if let Some((load, offset)) = source(cast.operand(0)) {
            let place = b.before(load).offset(load.operand(0), b.i64(offset));
            cast.replace_uses(b.load(cast.ty(), place).aligned(load.alignment().min(4)));
        }
    }
}

/// The load before which these bits can be read again, and their distance from its address.
fn source(bits: Value) -> Option<(Value, i64)> {
    if let Some(given) = halves::joined(bits) {
        let [low, high] = if given[0] == LOW { [0, 1] } else { [1, 0] }.map(|index| bits.operand(index));
        let shifted = Some(high).filter(|high| high.is(Op::Shl))?.operand(0);
        let [low, high] = [low, shifted].map(|it| it.is(Op::ZExt).then(|| it.operand(0)).filter(is_load));
        return low.zip(high).filter(|&(low, high)| are_halves(low, high)).map(|(low, _)| (low, 0));
    }
    let word = if bits.is(Op::Trunc) { bits.operand(0) } else { bits };
    let is_high = word != bits && word.is(Op::LShr) && word.operand(1).as_int() == Some(32);
    let load = Some(if is_high { word.operand(0) } else { word }).filter(is_load)?;
    let has_user = |test: &dyn Fn(Value) -> bool| load.users().any(test);
    let is_union = match load.ty().int_bits()? {
        32 => has_user(&|user| user.is(Op::ZExt)),
        64 => has_user(&|user| user.is(Op::BitCast)) && has_user(&|user| user.is(Op::Trunc) || user.is(Op::LShr)),
        _ => false,
    };
    is_union.then_some((load, if is_high { 4 } else { 0 }))
}

fn is_load(value: &Value) -> bool {
    value.is(Op::Load) && value.is_plain_access()
}

fn are_halves(low: Value, high: Value) -> bool {
    let follows = |first: Value, second: Value| {
        let after = std::iter::successors(first.next(), |it| it.next()).take(NEAR);
        after.take_while(|it| !it.is(Op::Store) && !it.is_call()).any(|it| it == second)
    };
    let address = |load: Value| Linear::new(load.operand(0), &|_| None);
    (follows(low, high) || follows(high, low)) && address(high).minus(&address(low)) == Some(4)
}
