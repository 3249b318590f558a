//! The operations that handlers emit. Arithmetic works on floats, integers and vectors of them.

use super::{Emitter, Type, Value, Variable};
use crate::llvm::{self, IntPredicate, Op, Place, RealPredicate, TypeKind};

/// A comparison. Integers compare as signed; with a NaN, only `NotEqual` holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

/// What a called function does besides returning its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purity {
    /// Nothing that matters (setting `errno` does not): the call may be dropped, moved or repeated.
    Pure,
    /// It reads or writes memory, and runs exactly where it is emitted.
    Effectful,
}

/// Constants, and what is known at differentiation time.
impl Emitter<'_> {
    /// The type of a value.
    pub fn type_of(&self, value: Value) -> Type {
        self.peek(value).map_or(Type::Other, |value| Type::from_llvm(value.ty()))
    }

    /// The value of an integer constant. A true condition is -1.
    pub fn known_int(&self, value: Value) -> Option<i64> {
        self.peek(value)?.as_int()
    }

    /// The value of a floating-point constant, or of a vector of equal ones.
    pub fn known_real(&self, value: Value) -> Option<f64> {
        self.peek(value)?.as_real()
    }

    fn constant(&mut self, ty: &Type, make: impl FnOnce(llvm::Type) -> Option<llvm::Value>) -> Value {
        match ty.to_llvm(self.builder.module).and_then(make) {
            Some(value) => self.wrap(value),
            None => self.misuse(format_args!("the constant does not fit {ty:?}")),
        }
    }

    /// The value of any type whose bits are all zero.
    pub fn zero(&mut self, ty: &Type) -> Value {
        self.constant(ty, |ty| Some(ty.zero()))
    }

    /// A whole number, as an integer or a float.
    pub fn int(&mut self, ty: &Type, value: i64) -> Value {
        self.constant(ty, |ty| ty.scalar().int_bits().map(|_| ty.int(value)).or_else(|| ty.decimal(&value.to_string())))
    }

    /// A float.
    pub fn real(&mut self, ty: &Type, value: f64) -> Value {
        self.constant(ty, |ty| ty.precision().map(|_| ty.real(value)))
    }

    /// A float from its decimal digits, for constants that need more of them than an `f64` has.
    pub fn decimal(&mut self, ty: &Type, digits: &str) -> Value {
        self.constant(ty, |ty| ty.decimal(digits))
    }

    /// The address of memory that holds `value`, for routines that take arguments by reference.
    /// The routine must only read it.
    pub fn reference(&mut self, value: Value) -> Value {
        let raw = self.unwrap(value);
        if raw.is_constant() {
            return self.wrap(self.builder.module.add_constant("enzyme.constant", raw));
        }
        let variable = self.variable(value);
        self.address(&variable)
    }
}

