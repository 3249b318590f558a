//! The reverse step of each kind of instruction.

use super::draft::{Draft, ReverseCall, Undo};
use crate::analysis::carriers::moved_operands;
use crate::analysis::cells::{Mix, Run};
use crate::analysis::handles::has_integers;
use crate::analysis::program::FunctionId;
use crate::llvm::{Function, Op, Precision, RealPredicate, Value};
use crate::plan::Site;
use crate::plan::masks::Masks;
use crate::transform::calls::refusal;
use crate::transform::sweep::{Access, Step};
use crate::transform::{bits, unions, unpack};

/// An operand, a lane, and what is added to that adjoint.
pub(super) type Term = (Value, usize, Value);

impl Draft<'_, '_> {
    pub(super) fn reverse_step(
        &mut self,
        instruction: Value,
        site: Site,
        step: Step,
        masks: &Masks,
        reverses: &[Option<Function>],
    ) {
        let (analysis, lanes) = (self.sweep.analysis, 0..self.sweep.context.width);
        // Some steps only stand beside their instruction.
        let own_lanes = lanes.clone().filter(|_| !matches!(step, Step::Threads(_) | Step::Handles(_)));
        let seeds: Vec<Option<Value>> =
            own_lanes.map(|lane| self.adjoints.take(&self.b, analysis, (instruction, lane))).collect();
        let seeded = || seeds.iter().enumerate().filter_map(|(lane, seed)| Some((lane, (*seed)?)));
        let mut terms: Vec<Term> = Vec::new();
        let has_counted = (!seeds.is_empty()).then(|| self.take_note(instruction)).flatten();
        match step {
            Step::Rule(mut session, pullback) => {
                session.turn(seeds.clone());
                let waiting = self.offer_to_wait(instruction, &mut session);
                let outcome = self.sweep.exclusively(&self.b, instruction, || session.run(&self.b, None, pullback));
                self.sweep.errors.extend(outcome.err().map(|error| refusal(analysis, instruction, &error)));
                let inputs = instruction.inputs();
                terms.extend(
                    session.outcome.adjoints.iter().map(|&(operand, lane, term)| (inputs[operand], lane, term)),
                );
                self.note_leftovers(instruction, session, waiting);
            }
            Step::Move => {
                for (lane, seed) in seeded() {
                    terms.extend(
                        self.transposed_move(instruction, seed)
                            .into_iter()
                            .map(|(operand, term)| (operand, lane, term)),
                    );
                }
            }
            Step::Load(access) => {
                seeded().for_each(|(lane, seed)| self.add_to_shadow(instruction, &access, lane, seed))
            }
            Step::Store(access) => terms.extend(
                lanes.map(|lane| (instruction.operand(0), lane, self.take_from_shadow(instruction, &access, lane))),
            ),
            Step::Handles(step) => {
                terms.extend(lanes.filter_map(|lane| self.reverse_handles(instruction, &step, lane)))
            }
            Step::Term(access) => terms
                .extend(lanes.map(|lane| (instruction.operand(0), lane, self.read_shadow(instruction, &access, lane)))),
            Step::Threads(step) => self.sweep.reverse_threaded(&self.b, self.function.first_parameter(), step),
            Step::Undo { group, old, address } => {
                let store = self.b.store(old, address).aligned(instruction.alignment());
                self.sweep.context.scopes.mark_primal(store);
                self.undoing.push(Undo { group, store, site, pointer: instruction.operand(1) });
            }
            Step::Copy { to, from, bytes, addresses } => self.sweep.exclusively(&self.b, instruction, || {
                self.clear_addresses(&to, &addresses);
                lanes.for_each(|lane| self.move_back(instruction, &to, from.as_ref(), bytes, lane))
            }),
            Step::Zeroed { shadows, bytes } => {
                shadows.into_iter().for_each(|it| self.drop_adjoints(instruction, it, bytes))
            }
            Step::Call(callee, arguments) => {
                let reverse = reverses[callee.0].expect("calls without a reverse sweep were dropped");
                let call = self.call_reverse(instruction, callee, reverse, &seeds, &mut terms);
                self.calls.push(ReverseCall { call, callee, arguments, site });
            }
        }
        for (operand, lane, mut term) in terms.into_iter().filter(|&(operand, ..)| analysis.is_active(operand)) {
            for &(condition, wanted) in masks.of(instruction).iter().filter(|mask| !masks.of(operand).contains(mask)) {
                let (condition, zero) = (self.sweep.copy_of(condition), term.ty().zero());
                term = if wanted { self.b.select(condition, term, zero) } else { self.b.select(condition, zero, term) };
            }
            self.note_use(operand, instruction, has_counted);
            let term = has_counted.map_or(term, |has_counted| self.b.select(has_counted, term, term.ty().zero()));
            let term = self.sweep.context.screened_adjoint(&self.b, instruction, term);
            if instruction.is(Op::Store) && analysis.handles.are_in(operand) && has_integers(operand.ty()) {
                self.deliver(operand, lane, term, &analysis.stored_layout(instruction));
            } else {
                self.adjoints.add_from(&self.b, analysis, instruction, (operand, lane), term);
            }
        }
    }

