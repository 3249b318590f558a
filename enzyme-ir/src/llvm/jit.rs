//! Running a module in this process, through LLVM's ORC.

use std::ffi::{CStr, OsString, c_void};
use std::ptr::null_mut;
use std::sync::{Mutex, Once};

use inkwell::OptimizationLevel;
use inkwell::llvm_sys::bit_reader::LLVMParseBitcodeInContext2;
use inkwell::llvm_sys::bit_writer::LLVMWriteBitcodeToMemoryBuffer;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::error::{LLVMDisposeErrorMessage, LLVMErrorRef, LLVMGetErrorMessage};
use inkwell::llvm_sys::orc2::lljit::*;
use inkwell::llvm_sys::orc2::*;
use inkwell::llvm_sys::transforms::pass_builder::*;
use inkwell::targets::{CodeModel, InitializationConfig, RelocMode, Target, TargetMachine};

use super::read::{clipped, with_excerpt};
use super::{Module, Value, c_string};
use crate::error::{Diagnostic, Error, Problem};

/// Code generation turns intrinsics into calls of these libraries, which a Rust program may not have loaded.
#[cfg(target_os = "linux")]
const SUPPORT_LIBRARIES: &[&CStr] = &[c"libm.so.6", c"libgcc_s.so.1"];
#[cfg(not(target_os = "linux"))]
const SUPPORT_LIBRARIES: &[&CStr] = &[];

/// Where a [`Jit`] finds what its module only declares: first among the given symbols, then in
/// the given libraries in their order, then in the C and maths libraries and the rest of the process.
#[derive(Clone, Debug, Default)]
pub struct JitOptions {
    symbols: Vec<(String, usize)>,
    libraries: Vec<OsString>,
    optimize: bool,
}

impl JitOptions {
    /// Supplies a function or variable, such as `my_routine as *const ()`.
    #[must_use]
    pub fn symbol(mut self, name: &str, address: *const ()) -> JitOptions {
        self.symbols.push((name.to_owned(), address.expose_provenance()));
        self
    }

    /// Supplies a shared library, by path or by a name such as `libopenblas.so.0`. It stays loaded.
    #[must_use]
    pub fn library(mut self, path: impl Into<OsString>) -> JitOptions {
        self.libraries.push(path.into());
        self
    }

    /// Whether to optimise as `-O2` does. Without that, the code compiles faster and runs slower.
    #[must_use]
    pub fn optimize(mut self, optimize: bool) -> JitOptions {
        self.optimize = optimize;
        self
    }
}

/// The machine code of a module. Static constructors are not run.
#[derive(Debug)]
pub struct Jit {
    raw: LLVMOrcLLJITRef,
    /// ORC fails a lookup with "failed to materialize", and sends the cause here.
    reports: Box<Mutex<Vec<String>>>,
}

impl Jit {
    /// Compiles a copy of a module for this machine. A symbol that nothing supplies is an error.
    pub fn new(module: &inkwell::module::Module<'_>, options: &JitOptions) -> Result<Jit, Error> {
        let module = Module::from_inkwell(module);
        module.verify().map_err(|report| with_excerpt(failure("the module is not valid LLVM IR"), &report))?;
        let jit = Jit::start(options.optimize)?;
        jit.supply(module, options)?;
        jit.add(module, options.optimize)?;
        // The first lookup compiles and links the whole module.
        let is_exported = |function: &super::Function| function.has_body() && function.value().is_exported();
        module.functions().find(is_exported).map(|function| jit.address(&function.name())).transpose()?;
        Ok(jit)
    }

    /// The address of a function or variable that the module defines with external linkage.
    pub fn address(&self, name: &str) -> Result<*const (), Error> {
        let mut address = 0;
        self.check(unsafe { LLVMOrcLLJITLookup(self.raw, &mut address, c_string(name).as_ptr()) })?;
        Ok(std::ptr::with_exposed_provenance(address as usize))
    }

