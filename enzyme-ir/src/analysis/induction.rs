//! A small scalar evolution, which the C API lacks: induction variables, trip counts, the ranges
//! of indices and the strides of addresses. Every answer is exact or a sound bound, or else None.

use rustc_hash::FxHashMap;

use super::cfg::{BlockId, Cfg, LoopId};
use crate::llvm::{Builder, IntPredicate, Module, Op, Type, TypeKind, Value};

/// How far expressions are followed. It keeps each query's cost constant.
const DEPTH: u32 = 8;

/// A header phi whose value in iteration k is `start + k * scale * step`, in bytes for a pointer.
#[derive(Clone, Copy)]
pub(crate) struct Induction {
    pub of: LoopId,
    pub start: Value,
    /// A loop-invariant integer; None stands for 1.
    pub step: Option<Value>,
    pub scale: i64,
    /// The instruction that computes the next value.
    next: Value,
}

impl Induction {
    fn constant_step(&self) -> Option<i64> {
        self.step.is_none().then_some(self.scale)
    }

    /// Whether it never wraps as a signed, and as an unsigned number.
    fn no_wrap(&self) -> (bool, bool) {
        if self.next.is(Op::Gep) { (false, true) } else { self.next.no_wrap() }
    }
}

/// A loop with one exit, which goes on while `start + offset + k * step` compares to `bound`.
#[derive(Clone, Copy)]
pub(crate) struct TripCount {
    start: Value,
    offset: i64,
    step: i64,
    bound: Value,
    goes_on: IntPredicate,
}

impl TripCount {
    /// Emits the number of the last iteration, counted from 0, as an `i64`.
    pub fn emit_last(&self, b: &Builder, copy_of: impl Fn(Value) -> Value) -> Value {
        use IntPredicate::*;
        let ty = if self.bound.ty().is_pointer() { b.module.int(64) } else { self.bound.ty() };
        let number = |value: Value| {
            let value = copy_of(value);
            b.cast(if value.ty().is_pointer() { Op::PtrToInt } else { Op::Trunc }, value, ty)
        };
        let (first, bound) = (b.add(number(self.start), ty.int(self.offset)), number(self.bound));
        let distance = if self.step > 0 { b.sub(bound, first) } else { b.sub(first, bound) };
        let steps = |distance| b.binary(Op::UDiv, distance, ty.int(self.step.abs()));
        let last = match self.goes_on {
            LLVMIntNE => steps(distance),
            test => {
                let strict = matches!(test, LLVMIntSLT | LLVMIntULT | LLVMIntSGT | LLVMIntUGT);
                let repeats = b.add(steps(b.sub(distance, ty.int(strict.into()))), ty.int(1));
                b.select(b.icmp(test, first, bound), repeats, ty.zero())
            }
        };
        b.resize(last, b.module.int(64), false)
    }
}

pub(crate) struct Evolution {
    inductions: FxHashMap<Value, Induction>,
    trips: Vec<Option<TripCount>>,
    /// The number of the last iteration, where it is a constant.
    lasts: Vec<Option<i64>>,
}

impl Evolution {
    pub fn new(cfg: &Cfg) -> Evolution {
        let mut evolution = Evolution { inductions: FxHashMap::default(), trips: Vec::new(), lasts: Vec::new() };
        for id in (0..cfg.loops.len()).map(LoopId) {
            let phis = cfg.blocks[cfg[id].header].phis();
            evolution.inductions.extend(phis.filter_map(|phi| Some((phi, find_induction(cfg, id, phi)?))));
            let trip = evolution.find_trip_count(cfg, id);
            let is_constant = |trip: &TripCount| trip.start.as_int().is_some() && trip.bound.as_int().is_some();
            // With constant operands the builder only folds, so it needs no position.
            let folder = Builder::new(cfg.blocks[0].function().module());
            let last = trip.filter(is_constant).and_then(|trip| trip.emit_last(&folder, |value| value).as_int());
            evolution.lasts.push(last.filter(|&last| last >= 0));
            evolution.trips.push(trip);
        }
        evolution
    }

    pub fn induction(&self, phi: Value) -> Option<Induction> {
        self.inductions.get(&phi).copied()
    }

    /// None unless the count is known on entry and the one exit leaves this loop alone.
    pub fn trip_count(&self, id: LoopId) -> Option<TripCount> {
        self.trips[id.0]
    }

