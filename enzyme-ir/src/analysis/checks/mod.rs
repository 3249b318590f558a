//! Finds all that would make a derivative wrong, so that the transforms need not refuse anything.

mod exchanges;
mod inputs;
mod moves;
mod queues;
mod strings;

use rustc_hash::{FxHashMap, FxHashSet};

pub(super) use self::moves::Doubt;
use self::queues::Queues;
use super::Analysis;
use super::activity::Shadowing;
use super::digits;
use super::externals::{self, External};
use super::messages::ANOTHER_PROCESS;
use super::origins::{FOREIGN, Object, ObjectId};
use super::program::{Body, Operation};
use crate::error::{Diagnostic, Problem};
use crate::llvm::{Function, Op, Value, ValueKind};
use crate::prepare::reads_no_floats;
use crate::request::Mode;

#[derive(Default)]
pub(crate) struct Findings {
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    /// Warnings of active values that are stored behind a constant argument and read back.
    pub lost_stores: Vec<Diagnostic>,
    pub deferred: FxHashMap<Value, String>,
}

struct Checker<'a, 'r> {
    analysis: &'a Analysis<'r>,
    findings: Findings,
}

impl Analysis<'_> {
    pub fn check(&self) -> Findings {
        let mut checker = Checker { analysis: self, findings: Findings::default() };
        let scrambled = digits::scrambled(self);
        let shared = self.shared_variables();
        checker.unsized_globals();
        checker.boxes_in_signature();
        checker.scrambled_addresses();
        checker.straddled_words();
        let queues = Queues::new(self);
        checker.exchanges(&queues);
        checker.shared_text();
        for id in self.program.ids() {
            let body = &self.program[id];
            if self.needs_derivative(id) {
                checker.control_flow(body);
            }
            for instruction in body.cfg.instructions().filter(|&instruction| self.program.returns_after(instruction)) {
                let known = checker.findings.errors.len();
                checker.findings.errors.extend(self.refuse_parallel(instruction));
                checker.unknown_operation(instruction);
                match self.unseen_use(instruction, &shared) {
                    Some((error, true)) => checker.findings.errors.push(error),
                    other => checker.findings.warnings.extend(other.map(|(warning, _)| warning)),
                }
                checker.lost_store(instruction);
                if self.parked.get(&instruction).is_some_and(|&place| self.shadowing(place) == Shadowing::Never) {
                    let message = "a pointer to active values is stored in memory that has no shadow, and read back";
                    checker.refuse(
                        Problem::NoDerivative,
                        message,
                        instruction,
                        "pass that memory as a duplicated argument",
                    );
                }
                checker.moves(instruction);
                scrambled.get(&instruction).into_iter().for_each(|&culprit| checker.refuse_bits(culprit));
                if self.defers_error_at(instruction) {
                    let first = checker.findings.errors.drain(known..).next();
                    checker.findings.deferred.extend(first.map(|diagnostic| (instruction, diagnostic.to_string())));
                }
            }
        }
        let mut findings = checker.findings;
        findings.warnings.extend(inputs::warnings(self, &queues));
        findings.errors.extend(self.check_messages());
        let (errors, warnings) = self.check_files();
        findings.errors.extend(errors);
        findings.warnings.extend(warnings);
        for list in [&mut findings.errors, &mut findings.warnings, &mut findings.lost_stores] {
            let mut seen = FxHashSet::default();
            list.retain(|diagnostic| seen.insert(diagnostic.to_string()));
        }
        findings
    }

    /// Says why something is active.
    pub fn blame(&self, diagnostic: Diagnostic, parameter: Option<usize>) -> Diagnostic {
        let name = self.program.top().original.source_name();
        parameter.into_iter().fold(diagnostic, |all, index| match index {
            ANOTHER_PROCESS => all.note("the value depends on a message, which another process may have made active"),
            _ => all.note(format!("the value depends on argument {} of `{name}`", index + 1)),
        })
    }
}

impl Checker<'_, '_> {
    fn refuse(&mut self, problem: Problem, message: impl Into<String>, instruction: Value, help: &str) {
        self.findings.errors.push(self.analysis.program.diagnose(problem, message, instruction).help(help));
    }

