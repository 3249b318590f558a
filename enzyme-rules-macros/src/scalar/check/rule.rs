//! The checks of a rule as a whole: its signature, its statements, and that nothing is left out.

use std::collections::{BTreeSet, HashSet};

use quote::ToTokens;
use syn::{BinOp, Expr, Ident, Stmt};

use super::{Checker, Formula, Library, Value, name_of};
use crate::common::Errors;
use crate::scalar::graph::{Degree, Id, Kind, Mode, Op, Results};
use crate::scalar::parse::Rule;
use crate::scalar::signature::{Member, Reference, Shape};
use crate::scalar::transpose::transpose;

pub(in crate::scalar) struct CheckedRule {
    pub formula: Formula,
    pub parameters: Vec<CheckedParameter>,
    pub result: Vec<Member>,
    pub forward: Results,
    pub reverse: Results,
    /// Each with the condition under which it applies, if it does not always.
    pub refusals: Vec<(Option<Id>, String)>,
}

pub(in crate::scalar) struct CheckedParameter {
    pub name: String,
    pub shape: Shape,
    /// For `&mut`, whether the function also reads what was there.
    pub is_read: bool,
    /// False if the derivative by it is zero.
    pub varies: bool,
    pub must_be_inactive: bool,
}

/// One member of a parameter or of the result.
pub(super) struct Slot {
    pub kind: Kind,
    /// As a formula would write it: `x`, `p.1` or `ret`.
    pub name: String,
    /// Its parameter, or the rule's name for the result.
    declared: Ident,
    pub marker: Option<Ident>,
    pub is_input: bool,
    pub is_output: bool,
    /// Whether its derivative is written anywhere in the rule.
    pub is_mentioned: bool,
}

/// What the body says, before the missing mode is derived.
#[derive(Default)]
struct Given {
    forward: Option<Results>,
    reverse: Option<Results>,
    /// The slots on the left of the statements, whether or not the right had mistakes.
    assigned: HashSet<(Mode, usize)>,
}

/// The type of the result: as declared, or else what the rule's form suggests.
pub(super) fn result_shape(rule: &Rule) -> syn::Result<Shape> {
    if let Some(ty) = &rule.head.result {
        let shape = Shape::parse(ty)?;
        return match shape.reference {
            Reference::None => Ok(shape),
            _ => Err(syn::Error::new_spanned(ty, "a function with a rule cannot return a pointer")),
        };
    }
    let shapes = || rule.head.parameters.iter().filter_map(|parameter| Shape::parse(parameter.ty.as_ref()?).ok());
    let writes = shapes().any(|shape| shape.reference == Reference::Mutable);
    let is_complex = shapes().any(|shape| shape.members.iter().any(|member| member.kind == Kind::Complex));
    Ok(match split_body(&rule.body) {
        (_, None) if writes => Shape::unit(),
        _ => Shape::of(if is_complex { Kind::Complex } else { Kind::Real }),
    })
}

/// The statements, and the differential of the result.
fn split_body(body: &Expr) -> (&[Stmt], Option<&Expr>) {
    match body {
        Expr::Block(block) => match &block.block.stmts[..] {
            [statements @ .., Stmt::Expr(tail, None)] if assignment(tail).is_none() => (statements, Some(tail)),
            statements => (statements, None),
        },
        _ => (&[], Some(body)),
    }
}

/// The two sides of `d(x) = ..` or `adj(x) += ..`.
fn assignment(expression: &Expr) -> Option<(Mode, &Expr, &Expr)> {
    match expression {
        Expr::Assign(assign) => Some((Mode::Forward, &assign.left, &assign.right)),
        Expr::Binary(sum) if matches!(sum.op, BinOp::AddAssign(_)) => Some((Mode::Reverse, &sum.left, &sum.right)),
        _ => None,
    }
}

