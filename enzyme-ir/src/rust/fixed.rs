//! Keeps a derivative from changing which blocks a caller's shadow owns.
//!
//! Rust's caller will use and drop the shadow. If the function freed or replaced a block of the argument, the
//! shadow's block would go with it, with its seeds and under the capacity of the argument's block.

use crate::analysis::Analysis;
use crate::analysis::externals::External;
use crate::analysis::origins::Object;
use crate::error::{Diagnostic, Problem};
use crate::llvm::{Attribute, Function, Op, Place, Value};

/// An attribute with one bit for each parameter.
const FIXED: &str = "enzyme.fixed";

pub(super) fn demand(function: Function, parameters: u64) {
    function
        .value()
        .add_attribute(Place::Function, Attribute::string(function.module(), FIXED, &parameters.to_string()));
}

/// Whether an attribute has asked for the derivative of this function.
pub(crate) fn is_demanded(function: Function) -> bool {
    function.value().string_attribute(Place::Function, FIXED).is_some()
}

/// The first place at which the function may break what was demanded.
pub(crate) fn check(analysis: &Analysis<'_>) -> Option<Diagnostic> {
    let program = &analysis.program;
    let parameters: u64 = program.top().original.value().string_attribute(Place::Function, FIXED)?.parse().ok()?;
    let owner = |pointer: Value| {
        analysis.origins.of(pointer).iter().find_map(|&object| match analysis.origins.objects[object] {
            Object::Argument(index) | Object::Beyond(index) if parameters >> index & 1 == 1 => Some(index),
            _ => None,
        })
    };
    let changed = |instruction: Value| match program.external(instruction) {
        Some(External::Free) => owner(instruction.operand(0)),
        Some(External::Manage { .. }) => {
            program.managed_objects(instruction).into_iter().find_map(|(object, _)| owner(object))
        }
        external if instruction.is(Op::Store) || matches!(external, Some(External::Copy { .. } | External::Fill)) => {
            let (pointer, layout) = analysis.written_layout(instruction);
            owner(pointer).filter(|_| layout.meets_pointer)
        }
        _ => None,
    };
    let (instruction, index) = program.instructions().find_map(|each| Some((each, changed(each)?)))?;
    let message =
        format!("the memory of argument {} may be freed, grown or replaced, which its shadow cannot follow", index + 1);
    let help = "write to the elements that it has, as `copy_from_slice`, `copy_from` and `assign` do";
    Some(program.diagnose(Problem::Unsupported, message, instruction).help(help))
}
