//! The caller's blocks that reverse mode may free and replace, as `y = f(x)` does with a vector's.
//!
//! Their seeds go to the blocks that take their places, which the [run time](crate::runtime::heirs) finds from a log
//! of allocations, frees and overwritten pointers. This says what to log. Places are matched by offset, so the chunks
//! of a deque have no heirs, and the nodes of a map may get the wrong ones.

mod inputs;

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::inputs::Inputs;
use super::Analysis;
use super::buffers::{Buffer, CAPACITY, POSITION};
use super::cells::{CellId, Field, Layout, Mix, NodeId, Run};
use super::externals::{ALLOCATOR, External};
use super::origins::{Object, ObjectId};
use super::vectors::sources;
use crate::llvm::{Function, Op, Place, Value};
use crate::prepare::is_from_flang;
use crate::request::Mode;
use crate::runtime::heirs::Traits;

/// A write of more bytes than this is logged by the period of its type.
const LONGEST_LISTED: u64 = 256;

/// A block of a fixed size above this, which holds an array, may be a chunk of a deque.
const SMALLEST_CHUNK: i64 = 256;

/// A kind of pointer to such a block.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Link {
    pub cell: CellId,
    /// Whether it is the first of a [vector](super::vectors)'s.
    pub is_vector: bool,
    /// Whether it is that of Rust's [`Vec`](super::buffers), between a capacity and a length.
    pub is_counted: bool,
    pub is_union: bool,
}

pub(crate) enum Event {
    Birth,
    /// With the operand that gives the size.
    Death {
        free: Function,
        size: Option<usize>,
        traits: Traits,
    },
    /// A load of the address in a Fortran descriptor.
    Description,
    /// A load of the capacity of a `Vec` that may grow, with the size of its elements.
    Reservation(u64),
    /// The links by their offsets from the destination, the distance at which those repeat, and whether the write
    /// may cover several periods.
    Write {
        links: Vec<(i64, Link)>,
        period: u64,
        repeats: bool,
    },
}

/// What becomes of the seeds of a block that is freed, where the function hands out another of its kind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fate {
    Inherited,
    /// So are its spare bytes.
    Padded,
    /// It may be a node of a map, whose place in the tree does not go by its key alone.
    Linked,
    Lost,
}

#[derive(Default)]
pub(crate) struct Heirs {
    nodes: FxHashSet<NodeId>,
    /// Those of them that lead back to themselves.
    linked: FxHashSet<NodeId>,
    /// Those to which a pointer is written that is not known to be a `Vec`'s.
    uncounted: FxHashSet<NodeId>,
    pub events: FxHashMap<Value, Event>,
    /// By the call that frees.
    pub fates: FxHashMap<Value, Fate>,
}

impl Heirs {
    pub fn are_used(&self) -> bool {
        !self.events.is_empty()
    }

    /// Whether it is a write to a vector whose spare capacity is cleared.
    pub fn logs_vector(&self, write: Value) -> bool {
        matches!(self.events.get(&write), Some(Event::Write { links, .. }) if links.iter().any(|it| it.1.is_vector))
    }

    fn covers(&self, node: NodeId) -> bool {
        self.nodes.contains(&node)
    }
}

/// The operand of a free that gives the block's size.
fn size_operand(call: Value) -> Option<usize> {
    let name = call.called_function()?.name();
    (name.starts_with("_ZdlPvm") || name.starts_with("_ZdaPvm") || name.contains("__rust_dealloc")).then_some(1)
}

/// Whether the module shows that Rust's allocator is the system's.
fn ends_in_free(call: Value) -> bool {
    let forwards = |it: Value| it.called_function().is_some_and(|callee| callee.name().ends_with("___rdl_dealloc"));
    call.called_function().is_some_and(|callee| callee.instructions().any(forwards))
}

/// Whether it takes a block and at most two integers, as the run time can pass.
fn is_plain_free(call: Value) -> bool {
    let rest = &call.arguments()[1..];
    call.called_function().is_some_and(|callee| callee.ty() == call.call_type())
        && rest.len() <= 2
        && rest.iter().all(|argument| argument.ty().int_bits().is_some())
}

