//! Compiles a kernel and its derivatives, and runs them.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::super::Failure;
use super::super::requests::{DECLARATIONS, TAPE, lacks_second_derivative};
use super::Subject;
use super::foreign::Compiled;
use super::form::Form;
use super::kernel::kernel;
use crate::inkwell::context::Context;
use crate::rule::{Effects, Emitter, Pullback, Rule, RuleError, RuleInfo, Site};
use crate::{Jit, JitOptions, LowerOptions, Mode, Rules, lower_requests, parse_module};

/// The numbers of each argument, and last the outputs.
pub(super) type Buffers = Vec<Vec<f64>>;

/// One derivative of the kernel.
#[derive(Clone)]
#[doc(hidden)]
pub struct Variant {
    pub mode: Mode,
    pub active: Vec<usize>,
    pub width: usize,
    pub is_split: bool,
}

/// Compiled functions that take buffers.
pub(super) enum Code {
    Llvm(Jit),
    Foreign(Compiled),
}

impl Code {
    fn call<'a>(&self, name: &str, buffers: impl Iterator<Item = &'a mut Vec<f64>>) -> Result<(), Failure> {
        match self {
            Code::Llvm(jit) => call(jit, name, buffers),
            Code::Foreign(run) => Ok(run(name, buffers.collect())?),
        }
    }
}

/// The real function.
pub(super) struct Function {
    pub code: Code,
    /// The form that `code` has, which may be more precise than the one under test.
    pub form: Form,
}

impl Function {
    /// The inner error says that the symbol cannot be found.
    pub fn compile(subject: &Subject, form: &Form, options: &JitOptions) -> Result<Result<Function, Failure>, Failure> {
        let compile = |form: Form| {
            let text = kernel(subject, &form)? + &entry("primal", subject.arguments.len() + 1, None);
            let context = Context::create();
            let module = parse_module(&context, text.as_bytes(), "the kit's call")?;
            Ok::<_, Failure>(
                Jit::new(&module, options).map(|jit| Function { code: Code::Llvm(jit), form }).map_err(Failure::from),
            )
        };
        let precise = form.reference().map(compile).transpose()?.and_then(Result::ok);
        Ok(match precise {
            Some(precise) if form.symbol.starts_with("llvm.") => Ok(precise),
            precise => compile(form.clone())?.map(|own| precise.unwrap_or(own)),
        })
    }

    pub fn run(&self, buffers: &mut Buffers) -> Result<(), Failure> {
        self.code.call("primal", buffers.iter_mut())
    }
}

pub(super) struct Derivatives {
    pub code: Code,
    /// Those that the rule has not refused.
    pub variants: Vec<Variant>,
    /// Whether a handler of the rule has run, rather than another rule's or none.
    pub was_applied: bool,
}

impl Derivatives {
    pub fn compile(
        subject: &Subject,
        form: &Form,
        mut variants: Vec<Variant>,
        options: &JitOptions,
    ) -> Result<Derivatives, Failure> {
        let watched = Watched { rule: subject.rule.clone(), seen: Arc::default() };
        let (seen, rules) = (watched.seen.clone(), Rules::builtin().with(watched));
        let (context, kernel) = (Context::create(), kernel(subject, form)? + DECLARATIONS);
        let lower = |variants: &[Variant]| {
            let buffers = subject.arguments.len() + 1;
            let entries = variants.iter().enumerate().map(|(at, it)| entry(&at.to_string(), buffers, Some(it)));
            let text = kernel.clone() + &entries.collect::<String>();
            let module = parse_module(&context, text.as_bytes(), "the kit's call")?;
            lower_requests(&module, &rules, &LowerOptions::default()).map(|_| module)
        };
        let module = lower(&variants).or_else(|error| {
            // A rule may refuse some sets of active arguments; the others must still be right.
            variants.retain(|variant| {
                seen.refused.store(false, Ordering::Relaxed);
                lower(std::slice::from_ref(variant)).is_ok() || !seen.refused.load(Ordering::Relaxed)
            });
            if variants.is_empty() { Err(error) } else { lower(&variants) }
        })?;
        Ok(Derivatives {
            code: Code::Llvm(Jit::new(&module, options)?),
            variants,
            was_applied: seen.applied.load(Ordering::Relaxed),
        })
    }

    /// `shadows` has one set of buffers for each lane.
    pub fn run(&self, variant: usize, buffers: &mut Buffers, shadows: &mut [Buffers]) -> Result<(), Failure> {
        self.code.call(&variant.to_string(), buffers.iter_mut().chain(shadows.iter_mut().flatten()))?;
        if self.variants[variant].is_split {
            buffers.iter_mut().for_each(|buffer| buffer.fill(f64::NAN));
            self.code.call(&format!("{variant}.back"), buffers.iter_mut().chain(shadows.iter_mut().flatten()))?;
        }
        Ok(())
    }
}

/// Forward over reverse, with the arguments in `active` active in both.
pub(super) struct SecondOrder(Jit);

