//! Where in the graph a pointer leads.

use rustc_hash::FxHashMap;

use super::Constraints;
use crate::analysis::addresses::underlying;
use crate::analysis::carriers::moved_operands;
use crate::analysis::cells::describe;
use crate::analysis::cells::flows::Step;
use crate::analysis::cells::graph::{Spot, Uses, WINDOW_LIMIT};
use crate::analysis::externals::External;
use crate::analysis::induction::{gcd, gep_offset};
use crate::analysis::program::Body;
use crate::analysis::tbaa;
use crate::llvm::{Op, Type, Value, ValueKind};

/// An index that is not a constant: it moves an address by multiples of `stride`.
#[derive(Clone, Copy)]
pub(super) struct Term {
    pub stride: u64,
    pub reach: (Option<u64>, Option<u64>),
    /// Whether it starts within its array. LLVM takes the constant out of `a[i - 1]`, and drops the flags of the rest.
    pub is_anchored: bool,
}

/// A spot, moved by indices. Only a typed load or store keeps those apart from the node's period.
#[derive(Clone)]
pub(crate) struct Address {
    pub spot: Spot,
    pub(super) terms: Vec<Term>,
}

impl Constraints<'_, '_> {
    /// Instructions are declared in order, so this recurses only through constant expressions.
    pub(super) fn address(&mut self, pointer: Value) -> Address {
        let pointer = pointer.unaliased();
        if let Some(known) = self.addresses.get(&pointer) {
            return known.clone();
        }
        let at = |spot| Address { spot, terms: Vec::new() };
        let address = match (pointer.kind(), pointer.op()) {
            (_, Some(Op::Gep)) => self.index(pointer),
            (_, Some(Op::AddrSpaceCast | Op::BitCast | Op::Freeze)) => self.address(pointer.operand(0)),
            (_, Some(Op::Alloca)) => at(self.graph.object(true)),
            (ValueKind::Global, _) => {
                self.globals.push(pointer);
                at(self.graph.object(false))
            }
            (ValueKind::Argument, _) if pointer.function() == self.program.top().function => {
                at(self.graph.object(false))
            }
            _ if matches!(self.program.external(pointer), Some(External::Allocate { .. })) => {
                at(self.graph.object(true))
            }
            // What is thrown may be what is caught.
            _ if is_exception(pointer) => at(self.exception),
            _ if pointer.is_local() => at(self.graph.fresh()),
            // Null would otherwise tie together all the pointers that can be null.
            _ => return at(self.graph.fresh()),
        };
        self.addresses.insert(pointer, address.clone());
        address
    }

    fn index(&mut self, gep: Value) -> Address {
        let (constant, indices) = gep_offset(self.module, gep);
        let mut address = self.address(gep.operand(0));
        // `new + (end - old)` is to `new` what `end` is to `old`; as an index it would fold the node to one byte.
        if let [(index, 1)] = indices[..]
            && let Some((distances, may_be_zero)) = distances_in(index)
        {
            let base = self.passed_on(gep.operand(0));
            let mut common = may_be_zero.then_some(base);
            for ends in distances {
                let [end, old] = ends.map(|pointer| self.passed_on(pointer));
                self.graph.unify(base, old);
                self.ends.push([old, end]);
                self.graph.unify(*common.get_or_insert(end), end);
            }
            return Address { spot: common.unwrap_or(base).plus(constant), terms: Vec::new() };
        }
        // Nor does `end + (2 - (end - middle))` lead between the elements.
        if let [(index, 1)] = indices[..]
            && index.is(Op::Sub)
            && let Some((bytes, (distances, _))) = index.operand(0).as_int().zip(distances_in(index.operand(1)))
        {
            let base = self.passed_on(gep.operand(0));
            for pointer in distances.into_iter().flatten() {
                let end = self.passed_on(pointer);
                self.graph.unify(base, end);
            }
            return Address { spot: base.plus(constant.wrapping_add(bytes)), terms: Vec::new() };
        }
        // `a[n - 1]` begins in `a` too.
        let constant = match address.terms[..] {
            [Term { stride, reach: (None, None), .. }] if constant < 0 => {
                constant.rem_euclid(stride.min(1 << 62) as i64)
            }
            _ => constant,
        };
        address.spot = address.spot.plus(constant);
        // To choose between two members, as a search in a tree does, makes no array of the record.
        if let [(index, size)] = indices[..]
            && index.is(Op::Select)
            && address.terms.is_empty()
            && is_only_word(gep)
            && let [Some(first), Some(second)] = [1, 2].map(|arm| index.operand(arm).as_int())
        {
            let [first, second] = [first, second].map(|place| address.spot.plus(place.wrapping_mul(size as i64)));
            self.graph.window(first, second, 8);
            return Address { spot: first, terms: Vec::new() };
        }
        for (index, size) in indices.into_iter().filter(|&(_, size)| size > 0) {
            let body = gep.is_instruction().then(|| &self.program[self.program.owner(gep)]);
            let (congruence, (low, high)) = body.map_or(((0, 1), (None, None)), |Body { cfg, evolution, .. }| {
                (
                    if size == 1 { evolution.congruence(index) } else { (0, 1) },
                    evolution.range_in(cfg, index, cfg.block_of(gep)),
                )
            });
            // A power of two survives wrapping and signs; other divisors matter only for records in bytes.
            let is_near = |number: i64| number.unsigned_abs() < 1 << 20;
            let (known, divisor) = if congruence.1 < 1 << 20 && is_near(congruence.0) { congruence } else { (0, 1) };
            let known = if known < 0 { known.rem_euclid(divisor as i64) } else { known };
            let first = low.or(high).filter(|&it| is_near(it) && (it - known) % divisor as i64 == 0).unwrap_or(known);
            address.spot = address.spot.plus(first.wrapping_mul(size as i64));
            let steps = |distance: Option<i64>| distance.map(|distance| distance.max(0) as u64 / divisor);
            let reach = (
                steps(low.and_then(|low| first.checked_sub(low))),
                steps(high.and_then(|high| high.checked_sub(first))),
            );
            let has_constant = size == 1 && matches!(index.op(), Some(Op::Add | Op::Sub | Op::Phi | Op::Select));
            let is_anchored = reach.0 == Some(0) || first == 0 && gep.has_gep_flags() && !has_constant;
            address.terms.push(Term { stride: size.saturating_mul(divisor), reach, is_anchored });
        }
        address.terms.sort_by_key(|term| term.stride);
        if address.terms.len() > 1 {
            let outer = address.terms.drain(1..).reduce(|one, other| Term {
                stride: gcd(one.stride, other.stride),
                reach: (None, None),
                is_anchored: one.is_anchored && other.is_anchored,
            });
            address.spot = outer.map_or(address.spot, |term| self.folded(address.spot, term));
        }
        address
    }

