//! Allocators of the program's own, which are then treated as `malloc` and `free` are.

use super::super::adapter::copy_convention;
use super::super::shown;
use super::super::wrappers::direct_calls;
use super::{c_string, label};
use crate::analysis::externals::{ALLOCATOR, DEALLOCATOR, MOST_ALLOCATOR_PARAMETERS};
use crate::llvm::{Builder, Function, Op, Value};

/// The allocator, the place of its size, the list of the other function's arguments, and that function.
pub(super) fn read(entries: &[Value]) -> Option<(Function, i64, String, Function)> {
    let &[allocate, size, places, release] = entries else { return None };
    let size = if size.is(Op::IntToPtr) { size.operand(0).as_int() } else { size.is_zero().then_some(0) };
    Some((allocate.as_function()?, size?, c_string(places)?, release.as_function()?))
}

/// A shadow is released where its block is, with the same arguments, so only the pointer's place matters.
pub(super) fn register(allocate: Function, size: i64, places: &str, release: Function) -> Result<(), String> {
    let sizes = allocate.ty().parameters().into_iter().take(MOST_ALLOCATOR_PARAMETERS).map(|ty| ty.int_bits());
    if !allocate.ty().result().is_pointer() || sizes.zip(0..).all(|(bits, place)| place != size || bits.is_none()) {
        return Err(format!("`{}` must return a pointer, and take a size at place {size}", shown(allocate)));
    }
    let is_pointer = |&place: &usize| release.ty().parameters().get(place).is_some_and(|ty| ty.is_pointer());
    let Some(block) = places.split(',').position(|place| place.trim() == "-1").filter(is_pointer) else {
        return Err(format!("the list must have -1 where `{}` takes the pointer", shown(release)));
    };
    label(allocate, ALLOCATOR, &size.to_string());
    label(if block == 0 { release } else { with_pointer_first(release, block) }, DEALLOCATOR, "0");
    Ok(())
}

/// Sends the calls of a function through one that takes the block first, as `free` does.
fn with_pointer_first(release: Function, block: usize) -> Function {
    let (b, calls, mut types) = (Builder::new(release.module()), direct_calls(release), release.ty().parameters());
    types.swap(0, block);
    let wrapper =
        b.module.add_function(&format!("{}.reordered", release.name()), release.ty().result().function(&types));
    wrapper.make_internal();
    let swapped = |mut values: Vec<Value>| {
        values.swap(0, block);
        values.truncate(types.len());
        values
    };
    let inner = b.at_end(wrapper.add_block("entry")).call(release, &swapped(wrapper.parameters()));
    copy_convention(release, inner);
    b.ret(Some(inner).filter(|inner| !inner.ty().is_void()));
    for call in calls {
        let arguments = swapped(call.arguments());
        b.before(call);
        let new = match call.is(Op::Invoke).then(|| call.successors()) {
            Some(next) => b.at_end(call.block()).invoke(wrapper, &arguments, next[0], next[1]),
            None => b.call(wrapper, &arguments),
        };
        call.is_used().then(|| call.replace_uses(new));
        call.erase();
    }
    wrapper
}
