//! The first half: a copy of each function, which also saves the memory that the second will read.

use rustc_hash::FxHashMap;

use crate::analysis::activity::Shadowing;
use crate::analysis::externals::External;
use crate::analysis::program::{Application, FunctionId, Operation};
use crate::llvm::{Block, Builder, Function, Op, Place, Relocator, Type, Value, ValueKind};
use crate::prepare::NOTES;
use crate::rule::{Element, Operand, Pullback, Reserver, Role, RuleError, Session};
use crate::transform::Context;
use crate::transform::calls::is_active_operand;

/// What the first half has made of one instruction.
pub(super) struct Record {
    pub result: Value,
    /// An instruction before which the result, and all in `saved`, is known.
    pub end: Value,
    pub saved: Saved,
}

pub(super) enum Saved {
    Nothing,
    /// The address of a copy of the bytes that a `memcpy` or a `memset` has written.
    Bytes(Value),
    /// The memory of those of a rule's operands that have a fixed size.
    Operands(Vec<Contents>),
    /// The rule has saved what it needs, and this computes the tangents.
    Split(Box<Session>, Pullback),
    Refused(RuleError),
}

/// What lay behind an operand before the operation, if that is read, and after it, if that is written.
pub(super) struct Contents {
    pub operand: usize,
    pub ty: Type,
    pub old: Option<Value>,
    pub new: Option<Value>,
}

/// Gives the first half of each function. It takes the tape, and then the function's parameters.
pub(super) fn emit(context: &Context<'_, '_>, ids: &[FunctionId]) -> Vec<Function> {
    let declare = |&id: &FunctionId| {
        let ty = context.analysis.program[id].function.ty();
        let inputs = [vec![context.module.pointer()], ty.parameters()].concat();
        (id, context.add_function(id, "first_half", ty.result().function(&inputs)))
    };
    let halves: FxHashMap<FunctionId, Function> = ids.iter().map(declare).collect();
    for &id in ids {
        let mut recorder =
            Recorder { context, halves: &halves, b: Builder::new(context.module), values: FxHashMap::default() };
        recorder.run(id);
    }
    ids.iter().map(|id| halves[id]).collect()
}

struct Recorder<'c, 'a, 'r> {
    context: &'c Context<'a, 'r>,
    halves: &'c FxHashMap<FunctionId, Function>,
    b: Builder,
    /// Blocks stand for the first of those that they have become.
    values: FxHashMap<Value, Value>,
}

impl Reserver for Recorder<'_, '_, '_> {
    fn reserve(&self, b: &Builder, bytes: Value) -> Value {
        let (tape, state) = (&self.context.tape, b.function().first_parameter());
        self.context.on_tape(b, state.ty(), &[state, bytes], |b, given| Some(tape.reserve(b, given[0], given[1])))
    }

    fn defer(&self, b: &Builder, callee: Value, ty: Type, arguments: &[Value]) {
        let all = [&[b.function().first_parameter()], arguments].concat();
        self.context.on_tape(b, b.module.void(), &all, |b, given| {
            self.context.tape.defer(b, given[0], callee, ty, &given[1..]);
            None
        });
    }
}

