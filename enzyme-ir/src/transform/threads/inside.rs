//! Takes the tests against windows out of the inner loops of a finished reverse sweep, so that those vectorise.
//!
//! The addresses move evenly, so before an iteration it is known for how many they all stay inside their windows.
//! If those are enough, they run in a copy of the loop that has neither tests nor atomics. The copy never
//! runs the last iteration, and so always hands back to the loop itself.

use rustc_hash::FxHashMap;

use crate::analysis::cfg::{Cfg, LoopId};
use crate::analysis::induction::Evolution;
use crate::llvm::{Block, Builder, Function, IntPredicate::*, Op, Value};
use crate::plan::computing_cost;
use crate::runtime::footprints::OPEN;

const FEWEST_ITERATIONS: i64 = 4;
/// Larger loops are not copied, in instructions.
const LARGEST: usize = 2000;

/// A branch that leads to an atomic addition unless `distance` is below `room`.
struct Test {
    branch: Value,
    /// Its condition's value if the distance is below.
    inside: bool,
    distance: Value,
    room: Value,
    stride: i64,
}

struct InnerLoop {
    preheader: Block,
    /// From the header to the latch, which is the only way out.
    blocks: Vec<Block>,
    tests: Vec<Test>,
}

pub(in crate::transform) fn copy_loops(function: Function) {
    let Some(open) = function.module().function(OPEN) else { return };
    if !function.instructions().any(|call| call.called_function() == Some(open)) {
        return;
    }
    function.run_passes("loop-mssa(licm),loop-simplify,lcssa");
    let cfg = Cfg::new(function);
    let (evolution, b) = (Evolution::new(&cfg), Builder::new(function.module()));
    let examine = |id| {
        let (found, count) = (InnerLoop::new(&cfg, &evolution, id)?, evolution.trip_count(id)?);
        Some((count.emit_last(b.at_exit(found.preheader), |value| value), found))
    };
    let loops: Vec<_> = (0..cfg.loops.len()).map(LoopId).filter_map(examine).collect();
    loops.iter().for_each(|(last, found)| found.add_copy(&b, *last));
    function.run_passes("simplifycfg,early-cse,adce");
}

fn incoming(phi: Value, from: Block) -> Value {
    phi.incoming().into_iter().find(|&(_, block)| block == from).expect("a phi has a value for each predecessor").0
}

impl Test {
    fn new(cfg: &Cfg, evolution: &Evolution, id: LoopId, branch: Value) -> Option<Test> {
        let test = branch.condition().filter(|test| branch.is(Op::Br) && test.is(Op::ICmp))?;
        let (distance, room, inside) = match test.int_predicate() {
            LLVMIntULT => (test.operand(0), test.operand(1), true),
            LLVMIntUGE => (test.operand(0), test.operand(1), false),
            LLVMIntUGT => (test.operand(1), test.operand(0), true),
            LLVMIntULE => (test.operand(1), test.operand(0), false),
            _ => return None,
        };
        let is_atomic = branch.successors()[usize::from(inside)].instructions().any(|it| it.is(Op::AtomicRmw));
        let stride = evolution.stride(cfg, distance, id).filter(|&stride| stride != i64::MIN)?;
        let fits = is_atomic && distance.ty().int_bits() == Some(64) && cfg.is_invariant(room, id);
        fits.then_some(Test { branch, inside, distance, room, stride })
    }
}

impl InnerLoop {
    fn new(cfg: &Cfg, evolution: &Evolution, id: LoopId) -> Option<InnerLoop> {
        let (span, (preheader, latch)) = (&cfg[id], cfg.preheader_and_latch(id)?);
        let blocks = cfg.blocks[span.header..span.end].to_vec();
        // The reverse of a loop with several exits is a cycle with several entries, which counts as no loop.
        let goes_on = |block: usize| cfg.successors[block].iter().all(|&next| (block + 1..span.end).contains(&next));
        let is_simple = latch + 1 == span.end
            && (span.header..latch).all(goes_on)
            && cfg.successors[latch].iter().all(|&next| next == span.header || !span.contains(next))
            && blocks.iter().flat_map(|block| block.instructions()).nth(LARGEST).is_none();
        let tests = (span.header..latch).filter_map(|block| Test::new(cfg, evolution, id, cfg.terminator(block)));
        let tests: Vec<Test> = tests.filter(|_| is_simple).collect();
        (!tests.is_empty()).then(|| InnerLoop { preheader: cfg.blocks[preheader], blocks, tests })
    }

    /// Computes a value whose stride is known where the builder stands, before the iteration.
    fn ahead(&self, b: &Builder, value: Value) -> Value {
        if !value.is_instruction() || !self.blocks.contains(&value.block()) || computing_cost(value).is_none() {
            return value;
        }
        let copy = value.duplicate();
        value.operands().enumerate().for_each(|(index, operand)| copy.set_operand(index, self.ahead(b, operand)));
        b.insert(copy)
    }

