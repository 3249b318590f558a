//! Activity: what depends on an active input (is varied) and reaches an active output (is useful).
//!
//! Both are reachability in one graph over values and objects, which ignores the order of
//! execution. A function that is not inlined gets the union over its calls; a pointer that is
//! constant in some of them is then guarded at run time.

use rustc_hash::{FxHashMap, FxHashSet};

use super::carriers::moved_operands;
use super::cells::{Cells, NodeId};
use super::externals::External;
use super::messages::ANOTHER_PROCESS;
use super::origins::{Object, ObjectId, Origins};
use super::program::{Operation, Program};
use super::{graph, widths, workspaces};
use crate::llvm::{MemoryEffects, Op, Value};
use crate::prepare::marks::INACTIVE;
use crate::prepare::obstacle;
use crate::request::{Activity as Marker, Request};
use crate::rule::{Communication, Role};

/// Whether the pointers in a value have shadows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shadowing {
    Never,
    Always,
    /// On some runs; on the others the shadow equals the pointer.
    Guarded,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Value(Value),
    Object(ObjectId),
    /// All that goes into and out of a call.
    Operation(Value),
    /// Memory of this layout that can have no shadow.
    Constant(NodeId),
    /// The hidden state of unknown functions.
    Outside,
}

#[derive(Default)]
struct Flows {
    ids: FxHashMap<Node, usize>,
    onward: Vec<Vec<usize>>,
    backward: Vec<Vec<usize>>,
}

impl Flows {
    fn id(&mut self, node: Node) -> usize {
        *self.ids.entry(node).or_insert_with(|| {
            self.onward.push(Vec::new());
            self.backward.push(Vec::new());
            self.onward.len() - 1
        })
    }

    /// Nothing varied comes out of constant memory or an unknown function's state, but what goes
    /// in and would have been useful must be reported.
    fn add(&mut self, from: Node, to: Node) {
        let is_carried = [from, to].iter().all(|node| !matches!(node, Node::Constant(_) | Node::Outside));
        let (from, to) = (self.id(from), self.id(to));
        self.backward[to].push(from);
        self.onward[from].extend(is_carried.then_some(to));
    }
}

pub(crate) struct Activity {
    ids: FxHashMap<Node, usize>,
    /// For each varied node, a parameter that it depends on.
    sources: Vec<Option<usize>>,
    useful: Vec<bool>,
    /// By object: whether its floats have derivatives, and whether it has a shadow at all.
    pub active_objects: Vec<bool>,
    pub shadowed_objects: Vec<bool>,
    /// By set of origins.
    shadowing: Vec<Shadowing>,
}

struct Context<'a, 'r> {
    program: &'a Program<'r>,
    cells: &'a Cells,
    origins: &'a Origins,
    request: &'a Request,
}