    fn control_flow(&mut self, body: &Body) {
        let cfg = &body.cfg;
        let is_reverse = self.analysis.request.mode == Mode::Reverse;
        let is_odd = |last: &Value| matches!(last.op(), Some(Op::CallBr | Op::Other));
        let is_simple =
            |id: usize| !cfg.returns[cfg.loops[id].header] || cfg.preheader_and_latch(super::cfg::LoopId(id)).is_some();
        if let Some(jump) = (0..cfg.blocks.len()).map(|block| cfg.terminator(block)).find(is_odd) {
            self.refuse(Problem::Unsupported, "an `asm goto` cannot be differentiated", jump, "use a `switch`");
        } else if is_reverse && !(cfg.is_reducible() && (0..cfg.loops.len()).all(is_simple)) {
            let help = "move the `try` block or the jump out of the loop, or use forward mode";
            self.refuse(
                Problem::Unsupported,
                "a loop with several entries cannot be reversed here",
                cfg.terminator(0),
                help,
            );
        }
        let odd_number = cfg
            .instructions()
            .find(|instruction| instruction.ty().is_unsupported() && self.analysis.is_active(*instruction));
        if let Some(instruction) = odd_number {
            let message = format!("values of type `{}` cannot be differentiated", instruction.ty());
            self.refuse(
                Problem::Unsupported,
                message,
                instruction,
                "differentiate before vectorising, with IEEE formats",
            );
        }
        let jumps_back = |instruction: &Value| {
            instruction.is_call() && instruction.has_attribute(crate::llvm::Place::Function, "returns_twice")
        };
        if let Some(call) = cfg.instructions().find(jumps_back).filter(|_| is_reverse) {
            self.refuse(
                Problem::Unsupported,
                "`setjmp` cannot be reversed",
                call,
                "call it outside the function that is differentiated",
            );
        }
    }

    /// The request's own parameters and result keep their types, so a pointer there cannot carry a derivative.
    fn boxes_in_signature(&mut self) {
        let (analysis, top) = (self.analysis, self.analysis.program.top());
        let marked = top.function.parameters().into_iter().zip(&analysis.request.arguments);
        let duplicated = marked.filter(|(_, activity)| activity.has_shadow()).map(|(parameter, _)| parameter);
        // A pointer that is stored in a union may be cast too, in code that never runs.
        let words = duplicated.filter(|parameter| parameter.users().all(|user| user.is(Op::PtrToInt)));
        let casts = words.flat_map(Value::users).flat_map(Value::users);
        let taken =
            casts.filter(|&cast| cast.is(Op::BitCast) && cast.ty().has_float() && analysis.activity.matters(cast));
        let records = top.results.iter().filter(|_| analysis.request.result != crate::request::Activity::Const);
        let inserted = |value: &Value| Some(*value).filter(|value| value.is(Op::InsertValue));
        let inserts = records.flat_map(|record| std::iter::successors(inserted(record), |it| inserted(&it.operand(0))));
        let given = inserts.map(|insert| insert.operand(1)).filter(|&member| {
            member.is_instruction()
                && member.is(Op::IntToPtr)
                && analysis.activity.varied_by(member.operand(0)).is_some()
        });
        if let Some(cast) = taken.chain(given).next() {
            let message = "the function takes or returns a union of a float and a pointer by value";
            self.refuse(Problem::Unsupported, message, cast, "differentiate a function that passes its address");
        }
    }

    fn unsized_globals(&mut self) {
        let analysis = self.analysis;
        for &global in &analysis.cells.globals {
            if let Some(refusal) = analysis.refuse_device_global(global) {
                self.findings.errors.push(refusal);
            } else if analysis.shadowing(global) != Shadowing::Never
                && analysis.program.module.size_of(global.global_type()) == 0
            {
                let message = format!("active values are stored in `{}`, whose size is not known here", global.name());
                self.refuse(
                    Problem::Unsupported,
                    message,
                    analysis.program.top().cfg.terminator(0),
                    "declare it with its size",
                );
            }
        }
    }

