//! Vectors and matrices in memory. Every matrix is column-major here: a row-major one is the
//! transpose of what is stored.

use super::code::{Bit, Code, Int, NO, YES};
use super::{Field, Symmetry};
use crate::rule::Value;

/// More diagonals than any matrix has.
pub(super) const ALL: Int = Int::Known(1 << 48);

/// Entries at equal distances.
#[derive(Clone, Copy)]
pub(super) struct Run {
    /// The address of entry 0, which is the highest one if `step` is negative.
    pub first: Value,
    pub length: Int,
    pub step: Int,
    pub field: Field,
    pub conjugated: Bit,
    /// Whether imaginary parts count as zero.
    pub real_only: bool,
}

/// Where entry (i, j) lies, counted in entries from the base.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Storage {
    /// One column, at `i * lead`.
    Vector,
    /// At `i + j * lead`.
    Full,
    /// At `above + i - j + j * lead`.
    Band { below: Int, above: Int },
    /// Column after column of one triangle.
    Packed { upper: Bit },
}

/// What the entries outside the stored diagonals are.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// Every entry that the storage has room for counts.
    General,
    /// Zeros, in no pattern that a kernel knows.
    Region,
    /// Zeros, but ones on the diagonal if `unit`. If `strict`, the diagonal is zero.
    Triangle {
        upper: Bit,
        unit: Bit,
        strict: Bit,
    },
    Mirrored {
        upper: Bit,
        symmetry: Symmetry,
    },
}

/// A vector or matrix. All fields but the last two describe it as it is stored.
#[derive(Clone, Copy)]
pub(super) struct View {
    pub base: Value,
    pub rows: Int,
    pub columns: Int,
    pub lead: Int,
    pub storage: Storage,
    pub form: Form,
    /// Entry (i, j) is touched only if `-above <= i - j <= below`.
    pub below: Int,
    pub above: Int,
    pub real_only: bool,
    pub transposed: Bit,
    pub conjugated: Bit,
}

impl Run {
    pub fn address(self, c: &Code, index: Int) -> Value {
        c.element(&self.field.part(), self.first, c.mul(c.mul(index, self.step), self.field.parts()))
    }

    /// The pointer that BLAS expects.
    pub fn lowest(self, c: &Code) -> Value {
        match c.less(self.step, 0) {
            NO => self.first,
            descends => self.address(c, c.pick(descends, c.max(c.sub(self.length, 1), 0), 0)),
        }
    }

    pub fn part(self, c: &Code, start: Int, length: Int) -> Run {
        Run { first: self.address(c, start), length, ..self }
    }

    pub fn conj_if(self, c: &Code, condition: Bit) -> Run {
        if self.field.is_complex() { Run { conjugated: c.xor(self.conjugated, condition), ..self } } else { self }
    }

    /// The entries as they are stored.
    pub fn raw(self) -> Run {
        Run { conjugated: NO, ..self }
    }

    /// The stored imaginary parts of complex entries.
    pub fn imaginary(self, c: &Code) -> Run {
        let first = c.element(&self.field.part(), self.first, 1.into());
        Run { first, step: c.mul(self.step, 2), field: self.field.real(), conjugated: NO, real_only: false, ..self }
    }

    /// As a vector.
    pub fn view(self) -> View {
        View { conjugated: self.conjugated, ..View::vector(self.first, self.length, self.step) }
    }

    /// As a matrix of one column. The step must be 1.
    pub fn matrix(self, c: &Code) -> View {
        View { conjugated: self.conjugated, ..View::full(self.first, self.length, 1.into(), c.max(self.length, 1)) }
    }
}

impl View {
    pub fn full(base: Value, rows: Int, columns: Int, lead: Int) -> View {
        let (storage, form) = (Storage::Full, Form::General);
        View {
            base,
            rows,
            columns,
            lead,
            storage,
            form,
            below: ALL,
            above: ALL,
            real_only: false,
            transposed: NO,
            conjugated: NO,
        }
    }

    pub fn vector(first: Value, length: Int, step: Int) -> View {
        View { storage: Storage::Vector, ..View::full(first, length, 1.into(), step) }
    }

    pub fn is_vector(self) -> bool {
        self.storage == Storage::Vector
    }

    /// Whether it is a matrix with every entry stored.
    pub fn is_plain(self) -> bool {
        self.storage == Storage::Full && self.form == Form::General
    }

    pub fn is_dense(self) -> bool {
        self.is_vector() || self.is_plain()
    }