impl Activity {
    pub fn new(program: &Program<'_>, cells: &Cells, origins: &Origins, request: &Request) -> Activity {
        let (context, mut flows) = (Context { program, cells, origins, request }, Flows::default());
        let objects = 0..origins.objects.len();
        objects.clone().for_each(|object| _ = flows.id(Node::Object(object)));
        program.instructions().for_each(|instruction| context.visit(instruction, &mut flows));

        for pair in workspaces::overlapping(program, cells, &origins.objects).windows(2) {
            flows.add(Node::Object(pair[0]), Node::Object(pair[1]));
            flows.add(Node::Object(pair[1]), Node::Object(pair[0]));
        }

        let mut inputs: Vec<(usize, usize)> =
            objects.clone().filter_map(|object| Some((object, context.duplicated_by(object)?))).collect();
        let mut outputs: Vec<usize> = objects.clone().filter(|&object| context.is_visible(object)).collect();
        for (index, parameter) in program.top().function.parameters().into_iter().enumerate() {
            if request.arguments[index] != Marker::Const && context.may_hold_float(parameter) {
                inputs.push((flows.id(Node::Value(parameter)), index));
            }
        }
        if request.result != Marker::Const {
            outputs.extend(program.top().results.iter().map(|&result| flows.id(Node::Value(result))));
        }
        for (call, kind) in program.instructions().filter_map(|call| Some((call, program.communication(call)?))) {
            let node = flows.id(Node::Operation(call));
            outputs.extend((kind != Communication::Constants).then_some(node));
            inputs.extend((kind == Communication::Derivatives).then_some((node, ANOTHER_PROCESS)));
        }
        let parameter_of: FxHashMap<usize, usize> = inputs.iter().copied().collect();
        let reached = graph::reach(&flows.onward, inputs.iter().map(|&(node, _)| node));
        let sources: Vec<_> = reached.into_iter().map(|root| root.map(|root| parameter_of[&root])).collect();
        let useful: Vec<bool> = graph::reach(&flows.backward, outputs).iter().map(Option::is_some).collect();

        // Whatever the caller can see must have its seeds used up and its tangents set, varied or not.
        let active_objects: Vec<bool> =
            objects.map(|object| context.is_visible(object) || sources[object].is_some() && useful[object]).collect();
        let shadowed_objects = context.shadowed(&active_objects);
        let shadowing = origins.sets.iter().map(|set| context.shadowing(set, &shadowed_objects)).collect();
        Activity { ids: flows.ids, sources, useful, active_objects, shadowed_objects, shadowing }
    }

    fn source(&self, node: Node) -> Option<usize> {
        self.sources[*self.ids.get(&node)?]
    }

    fn is_useful(&self, node: Node) -> bool {
        self.ids.get(&node).is_some_and(|&id| self.useful[id])
    }

    /// Whether the floats in a value have a tangent or an adjoint.
    pub fn is_active(&self, value: Value) -> bool {
        self.varied_by(value).is_some() && self.is_useful(Node::Value(value))
    }

    /// A parameter of the request on which the value depends.
    pub fn varied_by(&self, value: Value) -> Option<usize> {
        self.source(Node::Value(value))
    }

    pub fn is_varied(&self, object: ObjectId) -> bool {
        self.source(Node::Object(object)).is_some()
    }

    /// Whether an active output depends on the object's floats.
    pub fn is_wanted(&self, object: ObjectId) -> bool {
        self.is_useful(Node::Object(object))
    }

    pub fn matters(&self, value: Value) -> bool {
        self.is_useful(Node::Value(value))
    }

    /// A parameter whose derivative would have to pass through a call.
    pub fn passes_through(&self, call: Value) -> Option<usize> {
        self.source(Node::Operation(call)).filter(|_| self.is_useful(Node::Operation(call)))
    }

    /// Whether something varied goes into a call.
    pub fn enters(&self, call: Value) -> bool {
        self.source(Node::Operation(call)).is_some()
    }

    /// Whether an active output depends on what comes out of a call.
    pub fn is_used(&self, call: Value) -> bool {
        self.is_useful(Node::Operation(call))
    }

    /// Whether an active output depends on constant memory of the kind that the pointer leads to.
    pub fn is_read_back(&self, cells: &Cells, pointer: Value) -> bool {
        cells.nodes_behind(pointer).into_iter().any(|node| self.is_useful(Node::Constant(node)))
    }

    pub fn shadowing(&self, origins: &Origins, value: Value) -> Shadowing {
        origins.set_of(value).map_or(Shadowing::Never, |set| self.shadowing[set])
    }
}

impl Context<'_, '_> {
    /// The parameter through which the caller gives the object a shadow.
    fn duplicated_by(&self, object: ObjectId) -> Option<usize> {
        match self.origins.objects[object] {
            Object::Argument(index) | Object::Beyond(index) => {
                self.request.arguments[index].has_shadow().then_some(index)
            }
            _ => None,
        }
    }

    fn is_visible(&self, object: ObjectId) -> bool {
        self.duplicated_by(object).is_some()
            || self.origins.is_published[object] && self.origins.objects[object].is_own()
    }

