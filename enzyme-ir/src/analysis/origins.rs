//! Which objects each pointer may lead into.
//!
//! An object is an allocation site, a global, or what the caller passes. Sets of objects flow along
//! moves of values and through the cells that hold pointers. The sets only grow and are finite.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::addresses::underlying;
use super::carriers::moved_operands;
use super::cells::{CellId, Cells, NodeId};
use super::externals::{External, HIDE};
use super::program::{Operation, Program};
use super::{graph, tbaa};
use crate::llvm::{Function, Op, Place, Value, ValueKind};
use crate::prepare::marks::INACTIVE;
use crate::request::Request;

pub(crate) type ObjectId = usize;
/// Values with the same id have the same origins.
pub(crate) type SetId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Object {
    /// Memory that the function may get from a function that we cannot see.
    Foreign,
    /// Memory of this layout that it finds [through a global](super::workspaces), and in no other way.
    Workspace(NodeId),
    /// What a parameter of the request points to.
    Argument(usize),
    /// What can be reached from there through pointers.
    Beyond(usize),
    Global(Value),
    Function(Function),
    Stack(Value),
    Heap(Value),
}

impl Object {
    /// Whether the function allocates it itself.
    pub fn is_own(self) -> bool {
        matches!(self, Object::Stack(_) | Object::Heap(_))
    }
}

pub(crate) const FOREIGN: ObjectId = 0;

pub(crate) struct Origins {
    pub objects: Vec<Object>,
    /// The first sets are those of the cells, by their ids.
    pub sets: Vec<Vec<ObjectId>>,
    set_ids: FxHashMap<Value, SetId>,
    /// Whether code that we cannot see may get hold of the object's address.
    pub escapes: Vec<bool>,
    /// Whether the caller may find the object through a pointer that has a shadow.
    pub is_published: Vec<bool>,
}

struct Flows<'a, 'r> {
    program: &'a Program<'r>,
    cells: &'a Cells,
    origins: Origins,
    object_ids: FxHashMap<Object, ObjectId>,
    edges: Vec<Vec<SetId>>,
    /// Sets whose objects escape, and whether they are published too.
    exposed: Vec<(SetId, bool)>,
    /// Addresses that are read, each with the set that gets the pointers found there.
    reads: Vec<(SetId, SetId)>,
    /// Addresses that are written, each with the set of pointers that are put there.
    writes: Vec<(SetId, SetId)>,
    /// Calls that [manage](External::Manage) objects, each with the number of open ones.
    managed: Vec<(Value, usize)>,
}

impl Origins {
    pub fn new(program: &Program<'_>, cells: &Cells, request: &Request) -> Origins {
        let count = cells.counts().1;
        let origins = Origins {
            objects: Vec::new(),
            sets: vec![Vec::new(); count],
            set_ids: FxHashMap::default(),
            escapes: Vec::new(),
            is_published: Vec::new(),
        };
        let mut flows = Flows {
            program,
            cells,
            origins,
            object_ids: FxHashMap::default(),
            edges: vec![Vec::new(); count],
            exposed: Vec::new(),
            reads: Vec::new(),
            writes: Vec::new(),
            managed: Vec::new(),
        };
        flows.object(Object::Foreign);
        flows.enter(request);
        let mut unseen = Vec::new();
        program.instructions().for_each(|instruction| flows.visit(instruction, &mut unseen));
        let is_written_outside = |global: &&Value| !global.is_read_only_global() || global.initializer().is_none();
        // A second derivative would not see the shadows of workspaces being cleared.
        let has_workspaces = !request.differentiable && !program.module.is_device();
        let (holders, others): (Vec<Value>, Vec<Value>) = (cells.globals.iter().filter(is_written_outside))
            .partition(|global| has_workspaces && global.metadata(INACTIVE).is_none());
        unseen.extend(others.into_iter().flat_map(|global| cells.nodes_behind(global)));
        flows.expose(unseen);
        flows.add_workspaces(holders.into_iter().flat_map(|global| cells.nodes_behind(global)).collect());
        // What a library hands out for its own objects holds no floats, and so does not rule a workspace out.
        let mut unseen = Vec::new();
        for (call, open) in std::mem::take(&mut flows.managed) {
            flows.visit_managed(call, open, &mut unseen);
        }
        flows.expose(unseen);
        cells.initial_pointers().for_each(|(cell, address)| flows.connect_to(address, cell));
        cells.links.iter().for_each(|link| _ = flows.set(link.holder));
        flows.solve(request);
        flows.find_escapes(request)
    }

