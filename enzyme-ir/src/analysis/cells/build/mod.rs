//! Turns instructions into constraints on the graph.

mod addresses;
mod hints;
mod lengths;
mod moves;
mod numbers;

use rustc_hash::{FxHashMap, FxHashSet};

use self::addresses::Term;
pub(super) use self::addresses::{Address, is_narrow_choice};
use super::flows::{Flows, Step};
use super::graph::{Graph, Spot, Sweep, Uses, WINDOW_LIMIT, Window};
use super::{Cells, Link, cuts, for_each_scalar};
use crate::analysis::addresses::underlying;
use crate::analysis::carriers;
use crate::analysis::externals::External;
use crate::analysis::induction::gep_offset;
use crate::analysis::program::{Operation, Program};
use crate::analysis::tbaa::{self, Scalar};
use crate::llvm::{Module, Op, Precision, Type, TypeKind, Value, ValueKind};
use crate::prepare::IN_MEMBER_ARRAY;
use crate::prepare::records::Note;
use crate::request::TypeHint;
use crate::rule::{Element, Role};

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
    /// Pairs of pointers whose distance is added to a third.
    ends: Vec<[Spot; 2]>,
    /// Addresses with an index in bytes, from which floats are loaded.
    members: Vec<(Value, Precision)>,
    elements: FxHashMap<Value, (Spot, Option<u64>)>,
    /// Only while arrays are being kept apart.
    flows: Option<Flows>,
    /// The instruction that is being visited.
    visited: Option<Value>,
}

pub(super) fn build(program: &Program<'_>, hints: &[TypeHint], notes: &[Note], trusts_types: bool) -> Cells {
    let mut all = Constraints::new(program, trusts_types);
    let links = all.gather();
    all.apply_hints(hints);
    all.apply_notes(notes);
    let kin = all.settle_flows();
    all.fold_copied_arrays();
    all.place_members();
    all.mark_likely_numbers();
    let in_bulk: Vec<Value> = program.instructions().filter(|&it| cuts::may_cut(program, &all.carriers, it)).collect();
    let in_bulk: Vec<Spot> = in_bulk.into_iter().map(|access| all.address(cuts::address(access)).spot).collect();
    cuts::mark(&mut all.graph, &in_bulk);
    all.graph.finish(&kin);
    let has_cuts = (0..all.graph.counts().1).any(|cell| all.graph.uses(cell).meets(Uses::CUT | Uses::SPLIT));
    let Constraints { module, graph, addresses, contents, globals, initial_pointers, elements, .. } = all;
    Cells {
        module,
        graph,
        addresses,
        contents,
        globals,
        initial_pointers,
        elements,
        links,
        singles_are_constant: false,
        has_cuts,
    }
}

impl<'a, 'r> Constraints<'a, 'r> {
    fn new(program: &'a Program<'r>, trusts_types: bool) -> Self {
        let mut graph = Graph::new();
        Constraints {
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
            ends: Vec::new(),
            members: Vec::new(),
            elements: FxHashMap::default(),
            flows: program.keeps_arrays_apart.then(Flows::default),
            visited: None,
        }
    }

    /// Takes in the code and the initialisers of its globals.
    fn gather(&mut self) -> Vec<Link> {
        let program = self.program;
        for body in &program.bodies {
            body.function.parameters().into_iter().chain(body.cfg.instructions()).for_each(|value| self.declare(value));
        }
        program.instructions().for_each(|instruction| self.visit(instruction));
        let (mut next, mut links) = (0, Vec::new());
        while let Some(&global) = self.globals.get(next) {
            links.extend(self.initialise(global));
            next += 1;
        }
        self.graph.solve();
        self.join_vector_ends();
        self.join_ends();
        self.move_addresses();
        self.flows.iter_mut().for_each(|flows| flows.shape(&mut self.graph));
        links
    }

    /// Gives the pairs of nodes that stay apart, though they are the same memory.
    fn settle_flows(&mut self) -> Vec<[Spot; 2]> {
        let Some(flows) = self.flows.take() else { return Vec::new() };
        let pointers = self.program.top().function.parameters().into_iter().filter(|it| it.ty().is_pointer());
        let arguments = pointers.map(|parameter| self.spot(parameter)).collect();
        let kin = flows.settle(&mut self.graph, arguments);
        self.move_addresses();
        kin
    }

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

