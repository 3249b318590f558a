//! Finds C++'s vectors: three pointers in a row, to a block, to the end of its elements, and to its own end.
//!
//! The proof is a sized `delete` of the first, whose size is the distance to the third, or to the second where the two are equal.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cells::{CellId, Cells, NodeId};
use super::externals::External;
use super::program::{FunctionId, Program};
use crate::llvm::{Op, Value};

/// The numbers of a vector's second and third pointers.
pub(crate) const END: usize = 1;
pub(crate) const CAPACITY: usize = 2;

pub(crate) struct Vectors {
    /// The cells of each kind of vector.
    kinds: FxHashSet<[CellId; 3]>,
    /// The functions that hold the proofs, by the first of the cells.
    proofs: FxHashMap<CellId, Vec<FunctionId>>,
}

impl Vectors {
    pub fn new(program: &Program<'_>, cells: &Cells) -> Vectors {
        let mut found = Vectors { kinds: FxHashSet::default(), proofs: FxHashMap::default() };
        let is_delete = |call: &Value| {
            program.external(*call) == Some(External::Free)
                && call.called_function().is_some_and(|callee| callee.name().starts_with("_ZdlPvm"))
        };
        for call in program.instructions().filter(is_delete) {
            let ends = loads_in(call.operand(1), true).into_iter();
            let measured: Vec<_> =
                ends.flat_map(|end| [END, CAPACITY].map(|member| triple(cells, end, member))).collect();
            let freed = loads_in(call.operand(0), false).into_iter().filter_map(|it| triple(cells, it, 0));
            for kind in freed.filter(|&kind| measured.contains(&Some(kind))) {
                found.kinds.insert(kind);
                found.proofs.entry(kind[0]).or_default().push(program.owner(call));
            }
        }
        found
    }

    pub fn provers(&self, first: CellId) -> impl Iterator<Item = FunctionId> {
        self.proofs.get(&first).into_iter().flatten().copied()
    }

    pub fn is_empty(&self) -> bool {
        self.kinds.is_empty()
    }

    /// Which of a vector's three pointers lies `offset` bytes past an address, if any.
    pub fn member_at(&self, cells: &Cells, pointer: Value, offset: i64) -> Option<usize> {
        (0..=CAPACITY).find(|&it| triple(cells, (pointer, offset), it).is_some_and(|kind| self.kinds.contains(&kind)))
    }

    pub fn lead_into(&self, cells: &Cells, node: NodeId) -> bool {
        self.kinds.iter().any(|kind| cells.target(kind[0]) == Some(node))
    }

    /// Whether these cells, in this order, are a vector's.
    pub fn has(&self, cells: [Option<CellId>; 3]) -> bool {
        matches!(cells, [Some(a), Some(b), Some(c)] if self.kinds.contains(&[a, b, c]))
    }
}

/// The three cells among which a place is number `member`, if they lead into one node. Neighbours may be one cell.
fn triple(cells: &Cells, (pointer, offset): (Value, i64), member: usize) -> Option<[CellId; 3]> {
    let [a, b, c] = [0, 1, 2].map(|index| cells.pointer_cell_at(pointer, offset + 8 * (index - member as i64)));
    let (a, b, c) = (a?, b?, c?);
    let are_alike = cells.target(a) == cells.target(b) && cells.target(a) == cells.target(c);
    (are_alike && a != c).then_some([a, b, c])
}

/// The places from which a value may have been loaded, or with `is_computed` its operands too.
pub(crate) fn loads_in(value: Value, is_computed: bool) -> Vec<(Value, i64)> {
    let place = |value: Value| match value.op()? {
        Op::Load => Some((value.operand(0), 0)),
        Op::ExtractElement if value.operand(0).is(Op::Load) => {
            Some((value.operand(0).operand(0), 8 * value.operand(1).as_int()?))
        }
        _ => None,
    };
    sources(value, is_computed).into_iter().filter_map(place).collect()
}

/// A value, and the nearest of those that it is chosen or computed from.
pub(crate) fn sources(value: Value, is_computed: bool) -> Vec<Value> {
    const MOST: usize = 64;
    let (mut found, mut next) = (vec![value], 0);
    while let Some(&value) = found.get(next).filter(|_| found.len() < MOST) {
        let passes = match value.op() {
            Some(Op::Phi | Op::Select | Op::IntToPtr | Op::PtrToInt | Op::Freeze) => true,
            Some(Op::Sub | Op::Mul | Op::Shl | Op::AShr | Op::SDiv | Op::And) => is_computed,
            _ => false,
        };
        for operand in value.operands().filter(|_| passes).take(MOST) {
            found.extend((!found.contains(&operand)).then_some(operand));
        }
        next += 1;
    }
    found
}
