//! The `__enzyme_*` interface: finds the requests of a module and puts derivatives in their place.
//!
//! Each request becomes a call of a small adapter, which converts the arguments, calls the
//! derivative and fits its results to the type that the program declared.

mod adapter;
mod address;
mod annotations;
mod arguments;
mod choices;
pub(crate) mod hints;
mod internal;
mod markers;
mod order;
mod registrations;
mod results;
mod split;
mod split_forward;
mod wrappers;

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::adapter::{copy_convention, copy_target_options};
use self::address::Accesses;
use self::arguments::Parsed;
use self::choices::Variant;
use self::order::{Nesting, Schedule};
use self::registrations::Registered;
pub(crate) use self::registrations::usage;
pub(crate) use self::results::convert_float;
use crate::batch;
use crate::driver::{self, Split};
use crate::error::{Diagnostic, Error, Problem};
use crate::llvm::{self, Function, Module, Place, Type, Value, load_llvm};
use crate::prepare::twins;
use crate::request::{Hooks, Mode, Request};
use crate::rule::Rules;
use crate::survey::Survey;

/// How [`lower_requests`] works.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LowerOptions {
    /// Whether to describe each derivative's plan in [`Lowered::plans`].
    pub explain: bool,
    /// Sets [`Request::runtime_activity`] in every request.
    pub runtime_activity: bool,
    /// Sets [`Request::strong_zero`] in every request.
    pub strong_zero: bool,
    /// Sets [`Request::nan_check`] in every request.
    pub nan_check: bool,
    /// Sets [`Request::deferred_errors`] in every request.
    pub deferred_errors: bool,
    /// Sets [`Request::strict_math`] in every request.
    pub strict_math: bool,
    /// The hooks of every derivative.
    pub hooks: Hooks,
}

impl LowerOptions {
    fn applied_to(&self, mut request: Request) -> Request {
        request.runtime_activity |= self.runtime_activity;
        request.strong_zero |= self.strong_zero;
        request.nan_check |= self.nan_check;
        request.deferred_errors |= self.deferred_errors;
        request.strict_math |= self.strict_math;
        Request { explain: self.explain, hooks: self.hooks.clone(), ..request }
    }
}

/// What [`lower_requests`] has done.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Lowered {
    /// The number of requests that were replaced.
    pub requests: usize,
    /// The plan of each derivative, if the options asked for it.
    pub plans: Vec<String>,
    /// What is allowed, but probably not meant.
    pub warnings: Vec<Diagnostic>,
}

/// Replaces the requests of a valid module, such as calls of `__enzyme_autodiff`, with derivatives.
///
/// An error lists the problems of all requests. The module is then partly lowered, and of no use.
pub fn lower_requests(
    module: &inkwell::module::Module<'_>,
    rules: &Rules,
    options: &LowerOptions,
) -> Result<Lowered, Error> {
    load_llvm()?;
    rules.check().map_err(|conflict| Diagnostic::new(Problem::InvalidRule, conflict.to_string()))?;
    let module = Module::from_inkwell(module);
    let mut report = Report::default();
    wrappers::expose_requests(module);
    internal::name_internal_procedures(module);
    let rules = annotations::translate(module, rules.clone(), &mut report);
    refuse_other_functions(module, &mut report);
    let registered = Registered::collect(module, &rules, &mut report);
    let survey = Survey::default();
    let mut jobs = read_requests(module, &rules, &survey, &mut report);
    let schedule = order::schedule(module, &jobs);
    complete_requests(&mut jobs, &schedule);
    split::share_derivatives(&mut jobs);
    split_forward::pair_up(&mut jobs);
    let mut lowering =
        Lowering { registered, options, report, survey, made: FxHashMap::default(), with_twins: FxHashSet::default() };
    lowering.lower_inside_out(&jobs, &schedule);

    let Report { errors, lowered, .. } = lowering.report;
    if !errors.is_empty() {
        return Err(Error(errors));
    }
    if !lowering.made.is_empty() {
        crate::prepare::describe_declarations(module, &rules);
    }
    lowering.made.into_values().flatten().filter_map(|(_, made)| made?.1).for_each(split::remove_unused);
    remove_interface(module);
    module.verify().map_err(|report| {
        let broken = Diagnostic::new(Problem::Internal, "the lowered module is not valid LLVM IR");
        llvm::with_excerpt(broken, &report).help("this is a fault of enzyme-rules; please report it with the input")
    })?;
    Ok(lowered)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Gradient,
    Tangent,
    Augmented,
    Reverse,
    SplitTangent,
    ErrorEstimate,
    Batch,
}

