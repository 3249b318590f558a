//! Unroll and jam. An inner loop with a recurrence, such as Horner's rule, waits for each step in
//! both sweeps, and cannot be vectorised. If all iterations of the loop around it take the same way,
//! several can go side by side, and share their additions to the shadows of what they all read.
//!
//! Every operation keeps its operands, so the results are the same to the last bit. The original
//! loop stays behind the new one, for the last iterations.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{PureLoop, incoming};
use crate::analysis::cfg::{Cfg, LoopId};
use crate::analysis::induction::{Evolution, TripCount};
use crate::llvm::{Builder, Function, Op, Value};
use crate::plan::sums::summands;

/// The lanes for inner loops of at most so many instructions. Longer ones keep the processor busy as they are.
const LANES: [(usize, usize); 2] = [(12, 8), (40, 4)];
/// One vector of lanes still waits for each step, so a loop with this many times as many comes first.
const VECTORS: usize = 4;
/// The most instructions that such a loop may grow to.
const LARGEST_JAMMED: usize = 1600;

/// The instructions of the loop that depend on the given ones.
fn dependents(cfg: &Cfg, id: LoopId, sources: impl IntoIterator<Item = Value>) -> FxHashSet<Value> {
    let (mut pending, mut found): (Vec<Value>, _) = (sources.into_iter().collect(), FxHashSet::default());
    while let Some(value) = pending.pop() {
        pending.extend(value.users().filter(|&user| !cfg.is_invariant(user, id) && found.insert(user)));
    }
    found
}

fn is_extremum(instruction: Value) -> bool {
    let name = instruction.called_function().and_then(Function::intrinsic_name);
    name.is_some_and(|name| name.starts_with("llvm.max") || name.starts_with("llvm.min"))
}

/// Whether the phi depends on itself by more than additions and comparisons.
fn is_recurrence(cfg: &Cfg, id: LoopId, phi: Value) -> bool {
    let is_simple = |user: Value| {
        matches!(user.op(), Some(Op::Phi | Op::Select | Op::FCmp))
            || is_extremum(user)
            || summands(user).iter().any(|&at| user.operand(at) == phi)
    };
    let is_on_cycle = |user: Value| !cfg.is_invariant(user, id) && dependents(cfg, id, [user]).contains(&phi);
    phi.ty().precision().is_some() && phi.users().any(|user| !is_simple(user) && is_on_cycle(user))
}

pub(super) fn widely(cfg: &Cfg) -> bool {
    rewrite(cfg, VECTORS)
}

/// This also takes what `widely` has left over.
pub(super) fn narrowly(cfg: &Cfg) -> bool {
    rewrite(cfg, 1)
}

fn rewrite(cfg: &Cfg, vectors: usize) -> bool {
    if cfg.loops.iter().all(|it| it.parent.is_none()) {
        return false;
    }
    let evolution = Evolution::new(cfg);
    PureLoop::rewrite_each(cfg, |found| {
        let inner: Vec<LoopId> =
            (found.header + 1..found.latch).filter_map(|block| cfg.loop_headed_by(block)).collect();
        let size =
            |&id: &LoopId| cfg.blocks[cfg[id].header..cfg[id].end].iter().flat_map(|it| it.instructions()).count();
        let waits = |&id: &LoopId| cfg.blocks[cfg[id].header].phis().any(|phi| is_recurrence(cfg, id, phi));
        let largest = inner.iter().map(size).max().filter(|_| inner.iter().all(waits))?;
        let lanes = vectors * LANES.iter().find(|&&(most, _)| largest <= most)?.1;
        (vectors == 1 || lanes * found.instructions(cfg).count() <= LARGEST_JAMMED).then_some(())?;

        let phis: Vec<Value> = cfg.blocks[found.header].phis().collect();
        let step =
            |phi: Value| evolution.induction(phi).filter(|it| it.step.is_none() && it.scale.unsigned_abs() < 1 << 32);
        let steps: Vec<Option<i64>> = phis.iter().map(|&phi| Some(step(phi)?.scale)).collect();
        let mut varying = dependents(cfg, found.id, phis.iter().copied());
        varying.extend(&phis);
        let is_in_latch =
            |it: Value| cfg.is_invariant(it, found.id) || it.block() == cfg.blocks[found.latch] && !it.is(Op::Phi);
        let is_uniform = (found.header..found.latch).all(|block| !varying.contains(&cfg.terminator(block)));
        // The latch runs lane after lane, so only there is a carried value at hand.
        let is_late = phis.iter().zip(&steps).all(|(phi, step)| step.is_some() || phi.users().all(is_in_latch));
        let is_long = evolution.constant_trips(found.id).is_none_or(|trips| trips > 4 * lanes as u64);
        let count = evolution.trip_count(found.id).filter(|_| is_uniform && is_late && is_long)?;
        let phis = phis.into_iter().zip(steps).collect();
        Jam { cfg, found, lanes, phis, varying, copies: FxHashMap::default() }.emit(count);
        Some(())
    })
}

struct Jam<'c> {
    cfg: &'c Cfg,
    found: PureLoop,
    lanes: usize,
    /// The header's phis, each with its step if it is an induction variable.
    phis: Vec<(Value, Option<i64>)>,
    varying: FxHashSet<Value>,
    /// By value and lane. What does not vary has lane 0 only.
    copies: FxHashMap<(Value, usize), Value>,
}

