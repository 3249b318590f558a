//! One iteration of the program's own loop, with no tape. What it carries to the next lies in slots.

use rustc_hash::FxHashMap;

use crate::analysis::cfg::BlockId;
use crate::llvm::{Block, Builder, Op, Value, ValueKind};
use crate::plan::replay::Repeatable;
use crate::transform::sweep::Sweep;

/// A value of the prepared function, or its shadow in one lane.
pub(super) type Version = (Value, Option<usize>);

pub(super) fn versions(sweep: &Sweep<'_, '_>, found: &Repeatable, value: Value) -> Vec<Version> {
    let lanes = if found.shadowed.contains(&value) { sweep.context.width } else { 0 };
    std::iter::once(None).chain((0..lanes).map(Some)).map(|lane| (value, lane)).collect()
}

/// The forward sweep's own counterpart.
pub(super) fn taped(sweep: &Sweep<'_, '_>, (value, lane): Version) -> Value {
    lane.filter(|_| value.ty().is_pointer()).map_or(sweep.copy_of(value), |lane| sweep.shadow(value, lane))
}

/// Where the edges go on which the function does not return, when an iteration is run again.
pub(super) fn dead_end(sweep: &Sweep<'_, '_>, target: BlockId) -> Block {
    let (b, block) = (Builder::new(sweep.b.module), sweep.function.add_block("impossible"));
    b.at_end(block);
    match sweep.body.cfg.blocks[target].instructions().any(|it| it.is(Op::LandingPad)) {
        true => b.clean_up(|| {}),
        false => {
            crate::runtime::fail(&b, "an iteration failed when it was run again");
            b.unreachable();
        }
    }
    block
}

pub(super) struct Plain<'p, 'a, 'r> {
    sweep: &'p Sweep<'a, 'r>,
    blocks: FxHashMap<Block, Block>,
    values: FxHashMap<Version, Value>,
}

impl<'p, 'a, 'r> Plain<'p, 'a, 'r> {
    /// Goes on from where `b` stands, and leaves it on the way to the next iteration. Only the first
    /// run has outputs and takes the loop's exits.
    pub fn emit(
        sweep: &'p Sweep<'a, 'r>,
        b: &Builder,
        found: &Repeatable,
        slots: &[(Version, Value)],
        is_first: bool,
    ) -> Self {
        let (cfg, span) = (&sweep.body.cfg, &sweep.body.cfg[found.id]);
        let originals = &cfg.blocks[span.header..span.end];
        let blocks = originals.iter().map(|&block| (block, sweep.function.add_block(&block.name()))).collect();
        let values = slots.iter().map(|&(version, slot)| (version, b.load(version.0.ty(), slot))).collect();
        let (mut plain, again) = (Plain { sweep, blocks, values }, sweep.function.add_block("again"));
        b.jump(plain.blocks[&originals[0]]);

        let mut phis = Vec::new();
        for (block, instruction) in originals.iter().flat_map(|block| block.instructions().map(move |it| (block, it))) {
            b.at_end(plain.blocks[block]);
            let taped = sweep.copy_of(instruction);
            let located = Some(taped).filter(|it| it.is_instruction() && *it != instruction);
            b.set_location(
                located
                    .and_then(Value::location)
                    .or(sweep.tails[found.preheader].terminator().and_then(Value::location)),
            );
            let is_carried = instruction.is(Op::Phi) && *block == originals[0];
            let is_unwanted = sweep.context.unneeded.contains(&instruction);
            if is_carried || is_unwanted || !is_first && found.outputs.contains(&instruction) {
                continue;
            }
            for version in versions(sweep, found, instruction) {
                let copy = match instruction.is(Op::Phi) {
                    true => b.phi(instruction.ty()).relaxed(instruction.fast_math()),
                    false => b.insert(plain.duplicate(
                        version,
                        |target| match cfg.find(target) {
                            Some(to) if to == span.header || !is_first && cfg.returns[to] => again,
                            Some(to) if !is_first => dead_end(sweep, to),
                            _ => sweep.head_of(target),
                        },
                        originals[0],
                    )),
                };
                phis.extend(instruction.is(Op::Phi).then_some(version));
                plain.values.insert(version, copy);
            }
        }
        phis.into_iter().for_each(|version| plain.fill(plain.values[&version], version));
        b.at_end(again);
        for &((phi, lane), slot) in slots {
            let next = phi.incoming().into_iter().filter(|&(_, from)| from == cfg.blocks[found.latch]);
            next.take(1).for_each(|(next, _)| _ = b.store(plain.get((next, lane)), slot));
        }
        plain
    }

    fn duplicate(&self, (instruction, lane): Version, leave: impl Fn(Block) -> Block, header: Block) -> Value {
        let copy = self.sweep.duplicate(instruction);
        for (index, operand) in instruction.operands().enumerate() {
            let new = match operand.kind() {
                ValueKind::Block => {
                    let inside = self.blocks.get(&operand.as_block()).filter(|_| operand.as_block() != header);
                    inside.copied().unwrap_or_else(|| leave(operand.as_block())).value()
                }
                ValueKind::Function => continue,
                _ => self.get((operand, lane.filter(|_| operand.ty().is_pointer()))),
            };
            copy.set_operand(index, new);
        }
        // The promise of a `restrict` holds within one iteration, not between two copies of the loop.
        ["alias.scope", "noalias"].into_iter().for_each(|name| copy.set_metadata(name, None));
        copy
    }

    fn get(&self, version: Version) -> Value {
        self.values.get(&version).copied().unwrap_or_else(|| taped(self.sweep, version))
    }

    /// Gives a new phi the incoming values of one whose predecessors are all in the loop.
    pub fn fill(&self, new: Value, (phi, lane): Version) {
        for (value, from) in phi.incoming() {
            self.blocks.get(&from).into_iter().for_each(|&from| new.add_incoming(self.get((value, lane)), from));
        }
    }
}
