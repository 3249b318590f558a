//! Turns instructions into constraints on the graph.

use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Graph, Spot, Sweep, Uses, WINDOW_LIMIT, Window};
use super::{Cells, Link, cuts, for_each_scalar};
use crate::analysis::addresses::underlying;
use crate::analysis::carriers::{self, moved_operands, shifted_bytes};
use crate::analysis::externals::External;
use crate::analysis::induction::{gcd, gep_offset};
use crate::analysis::pieces;
use crate::analysis::program::{Body, Operation, Program};
use crate::analysis::tbaa::{self, Scalar};
use crate::llvm::{Module, Op, Type, TypeKind, Value, ValueKind};
use crate::prepare::IN_MEMBER_ARRAY;
use crate::request::{Content, TypeHint};
use crate::rule::{Element, Role};

/// An index that is not a constant: it moves an address by multiples of `stride`.
#[derive(Clone, Copy)]
struct Term {
    stride: u64,
    reach: (Option<u64>, Option<u64>),
}

/// A spot, moved by indices. Only a typed load or store keeps those apart from the node's period.
#[derive(Clone)]
pub(super) struct Address {
    pub spot: Spot,
    terms: Vec<Term>,
}

struct Constraints<'a, 'r> {
    program: &'a Program<'r>,
    module: Module,
    graph: Graph,
    carriers: FxHashSet<Value>,
    addresses: FxHashMap<Value, Address>,
    contents: FxHashMap<Value, Spot>,
    sweeps: FxHashSet<Sweep>,
    globals: Vec<Value>,
    initial_pointers: Vec<(Spot, Value)>,
    exception: Spot,
    /// Integers that change by multiples of a step, and may be addresses.
    steps: Vec<(Spot, u64)>,
}

pub(super) fn build(program: &Program<'_>, hints: &[TypeHint], trusts_types: bool) -> Cells {
    let mut graph = Graph::new();
    let mut all = Constraints {
        program,
        module: program.module,
        exception: graph.fresh(),
        graph,
        carriers: carriers::find(program, trusts_types),
        addresses: FxHashMap::default(),
        contents: FxHashMap::default(),
        sweeps: FxHashSet::default(),
        globals: Vec::new(),
        initial_pointers: Vec::new(),
        steps: Vec::new(),
    };
    for body in &program.bodies {
        body.function.parameters().into_iter().chain(body.cfg.instructions()).for_each(|value| all.declare(value));
    }
    program.instructions().for_each(|instruction| all.visit(instruction));
    let mut next = 0;
    let mut links = Vec::new();
    while let Some(&global) = all.globals.get(next) {
        links.extend(all.initialise(global));
        next += 1;
    }
    all.graph.solve();
    all.move_addresses();
    all.apply_hints(hints);
    let is_in_bulk = |store: &Value| store.is(Op::Store) && cuts::is_in_bulk(program, *store);
    let in_bulk: Vec<Spot> =
        program.instructions().filter(is_in_bulk).map(|store| all.address(store.operand(1)).spot).collect();
    cuts::mark(&mut all.graph, &in_bulk);
    all.graph.flatten();
    let has_cuts = (0..all.graph.counts().1).any(|cell| all.graph.uses(cell).meets(Uses::CUT | Uses::SPLIT));
    let Constraints { module, graph, addresses, contents, globals, initial_pointers, .. } = all;
    Cells {
        module,
        graph,
        addresses,
        contents,
        globals,
        initial_pointers,
        links,
        singles_are_constant: false,
        has_cuts,
    }
}

impl Constraints<'_, '_> {
    /// Whether a value's own bytes need a node: its type does not say all about them.
    fn has_content(&self, value: Value) -> bool {
        let ty = value.ty();
        let is_opaque = |kind| matches!(kind, TypeKind::Pointer | TypeKind::Int(8..));
        self.carriers.contains(&value)
            || (ty.is_aggregate() || ty.count() > 0 && ty.has_pointer()) && ty.contains(&is_opaque)
    }

    /// Makes sure that every later query about the value has an answer.
    fn declare(&mut self, value: Value) {
        if value.ty().is_pointer() {
            self.address(value);
        } else if self.has_content(value) {
            self.content(value);
        }
    }

    fn content(&mut self, value: Value) -> Spot {
        if let Some(&spot) = self.contents.get(&value) {
            return spot;
        }
        let spot = self.graph.fresh();
        self.contents.insert(value, spot);
        self.mark_type(value.ty(), spot);
        if value.kind() == ValueKind::Expression {
            self.visit_move(value);
        }
        spot
    }

