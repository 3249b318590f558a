//! Copyable handles over MLIR's C API: the only unsafe code of this crate.
//!
//! A handle is valid while its context lives and, for what belongs to an operation, until that is erased. None leaves
//! the crate, and none outlives the call that was lent the context.

mod attribute;
mod jit;
mod location;
mod operation;
mod types;

use std::ffi::c_void;

pub use attribute::Attribute;
use enzyme_rules::{Diagnostic, Error, Problem};
pub use jit::Jit;
pub use location::Location;
use melior::ir::Module;
use mlir_sys::*;
pub use operation::{Block, Operation, Owned, Value};
pub use types::{Type, TypeKind};

fn text(string: &str) -> MlirStringRef {
    MlirStringRef { data: string.as_ptr().cast(), length: string.len() }
}

/// The reference must be valid for as long as the result is used.
unsafe fn bytes<'a>(string: MlirStringRef) -> &'a [u8] {
    if string.length == 0 { &[] } else { unsafe { std::slice::from_raw_parts(string.data.cast(), string.length) } }
}

fn owned(string: MlirStringRef) -> String {
    // SAFETY: MLIR has just returned the reference.
    String::from_utf8_lossy(unsafe { bytes(string) }).into_owned()
}

/// Gathers what a function of MLIR prints through a callback.
fn printed_bytes(print: impl FnOnce(MlirStringCallback, *mut c_void)) -> Vec<u8> {
    unsafe extern "C" fn append(part: MlirStringRef, all: *mut c_void) {
        // SAFETY: `all` is the vector below, and the part is valid during the callback.
        unsafe { (*all.cast::<Vec<u8>>()).extend_from_slice(bytes(part)) }
    }
    let mut all = Vec::new();
    print(Some(append), (&raw mut all).cast());
    all
}

fn printed(print: impl FnOnce(MlirStringCallback, *mut c_void)) -> String {
    String::from_utf8_lossy(&printed_bytes(print)).into_owned()
}

#[derive(Clone, Copy)]
pub struct Context(MlirContext);

impl Context {
    pub fn of(context: &melior::Context) -> Context {
        Context(context.to_raw())
    }

    /// Loads the dialects in which derivatives are written.
    pub fn load_dialects(self) {
        unsafe {
            let registry = mlirDialectRegistryCreate();
            mlirRegisterAllDialects(registry);
            mlirContextAppendDialectRegistry(self.0, registry);
            mlirDialectRegistryDestroy(registry);
            for name in ["arith", "cf", "complex", "func", "math", "memref", "scf", "tensor", "vector"] {
                mlirContextGetOrLoadDialect(self.0, text(name));
            }
        }
    }

    pub fn is_registered(self, operation: &str) -> bool {
        unsafe { mlirContextIsRegisteredOperation(self.0, text(operation)) }
    }

    /// Runs something that MLIR may complain about. If it gives nothing, the complaints are the error.
    fn attempt<T>(self, problem: Problem, file: &str, work: impl FnOnce() -> Option<T>) -> Result<T, Error> {
        type Complaints = Vec<(String, Location)>;
        unsafe extern "C" fn gather(diagnostic: MlirDiagnostic, all: *mut c_void) -> MlirLogicalResult {
            // SAFETY: `all` is the vector below, and MLIR runs one handler at a time.
            unsafe {
                if mlirDiagnosticGetSeverity(diagnostic) == MlirDiagnosticSeverity_MlirDiagnosticError {
                    let message = printed(|callback, data| mlirDiagnosticPrint(diagnostic, callback, data));
                    (*all.cast::<Complaints>()).push((message, Location(mlirDiagnosticGetLocation(diagnostic))));
                }
            }
            MlirLogicalResult { value: 1 }
        }
        let mut all = Complaints::new();
        let handler = unsafe { mlirContextAttachDiagnosticHandler(self.0, Some(gather), (&raw mut all).cast(), None) };
        let outcome = work();
        unsafe { mlirContextDetachDiagnosticHandler(self.0, handler) };
        outcome.ok_or_else(|| {
            let describe = |(message, at): (String, Location)| at.in_file(file).diagnostic(problem, message);
            let silent = || enzyme_ir::shared::diagnostic(problem, "MLIR has failed without a message".to_owned());
            let diagnostics: Vec<Diagnostic> = all.into_iter().map(describe).collect();
            enzyme_ir::shared::error(diagnostics).unwrap_or_else(|| silent().into())
        })
    }
}

/// Reads text or bytecode, and verifies it. Locations without a file get the name `file`.
pub fn parse<'c>(context: &'c melior::Context, source: &[u8], file: &str) -> Result<Module<'c>, Error> {
    // The lexer reads one byte past the end.
    let terminated = [source, &[0]].concat();
    let source = MlirStringRef { data: terminated.as_ptr().cast(), length: source.len() };
    let parse = || unsafe { Module::from_option_raw(mlirModuleCreateParse(context.to_raw(), source)) };
    let module = Context::of(context).attempt(Problem::InvalidInput, file, parse)?;
    for operation in Operation::of(&module).nested() {
        unsafe { mlirOperationSetLocation(operation.0, operation.location().in_file(file).0) };
    }
    Ok(module)
}

/// A copy in the same context.
pub fn duplicate<'c>(module: &Module<'c>) -> Module<'c> {
    unsafe { Module::from_raw(mlirModuleFromOperation(mlirOperationClone(Operation::of(module).0))) }
}
