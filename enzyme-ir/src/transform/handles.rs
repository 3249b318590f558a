//! What the forward sweep does where shadows hold [handles](crate::analysis::handles).
//!
//! One pointer may lead to handles on one run and to adjoints on another. So the shadow address of
//! memory with handles has a tag, which every access takes off.

use super::counts::is_count;
use super::memory::copy_all_but_floats;
use super::ranges::Range;
use super::sweep::{Access, Step, Sweep};
use super::{Context, bits, unions};
use crate::analysis::activity::Shadowing;
use crate::analysis::carriers::moved_operands;
use crate::analysis::cells::{Field, Layout};
use crate::analysis::counters::is_step;
use crate::analysis::externals::External;
use crate::analysis::handles::has_integers;
use crate::analysis::program::Operation;
use crate::llvm::{Builder, Op, Value};
use crate::runtime;
use crate::runtime::handles::{SLOT_BYTES, Table, handle_at, handle_type};
use crate::runtime::imports::Import;

/// No address of a user's process has this bit, and a `double` that has no higher one is still a subnormal.
const TAG: i64 = 1 << 50;

/// The new slots for the floats of a value. Each float has those at its own offset.
pub(super) struct Issue {
    pub first: Value,
    pub layout: Layout,
}

/// A reverse step that has to do with the table. Its values are the forward sweep's.
pub(super) enum HandleStep {
    /// The issue's adjoint is that of this value of the prepared function.
    Pass(Issue, Value),
    /// The issue's adjoint is that of a load from direct memory.
    Load(Issue, Access),
    /// What arithmetic has added to the adjoint of this value goes to its handles.
    Deliver(Value),
    /// A handle, what bit arithmetic has made of it, and by what factor.
    Scale(Vec<([Value; 2], Value)>),
    /// Bytes of direct memory have been given handles: one import for each lane.
    Import(Vec<Import>),
    /// A copy into direct memory, with the handles that its source had.
    CopyOut { to: Access, saved: Value, bytes: Value },
    /// The same where only the handles can tell the types.
    BlindCopyOut { to: Access, saved: Value, bytes: Value },
}

/// The number of the slot for the float at `offset`.
pub(super) fn slot_at(b: &Builder, first: Value, offset: Value) -> Value {
    b.add(first, b.binary(Op::UDiv, offset, b.i64(SLOT_BYTES as i64)))
}

/// A direct shadow's field, with a handle in its place unless it holds an address.
fn replaced(b: &Builder, old: Value, field: Field, slot: Value) -> Value {
    let handle = handle_at(b, slot, old.ty());
    let address = if field.is_union_of_words() { unions::address_in(b, old) } else { old };
    if field.pointer { b.select(b.equal(address, old.ty().zero()), handle, old) } else { handle }
}

fn as_bits(b: &Builder, field: Field) -> crate::llvm::Type {
    b.module.int(8 * field.bytes as u32)
}

pub(super) fn with_tag(b: &Builder, shadow: Value) -> Value {
    b.offset(shadow, b.i64(TAG))
}

/// Whether a tagged address ends in the range. It may have been written in pieces, of which the last has the tag.
fn has_tagged_word(b: &Builder, start: Value, bytes: Value) -> Value {
    let ty = b.module.int(1).function(&[start.ty(), bytes.ty()]);
    let search = runtime::helper(b.module, "enzyme.handles.find_tag", ty, |b, given| {
        let before = b.binary(Op::And, b.cast(Op::PtrToInt, given[0], b.module.int(64)), b.i64(7));
        let words = b.binary(Op::LShr, b.add(before, given[1]), b.i64(3));
        b.repeat(words, |index| {
            let word = b.load(b.module.int(64), b.offset(given[0], b.sub(b.mul(index, b.i64(8)), before)));
            b.when(b.equal(b.binary(Op::And, word, b.i64(-1 << 47)), b.i64(TAG)), || _ = b.ret(Some(b.bool(true))));
        });
        b.ret(Some(b.bool(false)));
    });
    b.call(search, &[start, bytes])
}

impl Context<'_, '_> {
    pub(super) fn table(&self, b: &Builder) -> Table {
        self.tape.handles(b, b.function().first_parameter(), self.width)
    }

    /// The address by which the shadow of this allocation or global is known.
    pub(super) fn tagged(&self, b: &Builder, object: Value, shadow: Value) -> Value {
        if self.analysis.sides(object).handled { with_tag(b, shadow) } else { shadow }
    }
}

