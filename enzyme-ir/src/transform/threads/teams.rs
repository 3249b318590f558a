//! Has teams of threads run the derivatives of regions.
//!
//! Until now these have been called like any others. Each call now goes to a *starter* of the same type, which
//! forks. In reverse mode it gives thread k its tape, and starts the reverse sweep with as many threads as the forward
//! sweep had. It then adds up what they return, in the order of their numbers.

use crate::analysis::program::FunctionId;
use crate::llvm::{Builder, Function, Place, Type, Value};
use crate::prepare::openmp::is_region;
use crate::runtime::tape::{Stack, Tape};
use crate::runtime::{self, footprints, openmp, turns};
use crate::transform::{Context, bits, pack, unpack};

/// The tape keeps two words of a fork: the size of the team, and where its clock stopped.
const RECORD_BYTES: u64 = 16;

impl Context<'_, '_> {
    fn regions(&self) -> Vec<FunctionId> {
        let program = &self.analysis.program;
        program.ids().filter(|&id| is_region(program[id].function) && self.analysis.needs_derivative(id)).collect()
    }

    /// Nothing may have used the tape yet.
    pub(in crate::transform) fn allow_teams(&mut self) {
        if !self.is_reverse() || self.regions().is_empty() {
            return;
        }
        self.tape = Tape::new(self.tape.is_kept()).with_teams(|role, pointers| {
            self.add_function(
                FunctionId::TOP,
                role,
                self.module.void().function(&vec![self.module.pointer(); pointers]),
            )
        });
    }

    /// A builder in a new function that holds none of the user's code.
    fn add_plain_function(&self, id: FunctionId, role: &str, ty: Type) -> Builder {
        let (b, function) = (Builder::new(self.module), self.add_function(id, role, ty));
        function.value().mark(Place::Function, &["nounwind"]);
        b.at_end(function.add_block("entry"));
        b
    }
}

/// `reverses` has the reverse sweep of each function, or is empty in forward mode.
pub(in crate::transform) fn start(
    context: &Context<'_, '_>,
    reverses: &[Option<Function>],
    bodies: &mut Vec<Function>,
) {
    // A stack may make the tape's state longer, so all are made first.
    let reverse_of = |id: FunctionId| Some((reverses.get(id.0).copied()??, context.tape.stack()));
    let regions: Vec<_> = context.regions().into_iter().map(|id| (id, reverse_of(id))).collect();
    for (id, reverse) in regions {
        let mut starter = |sweep| Starter::new(context, id, sweep, bodies);
        let forward = starter(context.signature(id).forward);
        match reverse {
            _ if !context.is_reverse() => forward.tangent(),
            Some((reverse, stack)) => {
                forward.forward(Some(stack));
                starter(reverse).reverse(stack);
            }
            None => forward.forward(None),
        }
    }
    bodies.extend(context.tape.has_teams().then(|| context.tape.define_teams()).into_iter().flatten());
}

struct Starter<'c, 'a, 'r> {
    context: &'c Context<'a, 'r>,
    id: FunctionId,
    sweep: Function,
    /// In the starter, and in the function that each thread runs.
    outer: Builder,
    inner: Builder,
}

impl<'c, 'a, 'r> Starter<'c, 'a, 'r> {
    fn new(context: &'c Context<'a, 'r>, id: FunctionId, sweep: Function, bodies: &mut Vec<Function>) -> Self {
        let outer = context.add_plain_function(id, "start", sweep.ty());
        let task = context.module.void().function(&[context.module.pointer(); 3]);
        let inner = context.add_plain_function(id, "thread", task);
        // Its stack memory must not pile up in a loop of the caller's.
        outer.function().value().mark(Place::Function, &["noinline"]);
        sweep.value().replace_uses(outer.function().value());
        bodies.extend([outer.function(), inner.function()]);
        Starter { context, id, sweep, outer, inner }
    }

    /// Forks. Each thread runs `body` with the sweep's arguments and with `more`.
    fn fork<const N: usize>(&self, more: [Value; N], body: impl FnOnce(&Builder, Vec<Value>, [Value; N])) {
        let (outer, inner, module) = (&self.outer, &self.inner, self.context.module);
        let passed = [outer.function().parameters(), more.to_vec()].concat();
        let record = module.structure(&passed.iter().map(|value| value.ty()).collect::<Vec<_>>());
        let (written, read) = (outer.slot(record), inner.function().parameters()[2]);
        let pass = |(&value, index): (&Value, u64)| {
            let offset = outer.i64(module.offset_of(record, index) as i64);
            outer.store(value, outer.offset(written, offset));
            inner.load(value.ty(), inner.offset(read, offset))
        };
        let mut arguments: Vec<Value> = passed.iter().zip(0..).map(pass).collect();
        openmp::run_team(outer, inner.function().value(), written);
        let more = arguments.split_off(arguments.len() - N);
        body(inner, arguments, std::array::from_fn(|index| more[index]));
        inner.ret(None);
    }

