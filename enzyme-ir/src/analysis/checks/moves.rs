//! Moves of bytes whose types are not known well enough for their shadows to follow.

use rustc_hash::FxHashSet;

use super::Checker;
use crate::analysis::activity::Shadowing;
use crate::analysis::cells::{Mix, is_moved_in_bulk};
use crate::analysis::externals::External;
use crate::analysis::{Analysis, tbaa};
use crate::error::Problem;
use crate::llvm::{Op, Value};
use crate::request::Mode;

impl Checker<'_, '_> {
    pub(super) fn moves(&mut self, instruction: Value) {
        self.untyped_move(instruction);
        self.reshaped_piece(instruction);
        self.address_in_bytes(instruction);
    }

    /// An address that has been shifted or divided comes back without its shadow, and all behind it would pass for constant.
    pub(super) fn scrambled_addresses(&mut self) {
        let analysis = self.analysis;
        let has_shadow = |value: Value| analysis.shadowing(value) != Shadowing::Never;
        let is_source = |cast: &Value| {
            cast.is(Op::PtrToInt)
                && analysis.origins.of(cast.operand(0)).iter().any(|&it| analysis.activity.is_varied(it))
        };
        let (mut pending, mut seen): (Vec<Value>, _) =
            (analysis.program.instructions().filter(is_source).collect(), FxHashSet::default());
        while let Some(value) = pending.pop() {
            if value.is(Op::IntToPtr) {
                let is_read = !has_shadow(value) && analysis.activity.is_read_back(&analysis.cells, value);
                if is_read && analysis.program.returns_after(value) && !analysis.defers_error_at(value) {
                    let message = "a pointer to active values is put together from the bits of an address";
                    self.refuse(Problem::NoDerivative, message, value, "keep the pointer, or add an offset to it");
                }
                continue;
            }
            let is_difference = |user: Value| {
                user.is(Op::Sub) && user.operand(1) == value || user.is(Op::Sub) && user.operand(1).is(Op::PtrToInt)
            };
            let is_intrinsic =
                |user: Value| user.called_function().is_some_and(|callee| callee.intrinsic_name().is_some());
            let goes_on = |&user: &Value| {
                user.is(Op::IntToPtr)
                    || user.ty().int_bits() >= Some(32)
                        && !is_difference(user)
                        && (!user.is_call() || is_intrinsic(user))
            };
            let is_reached =
                |user: &Value| analysis.program[analysis.program.owner(*user)].cfg.find(user.block()).is_some();
            pending.extend(value.users().filter(goes_on).filter(is_reached).filter(|&user| seen.insert(user)));
        }
    }

    fn untyped_move(&mut self, instruction: Value) {
        let analysis = self.analysis;
        let is_copy = matches!(analysis.program.external(instruction), Some(External::Copy { .. }));
        let is_reverse = analysis.request.mode == Mode::Reverse;
        if instruction.is(Op::Load)
            && is_reverse
            && analysis.is_active(instruction)
            && analysis.cells.is_carrier(instruction)
        {
            let layout = analysis.cells.of_value(instruction);
            self.moved_bytes(
                instruction,
                layout.is_torn,
                layout.has_obscure_union()
                    && analysis.leads_to_caller(instruction.operand(0))
                    && !analysis.is_array_of_floats(instruction.operand(0))
                    && !tbaa::loads_floats(instruction),
            );
        }
        if !is_copy && !instruction.is(Op::Store) {
            return;
        }
        let (pointer, layout) = analysis.written_layout(instruction);
        if !analysis.leads_to_active(pointer) {
            return;
        }
        let source = instruction.operand(usize::from(is_copy));
        let is_varied = if is_copy { analysis.leads_to_active(source) } else { analysis.is_active(source) };
        // That is what clang calls a string literal.
        let is_text = source.is_read_only_global() && source.name().starts_with(".str");
        let is_untyped = is_copy && !is_text || source.ty().scalar().int_bits().is_some() && !source.is_zero();
        // Forward mode can copy shadows blindly. A seed has to be added, and so needs its type.
        if is_untyped && layout.longest_gap >= 8 && analysis.is_visible(pointer) && (is_reverse || !is_varied) {
            let help =
                "copy it as what it is (`double` by `double`, say), or pass a pointer of that type in the request";
            self.refuse(
                Problem::UnknownType,
                "the caller's memory is written, but nothing shows what type it holds",
                instruction,
                help,
            );
        } else if is_reverse && (is_copy || source.ty().has_pointer() || analysis.cells.is_carrier(source)) {
            let is_callers = analysis.leads_to_caller(pointer) || is_copy && analysis.leads_to_caller(source);
            // The padding in a caller's shadow could pass for half of a `double`.
            let has_padding = layout.has_mix(&[Mix::LowHalf, Mix::BothHalves]) && analysis.is_visible(pointer);
            self.moved_bytes(
                instruction,
                (layout.is_torn || has_padding) && is_varied && is_untyped,
                layout.has_obscure_union() && is_callers,
            );
        }
    }

    /// A piece of a float can go from one place straight to another.
    fn reshaped_piece(&mut self, access: Value) {
        let (analysis, cells) = (self.analysis, &self.analysis.cells);
        let value = if access.is(Op::Store) { access.operand(0) } else { access };
        if !(access.is(Op::Load) || access.is(Op::Store)) || !cells.is_carrier(value) || cells.piece(value).is_some() {
            return;
        }
        let (pointer, bytes) =
            (access.operand(access.operand_count() - 1), analysis.program.module.store_size(value.ty()));
        let is_cut = || match access.is(Op::Load) {
            true => cells.of_value(value).has_mix(&[Mix::Piece]),
            false => analysis.leads_to_active(pointer) && cells.behind(pointer, Some(bytes)).has_mix(&[Mix::Piece]),
        };
        let matters = analysis.is_active(value) && (analysis.request.mode == Mode::Reverse || bytes < 4);
        self.moved_bytes(access, matters && is_cut(), false);
    }

    /// No shadow follows a pointer that is moved byte by byte. Such a loop often waits for a remainder that never comes.
    fn address_in_bytes(&mut self, load: Value) {
        let Analysis { program, cells, origins, activity, .. } = self.analysis;
        if !load.is(Op::Load) || load.ty().int_bits() != Some(8) || !load.users().all(|user| user.is(Op::Store)) {
            return;
        }
        let Some(cell) = cells.pointer_cell_at(load.operand(0), 0) else { return };
        let is_address = || is_moved_in_bulk(program, load) || !cells.behind(load.operand(0), Some(8)).is_reused;
        if origins.sets[cell].iter().any(|&object| activity.shadowed_objects[object]) && is_address() {
            let message = "a record with a pointer to active values is moved byte by byte";
            let diagnostic = program.diagnose(Problem::UnknownType, message, load);
            self.findings.deferred.insert(load, diagnostic.help("move it with `memcpy`, or by assignment").to_string());
        }
    }

    fn moved_bytes(&mut self, instruction: Value, is_torn: bool, is_callers_union: bool) {
        let help = "copy the members one by one, each as its own type; with clang, `-fno-vectorize -fno-unroll-loops` may help";
        if is_torn {
            self.refuse(
                Problem::UnknownType,
                "bytes are moved that hold parts of floats, or floats of several widths",
                instruction,
                help,
            );
        } else if is_callers_union {
            self.refuse(
                Problem::UnknownType,
                "bytes of the caller's are moved that hold floats and pointers in turn",
                instruction,
                help,
            );
        }
    }
}
