//! Functions and their blocks.

use inkwell::llvm_sys::LLVMLinkage;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::{LLVMBasicBlockRef, LLVMValueRef};
use inkwell::values::{AsValueRef, FunctionValue};

use super::{Module, Op, Type, Value, c_string};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Function(pub(super) LLVMValueRef);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Block(pub(super) LLVMBasicBlockRef);

impl Function {
    /// The attribute of a function of our own that messages call by the name of one of the user's.
    pub const STANDS_FOR: &str = "enzyme.stands_for";

    pub fn from_inkwell(function: FunctionValue<'_>) -> Function {
        Function(function.as_value_ref())
    }

    pub fn to_inkwell<'ctx>(self, owner: &inkwell::module::Module<'ctx>) -> FunctionValue<'ctx> {
        assert!(self.module() == Module::from_inkwell(owner), "the function is another module's");
        unsafe { FunctionValue::new(self.0) }.expect("a function handle is a function")
    }

    pub fn value(self) -> Value {
        Value(self.0)
    }

    pub fn name(self) -> String {
        self.value().name()
    }

    /// The name as its programmer wrote it, without a Rust hash.
    pub fn source_name(self) -> String {
        self.value()
            .string_attribute(super::Place::Function, Function::STANDS_FOR)
            .unwrap_or_else(|| demangle(&self.name()))
    }

    pub fn module(self) -> Module {
        Module(unsafe { LLVMGetGlobalParent(self.0) })
    }

    pub fn ty(self) -> Type {
        Type(unsafe { LLVMGlobalGetValueType(self.0) })
    }

    pub fn has_body(self) -> bool {
        unsafe { LLVMIsDeclaration(self.0) == 0 }
    }

    /// The name of an intrinsic without its type suffixes, such as `llvm.sin`.
    pub fn intrinsic_name(self) -> Option<String> {
        let id = unsafe { LLVMGetIntrinsicID(self.0) };
        if id == 0 {
            return None;
        }
        // LLVM will not give the base name of an overloaded intrinsic: it is the shortest prefix with this id.
        let name = self.name();
        let ends = name.match_indices('.').map(|(at, _)| at).chain([name.len()]);
        let mut prefixes = ends.skip(1).map(|end| &name[..end]);
        prefixes
            .find(|prefix| unsafe { LLVMLookupIntrinsicID(prefix.as_ptr().cast(), prefix.len()) } == id)
            .map(String::from)
    }

    pub fn parameters(self) -> Vec<Value> {
        unsafe { (0..LLVMCountParams(self.0)).map(|index| Value(LLVMGetParam(self.0, index))).collect() }
    }

    pub fn first_parameter(self) -> Value {
        Value::nullable(unsafe { LLVMGetFirstParam(self.0) }).expect("a function with parameters")
    }

    pub fn blocks(self) -> impl Iterator<Item = Block> {
        std::iter::successors(Block::nullable(unsafe { LLVMGetFirstBasicBlock(self.0) }), |block| {
            Block::nullable(unsafe { LLVMGetNextBasicBlock(block.0) })
        })
    }

    /// Collect them first if any is to be erased.
    pub fn instructions(self) -> impl Iterator<Item = Value> {
        self.blocks().flat_map(Block::instructions)
    }

    pub fn entry(self) -> Block {
        self.blocks().next().expect("a function with a body")
    }

    pub fn add_block(self, name: &str) -> Block {
        Block(unsafe { LLVMAppendBasicBlockInContext(self.module().context(), self.0, c_string(name).as_ptr()) })
    }

    /// Moves all blocks of another function to the end of this one.
    pub fn take_blocks(self, from: Function) {
        for block in from.blocks().collect::<Vec<_>>() {
            unsafe {
                LLVMRemoveBasicBlockFromParent(block.0);
                LLVMAppendExistingBasicBlock(self.0, block.0);
            }
        }
    }

    pub fn has_personality(self) -> bool {
        unsafe { LLVMHasPersonalityFn(self.0) != 0 }
    }

    pub fn personality(self) -> Option<Function> {
        self.has_personality().then(|| Value(unsafe { LLVMGetPersonalityFn(self.0) }).as_function())?
    }

    pub fn set_personality(self, routine: Function) {
        unsafe { LLVMSetPersonalityFn(self.0, routine.0) }
    }

    pub fn copy_personality(self, from: Function) {
        if from.has_personality() {
            unsafe { LLVMSetPersonalityFn(self.0, LLVMGetPersonalityFn(from.0)) }
        }
    }

    pub fn copy_calling_convention(self, from: Function) {
        unsafe { LLVMSetFunctionCallConv(self.0, LLVMGetFunctionCallConv(from.0)) }
    }

    pub fn shares_convention_with(self, call: Value) -> bool {
        call.is_call() && unsafe { LLVMGetFunctionCallConv(self.0) == LLVMGetInstructionCallConv(call.0) }
    }

    /// A declaration's debug information does not fit a definition.
    pub fn clear_metadata(self) {
        unsafe { LLVMGlobalClearMetadata(self.0) }
    }

    pub fn make_internal(self) {
        unsafe { LLVMSetLinkage(self.0, LLVMLinkage::LLVMInternalLinkage) }
    }

    pub fn make_external(self) {
        unsafe { LLVMSetLinkage(self.0, LLVMLinkage::LLVMExternalLinkage) }
    }

    /// Deletes the function. Whatever still refers to it gets poison.
    pub fn erase(self) {
        self.value().replace_uses(self.value().ty().poison());
        unsafe { LLVMDeleteFunction(self.0) }
    }
}

