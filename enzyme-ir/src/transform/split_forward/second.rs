//! The second half: what the forward sweep does differently when the function has run already.
//!
//! Shadow code that would read the function's memory is given a saved copy in its place.

use rustc_hash::FxHashMap;

use super::Transfer;
use super::first::{Contents, Saved};
use crate::analysis::activity::Shadowing;
use crate::analysis::externals::External;
use crate::analysis::program::{Application, Operation};
use crate::llvm::{Builder, Function, Op, Value};
use crate::plan::{LIBRARY_CALL, computing_cost};
use crate::rule::{Pullback, Role, RuleError, Session};
use crate::runtime;
use crate::transform::sweep::Sweep;

/// Whether the second half computes the value again. A decision that came out differently would derail it.
fn is_repeated(instruction: Value) -> bool {
    let name = instruction.called_function().and_then(Function::intrinsic_name);
    let decides = !instruction.ty().has_float() && instruction.operands().any(|operand| operand.ty().has_float());
    let is_cheap = computing_cost(instruction).is_some_and(|cost| cost < LIBRARY_CALL);
    // The shadows of variable-length arrays lie on the second half's own stack.
    matches!(name.as_deref(), Some("llvm.stacksave" | "llvm.stackrestore"))
        || is_cheap && !decides && !(instruction.is_call() && instruction.ty().has_pointer())
}

impl Sweep<'_, '_> {
    /// A placeholder for a value that the first half has at the end of its copy of the instruction.
    fn recorded(&self, b: &Builder, instruction: Value, value: Value) -> Value {
        let (recording, placeholder) = (&self.context.recording, b.freeze(value.ty().poison()));
        let written = recording.records.borrow()[&instruction].end;
        recording.transfers.borrow_mut().push(Transfer { value, written, placeholder });
        placeholder
    }

    fn recorded_result(&self, b: &Builder, instruction: Value) -> Option<Value> {
        let result = self.context.recording.records.borrow()[&instruction].result;
        instruction.ty().is_sized().then(|| self.recorded(b, instruction, result).named(&instruction.name()))
    }

    /// Says that the first half has done what the sweep's copy of the instruction would do.
    fn replace_copy(&mut self, instruction: Value, result: Option<Value>) {
        let copy = self.copy_of(instruction);
        if copy.op() == instruction.op() && (!copy.is_call() || copy.callee() == instruction.callee()) {
            result.into_iter().for_each(|result| copy.replace_uses(result));
            self.context.recording.obsolete.borrow_mut().push(copy);
        }
        self.settle(instruction, result);
    }

    fn settle(&mut self, instruction: Value, result: Option<Value>) {
        self.values.extend(result.map(|result| (instruction, result)));
        self.context.recording.records.borrow_mut().remove(&instruction);
    }

    /// Emits the instructions that need more than their recorded result, and says whether this is one.
    pub(in crate::transform) fn visit_recorded(&mut self, instruction: Value) -> bool {
        let (context, analysis) = (self.context, self.analysis);
        let take = |it: &mut super::Record| std::mem::replace(&mut it.saved, Saved::Nothing);
        let Some(saved) = context.recording.records.borrow_mut().get_mut(&instruction).map(take) else { return false };
        let is_allocation = instruction.is(Op::Alloca)
            || matches!(analysis.program.external(instruction), Some(External::Allocate { .. }));
        match (saved, analysis.program.operation(instruction)) {
            (Saved::Bytes(bytes), _) => {
                let (result, bytes) =
                    (self.recorded_result(&self.b, instruction), self.recorded(&self.b, instruction, bytes));
                let is_copy = analysis.program.external(instruction) != Some(External::Fill);
                let moved: Vec<_> = (0..=usize::from(is_copy)).map(|at| (instruction.operand(at), bytes)).collect();
                self.with_memory_at(&moved, |sweep| sweep.visit_range(instruction));
                if let Some(access) = result.and_then(|_| self.access(instruction.operand(0))) {
                    self.set_shadows(instruction, access.shadows);
                }
                self.replace_copy(instruction, result);
            }
            (Saved::Operands(contents), Some(Operation::Rule(applied))) if !is_repeated(instruction) => {
                self.apply_to_copies(instruction, applied, &contents)
            }
            (Saved::Split(session, tangents), Some(Operation::Rule(applied))) => {
                self.finish_rule(instruction, applied, session, tangents)
            }
            (Saved::Refused(error), _) => {
                let result = self.recorded_result(&self.b, instruction);
                self.report(instruction, Err(error));
                self.settle(instruction, result);
            }
            _ if instruction.is(Op::Load) && analysis.shadowing(instruction.operand(0)) == Shadowing::Guarded => {
                let (result, slot) = (self.recorded_result(&self.b, instruction), self.b.slot(instruction.ty()));
                self.b.store(result.expect("a load has a value"), slot.aligned(slot.alignment().max(8)));
                self.with_memory_at(&[(instruction.operand(0), slot)], |sweep| sweep.visit_load(instruction));
                self.replace_copy(instruction, result);
            }
            _ if is_allocation && analysis.has_shadow(instruction) => self.allocate_shadows(instruction),
            _ => return false,
        }
        true
    }

