//! What the forward sweep does where shadows hold [handles](crate::analysis::handles).
//!
//! One pointer may lead to handles on one run and to adjoints on another. So the shadow address of
//! memory with handles has a tag, which every access takes off.

mod writes;

use super::sweep::{Access, Step, Sweep};
use super::{Context, bits, unions};
use crate::analysis::activity::Shadowing;
use crate::analysis::carriers::moved_operands;
use crate::analysis::cells::{Field, Layout};
use crate::analysis::handles::has_integers;
use crate::analysis::program::Operation;
use crate::llvm::{Builder, Op, Value};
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
}
