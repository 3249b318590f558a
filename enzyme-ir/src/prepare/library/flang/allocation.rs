//! Allocatables, pointers, and the life of variables of derived type.

use super::arrays::{ALLOCATABLE, Array, POINTER, allocate_bytes, either, release, require};
use super::elements::{DERIVED, Element};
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
        "MoveAlloc" => routine("ppp", move_allocation),
        "PointerAssociate" => routine("pp", |call| associate(call, false)),
        "PointerAssociateLowerBounds" => routine("ppp", |call| associate(call, true)),
        "PointerAssociateRemapping" | "PointerAssociateRemappingMonomorphic" => routine("ppp", remap),
        "PointerAssociateScalar" => routine("pp", |call| {
            call.descriptor(0).set_base(call.parameters[1]);
            Ok(None)
        }),
        "Initialize" => routine("p", |call| {
            records(call)?.initialise(call.b);
            Ok(None)
        }),
        "Destroy" | "DestroyWithoutFinalization" => routine("p", |call| {
            records(call)?.destroy(call.b);
            Ok(None)
        }),
        _ => None,
    }
}

fn records(call: &Call<'_>) -> Result<Array, Obstacle> {
    match call.element(&[0])? {
        element @ Element::Record(_) => call.array(0, &element),
        _ => Err(Obstacle::Unsupported("the derived type of its argument is not known")),
    }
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
        descriptor.take_type(call.descriptor(1), rank, &element);
        mold.dims.iter().enumerate().for_each(|(index, dim)| descriptor.set_bounds(index, dim.lower, dim.extent));
    });
    Ok(None)
}

/// Runs `body` if it can, and gives the status. The arguments at `flag` say where an error goes.
fn with_status(call: &Call<'_>, can: Value, flag: usize, error: i64, body: impl FnOnce()) -> Emitted {
    let b = call.b;
    either(b, can, body, || {
        let has_status = b.unequal(call.integer(flag), b.i64(0));
        let wants_no_text = b.equal(call.parameters[flag + 1], b.module.pointer().zero());
        let fault = if error == NOT_ALLOCATED { "deallocated, but not allocated" } else { "allocated twice" };
        require(b, b.binary(Op::And, has_status, wants_no_text), &format!("a Fortran variable is {fault}"));
    });
    Ok(Some(b.select(can, b.i32(0), b.i32(error))))
}

fn allocate(call: &Call<'_>, attribute: i64, source: Option<usize>, flag: usize) -> Emitted {
    let (b, element) = (call.b, call.element(&[0, source.unwrap_or(0)])?);
    let wanted = call.array(0, &element)?;
    let source = source.map(|index| call.ranked(index, &element, &[0, wanted.rank()])).transpose()?;
    with_status(call, is_free(call, attribute), flag, ALREADY_ALLOCATED, || {
        let new =
            if attribute == POINTER { allocate_target(b, &wanted) } else { wanted.allocate(b, &wanted.extents()) };
        call.descriptor(0).write(&new.clone().with_bounds_of(&wanted));
        match &source {
            Some(source) => super::assignment::define(b, &new, source),
            None => new.initialise(b),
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
    let bytes = super::record(call.b.module, description)?.bytes(call.b.module).ok_or(MISFIT)? as i64;
    call.b.when(is_free(call, attribute), || {
        call.descriptor(0).establish(DERIVED, bytes, rank, attribute, Some(description))
    });
    Ok(None)
}

/// A polymorphic variable goes back to the declared type, which the argument at `declared` gives.
fn deallocate(call: &Call<'_>, declared: Option<usize>) -> Emitted {
    if declared.is_some_and(|index| call.site.operand(index).is_zero()) {
        return Err(Obstacle::Unsupported("its argument is `class(*)`"));
    }
    let (array, descriptor) = (call.array(0, &call.element(&[0])?)?, call.descriptor(0));
    with_status(call, descriptor.is_allocated(), declared.unwrap_or(0) + 1, NOT_ALLOCATED, || {
        release(call.b, &array);
        descriptor.set_base(array.base.ty().zero());
        declared.into_iter().for_each(|index| descriptor.set_description(array.rank(), call.parameters[index]));
    })
}

fn move_allocation(call: &Call<'_>) -> Emitted {
    let (b, [to, from]) = (call.b, [0, 1].map(|index| call.descriptor(index)));
    let old = call.array(0, &call.element(&[0, 1])?)?;
    let new = call.ranked(1, &call.element(&[1, 0])?, &[old.rank()])?;
    b.when(to.is_allocated(), || {
        require(b, b.unequal(old.base, new.base), "MOVE_ALLOC is given the same variable twice");
        release(b, &old);
    });
    if let Element::Record(_) = new.element {
        b.when(from.is_allocated(), || to.take_type(from, new.rank(), &new.element));
    }
    to.write(&new);
    from.set_base(new.base.ty().zero());
    if !call.site.operand(2).is_zero() {
        from.set_description(new.rank(), call.parameters[2]);
    }
    Ok(Some(b.i32(0)))
}

fn point_at(call: &Call<'_>, target: &Array) -> Emitted {
    let pointer = call.descriptor(0);
    pointer.take_type(call.descriptor(1), target.rank(), &target.element);
    pointer.set_attribute(POINTER);
    pointer.write(target);
    Ok(None)
}

fn associate(call: &Call<'_>, has_bounds: bool) -> Emitted {
    let mut target = call.array(1, &call.element(&[1, 0])?)?;
    if has_bounds {
        let bounds = call.integers(2, &[1])?;
        target.dims.iter_mut().zip(0..).for_each(|(dim, at)| dim.lower = bounds.integer(call.b, &[call.b.i64(at)]));
    }
    point_at(call, &target)
}

fn remap(call: &Call<'_>) -> Emitted {
    let (b, target, bounds) = (call.b, call.array(1, &call.element(&[1, 0])?)?, call.integers(2, &[2])?);
    let bound = |side: i64, dim: usize| bounds.integer(b, &[b.i64(side), b.i64(dim as i64)]);
    let extents: Vec<_> = (0..call.rank(0)?).map(|dim| b.add(b.sub(bound(1, dim), bound(0, dim)), b.i64(1))).collect();
    let spaced = Array { bytes: target.dims.first().ok_or(MISFIT)?.stride, ..target.clone() };
    let mut pointer = Array { bytes: target.bytes, ..spaced.packed(b, target.base, &extents) };
    pointer.dims.iter_mut().enumerate().for_each(|(index, dim)| dim.lower = bound(0, index));
    point_at(call, &pointer)
}