const KINDS: [(&str, Kind); 7] = [
    ("__enzyme_autodiff", Kind::Gradient),
    ("__enzyme_fwddiff", Kind::Tangent),
    ("__enzyme_augmentfwd", Kind::Augmented),
    ("__enzyme_reverse", Kind::Reverse),
    ("__enzyme_fwdsplit", Kind::SplitTangent),
    ("__enzyme_error_estimate", Kind::ErrorEstimate),
    ("__enzyme_batch", Kind::Batch),
];

impl Kind {
    fn of(function: Function) -> Option<Kind> {
        let name = function.name();
        KINDS.into_iter().find(|(text, _)| name.contains(text)).map(|(_, kind)| kind)
    }

    fn is_split(self) -> bool {
        self == Kind::Augmented || self.takes_tape()
    }

    fn takes_tape(self) -> bool {
        matches!(self, Kind::Reverse | Kind::SplitTangent)
    }

    /// A batch passes its arguments and results as forward mode passes tangents.
    fn mode(self) -> Mode {
        if matches!(self, Kind::Gradient | Kind::Augmented | Kind::Reverse) { Mode::Reverse } else { Mode::Forward }
    }
}

/// A call that is a request.
#[derive(Clone, Copy)]
struct Call {
    instruction: Value,
    kind: Kind,
}

impl Call {
    fn new(instruction: Value) -> Option<Call> {
        Some(Call { instruction, kind: Kind::of(instruction.called_function()?)? })
    }

    /// The type of the result, if it is returned through a pointer that comes first.
    fn memory_result(self) -> Option<Type> {
        self.instruction.attribute(Place::Parameter(0), "sret")?.ty()
    }

    /// The place of the function to differentiate among the arguments.
    fn target_index(self) -> usize {
        self.memory_result().is_some().into()
    }

    fn located(self, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.at("requested in", self.instruction.function(), self.instruction)
    }
}

/// The requests of a module, in program order.
fn find_calls(module: Module) -> Vec<Call> {
    let entries = module.functions().filter(|&function| Kind::of(function).is_some());
    let users = entries.flat_map(|entry| entry.value().users());
    let holders: FxHashSet<_> = users.filter(|user| user.is_call()).map(Value::function).collect();
    let holders = module.functions().filter(|function| holders.contains(function));
    holders.flat_map(Function::instructions).filter_map(Call::new).collect()
}

fn invalid(message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Problem::InvalidRequest, message)
}

/// A name for a message. Those of C++ templates can fill a screen.
fn shown(function: Function) -> String {
    llvm::clipped(&function.source_name(), 200)
}

#[derive(Default)]
struct Report {
    errors: Vec<Diagnostic>,
    lowered: Lowered,
    seen: FxHashSet<(String, Option<String>)>,
}

impl Report {
    /// A fault is reported once, however many requests run into it.
    fn is_new(&mut self, diagnostic: &Diagnostic) -> bool {
        self.seen.insert((diagnostic.message.clone(), diagnostic.notes.first().cloned()))
    }

    fn error(&mut self, diagnostic: Diagnostic) {
        if self.is_new(&diagnostic) {
            self.errors.push(diagnostic);
        }
    }

    fn warning(&mut self, diagnostic: Diagnostic) {
        if self.is_new(&diagnostic) {
            self.lowered.warnings.push(diagnostic);
        }
    }
}

