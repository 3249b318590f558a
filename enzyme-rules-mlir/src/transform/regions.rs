//! Both sweeps of choices and loops. Each stays the operation that it was, with more values carried through it.
//!
//! The adjoint of a value that a region uses from outside is carried through the region's reverse as well.

use enzyme_ir::shared::cost::TRIPS;
use rustc_hash::FxHashSet;

use super::{Adjoints, Transform, pick};
use crate::Role;
use crate::ir::{Block, BlockId, Kind, Op, Value};
use crate::plan::{Counted, Scope};

/// Forward.
impl Transform<'_> {
    /// A block that is guessed to run `trips` times for each run of the enclosing one. `region` is the first block
    /// of its region, and `finish` emits the terminator.
    pub(super) fn forward_block(
        &mut self,
        block: &Block,
        arguments: Vec<Value>,
        (region, trips): (Option<BlockId>, u128),
        finish: impl FnOnce(&mut Self, &Op),
    ) -> Block {
        let (outer, parent) = (self.builder.open(), std::mem::replace(&mut self.scope, block.id));
        let scope = Scope::new(parent.map(|id| (id, &self.notes.scopes[&id])), region, trips);
        self.notes.scopes.extend(block.id.map(|id| (id, scope)));
        self.note_sizes(&block.arguments);
        block.body().iter().for_each(|op| self.forward(op));
        self.builder.location = block.terminator().location;
        finish(self, block.terminator());
        self.scope = parent;
        self.builder.close(outer, block.id, arguments)
    }

    pub(super) fn end_with(&mut self, terminator: &Op, operands: Vec<Value>) {
        self.builder.push(terminator.reshaped(operands, Vec::new()));
    }

    fn emit_with_regions(&mut self, op: &Op, operands: Vec<Value>, results: Vec<Value>, regions: Vec<Vec<Block>>) {
        self.builder.location = op.location;
        // A copy keeps the properties that are not attributes.
        let template = op.template.filter(|_| self.builder.types(&results) == self.builder.types(&op.results));
        self.builder.push(Op { regions, template, ..op.reshaped(operands, results) });
    }

    pub(super) fn forward_choice(&mut self, op: &Op) {
        let carried = self.shadowed(&[&op.results]);
        let regions = op.regions.iter().map(|region| self.forward_graph(region, &carried)).collect();
        let results = self.receive(&op.results, &carried);
        self.emit_with_regions(op, op.operands.clone(), results, regions);
    }

    pub(super) fn forward_for(&mut self, op: &Op) {
        let (body, (bounds, starts)) = (&op.regions[0][0], op.operands.split_at(3));
        let carried = self.shadowed(&[&op.results, &body.arguments[1..]]);
        let operands = [bounds, &self.send(starts, &carried)].concat();
        let (trips, known) = self.trip_count(op);
        let arguments = [&body.arguments[..1], &self.receive(&body.arguments[1..], &carried)].concat();
        let block = self.forward_block(body, arguments, (body.id, known.unwrap_or(TRIPS)), |this, terminator| {
            let operands = this.send(&terminator.operands, &carried);
            this.end_with(terminator, operands);
        });
        if let Some(scope) = body.id.and_then(|id| self.notes.scopes.get_mut(&id)) {
            scope.counted = Some(Counted { induction: body.arguments[0], lower: bounds[0], step: bounds[2], trips });
        }
        self.notes.decisions.insert(body.id, trips);
        let results = self.receive(&op.results, &carried);
        self.emit_with_regions(op, operands, results, vec![vec![block]]);
    }

    /// As an `index`, and as a number if the bounds are constants.
    fn trip_count(&mut self, op: &Op) -> (Value, Option<u128>) {
        let (builder, is_signed) = (&mut *self.builder, op.attribute("unsignedCmp").is_none());
        let (lower, upper, step) = (op.operands[0], op.operands[1], op.operands[2]);
        let known = [lower, upper, step].map(|bound| builder.known_integer(bound));
        if let [Some(lower @ 0..), Some(upper @ 0..), Some(step @ 1..)] = known {
            let trips = ((upper - lower).max(0) as u64).div_ceil(step as u64);
            return (builder.index(trips as i64), Some(trips.into()));
        }
        let top = builder.binary(if is_signed { "arith.maxsi" } else { "arith.maxui" }, upper, lower);
        let mut trips = builder.count("subi", top, lower);
        if known[2] != Some(1) {
            trips = builder.binary("arith.ceildivui", trips, step);
        }
        (builder.cast_count(trips, builder.context.index()), None)
    }

    /// In reverse mode, the loop also counts its iterations.
    pub(super) fn forward_while(&mut self, op: &Op) {
        let (before, after) = (&op.regions[0][0], &op.regions[1][0]);
        let (entering, leaving) =
            (self.shadowed(&[&before.arguments]), self.shadowed(&[&op.results, &after.arguments]));
        let start = Vec::from_iter(self.is_reverse().then(|| self.builder.index(0)));
        let [in_before, in_after, total] = [(); 3].map(|()| self.builder.fresh_like(&start));
        let operands = [self.send(&op.operands, &entering), start].concat();

        let arguments = [self.receive(&before.arguments, &entering), in_before.clone()].concat();
        let first = self.forward_block(before, arguments, (before.id, TRIPS), |this, terminator| {
            let (condition, passed) = terminator.operands.split_at(1);
            let operands = [condition, &this.send(passed, &leaving), &in_before].concat();
            this.end_with(terminator, operands);
        });
        let arguments = [self.receive(&after.arguments, &leaving), in_after.clone()].concat();
        let second = self.forward_block(after, arguments, (after.id, TRIPS), |this, terminator| {
            let mut operands = this.send(&terminator.operands, &entering);
            for count in in_after {
                let one = this.builder.index(1);
                operands.push(this.builder.count("addi", count, one));
            }
            this.end_with(terminator, operands);
        });
        self.notes.decisions.extend(total.first().map(|&total| (before.id, total)));
        let results = [self.receive(&op.results, &leaving), total].concat();
        self.emit_with_regions(op, operands, results, vec![vec![first], vec![second]]);
    }
}

