//! Emits the nodes of a formula, each at most once and only on demand.
//!
//! A value stays a scalar until it meets a vector, and an integer until it meets a float, so that
//! constants are still seen to be constants. `None` is a zero that has not been emitted.

use super::binding::Place;
use super::calls::Calls;
use super::formula::{Formula, NodeId, Op};
use crate::rule::{Emitter, Precision, RuleError, Type, Value};

pub(super) struct Evaluator {
    pub formula: Formula,
    calls: Calls,
    values: Vec<Option<Option<Value>>>,
    hoisted: Vec<bool>,
    /// The leaves in memory that the call reads, as they were before it.
    loaded: Vec<Option<Value>>,
    /// For each leaf, the derivative that comes in there in the present lane.
    given: Vec<Option<Value>>,
    /// The first call that cannot be made.
    pub failure: Option<RuleError>,
}

impl Evaluator {
    /// Runs the operation, after reading the memory that it may overwrite.
    pub fn start(formula: Formula, calls: Calls, emitter: &mut Emitter<'_>) -> Evaluator {
        let mut loaded = vec![None; formula.binding.leaves.len()];
        for node in &formula.nodes {
            if let Op::Input(leaf) = node.op
                && let Place::Memory(operand, _) = formula.binding.carrier_of(leaf).place
            {
                let base = emitter.operand(operand);
                loaded[leaf] = Some(formula.binding.load(emitter, leaf, base));
            }
        }
        emitter.original();
        let count = formula.nodes.len();
        let (values, hoisted) = (vec![None; count], vec![false; count]);
        Evaluator { formula, calls, values, hoisted, loaded, given: Vec::new(), failure: None }
    }

    /// Emits every factor of a linear node: all that does not depend on the lane of the derivative.
    pub fn hoist(&mut self, emitter: &mut Emitter<'_>, id: NodeId) {
        let node = &self.formula.nodes[id.0];
        if !node.is_linear {
            self.emit(emitter, id);
        } else if !std::mem::replace(&mut self.hoisted[id.0], true) {
            let needed = self.decided_arm(emitter, id).map_or_else(|| self.inputs(id), |arm| vec![arm]);
            needed.into_iter().for_each(|input| self.hoist(emitter, input));
        }
    }

    pub fn begin_lane(&mut self, given: Vec<Option<Value>>) {
        self.given = given;
        let linear = self.values.iter_mut().zip(&self.formula.nodes).filter(|(_, node)| node.is_linear);
        linear.for_each(|(value, _)| *value = None);
    }

    pub fn emit(&mut self, emitter: &mut Emitter<'_>, id: NodeId) -> Option<Value> {
        if let Some(value) = self.values[id.0] {
            return value;
        }
        let value = match self.decided_arm(emitter, id) {
            Some(arm) => self.emit(emitter, arm),
            None => {
                let inputs: Vec<_> = self.inputs(id).into_iter().map(|input| self.emit(emitter, input)).collect();
                self.apply(emitter, id, &inputs)
            }
        };
        *self.values[id.0].insert(value)
    }

    fn inputs(&self, id: NodeId) -> Vec<NodeId> {
        self.formula.nodes[id.0].inputs.clone()
    }

    /// The input that is the node's value, if its first input is a condition that is known now.
    fn decided_arm(&mut self, emitter: &mut Emitter<'_>, id: NodeId) -> Option<NodeId> {
        let node = &self.formula.nodes[id.0];
        let (condition, yes, no) = match (node.op, &node.inputs[..]) {
            (Op::Select, &[condition, yes, no]) => (condition, yes, no),
            (Op::And, &[left, right]) => (left, right, left),
            (Op::Or, &[left, right]) => (left, left, right),
            _ => return None,
        };
        let condition = self.emit(emitter, condition)?;
        Some(if emitter.known_int(condition)? != 0 { yes } else { no })
    }

