//! Whether the `float`s of a program that has `double`s too are all constants, as a particle's colour may be.
//!
//! Activity goes by objects, so it takes them for varied. If they are not, no doubt about a width matters.

use super::activity::Activity;
use super::cells::Cells;
use super::program::{Operation, Program};
use crate::llvm::{Op, Precision, Type, TypeKind, Value};
use crate::request::{self, Content, Request};
use crate::rule::{Element, Role};

pub(super) fn has_singles(ty: Type) -> bool {
    ty.contains(&|kind| kind == TypeKind::Float(Precision::Single))
}

pub(super) fn singles_are_constant(
    program: &Program<'_>,
    cells: &Cells,
    activity: &Activity,
    request: &Request,
) -> bool {
    let brings_singles = |(index, parameter): (usize, Value)| {
        let is_double = |hint: &&request::TypeHint| hint.content == Content::Real(Precision::Double);
        let is_doubles = request.flat_arguments.contains(&index)
            && request.hints.iter().find(|hint| hint.argument == index).as_ref().is_some_and(is_double);
        let mut nodes = cells.nodes_behind(parameter).into_iter().chain(cells.nodes_beyond(parameter));
        request.arguments[index] != request::Activity::Const
            && !is_doubles
            && (!parameter.ty().is_pointer() && parameter.ty().precision() != Some(Precision::Double)
                || nodes.any(|node| cells.holds_singles(node)))
    };
    let makes_singles = |instruction: Value| match program.operation(instruction) {
        Some(Operation::Rule(applied)) => {
            let is_vague = |role: &Role| matches!(role, Role::Memory { element, .. } if element.may_be_real() && *element != Element::Real(Precision::Double));
            let is_wide = |input: Value| !has_singles(input.ty()) && activity.varied_by(input).is_some();
            applied.effects.communication.is_some()
                || applied.effects.operands.iter().any(is_vague)
                || has_singles(instruction.ty())
                    && instruction.inputs().into_iter().any(|it| is_wide(it) || it.ty().is_pointer())
        }
        Some(Operation::Unknown(_)) => has_singles(instruction.ty()) && activity.enters(instruction),
        _ => instruction.is(Op::FpTrunc) && activity.varied_by(instruction.operand(0)).is_some(),
    };
    !program.top().function.parameters().into_iter().enumerate().any(brings_singles)
        && !program.instructions().any(makes_singles)
}