    /// Such an end may have been made in no other way, and then nothing else has put it in its array's node.
    pub(super) fn join_ends(&mut self) {
        for [start, end] in std::mem::take(&mut self.ends) {
            if self.graph.resolve(start).node != self.graph.resolve(end).node {
                self.graph.unify(start, end);
            }
        }
        self.graph.solve();
    }

    /// A function may reach some members of a vector's records only through `back()`. That steps down from a pointer which
    /// follows another of its type.
    pub(super) fn join_vector_ends(&mut self) {
        let record = |load: Value| Some((load, tbaa::pointee(load).filter(|name| name.starts_with("_ZTS"))?));
        let loads: Vec<(Value, String)> =
            self.program.instructions().filter(|it| it.is(Op::Load)).filter_map(record).collect();
        let module = self.module;
        let mut place = |load: Value, offset: i64| {
            let spot = self.address(load.operand(0)).spot;
            self.graph.resolve(spot.plus(offset))
        };
        let starts: FxHashMap<(Spot, &str), Value> =
            loads.iter().map(|(load, name)| ((place(*load, 0), name.as_str()), *load)).collect();
        let is_down = |user: Value| user.is(Op::Gep) && gep_offset(module, user).0 < 0;
        let steps_down =
            |load: Value| load.users().any(|user| is_down(user) || user.is(Op::Gep) && user.users().any(is_down));
        let ends = loads.iter().filter(|(load, _)| steps_down(*load));
        let pairs: Vec<[Value; 2]> =
            ends.filter_map(|(end, name)| Some([*starts.get(&(place(*end, -8), name.as_str()))?, *end])).collect();
        for pair in pairs {
            let ends = pair.map(|load| self.spot(load));
            self.ends.push(ends);
        }
    }

    /// A float at an offset that only the running program knows, as through a pointer to a member, is one of those
    /// that a fully known record has. Anywhere else it may begin at any byte.
    pub(super) fn place_members(&mut self) {
        for (pointer, precision) in std::mem::take(&mut self.members) {
            let (spot, base) = (self.address(pointer).spot, underlying(pointer));
            let is_variable = base.is(Op::Alloca) && base.operand(0).as_int() == Some(1);
            let size = is_variable.then(|| self.module.size_of(base.allocated_type())).filter(|&it| it <= WINDOW_LIMIT);
            let record = describe::memory(&self.graph, spot, size);
            let has_one = record.runs.iter().any(|run| run.field.real == Some(precision));
            if !has_one || record.is_collapsed || record.longest_gap >= precision.bytes() {
                self.graph.fold(spot, 1);
                self.graph.mark(spot, Uses::real(precision));
            }
        }
        self.graph.solve();
    }

    /// Where an index leads from a spot.
    fn folded(&mut self, spot: Spot, Term { stride, reach, is_anchored }: Term) -> Spot {
        let step = Step::Indexed {
            is_anchored,
            reach: reach.1.map(|steps| steps.saturating_mul(stride)).filter(|&it| it < 1 << 20).map(|it| it as i64),
        };
        let spot = self.flows.as_mut().map_or(spot, |flows| flows.view(&mut self.graph, spot, step));
        self.graph.fold(spot, stride);
        spot
    }