    /// Says that the bytes of `value` are those at `spot`.
    fn bind(&mut self, value: Value, spot: Spot) {
        if value.ty().is_pointer() {
            let target = if self.visited == Some(value) { self.spot(value) } else { self.passed_on(value) };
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

    /// Says that the first value gets the bytes of the second.
    fn equate(&mut self, first: Value, second: Value) {
        if first.ty().is_pointer() && second.ty().is_pointer() {
            let (first, second) = (self.spot(first), self.passed_on(second));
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
        let Address { mut spot, terms } = self.address(pointer);
        let uses = match ty.kind() {
            TypeKind::Float(precision) => Uses::real(precision),
            TypeKind::Pointer => Uses::POINTER,
            _ => Uses::integer(self.module.store_size(ty)),
        };
        match terms[..] {
            [Term { stride: 1, reach: (None, None), .. }]
                if let TypeKind::Float(precision) = ty.kind()
                    && instruction.is(Op::Load)
                    && u64::from(instruction.alignment()) >= precision.bytes() =>
            {
                return self.members.push((pointer, precision));
            }
            [Term { stride, reach, .. }] if is_scalar && self.flows.is_none() => {
                let is_strictly_typed = declared.is_some() || instruction.metadata(IN_MEMBER_ARRAY).is_some();
                self.sweep(Sweep { first: spot, stride, reach, uses, is_strictly_typed })
            }
            // A loop that copies a short array says nothing of the rest of its record.
            [Term { stride, reach: (Some(0), Some(steps @ ..=64)), .. }]
                if stride == self.module.store_size(ty)
                    && (instruction.metadata(IN_MEMBER_ARRAY).is_some()
                        || self.graph.period(spot) > (steps + 1) * stride) =>
            {
                (1..=steps).for_each(|step| self.graph.window(spot, spot.plus((step * stride) as i64), stride))
            }
            _ => spot = self.spot(pointer),
        }
        if ty.scalar().int_bits().is_some() {
            self.mark_declared(spot, self.module.store_size(ty), declared);
        }
        self.bind(value, spot);
    }

    fn sweep(&mut self, sweep: Sweep) {
        match &mut self.flows {
            _ if !self.sweeps.insert(sweep) => {}
            Some(flows) => {
                let view = flows.view(&mut self.graph, sweep.first, Step::Indexed { is_anchored: true, reach: None });
                self.graph.fold(view, sweep.stride);
                self.graph.mark(view, sweep.uses);
            }
            None => self.graph.sweep(sweep),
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
        self.visited = Some(instruction);
        instruction.operands().filter(|operand| !operand.is_local()).for_each(|constant| self.declare(constant));
        match (instruction.op(), self.program.operation(instruction)) {
            (Some(Op::Load), _) => self.access(instruction, instruction, instruction.operand(0)),
            (Some(Op::Store), _) => self.access(instruction, instruction.operand(0), instruction.operand(1)),
            (_, Some(Operation::Call(callee))) => {
                self.program.passed(instruction, *callee).for_each(|(from, to)| self.equate(to, from));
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
                    if bytes > WINDOW_LIMIT && self.flows.is_some() {
                        self.copy_views(instruction);
                    } else {
                        self.graph.copy(Window { starts: [to, from], bytes, lead });
                    }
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
            let [end, start] = [0, 1].map(|side| self.passed_on(bytes.operand(side).operand(0)));
            self.graph.fold(start, size);
            self.graph.unify(start, end);
        }
    }
}

/// As a float, such a constant would be a subnormal or a NaN; zero could be anything.
fn is_small_number(value: Value) -> bool {
    let bits = value.ty().int_bits().unwrap_or(0);
    value
        .as_int()
        .is_some_and(|known| bits < 32 || known != 0 && known.unsigned_abs() < 1 << if bits == 32 { 23 } else { 32 })
}
