//! Vector operations that have no derivative as a whole are done lane by lane: masked loads and stores,
//! gathers and scatters, and calls of a vector libm. Those of x86 are first spelled in LLVM's own terms.

use super::{passes, x86};
use crate::llvm::{Builder, Function, Op, Value, ValueKind};

pub(super) fn take_apart(function: Function) {
    let b = Builder::new(function.module());
    for call in function.instructions().filter(|instruction| instruction.is(Op::Call)).collect::<Vec<_>>() {
        let Some(callee) = call.called_function().filter(|callee| !callee.has_body()) else { continue };
        let name = callee.name();
        // A lane that is not loaded is still computed with, and its zero adjoint times poison is poison.
        if name.starts_with("llvm.masked.") && call.ty().precision().is_some() {
            let last = call.arguments().len() - 1;
            if call.operand(last).kind() == ValueKind::Undefined {
                call.set_operand(last, call.ty().real(1.0));
            }
        }
        let replacement = match name.strip_prefix("llvm.x86.") {
            Some(name) => x86::intrinsic(b.before(call), name, call),
            None => lane_by_lane(b.before(call), &name, call),
        };
        if let Some(replacement) = replacement {
            call.replace_uses(replacement);
            call.erase();
        }
    }
    // Given no target, LLVM takes every masked access for one that the machine lacks.
    if function
        .instructions()
        .filter_map(Value::called_function)
        .any(|callee| callee.name().starts_with("llvm.masked."))
    {
        function.run_passes("scalarize-masked-mem-intrin");
        passes::scalarise(function);
    }
}

/// The vector function ABI calls `pow` on four lanes of AVX2 `_ZGVdN4vv_pow`: `N` is for no mask, `v` for a vector.
fn lane_by_lane(b: &Builder, name: &str, call: Value) -> Option<Value> {
    let (shape, scalar) = name.strip_prefix("_ZGV")?.get(1..)?.strip_prefix('N')?.split_once('_')?;
    let (ty, arguments) = (call.ty(), call.arguments());
    let is_plain = shape == format!("{}{}", ty.count(), "v".repeat(arguments.len()))
        && ty.precision().is_some()
        && arguments.iter().all(|argument| argument.ty() == ty);
    let lane = |lane| {
        let arguments: Vec<Value> = arguments.iter().map(|&argument| b.extract(argument, lane)).collect();
        b.call_symbol(scalar, ty.scalar(), &arguments).relaxed(call.fast_math())
    };
    is_plain.then(|| b.assemble(ty, &(0..ty.count()).map(lane).collect::<Vec<_>>()))
}
