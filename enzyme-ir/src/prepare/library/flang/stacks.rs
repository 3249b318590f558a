//! The lists in which `FORALL` and `WHERE` keep the values of their right sides, or the places of their left sides, until all are computed.
//!
//! A list is a count, a capacity and an array of descriptors. That is not the real layout, so either all
//! calls on one list get a body, or none does.

use super::arrays::{Array, Descriptor, dimension, field, release};
use super::elements::{Element, opaque};
use super::{Call, Emitted, MISFIT, Obstacle, Routine, routine};
use crate::llvm::{Builder, Op, Type, Value};
use crate::runtime;

const COUNT: i64 = 8;
const CAPACITY: i64 = 16;

pub(super) fn find(name: &str) -> Option<Routine> {
    match name {
        "CreateValueStack" | "CreateDescriptorStack" => routine("", create),
        "PushValue" | "PushDescriptor" => routine("pp", push),
        "ValueAt" | "DescriptorAt" => routine("pip", get),
        "DestroyValueStack" | "DestroyDescriptorStack" => routine("p", destroy),
        _ => None,
    }
}

/// What all entries of a list are.
#[derive(PartialEq)]
struct Entries {
    rank: usize,
    element: Element,
    are_copies: bool,
}

impl Entries {
    fn of(call: &Call<'_>, list: Value) -> Result<Entries, Obstacle> {
        let name = |value: Value| value.called_function().map(|callee| callee.name()).unwrap_or_default();
        let is_known = |user: Value| name(user).strip_prefix(super::PREFIX).and_then(find).is_some();
        if !name(list).starts_with("_FortranACreate") || !list.users().all(is_known) {
            return Err(MISFIT);
        }
        let pushed = |push: Value| {
            let rank = call.constants.rank(push.operand(1)).ok_or(MISFIT)?;
            Ok(Entries {
                rank,
                element: call.fixed_element(push.operand(1))?,
                are_copies: name(push).ends_with("Value"),
            })
        };
        // An unrolled loop has many copies of its one push.
        let mut all = list.users().filter(|&user| name(user).starts_with("_FortranAPush")).map(pushed);
        let first = all.next().ok_or(MISFIT)??;
        all.all(|other| other.is_ok_and(|other| other == first)).then_some(first).ok_or(MISFIT)
    }

    fn ty(&self, b: &Builder) -> Type {
        opaque(b.module, dimension(self.rank) as u64 + 8)
    }

    fn at<'b>(&self, b: &'b Builder, list: Value, index: Value) -> Descriptor<'b> {
        Descriptor { b, address: b.index(self.ty(b), b.load(b.module.pointer(), list), index) }
    }

    fn read(&self, descriptor: Descriptor<'_>) -> Array {
        descriptor.read(self.rank, &self.element)
    }
}

fn number(b: &Builder, list: Value, offset: i64) -> Value {
    b.load(b.module.int(64), field(b, list, offset))
}

fn create(call: &Call<'_>) -> Emitted {
    Entries::of(call, call.site)?;
    let (b, list) = (call.b, super::arrays::allocate_bytes(call.b, call.b.i64(24)));
    b.store(b.module.pointer().zero(), list);
    [COUNT, CAPACITY].into_iter().for_each(|offset| _ = b.store(b.i64(0), field(b, list, offset)));
    Ok(Some(list))
}

fn push(call: &Call<'_>) -> Emitted {
    let (b, list, entries) = (call.b, call.parameters[0], Entries::of(call, call.site.operand(0))?);
    let (count, size) = (number(b, list, COUNT), b.i64(b.module.size_of(entries.ty(b)) as i64));
    b.when(b.equal(count, number(b, list, CAPACITY)), || {
        let capacity = b.add(b.binary(Op::Shl, count, b.i64(1)), b.i64(8));
        let (old, new) = (b.load(b.module.pointer(), list), super::arrays::allocate_bytes(b, b.mul(capacity, size)));
        b.copy_bytes(new, old, b.mul(count, size));
        runtime::free(b, old);
        b.store(new, list);
        b.store(capacity, field(b, list, CAPACITY));
    });
    let (value, entry) = (entries.read(call.descriptor(1)), entries.at(b, list, count));
    let copy = entries.are_copies.then(|| value.allocate(b, &value.extents()).with_bounds_of(&value));
    copy.iter().for_each(|copy| copy.copy_from(b, &value));
    entry.take_type(call.descriptor(1), entries.rank, &entries.element);
    entry.write(&copy.unwrap_or(value));
    b.store(b.add(count, b.i64(1)), field(b, list, COUNT));
    Ok(None)
}

fn get(call: &Call<'_>) -> Emitted {
    let entries = Entries::of(call, call.site.operand(0))?;
    let (entry, result) = (entries.at(call.b, call.parameters[0], call.integer(1)), call.descriptor(2));
    result.take_type(entry, entries.rank, &entries.element);
    result.set_attribute(super::arrays::POINTER);
    result.write(&entries.read(entry));
    Ok(None)
}

fn destroy(call: &Call<'_>) -> Emitted {
    let (b, list, entries) = (call.b, call.parameters[0], Entries::of(call, call.site.operand(0))?);
    if entries.are_copies {
        b.repeat(number(b, list, COUNT), |index| release(b, &entries.read(entries.at(b, list, index))));
    }
    runtime::free(b, b.load(b.module.pointer(), list));
    runtime::free(b, list);
    Ok(None)
}
