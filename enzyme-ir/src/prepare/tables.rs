//! Which functions a call through a pointer from outside may mean. Each wrong guess blurs the types of its arguments.

use crate::analysis::induction::base_and_offset;
use crate::llvm::{Function, Op, Place, Value, ValueKind};

/// For what looks like a virtual call, the place in the object's table from which it takes its function.
pub(super) fn slot_of(call: Value) -> Option<u64> {
    let entry = Some(call.callee()).filter(|callee| callee.is(Op::Load))?;
    let (table, offset) = base_and_offset(call.function().module(), entry.operand(0));
    let this = usize::from(call.has_attribute(Place::Parameter(0), "sret"));
    let is_method = table.is(Op::Load)
        && call.arguments().get(this) == Some(&table.operand(0))
        && call.has_attribute(Place::Parameter(this), "dereferenceable");
    u64::try_from(offset / 8).ok().filter(|_| is_method)
}

/// Whether the program may have put the function in that slot, or anywhere if there is none.
pub(super) fn may_be_called(function: Function, slot: Option<u64>) -> bool {
    let Some(slot) = slot else { return is_address_taken(function) };
    let is_table = |user: &Value| user.kind() == ValueKind::Constant;
    // A table that the program has written itself may have any order.
    let fits = |table: Value| !is_virtual(table) || may_hold(table, slot, function);
    let mut names = std::iter::once(function.value()).chain(function.value().users().filter(is_alias));
    names.any(|name| name.users().filter(is_table).any(fits))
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
