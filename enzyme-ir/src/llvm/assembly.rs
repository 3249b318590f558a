//! Inline assembly, and the addresses of labels.

use inkwell::llvm_sys::LLVMAtomicOrdering;
use inkwell::llvm_sys::core::*;

use super::{Block, Builder, UNNAMED, Value, ValueKind, borrowed_text};

impl Value {
    /// The text and the constraints of inline assembly.
    pub fn assembly(self) -> Option<(String, String)> {
        let read = |get: unsafe extern "C" fn(_, *mut usize) -> _| unsafe {
            let mut length = 0;
            let start = get(self.0, &mut length);
            borrowed_text(start, length)
        };
        (self.kind() == ValueKind::InlineAsm)
            .then(|| (read(LLVMGetInlineAsmAsmString), read(LLVMGetInlineAsmConstraintString)))
    }
}

impl Block {
    /// What GNU C writes as `&&label`.
    pub fn address(self) -> Value {
        Value(unsafe { LLVMBlockAddress(self.function().0, self.0) })
    }
}

impl Builder {
    /// Keeps the compiler from moving accesses to shared memory across it, and is no instruction of the machine.
    pub fn compiler_fence(&self) -> Value {
        let ordering = LLVMAtomicOrdering::LLVMAtomicOrderingSequentiallyConsistent;
        self.built(unsafe { LLVMBuildFence(self.raw, ordering, 1, UNNAMED) })
    }
}
