//! Checks that an operation has the form that its role needs. MLIR's verifier knows nothing of a declaration.

use enzyme_rules::{Diagnostic, Problem};

use crate::ir::{Block, Builder, Op, Value};
use crate::mlir::TypeKind;
use crate::{Dialects, Role};

pub fn check(builder: &Builder, dialects: &Dialects, op: &Op, is_last: bool) -> Result<(), Diagnostic> {
    match op.role() {
        Some(role) if !fits(builder, dialects, op, role, is_last) => {
            let message = format!("`{}` is declared a `Role::{role:?}`, but does not have that form", op.title());
            let help = "a role needs the operands, results and regions of the operation that its documentation names, \
                        and regions must end with a `Role::Yield`";
            Err(op.location.advise(Problem::InvalidRule, message, help))
        }
        _ => Ok(()),
    }
}

fn fits(builder: &Builder, dialects: &Dialects, op: &Op, role: Role, is_last: bool) -> bool {
    let (operands, results) = (&op.operands[..], &op.results[..]);
    let ty = |value: &Value| builder.ty(*value);
    let same = |one: &[Value], other: &[Value]| builder.types(one) == builder.types(other);
    // Whether it yields these, after `skipped` others.
    let yields = |block: &Block, skipped: usize, values: &[Value]| {
        block.ops.last().is_some_and(|last| {
            dialects.role(&last.name) == Some(Role::Yield)
                && last.operands.get(skipped..).is_some_and(|yielded| same(yielded, values))
        })
    };
    let regions: Vec<_> = op.regions.iter().map(Vec::as_slice).collect();
    let is_plain = op.is_structured() || role == Role::Inactive || regions.is_empty();
    let has_form = match (role, operands, results) {
        (Role::Inactive | Role::Constant | Role::Bits, ..) => true,
        (Role::Yield | Role::Return | Role::Branch, _, []) => is_last,
        (Role::Select, [_, yes, no], [result]) => ty(yes) == ty(result) && ty(no) == ty(result),
        (Role::Choice, ..) => {
            let is_arm = |region: &&[Block]| match (region.first(), region.last()) {
                (Some(entry), Some(exit)) => entry.arguments.is_empty() && yields(exit, 0, results),
                _ => results.is_empty(),
            };
            op.blocks().next().is_some() && regions.iter().all(is_arm)
        }
        (Role::For, [lower, upper, step, starts @ ..], _) => matches!(regions[..], [[body]]
            if matches!(ty(lower).kind(), TypeKind::Index | TypeKind::Int(_))
                && [upper, step].into_iter().all(|bound| ty(bound) == ty(lower))
                && same(&body.arguments, &operands[2..])
                && same(starts, results)
                && yields(body, 0, results)),
        (Role::While, ..) => matches!(regions[..], [[before], [after]]
            if same(&before.arguments, operands)
                && same(&after.arguments, results)
                && yields(before, 1, results)
                && yields(after, 0, operands)),
        (Role::Allocate { .. } | Role::AllocateOnStack, _, [memory]) => ty(memory).is_memref(),
        (Role::Free, [memory], [])
        | (Role::Load { .. }, [memory, ..], [_])
        | (Role::Store { .. }, [_, memory, ..], [])
        | (Role::View, [memory, ..], _) => ty(memory).is_memref(),
        (Role::Copy, [from, to], []) => ty(from).is_memref() && ty(to).is_memref(),
        (Role::Extract { .. }, [_, ..], [_]) | (Role::Reshape, [_], [_]) => true,
        (Role::Insert { .. }, [_, whole, ..], [result]) => ty(whole) == ty(result),
        (Role::Splat, [_, ..], [_]) => true,
        _ => false,
    };
    is_plain && has_form && (role == Role::Branch || op.successors.is_empty())
}
