//! What only instructions (and constant expressions) have.

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::{LLVMAtomicOrdering, LLVMOpcode};

use super::{Block, FastMath, Function, IntPredicate, RealPredicate, Type, Value, ValueKind};

macro_rules! opcodes {
    ($($op:ident = $raw:ident $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Op { $($op,)* Other }

        impl Op {
            fn from_raw(raw: LLVMOpcode) -> Op {
                match raw { $(LLVMOpcode::$raw => Op::$op,)* _ => Op::Other }
            }

            pub(super) fn raw(self) -> LLVMOpcode {
                match self { $(Op::$op => LLVMOpcode::$raw,)* Op::Other => panic!("no opcode to build") }
            }

            /// The name in textual IR.
            pub fn name(self) -> &'static str {
                match self { $(Op::$op => $name,)* Op::Other => "instruction" }
            }
        }
    };
}

opcodes! {
    Ret = LLVMRet "ret", Br = LLVMBr "br", Switch = LLVMSwitch "switch", IndirectBr = LLVMIndirectBr "indirectbr",
    Invoke = LLVMInvoke "invoke", Unreachable = LLVMUnreachable "unreachable", CallBr = LLVMCallBr "callbr",
    Resume = LLVMResume "resume", LandingPad = LLVMLandingPad "landingpad",
    FNeg = LLVMFNeg "fneg", FAdd = LLVMFAdd "fadd", FSub = LLVMFSub "fsub", FMul = LLVMFMul "fmul",
    FDiv = LLVMFDiv "fdiv", FRem = LLVMFRem "frem", FpTrunc = LLVMFPTrunc "fptrunc", FpExt = LLVMFPExt "fpext",
    Add = LLVMAdd "add", Sub = LLVMSub "sub", Mul = LLVMMul "mul", UDiv = LLVMUDiv "udiv", SDiv = LLVMSDiv "sdiv",
    URem = LLVMURem "urem", SRem = LLVMSRem "srem", Shl = LLVMShl "shl", LShr = LLVMLShr "lshr",
    AShr = LLVMAShr "ashr", And = LLVMAnd "and", Or = LLVMOr "or", Xor = LLVMXor "xor",
    Alloca = LLVMAlloca "alloca", Load = LLVMLoad "load", Store = LLVMStore "store",
    Gep = LLVMGetElementPtr "getelementptr", Fence = LLVMFence "fence", CmpXchg = LLVMAtomicCmpXchg "cmpxchg",
    AtomicRmw = LLVMAtomicRMW "atomicrmw",
    Trunc = LLVMTrunc "trunc", ZExt = LLVMZExt "zext", SExt = LLVMSExt "sext", FpToUi = LLVMFPToUI "fptoui",
    FpToSi = LLVMFPToSI "fptosi", UiToFp = LLVMUIToFP "uitofp", SiToFp = LLVMSIToFP "sitofp",
    PtrToInt = LLVMPtrToInt "ptrtoint", PtrToAddr = LLVMPtrToAddr "ptrtoaddr", IntToPtr = LLVMIntToPtr "inttoptr",
    BitCast = LLVMBitCast "bitcast", AddrSpaceCast = LLVMAddrSpaceCast "addrspacecast",
    ICmp = LLVMICmp "icmp", FCmp = LLVMFCmp "fcmp", Phi = LLVMPHI "phi", Call = LLVMCall "call",
    Select = LLVMSelect "select", VaArg = LLVMVAArg "va_arg", Freeze = LLVMFreeze "freeze",
    ExtractElement = LLVMExtractElement "extractelement", InsertElement = LLVMInsertElement "insertelement",
    Shuffle = LLVMShuffleVector "shufflevector", ExtractValue = LLVMExtractValue "extractvalue",
    InsertValue = LLVMInsertValue "insertvalue",
}

impl Value {
    /// The opcode of an instruction or a constant expression.
    pub fn op(self) -> Option<Op> {
        match self.kind() {
            ValueKind::Instruction => Some(Op::from_raw(unsafe { LLVMGetInstructionOpcode(self.0) })),
            ValueKind::Expression => Some(Op::from_raw(unsafe { LLVMGetConstOpcode(self.0) })),
            _ => None,
        }
    }

    pub fn is(self, op: Op) -> bool {
        self.op() == Some(op)
    }

    /// A call or an invoke.
    pub fn is_call(self) -> bool {
        matches!(self.op(), Some(Op::Call | Op::Invoke))
    }

    pub fn is_terminator(self) -> bool {
        unsafe { !LLVMIsATerminatorInst(self.0).is_null() }
    }

    fn expect(self, ops: &[Op]) {
        assert!(self.op().is_some_and(|op| ops.contains(&op)), "{self} is none of {ops:?}");
    }

