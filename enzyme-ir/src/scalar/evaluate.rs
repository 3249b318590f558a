//! Emits the nodes of a formula, each at most once and only on demand.
//!
//! A value stays a scalar until it meets a vector, and an integer until it meets a float, so that
//! constants are still seen to be constants. `None` is a zero that has not been emitted.

use super::binding::Binding;
use super::formula::{Formula, Library, NodeId, Op};
use super::{Arithmetic, Callee};
use crate::rule::{Precision, RuleError, Type};

/// The largest exponent that is multiplied out. The error grows by half an ulp with each unit.
const MAX_UNROLLED_POWER: f64 = 16.0;

/// Where a formula's values and functions come from.
pub(super) trait Surroundings<A: Arithmetic> {
    /// A leaf as it is before the operation, or after it.
    fn read(&self, emitter: &mut A, binding: &Binding, leaf: usize, is_before: bool) -> A::Value;

    fn math(&self, emitter: &mut A, name: &str, arguments: &[A::Value]) -> Result<A::Value, RuleError>;

    fn call(
        &self,
        emitter: &mut A,
        binding: &Binding,
        callee: &Callee,
        library: Library,
        parts: &[A::Value],
    ) -> Result<A::Value, RuleError>;
}

pub(super) struct Evaluator<V, S> {
    pub formula: Formula,
    surroundings: S,
    values: Vec<Option<Option<V>>>,
    hoisted: Vec<bool>,
    /// For each leaf, the derivative that comes in there in the present lane.
    given: Vec<Option<V>>,
    /// The first call that cannot be made.
    failure: Option<RuleError>,
}

/// An evaluator at work in one back end.
struct Run<'a, A: Arithmetic, S> {
    state: &'a mut Evaluator<A::Value, S>,
}

impl<V: Copy, S> Evaluator<V, S> {
    pub fn new(formula: Formula, surroundings: S) -> Self {
        let count = formula.nodes.len();
        let (values, hoisted) = (vec![None; count], vec![false; count]);
        Evaluator { formula, surroundings, values, hoisted, given: Vec::new(), failure: None }
    }

    pub fn check(&mut self) -> Result<(), RuleError> {
        self.failure.take().map_or(Ok(()), Err)
    }

    /// Emits all that depends only on primal values, for the rule of this name.
    pub fn emit_factors<A: Arithmetic<Value = V>>(&mut self, emitter: &mut A, name: &str) -> Result<(), RuleError>
    where
        S: Surroundings<A>,
    {
        let (refusals, results) = (self.formula.refusals.clone(), self.formula.results.clone());
        let mut run = Run { state: self };
        for (condition, message) in refusals {
            let Some(condition) = run.emit(emitter, condition) else { continue };
            let lanes = split(emitter, condition, lanes_of(&emitter.type_of(condition)));
            let condition = lanes.into_iter().reduce(|any, lane| emitter.or(any, lane)).unwrap_or(condition);
            match emitter.known_int(condition) {
                Some(0) => {}
                Some(_) => return Err(RuleError::new(message)),
                None => emitter.fail_if(condition, &format!("`{name}` has no derivative: {message}")),
            }
        }
        results.into_iter().flatten().for_each(|result| run.hoist(emitter, result));
        self.check()
    }

    /// The derivative that goes out at each leaf, in the leaf's own type.
    pub fn emit_lane<A: Arithmetic<Value = V>>(&mut self, emitter: &mut A, given: Vec<Option<V>>) -> Vec<Option<V>>
    where
        S: Surroundings<A>,
    {
        let count = given.len();
        self.given = given;
        let linear = self.values.iter_mut().zip(&self.formula.nodes).filter(|(_, node)| node.is_linear);
        linear.for_each(|(value, _)| *value = None);
        let mut run = Run { state: self };
        let finish = |leaf: usize| {
            let value = run.emit(emitter, run.state.formula.results[leaf]?)?;
            Some(emitter.convert(value, &run.state.formula.binding.leaves[leaf].ty))
        };
        (0..count).map(finish).collect()
    }
}