pub(super) fn check<'a>(rule: &'a Rule, library: &'a Library<'a>, errors: &'a mut Errors) -> Option<CheckedRule> {
    let before = errors.len();
    let mut checker = Checker::new(library, errors);
    checker.rule = Some(rule);
    let shapes: Vec<_> = rule.head.parameters.iter().map(|parameter| checker.shape(parameter.ty.as_ref())).collect();
    for (parameter, shape) in rule.head.parameters.iter().zip(&shapes) {
        checker.declare(&parameter.name, shape.as_ref(), parameter.marker.clone(), false);
    }
    let result = checker.errors.take(result_shape(rule));
    let first_result = checker.slots.len();
    checker.declare(&rule.head.name, result.as_ref(), None, true);
    checker.check_precision_is_known(rule, &shapes, result.as_ref());

    let given = checker.body(rule, result.as_ref(), first_result);
    let is_sound = checker.errors.len() == before && !checker.lost_track;
    let kinds: Vec<_> = checker.slots.iter().map(|slot| slot.kind).collect();
    let graph = &mut checker.formula.graph;
    let mut complete = |own: &Option<Results>, other: &Option<Results>, mode: Mode| {
        own.clone().unwrap_or_else(|| transpose(graph, &other.clone().unwrap_or_default(), mode.opposite(), &kinds))
    };
    let forward = complete(&given.forward, &given.reverse, Mode::Forward);
    let reverse = complete(&given.reverse, &given.forward, Mode::Reverse);
    let parameters = checker.check_completeness(rule, &given, [&forward, &reverse], &shapes, is_sound);
    let Checker { formula, refusals, errors, lost_track, .. } = checker;
    let result = result.filter(|_| errors.len() == before && !lost_track)?.members;
    Some(CheckedRule { formula, parameters, result, forward, reverse, refusals })
}