    /// For how many iterations from now on the test is passed.
    fn passes(&self, b: &Builder, test: &Test, distance: Value) -> Value {
        let distance = b.freeze(self.ahead(b, distance));
        let left = if test.stride > 0 { b.sub(b.sub(test.room, distance), b.i64(1)) } else { distance };
        let count = match test.stride {
            0 => b.i64(-1),
            stride => b.add(b.binary(Op::UDiv, left, b.i64(stride.abs())), b.i64(1)),
        };
        b.select(b.icmp(LLVMIntULT, distance, test.room), count, b.i64(0))
    }

    /// `last` is the number of the last iteration.
    fn add_copy(&self, b: &Builder, last: Value) {
        let (header, latch, function) = (self.blocks[0], self.blocks[self.blocks.len() - 1], self.preheader.function());
        let (choice, phis) = (function.add_block("choice"), header.phis().collect::<Vec<_>>());
        let copies: Vec<Block> = self.blocks.iter().map(|_| function.add_block("inside")).collect();
        let (first, end) = (copies[0], copies[copies.len() - 1]);
        let like = |phi: &Value| b.phi(phi.ty()).relaxed(phi.fast_math());

        b.at_end(first);
        let (index, inner) = (b.phi(last.ty()), phis.iter().map(like).collect::<Vec<_>>());
        let mut values: FxHashMap<Value, Value> = phis.iter().copied().zip(inner.iter().copied()).collect();
        values.extend(self.blocks.iter().zip(&copies).map(|(old, new)| (old.value(), new.value())));
        self.copy_body(b, &mut values);
        let inner_nexts: Vec<Value> =
            phis.iter().map(|&phi| incoming(phi, latch)).map(|it| values.get(&it).copied().unwrap_or(it)).collect();

        b.at_end(choice);
        let (left, outer) = (b.phi(last.ty()), phis.iter().map(like).collect::<Vec<_>>());
        for (at, &phi) in phis.iter().enumerate() {
            [self.preheader, latch].into_iter().for_each(|from| outer[at].add_incoming(incoming(phi, from), from));
            outer[at].add_incoming(inner_nexts[at], end);
            inner[at].add_incoming(outer[at], choice);
            inner[at].add_incoming(inner_nexts[at], end);
        }
        phis.iter().zip(&outer).for_each(|(phi, &new)| phi.replace_uses(new));
        let count = self.tests.iter().fold(left, |least, test| {
            let distance = phis.iter().position(|&phi| phi == test.distance).map_or(test.distance, |at| outer[at]);
            b.call_intrinsic("llvm.umin", &[last.ty()], &[least, self.passes(b, test, distance)])
        });
        left.add_incoming(last, self.preheader);
        left.add_incoming(b.sub(left, b.i64(1)), latch);
        left.add_incoming(b.sub(left, count), end);
        b.branch(b.icmp(LLVMIntUGE, count, b.i64(FEWEST_ITERATIONS)), first, header);

        let next = b.at_end(end).add_exact(index, b.i64(1));
        [(b.i64(0), choice), (next, end)].into_iter().for_each(|(value, from)| index.add_incoming(value, from));
        b.branch(b.equal(next, count), choice, first);
        for jump in [self.preheader, latch].into_iter().filter_map(Block::terminator) {
            let entering = jump.successors().into_iter().enumerate().filter(|&(_, target)| target == header);
            entering.for_each(|(place, _)| jump.set_successor(place, choice));
        }
        phis.into_iter().for_each(Value::erase);
    }

    /// All but the header's phis and the latch's branch. `values` has the copies of those phis, and of the blocks.
    fn copy_body(&self, b: &Builder, values: &mut FxHashMap<Value, Value>) {
        let leaving = self.blocks[self.blocks.len() - 1].terminator();
        for instruction in self.blocks.iter().flat_map(|block| block.instructions()) {
            if values.contains_key(&instruction) || Some(instruction) == leaving {
                continue;
            }
            let copy_of = |value: Value| values.get(&value).copied().unwrap_or(value);
            b.at_end(copy_of(instruction.block().value()).as_block()).set_location(instruction.location());
            let copy = if instruction.is(Op::Phi) {
                let (phi, all) = (b.phi(instruction.ty()).relaxed(instruction.fast_math()), instruction.incoming());
                all.into_iter().for_each(|(it, from)| phi.add_incoming(copy_of(it), copy_of(from.value()).as_block()));
                phi
            } else {
                let copy = instruction.duplicate();
                instruction.operands().enumerate().for_each(|(index, it)| copy.set_operand(index, copy_of(it)));
                b.insert(copy)
            };
            let passed = self.tests.iter().find(|test| test.branch == instruction);
            passed.into_iter().for_each(|test| copy.set_operand(0, b.bool(test.inside)));
            values.insert(instruction, copy);
        }
    }
}
