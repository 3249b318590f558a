//! The back end through which the scalar rules emit MLIR.
//!
//! A formula sees scalars only. If the operation works on vectors or tensors, every value that the formula emits has
//! their shape, and a constant gets it where it is first combined with one.

use enzyme_ir::scalar::operation::Backend;
use enzyme_ir::scalar::{Arithmetic, Callee, Kind, Member, suffix};
use enzyme_rules::rule::{Comparison, Precision, RuleError, Type as Scalar};

use super::{functions, scalar_of};
use crate::ir::{Builder, Op, Value};
use crate::mlir::Type;

/// A value of a formula. Constants are emitted only where they are used.
#[derive(Clone, Copy)]
pub enum Number {
    Real(f64, Precision),
    /// With its width. True is -1.
    Int(i64, u32),
    /// With whether it is a derivative rather than a factor.
    Emitted(Value, bool),
    /// A position among the frame's tuples: a complex number, or all results.
    Tuple(usize),
}

pub struct Frame {
    pub op: Op,
    /// The type whose shape all values have, and the sizes that it leaves open.
    pub model: Type,
    pub sizes: Vec<Value>,
    pub tuples: Vec<Vec<Number>>,
}

pub struct Emitter<'a> {
    pub builder: &'a mut Builder,
    pub frame: &'a mut Frame,
    /// Whether a zero derivative times an infinity or a NaN is zero.
    pub strong_zero: bool,
}

fn is_linear(number: Number) -> bool {
    matches!(number, Number::Emitted(_, true))
}

/// Between the formula's values and MLIR's.
impl Emitter<'_> {
    pub fn tuple(&mut self, members: Vec<Number>) -> Number {
        self.frame.tuples.push(members);
        Number::Tuple(self.frame.tuples.len() - 1)
    }

    pub fn pieces(&self, number: Number, splits: bool) -> Vec<Number> {
        match number {
            Number::Tuple(at) if splits => self.frame.tuples[at].clone(),
            _ => vec![number],
        }
    }

    pub fn lift(&mut self, value: Value, is_linear: bool) -> Number {
        let (ty, known) = (self.builder.ty(value), self.builder.known(value).filter(|_| !is_linear));
        match scalar_of(ty) {
            Scalar::Real(precision) if let Some(real) = known.and_then(|it| it.as_real()) => {
                Number::Real(real, precision)
            }
            Scalar::Int(bits) if let Some(integer) = known.and_then(|it| it.as_integer()) => Number::Int(integer, bits),
            Scalar::Struct(_) => {
                let part = |name| Number::Emitted(self.builder.pure(name, &[value], ty.element()), is_linear);
                let parts = ["complex.re", "complex.im"].map(part);
                self.tuple(parts.into())
            }
            _ => Number::Emitted(value, is_linear),
        }
    }

    /// A tuple must be a complex number.
    pub fn lower(&mut self, number: Number) -> Value {
        let (context, ty) = (self.builder.context, self.mlir_type(&self.type_of(number)));
        match number {
            Number::Emitted(value, _) => value,
            Number::Real(real, _) => self.builder.filled(context.real(ty.element(), real), ty, &self.frame.sizes),
            Number::Int(int, _) => self.builder.filled(context.integer(ty.element(), int), ty, &self.frame.sizes),
            Number::Tuple(_) => {
                let parts = self.lower_all(&self.pieces(number, true));
                self.builder.pure("complex.create", &parts, ty)
            }
        }
    }

    fn lower_all(&mut self, numbers: &[Number]) -> Vec<Value> {
        numbers.iter().map(|&number| self.lower(number)).collect()
    }

    fn mlir_type(&self, scalar: &Scalar) -> Type {
        let context = self.builder.context;
        match scalar {
            Scalar::Real(precision) => self.frame.model.with_element(context.float(*precision)),
            Scalar::Int(bits) => self.frame.model.with_element(context.int(*bits)),
            Scalar::Struct(parts) => self.mlir_type(&parts[0]).element().complex(),
            _ => unreachable!("a rule that fits its operation has only numbers"),
        }
    }

    fn emit(&mut self, name: &str, operands: &[Number], result: &Scalar) -> Number {
        let (values, ty) = (self.lower_all(operands), self.mlir_type(result));
        let value = self.builder.pure(name, &values, ty);
        self.lift(value, operands.iter().copied().any(is_linear))
    }

    fn arithmetic(
        &mut self,
        names: [&str; 2],
        operands: [Number; 2],
        on_reals: fn(f64, f64) -> f64,
        on_ints: fn(i64, i64) -> Option<i64>,
    ) -> Number {
        let ty = self.type_of(operands[0]);
        // In a wider format, only what is exact in `f64` may be folded.
        let is_short = |real: f64| f64::from(real as f32) == real && (real == 0.0 || (1e-3..1e3).contains(&real.abs()));
        match operands {
            [Number::Int(left, _), Number::Int(right, _)] if let Some(int) = on_ints(left, right) => self.int(&ty, int),
            [Number::Real(left, precision), Number::Real(right, _)]
                if precision <= Precision::Double || [left, right, on_reals(left, right)].into_iter().all(is_short) =>
            {
                self.real(&ty, on_reals(left, right))
            }
            _ => self.emit(names[usize::from(matches!(ty, Scalar::Int(_)))], &operands, &ty),
        }
    }

    /// A product or a quotient, which under `strong_zero` is zero if the derivative among its operands is.
    /// Only a NaN is replaced: a product that is zero may still have a derivative.
    fn scaled(&mut self, result: Number, operands: [Number; 2]) -> Number {
        match operands.into_iter().find(|&operand| self.strong_zero && is_linear(operand)) {
            Some(derivative) => {
                let zero = self.zero(&self.type_of(derivative));
                let vanishes = self.compare(Comparison::Equal, derivative, zero);
                let is_nan = self.compare(Comparison::NotEqual, result, result);
                let is_spoilt = self.and(vanishes, is_nan);
                self.select(is_spoilt, zero, result)
            }
            None => result,
        }
    }
}

