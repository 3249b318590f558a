//! Turns scatters into gathers, in finished derivatives.
//!
//! The adjoint of a stencil adds to neighbouring entries of one shadow, so each iteration waits for
//! the one before. Additions commute: a strip of iterations can put its terms in buffers, and then one
//! loop for each row of neighbours adds up what belongs to each entry. That is right unless the loop
//! also reads or clears those entries, which is tested at run time; the old loop stays for that case.

use rustc_hash::FxHashMap;

use crate::analysis::addresses::{Linear, underlying};
use crate::analysis::cfg::{Cfg, LoopId};
use crate::analysis::induction::Evolution;
use crate::llvm::{Block, Builder, FastMath, Function, IntPredicate, Metadata, Op, Value};
use crate::plan::computing_cost;

const STRIP: i64 = 256;
/// The most entries from the first of a row of neighbours to the last. Shorter loops are left as they are.
const REACH: i64 = 8;
const MOST_ACCESSES: usize = 64;

/// A load or a store of shadow memory, and the bytes by which it moves in each iteration.
#[derive(Clone, Copy)]
struct Access {
    pointer: Value,
    stride: i64,
    bytes: i64,
}

/// `*pointer += term`, or `-=`, as three instructions.
struct Scatter {
    access: Access,
    parts: [Value; 3],
    term: Value,
}

/// Scatters, each with its distance in entries from the first, which is the lowest.
type Row = Vec<(Scatter, i64)>;

struct Split {
    exit: Block,
    preheader: Block,
    block: Block,
    rows: Vec<Row>,
    /// What must not overlap the rows.
    others: Vec<Access>,
}

/// `shadow` is the alias scope of shadow memory.
pub(crate) fn gather(function: Function, shadow: Metadata) {
    let has_candidates = |block: Block| {
        let stores = block.instructions().filter(|&it| it.is(Op::Store) && addition_of(it).is_some());
        block.successors().contains(&block) && stores.count() > 1
    };
    if !function.blocks().any(has_candidates) {
        return;
    }
    crate::prepare::passes::simplify_loops(function);
    let cfg = Cfg::new(function);
    let evolution = Evolution::new(&cfg);
    let loops = (0..cfg.loops.len()).map(LoopId);
    let splits: Vec<_> =
        loops.filter_map(|id| Some((Split::new(&cfg, &evolution, id, shadow)?, evolution.trip_count(id)?))).collect();
    let mut buffers = Vec::new();
    for (split, count) in splits {
        let b = Builder::new(function.module());
        let last = count.emit_last(b.at_exit(split.preheader), |value| value);
        split.emit(&b, last, &mut buffers);
    }
}

fn is_in(access: Value, list: &str, scope: Metadata) -> bool {
    access.metadata(list).is_some_and(|list| list.operands().contains(&Some(scope)))
}

/// The load, and the term, of a store that adds to its address.
fn addition_of(store: Value) -> Option<(Value, Value)> {
    let sum = Some(store.operand(0)).filter(|sum| sum.is_instruction() && sum.ty() == sum.ty().scalar())?;
    let places: &[usize] = if sum.is(Op::FAdd) { &[0, 1] } else { sum.is(Op::FSub).then_some(&[0])? };
    let is_old = |old: Value| old.is(Op::Load) && old.operand(0) == store.operand(1) && old.users().count() == 1;
    let place = *places.iter().find(|&&place| is_old(sum.operand(place)))?;
    let is_free = sum.fast_math() & FastMath::REASSOCIATE == FastMath::REASSOCIATE && sum.users().count() == 1;
    is_free.then(|| (sum.operand(place), sum.operand(1 - place)))
}

