//! Requests for an internal procedure of Fortran that uses its host's variables.
//!
//! Such a procedure is passed as a trampoline, which adds the host's frame to its arguments.
//! The request is given the procedure itself, and the frame as one more constant argument.

use super::{Kind, find_calls};
use crate::llvm::{Builder, Module, Place, Value};

/// The call that makes the trampoline at this address, if the frame is its procedure's last parameter.
fn maker_of(address: Value) -> Option<Value> {
    let code = address.calls_intrinsic("llvm.adjust.trampoline").then(|| address.operand(0))?;
    let makers: Vec<Value> = code.users().filter(|&user| user.calls_intrinsic("llvm.init.trampoline")).collect();
    let [maker] = makers[..] else { return None };
    let procedure = maker.operand(1).as_function()?;
    let last = procedure.ty().parameters().len().checked_sub(1)?;
    procedure.value().has_attribute(Place::Parameter(last), "nest").then_some(maker)
}

pub(super) fn name_internal_procedures(module: Module) {
    let b = Builder::new(module);
    for request in find_calls(module).into_iter().filter(|it| matches!(it.kind, Kind::Gradient | Kind::Tangent)) {
        let (old, mut arguments) = (request.instruction, request.instruction.arguments());
        let Some((&address, maker)) = arguments.first().and_then(|it| Some((it, maker_of(*it)?))) else { continue };
        let marker = module.global("enzyme_const").unwrap_or_else(|| module.add_global("enzyme_const", b.i32(0)));
        arguments[0] = maker.operand(1);
        arguments.extend([marker, maker.operand(2)]);
        let ty = old.ty().function(&arguments.iter().map(|argument| argument.ty()).collect::<Vec<_>>());
        let new = b.before(old).call_as(ty, old.callee(), &arguments);
        old.replace_uses(new);
        old.erase();
        // The stack need not be executable any more.
        if address.users().next().is_none() && address.operand(0).users().count() == 2 {
            [address, maker].into_iter().for_each(Value::erase);
        }
    }
}
