//! Thin, copyable handles over LLVM's C API: the only unsafe code in the project.
//!
//! inkwell's typed values panic on some valid IR (metadata operands, tokens, range attributes),
//! so the core reads and writes IR through these handles. They carry no lifetime. In exchange
//! they never leave this crate, and each one is made from a live inkwell object and is dropped
//! before the call that received that object returns. Every `unsafe` block here relies on that,
//! and on the kind check that precedes it where the C function expects one kind of value.

mod assembly;
mod atomic;
mod attributes;
mod builder;
mod crash;
mod debug;
mod function;
mod imports;
mod inline;
mod instruction;
mod jit;
mod library;
mod link;
mod metadata;
mod module;
mod nesting;
mod pipeline;
mod read;
mod sibling;
mod spaces;
mod types;
mod value;
mod variables;

pub(crate) use atomic::Modification;
pub(crate) use attributes::{Attribute, MemoryEffects, Place};
pub(crate) use builder::{Builder, FastMath};
pub use crash::exit_on_crash;
pub(crate) use debug::{Location, Relocator};
pub(crate) use function::{Block, Function, demangle};
pub(crate) use inkwell::llvm_sys::{LLVMIntPredicate as IntPredicate, LLVMRealPredicate as RealPredicate};
pub(crate) use instruction::Op;
pub use jit::{Jit, JitOptions};
pub(crate) use library::sysroots;
pub use library::{Llvm, load_llvm};
pub(crate) use metadata::Metadata;
pub(crate) use module::Module;
pub use nesting::MAX_NESTING;
pub use read::{DEEP_STACK, MAX_INPUT_BYTES, parse_module};
pub(crate) use read::{clipped, with_excerpt};
pub(crate) use sibling::Sibling;
pub use types::Precision;
pub(crate) use types::{Type, TypeKind};
pub(crate) use value::{Value, ValueKind};
pub(crate) use variables::Described;

use std::ffi::{CStr, CString, c_char};

const UNNAMED: *const c_char = c"".as_ptr();

/// LLVM ends a C string at its first NUL, so the rest is dropped here too.
fn c_string(text: &str) -> CString {
    CString::new(text.split('\0').next().unwrap_or_default()).unwrap_or_default()
}

/// # Safety
/// `start` is null or points to `length` bytes.
unsafe fn borrowed_text(start: *const c_char, length: usize) -> String {
    if start.is_null() {
        return String::new();
    }
    String::from_utf8_lossy(unsafe { std::slice::from_raw_parts(start.cast(), length) }).into_owned()
}

/// # Safety
/// `message` is a C string that LLVM allocated for the caller.
unsafe fn owned_text(message: *mut c_char) -> String {
    unsafe {
        let text = CStr::from_ptr(message).to_string_lossy().into_owned();
        inkwell::llvm_sys::core::LLVMDisposeMessage(message);
        text
    }
}
