//! Moves of bytes whose types are not known well enough for their shadows to follow.

use rustc_hash::FxHashSet;

use super::Checker;
use crate::analysis::activity::Shadowing;
use crate::analysis::cells::{Layout, Mix};
use crate::analysis::counters::is_step;
use crate::analysis::externals::External;
use crate::analysis::origins::FOREIGN;
use crate::analysis::{Analysis, pieces, tbaa};
use crate::error::Problem;
use crate::llvm::{Op, Place, Value};
use crate::request::Mode;

impl Checker<'_, '_> {
    pub(super) fn moves(&mut self, instruction: Value) {
        self.untyped_move(instruction);
        self.changed_piece(instruction);
        self.untyped_bytes(instruction);
    }

    /// An address that has been shifted or divided comes back without its shadow, and all behind it would pass for constant.
    pub(super) fn scrambled_addresses(&mut self) {
        let analysis = self.analysis;
        let has_shadow = |value: Value| analysis.shadowing(value) != Shadowing::Never;
        let is_source = |cast: &Value| {
            cast.is(Op::PtrToInt)
                && analysis.origins.of(cast.operand(0)).iter().any(|&it| analysis.activity.is_varied(it))
        };
        let sources = analysis.program.instructions().filter(is_source).map(|cast| (cast, true));
        let (mut pending, mut seen): (Vec<(Value, bool)>, _) = (sources.collect(), FxHashSet::default());
        while let Some((value, is_intact)) = pending.pop() {
            if value.is(Op::IntToPtr) {
                let is_read =
                    !is_intact && !has_shadow(value) && analysis.activity.is_read_back(&analysis.cells, value);
                if is_read && analysis.program.returns_after(value) && !analysis.defers_error_at(value) {
                    let message = "a pointer to active values is put together from the bits of an address";
                    self.refuse(Problem::NoDerivative, message, value, "keep the pointer, or add an offset to it");
                }
                continue;
            }
            let is_difference =
                |user: Value| user.is(Op::Sub) && (user.operand(1) == value || user.operand(1).is(Op::PtrToInt));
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
            let next =
                |user: Value| (user, is_intact && matches!(user.op(), Some(Op::Phi | Op::Select | Op::IntToPtr)));
            pending.extend(value.users().filter(goes_on).filter(is_reached).map(next).filter(|&it| seen.insert(it)));
        }
    }

    /// The reverse of a copy takes a buffer of bytes word by word. Where floats straddle those, it has no derivative itself.
    pub(super) fn straddled_words(&mut self) {
        let (analysis, program) = (self.analysis, &self.analysis.program);
        let is_loose = |pointer: Value| analysis.cells.behind(pointer, None).is_unaligned;
        let copies = |call: Value| {
            matches!(program.external(call), Some(External::Copy { .. }))
                && analysis.activity.passes_through(call).is_some()
                && is_loose(call.operand(0))
        };
        let straddles = |&load: &Value| {
            load.is(Op::Load)
                && load.ty().precision().is_some_and(|real| u64::from(load.alignment()) < real.bytes().min(4))
                && analysis.is_active(load)
                && is_loose(load.operand(0))
                && !analysis.defers_error_at(load)
        };
        let is_at_risk = analysis.request.differentiable && analysis.request.mode == Mode::Reverse;
        if is_at_risk
            && program.instructions().any(copies)
            && let Some(load) = program.instructions().find(straddles)
        {
            let message = "floats lie unaligned in a buffer of bytes, so this gradient cannot be differentiated again";
            self.refuse(Problem::UnknownType, message, load, "keep the floats in an array of their own");
        }
    }

    fn untyped_move(&mut self, instruction: Value) {
        let help =
            "copy the members one by one; with clang, try `-fno-vectorize -fno-unroll-loops`; see docs/limits.md";
        let message = match self.analysis.doubt_about(instruction) {
            None => return,
            Some(Doubt::Untyped) => return self.refuse_untyped(instruction),
            // The sweep stops the program if it finds no handles there.
            Some(_) if self.analysis.meets_handles(instruction) => return,
            Some(Doubt::Torn) => "bytes are moved that hold parts of floats, or floats of several widths",
            Some(Doubt::Union) => "bytes of the caller's are moved that hold floats and pointers in turn",
        };
        self.refuse(Problem::UnknownType, message, instruction, help);
    }

    /// A piece of a float can be moved, but no more. Where integers lie too, it is taken for one of those.
    fn changed_piece(&mut self, change: Value) {
        let analysis = self.analysis;
        let is_arithmetic = matches!(change.op(), Some(Op::Add | Op::Sub | Op::And | Op::Or | Op::Xor));
        // A whole word from memory, such as a count of references, cannot begin inside a float.
        let is_word = |value: Value| value.is(Op::Load) && value.ty().int_bits() == Some(64) && value.alignment() >= 8;
        let is_count = is_step(change) && change.ty().int_bits() == Some(64);
        let is_truth_value = || change.is(Op::And) && change.operand(1).as_int() == Some(1);
        if is_arithmetic
            && !is_word(change.operand(0))
            && !is_count
            && !is_truth_value()
            && analysis.is_active(change)
            && pieces::joined(change).is_none()
            && pieces::kept(change).is_none()
        {
            let layout = analysis.cells.of_value(change);
            if layout.has_mix(&[Mix::Piece]) && !layout.may_be_piece && !layout.is_reused {
                self.refuse_bits(change);
            }
        }
    }

