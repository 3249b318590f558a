//! The lists in which `FORALL` and `WHERE` keep the values of their right sides, or the places of their left sides, until all are computed.
//!
//! A list is an array of descriptors, a count, a capacity and the sort of its entries. That is not the real layout,
//! so either all calls on lists that meet in a variable get a body, or none does.

use rustc_hash::FxHashSet;

use super::arrays::{Descriptor, POINTER, allocate_bytes, dimension, field, release};
use super::elements::{Choices, Element, opaque};
use super::{Call, Emitted, MISFIT, Obstacle, PREFIX, Routine, routine};
use crate::llvm::{Builder, Op, Type, Value};
use crate::runtime;

const COUNT: i64 = 8;
const CAPACITY: i64 = 16;
const SORT: i64 = 24;

pub(super) fn find(name: &str) -> Option<Routine> {
    match name {
        "CreateValueStack" | "CreateDescriptorStack" => routine("", create),
        "PushValue" | "PushDescriptor" => routine("pp", push),
        "ValueAt" | "DescriptorAt" => routine("pip", get),
        "DestroyValueStack" | "DestroyDescriptorStack" => routine("p", destroy),
        _ => None,
    }
}

fn routine_name(call: Value) -> String {
    call.called_function().and_then(|callee| Some(callee.name().strip_prefix(PREFIX)?.into())).unwrap_or_default()
}

/// The lists between which a value chooses.
fn sources(list: Value) -> Vec<Value> {
    let skipped = match list.op() {
        Some(Op::Phi | Op::Freeze) => 0,
        Some(Op::Select) => 1,
        _ => return Vec::new(),
    };
    list.operands().skip(skipped).filter(|source| !source.is_constant()).collect()
}

fn merges(list: Value) -> Vec<Value> {
    list.users().filter(|&user| !sources(user).is_empty()).collect()
}

fn closure(starts: &[Value], next: impl Fn(Value) -> Vec<Value>) -> FxHashSet<Value> {
    let (mut pending, mut seen) = (starts.to_vec(), FxHashSet::default());
    while let Some(value) = pending.pop() {
        if seen.insert(value) {
            pending.extend(next(value));
        }
    }
    seen
}

/// What all entries of a list are.
#[derive(PartialEq)]
struct Sort {
    rank: usize,
    /// The types of the copies that it owns. There are none if it keeps places.
    copies: Option<Choices>,
    /// As far as a copy of a descriptor must know.
    element: Element,
}

impl Sort {
    fn pushed_by(push: &Call<'_>) -> Result<Sort, Obstacle> {
        let rank = push.constants.rank(push.site.operand(1)).ok_or(MISFIT)?;
        let are_copies = routine_name(push.site) == "PushValue";
        let copies = are_copies.then(|| push.seen_choices(1)?.ok_or(MISFIT)).transpose()?;
        Ok(Sort { rank, copies, element: push.untouched_element(1)? })
    }

    /// Those that the call's list may have, each with its number. An optimiser duplicates and merges the
    /// calls, so a list may have many pushes or none, and one call may end lists of several sorts.
    fn all(call: &Call<'_>, list: Value) -> Result<Vec<(i64, Sort)>, Obstacle> {
        let web = closure(&[list], |list| [sources(list), merges(list)].concat());
        let is_seen = |&list: &Value| {
            let is_known = |user: Value| find(&routine_name(user)).is_some() || !sources(user).is_empty();
            (routine_name(list).starts_with("Create") || !sources(list).is_empty()) && list.users().all(is_known)
        };
        web.iter().all(is_seen).then_some(()).ok_or(MISFIT)?;
        let same = closure(&Vec::from_iter(closure(&[list], sources)), merges);
        let is_push =
            |it: &Value| it.is_call() && web.contains(&it.operand(0)) && routine_name(*it).starts_with("Push");
        let mut sorts: Vec<(Sort, bool)> = Vec::new();
        for site in call.site.function().instructions().filter(is_push) {
            let (sort, is_own) = (Sort::pushed_by(&Call { site, ..call.clone() })?, same.contains(&site.operand(0)));
            match sorts.iter_mut().find(|(other, _)| *other == sort) {
                Some((_, is_possible)) => *is_possible |= is_own,
                None => sorts.push((sort, is_own)),
            }
        }
        Ok((0..).zip(sorts).filter_map(|(number, (sort, is_possible))| is_possible.then_some((number, sort))).collect())
    }