    fn tangent(&self) {
        self.fork([], |b, arguments, []| _ = b.call(self.sweep, &arguments));
        self.outer.ret(None);
    }

    /// The thread's number, and the size of its team.
    fn place(&self) -> [Value; 2] {
        let b = &self.inner;
        [openmp::thread_number(b), openmp::team_size(b)].map(|number| b.resize(number, b.module.int(64), false))
    }

    /// `stack` is for the record of the fork, if there is a reverse sweep to read it.
    fn forward(&self, stack: Option<Stack>) {
        let (b, tape, int) = (&self.outer, &self.context.tape, self.context.module.int(64));
        let state = b.function().first_parameter();
        let [team_size, own_clock] = [(); 2].map(|()| b.store(b.i64(0), b.slot(int).aligned(64)).operand(1));
        let clock = turns::clock(b, tape.member(b, state), own_clock);
        self.fork([tape.room_for_threads(b, state), team_size, clock], |b, mut arguments, [room, team_size, clock]| {
            let [thread, size] = self.place();
            b.when(b.equal(thread, b.i64(0)), || _ = b.store(size, team_size));
            tape.make_room(b, arguments[0], room, thread, size);
            arguments[0] = tape.join(b, arguments[0], thread, size, clock);
            self.context.has_footprints().then(|| footprints::begin_phase(b, tape, arguments[0]));
            b.call(self.sweep, &arguments);
            if self.context.has_footprints() && stack.is_none() {
                footprints::leave_phase(b, tape.member(b, arguments[0]));
            }
        });
        if let Some(stack) = stack {
            let record = tape.push(b, state, stack, RECORD_BYTES);
            for (slot, offset) in [(team_size, 0), (own_clock, 8)] {
                let store = b.store(b.load(int, slot), b.offset(record, b.i64(offset))).aligned(4);
                self.context.scopes.mark_tape(store, None);
            }
        }
        b.ret(None);
    }

    fn reverse(&self, stack: Stack) {
        let (b, tape, int) = (&self.outer, &self.context.tape, self.context.module.int(64));
        let (state, slots) = (b.function().first_parameter(), [(); 2].map(|()| b.slot(int).aligned(64)));
        tape.pop(b, state, stack, RECORD_BYTES, |record| {
            for (slot, offset) in slots.into_iter().zip([0, 8]) {
                b.store(b.load(int, b.offset(record, b.i64(offset))).aligned(4), slot);
            }
        });
        let (size, clock) = (b.load(int, slots[0]), turns::clock(b, tape.member(b, state), slots[1]));
        let returned = Some(self.sweep.ty().result()).filter(|ty| !ty.is_void());
        let results = returned.map_or(b.module.pointer().zero(), |ty| b.array_on_stack(ty, size));
        self.context.has_footprints().then(|| footprints::show_all(b, tape.table(b, state), size));
        openmp::insisting(b, || {
            openmp::ask_for_threads(b, b.resize(size, b.module.int(32), false));
            self.fork([size, clock, results], |b, mut arguments, [wanted, clock, results]| {
                let [thread, size] = self.place();
                let message = "the reverse sweep of a parallel region gets fewer threads than its forward sweep had";
                b.when(b.unequal(size, wanted), || runtime::fail(b, message));
                arguments[0] = tape.join(b, arguments[0], thread, size, clock);
                let adjoints = b.call(self.sweep, &arguments);
                returned.iter().for_each(|&ty| _ = b.store(adjoints, b.index(ty, results, thread)));
                self.context.has_footprints().then(|| footprints::leave_phase(b, tape.member(b, arguments[0])));
            });
        });
        b.ret(returned.and_then(|ty| self.sum_of(ty, results, size)));
    }

    fn sum_of(&self, ty: Type, results: Value, size: Value) -> Option<Value> {
        let (b, context) = (&self.outer, self.context);
        let parameters = context.signature(self.id).adjoints.iter();
        let parameters: Vec<Value> = parameters.flat_map(|&it| std::iter::repeat_n(it, context.width)).collect();
        let sums: Vec<Value> =
            parameters.iter().map(|it| b.store(it.ty().zero(), b.slot(it.ty())).operand(1)).collect();
        b.repeat(size, |thread| {
            let terms = unpack(b, b.load(ty, b.index(ty, results, thread)), sums.len());
            for ((&sum, term), &parameter) in sums.iter().zip(terms).zip(&parameters) {
                b.store(bits::add(b, b.load(term.ty(), sum), term, &context.analysis.cells.of_value(parameter)), sum);
            }
        });
        pack(b, &sums.iter().map(|&sum| b.load(sum.allocated_type(), sum)).collect::<Vec<_>>())
    }
}
