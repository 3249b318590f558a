//! The intrinsics that rearrange the elements of an array.

use super::arrays::{Array, Dim, either, larger, less, position, require};
use super::elements::Element;
use super::{Call, Emitted, MISFIT, Obstacle, Routine, routine};
use crate::llvm::{Builder, IntPredicate, Op, Value};
use crate::runtime;

pub(super) fn find(name: &str) -> Option<Routine> {
    match name {
        "IsContiguous" => routine("p", is_contiguous),
        "Reshape" => routine("ppppp", reshape),
        "Transpose" => routine("pp", transpose),
        "Spread" => routine("ppii", spread),
        "Cshift" => routine("pppi", |call| shift(call, Some(3), None)),
        "CshiftVector" => routine("ppi", |call| shift(call, None, None)),
        "Eoshift" => routine("ppppi", |call| shift(call, Some(4), Some(3))),
        "EoshiftVector" => routine("ppip", |call| shift(call, None, Some(3))),
        "Pack" => routine("pppp", pack),
        "Unpack" => routine("pppp", unpack),
        "Transfer" => routine("ppp", |call| transfer(call, None)),
        "TransferSize" => routine("ppppii", |call| transfer(call, Some(call.integer(5)))),
        _ => None,
    }
}

fn source(call: &Call<'_>) -> Result<Array, Obstacle> {
    call.array(1, &call.element(&[1, 0])?)
}

pub(super) fn without<T: Copy>(items: &[T], index: usize) -> Vec<T> {
    [&items[..index], &items[index + 1..]].concat()
}

pub(super) fn with<T: Copy>(items: &[T], index: usize, item: T) -> Vec<T> {
    [&items[..index], &[item], &items[index..]].concat()
}

/// Only the shape matters, so the type is not asked for.
fn is_contiguous(call: &Call<'_>) -> Emitted {
    Ok(Some(call.descriptor(0).read_unchecked(call.rank(0)?, &Element::Bytes).is_contiguous(call.b)))
}

fn reshape(call: &Call<'_>) -> Emitted {
    let (b, source, shape, rank) = (call.b, source(call)?, call.integers(2, &[1])?, call.rank(0)? as i64);
    let pad = call.optional(3, || call.array(3, &source.element))?;
    let order = call.optional(4, || call.integers(4, &[1]))?;
    let extents: Vec<Value> = (0..rank).map(|dim| shape.integer(b, &[b.i64(dim)])).collect();
    let mut result = call.result(&source, &extents);
    if let Some(order) = order {
        let chosen = |place: i64| {
            let wanted = order.integer(b, &[b.i64(place)]);
            result.dims.iter().zip(1..).fold(result.dims[0], |other, (dim, number)| {
                let pick = |own, other| b.select(b.equal(wanted, b.i64(number)), own, other);
                Dim { extent: pick(dim.extent, other.extent), stride: pick(dim.stride, other.stride), ..other }
            })
        };
        result.dims = (0..rank).map(chosen).collect();
    }
    let count = source.count(b);
    let can_pad = pad.as_ref().map_or(b.bool(false), |pad| less(b, b.i64(0), pad.count(b)));
    require(b, b.binary(Op::Or, can_pad, b.not(less(b, count, result.count(b)))), "RESHAPE is given too few elements");
    result.each(b, &|subscripts| {
        let place = position(b, &result.extents(), subscripts);
        let from_source = || result.put(b, subscripts, source.at_position(b, place));
        let Some(pad) = &pad else { return from_source() };
        either(b, less(b, place, count), from_source, || {
            result.put(b, subscripts, pad.at_position(b, b.binary(Op::URem, b.sub(place, count), pad.count(b))));
        });
    });
    Ok(None)
}

fn transpose(call: &Call<'_>) -> Emitted {
    let mut source = call.ranked(1, &call.element(&[1, 0])?, &[2])?;
    source.dims.reverse();
    call.result(&source, &source.extents()).copy_from(call.b, &source);
    Ok(None)
}

fn spread(call: &Call<'_>) -> Emitted {
    let (b, source) = (call.b, source(call)?);
    let dim = call.dim(2, source.rank() + 1)?;
    let result = call.result(&source, &with(&source.extents(), dim, larger(b, call.integer(3), b.i64(0))));
    result.each(b, &|subscripts| result.put(b, subscripts, source.at(b, &without(subscripts, dim))));
    Ok(None)
}

