//! Assignment, the copies made for arguments, and array constructors.

use super::arrays::{ALLOCATABLE, Array, Descriptor, either, field, larger, less, position, release, require};
use super::elements::{CHARACTER, Element};
use super::{Call, Emitted, MISFIT, Obstacle, Routine, routine};
use crate::llvm::{Builder, Op, Value};
use crate::runtime;

pub(super) fn find(name: &str) -> Option<Routine> {
    match name {
        "Assign" => routine("pp", |call| assign(call, true)),
        "AssignPolymorphic" => routine("pp", assign_polymorphic),
        "AssignTemporary" => routine("pp", |call| assign(call, false)),
        "CopyInAssign" | "ShallowCopy" => routine("pp", copy_in),
        "CopyOutAssign" => routine("pp", copy_out),
        "ShallowCopyDirect" => routine("pp", |call| {
            let (to, from) = pair(call)?;
            to.transfer_from(call.b, &from);
            Ok(None)
        }),
        "InitArrayConstructorVector" => routine("ppipi", begin_constructor),
        "PushArrayConstructorValue" => routine("pp", |call| push(call, call.array(1, &call.element(&[1])?)?)),
        "PushArrayConstructorSimpleScalar" => routine("pp", push_scalar),
        _ => None,
    }
}

fn pair(call: &Call<'_>) -> Result<(Array, Array), Obstacle> {
    let element = call.element(&[0, 1])?;
    let to = call.array(0, &element)?;
    let from = call.ranked(1, &element, &[0, to.rank()])?;
    Ok((to, from))
}

/// Defines elements that hold nothing yet. Text is cut, or padded with blanks.
pub(super) fn define(b: &Builder, to: &Array, from: &Array) {
    if !matches!(to.element, Element::Bytes) {
        return to.copy_from(b, from);
    }
    let shared = b.select(less(b, to.bytes, from.bytes), to.bytes, from.bytes);
    to.each(b, &|subscripts| {
        let address = to.at(b, subscripts);
        b.copy_bytes(address, from.at(b, subscripts), shared);
        let padding = b.clear(b.offset(address, shared), b.sub(to.bytes, shared));
        padding.set_operand(1, b.module.int(8).int(b' '.into()));
    });
}

/// The left side of `AssignTemporary` is not defined yet, so there is nothing in it to destroy.
fn assign(call: &Call<'_>, is_defined: bool) -> Emitted {
    let (b, descriptor, (to, from)) = (call.b, call.descriptor(0), pair(call)?);
    let (is_allocated, conforms) = (descriptor.is_allocated(), to.has_shape_of(b, &from));
    let fits = b.binary(Op::And, b.binary(Op::And, is_allocated, conforms), b.equal(to.bytes, from.bytes));
    if let Element::Bytes = to.element {
        let is_text = b.equal(descriptor.code(), b.module.int(8).int(CHARACTER.into()));
        let can_pad = b.binary(Op::Or, is_text, b.not(less(b, from.bytes, to.bytes)));
        require(b, can_pad, "Fortran text that is not of the default kind would have to be padded");
    }
    let reallocate = || {
        let model = if from.rank() == 0 { &to } else { &from };
        if from.rank() < to.rank() {
            require(b, is_allocated, "a scalar is assigned to a Fortran array that is not allocated");
        }
        let new = from.allocate(b, &model.extents()).with_bounds_of(model);
        new.copy_from(b, &from);
        b.when(is_allocated, || if is_defined { release(b, &to) } else { runtime::free(b, to.base) });
        descriptor.write(&new);
    };
    let through_copy = || {
        let copy = to.allocate(b, &to.extents());
        define(b, &copy, &from);
        is_defined.then(|| to.destroy(b));
        to.transfer_from(b, &copy);
        runtime::free(b, copy.base);
    };
    either(b, b.binary(Op::And, descriptor.is_allocatable(), b.not(fits)), reallocate, || {
        let are_empty = b.equal(b.add(to.count(b), from.count(b)), b.i64(0));
        let is_sound = b.binary(Op::Or, conforms, are_empty);
        require(b, is_sound, "the two sides of a Fortran assignment differ in shape");
        b.when(conforms, || match is_defined {
            // The right side may be something that the left side owns.
            true if to.element.owns_memory() => through_copy(),
            true if from.rank() > 0 => either(b, to.may_overlap(b, &from), through_copy, || define(b, &to, &from)),
            _ => define(b, &to, &from),
        });
    });
    Ok(None)
}