    /// The rows and columns after transposition.
    pub fn shape(self, c: &Code) -> (Int, Int) {
        (c.pick(self.transposed, self.columns, self.rows), c.pick(self.transposed, self.rows, self.columns))
    }

    pub fn transpose_if(self, c: &Code, condition: Bit) -> View {
        View { transposed: c.xor(self.transposed, condition), ..self }
    }

    pub fn t(self, c: &Code) -> View {
        self.transpose_if(c, YES)
    }

    pub fn conj_if(self, c: &Code, condition: Bit) -> View {
        if c.field.is_complex() { View { conjugated: c.xor(self.conjugated, condition), ..self } } else { self }
    }

    /// How it looks in an equation that is transposed and conjugated until `target` is as stored.
    pub fn relative_to(self, c: &Code, target: View) -> View {
        self.transpose_if(c, target.transposed).conj_if(c, target.conjugated)
    }

    /// The entries as they are stored.
    pub fn raw(self) -> View {
        View { transposed: NO, conjugated: NO, ..self }
    }

    /// The stored entries alone, without ones or a mirror image.
    pub fn region(self) -> View {
        if self.form == Form::General { self } else { View { form: Form::Region, ..self } }
    }

    /// The entries of a vector.
    pub fn run(self, c: &Code) -> Run {
        self.line(c, self.base, self.rows, self.lead)
    }

    fn line(self, c: &Code, first: Value, length: Int, step: Int) -> Run {
        Run { first, length, step, field: c.field, conjugated: self.conjugated, real_only: self.real_only }
    }

    fn address(self, c: &Code, i: Int, j: Int) -> Value {
        let column = match self.storage {
            Storage::Vector => return self.run(c).address(c, i),
            Storage::Full => c.mul(j, self.lead),
            Storage::Band { above, .. } => c.add(above, c.mul(j, c.sub(self.lead, 1))),
            Storage::Packed { upper } => {
                c.div(c.mul(j, c.pick(upper, c.add(j, 1), c.sub(c.sub(c.mul(self.rows, 2), j), 1))), 2)
            }
        };
        c.element(&c.field.part(), self.base, c.mul(c.add(column, i), c.field.parts()))
    }

    /// `length` entries from the stored entry (i, j) downwards; or if `across`, from (j, i) to the right.
    /// Packed storage cannot be read across.
    pub fn stretch(self, c: &Code, across: Bit, i: Int, j: Int, length: Int) -> Run {
        let sideways = if matches!(self.storage, Storage::Band { .. }) { c.sub(self.lead, 1) } else { self.lead };
        self.line(c, self.address(c, c.pick(across, j, i), c.pick(across, i, j)), length, c.pick(across, sideways, 1))
    }

    /// A column of a plain matrix.
    pub fn column(self, c: &Code, j: Int) -> Run {
        self.stretch(c, self.transposed, 0.into(), j, self.shape(c).0)
    }

    /// The first touched row of a stored column, and the touched entries. Their number may be negative.
    pub fn stored_column(self, c: &Code, j: Int) -> (Int, Run) {
        let start = if self.above == ALL { 0.into() } else { c.max(c.sub(j, self.above), 0) };
        let end = if self.below == ALL { self.rows } else { c.min(c.add(c.add(j, self.below), 1), self.rows) };
        (start, self.stretch(c, NO, start, j, c.sub(end, start)))
    }

    /// Calls `body` with the index and [`stored_column`](Self::stored_column) of each column.
    pub fn each_column(self, c: &Code, body: impl FnOnce(&Code, Int, Int, Run)) {
        c.repeat(self.columns, |c, j| {
            let (start, run) = self.stored_column(c, j);
            c.when(if c.library.on_device() { c.less(0, run.length) } else { YES }, |c| body(c, j, start, run));
        });
    }

    /// Calls `body` with pieces of the diagonal of a square matrix, and the index of each.
    pub fn each_diagonal_piece(self, c: &Code, body: impl FnOnce(&Code, Int, Run)) {
        let step = match self.storage {
            Storage::Packed { .. } => {
                return c.repeat(self.rows, |c, j| body(c, j, self.stretch(c, NO, j, j, 1.into())));
            }
            Storage::Band { .. } => self.lead,
            Storage::Full | Storage::Vector => c.add(self.lead, 1),
        };
        body(c, 0.into(), self.line(c, self.address(c, 0.into(), 0.into()), self.rows, step));
    }

    /// Touches at most these stored diagonals.
    pub fn narrowed(self, c: &Code, below: Int, above: Int) -> View {
        let least = |a, b| {
            if a == ALL {
                b
            } else if b == ALL {
                a
            } else {
                c.min(a, b)
            }
        };
        View { below: least(self.below, below), above: least(self.above, above), ..self }
    }

