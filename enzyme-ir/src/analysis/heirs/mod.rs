//! The caller's blocks that reverse mode may free and replace, as `y = f(x)` does with a vector's.
//!
//! Their seeds go to the blocks that take their places, which the [run time](crate::runtime::heirs) finds from a log
//! of allocations, frees and overwritten pointers. This says what to log. Places are matched by offset, so the nodes
//! of lists and trees and the chunks of a deque, whose order is not in their offsets, have no heirs.

mod inputs;

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::inputs::Inputs;
use super::Analysis;
use super::cells::{CellId, Layout, Mix, NodeId};
use super::externals::{ALLOCATOR, External};
use super::origins::{Object, ObjectId};
use super::vectors::sources;
use crate::llvm::{Function, Op, Place, Value};
use crate::prepare::is_from_flang;
use crate::request::Mode;

/// A write of more bytes than this is logged by the period of its type.
const LONGEST_LISTED: u64 = 256;

/// A kind of pointer to such a block.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Link {
    pub cell: CellId,
    /// Whether it is the first of a [vector](super::vectors)'s.
    pub is_vector: bool,
}

pub(crate) enum Event {
    Birth,
    /// With the operand that gives the size, and whether the heir may be larger.
    Death {
        free: Function,
        size: Option<usize>,
        may_grow: bool,
    },
    /// A load of the address in a Fortran descriptor.
    Description,
    /// The links by their offsets from the destination, the distance at which those repeat, and whether the write
    /// may cover several periods.
    Write {
        links: Vec<(i64, Link)>,
        period: u64,
        repeats: bool,
    },
}

#[derive(Default)]
pub(crate) struct Heirs {
    nodes: FxHashSet<NodeId>,
    pub events: FxHashMap<Value, Event>,
    /// The frees whose blocks are taken to be full, though they may have spare bytes.
    pub padded: FxHashSet<Value>,
    /// Those whose blocks may hang from one that has no heir.
    pub uncertain: FxHashSet<Value>,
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

/// Whether it takes a block and at most two integers, as the run time can pass.
fn is_plain_free(call: Value) -> bool {
    let rest = &call.arguments()[1..];
    call.called_function().is_some_and(|callee| callee.ty() == call.call_type())
        && rest.len() <= 2
        && rest.iter().all(|argument| argument.ty().int_bits().is_some())
}

fn has_one_type(layout: &Layout) -> bool {
    !(layout.reuses_floats || layout.is_torn || layout.is_unaligned || layout.has_union())
        && layout.runs.iter().all(|run| run.field.mix == Mix::None)
}

impl Analysis<'_> {
    pub(super) fn find_heirs(&self) -> Heirs {
        let (program, request) = (&self.program, self.request);
        // What Rust lends by `&` is never freed, and what it lends by `&mut` has a check of its own.
        let is_lent = crate::rust::fixed::is_demanded(program.top().original);
        if request.mode != Mode::Reverse || request.differentiable || program.module.is_device() || is_lent {
            return Heirs::default();
        }
        let live = || program.instructions().filter(|&instruction| program.returns_after(instruction));
        let frees: Vec<Value> = live().filter(|&call| self.frees_callers_block(call)).collect();
        let births: Vec<Value> = live().filter(|&call| self.publishes_block(call)).collect();
        let mut heirs = Heirs { nodes: self.replaced_nodes(&frees, &births), ..Heirs::default() };
        if heirs.nodes.is_empty() {
            return heirs;
        }
        let is_covered = |pointer: Value| self.cells.nodes_behind(pointer).iter().any(|&node| heirs.covers(node));
        let births = births.into_iter().filter(|&call| is_covered(call)).map(|call| (call, Event::Birth));
        let events = births.chain(self.overwritten_links(&heirs, live())).collect();
        let (covered, others): (Vec<Value>, _) = frees.into_iter().partition(|call| is_covered(call.operand(0)));
        heirs.events = events;
        let lost =
            self.cells.linked_from(others.iter().flat_map(|it| self.cells.nodes_behind(it.operand(0))).collect());
        let (inputs, lost) = (Inputs::new(self), FxHashSet::from_iter(lost));
        covered.into_iter().for_each(|call| self.add_death(&mut heirs, call, &inputs, &lost));
        let is_shared = heirs.events.keys().any(|&event| self.threads.is_parallel(program.owner(event)));
        if is_shared { Heirs::default() } else { heirs }
    }