/// Arithmetic.
impl Emitter<'_> {
    fn arithmetic(&mut self, on_floats: Op, on_ints: Op, left: Value, right: Value) -> Value {
        let linear = [self.is_linear(left), self.is_linear(right)];
        let (left, right) = (self.unwrap(left), self.unwrap(right));
        let op = match left.ty().scalar().kind() {
            TypeKind::Float(_) if on_floats != on_ints => on_floats,
            TypeKind::Int(_) => on_ints,
            _ => Op::Other,
        };
        if op == Op::Other || left.ty() != right.ty() {
            return self.misuse(format_args!("`{}` of {} and {}", on_ints.name(), left.ty(), right.ty()));
        }
        let is_linear = linear.contains(&true);
        let mut result =
            self.builder.binary(op, left, right).relaxed(self.flags(is_linear, matches!(op, Op::FAdd | Op::FSub)));
        if self.session.strong_zero && is_linear && matches!(op, Op::FMul | Op::FDiv) {
            let derivative = if linear[0] { left } else { right };
            let vanishes = self.builder.fcmp(RealPredicate::LLVMRealOEQ, derivative, left.ty().zero());
            // Any other product stays, since it may be differentiated again, and then its zero has a slope.
            let is_nan = self.builder.fcmp(RealPredicate::LLVMRealUNO, result, result);
            result = self.builder.select(self.builder.binary(Op::And, vanishes, is_nan), derivative, result);
        }
        self.wrap_as(result, is_linear)
    }

    /// `left + right`.
    pub fn add(&mut self, left: Value, right: Value) -> Value {
        self.arithmetic(Op::FAdd, Op::Add, left, right)
    }

    /// `left - right`.
    pub fn sub(&mut self, left: Value, right: Value) -> Value {
        self.arithmetic(Op::FSub, Op::Sub, left, right)
    }

    /// `left * right`.
    pub fn mul(&mut self, left: Value, right: Value) -> Value {
        self.arithmetic(Op::FMul, Op::Mul, left, right)
    }

    /// `left / right`; for integers, rounded towards zero.
    pub fn div(&mut self, left: Value, right: Value) -> Value {
        self.arithmetic(Op::FDiv, Op::SDiv, left, right)
    }

    /// The remainder of [`div`](Self::div), with the sign of `left`.
    pub fn rem(&mut self, left: Value, right: Value) -> Value {
        self.arithmetic(Op::FRem, Op::SRem, left, right)
    }

    /// Both conditions, or the bits that two integers share.
    pub fn and(&mut self, left: Value, right: Value) -> Value {
        self.logic(Op::And, left, right)
    }

    /// Either condition, or the bits of either integer.
    pub fn or(&mut self, left: Value, right: Value) -> Value {
        self.logic(Op::Or, left, right)
    }

    /// Exactly one of two conditions, or the bits in which two integers differ.
    pub fn xor(&mut self, left: Value, right: Value) -> Value {
        self.logic(Op::Xor, left, right)
    }

    /// Folds a condition with one known side, so that handlers can skip what cannot run.
    fn logic(&mut self, op: Op, left: Value, right: Value) -> Value {
        for (known, other) in [(left, right), (right, left)] {
            match (op, self.known_int(known)) {
                _ if self.type_of(known) != self.type_of(other) => break,
                (Op::And, Some(0)) | (Op::Or, Some(-1)) => return known,
                (Op::And, Some(-1)) | (Op::Or | Op::Xor, Some(0)) => return other,
                _ => {}
            }
        }
        self.arithmetic(op, op, left, right)
    }

    /// The opposite of a condition.
    pub fn not(&mut self, condition: Value) -> Value {
        let ones = self.int(&self.type_of(condition), -1);
        self.xor(condition, ones)
    }

    /// `-value`.
    pub fn neg(&mut self, value: Value) -> Value {
        let (raw, linear) = (self.unwrap(value), self.is_linear(value));
        if raw.ty().precision().is_some() {
            return self.wrap_as(self.builder.fneg(raw).relaxed(self.flags(linear, true)), linear);
        }
        let zero = self.zero(&self.type_of(value));
        self.sub(zero, value)
    }

    /// A condition, or for vectors one in each lane.
    pub fn compare(&mut self, comparison: Comparison, left: Value, right: Value) -> Value {
        use {IntPredicate::*, RealPredicate::*};
        let (on_ints, on_floats) = match comparison {
            Comparison::Equal => (LLVMIntEQ, LLVMRealOEQ),
            Comparison::NotEqual => (LLVMIntNE, LLVMRealUNE),
            Comparison::Less => (LLVMIntSLT, LLVMRealOLT),
            Comparison::LessOrEqual => (LLVMIntSLE, LLVMRealOLE),
            Comparison::Greater => (LLVMIntSGT, LLVMRealOGT),
            Comparison::GreaterOrEqual => (LLVMIntSGE, LLVMRealOGE),
        };
        let (left, right) = (self.unwrap(left), self.unwrap(right));
        match left.ty().scalar().kind() {
            TypeKind::Float(_) if left.ty() == right.ty() => self.wrap(self.builder.fcmp(on_floats, left, right)),
            TypeKind::Int(_) | TypeKind::Pointer if left.ty() == right.ty() => {
                self.wrap(self.builder.icmp(on_ints, left, right))
            }
            _ => self.misuse(format_args!("comparison of {} and {}", left.ty(), right.ty())),
        }
    }

    /// One of two values, both of which are computed. A NaN in the other one does no harm.
    pub fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        let linear = self.is_linear(yes) || self.is_linear(no);
        let (condition, yes, no) = (self.unwrap(condition), self.unwrap(yes), self.unwrap(no));
        let bit = self.builder.module.int(1);
        if yes.ty() != no.ty() || ![bit, yes.ty().with_scalar(bit)].contains(&condition.ty()) {
            return self.misuse(format_args!("`select` by {} of {} and {}", condition.ty(), yes.ty(), no.ty()));
        }
        self.wrap_as(self.builder.select(condition, yes, no), linear)
    }

    /// The same number in another type, or an address as an integer and back. Integers are signed,
    /// but a condition becomes 0 or 1. A scalar fills every lane of a vector type.
    pub fn convert(&mut self, value: Value, to: &Type) -> Value {
        if let (Type::Vector(lane, lanes), false) = (to, matches!(self.type_of(value), Type::Vector(..))) {
            let scalar = self.convert(value, lane);
            return self.assemble(to, &vec![scalar; *lanes as usize]);
        }
        let (raw, linear) = (self.unwrap(value), self.is_linear(value));
        let Some(target) = to.to_llvm(self.builder.module).filter(|target| target.count() == raw.ty().count()) else {
            return self.misuse(format_args!("conversion of {} to {to:?}", raw.ty()));
        };
        let op = match (raw.ty().scalar().kind(), target.scalar().kind()) {
            _ if raw.ty() == target => return value,
            (TypeKind::Int(from), TypeKind::Int(_)) => return self.wrap(self.builder.resize(raw, target, from > 1)),
            (TypeKind::Float(from), TypeKind::Float(to)) if from > to && from.bytes() > 2 => Op::FpTrunc,
            (TypeKind::Float(from), TypeKind::Float(to)) if from < to && to.bytes() > 2 => Op::FpExt,
            (TypeKind::Int(1), TypeKind::Float(_)) => Op::UiToFp,
            (TypeKind::Int(_), TypeKind::Float(_)) => Op::SiToFp,
            (TypeKind::Float(_), TypeKind::Int(_)) => Op::FpToSi,
            (TypeKind::Int(_), TypeKind::Pointer) => Op::IntToPtr,
            (TypeKind::Pointer, TypeKind::Int(_)) => Op::PtrToInt,
            _ => return self.misuse(format_args!("conversion of {} to {target}", raw.ty())),
        };
        self.wrap_as(self.builder.cast(op, raw, target), linear)
    }

    /// A member of a struct or array, or a lane of a vector.
    pub fn extract(&mut self, from: Value, index: u32) -> Value {
        let (raw, linear) = (self.unwrap(from), self.is_linear(from));
        if u64::from(index) >= raw.ty().count() {
            return self.misuse(format_args!("{} has no member {index}", raw.ty()));
        }
        self.wrap_as(self.builder.extract(raw, index.into()), linear)
    }

    /// A struct, array or vector from all of its members.
    pub fn assemble(&mut self, ty: &Type, members: &[Value]) -> Value {
        let (raw, linear) = self.unwrap_all(members);
        let fits = |ty: &llvm::Type| {
            ty.count() == raw.len() as u64 && raw.iter().zip(0..).all(|(value, at)| value.ty() == ty.member(at))
        };
        match ty.to_llvm(self.builder.module).filter(fits) {
            Some(ty) => self.wrap_as(self.builder.assemble(ty, &raw), linear),
            None => self.misuse(format_args!("the members do not make up {ty:?}")),
        }
    }

    fn unwrap_all(&mut self, values: &[Value]) -> (Vec<llvm::Value>, bool) {
        (values.iter().map(|&value| self.unwrap(value)).collect(), values.iter().any(|&value| self.is_linear(value)))
    }
}

