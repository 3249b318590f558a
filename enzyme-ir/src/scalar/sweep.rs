//! Runs a handler's formula in either mode: factors first, then the linear part for each lane.
//!
//! Arguments may alias, so all derivatives that come in are read before any goes out.

use std::convert::Infallible;

use super::binding::{Binding, Carrier, Place};
use super::calls::Calls;
use super::evaluate::{Evaluator, lanes_of, split};
use super::{Definition, Formula};
use crate::rule::{Emitter, Lane, Pullback, RuleError, Type, Value};

pub(super) fn forward(definition: &Definition, emitter: &mut Emitter<'_>) -> Result<(), RuleError> {
    let mut evaluator = prepare(definition, definition.forward, emitter)?;
    for lane in emitter.lanes() {
        let binding = &evaluator.formula.binding;
        let mut given = vec![None; binding.leaves.len()];
        for carrier in binding.carriers.iter().filter(|carrier| carrier.is_input()) {
            binding.read_derivative(emitter, carrier, lane, &mut given);
        }
        let results = finish_lane(&mut evaluator, emitter, given);
        let binding = &evaluator.formula.binding;
        for carrier in binding.carriers.iter().filter(|carrier| carrier.is_output()) {
            if let Place::Memory(operand, _) = carrier.place {
                binding.write_shadow(emitter, carrier, operand, lane, &results, Write::Replace);
            } else if let Some(tangent) = binding.rebuild(emitter, carrier, &results) {
                emitter.set_tangent(lane, tangent);
            }
        }
    }
    Ok(())
}

pub(super) fn reverse(definition: &Definition, emitter: &mut Emitter<'_>) -> Result<Pullback, RuleError> {
    let mut evaluator = prepare(definition, definition.reverse, emitter)?;
    Ok(Box::new(move |emitter| {
        for lane in emitter.lanes() {
            let binding = &evaluator.formula.binding;
            let nothing = vec![None; binding.leaves.len()];
            let mut given = nothing.clone();
            for carrier in binding.carriers.iter().rev().filter(|carrier| carrier.is_output()) {
                binding.read_derivative(emitter, carrier, lane, &mut given);
                if let Place::Memory(operand, _) = carrier.place {
                    binding.write_shadow(emitter, carrier, operand, lane, &nothing, Write::Replace);
                }
            }
            let results = finish_lane(&mut evaluator, emitter, given);
            let binding = &evaluator.formula.binding;
            for carrier in binding.carriers.iter().filter(|carrier| carrier.is_input()) {
                if let Place::Memory(operand, _) = carrier.place {
                    binding.write_shadow(emitter, carrier, operand, lane, &results, Write::Add);
                } else if let Place::Operand(operand) = carrier.place
                    && let Some(adjoint) = binding.rebuild(emitter, carrier, &results)
                {
                    emitter.accumulate(operand, lane, adjoint);
                }
            }
        }
        Ok(())
    }))
}

/// Runs the operation and emits all that depends only on primal values.
fn prepare(
    definition: &Definition,
    handler: fn(&mut Formula),
    emitter: &mut Emitter<'_>,
) -> Result<Evaluator, RuleError> {
    let binding = Binding::new(definition, emitter.site())?;
    let calls = Calls::new(definition, emitter.site(), &binding);
    let is_active = |carrier: &Carrier| match carrier.place {
        Place::Operand(operand) | Place::Memory(operand, _) => emitter.is_active(operand),
        Place::Result => emitter.is_result_active(),
    };
    let any_active = |side: fn(&Carrier) -> bool| binding.carriers.iter().any(|it| side(it) && is_active(it));
    let is_wanted = any_active(Carrier::is_input) && any_active(Carrier::is_output);
    let active = binding.leaves.iter().map(|leaf| is_active(&binding.carriers[leaf.carrier])).collect();
    let mut formula = Formula::new(binding, active);
    if is_wanted {
        handler(&mut formula);
    }
    let (refusals, results) = (formula.refusals.clone(), formula.results.clone());
    let mut evaluator = Evaluator::start(formula, calls, emitter);
    for (condition, message) in refusals {
        let Some(condition) = evaluator.emit(emitter, condition) else { continue };
        let lanes = split(emitter, condition, lanes_of(&emitter.type_of(condition)));
        let condition = lanes.into_iter().reduce(|any, lane| emitter.or(any, lane)).unwrap_or(condition);
        match emitter.known_int(condition) {
            Some(0) => {}
            Some(_) => return Err(RuleError::new(message)),
            None => emitter.fail_if(condition, &format!("`{}` has no derivative: {message}", definition.name)),
        }
    }
    results.into_iter().flatten().for_each(|result| evaluator.hoist(emitter, result));
    evaluator.failure.take().map_or(Ok(evaluator), Err)
}