impl Arithmetic for Emitter<'_> {
    type Value = Number;

    fn type_of(&self, value: Number) -> Scalar {
        match value {
            Number::Real(_, precision) => Scalar::Real(precision),
            Number::Int(_, bits) => Scalar::Int(bits),
            Number::Emitted(value, _) => scalar_of(self.builder.ty(value)),
            Number::Tuple(at) => Scalar::Struct(self.frame.tuples[at].iter().map(|&it| self.type_of(it)).collect()),
        }
    }

    fn known_int(&self, value: Number) -> Option<i64> {
        if let Number::Int(int, _) = value { Some(int) } else { None }
    }

    fn known_real(&self, value: Number) -> Option<f64> {
        if let Number::Real(real, _) = value { Some(real) } else { None }
    }

    fn zero(&mut self, ty: &Scalar) -> Number {
        match ty {
            Scalar::Struct(members) => {
                let members = members.iter().map(|member| self.zero(member)).collect();
                self.tuple(members)
            }
            _ => self.int(ty, 0),
        }
    }

    fn int(&mut self, ty: &Scalar, value: i64) -> Number {
        match *ty {
            Scalar::Int(bits) => Number::Int(value << (64 - bits.max(1)) >> (64 - bits.max(1)), bits),
            _ => self.real(ty, value as f64),
        }
    }

    fn real(&mut self, ty: &Scalar, value: f64) -> Number {
        let precision = ty.precision().unwrap_or(Precision::Double);
        Number::Real(if precision == Precision::Single { f64::from(value as f32) } else { value }, precision)
    }

    /// MLIR makes float attributes from `f64`, so a wider constant such as π is put together from groups of digits.
    fn decimal(&mut self, ty: &Scalar, digits: &str) -> Number {
        let rounded: f64 = digits.parse().unwrap_or(f64::NAN);
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let is_plain = whole.len() <= 1 && (1e-3..10.0).contains(&rounded) && !digits.contains(['e', 'E']);
        if ty.precision() <= Some(Precision::Double) || !is_plain || f64::from(rounded as f32) == rounded {
            return self.real(ty, rounded);
        }
        let padded = format!("{whole}{fraction:0<45}");
        let scale = self.real(ty, 1e15);
        let mut sum = self.zero(ty);
        for at in [31, 16, 1] {
            let group = self.real(ty, padded[at..at + 15].parse().unwrap_or(f64::NAN));
            let with_group = self.add(sum, group);
            sum = self.div(with_group, scale);
        }
        let whole = self.real(ty, whole.parse().unwrap_or(f64::NAN));
        self.add(whole, sum)
    }

    fn add(&mut self, left: Number, right: Number) -> Number {
        self.arithmetic(["arith.addf", "arith.addi"], [left, right], |a, b| a + b, i64::checked_add)
    }

    fn sub(&mut self, left: Number, right: Number) -> Number {
        self.arithmetic(["arith.subf", "arith.subi"], [left, right], |a, b| a - b, i64::checked_sub)
    }

    fn mul(&mut self, left: Number, right: Number) -> Number {
        let product = self.arithmetic(["arith.mulf", "arith.muli"], [left, right], |a, b| a * b, i64::checked_mul);
        self.scaled(product, [left, right])
    }

    fn div(&mut self, left: Number, right: Number) -> Number {
        let quotient = self.arithmetic(["arith.divf", "arith.divsi"], [left, right], |a, b| a / b, i64::checked_div);
        self.scaled(quotient, [left, right])
    }

    fn rem(&mut self, left: Number, right: Number) -> Number {
        self.arithmetic(["arith.remf", "arith.remsi"], [left, right], |a, b| a % b, i64::checked_rem)
    }

    fn and(&mut self, left: Number, right: Number) -> Number {
        self.arithmetic(["arith.andi"; 2], [left, right], f64::min, |a, b| Some(a & b))
    }

    fn or(&mut self, left: Number, right: Number) -> Number {
        self.arithmetic(["arith.ori"; 2], [left, right], f64::max, |a, b| Some(a | b))
    }

    fn not(&mut self, condition: Number) -> Number {
        match condition {
            Number::Int(holds, bits) => Number::Int(!holds, bits),
            _ => self.emit("arith.xori", &[condition, Number::Int(-1, 1)], &Scalar::Int(1)),
        }
    }

    fn neg(&mut self, value: Number) -> Number {
        match (value, self.type_of(value)) {
            (Number::Real(real, precision), _) => Number::Real(-real, precision),
            (_, Scalar::Int(bits)) => self.sub(Number::Int(0, bits), value),
            (_, ty) => self.emit("arith.negf", &[value], &ty),
        }
    }

    fn compare(&mut self, comparison: Comparison, left: Number, right: Number) -> Number {
        use std::cmp::Ordering::{Equal, Greater, Less};
        // The predicates of `arith.cmpf` and `arith.cmpi`, and the orders for which the comparison holds.
        let (on_reals, on_ints, orders): (_, _, &[_]) = match comparison {
            Comparison::Equal => (1, 0, &[Some(Equal)]),
            Comparison::NotEqual => (13, 1, &[Some(Less), Some(Greater), None]),
            Comparison::Less => (4, 2, &[Some(Less)]),
            Comparison::LessOrEqual => (5, 3, &[Some(Less), Some(Equal)]),
            Comparison::Greater => (2, 4, &[Some(Greater)]),
            Comparison::GreaterOrEqual => (3, 5, &[Some(Greater), Some(Equal)]),
        };
        let order = match (left, right) {
            (Number::Real(left, _), Number::Real(right, _)) => left.partial_cmp(&right),
            (Number::Int(left, _), Number::Int(right, _)) => left.partial_cmp(&right),
            _ => {
                let is_int = matches!(self.type_of(left), Scalar::Int(_));
                let (name, predicate) = if is_int { ("arith.cmpi", on_ints) } else { ("arith.cmpf", on_reals) };
                let (left, right) = (self.lower(left), self.lower(right));
                return Number::Emitted(self.builder.compare(name, predicate, left, right), false);
            }
        };
        Number::Int(-i64::from(orders.contains(&order)), 1)
    }

    fn select(&mut self, condition: Number, yes: Number, no: Number) -> Number {
        match condition {
            Number::Int(0, _) => no,
            Number::Int(..) => yes,
            _ => self.emit("arith.select", &[condition, yes, no], &self.type_of(yes)),
        }
    }

    fn convert(&mut self, value: Number, to: &Scalar) -> Number {
        let name = match (value, self.type_of(value), to) {
            (_, from, _) if from == *to => return value,
            (Number::Int(int, bits), ..) => return self.int(to, if bits == 1 { int & 1 } else { int }),
            (Number::Real(real, _), _, Scalar::Int(_)) => return self.int(to, real as i64),
            (Number::Real(real, _), ..) => return self.real(to, real),
            (_, Scalar::Int(1), Scalar::Int(_)) => "arith.extui",
            (_, Scalar::Int(1), _) => "arith.uitofp",
            (_, Scalar::Int(from), Scalar::Int(to)) => {
                if from < *to {
                    "arith.extsi"
                } else {
                    "arith.trunci"
                }
            }
            (_, Scalar::Int(_), _) => "arith.sitofp",
            (_, _, Scalar::Int(_)) => "arith.fptosi",
            (_, from, _) => {
                if from.precision() < to.precision() {
                    "arith.extf"
                } else {
                    "arith.truncf"
                }
            }
        };
        self.emit(name, &[value], to)
    }

    fn extract(&mut self, from: Number, index: u32) -> Number {
        self.pieces(from, true)[index as usize]
    }

    fn assemble(&mut self, _: &Scalar, members: &[Number]) -> Number {
        self.tuple(members.to_vec())
    }

    fn fail_if(&mut self, condition: Number, message: &str) {
        let holds = self.not(condition);
        let (holds, message) = (self.lower(holds), [("msg", self.builder.context.string(message))]);
        if !self.builder.ty(holds).is_array() {
            self.builder.effect("cf.assert", &[holds], &message, &[]);
            return;
        }
        self.builder.each_element(holds, &[], |builder, position, _| {
            let holds = builder.extract(holds, position);
            builder.effect("cf.assert", &[holds], &message, &[])
        });
    }
}

