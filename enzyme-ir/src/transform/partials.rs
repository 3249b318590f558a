//! In a wide tangent, multiplies the slopes along an expression once for all lanes.
//!
//! Rule by rule, each lane pays for every operation. As a sum of input tangents times partial derivatives, it pays
//! once for each input. That regroups products, so it is done only where the function's own flags allow it.
//!
//! The seeds of a Jacobian are mostly constant zeros, which show only when the derivative has been inlined. LLVM
//! keeps their products, since a slope may be infinite, so those are written to vanish in that case.

use rustc_hash::{FxHashMap, FxHashSet};

use super::sweep::Sweep;
use crate::analysis::cfg::LoopId;
use crate::llvm::{Builder, FastMath, Op, RealPredicate, Value};

/// With fewer lanes the partial derivatives cost as much as they save.
const NARROWEST: usize = 3;
const LARGEST_TREE: usize = 64;

/// A tangent, and its factor, for which None stands for 1.
type Term = (Value, Option<Value>);

struct Trees {
    /// The values that derive from tangents.
    linear: FxHashSet<Value>,
    /// The tangents that inner loops get from outside, each with the condition that it is a constant zero, once that is made.
    seeds: FxHashMap<Value, Option<Value>>,
}

pub(super) fn share(sweep: &Sweep<'_, '_>) {
    if sweep.context.width < NARROWEST {
        return;
    }
    let cfg = &sweep.body.cfg;
    let outer: FxHashSet<LoopId> = cfg.loops.iter().filter_map(|it| it.parent).collect();
    let is_seed = |value: &Value| {
        !value.is_instruction()
            || cfg.loop_of(cfg.block_of(*value)).is_none_or(|id| value.is(Op::Load) && outer.contains(&id))
    };
    let seeds = sweep.shadows.iter().filter(|(value, _)| is_seed(value)).flat_map(|(_, tangents)| tangents);
    let is_number = |it: &&Value| it.is_local() && it.ty().count() == 0 && it.ty().has_float() && !it.is_terminator();
    let mut trees = Trees {
        linear: sweep.shadows.values().flatten().copied().filter(|it| it.is_local()).collect(),
        seeds: seeds
            .filter(is_number)
            .filter(|_| !sweep.analysis.request.differentiable)
            .map(|&it| (it, None))
            .collect(),
    };
    let mut nodes = Vec::new();
    for instruction in sweep.function.instructions() {
        if !trees.branches(instruction).is_empty() {
            trees.linear.insert(instruction);
            nodes.push(instruction);
        }
    }
    let roots: Vec<Value> = nodes.into_iter().filter(|&node| !trees.is_inner(node)).collect();
    let b = Builder::new(sweep.b.module);
    // Users come first, so that the leaves of each tree are still the values that were sorted above.
    for root in roots.into_iter().rev() {
        trees.flatten(b.before(root), root);
    }
}

impl Trees {
    /// The places of the operands in which an instruction is linear, if it may be regrouped.
    fn branches(&self, node: Value) -> &'static [usize] {
        let has = |flags: FastMath| node.fast_math() & flags == flags;
        let is_linear = |at: usize| self.linear.contains(&node.operand(at));
        match node.op().filter(|_| has(FastMath::REASSOCIATE | FastMath::NO_SIGNED_ZEROS)) {
            Some(Op::FNeg) if is_linear(0) => &[0],
            Some(Op::FAdd | Op::FSub) if is_linear(0) && is_linear(1) => &[0, 1],
            Some(Op::FMul) if is_linear(0) != is_linear(1) => [&[1], &[0]][usize::from(is_linear(0))],
            Some(Op::FDiv) if is_linear(0) && !is_linear(1) && has(FastMath::RECIPROCAL) => &[0],
            _ => &[],
        }
    }

    /// Whether the value serves one node only, which is in the same block.
    fn is_inner(&self, value: Value) -> bool {
        let mut users = value.users();
        let is_absorbed = |user: Value| user.block() == value.block() && !self.branches(user).is_empty();
        value.is_instruction()
            && !self.branches(value).is_empty()
            && users.next().is_some_and(is_absorbed)
            && users.next().is_none()
    }

    /// For a seed, a condition that the optimiser decides: whether it is a constant zero.
    fn vanishes(&mut self, tangent: Value) -> Option<Value> {
        let emit = || {
            let (function, b) = (tangent.function(), Builder::new(tangent.function().module()));
            let place = match tangent.op() {
                None => function.entry().first_ordinary(),
                Some(Op::Phi) => tangent.block().first_ordinary(),
                _ => tangent.next(),
            };
            let is_zero = b.before(place.expect("a block is closed")).fcmp(
                RealPredicate::LLVMRealOEQ,
                tangent,
                tangent.ty().zero(),
            );
            b.binary(Op::And, is_zero, b.call_intrinsic("llvm.is.constant", &[is_zero.ty()], &[is_zero]))
        };
        Some(*self.seeds.get_mut(&tangent)?.get_or_insert_with(emit))
    }

    /// The factors come out the same for every lane, and are merged later.
    fn flatten(&mut self, b: &Builder, root: Value) {
        let (ty, mut pending, mut nodes, mut products) = (root.ty(), vec![root], Vec::new(), 0);
        while let Some(node) = pending.pop().filter(|_| nodes.len() < LARGEST_TREE) {
            products += usize::from(matches!(node.op(), Some(Op::FMul | Op::FDiv)));
            nodes.push(node);
            pending.extend(self.branches(node).iter().map(|&at| node.operand(at)).filter(|&it| self.is_inner(it)));
        }
        if products == 0 {
            return;
        }
        let flags = nodes.iter().fold(root.fast_math(), |all, node| all & node.fast_math());
        let apply = |op: Op, left: Value, right: Value| b.binary(op, left, right).relaxed(flags);
        let or_one = |factor: Option<Value>| factor.unwrap_or(ty.real(1.0));
        let (mut pending, mut terms): (Vec<Term>, Vec<Term>) = (vec![(root, None)], Vec::new());
        while let Some((value, factor)) = pending.pop() {
            if !nodes.contains(&value) {
                match terms.iter_mut().find(|(known, _)| *known == value) {
                    Some((_, sum)) => *sum = Some(apply(Op::FAdd, or_one(*sum), or_one(factor))),
                    None => terms.push((value, factor)),
                }
                continue;
            }
            for &at in self.branches(value) {
                let other = || value.operand(1 - at);
                let factor = match (value.op(), at) {
                    (Some(Op::FNeg), _) | (Some(Op::FSub), 1) => Some(b.fneg(or_one(factor)).relaxed(flags)),
                    (Some(Op::FMul), _) => Some(factor.map_or(other(), |factor| apply(Op::FMul, factor, other()))),
                    (Some(Op::FDiv), _) => Some(apply(Op::FDiv, or_one(factor), other())),
                    _ => factor,
                };
                pending.push((value.operand(at), factor));
            }
        }
        let products = terms.into_iter().map(|(tangent, factor)| {
            let Some(product) = factor.map(|factor| apply(Op::FMul, factor, tangent)) else { return tangent };
            self.vanishes(tangent).map_or(product, |vanishes| b.select(vanishes, ty.zero(), product))
        });
        products.reduce(|sum, term| apply(Op::FAdd, sum, term)).into_iter().for_each(|sum| root.replace_uses(sum));
    }
}
