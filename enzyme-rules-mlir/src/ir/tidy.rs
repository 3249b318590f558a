//! Removes what nothing uses, and gathers constants. All else is left to `mlir-opt`.
//!
//! Blocks must be in an order in which definitions come before their uses.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Block, Builder, Op, Value};
use crate::Role;
use crate::mlir::Attribute;

pub fn drop_unused(block: &mut Block) {
    sweep(block, &mut FxHashSet::default());
}

/// A loop that may not end counts as an effect.
fn has_effects(op: &Op) -> bool {
    match op.role() {
        Some(Role::Choice | Role::For) => {
            op.regions.iter().any(|region| region.len() > 1) || op.blocks().flat_map(Block::body).any(has_effects)
        }
        Some(Role::Load { .. }) => false,
        _ => !op.is_pure(),
    }
}

fn sweep(block: &mut Block, used: &mut FxHashSet<Value>) {
    let mut kept = Vec::new();
    for mut op in std::mem::take(&mut block.ops).into_iter().rev() {
        if !op.results.iter().any(|result| used.contains(result)) && !has_effects(&op) {
            continue;
        }
        if op.is_structured() {
            used.extend(&op.operands);
            op.regions.iter_mut().flatten().rev().for_each(|inner| sweep(inner, used));
        } else {
            op.walk(&mut |inner| used.extend(&inner.operands));
        }
        kept.push(op);
    }
    block.ops = kept.into_iter().rev().collect();
}

/// Moves the constants of a function to its start, one of each.
pub fn gather_constants(body: &mut Block) {
    let mut gathered = Gathered::default();
    gathered.take_from(body);
    body.ops.splice(0..0, gathered.ops);
}

#[derive(Default)]
struct Gathered {
    ops: Vec<Op>,
    by_attribute: FxHashMap<Attribute, Value>,
    renamed: FxHashMap<Value, Value>,
}

impl Gathered {
    fn take_from(&mut self, block: &mut Block) {
        for mut op in std::mem::take(&mut block.ops) {
            if let Some(attribute) = op.attribute("value").filter(|_| op.name == "arith.constant") {
                let first = *self.by_attribute.entry(attribute).or_insert(op.results[0]);
                self.renamed.insert(op.results[0], first);
                self.ops.extend((first == op.results[0]).then_some(op));
                continue;
            }
            if op.is_structured() {
                rename(&mut op.operands, &self.renamed);
                op.regions.iter_mut().flatten().for_each(|inner| self.take_from(inner));
            } else {
                op.walk_mut(&mut |inner| rename(&mut inner.operands, &self.renamed));
            }
            block.ops.push(op);
        }
    }
}

/// MLIR 22 prints, but cannot parse, a `cf.switch` that passes a value such as `%0#1` to its default. So such a
/// value is passed through a `select`.
pub fn keep_switches_readable(builder: &mut Builder, body: &mut Block) {
    let mut numbered = FxHashSet::default();
    body.walk(&mut |op| numbered.extend(op.results.iter().filter(|_| op.results.len() > 1).copied()));
    let mut repair = |op: &mut Op| {
        for block in op.regions.iter_mut().flatten() {
            let Some(mut switch) = block.ops.pop_if(|last| last.name == "cf.switch") else { continue };
            let sizes = switch.attribute("operandSegmentSizes").and_then(Attribute::as_i32_array).unwrap_or_default();
            let passed = switch.operands.iter_mut().skip(1).take(sizes.get(1).map_or(0, |&size| size as usize));
            let outer = builder.open();
            for operand in passed.filter(|operand| numbered.contains(operand)) {
                let always = builder.integer(builder.context.int(1), 1);
                *operand = builder.select(always, *operand, *operand);
            }
            builder.push(switch);
            block.ops.extend(builder.close(outer, None, Vec::new()).ops);
        }
    };
    body.ops.iter_mut().for_each(|op| op.walk_mut(&mut repair));
}

pub fn rename(values: &mut [Value], renamed: &FxHashMap<Value, Value>) {
    values.iter_mut().for_each(|value| *value = renamed.get(value).copied().unwrap_or(*value));
}