impl<A: Arithmetic, S: Surroundings<A>> Run<'_, A, S> {
    /// Emits every factor of a linear node: all that does not depend on the lane of the derivative.
    fn hoist(&mut self, emitter: &mut A, id: NodeId) {
        let node = &self.state.formula.nodes[id.0];
        if !node.is_linear {
            self.emit(emitter, id);
        } else if !std::mem::replace(&mut self.state.hoisted[id.0], true) {
            let needed = self.decided_arm(emitter, id).map_or_else(|| self.inputs(id), |arm| vec![arm]);
            needed.into_iter().for_each(|input| self.hoist(emitter, input));
        }
    }

    fn emit(&mut self, emitter: &mut A, id: NodeId) -> Option<A::Value> {
        if let Some(value) = self.state.values[id.0] {
            return value;
        }
        let value = match self.decided_arm(emitter, id) {
            Some(arm) => self.emit(emitter, arm),
            None => {
                let inputs: Vec<_> = self.inputs(id).into_iter().map(|input| self.emit(emitter, input)).collect();
                self.apply(emitter, id, &inputs)
            }
        };
        *self.state.values[id.0].insert(value)
    }

    fn inputs(&self, id: NodeId) -> Vec<NodeId> {
        self.state.formula.nodes[id.0].inputs.clone()
    }

    /// The input that is the node's value, if its first input is a condition that is known now.
    fn decided_arm(&mut self, emitter: &mut A, id: NodeId) -> Option<NodeId> {
        let node = &self.state.formula.nodes[id.0];
        let (condition, yes, no) = match (node.op, &node.inputs[..]) {
            (Op::Select, &[condition, yes, no]) => (condition, yes, no),
            (Op::And, &[left, right]) => (left, right, left),
            (Op::Or, &[left, right]) => (left, left, right),
            _ => return None,
        };
        let condition = self.emit(emitter, condition)?;
        Some(if emitter.known_int(condition)? != 0 { yes } else { no })
    }

    fn apply(&mut self, emitter: &mut A, id: NodeId, inputs: &[Option<A::Value>]) -> Option<A::Value> {
        let (op, binding) = (self.state.formula.nodes[id.0].op, &self.state.formula.binding);
        let precision = binding.working_precision();
        let real = Type::Real(precision);
        Some(match (op, inputs) {
            (Op::Zero, _) => return None,
            (Op::Truth(holds), _) => emitter.int(&Type::Int(1), holds.into()),
            (Op::Integer(value), _) => emitter.int(&Type::Int(32), value.into()),
            (Op::Number(digits), _) => emitter.decimal(&real, digits),
            (Op::Input(leaf) | Op::Output(leaf), _) => {
                let value = self.state.surroundings.read(emitter, binding, leaf, matches!(op, Op::Input(_)));
                match (emitter.known_real(value), emitter.type_of(value)) {
                    (Some(constant), _) => emitter.real(&real, constant),
                    (None, ty) if ty.precision().is_some() => recast(emitter, value, &real),
                    (None, Type::Int(..32)) => emitter.convert(value, &Type::Int(32)),
                    (None, _) => value,
                }
            }
            (Op::Given(leaf), _) => recast(emitter, self.state.given[leaf]?, &real),
            (Op::Add, &[None, other]) | (Op::Add | Op::Sub, &[other, None]) => other?,
            (Op::Sub, &[None, value]) | (Op::Neg, &[value]) => emitter.neg(value?),
            (Op::Mul | Op::Div | Op::Math("ldexp"), [None, _]) | (Op::Mul, [_, None]) => return None,
            (Op::Select, [_, None, None]) => return None,
            (Op::Div, &[Some(left), right]) => {
                let left = recast(emitter, left, &real);
                let [left, right] = unify(emitter, [Some(left), right], precision);
                emitter.div(left, right)
            }
            (Op::Add | Op::Sub | Op::Mul | Op::Rem | Op::And | Op::Or | Op::Compare(_), &[left, right]) => {
                let [left, right] = unify(emitter, [left, right], precision);
                match op {
                    Op::Add => emitter.add(left, right),
                    Op::Sub => emitter.sub(left, right),
                    Op::Mul => emitter.mul(left, right),
                    Op::Rem => emitter.rem(left, right),
                    Op::And => emitter.and(left, right),
                    Op::Compare(comparison) => emitter.compare(comparison, left, right),
                    _ => emitter.or(left, right),
                }
            }
            (Op::Not, &[condition]) => emitter.not(condition?),
            (Op::Select, &[Some(condition), yes, no]) => {
                let lanes = lanes_of(&emitter.type_of(condition));
                let [yes, no] = unify(emitter, [yes, no], precision).map(|arm| spread(emitter, arm, lanes));
                emitter.select(condition, yes, no)
            }
            (Op::IsConstant, _) => {
                let is_known = |&value| emitter.known_real(value).is_some() || emitter.known_int(value).is_some();
                emitter.int(&Type::Int(1), inputs.iter().flatten().all(is_known).into())
            }
            (Op::LaneSum, &[value]) => {
                let lanes = split(emitter, value?, binding.lanes);
                lanes.into_iter().reduce(|sum, lane| emitter.add(sum, lane))?
            }
            (Op::OtherLanesProduct, &[value]) => {
                let value = recast(emitter, value?, &real);
                other_lanes_product(emitter, value, binding.lanes)
            }
            (Op::FirstLane, &[condition]) => first_lane(emitter, condition?, binding.lanes),
            (Op::Math(name), _) => {
                let arguments = materialize(emitter, inputs);
                self.math(emitter, name, &arguments)?
            }
            (Op::Call(callee, library), _) => {
                let arguments = materialize(emitter, inputs);
                let result = self.state.surroundings.call(emitter, binding, callee, library, &arguments);
                result.map_err(|error| self.state.failure.get_or_insert(error)).ok()?
            }
            (Op::Member(index), &[pair]) => {
                let part = emitter.extract(pair?, index);
                recast(emitter, part, &real)
            }
            _ => unreachable!("`Formula` gives {op:?} its inputs"),
        })
    }

    fn math(&mut self, emitter: &mut A, name: &str, arguments: &[A::Value]) -> Option<A::Value> {
        let (real, int) = (Type::Real(self.state.formula.binding.working_precision()), Type::Int(32));
        // An exponent that C's `int` may not hold.
        let is_wide = |&value: &A::Value| matches!(scalar_of(emitter.type_of(value)), Type::Int(33..));
        let name = if name == "powi" && arguments.last().is_some_and(is_wide) { "pow" } else { name };
        let is_int = |position| matches!((name, position), ("jn" | "yn", 0) | ("ldexp" | "powi", 1));
        let convert = |(position, &value)| recast(emitter, value, if is_int(position) { &int } else { &real });
        let arguments: Vec<_> = arguments.iter().enumerate().map(convert).collect();
        self.fold(emitter, name, &arguments).or_else(|| {
            let result = self.state.surroundings.math(emitter, name, &arguments);
            result.map_err(|error| self.state.failure.get_or_insert(error)).ok()
        })
    }

    /// What needs no call, given the constants among the arguments.
    fn fold(&mut self, emitter: &mut A, name: &str, arguments: &[A::Value]) -> Option<A::Value> {
        let last = *arguments.last()?;
        let known = emitter.known_real(last).or_else(|| emitter.known_int(last).map(|int| int as f64))?;
        let exact = match name {
            "fabs" => known.abs(),
            "floor" => known.floor(),
            "ceil" => known.ceil(),
            "trunc" => known.trunc(),
            "pow" | "powi" if known.abs() <= MAX_UNROLLED_POWER && (2.0 * known).fract() == 0.0 => {
                return self.power(emitter, arguments[0], known);
            }
            _ => return None,
        };
        Some(emitter.real(&Type::Real(self.state.formula.binding.working_precision()), exact))
    }

    /// `exponent` is a multiple of one half.
    fn power(&mut self, emitter: &mut A, base: A::Value, exponent: f64) -> Option<A::Value> {
        let mut product = if exponent.fract() != 0.0 { Some(self.math(emitter, "sqrt", &[base])?) } else { None };
        let (mut square, mut remaining) = (base, exponent.abs() as u32);
        while remaining > 0 {
            if remaining % 2 == 1 {
                product = Some(product.map_or(square, |product| emitter.mul(product, square)));
            }
            remaining /= 2;
            if remaining > 0 {
                square = emitter.mul(square, square);
            }
        }
        let one = emitter.int(&emitter.type_of(base), 1);
        let product = product.unwrap_or(one);
        Some(if exponent < 0.0 { emitter.div(one, product) } else { product })
    }
}