    fn mark_type(&mut self, ty: Type, spot: Spot) {
        for_each_scalar(self.module, ty, 0, &mut |offset, scalar| match scalar.kind() {
            TypeKind::Float(precision) => self.graph.mark(spot.plus(offset as i64), Uses::real(precision)),
            TypeKind::Pointer => {
                let target = self.graph.fresh();
                self.graph.mark(spot.plus(offset as i64), Uses::POINTER);
                self.graph.point(spot.plus(offset as i64), target);
            }
            _ => {}
        });
    }

    /// Instructions are declared in order, so this recurses only through constant expressions.
    fn address(&mut self, pointer: Value) -> Address {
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
            && index.is(Op::Sub)
            && index.operands().all(|side| side.is(Op::PtrToInt))
        {
            let [base, end, old] = [gep.operand(0), index.operand(0).operand(0), index.operand(1).operand(0)]
                .map(|pointer| self.spot(pointer));
            self.graph.unify(base, old);
            return Address { spot: end.plus(constant), terms: Vec::new() };
        }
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
            let (divisor, (low, high)) = body.map_or((1, (None, None)), |Body { cfg, evolution, .. }| {
                (evolution.divisor(index), evolution.range_in(cfg, index, cfg.block_of(gep)))
            });
            // A power of two survives wrapping and signs; other divisors matter only for records in bytes.
            let divisor = if size == 1 && divisor < 1 << 20 { divisor } else { 1 };
            let first =
                low.or(high).filter(|first| first % divisor as i64 == 0 && first.unsigned_abs() < 1 << 20).unwrap_or(0);
            address.spot = address.spot.plus(first.wrapping_mul(size as i64));
            let steps = |distance: Option<i64>| distance.map(|distance| distance.max(0) as u64 / divisor);
            let reach = (
                steps(low.and_then(|low| first.checked_sub(low))),
                steps(high.and_then(|high| high.checked_sub(first))),
            );
            address.terms.push(Term { stride: size.saturating_mul(divisor), reach });
        }
        address.terms.sort_by_key(|term| term.stride);
        if address.terms.len() > 1 {
            let outer = address.terms.drain(1..).fold(0, |stride, term| gcd(stride, term.stride));
            self.graph.fold(address.spot, outer);
        }
        address
    }

    /// Where a pointer leads when it is passed on.
    fn spot(&mut self, pointer: Value) -> Spot {
        if !pointer.ty().is_pointer() {
            let (target, own) = (self.graph.fresh(), self.content(pointer));
            self.graph.mark(own, Uses::POINTER | Uses::CAST);
            self.graph.point(own, target);
            return target;
        }
        let Address { spot, terms } = self.address(pointer);
        terms.iter().for_each(|term| self.graph.fold(spot, term.stride));
        spot
    }

    /// Says that the bytes of `value` are those at `spot`.
    fn bind(&mut self, value: Value, spot: Spot) {
        if value.ty().is_pointer() {
            let target = self.spot(value);
            self.graph.mark(spot, Uses::POINTER);
            self.graph.point(spot, target);
        } else if value.kind() == ValueKind::Constant {
            self.bind_constant(value, spot);
        } else if self.has_content(value) && value.kind() != ValueKind::Undefined {
            let own = self.content(value);
            self.graph.window(own, spot, self.module.store_size(value.ty()));
        } else {
            self.mark_type(value.ty(), spot);
            if value.is_local() && value.ty().scalar().int_bits().is_some() {
                self.mark_integers(value.ty(), spot);
            }
        }
    }

    fn mark_integers(&mut self, ty: Type, spot: Spot) {
        let module = self.module;
        for_each_scalar(module, ty, 0, &mut |offset, lane| {
            self.graph.mark(spot.plus(offset as i64), Uses::integer(module.store_size(lane)))
        });
    }

    fn bind_constant(&mut self, constant: Value, spot: Spot) {
        let ty = constant.ty();
        self.mark_type(ty, spot);
        if ty.has_pointer() {
            self.bind_addresses(constant, spot);
        } else if is_small_number(constant) {
            self.mark_integers(ty, spot);
        }
    }

    fn bind_addresses(&mut self, constant: Value, spot: Spot) {
        // flang's tables of type-bound procedures and C++'s pointers to members hold addresses as integers.
        let constant = if constant.is(Op::PtrToInt) { constant.operand(0) } else { constant };
        let ty = constant.ty();
        let is_wrapper = ty.is_aggregate() && constant.operand_count() > 0;
        if constant.is_zero() || !(ty.has_pointer() || is_wrapper) {
            return;
        }
        if ty.is_pointer() {
            self.bind(constant, spot);
            return self.initial_pointers.push((spot, constant));
        }
        for (index, member) in (0..ty.count()).filter_map(|index| Some((index, constant.element(index)?))) {
            self.bind_addresses(member, spot.plus(self.module.offset_of(ty, index) as i64));
        }
    }

    /// Only the addresses in a global's initialiser count, and those that any code stores in it by name.
    fn initialise(&mut self, holder: Value) -> Vec<Link> {
        let Some(initializer) = holder.initializer() else { return Vec::new() };
        let (start, known) = (self.spot(holder), self.initial_pointers.len());
        self.bind_addresses(initializer, start);
        let members = holder.users().filter(|user| user.is(Op::Gep) && !user.is_instruction());
        for place in std::iter::once(holder).chain(members) {
            let offset = if place == holder { 0 } else { gep_offset(self.module, place).0 };
            let stored =
                place.users().filter(|user| user.is(Op::Store) && user.operand(1) == place).map(|it| it.operand(0));
            let is_variable = |address: &Value| {
                let target = underlying(*address).unaliased();
                !address.is_local() && target.kind() == ValueKind::Global && !target.is_read_only_global()
            };
            stored.filter(is_variable).for_each(|address| self.bind_addresses(address, start.plus(offset)));
        }
        let link = |&(spot, address): &(Spot, Value)| {
            let target = underlying(address).unaliased();
            (target.kind() == ValueKind::Global).then_some(Link { holder, offset: spot.offset - start.offset, target })
        };
        self.initial_pointers[known..].iter().filter_map(link).collect()
    }

    /// Says that two values have the same bytes.
    fn equate(&mut self, first: Value, second: Value) {
        if first.ty().is_pointer() && second.ty().is_pointer() {
            let (first, second) = (self.spot(first), self.spot(second));
            return self.graph.unify(first, second);
        }
        let is_tracked =
            |value: Value| self.has_content(value) && (value.is_local() || value.kind() == ValueKind::Expression);
        match (is_tracked(first), is_tracked(second)) {
            (true, true) => {
                let (first, second) = (self.content(first), self.content(second));
                self.graph.unify(first, second);
            }
            (true, false) => self.bind_within(second, first, 0),
            (false, true) => self.bind_within(first, second, 0),
            (false, false) => {}
        }
    }

    /// Says that `part` is the bytes of `whole` from `offset` on.
    fn bind_within(&mut self, part: Value, whole: Value, offset: u64) {
        if self.has_content(whole) && whole.kind() != ValueKind::Undefined {
            let spot = self.content(whole).plus(offset as i64);
            self.bind(part, spot);
        }
    }

    fn access(&mut self, instruction: Value, value: Value, pointer: Value) {
        let (ty, declared) = (value.ty(), tbaa::scalar(instruction));
        let is_scalar = ty.count() == 0 && !self.has_content(value);
        let Address { spot, terms } = self.address(pointer);
        let uses = match ty.kind() {
            TypeKind::Float(precision) => Uses::real(precision),
            TypeKind::Pointer => Uses::POINTER,
            _ => Uses::integer(self.module.store_size(ty)),
        };
        match terms[..] {
            [Term { stride, reach }] if is_scalar => {
                let is_strictly_typed = declared.is_some() || instruction.metadata(IN_MEMBER_ARRAY).is_some();
                self.sweep(Sweep { first: spot, stride, reach, uses, is_strictly_typed })
            }
            _ => _ = self.spot(pointer),
        }
        if ty.scalar().int_bits().is_some() {
            self.mark_declared(spot, self.module.store_size(ty), declared);
        }
        self.bind(value, spot);
    }

    fn sweep(&mut self, sweep: Sweep) {
        if self.sweeps.insert(sweep) {
            self.graph.sweep(sweep);
        }
    }

    /// Marks a range, or all that follows if its length is 0, as an array of a C type.
    fn mark_declared(&mut self, spot: Spot, bytes: u64, declared: Option<Scalar>) {
        let (uses, size) = match declared {
            Some(Scalar::Real(precision)) => (Uses::real(precision), precision.bytes()),
            Some(Scalar::Pointer) => (Uses::POINTER, 8),
            Some(Scalar::Integer) => (Uses::integer(bytes.clamp(2, 8)), bytes.clamp(2, 8)),
            None => return,
        };
        self.mark_array(spot, uses, size, (bytes > 0).then(|| bytes.div_ceil(size)));
    }

    fn mark_array(&mut self, first: Spot, uses: Uses, stride: u64, count: Option<u64>) {
        self.graph.mark(first, uses);
        match count {
            Some(count @ ..=64) => {
                (1..count).for_each(|index| self.graph.mark(first.plus((index * stride) as i64), uses))
            }
            _ => self.sweep(Sweep {
                first,
                stride,
                reach: (Some(0), count.map(|count| count - 1)),
                uses,
                is_strictly_typed: true,
            }),
        }
    }

    fn visit(&mut self, instruction: Value) {
        instruction.operands().filter(|operand| !operand.is_local()).for_each(|constant| self.declare(constant));
        match (instruction.op(), self.program.operation(instruction)) {
            (Some(Op::Load), _) => self.access(instruction, instruction, instruction.operand(0)),
            (Some(Op::Store), _) => self.access(instruction, instruction.operand(0), instruction.operand(1)),
            (_, Some(Operation::Call(callee))) => {
                self.program.passed(instruction, *callee).for_each(|(from, to)| self.equate(from, to));
            }
            (_, Some(Operation::Rule(applied))) => {
                for (input, role) in instruction.inputs().into_iter().zip(&applied.effects.operands) {
                    if let Role::Memory { element, count, .. } = *role {
                        let spot = self.spot(input);
                        let (uses, size) = match element {
                            Element::Real(precision) => (Uses::real(precision), precision.bytes()),
                            Element::Integer(bytes) => (Uses::integer(bytes.into()), bytes.max(1).into()),
                            Element::Any => continue,
                        };
                        self.mark_array(spot, uses, size, count.map(u64::from));
                    }
                }
            }
            (_, Some(Operation::External(External::Forward))) => self.equate(instruction, instruction.operand(0)),
            (_, Some(Operation::External(kind @ (External::Copy { .. } | External::Fill)))) => {
                let (to, bytes) =
                    (self.spot(instruction.operand(0)), instruction.operand(2).as_int().map(|bytes| bytes as u64));
                if *kind != External::Fill {
                    let from = self.spot(instruction.operand(1));
                    let (bytes, lead) = (bytes.unwrap_or(u64::MAX), super::lead(instruction));
                    self.graph.copy(Window { starts: [to, from], bytes, lead });
                }
                // Merged stores keep one tag, which need not hold for a record's other fields.
                if bytes.is_none() {
                    self.mark_declared(to, 0, tbaa::scalar(instruction));
                }
                tbaa::fields(instruction)
                    .into_iter()
                    .for_each(|(offset, size, ty)| self.mark_declared(to.plus(offset), size, ty));
            }
            (_, Some(_)) => {
                instruction
                    .inputs()
                    .into_iter()
                    .filter(|input| input.ty().is_pointer())
                    .for_each(|pointer| _ = self.spot(pointer));
            }
            (Some(Op::Ret), _) => instruction
                .operands()
                .filter(|result| result.ty().is_pointer())
                .for_each(|result| _ = self.spot(result)),
            _ => {
                self.note_numbers(instruction);
                self.note_length(instruction);
                self.visit_move(instruction);
            }
        }
    }

    /// A carrier that is counted with, compared or used as an index is an integer, whatever else it is.
    fn note_numbers(&mut self, instruction: Value) {
        use Op::*;
        if let Some(Gep | Mul | SDiv | UDiv | SRem | URem | SExt | SiToFp | UiToFp | Switch | ICmp) = instruction.op() {
            for number in instruction.operands().filter(|operand| self.carriers.contains(operand)).collect::<Vec<_>>() {
                let own = self.content(number);
                self.mark_integers(number.ty(), own);
            }
        }
    }

    /// Two pointers whose distance is counted in elements lead into one array, as the ends of a vector do.
    fn note_length(&mut self, count: Value) {
        let Some(size) = count.exact_divisor().filter(|&size| size >= 4) else { return };
        let bytes = count.operand(0);
        if bytes.is(Op::Sub) && bytes.operands().all(|side| side.is(Op::PtrToInt)) {
            let [end, start] = [0, 1].map(|side| self.spot(bytes.operand(side).operand(0)));
            self.graph.fold(start, size);
            self.graph.unify(start, end);
        }
    }

    fn visit_move(&mut self, result: Value) {
        let (moved, module) = (moved_operands(result), self.module);
        let size = |value: Value| module.store_size(value.ty());
        let Some((&source, op)) = moved.first().zip(result.op()) else { return };
        match op {
            Op::Gep | Op::AddrSpaceCast | Op::Freeze | Op::BitCast if result.ty().is_pointer() => {}
            // Reading a float from one place or another says nothing about the rest of either.
            Op::Select | Op::Phi if is_only_read_as_float(result) => {
                for load in result.users().collect::<Vec<_>>() {
                    moved.iter().for_each(|&arm| self.access(load, load, arm));
                }
            }
            Op::Select | Op::Phi if is_only_word(result) => {
                for arm in moved {
                    let (own, arm) = (self.spot(result), self.spot(arm));
                    self.graph.window(own, arm, 8);
                }
            }
            Op::ExtractValue => self.bind_within(result, source, path_offset(module, source.ty(), result)),
            Op::InsertValue => {
                self.equate(result, source);
                self.bind_within(moved[1], result, path_offset(module, source.ty(), result));
            }
            Op::ExtractElement | Op::InsertElement | Op::Shuffle => self.visit_lanes(result, op),
            Op::Gep => self.equate_lanes(result, source),
            Op::Trunc | Op::ZExt | Op::Shl | Op::LShr | Op::AShr
                if self.has_content(result) && self.has_content(source) =>
            {
                let (from, to) = (self.content(source), self.content(result));
                let shift = if matches!(op, Op::Trunc | Op::ZExt) { 0 } else { shifted_bytes(result).unwrap_or(0) };
                let (from, to) =
                    if op == Op::Shl { (from, to.plus(shift as i64)) } else { (from.plus(shift as i64), to) };
                if result.ty().count() == 0 {
                    self.graph.window(from, to, size(source).min(size(result)) - shift);
                }
            }
            Op::Trunc | Op::ZExt | Op::Shl | Op::LShr | Op::AShr => {}
            Op::Add | Op::Sub | Op::And | Op::Or | Op::Xor if self.has_content(result) => {
                self.visit_arithmetic(result, &moved)
            }
            Op::Add | Op::Sub | Op::And | Op::Or | Op::Xor => {}
            Op::PtrToInt | Op::IntToPtr if size(source) != size(result) => {}
            Op::PtrToInt | Op::IntToPtr => {
                self.equate(result, source);
                let number = if op == Op::PtrToInt { result } else { source };
                self.contents.get(&number).into_iter().for_each(|&spot| self.graph.add_uses(spot, Uses::CAST));
            }
            _ => moved.into_iter().for_each(|operand| self.equate(result, operand)),
        }
    }

    /// If the bits are an address, it may have moved anywhere within its node.
    fn visit_arithmetic(&mut self, result: Value, operands: &[Value]) {
        let carriers: Vec<Value> = operands.iter().copied().filter(|&operand| self.has_content(operand)).collect();
        carriers.iter().for_each(|&operand| self.equate(result, operand));
        let own = self.content(result);
        if pieces::makes_room(result) && !pieces::kept(result).is_some_and(pieces::is_half) {
            self.graph.add_uses(own, Uses::CUT);
        } else if result.ty().int_bits() == Some(64)
            && pieces::joined(result).is_none()
            && !pieces::kept(result).is_some_and(pieces::is_half)
        {
            let evolution = result.is_instruction().then(|| &self.program[self.program.owner(result)].evolution);
            let step = evolution
                .filter(|_| result.is(Op::Add) || result.is(Op::Sub))
                .map_or(1, |known| known.divisor(result.operand(1)));
            self.steps.push((own, if carriers == [result.operand(0)] { step } else { 1 }));
        }
        if matches!(result.op(), Some(Op::Add | Op::Sub)) && is_small_number(result.operand(1)) {
            self.mark_integers(result.ty(), own);
        }
    }

    /// A counter may share its cell with a pointer, so only a cast shows that arithmetic moves an address.
    fn move_addresses(&mut self) {
        loop {
            let graph = &mut self.graph;
            let moved: Vec<_> = self.steps.extract_if(.., |(own, _)| graph.uses_at(*own).meets(Uses::CAST)).collect();
            if moved.is_empty() {
                return;
            }
            for (own, step) in moved {
                let target = graph.fresh();
                graph.fold(target, step);
                graph.point(own, target);
            }
            graph.solve();
        }
    }

    fn visit_lanes(&mut self, result: Value, op: Op) {
        let operands = moved_operands(result);
        operands.into_iter().for_each(|operand| match op {
            Op::InsertElement if operand.ty() == result.ty() => self.equate(result, operand),
            _ => self.equate_lanes(result, operand),
        });
    }

    /// Says that all lanes of both values hold the same things.
    fn equate_lanes(&mut self, first: Value, second: Value) {
        let lane = self.graph.fresh();
        for value in [first, second].into_iter().filter(|value| value.kind() != ValueKind::Undefined) {
            if value.ty().count() == 0 && (value.ty().is_pointer() || self.has_content(value)) {
                self.bind(value, lane);
            } else if self.has_content(value) {
                let (own, size) = (self.content(value), self.module.store_size(value.ty().scalar()));
                (0..value.ty().count())
                    .for_each(|index| self.graph.window(own.plus((index * size) as i64), lane, size));
            }
        }
    }

    /// Hints fill only cells that the function itself does not type.
    fn apply_hints(&mut self, hints: &[TypeHint]) {
        let parameters = self.program.top().function.parameters();
        for hint in hints {
            let Some(&parameter) = parameters.get(hint.argument).filter(|parameter| parameter.ty().is_pointer()) else {
                continue;
            };
            let first = self.spot(parameter).plus(hint.offset);
            let (uses, size) = match hint.content {
                Content::Real(precision) => (Uses::real(precision), precision.bytes()),
                Content::Pointer => (Uses::POINTER, 8),
                Content::Integer(bytes) => (Uses::integer(bytes), bytes),
            };
            let is_long = hint.count.is_none_or(|count| count.saturating_mul(hint.stride) > WINDOW_LIMIT);
            let mut others = hints.iter().filter(|other| other.argument == hint.argument);
            let is_array = others.all(|other| other.stride == hint.stride || other.content == hint.content);
            let count =
                WINDOW_LIMIT.checked_div(hint.stride).map_or(1, |most| hint.count.unwrap_or(u64::MAX).min(most + 1));
            let spots: Vec<Spot> = (0..count).map(|index| first.plus((index * hint.stride) as i64)).collect();
            let agrees = |graph: &Graph, spot: Spot| {
                graph.cells_between(spot, 0, size as i64).iter().all(|&(_, cell)| graph.uses(cell).is_within(uses))
            };
            // A short array of nothing else is folded too, so that a copy of any length has a type.
            let is_whole = hint.count != Some(1)
                && hint.stride == size
                && hints.iter().all(|other| other.argument != hint.argument || other.content == hint.content)
                && self
                    .graph
                    .cells_of(self.graph.resolve(first).node)
                    .all(|cell| self.graph.uses(cell).is_within(uses));
            if (is_long && is_array || is_whole) && spots.iter().all(|&spot| agrees(&self.graph, spot)) {
                self.graph.fold(first, hint.stride);
            }
            for spot in spots {
                if agrees(&self.graph, spot) {
                    self.graph.mark(spot, uses);
                }
            }
        }
        self.graph.solve();
    }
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

