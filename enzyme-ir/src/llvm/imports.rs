//! Taking definitions from the bitcode of libraries that the program will be linked with.

use inkwell::llvm_sys::bit_reader::LLVMGetBitcodeModuleInContext2;
use inkwell::llvm_sys::comdat::LLVMSetComdat;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::debuginfo::LLVMStripModuleDebugInfo;
use inkwell::llvm_sys::linker::LLVMLinkModules2;
use inkwell::llvm_sys::{LLVMLinkage, LLVMVisibility};

use super::link::remember;
use super::{Function, Module, Place, UNNAMED, Value, ValueKind};

impl Module {
    /// Links a library's bitcode in. `adjust` sees it first, with no body read yet, and only the bodies
    /// that the linker takes are ever read.
    pub fn link_lazily(self, bitcode: &[u8], adjust: impl FnOnce(Module)) -> Result<(), String> {
        let (context, mut reason, mut library) = (self.context(), String::new(), std::ptr::null_mut());
        // The module owns the buffer, and linking consumes both.
        let failed = unsafe {
            let previous = (LLVMContextGetDiagnosticHandler(context), LLVMContextGetDiagnosticContext(context));
            LLVMContextSetDiagnosticHandler(context, Some(remember), (&raw mut reason).cast());
            let buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(bitcode.as_ptr().cast(), bitcode.len(), UNNAMED);
            let failed = LLVMGetBitcodeModuleInContext2(context, buffer, &mut library) != 0 || {
                adjust(Module(library));
                LLVMLinkModules2(self.0, library) != 0
            };
            LLVMContextSetDiagnosticHandler(context, previous.0, previous.1);
            failed
        };
        if failed { Err(reason) } else { Ok(()) }
    }

    pub fn aliases(self) -> impl Iterator<Item = Value> {
        let first = Value::nullable(unsafe { LLVMGetFirstGlobalAlias(self.0) });
        std::iter::successors(first, |alias| Value::nullable(unsafe { LLVMGetNextGlobalAlias(alias.0) }))
    }

    pub fn strip_debug_info(self) {
        unsafe { LLVMStripModuleDebugInfo(self.0) };
    }

    pub fn clear_assembly(self) {
        unsafe { LLVMSetModuleInlineAsm2(self.0, UNNAMED, 0) }
    }
}

/// These work on a function, a global variable or an alias.
impl Value {
    fn expect_symbol(self) {
        assert!(matches!(self.kind(), ValueKind::Function | ValueKind::Global | ValueKind::Alias));
    }

    pub fn is_definition(self) -> bool {
        self.expect_symbol();
        unsafe { LLVMIsDeclaration(self.0) == 0 }
    }

    /// Whether it has plain external linkage, and whether other libraries can see it too.
    pub fn exposure(self) -> (bool, bool) {
        self.expect_symbol();
        let is_external = unsafe { LLVMGetLinkage(self.0) } == LLVMLinkage::LLVMExternalLinkage;
        (is_external, is_external && unsafe { LLVMGetVisibility(self.0) } == LLVMVisibility::LLVMDefaultVisibility)
    }

    fn relink(self, linkage: LLVMLinkage) {
        self.expect_symbol();
        unsafe {
            if self.kind() != ValueKind::Alias {
                LLVMSetComdat(self.0, std::ptr::null_mut());
            }
            LLVMSetLinkage(self.0, linkage);
        }
    }

    pub fn internalise(self) {
        self.relink(LLVMLinkage::LLVMInternalLinkage);
    }

    /// The linker then takes this definition only if something uses it.
    pub fn offer(self) {
        self.relink(LLVMLinkage::LLVMLinkOnceODRLinkage);
    }

    /// The optimiser may then read this definition, but the program uses the one that the linker finds.
    pub fn define_elsewhere(self) {
        self.relink(LLVMLinkage::LLVMAvailableExternallyLinkage);
    }

    /// Turns a variable's definition into a declaration.
    pub fn drop_initializer(self) {
        assert!(self.kind() == ValueKind::Global);
        unsafe { LLVMSetInitializer(self.0, std::ptr::null_mut()) };
        self.relink(LLVMLinkage::LLVMExternalLinkage);
    }
}

impl Function {
    /// Puts a declaration in the place of this definition, which is gone afterwards.
    pub fn replace_by_declaration(self) {
        let (name, declaration) = (self.name(), self.module().add_function("", self.ty()));
        declaration.copy_calling_convention(self);
        let parameters = (0..self.parameters().len()).map(Place::Parameter);
        for place in [Place::Function, Place::Result].into_iter().chain(parameters) {
            let attributes = self.value().attributes(place);
            attributes.into_iter().for_each(|attribute| declaration.value().add_attribute(place, attribute));
        }
        self.value().replace_uses(declaration.value());
        self.erase();
        declaration.value().named(&name);
    }
}
