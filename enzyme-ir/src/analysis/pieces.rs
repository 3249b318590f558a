//! Words that travel in pieces. LLVM splits a union wherever one of its members ends.

use crate::llvm::{Op, Value, ValueKind};

/// How many instructions may lie between a piece and the word that it goes into.
const DEPTH: u32 = 6;

/// A constant that keeps some whole bytes and clears the others.
fn byte_mask(mask: Value) -> Option<i64> {
    mask.as_int().filter(|mask| mask.to_le_bytes().iter().all(|byte| matches!(byte, 0 | 0xff)))
}

fn ones(value: Value) -> Option<u64> {
    value.ty().int_bits().filter(|bits| (1..=64).contains(bits)).map(|bits| u64::MAX >> (64 - bits))
}

/// The bytes of an integer that are not zero by the way in which it was made.
fn occupied(word: Value, depth: u32) -> u64 {
    let all = ones(word).unwrap_or(u64::MAX);
    if let Some(known) = word.as_int() {
        return u64::from_le_bytes((known as u64 & all).to_le_bytes().map(|byte| if byte == 0 { 0 } else { 0xff }));
    }
    let of = |part: Value| if depth == 0 { u64::MAX } else { occupied(part, depth - 1) };
    let by = || word.operand(1).as_int().filter(|by| by % 8 == 0 && (0..64).contains(by));
    all & match word.op().filter(|_| word.is_instruction()) {
        Some(Op::ZExt) => ones(word.operand(0)).filter(|ones| ones.count_ones() % 8 == 0).unwrap_or(all),
        Some(Op::LShr) => by().map_or(all, |by| all >> by),
        Some(Op::Shl) => by().map_or(all, |by| of(word.operand(0)) << by),
        Some(Op::And) => byte_mask(word.operand(1)).map_or(all, |mask| mask as u64 & of(word.operand(0))),
        Some(Op::Or) => of(word.operand(0)) | of(word.operand(1)),
        Some(Op::Select) => of(word.operand(1)) | of(word.operand(2)),
        Some(Op::Phi) if word.operand_count() <= 4 => {
            word.operands().filter(|it| it.kind() != ValueKind::Undefined).map(of).fold(0, |a, b| a | b)
        }
        _ => all,
    }
}

/// For an `or` that puts a word together, the bytes that each operand gives.
pub(crate) fn joined(or: Value) -> Option<[i64; 2]> {
    (or.is_instruction() && or.is(Op::Or) && ones(or).is_some()).then_some(())?;
    let [first, second] = [0, 1].map(|index| occupied(or.operand(index), DEPTH));
    // A constant in the last bytes is an exponent or a tag, and the rest its digits or its address.
    let is_tagged = or.operand(1).is_constant() && second > first && first != 0xffff_ffff;
    (first & second == 0 && !is_tagged).then_some([first as i64, second as i64])
}

/// For an `and` that clears some bytes of a word, the others.
pub(crate) fn kept(and: Value) -> Option<i64> {
    (and.is_instruction() && and.is(Op::And)).then(|| byte_mask(and.operand(1))).flatten()
}

/// Whether it is such an `and`, and makes room for another piece. Else it may round a float, or align an address.
pub(crate) fn makes_room(and: Value) -> bool {
    fn is_joined(piece: Value, depth: u32) -> bool {
        let moves = |user: Value| user.is(Op::Phi) || user.is(Op::Select) || kept(user).is_some();
        let goes_on = |user: Value| moves(user) && depth > 0 && is_joined(user, depth - 1);
        piece.users().any(|user| joined(user).is_some() || goes_on(user))
    }
    kept(and).is_some() && is_joined(and, 2)
}

/// Whether the mask keeps exactly one half of a word.
pub(crate) fn is_half(mask: i64) -> bool {
    [0xffff_ffff, !0xffff_ffff].contains(&mask)
}
