//! Allocatables, pointers, and the life of variables of derived type.

use super::arrays::{ALLOCATABLE, Array, POINTER, allocate_bytes, either, release, require};
use super::assignment::define;
use super::elements::{CHARACTER, DERIVED, Element, NO_TYPE};
use super::ownership::allocate_like;
use super::procedures::finalise;
use super::{Call, Emitted, MISFIT, Obstacle, Routine, routine};
use crate::analysis::externals::OWN_INERT;
use crate::llvm::{Builder, Op, Place, Value};
use crate::runtime;

/// Values of `STAT=`.
const NOT_ALLOCATED: i64 = 11;
const ALREADY_ALLOCATED: i64 = 12;

pub(super) fn find(name: &str) -> Option<Routine> {
    match name {
        "AllocatableSetBounds" => routine("piii", |call| set_bounds(call, ALLOCATABLE)),
        "PointerSetBounds" => routine("piii", |call| set_bounds(call, POINTER)),
        "AllocatableApplyMold" => routine("ppi", |call| apply_mold(call, ALLOCATABLE)),
        "PointerApplyMold" => routine("ppi", |call| apply_mold(call, POINTER)),
        "AllocatableAllocate" => routine("ppip", |call| allocate(call, ALLOCATABLE, None, 2)),
        "PointerAllocate" => routine("pip", |call| allocate(call, POINTER, None, 1)),
        "AllocatableAllocateSource" => routine("ppip", |call| allocate(call, ALLOCATABLE, Some(1), 2)),
        "PointerAllocateSource" => routine("ppip", |call| allocate(call, POINTER, Some(1), 2)),
        "AllocatableDeallocate" | "PointerDeallocate" => routine("pip", |call| deallocate(call, None)),
        "AllocatableDeallocatePolymorphic" | "PointerDeallocatePolymorphic" => {
            routine("ppip", |call| deallocate(call, Some(1)))
        }
        "AllocatableInitDerivedForAllocate" => routine("ppi", |call| set_type(call, ALLOCATABLE)),
        "PointerNullifyDerived" => routine("ppi", |call| set_type(call, POINTER)),
        "AllocatableInitIntrinsicForAllocate" => routine("piii", |call| set_intrinsic_type(call, ALLOCATABLE)),
        "PointerNullifyIntrinsic" => routine("piii", |call| set_intrinsic_type(call, POINTER)),
        "AllocatableInitCharacterForAllocate" => routine("piii", |call| set_length(call, ALLOCATABLE)),
        "PointerNullifyCharacter" => routine("piii", |call| set_length(call, POINTER)),
        // The extensions `malloc` and `free`, for Cray pointers.
        "Malloc" => routine("i", |call| {
            let block = call.b.call_symbol("malloc", call.b.module.pointer(), &[call.integer(0)]);
            Ok(Some(call.b.cast(Op::PtrToInt, block, call.b.module.int(64))))
        }),
        "Free" => routine("i", |call| {
            runtime::free(call.b, call.b.cast(Op::IntToPtr, call.integer(0), call.b.module.pointer()));
            Ok(None)
        }),
        "MoveAlloc" => routine("ppp", move_allocation),
        "PointerAssociate" => routine("pp", |call| associate(call, false)),
        "PointerAssociateLowerBounds" => routine("ppp", |call| associate(call, true)),
        "PointerAssociateRemapping" | "PointerAssociateRemappingMonomorphic" => routine("ppp", remap),
        "CopyAndUpdateDescriptor" => routine("pppii", copy_descriptor),
        "PointerAssociateScalar" => routine("pp", |call| {
            call.descriptor(0).set_base(call.parameters[1]);
            Ok(None)
        }),
        "Initialize" => routine("p", |call| {
            records(call)?.initialise(call.b);
            Ok(None)
        }),
        "InitializeClone" => routine("pp", |call| {
            let clone = records(call)?;
            let original = call.ranked(1, &clone.element, &[clone.rank()])?;
            call.b.when(call.descriptor(1).is_allocated(), || allocate_like(call.b, &clone, &original));
            Ok(None)
        }),
        "Destroy" => routine("p", |call| end_life(call, &[finalise, |b, array| array.destroy(b)])),
        "DestroyWithoutFinalization" => routine("p", |call| end_life(call, &[|b, array| array.destroy(b)])),
        "Finalize" => routine("p", |call| end_life(call, &[finalise])),
        _ => None,
    }
}

