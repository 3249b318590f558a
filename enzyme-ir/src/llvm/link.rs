//! Linking IR that is given as text into a module.

use std::ffi::c_void;

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::ir_reader::LLVMParseIRInContext2;
use inkwell::llvm_sys::linker::LLVMLinkModules2;
use inkwell::llvm_sys::prelude::LLVMDiagnosticInfoRef;

use super::{Module, UNNAMED, owned_text};

/// Without a handler, LLVM ends the process at an error.
pub(super) extern "C" fn remember(info: LLVMDiagnosticInfoRef, message: *mut c_void) {
    // The caller passes a string that outlives the linking.
    unsafe { *message.cast::<String>() = owned_text(LLVMGetDiagInfoDescription(info)) }
}

impl Module {
    /// The text takes on this module's target. Handles of declarations that it defines become invalid.
    pub fn link_text(self, text: &str) -> Result<(), String> {
        let (context, mut other, mut message) = (self.context(), std::ptr::null_mut(), std::ptr::null_mut());
        unsafe {
            // LLVM reads text only into a context that keeps names, which clang's does not.
            let discarded_names = LLVMContextShouldDiscardValueNames(context);
            LLVMContextSetDiscardValueNames(context, 0);
            let buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(text.as_ptr().cast(), text.len(), UNNAMED);
            let failed = LLVMParseIRInContext2(context, buffer, &mut other, &mut message) != 0;
            LLVMDisposeMemoryBuffer(buffer);
            LLVMContextSetDiscardValueNames(context, discarded_names);
            if failed {
                return Err(owned_text(message));
            }
            if let Err(report) = Module(other).verify() {
                LLVMDisposeModule(other);
                return Err(report);
            }
            LLVMSetTarget(other, LLVMGetTarget(self.0));
            LLVMSetDataLayout(other, LLVMGetDataLayoutStr(self.0));
            let (handler, state) = (LLVMContextGetDiagnosticHandler(context), LLVMContextGetDiagnosticContext(context));
            let mut reason = String::new();
            LLVMContextSetDiagnosticHandler(context, Some(remember), (&raw mut reason).cast());
            let failed = LLVMLinkModules2(self.0, other) != 0;
            LLVMContextSetDiagnosticHandler(context, handler, state);
            if failed { Err(reason) } else { Ok(()) }
        }
    }
}
