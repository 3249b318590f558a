//! What a range of bytes holds, in the form in which the transforms need it.

use super::for_each_scalar;
use super::graph::{Graph, Spot, Uses};
use crate::llvm::{Module, Precision, Type, TypeKind};

/// What one place holds. One with both a float and a pointer is a union.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Field {
    pub real: Option<Precision>,
    pub pointer: bool,
    pub bytes: u64,
}

impl Field {
    pub fn is_union(self) -> bool {
        self.pointer && self.real.is_some()
    }

    /// Whether it is a union whose float is a `double`, which can be told from an address at run time.
    pub fn is_union_of_words(self) -> bool {
        self.pointer && self.real == Some(Precision::Double)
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
    length: u64,
    /// Whether some of its bytes are used as several types.
    pub is_reused: bool,
    /// Whether some pointer overlaps the range, if only in part.
    pub meets_pointer: bool,
    /// The analysis has lost track of where in a record the range begins. It holds words that may
    /// each be any of the record's fields, and floats lie at addresses that their size divides.
    pub is_unaligned: bool,
    /// Floats of different widths overlap, or the range cuts through one.
    pub is_torn: bool,
    /// The longest stretch of bytes that nothing uses.
    pub longest_gap: u64,
}

impl Layout {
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

    pub fn floats(&self) -> impl Iterator<Item = (u64, Precision)> {
        self.fields().filter_map(|(offset, field)| Some((offset, field.real?)))
    }

