//! Memory cells and their types.
//!
//! A field-sensitive unification analysis groups bytes that must have the same type, and types come
//! from use: a cell holds a float if some access anywhere treats it as one. So a `memcpy` or an
//! integer move needs no type of its own. Inlining, done beforehand, gives it calling context.
//! It says what shares a type, not what overlaps: see `origins` for that.

mod build;
mod cuts;
mod describe;
mod flows;
mod graph;
mod layout;

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::graph::{CellId, NodeId};
use self::graph::{Graph, Spot, Uses, WINDOW_LIMIT};
pub(crate) use self::layout::{Field, Layout, Mix, Run};
use super::carriers::moved_operands;
use super::handles::has_integers;
use super::program::{Operation, Program};
use super::tbaa::{self, Scalar};
use crate::llvm::{Module, Op, Place, Precision, Type, TypeKind, Value};
use crate::prepare::records::Note;
use crate::request::TypeHint;

pub(crate) struct Cells {
    module: Module,
    graph: Graph,
    addresses: FxHashMap<Value, build::Address>,
    /// The bytes of carriers, and of aggregates with integers or pointers.
    contents: FxHashMap<Value, Spot>,
    /// The global variables that the program can name, directly or through initialisers.
    pub globals: Vec<Value>,
    initial_pointers: Vec<(Spot, Value)>,
    /// For a copy that stays within a record's array, what it may move and how many bytes at most.
    elements: FxHashMap<Value, (Spot, Option<u64>)>,
    pub links: Vec<Link>,
    /// Whether no `float` [has a derivative](super::widths), though `double`s share their bytes.
    pub singles_are_constant: bool,
    /// Whether any word is moved in pieces.
    pub has_cuts: bool,
}

/// A pointer in a global that may lead into another when the request begins.
pub(crate) struct Link {
    pub holder: Value,
    pub offset: i64,
    pub target: Value,
}

/// Calls `visit` with the offset and type of each scalar inside a type.
pub(crate) fn for_each_scalar(module: Module, ty: Type, offset: u64, visit: &mut impl FnMut(u64, Type)) {
    match ty.kind() {
        TypeKind::Struct | TypeKind::Array | TypeKind::Vector => {
            (0..ty.count()).for_each(|index| {
                for_each_scalar(module, ty.member(index), offset + module.offset_of(ty, index), visit)
            });
        }
        _ => visit(offset, ty),
    }
}

/// How many bytes of a copy are taken to come before its first word. LLVM copies the rest of a record after
/// a small member in one go, so a copy that does not begin at a word ends at one.
pub(crate) fn lead(copy: Value) -> u64 {
    let bytes = copy.operand(2).as_int().map(|bytes| bytes as u64);
    bytes.filter(|&bytes| bytes > 8 && alignment(copy) < 8).map_or(0, |bytes| bytes % 8)
}

pub(crate) fn alignment(copy: Value) -> u64 {
    let of = |side| copy.attribute(Place::Parameter(side), "align").and_then(|it| it.int()).unwrap_or(1);
    of(0).min(of(1))
}

fn is_c_integer(access: Value) -> bool {
    (access.is(Op::Load) || access.is(Op::Store)) && tbaa::scalar(access) == Some(Scalar::Integer)
}

/// Whether a float or a pointer is made from what was loaded as a C integer.
fn unboxes_integers(program: &Program<'_>) -> bool {
    let is_unboxing = |value: &Value| value.is(Op::IntToPtr) || value.is(Op::BitCast) && value.ty().has_float();
    let mut pending: Vec<Value> = program.instructions().filter(is_unboxing).map(|cast| cast.operand(0)).collect();
    let mut seen = FxHashSet::default();
    while let Some(value) = pending.pop() {
        if is_c_integer(value) {
            return true;
        }
        if value.is_local() && value.ty().scalar().int_bits().is_some() && seen.insert(value) {
            let body = &program[program.owner(value)];
            match (
                body.function.parameters().iter().position(|&parameter| parameter == value),
                program.operation(value),
            ) {
                (Some(index), _) => pending.extend(body.callers.iter().map(|call| call.operand(index))),
                (_, Some(Operation::Call(callee))) => pending.extend(&program[*callee].results),
                _ => pending.extend(moved_operands(value)),
            }
        }
    }
    false
}

