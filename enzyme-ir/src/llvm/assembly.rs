//! Inline assembly, and the addresses of labels.

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::{LLVMAtomicOrdering, LLVMInlineAsmDialect};

use super::{Block, Builder, UNNAMED, Value, ValueKind, borrowed_text};

impl Value {
    /// The text and the constraints of inline assembly. None for instructions in Intel's syntax.
    pub fn assembly(self) -> Option<(String, String)> {
        let read = |get: unsafe extern "C" fn(_, *mut usize) -> _| unsafe {
            let mut length = 0;
            let start = get(self.0, &mut length);
            borrowed_text(start, length)
        };
        let text = (self.kind() == ValueKind::InlineAsm).then(|| read(LLVMGetInlineAsmAsmString))?;
        let is_usual = unsafe { LLVMGetInlineAsmDialect(self.0) } == LLVMInlineAsmDialect::LLVMInlineAsmDialectATT;
        (is_usual || text.is_empty()).then(|| (text, read(LLVMGetInlineAsmConstraintString)))
    }
}

impl Block {
    /// What GNU C writes as `&&label`. The block gets a name, since text cannot refer to a number in an earlier function.
    pub fn address(self) -> Value {
        if self.name().is_empty() {
            unsafe { LLVMSetValueName2(self.value().0, c"label".as_ptr(), c"label".count_bytes()) };
        }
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
