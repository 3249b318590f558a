//! Split forward mode. The first half runs the function and records; the second computes tangents.
//!
//! The second half is the ordinary forward sweep without the function's own effects: each load, call
//! and decision of the function gives way to its recorded result. So it touches only shadows and the
//! tape. Both halves take the same way through the same blocks, which makes the tape a queue.

mod first;
mod second;

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};

use self::first::Record;
use super::entry::{self, input_types, result_types};
use super::sweep::Sweep;
use super::{Context, Emitted, fail_on, pack};
use crate::analysis::activity::Shadowing;
use crate::analysis::externals::OWN_INERT;
use crate::analysis::origins::ObjectId;
use crate::analysis::program::FunctionId;
use crate::driver::Split;
use crate::error::Error;
use crate::llvm::{Builder, Function, Op, Place, Type, Value};
use crate::prepare::is_throw;
use crate::runtime::report_tape_store;

/// What the second half needs to know of the first.
#[derive(Default)]
pub(super) struct Recording {
    /// By instruction of the prepared functions.
    records: RefCell<FxHashMap<Value, Record>>,
    /// In the order in which they are written and read at each instruction.
    transfers: RefCell<Vec<Transfer>>,
    /// The second half's copies of the function's own effects.
    obsolete: RefCell<Vec<Value>>,
    /// The objects whose shadows are compared with them at run time.
    guarded: RefCell<FxHashSet<ObjectId>>,
    helpers: RefCell<Vec<Function>>,
}

/// A value of the first half, which is known before `written`, and what stands for it in the second.
struct Transfer {
    value: Value,
    written: Value,
    placeholder: Value,
}

pub(super) fn emit(context: &Context<'_, '_>) -> Result<Emitted, Error> {
    let (analysis, recording) = (context.analysis, &context.recording);
    let guarded = analysis.program.instructions().flat_map(|it| it.operands().chain([it]));
    let guarded = guarded.filter(|&value| analysis.shadowing(value) == Shadowing::Guarded);
    recording.guarded.borrow_mut().extend(guarded.flat_map(|pointer| analysis.origins.of(pointer)));

    let ids: Vec<FunctionId> = analysis.program.ids().filter(|&id| analysis.needs_derivative(id)).collect();
    let mut bodies = first::emit(context, &ids);
    let mut sweeps: Vec<Sweep<'_, '_>> = ids.iter().map(|&id| Sweep::run(context, id)).collect();
    fail_on(sweeps.iter_mut().flat_map(|sweep| std::mem::take(&mut sweep.errors)))?;
    sweeps.iter().for_each(Sweep::drop_effects);
    bodies.extend(sweeps.iter().map(|sweep| sweep.function));

    let b = Builder::new(context.module);
    for effect in recording.obsolete.take() {
        if is_throw(effect) {
            b.at_end(effect.block()).jump(effect.successors()[1]);
        } else if effect.is(Op::Invoke) {
            let nothing = b.module.intrinsic("llvm.donothing", &[]).expect("LLVM has it");
            b.at_end(effect.block()).invoke(nothing, &[], effect.successors()[0], effect.successors()[1]);
        }
        effect.erase();
    }

    // Only what a tangent depends on is recorded.
    sweeps.iter().filter(|sweep| sweep.function.is_valid()).for_each(|sweep| sweep.function.force_passes("adce"));
    let remaining = sweeps.iter().flat_map(|sweep| sweep.function.instructions());
    let remaining: FxHashSet<Value> = remaining.filter(|it| it.is(Op::Freeze)).collect();
    for Transfer { value, written, placeholder } in recording.transfers.take() {
        if remaining.contains(&placeholder) {
            let channel = Channel::new(context, value.ty());
            channel.write(b.before(written), written.function().first_parameter(), value);
            placeholder.replace_uses(channel.read(b.before(placeholder), placeholder.function().first_parameter()));
            placeholder.erase();
        }
    }

    let entries = Entries::new(context, bodies[0]);
    let entry = entries.first();
    let rerun = context.tape.is_kept().then(|| entries.second(false));
    let split = Split::new(entries.second(true), rerun, entry::discard(entries.context, entries.owner));
    bodies.extend(recording.helpers.take());
    let plan = analysis.request.explain.then(|| crate::plan::explain::activity(analysis));
    Ok(Emitted {
        entry,
        split: Some(split),
        bodies,
        plan,
        warnings: Vec::new(),
        has_workspaces: context.workspaces.is_some(),
        shadow_scope: None,
    })
}

impl Context<'_, '_> {
    /// Does some of the first half's work on the tape, in a function of its own. A gradient that shares
    /// the tape differentiates the first half, and need not look into these.
    fn on_tape(
        &self,
        outer: &Builder,
        result: Type,
        arguments: &[Value],
        work: impl FnOnce(&Builder, &[Value]) -> Option<Value>,
    ) -> Value {
        let types: Vec<Type> = arguments.iter().map(|argument| argument.ty()).collect();
        let helper = self.add_function(FunctionId::TOP, "record", result.function(&types));
        helper.value().mark(Place::Function, &["alwaysinline", "nounwind"]);
        // An outer derivative must still see the values that go to the tape.
        if self.analysis.request.shares_tape && !self.analysis.request.differentiable {
            helper.value().named(&format!("{OWN_INERT}record"));
        }
        let b = Builder::new(self.module);
        let returned = work(b.at_end(helper.add_block("entry")), &helper.parameters());
        b.ret(returned);
        self.recording.helpers.borrow_mut().push(helper);
        outer.call(helper, arguments)
    }
}

