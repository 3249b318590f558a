//! Calls in the forward sweep: of other sweeps, of rules, and of what has no derivative.

use super::sweep::{Step, Sweep};
use super::unpack;
use crate::analysis::Analysis;
use crate::analysis::activity::Shadowing;
use crate::analysis::externals::External;
use crate::analysis::program::{Application, FunctionId};
use crate::error::{Diagnostic, Problem};
use crate::llvm::{Builder, Function, Op, Type, Value};
use crate::plan::Source;
use crate::rule::{Operand, Reserver, Role, RuleError, Session};
use crate::runtime::tape::Tape;

struct TapeAt<'a>(&'a Tape, Value);

impl Reserver for TapeAt<'_> {
    fn reserve(&self, builder: &Builder, bytes: Value) -> Value {
        self.0.reserve(builder, self.1, bytes)
    }

    fn defer(&self, builder: &Builder, callee: Value, ty: Type, arguments: &[Value]) {
        self.0.defer(builder, self.1, callee, ty, arguments);
    }
}

impl Sweep<'_, '_> {
    /// A pointer that such a call returns is one of its arguments, moved a little, or else constant.
    pub(super) fn visit_opaque(&mut self, call: Value) {
        self.forget_managed(call);
        self.mirror_atomic(call);
        let copy = self.place(call);
        let is_shadowed =
            |value: &Value| value.ty().is_pointer() && self.analysis.shadowing(*value) != Shadowing::Never;
        let Some(source) = call.inputs().into_iter().find(is_shadowed).filter(|_| is_shadowed(&call)) else { return };
        let b = &self.b;
        let shadows = self.lanes(|lane| match self.analysis.program.external(call) {
            _ if source.is_thread_local() => b.call_as(call.call_type(), call.callee(), &[self.shadow(source, lane)]),
            Some(External::Forward) => {
                let [after, before] =
                    [copy, self.copy_of(source)].map(|pointer| b.cast(Op::PtrToInt, pointer, b.module.int(64)));
                b.select(
                    b.equal(copy, copy.ty().zero()),
                    copy,
                    b.offset(self.shadow(source, lane), b.sub(after, before)),
                )
            }
            _ => b.select(b.equal(copy, self.copy_of(source)), self.shadow(source, lane), copy),
        });
        self.set_shadows(call, shadows);
    }

    pub(super) fn visit_call(&mut self, call: Value, callee: FunctionId) {
        let (signature, width) = (self.context.signature(callee), self.context.width);
        let mut arguments: Vec<Value> = self.context.has_tape().then(|| self.tape()).into_iter().collect();
        for (argument, parameter) in
            call.arguments().into_iter().zip(self.analysis.program[callee].function.parameters())
        {
            arguments.push(self.copy_of(argument));
            if self.analysis.has_shadow(parameter) {
                let layout = self.analysis.cells.of_value(parameter);
                arguments.extend(self.passed_shadows(argument, call, parameter, &layout));
            }
        }
        let packed = match call.is(Op::Invoke) {
            true => {
                let unwind = self.head_of(call.successors()[1]);
                let invoke = self.b.invoke(signature.forward, &arguments, unwind, unwind);
                self.go_on_after(invoke);
                invoke
            }
            false => self.b.call(signature.forward, &arguments),
        };
        self.define(packed, Source::Opaque);
        if !call.ty().is_void() {
            let mut outputs = unpack(&self.b, packed, 1 + if signature.returns_shadow { width } else { 0 });
            self.values.insert(call, outputs.remove(0).named(&call.name()));
            if signature.returns_shadow {
                self.set_shadows(call, outputs);
            }
        }
        self.add_step(call, Step::Call(callee, arguments));
    }

    pub(super) fn rule_operand(&self, instruction: Value, input: Value, role: Role) -> Operand {
        let analysis = self.analysis;
        let (active, is_memory) = (is_active_operand(analysis, input, role), matches!(role, Role::Memory { .. }));
        Operand {
            value: self.copy_of(input),
            active,
            shadows: if active && analysis.has_shadow(input) && !analysis.handles.are_in(input) {
                self.lanes(|lane| self.pointer_shadow(input, lane))
            } else {
                Vec::new()
            },
            guarded: analysis.shadowing(input) == Shadowing::Guarded,
            intact: is_memory
                && self
                    .context
                    .overwrites
                    .as_ref()
                    .is_some_and(|known| known.is_intact_after(analysis, instruction, input)),
        }
    }

    pub(super) fn visit_rule(&mut self, instruction: Value, applied: &Application<'_>) {
        let (context, analysis, inputs) = (self.context, self.analysis, instruction.inputs());
        let operands = inputs
            .iter()
            .zip(&applied.effects.operands)
            .map(|(&input, &role)| self.rule_operand(instruction, input, role))
            .collect();
        let (copy, is_active) = (self.duplicate(instruction), analysis.is_active(instruction));
        let mut session = Box::new(Session::new(applied.site.clone(), operands, copy, is_active, context.width));
        (session.strong_zero, session.strict) = (analysis.request.strong_zero, analysis.request.strict_math);
        (session.is_varied, session.is_wanted) =
            (analysis.activity.enters(instruction), analysis.activity.is_used(instruction));
        let outcome = if context.is_reverse() {
            let tape = TapeAt(&context.tape, self.tape());
            self.copies.offer(&inputs, &mut session);
            let handled = session.run(&self.b, Some(&tape), |emitter| applied.rule.reverse(emitter));
            self.copies.adopt(&inputs, &mut session);
            self.values.insert(instruction, session.original.named(&instruction.name()));
            handled.map(|pullback| {
                self.retained
                    .extend(session.outcome.retained.iter().flat_map(|&index| analysis.origins.of(inputs[index])));
                self.add_step(instruction, Step::Rule(session, pullback));
            })
        } else {
            let handled = session.run(&self.b, None, |emitter| applied.rule.forward(emitter));
            self.values.insert(instruction, session.original.named(&instruction.name()));
            handled.map(|()| {
                if is_active {
                    let tangent =
                        |lane: usize| session.outcome.tangents[lane].map(|tangent| context.filtered(&self.b, tangent));
                    let tangents = self.lanes(|lane| tangent(lane).unwrap_or(instruction.ty().zero()));
                    self.set_shadows(instruction, tangents);
                }
            })
        };
        self.report(instruction, outcome);
    }

    pub(super) fn report(&mut self, instruction: Value, outcome: Result<(), RuleError>) {
        match outcome.map_err(|error| refusal(self.analysis, instruction, &error)) {
            Err(error) if self.analysis.defers_error_at(instruction) => {
                self.context.stop_for_missing(&self.b, &error.to_string())
            }
            other => self.errors.extend(other.err()),
        }
    }
}

pub(super) fn is_active_operand(analysis: &Analysis<'_>, input: Value, role: Role) -> bool {
    match role {
        Role::Number => analysis.is_active(input),
        Role::Memory { element, .. } => analysis.is_active_memory(input, element),
        Role::Inert => false,
    }
}

/// The callee or the opcode.
pub(super) fn name_of(instruction: Value) -> String {
    instruction.called_function().map_or_else(|| instruction.op().map_or("", Op::name).into(), Function::source_name)
}

pub(super) fn refusal(analysis: &Analysis<'_>, instruction: Value, error: &RuleError) -> Diagnostic {
    let name = name_of(instruction);
    let diagnostic =
        analysis.program.diagnose(Problem::NoDerivative, format!("no derivative for `{name}`: {error}"), instruction);
    analysis.blame(diagnostic, analysis.activity.passes_through(instruction))
}
