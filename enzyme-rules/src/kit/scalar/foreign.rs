//! The same check, on code that `enzyme-rules-mlir` compiles. It may change in any release.

use super::form::Form;
pub use super::program::Variant;
use super::program::{Code, Derivatives, Function};
use super::{Failure, Report, ScalarCheck, compare};
use crate::rule::Precision;
use crate::{Error, Problem};

/// Runs the function "primal", or the variant whose position is the name. It is given a buffer of doubles for each
/// argument and one for all outputs, and then as many shadows for each lane of the derivative.
pub type Compiled = Box<dyn Fn(&str, Vec<&mut Vec<f64>>) -> Result<(), Error>>;

/// Checks `symbol` in one form, which `label` describes. `function` compiles the operation in double precision.
pub fn check(
    check: &ScalarCheck,
    (symbol, precision, lanes): (&str, Precision, usize),
    label: &str,
    function: impl FnOnce() -> Result<Compiled, Error>,
    derivatives: impl Fn(&[Variant]) -> Result<Compiled, Error>,
    report: &mut Report,
) -> Result<(), Failure> {
    let form = |precision| Form::exact(&check.subject, symbol, precision).with_lanes(lanes);
    let derive = |mut variants: Vec<Variant>| {
        variants.retain(|variant| !variant.is_split);
        let code = derivatives(&variants).or_else(|error| {
            // A rule may refuse some sets of active arguments; the others must still be right.
            let is_refusal = |error: Error| error.diagnostics().iter().all(|it| it.problem == Problem::NoDerivative);
            variants.retain(|variant| !derivatives(std::slice::from_ref(variant)).is_err_and(is_refusal));
            if variants.is_empty() { Err(error) } else { derivatives(&variants) }
        })?;
        Ok(Derivatives { code: Code::Foreign(code), variants, was_applied: true })
    };
    let outcome = function().map_err(Failure::from).and_then(|code| {
        let function = Function { code: Code::Foreign(code), form: form(Precision::Double) };
        compare::form(check, &form(precision), &function, derive, report)
    });
    let name = check.subject.rule.info().name;
    outcome.map_err(|failure| Failure::new(format_args!("the rule `{name}` fails on {label}: {failure}")))?;
    report.symbols.push(label.to_owned());
    Ok(())
}
