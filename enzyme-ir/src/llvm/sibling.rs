//! A second module in the context of another, from which instructions can be copied.

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::ir_reader::LLVMParseIRInContext2;

use super::{Module, UNNAMED, owned_text};

pub(crate) struct Sibling(Module);

impl Sibling {
    /// The text is our own, so LLVM's rejecting it is a broken invariant.
    pub fn parse(other: Module, text: &'static str) -> Sibling {
        let (mut module, mut message) = (std::ptr::null_mut(), std::ptr::null_mut());
        unsafe {
            // The copy has the NUL at its end on which the lexer relies.
            let buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(text.as_ptr().cast(), text.len(), UNNAMED);
            let failed = LLVMParseIRInContext2(other.context(), buffer, &mut module, &mut message) != 0;
            LLVMDisposeMemoryBuffer(buffer);
            assert!(!failed, "LLVM rejects built-in IR: {}", owned_text(message));
        }
        Sibling(Module(module))
    }

    /// Nothing in another module may refer to it when this is dropped.
    pub fn module(&self) -> Module {
        self.0
    }
}

impl Drop for Sibling {
    fn drop(&mut self) {
        unsafe { LLVMDisposeModule(self.0.0) }
    }
}