fn materialize<A: Arithmetic>(emitter: &mut A, values: &[Option<A::Value>]) -> Vec<A::Value> {
    values.iter().map(|value| value.unwrap_or_else(|| emitter.zero(&Type::Int(32)))).collect()
}

pub(super) fn lanes_of(ty: &Type) -> Option<u32> {
    if let Type::Vector(_, lanes) = ty { Some(*lanes) } else { None }
}

fn scalar_of(ty: Type) -> Type {
    if let Type::Vector(lane, _) = ty { *lane } else { ty }
}

pub(super) fn shaped(scalar: &Type, lanes: Option<u32>) -> Type {
    lanes.map_or_else(|| scalar.clone(), |lanes| Type::Vector(Box::new(scalar.clone()), lanes))
}

/// Converts a scalar, or each lane of a vector.
pub(super) fn recast<A: Arithmetic>(emitter: &mut A, value: A::Value, scalar: &Type) -> A::Value {
    emitter.convert(value, &shaped(scalar, lanes_of(&emitter.type_of(value))))
}

/// Fills the lanes with a scalar.
pub(super) fn spread<A: Arithmetic>(emitter: &mut A, value: A::Value, lanes: Option<u32>) -> A::Value {
    let ty = emitter.type_of(value);
    if lanes_of(&ty).is_some() { value } else { emitter.convert(value, &shaped(&ty, lanes)) }
}

