//! Prepares and analyses a request. Some of what the analyses find changes the code, and then they run again.

use std::rc::Rc;

use crate::analysis::{Analysis, Findings};
use crate::error::{Diagnostic, Error, Problem};
use crate::llvm::{Function, Value};
use crate::prepare::Prepared;
use crate::prepare::records::Records;
use crate::request::Request;
use crate::rule::Rules;
use crate::survey::Survey;

pub(crate) struct Examined<'r> {
    pub analysis: Analysis<'r>,
    pub findings: Findings,
    pub prepared: Prepared,
}

/// Where a record's arrays end is an assumption, so it is made only where that removes a doubt.
pub(crate) fn examine<'r>(
    function: Function,
    request: &'r Request,
    rules: &'r Rules,
    survey: &Survey,
) -> Result<Examined<'r>, Error> {
    let mut task = Task { function, request, rules, survey, keeps_arrays_apart: false, owns_text: false };
    let mut folded = task.examine()?;
    // Most formatted text is only printed, and needs no shadow.
    let needs_shadow = |string: Value| !folded.findings.errors.is_empty() || folded.analysis.is_visible(string);
    if folded.analysis.formatted_strings().any(needs_shadow) {
        task.owns_text = true;
        folded = task.examine()?;
    }
    let flaws = folded.flaws();
    if !flaws.has_doubts && flaws.blurred_integers == 0 && !folded.may_warn_of_fold() {
        return Ok(folded);
    }
    let apart = Task { keeps_arrays_apart: true, ..task }.examine().ok();
    let is_better = |its: Flaws| !its.has_doubts && its < flaws;
    Ok(apart.filter(|apart| is_better(apart.flaws())).unwrap_or(folded))
}

/// What a record may cause that is folded with its array, the worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Flaws {
    errors: usize,
    has_doubts: bool,
    warnings: usize,
    blurred_integers: usize,
}

#[derive(Clone, Copy)]
struct Task<'r, 's> {
    function: Function,
    request: &'r Request,
    rules: &'r Rules,
    survey: &'s Survey,
    keeps_arrays_apart: bool,
    owns_text: bool,
}

impl<'r> Task<'r, '_> {
    /// Types come from use. Only a member that is copied to the caller's memory and never used needs its declaration.
    fn examine(self) -> Result<Examined<'r>, Error> {
        let plain = Examined::new(self, None)?;
        let records = plain.analysis.visible_moves().next().and_then(|_| self.survey.records(self.function.module()));
        let Some(records) = records else { return Ok(plain.warned_of_blur(true)) };
        let declared = Examined::new(self, Some(records))?;
        let retyped = declared.analysis.retyped_by_notes();
        let is_better = declared.findings.errors.is_empty() && (retyped.is_some() || !plain.findings.errors.is_empty());
        let doubted = if is_better { None } else { retyped }.map(|write| warning(&declared.analysis, write));
        let is_guessed = declared.analysis.guessed_move().is_some();
        let mut chosen = if is_better { declared } else { plain };
        chosen.findings.warnings.extend(doubted.clone());
        Ok(if doubted.is_some() { chosen } else { chosen.warned_of_blur(is_guessed) })
    }
}

fn warning(analysis: &Analysis<'_>, write: Value) -> Diagnostic {
    let message = "records are copied to the caller's memory, and their unused members may get wrong derivatives";
    let warning = analysis.program.diagnose(Problem::UnknownType, message, write);
    warning.help("if those matter, copy the members one by one")
}

impl<'r> Examined<'r> {
    /// Declarations may have confirmed what use alone leaves to a guess.
    fn warned_of_blur(mut self, is_guessed: bool) -> Self {
        let write = self.analysis.blurred_move().or_else(|| self.analysis.guessed_move().filter(|_| is_guessed));
        self.findings.warnings.extend(write.map(|write| warning(&self.analysis, write)));
        self
    }

    fn may_warn_of_fold(&self) -> bool {
        let warnings = &self.findings.warnings;
        warnings.iter().any(|warning| warning.problem == Problem::UnknownType)
            || !warnings.is_empty() && self.analysis.cells.unions().next().is_some()
    }

    fn flaws(&self) -> Flaws {
        Flaws {
            errors: self.findings.errors.len(),
            has_doubts: self.analysis.doubts_callers_types(),
            warnings: self.findings.warnings.len(),
            blurred_integers: self.analysis.blurred_integers(),
        }
    }

    fn new(task: Task<'r, '_>, records: Option<Rc<Records>>) -> Result<Self, Error> {
        let Task { function, request, rules, survey, keeps_arrays_apart, owns_text } = task;
        let mut prepared = Prepared::new(function, request, rules, survey, records, owns_text);
        prepared.keeps_arrays_apart = keeps_arrays_apart;
        let mut analysis = analyse_unboxed(&mut prepared, request, rules)?;
        let spans = analysis.spans();
        if !spans.is_empty() {
            prepared.read_from_copies(&spans);
            analysis = Analysis::new(&prepared, request, rules);
        }
        let mut findings = analysis.check();
        findings.errors.extend(crate::rust::fixed::check(&analysis));
        crate::rust::refuse_lost_stores(&analysis, &mut findings);
        Ok(Examined { analysis, findings, prepared })
    }
}

/// Retypes the values that hold unions. A retyped move joins the cells at its ends, which may show more.
fn analyse_unboxed<'r>(prepared: &mut Prepared, request: &'r Request, rules: &'r Rules) -> Result<Analysis<'r>, Error> {
    const ROUNDS: usize = 16;
    let mut earlier = None;
    for _ in 0..ROUNDS {
        let analysis = Analysis::new(prepared, request, rules);
        let boxes = analysis.boxes();
        // LLVM gives some their type back, such as a member of what an unknown function returns.
        let state = Some((boxes.len(), analysis.program.instructions().map(Value::ty).collect::<Vec<_>>()));
        if boxes.is_empty() || earlier == state {
            return Ok(analysis);
        }
        earlier = state;
        prepared.unbox(&boxes);
    }
    let name = prepared.original_of(prepared.top()).map(Function::source_name).unwrap_or_default();
    let message = format!("the unions in `{name}` are nested more than {ROUNDS} deep");
    Err(Diagnostic::new(Problem::Unsupported, message).help("keep floats and pointers in separate members").into())
}
