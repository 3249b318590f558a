//! Reads layouts off the graph, where cells may overlap one another or the ends of a range.

use super::for_each_scalar;
use super::graph::{Graph, Spot, Uses};
use super::layout::{Field, Layout, Mix, Run};
use crate::llvm::{Module, Precision, Type, TypeKind};

pub(super) fn of_type(module: Module, ty: Type) -> Layout {
    let mut layout = Layout::default();
    for_each_scalar(module, ty, 0, &mut |offset, scalar| {
        layout.push(
            offset,
            Field {
                real: scalar.precision(),
                pointer: scalar.is_pointer(),
                bytes: module.size_of(scalar),
                mix: Mix::None,
            },
        );
    });
    layout
}

/// Typed members are what their type says; only the integers need the graph.
pub(super) fn value(graph: &Graph, spot: Spot, module: Module, ty: Type) -> Layout {
    if ty.scalar().int_bits().is_some() {
        return describe_bytes(graph, spot, Some(module.store_size(ty)), true).with_short_gaps_filled();
    }
    let mut layout = Layout::default();
    for_each_scalar(module, ty, 0, &mut |offset, scalar| {
        let part = match scalar.kind() {
            TypeKind::Int(8..) => {
                describe_bytes(graph, spot.plus(offset as i64), Some(module.store_size(scalar)), true)
                    .with_short_gaps_filled()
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

/// What four bytes hold that may be half of a word.
fn half_of(uses: Uses) -> Option<Field> {
    let (double, single) = (Uses::real(Precision::Double), Uses::real(Precision::Single));
    let is_split = |whole: Uses| uses.meets(Uses::SPLIT) && uses.meets(whole);
    let mix = match () {
        _ if uses.meets(Uses::HIGH_DOUBLE) => Mix::HighHalf,
        _ if is_split(double) => Mix::LowHalf,
        _ => Mix::None,
    };
    let pointer = is_split(Uses::POINTER) || uses.meets(Uses::HIGH_POINTER);
    let real = (mix != Mix::None || uses.meets(single)).then_some(Precision::Single);
    (pointer || mix != Mix::None).then_some(Field { real, pointer, bytes: 4, mix })
}

fn field_of(uses: Uses) -> Field {
    let (real, pointer) = (uses.precisions().last(), uses.meets(Uses::POINTER));
    let typed = real.map(Precision::bytes).into_iter().chain(pointer.then_some(8)).max();
    let mix = if uses.precisions().eq([Precision::Single, Precision::Double]) { Mix::LowHalf } else { Mix::None };
    let whole = Field { real, pointer, bytes: typed.unwrap_or(uses.integer_bytes()), mix };
    half_of(uses).filter(|_| typed.is_none_or(|bytes| bytes <= 4)).unwrap_or(whole)
}

/// What a range of `length` bytes holds of a cell that begins at `offset` and does not fit into it.
/// In a union, the part may be a smaller member of its own; else a float is cut.
fn cut(field: Field, uses: Uses, offset: i64, length: i64) -> Option<Field> {
    let bytes = ((offset + field.bytes as i64).min(length) - offset.max(0)) as u64;
    let fitting = uses.precisions().filter(|precision| offset >= 0 && precision.bytes() <= bytes).last();
    let is_cut = field.real.is_some() && uses.integer_bytes() == 0 && !field.pointer;
    match fitting {
        _ if !field.is_typed() && !uses.meets(Uses::CUT | Uses::SPLIT) => Some(Field { bytes, ..field }),
        _ if uses.meets(Uses::CUT) && bytes != 4 => Some(field.piece(bytes)).filter(|piece| piece.is_typed()),
        _ if bytes >= 4 && offset >= 0 && uses.meets(Uses::SPLIT) => half_of(uses),
        // The second half has a cell of its own.
        _ if offset == -4 && uses.meets(Uses::SPLIT) => None,
        Some(real) => Some(Field { mix: field.mix, ..Field::of(real) }),
        None => (is_cut || uses.meets(Uses::CUT) && field.is_typed()).then(|| field.piece(bytes)),
    }
}

pub(super) fn memory(graph: &Graph, spot: Spot, bytes: Option<u64>) -> Layout {
    describe_bytes(graph, spot, bytes, false)
}

fn describe_bytes(graph: &Graph, spot: Spot, bytes: Option<u64>, is_value: bool) -> Layout {
    let period = graph.period(spot);
    let length = bytes.map_or_else(|| open_length(graph, spot), |bytes| bytes as i64);
    let found = graph.cells_between(spot, -15, length).into_iter().map(|(distance, cell)| (distance, graph.uses(cell)));
    let cells: Vec<(i64, Uses)> = found.filter(|(_, uses)| !uses.is_empty()).collect();
    if cells.iter().any(|&(_, uses)| field_of(uses).is_typed() && period != 0 && period < field_of(uses).bytes) {
        let uses = cells.iter().fold(Uses::default(), |all, &(_, uses)| all | uses);
        let is_reused = uses.is_mixed();
        return Layout { is_reused, reuses_floats: is_reused, ..describe_collapsed(uses, bytes) };
    }

    let mut layout = Layout {
        period: if bytes.is_none() { period } else { 0 },
        length: bytes.unwrap_or(period),
        ..Layout::default()
    };
    let (mut end, mut fields): (i64, Vec<(i64, Field)>) = (0, Vec::new());
    for (index, &(mut offset, uses)) in cells.iter().enumerate() {
        let displaced = displaced_field(graph, spot, &cells, index, bytes);
        let (mut field, is_displaced) = (displaced.unwrap_or_else(|| field_of(uses)), displaced.is_some());
        if offset + field.bytes as i64 <= 0 || length == 0 || is_displaced && offset < 0 {
            continue;
        }
        layout.meets_pointer |= field.pointer;
        layout.guessed += if uses.meets(Uses::GUESSED) { field.bytes } else { 0 };
        layout.is_reused |= uses.is_mixed() || offset < end;
        let overlaps_float = offset < end && fields.last().is_some_and(|(_, last)| last.real.is_some());
        layout.reuses_floats |= field.real.is_some() && (uses.is_mixed() || offset < end) || overlaps_float;
        layout.longest_gap = layout.longest_gap.max((offset - end).max(0) as u64);
        end = end.max(offset + field.bytes as i64);
        if offset < 0 || offset + field.bytes as i64 > length {
            let part = cut(field, uses, offset, length);
            let is_left = part.is_none() && (length < 4 || !uses.meets(Uses::SPLIT));
            layout.may_be_piece |=
                field.real.is_some() && (is_left || uses.meets(Uses::CUT) && uses.integer_bytes() > 0);
            let Some(part) = part else { continue };
            // Where a range of unknown length ends is not known.
            layout.is_torn |= part.mix == Mix::Piece && bytes.is_none();
            (offset, field) = (offset.max(0), part);
        } else {
            let is_split = match field.real {
                Some(Precision::Double) => uses.meets(Uses::CUT | Uses::SPLIT),
                Some(Precision::Single) => uses.meets(Uses::CUT) && !field.pointer,
                _ => false,
            };
            if is_value && is_split && field.mix == Mix::None {
                field.mix = Mix::Split;
            }
            layout.is_torn |= uses.precisions().count() > 1 && field.mix == Mix::None && !is_displaced;
        }
        layout.is_torn |= !append(&mut fields, Next { offset, field, uses, is_displaced }, is_value);
    }
    layout.longest_gap = layout.longest_gap.max((length - end).max(0) as u64);
    if bytes.is_some() {
        add_pieces(&cells, length, &mut fields);
        layout.meets_pointer |= fields.iter().any(|(_, field)| field.pointer);
    }
    fields.into_iter().for_each(|(offset, field)| layout.push(offset as u64, field));
    layout
}

/// What a cell holds that has its wide type only from a narrow move, and no room for it. None for any other cell.
fn displaced_field(
    graph: &Graph,
    spot: Spot,
    cells: &[(i64, Uses)],
    index: usize,
    bytes: Option<u64>,
) -> Option<Field> {
    let ((offset, uses), is_whole) = (cells[index], |offset: i64| graph.is_whole(spot.plus(offset)));
    let is_rival = |&(other, uses): &(i64, Uses)| uses.is_wide() && other != offset && other.abs_diff(offset) < 8;
    let lacks_room = || {
        cells[index.saturating_sub(7)..].iter().take(15).any(is_rival)
            || bytes.is_some_and(|bytes| bytes > 8 && offset + 8 > bytes as i64)
    };
    (uses.is_wide() && !is_whole(offset) && lacks_room()).then_some(())?;
    let integer = |bytes: u64| Field { bytes, ..Field::default() };
    let narrow = uses.precisions().filter(|precision| precision.bytes() < 8).last().map(Field::of);
    let field = half_of(uses).or(narrow).unwrap_or(integer(uses.integer_bytes().clamp(1, 4)));
    let word = cells[index + 1..].iter().take(3).map(|&(next, _)| next).find(|&next| is_whole(next));
    Some(word.filter(|&word| word < offset + field.bytes as i64).map_or(field, |word| integer((word - offset) as u64)))
}

/// A field, and the cell that it comes from.
struct Next {
    offset: i64,
    field: Field,
    uses: Uses,
    is_displaced: bool,
}

/// Adds a field, or merges it with the last one where they overlap. False if no [`Mix`] describes the two.
fn append(fields: &mut Vec<(i64, Field)>, Next { offset, field, uses, is_displaced }: Next, is_value: bool) -> bool {
    let Some((start, last)) = fields.last_mut().filter(|(start, last)| offset < *start + last.bytes as i64) else {
        fields.push((offset, field));
        return true;
    };
    let within = (offset - *start) as u64;
    let is_half = field.bytes == 4 && field.is_typed() || uses.meets(Uses::HIGH_DOUBLE | Uses::HIGH_POINTER);
    let is_high = is_half && last.bytes == 8 && within == 4;
    let has_number = uses.meets(Uses::real(Precision::Single)) || uses.integer_bytes() > 0 && last.mix != Mix::None;
    // A narrow move has brought the type here, but no word or half can begin in this place.
    let is_stray = !is_high && (is_displaced || uses.precisions().count() == 0 && !uses.is_wide());
    let is_piece = last.mix == Mix::Piece;
    match last.real {
        _ if is_piece && (!field.is_typed() || is_displaced || within + field.bytes <= last.bytes) => {}
        _ if is_piece && within == 0 => *last = field,
        _ if is_piece || field.is_typed() && !last.is_typed() => {
            last.bytes = within;
            fields.push((offset, field));
        }
        Some(Precision::Double) if has_number && (is_high || !field.is_typed()) => last.mix = Mix::BothHalves,
        // The adjoint of a value may come in halves, but memory gets both before it is read.
        Some(Precision::Double) if is_high && is_value && last.mix == Mix::None => last.mix = Mix::Split,
        _ if !field.is_typed() || is_stray => {}
        Some(Precision::Single) if is_high => {
            last.bytes = 4;
            fields.push((offset, Field { pointer: true, ..Field::of(Precision::Single) }));
        }
        _ => return is_high,
    }
    true
}

/// Covers the bytes that may be inside a word which the range does not hold whole. Such a piece reaches to the next word.
fn add_pieces(cells: &[(i64, Uses)], length: i64, fields: &mut Vec<(i64, Field)>) {
    for &(offset, uses) in cells.iter().filter(|(offset, _)| *offset >= 0) {
        let own = if uses.meets(Uses::CUT) { field_of(uses) } else { Field::default() };
        let real = own.real.or(uses.meets(Uses::IN_FLOAT).then_some(Precision::Double));
        let piece = Field { real, pointer: own.pointer || uses.meets(Uses::IN_POINTER), ..own };
        let next = fields.partition_point(|&(start, _)| start <= offset);
        let cover = next.checked_sub(1).map(|last| fields[last]).filter(|(_, field)| field.is_typed());
        // One cell may stand for a half and for a longer piece.
        let (limit, offset) =
            (offset + 7, cover.map_or(offset, |(start, field)| offset.max(start + field.bytes as i64)));
        let is_in_word = cover.is_some_and(|(start, field)| field.bytes >= 8 && start + field.bytes as i64 > limit - 7);
        if !piece.is_typed() || is_in_word {
            continue;
        }
        let word = fields[next..].iter().find(|(_, field)| field.is_typed()).map_or(length, |&(start, _)| start);
        let end = word.min(limit);
        if end <= offset {
            continue;
        }
        fields.retain(|&(start, field)| field.is_typed() || start + field.bytes as i64 <= offset || start >= end);
        fields
            .insert(fields.partition_point(|&(start, _)| start < offset), (offset, piece.piece((end - offset) as u64)));
    }
}

/// The node's period is shorter than a field, so every byte may be the start of anything in it.
fn describe_collapsed(uses: Uses, bytes: Option<u64>) -> Layout {
    let has_both_widths = uses.precisions().eq([Precision::Single, Precision::Double]);
    let mut field = Field { mix: if has_both_widths { Mix::BothHalves } else { Mix::None }, ..field_of(uses) };
    // Either half of a pointer may be a `float` in turn.
    field.bytes = if field.real == Some(Precision::Single) { 4 } else { field.bytes };
    if let Some(bytes) = bytes.filter(|&bytes| bytes < field.bytes) {
        let real = uses.precisions().filter(|precision| precision.bytes() == bytes).last();
        let is_cut = uses.meets(Uses::CUT) || field.real.is_some() && uses.integer_bytes() == 0;
        let other = if is_cut {
            Field { pointer: field.pointer && uses.meets(Uses::CUT), ..field.piece(bytes) }
        } else {
            Field { bytes, ..Field::default() }
        };
        let low = has_both_widths.then_some(Field { mix: Mix::LowHalf, ..Field::of(Precision::Single) });
        let half = half_of(uses).or(low).filter(|_| bytes == 4);
        let run = |field: Field| Run { offset: 0, count: bytes / field.bytes, field };
        return Layout {
            runs: (bytes > 0).then(|| run(half.or(real.map(Field::of)).unwrap_or(other))).into_iter().collect(),
            meets_pointer: field.pointer,
            may_be_piece: field.real.is_some() && real.is_none() && half.is_none() && uses.integer_bytes() > 0,
            ..Layout::default()
        };
    }
    Layout {
        runs: vec![Run { offset: 0, count: bytes.map_or(1, |bytes| bytes / field.bytes), field }],
        period: if bytes.is_none() { field.bytes } else { 0 },
        is_collapsed: true,
        is_unaligned: uses.integer_bytes() != 0 || has_both_widths,
        is_torn: uses.precisions().count() > 1 && !has_both_widths
            || field.real.is_some_and(|real| real.bytes() != field.bytes),
        meets_pointer: field.pointer,
        ..Layout::default()
    }
}