fn records(call: &Call<'_>) -> Result<Array, Obstacle> {
    match call.element(&[0])? {
        element @ Element::Record(_) => call.array(0, &element),
        _ => Err(Obstacle::Unsupported("the derived type of its argument is not known")),
    }
}

fn end_life(call: &Call<'_>, steps: &[fn(&Builder, &Array)]) -> Emitted {
    let array = call.array(0, &call.element(&[0])?)?;
    call.b.when(call.descriptor(0).is_allocated(), || steps.iter().for_each(|step| step(call.b, &array)));
    Ok(None)
}

/// A pointer may be allocated again. An allocatable keeps its bounds, and `ALLOCATE` then fails.
fn is_free(call: &Call<'_>, attribute: i64) -> Value {
    if attribute == POINTER { call.b.bool(true) } else { call.b.not(call.descriptor(0).is_allocated()) }
}

fn set_bounds(call: &Call<'_>, attribute: i64) -> Emitted {
    let (b, dim, lower) = (call.b, call.small_number(1)?, call.integer(2));
    let extent = b.add(b.sub(call.integer(3), lower), b.i64(1));
    b.when(is_free(call, attribute), || call.descriptor(0).set_bounds(dim, lower, extent));
    Ok(None)
}

fn apply_mold(call: &Call<'_>, attribute: i64) -> Emitted {
    let (rank, element) = (call.small_number(2)?, call.element(&[1, 0])?);
    let (mold, descriptor) = (call.ranked(1, &element, &[0, rank])?, call.descriptor(0));
    call.b.when(is_free(call, attribute), || {
        descriptor.change_type(call.descriptor(1), [rank, mold.rank()], &element);
        mold.dims.iter().enumerate().for_each(|(index, dim)| descriptor.set_bounds(index, dim.lower, dim.extent));
    });
    Ok(None)
}

/// Runs `body` if it can, and gives the status. The arguments at `flag` say where an error goes.
fn with_status(call: &Call<'_>, can: Value, flag: usize, error: i64, body: impl FnOnce()) -> Emitted {
    let b = call.b;
    let (fault, text) = match error {
        NOT_ALLOCATED => ("deallocated, but not allocated", "Base address is null"),
        _ => ("allocated twice", "Base address is not null"),
    };
    either(b, can, body, || {
        require(b, b.unequal(call.integer(flag), b.i64(0)), &format!("a Fortran variable is {fault}"));
        let message = call.descriptor(flag + 1);
        if !call.site.operand(flag + 1).is_zero() {
            b.when(b.unequal(message.address, message.address.ty().zero()), || {
                let text = Array::scalar(b.module.add_string(text), &Element::Text, b.i64(text.len() as i64));
                define(b, &message.read_unchecked(0, &Element::Text), &text);
            });
        }
    });
    Ok(Some(b.select(can, b.i32(0), b.i32(error))))
}

fn allocate(call: &Call<'_>, attribute: i64, source: Option<usize>, flag: usize) -> Emitted {
    let (b, element) = (call.b, call.element(&[source.unwrap_or(0), 0])?);
    let wanted = call.array(0, &element)?;
    let source = source.map(|index| call.ranked(index, &element, &[0, wanted.rank()])).transpose()?;
    with_status(call, is_free(call, attribute), flag, ALREADY_ALLOCATED, || {
        let new =
            if attribute == POINTER { allocate_target(b, &wanted) } else { wanted.allocate(b, &wanted.extents()) };
        call.descriptor(0).write(&new.clone().with_bounds_of(&wanted));
        match &source {
            Some(source) => define(b, &new, source),
            None => {
                element.check_defaults(call.descriptor(0), new.rank());
                new.initialise(b);
            }
        }
    })
}