    fn call_reverse(
        &self,
        call: Value,
        callee: FunctionId,
        reverse: Function,
        seeds: &[Option<Value>],
        terms: &mut Vec<Term>,
    ) -> Value {
        let (signature, width) = (self.sweep.context.signature(callee), seeds.len());
        let unneeded = signature.forward.ty().parameters().into_iter().skip(1).map(|ty| ty.poison());
        let seeds = seeds.iter().filter(|_| signature.is_seeded).map(|seed| seed.unwrap_or(call.ty().zero()));
        let new = self.b.call(reverse, &std::iter::once(self.tape()).chain(unneeded).chain(seeds).collect::<Vec<_>>());
        let mut adjoints = unpack(&self.b, new, signature.adjoints.len() * width).into_iter();
        let passed = call.arguments().into_iter().zip(self.sweep.analysis.program[callee].function.parameters());
        for (argument, _) in passed.filter(|(_, parameter)| signature.adjoints.contains(parameter)) {
            terms.extend((0..width).zip(adjoints.by_ref()).map(|(lane, adjoint)| (argument, lane, adjoint)));
        }
        new
    }

    /// What each operand gets of the adjoint.
    fn transposed_move(&self, instruction: Value, adjoint: Value) -> Vec<(Value, Value)> {
        let (b, sweep, operands) = (&self.b, &self.sweep, moved_operands(instruction));
        let (first, zero) = (operands[0], operands[0].ty().zero());
        let copy = |index| sweep.copy_of(instruction.operand(index));
        let terms = match instruction.op() {
            Some(Op::Select) => vec![b.select(copy(0), adjoint, zero), b.select(copy(0), zero, adjoint)],
            Some(Op::Trunc | Op::ZExt) => vec![b.resize(adjoint, first.ty(), false)],
            Some(Op::Shl) => vec![b.binary(Op::LShr, adjoint, copy(1))],
            Some(Op::LShr | Op::AShr) => vec![b.binary(Op::Shl, adjoint, copy(1))],
            Some(Op::ExtractValue) => vec![bits::with_member(b, zero, &instruction.indices(), adjoint)],
            Some(Op::InsertValue) => {
                let path = instruction.indices();
                vec![bits::with_member(b, adjoint, &path, operands[1].ty().zero()), bits::member(b, adjoint, &path)]
            }
            Some(Op::ExtractElement) => vec![b.replace_lane(zero, copy(1), adjoint)],
            Some(Op::InsertElement) => {
                vec![b.replace_lane(adjoint, copy(2), operands[1].ty().zero()), b.extract_lane(adjoint, copy(2))]
            }
            Some(Op::Shuffle) => {
                let (count, taken) = (first.ty().count(), instruction.shuffle_mask().into_iter().zip(0..));
                let term = |(source, lane): (Option<u32>, u64)| {
                    let source = u64::from(source?);
                    Some((
                        operands[usize::from(source >= count)],
                        b.replace(zero, source % count, b.extract(adjoint, lane)),
                    ))
                };
                return taken.filter_map(term).collect();
            }
            Some(op @ (Op::Add | Op::Sub | Op::And | Op::Or | Op::Xor)) => {
                let (result, layout) = (sweep.copy_of(instruction), sweep.analysis.cells.of_value(instruction));
                let term = |&operand| {
                    bits::through_arithmetic(b, result, sweep.operand_pair(instruction, operand), adjoint, op, &layout)
                };
                match bits::taken_pieces(instruction, &layout) {
                    Some(taken) => taken.map(|mask| b.binary(Op::And, adjoint, adjoint.ty().int(mask))).into(),
                    None => operands.iter().map(term).collect(),
                }
            }
            _ => vec![b.cast(Op::BitCast, adjoint, first.ty())],
        };
        operands.into_iter().zip(terms).collect()
    }