    fn push(&mut self, offset: u64, field: Field) {
        match self.runs.last_mut() {
            Some(run) if run.field == field && run.offset + run.count * field.bytes == offset => run.count += 1,
            _ => self.runs.push(Run { offset, count: 1, field }),
        }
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
        let last = (self.length, Field { real: None, pointer: false, bytes: 0 });
        for (offset, field) in self.fields().chain([last]) {
            let start = end.next_multiple_of(4);
            if (4..limit).contains(&offset.saturating_sub(start)) {
                let field = Field { real: Some(Precision::Single), pointer: false, bytes: 4 };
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

pub(super) fn of_type(module: Module, ty: Type) -> Layout {
    let mut layout = Layout::default();
    for_each_scalar(module, ty, 0, &mut |offset, scalar| {
        layout.push(
            offset,
            Field { real: scalar.precision(), pointer: scalar.is_pointer(), bytes: module.size_of(scalar) },
        );
    });
    layout
}

/// Typed members are what their type says; only the integers need the graph.
pub(super) fn describe_value(graph: &Graph, spot: Spot, module: Module, ty: Type) -> Layout {
    if ty.scalar().int_bits().is_some() {
        return describe(graph, spot, Some(module.store_size(ty))).with_short_gaps_filled();
    }
    let mut layout = Layout::default();
    for_each_scalar(module, ty, 0, &mut |offset, scalar| {
        let part = match scalar.kind() {
            TypeKind::Int(8..) => {
                describe(graph, spot.plus(offset as i64), Some(module.store_size(scalar))).with_short_gaps_filled()
            }
            _ => of_type(module, scalar),
        };
        part.fields().for_each(|(within, field)| layout.push(offset + within, field));
        layout.is_torn |= part.is_torn;
        layout.longest_gap = layout.longest_gap.max(part.longest_gap);
    });
    layout
}

/// How far to look when the length is not known: one period, or to the end of the node.
pub(super) fn open_length(graph: &Graph, spot: Spot) -> i64 {
    if graph.period(spot) == 0 { i64::MAX / 2 } else { graph.period(spot) as i64 }
}

fn field_of(uses: Uses) -> Field {
    let (real, pointer) = (uses.precisions().last(), uses.meets(Uses::POINTER));
    let typed = real.map(Precision::bytes).into_iter().chain(pointer.then_some(8)).max();
    Field { real, pointer, bytes: typed.unwrap_or(uses.integer_bytes()) }
}

pub(super) fn describe(graph: &Graph, spot: Spot, bytes: Option<u64>) -> Layout {
    let period = graph.period(spot);
    let length = bytes.map_or_else(|| open_length(graph, spot), |bytes| bytes as i64);
    let found = graph.cells_between(spot, -15, length).into_iter().map(|(distance, cell)| (distance, graph.uses(cell)));
    let cells: Vec<(i64, Uses)> = found.filter(|(_, uses)| !uses.is_empty()).collect();
    let is_typed = |field: Field| field.pointer || field.real.is_some();
    if cells.iter().any(|&(_, uses)| is_typed(field_of(uses)) && period != 0 && period < field_of(uses).bytes) {
        let uses = cells.iter().fold(Uses::default(), |all, &(_, uses)| all | uses);
        return Layout { is_reused: uses.is_mixed(), ..describe_collapsed(uses, bytes) };
    }

    let mut layout = Layout {
        period: if bytes.is_none() { period } else { 0 },
        length: bytes.unwrap_or(period),
        ..Layout::default()
    };
    let (mut end, mut fields): (i64, Vec<(i64, Field)>) = (0, Vec::new());
    for (offset, uses) in cells {
        let mut field = field_of(uses);
        if offset + field.bytes as i64 <= 0 {
            continue;
        }
        layout.meets_pointer |= field.pointer;
        layout.is_reused |= uses.is_mixed() || offset < end;
        layout.longest_gap = layout.longest_gap.max((offset - end).max(0) as u64);
        end = end.max(offset + field.bytes as i64);
        if offset < 0 || offset + field.bytes as i64 > length {
            // In a union, the part may be a smaller member of its own; else a float is cut.
            let fitting =
                uses.precisions().filter(|precision| offset >= 0 && offset + precision.bytes() as i64 <= length).last();
            layout.is_torn |= field.real.is_some() && fitting.is_none() && uses.integer_bytes() == 0 && !field.pointer;
            let Some(real) = fitting else { continue };
            field = Field { real: Some(real), pointer: false, bytes: real.bytes() };
        } else {
            layout.is_torn |= uses.precisions().count() > 1;
        }
        match fields.last_mut().filter(|(start, last)| offset < *start + last.bytes as i64) {
            Some(_) if !is_typed(field) => {}
            Some((start, last)) if !is_typed(*last) => {
                last.bytes = (offset - *start) as u64;
                fields.push((offset, field));
            }
            Some(_) => layout.is_torn = true,
            None => fields.push((offset, field)),
        }
    }
    layout.longest_gap = layout.longest_gap.max((length - end).max(0) as u64);
    fields.into_iter().for_each(|(offset, field)| layout.push(offset as u64, field));
    layout
}

/// The node's period is shorter than a field, so every byte may be the start of anything in it.
fn describe_collapsed(uses: Uses, bytes: Option<u64>) -> Layout {
    let mut field = field_of(uses);
    if let Some(bytes) = bytes.filter(|&bytes| bytes < field.bytes) {
        let real = uses.precisions().filter(|precision| precision.bytes() <= bytes).last();
        let is_cut = real.is_none() && field.real.is_some() && uses.integer_bytes() == 0;
        field = Field { real, pointer: false, bytes: real.map_or(bytes, Precision::bytes) };
        let runs = (bytes > 0).then(|| Run { offset: 0, count: bytes / field.bytes, field });
        return Layout {
            runs: runs.into_iter().collect(),
            is_torn: is_cut,
            meets_pointer: uses.meets(Uses::POINTER),
            ..Layout::default()
        };
    }
    Layout {
        runs: vec![Run { offset: 0, count: bytes.map_or(1, |bytes| bytes / field.bytes), field }],
        period: if bytes.is_none() { field.bytes } else { 0 },
        is_unaligned: uses.integer_bytes() != 0,
        is_torn: uses.precisions().count() > 1 || field.real.is_some_and(|real| real.bytes() != field.bytes),
        meets_pointer: field.pointer,
        ..Layout::default()
    }
}