/// The real `DEALLOCATE` of a pointer expects the complement of the address in the word after the target.
fn allocate_target(b: &Builder, wanted: &Array) -> Array {
    let module = b.module;
    let end = b.binary(Op::And, b.add(b.mul(wanted.count(b), wanted.bytes), b.i64(7)), b.i64(-8));
    let base = allocate_bytes(b, b.add(end, b.i64(8)));
    let seal = runtime::helper(
        module,
        &format!("{OWN_INERT}seal"),
        module.void().function(&[base.ty(), end.ty()]),
        |b, parameters| {
            b.function().value().mark(Place::Function, &["noinline"]);
            let address = b.cast(Op::PtrToInt, parameters[0], module.int(64));
            b.store(b.binary(Op::Xor, address, b.i64(-1)), b.offset(parameters[0], parameters[1]));
            b.ret(None);
        },
    );
    b.call(seal, &[base, end]);
    wanted.packed(b, base, &wanted.extents())
}

fn set_type(call: &Call<'_>, attribute: i64) -> Emitted {
    let (rank, description) = (call.small_number(2)?, call.site.operand(1));
    let bytes = call.b.i64(call.constants.catalogue.record(description).map_err(Obstacle::Unsupported)?.bytes as i64);
    call.b.when(is_free(call, attribute), || {
        call.descriptor(0).establish(DERIVED, bytes, rank, attribute, Some(description))
    });
    Ok(None)
}

/// Only a `class(*)` is told its intrinsic type, so there is an addendum.
fn set_intrinsic_type(call: &Call<'_>, attribute: i64) -> Emitted {
    let (b, rank) = (call.b, call.small_number(3)?);
    let code = super::constants::code_given(call.site).ok_or(MISFIT)?;
    let bytes = b.i64(Element::from_code(code).bytes(b.module).ok_or(MISFIT)? as i64);
    let nothing = b.module.pointer().zero();
    b.when(is_free(call, attribute), || call.descriptor(0).establish(code, bytes, rank, attribute, Some(nothing)));
    Ok(None)
}

fn set_length(call: &Call<'_>, attribute: i64) -> Emitted {
    call.site.operand(2).as_int().filter(|&kind| kind == 1).ok_or(super::WIDE)?;
    let (rank, length) = (call.small_number(3)?, super::arrays::larger(call.b, call.integer(1), call.b.i64(0)));
    call.b.when(is_free(call, attribute), || call.descriptor(0).establish(CHARACTER, length, rank, attribute, None));
    Ok(None)
}

/// Finalises and frees what an allocated variable holds.
fn discard(call: &Call<'_>, index: usize, rank: usize) -> Result<impl Fn(), Obstacle> {
    let (b, descriptor, choices) = (call.b, call.descriptor(index), call.choices(index)?);
    Ok(move || {
        choices.each(descriptor, rank, &|array| {
            finalise(b, &array);
            release(b, &array);
        })
    })
}

/// A polymorphic variable goes back to the declared type, which the argument at `declared` gives.
fn deallocate(call: &Call<'_>, declared: Option<usize>) -> Emitted {
    let (b, descriptor, rank) = (call.b, call.descriptor(0), call.rank(0)?);
    let discard = discard(call, 0, rank)?;
    with_status(call, descriptor.is_allocated(), declared.unwrap_or(0) + 1, NOT_ALLOCATED, || {
        discard();
        descriptor.set_base(b.module.pointer().zero());
        if let Some(index) = declared {
            let code = if call.site.operand(index).is_zero() { NO_TYPE } else { DERIVED };
            descriptor.set_code(b.module.int(8).int(code.into()));
            descriptor.set_description(rank, call.parameters[index]);
        }
    })
}

