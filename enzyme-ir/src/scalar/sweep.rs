//! Runs a handler's formula in either mode: factors first, then the linear part for each lane.
//!
//! Arguments may alias, so all derivatives that come in are read before any goes out.

use std::convert::Infallible;

use super::binding::{Binding, Carrier, Place};
use super::calls::Calls;
use super::evaluate::{Evaluator, Surroundings};
use super::formula::{Library, Op};
use super::{Callee, Definition, Formula};
use crate::rule::{Emitter, Lane, Pullback, RuleError, Type, Value};

pub(super) fn forward(definition: &Definition, emitter: &mut Emitter<'_>) -> Result<(), RuleError> {
    let mut evaluator = prepare(definition, definition.forward, emitter)?;
    for lane in emitter.lanes() {
        let binding = &evaluator.formula.binding;
        let mut given = vec![None; binding.leaves.len()];
        for carrier in binding.carriers.iter().filter(|carrier| carrier.is_input()) {
            binding.read_derivative(emitter, carrier, lane, &mut given);
        }
        let results = evaluator.emit_lane(emitter, given);
        let binding = &evaluator.formula.binding;
        for carrier in binding.carriers.iter().filter(|carrier| carrier.is_output()) {
            if let Place::Memory(operand, _) = carrier.place {
                binding.write_shadow(emitter, carrier, operand, lane, &results, Write::Replace);
            } else if let Some(tangent) = binding.rebuild_at(emitter, carrier, &results) {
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
            let results = evaluator.emit_lane(emitter, given);
            let binding = &evaluator.formula.binding;
            for carrier in binding.carriers.iter().filter(|carrier| carrier.is_input()) {
                if let Place::Memory(operand, _) = carrier.place {
                    binding.write_shadow(emitter, carrier, operand, lane, &results, Write::Add);
                } else if let Place::Operand(operand) = carrier.place
                    && let Some(adjoint) = binding.rebuild_at(emitter, carrier, &results)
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
) -> Result<Evaluator<Value, Call>, RuleError> {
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
    // The operation may overwrite the memory that it reads.
    let mut loaded = vec![None; formula.binding.leaves.len()];
    for node in &formula.nodes {
        if let Op::Input(leaf) = node.op
            && let Place::Memory(operand, _) = formula.binding.carrier_of(leaf).place
        {
            let base = emitter.operand(operand);
            loaded[leaf] = Some(formula.binding.load(emitter, leaf, base));
        }
    }
    emitter.original();
    let mut evaluator = Evaluator::new(formula, Call { calls, loaded });
    evaluator.emit_factors(emitter, definition.name)?;
    Ok(evaluator)
}

/// A call or an instruction of LLVM.
struct Call {
    calls: Calls,
    /// The leaves in memory that the call reads, as they were before it.
    loaded: Vec<Option<Value>>,
}

impl Surroundings<Emitter<'_>> for Call {
    fn read(&self, emitter: &mut Emitter<'_>, binding: &Binding, leaf: usize, is_before: bool) -> Value {
        self.loaded[leaf].filter(|_| is_before).unwrap_or_else(|| binding.read(emitter, leaf))
    }

    fn math(&self, emitter: &mut Emitter<'_>, name: &str, arguments: &[Value]) -> Result<Value, RuleError> {
        Ok(self.calls.math(emitter, name, arguments))
    }

    fn call(
        &self,
        emitter: &mut Emitter<'_>,
        _: &Binding,
        callee: &Callee,
        library: Library,
        parts: &[Value],
    ) -> Result<Value, RuleError> {
        self.calls.call(emitter, callee, library, parts)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Write {
    Replace,
    Add,
}

/// Moving leaves out of and into their carriers.
impl Binding {
    /// A leaf's present value.
    fn read(&self, emitter: &mut Emitter<'_>, leaf: usize) -> Value {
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

    fn address(&self, emitter: &mut Emitter<'_>, leaf: usize, base: Value) -> Value {
        match leaf - self.carrier_of(leaf).leaves.start {
            0 => base,
            position => {
                let position = emitter.int(&Type::Int(64), position as i64);
                emitter.element(&self.leaves[leaf].ty, base, position)
            }
        }
    }

    fn load(&self, emitter: &mut Emitter<'_>, leaf: usize, base: Value) -> Value {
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

    fn rebuild_at(&self, emitter: &mut Emitter<'_>, carrier: &Carrier, values: &[Option<Value>]) -> Option<Value> {
        let ty = match carrier.place {
            Place::Operand(operand) => emitter.site().operands[operand].clone(),
            _ => emitter.site().result.clone(),
        };
        self.rebuild(emitter, carrier, &ty, values)
    }
}
