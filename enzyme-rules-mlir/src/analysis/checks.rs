//! Finds all that cannot be differentiated, before anything is emitted.

use enzyme_ir::shared::{error, reached};
use enzyme_rules::{Diagnostic, Error, Mode, Problem};

use super::Analysis;
use super::flows::{Flows, touched};
use crate::Role;
use crate::ir::{Builder, Kind, Op, Value};
use crate::prepare::Program;
use crate::request::Request;
use crate::transform::elementwise;

pub fn run(
    builder: &Builder,
    program: &Program,
    request: &Request,
    analysis: &Analysis,
    flows: &Flows,
) -> Result<(), Error> {
    let mut onward = vec![Vec::new(); builder.value_count()];
    for &(from, to) in &flows.aliases {
        onward[from].push(to);
        // What is stored through one view of a container can be loaded through any other.
        onward[to].extend(holds_memrefs(builder, Value(from)).then_some(from));
    }
    let parameters = program.functions[0].body.arguments.iter().zip(&request.arguments);
    let (given, constant): (Vec<_>, Vec<_>) = parameters.partition(|(_, activity)| activity.varies());
    let containers = given.iter().map(|&(&it, _)| it).filter(|&it| holds_memrefs(builder, it));
    let lent: Vec<_> = constant.iter().map(|&(&it, _)| it).filter(|&it| analysis.is_active(it)).collect();
    let mut checker = Checker {
        builder,
        analysis,
        flows,
        mode: request.mode,
        with_lent_shadow: reached(&onward, lent.iter().map(|value| value.0)),
        of_caller: reached(&onward, containers.map(|value| value.0)),
        found: Vec::new(),
    };
    program.functions.iter().flat_map(|function| &function.body.ops).for_each(|op| checker.op(op));

    let top = &program.functions[0];
    let returned = top.results.iter().zip(&request.results).filter(|(_, activity)| activity.varies());
    if returned.into_iter().any(|(result, _)| checker.with_lent_shadow[result.0]) {
        checker.const_argument(top.body.terminator(), "returns");
    }
    if lent.iter().any(|&value| holds_memrefs(builder, value)) {
        checker.const_argument(top.body.terminator(), "moves active values through the memrefs in");
    }
    error(checker.found).map_or(Ok(()), Err)
}

fn holds_memrefs(builder: &Builder, value: Value) -> bool {
    builder.ty(value).element().is_memref()
}

struct Checker<'a> {
    builder: &'a Builder,
    analysis: &'a Analysis,
    flows: &'a Flows,
    mode: Mode,
    /// The memrefs that may come from a constant argument, whose shadow lasts only as long as the derivative runs.
    with_lent_shadow: Vec<bool>,
    /// The memrefs that may come from an argument that holds memrefs.
    of_caller: Vec<bool>,
    found: Vec<Diagnostic>,
}