    /// Visits the sort that the call's list has, unless it is empty.
    fn of_list(call: &Call<'_>, visit: impl Fn(&Sort)) -> Result<(), Obstacle> {
        let b = call.b;
        match &Sort::all(call, call.site.operand(0))?[..] {
            [(_, only)] => visit(only),
            sorts => {
                let actual = number(b, call.parameters[0], SORT);
                sorts.iter().for_each(|(number, sort)| b.when(b.equal(actual, b.i64(*number)), || visit(sort)));
            }
        }
        Ok(())
    }

    fn ty(&self, b: &Builder) -> Type {
        opaque(b.module, dimension(self.rank) as u64 + 8)
    }

    fn at<'b>(&self, b: &'b Builder, list: Value, index: Value) -> Descriptor<'b> {
        Descriptor { b, address: b.index(self.ty(b), b.load(b.module.pointer(), list), index) }
    }

    fn copy_descriptor(&self, to: Descriptor<'_>, from: Descriptor<'_>) {
        to.take_type(from, self.rank, &self.element);
        to.write(&from.read_unchecked(self.rank, &self.element));
    }
}

fn number(b: &Builder, list: Value, offset: i64) -> Value {
    b.load(b.module.int(64), field(b, list, offset))
}

fn create(call: &Call<'_>) -> Emitted {
    Sort::all(call, call.site)?;
    let (b, list) = (call.b, allocate_bytes(call.b, call.b.i64(SORT + 8)));
    b.store(b.module.pointer().zero(), list);
    [COUNT, CAPACITY, SORT].into_iter().for_each(|offset| _ = b.store(b.i64(0), field(b, list, offset)));
    Ok(Some(list))
}

fn push(call: &Call<'_>) -> Emitted {
    let (b, list, sort) = (call.b, call.parameters[0], Sort::pushed_by(call)?);
    let (place, _) = Sort::all(call, call.site.operand(0))?.into_iter().find(|(_, it)| *it == sort).ok_or(MISFIT)?;
    let (count, size) = (number(b, list, COUNT), b.i64(b.module.size_of(sort.ty(b)) as i64));
    b.when(b.equal(count, number(b, list, CAPACITY)), || {
        let capacity = b.add(b.binary(Op::Shl, count, b.i64(1)), b.i64(8));
        let (old, new) = (b.load(b.module.pointer(), list), allocate_bytes(b, b.mul(capacity, size)));
        b.copy_bytes(new, old, b.mul(count, size));
        runtime::free(b, old);
        b.store(new, list);
        b.store(capacity, field(b, list, CAPACITY));
    });
    let (given, entry) = (call.descriptor(1), sort.at(b, list, count));
    call.rank(1)?;
    match &sort.copies {
        Some(choices) => choices.each_type(given, sort.rank, &|element| {
            let value = call.array_of_rank(1, element, sort.rank);
            let copy = value.allocate(b, &value.extents()).with_bounds_of(&value);
            copy.copy_from(b, &value);
            entry.take_type(given, sort.rank, element);
            entry.write(&copy);
        }),
        None => sort.copy_descriptor(entry, given),
    }
    b.store(b.add(count, b.i64(1)), field(b, list, COUNT));
    b.store(b.i64(place), field(b, list, SORT));
    Ok(None)
}

fn get(call: &Call<'_>) -> Emitted {
    let result = call.descriptor(2);
    Sort::of_list(call, |sort| sort.copy_descriptor(result, sort.at(call.b, call.parameters[0], call.integer(1))))?;
    result.set_attribute(POINTER);
    Ok(None)
}

fn destroy(call: &Call<'_>) -> Emitted {
    let (b, list) = (call.b, call.parameters[0]);
    Sort::of_list(call, |sort| {
        if let Some(choices) = &sort.copies {
            let discard = |index| choices.each(sort.at(b, list, index), sort.rank, &|copy| release(b, &copy));
            b.repeat(number(b, list, COUNT), discard);
        }
    })?;
    runtime::free(b, b.load(b.module.pointer(), list));
    runtime::free(b, list);
    Ok(None)
}
