//! Moves the forward sweep's loop into the reverse sweep, once both are complete.

use rustc_hash::{FxHashMap, FxHashSet};

use super::plain::{Plain, Version, dead_end, taped, versions};
use super::snapshots::Snapshots;
use crate::llvm::{Block, Builder, Op, Value};
use crate::plan::loops::Shape;
use crate::plan::replay::{Repeatable, Strategy};
use crate::transform::reverse::draft::Draft;
use crate::transform::reverse::supply::induction_value;

struct Move<'m, 'a, 'r> {
    draft: &'m Draft<'a, 'r>,
    found: &'m Repeatable,
    b: Builder,
    /// A slot for each phi of the header.
    carried: Vec<(Version, Value)>,
    obsolete: Vec<Value>,
}

/// Returns the instructions that must go.
pub(in crate::transform::reverse) fn relocate(
    draft: &Draft<'_, '_>,
    found: &Repeatable,
    strategy: Strategy,
) -> Vec<Value> {
    let (sweep, cfg) = (&draft.sweep, &draft.sweep.body.cfg);
    let (header, b) = (cfg[found.id].header, Builder::new(sweep.b.module));
    let entering = sweep.tails[found.preheader].terminator().expect("a preheader is closed");
    b.before(entering);
    let phis = cfg.blocks[header].phis().flat_map(|phi| versions(sweep, found, phi));
    let carried = phis.map(|version| (version, b.slot(version.0.ty()))).collect();
    let mut moving = Move { draft, found, b, carried, obsolete: Vec::new() };

    let taping = blocks_between(sweep.heads[header], |block| moving.way_out(block).is_some());
    let before = sweep.function.add_block("before");
    entering.set_successor(0, before);
    let (snapshots, spilling) = moving.emit_first_run(before, strategy);
    let (start, end) = moving.emit_replay(&taping, snapshots.as_ref());
    moving.carry_over(spilling, start, end);
    moving.obsolete
}

/// The blocks that can be reached from `start` without entering one for which `is_end` holds.
fn blocks_between(start: Block, is_end: impl Fn(Block) -> bool) -> Vec<Block> {
    let (mut found, mut seen, mut next) = (vec![start], FxHashSet::from_iter([start]), 0);
    while let Some(&block) = found.get(next) {
        next += 1;
        found.extend(block.successors().into_iter().filter(|&it| !is_end(it) && seen.insert(it)));
    }
    found
}