    /// Runs `visit` as if each of the first pointers led where the second does. A constant one stays its own shadow.
    fn with_memory_at(&mut self, moved: &[(Value, Value)], visit: impl FnOnce(&mut Self)) {
        let mut before = Vec::new();
        for &(pointer, copy) in moved {
            let (b, own) = (&self.b, self.copy_of(pointer));
            let copy = b.cast(Op::PtrToInt, copy, pointer.ty());
            let has_moved = !copy.is(Op::Freeze) || copy.operand(0) != own;
            let shadows = (has_moved && self.analysis.shadowing(pointer) == Shadowing::Guarded).then(|| {
                let is_constant = b.equal(self.pointer_shadow(pointer, 0), own);
                self.lanes(|lane| b.select(is_constant, copy, self.pointer_shadow(pointer, lane)))
            });
            before.push((pointer, self.values.insert(pointer, copy), self.shadows.get(&pointer).cloned()));
            self.shadows.extend(shadows.map(|shadows| (pointer, shadows)));
        }
        visit(self);
        for (pointer, value, shadows) in before.into_iter().rev() {
            self.values.remove(&pointer);
            self.shadows.remove(&pointer);
            self.values.extend(value.map(|value| (pointer, value)));
            self.shadows.extend(shadows.map(|shadows| (pointer, shadows)));
        }
    }

    /// The forward handler runs on copies, which get their new contents where it would run the operation.
    fn apply_to_copies(&mut self, call: Value, applied: &Application<'_>, contents: &[Contents]) {
        let (b, inputs, mut moved, mut updates) = (&self.b, call.inputs(), Vec::new(), Vec::new());
        let result = self.recorded_result(b, call);
        for it in contents {
            // An operand that is passed twice gets one copy, with room for either.
            let twins = contents.iter().filter(|other| inputs[other.operand] == inputs[it.operand]);
            let room = twins.map(|other| other.ty).max_by_key(|&ty| b.module.size_of(ty)).unwrap_or(it.ty);
            let known = moved.iter().find(|&&(pointer, _)| pointer == inputs[it.operand]).map(|&(_, slot)| slot);
            let slot = known.unwrap_or_else(|| moved.push_mut((inputs[it.operand], b.slot(room).aligned(16))).1);
            it.old.into_iter().for_each(|old| _ = b.store(self.recorded(b, call, old), slot));
            updates.extend(it.new.map(|new| (self.recorded(b, call, new), slot)));
        }
        // The other arrays keep their addresses, under names that show whether the handler reads them.
        let is_unsaved = |&at: &usize| {
            matches!(applied.effects.operands[at], Role::Memory { .. }) && contents.iter().all(|it| it.operand != at)
        };
        let mut unsaved = Vec::new();
        for at in (0..inputs.len()).filter(is_unsaved) {
            moved.retain(|&(pointer, _)| pointer != inputs[at]);
            unsaved.push((at, moved.push_mut((inputs[at], b.freeze(self.copy_of(inputs[at])))).1));
        }
        self.with_memory_at(&moved, |sweep| sweep.visit_rule(call, applied));
        let (placed, b) = (self.copy_of(call), Builder::new(self.b.module));
        let is_original = |user: Value| user == placed && user.is_call() && user.callee() == call.callee();
        let is_harmless = |user: Value| is_original(user) || user.is(Op::ICmp);
        if let Some((at, _)) = unsaved.into_iter().find(|(_, name)| !name.users().all(is_harmless)) {
            let message = format!(
                "split forward mode must save argument {}, whose length the rule does not tell; \
                 give it `Rule::split` or `__enzyme_register_splitderivative`",
                at + 1
            );
            self.report(call, Err(RuleError::new(message)));
        }
        if placed.is_instruction() {
            updates.into_iter().for_each(|(new, slot)| _ = b.before(placed).store(new, slot));
        }
        self.replace_copy(call, result);
    }