impl SecondOrder {
    /// None if the rule has no second derivative.
    pub fn compile(
        subject: &Subject,
        form: &Form,
        active: &[usize],
        options: &JitOptions,
    ) -> Result<Option<Self>, Failure> {
        let buffers = subject.arguments.len() + 1;
        let is_active = |buffer: usize| buffer + 1 == buffers || active.contains(&buffer);
        let gradient = Variant { mode: Mode::Reverse, active: active.to_vec(), width: 1, is_split: false };
        let parameters: Vec<_> = (0..2 * buffers).map(|at| format!("ptr %p{at}")).collect();
        let outer = |at: usize| match is_active(at % buffers) {
            true => format!(", ptr @enzyme_dup, ptr %p{at}, ptr %p{}", 2 * buffers + at),
            false => format!(", ptr @enzyme_const, ptr %p{at}"),
        };
        let outer =
            format!("(...) @__enzyme_fwddiff(ptr @kit.gradient{})", (0..2 * buffers).map(outer).collect::<String>());
        let text = format!(
            "{}{DECLARATIONS}define internal void @kit.gradient({}) {{\n  call void {}\n  ret void\n}}\n{}",
            kernel(subject, form)?,
            parameters.join(", "),
            request("autodiff", buffers, &gradient),
            table_function("second", 4 * buffers, &outer)
        );
        let (context, watched) = (Context::create(), Watched { rule: subject.rule.clone(), seen: Arc::default() });
        let module = parse_module(&context, text.as_bytes(), "the kit's call")?;
        match lower_requests(&module, &Rules::builtin().with(watched), &LowerOptions::default()) {
            Err(error) if lacks_second_derivative(&error) => Ok(None),
            outcome => Ok(Some(SecondOrder(outcome.and_then(|_| Jit::new(&module, options))?))),
        }
    }

    /// Takes the point, its adjoints, and the tangents of both.
    pub fn run(&self, all: &mut [Buffers; 4]) -> Result<(), Failure> {
        call(&self.0, "second", all.iter_mut().flatten())
    }
}

/// The functions that call the kernel or one of its derivatives.
fn entry(name: &str, buffers: usize, variant: Option<&Variant>) -> String {
    let Some(variant) = variant else {
        let arguments: Vec<_> = (0..buffers).map(|buffer| format!("ptr %p{buffer}")).collect();
        return table_function(name, buffers, &format!("@kit.kernel({})", arguments.join(", ")));
    };
    let define =
        |name: &str, kind| table_function(name, buffers * (1 + variant.width), &request(kind, buffers, variant));
    let (whole, half) = if variant.mode == Mode::Forward { ("fwddiff", "fwdsplit") } else { ("autodiff", "reverse") };
    if variant.is_split {
        define(name, "augmentfwd") + &define(&format!("{name}.back"), half)
    } else {
        define(name, whole)
    }
}

fn request(kind: &str, buffers: usize, variant: &Variant) -> String {
    let argument = |buffer: usize| match buffer + 1 == buffers || variant.active.contains(&buffer) {
        true => {
            let pointers = (0..=variant.width).map(|lane| format!(", ptr %p{}", lane * buffers + buffer));
            format!("ptr @enzyme_dup{}", pointers.collect::<String>())
        }
        false => format!("ptr @enzyme_const, ptr %p{buffer}"),
    };
    let arguments: Vec<_> = (0..buffers).map(argument).chain(variant.is_split.then(|| TAPE.to_owned())).collect();
    format!(
        "(...) @__enzyme_{kind}(ptr @kit.kernel, ptr @enzyme_width, i32 {}, {})",
        variant.width,
        arguments.join(", ")
    )
}

/// A function that takes a table of `count` buffers, and makes a call.
fn table_function(name: &str, count: usize, call: &str) -> String {
    let load = |at| format!("  %at{at} = getelementptr ptr, ptr %table, i64 {at}\n  %p{at} = load ptr, ptr %at{at}\n");
    let loads: String = (0..count).map(load).collect();
    format!("define void @kit.{name}(ptr %table) {{\n{loads}  call void {call}\n  ret void\n}}\n")
}

#[allow(unsafe_code)]
fn call<'a>(jit: &Jit, name: &str, buffers: impl Iterator<Item = &'a mut Vec<f64>>) -> Result<(), Failure> {
    let table: Vec<_> = buffers.map(|buffer| buffer.as_mut_ptr()).collect();
    // SAFETY: `entry` wrote the function with this type, and the buffers have the sizes that `Form` gives the kernel.
    // That the rule declares its function's true signature is the documented condition of every check.
    unsafe { jit.function::<unsafe extern "C" fn(*const *mut f64)>(&format!("kit.{name}"))?(table.as_ptr()) };
    Ok(())
}

#[derive(Default)]
struct Seen {
    applied: AtomicBool,
    refused: AtomicBool,
}

/// The rule under test, as an override that notes what happens to it.
struct Watched {
    rule: Arc<dyn Rule>,
    seen: Arc<Seen>,
}

impl Watched {
    fn note<T>(&self, outcome: Result<T, RuleError>) -> Result<T, RuleError> {
        if outcome.is_ok() { &self.seen.applied } else { &self.seen.refused }.store(true, Ordering::Relaxed);
        outcome
    }
}

impl Rule for Watched {
    fn info(&self) -> RuleInfo {
        let mut info = self.rule.info();
        info.overrides = true;
        info
    }

    fn symbols(&self) -> Vec<String> {
        self.rule.symbols()
    }

    fn effects(&self, site: &Site) -> Result<Effects, RuleError> {
        self.rule.effects(site)
    }

    fn forward(&self, emitter: &mut Emitter<'_>) -> Result<(), RuleError> {
        self.note(self.rule.forward(emitter))
    }

    fn reverse(&self, emitter: &mut Emitter<'_>) -> Result<Pullback, RuleError> {
        self.note(self.rule.reverse(emitter))
    }

    fn split(&self, emitter: &mut Emitter<'_>) -> Result<Option<Pullback>, RuleError> {
        self.rule.split(emitter).inspect_err(|_| self.seen.refused.store(true, Ordering::Relaxed))
    }
}
