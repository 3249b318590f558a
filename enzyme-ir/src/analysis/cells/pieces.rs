//! Floats that are moved in pieces, as by a loop that swaps two records byte by byte.
//!
//! Only a float's first byte has a cell, so a piece gets its type from the memory that it leaves or enters.

use rustc_hash::FxHashMap;

use super::{Cells, Layout, Mix};
use crate::analysis::program::{Body, Program};
use crate::llvm::{Op, Value};

/// By the load, which is only stored again.
pub(super) fn find(program: &Program<'_>, cells: &Cells) -> FxHashMap<Value, Layout> {
    let piece = |load: Value| {
        let bytes = Some(program.module.store_size(load.ty())).filter(|&bytes| bytes < 8)?;
        let is_moved = cells.is_carrier(load) && load.users().all(|user| user.is(Op::Store));
        let places = std::iter::once(load).chain(load.users()).filter(|_| is_moved).map(address);
        let mut layouts = places.map(|place| cells.behind(place, Some(bytes)));
        // Among integers too, such a byte may be a float's. Its shadow can go along whatever it is.
        let is_float =
            |layout: &Layout| layout.has_mix(&[Mix::Piece]) || layout.may_be_piece && is_moved_in_bulk(program, load);
        Some((load, layouts.find(is_float)?.into_piece(bytes)))
    };
    program.instructions().filter(|load| load.is(Op::Load)).filter_map(piece).collect()
}

fn address(access: Value) -> Value {
    access.operand(access.operand_count() - 1)
}

/// Whether a load looks like one step of a swap or a copy of bytes, rather than of a member.
pub(crate) fn is_moved_in_bulk(program: &Program<'_>, load: Value) -> bool {
    let Body { cfg, evolution, .. } = &program[program.owner(load)];
    let walks = |access: Value| {
        let around = cfg.find(access.block()).and_then(|block| cfg.loop_of(block));
        let stride = around.and_then(|id| evolution.stride(cfg, address(access), id));
        stride.is_some_and(|stride| (1..8).contains(&stride.unsigned_abs()))
    };
    let is_stored = load.users().all(|user| user.is(Op::Store));
    is_stored && (is_swapped(load) || walks(load) && load.users().all(walks))
}

fn is_swapped(load: Value) -> bool {
    /// How far apart the four instructions may be.
    const NEAR: usize = 16;
    let Some(store) = load.users().next().filter(|user| user.is(Op::Store)) else { return false };
    std::iter::successors(load.next(), |it| it.next()).take(NEAR).any(|back| {
        let is_back = back.is(Op::Store) && address(back) == address(load) && back.operand(0).is(Op::Load);
        is_back && address(back.operand(0)) == address(store) && address(store) != address(load)
    })
}