    /// A duplicated argument must have floats somewhere, so bytes that move within one of no known type may be theirs.
    fn untyped_bytes(&mut self, store: Value) {
        let analysis = self.analysis;
        let is_byte = |value: Value| value.is(Op::Load) && value.ty().int_bits() == Some(8);
        let is_untyped =
            |pointer: Value| analysis.is_duplicated_argument(pointer) && analysis.cells.has_only_integers(pointer);
        if store.is(Op::Store)
            && is_byte(store.operand(0))
            && [store.operand(0).operand(0), store.operand(1)].into_iter().all(is_untyped)
        {
            self.refuse_untyped(store);
        }
    }

    fn refuse_untyped(&mut self, write: Value) {
        let message = "the caller's memory is written, but nothing shows what type it holds";
        let help = "copy it as what it is (`double` by `double`, say), or pass a pointer of that type in the request";
        self.refuse(Problem::UnknownType, message, write, help);
    }
}

/// Why the adjoints of some bytes cannot follow them.
pub(crate) enum Doubt {
    /// The caller's memory is written, and nothing shows with what.
    Untyped,
    Torn,
    /// In the caller's memory, a seed cannot be told from a pointer.
    Union,
}

impl Analysis<'_> {
    /// Whether a copy goes to bytes that are the function's own or else a library's, as those of a `std::string` are.
    fn is_string_buffer(&self, pointer: Value, copy: Value) -> bool {
        let alignment = copy.attribute(Place::Parameter(0), "align").and_then(|it| it.int());
        alignment == Some(1) && self.origins.of(pointer).contains(&FOREIGN) && !self.leads_to_caller(pointer)
    }

    /// Whether a move from or to memory that the caller sees is in doubt, or any that handles do not help.
    pub fn doubts_callers_types(&self) -> bool {
        let is_visible =
            |access: Value| access.inputs().into_iter().any(|it| it.ty().is_pointer() && self.is_visible(it));
        let mut accesses = self.program.instructions();
        accesses.any(|it| self.doubt_about(it).is_some() && (is_visible(it) || !self.meets_handles(it)))
    }

    /// How many writes put an integer where the caller's shadow may have a float, so that the shadow does not get it.
    pub fn blurred_integers(&self) -> usize {
        let is_blurred = |&write: &Value| {
            self.is_write(write)
                && !(write.is(Op::Store) && write.operand(0).ty().precision().is_some())
                && self.leads_to_caller(self.written_range(write).0)
                && self.copied_layout(write).reuses_floats
        };
        self.program.instructions().filter(is_blurred).count()
    }

    /// For a load, a store or a copy, where it meets [direct](crate::analysis::handles) adjoints.
    pub fn doubt_about(&self, instruction: Value) -> Option<Doubt> {
        let either =
            |is_torn: bool, is_union: bool| is_torn.then_some(Doubt::Torn).or(is_union.then_some(Doubt::Union));
        let is_copy = matches!(self.program.external(instruction), Some(External::Copy { .. }));
        let is_reverse = self.request.mode == Mode::Reverse;
        if instruction.is(Op::Load) && is_reverse && self.is_active(instruction) && self.cells.is_carrier(instruction) {
            let (layout, pointer) = (self.read_layout(instruction), instruction.operand(0));
            let is_union = layout.has_obscure_union()
                && self.leads_to_caller(pointer)
                && !self.is_array_of_floats(pointer)
                && (!only_pieces(&layout) || self.has_callers_records(pointer))
                && !tbaa::loads_floats(instruction);
            return either(layout.is_torn, is_union);
        }
        (is_copy || instruction.is(Op::Store)).then_some(())?;
        let (pointer, source) = (instruction.operand(usize::from(!is_copy)), instruction.operand(usize::from(is_copy)));
        (self.leads_to_direct(pointer) && self.untyped_words(instruction).is_none()).then_some(())?;
        let layout = self.copied_layout(instruction);
        let is_varied = if is_copy { self.leads_to_active(source) } else { self.is_active(source) };
        // That is what clang calls a string literal.
        let is_text = source.is_read_only_global() && source.name().starts_with(".str")
            || is_copy && !is_varied && self.is_string_buffer(pointer, instruction);
        let is_untyped = is_copy && !is_text || source.ty().scalar().int_bits().is_some() && !source.is_zero();
        // Forward mode can copy shadows blindly. A seed has to be added, and so needs its type.
        if is_untyped && layout.longest_gap >= 8 && self.is_visible(pointer) && (is_reverse || !is_varied) {
            return Some(Doubt::Untyped);
        }
        (is_reverse && (is_copy || source.ty().has_pointer() || self.cells.is_carrier(source))).then_some(())?;
        let places = [pointer, if is_copy { source } else { pointer }];
        let is_callers = places.into_iter().any(|place| self.leads_to_caller(place));
        // The padding in a caller's shadow could pass for half of a `double`.
        let has_padding = layout.has_mix(&[Mix::LowHalf, Mix::BothHalves]) && self.is_visible(pointer);
        let is_obscure = !only_pieces(&layout) || places.into_iter().any(|place| self.has_callers_records(place));
        either(
            (layout.is_torn || has_padding) && is_varied && is_untyped,
            layout.has_obscure_union() && is_callers && is_obscure,
        )
    }
}

/// Whether all that is obscure is a piece of a word. No array of floats is moved in pieces beside pointers.
fn only_pieces(layout: &Layout) -> bool {
    layout.fields().all(|(_, field)| !field.is_union() || field.is_union_of_words() || field.is_part_of_word())
}