    pub(super) fn expect_instruction(self) {
        assert!(self.is_instruction(), "{self} is no instruction");
    }

    pub fn block(self) -> Block {
        self.expect_instruction();
        Block(unsafe { LLVMGetInstructionParent(self.0) })
    }

    /// The function of an instruction or argument.
    pub fn function(self) -> Function {
        match self.kind() {
            ValueKind::Argument => Function(unsafe { LLVMGetParamParent(self.0) }),
            _ => self.block().function(),
        }
    }

    pub fn next(self) -> Option<Value> {
        self.expect_instruction();
        Value::nullable(unsafe { LLVMGetNextInstruction(self.0) })
    }

    /// A copy that is in no block yet: insert it.
    pub fn duplicate(self) -> Value {
        self.expect_instruction();
        Value(unsafe { LLVMInstructionClone(self.0) })
    }

    /// Deletes a copy that was never inserted or used.
    pub fn discard(self) {
        assert!(self.block().0.is_null() && !self.is_used(), "the instruction is in use");
        unsafe { LLVMDeleteInstruction(self.0) }
    }

    /// Deletes the instruction. Whatever still uses it gets poison.
    pub fn erase(self) {
        self.expect_instruction();
        if self.is_used() {
            self.replace_uses(self.ty().poison());
        }
        unsafe { LLVMInstructionEraseFromParent(self.0) }
    }

    pub fn successors(self) -> Vec<Block> {
        assert!(self.is_terminator());
        unsafe { (0..LLVMGetNumSuccessors(self.0)).map(|index| Block(LLVMGetSuccessor(self.0, index))).collect() }
    }

    pub fn set_successor(self, index: usize, block: Block) {
        assert!(self.is_terminator() && index < unsafe { LLVMGetNumSuccessors(self.0) } as usize);
        unsafe { LLVMSetSuccessor(self.0, index as u32, block.0) }
    }

    /// What a conditional branch or a switch decides by.
    pub fn condition(self) -> Option<Value> {
        let decides = self.is(Op::Switch) || self.is(Op::Br) && self.operand_count() == 3;
        decides.then(|| self.operand(0))
    }

    pub fn add_case(self, value: Value, target: Block) {
        self.expect(&[Op::Switch]);
        unsafe { LLVMAddCase(self.0, value.0, target.0) }
    }

    pub fn incoming(self) -> Vec<(Value, Block)> {
        self.expect(&[Op::Phi]);
        unsafe {
            (0..LLVMCountIncoming(self.0))
                .map(|index| (Value(LLVMGetIncomingValue(self.0, index)), Block(LLVMGetIncomingBlock(self.0, index))))
                .collect()
        }
    }

    pub fn add_incoming(self, mut value: Value, mut from: Block) {
        self.expect(&[Op::Phi]);
        unsafe { LLVMAddIncoming(self.0, &mut value.0, &mut from.0, 1) }
    }

    pub fn callee(self) -> Value {
        self.expect(&[Op::Call, Op::Invoke]);
        Value(unsafe { LLVMGetCalledValue(self.0) })
    }

    /// The function that a call names, if it is a direct call.
    pub fn called_function(self) -> Option<Function> {
        self.is_call().then(|| self.callee().unaliased().as_function())?
    }

    /// `name` is without type suffixes, such as `llvm.bswap`.
    pub(crate) fn calls_intrinsic(self, name: &str) -> bool {
        self.called_function().and_then(Function::intrinsic_name).as_deref() == Some(name)
    }

    pub fn set_callee(self, callee: Function) {
        self.expect(&[Op::Call, Op::Invoke]);
        self.set_operand(self.operand_count() - 1, callee.value());
    }

    pub fn copy_call_convention(self, from: Value) {
        [self, from].iter().for_each(|call| call.expect(&[Op::Call, Op::Invoke]));
        unsafe { LLVMSetInstructionCallConv(self.0, LLVMGetInstructionCallConv(from.0)) }
    }

    pub fn call_type(self) -> Type {
        self.expect(&[Op::Call, Op::Invoke]);
        Type(unsafe { LLVMGetCalledFunctionType(self.0) })
    }

    pub fn arguments(self) -> Vec<Value> {
        self.expect(&[Op::Call, Op::Invoke]);
        self.operands().take(unsafe { LLVMGetNumArgOperands(self.0) } as usize).collect()
    }

    /// `tail` promises that the callee sees no stack memory of the caller.
    pub fn clear_tail_call(self) {
        if self.is(Op::Call) {
            unsafe { LLVMSetTailCall(self.0, 0) }
        }
    }