impl Access {
    /// The access, with memory of the other kind counting as constant.
    pub fn only_if(&self, b: &Builder, is_other: Value) -> Option<Access> {
        let is_constant = match is_other.as_int() {
            Some(0) => self.is_constant,
            Some(_) => return None,
            None => Some(self.is_constant.map_or(is_other, |is_constant| b.binary(Op::Or, is_constant, is_other))),
        };
        Some(Access { is_constant, ..self.clone() })
    }

    pub fn direct(&self, b: &Builder) -> Option<Access> {
        self.only_if(b, self.has_handles)
    }

    pub fn handled(&self, b: &Builder) -> Option<Access> {
        self.only_if(b, b.not(self.has_handles))
    }

    pub fn is_meant(&self, b: &Builder) -> Value {
        self.is_constant.map_or(b.bool(true), |is_constant| b.not(is_constant))
    }
}

impl Sweep<'_, '_> {
    /// Takes the tags off a pointer's shadows, and says whether they had any. `is_checked` allows for null.
    pub(super) fn untag(&self, pointer: Value, shadows: &mut [Value], is_checked: bool) -> Value {
        let (b, sides) = (&self.b, self.analysis.sides(pointer));
        if !sides.handled {
            return b.bool(false);
        }
        let tag = match sides.direct || is_checked || self.analysis.shadowing(pointer) == Shadowing::Guarded {
            true => b.binary(Op::And, b.cast(Op::PtrToInt, shadows[0], b.module.int(64)), b.i64(TAG)),
            false => b.i64(TAG),
        };
        let back = b.sub(b.i64(0), tag);
        shadows.iter_mut().for_each(|shadow| *shadow = b.offset(*shadow, back));
        if sides.direct { b.unequal(tag, b.i64(0)) } else { b.bool(true) }
    }

    /// A shadow with addresses in place of the handles in these words.
    pub(super) fn with_addresses(&self, shadow: Value, lane: usize, words: impl IntoIterator<Item = u64>) -> Value {
        let b = &self.b;
        words.into_iter().fold(shadow, |shadow, offset| {
            let word = bits::part(b, shadow, offset, b.module.int(64));
            bits::with_part(b, shadow, offset, self.context.table(b).address(b, b.i64(lane as i64), word))
        })
    }

    /// Writes handles for bytes of direct memory, if that is what the access leads to.
    fn import(&mut self, instruction: Value, from: &Access, targets: &[Value], bytes: Value) {
        let (b, table) = (&self.b, self.context.table(&self.b));
        let bytes = b.select(from.is_meant(b), bytes, b.i64(0));
        let first = table.prepare_import(b, (&self.context.tape, self.tape()), from.shadows[0], bytes);
        let import = |(&source, lane)| Import { first, lane: b.i64(lane), source, bytes };
        let imports: Vec<Import> = from.shadows.iter().zip(0..).map(import).collect();
        imports.iter().zip(targets).for_each(|(&import, &target)| table.import(b, import, target));
        self.add_step(instruction, Step::Handles(HandleStep::Import(imports)));
    }

    /// Gives the floats in direct shadows new handles.
    fn issue(&self, shadows: &[Value], layout: Layout) -> (Vec<Value>, Issue) {
        let (b, floats) = (&self.b, || layout.fields().filter(|(_, field)| field.real.is_some()));
        let first = self.context.table(b).issue(b, b.i64((b.module.size_of(shadows[0].ty()) / SLOT_BYTES) as i64));
        let with_handles = |&shadow: &Value| {
            floats().fold(shadow, |shadow, (offset, field)| {
                let old = bits::part(b, shadow, offset, as_bits(b, field));
                bits::with_part(b, shadow, offset, replaced(b, old, field, slot_at(b, first, b.i64(offset as i64))))
            })
        };
        (shadows.iter().map(with_handles).collect(), Issue { first, layout })
    }

    /// The shadows, with handles, of a value that `user` moves. The layout says which bytes of a constant are floats.
    pub(super) fn handles_of(&mut self, value: Value, user: Value, layout: &Layout) -> Vec<Value> {
        let shadows = self.lanes(|lane| self.shadow_as(value, lane, layout));
        if !self.analysis.passes_adjoint(value) {
            return shadows;
        }
        let (shadows, issue) = self.issue(&shadows, self.analysis.cells.of_value(value));
        self.add_step(user, Step::Handles(HandleStep::Pass(issue, value)));
        shadows
    }

