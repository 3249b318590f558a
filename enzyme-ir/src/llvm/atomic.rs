//! Atomic operations.

use inkwell::llvm_sys::LLVMAtomicOrdering::{self, *};
use inkwell::llvm_sys::LLVMAtomicRMWBinOp::*;
use inkwell::llvm_sys::core::*;

use super::{Builder, Op, Value};

/// What an `atomicrmw` does to a float.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Modification {
    Exchange,
    Add,
    Subtract,
    /// The intrinsic of this name, on the old value and the operand.
    Intrinsic(&'static str),
}

impl Value {
    /// None for the operations on integers.
    pub fn modification(self) -> Option<Modification> {
        assert!(self.is(Op::AtomicRmw), "{self} is no atomicrmw");
        Some(match unsafe { LLVMGetAtomicRMWBinOp(self.0) } {
            LLVMAtomicRMWBinOpXchg => Modification::Exchange,
            LLVMAtomicRMWBinOpFAdd => Modification::Add,
            LLVMAtomicRMWBinOpFSub => Modification::Subtract,
            LLVMAtomicRMWBinOpFMax => Modification::Intrinsic("llvm.maxnum"),
            LLVMAtomicRMWBinOpFMin => Modification::Intrinsic("llvm.minnum"),
            LLVMAtomicRMWBinOpFMaximum => Modification::Intrinsic("llvm.maximum"),
            LLVMAtomicRMWBinOpFMinimum => Modification::Intrinsic("llvm.minimum"),
            _ => return None,
        })
    }

    fn ordering(self) -> LLVMAtomicOrdering {
        match self.op() {
            Some(Op::Load | Op::Store | Op::AtomicRmw | Op::Fence) => unsafe { LLVMGetOrdering(self.0) },
            Some(Op::CmpXchg) => unsafe { LLVMGetCmpXchgSuccessOrdering(self.0) },
            _ => LLVMAtomicOrderingNotAtomic,
        }
    }

    pub fn is_atomic(self) -> bool {
        self.ordering() != LLVMAtomicOrderingNotAtomic
    }

    /// Whether it acquires or releases, and so can order the other accesses of two threads.
    pub fn orders_memory(self) -> bool {
        self.is_atomic() && !matches!(self.ordering(), LLVMAtomicOrderingUnordered | LLVMAtomicOrderingMonotonic)
    }

    /// Makes a load acquire, or a store release.
    pub fn synchronising(self) -> Value {
        assert!(self.is(Op::Load) || self.is(Op::Store), "{self} is no load or store");
        let ordering = if self.is(Op::Load) { LLVMAtomicOrderingAcquire } else { LLVMAtomicOrderingRelease };
        unsafe { LLVMSetOrdering(self.0, ordering) };
        self
    }

    /// Makes a load or store atomic, without ordering anything else.
    pub fn relaxed_atomic(self) -> Value {
        assert!(self.is(Op::Load) || self.is(Op::Store), "{self} is no load or store");
        unsafe { LLVMSetOrdering(self.0, LLVMAtomicOrderingUnordered) };
        self
    }

    pub fn volatile(self) -> Value {
        assert!(self.is(Op::Load) || self.is(Op::Store), "{self} is no load or store");
        unsafe { LLVMSetVolatile(self.0, 1) };
        self
    }
}

impl Builder {
    /// Adds to a float or an integer in memory, and gives the old value. It orders nothing else.
    pub fn add_atomically(&self, address: Value, term: Value) -> Value {
        let op = if term.ty().has_float() { LLVMAtomicRMWBinOpFAdd } else { LLVMAtomicRMWBinOpAdd };
        self.built(unsafe { LLVMBuildAtomicRMW(self.raw, op, address.0, term.0, LLVMAtomicOrderingMonotonic, 0) })
    }
}
