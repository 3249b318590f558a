//! The embedder's hooks, and the check for NaNs.

use super::Context;
use super::sweep::Sweep;
use crate::analysis::program::Operation;
use crate::error::Problem;
use crate::interface::convert_float;
use crate::llvm::{Block, Builder, Function, Module, Op, Precision, RealPredicate, Value, ValueKind};
use crate::plan::masks::Masks;
use crate::request::Request;
use crate::runtime::{self, settings};

/// A hook whose name is no symbol, or one that the module has with another type.
pub(crate) fn misfitting_hook(module: Module, request: &Request) -> Option<&str> {
    let (hooks, pointer, size) = (&request.hooks, module.pointer(), module.int(64));
    let (void, double) = (module.void(), module.float(Precision::Double));
    let logger = request.error_estimate.then_some(super::estimate::LOGGER);
    let wanted = [
        (hooks.allocate.as_deref(), pointer.function(&[size])),
        (hooks.free.as_deref(), void.function(&[pointer])),
        (hooks.zero.as_deref(), void.function(&[pointer, size])),
        (hooks.after_tape_store.as_deref(), void.function(&[pointer, size])),
        (hooks.filter.as_deref(), double.function(&[double])),
        (hooks.missing_derivative.as_deref(), void.function(&[pointer])),
        (logger, void.function(&[&[double; 2][..], &[pointer; 5]].concat())),
    ];
    wanted.into_iter().find_map(|(name, ty)| {
        name.filter(|name| {
            let is_symbol = !(name.is_empty() || name.contains('\0') || name.starts_with("llvm."));
            !is_symbol || module.global(name).is_some() || module.function(name).is_some_and(|known| known.ty() != ty)
        })
    })
}

/// The last touches to a function of a derivative, after it has been tidied.
pub(crate) fn finish(function: Function, request: &Request) {
    settings::detach(function);
    if !request.hooks.zero_undefined {
        return;
    }
    for instruction in function.instructions() {
        let undefined = instruction.operands().enumerate().filter(|(_, each)| each.kind() == ValueKind::Undefined);
        undefined.for_each(|(index, operand)| instruction.set_operand(index, operand.ty().zero()));
    }
}

pub(super) fn report_tape_stores(context: &Context<'_, '_>, body: Function) {
    if context.analysis.request.hooks.after_tape_store.is_none() {
        return;
    }
    let (b, all) = (Builder::new(context.module), body.instructions());
    for store in all.filter(|&each| each.is(Op::Store) && context.scopes.is_on_tape(each)).collect::<Vec<_>>() {
        runtime::report_tape_store(b.before(store.next().expect("a block ends in a terminator")), store);
    }
}

/// Replaces each float in a scalar, a vector or an aggregate, from the first to the last.
pub(super) fn map_floats(b: &Builder, value: Value, change: &mut dyn FnMut(Value) -> Value) -> Value {
    match value.ty().count() {
        _ if !value.ty().has_float() => value,
        0 => change(value),
        count => (0..count).fold(value, |all, at| b.replace(all, at, map_floats(b, b.extract(value, at), change))),
    }
}

pub(super) fn floats_of(b: &Builder, value: Value) -> Vec<Value> {
    match value.ty().count() {
        _ if !value.ty().has_float() => Vec::new(),
        0 => vec![value],
        count => (0..count).flat_map(|index| floats_of(b, b.extract(value, index))).collect(),
    }
}

impl Context<'_, '_> {
    pub(super) fn stop_for_missing(&self, b: &Builder, message: &str) {
        if let Some(hook) = &self.analysis.request.hooks.missing_derivative {
            b.call_symbol(hook, self.module.void(), &[self.module.add_string(message)]);
        }
        runtime::fail(b, message);
    }

    pub(super) fn filtered(&self, b: &Builder, derivative: Value) -> Value {
        let Some(hook) = &self.analysis.request.hooks.filter else { return derivative };
        let double = self.module.float(Precision::Double);
        map_floats(b, derivative, &mut |float| {
            convert_float(b, b.call_symbol(hook, double, &[convert_float(b, float, double)]), float.ty())
        })
    }

    /// What an instruction's reverse step adds to the adjoint of an operand.
    pub(super) fn screened_adjoint(&self, b: &Builder, instruction: Value, term: Value) -> Value {
        let is_rule = matches!(self.analysis.program.operation(instruction), Some(Operation::Rule(_)));
        let term = if is_rule { self.filtered(b, term) } else { term };
        self.check_number(b, instruction, term, "an adjoint");
        term
    }

    fn check_number(&self, b: &Builder, instruction: Value, derivative: Value, what: &str) {
        if !self.analysis.request.nan_check {
            return;
        }
        let is_nan = |float| b.fcmp(RealPredicate::LLVMRealUNO, float, float);
        let tests = floats_of(b, derivative).into_iter().map(is_nan);
        let Some(is_bad) = tests.reduce(|any, test| b.binary(Op::Or, any, test)) else { return };
        let message = format!("{what} is NaN at `{}`", super::calls::name_of(instruction));
        let diagnostic = self.analysis.program.diagnose(Problem::NoDerivative, message, instruction);
        b.when(is_bad, || runtime::fail(b, &diagnostic.to_string()));
    }
}

impl Sweep<'_, '_> {
    /// This waits for the end of the block, where it is known which arms of its selects were picked.
    pub(super) fn check_tangents(&self, block: Block) {
        if !self.analysis.request.nan_check || self.context.is_reverse() {
            return;
        }
        let (b, masks) = (&self.b, Masks::new(self.analysis, &[block]));
        let is_source = |&value: &Value| value.is(Op::Load) || self.analysis.applies_rule(value);
        for instruction in block.instructions().filter(is_source) {
            for &tangent in self.shadows.get(&instruction).into_iter().flatten() {
                let picked = masks.of(instruction).iter().fold(tangent, |tangent, &(condition, wanted)| {
                    let (condition, zero) = (self.copy_of(condition), tangent.ty().zero());
                    if wanted { b.select(condition, tangent, zero) } else { b.select(condition, zero, tangent) }
                });
                self.context.check_number(b, instruction, picked, "a tangent");
            }
        }
    }
}
