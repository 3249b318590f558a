//! Finds Rust's growing buffers: a capacity, a pointer, and then the length of a `Vec` or the head of a `VecDeque`.
//!
//! A `Vec` compares its length with its capacity or takes it from that, or has no fourth word. A `VecDeque` takes its
//! capacity from an index. The variants of an enum share cells, so the size of the elements is not a cell's: it
//! belongs to the code that asks whether to grow.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cells::{CellId, Cells};
use super::cfg::{BlockId, Cfg};
use super::program::{FunctionId, Program};
use super::vectors::{loads_in, sources};
use crate::llvm::{Op, Value};
use crate::prepare::NEW_CAPACITY;

/// The distances of the words from the pointer.
pub(crate) const CAPACITY: i64 = -8;
pub(crate) const POSITION: i64 = 8;
const RING_LENGTH: i64 = 16;

/// How many blocks above a growth are searched for the test that leads to it.
const FARTHEST_TEST: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Buffer {
    /// Only its capacity is known.
    Raw,
    Vec,
    Ring,
}

#[derive(Default)]
pub(crate) struct Buffers {
    /// Whether there is any Rust code, whose empty buffers have no blocks.
    pub may_dangle: bool,
    /// By the cell of the pointer.
    kinds: FxHashMap<CellId, Buffer>,
    /// Those that are given new blocks.
    grown: FxHashSet<CellId>,
    /// The pointers between a capacity and a length, if those of a `Vec` or not.
    counted: FxHashSet<CellId>,
    /// The loads of a capacity that decide whether a `Vec` grows, with the size of its elements.
    pub reservations: FxHashMap<Value, u64>,
    /// The blocks with which such growth begins.
    growths: FxHashSet<(FunctionId, BlockId)>,
}

impl Buffers {
    pub fn new(program: &Program<'_>, cells: &Cells) -> Buffers {
        let (mut found, mut proofs) = (Buffers::default(), Proofs::default());
        found.may_dangle = program.module.has_code_from("rustc");
        if !found.may_dangle {
            return found;
        }
        program.instructions().for_each(|instruction| proofs.visit(program, cells, instruction));
        found.kinds.extend(proofs.wrapped.intersection(&proofs.indexed).map(|&cell| (cell, Buffer::Ring)));
        for &(store, cell) in &proofs.growths {
            let is_vec =
                !proofs.wrapped.contains(&cell) && (proofs.counted.contains(&cell) || !proofs.long.contains(&cell));
            if *found.kinds.entry(cell).or_insert(if is_vec { Buffer::Vec } else { Buffer::Raw }) == Buffer::Vec {
                found.add_growth(program, cells, store, cell);
            }
        }
        Buffers { grown: proofs.growths.iter().map(|it| it.1).collect(), counted: proofs.counted, ..found }
    }

    /// For the store of a new capacity.
    fn add_growth(&mut self, program: &Program<'_>, cells: &Cells, store: Value, cell: CellId) {
        let Some(element) = element_size(store.operand(0)) else { return };
        let (function, mut start) = (program.owner(store), None);
        let cfg = &program[function].cfg;
        for (block, above) in dominating_edges(cfg, cfg.block_of(store)) {
            let mut loads = compared_loads(cfg.terminator(above));
            loads.retain(|load| owner(cells, (load.operand(0), 0), CAPACITY) == Some(cell));
            start = start.or((!loads.is_empty() && cfg.predecessors[block] == [above]).then_some(block));
            self.reservations.extend(loads.into_iter().map(|load| (load, element)));
        }
        self.growths.extend(start.map(|block| (function, block)));
    }

    pub fn is_empty(&self) -> bool {
        self.kinds.is_empty()
    }

    /// The buffer whose `member` lies `offset` bytes past an address.
    pub fn with_member_at(&self, cells: &Cells, place: (Value, i64), member: i64) -> Option<Buffer> {
        self.kinds.get(&owner(cells, place, member)?).copied()
    }

    pub fn is_vec(&self, cell: CellId) -> bool {
        self.kinds.get(&cell) == Some(&Buffer::Vec)
    }

    /// Whether an address is that of the capacity of a ring that may grow.
    pub fn is_of_growing_ring(&self, cells: &Cells, pointer: Value) -> bool {
        let is_one = |cell: CellId| self.kinds.get(&cell) == Some(&Buffer::Ring) && self.grown.contains(&cell);
        owner(cells, (pointer, 0), CAPACITY).is_some_and(is_one)
    }

    /// The buffer whose length a store raises by one, if it is never given a new block.
    pub fn filled_by(&self, cells: &Cells, store: Value) -> Option<CellId> {
        let length = store.is(Op::Store).then(|| store.operand(0)).filter(|_| !self.counted.is_empty())?;
        (length.is(Op::Add) && length.operand(1).as_int() == Some(1)).then_some(())?;
        owner(cells, (store.operand(1), 0), POSITION)
            .filter(|it| self.counted.contains(it) && !self.kinds.contains_key(it))
    }