impl Checker<'_> {
    fn declare(&mut self, declared: &Ident, shape: Option<&Shape>, marker: Option<Ident>, is_result: bool) {
        let name = if is_result { "ret".to_owned() } else { name_of(declared) };
        if name == "ret" && !is_result {
            self.errors.at(declared, "`ret` stands for the result; give the parameter another name");
        }
        let Some(shape) = shape else {
            self.lost_track = true;
            return self.scope.push((name, None));
        };
        if shape.members.iter().any(|member| member.kind.is_condition()) {
            self.errors.at(declared, "a function passes a `bool` as an integer; declare it `Int`");
        }
        if shape.members.is_empty() && !is_result {
            self.errors.at(declared, "a parameter cannot be empty");
        }
        if let Some(marker) = marker.as_ref().filter(|_| !shape.members.iter().any(|member| member.kind.is_float())) {
            self.errors.at(marker, format!("`{name}` never has a derivative, so it needs no marker"));
        }
        let mut members = Vec::new();
        for (index, member) in shape.members.iter().enumerate() {
            let slot = self.slots.len();
            members.push(self.node(if is_result { Op::Output(slot) } else { Op::Input(slot) }, &[], member.kind));
            self.slots.push(Slot {
                kind: member.kind,
                name: if shape.is_aggregate { format!("{name}.{index}") } else { name.clone() },
                declared: declared.clone(),
                marker: marker.clone(),
                is_input: !is_result,
                is_output: is_result || shape.reference == Reference::Mutable,
                is_mentioned: false,
            });
        }
        self.scope.push((name, Some(if shape.is_aggregate { Value::Many(members) } else { Value::One(members[0]) })));
    }

    /// LLVM's pointers have no type, so only a float that is passed by value shows the precision.
    fn check_precision_is_known(&mut self, rule: &Rule, shapes: &[Option<Shape>], result: Option<&Shape>) {
        let is_open =
            |shape: &Shape| shape.members.iter().any(|member| member.kind.is_float() && member.bits.is_none());
        let shows =
            |shape: Option<&Shape>| shape.is_none_or(|shape| shape.reference == Reference::None && is_open(shape));
        if shapes.iter().map(Option::as_ref).chain([result]).any(shows) {
            return;
        }
        for (parameter, _) in rule.head.parameters.iter().zip(shapes).filter(|(_, it)| it.as_ref().is_some_and(is_open))
        {
            let message = "no float is passed by value, so a call does not show which precision this points to; \
                           write `f32` or `f64` for `Real`, and `Complex<f32>` or `Complex<f64>` for `Complex`";
            self.errors.at(&parameter.ty, message);
        }
    }

    fn body(&mut self, rule: &Rule, result: Option<&Shape>, first_result: usize) -> Given {
        let mut given = Given::default();
        let (statements, tail) = split_body(&rule.body);
        for statement in statements {
            match statement {
                Stmt::Expr(expression, _) if let Some((mode, target, value)) = assignment(expression) => {
                    let (slots, value) = (self.target(mode, target), (self.expression(value), value));
                    self.lost_track |= slots.is_none();
                    self.assign(&mut given, mode, slots, value, target);
                }
                _ => self.statement(statement),
            }
        }
        if let Some(tail) = tail {
            let value = self.expression(tail);
            if result.is_some_and(|result| result.members.is_empty()) && matches!(value, Some(Value::One(_))) {
                self.errors
                    .at(tail, "the function returns nothing; if this is its result's differential, add `-> Real`");
            } else {
                let slots = result.map(|_| (first_result..self.slots.len()).collect());
                self.assign(&mut given, Mode::Forward, slots, (value, tail), tail);
            }
        }
        given
    }

    /// The slots on the left of an assignment.
    fn target(&mut self, mode: Mode, target: &Expr) -> Option<Vec<usize>> {
        let wanted = if mode == Mode::Forward { "d" } else { "adj" };
        let argument = match target {
            Expr::Call(call) if call.args.len() == 1 && call.func.to_token_stream().to_string() == wanted => {
                &call.args[0]
            }
            _ => return self.fail(target, "a statement is `let x = ..`, `d(output) = ..` or `adj(input) += ..`"),
        };
        let slots = self.slots_of(argument, wanted)?;
        for &index in &slots {
            let Slot { name, is_input, is_output, marker, .. } = &self.slots[index];
            let message = match (mode, marker) {
                (Mode::Forward, _) if !is_output => format!("the function does not write `{name}`; declare it `&mut`"),
                (Mode::Reverse, _) if !is_input => {
                    "`adj(ret)` is given; add to the adjoints of the arguments".to_owned()
                }
                (Mode::Reverse, Some(marker)) => format!("`{name}` is declared `#[{marker}]`, so it has no adjoint"),
                _ => continue,
            };
            return self.fail(argument, message);
        }
        Some(slots)
    }

    fn assign(
        &mut self,
        given: &mut Given,
        mode: Mode,
        slots: Option<Vec<usize>>,
        (value, written): (Option<Value>, &Expr),
        target: &Expr,
    ) {
        let results = if mode == Mode::Forward { &mut given.forward } else { &mut given.reverse };
        let results = results.get_or_insert_default();
        let Some(slots) = slots else { return };
        for &slot in &slots {
            if !given.assigned.insert((mode, slot)) && mode == Mode::Forward {
                return self.errors.at(target, format!("`d({})` is given twice", self.slots[slot].name));
            }
            self.slots[slot].is_mentioned |= mode == Mode::Reverse;
        }
        let members = match value {
            None | Some(Value::Never) => return,
            Some(Value::One(zero)) if self.formula.graph[zero].degree == Degree::Zero => vec![zero; slots.len()],
            Some(Value::One(id)) => vec![id],
            Some(Value::Many(members)) => members,
        };
        if members.len() != slots.len() {
            let message =
                format!("expected {} differentials, one for each member, but found {}", slots.len(), members.len());
            return self.errors.at(written, message);
        }
        for (position, (slot, member)) in slots.into_iter().zip(members).enumerate() {
            let written = if let Expr::Tuple(tuple) = written { &tuple.elems[position] } else { written };
            let Some(member) = self.check_derivative(mode, slot, member, written) else { continue };
            match results.iter_mut().find(|(earlier, _)| *earlier == slot) {
                Some((_, sum)) => *sum = self.node(Op::Add, &[*sum, member], self.slots[slot].kind),
                None => results.push((slot, member)),
            }
        }
    }

    /// The value as the derivative of a slot.
    fn check_derivative(&mut self, mode: Mode, slot: usize, value: Id, written: &Expr) -> Option<Id> {
        let (Slot { kind, name, .. }, found) = (&self.slots[slot], self.kind(value));
        let example = if mode == Mode::Forward { "`d(x)`" } else { "`adj(ret)`" };
        let message = match self.formula.graph[value].degree {
            Degree::Zero => return Some(value),
            _ if !kind.is_float() => format!("`{name}` is {kind} and has no differential; write `0` here"),
            Degree::Constant => {
                self.lost_track = true;
                format!(
                    "this has no {} in it, but must be linear in it; multiply the slope by {example}",
                    mode.notation()
                )
            }
            Degree::Linear(other) if other != mode => {
                format!("this must be linear in {}, but it uses {}", mode.notation(), other.notation())
            }
            Degree::Linear(_) if found.fits(*kind) => return Some(self.formula.graph.widen(value, *kind)),
            Degree::Linear(_) => {
                let way_out = if found == Kind::Complex { "re(..)" } else { "lane_sum(..)" };
                format!("`{name}` is {kind}, but this is {found}; use `{way_out}`, or correct the signature")
            }
        };
        self.fail(written, message)
    }

    /// Whether the condition is `active(slot)`, or that or something else.
    fn holds_if_active(&self, condition: Id, slot: usize) -> bool {
        let mut pending = BTreeSet::from([condition]);
        while let Some(id) = pending.pop_last() {
            match &self.formula.graph[id].op {
                Op::Active(found) if *found == slot => return true,
                Op::Method("or") => pending.extend(&self.formula.graph[id].inputs),
                _ => {}
            }
        }
        false
    }

    /// Reports outputs without a derivative and inputs whose derivative is dropped without a word.
    fn check_completeness(
        &mut self,
        rule: &Rule,
        given: &Given,
        [forward, reverse]: [&Results; 2],
        shapes: &[Option<Shape>],
        is_sound: bool,
    ) -> Vec<CheckedParameter> {
        let graph = &self.formula.graph;
        let conditions = self.refusals.iter().filter_map(|(condition, _)| *condition);
        let roots = forward.iter().chain(reverse).map(|&(_, root)| root).chain(conditions);
        let used: HashSet<_> = graph.reachable(roots).into_iter().map(|id| graph[id].op.clone()).collect();
        let refuses_all = self.refusals.iter().any(|(condition, _)| condition.is_none());
        let is_zero = is_sound && !self.slots.iter().any(|slot| slot.is_mentioned) && self.refusals.is_empty();
        let is_read = |slot: usize| used.contains(&Op::Input(slot)) || used.contains(&Op::Given(Mode::Forward, slot));

        for (index, slot) in self.slots.iter().enumerate().filter(|(_, slot)| slot.kind.is_float()) {
            let Slot { name, declared, .. } = slot;
            if self.lost_track || refuses_all {
                break;
            }
            let has_tangent = given.assigned.contains(&(Mode::Forward, index));
            let has_seed = !is_sound || used.contains(&Op::Given(Mode::Reverse, index));
            if slot.is_output && !has_tangent && (given.forward.is_some() || given.reverse.is_none() || !has_seed) {
                let message = match slot.is_input {
                    true => format!("the function writes `{name}`, but the rule has no `d({name}) = ..;` for it"),
                    false => {
                        "the rule does not give its result's differential; end the block with it, without `;`".into()
                    }
                };
                self.errors.at(declared, message);
                continue;
            }
            let has_adjoint = given.reverse.is_none() || given.assigned.contains(&(Mode::Reverse, index));
            let is_used = if is_sound { used.contains(&Op::Given(Mode::Forward, index)) } else { slot.is_mentioned };
            let needs_use = slot.is_input && slot.marker.is_none() && (!slot.is_output || is_read(index)) && !is_zero;
            let is_refused =
                self.refusals.iter().any(|(when, _)| when.is_some_and(|id| self.holds_if_active(id, index)));
            if needs_use && !is_refused && !(is_used && has_adjoint) {
                let missing = if has_adjoint {
                    format!("`d({name})` is never used")
                } else {
                    format!("`adj({name})` gets nothing")
                };
                let way_out = match slot.is_output {
                    true => format!("for what the function has written there, write `new({name})`"),
                    false if declared != name => format!("if that is right, add the term `0 * d({name})`"),
                    false => format!(
                        "if that is right, declare `#[zero] {name}`; to refuse it instead, `#[inactive] {name}`"
                    ),
                };
                self.errors.at(declared, format!("{missing}, so the derivative by `{name}` would be zero; {way_out}"));
            }
        }

        let mut next_slot = 0;
        let mut parameters = Vec::new();
        let mut inactive = Vec::new();
        for (parameter, shape) in rule.head.parameters.iter().zip(shapes) {
            let Some(shape) = shape.clone() else { continue };
            let slots = next_slot..next_slot + shape.members.len();
            next_slot = slots.end;
            let must_be_inactive = parameter.marker.as_ref().is_some_and(|marker| marker == "inactive");
            inactive.extend(slots.clone().filter(|&slot| must_be_inactive && self.slots[slot].kind.is_float()));
            parameters.push(CheckedParameter {
                name: name_of(&parameter.name),
                shape,
                is_read: refuses_all || must_be_inactive || slots.clone().any(is_read),
                varies: must_be_inactive || parameter.marker.is_none() && !is_zero,
                must_be_inactive,
            });
        }
        for slot in inactive {
            let condition = self.node(Op::Active(slot), &[], Kind::Condition);
            let (argument, function) = (&self.slots[slot].declared, &rule.head.name);
            let message = format!(
                "its argument `{argument}` is active, but the rule for `{function}` has no derivative by it; \
                                   make the argument constant, or add a rule that overrides this one"
            );
            self.refusals.push((Some(condition), message));
        }
        parameters
    }
}
