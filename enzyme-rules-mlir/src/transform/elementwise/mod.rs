//! Applies the scalar rules to operations, element by element.

mod emitter;
mod functions;

use enzyme_ir::scalar::Arithmetic;
use enzyme_ir::scalar::operation::{self, Application};
use enzyme_rules::rule::{Effects, Role as Part, RuleError, Type as Scalar};
use enzyme_rules::{Mode, Pattern};

use crate::ir::{Builder, Op, Value};
use crate::mlir::{Type, TypeKind};
use emitter::{Emitter, Frame, Number};

/// The symbol under which the operation's rule is found.
pub fn symbol(op: &Op) -> String {
    op.symbol().unwrap_or_else(|| format!("mlir.{}", op.name))
}

fn scalar_of(ty: Type) -> Scalar {
    let element = if ty.is_array() { ty.element() } else { ty };
    match element.kind() {
        TypeKind::Float(precision) => Scalar::Real(precision),
        TypeKind::Int(bits @ ..=64) => Scalar::Int(bits),
        TypeKind::Complex if !ty.is_array() => Scalar::Struct(vec![scalar_of(ty.element()); 2]),
        _ => Scalar::Other,
    }
}

/// What the operation does with each operand, and whether the rule takes the parts of complex operands one by one.
fn bind(builder: &Builder, rule: Pattern, op: &Op) -> Result<(Effects, bool), RuleError> {
    let all = builder.types(&[&op.operands[..], &op.results].concat());
    let outline = |ty: &Type| ty.with_element(builder.context.index());
    if all.iter().any(|ty| outline(ty) != outline(&all[0])) {
        let title = op.title();
        return Err(RuleError::new(format!("a rule works element by element, but the shapes of `{title}` differ")));
    }
    if !op.regions.is_empty() || !op.successors.is_empty() {
        return Err(RuleError::new(format!(
            "`{}` has regions or successors, which need a role, not a rule",
            op.title()
        )));
    }
    let (operands, results) = all.split_at(op.operands.len());
    let operands: Vec<_> = operands.iter().copied().map(scalar_of).collect();
    let result = Scalar::Struct(results.iter().copied().map(scalar_of).collect());
    let whole = operation::effects(rule, &symbol(op), operands.clone(), result.clone());
    let parts = operands.iter().map(|ty| if let Scalar::Struct(parts) = ty { Some(parts.clone()) } else { None });
    match parts.collect::<Option<Vec<_>>>() {
        Some(parts)
            if whole.is_err()
                && let Ok(mut effects) = operation::effects(rule, &symbol(op), parts.concat(), result) =>
        {
            let varying = |pair: &[_]| pair.iter().copied().find(|&it| it != Part::Inert).unwrap_or(pair[0]);
            effects.operands = effects.operands.chunks(2).map(varying).collect();
            Ok((effects, true))
        }
        _ => whole.map(|effects| (effects, false)),
    }
}

pub fn effects(builder: &Builder, rule: Pattern, op: &Op) -> Result<Effects, RuleError> {
    bind(builder, rule, op).map(|(effects, _)| effects)
}

/// A rule at one operation, whose factors have been emitted.
pub struct Applied {
    application: Application<Number>,
    frame: Frame,
    splits_operands: bool,
}

impl Applied {
    /// The operation must have been emitted. `active` says which of its operands are.
    pub fn new(
        builder: &mut Builder,
        rule: Pattern,
        op: &Op,
        active: &[bool],
        mode: Mode,
        strong_zero: bool,
    ) -> Result<Applied, RuleError> {
        let (_, splits_operands) = bind(builder, rule, op)?;
        let (model, sizes) = (builder.ty(op.results[0]), builder.dynamic_sizes(op.results[0]));
        let mut frame = Frame { op: op.clone(), model, sizes, tuples: Vec::new() };
        let mut emitter = Emitter { builder, frame: &mut frame, strong_zero };
        let mut values = Vec::new();
        for (&operand, &is_active) in op.operands.iter().zip(active) {
            let number = emitter.lift(operand, false);
            values.extend(emitter.pieces(number, splits_operands).into_iter().map(|piece| (piece, is_active)));
        }
        let results: Vec<_> = op.results.iter().map(|&result| emitter.lift(result, false)).collect();
        values.push((emitter.tuple(results), true));
        let application = Application::new(&mut emitter, rule, &symbol(op), &values, mode)?;
        Ok(Applied { application, frame, splits_operands })
    }

    /// The tangents of the results. `None` is zero.
    pub fn push_forward(
        &mut self,
        builder: &mut Builder,
        tangents: &[Option<Value>],
        strong_zero: bool,
    ) -> Result<Vec<Option<Value>>, RuleError> {
        let (mut emitter, mut incoming) = (Emitter { builder, frame: &mut self.frame, strong_zero }, Vec::new());
        for tangent in tangents {
            match tangent.map(|tangent| emitter.lift(tangent, true)) {
                Some(number) => incoming.extend(emitter.pieces(number, self.splits_operands).into_iter().map(Some)),
                None => incoming.extend(vec![None; 1 + usize::from(self.splits_operands)]),
            }
        }
        incoming.push(None);
        Ok(match self.application.lane(&mut emitter, &incoming)?.pop().flatten() {
            Some(all) => emitter.pieces(all, true).into_iter().map(|number| Some(emitter.lower(number))).collect(),
            None => vec![None; emitter.frame.op.results.len()],
        })
    }

    /// What is added to the adjoints of the operands. `None` is zero.
    pub fn pull_back(
        &mut self,
        builder: &mut Builder,
        seeds: &[Option<Value>],
        strong_zero: bool,
    ) -> Result<Vec<Option<Value>>, RuleError> {
        let (operands, results) = (builder.types(&self.frame.op.operands), builder.types(&self.frame.op.results));
        let mut emitter = Emitter { builder, frame: &mut self.frame, strong_zero };
        let seed = |(seed, ty): (&Option<Value>, Type)| match *seed {
            Some(seed) => emitter.lift(seed, true),
            None => emitter.zero(&scalar_of(ty)),
        };
        let seeds = seeds.iter().zip(results).map(seed).collect();
        let pieces = 1 + usize::from(self.splits_operands);
        let incoming = [vec![None; pieces * operands.len()], vec![Some(emitter.tuple(seeds))]].concat();
        let outgoing = self.application.lane(&mut emitter, &incoming)?;
        let join = |(pieces, ty): (&[Option<Number>], Type)| {
            let whole = match *pieces {
                [whole] => whole?,
                [None, None] => return None,
                _ => {
                    let zero = emitter.zero(&scalar_of(ty.element()));
                    emitter.tuple(pieces.iter().map(|piece| piece.unwrap_or(zero)).collect())
                }
            };
            Some(emitter.lower(whole))
        };
        Ok(outgoing.chunks(pieces).zip(operands).map(join).collect())
    }
}