/// The derivative that goes out at each leaf, in the leaf's own type.
fn finish_lane(evaluator: &mut Evaluator, emitter: &mut Emitter<'_>, given: Vec<Option<Value>>) -> Vec<Option<Value>> {
    let count = given.len();
    evaluator.begin_lane(given);
    let finish = |leaf: usize| {
        let value = evaluator.emit(emitter, evaluator.formula.results[leaf]?)?;
        Some(emitter.convert(value, &evaluator.formula.binding.leaves[leaf].ty))
    };
    (0..count).map(finish).collect()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Write {
    Replace,
    Add,
}

/// Moving leaves out of and into their carriers.
impl Binding {
    /// A leaf's present value.
    pub(super) fn read(&self, emitter: &mut Emitter<'_>, leaf: usize) -> Value {
        let place = self.carrier_of(leaf).place;
        let whole = match place {
            Place::Operand(operand) | Place::Memory(operand, _) => emitter.operand(operand),
            Place::Result => emitter.original(),
        };
        if matches!(place, Place::Memory(..)) {
            self.load(emitter, leaf, whole)
        } else {
            self.pick(emitter, leaf, whole)
        }
    }

    fn pick(&self, emitter: &mut Emitter<'_>, leaf: usize, whole: Value) -> Value {
        self.leaves[leaf].path.iter().fold(whole, |value, &member| emitter.extract(value, member))
    }

    fn address(&self, emitter: &mut Emitter<'_>, leaf: usize, base: Value) -> Value {
        match leaf - self.carrier_of(leaf).leaves.start {
            0 => base,
            position => {
                let position = emitter.int(&Type::Int(64), position as i64);
                emitter.element(&self.leaves[leaf].ty, base, position)
            }
        }
    }

    pub(super) fn load(&self, emitter: &mut Emitter<'_>, leaf: usize, base: Value) -> Value {
        let address = self.address(emitter, leaf, base);
        emitter.load(&self.leaves[leaf].ty, address)
    }

    fn float_leaves(&self, carrier: &Carrier) -> impl Iterator<Item = usize> {
        carrier.leaves.clone().filter(|&leaf| self.leaves[leaf].ty.precision().is_some())
    }

    fn read_derivative(&self, emitter: &mut Emitter<'_>, carrier: &Carrier, lane: Lane, given: &mut [Option<Value>]) {
        let whole = match carrier.place {
            Place::Operand(operand) | Place::Memory(operand, _) => emitter.shadow(operand, lane),
            Place::Result => emitter.seed(lane),
        };
        let Some(whole) = whole else { return };
        for leaf in self.float_leaves(carrier) {
            given[leaf] = Some(match carrier.place {
                // The shadow of constant memory is the memory itself, so it can be read in any case.
                Place::Memory(operand, _) => {
                    let (is_active, stored) = (emitter.is_active_now(operand), self.load(emitter, leaf, whole));
                    let zero = emitter.zero(&self.leaves[leaf].ty);
                    emitter.select(is_active, stored, zero)
                }
                _ => self.pick(emitter, leaf, whole),
            });
        }
    }

    fn write_shadow(
        &self,
        emitter: &mut Emitter<'_>,
        carrier: &Carrier,
        operand: usize,
        lane: Lane,
        values: &[Option<Value>],
        write: Write,
    ) {
        let changes = |leaf: &usize| write == Write::Replace || values[*leaf].is_some();
        let leaves: Vec<_> = self.float_leaves(carrier).filter(changes).collect();
        let Some(shadow) = emitter.shadow(operand, lane).filter(|_| !leaves.is_empty()) else { return };
        let is_active = emitter.is_active_now(operand);
        let Ok(()) = emitter.when(is_active, |emitter| {
            for leaf in leaves {
                let (ty, address) = (&self.leaves[leaf].ty, self.address(emitter, leaf, shadow));
                let mut value = values[leaf].unwrap_or_else(|| emitter.zero(ty));
                if write == Write::Add {
                    let old = emitter.load(ty, address);
                    value = emitter.add(old, value);
                }
                emitter.store(value, address);
            }
            Ok::<_, Infallible>(())
        });
    }

    /// The carrier's value from those of its leaves. None if all are zero.
    fn rebuild(&self, emitter: &mut Emitter<'_>, carrier: &Carrier, values: &[Option<Value>]) -> Option<Value> {
        let values = &values[carrier.leaves.clone()];
        values.iter().find_map(|&value| value)?;
        let ty = match carrier.place {
            Place::Operand(operand) => emitter.site().operands[operand].clone(),
            _ => emitter.site().result.clone(),
        };
        Some(self.assemble(emitter, &ty, &mut values.iter()))
    }

    fn assemble(&self, emitter: &mut Emitter<'_>, ty: &Type, values: &mut std::slice::Iter<Option<Value>>) -> Value {
        match self.members(ty) {
            Some(members) => {
                let members: Vec<_> = members.iter().map(|member| self.assemble(emitter, member, values)).collect();
                emitter.assemble(ty, &members)
            }
            None => values.next().copied().flatten().unwrap_or_else(|| emitter.zero(ty)),
        }
    }
}
