//! Floats and pointers inside other values: aggregates, vectors and integers.

use super::{mixes, unions};
use crate::analysis::carriers::shifted_bytes;
use crate::analysis::cells::{Field, Layout, Mix};
use crate::analysis::pieces;
use crate::llvm::{Builder, FastMath, Op, Precision, Type, TypeKind, Value};
use crate::runtime::settings::Setting;

/// The type in which a field's bytes are moved.
pub(super) fn field_type(b: &Builder, field: Field) -> Type {
    match field.real {
        Some(precision) if !field.pointer && field.mix == Mix::None => b.module.float(precision),
        None if field.is_address() => b.module.pointer(),
        _ => b.module.int(8 * field.bytes as u32),
    }
}

/// The member that holds the byte at `offset`, unless the part has to be cut out of the bits.
fn member_at(b: &Builder, whole: Type, offset: u64, part: Type) -> Option<(u64, u64)> {
    let index = match whole.kind() {
        TypeKind::Struct => (0..whole.count()).rfind(|&index| b.module.offset_of(whole, index) <= offset)?,
        TypeKind::Vector if b.module.size_of(whole.member(0)) < b.module.size_of(part) => return None,
        TypeKind::Array | TypeKind::Vector => offset / b.module.size_of(whole.member(0)),
        _ => return None,
    };
    Some((index, offset - b.module.offset_of(whole, index)))
}

fn bits_type(b: &Builder, ty: Type) -> Type {
    b.module.int(ty.int_bits().unwrap_or(8 * b.module.store_size(ty) as u32))
}

fn to_bits(b: &Builder, value: Value) -> Value {
    b.cast(if value.ty().is_pointer() { Op::PtrToInt } else { Op::BitCast }, value, bits_type(b, value.ty()))
}

fn from_bits(b: &Builder, bits: Value, ty: Type) -> Value {
    b.cast(if ty.is_pointer() { Op::IntToPtr } else { Op::BitCast }, b.resize(bits, bits_type(b, ty), false), ty)
}

/// The bytes of `whole` at `offset`, as a scalar of type `ty`.
pub(super) fn part(b: &Builder, whole: Value, offset: u64, ty: Type) -> Value {
    if offset >= b.module.store_size(whole.ty()) {
        return ty.zero();
    }
    if whole.ty() == ty {
        return whole;
    }
    if let Some((index, within)) = member_at(b, whole.ty(), offset, ty) {
        return part(b, b.extract(whole, index), within, ty);
    }
    let bits = to_bits(b, whole);
    from_bits(b, b.binary(Op::LShr, bits, bits.ty().int(8 * offset as i64)), ty)
}

pub(super) fn with_part(b: &Builder, whole: Value, offset: u64, new: Value) -> Value {
    if offset >= b.module.store_size(whole.ty()) {
        return whole;
    }
    if whole.ty() == new.ty() {
        return new;
    }
    if let Some((index, within)) = member_at(b, whole.ty(), offset, new.ty()) {
        return b.replace(whole, index, with_part(b, b.extract(whole, index), within, new));
    }
    let (ty, new) = (bits_type(b, whole.ty()), to_bits(b, new));
    if offset == 0 && new.ty() == ty {
        return from_bits(b, new, whole.ty());
    }
    let in_place = |value| b.binary(Op::Shl, b.resize(value, ty, false), ty.int(8 * offset as i64));
    let kept = b.binary(Op::And, to_bits(b, whole), b.not(in_place(new.ty().int(-1))));
    from_bits(b, b.binary(Op::Or, kept, in_place(new)), whole.ty())
}

/// The shadow of a constant value: zero for its floats, and the value itself for the rest.
pub(super) fn resting(b: &Builder, value: Value, layout: &Layout) -> Value {
    if !layout.has_float() || value.ty().is_pointer() {
        return value;
    }
    if layout.has_only_floats() || value.ty().precision().is_some() {
        return value.ty().zero();
    }
    let floats = layout.fields().filter(|(_, field)| field.real.is_some());
    floats.fold(value, |value, (offset, field)| with_part(b, value, offset, field_type(b, field).zero()))
}

/// The shadow with the value's own integers.
pub(super) fn with_integers(b: &Builder, shadow: Value, value: Value, layout: &Layout) -> Value {
    let integers = layout.fields().filter(|(_, field)| !field.is_typed() && shadow != value);
    integers.fold(shadow, |shadow, (offset, field)| {
        with_part(b, shadow, offset, part(b, value, offset, field_type(b, field)))
    })
}

/// Derivatives may be summed in any order, which is what lets their loops vectorise.
pub(super) fn add_floats(b: &Builder, first: Value, second: Value) -> Value {
    let relaxed = FastMath::REASSOCIATE | FastMath::NO_SIGNED_ZEROS | FastMath::CONTRACT;
    b.binary(Op::FAdd, first, second).relaxed(Setting::StrictMath.of(b).map_or(relaxed, |_| FastMath::STRICT))
}

/// Adds the floats of `second` to those of `first`, and leaves its other bytes.
pub(super) fn add(b: &Builder, first: Value, second: Value, layout: &Layout) -> Value {
    if first.ty().precision().is_some() {
        return add_floats(b, first, second);
    }
    layout.fields().filter(|(_, field)| field.real.is_some()).fold(first, |sum, (offset, field)| {
        let [left, right] = [first, second].map(|value| part(b, value, offset, field_type(b, field)));
        with_part(b, sum, offset, add_field(b, left, right, field))
    })
}

