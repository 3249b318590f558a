//! Values in general, constants and global variables.

use std::fmt;

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::LLVMValueRef;
use inkwell::llvm_sys::{LLVMLinkage, LLVMValueKind::*};

use super::{Function, Type, borrowed_text, owned_text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ValueKind {
    Argument,
    Instruction,
    Block,
    Function,
    Global,
    Alias,
    /// A constant expression, which has an opcode and operands as an instruction has.
    Expression,
    /// Undef or poison.
    Undefined,
    Constant,
    InlineAsm,
    Metadata,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Value(pub(super) LLVMValueRef);

impl Value {
    pub(super) fn nullable(raw: LLVMValueRef) -> Option<Value> {
        (!raw.is_null()).then_some(Value(raw))
    }

    pub fn vector(lanes: &[Value]) -> Value {
        let mut raw = raw_values(lanes);
        Value(unsafe { LLVMConstVector(raw.as_mut_ptr(), raw.len() as u32) })
    }

    pub fn kind(self) -> ValueKind {
        match unsafe { LLVMGetValueKind(self.0) } {
            LLVMArgumentValueKind => ValueKind::Argument,
            LLVMInstructionValueKind => ValueKind::Instruction,
            LLVMBasicBlockValueKind => ValueKind::Block,
            LLVMFunctionValueKind => ValueKind::Function,
            LLVMGlobalVariableValueKind => ValueKind::Global,
            LLVMGlobalAliasValueKind => ValueKind::Alias,
            LLVMConstantExprValueKind => ValueKind::Expression,
            LLVMUndefValueValueKind | LLVMPoisonValueKind => ValueKind::Undefined,
            LLVMInlineAsmValueKind => ValueKind::InlineAsm,
            LLVMMetadataAsValueValueKind => ValueKind::Metadata,
            _ => ValueKind::Constant,
        }
    }

    pub fn is_instruction(self) -> bool {
        self.kind() == ValueKind::Instruction
    }

    /// Whether the value belongs to a function: an argument or an instruction.
    pub fn is_local(self) -> bool {
        matches!(self.kind(), ValueKind::Argument | ValueKind::Instruction)
    }

    pub fn is_constant(self) -> bool {
        unsafe { LLVMIsConstant(self.0) != 0 }
    }

    /// Whether it is a constant whose bits are all zero.
    pub fn is_zero(self) -> bool {
        unsafe { LLVMIsNull(self.0) != 0 }
    }

    pub fn ty(self) -> Type {
        Type(unsafe { LLVMTypeOf(self.0) })
    }

    pub fn name(self) -> String {
        let mut length = 0;
        unsafe { borrowed_text(LLVMGetValueName2(self.0, &mut length), length) }
    }

    /// Names a local or global value. Constants and void results keep having no name.
    pub fn named(self, name: &str) -> Value {
        if !self.ty().is_void() && (self.is_local() || matches!(self.kind(), ValueKind::Function | ValueKind::Global)) {
            unsafe { LLVMSetValueName2(self.0, name.as_ptr().cast(), name.len()) };
        }
        self
    }

    pub fn as_int(self) -> Option<i64> {
        let is_int = unsafe { !LLVMIsAConstantInt(self.0).is_null() };
        (is_int && self.ty().int_bits()? <= 64).then(|| unsafe { LLVMConstIntGetSExtValue(self.0) })
    }

    /// The last 64 bits of an integer constant of any width.
    pub fn low_word(self) -> Option<i64> {
        let is_wide = unsafe { !LLVMIsAConstantInt(self.0).is_null() } && self.ty().int_bits() > Some(64);
        let word = || unsafe { LLVMConstTrunc(self.0, LLVMInt64TypeInContext(LLVMGetTypeContext(self.ty().0))) };
        if is_wide { Value(word()) } else { self }.as_int()
    }

    /// A floating-point constant, or a vector of equal ones, if an `f64` holds it exactly.
    pub fn as_real(self) -> Option<f64> {
        if self.ty().precision().is_some() && self.ty().count() > 0 {
            let first = self.element(0)?;
            return (1..self.ty().count()).all(|lane| self.element(lane) == Some(first)).then(|| first.as_real())?;
        }
        let mut inexact = 0;
        let is_real = unsafe { !LLVMIsAConstantFP(self.0).is_null() };
        is_real.then(|| unsafe { LLVMConstRealGetDouble(self.0, &mut inexact) }).filter(|_| inexact == 0)
    }

    /// A member of a constant aggregate or vector.
    pub fn element(self, index: u64) -> Option<Value> {
        let valid = self.is_constant() && index < self.ty().count();
        valid.then(|| Value::nullable(unsafe { LLVMGetAggregateElement(self.0, index as u32) }))?
    }

    pub fn as_function(self) -> Option<Function> {
        (self.kind() == ValueKind::Function).then_some(Function(self.0))
    }

    /// The value that a chain of aliases stands for.
    pub fn unaliased(mut self) -> Value {
        while self.kind() == ValueKind::Alias {
            self = Value(unsafe { LLVMAliasGetAliasee(self.0) });
        }
        self
    }

    pub fn operand_count(self) -> usize {
        let is_user = unsafe { !LLVMIsAUser(self.0).is_null() };
        if is_user { unsafe { LLVMGetNumOperands(self.0) as usize } } else { 0 }
    }

    pub fn operand(self, index: usize) -> Value {
        assert!(index < self.operand_count(), "{self} has no operand {index}");
        Value(unsafe { LLVMGetOperand(self.0, index as u32) })
    }

    pub fn operands(self) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator {
        (0..self.operand_count()).map(move |index| Value(unsafe { LLVMGetOperand(self.0, index as u32) }))
    }

    pub fn set_operand(self, index: usize, value: Value) {
        assert!(self.is_instruction() && index < self.operand_count());
        unsafe { LLVMSetOperand(self.0, index as u32, value.0) }
    }

    /// One entry for each use. LLVM keeps no such list for plain constants.
    pub fn users(self) -> impl Iterator<Item = Value> {
        let listed = !matches!(self.kind(), ValueKind::Undefined | ValueKind::Metadata)
            && (self.kind() != ValueKind::Constant || self.operand_count() > 0);
        let first = listed.then(|| unsafe { LLVMGetFirstUse(self.0) }).filter(|raw| !raw.is_null());
        std::iter::successors(first, |&raw| Some(unsafe { LLVMGetNextUse(raw) }).filter(|raw| !raw.is_null()))
            .map(|raw| Value(unsafe { LLVMGetUser(raw) }))
    }

    pub fn is_used(self) -> bool {
        self.users().next().is_some()
    }

    pub fn replace_uses(self, with: Value) {
        assert!(self.ty() == with.ty(), "{self} cannot be replaced by {with}");
        unsafe { LLVMReplaceAllUsesWith(self.0, with.0) }
    }

    fn expect_global(self) {
        assert!(self.kind() == ValueKind::Global, "{self} is no global variable");
    }

    pub fn initializer(self) -> Option<Value> {
        self.expect_global();
        Value::nullable(unsafe { LLVMGetInitializer(self.0) })
    }

    pub fn set_initializer(self, initializer: Value) {
        assert!(self.global_type() == initializer.ty(), "{initializer} does not fit {self}");
        unsafe { LLVMSetInitializer(self.0, initializer.0) }
    }

    /// clang declares the C++ run time's own virtual tables, and its shared empty string, as variables, but they never change.
    pub fn is_read_only_global(self) -> bool {
        self.kind() == ValueKind::Global
            && (unsafe { LLVMIsGlobalConstant(self.0) != 0 }
                || ["_ZTV", "_ZNSs4_Rep20_S_empty_rep_storageE"].iter().any(|it| self.name().starts_with(it)))
    }

    pub fn is_thread_local(self) -> bool {
        self.kind() == ValueKind::Global && unsafe { LLVMIsThreadLocal(self.0) != 0 }
    }

    pub fn set_thread_local(self, thread_local: bool) {
        self.expect_global();
        unsafe { LLVMSetThreadLocal(self.0, thread_local.into()) }
    }

    /// The type of what a global variable holds.
    pub fn global_type(self) -> Type {
        self.expect_global();
        Type(unsafe { LLVMGlobalGetValueType(self.0) })
    }

    /// Whether a function or global variable is invisible to other modules.
    pub fn is_internal(self) -> bool {
        matches!(self.linkage(), LLVMLinkage::LLVMInternalLinkage | LLVMLinkage::LLVMPrivateLinkage)
    }

    /// Whether the linker may put another, different definition in its place.
    pub fn is_replaceable(self) -> bool {
        matches!(self.linkage(), LLVMLinkage::LLVMWeakAnyLinkage | LLVMLinkage::LLVMLinkOnceAnyLinkage)
    }

    fn linkage(self) -> LLVMLinkage {
        assert!(matches!(self.kind(), ValueKind::Global | ValueKind::Function | ValueKind::Alias));
        unsafe { LLVMGetLinkage(self.0) }
    }

    /// Lets the linker keep one of the equal definitions that several modules bring.
    pub fn make_shared(self) {
        self.linkage();
        unsafe { LLVMSetLinkage(self.0, LLVMLinkage::LLVMWeakODRLinkage) }
    }

    /// Deletes a function or a global variable. Whatever still refers to it gets poison.
    pub fn erase_symbol(self) {
        self.replace_uses(self.ty().poison());
        self.as_function().map_or_else(|| self.erase_global(), Function::erase);
    }

    pub fn erase_global(self) {
        self.expect_global();
        unsafe { LLVMDeleteGlobal(self.0) }
    }
}

pub(super) fn raw_values(values: &[Value]) -> Vec<LLVMValueRef> {
    values.iter().map(|value| value.0).collect()
}

impl fmt::Display for Value {
    /// Printing an instruction numbers its whole function, so this is for messages only.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(unsafe { owned_text(LLVMPrintValueToString(self.0)) }.trim())
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
