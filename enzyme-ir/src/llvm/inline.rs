//! Changing single functions of the user's, and no others.

use inkwell::llvm_sys::LLVMLinkage::*;
use inkwell::llvm_sys::core::*;
use rustc_hash::FxHashMap;

use super::{Function, Module, Place, Sibling, Value};

impl Module {
    /// Inlines these direct calls, except those that LLVM cannot inline, such as of recursive functions.
    ///
    /// LLVM's pass reads a whole module, and takes all that is marked `alwaysinline`. So it gets one of its own,
    /// to which the callers and the callees lend their bodies.
    pub fn inline_only(self, calls: &[Value]) {
        let apart = Sibling::empty(self);
        let (mut stand_ins, mut order) = (FxHashMap::default(), Vec::new());
        let ends: Vec<_> =
            calls.iter().filter_map(|&call| Some((call, call.called_function()?, call.function()))).collect();
        for function in ends.iter().flat_map(|&(_, callee, caller)| [callee, caller]) {
            stand_ins.entry(function).or_insert_with(|| {
                order.push(function);
                function.lend_to(apart.module())
            });
        }
        for (call, callee, _) in ends {
            call.set_callee(stand_ins[&callee]);
            call.remove_attribute(Place::Function, "noinline");
            call.mark(Place::Function, &["alwaysinline"]);
        }
        apart.module().run_passes("always-inline");
        for function in order {
            let (stand_in, was_marked) = (stand_ins[&function], function.is_always_inlined());
            function.take_body(stand_in);
            was_marked.then(|| function.value().mark(Place::Function, &["alwaysinline"]));
            stand_in.value().replace_uses(function.value());
        }
        for intrinsic in apart.module().functions().filter(|function| function.value().is_used()) {
            intrinsic.value().replace_uses(self.declare(&intrinsic.name(), intrinsic.ty()).value());
        }
    }
}

impl Function {
    fn is_always_inlined(self) -> bool {
        self.value().has_attribute(Place::Function, "alwaysinline")
    }

    fn lend_to(self, module: Module) -> Function {
        let stand_in = module.add_function("", self.ty());
        stand_in.copy_calling_convention(self);
        self.debug_scope().into_iter().for_each(|scope| stand_in.borrow_debug_scope(scope));
        let parameters = (0..self.ty().parameters().len()).map(Place::Parameter);
        parameters.chain([Place::Result]).for_each(|place| stand_in.value().set_attributes(place, self.value()));
        stand_in.take_body(self);
        stand_in.value().remove_attribute(Place::Function, "alwaysinline");
        stand_in
    }

    /// With the body goes what inlining may change: the function's attributes and its personality.
    fn take_body(self, from: Function) {
        self.value().set_attributes(Place::Function, from.value());
        self.copy_personality(from);
        self.take_blocks(from);
        from.parameters().into_iter().zip(self.parameters()).for_each(|(old, new)| old.replace_uses(new));
    }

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