/// Reverse.
impl Transform<'_> {
    /// The values with adjoints that the blocks use but do not define, in the order of their first use.
    pub(super) fn captured<'b>(&self, blocks: impl Iterator<Item = &'b Block>) -> Vec<Value> {
        let (mut known, mut used) = (FxHashSet::default(), Vec::new());
        for block in blocks {
            known.extend(block.arguments.iter().copied());
            block.walk(&mut |op| {
                known.extend(op.results.iter().chain(op.blocks().flat_map(|inner| &inner.arguments)).copied());
                used.extend(&op.operands);
            });
        }
        used.retain(|&value| self.has_adjoint(value) && known.insert(value));
        used
    }

    /// The reverse of a loop's block. It is given adjoints for `given`, and passes on those of `wanted`.
    fn reverse_block(
        &mut self,
        block: &Block,
        counter: Value,
        (given, wanted): (&[Value], &[Value]),
        finish: impl FnOnce(&mut Self, Vec<Value>),
    ) -> Block {
        let (outer, row, mut adjoints) = (self.builder.open(), self.fresh_row(given), Adjoints::default());
        let location = self.builder.location;
        self.give(&mut adjoints, given, &row);
        self.reverse_all(block.body(), &mut adjoints);
        self.builder.location = location;
        let results = self.take(&mut adjoints, wanted);
        finish(self, results);
        self.builder.close(outer, block.id, [vec![counter], row].concat())
    }

    pub(super) fn reverse_choice(&mut self, op: &Op, adjoints: &mut Adjoints) {
        let (captured, seeded) = (self.captured(op.regions.iter().flatten()), self.with_adjoints(&[&op.results]));
        let mut outside = Adjoints::default();
        outside.extend(captured.iter().chain(&op.results).filter_map(|value| adjoints.remove_entry(value)));
        let exit = op.regions.iter().find_map(|region| region.last()).map(Block::terminator);
        let mut regions = Vec::new();
        for region in &op.regions {
            let mut adjoints = outside.clone();
            regions.push(match (region.last(), exit) {
                (Some(last), _) => {
                    let yielded = pick(&last.terminator().operands, &seeded);
                    let seeds = seeded.iter().map(|&at| adjoints.remove(&op.results[at]));
                    let seeds =
                        yielded.into_iter().zip(seeds).filter_map(|(value, lanes)| Some((value, lanes?))).collect();
                    self.reverse_graph(region, adjoints, seeds, &captured)
                }
                (None, Some(exit)) if !captured.is_empty() => {
                    let (outer, row) = (self.builder.open(), self.take(&mut adjoints, &captured));
                    self.end_with(exit, row);
                    vec![self.builder.close(outer, None, Vec::new())]
                }
                _ => Vec::new(),
            });
        }
        let row = self.fresh_row(&captured);
        for (value, lanes) in captured.iter().zip(row.chunks(self.request.width)) {
            let was_masked = outside.get(value).is_none_or(|old| self.masked.contains(&old[0]));
            self.masked.extend(lanes.iter().filter(|_| was_masked));
        }
        self.emit_with_regions(op, op.operands.clone(), row.clone(), regions);
        self.give(adjoints, &captured, &row);
    }

    /// The loop counts up; the plan finds the iteration that each count stands for.
    pub(super) fn reverse_for(&mut self, op: &Op, adjoints: &mut Adjoints) {
        let (body, captured) = (&op.regions[0][0], self.captured(op.regions.iter().flatten()));
        let carried = self.with_adjoints(&[&op.results, &body.arguments[1..]]);
        let with_captured = |values: &[Value]| [pick(values, &carried), captured.clone()].concat();
        let starts = self.take(adjoints, &with_captured(&op.results));
        let (given, wanted) = (with_captured(&body.terminator().operands), with_captured(&body.arguments[1..]));
        let counter = self.builder.fresh(self.builder.context.index());
        let block =
            self.reverse_block(body, counter, (&given, &wanted), |this, row| this.builder.terminate("scf.yield", &row));
        let row = self.builder.count_up(self.notes.decisions[&body.id], &starts, block);
        self.give(adjoints, &with_captured(&op.operands[3..]), &row);
    }

    /// The first region has run once more than the second, and so does its reverse.
    pub(super) fn reverse_while(&mut self, op: &Op, adjoints: &mut Adjoints) {
        let (before, after, captured) =
            (&op.regions[0][0], &op.regions[1][0], self.captured(op.regions.iter().flatten()));
        let (entering, leaving) =
            (self.with_adjoints(&[&before.arguments]), self.with_adjoints(&[&op.results, &after.arguments]));
        let with_captured =
            |values: &[Value], positions: &[usize]| [pick(values, positions), captured.clone()].concat();
        let operands =
            [vec![self.notes.decisions[&before.id]], self.take(adjoints, &with_captured(&op.results, &leaving))]
                .concat();
        let [in_before, in_after, total] = [(); 3].map(|()| self.builder.fresh(self.builder.context.index()));

        let (given, wanted) =
            (with_captured(&before.terminator().operands[1..], &leaving), with_captured(&before.arguments, &entering));
        let first = self.reverse_block(before, in_before, (&given, &wanted), |this, row| {
            let zero = this.builder.index(0);
            let goes_on = this.builder.is_greater(in_before, zero);
            this.builder.terminate("scf.condition", &[vec![goes_on, in_before], row].concat());
        });
        let (given, wanted) =
            (with_captured(&after.terminator().operands, &entering), with_captured(&after.arguments, &leaving));
        let second = self.reverse_block(after, in_after, (&given, &wanted), |this, row| {
            let one = this.builder.index(1);
            let left = this.builder.count("subi", in_after, one);
            this.builder.terminate("scf.yield", &[vec![left], row].concat());
        });
        let targets = with_captured(&op.operands, &entering);
        let row = self.fresh_row(&targets);
        let reverse = self.builder.op(Kind::Is(Role::While), "scf.while", &operands, &[], &[]);
        self.builder.push(Op {
            results: [vec![total], row.clone()].concat(),
            regions: vec![vec![first], vec![second]],
            ..reverse
        });
        self.give(adjoints, &targets, &row);
    }
}
