//! Tests for overlap before the innermost loops of finished derivatives.
//!
//! A loop that writes one shadow and touches another is vectorised only after such a test. LLVM would make it,
//! but moves it out of the loop around, where it fails if that loop descends, as those of a reverse sweep do, or
//! if it visits all rows of one array. And it gives up on the many arrays of a wide derivative. So the test is made
//! here, and a copy of the loop in which alias scopes tell its outcome runs if it succeeds.

use rustc_hash::FxHashMap;

use super::scatters::on_entry;
use crate::analysis::addresses::{Linear, are_apart};
use crate::analysis::cfg::{Cfg, LoopId};
use crate::analysis::induction::Evolution;
use crate::llvm::{Block, Builder, Function, IntPredicate, Metadata, Op, Value};
use crate::plan::computing_cost;

/// LLVM makes this many tests by itself, in a loop that is inside no other.
const FEW_PAIRS: usize = 6;
const MOST_PAIRS: usize = 300;
const MOST_ACCESSES: usize = 256;
/// Shorter loops are unrolled, or not worth a vector.
const SHORTEST: u64 = 4;
const UNROLLED: u64 = 8;

/// Loads and stores at constant distances from each other.
struct Group {
    pointer: Value,
    address: Linear,
    stride: i64,
    /// The bytes that one iteration touches, counted from `pointer`.
    bytes: std::ops::Range<i64>,
    members: Vec<Value>,
    is_written: bool,
}

struct Versions {
    preheader: Block,
    block: Block,
    exit: Block,
    groups: Vec<Group>,
    /// The groups that may overlap.
    pairs: Vec<(usize, usize)>,
}

/// `shadow` is the alias scope of shadow memory.
pub(super) fn separate(function: Function, shadow: Metadata) {
    let is_shadow = |it: &Value| it.metadata("alias.scope").is_some_and(|list| list.operands().contains(&Some(shadow)));
    let has_candidates = |block: Block| {
        block.successors().contains(&block) && block.instructions().any(|it| it.is(Op::Store) && is_shadow(&it))
    };
    if !function.blocks().any(has_candidates) {
        return;
    }
    crate::prepare::passes::simplify_loops(function);
    let cfg = Cfg::new(function);
    let evolution = Evolution::new(&cfg);
    let loops = (0..cfg.loops.len()).map(LoopId).filter(|&id| has_candidates(cfg.blocks[cfg[id].header]));
    let found: Vec<_> =
        loops.filter_map(|id| Some((evolution.trip_count(id)?, Versions::new(&cfg, &evolution, id)?))).collect();
    let b = Builder::new(function.module());
    for (count, versions) in found {
        versions.emit(&b, count.emit_last(b.at_exit(versions.preheader), |value| value));
    }
}

impl Versions {
    fn new(cfg: &Cfg, evolution: &Evolution, id: LoopId) -> Option<Versions> {
        let (preheader, _) = cfg.preheader_and_latch(id).filter(|_| cfg[id].end == cfg[id].header + 1)?;
        let (block, exit) = (cfg.blocks[cfg[id].header], cfg[id].exits[0].1);
        let is_long = evolution.constant_trips(id).is_none_or(|trips| trips > UNROLLED);
        (is_long && cfg.predecessors[exit].len() == 1).then_some(())?;
        let (module, mut groups, mut accesses) = (block.function().module(), Vec::<Group>::new(), 0);
        for it in block.instructions() {
            let (pointer, ty) = match it.op()? {
                Op::Load | Op::Store if !it.is_plain_access() || accesses == MOST_ACCESSES => return None,
                Op::Load => (it.operand(0), it.ty()),
                Op::Store => (it.operand(1), it.operand(0).ty()),
                Op::Phi | Op::Br => continue,
                _ if computing_cost(it).is_some() => continue,
                _ => return None,
            };
            (pointer.ty() == module.pointer() && !ty.is_unsupported()).then_some(())?;
            accesses += 1;
            let is_written = it.is(Op::Store);
            let Some(stride) = evolution.stride(cfg, pointer, id) else {
                (!is_written).then_some(())?;
                continue;
            };
            let (address, size) = (Linear::new(pointer, &|_| None), module.store_size(ty) as i64);
            let near = |group: &Group| address.minus(&group.address).filter(|distance| distance.abs() < 1 << 12);
            let is_met_again = |distance: i64| distance != 0 && distance.checked_rem(stride) == Some(0);
            match groups.iter_mut().find_map(|group| Some((near(group)?, group))) {
                // What one iteration adds to, the next would have to wait for.
                Some((distance, group)) if is_met_again(distance) && (is_written || group.is_written) => return None,
                Some((distance, group)) => {
                    group.bytes = group.bytes.start.min(distance)..group.bytes.end.max(distance + size);
                    group.is_written |= is_written;
                    group.members.push(it);
                }
                None => groups.push(Group { pointer, address, stride, bytes: 0..size, members: vec![it], is_written }),
            }
        }
        let may_overlap = |&(first, second): &(usize, usize)| {
            let (one, other) = (&groups[first], &groups[second]);
            (one.is_written || other.is_written)
                && one.members.iter().any(|&one| other.members.iter().any(|&other| !are_apart(one, other)))
        };
        let all = (0..groups.len()).flat_map(|first| (0..first).map(move |second| (first, second)));
        let pairs: Vec<_> = all.filter(may_overlap).collect();
        let least = if cfg[id].parent.is_some() { 1 } else { FEW_PAIRS + 1 };
        (least..=MOST_PAIRS).contains(&pairs.len()).then(|| Versions {
            preheader: cfg.blocks[preheader],
            block,
            exit: cfg.blocks[exit],
            groups,
            pairs,
        })
    }