impl Split {
    fn new(cfg: &Cfg, evolution: &Evolution, id: LoopId, shadow: Metadata) -> Option<Self> {
        let (preheader, _) = cfg.preheader_and_latch(id).filter(|_| cfg[id].end == cfg[id].header + 1)?;
        let (block, mut shadows) = (cfg.blocks[cfg[id].header], Vec::new());
        for instruction in block.instructions() {
            match instruction.op()? {
                Op::Load | Op::Store if !instruction.is_plain_access() => return None,
                Op::Load | Op::Store if is_in(instruction, "alias.scope", shadow) => shadows.push(instruction),
                Op::Load | Op::Store => is_in(instruction, "noalias", shadow).then_some(())?,
                Op::Phi | Op::Br => {}
                _ => _ = computing_cost(instruction)?,
            }
        }
        let module = block.function().module();
        let access = |it: Value| {
            let (pointer, ty) =
                if it.is(Op::Load) { (it.operand(0), it.ty()) } else { (it.operand(1), it.operand(0).ty()) };
            Some(Access { pointer, stride: evolution.stride(cfg, pointer, id)?, bytes: module.store_size(ty) as i64 })
        };

        let (mut scatters, mut others) = (Vec::new(), Vec::new());
        let mut rest = Some(&shadows[..]).filter(|all| all.len() <= 2 * MOST_ACCESSES)?;
        while let Some((&first, later)) = rest.split_first() {
            let addition =
                later.first().filter(|it| it.is(Op::Store)).and_then(|&store| Some((store, addition_of(store)?)));
            let Some((store, (_, term))) = addition.filter(|&(_, (load, _))| load == first) else {
                others.push(access(first)?);
                rest = later;
                continue;
            };
            let is_dense = |it: &Access| it.stride.abs() == it.bytes && it.bytes == module.size_of(term.ty()) as i64;
            let parts = [first, store.operand(0), store];
            scatters.extend(access(store).filter(is_dense).map(|access| Scatter { access, parts, term }));
            rest = &later[1..];
        }
        let bases: Vec<Value> = scatters.iter().map(|it| underlying(it.access.pointer)).collect();
        scatters.retain(|it| bases.iter().filter(|&&base| base == underlying(it.access.pointer)).count() > 1);
        let rows = rows_of(scatters);
        let is_blocked = rows.iter().any(|row| row.iter().any(|&(_, distance)| distance > 0));
        others.dedup_by_key(|it| (it.pointer, it.bytes));
        let has_own_exit = cfg[id].exits.len() == 1 && cfg.predecessors[cfg[id].exits[0].1].len() == 1;
        (is_blocked && has_own_exit).then(|| Split {
            exit: cfg.blocks[cfg[id].exits[0].1],
            preheader: cfg.blocks[preheader],
            block,
            rows,
            others,
        })
    }

    fn start_of(&self, phi: Value) -> Value {
        self.value_from(phi, false)
    }

    fn value_from(&self, phi: Value, is_latch: bool) -> Value {
        phi.incoming().into_iter().find(|&(_, from)| (from == self.block) == is_latch).expect("a simple loop").0
    }

    /// The lowest address of an access in the iterations from `first` to `last`.
    fn lowest(&self, b: &Builder, access: Access, first: Value, last: Value) -> Value {
        let steps = if access.stride < 0 { last } else { first };
        b.offset(on_entry(b, self.block, access.pointer), b.mul(steps, b.i64(access.stride)))
    }

    fn is_safe(&self, b: &Builder, last: Value) -> Value {
        let range = |access: Access, entries: i64| {
            let low = self.lowest(b, access, b.i64(0), last);
            (low, b.offset(low, b.add(b.mul(last, b.i64(access.stride.abs())), b.i64(entries * access.bytes))))
        };
        let others: Vec<_> = self.others.iter().map(|&access| range(access, 1)).collect();
        let mut is_safe = b.icmp(IntPredicate::LLVMIntUGE, last, b.i64(REACH));
        for (low, high) in self.rows.iter().map(|row| range(row[0].0.access, width(row) + 1)) {
            for &(other_low, other_high) in &others {
                let [below, above] = [(high, other_low), (other_high, low)]
                    .map(|(end, start)| b.icmp(IntPredicate::LLVMIntULE, end, start));
                is_safe = b.binary(Op::And, is_safe, b.binary(Op::Or, below, above));
            }
        }
        is_safe
    }

