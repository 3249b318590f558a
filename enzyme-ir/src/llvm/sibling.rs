//! A second module in the context of another, from which instructions can be copied.

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::debuginfo::LLVMStripModuleDebugInfo;
use inkwell::llvm_sys::ir_reader::LLVMParseIRInContext2;

use super::{Module, UNNAMED, owned_text};

pub(crate) struct Sibling(Module);

impl Sibling {
    /// The text is our own, so LLVM's rejecting it is a broken invariant.
    pub fn parse(other: Module, text: &'static str) -> Sibling {
        Sibling::load(other, text.as_bytes()).unwrap_or_else(|message| panic!("LLVM rejects built-in IR: {message}"))
    }

    /// One for the same target.
    pub(super) fn empty(other: Module) -> Sibling {
        unsafe {
            let module = LLVMModuleCreateWithNameInContext(UNNAMED, other.context());
            LLVMSetTarget(module, LLVMGetTarget(other.0));
            LLVMSetDataLayout(module, LLVMGetDataLayoutStr(other.0));
            Sibling(Module(module))
        }
    }

    /// Reads a library's bitcode, without its debug information.
    pub fn read(other: Module, bitcode: &[u8]) -> Option<Sibling> {
        Sibling::load(other, bitcode).ok().inspect(|sibling| _ = unsafe { LLVMStripModuleDebugInfo(sibling.0.0) })
    }

    fn load(other: Module, bytes: &[u8]) -> Result<Sibling, String> {
        let (mut module, mut message) = (std::ptr::null_mut(), std::ptr::null_mut());
        unsafe {
            // The copy has the NUL at its end on which the lexer relies.
            let buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(bytes.as_ptr().cast(), bytes.len(), UNNAMED);
            let failed = LLVMParseIRInContext2(other.context(), buffer, &mut module, &mut message) != 0;
            LLVMDisposeMemoryBuffer(buffer);
            if failed { Err(owned_text(message)) } else { Ok(Sibling(Module(module))) }
        }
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
