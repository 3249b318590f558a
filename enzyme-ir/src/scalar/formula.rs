//! The arithmetic of one handler at one call, as a graph from which nothing has been emitted yet.
//!
//! Complex numbers become pairs here, and the derivative of an inactive operand is a symbolic zero
//! that takes its whole term with it.

use super::Callee;
use super::binding::Binding;
use crate::rule::Comparison;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct NodeId(pub usize);

const ZERO: NodeId = NodeId(0);
const FALSE: NodeId = NodeId(1);
const TRUE: NodeId = NodeId(2);

/// A number or a condition in a formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term {
    pub(super) re: NodeId,
    pub(super) im: NodeId,
}

impl From<NodeId> for Term {
    fn from(re: NodeId) -> Term {
        Term { re, im: ZERO }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Op {
    Zero,
    Truth(bool),
    Integer(i32),
    Number(&'static str),
    /// A leaf before the call.
    Input(usize),
    /// A leaf after the call.
    Output(usize),
    /// The derivative that comes in at a leaf: a tangent or a seed.
    Given(usize),
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Neg,
    Compare(Comparison),
    And,
    Or,
    Not,
    Select,
    IsConstant,
    LaneSum,
    OtherLanesProduct,
    FirstLane,
    Math(&'static str),
    /// The inputs are the real and the imaginary part of each argument; a complex result is a pair.
    Call(&'static Callee, Library),
    Member(u32),
}

/// Who provides a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Library {
    Math,
    User,
}

pub(super) struct Node {
    pub op: Op,
    pub inputs: Vec<NodeId>,
    /// Whether it depends on a `Given`, and so differs from lane to lane of the derivative.
    pub is_linear: bool,
}

/// What a handler writes its arithmetic into.
pub struct Formula {
    pub(super) binding: Binding,
    pub(super) nodes: Vec<Node>,
    /// For each leaf, whether its carrier is active.
    active: Vec<bool>,
    /// For each leaf, the derivative that goes out there.
    pub(super) results: Vec<Option<NodeId>>,
    pub(super) refusals: Vec<(NodeId, &'static str)>,
}

/// Inputs and outputs.
impl Formula {
    pub(super) fn new(binding: Binding, active: Vec<bool>) -> Formula {
        let fixed = [Op::Zero, Op::Truth(false), Op::Truth(true)];
        let nodes = fixed.map(|op| Node { op, inputs: Vec::new(), is_linear: false }).into();
        Formula { binding, nodes, results: vec![None; active.len()], active, refusals: Vec::new() }
    }

    fn push(&mut self, op: Op, inputs: &[NodeId]) -> NodeId {
        let is_linear = matches!(op, Op::Given(_)) || inputs.iter().any(|input| self.nodes[input.0].is_linear);
        self.nodes.push(Node { op, inputs: inputs.to_vec(), is_linear });
        NodeId(self.nodes.len() - 1)
    }

    fn slot(&mut self, slot: usize, mut part: impl FnMut(&mut Self, usize) -> NodeId) -> Term {
        let mut parts = self.binding.slots[slot].clone().map(|leaf| part(self, leaf));
        Term { re: parts.next().unwrap_or(ZERO), im: parts.next().unwrap_or(ZERO) }
    }

    /// An argument as it is before the call.
    pub fn input(&mut self, slot: usize) -> Term {
        self.slot(slot, |formula, leaf| formula.push(Op::Input(leaf), &[]))
    }

    /// The result, or what the call has written.
    pub fn output(&mut self, slot: usize) -> Term {
        self.slot(slot, |formula, leaf| formula.push(Op::Output(leaf), &[]))
    }

    /// In forward mode, the tangent of an input.
    pub fn tangent(&mut self, slot: usize) -> Term {
        self.slot(slot, |formula, leaf| if formula.active[leaf] { formula.push(Op::Given(leaf), &[]) } else { ZERO })
    }

    /// In reverse mode, the adjoint of an output.
    pub fn seed(&mut self, slot: usize) -> Term {
        self.tangent(slot)
    }

    /// In forward mode, sets the tangent of an output.
    pub fn set_tangent(&mut self, slot: usize, term: Term) {
        for (leaf, part) in self.binding.slots[slot].clone().zip([term.re, term.im]) {
            self.results[leaf] = Some(part).filter(|&part| part != ZERO && self.active[leaf]);
        }
    }

    /// In reverse mode, gives what is added to the adjoint of an input.
    pub fn accumulate(&mut self, slot: usize, term: Term) {
        self.set_tangent(slot, term);
    }

    /// There is no derivative where the condition holds.
    pub fn refuse(&mut self, condition: Term, message: &'static str) {
        self.refusals.extend((condition.re != FALSE).then_some((condition.re, message)));
    }

    /// Guards what passes to or from another module's helper, where the macro sees only one side.
    pub fn expect_real(&mut self, term: Term, otherwise: &'static str) -> Term {
        if term.im != ZERO {
            self.refuse(TRUE.into(), otherwise);
        }
        term
    }
}

/// Arithmetic.
impl Formula {
    pub fn integer(&mut self, value: i32) -> Term {
        if value == 0 { ZERO } else { self.push(Op::Integer(value), &[]) }.into()
    }

    pub fn number(&mut self, digits: &'static str) -> Term {
        self.push(Op::Number(digits), &[]).into()
    }

    fn real(&mut self, op: Op, left: NodeId, right: NodeId) -> NodeId {
        match (op, left, right) {
            (Op::Add, ZERO, other) | (Op::Add | Op::Sub, other, ZERO) => other,
            (Op::Sub, ZERO, other) => self.push(Op::Neg, &[other]),
            (Op::Mul | Op::Div, ZERO, _) | (Op::Mul, _, ZERO) => ZERO,
            _ => self.push(op, &[left, right]),
        }
    }

    fn partwise(&mut self, op: Op, left: Term, right: Term) -> Term {
        Term { re: self.real(op, left.re, right.re), im: self.real(op, left.im, right.im) }
    }

    pub fn add(&mut self, left: Term, right: Term) -> Term {
        self.partwise(Op::Add, left, right)
    }

    pub fn sub(&mut self, left: Term, right: Term) -> Term {
        self.partwise(Op::Sub, left, right)
    }

    pub fn neg(&mut self, term: Term) -> Term {
        self.sub(ZERO.into(), term)
    }

    pub fn mul(&mut self, left: Term, right: Term) -> Term {
        let straight = self.partwise(Op::Mul, left, right);
        let crossed = self.partwise(Op::Mul, left, Term { re: right.im, im: right.re });
        Term { re: self.real(Op::Sub, straight.re, straight.im), im: self.real(Op::Add, crossed.re, crossed.im) }
    }

    /// Never a division of integers.
    pub fn div(&mut self, left: Term, right: Term) -> Term {
        if right.im == ZERO {
            return self.partwise(Op::Div, left, Term { re: right.re, im: right.re });
        }
        // Smith's method: scaled by the larger part, the squared modulus neither overflows nor underflows.
        let (re, im, one) = (self.re(right), self.im(right), self.number("1"));
        let sizes = [re, im].map(|part| self.math("fabs", &[part]));
        let swapped = self.compare(Comparison::Less, sizes[0], sizes[1]);
        let (large, small) = (self.select(swapped, im, re), self.select(swapped, re, im));
        let ratio = self.div(small, large);
        let correction = self.mul(small, ratio);
        let scale = self.add(large, correction);
        let direction = Term { re: self.select(swapped, ratio, one).re, im: self.select(swapped, one, ratio).re };
        let direction = self.conj(direction);
        if self.nodes[left.re.0].is_linear || self.nodes[left.im.0].is_linear {
            let shrink = self.div(one, scale);
            let reciprocal = self.mul(direction, shrink);
            return self.mul(left, reciprocal);
        }
        let turned = self.mul(left, direction);
        self.div(turned, scale)
    }

    pub fn rem(&mut self, left: Term, right: Term) -> Term {
        self.push(Op::Rem, &[left.re, right.re]).into()
    }

    pub fn re(&mut self, term: Term) -> Term {
        term.re.into()
    }

    pub fn im(&mut self, term: Term) -> Term {
        term.im.into()
    }

    pub fn complex(&mut self, re: Term, im: Term) -> Term {
        Term { re: re.re, im: im.re }
    }

    pub fn conj(&mut self, term: Term) -> Term {
        Term { re: term.re, im: self.real(Op::Sub, ZERO, term.im) }
    }

    pub fn ldexp(&mut self, term: Term, exponent: Term) -> Term {
        let mut scale = |part| if part == ZERO { ZERO } else { self.push(Op::Math("ldexp"), &[part, exponent.re]) };
        Term { re: scale(term.re), im: scale(term.im) }
    }

    pub fn lane_sum(&mut self, term: Term) -> Term {
        if term.re == ZERO { term } else { self.push(Op::LaneSum, &[term.re]).into() }
    }

    pub fn other_lanes_product(&mut self, term: Term) -> Term {
        self.push(Op::OtherLanesProduct, &[term.re]).into()
    }

    pub fn first_lane(&mut self, condition: Term) -> Term {
        self.push(Op::FirstLane, &[condition.re]).into()
    }

    /// A real function of the C library.
    pub fn math(&mut self, name: &'static str, arguments: &[Term]) -> Term {
        let arguments: Vec<_> = arguments.iter().map(|argument| argument.re).collect();
        self.push(Op::Math(name), &arguments).into()
    }

    /// A complex function of the C library.
    pub fn complex_math(&mut self, callee: &'static Callee, arguments: &[Term]) -> Term {
        self.call_in(Library::Math, callee, arguments)
    }

    pub fn call(&mut self, callee: &'static Callee, arguments: &[Term]) -> Term {
        self.call_in(Library::User, callee, arguments)
    }

    fn call_in(&mut self, library: Library, callee: &'static Callee, arguments: &[Term]) -> Term {
        let parts: Vec<_> = arguments.iter().flat_map(|argument| [argument.re, argument.im]).collect();
        let result = self.push(Op::Call(callee, library), &parts);
        match callee.result.parts() {
            1 => result.into(),
            _ => Term { re: self.push(Op::Member(0), &[result]), im: self.push(Op::Member(1), &[result]) },
        }
    }
}

/// Conditions.
impl Formula {
    pub fn truth(&mut self, holds: bool) -> Term {
        if holds { TRUE } else { FALSE }.into()
    }

    pub fn active(&mut self, slot: usize) -> Term {
        self.truth(self.binding.slots[slot].clone().any(|leaf| self.active[leaf]))
    }

    pub fn constant(&mut self, term: Term) -> Term {
        self.push(Op::IsConstant, &[term.re, term.im]).into()
    }

    pub fn compare(&mut self, comparison: Comparison, left: Term, right: Term) -> Term {
        let real = self.push(Op::Compare(comparison), &[left.re, right.re]).into();
        if left.im == ZERO && right.im == ZERO {
            return real;
        }
        let imaginary = self.push(Op::Compare(comparison), &[left.im, right.im]).into();
        if comparison == Comparison::NotEqual { self.or(real, imaginary) } else { self.and(real, imaginary) }
    }

    pub fn and(&mut self, left: Term, right: Term) -> Term {
        match (left.re, right.re) {
            (FALSE, _) | (_, FALSE) => FALSE,
            (TRUE, other) | (other, TRUE) => other,
            (left, right) => self.push(Op::And, &[left, right]),
        }
        .into()
    }

    pub fn or(&mut self, left: Term, right: Term) -> Term {
        match (left.re, right.re) {
            (TRUE, _) | (_, TRUE) => TRUE,
            (FALSE, other) | (other, FALSE) => other,
            (left, right) => self.push(Op::Or, &[left, right]),
        }
        .into()
    }

    pub fn not(&mut self, condition: Term) -> Term {
        match condition.re {
            TRUE | FALSE => self.truth(condition.re == FALSE),
            other => self.push(Op::Not, &[other]).into(),
        }
    }

    pub fn select(&mut self, condition: Term, yes: Term, no: Term) -> Term {
        let mut choose = |yes, no| match condition.re {
            FALSE => no,
            condition if condition == TRUE || yes == no => yes,
            condition => self.push(Op::Select, &[condition, yes, no]),
        };
        Term { re: choose(yes.re, no.re), im: choose(yes.im, no.im) }
    }
}