/// Calls.
impl Emitter<'_> {
    /// Calls a symbol, and declares it if the module does not. The arguments are as the target's
    /// C calling convention has lowered them.
    pub fn call(&mut self, symbol: &str, result: &Type, arguments: &[Value], purity: Purity) -> Value {
        let module = self.builder.module;
        let (raw, linear) = self.unwrap_all(arguments);
        let returned = if *result == Type::Void { Some(module.void()) } else { result.to_llvm(module) };
        let Some(returned) =
            returned.filter(|_| !symbol.starts_with("llvm.") && raw.iter().all(|value| value.ty().is_sized()))
        else {
            return self.misuse(format_args!("`{symbol}` cannot be called with this signature"));
        };
        let call = self.builder.call_symbol(symbol, returned, &raw).mark(Place::Function, &["nounwind"]);
        if purity == Purity::Pure {
            call.mark(Place::Function, &["memory", "willreturn"]).relaxed(self.flags(false, false));
        }
        self.wrap_as(call, linear)
    }

    /// Calls an LLVM intrinsic, such as `llvm.cos`. `overloads` are the types in its full name.
    pub(crate) fn intrinsic(&mut self, name: &str, overloads: &[Type], arguments: &[Value]) -> Value {
        let (raw, linear) = self.unwrap_all(arguments);
        let types: Option<Vec<_>> = overloads.iter().map(|ty| ty.to_llvm(self.builder.module)).collect();
        let callee = types.and_then(|types| self.builder.module.intrinsic(name, &types));
        match callee.filter(|callee| callee.ty().parameters().into_iter().eq(raw.iter().map(|value| value.ty()))) {
            Some(callee) => self.wrap_as(self.builder.call(callee, &raw).relaxed(self.flags(linear, false)), linear),
            None => self.misuse(format_args!("`{name}` cannot be called with this signature")),
        }
    }
}

