//! Reading a module from text or bitcode that may be anything at all.

use std::sync::Once;

use inkwell::context::Context;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::debuginfo::*;
use inkwell::llvm_sys::ir_reader::LLVMParseIRInContext2;
use inkwell::llvm_sys::prelude::{LLVMContextRef, LLVMModuleRef};
use inkwell::llvm_sys::support::LLVMParseCommandLineOptions;

use super::nesting::{self, MAX_NESTING};
use super::{Module, c_string, owned_text};
use crate::error::{Diagnostic, Error, Problem};

/// The size of the largest module that is read: 512 MiB.
pub const MAX_INPUT_BYTES: usize = 512 << 20;

/// LLVM follows chains of metadata by recursion. Pages that it does not touch cost nothing.
pub const DEEP_STACK: usize = 512 << 20;

/// Reads and verifies a module. `name` stands for it in messages.
///
/// Text may have CRLF line ends and a byte-order mark. Input larger than [`MAX_INPUT_BYTES`], or
/// text nested deeper than [`MAX_NESTING`], is refused. Invalid debug information is dropped, as
/// LLVM's own tools drop it. LLVM's reader trusts bitcode more than text, and may crash on a file
/// that is damaged in the middle; the command line reports that as an error.
pub fn parse_module<'ctx>(
    context: &'ctx Context,
    bytes: &[u8],
    name: &str,
) -> Result<inkwell::module::Module<'ctx>, Error> {
    let bytes = screen(bytes, name)?;
    keep_verifier_from_aborting();
    let context = Lent(context.raw());
    let parsed = std::thread::scope(|scope| {
        let reader = std::thread::Builder::new().stack_size(DEEP_STACK).spawn_scoped(scope, move || {
            let context = context;
            parse_and_verify(context.0, bytes, name).map(Lent)
        });
        match reader {
            Ok(reader) => reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(error) => Err(invalid(format!("cannot start a thread to read {name}: {error}"))),
        }
    })?;
    // The module is new, and belongs to `context`.
    Ok(unsafe { inkwell::module::Module::new(parsed.0) })
}

/// A pointer that passes between two threads of which one waits for the other.
struct Lent<T>(*mut T);

unsafe impl<T> Send for Lent<T> {}

fn invalid(message: String) -> Diagnostic {
    Diagnostic::new(Problem::InvalidInput, message)
}

const HOW_TO_GET_IR: &str = "make IR with `clang-22 -S -emit-llvm FILE -o FILE.ll`";

fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(b"BC\xC0\xDE") || bytes.starts_with(b"\xDE\xC0\x17\x0B")
}

/// The bytes for LLVM, unless they are of a kind that it must not see or would describe badly.
fn screen<'a>(bytes: &'a [u8], name: &str) -> Result<&'a [u8], Diagnostic> {
    if bytes.len() > MAX_INPUT_BYTES {
        return Err(invalid(format!("{name} is larger than the limit of {} MiB", MAX_INPUT_BYTES >> 20)));
    }
    if is_bitcode(bytes) {
        return Ok(bytes);
    }
    let text = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes);
    if text.trim_ascii().is_empty() {
        return Err(invalid(format!("{name} is empty")));
    }
    if text.starts_with(b"\xFF\xFE") || text.starts_with(b"\xFE\xFF") {
        return Err(invalid(format!("{name} is encoded as UTF-16")).help("save it as UTF-8"));
    }
    if text.contains(&0) {
        return Err(invalid(format!("{name} is a binary file, but not LLVM bitcode")).help(HOW_TO_GET_IR));
    }
    match nesting::first_line_too_deep(text) {
        Some(line) => Err(invalid(format!("{name}:{line}: nested deeper than the limit of {MAX_NESTING}"))),
        None => Ok(text),
    }
}

/// LLVM's readers verify a module that has debug information, and abort if it is invalid.
/// This option leaves that step to `verify`. Through the C API an unknown option is ignored.
fn keep_verifier_from_aborting() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let words = [c"enzyme-rules".as_ptr(), c"-disable-auto-upgrade-debug-info".as_ptr()];
        unsafe { LLVMParseCommandLineOptions(2, words.as_ptr(), c"".as_ptr()) }
    });
}

fn parse_and_verify(context: LLVMContextRef, bytes: &[u8], name: &str) -> Result<LLVMModuleRef, Diagnostic> {
    let (mut module, mut message) = (std::ptr::null_mut(), std::ptr::null_mut());
    unsafe {
        // The copy has the NUL at its end on which the lexer relies.
        let buffer =
            LLVMCreateMemoryBufferWithMemoryRangeCopy(bytes.as_ptr().cast(), bytes.len(), c_string(name).as_ptr());
        let failed = LLVMParseIRInContext2(context, buffer, &mut module, &mut message) != 0;
        LLVMDisposeMemoryBuffer(buffer);
        if failed {
            return Err(unreadable(&owned_text(message), name, is_bitcode(bytes)));
        }
    }
    verify(Module(module)).map(|()| module).map_err(|report| {
        unsafe { LLVMDisposeModule(module) };
        with_excerpt(invalid(format!("{name} is not valid LLVM IR")), &report)
    })
}

fn verify(module: Module) -> Result<(), String> {
    let is_current = unsafe { LLVMGetModuleDebugMetadataVersion(module.0) == LLVMDebugMetadataVersion() };
    if is_current && module.verify().is_ok() {
        return Ok(());
    }
    unsafe { LLVMStripModuleDebugInfo(module.0) };
    module.verify()
}

fn unreadable(report: &str, name: &str, is_bitcode: bool) -> Diagnostic {
    let mut lines = report.lines();
    let first = clipped(&lines.next().unwrap_or_default().replacen("error: ", "", 1), 300 + name.len());
    if is_bitcode {
        return invalid(first).help("the bitcode is damaged, or comes from an LLVM newer than 22");
    }
    let mut diagnostic = invalid(first.clone());
    diagnostic.notes.extend(lines.next().map(|source| clipped(source.trim(), 160)));
    if first.ends_with("expected top-level entity") { diagnostic.help(HOW_TO_GET_IR) } else { diagnostic }
}

/// Adds the start of one of the verifier's reports, which may print whole functions.
pub(crate) fn with_excerpt(mut diagnostic: Diagnostic, report: &str) -> Diagnostic {
    diagnostic.notes.extend(report.lines().take(3).map(|line| clipped(line.trim(), 200)));
    diagnostic
}

/// At most `limit` characters of a text, none of which controls a terminal.
pub(crate) fn clipped(text: &str, limit: usize) -> String {
    let mut shown: String = text.chars().take(limit).map(|each| if each.is_control() { ' ' } else { each }).collect();
    if text.chars().nth(limit).is_some() {
        shown.push_str("...");
    }
    shown
}
