//! Which functions a call through a pointer from outside may mean. Each wrong guess blurs the types of its arguments.

use rustc_hash::FxHashSet;

use crate::analysis::induction::base_and_offset;
use crate::analysis::tbaa;
use crate::llvm::{Attribute, Function, Op, Place, Value, ValueKind};

const SLOT: &str = "enzyme.slot";
const METHOD: &str = "enzyme.method";
/// A trait object's table begins with its drop function, its size and its alignment.
const FIRST_METHOD: i64 = 24;

/// Where in its object's table a virtual call finds its function.
#[derive(Clone, Copy)]
pub(super) enum Slot {
    /// The number of a method of a C++ class.
    Class(u64),
    /// The offset in the table of a Rust trait object.
    Trait(u64),
}

/// Notes from which place in an object's table each such call takes its function. The copy must be fresh, since
/// only the shape of unoptimised code tells that from a table of the program's own.
pub(super) fn mark_virtual_calls(copy: Function) {
    let module = copy.module();
    let slot = |call: Value| {
        let entry = call.is_call().then(|| call.callee()).filter(|callee| callee.is(Op::Load))?.operand(0);
        let (table, offset) = base_and_offset(module, entry);
        let this = call.arguments().get(usize::from(call.has_attribute(Place::Parameter(0), "sret"))).copied();
        let has_shape = || entry.is(Op::Gep) && entry.gep_type().is_pointer() && this == Some(table.operand(0));
        let is_virtual = || match table.metadata("tbaa") {
            Some(_) => tbaa::loads_class_table(table),
            None => has_shape() && is_method(call),
        };
        (table.is(Op::Load) && is_virtual()).then_some(offset / 8)
    };
    for (call, slot) in copy.instructions().filter_map(|call| Some((call, slot(call)?))) {
        call.add_attribute(Place::Function, Attribute::string(module, SLOT, &slot.to_string()));
    }
    // rustc says both of a method's address, and of no other function's.
    let method = |call: Value| {
        let load = call.is_call().then(|| call.callee()).filter(|callee| callee.is(Op::Load))?;
        let (table, offset) = base_and_offset(module, load.operand(0));
        let is_marked = ["invariant.load", "nonnull"].into_iter().all(|name| load.metadata(name).is_some());
        (is_marked && offset >= FIRST_METHOD && table.is_local() && !table.is(Op::Gep)).then_some(offset)
    };
    for (call, offset) in copy.instructions().filter_map(|call| Some((call, method(call)?))) {
        call.add_attribute(Place::Function, Attribute::string(module, METHOD, &offset.to_string()));
    }
}

/// C promises nothing of its pointers, and a method does of `this`.
fn is_method(call: Value) -> bool {
    (0..call.arguments().len().min(2)).any(|index| call.has_attribute(Place::Parameter(index), "dereferenceable"))
}

pub(super) fn slot_of(call: Value) -> Option<Slot> {
    let number = |name: &str| call.string_attribute(Place::Function, name)?.parse().ok();
    number(METHOD).map(Slot::Trait).or_else(|| number(SLOT).map(Slot::Class))
}

/// Whether the program may have put the function in that slot, or anywhere if there is none.
pub(super) fn may_be_called(function: Function, slot: Option<Slot>) -> bool {
    let Some(slot) = slot else { return is_address_taken(function) };
    let is_at =
        |table: Value, index: usize, offset: u64| function.module().offset_of(table.ty(), index as u64) == offset;
    let fits = |table: Value| match slot {
        _ if table.kind() != ValueKind::Constant => false,
        Slot::Class(slot) => is_virtual(table) && may_hold(table, slot, function),
        Slot::Trait(offset) => table
            .operands()
            .enumerate()
            .any(|(index, it)| it.unaliased() == function.value() && is_at(table, index, offset)),
    };
    let mut names = std::iter::once(function.value()).chain(function.value().users().filter(is_alias));
    names.any(|name| name.users().any(fits))
}

/// The functions that name one of these variables, or a function or a table that does, in the order in which they are found.
pub(super) fn reaching(globals: impl Iterator<Item = Value>) -> Vec<Function> {
    let mut found: Vec<Value> = globals.collect();
    let (mut seen, mut next) = (FxHashSet::from_iter(found.clone()), 0);
    while let Some(&value) = found.get(next) {
        let holders = value.users().map(|user| if user.is_instruction() { user.function().value() } else { user });
        found.extend(holders.filter(|&holder| seen.insert(holder)));
        next += 1;
    }
    found.into_iter().filter(|value| value.kind() == ValueKind::Function).filter_map(Value::as_function).collect()
}

fn is_alias(user: &Value) -> bool {
    user.kind() == ValueKind::Alias
}

/// Whether the array is part of a C++ class's table.
fn is_virtual(array: Value) -> bool {
    let is_class_table = |global: Value| ["_ZTV", "_ZTC"].iter().any(|start| global.name().starts_with(start));
    array.users().flat_map(Value::users).any(is_class_table)
}

/// Offsets and the `type_info` come before the methods. A null between them may be either that or an unused method.
fn may_hold(array: Value, slot: u64, function: Function) -> bool {
    let entries: Vec<Value> = array.operands().map(Value::unaliased).collect();
    let first = entries.iter().position(|entry| entry.as_function().is_some()).unwrap_or(0);
    let nulls = entries[..first].iter().rev().take_while(|entry| entry.is_zero()).count();
    (first - nulls..=first).any(|start| entries.get(start + slot as usize) == Some(&function.value()))
}

/// Calling a function, or naming it in a request, does not take its address.
fn is_address_taken(function: Function) -> bool {
    let is_request = |call: Value| {
        call.called_function().is_some_and(|callee| callee.name().contains("__enzyme_"))
            && call.operand(0) == function.value()
    };
    let is_passed = |call: Value| call.arguments().contains(&function.value()) && !is_request(call);
    function
        .value()
        .users()
        .any(|user| if user.is_call() { is_passed(user) } else { user.as_function().is_none() && !user.is(Op::ICmp) })
}
