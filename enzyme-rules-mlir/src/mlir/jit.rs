//! MLIR's execution engine, for functions of buffers.

use enzyme_rules::{Error, Problem};
use melior::ir::Module;
use mlir_sys::*;

use super::{Operation, text};

pub struct Jit(MlirExecutionEngine);

/// A `memref<?xf64>`.
#[repr(C)]
struct Descriptor {
    allocated: *mut f64,
    aligned: *mut f64,
    offset: i64,
    size: i64,
    stride: i64,
}

impl Jit {
    /// Compiles a module of the LLVM dialect, which may call the C library and the `functions`.
    pub fn new(module: &Module<'_>, functions: &[(String, *const ())]) -> Result<Jit, Error> {
        let context = Operation::of(module).context();
        context.attempt(Problem::Unsupported, "", || unsafe {
            mlirRegisterAllLLVMTranslations(context.0);
            let engine = mlirExecutionEngineCreate(module.to_raw(), 0, 0, std::ptr::null(), false, false);
            (!engine.ptr.is_null()).then(|| {
                for (name, address) in functions {
                    mlirExecutionEngineRegisterSymbol(engine, text(name), address.cast_mut().cast());
                }
                Jit(engine)
            })
        })
    }

    /// Calls a function of the kit, which takes one `memref<?xf64>` for each buffer and stays within them.
    pub fn call(&self, name: &str, buffers: Vec<&mut Vec<f64>>) -> Result<(), Error> {
        let describe = |buffer: &mut Vec<f64>| {
            let (start, size) = (buffer.as_mut_ptr(), buffer.len() as i64);
            Descriptor { allocated: start, aligned: start, offset: 0, size, stride: 1 }
        };
        let mut descriptors: Vec<_> = buffers.into_iter().map(describe).collect();
        let mut pointers: Vec<_> = descriptors.iter_mut().map(|descriptor| &raw mut *descriptor).collect();
        let mut arguments: Vec<_> = pointers.iter_mut().map(|pointer| (&raw mut *pointer).cast()).collect();
        if unsafe { mlirExecutionEngineInvokePacked(self.0, text(name), arguments.as_mut_ptr()) }.value != 0 {
            return Ok(());
        }
        let message = "the compiled code calls a function that cannot be found; supply it with `.function(..)`";
        Err(enzyme_ir::shared::diagnostic(Problem::Unsupported, message.to_owned()).into())
    }
}

impl Drop for Jit {
    fn drop(&mut self) {
        unsafe { mlirExecutionEngineDestroy(self.0) }
    }
}