    /// Runs `emit` with handles for shadows of the operands that have none of their own.
    pub(super) fn with_handles(&mut self, user: Value, emit: impl FnOnce(&mut Self)) {
        let mut operands = moved_operands(user);
        operands.retain(|&operand| self.analysis.passes_adjoint(operand));
        operands.dedup();
        let mut lend = |operand: Value| {
            let handles = self.handles_of(operand, user, &self.analysis.cells.of_value(operand));
            (operand, self.shadows.insert(operand, handles))
        };
        let own: Vec<_> = operands.into_iter().map(&mut lend).collect();
        emit(self);
        for (operand, shadows) in own {
            _ = match shadows {
                Some(shadows) => self.shadows.insert(operand, shadows),
                None => self.shadows.remove(&operand),
            };
        }
    }

    /// What is read of a value goes to its handles, when the reverse sweep is back at `place`.
    pub(super) fn deliver_at(&mut self, place: Value, value: Value) {
        let analysis = self.analysis;
        let reads = |user: Value| match (user.op(), analysis.program.operation(user)) {
            (Some(Op::Store), _) => !has_integers(value.ty()) && analysis.sides(user.operand(1)).direct,
            (Some(Op::Ret), _) => self.context.signature(self.id).is_seeded,
            (_, Some(Operation::Call(callee))) => {
                analysis.program.passed(user, *callee).any(|(from, to)| from == value && analysis.passes_adjoint(to))
            }
            (_, Some(_)) => analysis.applies_rule(user),
            _ => analysis.passes_adjoint(user),
        };
        let is_reached = |user: &Value| self.body.cfg.find(user.block()).is_some();
        if analysis.handles.are_in(value) && analysis.is_active(value) && value.users().filter(is_reached).any(reads) {
            self.add_step(place, Step::Handles(HandleStep::Deliver(value)));
        }
    }

    fn stop_for_doubt(&self, condition: Value) {
        let message = format!(
            "`{}` writes bytes whose type is in doubt to memory that the caller or a rule can see; \
            copy the members one by one, or use forward mode",
            self.body.original.source_name()
        );
        self.b.when(condition, || runtime::fail(&self.b, &message));
    }

    /// After a write to direct memory: the caller could do nothing with the address of handles.
    pub(super) fn check_not_handed_out(&self, write: Value, to: &Access, bytes: Value) {
        let (b, (pointer, layout)) = (&self.b, self.analysis.written_layout(write));
        let is_number = write.is(Op::Store) && write.operand(0).ty().precision().is_some();
        if !self.analysis.handles.may_be_handed_out
            || is_number
            || !layout.meets_pointer
            || !self.analysis.is_visible(pointer)
        {
            return;
        }
        let message = format!(
            "`{}` gives the caller memory whose types are in doubt; copy the members one by one, or use forward mode",
            self.body.original.source_name()
        );
        let has_tag = has_tagged_word(b, to.shadows[0], b.select(to.is_meant(b), bytes, b.i64(0)));
        b.when(has_tag, || runtime::fail(b, &message));
    }

    /// Makes handles of what a load has found in direct memory.
    pub(super) fn loaded_handles(&mut self, load: Value, access: &Access, loaded: Vec<Value>) -> Vec<Value> {
        let layout = self.analysis.read_layout(load);
        let is_read = self.analysis.is_active(load) && self.analysis.leads_to_direct(load.operand(0));
        let Some(direct) = access.direct(&self.b).filter(|_| is_read) else { return loaded };
        if !layout.is_plain() {
            let places = self.lanes(|lane| self.b.store(loaded[lane], self.b.slot(load.ty())).operand(1));
            self.import(load, &direct, &places, self.b.i64(self.b.module.store_size(load.ty()) as i64));
            return self.lanes(|lane| self.b.load(load.ty(), places[lane]));
        }
        let (issued, issue) = self.issue(&loaded, layout);
        self.add_step(load, Step::Handles(HandleStep::Load(issue, direct)));
        loaded.into_iter().zip(issued).map(|(old, new)| self.b.select(access.has_handles, old, new)).collect()
    }

    pub(super) fn store_handles(&mut self, store: Value, access: &Access) {
        let (analysis, value) = (self.analysis, store.operand(0));
        let (_, layout) = analysis.written_layout(store);
        let has_bits = analysis.handles.are_in(value) || analysis.is_active(value);
        if !(has_bits || layout.has_float() || layout.meets_pointer || layout.may_be_piece) {
            return;
        }
        let own = if value.ty().has_float() { analysis.cells.of_value(value) } else { layout };
        let shadows = match !has_bits && own.may_be_piece && !own.has_float() && !own.meets_pointer {
            true => self.lanes(|_| value.ty().zero()),
            false => self.handles_of(value, store, &own),
        };
        for (lane, shadow) in shadows.into_iter().enumerate() {
            self.shadow_access(self.b.store(shadow, access.target(&self.b, lane, value.ty())), store, access);
        }
    }

