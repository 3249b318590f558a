//! Address spaces, and the targets that have them.

use inkwell::llvm_sys::LLVMLinkage;
use inkwell::llvm_sys::core::*;

use super::{Builder, Module, Op, Type, Value, c_string};

impl Type {
    /// 0, the generic space, also for what is no pointer.
    pub fn address_space(self) -> u32 {
        if self.is_pointer() { unsafe { LLVMGetPointerAddressSpace(self.0) } } else { 0 }
    }
}

impl Module {
    /// Whether its code runs on the threads of an NVIDIA GPU.
    pub fn is_device(self) -> bool {
        self.triple().starts_with("nvptx")
    }

    /// A new internal variable in this address space.
    pub fn add_global_in(self, space: u32, name: &str, initializer: Value) -> Value {
        unsafe {
            let global = LLVMAddGlobalInAddressSpace(self.0, initializer.ty().0, c_string(name).as_ptr(), space);
            LLVMSetInitializer(global, initializer.0);
            LLVMSetLinkage(global, LLVMLinkage::LLVMInternalLinkage);
            Value(global)
        }
    }
}

impl Builder {
    /// Pointers into two spaces become generic ones. Other values stay as they are.
    pub fn in_one_space(&self, first: Value, second: Value) -> (Value, Value) {
        let differ = first.ty() != second.ty() && first.ty().is_pointer() && second.ty().is_pointer();
        let generic = |value| if differ { self.cast(Op::AddrSpaceCast, value, self.module.pointer()) } else { value };
        (generic(first), generic(second))
    }
}