/// What is left of the interface would otherwise be ignored, or fail only in the linker.
fn refuse_other_functions(module: Module, report: &mut Report) {
    let unsupported = |name: &str| {
        Diagnostic::new(Problem::Unsupported, format!("`{}` is not supported", llvm::clipped(name, 200)))
            .help(format!("the requests that can be lowered are {}", KINDS.map(|(name, _)| name).join(", ")))
    };
    for function in module.functions().filter(|function| function.name().contains("__enzyme_")) {
        let is_request = Kind::of(function).is_some();
        let is_called = |user: &Value| user.is_call() && !user.arguments().contains(&function.value());
        let Some(user) = function.value().users().filter(|user| !is_request || !is_called(user)).last() else {
            continue;
        };
        let error = match is_request {
            true => invalid(format!("the address of `{}` is taken", shown(function))).help("call it directly"),
            false => unsupported(&function.source_name()),
        };
        report.error(if user.is_instruction() { error.at("in", user.function(), user) } else { error });
    }
}

/// A request that has been read.
struct Job {
    call: Call,
    holder: Function,
    /// One entry, unless the function or a marker is chosen at run time. None if it is malformed.
    variants: Option<Vec<(Variant, Parsed)>>,
}

impl Job {
    fn targets(&self) -> impl Iterator<Item = Function> {
        self.variants.iter().flatten().map(|(variant, _)| variant.target)
    }
}

fn read_requests(module: Module, rules: &Rules, survey: &Survey, report: &mut Report) -> Vec<Job> {
    let accesses = Accesses::default();
    let calls = find_calls(module);
    let read = |call: Call| -> Result<Vec<_>, Diagnostic> {
        let parse = |variant| arguments::parse(call, &variant).map(|parsed| (variant, parsed));
        choices::variants(call, &accesses)?.into_iter().map(parse).collect()
    };
    let mut jobs = Vec::new();
    for &call in &calls {
        let variants = match wrappers::stranded(call, &calls, &accesses) {
            Some(warning) => {
                report.warning(call.located(warning));
                Some(Vec::new())
            }
            None => read(call).map_err(|error| report.error(call.located(error))).ok(),
        };
        // A function without outputs of its own may pass derivatives on to other processes.
        let warned = variants.iter().flatten().filter(|(_, parsed)| parsed.warning.is_some());
        for (_, parsed) in warned.filter(|_| !survey.communicates(module, rules)) {
            parsed.warning.iter().for_each(|warning| report.warning(call.located(warning.clone())));
        }
        jobs.push(Job { call, holder: call.instruction.function(), variants });
    }
    jobs
}

/// Adds what the surroundings of each request show.
fn complete_requests(jobs: &mut [Job], schedule: &Schedule) {
    let mut evidence = hints::Evidence::default();
    for step in schedule.steps.iter().rev() {
        let job = &mut jobs[step.job];
        for (variant, parsed) in job.variants.iter_mut().flatten() {
            parsed.request.differentiable = step.nesting == Nesting::Certain;
            parsed.request.hints = evidence.gather(job.call, variant.target, &parsed.sources);
            parsed.request.flat_arguments = hints::flat_arguments(job.call, &parsed.sources);
        }
    }
}

struct Lowering<'a> {
    registered: Registered,
    options: &'a LowerOptions,
    report: Report,
    /// Each derivative that was asked for; None if that failed.
    made: FxHashMap<Function, Vec<(Request, Option<Made>)>>,
    with_twins: FxHashSet<Function>,
    survey: Survey,
}

/// A derivative, and its second half if it is split.
type Made = (Function, Option<Split<Function>>);

