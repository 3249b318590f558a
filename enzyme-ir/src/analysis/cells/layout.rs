//! What a range of bytes holds, in the form in which the transforms need it.

use crate::llvm::Precision;

/// How a field's bytes may fail to be one float of its `real` type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Mix {
    #[default]
    None,
    /// A `double` whose first half may be a `float`, or may come alone; or that half.
    LowHalf,
    /// The second half of a `double`.
    HighHalf,
    /// A union of a `double` with something else in each half.
    BothHalves,
    /// A float in a value that is taken apart or put together.
    Split,
    /// Some of the bytes of a float or of a pointer.
    Piece,
}

/// What one place holds. One with both a float and a pointer is a union.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Field {
    pub real: Option<Precision>,
    pub pointer: bool,
    pub bytes: u64,
    pub mix: Mix,
}

impl Field {
    /// Whether it is a half or a piece of a word that holds something else too.
    pub fn is_part_of_word(self) -> bool {
        self.bytes < 8 && self.mix != Mix::None
    }

    pub(super) fn of(real: Precision) -> Field {
        Field { real: Some(real), bytes: real.bytes(), ..Field::default() }
    }

    pub(super) fn piece(self, bytes: u64) -> Field {
        Field { bytes, mix: Mix::Piece, ..self }
    }

    pub fn is_typed(self) -> bool {
        self.pointer || self.real.is_some()
    }

    /// Whether it is a whole pointer, and never a float.
    pub fn is_address(self) -> bool {
        self.pointer && self.real.is_none() && self.bytes == 8
    }

    pub fn is_union(self) -> bool {
        self.pointer && self.real.is_some()
    }

    /// Whether it is a union whose float is a `double`, which can be told from an address at run time.
    pub fn is_union_of_words(self) -> bool {
        self.pointer && self.real == Some(Precision::Double) && matches!(self.mix, Mix::None | Mix::Split)
    }
}

/// Equal fields side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Run {
    pub offset: u64,
    pub count: u64,
    pub field: Field,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Layout {
    /// In order of their offsets. Integers are listed too; bytes that nothing uses are not.
    pub runs: Vec<Run>,
    /// For a range of unknown length, the distance at which the runs repeat; else 0.
    pub period: u64,
    /// How far the description goes: the range, one period, or 0 if it has no end.
    pub(super) length: u64,
    /// Whether some of its bytes are used as several types.
    pub is_reused: bool,
    /// Whether that goes for those of a float.
    pub reuses_floats: bool,
    /// Whether some pointer overlaps the range, if only in part.
    pub meets_pointer: bool,
    /// The analysis has lost track of where floats begin, as in a buffer of bytes.
    pub is_collapsed: bool,
    /// It is collapsed, and has integers too. So it holds words that may each be any field of a
    /// record, and floats are taken to lie at addresses that their size divides.
    pub is_unaligned: bool,
    /// Floats overlap in a way that no [`Mix`] describes.
    pub is_torn: bool,
    /// Whether the range has only part of a float that may lie there, though integers do too.
    pub may_be_piece: bool,
    /// The longest stretch of bytes that nothing uses.
    pub longest_gap: u64,
    /// How many bytes have only the type of an array that is assumed to reach them.
    pub guessed: u64,
}

impl Layout {
    /// An array of this many bytes, or of unknown length.
    pub fn of_floats(element: Precision, bytes: Option<u64>) -> Layout {
        let (field, length) = (Field::of(element), bytes.unwrap_or(element.bytes()));
        let runs = vec![Run { offset: 0, count: length / field.bytes, field }];
        Layout { runs, period: if bytes.is_none() { length } else { 0 }, length, ..Layout::default() }
    }

    /// Whether each byte has one type.
    pub fn is_plain(&self) -> bool {
        !(self.is_reused || self.is_collapsed || self.is_torn || self.may_be_piece || self.is_incomplete())
            && self.runs.iter().all(|run| run.field.mix == Mix::None && !run.field.is_union())
    }

    /// Whether two adjoints of these bytes could not be added, or only on an assumption.
    pub fn is_doubtful(&self) -> bool {
        self.is_torn
            || self.may_be_piece
            || self.has_obscure_union()
            || self.has_mix(&[Mix::HighHalf, Mix::BothHalves, Mix::Split, Mix::Piece]) && self.has_float()
            || self.is_unaligned && self.has_float()
    }

    /// Whether each float that may lie here can be given a handle.
    pub fn takes_handles(&self) -> bool {
        let is_part = |(offset, field): (u64, Field)| {
            field.real.is_some() && (field.mix == Mix::Piece || field.mix == Mix::HighHalf && offset == 0)
        };
        !self.is_torn && !self.fields().any(is_part)
    }