    fn finish_rule(&mut self, call: Value, applied: &Application<'_>, mut session: Box<Session>, tangents: Pullback) {
        let (result, start) = (self.recorded_result(&self.b, call), self.b.freeze(self.b.bool(false)));
        let roles = call.inputs().into_iter().zip(&applied.effects.operands);
        session.operands = roles.map(|(input, &role)| self.rule_operand(call, input, role)).collect();
        session.turn(vec![None; self.context.width]);
        let outcome = session.run(&self.b, None, tangents);

        let (b, mut known) = (Builder::new(self.b.module), FxHashMap::default());
        let mut carried = |value: Value| match value.is_local() && value.function() != self.function {
            true => *known.entry(value).or_insert_with(|| self.recorded(b.before(start), call, value)),
            false => value,
        };
        for new in self.b.take_created() {
            new.operands().enumerate().for_each(|(index, operand)| new.set_operand(index, carried(operand)));
        }
        let tangents: Vec<_> = session.outcome.tangents.iter().map(|tangent| tangent.map(&mut carried)).collect();
        if self.analysis.is_active(call) {
            let filtered = |lane: usize| tangents[lane].map(|tangent| self.context.filtered(&self.b, tangent));
            self.set_shadows(call, self.lanes(|lane| filtered(lane).unwrap_or(call.ty().zero())));
        }
        self.report(call, outcome);
        self.settle(call, result);
    }

    /// The object itself may be gone, so its new shadow could get its address and then pass for constant memory.
    fn allocate_shadows(&mut self, instruction: Value) {
        let result = self.recorded_result(&self.b, instruction).expect("an allocation has an address");
        self.visit_allocation(instruction);
        let (b, copy, mut shadows) = (&self.b, self.copy_of(instruction), self.shadows[&instruction].clone());
        let asks_size = |user: &Value| user.called_function().is_some_and(|it| it.name() == "malloc_usable_size");
        for query in copy.users().filter(asks_size).collect::<Vec<_>>() {
            let (record, other) = (&self.context.recording.records.borrow()[&instruction], Builder::new(b.module));
            let size = other.before(record.end).call_as(query.call_type(), query.callee(), &[record.result]);
            query.replace_uses(self.recorded(other.before(query), instruction, size));
            self.context.recording.obsolete.borrow_mut().push(query);
        }
        if self.context.is_guarded(instruction) {
            let collides = b.binary(Op::And, b.equal(shadows[0], result), b.unequal(result, result.ty().zero()));
            if instruction.is(Op::Alloca) {
                let count = b.resize(copy.operand(0), b.module.int(64), false);
                let (spare, size) = (b.insert(copy.duplicate()), b.module.size_of(copy.allocated_type()));
                shadows[0] = b.select(collides, spare, shadows[0]);
                b.clear(shadows[0], b.mul(count, b.i64(size as i64)));
                self.shadows.insert(instruction, shadows);
            } else {
                let name = self.body.original.source_name();
                b.when(collides, || {
                    runtime::fail(b, &format!("memory that `{name}` made is freed before its tangents"))
                });
            }
        }
        self.replace_copy(instruction, Some(result));
    }

    /// Puts recorded results in the place of the function's own effects that the sweep has copied.
    pub(super) fn drop_effects(&self) {
        let (b, recording) = (Builder::new(self.b.module), &self.context.recording);
        let calls_sweep = |it: Value| matches!(self.analysis.program.operation(it), Some(Operation::Call(id)) if self.analysis.needs_derivative(*id));
        for instruction in self.body.cfg.instructions().filter(|&it| !is_repeated(it) && !calls_sweep(it)) {
            let is_pending = recording.records.borrow().contains_key(&instruction);
            let Some(&copy) = self.values.get(&instruction).filter(|_| is_pending) else { continue };
            self.recorded_result(b.before(copy), instruction).into_iter().for_each(|result| copy.replace_uses(result));
            recording.obsolete.borrow_mut().push(copy);
        }
    }
}