    /// `buffers` are shared by all loops of the function.
    fn emit(&self, b: &Builder, last: Value, buffers: &mut Vec<Value>) {
        let (function, entering) = (self.block.function(), self.preheader.terminator().expect("a preheader is closed"));
        let [strip, turn, gathering] = ["strip", "terms", "gather"].map(|name| function.add_block(name));
        b.branch(self.is_safe(b, last), strip, self.block);

        let phis: Vec<Value> = self.block.phis().collect();
        let done = b.at_end(strip).phi(last.ty());
        let outer: Vec<Value> = phis.iter().map(|phi| b.phi(phi.ty()).relaxed(phi.fast_math())).collect();
        let final_turn = b.call_intrinsic("llvm.umin", &[last.ty()], &[b.sub(last, done), b.i64(STRIP - 1)]);
        let count = b.add_exact(final_turn, b.i64(1));
        // A buffer has zeros before and after its terms, so that the ends of a row need no code of their own.
        let mut places: Vec<((Value, bool), Value)> = Vec::new();
        for (scatter, _) in self.rows.iter().flatten() {
            let (key, ty) = ((scatter.term, scatter.access.stride < 0), scatter.term.ty());
            if places.iter().all(|(known, _)| *known != key) {
                let is_free = |slot: &&Value| {
                    slot.allocated_type().member(0) == ty && places.iter().all(|it| underlying(it.1) != **slot)
                };
                let slot = buffers.iter().find(is_free).copied().unwrap_or_else(|| {
                    buffers.push(b.slot(ty.array((STRIP + 2 * REACH) as u64)).aligned(64).named("terms"));
                    buffers[buffers.len() - 1]
                });
                let start = b.index(ty, slot, b.i64(REACH));
                [slot, b.index(ty, start, count)]
                    .into_iter()
                    .for_each(|at| _ = b.clear(at, b.i64(REACH * scatter.access.bytes)));
                places.push((key, start));
            }
        }
        b.close(turn);

        let index = b.phi(last.ty());
        let mut copies: FxHashMap<Value, Value> =
            phis.iter().map(|&phi| (phi, b.phi(phi.ty()).relaxed(phi.fast_math()))).collect();
        let is_copied = |it: &Value| {
            !it.is(Op::Phi)
                && !it.is_terminator()
                && self.rows.iter().flatten().all(|(scatter, _)| !scatter.parts.contains(it))
        };
        for instruction in self.block.instructions().filter(is_copied) {
            let copy = instruction.duplicate();
            instruction
                .operands()
                .enumerate()
                .for_each(|(at, it)| copy.set_operand(at, *copies.get(&it).unwrap_or(&it)));
            b.set_location(instruction.location());
            copies.insert(instruction, b.insert(copy));
        }
        let copy_of = |value: Value| copies.get(&value).copied().unwrap_or(value);
        for &((term, descends), start) in &places {
            b.store(copy_of(term), b.index(term.ty(), start, if descends { b.sub(final_turn, index) } else { index }));
        }
        index.add_incoming(b.i64(0), strip);
        index.add_incoming(b.add_exact(index, b.i64(1)), turn);
        b.branch(b.equal(index, final_turn), gathering, turn);

        b.at_end(gathering);
        let buffer =
            |it: &Scatter| places.iter().find(|(key, _)| *key == (it.term, it.access.stride < 0)).map(|it| it.1);
        for row in &self.rows {
            let (first, ty) = (&row[0].0, row[0].0.term.ty());
            let target = self.lowest(b, first.access, done, b.add(done, final_turn));
            b.repeat(b.add_exact(count, b.i64(width(row))), |entry| {
                let (address, load, store) =
                    (b.index(ty, target, entry), first.parts[0].duplicate(), first.parts[2].duplicate());
                load.set_operand(0, address);
                let sum = row.iter().fold(b.insert(load), |sum, (scatter, distance)| {
                    let start = buffer(scatter).expect("each term has a buffer");
                    let term = b.load(ty, b.index(ty, start, b.add_exact(entry, b.i64(-distance))));
                    let op = if scatter.parts[1].is(Op::FSub) { Op::FSub } else { Op::FAdd };
                    b.binary(op, sum, term).relaxed(scatter.parts[1].fast_math())
                });
                [sum, address].into_iter().enumerate().for_each(|(index, operand)| store.set_operand(index, operand));
                b.insert(store);
            });
        }

        let (end, total) = (b.block(), b.add(done, count));
        done.add_incoming(b.i64(0), self.preheader);
        done.add_incoming(total, end);
        b.branch(b.icmp(IntPredicate::LLVMIntUGT, total, last), self.exit, strip);
        for (&phi, outer) in phis.iter().zip(outer) {
            let next = copy_of(self.value_from(phi, true));
            [(self.start_of(phi), self.preheader), (next, end)]
                .into_iter()
                .for_each(|(it, from)| outer.add_incoming(it, from));
            [(outer, strip), (next, turn)].into_iter().for_each(|(it, from)| copy_of(phi).add_incoming(it, from));
        }
        self.exit.phis().for_each(|phi| phi.add_incoming(copy_of(phi.operand(0)), end));
        entering.erase();
    }
}

/// Computes an address in a loop of one block, whose stride is known, as it is in the first iteration.
pub(super) fn on_entry(b: &Builder, block: Block, value: Value) -> Value {
    match value {
        _ if !value.is_instruction() || value.block() != block => value,
        _ if value.is(Op::Phi) => {
            value.incoming().into_iter().find(|&(_, from)| from != block).expect("a simple loop").0
        }
        _ => {
            let copy = value.duplicate();
            value.operands().enumerate().for_each(|(index, it)| copy.set_operand(index, on_entry(b, block, it)));
            b.insert(copy)
        }
    }
}

fn width(row: &Row) -> i64 {
    row.iter().map(|&(_, distance)| distance).max().unwrap_or(0)
}

fn rows_of(scatters: Vec<Scatter>) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    let linear = |it: &Scatter| Linear::new(it.access.pointer, &|_| None);
    for scatter in scatters {
        let (own, Access { stride, bytes, .. }) = (linear(&scatter), scatter.access);
        let distance = |row: &Row| {
            let is_alike = row[0].0.access.stride == stride && row[0].0.term.ty() == scatter.term.ty();
            let distance = own.minus(&linear(&row[0].0)).filter(|it| is_alike && it % bytes == 0)? / bytes;
            (width(row) - REACH..=REACH).contains(&distance).then_some(distance)
        };
        let Some((place, distance)) = rows.iter().enumerate().find_map(|(place, row)| Some((place, distance(row)?)))
        else {
            rows.push(vec![(scatter, 0)]);
            continue;
        };
        let row = &mut rows[place];
        row.push((scatter, distance));
        row.iter_mut().for_each(|(_, each)| *each -= distance.min(0));
        row.sort_by_key(|&(_, distance)| distance);
    }
    rows
}
