//! Values that matter only if a `select` picks them.
//!
//! The arm that is not picked may be infinite or NaN, and its zero adjoint times that is NaN. So
//! what such a value passes on is masked after the multiplication, where it leaves the arm.

use rustc_hash::FxHashMap;

use crate::analysis::Analysis;
use crate::llvm::{Block, Op, Value};

/// Deeper nests of selects are masked by their innermost conditions only.
const DEEPEST: usize = 4;

/// A condition, and the truth value under which the arm is picked.
pub(crate) type Mask = (Value, bool);

/// For active instructions, the conditions in their block that all their uses depend on.
pub(crate) struct Masks(FxHashMap<Value, Vec<Mask>>);

impl Masks {
    pub fn new(analysis: &Analysis<'_>, blocks: &[Block]) -> Masks {
        let mut masks = Masks(FxHashMap::default());
        blocks.iter().for_each(|&block| masks.add(analysis, block));
        masks
    }

    fn add(&mut self, analysis: &Analysis<'_>, block: Block) {
        let active: Vec<Value> = block.instructions().filter(|&instruction| analysis.is_active(instruction)).collect();
        if !active.iter().any(|instruction| instruction.is(Op::Select)) {
            return;
        }
        // Only arithmetic multiplies. Whatever else may have effects, or move lanes, ends an arm.
        let is_arithmetic = |value: Value| value.is(Op::Select) || analysis.is_elementwise(value);
        for &value in active.iter().rev().filter(|&&value| is_arithmetic(value)) {
            // A comparison passes no derivative back, so it does not count as a use.
            let uses = value.users().filter(|user| !user.is(Op::FCmp)).map(|user| {
                let mut found = if user.block() == block { self.of(user).to_vec() } else { Vec::new() };
                if user.is(Op::Select) && user.block() == block && user.operand(1) != user.operand(2) {
                    found.push((user.operand(0), user.operand(1) == value));
                }
                found.split_off(found.len().saturating_sub(DEEPEST))
            });
            let shared =
                uses.reduce(|all, one| all.into_iter().filter(|mask| one.contains(mask)).collect()).unwrap_or_default();
            self.0.insert(value, shared);
        }
    }

    pub fn of(&self, value: Value) -> &[Mask] {
        self.0.get(&value).map_or(&[], Vec::as_slice)
    }
}
