//! The parts of the analyses and the plan that know no LLVM, for `enzyme-rules-mlir`. They may change in any release.

use crate::analysis::graph;
use crate::plan::{cut, values};
use crate::{Diagnostic, Error, Problem};

/// Costs, in simple instructions.
pub mod cost {
    use super::values;

    pub const TAPE_BYTE: u128 = values::TAPE_BYTE;
    pub const LOAD: u128 = values::LOAD;
    pub const DIVISION: u128 = values::DIVISION;
    pub const LIBRARY_CALL: u128 = values::LIBRARY_CALL;
    pub const TRIPS: u128 = values::TRIPS;
}

pub const SOURCE: usize = cut::SOURCE;
pub const SINK: usize = cut::SINK;
pub const UNCUTTABLE: u128 = cut::UNCUTTABLE;

/// For each of `count` nodes, whether it is on the source's side of the cheapest cut.
pub fn source_side(count: usize, edges: &[(usize, usize, u128)]) -> Vec<bool> {
    let mut network = cut::Network::new();
    (2..count).for_each(|_| _ = network.add_node());
    edges.iter().for_each(|&(from, to, capacity)| network.add_edge(from, to, capacity));
    network.source_side()
}

/// For each node, whether one of `roots` leads to it.
pub fn reached(successors: &[Vec<usize>], roots: impl IntoIterator<Item = usize>) -> Vec<bool> {
    graph::reach(successors, roots).iter().map(Option::is_some).collect()
}

pub fn reversed(successors: &[Vec<usize>]) -> Vec<Vec<usize>> {
    graph::reversed(successors)
}

pub fn postorder(successors: &[Vec<usize>], root: usize) -> Vec<usize> {
    graph::postorder(successors, root)
}

/// For each of `count` nodes, the representative of those that the pairs join it with.
pub fn classes(count: usize, pairs: &[(usize, usize)]) -> Vec<usize> {
    let mut classes = graph::Classes::new(count);
    pairs.iter().for_each(|&(one, other)| classes.join(one, other));
    (0..count).map(|node| classes.find(node)).collect()
}

pub fn diagnostic(problem: Problem, message: String) -> Diagnostic {
    Diagnostic::new(problem, message)
}

/// None if there is no diagnostic.
pub fn error(diagnostics: Vec<Diagnostic>) -> Option<Error> {
    (!diagnostics.is_empty()).then_some(Error(diagnostics))
}