    /// `lost` are the nodes that hang from freed blocks without heirs.
    fn add_death(&self, heirs: &mut Heirs, call: Value, inputs: &Inputs<'_, '_>, lost: &FxHashSet<NodeId>) {
        let (nodes, layout) = (self.cells.nodes_behind(call.operand(0)), self.cells.behind(call.operand(0), None));
        let (size, descriptions) = (size_operand(call), self.descriptions(call));
        let is_vector = nodes.iter().any(|&node| self.vectors.lead_into(&self.cells, node));
        let is_exact = !descriptions.is_empty() || size.is_some() && (layout.period == 0 || is_vector);
        heirs.padded.extend((!is_exact).then_some(call));
        heirs.uncertain.extend(nodes.iter().any(|node| lost.contains(node)).then_some(call));
        // Spare bytes are not risked as seeds where a workspace is only made larger, of which nothing warns.
        let may_grow = is_exact || !layout.has_float() || inputs.freed_by(call).is_some();
        heirs.events.extend(descriptions.into_iter().map(|load| (load, Event::Description)));
        heirs.events.extend(call.called_function().map(|free| (call, Event::Death { free, size, may_grow })));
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
    fn replaced_nodes(&self, frees: &[Value], births: &[Value]) -> FxHashSet<NodeId> {
        let cells = &self.cells;
        let mut nodes: FxHashSet<NodeId> = births.iter().flat_map(|&call| cells.nodes_behind(call)).collect();
        let (mut freed, mut unfit) = (FxHashMap::default(), FxHashSet::default());
        for &call in frees {
            let pointer = call.operand(0);
            let size = size_operand(call).map(|index| call.operand(index));
            for node in cells.nodes_behind(pointer).into_iter().filter(|node| nodes.contains(node)) {
                let layout = freed.entry(node).or_insert_with(|| cells.behind(pointer, None));
                let is_chunk =
                    size.and_then(Value::as_int).is_some_and(|size| (1..size).contains(&(layout.period as i64)));
                // The block begins before the place that its pointer leads to, as with the count of `new[]`.
                unfit.extend(
                    (is_chunk || !is_plain_free(call) || pointer.is(Op::Gep) || !has_one_type(layout)).then_some(node),
                );
            }
        }
        let is_odd =
            |call: &&Value| call.string_attribute(Place::Function, ALLOCATOR).is_some() || self.sides(**call).handled;
        unfit.extend(births.iter().filter(is_odd).flat_map(|&call| cells.nodes_behind(call)));
        nodes.retain(|node| {
            freed.contains_key(node) && !unfit.contains(node) && {
                let beyond = cells.linked_from(vec![*node]);
                !beyond.contains(node)
                    && beyond.iter().chain([node]).any(|it| freed.get(it).is_some_and(Layout::has_float))
            }
        });
        nodes
    }

    /// Own memory that a logged write may reach has all its writes logged, so that the first shows it to be empty.
    fn overwritten_links(&self, heirs: &Heirs, live: impl Iterator<Item = Value>) -> Vec<(Value, Event)> {
        let is_write = |it: &Value| {
            it.is(Op::Store) || matches!(self.program.external(*it), Some(External::Copy { .. } | External::Fill))
        };
        let mut writes: Vec<_> =
            live.filter(is_write).filter_map(|it| Some((it, self.write_event(heirs, it)?))).collect();
        let destination = |write: Value| self.written_range(write).0;
        let shared = writes.iter().map(|&(write, _)| destination(write)).filter(|&to| self.leads_to_caller(to));
        let reached: FxHashSet<ObjectId> = shared.flat_map(|to| self.origins.of(to)).copied().collect();
        writes.retain(|&(write, _)| self.origins.of(destination(write)).iter().any(|it| reached.contains(it)));
        writes
    }

    fn write_event(&self, heirs: &Heirs, write: Value) -> Option<Event> {
        let (cells, (pointer, bytes)) = (&self.cells, self.written_range(write));
        let leads_there = |cell: CellId| cells.target(cell).is_some_and(|node| heirs.covers(node));
        cells.pointer_cells(pointer, bytes).into_iter().any(leads_there).then_some(())?;
        let open = cells.behind(pointer, None);
        let repeats = open.period != 0 && bytes.is_none_or(|bytes| bytes > LONGEST_LISTED.max(open.period));
        let layout = if repeats { open.clone() } else { cells.behind(pointer, bytes) };
        let link = |offset: i64| {
            let member = self.vectors.member_at(cells, pointer, offset);
            let first = offset - 8 * member.unwrap_or(0) as i64;
            let cell = cells.pointer_cell_at(pointer, first).filter(|&cell| leads_there(cell))?;
            Some((first, Link { cell, is_vector: member.is_some() }))
        };
        let addresses = layout.fields().filter(|(_, field)| field.is_address() && !layout.is_collapsed);
        let mut links: Vec<(i64, Link)> = addresses.filter_map(|(offset, _)| link(offset as i64)).collect();
        links.dedup();
        (!links.is_empty()).then_some(Event::Write { links, period: open.period, repeats })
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

    /// What a link leads to, and the links in there.
    pub fn inherited_through(&self, link: Link) -> (Layout, Vec<(u64, Link)>) {
        let (cells, layout) = (&self.cells, self.cells.behind_cell(link.cell));
        let at = |offset: u64| cells.pointer_cell_behind(link.cell, offset as i64);
        let begins_vector = |offset: u64| self.vectors.has([0, 8, 16].map(|within| at(offset + within)));
        let is_in_vector = |offset: u64| [8, 16].into_iter().filter_map(|it| offset.checked_sub(it)).any(begins_vector);
        let inner = |offset: u64| {
            let cell = at(offset).filter(|&cell| cells.target(cell).is_some_and(|node| self.heirs.covers(node)))?;
            (!is_in_vector(offset)).then(|| (offset, Link { cell, is_vector: begins_vector(offset) }))
        };
        let links = layout.fields().filter(|(_, field)| field.is_address()).filter_map(|(at, _)| inner(at)).collect();
        (layout, links)
    }
}
