//! Overwrites: can anything change what an instruction read before the reverse sweep is back there?
//!
//! Time is the order of instructions in the request's own function, where all of a loop counts as
//! one moment. Whatever a called function does happens at its calls.

use rustc_hash::FxHashMap;

use super::cfg::BlockId;
use super::externals::External;
use super::graph::Classes;
use super::origins::{FOREIGN, Object, ObjectId};
use super::program::{FunctionId, Operation};
use super::ways::Ways;
use super::{Analysis, tbaa};
use crate::llvm::{Metadata, Op, Place, Value};
use crate::prepare::marks::INACTIVE;

/// Objects whose stores can be undone together, named by one of them.
pub(crate) type Group = ObjectId;

/// How the reverse sweep can get a loaded value without taping it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reload {
    Impossible,
    /// The memory still holds it.
    Intact,
    /// The memory holds it again once the group's later stores have been undone.
    AfterUndo(Group),
}

/// Memory that may overlap memory of other names.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Region {
    Object(ObjectId),
    Arguments,
    Globals,
    Escaped,
    Anywhere,
}

/// The last of some writes of one type. If they are all in one block of the top function, that is known too.
#[derive(Clone, Copy)]
struct Write {
    ty: Option<Metadata>,
    block: Option<BlockId>,
    last: usize,
}

impl Write {
    const ALWAYS: Write = Write { ty: None, block: None, last: usize::MAX };
}

/// Past this many writes to a region, their blocks are not told apart.
const MOST_WRITES: usize = 32;

pub(crate) struct Overwrites {
    /// For each instruction of the top function, and for each other function: when it first and last runs.
    moments: FxHashMap<Value, (usize, usize)>,
    /// The last moment at which each region is written, for each type of access.
    last_writes: FxHashMap<Region, Vec<Write>>,
    ways: Ways,
    groups: Vec<Group>,
    /// By group: the last write that cannot be undone, and the first load.
    last_fixed_write: Vec<Option<usize>>,
    first_load: Vec<usize>,
}

impl Overwrites {
    pub fn new(analysis: &Analysis<'_>) -> Overwrites {
        let (program, origins) = (&analysis.program, &analysis.origins);
        let count = origins.objects.len();
        let mut classes = Classes::new(count);
        origins.sets.iter().for_each(|set| set.iter().for_each(|&object| classes.join(set[0], object)));
        let mut overwrites = Overwrites {
            moments: moments(analysis),
            last_writes: FxHashMap::default(),
            ways: Ways::new(&program.top().cfg),
            groups: (0..count).map(|object| classes.find(object)).collect(),
            last_fixed_write: vec![None; count],
            first_load: vec![usize::MAX; count],
        };
        for object in (0..count).filter(|&object| !can_undo(analysis, object)) {
            overwrites.last_fixed_write[overwrites.groups[object]] = Some(usize::MAX);
        }
        // Between the sweeps of a split gradient, the caller may write whatever it can reach.
        let is_shared = |&object: &ObjectId| !origins.objects[object].is_own() || origins.escapes[object];
        for object in (0..count).filter(|_| analysis.request.split).filter(is_shared) {
            overwrites.last_writes.insert(Region::Object(object), vec![Write::ALWAYS]);
        }
        for instruction in program.instructions() {
            // A function that is called as it is may do anything before it unwinds to a catch of its own.
            let is_top = program.owner(instruction) == FunctionId::TOP;
            if program.returns_after(instruction) || !is_top {
                overwrites.visit(analysis, instruction, is_top);
            }
        }
        overwrites
    }

    fn moment(&self, instruction: Value) -> (usize, usize) {
        self.moments.get(&instruction).copied().unwrap_or_else(|| self.moments[&instruction.function().value()])
    }