    /// What a value with handles leaves in a direct shadow. None if it is nothing new, or if the program stops.
    pub(super) fn without_handles(&self, store: Value, access: &Access) -> Option<Vec<Value>> {
        let (b, value, layout) = (&self.b, store.operand(0), self.analysis.stored_layout(store));
        if self.analysis.is_active(value) && self.analysis.leads_to_direct(store.operand(1)) && !layout.gives_adjoints()
        {
            // A count needs no reverse step.
            let may_be_float = if is_step(value) { b.not(is_count(b, self.copy_of(value))) } else { b.bool(true) };
            self.stop_for_doubt(b.binary(Op::And, access.is_meant(b), may_be_float));
            return None;
        }
        let rested = bits::resting(b, self.copy_of(value), &layout);
        Some(self.lanes(|lane| {
            layout.fields().filter(|(_, field)| field.pointer).fold(rested, |shadow, (offset, field)| {
                let own = bits::part(b, self.shadow(value, lane), offset, bits::field_type(b, field));
                bits::with_part(b, shadow, offset, self.with_addresses(own, lane, (field.bytes == 8).then_some(0)))
            })
        }))
    }

    /// The shadow of `and`, `or`, `xor`, `add` or `sub` on the bits of floats.
    pub(super) fn scaled_handles(&mut self, instruction: Value, op: Op) -> Value {
        let (b, layout, zero) = (&self.b, self.analysis.cells.of_value(instruction), instruction.ty().zero());
        let one = |all, (offset, precision)| bits::with_part(b, all, offset, b.module.float(precision).real(1.0));
        let (ones, mut shadow, mut links) = (layout.floats().fold(zero, one), zero, Vec::new());
        for operand in moved_operands(instruction).into_iter().filter(|it| self.shadows.contains_key(it)) {
            let pair = self.operand_pair(instruction, operand);
            let factors = bits::through_arithmetic(b, self.copy_of(instruction), pair, ones, op, &layout);
            for (offset, precision) in layout.floats() {
                let (ty, factor) =
                    (handle_type(b, precision), bits::part(b, factors, offset, b.module.float(precision)));
                let [old, known] = [self.shadow(operand, 0), shadow].map(|whole| bits::part(b, whole, offset, ty));
                let new = self.context.table(b).scale(b, old, factor);
                shadow = bits::with_part(b, shadow, offset, b.select(b.equal(new, ty.zero()), known, new));
                links.push(([old, new], factor));
            }
        }
        self.add_step(instruction, Step::Handles(HandleStep::Scale(links)));
        shadow
    }

    /// A copy or a fill whose destination has handles.
    pub(super) fn write_handles(&mut self, call: Value, to: &Access, from: Option<&Access>, bytes: Value) {
        let (b, (pointer, layout)) = (&self.b, self.analysis.written_layout(call));
        let range = Range { layout: &layout, start: self.copy_of(pointer), bytes };
        for (lane, &shadow) in to.shadows.iter().enumerate() {
            to.unless_constant(b, || range.mirror(b, shadow, from.map(|from| (from.shadows[lane], from.is_constant))));
        }
        let is_read = |_: &Access| self.analysis.leads_to_direct(call.operand(1));
        let Some(from) = from.and_then(|from| from.direct(b)).filter(is_read) else { return };
        let from = from.only_if(b, b.not(to.is_meant(b))).expect("the destination may have handles");
        self.import(call, &from, &to.shadows, bytes);
    }

