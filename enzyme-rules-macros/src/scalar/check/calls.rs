//! Calls: `d(..)` and its kin, helpers, the C library, other rules' functions and external symbols.

use syn::{Expr, ExprCall, ExprLit, Ident, Lit, Path};

use super::expressions::Operand;
use super::rule::{Slot, result_shape};
use super::{Callee, Checker, Claims, Value, name_of};
use crate::common::did_you_mean;
use crate::scalar::builtins::{SPECIAL, function_names, has_complex_form, math_functions};
use crate::scalar::graph::{Id, Kind, Mode, Op};
use crate::scalar::parse::{Function, Head, Rule};
use crate::scalar::signature::{Member, Reference, Shape};

/// A declaration in an `extern` block. With `Real` or `Complex` in it, it is a family, as `sin` is.
pub(super) fn external(head: &Head) -> syn::Result<Callee> {
    let Some(result) = &head.result else {
        return Err(syn::Error::new_spanned(&head.name, "a function that a formula calls needs a result type"));
    };
    let mut callee = callee(head, &Shape::parse(result)?)?;
    let is_open = |member: Member| member.kind.is_float() && member.bits.is_none();
    callee.is_family = is_open(callee.result) || callee.parameters.iter().any(|&(member, _)| is_open(member));
    Ok(callee)
}

fn callee(head: &Head, result: &Shape) -> syn::Result<Callee> {
    let number = |shape: &Shape| {
        let is_plain = |member: &Member| matches!(member.kind, Kind::Real | Kind::Complex | Kind::Int);
        shape.single().filter(|member| is_plain(member) && shape.reference != Reference::Mutable).ok_or_else(|| {
            let message = "a function that a formula calls takes single numbers, by value or by `&`, and returns one";
            syn::Error::new_spanned(&head.name, message)
        })
    };
    let parameters = head.parameters.iter().map(|parameter| {
        let shape = parameter.ty.as_ref().map_or_else(|| Ok(Shape::of(Kind::Real)), Shape::parse)?;
        Ok((number(&shape)?, shape.reference == Reference::Shared))
    });
    let parameters = parameters.collect::<syn::Result<_>>()?;
    if result.reference != Reference::None {
        return Err(syn::Error::new_spanned(&head.result, "a function that a formula calls cannot return a pointer"));
    }
    let (name, result) = (name_of(&head.name), number(result)?);
    Ok(Callee { name, is_family: false, is_self: false, is_math: false, parameters, result })
}

