//! NVPTX, where every thread of a grid runs the request's function, and those of a block meet at barriers.

use super::{Update, active_reads, atomic_address, call_graph, can_be_atomic, ordered_address, owners, reached};
use crate::analysis::activity::Shadowing;
use crate::analysis::carriers::moved_operands;
use crate::analysis::externals::External;
use crate::analysis::origins::Object;
use crate::analysis::program::Operation;
use crate::analysis::{Analysis, graph};
use crate::error::{Diagnostic, Problem};
use crate::llvm::{Function, Op, Value, ValueKind};
use crate::prepare::atomics;
use crate::request::Mode;

/// The address space of `__shared__` variables.
pub(crate) const SHARED: u32 = 3;
const PREFIX: &str = "llvm.nvvm.";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meeting {
    /// A barrier of the block or a part of it. It may also take a vote, which is its last argument.
    Block {
        votes: bool,
    },
    Warp,
    /// It orders memory in a way that has no mirror image.
    OneWay,
}

fn name_of(function: Function) -> Option<String> {
    function.intrinsic_name()?.strip_prefix(PREFIX).map(String::from)
}

fn meeting_in(function: Function) -> Option<Meeting> {
    let name = name_of(function)?;
    let begins = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
    match () {
        _ if begins(&["barrier.cta.sync", "barrier.cta.red"]) => Some(Meeting::Block { votes: name.contains(".red.") }),
        _ if name == "bar.warp.sync" => Some(Meeting::Warp),
        _ => begins(&["bar", "membar", "fence", "mbarrier"]).then_some(Meeting::OneWay),
    }
}

pub(crate) fn meeting(instruction: Value) -> Option<Meeting> {
    meeting_in(instruction.called_function()?)
}

/// Barriers, votes and the registers that number the threads have no derivative, and write nothing.
pub(crate) fn external(function: Function) -> Option<External> {
    let is_quiet = |name: String| {
        ["read.ptx.sreg.", "vote.", "activemask", "isspacep.", "nanosleep"].iter().any(|start| name.starts_with(start))
    };
    let takes_memory = || function.ty().parameters().iter().any(|ty| ty.is_pointer());
    let is_inert = meeting_in(function).is_some() && !takes_memory()
        || name_of(function).is_some_and(is_quiet)
        || function.name() == "__assertfail";
    is_inert.then_some(External::Inert { writes: &[] })
}

