//! Linux's `futex`, on which locks wait. It has no function of its own, and other system calls may write anything.

use crate::analysis::externals::OWN_INERT;
use crate::llvm::{Builder, Function, Op, Place, Value};
use crate::runtime;

/// Puts an inert function in the place of each `syscall(SYS_futex, ..)`.
pub(super) fn make_inert(function: Function) {
    let (module, b) = (function.module(), Builder::new(function.module()));
    let Some(syscall) = module.function("syscall").filter(|syscall| !syscall.has_body()) else { return };
    let number = match module.triple().split('-').next() {
        Some("x86_64") => 202,
        Some("aarch64") => 98,
        _ => return,
    };
    let is_futex = |call: &Value| {
        call.is(Op::Call) && call.callee() == syscall.value() && call.operand(0).as_int() == Some(number)
    };
    for call in function.instructions().filter(is_futex).collect::<Vec<_>>() {
        let ty = call.ty().function(&call.arguments().into_iter().map(Value::ty).collect::<Vec<_>>());
        let inert = runtime::helper(module, &format!("{OWN_INERT}futex {ty}"), ty, |b, parameters| {
            b.function().value().mark(Place::Function, &["cold"]);
            b.ret(Some(b.call_as(call.call_type(), syscall.value(), parameters)).filter(|it| !it.ty().is_void()));
        });
        call.replace_uses(b.before(call).call(inert, &call.arguments()));
        call.erase();
    }
}