/// The form for vectors has no `dim`, and its shift is a plain number. `CSHIFT` has no `boundary`.
fn shift(call: &Call<'_>, dim: Option<usize>, boundary: Option<usize>) -> Emitted {
    let (b, source) = (call.b, source(call)?);
    let others = [0, source.rank().checked_sub(1).ok_or(MISFIT)?];
    let shifts = dim.map(|_| call.integers(2, &others)).transpose()?;
    let dim = dim.map_or(Ok(0), |index| call.dim(index, source.rank()))?;
    let filler =
        boundary.map(|index| call.optional(index, || call.ranked(index, &source.element, &others))).transpose()?;
    if matches!((&filler, &source.element), (Some(None), Element::Bytes)) {
        return Err(MISFIT);
    }
    let (result, extent) = (call.result(&source, &source.extents()), source.dims[dim].extent);
    result.each(b, &|subscripts| {
        let rest = without(subscripts, dim);
        let moved =
            b.add(subscripts[dim], shifts.as_ref().map_or_else(|| call.integer(2), |all| all.integer(b, &rest)));
        let take = |index: Value| result.put(b, subscripts, source.at(b, &with(&rest, dim, index)));
        let Some(filler) = &filler else {
            let wrapped = b.binary(Op::SRem, moved, extent);
            return take(b.select(less(b, wrapped, b.i64(0)), b.add(wrapped, extent), wrapped));
        };
        let fill = || match filler {
            Some(filler) => result.put(b, subscripts, filler.at(b, &rest)),
            None => {
                let byte = if source.element == Element::Text { b' ' } else { 0 };
                b.clear(result.at(b, subscripts), result.bytes).set_operand(1, b.module.int(8).int(byte.into()));
            }
        };
        either(b, b.icmp(IntPredicate::LLVMIntULT, moved, extent), || take(moved), fill);
    });
    Ok(None)
}

/// Visits the subscripts at which the mask is true, each with the count so far. Gives the whole count.
fn each_selected(b: &Builder, array: &Array, mask: &Array, visit: &dyn Fn(&[Value], Value)) -> Value {
    let counter = b.slot(b.module.int(64));
    b.store(b.i64(0), counter);
    array.each(b, &|subscripts| {
        b.when(mask.is_true(b, subscripts), || {
            let count = b.load(b.module.int(64), counter);
            visit(subscripts, count);
            b.store(b.add(count, b.i64(1)), counter);
        });
    });
    b.load(b.module.int(64), counter)
}

fn pack(call: &Call<'_>) -> Emitted {
    let (b, source) = (call.b, source(call)?);
    let mask = call.integers(2, &[0, source.rank()])?;
    let vector = call.optional(3, || call.ranked(3, &source.element, &[1]))?;
    let count = each_selected(b, &source, &mask, &|_, _| {});
    let length = vector.as_ref().map_or(count, |vector| vector.count(b));
    require(b, b.not(less(b, length, count)), "PACK is given too short a vector");
    let result = call.result(&source, &[length]);
    each_selected(b, &source, &mask, &|subscripts, place| result.put(b, &[place], source.at(b, subscripts)));
    if let Some(vector) = vector {
        b.repeat(b.sub(length, count), |index| {
            let place = [b.add(count, index)];
            result.put(b, &place, vector.at(b, &place));
        });
    }
    Ok(None)
}

fn unpack(call: &Call<'_>) -> Emitted {
    let (b, element, rank) = (call.b, call.element(&[1, 3, 0])?, call.rank(2)?);
    let (vector, mask) = (call.ranked(1, &element, &[1])?, call.integers(2, &[rank])?);
    let field = call.ranked(3, &element, &[0, rank])?;
    let result = call.result(&vector, &mask.extents());
    result.each(b, &|at| b.when(b.not(mask.is_true(b, at)), || result.put(b, at, field.at(b, at))));
    each_selected(b, &result, &mask, &|subscripts, place| {
        require(b, less(b, place, vector.count(b)), "UNPACK is given too short a vector");
        result.put(b, subscripts, vector.at(b, &[place]));
    });
    Ok(None)
}

fn transfer(call: &Call<'_>, size: Option<Value>) -> Emitted {
    let (b, source, mold) = (call.b, call.array(1, &call.element(&[1])?)?, call.array(2, &call.element(&[2, 0])?)?);
    let given = b.mul(source.count(b), source.bytes);
    let enough = || b.binary(Op::UDiv, b.add(given, b.sub(mold.bytes, b.i64(1))), larger(b, mold.bytes, b.i64(1)));
    let extent = size.map(|size| larger(b, size, b.i64(0))).or_else(|| (mold.rank() > 0).then(enough));
    let (result, packed) = (call.result(&mold, extent.as_slice()), source.allocate(b, &source.extents()));
    let room = b.mul(result.count(b), result.bytes);
    packed.transfer_from(b, &source);
    b.copy_bytes(result.base, packed.base, b.select(less(b, room, given), room, given));
    runtime::free(b, packed.base);
    Ok(None)
}
