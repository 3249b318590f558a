//! Assignment, the copies made for arguments, and array constructors.

use super::arrays::{ALLOCATABLE, Array, Descriptor, either, field, larger, less, position, release, require};
use super::elements::{CHARACTER, Element};
use super::procedures::{assign_components, finalise, has_final};
use super::text::copy_bytes;
use super::{Call, Emitted, MISFIT, Obstacle, Routine, routine};
use crate::llvm::{Builder, Op, Value};
use crate::runtime;

pub(super) fn find(name: &str) -> Option<Routine> {
    match name {
        "Assign" => routine("pp", |call| assign(call, Kind::Statement)),
        "AssignExplicitLengthCharacter" => routine("pp", |call| assign(call, Kind::FixedLength)),
        "AssignPolymorphic" => routine("pp", |call| assign_dynamic(call, Kind::Statement)),
        "AssignTemporary" => routine("pp", |call| assign(call, Kind::Temporary)),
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
    if !to.element.has_any_length() {
        return to.copy_from(b, from);
    }
    let shared = b.select(less(b, to.bytes, from.bytes), to.bytes, from.bytes);
    to.each(b, &|subscripts| {
        let address = to.at(b, subscripts);
        copy_bytes(b, &to.element, address, from.at(b, subscripts), shared);
        let padding = b.clear(b.offset(address, shared), b.sub(to.bytes, shared));
        padding.set_operand(1, b.module.int(8).int(b' '.into()));
    });
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Statement,
    /// The left side is text that keeps its length when it is reallocated.
    FixedLength,
    /// The left side is not defined yet, so there is nothing in it to destroy, and no procedure is called.
    Temporary,
}

fn assign(call: &Call<'_>, kind: Kind) -> Emitted {
    let is_settled = |index| call.choices(index).is_ok_and(|choices| choices.elements().len() == 1);
    if kind == Kind::Temporary && !is_settled(0) && !is_settled(1) {
        return assign_dynamic(call, kind);
    }
    let (to, from) = pair(call)?;
    assign_arrays(call.descriptor(0), &to, &from, kind);
    Ok(None)
}

fn calls_procedures(element: &Element, kind: Kind) -> bool {
    kind != Kind::Temporary && element.record().is_some_and(|record| record.contents().has_assignment)
}

/// A new array with the value of `from`, and the shape of `to` if that is a scalar.
fn copy_for(b: &Builder, to: &Array, from: &Array, kind: Kind) -> Array {
    let model = if from.rank() == 0 { to } else { from };
    let new = if kind == Kind::FixedLength { to } else { from }.allocate(b, &model.extents()).with_bounds_of(model);
    if calls_procedures(&from.element, kind) {
        new.initialise(b);
        assign_components(b, &new, from);
    } else if kind == Kind::FixedLength {
        define(b, &new, from);
    } else {
        new.copy_from(b, from);
    }
    new
}

fn assign_arrays(descriptor: Descriptor<'_>, to: &Array, from: &Array, kind: Kind) {
    let (b, is_defined) = (descriptor.b, kind != Kind::Temporary);
    let (is_allocated, conforms) = (descriptor.is_allocated(), to.has_shape_of(b, from));
    let has_length = if kind == Kind::FixedLength { b.bool(true) } else { b.equal(to.bytes, from.bytes) };
    let fits = b.binary(Op::And, b.binary(Op::And, is_allocated, conforms), has_length);
    if let Element::Bytes = to.element {
        let is_text = b.equal(descriptor.code(), b.module.int(8).int(CHARACTER.into()));
        let can_pad = b.binary(Op::Or, is_text, b.not(less(b, from.bytes, to.bytes)));
        require(b, can_pad, "Fortran text that is not of the default kind would have to be padded");
    }
    let reallocate = || {
        if from.rank() < to.rank() {
            require(b, is_allocated, "a scalar is assigned to a Fortran array that is not allocated");
        }
        b.when(is_allocated, || _ = is_defined.then(|| finalise(b, to)));
        let new = copy_for(b, to, from, kind);
        b.when(is_allocated, || if is_defined { release(b, to) } else { runtime::free(b, to.base) });
        descriptor.write(&new);
    };
    let through_copy = || {
        let copy = to.allocate(b, &to.extents());
        define(b, &copy, from);
        finalise(b, to);
        to.destroy(b);
        to.transfer_from(b, &copy);
        runtime::free(b, copy.base);
    };
    let by_components = |from: &Array| {
        if has_final(&to.element) {
            finalise(b, to)
        } else {
            to.destroy(b)
        }
        assign_components(b, to, from);
    };
    let by_components_of_copy = || {
        let copy = copy_for(b, from, from, Kind::Temporary);
        by_components(&copy);
        release(b, &copy);
    };
    either(b, b.binary(Op::And, descriptor.is_allocatable(), b.not(fits)), reallocate, || {
        let are_empty = b.equal(b.add(to.count(b), from.count(b)), b.i64(0));
        let is_sound = b.binary(Op::Or, conforms, are_empty);
        require(b, is_sound, "the two sides of a Fortran assignment differ in shape");
        b.when(conforms, || match is_defined {
            true if calls_procedures(&to.element, kind) => {
                either(b, to.may_overlap(b, from), by_components_of_copy, || by_components(from));
            }
            // The right side may be something that the left side owns.
            true if to.element.owns_memory() || has_final(&to.element) => through_copy(),
            true if from.rank() > 0 => either(b, to.may_overlap(b, from), through_copy, || define(b, to, from)),
            _ => define(b, to, from),
        });
    });
}

/// The old value goes only after the new one is made, and each under its own type, so that the cases add up
/// and do not multiply.
fn assign_dynamic(call: &Call<'_>, kind: Kind) -> Emitted {
    let (b, [variable, value], rank) = (call.b, [0, 1].map(|index| call.descriptor(index)), call.rank(0)?);
    let (from, old_types) = (call.ranked(1, &call.element(&[1, 0])?, &[0, rank])?, call.choices_among(&[0, 1])?);
    let has_code = b.binary(Op::And, b.equal(variable.code(), value.code()), b.equal(variable.bytes(), from.bytes));
    let has_description = b.equal(variable.description_if_any(rank), value.description_if_any(from.rank()));
    let is_same = b.binary(Op::And, has_code, has_description);
    let to = variable.read_unchecked(rank, &from.element);
    let change_type = || {
        require(b, variable.is_allocatable(), "the two sides of a Fortran assignment differ in type");
        let (old, new) = (Descriptor::new(b, rank), copy_for(b, &to, &from, kind));
        old.copy(variable, rank);
        variable.change_type(value, [rank, from.rank()], &from.element);
        variable.write(&new);
        b.when(old.is_allocated(), || {
            old_types.each(old, rank, &|array| {
                if kind == Kind::Statement {
                    finalise(b, &array);
                    array.destroy(b);
                }
                runtime::free(b, array.base);
            });
        });
    };
    either(b, is_same, || assign_arrays(variable, &to, &from, kind), change_type);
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
    push(call, Array::scalar(call.parameters[1], &element, bytes))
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