/// Memory.
impl Emitter<'_> {
    fn pointer(&mut self, address: Value) -> llvm::Value {
        let raw = self.unwrap(address);
        if raw.ty().is_pointer() {
            return raw;
        }
        self.misuse(format_args!("{} is no address", raw.ty()));
        self.builder.module.pointer().poison()
    }

    /// Reads memory. A constant global, such as a string literal, is read at differentiation time.
    pub fn load(&mut self, ty: &Type, address: Value) -> Value {
        let (raw, linear) = (self.pointer(address), self.is_linear(address));
        let Some(ty) = ty.to_llvm(self.builder.module) else { return self.misuse(format_args!("load of {ty:?}")) };
        let fixed = (raw.is_read_only_global() && !raw.is_replaceable()).then(|| raw.initializer()).flatten();
        let known = std::iter::successors(fixed, |value| value.element(0)).find(|value| value.ty() == ty);
        self.wrap_as(known.unwrap_or_else(|| self.builder.load(ty, raw)), linear)
    }

    /// Writes memory.
    pub fn store(&mut self, value: Value, address: Value) {
        let (value, address) = (self.unwrap(value), self.pointer(address));
        if value.ty().is_sized() {
            self.builder.store(value, address);
        } else {
            self.misuse(format_args!("store of {}", value.ty()));
        }
    }

    /// The address of element `index`, a signed integer, of an array of `ty`.
    pub fn element(&mut self, ty: &Type, base: Value, index: Value) -> Value {
        let (raw, linear, index) = (self.pointer(base), self.is_linear(base), self.unwrap(index));
        match ty.to_llvm(self.builder.module) {
            Some(ty) if index.ty().int_bits().is_some() => self.wrap_as(self.builder.index(ty, raw, index), linear),
            _ => self.misuse(format_args!("element of {ty:?} by an index of {}", index.ty())),
        }
    }

    /// A new variable.
    pub fn variable(&mut self, initial: Value) -> Variable {
        let (ty, raw) = (self.type_of(initial), self.unwrap(initial));
        let slot = match raw.ty().is_sized() {
            true => self.wrap_as(self.builder.slot(raw.ty()), self.is_linear(initial)),
            false => self.misuse(format_args!("variable of {}", raw.ty())),
        };
        self.store(initial, slot);
        Variable { slot, ty }
    }

    /// A variable's present value.
    pub fn get(&mut self, variable: &Variable) -> Value {
        self.load(&variable.ty, variable.slot)
    }

    /// Assigns to a variable.
    pub fn set(&mut self, variable: &Variable, value: Value) {
        if self.type_of(value) == variable.ty {
            self.store(value, variable.slot);
        } else {
            self.misuse(format_args!("a variable of {:?} is given {:?}", variable.ty, self.type_of(value)));
        }
    }

    /// A variable's address, for a routine that writes its result there.
    pub fn address(&mut self, variable: &Variable) -> Value {
        variable.slot
    }

    /// Uninitialised heap memory of `bytes`, a 64-bit integer. The program stops with a message if
    /// there is none. Give it back with [`free`](Self::free).
    pub fn allocate(&mut self, bytes: Value) -> Value {
        let bytes = self.unwrap(bytes);
        match bytes.ty().int_bits() {
            Some(64) => self.wrap(crate::runtime::allocate(self.builder, bytes)),
            _ => self.misuse("`allocate` takes a 64-bit integer"),
        }
    }

    /// Frees what [`allocate`](Self::allocate) gave.
    pub fn free(&mut self, address: Value) {
        let address = self.pointer(address);
        crate::runtime::free(self.builder, address);
    }
}

