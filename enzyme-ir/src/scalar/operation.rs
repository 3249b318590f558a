//! Applies a rule in a back end other than LLVM, to an operation that takes and returns values only.
//!
//! The back end presents a complex number, or several results, as a struct.

use super::binding::Binding;
use super::evaluate::{Evaluator, Surroundings};
use super::formula::Library;
use super::{Arithmetic, Callee, Formula, Pattern};
use crate::Mode;
use crate::rule::{Effects, Precision, RuleError, Site, Type};

/// A back end that can also call the functions that formulas name.
pub trait Backend: Arithmetic {
    /// A real function of the C library, by its name for `double`.
    fn math(&mut self, name: &str, arguments: &[Self::Value]) -> Result<Self::Value, RuleError>;

    /// Any other function. `parts` are the real and the imaginary part of each argument; a complex result is a pair.
    fn call(
        &mut self,
        callee: &Callee,
        is_math: bool,
        precision: Precision,
        parts: &[Self::Value],
    ) -> Result<Self::Value, RuleError>;
}

fn site(symbol: &str, operands: Vec<Type>, result: Type) -> Site {
    let (pointees, constants) = (vec![None; operands.len()], vec![None; operands.len()]);
    Site {
        symbol: symbol.to_owned(),
        operands,
        pointees,
        constants,
        returns_in_memory: false,
        result,
        triple: String::new(),
    }
}

/// What the operation does with each operand. An error means that the rule does not fit it.
pub fn effects(rule: Pattern, symbol: &str, operands: Vec<Type>, result: Type) -> Result<Effects, RuleError> {
    let site = site(symbol, operands, result);
    Ok(Binding::new(rule.definition, &site)?.effects(&site))
}

/// The operands, and last the result.
struct Values<V>(Vec<V>);

impl<B: Backend> Surroundings<B> for Values<B::Value> {
    fn read(&self, backend: &mut B, binding: &Binding, leaf: usize, _: bool) -> B::Value {
        binding.pick(backend, leaf, self.0[binding.leaves[leaf].carrier])
    }

    fn math(&self, backend: &mut B, name: &str, arguments: &[B::Value]) -> Result<B::Value, RuleError> {
        backend.math(name, arguments)
    }

    fn call(
        &self,
        backend: &mut B,
        binding: &Binding,
        callee: &Callee,
        library: Library,
        parts: &[B::Value],
    ) -> Result<B::Value, RuleError> {
        backend.call(callee, library == Library::Math, binding.working_precision(), parts)
    }
}

/// One rule at one operation, whose factors have been emitted.
pub struct Application<V> {
    evaluator: Evaluator<V, Values<V>>,
    types: Vec<Type>,
}

impl<V: Copy> Application<V> {
    /// `values` are the operands and last the result, each with whether it is active.
    pub fn new<B: Backend<Value = V>>(
        backend: &mut B,
        rule: Pattern,
        symbol: &str,
        values: &[(V, bool)],
        mode: Mode,
    ) -> Result<Application<V>, RuleError> {
        let definition = rule.definition;
        let types: Vec<_> = values.iter().map(|&(value, _)| backend.type_of(value)).collect();
        let (result, operands) = types.split_last().expect("the result is always given");
        let binding = Binding::new(definition, &site(symbol, operands.to_vec(), result.clone()))?;
        let active = binding.leaves.iter().map(|leaf| values[leaf.carrier].1).collect();
        let mut formula = Formula::new(binding, active);
        (if mode == Mode::Forward { definition.forward } else { definition.reverse })(&mut formula);
        let mut evaluator = Evaluator::new(formula, Values(values.iter().map(|&(value, _)| value).collect()));
        evaluator.emit_factors(backend, definition.name)?;
        Ok(Application { evaluator, types })
    }

    /// Takes the derivatives that come in and gives those that go out, both in the order of the values.
    /// `None` is zero.
    pub fn lane<B: Backend<Value = V>>(
        &mut self,
        backend: &mut B,
        incoming: &[Option<V>],
    ) -> Result<Vec<Option<V>>, RuleError> {
        let binding = &self.evaluator.formula.binding;
        let pick = |leaf: usize| Some(binding.pick(backend, leaf, incoming[binding.leaves[leaf].carrier]?));
        let given = (0..binding.leaves.len()).map(pick).collect();
        let results = self.evaluator.emit_lane(backend, given);
        self.evaluator.check()?;
        let binding = &self.evaluator.formula.binding;
        let carriers = binding.carriers.iter().zip(&self.types);
        Ok(carriers.map(|(carrier, ty)| binding.rebuild(backend, carrier, ty, &results)).collect())
    }
}
