//! Metadata on instructions and globals.

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::debuginfo::{LLVMMetadataReplaceAllUsesWith, LLVMTemporaryMDNode};

use super::{Module, Value, ValueKind, borrowed_text};

/// A node, a string or a constant, in the form of a value, which is how the C API reads them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Metadata(pub(super) Value);

impl Metadata {
    pub fn string(module: Module, text: &str) -> Metadata {
        let context = module.context();
        Metadata(Value(unsafe {
            LLVMMetadataAsValue(context, LLVMMDStringInContext2(context, text.as_ptr().cast(), text.len()))
        }))
    }

    pub fn constant(value: Value) -> Metadata {
        assert!(value.is_constant(), "{value} is no constant");
        Metadata(value)
    }

    /// As the argument of an intrinsic.
    pub fn value(self) -> Value {
        self.0
    }

    pub fn node(module: Module, operands: &[Metadata]) -> Metadata {
        let context = module.context();
        let mut raw: Vec<_> = operands.iter().map(|operand| unsafe { LLVMValueAsMetadata(operand.0.0) }).collect();
        Metadata(Value(unsafe {
            LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, raw.as_mut_ptr(), raw.len()))
        }))
    }

    /// A node that is its own first operand, and so equals no other: a scope, a domain or a loop.
    pub fn unique(module: Module, rest: &[Metadata]) -> Metadata {
        let context = module.context();
        unsafe {
            let placeholder = LLVMTemporaryMDNode(context, std::ptr::null_mut(), 0);
            let mut raw = vec![placeholder];
            raw.extend(rest.iter().map(|operand| LLVMValueAsMetadata(operand.0.0)));
            let node = LLVMMDNodeInContext2(context, raw.as_mut_ptr(), raw.len());
            LLVMMetadataReplaceAllUsesWith(placeholder, node);
            Metadata(Value(LLVMMetadataAsValue(context, node)))
        }
    }

    /// The operands of a node. Debug information has null ones.
    pub fn operands(self) -> Vec<Option<Metadata>> {
        if self.0.kind() != ValueKind::Metadata || unsafe { LLVMIsAMDNode(self.0.0) }.is_null() {
            return Vec::new();
        }
        let mut raw = vec![std::ptr::null_mut(); unsafe { LLVMGetMDNodeNumOperands(self.0.0) } as usize];
        unsafe { LLVMGetMDNodeOperands(self.0.0, raw.as_mut_ptr()) };
        raw.into_iter().map(|operand| Value::nullable(operand).map(Metadata)).collect()
    }

    pub fn operand(self, index: usize) -> Option<Metadata> {
        self.operands().get(index).copied().flatten()
    }

    pub fn as_string(self) -> Option<String> {
        self.0.as_metadata_string()
    }

    /// An operand that is a constant.
    pub fn as_value(self) -> Option<Value> {
        (self.0.kind() != ValueKind::Metadata).then_some(self.0)
    }
}

impl Value {
    fn metadata_kind(self, name: &str) -> u32 {
        unsafe { LLVMGetMDKindIDInContext(LLVMGetTypeContext(self.ty().0), name.as_ptr().cast(), name.len() as u32) }
    }

    pub fn as_metadata_string(self) -> Option<String> {
        let mut length = 0;
        let start = unsafe { LLVMGetMDString(self.0, &mut length) };
        (!start.is_null()).then(|| unsafe { borrowed_text(start, length as usize) })
    }

    /// The node that an instruction, a function or a global variable has under this name.
    pub fn metadata(self, name: &str) -> Option<Metadata> {
        let kind = self.metadata_kind(name);
        match self.kind() {
            ValueKind::Instruction => Value::nullable(unsafe { LLVMGetMetadata(self.0, kind) }).map(Metadata),
            ValueKind::Function | ValueKind::Global => unsafe {
                let mut count = 0;
                let entries = LLVMGlobalCopyAllMetadata(self.0, &mut count);
                let found = (0..count as u32).find(|&index| LLVMValueMetadataEntriesGetKind(entries, index) == kind);
                let node = found.map(|index| LLVMValueMetadataEntriesGetMetadata(entries, index));
                LLVMDisposeValueMetadataEntries(entries);
                node.map(|node| Metadata(Value(LLVMMetadataAsValue(LLVMGetTypeContext(self.ty().0), node))))
            },
            _ => None,
        }
    }

    /// Attaches an empty node to a global variable.
    pub fn tag_global(self, module: Module, name: &str) {
        assert!(self.kind() == ValueKind::Global, "{self} is no global variable");
        let node = unsafe { LLVMValueAsMetadata(Metadata::node(module, &[]).0.0) };
        unsafe { LLVMGlobalSetMetadata(self.0, self.metadata_kind(name), node) }
    }

    pub fn set_metadata(self, name: &str, node: Option<Metadata>) {
        self.expect_instruction();
        unsafe { LLVMSetMetadata(self.0, self.metadata_kind(name), node.map_or(std::ptr::null_mut(), |node| node.0.0)) }
    }

    /// Gives an instruction all the metadata of another, but for the source location.
    pub fn copy_metadata(self, from: Value) {
        [self, from].into_iter().for_each(Value::expect_instruction);
        let (mut count, context) = (0, self.function().module().context());
        unsafe {
            let entries = LLVMInstructionGetAllMetadataOtherThanDebugLoc(from.0, &mut count);
            for index in 0..count as u32 {
                let node = LLVMMetadataAsValue(context, LLVMValueMetadataEntriesGetMetadata(entries, index));
                LLVMSetMetadata(self.0, LLVMValueMetadataEntriesGetKind(entries, index), node);
            }
            LLVMDisposeValueMetadataEntries(entries);
        }
    }
}

impl Module {
    /// The names and versions of the compilers that made its parts.
    pub fn producers(self) -> Vec<String> {
        let name = c"llvm.ident".as_ptr();
        let mut raw = vec![std::ptr::null_mut(); unsafe { LLVMGetNamedMetadataNumOperands(self.0, name) } as usize];
        unsafe { LLVMGetNamedMetadataOperands(self.0, name, raw.as_mut_ptr()) };
        raw.into_iter().filter_map(|node| Metadata(Value(node)).operand(0)?.as_string()).collect()
    }

    /// Whether that compiler has made some of the module.
    pub fn has_code_from(self, compiler: &str) -> bool {
        self.producers().iter().any(|name| name.contains(compiler))
    }
}