/// Control flow. A value made inside is valid only there.
impl Emitter<'_> {
    /// Emits `arm(true)` for when the condition holds and `arm(false)` for when it does not. If the
    /// condition is a constant, only that arm is emitted.
    pub fn branch<E>(
        &mut self,
        condition: Value,
        mut arm: impl FnMut(&mut Self, bool) -> Result<(), E>,
    ) -> Result<(), E> {
        let (builder, condition) = (self.builder, self.unwrap(condition));
        if condition.ty().int_bits() != Some(1) {
            self.misuse(format_args!("branch on {}", condition.ty()));
            return Ok(());
        }
        if let Some(known) = condition.as_int() {
            return self.in_region(|emitter| arm(emitter, known != 0));
        }
        let [yes, no, done] = ["then", "else", "done"].map(|name| builder.function().add_block(name));
        builder.branch(condition, yes, no);
        let results = [(yes, true), (no, false)].map(|(block, holds)| {
            builder.at_end(block);
            let result = self.in_region(|emitter| arm(emitter, holds));
            builder.close(done);
            result
        });
        results.into_iter().collect()
    }

    /// Emits `body` for when the condition holds.
    pub fn when<E>(&mut self, condition: Value, body: impl FnOnce(&mut Self) -> Result<(), E>) -> Result<(), E> {
        let mut body = Some(body);
        self.branch(condition, |emitter, holds| body.take_if(|_| holds).map_or(Ok(()), |body| body(emitter)))
    }

    /// Emits a loop that runs `body` for each index in `0..count`, a signed integer.
    pub fn repeat<E>(&mut self, count: Value, body: impl FnOnce(&mut Self, Value) -> Result<(), E>) -> Result<(), E> {
        let (builder, count) = (self.builder, self.unwrap(count));
        let mut result = Ok(());
        if count.ty().int_bits().is_none() {
            self.misuse(format_args!("a loop counts to {}", count.ty()));
            return result;
        }
        builder.repeat(count, |index| {
            result = self.in_region(|emitter| {
                let index = emitter.wrap(index);
                body(emitter, index)
            });
        });
        result
    }

    /// Stops the program with a message if the condition holds.
    pub fn fail_if(&mut self, condition: Value, message: &str) {
        let _: Result<(), ()> = self.when(condition, |emitter| {
            crate::runtime::fail(emitter.builder, message);
            Ok(())
        });
    }
}