fn may_be_address(&(_, field): &(u64, Field)) -> bool {
    field.pointer && field.bytes == 8
}

/// Whether its seeds can be told from all else that may lie there, if only at run time.
fn shows_seeds(layout: &Layout) -> bool {
    let is_clear = |run: &Run| {
        run.field.mix == Mix::None
            && (run.field.real.is_none() || !layout.reuses_floats || matches!(run.field.bytes, 4 | 8))
    };
    !layout.is_torn && !layout.has_obscure_union() && layout.runs.iter().all(is_clear)
}

impl Analysis<'_> {
    pub(super) fn find_heirs(&self) -> Heirs {
        let (program, request) = (&self.program, self.request);
        // What Rust lends by `&` is never freed, and what it lends by `&mut` has a check of its own.
        if request.mode != Mode::Reverse || crate::rust::fixed::is_demanded(program.top().original) {
            return Heirs::default();
        }
        let live = || program.instructions().filter(|&instruction| program.returns_after(instruction));
        let frees: Vec<Value> = live().filter(|&call| self.frees_callers_block(call)).collect();
        let births: Vec<Value> = live().filter(|&call| self.publishes_block(call)).collect();
        let born: FxHashSet<NodeId> = births.iter().flat_map(|&call| self.cells.nodes_behind(call)).collect();
        let is_replaced = |call: &&Value| self.cells.nodes_behind(call.operand(0)).iter().any(|it| born.contains(it));
        let all_lost = || frees.iter().filter(is_replaced).map(|&call| (call, Fate::Lost)).collect();
        let mut heirs =
            Heirs { nodes: self.replaced_nodes(&frees, &births, &born), fates: all_lost(), ..Heirs::default() };
        if heirs.nodes.is_empty() || request.differentiable || program.module.is_device() {
            return heirs;
        }
        let is_covered = |pointer: Value| self.cells.nodes_behind(pointer).iter().any(|&node| heirs.covers(node));
        let births = births.into_iter().filter(|&call| is_covered(call)).map(|call| (call, Event::Birth));
        let events = births.chain(self.overwritten_links(&heirs, live())).collect();
        let (covered, others): (Vec<Value>, _) = frees.iter().partition(|call| is_covered(call.operand(0)));
        heirs.events = events;
        let links =
            heirs.events.values().flat_map(|it| if let Event::Write { links, .. } = it { &links[..] } else { &[] });
        heirs.uncounted = links.filter(|it| !it.1.is_counted).filter_map(|it| self.cells.target(it.1.cell)).collect();
        let reservations = self.buffers.reservations.iter().filter(|&(&load, _)| program.returns_after(load));
        heirs.events.extend(reservations.map(|(&load, &element)| (load, Event::Reservation(element))));
        heirs.linked =
            heirs.nodes.iter().copied().filter(|&it| self.cells.linked_from(vec![it]).contains(&it)).collect();
        let holders = others.iter().flat_map(|call| self.cells.nodes_behind(call.operand(0))).collect();
        let (inputs, hidden) = (Inputs::new(self), FxHashSet::from_iter(self.cells.linked_from(holders)));
        covered.into_iter().for_each(|call| self.add_death(&mut heirs, call, &inputs, &hidden));
        let is_shared = heirs.events.keys().any(|&event| self.threads.is_parallel(program.owner(event)));
        if is_shared { Heirs { fates: all_lost(), ..Heirs::default() } } else { heirs }
    }

    /// `hidden` are the nodes that hang from freed blocks without heirs.
    fn add_death(&self, heirs: &mut Heirs, call: Value, inputs: &Inputs<'_, '_>, hidden: &FxHashSet<NodeId>) {
        let nodes = self.cells.nodes_behind(call.operand(0));
        let possible = nodes.iter().find_map(|&node| self.possible_floats(node));
        let layout = possible.unwrap_or_else(|| self.cells.behind(call.operand(0), None));
        let (size, descriptions) = (size_operand(call), self.descriptions(call));
        let is_vector = nodes.iter().any(|&node| self.vectors.lead_into(&self.cells, node));
        let is_whole = size.is_some_and(|size| is_vector || layout.period == 0 || call.operand(size).is_constant());
        let is_vec = self.buffers.is_in_growth(&self.program, call)
            && !nodes.iter().any(|it| heirs.uncounted.contains(it))
            && !sources(call.operand(0), false).iter().any(|it| it.is(Op::Gep));
        let is_exact = is_whole || is_vec || !descriptions.is_empty() || !layout.has_float();
        // Writing an output that may have to be resized first is too common for a warning, so the run time checks that.
        let may_grow = is_exact || size.is_some() || inputs.freed_by(call).is_some();
        let fate = match () {
            _ if nodes.iter().any(|node| hidden.contains(node)) => Fate::Lost,
            _ if nodes.iter().any(|node| heirs.linked.contains(node)) => Fate::Linked,
            _ if may_grow && !is_exact => Fate::Padded,
            _ => Fate::Inherited,
        };
        heirs.fates.insert(call, fate);
        heirs.events.extend(descriptions.into_iter().map(|load| (load, Event::Description)));
        let traits = Traits { may_grow, has_pointers: layout.has_pointer(), is_from_malloc: ends_in_free(call) };
        heirs.events.extend(call.called_function().map(|free| (call, Event::Death { free, size, traits })));
    }

    /// The loads from Fortran descriptors whose result a call may free.
    fn descriptions(&self, free: Value) -> Vec<Value> {
        let is_fortran = is_from_flang(self.program[self.program.owner(free)].original);
        let is_load = |load: &Value| is_fortran && load.is(Op::Load) && load.ty().is_pointer();
        sources(free.operand(0), false).into_iter().filter(is_load).collect()
    }

    fn frees_callers_block(&self, call: Value) -> bool {
        let is_block = |&it: &ObjectId| self.is_callers(it) && matches!(self.origins.objects[it], Object::Beyond(_));
        self.program.external(call) == Some(External::Free) && self.origins.of(call.operand(0)).iter().any(is_block)
    }

    fn publishes_block(&self, call: Value) -> bool {
        matches!(self.program.external(call), Some(External::Allocate { .. }))
            && self.has_shadow(call)
            && self.is_visible(call)
    }

    /// The kinds of block that are both freed and handed out, and that lead to floats.
    fn replaced_nodes(&self, frees: &[Value], births: &[Value], born: &FxHashSet<NodeId>) -> FxHashSet<NodeId> {
        let cells = &self.cells;
        let (mut freed, mut unfit) = (FxHashMap::default(), FxHashSet::default());
        for &call in frees {
            let pointer = call.operand(0);
            let size = size_operand(call).map(|index| call.operand(index));
            for node in cells.nodes_behind(pointer).into_iter().filter(|node| born.contains(node)) {
                let layout = freed.entry(node).or_insert_with(|| cells.behind(pointer, None));
                let is_chunk =
                    size.and_then(Value::as_int).is_some_and(|size| size > SMALLEST_CHUNK && layout.period != 0);
                // The block begins before the place that its pointer leads to, as with the count of `new[]`.
                unfit.extend(
                    (is_chunk || !is_plain_free(call) || pointer.is(Op::Gep) || !shows_seeds(layout)).then_some(node),
                );
            }
        }
        let is_odd =
            |call: &&Value| call.string_attribute(Place::Function, ALLOCATOR).is_some() || self.sides(**call).handled;
        unfit.extend(births.iter().filter(is_odd).flat_map(|&call| cells.nodes_behind(call)));
        let has_floats = |node: &NodeId| {
            freed.get(node).is_some_and(|layout| layout.has_float() || self.possible_floats(*node).is_some())
        };
        let leads_to_floats = |node: &NodeId| has_floats(node) || cells.linked_from(vec![*node]).iter().any(has_floats);
        freed.keys().copied().filter(|node| !unfit.contains(node) && leads_to_floats(node)).collect()
    }

    /// Own memory that a logged write may reach has all its writes logged, so that the first shows it to be empty.
    fn overwritten_links(&self, heirs: &Heirs, live: impl Iterator<Item = Value>) -> Vec<(Value, Event)> {
        let mut writes: Vec<_> =
            live.filter(|&it| self.is_write(it)).filter_map(|it| Some((it, self.write_event(heirs, it)?))).collect();
        let destination = |write: Value| self.written_range(write).0;
        let shared = writes.iter().map(|&(write, _)| destination(write)).filter(|&to| self.leads_to_caller(to));
        let reached: FxHashSet<ObjectId> = shared.flat_map(|to| self.origins.of(to)).copied().collect();
        writes.retain(|&(write, _)| self.origins.of(destination(write)).iter().any(|it| reached.contains(it)));
        writes
    }

    fn write_event(&self, heirs: &Heirs, write: Value) -> Option<Event> {
        let (cells, (pointer, bytes)) = (&self.cells, self.written_range(write));
        (!write.is(Op::Store) || write.operand(0).ty().precision().is_none()).then_some(())?;
        let leads_there = |cell: CellId| cells.target(cell).is_some_and(|node| heirs.covers(node));
        let counts_at = |offset: i64| {
            let is_there =
                move |&member: &i64| self.buffers.with_member_at(cells, (pointer, offset), member) == Some(Buffer::Vec);
            [CAPACITY, POSITION].into_iter().filter(is_there)
        };
        (cells.pointer_cells(pointer, bytes).into_iter().any(leads_there) || counts_at(0).next().is_some())
            .then_some(())?;
        let open = cells.behind(pointer, None);
        let repeats = open.period != 0 && bytes.is_none_or(|bytes| bytes > LONGEST_LISTED.max(open.period));
        let layout = if repeats { open.clone() } else { cells.behind(pointer, bytes) };
        let link = |first: i64, is_vector: bool, field: Field| {
            let cell = cells.pointer_cell_at(pointer, first).filter(|&cell| leads_there(cell))?;
            Some((first, self.link(cell, is_vector, field)))
        };
        let mut links: Vec<(i64, Link)> = Vec::new();
        for entry @ (offset, field) in layout.fields() {
            let offset = offset as i64;
            if may_be_address(&entry) {
                let member = self.vectors.member_at(cells, pointer, offset);
                links.extend(link(offset - 8 * member.unwrap_or(0) as i64, member.is_some(), field));
            }
            links.extend(counts_at(offset).filter_map(|member| link(offset - member, false, field)));
        }
        links.dedup();
        (!links.is_empty()).then_some(Event::Write { links, period: open.period, repeats })
    }

    fn link(&self, cell: CellId, is_vector: bool, field: Field) -> Link {
        Link { cell, is_vector, is_counted: self.buffers.is_vec(cell), is_union: field.is_union() }
    }

    /// The first argument whose blocks may be replaced.
    pub fn replaced_argument(&self) -> Option<usize> {
        let writes = self.heirs.events.iter().filter(|(_, event)| matches!(event, Event::Write { .. }));
        let objects = writes.flat_map(|(&write, _)| self.origins.of(self.written_range(write).0));
        let argument = |&object: &ObjectId| match self.origins.objects[object] {
            Object::Argument(index) | Object::Beyond(index) if self.is_callers(object) => Some(index),
            _ => None,
        };
        objects.filter_map(argument).min()
    }

    /// Whether more than a guess at the target of a call shows that it is a vector's.
    pub fn is_surely_vector(&self, link: Link) -> bool {
        link.is_vector && self.vectors.provers(link.cell).any(|function| self.is_certain[function.0])
    }

    /// What a link leads to, and the links in there.
    pub fn inherited_through(&self, link: Link) -> (Layout, Vec<(u64, Link)>) {
        let cells = &self.cells;
        let possible = cells.target(link.cell).and_then(|node| self.possible_floats(node));
        let layout = possible.unwrap_or_else(|| cells.behind_cell(link.cell));
        let at = |offset: u64| cells.pointer_cell_behind(link.cell, offset as i64);
        let begins_vector = |offset: u64| self.vectors.has([0, 8, 16].map(|within| at(offset + within)));
        let inner = |(offset, field): (u64, Field)| {
            let cell = at(offset).filter(|&cell| cells.target(cell).is_some_and(|node| self.heirs.covers(node)))?;
            Some((offset, self.link(cell, begins_vector(offset), field)))
        };
        let links = layout.fields().filter(may_be_address).filter_map(inner).collect();
        (layout, links)
    }
}