    fn can_have_shadow(&self, object: ObjectId) -> bool {
        match self.origins.objects[object] {
            Object::Global(global) => !global.is_read_only_global() && global.metadata(INACTIVE).is_none(),
            Object::Workspace(_) => true,
            other => other.is_own() || self.duplicated_by(object).is_some(),
        }
    }

    fn may_hold_float(&self, value: Value) -> bool {
        let is_opaque = || {
            self.cells.is_carrier(value) && {
                let layout = self.cells.of_value(value);
                layout.has_float() || layout.is_incomplete()
            }
        };
        value.is_local() && (value.ty().has_float() || value.ty().is_unsupported() || is_opaque())
    }

    fn memory(&self, pointer: Value, objects: &[ObjectId]) -> Vec<Node> {
        let (shadowable, constant): (Vec<ObjectId>, Vec<ObjectId>) =
            objects.iter().partition(|&&object| self.can_have_shadow(object));
        let layouts = if constant.is_empty() { Vec::new() } else { self.cells.nodes_behind(pointer) };
        shadowable.into_iter().map(Node::Object).chain(layouts.into_iter().map(Node::Constant)).collect()
    }

    fn read(&self, pointer: Value, to: Node, flows: &mut Flows) {
        self.memory(pointer, self.origins.of(pointer)).into_iter().for_each(|from| flows.add(from, to));
    }

    fn write(&self, from: Node, pointer: Value, flows: &mut Flows) {
        let objects = self.origins.of(pointer).iter().filter(|&&object| self.can_have_shadow(object));
        objects.for_each(|&object| flows.add(from, Node::Object(object)));
    }

    fn pass(&self, from: Value, to: Value, flows: &mut Flows) {
        if self.may_hold_float(to) && self.may_hold_float(from) {
            flows.add(Node::Value(from), Node::Value(to));
        }
    }

    fn visit(&self, instruction: Value, flows: &mut Flows) {
        let (result, whole) = (Node::Value(instruction), Node::Operation(instruction));
        match (instruction.op(), self.program.operation(instruction)) {
            (Some(Op::Load), _) if self.may_hold_float(instruction) => self.read(instruction.operand(0), result, flows),
            (Some(Op::Store), _) if self.may_hold_float(instruction.operand(0)) => {
                self.write(Node::Value(instruction.operand(0)), instruction.operand(1), flows);
            }
            (_, Some(Operation::Call(callee))) => {
                self.program.passed(instruction, *callee).for_each(|(from, to)| self.pass(from, to, flows));
            }
            (_, Some(Operation::Rule(applied))) => {
                for (input, role) in instruction.inputs().into_iter().zip(&applied.effects.operands) {
                    match *role {
                        Role::Number if self.cells.singles_are_constant && widths::has_singles(input.ty()) => {}
                        Role::Number if input.is_local() => flows.add(Node::Value(input), whole),
                        Role::Memory { element, access, .. } if element.may_be_real() => {
                            if access.reads() {
                                self.read(input, whole, flows);
                            }
                            if access.writes() {
                                self.write(whole, input, flows);
                            }
                        }
                        _ => {}
                    }
                }
                if applied.effects.result_varies && instruction.ty().has_float() {
                    flows.add(whole, result);
                }
            }
            (_, Some(Operation::External(External::Copy { .. }))) => {
                let layout = self.cells.copied_by(instruction);
                if layout.has_float() || layout.is_incomplete() {
                    self.read(instruction.operand(1), whole, flows);
                    self.write(whole, instruction.operand(0), flows);
                }
            }
            (_, Some(Operation::Unknown(_))) if self.program.returns_after(instruction) => {
                self.visit_unknown(instruction, flows)
            }
            (_, Some(_)) => {}
            _ => moved_operands(instruction).into_iter().for_each(|operand| self.pass(operand, instruction, flows)),
        }
    }