impl Emitter<'_> {
    fn call_symbol(&mut self, symbol: &str, arguments: &[Number], result: &Scalar) -> Result<Number, RuleError> {
        let (values, ty) = (self.lower_all(arguments), self.mlir_type(result));
        let value = functions::call(self.builder, symbol, &values, if ty.is_array() { ty.element() } else { ty })?;
        Ok(self.lift(value, arguments.iter().copied().any(is_linear)))
    }

    /// The operation that is being differentiated, on other operands.
    fn repeat_operation(&mut self, arguments: &[Number]) -> Number {
        let own = self.frame.op.clone();
        let mut operands = Vec::new();
        for (&argument, ty) in arguments.iter().zip(self.builder.types(&own.operands)) {
            let converted = self.converted(argument, &scalar_of(ty));
            operands.push(self.lower(converted));
        }
        let results = self.builder.fresh_like(&own.results);
        let result = self.builder.push(Op { operands, results, ..own })[0];
        self.lift(result, false)
    }

    fn converted(&mut self, number: Number, to: &Scalar) -> Number {
        let Scalar::Struct(parts) = to else { return self.convert(number, to) };
        let parts = self.pieces(number, true).into_iter().zip(parts).map(|(part, ty)| self.convert(part, ty)).collect();
        self.tuple(parts)
    }
}

