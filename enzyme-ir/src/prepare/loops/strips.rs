//! A loop that notes where its maximum lies cannot be vectorised, but one that only finds the maximum of
//! a strip of iterations can. So a search over strips comes first, and the loop runs on the one that won.

use rustc_hash::FxHashMap;

use super::extremum::{Extremum, Order};
use super::{PureLoop, incoming};
use crate::analysis::cfg::Cfg;
use crate::analysis::induction::{Evolution, Induction};
use crate::llvm::{Block, Builder, FastMath, IntPredicate, Op, Precision, TypeKind, Value};
use crate::rule::Rules;

/// A strip is about a sixteenth of the loop, in multiples of the shortest.
const SHORTEST: i64 = 64;
const LONGEST: i64 = 4096;

struct Search {
    preheader: Block,
    block: Block,
    extremum: Extremum,
    order: Order,
    inductions: Vec<(Value, Induction)>,
    /// What the candidate and the next values of the induction variables are computed from, in order.
    body: Vec<Value>,
}

pub(super) fn rewrite(cfg: &Cfg, rules: &Rules) -> bool {
    let mut evolution = None;
    PureLoop::rewrite_each(cfg, |found| {
        // The other formats have no vectors to gain from, and their maximum is a call of a recent library.
        let is_real = |phi: &Value| matches!(phi.ty().kind(), TypeKind::Float(Precision::Single | Precision::Double));
        let mut floats = cfg.blocks[found.header].phis().filter(is_real);
        let extremum = floats.find_map(|phi| Extremum::new(cfg, found, phi, rules))?;
        let evolution = evolution.get_or_insert_with(|| Evolution::new(cfg));
        let is_long = evolution.constant_trips(found.id).is_none_or(|trips| trips > 2 * SHORTEST as u64);
        let count = evolution.trip_count(found.id).filter(|_| is_long && found.header == found.latch)?;
        let search = Search::new(cfg, evolution, found, extremum)?;
        let b = Builder::new(search.block.function().module());
        search.emit(&b, count.emit_last(b.at_exit(search.preheader), |value| value));
        Some(())
    })
}

impl Search {
    fn new(cfg: &Cfg, evolution: &Evolution, found: PureLoop, extremum: Extremum) -> Option<Search> {
        let (block, next) = (cfg.blocks[found.header], extremum.next);
        let inductions: Vec<_> = block.phis().filter_map(|phi| Some((phi, evolution.induction(phi)?))).collect();
        let is_induction = |phi: Value| inductions.iter().any(|&(known, _)| known == phi);
        // All else that the loop carries or leaves must be the winner's, as its index is.
        let winning = if next.is_call() { 0 } else { 1 + usize::from(next.operand(1) == extremum.phi) };
        let follows = |phi: Value| {
            let own = incoming(phi, block);
            own == next
                || own.is_instruction()
                    && own.is(Op::Select)
                    && winning > 0
                    && own.operand(0) == next.operand(0)
                    && own.operand(3 - winning) == phi
                    && is_independent(own.operand(winning), block, &is_induction, &mut Vec::new())
        };
        let carried: Vec<Value> = block.phis().filter(|&phi| !is_induction(phi)).collect();
        let is_result = |value: Value| carried.iter().any(|&phi| incoming(phi, block) == value);
        let mut results = cfg.blocks[found.exit].phis().map(|phi| phi.operand(0));
        let mut used = Vec::new();
        let mut wanted = inductions.iter().map(|&(phi, _)| incoming(phi, block)).chain([extremum.candidate]);
        (carried.iter().all(|&phi| follows(phi))
            && results.all(|value| is_result(value) || cfg.is_invariant(value, found.id))
            && wanted.all(|value| is_independent(value, block, &is_induction, &mut used)))
        .then_some(())?;
        let body = block.instructions().filter(|it| used.contains(it)).collect();
        Some(Search {
            preheader: cfg.blocks[found.preheader],
            block,
            order: extremum.order?,
            extremum,
            inductions,
            body,
        })
    }

    /// The value of an induction variable in an iteration.
    fn at(&self, b: &Builder, induction: Induction, iteration: Value) -> Value {
        let Induction { start, step, scale, .. } = induction;
        crate::transform::induction_value(b, start, step, scale, iteration)
    }

