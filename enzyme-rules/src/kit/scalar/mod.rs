//! The check of a scalar rule.

mod abi;
mod compare;
mod differences;
#[doc(hidden)]
pub mod foreign;
mod form;
mod kernel;
mod program;

use std::ffi::OsString;
use std::sync::Arc;

use enzyme_ir::scalar::{Kind, Member, Passing};

use super::{Failure, Report};
use crate::rule::{Precision, Rule};
use crate::{JitOptions, Pattern};
use form::Form;

/// Checks a rule of [`patterns!`](crate::patterns) or [`call_pattern`](crate::call_pattern).
///
/// ```
/// use enzyme_rules::{kit::ScalarCheck, patterns};
///
/// patterns! { softplus(x) => d(x) / (1 + exp(-x)); }
///
/// extern "C" fn real_softplus(x: f64) -> f64 {
///     x.exp().ln_1p()
/// }
///
/// ScalarCheck::new(softplus).function("softplus", real_softplus as *const ()).run().unwrap();
/// ```
///
/// It tries the `f` and `l` forms of the function where they can be found, and an intrinsic or instruction also in
/// half precision and on SIMD vectors. It cannot see the choice that a rule makes at a kink, or a relative error
/// below about 1e-9.
#[must_use = "a check does nothing until it is run"]
pub struct ScalarCheck {
    subject: Subject,
    /// What is tried unless the user names symbols.
    defaults: Vec<Form>,
    chosen: Vec<Form>,
    points: Vec<Vec<f64>>,
    options: JitOptions,
}

/// The rule under test, and its function's signature.
struct Subject {
    rule: Arc<dyn Rule>,
    arguments: Vec<Argument>,
    result: Vec<Member>,
}

struct Argument {
    name: String,
    passing: Passing,
    members: Vec<Member>,
    must_be_inactive: bool,
}

impl ScalarCheck {
    /// A check of `rule`. It need not be registered, and it overrides a built-in rule for the same symbol.
    pub fn new(rule: Pattern) -> ScalarCheck {
        let signature = &rule.definition.signature;
        let arguments = signature.parameters.iter().map(|parameter| Argument {
            name: parameter.name.to_owned(),
            passing: parameter.passing,
            members: parameter.members.to_vec(),
            must_be_inactive: parameter.must_be_inactive,
        });
        let subject =
            Subject { rule: Arc::new(rule), arguments: arguments.collect(), result: signature.result.to_vec() };
        let defaults = form::defaults(&subject, rule.definition.families, rule.definition.symbols);
        ScalarCheck::of(subject, defaults)
    }

    /// A check of a hand-implemented rule, whose first symbol takes a `double` for each name in `parameters` and
    /// returns one.
    pub fn of_reals(rule: impl Rule + 'static, parameters: &[&str]) -> ScalarCheck {
        let real = vec![Member { kind: Kind::Real, bits: None }];
        let arguments = parameters.iter().map(|&name| Argument {
            name: name.to_owned(),
            passing: Passing::Value,
            members: real.clone(),
            must_be_inactive: false,
        });
        let subject = Subject { rule: Arc::new(rule), arguments: arguments.collect(), result: real };
        let symbols = subject.rule.symbols();
        let defaults = form::defaults(&subject, &[], &symbols.iter().map(String::as_str).collect::<Vec<_>>());
        ScalarCheck::of(subject, defaults)
    }

    fn of(subject: Subject, defaults: Vec<Form>) -> ScalarCheck {
        ScalarCheck { subject, defaults, chosen: Vec::new(), points: Vec::new(), options: JitOptions::default() }
    }

    /// Supplies a function with the C calling convention, as in `softplus as *const ()`: the rule's own, or one that
    /// its formula calls. The C library's functions are always there.
    pub fn function(mut self, symbol: &str, address: *const ()) -> ScalarCheck {
        self.options = self.options.symbol(symbol, address);
        self
    }

    /// Supplies the functions of a shared library, by path or by a name such as `libgsl.so`.
    pub fn library(mut self, path: impl Into<OsString>) -> ScalarCheck {
        self.options = self.options.library(path);
        self
    }

    /// Tries this symbol, with `Real` in this precision, instead of those that the check would choose. Call it once
    /// for each. A symbol given as `symbol = ".."` is otherwise taken to be in double precision.
    pub fn symbol(mut self, symbol: &str, precision: Precision) -> ScalarCheck {
        self.chosen.push(Form::exact(&self.subject, symbol, precision));
        self
    }

    /// As [`symbol`](Self::symbol), for an intrinsic that works on each of so many SIMD lanes. Those of one target,
    /// such as `llvm.x86.*`, are tried only if they are named, and this machine must have them.
    pub fn vector_symbol(mut self, symbol: &str, precision: Precision, lanes: usize) -> ScalarCheck {
        self.chosen.push(Form::exact(&self.subject, symbol, precision).with_lanes(lanes.max(1)));
        self
    }

    /// Tries this point instead of the check's own; call it once for each. It lists the numbers that the function
    /// reads, in order: integers too, two for a `Complex` and four for `Lanes`.
    ///
    /// The check's own points lie between -4 and 5, and those at which the function is not finite and smooth are
    /// skipped.
    pub fn at(mut self, point: impl Into<Vec<f64>>) -> ScalarCheck {
        self.points.push(point.into());
        self
    }

    /// Runs the check. A failure names the argument, the point and both numbers.
    pub fn run(self) -> Result<Report, Failure> {
        let (name, claimed) = (self.subject.rule.info().name, self.subject.rule.symbols());
        let mut report = Report::default();
        let mut first_missing = None;
        for form in if self.chosen.is_empty() { &self.defaults } else { &self.chosen } {
            if !claimed.contains(&form.symbol) {
                return Err(Failure::new(format_args!(
                    "the rule `{name}` does not claim the symbol `{}`",
                    form.symbol
                )));
            }
            let context = |failure| Failure::new(format_args!("the rule `{name}` fails on {form}: {failure}"));
            let function = match program::Function::compile(&self.subject, form, &self.options).map_err(context)? {
                Ok(function) => function,
                Err(missing) if self.chosen.is_empty() => {
                    first_missing.get_or_insert(missing);
                    continue;
                }
                Err(missing) => return Err(context(missing)),
            };
            let derive = |variants| program::Derivatives::compile(&self.subject, form, variants, &self.options);
            compare::form(&self, form, &function, derive, &mut report).map_err(context)?;
            report.symbols.push(form.to_string());
        }
        if report.symbols.is_empty() {
            let cause = first_missing
                .map_or_else(|| "none of its symbols exists on every machine".to_owned(), |missing| missing.0);
            let cause = cause.lines().next().unwrap_or_default();
            return Err(Failure::new(format_args!(
                "the rule `{name}` cannot be checked: {cause}\n  \
                 help: supply the function with `.function(..)` or `.library(..)`, or name it with `.symbol(..)`"
            )));
        }
        Ok(report)
    }
}
