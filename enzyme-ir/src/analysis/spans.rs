//! Neighbouring reads that each take part of a word, where the word's adjoint may not be zero.
//!
//! Pieces of adjoints cannot be added. So such reads are [given a private copy](crate::prepare::Prepared::read_from_copies)
//! of their bytes, in whose shadow the pieces meet before the word is added as a whole.

use super::Analysis;
use super::addresses::Linear;
use super::cells::Layout;
use super::externals::External;
use crate::llvm::{Op, Value};
use crate::request::Mode;

/// How many instructions may lie between the first read and the last.
const NEAR: usize = 48;

/// A load, or a copy with the place of its source among its operands.
#[derive(Clone, Copy)]
pub(crate) struct Read {
    pub instruction: Value,
    pub operand: usize,
    /// From the address of the span's first read.
    pub offset: i64,
    pub bytes: i64,
}

impl Read {
    pub fn address(self) -> Value {
        self.instruction.operand(self.operand)
    }
}

fn has_piece(layout: &Layout) -> bool {
    layout.fields().any(|(_, field)| field.real.is_some() && field.is_part_of_word())
}

impl Analysis<'_> {
    /// Each list is in the order of the program, and leaves no gap.
    pub fn spans(&self) -> Vec<Vec<Read>> {
        let (mut spans, mut taken): (Vec<Vec<Read>>, _) = (Vec::new(), rustc_hash::FxHashSet::default());
        if self.request.mode != Mode::Reverse || !self.cells.has_cuts || self.handles.are_used() {
            return spans;
        }
        for first in self.program.instructions() {
            let span = self.piece_read(first).filter(|_| !taken.contains(&first)).map(|read| self.span_from(read));
            let mut span = span.unwrap_or_default();
            span.retain(|read| !taken.contains(&read.instruction));
            if span.len() > 1 && is_contiguous(&span) {
                taken.extend(span.iter().map(|read| read.instruction));
                spans.push(span);
            }
        }
        spans
    }

    fn piece_read(&self, instruction: Value) -> Option<Read> {
        let read = |operand, bytes| Read { instruction, operand, offset: 0, bytes };
        if instruction.is(Op::Load) {
            let is_piece =
                instruction.is_plain_access() && self.is_active(instruction) && self.cells.is_carrier(instruction);
            let bytes = self.program.module.store_size(instruction.ty()) as i64;
            return (is_piece && has_piece(&self.cells.of_value(instruction))).then(|| read(0, bytes));
        }
        matches!(self.program.external(instruction)?, External::Copy { .. }).then_some(())?;
        let bytes = instruction.operand(2).as_int().filter(|bytes| (1..=1024).contains(bytes))?;
        (self.leads_to_active(instruction.operand(1)) && has_piece(&self.written_layout(instruction).1))
            .then(|| read(1, bytes))
    }

    fn span_from(&self, first: Read) -> Vec<Read> {
        let address = |read: Read| Linear::new(read.address(), &|_| None);
        let (start, objects, mut span) = (address(first), self.origins.of(first.address()), vec![first]);
        let overwrites = |instruction: Value| {
            let meets = |pointer: &Value| self.origins.of(*pointer).iter().any(|object| objects.contains(object));
            instruction.is_call() && self.program.external(instruction).is_none()
                || self.program.written_pointers(instruction).iter().any(meets)
        };
        let mut last = first.instruction;
        for next in std::iter::successors(last.next(), |it| it.next()).take(NEAR) {
            if overwrites(std::mem::replace(&mut last, next)) {
                break;
            }
            let read =
                self.piece_read(next).and_then(|read| Some(Read { offset: address(read).minus(&start)?, ..read }));
            let touches = |read: &Read| {
                span.iter().any(|it| read.offset == it.offset + it.bytes || it.offset == read.offset + read.bytes)
            };
            span.extend(read.filter(touches));
        }
        span
    }
}

fn is_contiguous(span: &[Read]) -> bool {
    let mut sorted = span.to_vec();
    sorted.sort_by_key(|read| read.offset);
    sorted.windows(2).all(|pair| pair[0].offset + pair[0].bytes == pair[1].offset)
}