    fn emit(&self, b: &Builder, last: Value) {
        let (function, ty, one) = (self.block.function(), self.extremum.phi.ty(), b.i64(1));
        let [entering, repeating] = [self.preheader, self.block].map(|it| it.terminator().expect("a closed block"));
        let [strip, turn, judged, found] = ["strip", "turn", "judged", "found"].map(|name| function.add_block(name));
        let least = |first: Value, second: Value| b.call_intrinsic("llvm.umin", &[last.ty()], &[first, second]);
        let sixteenth = b.binary(Op::Or, b.binary(Op::LShr, last, b.i64(4)), b.i64(SHORTEST - 1));
        let reach = least(sixteenth, b.i64(LONGEST - 1));
        b.branch(b.icmp(IntPredicate::LLVMIntUGE, last, b.i64(2 * SHORTEST)), strip, found);

        let [first, winner, best] = [last.ty(), last.ty(), ty].map(|ty| b.at_end(strip).phi(ty));
        let final_turn = least(b.sub(last, first), reach);
        let starts: Vec<Value> = self.inductions.iter().map(|&(_, it)| self.at(b, it, first)).collect();
        b.close(turn);
        let (index, so_far) = (b.phi(last.ty()), b.phi(ty));
        let mut copies: FxHashMap<Value, Value> =
            self.inductions.iter().map(|&(phi, _)| (phi, b.phi(phi.ty()))).collect();
        for &instruction in &self.body {
            let copy = instruction.duplicate();
            let known = instruction.operands().enumerate().filter_map(|(at, it)| Some((at, *copies.get(&it)?)));
            known.for_each(|(at, new)| copy.set_operand(at, new));
            b.set_location(instruction.location());
            copies.insert(instruction, b.insert(copy));
        }
        let copy_of = |value: Value| copies.get(&value).copied().unwrap_or(value);
        let name = if self.order.is_maximum { "llvm.maximumnum" } else { "llvm.minimumnum" };
        let top = b.call_intrinsic(name, &[ty], &[so_far, copy_of(self.extremum.candidate)]);
        top.relaxed(FastMath::NO_SIGNED_ZEROS);
        let join = |phi: Value, incoming: [(Value, Block); 2]| {
            incoming.into_iter().for_each(|(value, from)| phi.add_incoming(value, from));
            phi
        };
        join(index, [(b.i64(0), strip), (b.add_exact(index, one), turn)]);
        join(so_far, [(ty.real(f64::NAN), strip), (top, turn)]);
        for (&(phi, _), start) in self.inductions.iter().zip(starts) {
            join(copy_of(phi), [(start, strip), (copy_of(incoming(phi, self.block)), turn)]);
        }
        b.branch(b.equal(index, final_turn), judged, turn);

        let (wins, end) = (self.order.wins(b.at_end(judged), top, best), b.add(first, final_turn));
        let (won, start) = (b.select(wins, first, winner), incoming(self.extremum.phi, self.preheader));
        join(first, [(b.i64(0), self.preheader), (b.add(end, one), judged)]);
        join(winner, [(b.i64(0), self.preheader), (won, judged)]);
        join(best, [(start, self.preheader), (b.select(wins, top, best), judged)]);
        let length = least(b.sub(last, won), reach);
        b.branch(b.equal(end, last), found, strip);

        let [first, final_turn] = [(b.i64(0), won), (last, length)]
            .map(|(whole, part)| join(b.at_end(found).phi(last.ty()), [(whole, self.preheader), (part, judged)]));
        let (inside, old): (_, Vec<Value>) = (Builder::new(b.module), self.block.phis().collect());
        for &phi in &old {
            let induction = self.inductions.iter().find(|(known, _)| *known == phi);
            let start = induction.map_or(incoming(phi, self.preheader), |&(_, it)| self.at(b, it, first));
            let new = inside.before(phi).phi(phi.ty()).relaxed(phi.fast_math());
            phi.replace_uses(join(new, [(start, found), (incoming(phi, self.block), self.block)]));
        }
        b.jump(self.block);
        let index = inside.before(old[0]).phi(last.ty());
        join(index, [(b.i64(0), found), (inside.before(repeating).add_exact(index, one), self.block)]);
        let goes_on = repeating.successors()[0] == self.block;
        repeating
            .set_operand(0, if goes_on { inside.unequal(index, final_turn) } else { inside.equal(index, final_turn) });
        old.into_iter().chain([entering]).for_each(Value::erase);
    }
}

/// Whether a value depends on nothing that the loop carries but induction variables. Notes the instructions on the way.
fn is_independent(value: Value, block: Block, is_induction: &dyn Fn(Value) -> bool, used: &mut Vec<Value>) -> bool {
    let mut pending = vec![value];
    while let Some(next) = pending.pop() {
        if next.is_instruction() && next.block() == block && !is_induction(next) && !used.contains(&next) {
            if next.is(Op::Phi) {
                return false;
            }
            used.push(next);
            pending.extend(next.operands());
        }
    }
    true
}
