//! Constrained floating point, which `-frounding-math`, `-ftrapping-math` and `-ffp-model=strict` produce.
//!
//! It only keeps arithmetic from moving across accesses to the floating-point environment, and from being
//! folded. In a module that has no such access, ordinary instructions do the same.

use crate::llvm::{Builder, Function, Module, Op, Place, RealPredicate, Value};

const PREFIX: &str = "llvm.experimental.constrained.";

/// The starts of the names of what sets the rounding mode or reads the flags.
const ENVIRONMENT: &[&str] = &[
    "fesetround",
    "fesetenv",
    "fesetmode",
    "feupdateenv",
    "fetestexcept",
    "fegetexceptflag",
    "llvm.set.",
    "llvm.reset.",
    "llvm.x86.sse.ldmxcsr",
    "llvm.x86.sse.stmxcsr",
    "llvm.aarch64.set.fpcr",
    "llvm.aarch64.get.fpsr",
];

pub(super) fn relax(function: Function) {
    if !function.value().has_attribute(Place::Function, "strictfp") || uses_environment(function.module()) {
        return;
    }
    let b = Builder::new(function.module());
    function.value().remove_attribute(Place::Function, "strictfp");
    for call in function.instructions().filter(|call| call.is_call()).collect::<Vec<_>>() {
        call.remove_attribute(Place::Function, "strictfp");
        let name = call.called_function().and_then(Function::intrinsic_name).unwrap_or_default();
        if let Some(plain) = name.strip_prefix(PREFIX).and_then(|name| ordinary(b.before(call), name, call)) {
            call.replace_uses(plain.relaxed(call.fast_math()));
            call.erase();
        }
    }
}

fn uses_environment(module: Module) -> bool {
    module.functions().any(|function| ENVIRONMENT.iter().any(|start| function.name().starts_with(start)))
}

fn ordinary(b: &Builder, name: &str, call: Value) -> Option<Value> {
    use Op::*;
    let (ty, all) = (call.ty(), call.arguments());
    let numbers: Vec<Value> = all.iter().copied().take_while(|it| it.as_metadata_string().is_none()).collect();
    let named = |ops: &[Op]| ops.iter().copied().find(|op| op.name() == name);
    if let Some(op) = named(&[FAdd, FSub, FMul, FDiv, FRem]) {
        return Some(b.binary(op, numbers[0], numbers[1]));
    }
    if let Some(op) = named(&[FpTrunc, FpExt, FpToSi, FpToUi, SiToFp, UiToFp]) {
        return Some(b.cast(op, numbers[0], ty));
    }
    let overloads = match name {
        "fcmp" | "fcmps" => return Some(b.fcmp(predicate(&all[2].as_metadata_string()?)?, numbers[0], numbers[1])),
        "lrint" | "llrint" | "lround" | "llround" => vec![ty, numbers[0].ty()],
        "powi" | "ldexp" => vec![ty, numbers[1].ty()],
        _ => vec![ty],
    };
    Some(b.call(b.module.intrinsic(&format!("llvm.{name}"), &overloads)?, &numbers))
}

#[rustfmt::skip]
fn predicate(name: &str) -> Option<RealPredicate> {
    use RealPredicate::*;
    let all = [
        ("oeq", LLVMRealOEQ), ("ogt", LLVMRealOGT), ("oge", LLVMRealOGE), ("olt", LLVMRealOLT), ("ole", LLVMRealOLE),
        ("one", LLVMRealONE), ("ord", LLVMRealORD), ("ueq", LLVMRealUEQ), ("ugt", LLVMRealUGT), ("uge", LLVMRealUGE),
        ("ult", LLVMRealULT), ("ule", LLVMRealULE), ("une", LLVMRealUNE), ("uno", LLVMRealUNO),
    ];
    all.into_iter().find(|&(known, _)| known == name).map(|(_, predicate)| predicate)
}