impl Backend for Emitter<'_> {
    fn math(&mut self, name: &str, arguments: &[Number]) -> Result<Number, RuleError> {
        let precision = arguments.iter().find_map(|&it| self.type_of(it).precision()).unwrap_or(Precision::Double);
        let real = Scalar::Real(precision);
        match functions::real_operation(name) {
            Some(operation) => Ok(self.emit(&operation, arguments, &real)),
            None => self.call_symbol(&format!("{name}{}", suffix(precision, "")), arguments, &real),
        }
    }

    fn call(
        &mut self,
        callee: &Callee,
        is_math: bool,
        precision: Precision,
        parts: &[Number],
    ) -> Result<Number, RuleError> {
        let type_of = |member: Member| match member.kind {
            Kind::Complex => Scalar::Struct(vec![member.part_type(precision); 2]),
            _ => member.part_type(precision),
        };
        let mut arguments = Vec::new();
        for (&(member, _), parts) in callee.parameters.iter().zip(parts.chunks(2)) {
            let argument = if member.kind == Kind::Complex { self.tuple(parts.to_vec()) } else { parts[0] };
            arguments.push(if callee.is_self { argument } else { self.converted(argument, &type_of(member)) });
        }
        let own = &self.frame.op;
        let is_own = callee.is_self && own.operands.len() == arguments.len() && own.results.len() == 1;
        let is_real = |&(member, by_reference): &(Member, bool)| member.kind != Kind::Complex && !by_reference;
        let result = match functions::complex_operation(callee.name).filter(|_| is_math) {
            _ if is_own => self.repeat_operation(&arguments),
            Some(operation) => self.emit(&operation, &arguments, &type_of(callee.result)),
            None if !callee.is_self && callee.parameters.iter().chain([&(callee.result, false)]).all(is_real) => {
                let symbol = format!("{}{}", callee.name, if callee.is_family { suffix(precision, "") } else { "" });
                self.call_symbol(&symbol, &arguments, &type_of(callee.result))?
            }
            None => {
                return Err(RuleError::new(format!(
                    "the derivative calls `{}`, which is no operation of MLIR, with complex numbers or references; \
                     write the rule with other functions",
                    callee.name
                )));
            }
        };
        let is_float = callee.result.kind == Kind::Real;
        Ok(if is_float { self.convert(result, &Scalar::Real(precision)) } else { result })
    }
}
