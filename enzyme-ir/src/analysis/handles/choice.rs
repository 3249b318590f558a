//! Which objects and values get handles.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Handles, Sides, has_integers};
use crate::analysis::Analysis;
use crate::analysis::carriers::moved_operands;
use crate::analysis::cells::{Layout, Mix};
use crate::analysis::checks::Doubt;
use crate::analysis::counters::is_step;
use crate::analysis::externals::External;
use crate::analysis::graph::{self, Classes};
use crate::analysis::origins::{Object, ObjectId};
use crate::analysis::program::{FunctionId, Operation};
use crate::llvm::{Op, Precision, TypeKind, Value};
use crate::prepare::atomics::{self, Part};
use crate::request::Mode;

/// A load, a store or a copy of bytes that have several types.
struct UntypedMove {
    pointers: Vec<Value>,
    /// Whether it could not be reversed without handles.
    is_doubted: bool,
}

impl Analysis<'_> {
    pub(in crate::analysis) fn choose_handles(&mut self) {
        if self.request.mode != Mode::Reverse {
            return;
        }
        let moves: Vec<UntypedMove> = self.program.instructions().filter_map(|it| self.untyped_move(it)).collect();
        let casts: Vec<Value> = self.program.instructions().filter(|&cast| self.is_doubted_cast(cast)).collect();
        if !moves.iter().any(|it| it.is_doubted) && casts.is_empty() || !self.allows_handles() {
            return;
        }
        let is_pinned = self.pinned();
        let wanted = self.wanted(moves, &is_pinned);
        let is_left_out = |analysis: &Self, object: ObjectId| wanted[object] && analysis.origins.is_published[object];
        self.use_handles((0..wanted.len()).map(|it| wanted[it] && !is_left_out(self, it)).collect(), &casts);

        // A copy of the caller's container shares cells with it, and so only seems to be handed out.
        let misses = |pointer: Value| self.origins.of(pointer).iter().any(|&object| is_left_out(self, object));
        let fails = |it: Value| self.is_refused(it) && (!self.meets_handles(it) || it.inputs().into_iter().any(misses));
        if (0..wanted.len()).any(|it| is_left_out(self, it))
            && !self.request.result.has_shadow()
            && self.program.instructions().any(fails)
        {
            // Only the caller's own memory is watched, so nothing else that it may get must hold their addresses.
            let all = (0..wanted.len()).map(|it| wanted[it] || !is_pinned[it] && self.may_hand_out_pointers(it));
            self.use_handles(all.collect(), &casts);
            self.handles.may_be_handed_out = self.handles.are_used();
        }
    }

    /// By object. Handles go as far as any mix of types does, so that few of them have to be converted there.
    fn wanted(&self, moves: Vec<UntypedMove>, is_pinned: &[bool]) -> Vec<bool> {
        let pointers = moves.into_iter().flat_map(|it| it.pointers);
        let sets: FxHashSet<usize> = pointers.filter_map(|pointer| self.origins.set_of(pointer)).collect();
        let mut wanted = vec![false; self.origins.objects.len()];
        for &object in sets.into_iter().flat_map(|set| &self.origins.sets[set]) {
            wanted[object] = self.activity.shadowed_objects[object] && !is_pinned[object];
        }
        // Two workspaces may be the same memory.
        let workspaces = (0..wanted.len()).filter(|&it| self.has_workspace(&[it]));
        let is_free = |it: ObjectId| !is_pinned[it] && !self.origins.is_published[it];
        let are_wanted = workspaces.clone().any(|it| wanted[it]) && workspaces.clone().all(is_free);
        workspaces.for_each(|it| wanted[it] = are_wanted);
        wanted
    }

    fn may_hand_out_pointers(&self, object: ObjectId) -> bool {
        let (Object::Stack(made) | Object::Heap(made)) = self.origins.objects[object] else { return false };
        self.origins.is_published[object]
            && self.activity.shadowed_objects[object]
            && self.cells.behind(made, None).meets_pointer
    }

    /// Gives these objects handles, unless that cannot work.
    fn use_handles(&mut self, objects: Vec<bool>, casts: &[Value]) {
        let sides = |set: &Vec<ObjectId>| {
            let handled = set.iter().any(|&object| objects[object]);
            let direct = set.iter().any(|&object| !objects[object] && self.activity.shadowed_objects[object]);
            Sides { handled, direct: direct || !handled }
        };
        let sides = self.origins.sets.iter().map(sides).collect();
        let fill_workspaces = (0..objects.len()).any(|it| objects[it] && self.has_workspace(&[it]));
        self.handles = Handles { objects, sides, fill_workspaces, ..Handles::default() };
        self.handles.values = self.values_with_handles(casts);
        let is_idle = self.handles.values.is_empty() && !self.handles.objects.contains(&true);
        if is_idle || self.program.instructions().any(|instruction| self.cannot_convert(instruction)) {
            self.handles = Handles::default();
        }
    }

    /// Whether the move cannot be made between direct shadows.
    fn is_refused(&self, instruction: Value) -> bool {
        matches!(self.doubt_about(instruction), Some(Doubt::Torn | Doubt::Union))
    }

    /// Threads would race for the table, and a second derivative could not type it.
    fn allows_handles(&self) -> bool {
        let is_odd = |kind| matches!(kind, TypeKind::Float(it) if !matches!(it, Precision::Single | Precision::Double));
        !self.request.differentiable
            && !self.request.shares_tape
            && !self.threads.is_device
            && !self.threads.has_orphans
            && !self.program.ids().any(|id| self.threads.is_parallel(id))
            && !self.program.instructions().any(|value| value.ty().contains(&is_odd) && self.is_active(value))
    }

    fn is_doubted_cast(&self, cast: Value) -> bool {
        self.cells.has_cuts
            && cast.is(Op::BitCast)
            && cast.operand(0).ty().has_float()
            && self.is_active(cast)
            && self.cells.of_value(cast).is_doubtful()
    }

    fn untyped_move(&self, instruction: Value) -> Option<UntypedMove> {
        let is_copy = matches!(self.program.external(instruction), Some(External::Copy { .. }));
        if instruction.is(Op::Load) && self.is_active(instruction) && self.cells.is_carrier(instruction) {
            let is_doubted = self.cells.of_value(instruction).is_doubtful();
            return is_doubted.then(|| UntypedMove { pointers: vec![instruction.operand(0)], is_doubted });
        }
        let is_untyped = |value: Value| self.cells.is_carrier(value) || self.is_refused(instruction);
        (is_copy || instruction.is(Op::Store) && is_untyped(instruction.operand(0))).then_some(())?;
        let (pointer, layout) = self.written_layout(instruction);
        // Padding in the caller's shadow could pass for the rest of a `double`.
        let is_doubtful = layout.is_doubtful() || layout.has_mix(&[Mix::LowHalf]) && self.is_visible(pointer);
        // LLVM gives the rest of a record a slot of its own, in which floats are not aligned as an import needs them.
        let is_ragged = layout.has_float() && self.written_range(instruction).1.is_some_and(|it| !it.is_multiple_of(4));
        (is_doubtful || is_ragged || layout.has_union() || layout.has_mix(&[Mix::LowHalf])).then(|| UntypedMove {
            pointers: [pointer].into_iter().chain(is_copy.then(|| instruction.operand(1))).collect(),
            is_doubted: is_doubtful && self.leads_to_active(pointer),
        })
    }

    /// By object: whether its shadow is sure to be read as adjoints.
    fn pinned(&self) -> Vec<bool> {
        let is_foreign = |object: ObjectId| match self.origins.objects[object] {
            Object::Global(global) => global.is_thread_local(),
            Object::Workspace(_) => false,
            other => !other.is_own(),
        };
        let mut pinned: Vec<bool> = (0..self.origins.objects.len()).map(is_foreign).collect();
        let mut seen = FxHashSet::default();
        for instruction in self.program.instructions() {
            let is_term = atomics::part(instruction) == Some(Part::Term);
            let given = if is_term || self.applies_rule(instruction) { instruction.inputs() } else { Vec::new() };
            for input in given.into_iter().filter(|&it| self.origins.set_of(it).is_some_and(|set| seen.insert(set))) {
                self.origins.reachable(&self.cells, input).into_iter().for_each(|object| pinned[object] = true);
            }
        }
        pinned
    }

    /// Handles start at `casts` and at loads. They go on through integers, and through floats that are moved on.
    fn values_with_handles(&self, casts: &[Value]) -> FxHashSet<Value> {
        // The top function of a split derivative only passes its callee's result on.
        let is_outside = |value: Value| self.request.split && self.program.owner(value) == FunctionId::TOP;
        let may_hold = |value: Value| {
            (self.is_active(value) || self.cells.is_carrier(value)) && value.is_local() && !is_outside(value)
        };
        let (mut ids, mut values, mut flows) = (FxHashMap::default(), Vec::new(), Vec::new());
        let mut id = |value: Value, flows: &mut Vec<Vec<usize>>| {
            *ids.entry(value).or_insert_with(|| {
                values.push(value);
                flows.push(Vec::new());
                flows.len() - 1
            })
        };
        let mut sources: Vec<usize> = casts.iter().map(|&cast| id(cast, &mut flows)).collect();
        let (mut sinks, mut unpacked, mut doubtful) = (Vec::new(), Vec::new(), Vec::new());
        for instruction in self.program.instructions() {
            let moves: Vec<(Value, Value)> = match self.program.operation(instruction) {
                Some(Operation::Call(callee)) => self.program.passed(instruction, *callee).collect(),
                Some(_) => Vec::new(),
                None => moved_operands(instruction).into_iter().map(|operand| (operand, instruction)).collect(),
            };
            for (from, to) in moves.into_iter().filter(|&(from, to)| may_hold(from) && may_hold(to)) {
                let (source, target) = (id(from, &mut flows), id(to, &mut flows));
                flows[source].push(target);
                unpacked.extend(has_integers(from.ty()).then_some((source, target)));
            }
            if instruction.is(Op::Load) && may_hold(instruction) && self.loads_handles(instruction) {
                sources.push(id(instruction, &mut flows));
            } else if instruction.is(Op::Load) && may_hold(instruction) && self.is_doubtful_read(instruction) {
                doubtful.push(id(instruction, &mut flows));
            } else if instruction.is(Op::Store) && may_hold(instruction.operand(0)) {
                let (value, is_handled) = (instruction.operand(0), self.sides(instruction.operand(1)).handled);
                sinks.extend(is_handled.then(|| id(value, &mut flows)));
                // Only with handles can a count be told from a float at run time.
                sources.extend((is_step(value) && self.is_refused(instruction)).then(|| id(value, &mut flows)));
            }
        }
        // Bytes that never meet handles can do without, and may then go back into direct memory.
        let mut classes = Classes::new(values.len());
        unpacked.iter().for_each(|&(from, to)| classes.join(from, to));
        let meeting: FxHashSet<usize> = sources.iter().chain(&sinks).map(|&it| classes.find(it)).collect();
        sources.extend(doubtful.into_iter().filter(|&load| meeting.contains(&classes.find(load))));
        let reached = graph::reach(&flows, sources.iter().copied());
        sinks.extend((0..values.len()).filter(|&it| reached[it].is_some() && has_integers(values[it].ty())));
        let wanted = graph::reach(&graph::reversed(&flows), sinks);
        let unpacked = unpacked.into_iter().filter(|&(from, _)| reached[from].is_some()).map(|(_, to)| to);
        let passing = (0..values.len()).filter(|&it| reached[it].is_some() && wanted[it].is_some());
        passing.chain(unpacked).chain(sources).map(|it| values[it]).collect()
    }

    /// An array of floats tells the type of what is read from it, where the value alone does not.
    fn loads_handles(&self, load: Value) -> bool {
        self.sides(load.operand(0)).handled
            || self.is_doubtful_read(load) && (!self.read_layout(load).is_doubtful() || self.is_refused(load))
    }

    fn is_doubtful_read(&self, load: Value) -> bool {
        self.is_active(load) && self.cells.of_value(load).is_doubtful()
    }

    /// Whether the instruction is sure to need a type that is not known. If that shows only at run time, the program stops.
    fn cannot_convert(&self, instruction: Value) -> bool {
        let is_direct = |pointer: Value| !self.sides(pointer).handled && self.leads_to_direct(pointer);
        let takes = |layout: Layout| layout.takes_handles() && !layout.is_unaligned;
        let cannot_take = |value: Value| self.passes_adjoint(value) && !takes(self.cells.of_value(value));
        let cannot_give = |value: Value| self.handles.are_in(value) && !self.cells.of_value(value).gives_adjoints();
        match (instruction.op(), self.program.operation(instruction)) {
            (Some(Op::Store), _) => {
                let (value, pointer) = (instruction.operand(0), instruction.operand(1));
                self.sides(pointer).handled && cannot_take(value)
                    || is_direct(pointer)
                        && self.handles.are_in(value)
                        && self.is_active(value)
                        && !self.stored_layout(instruction).gives_adjoints()
                        && !is_step(value)
                        && !self.stores_blindly(instruction)
            }
            (_, Some(Operation::External(External::Copy { .. }))) => {
                let (to, from) = (instruction.operand(0), instruction.operand(1));
                is_direct(to) && self.sides(from).handled && !self.is_blind(instruction) && {
                    let layout = self.direct_layout(instruction, to);
                    !layout.gives_adjoints() || layout.is_unaligned && self.doubt_about(instruction).is_none()
                }
            }
            (_, Some(Operation::Call(callee))) => {
                self.program.passed(instruction, *callee).any(|(from, to)| self.handles.are_in(to) && cannot_take(from))
            }
            (_, Some(Operation::Rule(_))) => {
                self.applies_rule(instruction) && instruction.inputs().into_iter().any(cannot_give)
            }
            (Some(Op::Ret), _) => {
                self.is_given_adjoint(&self.program[self.program.owner(instruction)])
                    && instruction.operands().any(|result| self.is_active(result) && cannot_give(result))
            }
            _ => self.handles.are_in(instruction) && moved_operands(instruction).into_iter().any(cannot_take),
        }
    }
}