impl Lowering<'_> {
    fn lower_inside_out(&mut self, jobs: &[Job], schedule: &Schedule) {
        for &index in &schedule.circular {
            let name = jobs[index].targets().next().map(shown).unwrap_or_default();
            let error = invalid(format!("the derivative of `{name}` is requested by code that it contains"));
            self.report.error(jobs[index].call.located(error).help("give each order of derivative its own function"));
        }
        let mut pending: FxHashMap<Function, usize> = FxHashMap::default();
        jobs.iter().for_each(|job| *pending.entry(job.holder).or_default() += 1);
        let mut done = vec![false; jobs.len()];
        for step in &schedule.steps {
            let job = &jobs[step.job];
            // A request around one that failed has nothing to add to that error.
            done[step.job] = step.inner.iter().all(|&inner| done[inner]) && self.lower(job, step.nesting);
            let left = pending.entry(job.holder).or_default();
            *left -= usize::from(done[step.job]);
            if *left == 0 {
                // This removes the loads of markers, which an outer request should not meet.
                job.holder.force_passes("adce");
            }
        }
    }

    fn lower(&mut self, job: &Job, nesting: Nesting) -> bool {
        let Some(variants) = &job.variants else { return false };
        if let Err(error) = self.registered.check_globals(job) {
            self.report.error(job.call.located(error));
            return false;
        }
        let mut arms = Vec::new();
        for (variant, parsed) in variants {
            let derivative = self.callee(job.call, variant.target, parsed);
            let has_twin = nesting == Nesting::Possible && job.call.kind != Kind::Batch;
            derivative.filter(|_| has_twin).into_iter().for_each(|it| self.add_twin(it, variant.target, parsed));
            arms.extend(derivative.map(|derivative| adapter::Arm { variant, parsed, derivative }));
        }
        if arms.len() < variants.len() {
            return false;
        }
        adapter::replace(job.call, &arms);
        self.report.lowered.requests += 1;
        true
    }

    /// The function that does the work of a request.
    fn callee(&mut self, call: Call, target: Function, parsed: &Parsed) -> Option<Function> {
        let found = match call.kind {
            Kind::Batch => batch::generate(target, &parsed.batched(), parsed.request.width),
            _ if parsed.served.is_some() => return self.serving_tangents(call, target, parsed),
            _ => match self.derivative(call, target, self.options.applied_to(parsed.request.clone()))? {
                (_, Some(split)) if call.kind == Kind::Reverse => parsed.tape.second_half(target, split),
                (first, _) => Ok(first),
            },
        };
        found.map_err(|error| self.report.error(call.located(error))).ok().inspect(|found| found.make_internal())
    }

    /// Its faults count only if another request reaches it.
    fn add_twin(&mut self, derivative: Function, target: Function, parsed: &Parsed) {
        if self.with_twins.insert(derivative) {
            let request = Request { differentiable: true, ..self.options.applied_to(parsed.request.clone()) };
            let twin = driver::generate(target, &request, self.registered.rules(&request), &self.survey)
                .map(|twin| twin.function);
            let first = |Error(errors)| errors.into_iter().next().map(|it: Diagnostic| it.message).unwrap_or_default();
            twins::set(derivative, twin.inspect(|twin| twin.make_internal()).map_err(first));
        }
    }

    fn derivative(&mut self, call: Call, target: Function, request: Request) -> Option<Made> {
        if let Some((_, known)) = self.made.get(&target).into_iter().flatten().find(|(made, _)| *made == request) {
            return *known;
        }
        let derivative = match driver::generate(target, &request, self.registered.rules(&request), &self.survey) {
            Ok(generated) => {
                generated.function.make_internal();
                generated.split.into_iter().flat_map(Split::functions).for_each(Function::make_internal);
                self.report.lowered.plans.extend(generated.plan);
                generated.warnings.into_iter().for_each(|warning| self.report.warning(call.located(warning)));
                Some((generated.function, generated.split))
            }
            Err(Error(errors)) => {
                errors.into_iter().for_each(|error| self.report.error(call.located(error)));
                None
            }
        };
        self.made.entry(target).or_default().push((request, derivative));
        derivative
    }
}

fn remove_interface(module: Module) {
    let is_spent = |function: &Function| Kind::of(*function).is_some() && !function.has_body();
    module.functions().filter(is_spent).collect::<Vec<_>>().into_iter().for_each(Function::erase);
    twins::remove(module);
    annotations::remove(module);
    markers::remove(module);
}