pub(crate) fn demangle(symbol: &str) -> String {
    if let Ok(rust) = rustc_demangle::try_demangle(symbol) {
        return format!("{rust:#}");
    }
    if let Some(fortran) = demangle_fortran(symbol) {
        return fortran;
    }
    let cpp = symbol.starts_with("_Z").then(|| cpp_demangle::Symbol::new(symbol).ok()).flatten();
    cpp.and_then(|cpp| cpp.demangle(&Default::default()).ok()).unwrap_or_else(|| symbol.to_owned())
}

/// flang writes names in lower case. A capital before each says what it is: a module, a submodule, a host, a procedure or a variable.
fn demangle_fortran(symbol: &str) -> Option<String> {
    if symbol == "_QQmain" {
        return Some("program".into());
    }
    let path = symbol.strip_prefix("_Q").filter(|path| path.starts_with(['M', 'F']))?;
    let names: Vec<&str> = path.split(['M', 'S', 'F', 'P', 'E']).filter(|name| !name.is_empty()).collect();
    (names.len() > 1 && !names.iter().any(|name| name.contains(char::is_uppercase))).then(|| names.join("::"))
}

impl Value {
    pub fn as_block(self) -> Block {
        assert!(self.kind() == super::ValueKind::Block, "{self} is no block");
        Block(unsafe { LLVMValueAsBasicBlock(self.0) })
    }
}

impl Block {
    fn nullable(raw: LLVMBasicBlockRef) -> Option<Block> {
        (!raw.is_null()).then_some(Block(raw))
    }

    pub fn value(self) -> Value {
        Value(unsafe { LLVMBasicBlockAsValue(self.0) })
    }

    pub fn name(self) -> String {
        self.value().name()
    }

    pub fn function(self) -> Function {
        Function(unsafe { LLVMGetBasicBlockParent(self.0) })
    }

    pub fn first(self) -> Option<Value> {
        Value::nullable(unsafe { LLVMGetFirstInstruction(self.0) })
    }

    pub fn instructions(self) -> impl Iterator<Item = Value> {
        std::iter::successors(self.first(), |instruction| instruction.next()).inspect(|it| prefetch_beyond(it.0))
    }

    pub fn phis(self) -> impl Iterator<Item = Value> {
        self.instructions().take_while(|instruction| instruction.is(Op::Phi))
    }

    /// The first instruction before which ordinary code may stand.
    pub fn first_ordinary(self) -> Option<Value> {
        self.instructions().find(|instruction| !matches!(instruction.op(), Some(Op::Phi | Op::LandingPad)))
    }

    pub fn terminator(self) -> Option<Value> {
        Value::nullable(unsafe { LLVMGetBasicBlockTerminator(self.0) })
    }

    pub fn successors(self) -> Vec<Block> {
        self.terminator().map(Value::successors).unwrap_or_default()
    }
}

/// A function's instructions lie mostly in rising order, but too unevenly for the processor to read ahead.
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
fn prefetch_beyond<T>(object: *mut T) {
    #[cfg(target_arch = "x86_64")]
    for distance in (2048..2048 + 256).step_by(64) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // A prefetch is only a hint, and may name any address.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(object.wrapping_byte_add(distance).cast()) }
    }
}