/// Whether it chooses between addresses of which only one value is used, so that it has no node in common with them.
pub(super) fn is_narrow_choice(pointer: Value) -> bool {
    is_only_read_as_float(pointer) || (pointer.is(Op::Select) || pointer.is(Op::Phi)) && is_only_word(pointer)
}

fn is_only_read_as_float(pointer: Value) -> bool {
    let is_choice =
        pointer.is_instruction() && pointer.ty().is_pointer() && (pointer.is(Op::Select) || pointer.is(Op::Phi));
    is_choice && pointer.users().all(|user| user.is(Op::Load) && user.ty().precision().is_some())
}

fn is_exception(pointer: Value) -> bool {
    let name = pointer.called_function().map(|callee| callee.name());
    matches!(name.as_deref(), Some("__cxa_allocate_exception" | "__cxa_begin_catch" | "__cxa_get_exception_ptr"))
}

/// As a float, such a constant would be a subnormal or a NaN; zero could be anything.
fn is_small_number(value: Value) -> bool {
    let bits = value.ty().int_bits().unwrap_or(0);
    value
        .as_int()
        .is_some_and(|known| bits < 32 || known != 0 && known.unsigned_abs() < 1 << if bits == 32 { 23 } else { 32 })
}

/// Where the member that an `extractvalue` or `insertvalue` names begins.
pub(crate) fn path_offset(module: Module, whole: Type, instruction: Value) -> u64 {
    let step =
        |(ty, offset): (Type, u64), index: u32| (ty.member(index.into()), offset + module.offset_of(ty, index.into()));
    instruction.indices().into_iter().fold((whole, 0), step).1
}