impl Checker<'_> {
    pub(super) fn call(&mut self, call: &ExprCall) -> Option<Value> {
        let Expr::Path(path) = &*call.func else {
            self.lost_track = true;
            return self.fail(&call.func, "only a named function can be called; is a `*` missing after this?");
        };
        let Some(written) = path.path.get_ident() else { return self.foreign_helper(&path.path, call).map(Value::One) };
        let (name, library) = (name_of(written), self.library);
        if library.faulty.contains(&name) {
            self.lost_track = true;
            self.all(&call.args);
            return None;
        }
        if let Some(function) = library.functions().find(|function| name_of(&function.head.name) == name) {
            return match &function.body {
                Some(_) => self.helper(function, call),
                None => self.call_symbol(external(&function.head).ok()?, call).map(Value::One),
            };
        }
        if SPECIAL.split_whitespace().any(|special| special == name) {
            return self.special(&name, written, call);
        }
        let as_complex = |known: &str| name.strip_prefix('c') == Some(known) && has_complex_form(known);
        if let Some((known, parameters)) = math_functions().find(|&(known, _)| known == name || as_complex(known)) {
            return self.math(known, parameters, known != name, call).map(Value::One);
        }
        if let Some(rule) = library.items.rules.iter().find(|rule| name_of(&rule.head.name) == name) {
            return self.sibling(rule, call).map(Value::One);
        }
        self.all(&call.args);
        let declared =
            library.functions().map(|function| &function.head).chain(library.items.rules.iter().map(|it| &it.head));
        let names = function_names().map(String::from).chain(declared.map(|head| name_of(&head.name)));
        let hint = match did_you_mean(&name, names) {
            _ if name == "ln" => "; the natural logarithm is `log`".to_owned(),
            hint if hint.is_empty() => {
                format!("; to call a C function, declare it: `extern {{ fn {name}(x: f64) -> f64; }}`")
            }
            hint => hint,
        };
        self.lost_track |= name.eq_ignore_ascii_case("d");
        self.fail(written, format!("unknown function `{name}`{hint}"))
    }

    fn check_arity(&mut self, call: &ExprCall, expected: usize) -> Option<()> {
        let found = call.args.len();
        let name = quote::ToTokens::to_token_stream(&call.func);
        let plural = if expected == 1 { "" } else { "s" };
        if found == expected {
            Some(())
        } else {
            self.fail(call, format!("`{name}` takes {expected} argument{plural}, not {found}"))
        }
    }

    fn arguments<'e>(&mut self, call: &'e ExprCall, expected: usize) -> Option<Vec<Operand<'e>>> {
        let values = self.all(&call.args);
        self.check_arity(call, expected)?;
        Some(values?.into_iter().zip(&call.args).collect())
    }

    /// Whether the argument can be passed as `wanted`. A real function works on each lane of a vector.
    fn passes(&mut self, (id, written): Operand, wanted: Kind) -> Option<()> {
        let found = self.kind(id);
        match (found, wanted) {
            (Kind::Lanes, Kind::Real) | (Kind::LaneCondition, Kind::Condition) => Some(()),
            _ if found.fits(wanted) => Some(()),
            _ => self.fail(written, format!("expected {wanted}, but this is {found}")),
        }
    }

    /// Checks the arguments of a function that is not linear, and gives the kind of its result.
    fn pass_all(&mut self, name: &str, arguments: &[Operand], parameters: &[Kind], result: Kind) -> Option<Kind> {
        let passed: Vec<_> = arguments.iter().zip(parameters).map(|(&it, &wanted)| self.passes(it, wanted)).collect();
        self.no_derivatives(arguments, &format!("a call of `{name}`"))?;
        passed.into_iter().collect::<Option<()>>()?;
        match arguments.iter().find(|&&(id, _)| self.kind(id) == Kind::Lanes) {
            Some(&(_, written)) if result != Kind::Real => self.fail(written, format!("`{name}` cannot take `Lanes`")),
            Some(_) => Some(Kind::Lanes),
            None => Some(result),
        }
    }

    fn math(&mut self, name: &'static str, parameters: &[Kind], is_complex: bool, call: &ExprCall) -> Option<Id> {
        let arguments = self.arguments(call, parameters.len())?;
        if is_complex || has_complex_form(name) && arguments.iter().any(|&(id, _)| self.kind(id) == Kind::Complex) {
            let member = Member { kind: Kind::Complex, bits: None };
            let (name, parameters) = (format!("c{name}"), vec![(member, false); parameters.len()]);
            let callee = Callee { name, is_family: true, is_self: false, is_math: true, parameters, result: member };
            return self.apply(callee, &arguments);
        }
        let kind = self.pass_all(name, &arguments, parameters, Kind::Real)?;
        Some(self.node(Op::Math(name), &ids(&arguments), kind))
    }

    fn sibling(&mut self, rule: &Rule, call: &ExprCall) -> Option<Id> {
        let Claims { families, symbols } = Claims::of(rule);
        let name =
            families.first().or(symbols.first()).map(syn::LitStr::value).filter(|name| !name.starts_with("llvm."));
        let (Some(name), Ok(callee)) = (name, result_shape(rule).and_then(|result| callee(&rule.head, &result))) else {
            self.lost_track = true;
            return self
                .fail(&call.func, "a formula can call only C functions that take single numbers and return one");
        };
        let is_self = self.rule.is_some_and(|own| std::ptr::eq(own, rule));
        self.call_symbol(Callee { name, is_family: !families.is_empty(), is_self, ..callee }, call)
    }

    fn call_symbol(&mut self, callee: Callee, call: &ExprCall) -> Option<Id> {
        let arguments = self.arguments(call, callee.parameters.len())?;
        self.apply(callee, &arguments)
    }

    fn apply(&mut self, callee: Callee, arguments: &[Operand]) -> Option<Id> {
        let parameters: Vec<_> = callee.parameters.iter().map(|(member, _)| member.kind).collect();
        let kind = self.pass_all(&callee.name, arguments, &parameters, callee.result.kind)?;
        let callees = &mut self.formula.callees;
        let index = callees.iter().position(|known| *known == callee).unwrap_or_else(|| {
            callees.push(callee);
            callees.len() - 1
        });
        Some(self.node(Op::Call(index), &ids(arguments), kind))
    }

    /// A helper of another invocation, which only rustc can see. Its result is as wide as its widest argument.
    fn foreign_helper(&mut self, path: &Path, call: &ExprCall) -> Option<Id> {
        let arguments = self.arguments(call, call.args.len())?;
        self.no_derivatives(&arguments, "a call of another module's helper")?;
        let kind = self.numbers(&arguments)?.join(Kind::Real)?;
        let text = |path: &Path| quote::ToTokens::to_token_stream(path).to_string();
        let helpers = &mut self.formula.helpers;
        let index = helpers.iter().position(|known| text(known) == text(path)).unwrap_or_else(|| {
            helpers.push(path.clone());
            helpers.len() - 1
        });
        Some(self.node(Op::Helper(index), &ids(&arguments), kind))
    }

    fn helper(&mut self, function: &Function, call: &ExprCall) -> Option<Value> {
        let (head, name) = (&function.head, name_of(&function.head.name));
        let arguments = self.arguments(call, head.parameters.len())?;
        if self.callers.contains(&name) {
            return self.fail(&call.func, format!("`{name}` calls itself, but a helper cannot be recursive"));
        }
        for (&argument, parameter) in arguments.iter().zip(&head.parameters) {
            if let Some(ty) = &parameter.ty {
                self.passes(argument, Shape::parse(ty).ok()?.single()?.kind)?;
            }
        }
        // A helper that has not been checked yet reports its own mistakes when its turn comes.
        let outer = std::mem::take(self.errors);
        let value = self.expand_helper(function, arguments.iter().map(|&(id, _)| Some(id)).collect());
        let inner = std::mem::replace(self.errors, outer);
        match inner.first_message() {
            Some(message) => self.fail(call, format!("in this call of `{name}`: {message}")),
            None => value,
        }
    }

    pub(super) fn expand_helper(&mut self, function: &Function, arguments: Vec<Option<Id>>) -> Option<Value> {
        let names = function.head.parameters.iter().map(|parameter| name_of(&parameter.name));
        let scope = names.zip(arguments.into_iter().map(|argument| argument.map(Value::One))).collect();
        let (scope, rule) = (std::mem::replace(&mut self.scope, scope), self.rule.take());
        self.callers.push(name_of(&function.head.name));
        let value = function.body.as_ref().and_then(|body| self.expression(body));
        self.callers.pop();
        (self.scope, self.rule) = (scope, rule);

        let Some(ty) = &function.head.result else { return value };
        let declared = self.shape(Some(ty))?.members;
        let found = match value.as_ref()? {
            Value::One(id) => std::slice::from_ref(id),
            Value::Many(members) => members,
            Value::Never => return value,
        };
        let fits = |(&id, member): (&Id, &Member)| self.kind(id).fits(member.kind) || self.kind(id) == Kind::Lanes;
        if found.len() == declared.len() && found.iter().zip(&declared).all(fits) {
            return value;
        }
        self.fail(ty, "the helper's value does not have this type")
    }

    fn special(&mut self, name: &str, written: &Ident, call: &ExprCall) -> Option<Value> {
        if !matches!(name, "d" | "adj" | "new" | "active" | "no_derivative") {
            let arguments =
                self.arguments(call, if matches!(name, "complex" | "ldexp" | "min" | "max") { 2 } else { 1 })?;
            return self.operation(name, &arguments).map(Value::One);
        }
        let is_allowed = match self.rule {
            Some(_) => self.check_arity(call, 1),
            None => {
                self.fail(written, format!("a helper cannot use `{name}(..)`; let the rule pass it as an argument"))
            }
        };
        self.lost_track |= is_allowed.is_none();
        is_allowed?;
        let argument = &call.args[0];
        if name == "no_derivative" {
            let message = match argument {
                Expr::Lit(ExprLit { lit: Lit::Str(message), .. }) => Some(message.value()),
                _ => self.fail(argument, "expected a string that says why there is none"),
            };
            self.refusals.push((self.path, message.unwrap_or_default()));
            return Some(Value::Never);
        }
        let slots = self.slots_of(argument, name);
        self.lost_track |= slots.is_none();
        let slots = slots?;
        let has_floats = slots.iter().any(|&slot| self.slots[slot].kind.is_float());
        let members: Option<Vec<_>> =
            slots.into_iter().map(|slot| self.about(name, slot, has_floats, argument)).collect();
        Some(match members? {
            members if name == "active" => {
                Value::One(members.into_iter().reduce(|any, next| self.formula.graph.logic("or", any, next))?)
            }
            members if members.len() == 1 => Value::One(members[0]),
            members => Value::Many(members),
        })
    }

    /// The slots that an expression stands for, which must be an argument, the result or a member of them.
    pub(super) fn slots_of(&mut self, expression: &Expr, function: &str) -> Option<Vec<usize>> {
        let members = match self.expression(expression)? {
            Value::One(id) => vec![id],
            Value::Many(members) => members,
            Value::Never => Vec::new(),
        };
        let slot = |id: Id| match self.formula.graph[id].op {
            Op::Input(slot) => Some(slot),
            Op::Output(slot) if function != "d" || !self.slots[slot].is_input => Some(slot),
            _ => None,
        };
        let slots: Option<Vec<_>> = members.into_iter().map(slot).collect();
        slots.filter(|slots| !slots.is_empty()).or_else(|| {
            self.fail(expression, format!("`{function}` takes a parameter or one of its members, not a computed value"))
        })
    }

    /// `d`, `adj`, `new` or `active` of one slot.
    fn about(&mut self, function: &str, slot: usize, has_floats: bool, written: &Expr) -> Option<Id> {
        let &Slot { kind, is_input, is_output, ref name, ref marker, .. } = &self.slots[slot];
        let message = match (function, marker) {
            ("new", _) if is_output => return Some(self.node(Op::Output(slot), &[], kind)),
            ("new", _) => format!("the function does not change `{name}`; write `{name}`, or declare it `&mut`"),
            _ if !has_floats => format!("`{name}` is {kind} and has no derivative"),
            ("active", _) => return Some(self.node(Op::Active(slot), &[], Kind::Condition)),
            _ if !kind.is_float() => return Some(self.formula.graph.zero()),
            ("adj", _) if is_output => return Some(self.node(Op::Given(Mode::Reverse, slot), &[], kind)),
            ("adj", _) => format!("`adj({name})` is what the rule computes; only the adjoints of outputs can be read"),
            _ if !is_input => "`d(ret)` is what the rule computes, so it cannot be read".to_owned(),
            (_, Some(marker)) => format!("`{name}` is declared `#[{marker}]`, but its differential is used here"),
            _ => {
                self.slots[slot].is_mentioned = true;
                return Some(self.node(Op::Given(Mode::Forward, slot), &[], kind));
            }
        };
        self.fail(written, message)
    }

    /// The built-in functions that are not in the C library under that name, or that are linear.
    fn operation(&mut self, name: &str, arguments: &[Operand]) -> Option<Id> {
        let (first, inputs) = (arguments[0].0, ids(arguments));
        if name == "first_lane" {
            self.condition(arguments[0])?;
            return Some(self.node(Op::Method("first_lane"), &inputs, Kind::LaneCondition));
        }
        let kind = self.numbers(arguments)?.join(Kind::Real)?;
        Some(match name {
            "re" | "conj" if kind != Kind::Complex => first,
            "im" if kind != Kind::Complex => self.formula.graph.zero(),
            "re" => self.node(Op::Re, &inputs, Kind::Real),
            "im" => self.node(Op::Im, &inputs, Kind::Real),
            "conj" => self.formula.graph.conj(first),
            "complex" => {
                if let Some(&(id, written)) = arguments.iter().find(|&&(id, _)| !self.kind(id).fits(Kind::Real)) {
                    return self.fail(written, format!("expected a real number, but this is {}", self.kind(id)));
                }
                self.alike(arguments)?;
                self.node(Op::Complex, &inputs, Kind::Complex)
            }
            "ldexp" => {
                self.passes(arguments[1], Kind::Int)?;
                self.node(Op::Ldexp, &inputs, kind)
            }
            "lane_sum" => {
                self.passes(arguments[0], Kind::Lanes)?;
                let lanes = self.formula.graph.widen(first, Kind::Lanes);
                self.node(Op::LaneSum, &[lanes], Kind::Real)
            }
            "constant" => {
                self.no_derivatives(arguments, "a condition")?;
                self.node(Op::Method("constant"), &inputs, Kind::Condition)
            }
            "abs" | "arg" if kind == Kind::Complex || name == "arg" => {
                self.pass_all(name, arguments, &[Kind::Complex], Kind::Real)?;
                let parts = [Op::Im, Op::Re].map(|part| self.node(part, &inputs, Kind::Real));
                self.node(Op::Math(if name == "abs" { "hypot" } else { "atan2" }), &parts, Kind::Real)
            }
            _ => {
                let kind = self.pass_all(name, arguments, &[Kind::Real; 2], Kind::Real)?;
                match name {
                    "abs" => self.node(Op::Math("fabs"), &inputs, kind),
                    "min" => self.node(Op::Math("minnum"), &inputs, kind),
                    "max" => self.node(Op::Math("maxnum"), &inputs, kind),
                    _ => self.node(Op::Method("other_lanes_product"), &inputs, Kind::Lanes),
                }
            }
        })
    }
}

fn ids(operands: &[Operand]) -> Vec<Id> {
    operands.iter().map(|&(id, _)| id).collect()
}