    fn visit(&mut self, analysis: &Analysis<'_>, instruction: Value, is_top: bool) {
        let (program, origins) = (&analysis.program, &analysis.origins);
        let (first, last) = self.moment(instruction);
        let mut written: Vec<ObjectId> = program
            .written_pointers(instruction)
            .into_iter()
            .flat_map(|pointer| origins.of(pointer))
            .copied()
            .collect();
        let mut regions = Vec::new();
        match program.operation(instruction) {
            // A derivative puts its frees off, but an inactive function is called as it is.
            Some(Operation::External(External::Free)) if !analysis.needs_derivative(program.owner(instruction)) => {
                written.extend(origins.of(instruction.operand(0)));
            }
            Some(Operation::External(External::Manage { .. })) => {
                written.extend((!program.managed_objects(instruction).is_empty()).then_some(FOREIGN));
                // What it returns may lie in a stack frame or a block that is gone before the reverse sweep.
                self.last_writes.insert(Region::Object(FOREIGN), vec![Write::ALWAYS]);
            }
            Some(Operation::Unknown(_)) if instruction.is_call() && instruction.memory_effects().writes_other() => {
                written.push(FOREIGN)
            }
            Some(Operation::External(_))
                if instruction.is_call()
                    && instruction.string_attribute(Place::Function, INACTIVE).is_some()
                    && instruction.memory_effects().writes_other() =>
            {
                written.push(FOREIGN)
            }
            Some(Operation::Rule(_)) if instruction.called_function().is_some_and(|callee| callee.has_body()) => {
                regions.extend(instruction.memory_effects().writes_other().then_some(Region::Globals));
                let globals =
                    (0..origins.objects.len()).filter(|&object| matches!(origins.objects[object], Object::Global(_)));
                written.extend(globals.filter(|_| !regions.is_empty()));
            }
            None if instruction.is(Op::Load) && is_top => {
                for &object in origins.of(instruction.operand(0)) {
                    self.first_load[self.groups[object]] = self.first_load[self.groups[object]].min(first);
                }
            }
            _ => {}
        }
        let is_store = instruction.is(Op::Store);
        for &object in &written {
            regions.extend([Some(Region::Object(object)), region_of(analysis, object)].into_iter().flatten());
            if !(is_store && is_top && instruction.is_plain_access()) {
                let fixed = &mut self.last_fixed_write[self.groups[object]];
                *fixed = Some(last).max(*fixed);
            }
        }
        let ty = tbaa::access_type(instruction).filter(|_| is_store);
        for region in regions {
            let writes = self.last_writes.entry(region).or_default();
            let block = (is_top && writes.len() < MOST_WRITES).then(|| program.top().cfg.block_of(instruction));
            match writes.iter_mut().find(|known| (known.ty, known.block) == (ty, block)) {
                Some(known) => known.last = last.max(known.last),
                None => writes.push(Write { ty, block, last }),
            }
        }
    }

    fn is_written_from(
        &self,
        analysis: &Analysis<'_>,
        (reader, pointer): (Value, Value),
        ty: Option<Metadata>,
        moment: usize,
    ) -> bool {
        let is_constant = |object: ObjectId| matches!(analysis.origins.objects[object], Object::Global(global) if global.is_read_only_global());
        let objects = analysis.origins.of(pointer).iter().copied().filter(|&object| !is_constant(object));
        let regions = objects.flat_map(|object| {
            overlapping(region_of(analysis, object)).iter().copied().chain([Region::Object(object)])
        });
        let mut writes = regions.filter_map(|region| self.last_writes.get(&region)).flatten();
        // Optimisers copy code into the arms of a branch, and one arm's writes are nothing to another.
        let from = analysis.program.top().cfg.find(reader.block());
        let may_follow = |write: &Write| from.zip(write.block).is_none_or(|(from, to)| self.ways.leads(from, to));
        writes.any(|write| write.last >= moment && tbaa::may_alias(ty, write.ty) && may_follow(write))
    }

    /// Whether what an operation finds or leaves behind a pointer stays there to the end.
    pub fn is_intact_after(&self, analysis: &Analysis<'_>, instruction: Value, pointer: Value) -> bool {
        let (first, last) = self.moment(instruction);
        let runs_once = first == last && analysis.program.owner(instruction) == FunctionId::TOP;
        !self.is_written_from(analysis, (instruction, pointer), None, first + usize::from(runs_once))
    }

    pub fn reload(&self, analysis: &Analysis<'_>, load: Value) -> Reload {
        let (pointer, first) = (load.operand(0), self.moment(load).0);
        if !load.is_plain_access() {
            return Reload::Impossible;
        }
        // Memory may be given a new type later, and alias information says nothing about that.
        let is_reused = analysis.cells.behind(pointer, Some(analysis.program.module.store_size(load.ty()))).is_reused;
        if !self.is_written_from(analysis, (load, pointer), tbaa::access_type(load).filter(|_| !is_reused), first) {
            return Reload::Intact;
        }
        let group = self
            .group_of(analysis, load, pointer)
            .filter(|&group| self.last_fixed_write[group].is_none_or(|last| last < first));
        group.map_or(Reload::Impossible, Reload::AfterUndo)
    }