/// One value for each lane.
pub(super) fn split<A: Arithmetic>(emitter: &mut A, value: A::Value, lanes: Option<u32>) -> Vec<A::Value> {
    let is_vector = lanes_of(&emitter.type_of(value)).is_some();
    (0..lanes.unwrap_or(1)).map(|lane| if is_vector { emitter.extract(value, lane) } else { value }).collect()
}

pub(super) fn join<A: Arithmetic>(emitter: &mut A, values: &[A::Value], lanes: Option<u32>) -> A::Value {
    match lanes {
        Some(_) => emitter.assemble(&shaped(&emitter.type_of(values[0]), lanes), values),
        None => values[0],
    }
}

/// Brings two values to one type.
fn unify<A: Arithmetic>(emitter: &mut A, values: [Option<A::Value>; 2], precision: Precision) -> [A::Value; 2] {
    let types: Vec<_> = values.iter().flatten().map(|&value| emitter.type_of(value)).collect();
    let bits = |ty: &Type| if let Type::Int(bits) = scalar_of(ty.clone()) { Some(bits) } else { None };
    let scalar = match types.iter().map(bits).collect::<Option<Vec<_>>>() {
        Some(widths) => Type::Int(widths.into_iter().max().unwrap_or(32)),
        None => Type::Real(precision),
    };
    let ty = shaped(&scalar, types.iter().find_map(lanes_of));
    values.map(|value| match value {
        Some(value) => emitter.convert(value, &ty),
        None => emitter.zero(&ty),
    })
}

/// By prefix and suffix products, since dividing the whole product fails at a zero.
fn other_lanes_product<A: Arithmetic>(emitter: &mut A, value: A::Value, lanes: Option<u32>) -> A::Value {
    let factors = split(emitter, value, lanes);
    let one = emitter.int(&emitter.type_of(factors[0]), 1);
    let mut products = vec![one; factors.len()];
    for lane in 1..factors.len() {
        products[lane] = emitter.mul(products[lane - 1], factors[lane - 1]);
    }
    let mut after = one;
    for lane in (1..factors.len()).rev() {
        after = emitter.mul(after, factors[lane]);
        products[lane - 1] = emitter.mul(products[lane - 1], after);
    }
    join(emitter, &products, lanes)
}

fn first_lane<A: Arithmetic>(emitter: &mut A, condition: A::Value, lanes: Option<u32>) -> A::Value {
    let mut none_yet = emitter.int(&Type::Int(1), 1);
    let mut conditions = split(emitter, condition, lanes);
    for holds in &mut conditions {
        let fails = emitter.not(*holds);
        *holds = emitter.and(none_yet, *holds);
        none_yet = emitter.and(none_yet, fails);
    }
    join(emitter, &conditions, lanes)
}