    /// Whether the adjoints here can be told apart, and so added to those of handles.
    pub fn gives_adjoints(&self) -> bool {
        let is_plain = |run: &Run| run.field.real.is_none() || matches!(run.field.mix, Mix::None | Mix::Split);
        !self.is_torn && !self.has_obscure_union() && self.runs.iter().all(is_plain)
    }

    pub fn has_float(&self) -> bool {
        self.is_torn || self.runs.iter().any(|run| run.field.real.is_some())
    }

    pub fn has_pointer(&self) -> bool {
        self.runs.iter().any(|run| run.field.pointer)
    }

    /// Whether nothing in it needs a shadow other than zero.
    pub fn has_only_floats(&self) -> bool {
        self.runs.iter().all(|run| run.field.real.is_some() && !run.field.pointer)
    }

    pub fn has_union(&self) -> bool {
        self.runs.iter().any(|run| run.field.is_union())
    }

    /// Whether it has a union in which a seed cannot be told from a pointer.
    pub fn has_obscure_union(&self) -> bool {
        self.runs.iter().any(|run| run.field.is_union() && !run.field.is_union_of_words())
    }

    /// Whether a float or a pointer fits where nothing is known.
    pub fn is_incomplete(&self) -> bool {
        self.longest_gap >= 4
    }

    pub fn fields(&self) -> impl Iterator<Item = (u64, Field)> {
        self.runs.iter().flat_map(|run| (0..run.count).map(|index| (run.offset + index * run.field.bytes, run.field)))
    }

    pub fn has_mix(&self, mixes: &[Mix]) -> bool {
        self.runs.iter().any(|run| mixes.contains(&run.field.mix))
    }

    /// A union of both widths counts as two `float`s, and a piece as none.
    pub fn floats(&self) -> impl Iterator<Item = (u64, Precision)> {
        self.fields().flat_map(|(offset, field)| {
            let real = field.real.filter(|_| field.mix != Mix::Piece);
            let halves = (!matches!(field.mix, Mix::None | Mix::Split)).then_some(field.bytes / 4);
            (0..halves.unwrap_or(1))
                .filter_map(move |half| Some((offset + 4 * half, halves.map_or(real?, |_| Precision::Single))))
        })
    }

    pub(super) fn push(&mut self, offset: u64, field: Field) {
        match self.runs.last_mut() {
            // A cell may be marked as a place where words are cut, and have no type.
            _ if field.bytes == 0 => {}
            Some(run) if run.field == field && run.offset + run.count * field.bytes == offset => run.count += 1,
            _ => self.runs.push(Run { offset, count: 1, field }),
        }
    }

    /// For a value's bytes in memory, which gets all pieces of a word before it is read.
    pub fn with_whole_words(mut self) -> Layout {
        self.runs.iter_mut().filter(|run| run.field.mix == Mix::Split).for_each(|run| run.field.mix = Mix::None);
        self
    }

    /// For bytes that are taken to be integers, though they may be pieces of a word.
    pub fn without_pieces(mut self) -> Layout {
        let pieces = self.runs.iter_mut().filter(|run| run.field.mix == Mix::Piece);
        pieces.for_each(|run| run.field = Field { bytes: run.field.bytes, ..Field::default() });
        self
    }

    /// The places at which a shadow may hold part of an address, which no look at its bits can tell from an adjoint.
    pub fn obscure_pieces(&self) -> impl Iterator<Item = (u64, Field)> {
        self.fields().filter(|(_, field)| field.is_union() && field.is_part_of_word())
    }

    /// For bytes that come from, or go to, memory that is known to hold floats.
    pub fn with_unions_as_floats(mut self) -> Layout {
        self.runs.iter_mut().filter(|run| run.field.is_union()).for_each(|run| run.field.pointer = false);
        self
    }

    /// Takes gaps of four bytes for floats. If they are padding or integers, no derivative is changed
    /// by that; a longer gap might hold a pointer or a double, and stays unknown.
    pub fn with_short_gaps_filled(self) -> Layout {
        self.with_gaps_filled(8)
    }

    /// For bytes that are set to zero, which is the right shadow whatever they hold.
    pub fn with_all_gaps_filled(self) -> Layout {
        self.with_gaps_filled(u64::MAX)
    }

    fn with_gaps_filled(self, limit: u64) -> Layout {
        if self.longest_gap < 4 {
            return self;
        }
        let (mut filled, mut end) = (Layout { runs: Vec::new(), ..self }, 0u64);
        let last = (self.length, Field::default());
        for (offset, field) in self.fields().chain([last]) {
            let start = end.next_multiple_of(4);
            if (4..limit).contains(&offset.saturating_sub(start)) {
                let field = Field::of(Precision::Single);
                filled.runs.push(Run { offset: start, count: (offset - start) / 4, field });
            }
            end = end.max(offset + field.bytes);
            if field.bytes > 0 {
                filled.push(offset, field);
            }
        }
        filled
    }
}
