//! Changing single functions of the user's, and no others.

use inkwell::llvm_sys::LLVMLinkage::*;
use inkwell::llvm_sys::core::*;
use rustc_hash::FxHashSet;

use super::{Function, Module, Place, Value};

impl Module {
    /// Inlines these direct calls, except those that LLVM cannot inline, such as of recursive functions.
    pub fn inline_only(self, calls: &[Value]) {
        // LLVM's pass takes all that is marked `alwaysinline`, so the other marks are hidden from it.
        let is_marked = |value: &Value| value.attributes(Place::Function).iter().any(|each| each.is("alwaysinline"));
        let all_calls = || self.functions().flat_map(Function::instructions).filter(|value| value.is_call());
        let (functions, wanted) = (self.functions().map(Function::value), FxHashSet::from_iter(calls));
        let hidden: Vec<_> =
            functions.chain(all_calls().filter(|call| !wanted.contains(call))).filter(is_marked).collect();
        hidden.iter().for_each(|value| value.remove_attribute(Place::Function, "alwaysinline"));
        for call in calls {
            call.remove_attribute(Place::Function, "noinline");
            call.mark(Place::Function, &["alwaysinline"]);
        }
        self.run_passes("always-inline");
        // Inlining into an `invoke` replaces the calls in the copy only, so the hidden ones still exist.
        for value in hidden {
            value.mark(Place::Function, &["alwaysinline"]);
        }
    }
}

impl Function {
    /// Runs passes even if the function is `optnone`, as all are at `-O0`.
    pub fn force_passes(self, passes: &str) {
        let was_exempt = self.value().has_attribute(Place::Function, "optnone");
        self.value().remove_attribute(Place::Function, "optnone");
        self.run_passes(passes);
        if was_exempt {
            self.value().mark(Place::Function, &["optnone"]);
        }
    }

    /// Whether no other module relies on this definition.
    pub fn is_discardable(self) -> bool {
        self.value().is_internal()
            || matches!(
                unsafe { LLVMGetLinkage(self.0) },
                LLVMLinkOnceAnyLinkage | LLVMLinkOnceODRLinkage | LLVMAvailableExternallyLinkage
            )
    }
}

impl super::Type {
    /// The name of a named struct, such as `union.cell`.
    pub fn struct_name(self) -> Option<String> {
        let raw = (self.kind() == super::TypeKind::Struct).then(|| unsafe { LLVMGetStructName(self.0) })?;
        (!raw.is_null()).then(|| unsafe { std::ffi::CStr::from_ptr(raw) }.to_string_lossy().into_owned())
    }
}