impl Analysis<'_> {
    /// As `follow_threads`. Only a thread's stack, and the blocks that it keeps to itself, are its own.
    pub(super) fn follow_device(&mut self) {
        let (program, origins) = (&self.program, &self.origins);
        let is_shared = |(object, &escapes): (&Object, &bool)| match object {
            Object::Stack(_) => false,
            Object::Heap(_) => escapes,
            _ => true,
        };
        let meets = program.ids().filter(|&id| program[id].cfg.instructions().any(|it| meeting(it).is_some()));
        self.threads.waits = reached(&graph::reversed(&call_graph(self)), meets);
        self.threads.is_shared = origins.objects.iter().zip(&origins.escapes).map(is_shared).collect();
        self.threads.is_parallel = vec![true; program.bodies.len()];
        self.threads.is_serial = vec![false; program.bodies.len()];
        self.threads.is_device = true;
        if self.request.mode != Mode::Reverse {
            return;
        }
        self.differentiated.iter_mut().zip(&self.threads.waits).for_each(|(known, waits)| *known |= waits);
        let may_collide = |&read: &Value| {
            program.returns_after(read)
                && active_reads(self, read).into_iter().any(|pointer| self.threads.shares(self, pointer))
                && !owners::is_overwritten(self, read)
        };
        let update = |read| (read, if can_be_atomic(self, read) { Update::Atomic } else { Update::Locked });
        self.threads.updates = program.instructions().filter(may_collide).map(update).collect();
    }

    /// A device has no locks, and nothing that all blocks wait for.
    pub(super) fn refuse_on_device(&self, instruction: Value) -> Option<Diagnostic> {
        let name = || instruction.called_function().map(Function::source_name).unwrap_or_default();
        let is_reverse = self.request.mode == Mode::Reverse;
        let (message, help) = if ordered_address(self, instruction).is_some() {
            (
                "an atomic operation on active values whose order matters cannot be differentiated on a GPU".into(),
                "only add, and leave the result of `atomicAdd` unused",
            )
        } else if self.threads.update(instruction) == Update::Locked {
            (
                "other threads may read these active values too, and their adjoints cannot be added atomically".into(),
                "copy them to a local variable first, each as an aligned `float` or `double`",
            )
        } else if self.is_active_volatile(instruction) {
            (
                "`volatile` memory with active values cannot be differentiated on a GPU".into(),
                "leave out `volatile`, and put `__syncwarp()` or `__syncthreads()` between the steps",
            )
        } else if self.moves_active_bits(instruction) {
            (format!("`{}` moves the bits of an active value", name()), "pass it through shared memory, as a float")
        } else if let Some(what) = one_way(instruction).filter(|_| is_reverse) {
            (format!("{what} cannot be reversed"), "use `__syncthreads()` or `__syncwarp()`, or split the kernel there")
        } else {
            return None;
        };
        Some(self.program.diagnose(Problem::Unsupported, message, instruction).help(help))
    }

    fn is_active_volatile(&self, access: Value) -> bool {
        let (pointer, has_floats) = match access.op() {
            Some(Op::Load) => (access.operand(0), self.is_active(access)),
            Some(Op::Store) => (access.operand(1), self.is_active(access.operand(0))),
            _ => return false,
        };
        has_floats
            && !access.is_plain_access()
            && atomics::part(access).is_none()
            && atomic_address(self, access).is_none()
            && self.threads.shares(self, pointer)
    }

    /// The analyses take the integers that go through an intrinsic for mere numbers.
    fn moves_active_bits(&self, call: Value) -> bool {
        let Some(name) = call.called_function().and_then(name_of) else { return false };
        let mut pending = match () {
            _ if name.starts_with("shfl.") && name.contains(".i32") => {
                vec![call.operand(usize::from(name.contains(".sync.")))]
            }
            _ if ["d2i.lo", "d2i.hi"].contains(&&*name) => vec![call.operand(0)],
            _ => return false,
        };
        let mut seen = rustc_hash::FxHashSet::default();
        while let Some(value) = pending.pop() {
            let is_varied = |&object: &usize| self.activity.is_varied(object);
            let is_loaded_float = || {
                let bytes = self.program.module.store_size(value.ty());
                self.cells.behind(value.operand(0), Some(bytes)).has_float()
                    && self.origins.of(value.operand(0)).iter().any(is_varied)
            };
            if value.ty().has_float() && self.activity.varied_by(value).is_some()
                || value.is(Op::Load) && is_loaded_float()
            {
                return true;
            }
            if !value.is_local() || value.ty().has_float() || !seen.insert(value) {
                continue;
            }
            let body = &self.program[self.program.owner(value)];
            match (body.function.parameters().iter().position(|&it| it == value), self.program.operation(value)) {
                (Some(index), _) => pending.extend(body.callers.iter().map(|caller| caller.operand(index))),
                (_, Some(Operation::Call(callee))) => pending.extend(&self.program[*callee].results),
                _ => pending.extend(moved_operands(value)),
            }
        }
        false
    }

    /// Why a global with active values can have no shadow on a device.
    pub(in crate::analysis) fn refuse_device_global(&self, global: Value) -> Option<Diagnostic> {
        (self.threads.is_device && self.shadowing(global) != Shadowing::Never).then_some(())?;
        let (what, help) = if global.ty().address_space() != SHARED {
            ("a variable of the whole grid, whose shadow no thread could clear", "pass it as a duplicated argument")
        } else if self.program.module.size_of(global.global_type()) == 0 {
            (
                "shared memory whose size is not known",
                "launch with twice as much, and pass the two halves as a duplicated argument",
            )
        } else {
            return None;
        };
        let message = format!("`{}` is {what}, and active values are stored in it", global.name());
        Some(self.program.diagnose(Problem::Unsupported, message, self.program.top().cfg.terminator(0)).help(help))
    }
}

/// What passes data from one thread to another, and is no barrier that both wait at. CUDA's `atomicAdd` and its
/// like order nothing, though clang makes them sequentially consistent.
fn one_way(instruction: Value) -> Option<String> {
    if meeting(instruction) == Some(Meeting::OneWay) {
        return instruction.called_function().map(|callee| format!("`{}`", callee.name()));
    }
    if instruction.is_call() && instruction.callee().kind() == ValueKind::InlineAsm {
        let text = instruction.callee().to_string();
        let orders =
            ["bar.", "barrier", "fence", ".acquire", ".release", ".acq_rel"].iter().any(|it| text.contains(it));
        return orders.then(|| "a barrier in inline assembly".into());
    }
    let is_access = matches!(instruction.op(), Some(Op::Fence | Op::Load | Op::Store));
    (is_access && instruction.orders_memory()).then(|| "a fence, or an access that acquires or releases,".into())
}
