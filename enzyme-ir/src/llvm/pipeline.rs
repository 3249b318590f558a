//! What a compiler's driver does to a whole module.

use inkwell::llvm_sys::LLVMLinkage;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::transforms::pass_builder::*;

use super::module::with_options;
use super::{Module, Value};

impl Module {
    /// Adds to `llvm.compiler.used`: no pass removes these symbols, or changes their signatures.
    pub fn keep(self, symbols: &[Value]) {
        const NAME: &str = "llvm.compiler.used";
        let old = self.global(NAME);
        let mut all: Vec<_> = old.and_then(Value::initializer).into_iter().flat_map(Value::operands).collect();
        let known = all.len();
        for &symbol in symbols {
            all.extend((!all.contains(&symbol) && symbol.ty() == self.pointer()).then_some(symbol));
        }
        if all.len() == known {
            return;
        }
        old.into_iter().for_each(Value::erase_global);
        let mut raw: Vec<_> = all.iter().map(|symbol| symbol.0).collect();
        unsafe {
            let list =
                self.add_global(NAME, Value(LLVMConstArray2(self.pointer().0, raw.as_mut_ptr(), raw.len() as u64)));
            LLVMSetLinkage(list.0, LLVMLinkage::LLVMAppendingLinkage);
            LLVMSetSection(list.0, c"llvm.metadata".as_ptr());
        }
    }

    /// The first half of `-O2`, which neither vectorises nor unrolls.
    pub fn simplify(self) {
        with_options("thinlto-pre-link<O2>", |text, options| unsafe {
            LLVMPassBuilderOptionsSetLoopUnrolling(options, 0);
            LLVMRunPasses(self.0, text, std::ptr::null_mut(), options)
        });
    }
}

impl Value {
    /// Whether a definition is only a copy for the optimiser, and the linker must find the real one.
    pub fn is_defined_elsewhere(self) -> bool {
        matches!(self.kind(), super::ValueKind::Function | super::ValueKind::Global)
            && unsafe { LLVMGetLinkage(self.0) } == LLVMLinkage::LLVMAvailableExternallyLinkage
    }
}
