//! Turns a variadic function into one that takes its further arguments in a buffer.
//!
//! A `va_list` whose registers are all used up reads from its overflow area, so `va_start` need only say that.

use super::copy;
use crate::llvm::{Builder, Function, Op, Place, Value};

/// What `va_start` writes: offsets with 32-bit numbers, and the offset of the pointer to the arguments.
struct ListLayout {
    counters: [(i64, i64); 2],
    arguments: i64,
    bytes: i64,
}

/// The System V ABI has six integer registers of 8 bytes, then eight vector registers of 16.
const X86_64: ListLayout = ListLayout { counters: [(0, 48), (4, 176)], arguments: 8, bytes: 24 };
/// AAPCS64 counts up to zero.
const AARCH64: ListLayout = ListLayout { counters: [(24, 0), (28, 0)], arguments: 0, bytes: 32 };

fn list_layout(function: Function) -> Option<ListLayout> {
    let triple = function.module().triple();
    match triple.split('-').next()? {
        "x86_64" if !triple.contains("windows") => Some(X86_64),
        "aarch64" if triple.contains("linux") => Some(AARCH64),
        _ => None,
    }
}

fn is_intrinsic(call: Value, name: &str) -> bool {
    call.called_function().and_then(Function::intrinsic_name).is_some_and(|called| called == name)
}

pub(super) fn reads_arguments(function: Function) -> bool {
    function.ty().is_variadic() && function.instructions().any(|call| is_intrinsic(call, "llvm.va_start"))
}

/// Whether [`with_buffer`] can stand in for the function.
pub(super) fn is_supported(function: Function) -> bool {
    list_layout(function).is_some() && !function.instructions().any(|instruction| instruction.is(Op::VaArg))
}

/// Moves a private copy's body into a function whose last parameter is the buffer.
pub(super) fn with_buffer(old: Function) -> Function {
    let (b, layout) = (Builder::new(old.module()), list_layout(old).expect("a supported target"));
    let parameters = [old.ty().parameters(), vec![b.module.pointer()]].concat();
    let new = copy::move_body(old, old.ty().result().function(&parameters));
    new.value().remove_attribute(Place::Function, "memory");
    old.parameters().into_iter().zip(new.parameters()).for_each(|(before, after)| before.replace_uses(after));
    old.erase();
    let buffer = new.parameters()[parameters.len() - 1];
    for call in new.instructions().collect::<Vec<_>>() {
        if is_intrinsic(call, "llvm.va_start") {
            let field = |offset: i64| b.offset(call.operand(0), b.i64(offset));
            b.before(call).clear(call.operand(0), b.i64(layout.bytes));
            layout.counters.iter().for_each(|&(offset, used)| _ = b.store(b.i32(used), field(offset)));
            b.store(buffer, field(layout.arguments));
        } else if is_intrinsic(call, "llvm.va_copy") {
            b.before(call).copy_bytes(call.operand(0), call.operand(1), b.i64(layout.bytes));
        } else if !is_intrinsic(call, "llvm.va_end") {
            continue;
        }
        call.erase();
    }
    new
}

/// Replaces a variadic call by one of a function that [`with_buffer`] has made.
pub(super) fn redirect(old: Value, callee: Function) {
    let (b, mut arguments) = (Builder::new(callee.module()), old.arguments());
    let fixed = old.call_type().parameters().len();
    let (mut bytes, mut placed) = (0u64, Vec::new());
    for (argument, index) in arguments.drain(fixed..).zip(fixed..) {
        let record = old.attribute(Place::Parameter(index), "byval").and_then(|attribute| attribute.ty());
        let ty = record.unwrap_or(argument.ty());
        let offset = bytes.next_multiple_of(b.module.align_of(ty).max(8).into());
        placed.push((argument, offset, record));
        bytes = offset + b.module.size_of(ty);
    }
    let buffer = b.before(old).slot(b.module.int(64).array(bytes.div_ceil(8).max(1))).aligned(64);
    for (argument, offset, record) in placed {
        let place = b.offset(buffer, b.i64(offset as i64));
        match record {
            Some(ty) => _ = b.copy_bytes(place, argument, b.i64(b.module.size_of(ty) as i64)),
            None => _ = b.store(argument, place),
        }
    }
    arguments.push(buffer);
    old.replace_uses(copy::call_instead(&b, old, callee, &arguments));
    old.erase();
}
