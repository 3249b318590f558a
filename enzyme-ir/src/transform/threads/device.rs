//! What the sweeps do on a GPU: they mirror barriers, and give shared memory its shadow.

use super::ThreadStep;
use crate::analysis::threads::device::{Meeting, SHARED, meeting};
use crate::driver::Split;
use crate::llvm::{Builder, Function, Op, Value};
use crate::runtime::device;
use crate::transform::Context;
use crate::transform::sweep::{Step, Sweep};

impl Sweep<'_, '_> {
    /// What one thread wrote before a barrier and another read after it has its adjoint passed the opposite way.
    pub(super) fn mirror_meeting(&mut self, call: Value) {
        let (Some(callee), Some(kind @ (Meeting::Block { .. } | Meeting::Warp))) =
            (call.called_function(), meeting(call))
        else {
            return;
        };
        let mut arguments: Vec<Value> = call.arguments().into_iter().map(|it| self.copy_of(it)).collect();
        // The second vote decides nothing, so the first need not be remembered.
        if let (Meeting::Block { votes: true }, Some(vote)) = (kind, arguments.last_mut()) {
            *vote = vote.ty().zero();
        }
        self.add_step(call, Step::Threads(ThreadStep::Meeting(callee, arguments)));
    }
}

impl Context<'_, '_> {
    /// A new shadow for a global. Shared memory can have no initial value.
    pub(in crate::transform) fn add_shadow_of(&self, global: Value) -> Value {
        let (module, name, space) = (self.module, format!("{}.shadow", global.name()), global.ty().address_space());
        let words = module.int(32).array(module.size_of(global.global_type()).div_ceil(4));
        let is_shared = module.is_device() && space == SHARED;
        module.add_global_in(space, &name, if is_shared { words.undef() } else { global.global_type().zero() })
    }

    /// The last touches to the functions that a kernel calls.
    pub(in crate::transform) fn finish_on_device(&self, entry: Function, split: Option<Split<Function>>) {
        if !self.analysis.threads.is_device {
            return;
        }
        // PTX allows no dot in the name of an external function.
        for function in std::iter::once(entry).chain(split.into_iter().flat_map(Split::functions)) {
            function.value().named(&function.name().replace('.', "_"));
        }
        let b = Builder::new(self.module);
        let reversing = split.map_or(vec![entry], |split| [split.finish].into_iter().chain(split.rerun).collect());
        let returns = reversing.into_iter().flat_map(Function::instructions).filter(|it| it.is(Op::Ret));
        returns
            .filter(|_| self.is_reverse())
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|it| self.meet_again(b.before(it)));
    }

    /// A thread that returns may go on to overwrite what the others' reverse sweeps still read. The function's last
    /// barrier prevented that, but has its mirror image at the start of the reverse sweep.
    fn meet_again(&self, b: &Builder) {
        let program = &self.analysis.program;
        let is_whole = |call: &Value| match meeting(*call) {
            Some(Meeting::Block { .. }) => call.called_function().is_some_and(|callee| callee.name().ends_with(".all")),
            Some(Meeting::Warp) => call.operand(0).as_int() == Some(-1),
            _ => false,
        };
        let widest = program.instructions().filter(is_whole).min_by_key(|&call| meeting(call) == Some(Meeting::Warp));
        match widest.and_then(|call| Some((meeting(call)?, call.called_function()?))) {
            Some((Meeting::Warp, callee)) => _ = b.call(callee, &[b.i32(-1)]),
            Some(_) => device::barrier(b),
            None => {}
        }
    }
}