/// The way by which the values of one place in the code go from the first half to the second.
struct Channel<'c, 'a, 'r> {
    context: &'c Context<'a, 'r>,
    stack: crate::runtime::tape::Stack,
    ty: Type,
}

impl<'c, 'a, 'r> Channel<'c, 'a, 'r> {
    fn new(context: &'c Context<'a, 'r>, ty: Type) -> Self {
        Channel { context, stack: context.tape.stack(), ty }
    }

    fn bytes(&self) -> u64 {
        self.context.module.size_of(self.ty).max(1).next_multiple_of(4)
    }

    fn write(&self, b: &Builder, state: Value, value: Value) {
        self.context.on_tape(b, b.module.void(), &[state, value], |b, given| {
            let place = self.context.tape.push(b, given[0], self.stack, self.bytes());
            report_tape_store(b, b.store(given[1], place).aligned(4));
            None
        });
    }

    fn read(&self, b: &Builder, state: Value) -> Value {
        let mut value = self.ty.poison();
        self.context.tape.dequeue(b, state, self.stack, self.bytes(), |at| value = b.load(self.ty, at).aligned(4));
        value
    }
}

struct Entries<'c, 'a, 'r> {
    context: &'c Context<'a, 'r>,
    /// The first half of the top function.
    recording: Function,
    /// One for each parameter. With other arguments the second half might not take the first one's way.
    parameters: Vec<Channel<'c, 'a, 'r>>,
    /// The address by which a tape is known to be this derivative's. None if no tape is needed.
    owner: Option<Value>,
}

impl<'c, 'a, 'r> Entries<'c, 'a, 'r> {
    fn new(context: &'c Context<'a, 'r>, recording: Function) -> Self {
        let top = context.analysis.program.top();
        let types = if context.tape.is_used() { top.function.ty().parameters() } else { Vec::new() };
        let name = format!("{}.tape_owner", top.original.name());
        let owner = context.tape.is_used().then(|| context.module.add_global(&name, context.module.int(8).zero()));
        let parameters = types.into_iter().map(|ty| Channel::new(context, ty)).collect();
        Entries { context, recording, parameters, owner }
    }

    fn first(&self) -> Function {
        let (context, tape, module) = (self.context, &self.context.tape, self.context.module);
        let ty = context.analysis.program.top().function.ty();
        let result = Some(ty.result()).filter(|result| context.analysis.request.primal_result && !result.is_void());
        let outputs: Vec<Type> = std::iter::once(module.pointer()).chain(result).collect();
        let b = entry::begin(context, "augmented", &ty.parameters(), &outputs);
        let given = b.function().parameters();
        let state = self.owner.map(|_| {
            let state = tape.state_slot(&b);
            context.on_tape(&b, module.void(), &[state], |b, given| {
                tape.open_queue(b, given[0]);
                None
            });
            state
        });
        for (channel, &argument) in self.parameters.iter().zip(&given) {
            channel.write(&b, state.expect("parameters are recorded only on a tape"), argument);
        }
        let returned = entry::call_sweeps(context, &b, self.recording, state, given);
        let handle = state.zip(self.owner).map_or(module.pointer().zero(), |(state, owner)| {
            context.on_tape(&b, module.pointer(), &[state], |b, given| Some(tape.suspend(b, given[0], owner)))
        });
        b.ret(pack(&b, &std::iter::once(handle).chain(result.map(|_| returned)).collect::<Vec<_>>()));
        b.function()
    }

    fn second(&self, is_last: bool) -> Function {
        let (context, pointer) = (self.context, self.context.module.pointer());
        let inputs = [input_types(context), vec![pointer]].concat();
        let b = entry::begin(context, if is_last { "tangents" } else { "rerun" }, &inputs, &result_types(context));
        let mut given = b.function().parameters();
        let state = entry::resume(context, &b, given.pop().expect("the tape comes last"), self.owner, is_last);
        if let Some(state) = state {
            context.tape.start_dequeuing(&b, state);
            let mut place = 0;
            for (channel, activity) in self.parameters.iter().zip(&context.analysis.request.arguments) {
                given[place] = channel.read(&b, state);
                place += 1 + usize::from(activity.has_shadow()) * context.width;
            }
        }
        let sweep = context.signature(FunctionId::TOP).forward;
        let arguments = entry::take_arguments(context, &b, &given);
        // The sweep promises that its tape memory is its alone, which holds only until that is released.
        state.into_iter().for_each(|_| _ = sweep.value().mark(Place::Function, &["noinline"]));
        let returned = b.call(sweep, &[vec![state.unwrap_or(pointer.poison())], arguments].concat());
        state.into_iter().filter(|_| is_last).for_each(|state| context.tape.close(&b, state, true));
        b.ret(pack(&b, &entry::results(context, &b, returned)));
        b.function()
    }
}