impl Cells {
    pub fn new(program: &Program<'_>, hints: &[TypeHint], notes: &[Note]) -> Cells {
        // Taking C's integers for numbers keeps records apart, but a `uint64_t` may box a float or a pointer.
        let trusting = (!unboxes_integers(program)).then(|| build::build(program, hints, notes, true));
        // Boxing by `memcpy` leaves an access as a float that has no type of its own.
        let is_boxing = |cells: &Cells, access: Value| {
            let (value, pointer) =
                if access.is(Op::Load) { (access, access.operand(0)) } else { (access.operand(0), access.operand(1)) };
            let is_untyped = value.ty().precision().is_some()
                && value.ty().count() == 0
                && !matches!(tbaa::scalar(access), Some(Scalar::Real(_)));
            (is_untyped || is_c_integer(access) && value.is(Op::BitCast))
                && cells.behind(pointer, Some(program.module.store_size(value.ty()))).is_reused
        };
        // So does a bulk copy, into an array whose elements are then moved about, as by a radix sort.
        let moves_floats = |cells: &Cells, store: Value| {
            let is_move = store.is(Op::Store) && is_c_integer(store) && store.operand(0).is_local();
            is_move && {
                let layout = cells.behind(store.operand(1), None);
                let is_element = |run: &Run| run.field.real.is_some_and(|real| real.bytes() == layout.period);
                layout.period == program.module.store_size(store.operand(0).ty().scalar())
                    && !layout.is_collapsed
                    && layout.runs.iter().any(|run| is_element(run) && !run.field.pointer)
            }
        };
        let hides_floats = |cells: &Cells, access: Value| is_boxing(cells, access) || moves_floats(cells, access);
        let accesses = || program.instructions().filter(|access| access.is(Op::Load) || access.is(Op::Store));
        let trusting = trusting
            .filter(|cells| !(accesses().any(is_c_integer) && accesses().any(|access| hides_floats(cells, access))));
        trusting.unwrap_or_else(|| build::build(program, hints, notes, false))
    }

    /// Where a pointer, or an integer that is used as one, leads.
    fn spot(&self, pointer: Value) -> Option<Spot> {
        match self.addresses.get(&pointer.unaliased()) {
            Some(address) => Some(address.spot),
            None => self.graph.target(self.graph.cells_between(*self.contents.get(&pointer)?, 0, 1).first()?.1),
        }
    }

    /// What lies behind a pointer: in `bytes` bytes, or in a range whose length is not known.
    pub fn behind(&self, pointer: Value, bytes: Option<u64>) -> Layout {
        self.spot(pointer).map_or_else(Layout::default, |spot| self.behind_spot(spot, bytes))
    }

    fn behind_spot(&self, spot: Spot, bytes: Option<u64>) -> Layout {
        let is_listed = |&bytes: &u64| bytes <= WINDOW_LIMIT || bytes < 1 << 40 && self.graph.period(spot) == 0;
        self.settled(describe::memory(&self.graph, spot, bytes.filter(is_listed)))
    }

    /// What a copy writes. A period shorter than its alignment leaves no gap to show that nothing is known.
    pub fn copied_by(&self, copy: Value) -> Layout {
        let bytes = copy.operand(2).as_int().map(|bytes| bytes as u64);
        let mut layout = match self.elements.get(&copy) {
            Some(&(array, most)) => self.behind_spot(array, most.or(bytes)),
            None => self.behind(copy.operand(0), bytes),
        };
        if layout.runs.is_empty() && (1..8).contains(&layout.period) && alignment(copy) >= 4 {
            layout.longest_gap = u64::MAX;
        }
        layout
    }

    /// Whether a copy is known to stay within an array of a record.
    pub fn is_confined(&self, copy: Value) -> bool {
        self.elements.get(&copy).is_some_and(|&(view, _)| self.graph.head(view) != self.graph.resolve(view).node)
    }

    /// The cells of the pointers that a copy may write.
    pub fn pointers_copied_by(&self, copy: Value) -> Vec<CellId> {
        let bytes = copy.operand(2).as_int().map(|bytes| bytes as u64);
        match self.elements.get(&copy) {
            Some(&(array, most)) => self.pointer_cells_at(
                array,
                most.map_or_else(|| describe::open_length(&self.graph, array), |it| it as i64),
            ),
            None => self.pointer_cells(copy.operand(0), bytes),
        }
    }

    /// Where only `double`s have adjoints, two that meet are of a `double`.
    fn settled(&self, mut layout: Layout) -> Layout {
        let doubtful =
            layout.runs.iter_mut().filter(|run| self.singles_are_constant && run.field.mix == Mix::BothHalves);
        doubtful.for_each(|run| run.field.mix = Mix::LowHalf);
        layout
    }

    pub fn holds_singles(&self, node: NodeId) -> bool {
        self.graph.cells_of_kin(node).any(|cell| self.graph.uses(cell).meets(Uses::real(Precision::Single)))
    }