impl Checker<'_> {
    fn report(&mut self, op: &Op, problem: Problem, message: String, help: impl Into<String>) {
        let diagnostic = op.location.advise(problem, message, help);
        self.found.extend((!self.found.contains(&diagnostic)).then_some(diagnostic));
    }

    fn const_argument(&mut self, op: &Op, verb: &str) {
        let message = format!("the function {verb} an `enzyme_const` argument that needs a shadow");
        self.report(op, Problem::Unsupported, message, "pass that argument as `enzyme_dup`");
    }

    fn no_derivative(&mut self, op: &Op, situation: &str) {
        let (title, symbol) = (op.title(), elementwise::symbol(op));
        let help = match title.as_str() {
            name if name.starts_with("linalg.") || name == "scf.forall" => "bufferise the function first".to_owned(),
            "scf.parallel" => "write the reduction as an `scf.for`".to_owned(),
            _ => format!(
                "add a rule with `symbol = \"{symbol}\"`, or declare its role, as in \
                 `.with(\"{title}\", Role::Inactive)`"
            ),
        };
        self.report(op, Problem::NoDerivative, format!("`{title}` has no derivative, but {situation}"), help);
    }

    fn op(&mut self, op: &Op) {
        if op.is_structured() {
            return op.blocks().flat_map(|block| &block.ops).for_each(|inner| self.op(inner));
        }
        let (builder, analysis) = (self.builder, self.analysis);
        let is_plain = |value: Value| builder.ty(value).is_number() || builder.ty(value).is_memref();
        let active = |values: &[Value]| values.iter().copied().filter(|&it| analysis.is_active(it)).collect::<Vec<_>>();
        let (inputs, outputs) = (active(&op.operands), active(&op.results));
        let is_reverse = self.mode == Mode::Reverse;
        match op.kind {
            Kind::Unknown | Kind::Unfit(_) => self.unknown(op),
            Kind::Call(_) => {}
            Kind::Is(Role::Store { .. } | Role::Copy) if !analysis.is_active(op.operands[1]) => {}
            Kind::Is(Role::Store { .. } | Role::Copy) if holds_memrefs(builder, op.operands[1]) => {
                let is_short_lived = is_reverse || self.with_lent_shadow[op.operands[0].0];
                if is_short_lived && self.of_caller[op.operands[1].0] {
                    let message = "a memref is stored in the caller's memory, which would outlive its shadow";
                    self.report(op, Problem::Unsupported, message.to_owned(), "let the caller allocate and store it");
                }
            }
            Kind::Is(Role::Copy)
                if is_reverse
                    && analysis.is_active(op.operands[0])
                    && !builder.ty(op.operands[0]).element().is_number() =>
            {
                let message = "active floats are copied as integers".to_owned();
                self.report(op, Problem::UnknownType, message, "copy them through a view of their own type");
            }
            Kind::Is(Role::Free) if !is_reverse && self.with_lent_shadow[op.operands[0].0] => {
                self.const_argument(op, "frees");
            }
            _ if outputs.is_empty() => {}
            Kind::Is(Role::Inactive | Role::Constant) => {
                let message = format!("`{}` gives memory that needs a shadow", op.title());
                self.report(op, Problem::NoDerivative, message, "declare it a `Role::Allocate` or a `Role::View`");
            }
            // Only the first operation of a chain on the bits of a float is reported.
            _ if !inputs.iter().all(|&input| is_plain(input)) => {}
            Kind::Is(Role::Bits) => self.no_derivative(op, "an active value passes through it"),
            _ if let Some(&odd) = outputs.iter().find(|&&output| !is_plain(output)) => {
                let message =
                    format!("`{}` gives active data as a `{}`, which has no derivative", op.title(), builder.ty(odd));
                self.report(op, Problem::UnknownType, message, "keep floats and integers in separate memory");
            }
            Kind::Is(Role::Splat)
                if is_reverse && builder.ty(op.operands[0]) != builder.ty(op.results[0]).element() =>
            {
                let message = format!("in reverse mode, `{}` can only spread a scalar", op.title());
                self.report(op, Problem::Unsupported, message, "build the result with `vector.insert`");
            }
            _ => {}
        }
    }

    /// It may keep what it is given where no analysis sees it, so whether its results matter does not count.
    fn unknown(&mut self, op: &Op) {
        if touched(op).into_iter().any(|value| self.analysis.is_varied(value)) {
            return match op.kind {
                Kind::Unfit(rule) if let Err(error) = elementwise::effects(self.builder, rule, op) => {
                    self.report(op, Problem::InvalidRule, error.to_string(), "override the rule, or declare a role");
                }
                _ => self.no_derivative(op, "is given an active value"),
            };
        }
        let mut calls = false;
        op.walk(&mut |inner| calls |= inner.name.ends_with(".call") || inner.name.ends_with(".call_indirect"));
        let is_hidden = |name: &str| {
            let visibility = self.builder.symbols.get(name).and_then(|it| it.attribute("sym_visibility")?.as_name());
            op.name == "func.call" && visibility.is_some_and(|visibility| visibility == "private")
        };
        let exposed = self.flows.globals.iter().filter(|&(name, &it)| self.analysis.is_varied(it) && !is_hidden(name));
        if let Some(name) = exposed.map(|(name, _)| name).min().filter(|_| calls) {
            self.no_derivative(op, &format!("may use the active values in the global `@{name}`"));
        }
    }
}