impl Recorder<'_, '_, '_> {
    fn run(&mut self, id: FunctionId) {
        let (body, function) = (&self.context.analysis.program[id], self.halves[&id]);
        let mut relocator = Relocator::new(function, body.function);
        self.values.extend(body.function.parameters().into_iter().zip(function.parameters().into_iter().skip(1)));
        self.values.extend(body.cfg.blocks.iter().map(|it| (it.value(), function.add_block(&it.name()).value())));
        // The blocks from which the copy of each edge leaves.
        let mut sources: FxHashMap<(Block, Block), Block> = FxHashMap::default();
        for (block, &returns) in body.cfg.blocks.iter().zip(&body.cfg.returns) {
            self.b.at_end(self.copy_of(block.value()).as_block());
            for instruction in block.instructions() {
                self.b.set_location(relocator.relocate(instruction.location()));
                if instruction.is(Op::Phi) {
                    self.values.insert(instruction, self.b.phi(instruction.ty()).relaxed(instruction.fast_math()));
                } else if !returns || instruction.is_terminator() && !instruction.is(Op::Invoke) {
                    self.place(instruction);
                } else {
                    let saved = self.visit(instruction);
                    let (result, end) = (self.copy_of(instruction), self.b.freeze(self.b.bool(false)));
                    self.context.recording.records.borrow_mut().insert(instruction, Record { result, end, saved });
                }
                if instruction.is(Op::Invoke) {
                    let [normal, unwind] = [0, 1].map(|index| instruction.successors()[index]);
                    sources.insert((*block, unwind), self.copy_of(instruction).block());
                    self.b.jump(self.copy_of(normal.value()).as_block());
                }
            }
            block.successors().into_iter().for_each(|to| _ = sources.entry((*block, to)).or_insert(self.b.block()));
        }
        for phi in body.cfg.blocks.iter().flat_map(|block| block.phis()) {
            for (value, from) in phi.incoming() {
                let source = sources.get(&(from, phi.block()));
                source.into_iter().for_each(|&source| self.copy_of(phi).add_incoming(self.copy_of(value), source));
            }
        }
    }

    fn copy_of(&self, value: Value) -> Value {
        match value.kind() {
            ValueKind::Function => self.context.analysis.program.original_of(value),
            _ => self.values.get(&value).copied().unwrap_or(value),
        }
    }

    fn duplicate(&self, instruction: Value) -> Value {
        let copy = instruction.duplicate();
        instruction.operands().enumerate().for_each(|(index, operand)| copy.set_operand(index, self.copy_of(operand)));
        let own = NOTES.into_iter().filter(|_| !self.context.analysis.request.shares_tape);
        own.chain(["llvm.loop", "DIAssignID", "heapallocsite"]).for_each(|name| copy.set_metadata(name, None));
        copy
    }

    fn place(&mut self, instruction: Value) -> Value {
        let copy = self.b.insert(self.duplicate(instruction));
        self.adopt(instruction, copy)
    }

    /// After an invoke, the builder stands on the way to its normal destination.
    fn adopt(&mut self, instruction: Value, copy: Value) -> Value {
        if copy.is(Op::Invoke) {
            let returned = self.b.function().add_block("returned");
            copy.set_successor(0, returned);
            self.b.at_end(returned);
        }
        self.values.insert(instruction, copy.named(&instruction.name()));
        copy
    }

    fn visit(&mut self, instruction: Value) -> Saved {
        let (context, analysis) = (self.context, self.context.analysis);
        match analysis.program.operation(instruction) {
            Some(Operation::Call(callee)) if analysis.needs_derivative(*callee) => {
                self.call(instruction, self.halves[callee])
            }
            Some(Operation::Rule(applied)) if instruction.is_call() && analysis.applies_rule(instruction) => {
                return self.apply(instruction, applied);
            }
            Some(Operation::External(External::Copy { .. } | External::Fill)) => return self.write_range(instruction),
            // The second half must not get the block's address for a shadow, which would then seem constant.
            // A gradient that shares the tape puts the free off itself.
            Some(Operation::External(External::Free))
                if !analysis.request.shares_tape && context.is_guarded(instruction.operand(0)) =>
            {
                let arguments: Vec<Value> = instruction.arguments().into_iter().map(|it| self.copy_of(it)).collect();
                self.defer(&self.b, self.copy_of(instruction.callee()), instruction.call_type(), &arguments);
            }
            _ if context.unneeded.contains(&instruction) => {}
            _ => _ = self.place(instruction),
        }
        Saved::Nothing
    }

    fn call(&mut self, call: Value, callee: Function) {
        let given = call.arguments().into_iter().map(|argument| self.copy_of(argument));
        let arguments: Vec<Value> = std::iter::once(self.b.function().first_parameter()).chain(given).collect();
        let copy = match call.is(Op::Invoke).then(|| self.copy_of(call.successors()[1].value()).as_block()) {
            Some(unwind) => self.b.invoke(callee, &arguments, unwind, unwind),
            None => self.b.call(callee, &arguments),
        };
        // A gradient of this half must still know which calls are guesses.
        let marks = call.attributes(Place::Function).into_iter().filter(|attribute| attribute.is_string());
        marks.for_each(|mark| copy.add_attribute(Place::Function, mark));
        self.adopt(call, copy);
    }

    /// A shadow gets the integers and pointers of constant memory from that memory itself.
    fn write_range(&mut self, call: Value) -> Saved {
        let (analysis, (pointer, layout)) = (self.context.analysis, self.context.analysis.written_layout(call));
        self.place(call);
        let is_copy = analysis.program.external(call) != Some(External::Fill);
        let source = if is_copy { analysis.shadowing(call.operand(1)) } else { Shadowing::Never };
        let is_read = source == Shadowing::Guarded || source == Shadowing::Never && !layout.has_only_floats();
        if analysis.shadowing(pointer) == Shadowing::Never || !is_read && analysis.untyped_words(call).is_none() {
            return Saved::Nothing;
        }
        let (b, tape, start) = (&self.b, &self.context.tape, self.copy_of(pointer));
        let bytes = b.resize(self.copy_of(call.operand(2)), b.module.int(64), false);
        let arguments = [b.function().first_parameter(), start, bytes];
        Saved::Bytes(self.context.on_tape(b, start.ty(), &arguments, |b, given| {
            // Where the floats begin may have to be told from the address.
            let skipped = b.binary(Op::And, b.cast(Op::PtrToInt, given[1], bytes.ty()), b.i64(15));
            let copy = b.offset(tape.reserve(b, given[0], b.add(given[2], skipped)), skipped);
            b.copy_bytes(copy, given[1], given[2]);
            Some(copy)
        }))
    }

    fn apply(&mut self, call: Value, applied: &Application<'_>) -> Saved {
        let (analysis, module, inputs) = (self.context.analysis, self.context.module, call.inputs());
        let operand = |(&input, &role): (&Value, &Role)| {
            let active = is_active_operand(analysis, input, role);
            let lanes = if active && analysis.has_shadow(input) { self.context.width } else { 0 };
            let shadows = vec![input.ty().zero(); lanes];
            Operand { value: self.copy_of(input), active, shadows, guarded: false, intact: false }
        };
        let operands = inputs.iter().zip(&applied.effects.operands).map(operand).collect();
        let (copy, is_active) = (self.duplicate(call), analysis.is_active(call));
        let mut session = Box::new(Session::new(applied.site.clone(), operands, copy, is_active, self.context.width));
        (session.strong_zero, session.strict) = (analysis.request.strong_zero, analysis.request.strict_math);
        (session.is_varied, session.is_wanted) = (analysis.activity.enters(call), analysis.activity.is_used(call));

        // Loads that the second half does not ask for are dropped later.
        let load = |operand: usize, ty: Type| {
            let address = self.b.cast(Op::IntToPtr, self.copy_of(inputs[operand]), module.pointer());
            self.b.load(ty, address).aligned(1)
        };
        let mut contents = Vec::new();
        for (operand, role) in applied.effects.operands.iter().enumerate() {
            let Role::Memory { element, count, access } = *role else { continue };
            let ty = match (element, count) {
                (Element::Real(precision), Some(count)) => module.float(precision).array(count.into()),
                (Element::Integer(bytes), Some(count)) => module.int(8 * bytes).array(count.into()),
                _ => continue,
            };
            let old = access.reads().then(|| load(operand, ty));
            contents.push((Contents { operand, ty, old, new: None }, access.writes()));
        }
        let handled = session.run(&self.b, Some(&*self), |emitter| applied.rule.split(emitter));
        let result = session.original;
        let saved = match handled {
            Ok(Some(tangents)) => Saved::Split(session, tangents),
            Ok(None) if applied.effects.communication.is_some() => Saved::Refused(RuleError::new(
                "split forward mode cannot repeat an exchange with other processes; use `__enzyme_fwddiff`",
            )),
            Ok(None) => {
                let with_new = |(it, is_written): (Contents, bool)| Contents {
                    new: is_written.then(|| load(it.operand, it.ty)),
                    ..it
                };
                Saved::Operands(contents.into_iter().map(with_new).collect())
            }
            Err(error) => Saved::Refused(error),
        };
        self.values.insert(call, result);
        saved
    }
}

impl Context<'_, '_> {
    /// Whether the pointer may lead to an object of the function's own whose shadow meets a guard.
    pub(super) fn is_guarded(&self, pointer: Value) -> bool {
        let (analysis, guarded) = (self.analysis, self.recording.guarded.borrow());
        analysis.origins.of(pointer).iter().any(|&object| {
            guarded.contains(&object)
                && analysis.origins.objects[object].is_own()
                && analysis.activity.shadowed_objects[object]
        })
    }
}
