//! Marks the words that are moved in pieces. Only a word's first byte has a cell by itself, so each
//! move that begins inside one must tell its other end what it brings.

use rustc_hash::FxHashSet;

use super::graph::{Graph, Spot, Uses, Window};
use crate::analysis::program::{Body, Program};
use crate::llvm::{Op, Precision, Value};

const SINGLE: Uses = Uses::real(Precision::Single);
const DOUBLE: Uses = Uses::real(Precision::Double);

/// The graph must be solved, and is so again afterwards. Marks only accumulate, so this ends.
pub(super) fn mark(graph: &mut Graph, in_bulk: &[Spot]) {
    for &spot in in_bulk {
        if graph.is_collapsed(spot) {
            graph.add_uses(spot, Uses::CUT);
        }
    }
    loop {
        let has_float_inside = |word: &Spot| {
            graph.uses_at(*word).meets(DOUBLE | Uses::POINTER) && graph.uses_at(word.plus(4)).meets(SINGLE)
        };
        let mut marks: Vec<(Spot, Uses)> = graph.words().filter(has_float_inside).map(|word| (word, SINGLE)).collect();
        for window in graph.windows() {
            window.starts.into_iter().for_each(|start| note_cuts(graph, window, start, &mut marks));
        }
        marks.retain(|&(spot, uses)| !uses.is_within(graph.uses_at(spot)));
        if marks.is_empty() {
            return;
        }
        marks.into_iter().for_each(|(spot, uses)| graph.add_uses(spot, uses));
        graph.solve();
    }
}

fn note_cuts(graph: &Graph, window: Window, start: Spot, marks: &mut Vec<(Spot, Uses)>) {
    if graph.is_collapsed(start) {
        // Any byte may be inside a word, so only a length that no member has shows a cut.
        if !window.bytes.is_multiple_of(8) && ![1, 2, 4].contains(&window.bytes) {
            let cells = graph.cells_between(start, 0, 8).into_iter().filter(|&(_, cell)| graph.uses(cell).is_wide());
            marks.extend(cells.map(|(distance, _)| (start.plus(distance), Uses::CUT)));
        }
        return;
    }
    for (distance, cell) in graph.cells_between(start, -7, 0) {
        let (place, uses) = (start.plus(distance), graph.uses(cell));
        let is_word = graph.is_whole(place);
        if is_word && distance == -4 && window.bytes >= 4 {
            let halves = [(DOUBLE, Uses::HIGH_DOUBLE), (Uses::POINTER, Uses::HIGH_POINTER)];
            for (_, half) in halves.into_iter().filter(|&(whole, _)| uses.meets(whole)) {
                // If one half of an address may be a float, the shadows of both must be zero when it is constant.
                let is_float = half == Uses::HIGH_POINTER && uses.meets(SINGLE);
                marks.extend([(place, Uses::SPLIT), (start, if is_float { half | SINGLE } else { half })]);
            }
            continue;
        }
        let reaches = |word: Uses, half: Uses, piece: Uses| {
            let is_low_half = distance > -4 && uses.meets(Uses::SPLIT);
            (is_word || is_low_half) && uses.meets(word)
                || distance > -4 && uses.meets(half)
                || !is_word && uses.meets(piece)
        };
        let is_float = reaches(DOUBLE, SINGLE | Uses::HIGH_DOUBLE, Uses::IN_FLOAT);
        let is_pointer = reaches(Uses::POINTER, Uses::HIGH_POINTER, Uses::IN_POINTER);
        marks.extend(is_float.then_some((start, Uses::IN_FLOAT)));
        marks.extend(is_pointer.then_some((start, Uses::IN_POINTER)));
        marks.extend((is_float || is_pointer).then_some((place, Uses::CUT)));
        // For the same reason as with halves.
        let may_be_float =
            graph.uses_at(start).meets(Uses::IN_FLOAT) || graph.uses_at(start).precisions().next().is_some();
        marks.extend((is_pointer && may_be_float).then_some((place, if is_word { DOUBLE } else { Uses::IN_FLOAT })));
    }
}

/// Whether an access may move part of a word, where the node no longer tells where words begin.
pub(super) fn may_cut(program: &Program<'_>, carriers: &FxHashSet<Value>, access: Value) -> bool {
    let is_narrow = |value: Value| matches!(value.ty().scalar().int_bits(), Some(8 | 16)) && carriers.contains(&value);
    match access.op() {
        Some(Op::Load) => is_narrow(access),
        Some(Op::Store) => is_narrow(access.operand(0)) || is_in_bulk(program, access),
        _ => false,
    }
}

/// Whether a store looks like one step of a loop that swaps, copies or clears bytes, rather than the store of a member.
fn is_in_bulk(program: &Program<'_>, store: Value) -> bool {
    let (Body { cfg, evolution, .. }, value) = (&program[program.owner(store)], store.operand(0));
    let walks = |access: Value| {
        let around = cfg.find(access.block()).and_then(|block| cfg.loop_of(block));
        let stride = around.and_then(|id| evolution.stride(cfg, address(access), id));
        stride.is_some_and(|stride| (1..8).contains(&stride.unsigned_abs()))
    };
    let is_moved = value.is(Op::Load) && value.users().all(|user| user.is(Op::Store));
    let is_cleared = value.is_zero() && value.ty().int_bits() == Some(8);
    value.ty().int_bits().is_some_and(|bits| bits < 64)
        && (is_moved && (is_swapped(value, store) || walks(value) && walks(store)) || is_cleared && walks(store))
}

pub(super) fn address(access: Value) -> Value {
    access.operand(access.operand_count() - 1)
}

fn is_swapped(load: Value, store: Value) -> bool {
    /// How far apart the four instructions may be.
    const NEAR: usize = 16;
    std::iter::successors(load.next(), |it| it.next()).take(NEAR).any(|back| {
        let is_back = back.is(Op::Store) && address(back) == address(load) && back.operand(0).is(Op::Load);
        is_back && address(back.operand(0)) == address(store) && address(store) != address(load)
    })
}