    fn unknown_operation(&mut self, instruction: Value) {
        let analysis = self.analysis;
        let name = || instruction.called_function().map(|callee| callee.source_name());
        match analysis.program.operation(instruction) {
            Some(Operation::Unknown(detail)) => {
                let Some(parameter) = analysis.activity.passes_through(instruction) else { return };
                let (what, help) = match name() {
                    Some(name) if name.starts_with("llvm.experimental.constrained.") => (
                        format!("`{name}`"),
                        "set the rounding mode and read the flags in another module, or compile without `-frounding-math` and `-ftrapping-math`",
                    ),
                    Some(name) if name == "__cxa_throw" => (
                        "an exception that carries active values".into(),
                        "leave them in a variable outside the `try` block",
                    ),
                    Some(name) if crate::blas::looks_like_library_routine(&name) => (
                        format!("`{name}`"),
                        "there is no built-in rule for this BLAS or LAPACK routine; declare one with `#[blas_pattern]`, as docs/blas.md shows",
                    ),
                    Some(name) => (
                        format!("`{name}`"),
                        "give it a rule (`#[call_pattern]`, `#[blas_pattern]`), or link its body into the module",
                    ),
                    None if !instruction.is_call() => (
                        format!("the instruction `{}`", instruction.op().map_or("", Op::name)),
                        "move it into a function and give that a rule",
                    ),
                    None if instruction.callee().kind() == ValueKind::InlineAsm => {
                        ("inline assembly".into(), "move it into a function and give that a rule")
                    }
                    None => (
                        "a call through a pointer to a function that is not in this module, or is one of too many that fit".into(),
                        "link its body into the module, or call it by name",
                    ),
                };
                let diagnostic =
                    analysis.program.diagnose(Problem::NoDerivative, format!("no derivative for {what}"), instruction);
                let diagnostic = detail.iter().fold(diagnostic, |all, detail| all.note(detail));
                self.findings.errors.push(analysis.blame(diagnostic, Some(parameter)).help(help));
            }
            Some(Operation::External(
                kind @ (External::Inert { .. } | External::Scan { .. } | External::Manage { .. }),
            )) if !reads_no_floats(instruction, *kind) => {
                let managed = analysis.program.managed_objects(instruction);
                let overwrites = |&pointer: &Value| {
                    analysis.leads_to_active(pointer) && managed.iter().all(|&(object, _)| object != pointer) && {
                        let bytes = match instruction.is_call() {
                            true => externals::written_bytes(instruction),
                            false => Some(analysis.program.module.store_size(instruction.operand(1).ty())),
                        };
                        let layout = analysis.cells.behind(pointer, bytes);
                        layout.has_float() || !instruction.is_call() && layout.has_pointer()
                    }
                };
                if analysis.program.written_pointers(instruction).iter().any(overwrites) {
                    let message = format!(
                        "`{}` overwrites values that have derivatives",
                        name().unwrap_or_else(|| "an atomic operation".into())
                    );
                    self.refuse(
                        Problem::NoDerivative,
                        message,
                        instruction,
                        "let it write to a buffer of its own, and copy from there",
                    );
                }
            }
            _ => {}
        }
    }

    /// A derivative that is stored in constant memory and read back is lost.
    fn lost_store(&mut self, instruction: Value) {
        let (analysis, activity) = (self.analysis, &self.analysis.activity);
        for pointer in analysis.read_back_destinations(instruction) {
            let objects = analysis.origins.of(pointer);
            let constant_argument = |&object: &ObjectId| match analysis.origins.objects[object] {
                Object::Argument(index) | Object::Beyond(index) if !activity.shadowed_objects[object] => Some(index),
                _ => None,
            };
            // Origins overestimate, and a derivative's own guarded stores seem to reach constants too.
            let is_certain = objects.iter().all(|object| *object == FOREIGN || constant_argument(object).is_some());
            if objects == [FOREIGN] {
                let message = "an active value is stored in memory that has no shadow, and read back";
                self.refuse(
                    Problem::NoDerivative,
                    message,
                    instruction,
                    "pass that memory as a duplicated argument, or allocate it in the function",
                );
            } else if let Some(index) = objects.iter().find_map(constant_argument).filter(|_| is_certain) {
                let message = format!(
                    "an active value is stored behind the constant argument {} and read back, which drops its derivative",
                    index + 1
                );
                let diagnostic = analysis.program.diagnose(Problem::NoDerivative, message, instruction);
                self.findings
                    .lost_stores
                    .push(diagnostic.help("if that is scratch memory, pass it with `enzyme_dup` and a zeroed shadow"));
            }
        }
    }

    fn refuse_bits(&mut self, culprit: Value) {
        let name = culprit
            .called_function()
            .and_then(Function::intrinsic_name)
            .unwrap_or_else(|| culprit.op().map_or("", Op::name).into());
        let message = match culprit.op() {
            Some(Op::SiToFp | Op::UiToFp) => "no derivative for the bits of a float that are taken for a number".into(),
            Some(Op::FpToSi | Op::FpToUi) => "no derivative for a number that is taken for the bits of a float".into(),
            _ => format!("no derivative for `{name}` on the bits of a float"),
        };
        self.refuse(Problem::NoDerivative, message, culprit, "move the bit trick into a function and give that a rule");
    }
}