    pub fn constant_trips(&self, id: LoopId) -> Option<u64> {
        self.lasts[id.0].map(|last| last as u64 + 1)
    }

    /// The bound of a loop that counts up from zero. It runs at least that often.
    pub fn count_from_zero(&self, id: LoopId) -> Option<Value> {
        use IntPredicate::*;
        let trip = self.trips[id.0].filter(|trip| trip.start.is_zero() && (trip.offset, trip.step) == (1, 1))?;
        (matches!(trip.goes_on, LLVMIntNE | LLVMIntULT | LLVMIntSLT) && !trip.bound.ty().is_pointer())
            .then_some(trip.bound)
    }

    fn find_trip_count(&self, cfg: &Cfg, id: LoopId) -> Option<TripCount> {
        use IntPredicate::*;
        let (_, latch) = cfg.preheader_and_latch(id)?;
        let [(from, to)] = cfg[id].exits[..] else { return None };
        let branch = cfg.terminator(from);
        let test = branch.condition().filter(|test| branch.is(Op::Br) && test.is_instruction() && test.is(Op::ICmp))?;
        if cfg.loops_left(from, to) != [id] || !cfg.dominators.is_above(from, latch) {
            return None;
        }
        let leaves_if_true = branch.successors()[0] == cfg.blocks[to];
        let mut goes_on = if leaves_if_true { negated(test.int_predicate()) } else { test.int_predicate() };
        let (mut moving, mut bound) = (test.operand(0), test.operand(1));
        if cfg.is_invariant(moving, id) {
            (moving, bound, goes_on) = (bound, moving, mirrored(goes_on));
        }
        let narrowed = moving.is(Op::Trunc);
        let moving = if narrowed { moving.operand(0) } else { moving };
        let (induction, offset) = match self.induction(moving) {
            Some(induction) => (induction, 0),
            None => {
                let (phi, None, offset) = increment(moving)? else { return None };
                (self.induction(phi)?, offset)
            }
        };
        let step = induction.constant_step().filter(|step| (1..1 << 31).contains(&step.unsigned_abs()))?;
        let (signed, unsigned) =
            if narrowed || offset != 0 && moving != induction.next { (false, false) } else { induction.no_wrap() };
        let cannot_skip_bound = step.abs() == 1
            || match goes_on {
                LLVMIntNE => signed || unsigned,
                LLVMIntSLT | LLVMIntSLE | LLVMIntSGT | LLVMIntSGE => signed,
                _ => unsigned && step > 0,
            };
        let approaches = match goes_on {
            LLVMIntEQ => false,
            LLVMIntNE => true,
            LLVMIntSLT | LLVMIntSLE | LLVMIntULT | LLVMIntULE => step > 0,
            _ => step < 0,
        };
        let fits = bound.ty().int_bits().is_none_or(|bits| (8..=64).contains(&bits));
        (induction.of == id && cfg.is_invariant(bound, id) && cannot_skip_bound && approaches && fits)
            .then_some(TripCount { start: induction.start, offset, step, bound, goes_on })
    }

    /// The least and the greatest value of an integer, each if it is known.
    pub fn range(&self, value: Value) -> (Option<i64>, Option<i64>) {
        self.range_within(value, DEPTH)
    }

    /// The same, within a block that a bounds check may guard.
    pub fn range_in(&self, cfg: &Cfg, value: Value, block: BlockId) -> (Option<i64>, Option<i64>) {
        let limit_of = |guarded: BlockId| {
            let [before] = cfg.predecessors[guarded][..] else { return None };
            let branch = cfg.terminator(before);
            let test =
                branch.condition().filter(|test| branch.is(Op::Br) && test.is(Op::ICmp) && test.operand(0) == value)?;
            let (limit, taken) = (test.operand(1).as_int().filter(|&limit| limit > 0)?, branch.successors());
            match (test.int_predicate(), taken[0] == cfg.blocks[guarded], taken[1] == cfg.blocks[guarded]) {
                (IntPredicate::LLVMIntULT, true, false) => Some(limit - 1),
                (IntPredicate::LLVMIntUGT, false, true) => Some(limit),
                _ => None,
            }
        };
        let dominators = std::iter::successors(Some(block), |&block| Some(cfg.dominators.parent(block)));
        let (low, high) = self.range(value);
        match dominators.take(DEPTH as usize).find_map(limit_of) {
            Some(limit) => (low.max(Some(0)), Some(high.map_or(limit, |high| high.min(limit)))),
            None => (low, high),
        }
    }