    /// None for a value that cannot hold a pointer into any object.
    pub fn set_of(&self, value: Value) -> Option<SetId> {
        self.set_ids.get(&value).copied()
    }

    pub fn of(&self, value: Value) -> &[ObjectId] {
        self.set_of(value).map_or(&[], |set| &self.sets[set])
    }

    pub fn global(&self, variable: Value) -> Option<ObjectId> {
        self.of(variable).first().copied()
    }

    /// The objects that a pointer leads into, directly or through other pointers.
    pub fn reachable(&self, cells: &Cells, value: Value) -> Vec<ObjectId> {
        let links = cells_reached(cells, cells.nodes_behind(value));
        let held = links.iter().flat_map(|&cell| &self.sets[cell]);
        let mut objects: Vec<ObjectId> = self.of(value).iter().chain(held).copied().collect();
        // What an argument points to in turn has the next id. No cell lists it, since only a load finds it.
        let arguments = objects.iter().filter(|&&object| matches!(self.objects[object], Object::Argument(_)));
        objects.extend(arguments.filter(|_| !links.is_empty()).map(|object| object + 1).collect::<Vec<_>>());
        objects.sort_unstable();
        objects.dedup();
        objects
    }
}

/// Whether it is a float that is loaded from a slot which a library manages.
fn is_from_library(program: &Program<'_>, load: Value) -> bool {
    let slot = (load.is(Op::Load) && load.ty().has_float()).then(|| underlying(load.operand(0)));
    let manages = |slot: Value, call: Value| program.managed_objects(call).iter().any(|&(object, _)| object == slot);
    slot.is_some_and(|slot| slot.is(Op::Alloca) && slot.users().any(|call| manages(slot, call)))
}

/// Whether it is a choice between numbers too small to be addresses. Rust's empty collections point to their alignment.
fn is_below_memory(program: &Program<'_>, number: Value) -> bool {
    const FIRST_PAGE: std::ops::Range<i64> = 0..4096;
    const EFFORT: usize = 64;
    let (mut pending, mut seen) = (vec![number], FxHashSet::default());
    while let Some(value) = pending.pop() {
        let body = (value.kind() == ValueKind::Argument && value.function() != program.top().function)
            .then(|| &program[program.owner(value)]);
        let place = body.and_then(|body| body.function.parameters().iter().position(|&it| it == value));
        match (value.op(), body.zip(place)) {
            _ if !seen.insert(value) || value.kind() == ValueKind::Undefined => {}
            _ if seen.len() > EFFORT => return false,
            _ if value.as_int().is_some_and(|number| FIRST_PAGE.contains(&number)) => {}
            (Some(Op::Phi | Op::Select | Op::Freeze), _) => pending.extend(moved_operands(value)),
            (_, Some((body, place))) => pending.extend(body.callers.iter().map(|call| call.operand(place))),
            _ => return false,
        }
    }
    true
}

/// The pointer cells in these nodes and in all that they lead to.
fn cells_reached(cells: &Cells, mut nodes: Vec<NodeId>) -> Vec<CellId> {
    let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
    while let Some(node) = nodes.pop() {
        if seen.insert(node) {
            for (cell, target) in cells.links(node) {
                found.push(cell);
                nodes.extend(target);
            }
        }
    }
    found
}

impl Flows<'_, '_> {
    fn object(&mut self, object: Object) -> ObjectId {
        let objects = &mut self.origins.objects;
        *self.object_ids.entry(object).or_insert_with(|| {
            objects.push(object);
            objects.len() - 1
        })
    }

    fn add(&mut self, set: SetId, object: ObjectId) {
        let set = &mut self.origins.sets[set];
        if let Err(at) = set.binary_search(&object) {
            set.insert(at, object);
        }
    }