    /// Whether the analysis has lost track of where words begin behind a pointer.
    pub fn is_collapsed(&self, pointer: Value) -> bool {
        self.spot(pointer).is_some_and(|spot| self.graph.is_collapsed(spot))
    }

    /// What a value's own bytes hold.
    pub fn of_value(&self, value: Value) -> Layout {
        match self.contents.get(&value) {
            Some(&spot) => self.settled(describe::value(&self.graph, spot, self.module, value.ty())),
            None => describe::of_type(self.module, value.ty()),
        }
    }

    /// What a type says by itself.
    pub fn typed(&self, ty: Type) -> Layout {
        describe::of_type(self.module, ty)
    }

    /// Whether the value has integers that may be the bits of something else.
    pub fn is_carrier(&self, value: Value) -> bool {
        self.contents.contains_key(&value) && has_integers(value.ty())
    }

    /// The cells that may hold pointers, in a range as for [`behind`](Self::behind).
    pub fn pointer_cells(&self, pointer: Value, bytes: Option<u64>) -> Vec<CellId> {
        self.spot(pointer).map_or_else(Vec::new, |spot| {
            let length = bytes
                .filter(|&bytes| bytes <= WINDOW_LIMIT)
                .map_or_else(|| describe::open_length(&self.graph, spot), |bytes| bytes as i64);
            self.pointer_cells_at(spot, length)
        })
    }

    /// The one that begins `offset` bytes past a pointer.
    pub fn pointer_cell_at(&self, pointer: Value, offset: i64) -> Option<CellId> {
        self.pointer_cells_at(self.spot(pointer)?.plus(offset), 1).first().copied()
    }

    /// The same past a pointer that lies in a cell.
    pub fn pointer_cell_behind(&self, cell: CellId, offset: i64) -> Option<CellId> {
        self.pointer_cells_at(self.graph.target(cell)?.plus(offset), 1).first().copied()
    }

    /// All that lies behind such a pointer.
    pub fn behind_cell(&self, cell: CellId) -> Layout {
        self.graph.target(cell).map_or_else(Layout::default, |spot| describe::memory(&self.graph, spot, None))
    }

    /// The node that a pointer in the cell leads into.
    pub fn target(&self, cell: CellId) -> Option<NodeId> {
        self.graph.target(cell).map(|target| self.graph.head(target))
    }

    /// Whether no float and no pointer is known anywhere in the memory that a pointer leads into.
    pub fn has_only_integers(&self, pointer: Value) -> bool {
        let mut cells = self.nodes_behind(pointer).into_iter().flat_map(|node| self.graph.cells_of_kin(node));
        cells.all(|cell| {
            !self.graph.uses(cell).meets(Uses::POINTER) && self.graph.uses(cell).precisions().next().is_none()
        })
    }

    /// Whether some cell of the node is a float, or none has a type.
    pub fn may_hold_floats(&self, node: NodeId) -> bool {
        let uses = self.uses_of(node);
        uses.is_empty() || uses.precisions().next().is_some()
    }

    /// Whether its bytes are at most copied.
    pub fn is_unused(&self, node: NodeId) -> bool {
        self.uses_of(node).is_empty()
    }

    fn uses_of(&self, node: NodeId) -> Uses {
        self.graph.cells_of_kin(node).fold(Uses::default(), |all, cell| all | self.graph.uses(cell))
    }

    /// The cells of a carrier or an aggregate that may hold pointers.
    pub fn pointer_cells_of_value(&self, value: Value) -> Vec<CellId> {
        let bytes = self.module.store_size(value.ty()) as i64;
        let mut cells = self.contents.get(&value).map_or_else(Vec::new, |&spot| self.pointer_cells_at(spot, bytes));
        let is_piece = |uses: Uses| {
            uses.meets(Uses::CUT | Uses::IN_POINTER) || bytes == 4 && uses.meets(Uses::SPLIT | Uses::HIGH_POINTER)
        };
        cells.retain(|&cell| bytes >= 8 || is_piece(self.graph.uses(cell)));
        cells
    }

    fn pointer_cells_at(&self, spot: Spot, bytes: i64) -> Vec<CellId> {
        self.cells_at(spot, bytes, Uses::POINTER | Uses::HIGH_POINTER | Uses::IN_POINTER)
    }

    fn cells_at(&self, spot: Spot, bytes: i64, uses: Uses) -> Vec<CellId> {
        let cells = self.graph.cells_between(spot, 0, bytes).into_iter().map(|(_, cell)| self.graph.class(cell));
        let mut found: Vec<CellId> = cells.filter(|&cell| self.graph.uses(cell).meets(uses)).collect();
        found.dedup();
        found
    }

