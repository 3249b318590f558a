//! From MLIR's operations to ours, and back.

use rustc_hash::FxHashMap;

use super::{Block, Builder, Kind, Op, Value};
use crate::mlir::{self, Operation};

/// How deeply the regions of a differentiated function may be nested. The stages recurse over them.
pub const MAX_DEPTH: usize = 64;

/// None if its regions are nested too deeply.
pub fn import(builder: &mut Builder, operation: Operation) -> Option<Op> {
    Importer { builder, values: FxHashMap::default() }.op(operation, &FxHashMap::default(), 0)
}

struct Importer<'a> {
    builder: &'a mut Builder,
    values: FxHashMap<mlir::Value, Value>,
}

impl Importer<'_> {
    fn values(&mut self, values: Vec<mlir::Value>) -> Vec<Value> {
        let value = |raw: mlir::Value| *self.values.entry(raw).or_insert_with(|| self.builder.fresh(raw.ty()));
        values.into_iter().map(value).collect()
    }

    fn op(&mut self, operation: Operation, positions: &FxHashMap<mlir::Block, usize>, depth: usize) -> Option<Op> {
        (depth <= MAX_DEPTH).then_some(())?;
        let mut regions = Vec::new();
        for region in operation.regions() {
            let positions = region.iter().copied().zip(0..).collect();
            let mut blocks = Vec::new();
            for block in region {
                let (id, arguments) = (Some(self.builder.block_id()), self.values(block.arguments()));
                let ops = block.operations().into_iter().map(|inner| self.op(inner, &positions, depth + 1));
                blocks.push(Block { id, arguments, ops: ops.collect::<Option<_>>()? });
            }
            regions.push(blocks);
        }
        Some(Op {
            name: operation.name(),
            kind: Kind::Unknown,
            operands: self.values(operation.operands()),
            results: self.values(operation.results()),
            attributes: operation.attributes(),
            regions,
            successors: operation.successors().iter().map(|block| positions[block]).collect(),
            location: operation.location(),
            template: Some(operation),
        })
    }
}

/// Appends an operation that uses no value from outside itself.
pub fn export(builder: &Builder, op: &Op, to: mlir::Block) -> Operation {
    let mut exporter = Exporter { builder, values: FxHashMap::default(), made: Vec::new() };
    let exported = exporter.op(op, &[]);
    to.append(exported);
    // Operands come last, since a use may stand before its definition.
    for (operation, operands) in exporter.made {
        operation.set_operands(&operands.iter().map(|operand| exporter.values[operand]).collect::<Vec<_>>());
    }
    exported
}

struct Exporter<'a> {
    builder: &'a Builder,
    values: FxHashMap<Value, mlir::Value>,
    made: Vec<(Operation, &'a [Value])>,
}

impl<'a> Exporter<'a> {
    fn op(&mut self, op: &'a Op, siblings: &[mlir::Block]) -> Operation {
        let successors: Vec<_> = op.successors.iter().map(|&at| siblings[at]).collect();
        let operation = match op.template {
            Some(template) => template.shell(op.location, &successors),
            None => {
                let results = self.builder.types(&op.results);
                Operation::new(&op.name, op.location, &op.attributes, &results, &successors, op.regions.len())
            }
        };
        self.values.extend(op.results.iter().copied().zip(operation.results()));
        self.made.push((operation, &op.operands));
        for (position, region) in op.regions.iter().enumerate() {
            let add = |block: &Block| operation.add_block(position, &self.builder.types(&block.arguments));
            let blocks: Vec<_> = region.iter().map(add).collect();
            for (block, &raw) in region.iter().zip(&blocks) {
                self.values.extend(block.arguments.iter().copied().zip(raw.arguments()));
                block.ops.iter().for_each(|inner| raw.append(self.op(inner, &blocks)));
            }
        }
        operation
    }
}