    /// A function of the module, as a pointer such as `unsafe extern "C" fn(f64) -> f64`.
    ///
    /// # Safety
    /// `F` is a function pointer that matches the function, and is not called after this `Jit` is
    /// dropped. LLVM's convention for a struct result agrees with C's only up to two members.
    pub unsafe fn function<F: Copy>(&self, name: &str) -> Result<F, Error> {
        const { assert!(size_of::<F>() == size_of::<usize>(), "`F` must be a function pointer") };
        Ok(unsafe { std::mem::transmute_copy(&self.address(name)?) })
    }

    fn start(optimize: bool) -> Result<Jit, Error> {
        let machine = std::mem::ManuallyDrop::new(host_machine(optimize)?);
        let mut raw = null_mut();
        // Each of these calls takes ownership of what the one before made.
        unsafe {
            let builder = LLVMOrcCreateLLJITBuilder();
            let target = LLVMOrcJITTargetMachineBuilderCreateFromTargetMachine(machine.as_mut_ptr());
            LLVMOrcLLJITBuilderSetJITTargetMachineBuilder(builder, target);
            if let Some(message) = message_of(LLVMOrcCreateLLJIT(&mut raw, builder)) {
                return Err(failure(&message).into());
            }
        }
        let jit = Jit { raw, reports: Box::default() };
        let reports = std::ptr::from_ref(&*jit.reports).cast_mut().cast();
        unsafe { LLVMOrcExecutionSessionSetErrorReporter(LLVMOrcLLJITGetExecutionSession(raw), record, reports) };
        Ok(jit)
    }

    fn supply(&self, module: Module, options: &JitOptions) -> Result<(), Error> {
        // A library is opened here and not by ORC, which would make its symbols visible to all others.
        let open = |path| unsafe { libloading::Library::new(path) }.map(std::mem::ManuallyDrop::new);
        let libraries: Vec<_> = options
            .libraries
            .iter()
            .map(open)
            .collect::<Result<_, _>>()
            .map_err(|error| failure(&error.to_string()))?;
        let find = |name: &str| {
            let given = options.symbols.iter().find(|(symbol, _)| symbol == name).map(|&(_, address)| address);
            let exported = |library: &libloading::Library| unsafe { library.get(name.as_bytes()) }.ok().map(|at| *at);
            given.or_else(|| libraries.iter().find_map(|library| exported(library)))
        };
        let functions = module.functions().filter(|function| !function.has_body()).map(|function| function.value());
        let declared = functions.chain(module.globals().filter(|global| global.initializer().is_none()));
        let pair = |name: &str, address: usize| LLVMOrcCSymbolMapPair {
            Name: unsafe { LLVMOrcLLJITMangleAndIntern(self.raw, c_string(name).as_ptr()) },
            Sym: LLVMJITEvaluatedSymbol {
                Address: address as u64,
                Flags: LLVMJITSymbolFlags {
                    GenericFlags: LLVMJITSymbolGenericFlags::LLVMJITSymbolGenericFlagsExported as u8,
                    TargetFlags: 0,
                },
            },
        };
        let mut pairs: Vec<_> = declared.map(Value::name).filter_map(|name| Some(pair(&name, find(&name)?))).collect();
        unsafe {
            let main = LLVMOrcLLJITGetMainJITDylib(self.raw);
            if !pairs.is_empty() {
                self.check(LLVMOrcJITDylibDefine(main, LLVMOrcAbsoluteSymbols(pairs.as_mut_ptr(), pairs.len())))?;
            }
            for library in SUPPORT_LIBRARIES {
                let (mut generator, prefix) = (null_mut(), LLVMOrcLLJITGetGlobalPrefix(self.raw));
                let path = library.as_ptr();
                let error =
                    LLVMOrcCreateDynamicLibrarySearchGeneratorForPath(&mut generator, path, prefix, None, null_mut());
                // Where one is missing, so are only the symbols that it would have supplied.
                if message_of(error).is_none() {
                    LLVMOrcJITDylibAddGenerator(main, generator);
                }
            }
        }
        Ok(())
    }