    fn seed(&mut self, value: Value, object: Object) {
        if let Some(set) = self.set(value) {
            let object = self.object(object);
            self.add(set, object);
        }
    }

    fn set(&mut self, value: Value) -> Option<SetId> {
        if let Some(set) = self.origins.set_of(value) {
            return Some(set);
        }
        let may_point = value.ty().has_pointer() || !self.cells.pointer_cells_of_value(value).is_empty();
        if !may_point || value.is_zero() || matches!(value.kind(), ValueKind::Undefined | ValueKind::InlineAsm) {
            return None;
        }
        // The base was visited before, unless it is a constant.
        let shared = (value.is(Op::Gep) && value.ty().is_pointer()).then(|| self.set(value.operand(0))).flatten();
        let set = shared.unwrap_or_else(|| {
            self.origins.sets.push(Vec::new());
            self.edges.push(Vec::new());
            self.edges.len() - 1
        });
        self.origins.set_ids.insert(value, set);
        match value.kind() {
            ValueKind::Global => self.seed(value, Object::Global(value)),
            ValueKind::Function => {
                value.as_function().into_iter().for_each(|function| self.seed(value, Object::Function(function)))
            }
            ValueKind::Alias => self.connect_to(value.unaliased(), set),
            ValueKind::Expression if value.is(Op::IntToPtr) && value.operand(0).as_int().is_some() => {}
            ValueKind::Expression | ValueKind::Constant => value.operands().for_each(|part| self.connect_to(part, set)),
            _ => {}
        }
        Some(set)
    }

    fn connect_to(&mut self, from: Value, to: SetId) {
        if let Some(from) = self.set(from).filter(|&from| from != to) {
            self.edges[from].push(to);
        }
    }

    fn connect(&mut self, from: Value, to: Value) {
        if let Some(to) = self.set(to) {
            self.connect_to(from, to);
        }
    }

    /// Others can read and replace the pointers that can be reached from these nodes.
    fn expose(&mut self, nodes: Vec<NodeId>) {
        for cell in cells_reached(self.cells, nodes) {
            self.add(cell, FOREIGN);
            self.exposed.push((cell, false));
        }
    }

    /// The pointers that can be reached from these nodes may be from before the request. All else must be known.
    fn add_workspaces(&mut self, nodes: Vec<NodeId>) {
        let (cells, sets) = (self.cells, &self.origins.sets);
        let reached = cells_reached(cells, nodes);
        if reached.is_empty() {
            return;
        }
        let is_foreign = |set: SetId| sets[set].first() == Some(&FOREIGN);
        let handed = self.origins.set_ids.iter().filter(|(_, set)| is_foreign(**set));
        // What is loaded from a cell with a workspace gets its shadow by address, whoever has put it there.
        let translated: FxHashSet<CellId> = reached.iter().copied().collect();
        let loaded = (0..cells.counts().1).filter(|&cell| !self.edges[cell].is_empty());
        let obscure = loaded.filter(|cell| is_foreign(*cell) && !translated.contains(cell));
        let foreign: FxHashSet<NodeId> = handed
            .flat_map(|(&value, _)| cells.nodes_behind(value))
            .chain(obscure.filter_map(|cell| cells.target(cell)))
            .collect();
        for cell in reached {
            let node = cells.target(cell).filter(|node| !foreign.contains(node));
            let object = self.object(node.map_or(Object::Foreign, Object::Workspace));
            self.add(cell, object);
            self.exposed.push((cell, false));
        }
    }

    fn enter(&mut self, request: &Request) {
        let top = self.program.top();
        for (index, parameter) in top.function.parameters().into_iter().enumerate() {
            self.seed(parameter, Object::Argument(index));
            self.object(Object::Beyond(index));
        }
        for &result in &top.results {
            let set = self.set(result);
            self.exposed.extend(set.map(|set| (set, request.result.has_shadow())));
        }
    }