/// The same for one field that has a float. An address in a union is not added, and not added to.
pub(super) fn add_field(b: &Builder, first: Value, second: Value, field: Field) -> Value {
    if field.mix == Mix::Split {
        return mixes::add_split(b, first, second, add_field(b, first, second, Field { mix: Mix::None, ..field }));
    }
    if field.mix != Mix::None {
        return mixes::add(b, first, second, field.mix);
    }
    let [left, right] =
        [first, second].map(|value| part(b, value, 0, field_type(b, Field { pointer: false, ..field })));
    let sum = with_part(b, first, 0, add_floats(b, left, right));
    if field.is_union_of_words() { b.select(unions::is_left_alone(b, first, second), first, sum) } else { sum }
}

/// Whether these bytes of an integer are zero by the way in which it was put together.
fn is_blank(value: Value, offset: u64, bytes: u64) -> bool {
    let size = |value: Value| u64::from(value.ty().int_bits().unwrap_or(u32::MAX)) / 8;
    let is_zero_in = |constant: Value| {
        constant
            .as_int()
            .is_some_and(|known| (known as u128 >> (8 * offset.min(8))) & ((1 << (8 * bytes.min(8))) - 1) == 0)
    };
    match value.op() {
        Some(Op::ZExt) => offset >= size(value.operand(0)),
        Some(Op::Shl) => shifted_bytes(value).is_some_and(|by| offset + bytes <= by),
        Some(Op::LShr) => shifted_bytes(value).is_some_and(|by| offset + by >= size(value)),
        Some(Op::And) => is_zero_in(value.operand(1)),
        _ => is_zero_in(value),
    }
}

/// If an instruction only joins or clears pieces of a word: the bits that it takes from each operand.
pub(super) fn taken_pieces(instruction: Value, layout: &Layout) -> Option<[i64; 2]> {
    // To clear the first bytes of what can only be a `double` is to round it.
    let has_halves = layout.has_obscure_union() || layout.has_mix(&[Mix::LowHalf, Mix::BothHalves, Mix::Split]);
    let kept = pieces::kept(instruction).filter(|&mask| {
        has_halves && pieces::is_half(mask) || layout.has_mix(&[Mix::Piece]) || pieces::makes_room(instruction)
    });
    pieces::joined(instruction).or(kept.map(|mask| [mask, 0]))
}

/// Passes a derivative through `and`, `or`, `xor`, `add` or `sub` on the bits of floats, from or to
/// one operand. While the operand's digits pass unchanged, the result is the operand times a sign
/// and a power of two, and so is the derivative. A mask that clears the last digit gives a step function.
pub(super) fn through_arithmetic(
    b: &Builder,
    result: Value,
    operands: [Value; 2],
    derivative: Value,
    op: Op,
    layout: &Layout,
) -> Value {
    let ([own, other], is_mixed) = (operands, layout.has_mix(&[Mix::LowHalf, Mix::HighHalf, Mix::BothHalves]));
    let floats = layout.floats().filter(|&(offset, precision)| !is_blank(own, offset, precision.bytes()));
    floats.fold(derivative.ty().zero(), |all, (offset, precision)| {
        let real = b.module.float(precision);
        let (word, mut passed) = (bits_type(b, real), part(b, derivative, offset, real));
        if op == Op::And {
            let last_digit = b.binary(Op::And, part(b, other, offset, word), word.int(1));
            passed = b.select(b.equal(last_digit, word.zero()), real.zero(), passed);
        }
        if !is_blank(other, offset, precision.bytes()) && !passed.is_zero() {
            let [before, after] = [own, result].map(|value| part(b, value, offset, word));
            let (digits, width) = (digits_of(precision), word.int_bits().map_or(0, i64::from));
            // Digits whose exponent has been masked off are on their way to a new one. They count
            // as a number near 1, since the derivative of a subnormal would leave the range.
            let exponent = |bits| {
                let field = b.binary(Op::LShr, b.binary(Op::Shl, bits, word.int(1)), word.int(digits + 1));
                let bias = word.int((1 << (width - digits - 2)) - 1);
                b.resize(b.select(b.equal(field, word.zero()), bias, field), b.module.int(32), false)
            };
            let scaled = b.call_intrinsic(
                "llvm.ldexp",
                &[real, b.module.int(32)],
                &[passed, b.sub(exponent(after), exponent(before))],
            );
            let flipped = b.binary(Op::LShr, b.binary(Op::Xor, before, after), word.int(width - 1));
            let signed = b.select(b.equal(flipped, word.zero()), scaled, b.fneg(scaled));
            // Half of a `double` may look like a signalling NaN, which scaling would change.
            passed = if is_mixed { b.select(b.equal(before, after), passed, signed) } else { signed };
        }
        with_part(b, all, offset, passed)
    })
}

/// The bits below the exponent.
fn digits_of(precision: Precision) -> i64 {
    match precision {
        Precision::Half => 10,
        Precision::Brain => 7,
        Precision::Single => 23,
        Precision::Double => 52,
        Precision::Extended => 64,
        Precision::Quad => 112,
    }
}

/// Replaces the member that the indices of an `insertvalue` name.
pub(crate) fn with_member(b: &Builder, whole: Value, path: &[u32], member: Value) -> Value {
    match path {
        [] => member,
        [index, rest @ ..] => {
            b.replace(whole, (*index).into(), with_member(b, b.extract(whole, (*index).into()), rest, member))
        }
    }
}

pub(crate) fn member(b: &Builder, whole: Value, path: &[u32]) -> Value {
    path.iter().fold(whole, |whole, &index| b.extract(whole, index.into()))
}
