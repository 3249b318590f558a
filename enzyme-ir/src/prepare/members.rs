//! Reads the members of a union as what they are, where LLVM loads its bits and casts them.
//!
//! An adjoint that is added to an integer's shadow has lost its type. That matters if the word is
//! loaded in halves, or may hold floats of either width. Pieces that are only moved are [read from a copy](crate::analysis::spans).

use super::Prepared;
use crate::analysis::addresses::Linear;
use crate::analysis::pieces;
use crate::analysis::spans::Read;
use crate::llvm::{Builder, Function, Op, Place, Value};

/// How many instructions may lie between the loads of two halves.
const NEAR: usize = 16;
const LOW: i64 = 0xffff_ffff;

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

/// Stores a word whole that is stored as its first bytes and the rest, as the temporary of `std::vector::insert` is.
pub(super) fn join_stores(function: Function) {
    let b = Builder::new(function.module());
    let stored = |store: Value| {
        let piece =
            store.is(Op::Store).then(|| store.operand(0)).filter(|it| it.is(Op::Trunc) && store.is_plain_access())?;
        Some((piece.operand(0), piece.ty().int_bits().filter(|bits| bits % 8 == 0)?))
    };
    let address = |store: Value| Linear::new(store.operand(1), &|_| None);
    let joined = |first: Value| {
        let (word, low) = stored(first)?;
        let second = std::iter::successors(first.next(), |it| it.next()).take(NEAR).find(|it| !it.is(Op::Gep))?;
        let (rest, high) = stored(second)?;
        let is_rest = rest.is(Op::LShr) && rest.operand(0) == word && rest.operand(1).as_int() == Some(low.into());
        let is_float = word.is(Op::BitCast) && word.operand(0).ty().precision().is_some();
        let follows = || address(second).minus(&address(first)) == Some((low / 8).into());
        (is_float && is_rest && word.ty().int_bits() == Some(low + high) && follows()).then_some((first, second, word))
    };
    for (first, second, word) in function.instructions().filter_map(joined).collect::<Vec<_>>() {
        b.before(first).store(word, first.operand(1)).aligned(first.alignment());
        let (shift, pieces) = (second.operand(0).operand(0), [first, second].map(|store| store.operand(0)));
        [first, second].into_iter().for_each(Value::erase);
        pieces.into_iter().chain([shift]).filter(|piece| !piece.is_used()).for_each(Value::erase);
    }
}

/// The vectoriser moves all members of a record as floats. Once its vectors are taken apart, the integers get their type back.
pub(super) fn retype_lanes(function: Function) {
    let b = Builder::new(function.module());
    let is_integer = |value: Value| value.ty().int_bits().is_some();
    for access in function.instructions().filter(|it| it.is(Op::Load) || it.is(Op::Store)).collect::<Vec<_>>() {
        let value = if access.is(Op::Load) { access } else { access.operand(0) };
        let Some(precision) =
            value.ty().precision().filter(|it| value.ty().count() == 0 && matches!(it.bytes(), 4 | 8))
        else {
            continue;
        };
        let word = b.module.int(8 * precision.bytes() as u32);
        let least = if precision.bytes() == 8 { f64::MIN_POSITIVE } else { f32::MIN_POSITIVE.into() };
        if access.is(Op::Store) && value.is(Op::BitCast) && is_integer(value.operand(0)) {
            access.set_operand(0, value.operand(0));
        } else if access.is(Op::Store) && value.as_real().is_some_and(|it| it > 0.0 && it < least) {
            access.set_operand(0, b.before(access).cast(Op::BitCast, value, word));
        } else if is_load(&access) && access.users().all(|user| user.is(Op::BitCast) && is_integer(user)) {
            let load = b.before(access).load(word, access.operand(0)).aligned(access.alignment());
            for cast in access.users().collect::<Vec<_>>() {
                cast.replace_uses(load);
                cast.erase();
            }
            access.erase();
        }
    }
}

impl Prepared {
    /// Copies each span before its first read, and has all its reads take the copy.
    pub fn read_from_copies(&mut self, spans: &[Vec<Read>]) {
        let b = Builder::new(self.top.module());
        for span in spans {
            let (first, low) = (span[0], span.iter().map(|read| read.offset).min().unwrap_or(0));
            let bytes: i64 = span.iter().map(|read| read.bytes).sum();
            let slot = b.before(first.instruction).slot(b.module.int(8).array(bytes as u64)).aligned(8);
            b.copy_bytes(slot, b.offset(first.address(), b.i64(low)), b.i64(bytes));
            for read in span {
                read.instruction.set_operand(read.operand, b.offset(slot, b.i64(read.offset - low)));
                ["alias.scope", "noalias"].into_iter().for_each(|name| read.instruction.set_metadata(name, None));
                match read.instruction.is(Op::Load) {
                    true => _ = read.instruction.aligned(1),
                    false => read.instruction.remove_attribute(Place::Parameter(read.operand), "align"),
                }
            }
        }
    }
}

/// The load before which these bits can be read again, and their distance from its address.
fn source(bits: Value) -> Option<(Value, i64)> {
    if let Some(given) = pieces::joined(bits).filter(|given| given.contains(&LOW) && given.contains(&!LOW)) {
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