    /// `unseen` gathers the nodes whose pointers an unknown function may read or replace.
    fn visit(&mut self, instruction: Value, unseen: &mut Vec<NodeId>) {
        instruction.inputs().into_iter().chain([instruction]).for_each(|value| _ = self.set(value));
        let size = |value: Value| Some(self.program.module.store_size(value.ty()));
        match (instruction.op(), self.program.operation(instruction)) {
            (Some(Op::Alloca), _) => self.seed(instruction, Object::Stack(instruction)),
            (Some(Op::Load), _) if tbaa::loads_floats(instruction) => {}
            (Some(Op::Load), _) => {
                if let Some(set) = self.set(instruction) {
                    self.reads.extend(self.origins.set_of(instruction.operand(0)).map(|address| (address, set)));
                    self.cells
                        .pointer_cells(instruction.operand(0), size(instruction))
                        .into_iter()
                        .for_each(|cell| self.edges[cell].push(set));
                }
            }
            (Some(Op::Store), _) => {
                let value = instruction.operand(0);
                if let Some(set) = self.set(value) {
                    self.writes.extend(self.origins.set_of(instruction.operand(1)).map(|address| (address, set)));
                    self.cells
                        .pointer_cells(instruction.operand(1), size(value))
                        .into_iter()
                        .for_each(|cell| self.connect_to(value, cell));
                }
            }
            (_, Some(Operation::Call(callee))) => {
                self.program.passed(instruction, *callee).for_each(|(from, to)| self.connect(from, to));
            }
            (_, Some(Operation::External(External::Allocate { .. }))) => {
                self.seed(instruction, Object::Heap(instruction))
            }
            (_, Some(Operation::External(External::Copy { .. }))) => {
                let (to, from) = (instruction.operand(0), instruction.operand(1));
                for cell in self.cells.pointers_copied_by(instruction) {
                    self.reads.extend(self.origins.set_of(from).map(|address| (address, cell)));
                    self.writes.extend(self.origins.set_of(to).map(|address| (address, cell)));
                }
                self.connect(to, instruction);
            }
            (_, Some(Operation::External(External::Forward | External::Fill))) => {
                self.connect(instruction.operand(0), instruction);
            }
            (_, Some(Operation::External(External::Manage { open, .. }))) => self.managed.push((instruction, *open)),
            // A count is no address, even if it goes where one may lie.
            (_, Some(Operation::External(External::Count { .. })))
                if instruction.is_call() && !instruction.ty().has_pointer() => {}
            (_, Some(Operation::Unknown(_))) => self.visit_unknown(instruction, unseen),
            (Some(Op::IntToPtr), _) if is_below_memory(self.program, instruction.operand(0)) => {}
            (Some(Op::IntToPtr), _) if self.set(instruction.operand(0)).is_none() => {
                self.visit_unknown(instruction, unseen)
            }
            // LLVM may read a union as a `double`, so that nothing shows the pointer which a library has put there.
            (Some(Op::BitCast), _) if is_from_library(self.program, instruction.operand(0)) => {
                self.seed(instruction, Object::Foreign)
            }
            (Some(Op::LandingPad), _) | (_, Some(_)) => {
                self.seed(instruction, Object::Foreign);
                unseen.extend(self.cells.nodes_behind(instruction));
                self.program
                    .written_pointers(instruction)
                    .into_iter()
                    .for_each(|written| self.connect(written, instruction));
            }
            _ => moved_operands(instruction).into_iter().for_each(|operand| self.connect(operand, instruction)),
        }
    }

    /// As an unknown call, but it replaces only the pointers within the library's objects.
    fn visit_managed(&mut self, call: Value, open: usize, unseen: &mut Vec<NodeId>) {
        self.seed(call, Object::Foreign);
        unseen.extend(self.cells.nodes_behind(call));
        for input in call.inputs() {
            let set = self.set(input);
            self.exposed.extend(set.map(|set| (set, false)));
        }
        let hides_pointer =
            call.called_function().is_some_and(|callee| callee.name() == HIDE) && !call.operand(1).is_zero();
        let managed = self.program.managed_objects(call).into_iter();
        for (place, (object, bytes)) in managed.chain(hides_pointer.then(|| (call.operand(0), 8))).enumerate() {
            for cell in self.cells.pointer_cells(object, Some(bytes)) {
                self.add(cell, FOREIGN);
                self.exposed.push((cell, false));
            }
            unseen.extend(self.cells.nodes_behind(object).into_iter().filter(|_| place < open));
        }
    }