impl Move<'_, '_, '_> {
    fn ways_out(&self) -> Vec<usize> {
        let (cfg, span) = (&self.draft.sweep.body.cfg, &self.draft.sweep.body.cfg[self.found.id]);
        let targets = (span.header..span.end).flat_map(|block| &cfg.successors[block]);
        let mut outside: Vec<usize> = targets.copied().filter(|&to| !span.contains(to)).collect();
        outside.sort_unstable();
        outside.dedup();
        outside
    }

    /// The number of the block outside the loop that this one of the forward sweep begins.
    fn way_out(&self, block: Block) -> Option<usize> {
        let sweep = &self.draft.sweep;
        sweep.heads.iter().position(|&head| head == block).filter(|&at| !sweep.body.cfg[self.found.id].contains(at))
    }

    /// What a phi of the forward sweep's header gets from this block.
    fn incoming(&self, phi: Version, block: usize) -> Value {
        let mut incoming = taped(&self.draft.sweep, phi).incoming().into_iter();
        incoming.find(|&(_, from)| from == self.draft.sweep.tails[block]).expect("a predecessor of the header").0
    }

    fn start_of(&self, phi: Version) -> Value {
        self.incoming(phi, self.found.preheader)
    }

    fn replace(&mut self, old: Value, new: Value) {
        old.replace_uses(new);
        self.obsolete.push(old);
    }

    /// Also gives an instruction before which all that the loop needs from outside is known.
    fn emit_first_run(&mut self, before: Block, strategy: Strategy) -> (Option<Snapshots>, Value) {
        let (sweep, found, b) = (&self.draft.sweep, self.found, self.b.at_end(before));
        let (cfg, exit) = (&sweep.body.cfg, sweep.body.cfg[found.id].exits[0].1);
        if strategy == Strategy::Fuse {
            let jump = b.jump(sweep.heads[exit]);
            sweep.heads[exit].phis().for_each(|phi| self.replace(phi, phi.ty().zero()));
            return (None, jump);
        }
        let last = self.draft.loops[found.id.0].and_then(|it| it.last).expect("the loop is counted");
        self.carried.iter().for_each(|&(version, slot)| _ = b.store(self.start_of(version), slot));
        let snapshots =
            (strategy == Strategy::Checkpoint).then(|| Snapshots::new(sweep, b, found, &self.carried, last));
        let top = sweep.function.add_block("first_run");
        let jump = b.jump(top);
        b.at_end(top);
        snapshots.iter().for_each(|snapshots| snapshots.save_if_due(b, last));
        let plain = Plain::emit(sweep, b, found, &self.carried, true);
        snapshots.iter().for_each(|snapshots| snapshots.count_iteration(b));
        b.jump(top);
        for phi in self.ways_out().into_iter().flat_map(|block| cfg.blocks[block].phis()) {
            for version in versions(sweep, found, phi) {
                let old = taped(sweep, version);
                let new = Builder::new(sweep.b.module).before(old).phi(phi.ty());
                plain.fill(new, version);
                self.replace(old, new);
            }
        }
        (snapshots, jump)
    }

    /// Gives the first block of the replay, and the one in which the reverse sweep goes on.
    fn emit_replay(&mut self, taping: &[Block], snapshots: Option<&Snapshots>) -> (Block, Block) {
        let (draft, sweep, found) = (self.draft, &self.draft.sweep, self.found);
        let reversed = draft.loops[found.id.0].expect("the loop is reversed");
        let (header, end) = (taping[0], draft.heads[found.latch].expect("the loop is reversed"));
        let start = sweep.function.add_block("replay");
        for jump in end.value().users().collect::<Vec<_>>() {
            let places = jump.successors().into_iter().enumerate().filter(|&(_, target)| target == end);
            places.for_each(|(index, _)| jump.set_successor(index, start));
        }

        let b = self.b.at_end(start);
        let counted = b.load(b.module.int(64), reversed.slot);
        // Only the replay uses the iteration's number, so it may count upwards, as prefetchers like it.
        let is_turned = found.commutes && snapshots.is_none() && reversed.shape == Shape::Descending;
        let iteration = reversed.last.filter(|_| is_turned).map_or(counted, |last| b.sub(last, counted));
        if let Some((snapshots, last)) = snapshots.zip(reversed.last) {
            // A segment is taped when the sweep comes to its last iteration.
            let (next, segment) = (b.add(iteration, b.i64(1)), sweep.function.add_block("segment"));
            let is_new = b.binary(Op::Or, b.equal(iteration, last), b.equal(snapshots.segment_of(b, next), next));
            b.branch(is_new, segment, end);
            b.at_end(segment);
        }
        if taping.iter().flat_map(|block| block.instructions()).any(|it| it.operands().any(|it| it == sweep.tape())) {
            let entrance = reversed.entrance.expect("an outermost loop with one exit").anchor;
            let mark = sweep.context.tape.mark(Builder::new(b.module).before(entrance), sweep.tape());
            sweep.context.tape.rewind(b, sweep.tape(), mark);
        }
        let done = snapshots.map_or(end, |snapshots| self.emit_segment(snapshots, iteration, end));
        let value = |&(version, slot): &(Version, Value)| match sweep.body.evolution.induction(version.0) {
            _ if snapshots.is_some() => b.load(version.0.ty(), slot),
            Some(it) => {
                induction_value(b, self.start_of(version), it.step.map(|it| sweep.copy_of(it)), it.scale, iteration)
            }
            None => version.0.ty().zero(),
        };
        let values: Vec<_> = self.carried.iter().map(|carried| (taped(sweep, carried.0), value(carried))).collect();
        let counter = (reversed.counter, snapshots.map_or(iteration, |snapshots| snapshots.position(b)));
        b.jump(header);
        values.into_iter().chain([counter]).for_each(|(old, new)| self.replace(old, new));

        for jump in taping.iter().filter_map(|block| block.terminator()) {
            for (index, target) in jump.successors().into_iter().enumerate() {
                match self.way_out(target) {
                    Some(to) if !sweep.body.cfg.returns[to] => jump.set_successor(index, dead_end(sweep, to)),
                    None if target != header => {}
                    _ => jump.set_successor(index, done),
                }
            }
        }
        self.obsolete.extend(found.outputs.iter().filter_map(|store| sweep.values.get(store)));
        (start, end)
    }

    /// Brings the state to the start of the segment that ends with iteration `last`. Leaves the builder
    /// before a taped iteration, and gives the block to go to after one.
    fn emit_segment(&self, snapshots: &Snapshots, last: Value, end: Block) -> Block {
        let (sweep, b) = (&self.draft.sweep, &self.b);
        let [test, advance, arrived, done] =
            ["seek", "advance", "arrived", "taped"].map(|name| sweep.function.add_block(name));
        let first = snapshots.segment_of(b, last);
        snapshots.restore(b, first);
        b.close(test);
        b.branch(b.equal(snapshots.position(b), first), arrived, advance);
        snapshots.save_if_due(b.at_end(advance), first);
        Plain::emit(sweep, b, self.found, &self.carried, false);
        snapshots.count_iteration(b);
        b.jump(test);

        b.at_end(done);
        self.carried.iter().for_each(|&(version, slot)| _ = b.store(self.incoming(version, self.found.latch), slot));
        let is_last = b.equal(snapshots.position(b), last);
        snapshots.count_iteration(b);
        b.branch(is_last, end, arrived);
        b.at_end(arrived);
        done
    }

    /// What was computed before the loop need not dominate the replay, so it gets there through slots.
    fn carry_over(&self, spilling: Value, start: Block, end: Block) {
        let blocks = blocks_between(start, |block| block == end);
        let (inside, entry): (FxHashSet<Block>, _) = (blocks.iter().copied().collect(), self.draft.sweep.heads[0]);
        let (first, mut loaded) = (start.first().expect("a block is never empty"), FxHashMap::default());
        let instructions: Vec<Value> = blocks.iter().flat_map(|block| block.instructions()).collect();
        for instruction in instructions.into_iter().filter(|it| !(it.is(Op::Phi) && self.obsolete.contains(it))) {
            for (index, operand) in instruction.operands().enumerate() {
                if operand.is_instruction() && operand.block() != entry && !inside.contains(&operand.block()) {
                    let load = *loaded.entry(operand).or_insert_with(|| {
                        let slot = self.b.before(spilling).slot(operand.ty());
                        self.b.store(operand, slot);
                        self.b.before(first).load(operand.ty(), slot)
                    });
                    instruction.set_operand(index, load);
                }
            }
        }
    }
}
