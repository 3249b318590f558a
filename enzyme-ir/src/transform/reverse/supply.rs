//! Carries the plan out: replaces each forward value in a draft by one that the reverse sweep has.

use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::{Draft, Place};
use super::storage::Storage;
use crate::analysis::cfg::{BlockId, LoopId};
use crate::analysis::graph::Tree;
use crate::llvm::{Builder, Op, Value};
use crate::plan::{Choice, Definitions, Plan, Source};

struct Supplier<'s, 'a, 'r> {
    draft: &'s Draft<'a, 'r>,
    definitions: &'s Definitions,
    plan: &'s Plan,
    storage: Storage,
    post_dominators: Tree,
    /// The reverse sweep's copies of each value, and the blocks in whose reverse they were made.
    copies: FxHashMap<Value, Vec<(BlockId, Value)>>,
}

/// Returns the instructions of the draft that must go.
pub(super) fn supply(
    draft: &mut Draft<'_, '_>,
    definitions: &mut Definitions,
    plan: &mut Plan,
    taped: Vec<Value>,
) -> Vec<Value> {
    let (context, storage) = (draft.sweep.context, Storage::new(draft, definitions, plan, taped));
    for call in &draft.calls {
        let parameters = context.signature(call.callee).forward.parameters();
        let passed =
            (1..parameters.len()).filter(|&index| plan.choices.get(&parameters[index]) == Some(&Choice::Recompute));
        passed.for_each(|index| call.call.set_operand(index, call.arguments[index]));
    }
    let unwanted: FxHashSet<Value> =
        draft.undoing.iter().filter(|undo| !plan.undone.contains(&undo.group)).map(|undo| undo.store).collect();

    let post_dominators = draft.sweep.body.cfg.post_dominators();
    let mut supplier = Supplier { draft, definitions, plan, storage, post_dominators, copies: FxHashMap::default() };
    for &(instruction, place) in draft.instructions.iter().filter(|(instruction, _)| !unwanted.contains(instruction)) {
        for (index, operand) in instruction.operands().enumerate().filter(|&(_, operand)| definitions.contains(operand))
        {
            instruction.set_operand(index, supplier.obtain(operand, place));
        }
    }
    supplier.storage.finish(draft, &supplier.post_dominators);
    draft
        .undoing
        .iter()
        .map(|undo| undo.store)
        .filter(|store| unwanted.contains(store))
        .chain(draft.unused.drain(..))
        .collect()
}

/// `start + scale * step * iteration`.
pub(crate) fn induction_value(b: &Builder, start: Value, step: Option<Value>, scale: i64, iteration: Value) -> Value {
    let ty = if start.ty().is_pointer() { b.module.int(64) } else { start.ty() };
    let steps = b.mul(b.resize(iteration, ty, false), ty.int(scale));
    let distance = step.map_or(steps, |step| b.mul(steps, b.resize(step, ty, true)));
    if start.ty().is_pointer() { b.offset(start, distance) } else { b.add(start, distance) }
}

impl Supplier<'_, '_, '_> {
    /// What the plan does not mention is the address of a tape array.
    fn choice(&self, value: Value) -> Choice {
        self.plan.choices.get(&value).copied().unwrap_or(Choice::Recompute)
    }

    /// A value from outside a loop is fetched once, on entering it.
    fn hoisted(&self, value: Value, place: Place) -> Place {
        let left = self.draft.sweep.body.cfg.loops_left(place.site.block, self.definitions[value].site.block);
        left.into_iter().map_while(|id| self.draft.loops[id.0]?.entrance).last().unwrap_or(place)
    }

    fn known(&self, value: Value, place: Place) -> Option<Value> {
        let mut recent = self.copies.get(&value)?.iter().rev().take(8);
        let block = self.hoisted(value, place).site.block;
        recent.find(|&&(made_in, _)| self.post_dominators.is_above(made_in, block)).map(|&(_, copy)| copy)
    }

    fn inputs(&self, value: Value) -> Vec<Value> {
        match self.choice(value) {
            Choice::Recompute => self.definitions.inputs(value),
            _ => self.storage.arrays.get(&value).map(|array| array.start).into_iter().collect(),
        }
    }

    fn obtain(&mut self, value: Value, place: Place) -> Value {
        let mut stack = vec![(value, self.hoisted(value, place))];
        while let Some(&(next, place)) = stack.last() {
            if self.known(next, place).is_some() {
                stack.pop();
                continue;
            }
            let depth = stack.len();
            let missing = self.inputs(next).into_iter().filter(|&input| self.known(input, place).is_none());
            stack.extend(missing.map(|input| (input, self.hoisted(input, place))));
            if stack.len() == depth {
                let copy = self.make(next, place);
                self.copies.entry(next).or_default().push((place.site.block, copy));
            }
        }
        self.known(value, place).expect("the value was just made")
    }

    /// The inputs are known at this place.
    fn make(&mut self, value: Value, place: Place) -> Value {
        let (draft, definition) = (self.draft, self.definitions[value]);
        let (b, cfg) = (draft.b.before(place.anchor), &draft.sweep.body.cfg);
        let input = |input: Value| {
            if self.definitions.contains(input) { self.known(input, place).expect("inputs come first") } else { input }
        };
        match (self.choice(value), definition.source) {
            (Choice::Keep, _) => self.storage.read_kept(draft, value),
            (Choice::Tape, _) if self.storage.arrays.contains_key(&value) => {
                self.storage.read_array(draft, value, input(self.storage.arrays[&value].start))
            }
            (Choice::Tape, _) => {
                // It is pushed once for all iterations of an inner loop, on leaving that.
                let exits = |id: &LoopId| cfg[*id].exits.iter().map(|&(_, exit)| exit).collect();
                let blocks = cfg
                    .loops_left(place.site.block, definition.site.block)
                    .last()
                    .map_or(vec![place.site.block], exits);
                self.storage.read_pushed(draft, value, blocks)
            }
            (_, Source::Parameter(index)) => draft.function.parameters()[index],
            (_, Source::Induction { of, start, step, scale }) => {
                induction_value(b, input(start), step.map(input), scale, draft.iteration(of))
            }
            _ => {
                let copy = b.insert(value.duplicate());
                value.operands().enumerate().for_each(|(index, operand)| copy.set_operand(index, input(operand)));
                if copy.is(Op::Load) {
                    draft.sweep.context.scopes.mark_repeated(copy);
                }
                copy.named(&value.name())
            }
        }
    }
}