    fn visit_unknown(&mut self, instruction: Value, unseen: &mut Vec<NodeId>) {
        self.seed(instruction, Object::Foreign);
        unseen.extend(self.cells.nodes_behind(instruction));
        if !self.program.returns_after(instruction) {
            return;
        }
        for (index, input) in instruction.inputs().into_iter().enumerate() {
            let Some(set) = self.set(input) else { continue };
            unseen.extend(self.cells.nodes_behind(input));
            let captures =
                instruction.is_call().then(|| instruction.attribute(Place::Parameter(index), "captures")).flatten();
            if captures.and_then(|captures| captures.int()) != Some(0) {
                self.exposed.push((set, false));
                self.connect(input, instruction);
            }
        }
    }

    fn solve(&mut self, request: &Request) {
        let beyond = |object: &Object| match *object {
            Object::Argument(index) if request.flat_arguments.contains(&index) => None,
            Object::Argument(index) | Object::Beyond(index) => Some(self.object_ids[&Object::Beyond(index)]),
            _ => None,
        };
        let beyond: Vec<Option<ObjectId>> = self.origins.objects.iter().map(beyond).collect();
        let mut readers = vec![Vec::new(); self.edges.len()];
        self.reads.iter().for_each(|&(address, found)| readers[address].push(found));

        // Only what is new in a set is passed on, so each object crosses each edge once.
        let (sets, mut news) = (&mut self.origins.sets, Vec::new());
        news.clone_from(sets);
        let mut queue: VecDeque<SetId> = (0..news.len()).filter(|&set| !news[set].is_empty()).collect();
        while let Some(from) = queue.pop_front() {
            let arrived = std::mem::take(&mut news[from]);
            let found: Vec<ObjectId> = arrived.iter().filter_map(|&object| beyond[object]).collect();
            for (&to, objects) in
                self.edges[from].iter().map(|to| (to, &arrived)).chain(readers[from].iter().map(|to| (to, &found)))
            {
                let was_queued = !news[to].is_empty();
                for &object in objects {
                    if let Err(at) = sets[to].binary_search(&object) {
                        sets[to].insert(at, object);
                        news[to].push(object);
                    }
                }
                queue.extend((!was_queued && !news[to].is_empty()).then_some(to));
            }
        }
    }

    /// Whoever can see an object can see those whose addresses are stored in it.
    fn find_escapes(self, request: &Request) -> Origins {
        let Flows { mut origins, exposed, writes, .. } = self;
        let (objects, sets) = (origins.objects.len(), origins.sets.len());
        let (seen, contents, held, holder) = (0, objects, 2 * objects, 2 * objects + sets);
        let mut shows = vec![Vec::new(); 2 * (objects + sets)];
        (0..objects).for_each(|object| shows[seen + object].push(contents + object));
        for (set, members) in origins.sets.iter().enumerate() {
            members.iter().for_each(|&object| shows[contents + object].push(holder + set));
            shows[held + set].extend(members.iter().map(|&object| seen + object));
        }
        writes.into_iter().for_each(|(address, pointers)| shows[holder + address].push(held + pointers));
        let reach = |shows: &[Vec<usize>], must_have_shadow: bool| -> Vec<bool> {
            let is_outside = |&object: &ObjectId| match origins.objects[object] {
                Object::Argument(index) | Object::Beyond(index) => {
                    !must_have_shadow
                        || request.arguments[index].has_shadow() && !request.flat_arguments.contains(&index)
                }
                other => !must_have_shadow && !other.is_own(),
            };
            let given =
                exposed.iter().filter(|(_, has_shadow)| *has_shadow || !must_have_shadow).map(|&(set, _)| held + set);
            let roots = (0..objects).filter(is_outside).map(|object| contents + object).chain(given);
            graph::reach(shows, roots)[seen..contents].iter().map(Option::is_some).collect()
        };
        let escapes = reach(&shows, false);
        // Foreign memory has no shadow in which the caller could find another.
        shows[seen + FOREIGN].clear();
        (origins.escapes, origins.is_published) = (escapes, reach(&shows, true));
        origins
    }
}