    fn apply(&mut self, emitter: &mut Emitter<'_>, id: NodeId, inputs: &[Option<Value>]) -> Option<Value> {
        let (op, binding) = (self.formula.nodes[id.0].op, &self.formula.binding);
        let precision = binding.working_precision();
        let real = Type::Real(precision);
        Some(match (op, inputs) {
            (Op::Zero, _) => return None,
            (Op::Truth(holds), _) => emitter.int(&Type::Int(1), holds.into()),
            (Op::Integer(value), _) => emitter.int(&Type::Int(32), value.into()),
            (Op::Number(digits), _) => emitter.decimal(&real, digits),
            (Op::Input(leaf) | Op::Output(leaf), _) => {
                let value = self.loaded[leaf].filter(|_| matches!(op, Op::Input(_)));
                let value = value.unwrap_or_else(|| binding.read(emitter, leaf));
                match (emitter.known_real(value), emitter.type_of(value)) {
                    (Some(constant), _) => emitter.real(&real, constant),
                    (None, ty) if ty.precision().is_some() => recast(emitter, value, &real),
                    (None, Type::Int(..32)) => emitter.convert(value, &Type::Int(32)),
                    (None, _) => value,
                }
            }
            (Op::Given(leaf), _) => recast(emitter, self.given[leaf]?, &real),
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
                self.calls.math(emitter, name, &arguments)
            }
            (Op::Call(callee, library), _) => {
                let arguments = materialize(emitter, inputs);
                let result = self.calls.call(emitter, callee, library, &arguments);
                result.map_err(|error| self.failure.get_or_insert(error)).ok()?
            }
            (Op::Member(index), &[pair]) => {
                let part = emitter.extract(pair?, index);
                recast(emitter, part, &real)
            }
            _ => unreachable!("`Formula` gives {op:?} its inputs"),
        })
    }
}

fn materialize(emitter: &mut Emitter<'_>, values: &[Option<Value>]) -> Vec<Value> {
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
pub(super) fn recast(emitter: &mut Emitter<'_>, value: Value, scalar: &Type) -> Value {
    emitter.convert(value, &shaped(scalar, lanes_of(&emitter.type_of(value))))
}

/// Fills the lanes with a scalar.
pub(super) fn spread(emitter: &mut Emitter<'_>, value: Value, lanes: Option<u32>) -> Value {
    let ty = emitter.type_of(value);
    if lanes_of(&ty).is_some() { value } else { emitter.convert(value, &shaped(&ty, lanes)) }
}

/// One value for each lane.
pub(super) fn split(emitter: &mut Emitter<'_>, value: Value, lanes: Option<u32>) -> Vec<Value> {
    let is_vector = lanes_of(&emitter.type_of(value)).is_some();
    (0..lanes.unwrap_or(1)).map(|lane| if is_vector { emitter.extract(value, lane) } else { value }).collect()
}

pub(super) fn join(emitter: &mut Emitter<'_>, values: &[Value], lanes: Option<u32>) -> Value {
    match lanes {
        Some(_) => emitter.assemble(&shaped(&emitter.type_of(values[0]), lanes), values),
        None => values[0],
    }
}

/// Brings two values to one type.
fn unify(emitter: &mut Emitter<'_>, values: [Option<Value>; 2], precision: Precision) -> [Value; 2] {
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
fn other_lanes_product(emitter: &mut Emitter<'_>, value: Value, lanes: Option<u32>) -> Value {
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

fn first_lane(emitter: &mut Emitter<'_>, condition: Value, lanes: Option<u32>) -> Value {
    let mut none_yet = emitter.int(&Type::Int(1), 1);
    let mut conditions = split(emitter, condition, lanes);
    for holds in &mut conditions {
        let fails = emitter.not(*holds);
        *holds = emitter.and(none_yet, *holds);
        none_yet = emitter.and(none_yet, fails);
    }
    join(emitter, &conditions, lanes)
}