    fn visit_unknown(&self, instruction: Value, flows: &mut Flows) {
        let whole = Node::Operation(instruction);
        let effects = if instruction.is_call() { instruction.memory_effects() } else { MemoryEffects::ARGUMENTS };
        let written = self.program.written_pointers(instruction);
        for input in instruction.inputs() {
            if self.may_hold_float(input) {
                flows.add(Node::Value(input), whole);
            }
            if effects != MemoryEffects::NONE && self.origins.set_of(input).is_some() {
                let direct = self.origins.of(input);
                for node in self.memory(input, &self.origins.reachable(self.cells, input)) {
                    flows.add(node, whole);
                    let is_direct = !matches!(node, Node::Object(object) if !direct.contains(&object));
                    if if is_direct { written.contains(&input) } else { effects.writes_other() } {
                        flows.add(whole, node);
                    }
                }
            }
        }
        if self.may_hold_float(instruction) {
            flows.add(whole, Node::Value(instruction));
        }
        // It may hand out memory of its own, as its result or behind any pointer that it can reach.
        let handed = instruction
            .inputs()
            .into_iter()
            .filter(|_| effects.writes_other())
            .flat_map(|input| self.cells.nodes_beyond(input));
        for node in handed.chain(self.cells.nodes_behind(instruction)).chain(self.cells.nodes_beyond(instruction)) {
            flows.add(whole, Node::Constant(node));
        }
        if effects.writes_other() {
            flows.add(whole, Node::Outside);
            flows.add(Node::Outside, whole);
        }
        // A library routine that could not be given a body may call the program's final procedures.
        if obstacle(instruction).is_some() {
            let globals = (0..self.origins.objects.len())
                .filter(|&object| matches!(self.origins.objects[object], Object::Global(_)));
            globals
                .filter(|&global| self.can_have_shadow(global))
                .for_each(|global| flows.add(whole, Node::Object(global)));
        }
    }

    /// An object gets a shadow if it is active or holds a pointer to one that has. The function's own
    /// objects also get one if they share a pointer with such an object, which saves a guard.
    fn shadowed(&self, active: &[bool]) -> Vec<bool> {
        let (origins, count) = (self.origins, self.origins.objects.len());
        let mut implies = vec![Vec::new(); count + origins.sets.len()];
        for (set, objects) in origins.sets.iter().enumerate() {
            objects.iter().for_each(|&object| implies[object].push(count + set));
            implies[count + set].extend(objects.iter().filter(|&&object| origins.objects[object].is_own()));
        }
        let mut seen = FxHashSet::default();
        for instruction in self.program.instructions() {
            let (held, holder) = match self.program.external(instruction) {
                Some(External::Copy { .. }) => (self.cells.pointers_copied_by(instruction), instruction.operand(0)),
                _ if instruction.is(Op::Store) => {
                    (origins.set_of(instruction.operand(0)).into_iter().collect(), instruction.operand(1))
                }
                _ => continue,
            };
            for set in held.into_iter().filter(|&set| seen.insert((set, origins.set_of(holder)))) {
                implies[count + set].extend(origins.of(holder).iter().filter(|&&object| self.can_have_shadow(object)));
            }
        }
        // Even a table that is never written needs a shadow for its pointers.
        for link in &self.cells.links {
            let holders = origins.global(link.holder);
            origins.global(link.target).into_iter().for_each(|target| implies[target].extend(holders));
        }
        graph::reach(&implies, (0..count).filter(|&object| active[object]))[..count]
            .iter()
            .map(Option::is_some)
            .collect()
    }

    fn shadowing(&self, objects: &[ObjectId], shadowed: &[bool]) -> Shadowing {
        let may_be_constant = |&object: &ObjectId| {
            !shadowed[object] || self.request.runtime_activity && self.duplicated_by(object).is_some()
        };
        match (objects.iter().any(|&object| shadowed[object]), objects.iter().any(may_be_constant)) {
            (false, _) => Shadowing::Never,
            (true, false) => Shadowing::Always,
            (true, true) => Shadowing::Guarded,
        }
    }
}