    /// Where a pointer leads that goes to a call, to memory or to a choice.
    pub(super) fn passed_on(&mut self, pointer: Value) -> Spot {
        let spot = self.spot(pointer);
        let is_down = || pointer.is(Op::Gep) && gep_offset(self.module, pointer).0 < 0;
        let flows = self.flows.as_mut().filter(|_| pointer.ty().is_pointer() && !pointer.is_zero());
        flows.map_or(spot, |flows| flows.view(&mut self.graph, spot, if is_down() { Step::Down } else { Step::Still }))
    }

    /// Where a pointer leads, whatever its indices are.
    pub(super) fn spot(&mut self, pointer: Value) -> Spot {
        if !pointer.ty().is_pointer() {
            let (target, own) = (self.graph.fresh(), self.content(pointer));
            self.graph.mark(own, Uses::POINTER | Uses::CAST);
            self.graph.point(own, target);
            return target;
        }
        let Address { spot, terms } = self.address(pointer);
        let folded = terms.into_iter().fold(spot, |spot, term| self.folded(spot, term));
        if folded != spot {
            self.addresses.insert(pointer.unaliased(), Address { spot: folded, terms: Vec::new() });
        }
        folded
    }
}

/// The pairs of addresses whose difference an index may be, and whether it may be zero instead.
fn distances_in(index: Value) -> Option<(Vec<[Value; 2]>, bool)> {
    // The end of an empty vector is null.
    let pointers = |side: Value| -> Option<Vec<Value>> {
        arms_of(side)?.0.into_iter().map(|cast| cast.is(Op::PtrToInt).then(|| cast.operand(0))).collect()
    };
    let ((differences, may_be_zero), mut pairs) = (arms_of(index)?, Vec::new());
    for difference in differences {
        difference.is(Op::Sub).then_some(())?;
        let (ends, starts) = (pointers(difference.operand(0))?, pointers(difference.operand(1))?);
        pairs.extend(ends.iter().flat_map(|&end| starts.iter().map(move |&start| [end, start])));
    }
    Some((pairs, may_be_zero))
}

/// What a value is chosen from other than zero, and whether it may be zero. None if that is nothing or too much.
fn arms_of(value: Value) -> Option<(Vec<Value>, bool)> {
    const MOST: usize = 16;
    let is_choice = |value: &Value| value.is(Op::Phi) || value.is(Op::Select);
    let (mut met, mut next) = (vec![value], 0);
    while let Some(value) = met.get(next).copied() {
        for arm in if is_choice(&value) { moved_operands(value) } else { Vec::new() } {
            met.extend((!met.contains(&arm)).then_some(arm));
            (met.len() <= MOST).then_some(())?;
        }
        next += 1;
    }
    let may_be_zero = met.iter().any(|arm| arm.is_zero());
    met.retain(|arm| !is_choice(arm) && !arm.is_zero());
    (!met.is_empty()).then_some((met, may_be_zero))
}

/// Whether all that is done with an address is to load or store a pointer there, or its bits.
fn is_only_word(address: Value) -> bool {
    let is_word = |ty: Type| ty.is_pointer() || ty.int_bits() == Some(64);
    let is_access = |user: Value| match user.op() {
        Some(Op::Load) => is_word(user.ty()),
        Some(Op::Store) => user.operand(0) != address && is_word(user.operand(0).ty()),
        _ => false,
    };
    address.is_instruction() && address.ty().is_pointer() && address.users().all(is_access)
}

/// How many bytes behind a choice of addresses are used, if that is one word, or a few pointers that are only read.
/// Those may be the ends of one vector or another, which are members of different records.
pub(super) fn chosen_bytes(choice: Value) -> Option<u64> {
    const FARTHEST: i64 = 16;
    (choice.is_instruction() && choice.ty().is_pointer() && (choice.is(Op::Select) || choice.is(Op::Phi)))
        .then_some(())?;
    if is_only_word(choice) {
        return Some(8);
    }
    let reads_pointer = |user: Value| user.is(Op::Load) && user.ty().is_pointer();
    let end = |user: Value| match user.is(Op::Gep).then(|| gep_offset(choice.function().module(), user)) {
        Some((offset @ 0..=FARTHEST, indices)) if indices.is_empty() => {
            user.users().all(reads_pointer).then_some(offset as u64 + 8)
        }
        _ => reads_pointer(user).then_some(8),
    };
    choice.users().try_fold(0, |bytes, user| Some(end(user)?.max(bytes)))
}

/// Whether it chooses between addresses of which so little is used that it has no node in common with them.
pub(crate) fn is_narrow_choice(pointer: Value) -> bool {
    is_only_read_as_float(pointer) || chosen_bytes(pointer).is_some()
}

pub(super) fn is_only_read_as_float(pointer: Value) -> bool {
    let is_choice =
        pointer.is_instruction() && pointer.ty().is_pointer() && (pointer.is(Op::Select) || pointer.is(Op::Phi));
    is_choice && pointer.users().all(|user| user.is(Op::Load) && user.ty().precision().is_some())
}

fn is_exception(pointer: Value) -> bool {
    let name = pointer.called_function().map(|callee| callee.name());
    matches!(name.as_deref(), Some("__cxa_allocate_exception" | "__cxa_begin_catch" | "__cxa_get_exception_ptr"))
}