    pub fn allocated_type(self) -> Type {
        self.expect(&[Op::Alloca]);
        Type(unsafe { LLVMGetAllocatedType(self.0) })
    }

    pub fn gep_type(self) -> Type {
        self.expect(&[Op::Gep]);
        Type(unsafe { LLVMGetGEPSourceElementType(self.0) })
    }

    /// The path of an `extractvalue` or `insertvalue`.
    pub fn indices(self) -> Vec<u32> {
        self.expect(&[Op::ExtractValue, Op::InsertValue]);
        unsafe { std::slice::from_raw_parts(LLVMGetIndices(self.0), LLVMGetNumIndices(self.0) as usize).to_vec() }
    }

    /// For each lane of a shuffle, the lane of the joined operands that it takes, if any.
    pub fn shuffle_mask(self) -> Vec<Option<u32>> {
        self.expect(&[Op::Shuffle]);
        unsafe {
            (0..LLVMGetNumMaskElements(self.0)).map(|lane| LLVMGetMaskValue(self.0, lane).try_into().ok()).collect()
        }
    }

    pub fn int_predicate(self) -> IntPredicate {
        self.expect(&[Op::ICmp]);
        unsafe { LLVMGetICmpPredicate(self.0) }
    }

    pub fn real_predicate(self) -> RealPredicate {
        self.expect(&[Op::FCmp]);
        unsafe { LLVMGetFCmpPredicate(self.0) }
    }

    fn expect_aligned(self) {
        if self.kind() != ValueKind::Global {
            self.expect(&[Op::Alloca, Op::Load, Op::Store, Op::AtomicRmw, Op::CmpXchg]);
        }
    }

    pub fn alignment(self) -> u32 {
        self.expect_aligned();
        unsafe { LLVMGetAlignment(self.0) }
    }

    pub fn aligned(self, bytes: u32) -> Value {
        self.expect_aligned();
        unsafe { LLVMSetAlignment(self.0, bytes) };
        self
    }

    /// Whether a load or store is neither volatile nor atomic.
    pub fn is_plain_access(self) -> bool {
        self.expect(&[Op::Load, Op::Store]);
        unsafe {
            LLVMGetVolatile(self.0) == 0 && LLVMGetOrdering(self.0) == LLVMAtomicOrdering::LLVMAtomicOrderingNotAtomic
        }
    }

    /// Whether integer arithmetic promises not to wrap: as signed, and as unsigned numbers.
    pub fn no_wrap(self) -> (bool, bool) {
        let has_flags = self.is_instruction() && matches!(self.op(), Some(Op::Add | Op::Sub | Op::Mul | Op::Shl));
        if has_flags { unsafe { (LLVMGetNSW(self.0) != 0, LLVMGetNUW(self.0) != 0) } } else { (false, false) }
    }

    /// Lets a `getelementptr` leave its allocation.
    pub fn allow_any_address(self) {
        assert!(self.is_instruction() && self.is(Op::Gep));
        unsafe { LLVMGEPSetNoWrapFlags(self.0, 0) }
    }

    /// Whether it is an `or` whose operands have no bit in common, and so a sum.
    pub fn is_disjoint_or(self) -> bool {
        self.is_instruction() && self.is(Op::Or) && unsafe { LLVMGetIsDisjoint(self.0) != 0 }
    }

    /// Whether a `getelementptr` promises not to wrap, in any way.
    pub fn has_gep_flags(self) -> bool {
        self.is(Op::Gep) && unsafe { LLVMGEPGetNoWrapFlags(self.0) != 0 }
    }

    /// What an `exact` division or right shift by a constant divides by.
    pub fn exact_divisor(self) -> Option<u64> {
        let is_shift = matches!(self.op()?, Op::LShr | Op::AShr);
        let divides = self.is_instruction() && (is_shift || self.is(Op::SDiv) || self.is(Op::UDiv));
        let by = (divides && unsafe { LLVMGetExact(self.0) != 0 }).then(|| self.operand(1).as_int())??;
        if is_shift { 1u64.checked_shl(by.try_into().ok()?) } else { by.try_into().ok() }
    }

    fn takes_fast_math(self) -> bool {
        self.is_instruction() && unsafe { LLVMCanValueUseFastMathFlags(self.0) != 0 }
    }

    pub fn fast_math(self) -> FastMath {
        FastMath(if self.takes_fast_math() { unsafe { LLVMGetFastMathFlags(self.0) } } else { 0 })
    }

    /// Adds flags, if the value is an instruction that takes them. The C API cannot clear any.
    pub fn relaxed(self, flags: FastMath) -> Value {
        if self.takes_fast_math() {
            unsafe { LLVMSetFastMathFlags(self.0, flags.0) }
        }
        self
    }
}
