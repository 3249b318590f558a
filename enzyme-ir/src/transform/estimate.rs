//! Estimates of rounding errors: forward mode in which a shadow holds an error, not a tangent.
//!
//! A result `r` gets `max(ulp(r), sum of |dr/dx * x * error(x)| / |r|)`. The terms come from the
//! ordinary rule, which is run with one lane for each float `x` that goes in.

use super::hooks::{floats_of, map_floats};
use super::sweep::{Access, Sweep};
use crate::analysis::program::Application;
use crate::interface::convert_float;
use crate::llvm::{Builder, Function, Op, Precision, Type, Value};
use crate::request::MAX_WIDTH;
use crate::rule::{Element, Operand, Role, RuleError, Session};

/// The function that hears of each estimate, if the module has it.
pub(super) const LOGGER: &str = "enzymeLogError";

/// An active operand. Floats in memory are handled as one array.
struct Carrier {
    operand: usize,
    ty: Type,
    /// The errors behind a pointer, and whether the operation writes there.
    memory: Option<(Access, bool)>,
    /// `x * error(x)` for each float that is read.
    terms: Vec<Value>,
}

fn magnitude(b: &Builder, value: Value) -> Value {
    b.call_intrinsic("llvm.fabs", &[value.ty()], &[value])
}

/// The distance to the number whose lowest bit is the other one.
fn ulp(b: &Builder, value: Value) -> Value {
    let word = b.module.int(8 * b.module.store_size(value.ty()) as u32);
    let neighbour = b.binary(Op::Xor, b.cast(Op::BitCast, value, word), word.int(1));
    magnitude(b, b.binary(Op::FSub, value, b.cast(Op::BitCast, neighbour, value.ty())))
}

impl Sweep<'_, '_> {
    pub(super) fn estimate_error(&mut self, instruction: Value, applied: &Application<'_>) {
        let roles = instruction.inputs().into_iter().zip(&applied.effects.operands);
        let mut operands: Vec<Operand> =
            roles.map(|(input, &role)| self.rule_operand(instruction, input, role)).collect();
        let carriers = match self.carriers(instruction, applied, &operands) {
            Ok(carriers) => carriers,
            Err(error) => {
                self.place(instruction);
                return self.report(instruction, Err(error));
            }
        };
        let (width, mut first) = (carriers.iter().map(|carrier| carrier.terms.len()).sum::<usize>().max(1), 0);
        for carrier in &carriers {
            let operand = &mut operands[carrier.operand];
            operand.shadows = (0..width).map(|lane| self.direction(carrier, lane.checked_sub(first))).collect();
            operand.guarded = false;
            first += carrier.terms.len();
        }
        let is_active = self.analysis.is_active(instruction);
        let mut session = Session::new(applied.site.clone(), operands, self.duplicate(instruction), is_active, width);
        // A lane's zeros stand for the other operands, whose slopes may be infinite.
        (session.strong_zero, session.strict) = (true, true);
        let outcome = session.run(&self.b, None, |emitter| applied.rule.forward(emitter));
        self.values.insert(instruction, session.original.named(&instruction.name()));
        if is_active && outcome.is_ok() {
            let lanes: Vec<Value> = session.outcome.tangents.iter().flatten().copied().collect();
            let errors = self.errors_of(instruction, session.original, &lanes);
            self.set_shadows(instruction, vec![errors]);
        }
        for carrier in &carriers {
            let (b, operand) = (&self.b, &session.operands[carrier.operand]);
            let Some((access, true)) = &carrier.memory else { continue };
            let read = |address| b.load(carrier.ty, address).aligned(1);
            let lanes: Vec<Value> = operand.shadows.iter().copied().map(read).collect();
            let errors = self.errors_of(instruction, read(operand.value), &lanes);
            b.store(errors, access.target(b, 0, carrier.ty)).aligned(1);
        }
        self.report(instruction, outcome);
    }

    fn carriers(
        &self,
        call: Value,
        applied: &Application<'_>,
        operands: &[Operand],
    ) -> Result<Vec<Carrier>, RuleError> {
        let (b, inputs, mut carriers) = (&self.b, call.inputs(), Vec::new());
        let unsupported = || RuleError::new("error estimates cover operations on a fixed, small number of floats only");
        let terms = |values, errors| {
            floats_of(b, values)
                .into_iter()
                .zip(floats_of(b, errors))
                .map(|(x, error)| b.binary(Op::FMul, x, error))
                .collect()
        };
        for (index, operand) in operands.iter().enumerate().filter(|(_, operand)| !operand.shadows.is_empty()) {
            let Role::Memory { element, count, access: usage } = applied.effects.operands[index] else {
                let terms = terms(operand.value, operand.shadows[0]);
                carriers.push(Carrier { operand: index, ty: operand.value.ty(), memory: None, terms });
                continue;
            };
            let count = count.filter(|&count| count as usize <= MAX_WIDTH && operand.value.ty().is_pointer());
            let (Element::Real(precision), Some(count), Some(access)) = (element, count, self.access(inputs[index]))
            else {
                return Err(unsupported());
            };
            let ty = b.module.float(precision).array(count.into());
            let read = |address| b.load(ty, address).aligned(1);
            let errors = || b.select(access.is_constant.unwrap_or(b.bool(false)), ty.zero(), read(access.shadows[0]));
            let terms = if usage.reads() { terms(read(operand.value), errors()) } else { Vec::new() };
            carriers.push(Carrier { operand: index, ty, memory: Some((access, usage.writes())), terms });
        }
        Ok(carriers)
    }

    /// The carrier's shadow in the lane that belongs to its float number `own`, if it has that many.
    fn direction(&self, carrier: &Carrier, own: Option<usize>) -> Value {
        let (b, mut numbers) = (&self.b, 0..);
        let direction = map_floats(b, carrier.ty.zero(), &mut |zero| {
            let number = numbers.next().filter(|&number| Some(number) == own);
            number.and_then(|number| carrier.terms.get(number).copied()).unwrap_or(zero)
        });
        if carrier.memory.is_some() { b.store(direction, b.slot(carrier.ty)).operand(1) } else { direction }
    }

    /// `lanes` have the type of `result`, and hold the terms of its floats.
    fn errors_of(&self, instruction: Value, result: Value, lanes: &[Value]) -> Value {
        let b = &self.b;
        let mut lanes: Vec<_> = lanes.iter().map(|&lane| floats_of(b, lane).into_iter()).collect();
        map_floats(b, result, &mut |value| {
            let terms = lanes.iter_mut().filter_map(Iterator::next).map(|term| magnitude(b, term));
            let sum = terms.reduce(|sum, term| b.binary(Op::FAdd, sum, term)).unwrap_or(value.ty().zero());
            // `maxnum` drops the NaN of 0 / 0.
            let inherited = b.binary(Op::FDiv, sum, magnitude(b, value));
            let error = b.call_intrinsic("llvm.maxnum", &[value.ty()], &[inherited, ulp(b, value)]);
            self.log_error(instruction, value, error);
            error
        })
    }

    fn log_error(&self, instruction: Value, value: Value, error: Value) {
        let (b, module) = (&self.b, self.b.module);
        let Some(logger) = module.function(LOGGER) else { return };
        let texts = [
            instruction.op().map_or("", Op::name).into(),
            instruction.called_function().map(Function::name).unwrap_or_default(),
            module.name(),
            self.body.original.name(),
            instruction.block().name(),
        ];
        let numbers = [value, error].map(|number| convert_float(b, number, module.float(Precision::Double)));
        b.call(logger, &[&numbers[..], &texts.map(|text| module.add_string(&text))].concat());
    }
}