fn move_allocation(call: &Call<'_>) -> Emitted {
    let (b, [to, from]) = (call.b, [0, 1].map(|index| call.descriptor(index)));
    let rank = call.rank(1).or_else(|_| call.rank(0))?;
    let (discard, element) = (discard(call, 0, rank)?, call.untouched_element(1)?);
    b.when(to.is_allocated(), || {
        require(b, b.unequal(to.base(), from.base()), "MOVE_ALLOC is given the same variable twice");
        discard();
        to.set_base(b.module.pointer().zero());
    });
    b.when(from.is_allocated(), || {
        to.change_type(from, [rank; 2], &element);
        to.write(&from.read_unchecked(rank, &element));
        from.set_base(b.module.pointer().zero());
        if !call.site.operand(2).is_zero() {
            from.set_description(rank, call.parameters[2]);
        }
    });
    Ok(Some(b.i32(0)))
}

fn target(call: &Call<'_>) -> Result<Array, Obstacle> {
    Ok(call.descriptor(1).read_unchecked(call.rank(1)?, &call.untouched_element(1)?))
}

fn point_at(call: &Call<'_>, target: &Array) -> Emitted {
    let pointer = call.descriptor(0);
    pointer.change_type(call.descriptor(1), [target.rank(), call.rank(1)?], &target.element);
    pointer.set_attribute(POINTER);
    pointer.write(target);
    Ok(None)
}

/// For an argument of assumed rank. The last two say what attribute the copy has, and where its dimensions begin.
fn copy_descriptor(call: &Call<'_>) -> Emitted {
    const AT_ONE: i64 = 1;
    const AT_ZERO: i64 = 2;
    let (b, [to, from], mut array) = (call.b, [0, 1].map(|index| call.descriptor(index)), target(call)?);
    let [attribute, bounds] = [3, 4].map(|index| call.site.operand(index).as_int().ok_or(MISFIT));
    to.take_type(from, array.rank(), &array.element);
    to.set_attribute(attribute?);
    if !call.site.operand(2).is_zero() {
        let record = call.constants.catalogue.record(call.site.operand(2)).map_err(Obstacle::Unsupported)?;
        to.set_description(array.rank(), record.description);
        array.bytes = b.i64(record.bytes as i64);
    }
    let lower = match bounds? {
        AT_ONE => Some(b.i64(1)),
        AT_ZERO => Some(b.i64(0)),
        _ => None,
    };
    to.write(&array);
    (0..array.rank()).for_each(|dim| to.copy_bounds(from, dim, lower));
    Ok(None)
}

fn associate(call: &Call<'_>, has_bounds: bool) -> Emitted {
    let mut target = target(call)?;
    if has_bounds {
        let bounds = call.integers(2, &[1])?;
        target.dims.iter_mut().zip(0..).for_each(|(dim, at)| dim.lower = bounds.integer(call.b, &[call.b.i64(at)]));
    }
    point_at(call, &target)
}

fn remap(call: &Call<'_>) -> Emitted {
    let (b, target, bounds) = (call.b, target(call)?, call.integers(2, &[2])?);
    let bound = |side: i64, dim: usize| bounds.integer(b, &[b.i64(side), b.i64(dim as i64)]);
    let extents: Vec<_> = (0..call.rank(0)?).map(|dim| b.add(b.sub(bound(1, dim), bound(0, dim)), b.i64(1))).collect();
    let spaced = Array { bytes: target.dims.first().ok_or(MISFIT)?.stride, ..target.clone() };
    let mut pointer = Array { bytes: target.bytes, ..spaced.packed(b, target.base, &extents) };
    pointer.dims.iter_mut().enumerate().for_each(|(index, dim)| dim.lower = bound(0, index));
    point_at(call, &pointer)
}
