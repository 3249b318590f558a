//! Running maxima and minima, written with a comparison or with `fmax` and `fmin`.

use super::{PureLoop, incoming};
use crate::analysis::cfg::Cfg;
use crate::llvm::{Builder, FastMath, Op, RealPredicate, Value};
use crate::rule::Rules;

/// `next` passes to the next iteration either `phi` or `candidate`. Only comparisons see the two.
pub(super) struct Extremum {
    pub phi: Value,
    pub next: Value,
    pub candidate: Value,
    /// None for a select whose condition is more than a comparison of the two, or lets a NaN win.
    pub order: Option<Order>,
}

/// When a candidate wins. A NaN never does.
#[derive(Clone, Copy)]
pub(super) struct Order {
    pub is_maximum: bool,
    wins_ties: bool,
    beats_nan: bool,
}

impl Order {
    pub fn wins(self, b: &Builder, candidate: Value, best: Value) -> Value {
        use RealPredicate::*;
        let (high, low) = if self.is_maximum { (candidate, best) } else { (best, candidate) };
        if !self.beats_nan {
            return b.fcmp(if self.wins_ties { LLVMRealOGE } else { LLVMRealOGT }, high, low);
        }
        let wins = b.fcmp(if self.wins_ties { LLVMRealUGE } else { LLVMRealUGT }, high, low);
        b.binary(Op::And, wins, b.fcmp(LLVMRealORD, candidate, candidate))
    }

    /// At a tie the built-in rules follow the first operand of a maximum, and the second of a minimum.
    fn of_call(call: Value, candidate: Value, rules: &Rules) -> Option<Order> {
        let name = call.called_function()?.intrinsic_name()?;
        let ignores_signs = call.fast_math() & FastMath::NO_SIGNED_ZEROS == FastMath::NO_SIGNED_ZEROS;
        let is_maximum = match &*name {
            "llvm.maxnum" | "llvm.minnum" => name == "llvm.maxnum",
            "llvm.maximumnum" | "llvm.minimumnum" if ignores_signs => name == "llvm.maximumnum",
            _ => return None,
        };
        let wins_ties = is_maximum == (call.operand(0) == candidate);
        (!rules.find(&name)?.info().overrides).then_some(Order { is_maximum, wins_ties, beats_nan: true })
    }

    fn of_select(select: Value, phi: Value, candidate: Value) -> Option<Order> {
        use RealPredicate::*;
        let test = Some(select.operand(0)).filter(|test| test.is_instruction() && test.is(Op::FCmp))?;
        let (is_first_higher, wins_ties) = match (test.real_predicate(), select.operand(1) == candidate) {
            (LLVMRealOGT, true) | (LLVMRealULE, false) => (true, false),
            (LLVMRealOGE, true) | (LLVMRealULT, false) => (true, true),
            (LLVMRealOLT, true) | (LLVMRealUGE, false) => (false, false),
            (LLVMRealOLE, true) | (LLVMRealUGT, false) => (false, true),
            _ => return None,
        };
        let compared = [test.operand(0), test.operand(1)];
        let is_maximum = is_first_higher == (compared[0] == candidate);
        (compared == [candidate, phi] || compared == [phi, candidate]).then_some(Order {
            is_maximum,
            wins_ties,
            beats_nan: false,
        })
    }
}

impl Extremum {
    pub fn new(cfg: &Cfg, found: PureLoop, phi: Value, rules: &Rules) -> Option<Extremum> {
        let next = Some(incoming(phi, cfg.blocks[found.latch]))
            .filter(|next| next.is_instruction() && cfg.loop_of(cfg.block_of(*next)) == Some(found.id))?;
        let choices = match next.op()? {
            Op::Select if next.operand(0).ty().int_bits() == Some(1) => vec![next.operand(1), next.operand(2)],
            Op::Call if phi.ty().count() == 0 => next.arguments(),
            _ => return None,
        };
        let candidate = match choices[..] {
            [old, new] | [new, old] if old == phi && new != phi => new,
            _ => return None,
        };
        let order = match next.is_call() {
            true => Some(Order::of_call(next, candidate, rules)?),
            false => Order::of_select(next, phi, candidate),
        };
        let is_only_compared = |value: Value, other: Value| {
            value.users().all(|user| user == other || user.is(Op::FCmp) || user.block() == cfg.blocks[found.exit])
        };
        (is_only_compared(phi, next) && is_only_compared(next, phi)).then_some(Extremum { phi, next, candidate, order })
    }

    /// `new` if the iteration's candidate wins, and else `old`.
    pub fn choose(&self, b: &Builder, new: Value, old: Value) -> Value {
        match self.order.filter(|_| self.next.is_call()) {
            Some(order) => b.select(order.wins(b, self.candidate, self.phi), new, old),
            None if self.next.operand(1) == self.candidate => b.select(self.next.operand(0), new, old),
            None => b.select(self.next.operand(0), old, new),
        }
    }
}
