//! Finds Rust's growing buffers: a capacity, a pointer, and then the length of a `Vec` or the head of a `VecDeque`.
//!
//! A `Vec` compares its length with its capacity or takes it from that, or has no fourth word. A `VecDeque` takes its
//! capacity from an index. The size of the elements is what the capacity or the length is multiplied by.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cells::{CellId, Cells, NodeId};
use super::induction::gep_offset;
use super::program::Program;
use super::vectors::loads_in;
use crate::llvm::{Op, Value};
use crate::prepare::NEW_BUFFER;

/// The distances of the words from the pointer.
pub(crate) const CAPACITY: i64 = -8;
pub(crate) const POSITION: i64 = 8;
const RING_LENGTH: i64 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Buffer {
    /// Only its capacity is known.
    Raw,
    /// With the size of its elements.
    Vec(u64),
    Ring,
}

#[derive(Default)]
pub(crate) struct Buffers {
    /// By the cell of the pointer.
    kinds: FxHashMap<CellId, Buffer>,
}

impl Buffers {
    pub fn new(program: &Program<'_>, cells: &Cells) -> Buffers {
        if !program.module.producers().iter().any(|name| name.contains("rustc")) {
            return Buffers::default();
        }
        let mut proofs = Proofs::default();
        program.instructions().for_each(|instruction| proofs.visit(program, cells, instruction));
        let kind = |cell: CellId| match proofs.elements.get(&cell) {
            Some(&Some(bytes)) if proofs.counted.contains(&cell) || !proofs.long.contains(&cell) => Buffer::Vec(bytes),
            _ => Buffer::Raw,
        };
        let rings = proofs.rings.iter().map(|&cell| (cell, Buffer::Ring));
        Buffers { kinds: proofs.grown.iter().map(|&cell| (cell, kind(cell))).chain(rings).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.kinds.is_empty()
    }

    /// The buffer whose `member` lies `offset` bytes past an address.
    pub fn with_member_at(&self, cells: &Cells, (pointer, offset): (Value, i64), member: i64) -> Option<Buffer> {
        self.kinds.get(&owner(cells, (pointer, offset), member)?).copied()
    }

    /// The size of the elements, if the cell is the pointer of a `Vec`.
    pub fn element(&self, cell: CellId) -> Option<u64> {
        if let Some(&Buffer::Vec(bytes)) = self.kinds.get(&cell) { Some(bytes) } else { None }
    }

    pub fn is_of_vec(&self, cells: &Cells, node: NodeId) -> bool {
        self.kinds.keys().any(|&cell| self.element(cell).is_some() && cells.target(cell) == Some(node))
    }
}

/// The pointer of which an integer would be that member.
fn owner(cells: &Cells, (pointer, offset): (Value, i64), member: i64) -> Option<CellId> {
    cells.pointer_cell_at(pointer, offset - member).filter(|_| cells.pointer_cell_at(pointer, offset).is_none())
}

#[derive(Default)]
struct Proofs {
    grown: FxHashSet<CellId>,
    counted: FxHashSet<CellId>,
    rings: FxHashSet<CellId>,
    /// Those with an integer where a `VecDeque` has its length.
    long: FxHashSet<CellId>,
    /// None where there are several sizes.
    elements: FxHashMap<CellId, Option<u64>>,
}

/// The pointers whose `member` a value may be.
fn owners(cells: &Cells, value: Value, member: i64) -> Vec<CellId> {
    loads_in(value, false).into_iter().filter_map(|place| owner(cells, place, member)).collect()
}

impl Proofs {
    fn visit(&mut self, program: &Program<'_>, cells: &Cells, instruction: Value) {
        let side = |index: usize| instruction.operand(index);
        let shared_owner = |capacity: Value, position: Value| {
            owners(cells, capacity, CAPACITY).into_iter().find(|it| owners(cells, position, POSITION).contains(it))
        };
        match instruction.op() {
            Some(Op::Store) if instruction.metadata(NEW_BUFFER).is_some() => {
                self.grown.extend(cells.pointer_cell_at(side(1), 0));
            }
            Some(op @ (Op::Load | Op::Store)) => {
                let (value, pointer) = if op == Op::Load { (instruction, side(0)) } else { (side(0), side(1)) };
                let is_integer = value.ty().scalar().int_bits() == Some(64);
                let words = (0..program.module.store_size(value.ty()) as i64).step_by(8).filter(|_| is_integer);
                self.long.extend(words.filter_map(|offset| owner(cells, (pointer, offset), RING_LENGTH)));
            }
            Some(Op::ICmp) if side(0).ty().int_bits() == Some(64) => {
                self.counted.extend(shared_owner(side(0), side(1)).or_else(|| shared_owner(side(1), side(0))));
            }
            Some(Op::Sub) => {
                self.counted.extend(shared_owner(side(0), side(1)));
                let terms = side(0).operands().filter(|_| side(0).is(Op::Add)).chain([side(0)]);
                self.rings.extend(terms.filter_map(|term| shared_owner(side(1), term)));
            }
            Some(Op::Shl | Op::Mul) => {
                let (capacity, bytes) = scaled(instruction);
                owners(cells, capacity, CAPACITY).into_iter().for_each(|cell| self.note_size(cell, bytes));
            }
            Some(Op::Gep) => {
                let blocks =
                    || loads_in(side(0), false).into_iter().map(|(at, within)| cells.pointer_cell_at(at, within));
                for (index, size) in gep_offset(program.module, instruction).1 {
                    let (length, factor) = scaled(index);
                    let mut indexed = owners(cells, length, POSITION);
                    indexed.retain(|&cell| blocks().any(|block| block == Some(cell)));
                    indexed.into_iter().for_each(|cell| self.note_size(cell, size.saturating_mul(factor)));
                }
            }
            _ => {}
        }
    }

    /// A capacity is doubled too, but such small elements hold no floats.
    fn note_size(&mut self, cell: CellId, bytes: u64) {
        if bytes >= 4 {
            let known = self.elements.entry(cell).or_insert(Some(bytes));
            *known = known.filter(|&known| known == bytes);
        }
    }
}

/// Reads a value as another times a constant.
fn scaled(value: Value) -> (Value, u64) {
    match value.op() {
        Some(Op::Shl) if let Some(by @ 0..32) = value.operand(1).as_int() => (value.operand(0), 1 << by),
        Some(Op::Mul) if let Some(by @ 0..) = value.operand(1).as_int() => (value.operand(0), by as u64),
        _ => (value, 1),
    }
}
