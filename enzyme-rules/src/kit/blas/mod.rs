//! The check of a rule for a routine on vectors and matrices.

mod case;
mod compare;
mod program;

use std::ffi::OsString;

use enzyme_ir::blas::{Family, Field, Kind, Pattern, Returns};

use super::{Failure, Report};
use crate::rule::{Effects, Emitter, Precision, Pullback, Rule, RuleError, RuleInfo, Site};
use crate::{BlasPattern, JitOptions, Rules};

/// Checks a rule of [`blas_pattern`](crate::blas_pattern).
///
/// ```
/// use enzyme_rules::{blas_pattern, kit::BlasCheck};
///
/// #[blas_pattern(symbol = "stretch")]
/// fn stretch(n: Len, by: Real, #[shape(n)] x: &mut Array) {
///     x = by * x;
/// }
///
/// unsafe extern "C" fn real_stretch(n: i32, by: f64, x: *mut f64) {
///     unsafe { std::slice::from_raw_parts_mut(x, n as usize) }.iter_mut().for_each(|x| *x *= by);
/// }
///
/// BlasCheck::new(stretch).function("stretch", real_stretch as *const ()).run().unwrap();
/// ```
///
/// It tries every combination of flags, with tall, wide and empty shapes, padded leading dimensions and
/// negative increments. Shadows start with junk in every entry, so padding that is touched shows. Sizes are
/// at most 4 unless [`size`](Self::size) says otherwise, and matrices have a dominant diagonal.
#[must_use = "a check does nothing until it is run"]
pub struct BlasCheck {
    rule: BlasPattern,
    symbols: Vec<String>,
    options: JitOptions,
    by_reference: bool,
    quick: bool,
    sizes: Vec<(String, i64)>,
    flags: Vec<(String, String)>,
}

/// One symbol of the rule, and how it is called.
struct Subject<'a> {
    check: &'a BlasCheck,
    pattern: &'static Pattern,
    symbol: String,
    field: Field,
    family: Family,
    /// The parameters that carry derivatives; a result comes last, as one more.
    operands: Vec<usize>,
}

impl BlasCheck {
    /// A check of `rule`. It need not be registered, and it overrides a built-in rule for the same symbol.
    pub fn new(rule: BlasPattern) -> BlasCheck {
        BlasCheck {
            rule,
            symbols: Vec::new(),
            options: JitOptions::default(),
            by_reference: false,
            quick: false,
            sizes: Vec::new(),
            flags: Vec::new(),
        }
    }

    /// Supplies a function with the C calling convention: the rule's own, or one that its derivative calls.
    pub fn function(mut self, symbol: &str, address: *const ()) -> BlasCheck {
        self.options = self.options.symbol(symbol, address);
        self
    }

    /// Supplies the functions of a shared library, by path or by a name such as `libopenblas.so.0`.
    pub fn library(mut self, path: impl Into<OsString>) -> BlasCheck {
        self.options = self.options.library(path);
        self
    }

    /// Tries this symbol, such as `cblas_zgemm`; call it once for each. Without it, the check tries a routine of
    /// your own under its symbol, and a library's under its Fortran name in each precision.
    pub fn symbol(mut self, symbol: &str) -> BlasCheck {
        self.symbols.push(symbol.to_owned());
        self
    }

    /// Calls a routine of your own as Fortran does. Otherwise sizes and real scalars go by value, flags as
    /// the codes of CBLAS, and complex scalars by pointer.
    pub fn by_reference(mut self) -> BlasCheck {
        self.by_reference = true;
        self
    }

    /// Keeps a `Len` parameter at one value, for a routine that does not take every size.
    pub fn size(mut self, parameter: &str, value: u16) -> BlasCheck {
        self.sizes.push((parameter.to_owned(), value.into()));
        self
    }

    /// Tries only these choices of a flag, given by their letters as in `"NC"`.
    pub fn flag(mut self, parameter: &str, letters: &str) -> BlasCheck {
        self.flags.push((parameter.to_owned(), letters.to_ascii_uppercase()));
        self
    }

    /// Makes all arguments active at once, and tries no other subset of them.
    pub fn quick(mut self) -> BlasCheck {
        self.quick = true;
        self
    }

    /// Runs the check. A failure names the argument, the entry, the sizes and flags, and both numbers.
    pub fn run(self) -> Result<Report, Failure> {
        crate::load_llvm()?;
        let pattern = (self.rule.pattern)();
        self.check_names(pattern)?;
        let rules = Rules::builtin().with(Overriding(self.rule));
        let mut report = Report::default();
        let subjects = self.subjects(pattern)?;
        let precise = subjects.iter().position(|subject| subject.field.precision() == Precision::Double);
        for (place, subject) in subjects.into_iter().enumerate() {
            let subsets = subject.subsets();
            let program = program::Program::compile(&subject, &subsets, &rules)?;
            // These modes use the same handlers in the same way for every symbol, so one is enough.
            let others =
                (place == precise.unwrap_or(0)).then(|| compare::OtherModes::compile(&subject, &rules)).transpose()?;
            report.second_order |= others.as_ref().is_some_and(|others| others.second_order.is_some());
            for case in subject.cases() {
                report.comparisons += compare::compare(&subject, &case, &program, &subsets, others.as_ref())?;
            }
            report.symbols.push(subject.symbol);
        }
        Ok(report)
    }