    /// The group whose reloads depend on this store being undone.
    pub fn undo_group(&self, analysis: &Analysis<'_>, store: Value) -> Option<Group> {
        let last = self.moment(store).1;
        let follows_load = |&group: &Group| {
            self.first_load[group] <= last && self.last_fixed_write[group].is_none_or(|fixed| fixed < last)
        };
        self.group_of(analysis, store, store.operand(1)).filter(follows_load)
    }

    fn group_of(&self, analysis: &Analysis<'_>, access: Value, pointer: Value) -> Option<Group> {
        let object = *analysis.origins.of(pointer).first()?;
        (analysis.program.owner(access) == FunctionId::TOP).then_some(self.groups[object])
    }
}

/// Undoing leaves old values behind, so nobody else may look. It is confined to active memory, where
/// each store has a reverse step anyway. A stack block made in a loop is gone with its iteration.
fn can_undo(analysis: &Analysis<'_>, object: ObjectId) -> bool {
    let lasts = match analysis.origins.objects[object] {
        Object::Stack(slot) => {
            let cfg = &analysis.program.top().cfg;
            analysis.program.owner(slot) == FunctionId::TOP && cfg.loop_of(cfg.block_of(slot)).is_none()
        }
        other => other.is_own(),
    };
    lasts && !analysis.origins.escapes[object] && analysis.activity.active_objects[object]
}

fn region_of(analysis: &Analysis<'_>, object: ObjectId) -> Option<Region> {
    let escapes = analysis.origins.escapes[object];
    match analysis.origins.objects[object] {
        Object::Foreign | Object::Workspace(_) | Object::Beyond(_) => Some(Region::Anywhere),
        Object::Global(_) => Some(Region::Globals),
        Object::Function(_) => None,
        Object::Argument(index) => {
            let is_exclusive =
                analysis.program.top().function.value().has_attribute(Place::Parameter(index), "noalias");
            (escapes || !is_exclusive).then_some(Region::Arguments)
        }
        Object::Stack(_) | Object::Heap(_) => escapes.then_some(Region::Escaped),
    }
}

fn overlapping(region: Option<Region>) -> &'static [Region] {
    use Region::*;
    match region {
        Some(Anywhere) => &[Anywhere, Arguments, Globals, Escaped],
        Some(Arguments) => &[Anywhere, Arguments, Globals],
        Some(Globals) => &[Anywhere, Arguments],
        Some(Escaped) => &[Anywhere],
        Some(Object(_)) | None => &[],
    }
}

/// Whether two pointers can lead to the same byte.
pub(crate) fn may_alias(analysis: &Analysis<'_>, first: Value, second: Value) -> bool {
    let overlap = |one: ObjectId, other: ObjectId| {
        one == other
            || region_of(analysis, other).is_some_and(|region| overlapping(region_of(analysis, one)).contains(&region))
    };
    analysis.origins.of(first).iter().any(|&one| analysis.origins.of(second).iter().any(|&other| overlap(one, other)))
}

/// Whether the object may be known under another name too.
pub(crate) fn has_aliases(analysis: &Analysis<'_>, object: ObjectId) -> bool {
    region_of(analysis, object).is_some()
}

fn moments(analysis: &Analysis<'_>) -> FxHashMap<Value, (usize, usize)> {
    let (program, cfg) = (&analysis.program, &analysis.program.top().cfg);
    let (mut moments, mut now) = (FxHashMap::default(), 0);
    for (id, block) in cfg.blocks.iter().enumerate() {
        let outermost = cfg.loops_around(id).last();
        for instruction in block.instructions() {
            // A loop takes two moments, so that its instructions are seen to follow themselves.
            now += if outermost.is_none_or(|outer| cfg[outer].header == id && block.first() == Some(instruction)) {
                2
            } else {
                0
            };
            moments.insert(instruction, (now, now + usize::from(outermost.is_some())));
        }
    }
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for body in &program.bodies[1..] {
            let of_call = |call: &Value| moments.get(call).or_else(|| moments.get(&call.function().value())).copied();
            let span = body.callers.iter().filter_map(of_call).reduce(|all, one| (all.0.min(one.0), all.1.max(one.1)));
            changed |= span.is_some_and(|span| moments.insert(body.function.value(), span) != Some(span));
        }
    }
    moments
}