    /// ORC must own the module and its context, so it gets a copy by way of bitcode.
    fn add(&self, module: Module, optimize: bool) -> Result<(), Error> {
        let host = TargetMachine::get_default_triple().as_str().to_string_lossy().into_owned();
        let triple = module.triple();
        if !triple.is_empty() && triple.split('-').next() != host.split('-').next() {
            return Err(failure(&format!("the module is for {triple}, but this machine is {host}")).into());
        }
        let machine = optimize.then(|| host_machine(true)).transpose()?;
        unsafe {
            let (context, bitcode, mut copy) =
                (LLVMContextCreate(), LLVMWriteBitcodeToMemoryBuffer(module.0), null_mut());
            assert!(LLVMParseBitcodeInContext2(context, bitcode, &mut copy) == 0, "LLVM rejects its own bitcode");
            LLVMDisposeMemoryBuffer(bitcode);
            LLVMSetTarget(copy, LLVMOrcLLJITGetTripleString(self.raw));
            LLVMSetDataLayout(copy, LLVMOrcLLJITGetDataLayoutStr(self.raw));
            if let Some(machine) = machine {
                let options = LLVMCreatePassBuilderOptions();
                let error = LLVMRunPasses(copy, c"default<O2>".as_ptr(), machine.as_mut_ptr(), options);
                LLVMDisposePassBuilderOptions(options);
                assert!(error.is_null(), "LLVM rejects its default pipeline");
            }
            let shared = LLVMOrcCreateNewThreadSafeContextFromLLVMContext(context);
            let owned = LLVMOrcCreateNewThreadSafeModule(copy, shared);
            LLVMOrcDisposeThreadSafeContext(shared);
            self.check(LLVMOrcLLJITAddLLVMIRModule(self.raw, LLVMOrcLLJITGetMainJITDylib(self.raw), owned))
        }
    }

    fn check(&self, error: LLVMErrorRef) -> Result<(), Error> {
        let Some(message) = message_of(error) else { return Ok(()) };
        let cause = self.reports.lock().ok().and_then(|mut reports| reports.drain(..).next());
        Err(failure(&cause.unwrap_or(message)).into())
    }
}

impl Drop for Jit {
    fn drop(&mut self) {
        message_of(unsafe { LLVMOrcDisposeLLJIT(self.raw) });
    }
}

impl Value {
    fn is_exported(self) -> bool {
        unsafe { LLVMGetLinkage(self.0) == inkwell::llvm_sys::LLVMLinkage::LLVMExternalLinkage }
    }
}

fn host_machine(optimize: bool) -> Result<TargetMachine, Diagnostic> {
    static ONCE: Once = Once::new();
    // A failure shows below, as a target that is not found.
    ONCE.call_once(|| drop(Target::initialize_native(&InitializationConfig::default())));
    let triple = TargetMachine::get_default_triple();
    let target = Target::from_triple(&triple).map_err(|message| failure(&message.to_string()))?;
    let (cpu, features) = (TargetMachine::get_host_cpu_name(), TargetMachine::get_host_cpu_features());
    let level = if optimize { OptimizationLevel::Default } else { OptimizationLevel::None };
    target
        .create_target_machine(
            &triple,
            &cpu.to_string(),
            &features.to_string(),
            level,
            RelocMode::PIC,
            CodeModel::Small,
        )
        .ok_or_else(|| failure("LLVM has no code generator for this machine"))
}

fn failure(reason: &str) -> Diagnostic {
    Diagnostic::new(Problem::InvalidInput, format!("cannot run the module: {}", clipped(reason, 400)))
}

/// Consumes one of LLVM's errors, of which null is success.
fn message_of(error: LLVMErrorRef) -> Option<String> {
    (!error.is_null()).then(|| unsafe {
        let raw = LLVMGetErrorMessage(error);
        let message = CStr::from_ptr(raw).to_string_lossy().into_owned();
        LLVMDisposeErrorMessage(raw);
        message
    })
}

extern "C" fn record(reports: *mut c_void, error: LLVMErrorRef) {
    // This is the box of the `Jit`, which is dropped after the session that calls here.
    if let Ok(mut reports) = unsafe { &*reports.cast::<Mutex<Vec<String>>>() }.lock() {
        reports.extend(message_of(error));
    }
}