    fn range_within(&self, value: Value, depth: u32) -> (Option<i64>, Option<i64>) {
        if let Some(known) = value.as_int() {
            return (Some(known), Some(known));
        }
        if let Some(induction) = self.induction(value) {
            let (Some(start), Some(step)) = (induction.start.as_int(), induction.constant_step()) else {
                return (None, None);
            };
            let end = self.lasts[induction.of.0].and_then(|last| start.checked_add(last.checked_mul(step)?));
            let end = end.filter(|end| value.ty().int(*end).as_int() == Some(*end));
            let start = Some(start).filter(|_| end.is_some() || induction.no_wrap().0);
            return if step > 0 { (start, end) } else { (end, start) };
        }
        let inner = |index| if depth == 0 { (None, None) } else { self.range_within(value.operand(index), depth - 1) };
        let constant = || value.operand(1).as_int();
        match value.op() {
            Some(Op::SExt) => inner(0),
            Some(Op::ZExt) => match (value.operand(0).ty().int_bits(), inner(0)) {
                (_, known @ (Some(0..), _)) => known,
                (bits, _) => (Some(0), bits.filter(|&bits| bits <= 8).map(|bits| (1 << bits) - 1)),
            },
            Some(Op::And) if constant().is_some_and(|mask| mask >= 0) => (Some(0), constant()),
            Some(Op::URem) if constant().is_some_and(|modulus| modulus > 0) => {
                (Some(0), constant().map(|modulus| modulus - 1))
            }
            Some(Op::Add) if value.no_wrap().0 => {
                let ((low, high), (other_low, other_high)) = (inner(0), inner(1));
                let sum = |first: Option<i64>, second: Option<i64>| first?.checked_add(second?);
                (sum(low, other_low), sum(high, other_high))
            }
            _ => (None, None),
        }
    }

    /// A number that divides the integer, on the assumption that an index does not wrap.
    pub fn divisor(&self, value: Value) -> u64 {
        self.divisor_within(value, DEPTH).max(1)
    }

    /// The least constant that an offset in bytes starts from, and a number that divides its distance from there.
    /// LLVM makes such an offset of a pointer that moves through a member of a record.
    pub fn congruence(&self, value: Value) -> (i64, u64) {
        const MOST: usize = 64;
        let (mut pending, mut added) = (vec![(value, 0i64)], FxHashMap::default());
        let (mut least, mut divisor): (Option<i64>, u64) = (None, 0);
        while let Some((part, rest)) = pending.pop() {
            if let Some(earlier) = added.insert(part, rest) {
                divisor = gcd(divisor, rest.abs_diff(earlier));
                continue;
            }
            match part.op() {
                _ if added.len() > MOST => return (0, self.divisor(value)),
                Some(Op::Phi) => pending.extend(part.operands().map(|arm| (arm, rest))),
                Some(Op::Select) => pending.extend(part.operands().skip(1).map(|arm| (arm, rest))),
                Some(Op::Add) if let Some(step) = part.operand(1).as_int() => {
                    pending.push((part.operand(0), rest.wrapping_add(step)))
                }
                Some(Op::Add | Op::Sub) if !part.operand(0).is_constant() => {
                    divisor = gcd(divisor, self.divisor(part.operand(1)));
                    pending.push((part.operand(0), rest));
                }
                _ => {
                    let start = rest.wrapping_add(part.as_int().unwrap_or(0));
                    divisor = gcd(divisor, if part.as_int().is_some() { 0 } else { self.divisor(part) });
                    divisor = gcd(divisor, least.map_or(0, |least| least.abs_diff(start)));
                    least = Some(least.map_or(start, |least| least.min(start)));
                }
            }
        }
        let plain = self.divisor(value);
        least.filter(|_| divisor >= plain).map_or((0, plain), |least| (least, divisor))
    }

