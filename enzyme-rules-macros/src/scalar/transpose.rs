//! Derives one mode from the other, by transposing a linear map under the inner product Re(conj(a) b).
//!
//! The arm of an `if` that is not taken may hold infinities and NaNs, and zero times those is not
//! zero. So an adjoint enters both arms whole, carries the arm's condition along, and is masked
//! only after the multiplications.

use std::collections::BTreeMap;

use super::graph::{Graph, Id, Kind, Mode, Op, Results};

/// A part of a node's adjoint, which counts only where `mask` holds.
#[derive(Clone, Copy)]
struct Share {
    value: Id,
    mask: Option<Id>,
}

/// `results` are linear in what `mode` is given. `slots` has the kind of each slot.
pub(super) fn transpose(graph: &mut Graph, results: &Results, mode: Mode, slots: &[Kind]) -> Results {
    let mut pending: BTreeMap<Id, Vec<Share>> = BTreeMap::new();
    for &(slot, root) in results {
        if graph.mode(root).is_some() {
            let value = graph.add(Op::Given(mode.opposite(), slot), &[], slots[slot]);
            pending.entry(root).or_default().push(Share { value, mask: None });
        }
    }
    let mut transposed = Results::new();
    while let Some((id, shares)) = pending.pop_last() {
        let adjoint = merge(graph, shares);
        if let Op::Given(_, slot) = graph[id].op {
            transposed.push((slot, masked(graph, adjoint)));
        }
        for (position, input) in graph[id].inputs.clone().into_iter().enumerate() {
            if graph.mode(input).is_some() {
                let share = pull_back(graph, id, position, adjoint);
                pending.entry(input).or_default().push(share);
            }
        }
    }
    transposed.sort();
    transposed
}

fn masked(graph: &mut Graph, Share { value, mask }: Share) -> Id {
    let zero = graph.zero();
    mask.map_or(value, |mask| graph.add(Op::Select, &[mask, value, zero], graph[value].kind))
}

fn merge(graph: &mut Graph, shares: Vec<Share>) -> Share {
    let sum = shares.into_iter().reduce(|left, right| {
        let is_same = left.mask == right.mask;
        let terms = [left, right].map(|share| if is_same { share.value } else { masked(graph, share) });
        let mask = left.mask.zip(right.mask).map(|(left, right)| graph.logic("or", left, right));
        Share { value: graph.add(Op::Add, &terms, graph[left.value].kind), mask }
    });
    sum.expect("a pending node has a share")
}

/// What the adjoint of a node adds to that of its input at `position`.
fn pull_back(graph: &mut Graph, id: Id, position: usize, adjoint: Share) -> Share {
    let (op, inputs) = (graph[id].op.clone(), graph[id].inputs.clone());
    let (kind, zero, Share { value, mask }) = (graph[inputs[position]].kind, graph.zero(), adjoint);
    let value = match (&op, position) {
        (Op::Add, _) | (Op::Sub, 0) => value,
        (Op::Sub | Op::Neg, _) => graph.add(Op::Neg, &[value], kind),
        (Op::Mul | Op::Div, _) => {
            let factor = graph.conj(inputs[1 - position]);
            graph.add(op, &[value, factor], kind)
        }
        (Op::Ldexp, _) => graph.add(op, &[value, inputs[1]], kind),
        (Op::Select, _) => return Share { value, mask: Some(graph.narrow(mask, inputs[0], position == 1)) },
        (Op::Re, _) => graph.add(Op::Complex, &[value, zero], kind),
        (Op::Im, _) => graph.add(Op::Complex, &[zero, value], kind),
        (Op::Complex, 0) => graph.add(Op::Re, &[value], kind),
        (Op::Complex, _) => graph.add(Op::Im, &[value], kind),
        (Op::Conj, _) => graph.conj(value),
        (Op::LaneSum, _) => graph.add(Op::Spread, &[value], kind),
        (Op::Spread, _) => {
            let lanes = masked(graph, adjoint);
            let mask = mask.filter(|&mask| graph[mask].kind == Kind::Condition);
            return Share { value: graph.add(Op::LaneSum, &[lanes], kind), mask };
        }
        _ => unreachable!("the check lets no derivative into {op:?}"),
    };
    Share { value, mask }
}