    fn is_safe(&self, b: &Builder, last: Value) -> Value {
        let range = |group: &Group| {
            let (first, travel) = (on_entry(b, self.block, group.pointer), b.mul(last, b.i64(group.stride)));
            let (low, high) = if group.stride < 0 { (travel, b.i64(0)) } else { (b.i64(0), travel) };
            [(low, group.bytes.start), (high, group.bytes.end)]
                .map(|(moved, at)| b.offset(first, b.add(moved, b.i64(at))))
        };
        let ranges: Vec<_> = self.groups.iter().map(range).collect();
        let is_long = b.icmp(IntPredicate::LLVMIntUGE, last, b.i64(SHORTEST as i64 - 1));
        self.pairs.iter().fold(is_long, |all, &(first, second)| {
            let precedes =
                |one: usize, other: usize| b.icmp(IntPredicate::LLVMIntULE, ranges[one][1], ranges[other][0]);
            b.binary(Op::And, all, b.binary(Op::Or, precedes(first, second), precedes(second, first)))
        })
    }

    fn emit(&self, b: &Builder, last: Value) {
        let (module, function) = (b.module, self.block.function());
        let entering = self.preheader.terminator().expect("a preheader is closed");
        let [before, apart] = ["tested", "apart"].map(|name| function.add_block(name));
        b.branch(self.is_safe(b, last), before, self.block);
        entering.erase();

        // Declaring the scopes limits what they say to this run of the loop.
        let domain = Metadata::unique(module, &[]);
        let scopes: Vec<Metadata> = self.groups.iter().map(|_| Metadata::unique(module, &[domain])).collect();
        let is_tested = |at: usize| self.pairs.iter().any(|&(first, second)| at == first || at == second);
        b.at_end(before);
        for at in (0..scopes.len()).filter(|&at| is_tested(at)) {
            b.call_intrinsic(
                "llvm.experimental.noalias.scope.decl",
                &[],
                &[Metadata::node(module, &[scopes[at]]).value()],
            );
        }
        b.close(apart);

        let mut copies: FxHashMap<Value, Value> = FxHashMap::from_iter([(self.block.value(), apart.value())]);
        for instruction in self.block.instructions() {
            b.set_location(instruction.location());
            let copy = match instruction.is(Op::Phi) {
                true => b.phi(instruction.ty()).relaxed(instruction.fast_math()),
                false => b.insert(instruction.duplicate()),
            };
            let known = copy.operands().enumerate().filter_map(|(at, it)| Some((at, *copies.get(&it)?)));
            known.for_each(|(at, new)| copy.set_operand(at, new));
            copies.insert(instruction, copy);
        }
        let copy_of = |value: Value| copies.get(&value).copied().unwrap_or(value);
        for phi in self.block.phis() {
            for (value, from) in phi.incoming() {
                copy_of(phi).add_incoming(copy_of(value), if from == self.block { apart } else { before });
            }
        }
        self.exit.phis().for_each(|phi| phi.add_incoming(copy_of(phi.operand(0)), apart));
        for (at, group) in self.groups.iter().enumerate().filter(|&(at, _)| is_tested(at)) {
            let others = self.pairs.iter().filter(|&&(first, _)| first == at).map(|&(_, second)| scopes[second]);
            for (name, added) in [("alias.scope", vec![scopes[at]]), ("noalias", others.collect())] {
                for access in group.members.iter().map(|&member| copy_of(member)).filter(|_| !added.is_empty()) {
                    let known = access.metadata(name).map(Metadata::operands).unwrap_or_default();
                    let all: Vec<Metadata> = known.into_iter().flatten().chain(added.iter().copied()).collect();
                    access.set_metadata(name, Some(Metadata::node(module, &all)));
                }
            }
        }
        // The old loop runs only where a vector version could not.
        let done =
            Metadata::node(module, &[Metadata::string(module, "llvm.loop.isvectorized"), Metadata::constant(b.i32(1))]);
        let repeating = self.block.terminator().expect("a loop is closed");
        repeating.set_metadata("llvm.loop", Some(Metadata::unique(module, &[done])));
    }
}