    fn divisor_within(&self, value: Value, depth: u32) -> u64 {
        const EXTREMES: [&str; 4] = ["llvm.smin", "llvm.smax", "llvm.umin", "llvm.umax"];
        if let Some(known) = value.as_int() {
            return known.unsigned_abs();
        }
        let of = |value| if depth == 0 { 1 } else { self.divisor_within(value, depth - 1) };
        let product = |first: u64, second: u64| first.checked_mul(second).unwrap_or(1);
        if let Some(induction) = self.induction(value) {
            return gcd(of(induction.start), product(induction.scale.unsigned_abs(), induction.step.map_or(1, of)));
        }
        let constant = || value.operand(1).as_int();
        match value.op() {
            Some(Op::SExt | Op::ZExt | Op::Freeze) => of(value.operand(0)),
            // The distance of two pointers, which is counted in elements elsewhere.
            Some(Op::Sub) if let Some(size) = value.users().take(8).find_map(Value::exact_divisor) => size.max(1),
            Some(Op::Add | Op::Sub) => gcd(of(value.operand(0)), of(value.operand(1))),
            Some(Op::Select) => gcd(of(value.operand(1)), of(value.operand(2))),
            Some(Op::Call) if EXTREMES.iter().any(|name| value.calls_intrinsic(name)) => {
                gcd(of(value.operand(0)), of(value.operand(1)))
            }
            Some(Op::Mul) => product(of(value.operand(0)), of(value.operand(1))),
            Some(Op::Shl) => {
                constant().filter(|by| (0..32).contains(by)).map_or(1, |by| product(of(value.operand(0)), 1 << by))
            }
            Some(Op::And) => constant().map_or(1, |mask| 1 << mask.trailing_zeros().min(32)),
            Some(Op::Phi) if depth > DEPTH / 2 => summands(value)
                .map_or(1, |terms| terms.into_iter().fold(0, |all, term| gcd(all, self.divisor_within(term, 1)))),
            _ => 1,
        }
    }

    /// By how much an integer or an address grows from one iteration to the next.
    pub fn stride(&self, cfg: &Cfg, value: Value, id: LoopId) -> Option<i64> {
        self.stride_within(cfg, value, id, DEPTH)
    }

    fn stride_within(&self, cfg: &Cfg, value: Value, id: LoopId, depth: u32) -> Option<i64> {
        if cfg.is_invariant(value, id) {
            return Some(0);
        }
        if let Some(induction) = self.induction(value).filter(|induction| induction.of == id) {
            return induction.constant_step();
        }
        let of = |value| self.stride_within(cfg, value, id, depth.checked_sub(1)?);
        let wraps =
            |value: Value| self.induction(value).map_or_else(|| value.no_wrap(), |induction| induction.no_wrap());
        let (left, right) = (|| of(value.operand(0)), || of(value.operand(1)));
        match value.op()? {
            Op::Add => left()?.checked_add(right()?),
            Op::Or if value.is_disjoint_or() => left()?.checked_add(right()?),
            Op::Sub => left()?.checked_sub(right()?),
            Op::Mul => left()?.checked_mul(value.operand(1).as_int()?),
            Op::Shl => left()?.checked_mul(1 << value.operand(1).as_int().filter(|by| (0..32).contains(by))?),
            Op::PtrToInt if value.ty().int_bits() == Some(64) => left(),
            Op::SExt if wraps(value.operand(0)).0 => left(),
            Op::ZExt if wraps(value.operand(0)).1 => left(),
            Op::Gep => {
                let (_, terms) = gep_offset(value.function().module(), value);
                terms
                    .iter()
                    .try_fold(left()?, |sum, &(index, size)| sum.checked_add(of(index)?.checked_mul(size as i64)?))
            }
            _ => None,
        }
    }
}

pub(crate) fn gcd(first: u64, second: u64) -> u64 {
    if second == 0 { first } else { gcd(second, first % second) }
}

/// What a `getelementptr` adds to its base: a constant, and indices with the bytes that each steps over.
pub(crate) fn gep_offset(module: Module, gep: Value) -> (i64, Vec<(Value, u64)>) {
    let (mut constant, mut terms, mut outer): (i64, _, Option<Type>) = (0, Vec::new(), None);
    for index in gep.operands().skip(1) {
        if let Some(record) = outer.filter(|outer| outer.kind() == TypeKind::Struct) {
            let field = index.as_int().or_else(|| index.element(0)?.as_int()).unwrap_or(0) as u64;
            constant = constant.wrapping_add(module.offset_of(record, field) as i64);
            outer = Some(record.member(field));
            continue;
        }
        let element = outer.map_or_else(|| gep.gep_type(), |array| array.member(0));
        match index.as_int() {
            Some(known) => constant = constant.wrapping_add(known.wrapping_mul(module.size_of(element) as i64)),
            None => terms.push((index, module.size_of(element))),
        }
        outer = Some(element);
    }
    (constant, terms)
}

