//! A running maximum or minimum takes its derivative from one iteration only. So the loop notes
//! which one won, and that one is run again afterwards. The loop itself then needs no derivative.

use rustc_hash::FxHashMap;

use super::extremum::Extremum;
use super::{PureLoop, incoming};
use crate::analysis::cfg::Cfg;
use crate::llvm::{Builder, Op, Value};
use crate::rule::Rules;

pub(super) fn rewrite(cfg: &Cfg, rules: &Rules) -> bool {
    PureLoop::rewrite_each(cfg, |found| {
        let floats = cfg.blocks[found.header].phis().filter(|phi| phi.ty().has_float());
        let extrema: Vec<Extremum> = floats.map(|phi| Extremum::new(cfg, found, phi, rules)).collect::<Option<_>>()?;
        let results: Vec<Value> = cfg.blocks[found.exit].phis().collect();
        let is_wanted = |it: &&Extremum| results.iter().any(|phi| phi.operand(0) == it.next && !is_only_compared(*phi));
        let wanted: Vec<_> = extrema.iter().filter(is_wanted).collect();
        (1..=2).contains(&wanted.len()).then(|| rerun(cfg, found, &wanted, &results))
    })
}

/// Such a value has no derivative anyway.
fn is_only_compared(value: Value) -> bool {
    const MOST: usize = 8;
    let (mut passed, mut next) = (vec![value], 0);
    while let Some(&value) = passed.get(next) {
        next += 1;
        for user in value.users().filter(|user| !user.is(Op::FCmp)) {
            if !matches!(user.op(), Some(Op::Phi | Op::Select)) || passed.len() > MOST {
                return false;
            }
            passed.extend((!passed.contains(&user)).then_some(user));
        }
    }
    true
}

fn rerun(cfg: &Cfg, found: PureLoop, extrema: &[&Extremum], results: &[Value]) {
    let [preheader, header, latch, exit] =
        [found.preheader, found.header, found.latch, found.exit].map(|at| cfg.blocks[at]);
    let (function, branch) = (header.function(), cfg.terminator(found.latch));
    let (b, carried) = (Builder::new(function.module()), header.phis().collect::<Vec<_>>());
    let body: Vec<Value> = found.instructions(cfg).filter(|it| !carried.contains(it) && *it != branch).collect();
    let (mut tail, mut outcomes) = (function.add_block("won"), FxHashMap::default());
    branch.set_successor(usize::from(branch.successors()[1] == exit), tail);

    for extremum in extrema {
        // What `value` was in the last iteration that won, or else `start`.
        let note = |start: Value, value: Value| {
            let phi = b.before(carried[0]).phi(value.ty());
            let next = extremum.choose(b.before(branch), value, phi);
            [(start, preheader), (next, latch)].into_iter().for_each(|(value, from)| phi.add_incoming(value, from));
            next
        };
        // If none has won, the first iteration is run again, which is known to be safe.
        let has_won = note(b.bool(false), b.bool(true));
        let mut copies: FxHashMap<Value, Value> =
            carried.iter().map(|&phi| (phi, note(incoming(phi, preheader), phi))).collect();
        copies.extend(found.blocks(cfg).iter().map(|block| (block.value(), function.add_block("winner").value())));
        b.at_end(tail).jump(copies[&header.value()].as_block());
        for &instruction in &body {
            b.at_end(copies[&instruction.block().value()].as_block()).set_location(instruction.location());
            let copy = match instruction.is(Op::Phi) {
                true => b.phi(instruction.ty()).relaxed(instruction.fast_math()),
                false => b.insert(instruction.duplicate()),
            };
            copies.insert(instruction, copy);
        }
        let copy_of = |value: Value| copies.get(&value).copied().unwrap_or(value);
        for &instruction in &body {
            let copy = copies[&instruction];
            match instruction.is(Op::Phi) {
                true => instruction
                    .incoming()
                    .into_iter()
                    .for_each(|(value, from)| copy.add_incoming(copy_of(value), copy_of(from.value()).as_block())),
                false => {
                    instruction.operands().enumerate().for_each(|(index, it)| copy.set_operand(index, copy_of(it)))
                }
            }
        }
        tail = copies[&latch.value()].as_block();
        let candidate = copy_of(extremum.candidate);
        outcomes.insert(extremum.next, b.at_end(tail).select(has_won, candidate, incoming(extremum.phi, preheader)));
    }
    b.at_end(tail).jump(exit);
    for &phi in results {
        phi.replace_uses(outcomes.get(&phi.operand(0)).copied().unwrap_or(phi.operand(0)));
        phi.erase();
    }
}
