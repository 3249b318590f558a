//! A checked formula: a graph of operations in which every node has a kind and a degree.

use std::collections::HashMap;
use std::fmt;

/// A node. Inputs always come before their users.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Id(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Int,
    Real,
    Complex,
    /// A SIMD vector, in a rule that reduces one.
    Lanes,
    Condition,
    LaneCondition,
    Text,
}

impl Kind {
    pub fn is_float(self) -> bool {
        matches!(self, Kind::Real | Kind::Complex | Kind::Lanes)
    }

    pub fn is_number(self) -> bool {
        self.is_float() || self == Kind::Int
    }

    pub fn is_condition(self) -> bool {
        matches!(self, Kind::Condition | Kind::LaneCondition)
    }

    /// Whether a value of this kind may stand where `wider` is expected.
    pub fn fits(self, wider: Kind) -> bool {
        self == wider
            || matches!(self, Kind::Int | Kind::Real) && wider.is_float()
            || (self, wider) == (Kind::Condition, Kind::LaneCondition)
    }

    pub fn join(self, other: Kind) -> Option<Kind> {
        [self, other].into_iter().find(|&wider| self.fits(wider) && other.fits(wider))
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Kind::Int => "an integer",
            Kind::Real => "a real number",
            Kind::Complex => "a complex number",
            Kind::Lanes => "a vector of lanes",
            Kind::Condition => "a condition",
            Kind::LaneCondition => "a condition for each lane",
            Kind::Text => "a string",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Mode {
    Forward,
    Reverse,
}

impl Mode {
    pub fn opposite(self) -> Mode {
        if self == Mode::Forward { Mode::Reverse } else { Mode::Forward }
    }

    /// How a formula writes the derivatives that this mode is given.
    pub fn notation(self) -> &'static str {
        if self == Mode::Forward { "`d(..)`" } else { "`adj(..)`" }
    }
}

/// How a node depends on the derivatives that come in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Degree {
    /// It is zero, which is both constant and linear.
    Zero,
    Constant,
    Linear(Mode),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Op {
    Integer(i32),
    Number(String),
    Truth(bool),
    /// A slot before the call, and after it.
    Input(usize),
    Output(usize),
    /// A slot's tangent or seed.
    Given(Mode, usize),
    Active(usize),

    // The operations through which a derivative can pass.
    Add,
    Sub,
    Neg,
    Mul,
    Div,
    Select,
    Re,
    Im,
    Complex,
    Conj,
    Ldexp,
    LaneSum,
    /// A scalar that stands for a vector. It emits nothing, but its transpose is a sum.
    Spread,

    /// Any other method of the formula that takes only terms.
    Method(&'static str),
    Compare(&'static str),
    Math(&'static str),
    /// An index among the rule's callees.
    Call(usize),
    /// An index among the paths of helpers in other modules.
    Helper(usize),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Node {
    pub op: Op,
    pub inputs: Vec<Id>,
    pub kind: Kind,
    pub degree: Degree,
}

/// The derivative that goes out at each of some slots.
pub(super) type Results = Vec<(usize, Id)>;

/// Equal nodes are stored once, so a repeated subexpression is computed once.
#[derive(Default)]
pub(super) struct Graph {
    nodes: Vec<Node>,
    known: HashMap<Node, Id>,
}

impl std::ops::Index<Id> for Graph {
    type Output = Node;

    fn index(&self, id: Id) -> &Node {
        &self.nodes[id.0]
    }
}

impl Graph {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// The caller has checked that the operation is linear in its linear inputs.
    pub fn add(&mut self, op: Op, inputs: &[Id], kind: Kind) -> Id {
        let is_zero = |position: usize| self[inputs[position]].degree == Degree::Zero;
        let degree = match op {
            _ if let Some(mode) = inputs.iter().find_map(|&input| self.mode(input)) => Degree::Linear(mode),
            Op::Given(mode, _) => Degree::Linear(mode),
            Op::Integer(0) => Degree::Zero,
            Op::Mul if is_zero(0) || is_zero(1) => Degree::Zero,
            Op::Add | Op::Sub | Op::Complex if is_zero(0) && is_zero(1) => Degree::Zero,
            Op::Select if is_zero(1) && is_zero(2) => Degree::Zero,
            Op::Neg | Op::Div | Op::Re | Op::Im | Op::Conj | Op::Ldexp | Op::LaneSum if is_zero(0) => Degree::Zero,
            _ => Degree::Constant,
        };
        let node = Node { op, inputs: inputs.to_vec(), kind, degree };
        *self.known.entry(node).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            Id(self.nodes.len() - 1)
        })
    }

    pub fn zero(&mut self) -> Id {
        self.add(Op::Integer(0), &[], Kind::Int)
    }

    /// Whose derivatives the node is linear in, if any.
    pub fn mode(&self, id: Id) -> Option<Mode> {
        if let Degree::Linear(mode) = self[id].degree { Some(mode) } else { None }
    }

    /// Widens a linear node by an operation of its own, whose transpose narrows the adjoint again.
    pub fn widen(&mut self, id: Id, kind: Kind) -> Id {
        match kind {
            _ if self[id].kind == kind || self.mode(id).is_none() => id,
            Kind::Lanes => self.add(Op::Spread, &[id], kind),
            _ => {
                let zero = self.zero();
                self.add(Op::Complex, &[id, zero], kind)
            }
        }
    }

    pub fn conj(&mut self, id: Id) -> Id {
        match self[id].op {
            Op::Conj => self[id].inputs[0],
            _ if self[id].kind == Kind::Complex => self.add(Op::Conj, &[id], Kind::Complex),
            _ => id,
        }
    }

    /// `and` or `or`.
    pub fn logic(&mut self, method: &'static str, left: Id, right: Id) -> Id {
        let kind = self[left].kind.join(self[right].kind).unwrap_or(Kind::Condition);
        if left == right { left } else { self.add(Op::Method(method), &[left, right], kind) }
    }

    /// `outer && condition`, or `outer && !condition`. No outer condition is one that always holds.
    pub fn narrow(&mut self, outer: Option<Id>, condition: Id, holds: bool) -> Id {
        let inner = if holds { condition } else { self.add(Op::Method("not"), &[condition], self[condition].kind) };
        outer.map_or(inner, |outer| self.logic("and", outer, inner))
    }

    /// The nodes that the roots depend on, inputs first.
    pub fn reachable(&self, roots: impl IntoIterator<Item = Id>) -> Vec<Id> {
        let mut needed = vec![false; self.len()];
        roots.into_iter().for_each(|root| needed[root.0] = true);
        for (index, node) in self.nodes.iter().enumerate().rev() {
            if needed[index] {
                node.inputs.iter().for_each(|input| needed[input.0] = true);
            }
        }
        (0..self.len()).filter(|&index| needed[index]).map(Id).collect()
    }
}