fn assign_polymorphic(call: &Call<'_>) -> Emitted {
    let (b, elements) = (call.b, [call.element(&[0, 1])?, call.element(&[1, 0])?]);
    let [Element::Record(old), Element::Record(new)] = &elements else {
        return Err(Obstacle::Unsupported("the derived types of its arguments are not known"));
    };
    if old.description == new.description {
        return assign(call, true);
    }
    let to = call.array(0, &elements[0])?;
    let from = call.ranked(1, &elements[1], &[0, to.rank()])?;
    let model = if from.rank() == 0 { &to } else { &from };
    let copy = from.allocate(b, &model.extents()).with_bounds_of(model);
    copy.copy_from(b, &from);
    b.when(call.descriptor(0).is_allocated(), || release(b, &to));
    call.descriptor(0).take_type(call.descriptor(1), to.rank(), &from.element);
    call.descriptor(0).write(&copy);
    Ok(None)
}

fn copy_in(call: &Call<'_>) -> Emitted {
    let (from, descriptor) = (call.array(1, &call.element(&[1, 0])?)?, call.descriptor(0));
    let copy = from.allocate(call.b, &from.extents()).with_bounds_of(&from);
    copy.transfer_from(call.b, &from);
    descriptor.take_type(call.descriptor(1), from.rank(), &from.element);
    descriptor.set_attribute(ALLOCATABLE);
    descriptor.write(&copy);
    Ok(None)
}

fn copy_out(call: &Call<'_>) -> Emitted {
    if call.is_present(0)? {
        let (to, from) = pair(call)?;
        to.transfer_from(call.b, &from);
    }
    runtime::free(call.b, call.descriptor(1).base());
    call.descriptor(1).set_base(call.b.module.pointer().zero());
    Ok(None)
}

/// Fields of an `ArrayConstructorVector`, after the address of the descriptor that is filled.
const USED: i64 = 8;
const CAPACITY: i64 = 16;

fn begin_constructor(call: &Call<'_>) -> Emitted {
    let (b, vector, array) = (call.b, call.parameters[0], call.ranked(1, &call.element(&[1])?, &[1])?);
    let capacity = b.select(call.descriptor(1).is_allocated(), array.count(b), b.i64(0));
    let takes_lengths = b.resize(call.parameters[2], b.module.int(8), false);
    let rest = [(24, call.parameters[3]), (32, call.parameters[4]), (36, takes_lengths)];
    for (offset, value) in [(0, call.parameters[1]), (USED, b.i64(0)), (CAPACITY, capacity)].into_iter().chain(rest) {
        b.store(value, field(b, vector, offset));
    }
    Ok(None)
}

fn push_scalar(call: &Call<'_>) -> Emitted {
    let begins = |user: &Value| {
        user.called_function().is_some_and(|callee| callee.name().ends_with("InitArrayConstructorVector"))
    };
    let begin = call.site.operand(0).users().find(begins).ok_or(MISFIT)?;
    let element = call.fixed_element(begin.operand(1))?;
    let bytes = call.b.i64(element.bytes(call.b.module).ok_or(MISFIT)? as i64);
    push(call, Array { base: call.parameters[1], dims: Vec::new(), element, bytes })
}

fn push(call: &Call<'_>, values: Array) -> Emitted {
    let (b, vector) = (call.b, call.parameters[0]);
    values.element.bytes(b.module).ok_or(MISFIT)?;
    let descriptor = Descriptor { b, address: b.load(b.module.pointer(), vector) };
    let [used, capacity] = [USED, CAPACITY].map(|offset| b.load(b.module.int(64), field(b, vector, offset)));
    let needed = b.add(used, values.count(b));
    b.when(b.binary(Op::Or, less(b, capacity, needed), b.not(descriptor.is_allocated())), || {
        let capacity = larger(b, needed, b.add(capacity, capacity));
        let (old, new) = (values.packed(b, descriptor.base(), &[used]), values.allocate(b, &[capacity]));
        new.packed(b, new.base, &[used]).transfer_from(b, &old);
        runtime::free(b, old.base);
        descriptor.write(&new.packed(b, new.base, &[needed]));
        b.store(capacity, field(b, vector, CAPACITY));
    });
    let extent = larger(b, descriptor.read(1, &values.element).dims[0].extent, needed);
    descriptor.set_bounds(0, b.i64(1), extent);
    let all = values.packed(b, descriptor.base(), &[extent]);
    values.each(b, &|at| all.put(b, &[b.add(used, position(b, &values.extents(), at))], values.at(b, at)));
    b.store(needed, field(b, vector, USED));
    Ok(None)
}