    pub(super) fn add_to_shadow(&self, load: Value, access: &Access, lane: usize, adjoint: Value) {
        let (b, sweep, cells) = (&self.b, &self.sweep, &self.sweep.analysis.cells);
        // The load may be of a member that is not in use, and then even adding zero could change the other's bits.
        let is_shared = load.ty().precision() == Some(Precision::Single)
            && load.ty().count() == 0
            && cells.behind(load.operand(0), Some(4)).has_mix(&[Mix::LowHalf, Mix::HighHalf, Mix::Piece]);
        sweep.add_adjoint(b, load, (access, lane), adjoint, |address| {
            let old = sweep.shadow_access(b.load(load.ty(), address), load, access);
            let sum = bits::add(b, old, adjoint, &sweep.analysis.read_layout(load).with_whole_words());
            let is_idle = || b.fcmp(RealPredicate::LLVMRealOEQ, adjoint, adjoint.ty().zero());
            let sum = if is_shared { b.select(is_idle(), old, sum) } else { sum };
            sweep.shadow_access(b.store(sum, address), load, access);
        });
    }

    fn read_shadow(&self, store: Value, access: &Access, lane: usize) -> Value {
        let (b, ty) = (&self.b, store.operand(0).ty());
        let adjoint = self.sweep.shadow_access(b.load(ty, access.target(b, lane, ty)), store, access);
        access.is_constant.map_or(adjoint, |is_constant| b.select(is_constant, ty.zero(), adjoint))
    }

    /// What is left of a shadow pointer must not travel in pieces, which could meet others like two adjoints.
    fn without_address(&self, stored: Value, lane: usize, adjoint: Value) -> Value {
        let (b, layout) = (&self.b, self.sweep.analysis.cells.of_value(stored));
        let (Some(shadows), zero) = (self.sweep.shadows.get(&stored), adjoint.ty().zero()) else { return adjoint };
        match layout.runs[..] {
            _ if stored.ty().int_bits().is_none() || self.sweep.analysis.handles.are_in(stored) => adjoint,
            [Run { count: 1, field, .. }]
                if field.is_union() && field.mix == Mix::Split && stored.ty().int_bits() == Some(64) =>
            {
                b.select(b.equal(unions::spent(b, adjoint), zero), adjoint, zero)
            }
            _ if layout.obscure_pieces().next().is_some() => b.select(b.equal(shadows[lane], zero), adjoint, zero),
            _ => adjoint,
        }
    }

    /// Any store to a float uses its adjoint up, whether the stored value is active or not.
    fn take_from_shadow(&self, store: Value, access: &Access, lane: usize) -> Value {
        let (b, sweep, ty) = (&self.b, &self.sweep, store.operand(0).ty());
        let (pointer, layout, address) =
            (store.operand(1), sweep.analysis.copied_layout(store), access.target(b, lane, ty));
        let adjoint = sweep.shadow_access(b.load(ty, address), store, access);
        let left = match sweep.analysis.is_visible(pointer) && ty.precision().is_none() {
            true if ty.is_pointer() => unions::with_addresses(b, ty.zero(), adjoint, &layout),
            true => unions::with_addresses(b, bits::resting(b, adjoint, &layout), adjoint, &layout),
            false => ty.zero(),
        };
        sweep.shadow_access(b.store(left, address), store, access);
        let adjoint = self.without_address(store.operand(0), lane, adjoint);
        access.is_constant.map_or(adjoint, |is_constant| b.select(is_constant, ty.zero(), adjoint))
    }
}