    /// Whether an instruction runs only while a `Vec` grows whose elements have a known size.
    pub fn is_in_growth(&self, program: &Program<'_>, instruction: Value) -> bool {
        let function = program.owner(instruction);
        let cfg = &program[function].cfg;
        dominating_edges(cfg, cfg.block_of(instruction)).any(|(block, _)| self.growths.contains(&(function, block)))
    }
}

/// A block and those that dominate it, each with the next.
fn dominating_edges(cfg: &Cfg, block: BlockId) -> impl Iterator<Item = (BlockId, BlockId)> {
    let blocks = std::iter::successors(Some(block), |&block| Some(cfg.dominators.parent(block)));
    blocks.take_while(|&block| block != 0).take(FARTHEST_TEST).map(|block| (block, cfg.dominators.parent(block)))
}

/// The loads that a branch compares, or takes something from. A negative constant is a variant of an enum.
fn compared_loads(branch: Value) -> Vec<Value> {
    let test = branch.operands().next().filter(|test| branch.is(Op::Br) && test.is(Op::ICmp));
    let test = test.filter(|test| test.operand(1).as_int().is_none_or(|constant| constant >= 0));
    let minuend = |side: Value| if side.is(Op::Sub) { side.operand(0) } else { side };
    let sides = test.into_iter().flat_map(Value::operands).map(minuend);
    sides.flat_map(|side| sources(side, false)).filter(|it| it.is(Op::Load) && it.ty().int_bits() == Some(64)).collect()
}

/// What a new capacity is multiplied by. It may be doubled too, but such small elements hold no floats.
fn element_size(capacity: Value) -> Option<u64> {
    let factor = |user: Value| match user.op()? {
        Op::Shl => user.operand(1).as_int().filter(|by| (0..32).contains(by)).map(|by| 1 << by),
        Op::Mul => user.operand(1).as_int(),
        _ => user.calls_intrinsic("llvm.umul.with.overflow").then(|| user.operand(1).as_int())?,
    };
    let factors: Vec<i64> =
        capacity.is_local().then(|| capacity.users())?.filter_map(factor).filter(|&it| it >= 4).collect();
    factors.first().filter(|first| factors.iter().all(|other| other == *first)).map(|&bytes| bytes as u64)
}

/// The pointer of which an integer would be that member. In an array of pointers there is none.
fn owner(cells: &Cells, (pointer, offset): (Value, i64), member: i64) -> Option<CellId> {
    cells.pointer_cell_at(pointer, offset - member).filter(|&cell| cells.pointer_cell_at(pointer, offset) != Some(cell))
}

/// The pointers whose `member` a value may be.
fn owners(cells: &Cells, value: Value, member: i64) -> Vec<CellId> {
    loads_in(value, false).into_iter().filter_map(|place| owner(cells, place, member)).collect()
}

/// What the code does with the words around the pointers in some cells.
#[derive(Default)]
struct Proofs {
    /// The stores of new capacities.
    growths: Vec<(Value, CellId)>,
    counted: FxHashSet<CellId>,
    wrapped: FxHashSet<CellId>,
    indexed: FxHashSet<CellId>,
    /// Those with an integer where a `VecDeque` has its length, other than the next capacity.
    long: FxHashSet<CellId>,
}

impl Proofs {
    fn visit(&mut self, program: &Program<'_>, cells: &Cells, instruction: Value) {
        let side = |index: usize| instruction.operand(index);
        let shared_owner = |capacity: Value, position: Value| {
            owners(cells, capacity, CAPACITY).into_iter().find(|it| owners(cells, position, POSITION).contains(it))
        };
        match instruction.op() {
            Some(Op::Store) if instruction.metadata(NEW_CAPACITY).is_some() => {
                self.growths.extend(owner(cells, (side(1), 0), CAPACITY).map(|cell| (instruction, cell)));
            }
            Some(op @ (Op::Load | Op::Store)) => {
                let (value, pointer) = if op == Op::Load { (instruction, side(0)) } else { (side(0), side(1)) };
                let is_integer = value.ty().scalar().int_bits() == Some(64);
                for offset in (0..program.module.store_size(value.ty()) as i64).step_by(8).filter(|_| is_integer) {
                    let is_capacity = owner(cells, (pointer, offset), CAPACITY).is_some();
                    self.long.extend(owner(cells, (pointer, offset), RING_LENGTH).filter(|_| !is_capacity));
                }
            }
            Some(Op::ICmp) if side(0).ty().int_bits() == Some(64) => {
                self.counted.extend(shared_owner(side(0), side(1)).or_else(|| shared_owner(side(1), side(0))));
            }
            Some(Op::Sub) => {
                self.counted.extend(shared_owner(side(0), side(1)));
                let terms = side(0).operands().filter(|_| side(0).is(Op::Add)).chain([side(0)]);
                self.wrapped.extend(terms.filter_map(|term| shared_owner(side(1), term)));
            }
            Some(Op::Gep) if instruction.operands().skip(1).any(Value::is_local) => {
                let places = loads_in(side(0), false).into_iter();
                self.indexed.extend(places.filter_map(|(pointer, offset)| cells.pointer_cell_at(pointer, offset)));
            }
            _ => {}
        }
    }
}
