//! Split reverse mode: the sweeps as separate functions, with the tape in the caller's hands.
//!
//! The top function is a mere call of the request's own, so its sweeps come to one call of that
//! function's forward sweep and one of its reverse sweep. Each half is that code without the other call.

use rustc_hash::FxHashMap;

use super::entry::{self, adjoint_types, input_types, result_types, seed_types};
use super::{Context, pack};
use crate::analysis::program::FunctionId;
use crate::driver::Split;
use crate::llvm::{Builder, Function, Op, Value};

pub(super) fn emit(context: &Context<'_, '_>, bodies: &mut Vec<Function>) -> (Function, Option<Split<Function>>) {
    let halves = [true, false].map(|is_forward| half(context, is_forward));
    bodies.extend(halves);
    let name = format!("{}.tape_owner", context.analysis.program.top().original.name());
    let owner = context.tape.is_used().then(|| context.module.add_global(&name, context.module.int(8).zero()));
    let entries = Entries { context, halves, owner };
    let (forward, reverse) = (entries.forward(), entries.reverse(true));
    (
        forward,
        Some(Split::new(
            reverse,
            context.tape.is_kept().then(|| entries.reverse(false)),
            entry::discard(entries.context, entries.owner),
        )),
    )
}

fn half(context: &Context<'_, '_>, is_forward: bool) -> Function {
    let sweeps = context.signature(FunctionId::TOP).forward;
    let half =
        context.add_function(FunctionId::TOP, if is_forward { "first_half" } else { "second_half" }, sweeps.ty());
    let mut copies: FxHashMap<Value, Value> = sweeps.parameters().into_iter().zip(half.parameters()).collect();
    let b = Builder::new(context.module);
    b.at_end(half.add_block("entry"));
    let blocks = std::iter::successors(Some(sweeps.entry()), |block| block.successors().first().copied());
    let mut is_first_call = true;
    for instruction in blocks.flat_map(|block| block.instructions()) {
        if instruction.is_terminator() && !instruction.successors().is_empty() {
            assert!(instruction.is(Op::Br) && instruction.condition().is_none(), "the top function is a mere call");
        } else if instruction.is_call() && std::mem::take(&mut is_first_call) != is_forward {
            copies.extend((!instruction.ty().is_void()).then(|| (instruction, instruction.ty().zero())));
        } else {
            let copy = b.insert(instruction.duplicate());
            let known = instruction.operands().enumerate().filter_map(|(at, old)| Some((at, *copies.get(&old)?)));
            known.for_each(|(at, new)| copy.set_operand(at, new));
            copies.insert(instruction, copy);
        }
    }
    half
}

struct Entries<'c, 'a, 'r> {
    context: &'c Context<'a, 'r>,
    halves: [Function; 2],
    /// The address by which a tape is known to be this derivative's. None if no tape is needed.
    owner: Option<Value>,
}

impl Entries<'_, '_, '_> {
    fn forward(&self) -> Function {
        let (context, tape, pointer) = (self.context, &self.context.tape, self.context.module.pointer());
        let b =
            entry::begin(context, "augmented", &input_types(context), &[vec![pointer], result_types(context)].concat());
        let unused_seeds = seed_types(context).into_iter().map(|ty| ty.zero());
        let given: Vec<Value> = b.function().parameters().into_iter().chain(unused_seeds).collect();
        let arguments = entry::take_arguments(context, &b, &given);
        let state = self.owner.map(|_| tape.open_for_suspending(&b));
        let returned = entry::call_sweeps(context, &b, self.halves[0], state, arguments);
        if let Some(log) = state.and_then(|state| context.log(&b, state)) {
            let shadow = context.analysis.replaced_argument().map(|index| given[entry::place_of(context, index) + 1]);
            log.suspend(&b, shadow.filter(|it| it.ty().is_pointer()).unwrap_or(pointer.zero()));
        }
        let handle = state.zip(self.owner).map_or(pointer.zero(), |(state, owner)| tape.suspend(&b, state, owner));
        b.ret(pack(&b, &[vec![handle], entry::results(context, &b, returned)].concat()));
        b.function()
    }

    fn reverse(&self, is_last: bool) -> Function {
        let (context, tape) = (self.context, &self.context.tape);
        let inputs = [input_types(context), seed_types(context), vec![context.module.pointer()]].concat();
        let b = entry::begin(context, if is_last { "backward" } else { "rerun" }, &inputs, &adjoint_types(context));
        let mut given = b.function().parameters();
        let state = entry::resume(context, &b, given.pop().expect("the tape comes last"), self.owner, is_last);
        let arguments = entry::take_arguments(context, &b, &given);
        let log = state.and_then(|state| context.log(&b, state));
        log.into_iter().for_each(|log| log.resume(&b));
        let returned = match state.filter(|_| !is_last) {
            Some(state) => tape.preserving(&b, state, || b.call(self.halves[1], &[vec![state], arguments].concat())),
            None => entry::call_sweeps(context, &b, self.halves[1], state, arguments),
        };
        log.into_iter().for_each(|log| log.deliver(&b));
        state.into_iter().filter(|_| is_last).for_each(|state| tape.close(&b, state, false));
        b.ret(pack(&b, &entry::adjoints(context, &b, returned)));
        b.function()
    }
}