    /// The cells that hold an address from the start, with that constant.
    pub fn initial_pointers(&self) -> impl Iterator<Item = (CellId, Value)> {
        self.initial_pointers
            .iter()
            .flat_map(|&(spot, address)| self.pointer_cells_at(spot, 1).into_iter().map(move |cell| (cell, address)))
    }

    fn cells_where(&self, test: impl Fn(Uses) -> bool) -> impl Iterator<Item = CellId> {
        (0..self.counts().1).filter(move |&cell| self.graph.class(cell) == cell && test(self.graph.uses(cell)))
    }

    /// The cells that are used as both a pointer and a float, or in pieces.
    pub fn unions(&self) -> impl Iterator<Item = CellId> {
        let is_union = |uses: Uses| {
            uses.meets(Uses::POINTER) && (uses.precisions().next().is_some() || uses.meets(Uses::SPLIT | Uses::CUT))
        };
        self.cells_where(is_union)
    }

    /// The cells that are used as both a `float` and part of a pointer.
    pub fn singles_in_addresses(&self) -> impl Iterator<Item = CellId> {
        let is_both = |uses: Uses| {
            uses.meets(Uses::real(Precision::Single))
                && uses.meets(Uses::POINTER | Uses::HIGH_POINTER | Uses::IN_POINTER)
        };
        self.cells_where(is_both)
    }

    /// The cells that are used as both a `float` and a `double`.
    pub fn mixed_widths(&self) -> impl Iterator<Item = CellId> {
        let both = Uses::real(Precision::Single) | Uses::real(Precision::Double);
        self.cells_where(move |uses| both.is_within(uses))
    }

    /// Whether a carrier begins with the second half of a `double`, and is never used as anything else.
    pub fn is_only_high_half(&self, value: Value) -> bool {
        self.contents.get(&value).is_some_and(|&spot| self.graph.uses_at(spot) == Uses::HIGH_DOUBLE)
    }

    /// The cells that may hold such floats: in `bytes` bytes behind a pointer, or else in a carrier.
    pub fn float_cells(&self, value: Value, bytes: Option<u64>, precision: Precision) -> Vec<CellId> {
        let spot = if bytes.is_some() { self.spot(value) } else { self.contents.get(&value).copied() };
        let bytes = bytes.unwrap_or_else(|| self.module.store_size(value.ty())) as i64;
        spot.map_or_else(Vec::new, |spot| self.cells_at(spot, bytes, Uses::real(precision)))
    }

    /// The numbers of nodes and of cells.
    pub fn counts(&self) -> (usize, usize) {
        self.graph.counts()
    }

    /// The nodes that the pointers in a value lead into.
    pub fn nodes_behind(&self, value: Value) -> Vec<NodeId> {
        match self.addresses.get(&value.unaliased()) {
            Some(_) if build::is_narrow_choice(value) => {
                moved_operands(value).into_iter().flat_map(|arm| self.nodes_behind(arm)).collect()
            }
            Some(address) => vec![self.graph.head(address.spot)],
            None => self.pointer_cells_of_value(value).into_iter().filter_map(|cell| self.target(cell)).collect(),
        }
    }

    /// The nodes that can be reached from a value's through one pointer or more.
    pub fn nodes_beyond(&self, value: Value) -> Vec<NodeId> {
        self.linked_from(self.nodes_behind(value))
    }

    /// The same from the pointers in unions.
    pub fn nodes_beyond_unions(&self) -> FxHashSet<NodeId> {
        let targets: Vec<NodeId> = self.unions().filter_map(|cell| self.target(cell)).collect();
        self.linked_from(targets.clone()).into_iter().chain(targets).collect()
    }

    /// The nodes that can be reached from these through one pointer or more.
    pub fn linked_from(&self, mut pending: Vec<NodeId>) -> Vec<NodeId> {
        let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
        while let Some(node) = pending.pop() {
            for target in self.links(node).filter_map(|(_, target)| target).filter(|&target| seen.insert(target)) {
                found.push(target);
                pending.push(target);
            }
        }
        found
    }

    /// The pointer cells of a node, each with the node that it leads into.
    pub fn links(&self, node: NodeId) -> impl Iterator<Item = (CellId, Option<NodeId>)> {
        let pointers = self.graph.cells_of_kin(node).filter(|&cell| self.graph.uses(cell).meets(Uses::POINTER));
        pointers.map(|cell| (cell, self.target(cell)))
    }
}