    /// The rest of a copy from memory with handles into direct memory, which has been treated as one of constants.
    pub(super) fn read_handles(&mut self, call: Value, to: &Access, from: &Access, bytes: Value) {
        let (b, pointer) = (&self.b, call.operand(0));
        let to = to.only_if(b, b.not(from.is_meant(b))).expect("the source may have handles");
        let layout = self.analysis.direct_layout(call, pointer);
        let range = Range { layout: &layout, start: self.copy_of(pointer), bytes };
        let has_adjoints = self.analysis.leads_to_direct(pointer);
        for lane in (0..self.context.width).filter(|_| layout.meets_pointer) {
            let (shadow, source) = (to.shadows[lane], from.shadows[lane]);
            let address =
                |word: Value| self.with_addresses(word, lane, (b.module.store_size(word.ty()) == 8).then_some(0));
            to.unless_constant(b, || {
                if has_adjoints {
                    return copy_all_but_floats(b, &range, shadow, Some((source, None)), &address);
                }
                b.copy_bytes(shadow, source, bytes);
                range.for_each(b, b.bool(false), |field| field.pointer, &|offset, field| {
                    let place = b.offset(shadow, offset);
                    b.store(address(b.load(bits::field_type(b, field), place).aligned(1)), place).aligned(1);
                });
            });
        }
        if has_adjoints && self.analysis.is_blind(call) {
            self.write_blindly(call, to, bytes, |b, saved, bytes| _ = b.copy_bytes(saved, from.shadows[0], bytes));
        } else if has_adjoints && self.is_convertible(&to, &layout, bytes) {
            let kept = b.select(to.is_meant(b), bytes, b.i64(0));
            let saved = self.context.tape.reserve(b, self.tape(), kept);
            b.copy_bytes(saved, from.shadows[0], kept);
            self.add_step(call, Step::Handles(HandleStep::CopyOut { to, saved, bytes }));
        }
    }

    /// For a write to direct memory that [takes its types from the handles](crate::analysis::Analysis::is_blind).
    /// `save` puts those in a place of that many bytes.
    pub(super) fn write_blindly(
        &mut self,
        write: Value,
        to: Access,
        bytes: Value,
        save: impl FnOnce(&Builder, Value, Value),
    ) {
        let b = &self.b;
        let bytes = b.select(to.is_meant(b), bytes, b.i64(0));
        let ends = b.binary(Op::Or, b.cast(Op::PtrToInt, to.shadows[0], bytes.ty()), bytes);
        let is_ragged = b.unequal(b.binary(Op::URem, ends, b.i64(SLOT_BYTES as i64)), b.i64(0));
        self.stop_for_doubt(b.binary(Op::And, is_ragged, b.unequal(bytes, b.i64(0))));
        let saved = self.context.tape.reserve(b, self.tape(), bytes);
        save(b, saved, bytes);
        self.add_step(write, Step::Handles(HandleStep::BlindCopyOut { to, saved, bytes }));
    }

    /// Whether a copy has floats to convert in its direct destination. The program stops if it gets there and their places are in doubt.
    fn is_convertible(&self, direct: &Access, layout: &Layout, bytes: Value) -> bool {
        let b = &self.b;
        let is_ragged = || {
            let start = b.cast(Op::PtrToInt, direct.shadows[0], bytes.ty());
            let ends = if layout.is_unaligned { b.binary(Op::Or, start, bytes) } else { bytes };
            b.unequal(b.binary(Op::URem, ends, b.i64(layout.runs[0].field.bytes as i64)), b.i64(0))
        };
        if layout.has_float() && (!layout.gives_adjoints() || layout.is_collapsed) {
            let is_doubtful = if layout.gives_adjoints() { is_ragged() } else { b.bool(true) };
            let has_bytes = b.unequal(bytes, b.i64(0));
            self.stop_for_doubt(b.binary(Op::And, b.binary(Op::And, direct.is_meant(b), has_bytes), is_doubtful));
        }
        layout.has_float() && layout.gives_adjoints()
    }

    /// Stops a store to a direct shadow that has been let pass since it may meet handles instead.
    pub(super) fn check_direct_store(&self, store: Value, to: &Access) {
        if self.analysis.meets_handles(store)
            && !self.analysis.stores_blindly(store)
            && !is_step(store.operand(0))
            && self.analysis.doubt_about(store).is_some()
        {
            self.stop_for_doubt(to.is_meant(&self.b));
        }
    }

    /// The same for a copy between direct shadows.
    pub(super) fn check_direct_copy(&self, call: Value, to: &Access, from: Option<&Access>, bytes: Value) {
        let (analysis, b) = (self.analysis, &self.b);
        let is_copy = analysis.program.external(call) != Some(External::Fill);
        if is_copy && analysis.meets_handles(call) && analysis.doubt_about(call).is_some() {
            let conditions = [Some(to), from].into_iter().flatten().map(|access| access.is_meant(b));
            let is_direct = conditions.fold(b.unequal(bytes, b.i64(0)), |all, one| b.binary(Op::And, all, one));
            self.stop_for_doubt(b.binary(Op::And, is_direct, b.bool(from.is_some())));
        }
    }
}