/// `start + step * steps`, where `steps` is an `i64`.
fn advanced(b: &Builder, start: Value, step: i64, steps: Value) -> Value {
    let distance = b.mul(steps, b.i64(step));
    if start.ty().is_pointer() { b.offset(start, distance) } else { b.add(start, b.resize(distance, start.ty(), true)) }
}

impl Jam<'_> {
    fn get(&self, value: Value, lane: usize) -> Value {
        let lane = if self.varying.contains(&value) { lane } else { 0 };
        self.copies.get(&(value, lane)).copied().unwrap_or(value)
    }

    fn copy(&mut self, b: &Builder, instruction: Value, lane: usize) {
        if lane > 0 && !self.varying.contains(&instruction) {
            return;
        }
        b.set_location(instruction.location());
        let copy = match instruction.is(Op::Phi) {
            true => b.phi(instruction.ty()).relaxed(instruction.fast_math()),
            false => {
                let copy = instruction.duplicate();
                instruction.operands().enumerate().for_each(|(index, it)| copy.set_operand(index, self.get(it, lane)));
                // A `restrict` of one iteration says nothing of the next.
                ["alias.scope", "noalias", "llvm.loop"].into_iter().for_each(|name| copy.set_metadata(name, None));
                b.insert(copy)
            }
        };
        self.copies.insert((instruction, lane), copy);
    }

    fn emit(mut self, count: TripCount) {
        let (cfg, found, lanes) = (self.cfg, self.found, self.lanes);
        let [preheader, header, latch] = [found.preheader, found.header, found.latch].map(|at| cfg.blocks[at]);
        let (function, entering) = (header.function(), cfg.terminator(found.preheader));
        let b = Builder::new(function.module());
        let jammed = b.before(entering).binary(Op::And, count.emit_last(&b, |value| value), b.i64(-(lanes as i64)));
        let rest = function.add_block("rest");
        self.copies.extend(found.blocks(cfg).iter().map(|it| ((it.value(), 0), function.add_block("jammed").value())));
        let [top, bottom] = [header, latch].map(|block| self.get(block.value(), 0).as_block());
        b.branch(b.equal(jammed, b.i64(0)), rest, top);

        let done = b.at_end(top).phi(jammed.ty());
        let phis: Vec<_> =
            self.phis.iter().map(|&(old, step)| (old, step, b.phi(old.ty()).relaxed(old.fast_math()))).collect();
        for &(old, step, new) in &phis {
            let of_lane = |lane: usize| Some(((old, lane), advanced(&b, new, step?, b.i64(lane as i64))));
            self.copies.extend([((old, 0), new)].into_iter().chain((1..lanes).filter_map(of_lane)));
        }
        let is_carried = |it: &Value| phis.iter().any(|(old, ..)| old == it);
        let body: Vec<Value> =
            found.instructions(cfg).filter(|it| !is_carried(it) && *it != cfg.terminator(found.latch)).collect();
        let (late, early): (Vec<Value>, Vec<Value>) =
            body.iter().partition(|it| it.block() == latch && !it.is(Op::Phi));
        for instruction in early {
            b.at_end(self.get(instruction.block().value(), 0).as_block());
            (0..lanes).for_each(|lane| self.copy(&b, instruction, lane));
        }
        b.at_end(bottom);
        for lane in 0..lanes {
            for &(old, ..) in phis.iter().filter(|(_, step, _)| step.is_none() && lane > 0) {
                self.copies.insert((old, lane), self.get(incoming(old, latch), lane - 1));
            }
            late.iter().for_each(|&instruction| self.copy(&b, instruction, lane));
        }
        for &phi in body.iter().filter(|it| it.is(Op::Phi)) {
            for lane in 0..if self.varying.contains(&phi) { lanes } else { 1 } {
                for (value, from) in phi.incoming() {
                    self.get(phi, lane).add_incoming(self.get(value, lane), self.get(from.value(), 0).as_block());
                }
            }
        }

        let (stride, starts) = (b.i64(lanes as i64), Builder::new(b.module));
        let counted = b.add_exact(done, stride);
        [(b.i64(0), preheader), (counted, bottom)].into_iter().for_each(|(value, from)| done.add_incoming(value, from));
        starts.at_end(rest).jump(header);
        for (old, step, new) in phis {
            let (start, last) = (incoming(old, preheader), incoming(old, latch));
            let next = step.map_or_else(|| self.get(last, lanes - 1), |step| advanced(&b, new, step, stride));
            let merge = |phi: Value| {
                [(start, preheader), (next, bottom)]
                    .into_iter()
                    .for_each(|(value, from)| phi.add_incoming(value, from));
                phi
            };
            merge(new);
            let resumed = match step {
                Some(step) => advanced(starts.at_exit(rest), start, step, jammed),
                None => {
                    merge(starts.before(rest.first().expect("it has a jump")).phi(old.ty()).relaxed(old.fast_math()))
                }
            };
            // The old phi stays for now, since one carried value may be the next of another.
            let replacement = starts.before(old).phi(old.ty()).relaxed(old.fast_math());
            [(resumed, rest), (last, latch)]
                .into_iter()
                .for_each(|(value, from)| replacement.add_incoming(value, from));
            self.copies.insert((old, lanes), replacement);
        }
        b.branch(b.equal(counted, jammed), rest, top);
        for &(old, _) in &self.phis {
            old.replace_uses(self.copies[&(old, lanes)]);
            old.erase();
        }
        entering.erase();
    }
}