    /// A stored triangle of a matrix that is general, or whose triangle this is already.
    pub fn triangle(self, c: &Code, upper: Bit, unit: Bit, strict: Bit) -> View {
        let edge = c.pick(c.or(unit, strict), -1, 0);
        let (below, above) = match self.storage {
            Storage::Band { below, above } => (below, above),
            _ => (ALL, ALL),
        };
        let (below, above) = (c.pick(upper, edge, below), c.pick(upper, above, edge));
        View { form: Form::Triangle { upper, unit, strict }, below, above, ..self }
    }

    /// The upper or lower triangle, after transposition, of the stored entries.
    pub fn masked(self, c: &Code, upper: bool, unit: bool, strict: bool) -> View {
        let upper = c.xor(self.transposed, Bit::Known(upper));
        if self.is_plain() {
            return self.triangle(c, upper, Bit::Known(unit), Bit::Known(strict));
        }
        let edge = -i64::from(strict);
        View { form: Form::Region, ..self.narrowed(c, c.pick(upper, edge, ALL), c.pick(upper, ALL, edge)) }
    }

    /// The same entries in other memory, as a tangent or an adjoint has them: ones do not vary.
    pub fn shadow(self, base: Value) -> View {
        let form = match self.form {
            Form::Triangle { upper, unit, strict: NO } => Form::Triangle { upper, unit: NO, strict: unit },
            other => other,
        };
        View { base, form, ..self }
    }

    /// A block of a vector or of full storage, in which every entry counts. The indices are after transposition.
    pub fn block(self, c: &Code, [row, rows, column, columns]: [Int; 4]) -> View {
        let stored = |own, other| c.pick(self.transposed, other, own);
        let base = self.address(c, stored(row, column), stored(column, row));
        let (rows, columns) = (stored(rows, columns), stored(columns, rows));
        View { base, rows, columns, form: Form::General, below: ALL, above: ALL, ..self }
    }

    /// A block on the diagonal, which has the form of the whole.
    pub fn diagonal_block(self, c: &Code, start: Int, order: Int) -> View {
        View { base: self.address(c, start, start), rows: order, columns: order, ..self }
    }

    /// The same matrix without padding, still at the old address, and the bytes that it takes.
    pub fn compact(self, c: &Code) -> (View, Int) {
        let (rows, columns) = (c.max(self.rows, 0), c.max(self.columns, 0));
        let (lead, entries) = match self.storage {
            Storage::Vector => (1.into(), rows),
            Storage::Full => (c.max(rows, 1), c.mul(rows, columns)),
            Storage::Band { below, above } => {
                let lead = c.max(c.add(c.add(below, above), 1), 1);
                (lead, c.mul(lead, columns))
            }
            Storage::Packed { .. } => (self.lead, c.div(c.mul(rows, c.add(rows, 1)), 2)),
        };
        (View { lead, ..self }, c.mul(entries, c.field.bytes()))
    }

    /// One of two views of the same storage and form.
    pub fn pick(c: &Code, condition: Bit, yes: View, no: View) -> View {
        View {
            base: c.pick_value(condition, yes.base, no.base),
            rows: c.pick(condition, yes.rows, no.rows),
            columns: c.pick(condition, yes.columns, no.columns),
            lead: c.pick(condition, yes.lead, no.lead),
            transposed: c.pick_bit(condition, yes.transposed, no.transposed),
            conjugated: c.pick_bit(condition, yes.conjugated, no.conjugated),
            ..yes
        }
    }

    /// The same entries, uninitialised, in a temporary that exists only if it is `wanted`.
    pub fn twin(self, c: &Code, wanted: Bit) -> View {
        let (compact, bytes) = self.compact(c);
        View { base: c.temporary(wanted, bytes), ..compact }
    }

    /// A temporary of the same shape and orientation with room for every entry.
    pub fn blank(self, c: &Code) -> View {
        let dense = if self.is_vector() { self } else { View::full(self.base, self.rows, self.columns, self.lead) };
        View { transposed: self.transposed, conjugated: self.conjugated, ..dense.twin(c, YES) }
    }
}

/// Whether a choice of `Flag::Trans` transposes, and whether it conjugates.
pub(super) fn decode_op(c: &Code, choice: Int) -> (Bit, Bit) {
    (c.or(c.equal(choice, 1), c.equal(choice, 2)), c.less(1, choice))
}