/// Reads `value` as `base + scale * step`, where a missing step stands for 1.
fn increment(value: Value) -> Option<(Value, Option<Value>, i64)> {
    let (step, scale) = match value.op().filter(|_| value.is_instruction())? {
        Op::Add => (value.operand(1), 1),
        Op::Sub => (value.operand(1), -1),
        Op::Gep => match gep_offset(value.function().module(), value) {
            (constant, terms) if terms.is_empty() => return Some((value.operand(0), None, constant)),
            (0, terms) if terms.len() == 1 => (terms[0].0, terms[0].1 as i64),
            _ => return None,
        },
        _ => return None,
    };
    match step.as_int() {
        Some(known) => Some((value.operand(0), None, known.checked_mul(scale)?)),
        None => Some((value.operand(0), Some(step), scale)),
    }
}

fn find_induction(cfg: &Cfg, id: LoopId, phi: Value) -> Option<Induction> {
    let (preheader, latch) = cfg.preheader_and_latch(id)?;
    let incoming = phi.incoming();
    let from = |block: usize| incoming.iter().find(|(_, from)| *from == cfg.blocks[block]).map(|&(value, _)| value);
    let (start, next) = (from(preheader)?, from(latch)?);
    let (base, step, scale) = match increment(next)? {
        (step, Some(base), 1) if base == phi && next.is(Op::Add) => (base, Some(step), 1),
        found => found,
    };
    let is_scalar = phi.ty().is_pointer() || phi.ty().int_bits().is_some_and(|bits| bits <= 64);
    (base == phi && is_scalar && step.is_none_or(|step| cfg.is_invariant(step, id))).then_some(Induction {
        of: id,
        start,
        step,
        scale,
        next,
    })
}

fn negated(predicate: IntPredicate) -> IntPredicate {
    use IntPredicate::*;
    swap_in(
        predicate,
        &[
            (LLVMIntEQ, LLVMIntNE),
            (LLVMIntSLT, LLVMIntSGE),
            (LLVMIntSLE, LLVMIntSGT),
            (LLVMIntULT, LLVMIntUGE),
            (LLVMIntULE, LLVMIntUGT),
        ],
    )
}

/// The predicate that says the same of swapped operands.
fn mirrored(predicate: IntPredicate) -> IntPredicate {
    use IntPredicate::*;
    swap_in(
        predicate,
        &[(LLVMIntSLT, LLVMIntSGT), (LLVMIntSLE, LLVMIntSGE), (LLVMIntULT, LLVMIntUGT), (LLVMIntULE, LLVMIntUGE)],
    )
}

fn swap_in(predicate: IntPredicate, pairs: &[(IntPredicate, IntPredicate)]) -> IntPredicate {
    let both_ways = pairs.iter().flat_map(|&(first, second)| [(first, second), (second, first)]);
    both_ways.into_iter().find(|&(from, _)| from == predicate).map_or(predicate, |(_, to)| to)
}

/// The values of which a phi is some sum, through other phis and additions, unless those are many.
fn summands(phi: Value) -> Option<Vec<Value>> {
    const MOST: usize = 32;
    let (mut met, mut next) = (vec![phi], 0);
    let is_inner = |value: Value| value.is_instruction() && (value.is(Op::Phi) || value.is(Op::Add));
    while let Some(&value) = met.get(next) {
        for operand in value.operands().filter(|_| is_inner(value)) {
            if !met.contains(&operand) {
                met.push(operand);
            }
            (met.len() <= MOST).then_some(())?;
        }
        next += 1;
    }
    met.retain(|&value| !is_inner(value));
    Some(met)
}

/// What a pointer is a constant number of bytes from, or else the pointer itself.
pub(crate) fn base_and_offset(module: Module, pointer: Value) -> (Value, i64) {
    match pointer.is(Op::Gep).then(|| gep_offset(module, pointer)) {
        Some((offset, indices)) if indices.is_empty() => (pointer.operand(0), offset),
        _ => (pointer, 0),
    }
}
