//! Building instructions. The builder folds constants, so a result need not be an instruction.

use std::cell::{Cell, RefCell};
use std::ops::{BitAnd, BitOr};

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::{LLVMBuilderRef, LLVMValueRef};
use inkwell::llvm_sys::{LLVMAtomicOrdering, LLVMAtomicRMWBinOp};

use super::value::raw_values;
use super::{Block, Function, IntPredicate, Location, Module, Op, RealPredicate, Type, TypeKind, UNNAMED, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct FastMath(pub(super) u32);

impl FastMath {
    pub const STRICT: Self = Self(0);
    pub const REASSOCIATE: Self = Self(1);
    pub const NO_SIGNED_ZEROS: Self = Self(1 << 3);
    pub const RECIPROCAL: Self = Self(1 << 4);
    pub const CONTRACT: Self = Self(1 << 5);
    /// Every flag but the two that rule out NaNs and infinities.
    pub const KEEPING_SPECIAL_VALUES: Self = Self(0b111_1001);
}

impl BitOr for FastMath {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for FastMath {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

pub(crate) struct Builder {
    pub(super) raw: LLVMBuilderRef,
    pub module: Module,
    location: Cell<Option<Location>>,
    created: RefCell<Vec<Value>>,
}

impl Drop for Builder {
    fn drop(&mut self) {
        unsafe { LLVMDisposeBuilder(self.raw) }
    }
}

impl Builder {
    pub fn new(module: Module) -> Builder {
        let raw = unsafe { LLVMCreateBuilderInContext(module.context()) };
        Builder { raw, module, location: Cell::new(None), created: RefCell::default() }
    }

    pub fn at_end(&self, block: Block) -> &Self {
        unsafe { LLVMPositionBuilderAtEnd(self.raw, block.0) };
        self
    }

    /// Also takes over the instruction's location.
    pub fn before(&self, instruction: Value) -> &Self {
        instruction.expect_instruction();
        unsafe { LLVMPositionBuilderBeforeInstrAndDbgRecords(self.raw, instruction.0) };
        self.set_location(instruction.location());
        self
    }

    /// Before the block's terminator, if it has one yet.
    pub fn at_exit(&self, block: Block) -> &Self {
        block.terminator().map_or_else(|| self.at_end(block), |terminator| self.before(terminator))
    }

    pub fn set_location(&self, location: Option<Location>) {
        self.location.set(location);
    }

    pub fn block(&self) -> Block {
        let raw = unsafe { LLVMGetInsertBlock(self.raw) };
        assert!(!raw.is_null(), "the builder has no position");
        Block(raw)
    }

    pub fn function(&self) -> Function {
        self.block().function()
    }

    /// The instructions built since the last call, in order.
    pub fn take_created(&self) -> Vec<Value> {
        self.created.take()
    }

    pub(super) fn built(&self, raw: LLVMValueRef) -> Value {
        let value = Value(raw);
        if value.is_instruction() {
            value.set_location(self.location.get());
            self.created.borrow_mut().push(value);
        }
        value
    }

    /// Inserts an instruction that is in no block.
    pub fn insert(&self, instruction: Value) -> Value {
        instruction.expect_instruction();
        unsafe { LLVMInsertIntoBuilder(self.raw, instruction.0) };
        self.built(instruction.0)
    }

    pub fn i64(&self, value: i64) -> Value {
        self.module.int(64).int(value)
    }

    pub fn i32(&self, value: i64) -> Value {
        self.module.int(32).int(value)
    }

    pub fn bool(&self, value: bool) -> Value {
        self.module.int(1).int(value.into())
    }

    pub fn binary(&self, op: Op, left: Value, right: Value) -> Value {
        assert!(left.ty() == right.ty(), "{} of {left} and {right}", op.name());
        self.built(unsafe { LLVMBuildBinOp(self.raw, op.raw(), left.0, right.0, UNNAMED) })
    }

    pub fn add(&self, left: Value, right: Value) -> Value {
        self.binary(Op::Add, left, right)
    }

    pub fn sub(&self, left: Value, right: Value) -> Value {
        self.binary(Op::Sub, left, right)
    }

    pub fn mul(&self, left: Value, right: Value) -> Value {
        self.binary(Op::Mul, left, right)
    }

    /// A sum that cannot overflow as a signed number.
    pub fn add_exact(&self, left: Value, right: Value) -> Value {
        assert!(left.ty() == right.ty());
        self.built(unsafe { LLVMBuildNSWAdd(self.raw, left.0, right.0, UNNAMED) })
    }

    pub fn fneg(&self, value: Value) -> Value {
        self.built(unsafe { LLVMBuildFNeg(self.raw, value.0, UNNAMED) })
    }

    pub fn not(&self, value: Value) -> Value {
        self.binary(Op::Xor, value, value.ty().int(-1))
    }

    pub fn icmp(&self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        let (left, right) = self.in_one_space(left, right);
        assert!(left.ty() == right.ty(), "icmp of {left} and {right}");
        self.built(unsafe { LLVMBuildICmp(self.raw, predicate, left.0, right.0, UNNAMED) })
    }

    pub fn equal(&self, left: Value, right: Value) -> Value {
        self.icmp(IntPredicate::LLVMIntEQ, left, right)
    }

    pub fn unequal(&self, left: Value, right: Value) -> Value {
        self.icmp(IntPredicate::LLVMIntNE, left, right)
    }

    pub fn fcmp(&self, predicate: RealPredicate, left: Value, right: Value) -> Value {
        assert!(left.ty() == right.ty(), "fcmp of {left} and {right}");
        self.built(unsafe { LLVMBuildFCmp(self.raw, predicate, left.0, right.0, UNNAMED) })
    }

    pub fn select(&self, condition: Value, yes: Value, no: Value) -> Value {
        let (yes, no) = self.in_one_space(yes, no);
        assert!(yes.ty() == no.ty(), "select of {yes} and {no}");
        match condition.as_int() {
            Some(0) => no,
            Some(_) => yes,
            None if yes == no => yes,
            None => self.built(unsafe { LLVMBuildSelect(self.raw, condition.0, yes.0, no.0, UNNAMED) }),
        }
    }

    pub fn cast(&self, op: Op, value: Value, to: Type) -> Value {
        if value.ty() == to {
            value
        } else {
            self.built(unsafe { LLVMBuildCast(self.raw, op.raw(), value.0, to.0, UNNAMED) })
        }
    }

    /// Widens or narrows an integer.
    pub fn resize(&self, value: Value, to: Type, signed: bool) -> Value {
        let wider = to.scalar().int_bits() > value.ty().scalar().int_bits();
        self.cast(
            if !wider {
                Op::Trunc
            } else if signed {
                Op::SExt
            } else {
                Op::ZExt
            },
            value,
            to,
        )
    }

    pub fn freeze(&self, value: Value) -> Value {
        self.built(unsafe { LLVMBuildFreeze(self.raw, value.0, UNNAMED) })
    }

    pub fn phi(&self, ty: Type) -> Value {
        self.built(unsafe { LLVMBuildPhi(self.raw, ty.0, UNNAMED) })
    }

    /// A member of a struct or array, or a lane of a vector.
    pub fn extract(&self, from: Value, index: u64) -> Value {
        assert!(index < from.ty().count(), "{from} has no member {index}");
        match from.ty().kind() {
            TypeKind::Vector => self.extract_lane(from, self.i64(index as i64)),
            _ => self.built(unsafe { LLVMBuildExtractValue(self.raw, from.0, index as u32, UNNAMED) }),
        }
    }

    pub fn replace(&self, whole: Value, index: u64, member: Value) -> Value {
        assert!(index < whole.ty().count() && whole.ty().member(index) == member.ty(), "{member} does not fit {whole}");
        match whole.ty().kind() {
            TypeKind::Vector => self.replace_lane(whole, self.i64(index as i64), member),
            _ => self.built(unsafe { LLVMBuildInsertValue(self.raw, whole.0, member.0, index as u32, UNNAMED) }),
        }
    }

    pub fn extract_lane(&self, vector: Value, lane: Value) -> Value {
        self.built(unsafe { LLVMBuildExtractElement(self.raw, vector.0, lane.0, UNNAMED) })
    }

    pub fn replace_lane(&self, vector: Value, lane: Value, member: Value) -> Value {
        self.built(unsafe { LLVMBuildInsertElement(self.raw, vector.0, member.0, lane.0, UNNAMED) })
    }

    pub fn shuffle(&self, first: Value, second: Value, lanes: &[u32]) -> Value {
        let mask = Value::vector(&lanes.iter().map(|&lane| self.i32(lane.into())).collect::<Vec<_>>());
        self.built(unsafe { LLVMBuildShuffleVector(self.raw, first.0, second.0, mask.0, UNNAMED) })
    }

    /// A struct, array or vector from all of its members.
    pub fn assemble(&self, ty: Type, members: &[Value]) -> Value {
        members.iter().zip(0..).fold(ty.poison(), |whole, (&member, index)| self.replace(whole, index, member))
    }

    /// A stack slot in the entry block, wherever the builder stands.
    pub fn slot(&self, ty: Type) -> Value {
        let (entry, other) = (self.function().entry(), Builder::new(self.module));
        entry.first().map_or_else(|| other.at_end(entry), |first| other.before(first));
        Value(unsafe { LLVMBuildAlloca(other.raw, ty.0, UNNAMED) })
    }

    /// Stack memory that is taken where the builder stands.
    pub fn array_on_stack(&self, ty: Type, count: Value) -> Value {
        self.built(unsafe { LLVMBuildArrayAlloca(self.raw, ty.0, count.0, UNNAMED) })
    }

    pub fn load(&self, ty: Type, address: Value) -> Value {
        assert!(address.ty().is_pointer() && ty.is_sized(), "load of {ty} from {address}");
        self.built(unsafe { LLVMBuildLoad2(self.raw, ty.0, address.0, UNNAMED) })
    }

    pub fn store(&self, value: Value, address: Value) -> Value {
        assert!(address.ty().is_pointer() && value.ty().is_sized(), "store of {value} to {address}");
        self.built(unsafe { LLVMBuildStore(self.raw, value.0, address.0) })
    }

    /// Swaps a value into memory, as one sequentially consistent step, and gives the old one.
    pub fn exchange(&self, address: Value, value: Value) -> Value {
        let (op, order) =
            (LLVMAtomicRMWBinOp::LLVMAtomicRMWBinOpXchg, LLVMAtomicOrdering::LLVMAtomicOrderingSequentiallyConsistent);
        self.built(unsafe { LLVMBuildAtomicRMW(self.raw, op, address.0, value.0, order, 0) })
    }

    /// The address of element `index` of an array of `ty`, which must lie in the same allocation.
    pub fn index(&self, ty: Type, base: Value, mut index: Value) -> Value {
        self.built(unsafe { LLVMBuildInBoundsGEP2(self.raw, ty.0, base.0, &mut index.0, 1, UNNAMED) })
    }

    /// `base` plus a number of bytes, with no promise about where that is.
    pub fn offset(&self, base: Value, mut bytes: Value) -> Value {
        if bytes.is_zero() {
            return base;
        }
        self.built(unsafe { LLVMBuildGEP2(self.raw, self.module.int(8).0, base.0, &mut bytes.0, 1, UNNAMED) })
    }

    pub fn call(&self, callee: Function, arguments: &[Value]) -> Value {
        self.call_as(callee.ty(), callee.value(), arguments)
    }

    /// Calls through a pointer, or calls a function as if it had this type.
    pub fn call_as(&self, ty: Type, callee: Value, arguments: &[Value]) -> Value {
        let mut raw = raw_values(arguments);
        let call = self
            .built(unsafe { LLVMBuildCall2(self.raw, ty.0, callee.0, raw.as_mut_ptr(), raw.len() as u32, UNNAMED) });
        with_convention_of(callee, call)
    }

    /// Calls a symbol of the C library or the like, declaring it if need be.
    pub fn call_symbol(&self, name: &str, result: Type, arguments: &[Value]) -> Value {
        let ty = result.function(&arguments.iter().map(|argument| argument.ty()).collect::<Vec<_>>());
        self.call_as(ty, self.module.declare(name, ty).value(), arguments)
    }

    pub fn call_intrinsic(&self, name: &str, overloads: &[Type], arguments: &[Value]) -> Value {
        self.call(self.module.intrinsic(name, overloads).unwrap_or_else(|| panic!("LLVM has no {name}")), arguments)
    }

    pub fn invoke(&self, callee: Function, arguments: &[Value], normal: Block, unwind: Block) -> Value {
        let mut raw = raw_values(arguments);
        let (start, count) = (raw.as_mut_ptr(), raw.len() as u32);
        let call = self.built(unsafe {
            LLVMBuildInvoke2(self.raw, callee.ty().0, callee.0, start, count, normal.0, unwind.0, UNNAMED)
        });
        with_convention_of(callee.value(), call)
    }

    pub fn clear(&self, address: Value, bytes: Value) -> Value {
        let arguments = [address, self.module.int(8).zero(), bytes, self.bool(false)];
        self.call_intrinsic("llvm.memset", &[address.ty(), bytes.ty()], &arguments)
    }

    /// The two ranges may overlap.
    pub fn copy_bytes(&self, to: Value, from: Value, bytes: Value) -> Value {
        self.call_intrinsic("llvm.memmove", &[to.ty(), from.ty(), bytes.ty()], &[to, from, bytes, self.bool(false)])
    }

    pub fn jump(&self, target: Block) -> Value {
        self.built(unsafe { LLVMBuildBr(self.raw, target.0) })
    }

    pub fn branch(&self, condition: Value, yes: Block, no: Block) -> Value {
        self.built(unsafe { LLVMBuildCondBr(self.raw, condition.0, yes.0, no.0) })
    }

    pub fn switch(&self, value: Value, default: Block) -> Value {
        self.built(unsafe { LLVMBuildSwitch(self.raw, value.0, default.0, 2) })
    }

    pub fn ret(&self, value: Option<Value>) -> Value {
        self.built(unsafe { value.map_or_else(|| LLVMBuildRetVoid(self.raw), |value| LLVMBuildRet(self.raw, value.0)) })
    }

    /// A landing pad that runs `cleanup` and lets the exception go on.
    pub fn clean_up(&self, cleanup: impl FnOnce()) {
        let ty = self.module.structure(&[self.module.pointer(), self.module.int(32)]);
        let pad = self.built(unsafe { LLVMBuildLandingPad(self.raw, ty.0, std::ptr::null_mut(), 0, UNNAMED) });
        unsafe { LLVMSetCleanup(pad.0, 1) };
        cleanup();
        self.built(unsafe { LLVMBuildResume(self.raw, pad.0) });
    }

    /// A landing pad for exceptions of every type.
    pub fn catch_all(&self) -> Value {
        let ty = self.module.structure(&[self.module.pointer(), self.module.int(32)]);
        let pad = self.built(unsafe { LLVMBuildLandingPad(self.raw, ty.0, std::ptr::null_mut(), 1, UNNAMED) });
        unsafe { LLVMAddClause(pad.0, self.module.pointer().zero().0) };
        pad
    }

    pub fn unreachable(&self) -> Value {
        self.built(unsafe { LLVMBuildUnreachable(self.raw) })
    }

    /// Runs `body` if the condition holds. The builder must stand at the end of an open block.
    pub fn when(&self, condition: Value, body: impl FnOnce()) {
        match condition.as_int() {
            Some(0) => {}
            Some(_) => body(),
            None => {
                let (then, done) = (self.function().add_block("then"), self.function().add_block("done"));
                self.branch(condition, then, done);
                self.at_end(then);
                body();
                self.close(done);
            }
        }
    }

    /// Goes on in `next`, and jumps there unless the current block has ended in another way.
    pub fn close(&self, next: Block) {
        if self.block().terminator().is_none() {
            self.jump(next);
        }
        self.at_end(next);
    }

    /// Runs `body` for each index in `0..count`, a signed number. The builder must stand as for `when`.
    pub fn repeat(&self, count: Value, body: impl FnOnce(Value)) {
        let (before, turn, done) = (self.block(), self.function().add_block("turn"), self.function().add_block("done"));
        self.branch(self.icmp(IntPredicate::LLVMIntSGT, count, count.ty().zero()), turn, done);
        let index = self.at_end(turn).phi(count.ty());
        body(index);
        let next = self.add_exact(index, count.ty().int(1));
        index.add_incoming(count.ty().zero(), before);
        index.add_incoming(next, self.block());
        self.branch(self.equal(next, count), done, turn);
        self.at_end(done);
    }
}

fn with_convention_of(callee: Value, call: Value) -> Value {
    if let Some(function) = callee.as_function() {
        unsafe { LLVMSetInstructionCallConv(call.0, LLVMGetFunctionCallConv(function.0)) }
    }
    call
}