    fn check_names(&self, pattern: &Pattern) -> Result<(), Failure> {
        let find = |name: &str, fits: &dyn Fn(&Kind) -> bool, what: &str| {
            let found = pattern.parameters.iter().any(|parameter| parameter.name == name && fits(&parameter.kind));
            found.then_some(()).ok_or_else(|| Failure::new(format!("`{}` has no {what} `{name}`", pattern.info.name)))
        };
        self.sizes.iter().try_for_each(|(name, _)| find(name, &|kind| matches!(kind, Kind::Len), "size"))?;
        self.flags.iter().try_for_each(|(name, letters)| {
            let fits = |kind: &Kind| matches!(kind, Kind::Flag(flag) if flag.choices().iter().any(|(letter, _)| letters.as_bytes().contains(letter)));
            find(name, &fits, &format!("choice `{letters}` of a flag"))
        })
    }

    fn subjects(&self, pattern: &'static Pattern) -> Result<Vec<Subject<'_>>, Failure> {
        let known = pattern.host_symbols();
        let mut chosen = self.symbols.clone();
        if chosen.is_empty() {
            let first = |(field, _): &(Field, _)| known.iter().find(|(_, known, _)| known == field);
            chosen.extend(pattern.names.iter().filter_map(first).map(|(symbol, ..)| symbol.clone()));
        }
        if chosen.is_empty() {
            return Err(Failure::new(format!("`{}` has no symbol that runs on the host", pattern.info.name)));
        }
        let carries = |index: &usize| match pattern.parameters.get(*index) {
            Some(parameter) => matches!(parameter.kind, Kind::Scalar | Kind::Real | Kind::Array(_)),
            None => matches!(pattern.returns, Returns::Scalar | Returns::Real),
        };
        let subject = |symbol: String| {
            let Some(&(_, field, family)) = known.iter().find(|(known, ..)| *known == symbol) else {
                return Err(Failure::new(format!("`{}` has no symbol `{symbol}` on the host", pattern.info.name)));
            };
            let family = if family == Family::Own && self.by_reference { Family::Fortran } else { family };
            let operands = (0..=pattern.parameters.len()).filter(carries).collect();
            Ok(Subject { check: self, pattern, symbol, field, family, operands })
        };
        chosen.into_iter().map(subject).collect()
    }
}

impl Subject<'_> {
    fn name(&self, operand: usize) -> &'static str {
        self.pattern.parameters.get(self.operands[operand]).map_or("ret", |parameter| parameter.name)
    }

    fn is_output(&self, operand: usize) -> bool {
        self.pattern.parameters.get(self.operands[operand]).is_none_or(|parameter| parameter.written)
    }

    /// For each derivative to try, which operands are active: every subset that has an output.
    fn subsets(&self) -> Vec<Vec<bool>> {
        const MOST_FOR_EVERY_SUBSET: usize = 6;
        let count = self.operands.len();
        let subsets: Vec<Vec<bool>> = match count {
            _ if self.check.quick => return vec![vec![true; count]],
            ..=MOST_FOR_EVERY_SUBSET => {
                (0..1 << count).map(|bits| (0..count).map(|at| bits >> at & 1 == 1).collect()).collect()
            }
            _ => (0..=count)
                .map(|only| (0..count).map(|at| only == count || at == only || self.is_output(at)).collect())
                .collect(),
        };
        subsets.into_iter().rev().filter(|active| (0..count).any(|at| active[at] && self.is_output(at))).collect()
    }
}

/// The rule under test, ahead of any other for its symbols.
struct Overriding(BlasPattern);

impl Rule for Overriding {
    fn info(&self) -> RuleInfo {
        let mut info = self.0.info();
        info.overrides = true;
        info
    }

    fn symbols(&self) -> Vec<String> {
        self.0.symbols()
    }

    fn effects(&self, site: &Site) -> Result<Effects, RuleError> {
        self.0.effects(site)
    }

    fn forward(&self, emitter: &mut Emitter<'_>) -> Result<(), RuleError> {
        self.0.forward(emitter)
    }

    fn reverse(&self, emitter: &mut Emitter<'_>) -> Result<Pullback, RuleError> {
        self.0.reverse(emitter)
    }

    fn split(&self, emitter: &mut Emitter<'_>) -> Result<Option<Pullback>, RuleError> {
        self.0.split(emitter)
    }
}
