//! A module: its types, its data layout, its symbols, and passes over it.

use std::ffi::CStr;

use inkwell::llvm_sys::analysis::{LLVMVerifierFailureAction, LLVMVerifyFunction, LLVMVerifyModule};
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::error::{LLVMDisposeErrorMessage, LLVMErrorRef, LLVMGetErrorMessage};
use inkwell::llvm_sys::prelude::{LLVMContextRef, LLVMModuleRef};
use inkwell::llvm_sys::target::*;
use inkwell::llvm_sys::transforms::pass_builder::*;
use inkwell::llvm_sys::{LLVMLinkage, LLVMUnnamedAddr};

use super::{Function, Precision, Type, TypeKind, Value, c_string, owned_text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Module(pub(super) LLVMModuleRef);

impl Module {
    pub fn from_inkwell(module: &inkwell::module::Module<'_>) -> Module {
        Module(module.as_mut_ptr())
    }

    pub(super) fn context(self) -> LLVMContextRef {
        unsafe { LLVMGetModuleContext(self.0) }
    }

    /// The target triple; empty if the module names none.
    pub fn triple(self) -> String {
        unsafe { CStr::from_ptr(LLVMGetTarget(self.0)) }.to_string_lossy().into_owned()
    }

    pub fn name(self) -> String {
        let mut length = 0;
        unsafe { super::borrowed_text(LLVMGetModuleIdentifier(self.0, &mut length), length) }
    }

    pub fn void(self) -> Type {
        Type(unsafe { LLVMVoidTypeInContext(self.context()) })
    }

    pub fn int(self, bits: u32) -> Type {
        assert!((1..1 << 23).contains(&bits), "LLVM has no integer of {bits} bits");
        Type(unsafe { LLVMIntTypeInContext(self.context(), bits) })
    }

    pub fn pointer(self) -> Type {
        Type(unsafe { LLVMPointerTypeInContext(self.context(), 0) })
    }

    pub fn float(self, precision: Precision) -> Type {
        let make = match precision {
            Precision::Half => LLVMHalfTypeInContext,
            Precision::Brain => LLVMBFloatTypeInContext,
            Precision::Single => LLVMFloatTypeInContext,
            Precision::Double => LLVMDoubleTypeInContext,
            Precision::Extended => LLVMX86FP80TypeInContext,
            Precision::Quad => LLVMFP128TypeInContext,
        };
        Type(unsafe { make(self.context()) })
    }

    pub fn structure(self, members: &[Type]) -> Type {
        let mut raw: Vec<_> = members.iter().map(|ty| ty.0).collect();
        Type(unsafe { LLVMStructTypeInContext(self.context(), raw.as_mut_ptr(), raw.len() as u32, 0) })
    }

    /// The context keeps a type after the last use of it has gone.
    pub fn struct_named(self, name: &str) -> Option<Type> {
        let raw = unsafe { LLVMGetTypeByName2(self.context(), c_string(name).as_ptr()) };
        (!raw.is_null() && unsafe { LLVMIsOpaqueStruct(raw) } == 0).then_some(Type(raw))
    }

    fn layout(self) -> LLVMTargetDataRef {
        unsafe { LLVMGetModuleDataLayout(self.0) }
    }

    /// The distance between neighbours in an array; 0 for a type without a fixed size.
    pub fn size_of(self, ty: Type) -> u64 {
        if ty.is_sized() && !ty.is_unsupported() { unsafe { LLVMABISizeOfType(self.layout(), ty.0) } } else { 0 }
    }

    /// The bytes that a store writes.
    pub fn store_size(self, ty: Type) -> u64 {
        if ty.is_sized() && !ty.is_unsupported() { unsafe { LLVMStoreSizeOfType(self.layout(), ty.0) } } else { 0 }
    }

    pub fn align_of(self, ty: Type) -> u32 {
        if ty.is_sized() { unsafe { LLVMABIAlignmentOfType(self.layout(), ty.0) } } else { 1 }
    }

    /// Where a member of a struct, array or vector begins.
    pub fn offset_of(self, ty: Type, index: u64) -> u64 {
        let member = ty.member(index);
        match ty.kind() {
            TypeKind::Struct => unsafe { LLVMOffsetOfElement(self.layout(), ty.0, index as u32) },
            _ => index * self.size_of(member),
        }
    }

    pub fn is_little_endian_64_bit(self) -> bool {
        unsafe {
            LLVMByteOrder(self.layout()) == LLVMByteOrdering::LLVMLittleEndian && LLVMPointerSize(self.layout()) == 8
        }
    }

    pub fn functions(self) -> impl Iterator<Item = Function> {
        let first = Value::nullable(unsafe { LLVMGetFirstFunction(self.0) });
        std::iter::successors(first, |value| Value::nullable(unsafe { LLVMGetNextFunction(value.0) }))
            .map(|value| Function(value.0))
    }

    /// The functions and the global variables, each from the last to the first.
    pub fn newest_symbols(self) -> [impl Iterator<Item = Value>; 2] {
        let list = |last, previous: unsafe extern "C" fn(_) -> _| {
            std::iter::successors(Value::nullable(last), move |value| Value::nullable(unsafe { previous(value.0) }))
        };
        let lasts = unsafe { [LLVMGetLastFunction(self.0), LLVMGetLastGlobal(self.0)] };
        [list(lasts[0], LLVMGetPreviousFunction), list(lasts[1], LLVMGetPreviousGlobal)]
    }

    pub fn globals(self) -> impl Iterator<Item = Value> {
        let first = Value::nullable(unsafe { LLVMGetFirstGlobal(self.0) });
        std::iter::successors(first, |value| Value::nullable(unsafe { LLVMGetNextGlobal(value.0) }))
    }

    pub fn function(self, name: &str) -> Option<Function> {
        Value::nullable(unsafe { LLVMGetNamedFunction(self.0, c_string(name).as_ptr()) }).map(|value| Function(value.0))
    }

    pub fn global(self, name: &str) -> Option<Value> {
        Value::nullable(unsafe { LLVMGetNamedGlobal(self.0, c_string(name).as_ptr()) })
    }

    /// A new external function. LLVM adds a number to a name that is taken.
    pub fn add_function(self, name: &str, ty: Type) -> Function {
        ty.result();
        Function(unsafe { LLVMAddFunction(self.0, c_string(name).as_ptr(), ty.0) })
    }

    /// The function of this name, declared if need be. An existing one may have another type.
    pub fn declare(self, name: &str, ty: Type) -> Function {
        self.function(name).unwrap_or_else(|| self.add_function(name, ty))
    }

    /// `overloads` are the types in the intrinsic's full name, and must be as many as LLVM expects.
    pub fn intrinsic(self, name: &str, overloads: &[Type]) -> Option<Function> {
        let id = unsafe { LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len()) };
        let mut raw: Vec<_> = overloads.iter().map(|ty| ty.0).collect();
        (id != 0 && unsafe { LLVMIntrinsicIsOverloaded(id) != 0 } != raw.is_empty())
            .then(|| Function(unsafe { LLVMGetIntrinsicDeclaration(self.0, id, raw.as_mut_ptr(), raw.len()) }))
    }

    /// A new internal variable.
    pub fn add_global(self, name: &str, initializer: Value) -> Value {
        unsafe {
            let global = LLVMAddGlobal(self.0, initializer.ty().0, c_string(name).as_ptr());
            LLVMSetInitializer(global, initializer.0);
            LLVMSetLinkage(global, LLVMLinkage::LLVMInternalLinkage);
            Value(global)
        }
    }

    /// The address of a read-only copy of a constant.
    pub fn add_constant(self, name: &str, initializer: Value) -> Value {
        let global = self.add_global(name, initializer);
        unsafe {
            LLVMSetGlobalConstant(global.0, 1);
            LLVMSetLinkage(global.0, LLVMLinkage::LLVMPrivateLinkage);
            LLVMSetUnnamedAddress(global.0, LLVMUnnamedAddr::LLVMGlobalUnnamedAddr);
        }
        global
    }

    /// The address of a C string.
    pub fn add_string(self, text: &str) -> Value {
        let bytes = Value(unsafe { LLVMConstStringInContext2(self.context(), text.as_ptr().cast(), text.len(), 0) });
        self.add_constant("enzyme.text", bytes)
    }

    pub fn verify(self) -> Result<(), String> {
        let mut message = std::ptr::null_mut();
        let broken =
            unsafe { LLVMVerifyModule(self.0, LLVMVerifierFailureAction::LLVMReturnStatusAction, &mut message) };
        let text = unsafe { owned_text(message) };
        if broken == 0 { Ok(()) } else { Err(text) }
    }

    pub fn run_passes(self, passes: &str) {
        with_options(passes, |text, options| unsafe { LLVMRunPasses(self.0, text, std::ptr::null_mut(), options) });
    }
}

impl Function {
    pub fn run_passes(self, passes: &str) {
        with_options(passes, |text, options| unsafe {
            LLVMRunPassesOnFunction(self.0, text, std::ptr::null_mut(), options)
        });
    }

    pub fn is_valid(self) -> bool {
        unsafe { LLVMVerifyFunction(self.0, LLVMVerifierFailureAction::LLVMReturnStatusAction) == 0 }
    }
}

/// The pipelines are our own constants, so one that LLVM rejects is a broken invariant.
pub(super) fn with_options(
    passes: &str,
    run: impl FnOnce(*const std::ffi::c_char, LLVMPassBuilderOptionsRef) -> LLVMErrorRef,
) {
    unsafe {
        let options = LLVMCreatePassBuilderOptions();
        let error = run(c_string(passes).as_ptr(), options);
        LLVMDisposePassBuilderOptions(options);
        if !error.is_null() {
            let raw = LLVMGetErrorMessage(error);
            let message = CStr::from_ptr(raw).to_string_lossy().into_owned();
            LLVMDisposeErrorMessage(raw);
            panic!("LLVM rejects the pipeline `{passes}`: {message}");
        }
    }
}
