//! Regions of several blocks.

use enzyme_ir::shared::postorder;
use enzyme_rules::{Diagnostic, Problem};

use crate::ir::{Block, Builder, Kind, Op};
use crate::{Dialects, Role};

/// Drops the blocks that cannot be reached, sorts the others, and leaves one that ends with an operation of
/// the role `exit`, at the end.
pub fn order(
    builder: &mut Builder,
    dialects: &Dialects,
    region: &mut Vec<Block>,
    exit: Role,
) -> Result<(), Diagnostic> {
    let targets = |block: &Block| block.ops.last().map(|op| op.successors.clone()).unwrap_or_default();
    let mut sequence = postorder(&region.iter().map(targets).collect::<Vec<_>>(), 0);
    sequence.reverse();
    let mut exits = Vec::new();
    for &at in &sequence {
        let Some(last) = region[at].ops.last() else {
            return Err(builder.location.diagnostic(Problem::InvalidInput, "a block has no terminator".to_owned()));
        };
        let passed: usize = last.successors.iter().map(|&to| region[to].arguments.len()).sum();
        match dialects.role(&last.name) {
            Some(role) if role == exit => exits.push(at),
            Some(Role::Branch) if passed <= last.operands.len() => {}
            Some(Role::Inactive) if last.successors.is_empty() => {}
            _ => {
                let message = format!("it is not known where `{}` leads", last.name);
                let help = format!("declare it a `Role::Branch` or a `Role::{exit:?}`, if it is one");
                return Err(last.location.advise(Problem::Unsupported, message, help));
            }
        }
    }
    let Some(&first) = exits.first() else {
        return Err(builder.location.diagnostic(Problem::Unsupported, "this region never ends".to_owned()));
    };
    let mut last = first;
    if exits.len() > 1 {
        last = region.len();
        let model = region[first].terminator().clone();
        let arguments = builder.fresh_like(&model.operands);
        let ops = vec![Op { operands: arguments.clone(), ..model }];
        region.push(Block { id: Some(builder.block_id()), arguments, ops });
        for at in exits {
            let op = region[at].ops.pop().expect("an exit ends with its operation");
            if builder.types(&op.operands) != builder.types(&region[last].arguments) {
                return Err(op.location.diagnostic(Problem::InvalidInput, "the exits of a region disagree".to_owned()));
            }
            let jump = builder.op(Kind::Unknown, "cf.br", &op.operands, &[], &[]);
            region[at].ops.push(Op { successors: vec![last], location: op.location, ..jump });
        }
    }
    sequence.retain(|&at| at != last);
    sequence.push(last);
    let mut positions = vec![0; region.len()];
    sequence.iter().zip(0..).for_each(|(&old, new)| positions[old] = new);
    *region = sequence.into_iter().map(|at| std::mem::take(&mut region[at])).collect();
    for op in region.iter_mut().filter_map(|block| block.ops.last_mut()) {
        op.successors.iter_mut().for_each(|to| *to = positions[*to]);
    }
    Ok(())
}

/// One block: all after the work of the first moves into an `scf.execute_region`.
pub fn function_body(builder: &mut Builder, dialects: &Dialects, mut region: Vec<Block>) -> Result<Block, Diagnostic> {
    order(builder, dialects, &mut region, Role::Return)?;
    if region.len() == 1 {
        return Ok(region.remove(0));
    }
    let branch =
        Block { id: Some(builder.block_id()), arguments: Vec::new(), ops: region[0].ops.pop().into_iter().collect() };
    let mut body = std::mem::replace(&mut region[0], branch);
    let last = region.len() - 1;
    let exit = region[last].ops.pop().expect("`order` has found the exit");
    region[last].ops.push(builder.op(Kind::Unknown, "scf.yield", &exit.operands, &[], &[]));
    let wrapper = builder.op(Kind::Unknown, "scf.execute_region", &[], &[], &builder.types(&exit.operands));
    let exit = Op { operands: wrapper.results.clone(), ..exit };
    body.ops.extend([Op { regions: vec![region], ..wrapper }, exit]);
    Ok(body)
}
