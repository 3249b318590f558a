//! The library call: the stages of one differentiation, in order.

use inkwell::values::FunctionValue;

use crate::error::{Diagnostic, Error, Problem};
use crate::examine::{Examined, examine};
use crate::llvm::{self, Function, Module, TypeKind, Value};
use crate::prepare::{has_rule, passes};
use crate::request::{Activity, MAX_WIDTH, Mode, Request, TypeHint};
use crate::rule::Rules;
use crate::runtime::{heirs, tape, workspaces};
use crate::survey::Survey;
use crate::transform;

/// A derivative that has been added to a module.
#[derive(Debug)]
#[non_exhaustive]
pub struct Derivative<'ctx> {
    /// The new function, with external linkage. [`Request`] describes its signature.
    pub function: FunctionValue<'ctx>,
    /// If the request was split, `function` is the first half, and these take its tape.
    pub split: Option<Split<FunctionValue<'ctx>>>,
    /// What is active, kept, recomputed and taped, if the request asked for it.
    pub plan: Option<String>,
    /// What is allowed, but probably not meant.
    pub warnings: Vec<Diagnostic>,
}

/// The second half of a split derivative.
///
/// The first half runs the function. It returns a pointer to its tape, and the result if `primal_result`
/// is set. In forward mode it takes only the function's parameters. In reverse mode it takes their
/// shadows too, and also returns the shadows of a duplicated result.
///
/// All that the second half needs of memory is on the tape, so the caller may overwrite or free its own.
/// Tapes may be used in any order, and by any thread.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Split<F> {
    /// Takes what the whole derivative would, and then the tape, which it frees. In forward mode it
    /// returns what that would, and in reverse mode the adjoints of the active arguments.
    pub finish: F,
    /// As `finish`, but the tape can be used again. None if the request is `differentiable` or has an allocator.
    pub rerun: Option<F>,
    /// Takes a tape and frees it.
    pub discard: F,
}

impl<F> Split<F> {
    pub(crate) fn new(finish: F, rerun: Option<F>, discard: F) -> Split<F> {
        Split { finish, rerun, discard }
    }

    pub(crate) fn functions(self) -> impl Iterator<Item = F> {
        [self.finish, self.discard].into_iter().chain(self.rerun)
    }
}

/// [`Derivative`], in the crate's own handles.
pub(crate) struct Generated {
    pub function: Function,
    pub split: Option<Split<Function>>,
    pub plan: Option<String>,
    pub warnings: Vec<Diagnostic>,
}

/// Adds a derivative of `function` to its module. On an error the module is left as it was.
pub fn differentiate<'ctx>(
    module: &inkwell::module::Module<'ctx>,
    function: FunctionValue<'ctx>,
    request: &Request,
    rules: &Rules,
) -> Result<Derivative<'ctx>, Error> {
    let function = checked_input(module, function)?;
    let Generated { function, split, plan, warnings } = generate(function, request, rules, &Survey::default())?;
    crate::prepare::describe_declarations(function.module(), rules);
    let export = |function: Function| function.to_inkwell(module);
    let split = split.map(|split| Split::new(export(split.finish), split.rerun.map(export), export(split.discard)));
    Ok(Derivative { function: export(function), split, plan, warnings })
}

/// The function, if it belongs to the module and that is valid.
pub(crate) fn checked_input(
    module: &inkwell::module::Module<'_>,
    function: FunctionValue<'_>,
) -> Result<Function, Error> {
    let function = Function::from_inkwell(function);
    if function.module() != Module::from_inkwell(module) {
        return Err(Diagnostic::new(
            Problem::InvalidRequest,
            format!("`{}` belongs to another module", function.source_name()),
        )
        .into());
    }
    if let Err(report) = function.module().verify() {
        return Err(
            llvm::with_excerpt(Diagnostic::new(Problem::InvalidInput, "the module is not valid IR"), &report).into()
        );
    }
    Ok(function)
}

/// The module must be valid, and nothing that `function` reaches may still hold a request.
pub(crate) fn generate(
    function: Function,
    request: &Request,
    rules: &Rules,
    survey: &Survey,
) -> Result<Generated, Error> {
    rules.check().map_err(|conflict| Diagnostic::new(Problem::InvalidRule, conflict.to_string()))?;
    check_request(function, request, rules)?;
    check_options(function, request)?;
    let additions = Additions::from_now_on(function.module());
    let generated = run_stages(function, request, rules, survey);
    match &generated {
        Ok(generated) => additions.keep_what_is_used_by(&entries(generated.function, generated.split)),
        Err(_) => additions.remove(),
    }
    generated.inspect(|_| tape::define_release(function.module()))
}

fn run_stages(function: Function, request: &Request, rules: &Rules, survey: &Survey) -> Result<Generated, Error> {
    let Examined { mut analysis, findings, prepared } = examine(function, request, rules, survey)?;
    if !findings.errors.is_empty() {
        return Err(Error(findings.errors));
    }
    analysis.deferred = findings.deferred;
    let emitted = transform::emit(&analysis)?;
    let mut helpers = analysis.helpers();
    helpers.extend(emitted.has_workspaces.then_some(workspaces::HELPERS));
    helpers.extend(analysis.heirs.are_used().then_some(heirs::HELPERS));
    drop(analysis);
    drop(prepared);
    let functions = [emitted.bodies.clone(), entries(emitted.entry, emitted.split)].concat();
    if !functions.iter().all(|function| function.is_valid()) {
        let message = format!("the derivative of `{}` is not valid IR", function.source_name());
        let diagnostic = Diagnostic::new(Problem::Internal, message)
            .help("this is a fault of enzyme-rules or of a rule; please report it");
        return Err(llvm::with_excerpt(diagnostic, &function.module().verify().err().unwrap_or_default()).into());
    }
    emitted.bodies.iter().copied().for_each(passes::finish);
    emitted.help_vectoriser(request.width);
    functions.into_iter().for_each(|function| transform::finish(function, request));
    helpers.into_iter().try_for_each(|helpers| helpers.link(&entries(emitted.entry, emitted.split)))?;
    let unpinned = survey.unpinned(function.module(), rules).to_vec();
    let warnings = [unpinned, findings.warnings, findings.lost_stores, emitted.warnings].concat();
    Ok(Generated { function: emitted.entry, split: emitted.split, plan: emitted.plan, warnings })
}

fn entries(first: Function, split: Option<Split<Function>>) -> Vec<Function> {
    std::iter::once(first).chain(split.into_iter().flat_map(Split::functions)).collect()
}

fn check_options(function: Function, request: &Request) -> Result<(), Diagnostic> {
    const LARGEST: u64 = 1 << 40;
    let (parameters, hooks) = (function.ty().parameters(), &request.hooks);
    let misfits = |hint: &TypeHint| {
        !parameters.get(hint.argument).is_some_and(|ty| ty.is_pointer())
            || hint.content.bytes() == 0
            || !(hint.content.bytes()..LARGEST).contains(&hint.stride)
            || hint.offset.unsigned_abs() >= LARGEST
    };
    let fault = if request.split && request.error_estimate {
        "an error estimate cannot be split".into()
    } else if request.error_estimate && (request.mode != Mode::Forward || request.width != 1) {
        "an error estimate needs forward mode and a width of 1".into()
    } else if hooks.allocate.is_some() != hooks.free.is_some() {
        "the hooks `allocate` and `free` come together".into()
    } else if let Some(hint) = request.hints.iter().find(|hint| misfits(hint)) {
        format!("{hint:?} needs a pointer parameter, and a stride from its content's size to 2^40")
    } else if let Some(name) = transform::misfitting_hook(function.module(), request) {
        format!("the hook `{}` is not a function of the type that it must have", llvm::clipped(name, 200))
    } else {
        return Ok(());
    };
    Err(Diagnostic::new(Problem::InvalidRequest, format!("in the request for `{}`: {fault}", function.source_name())))
}

fn check_request(function: Function, request: &Request, rules: &Rules) -> Result<(), Diagnostic> {
    let (name, parameters, result) = (function.source_name(), function.ty().parameters(), function.ty().result());
    let invalid = |message: String| Err(Diagnostic::new(Problem::InvalidRequest, message));
    if !function.module().is_little_endian_64_bit() {
        return Err(Diagnostic::new(
            Problem::Unsupported,
            "only little-endian targets with 64-bit pointers are supported",
        ));
    }
    // Their threads would race for the adjoints.
    if ["amdgcn", "r600", "spir"].iter().any(|target| function.module().triple().starts_with(target)) {
        return Err(Diagnostic::new(Problem::Unsupported, "the only GPU target is NVPTX"));
    }
    if function.module().is_device() && request.is_split_forward() {
        let diagnostic = Diagnostic::new(Problem::Unsupported, "split forward mode does not support GPU kernels");
        return Err(diagnostic.help("use `__enzyme_fwddiff`"));
    }
    if !function.has_body() && !has_rule(rules, function) {
        let diagnostic =
            Diagnostic::new(Problem::NoDerivative, format!("`{name}` has no body in this module, and no rule"));
        return Err(diagnostic.help("link the module that defines it into this one (`llvm-link`), or give it a rule"));
    }
    if function.ty().is_variadic() {
        return invalid(format!(
            "`{name}` takes a variable number of arguments; differentiate a function that calls it"
        ));
    }
    if request.arguments.len() != parameters.len() {
        return invalid(format!(
            "`{name}` has {} parameters, but the request has {} activities",
            parameters.len(),
            request.arguments.len()
        ));
    }
    if !(1..=MAX_WIDTH).contains(&request.width) {
        return invalid(format!("the width for `{name}` is {}, but must be from 1 to {MAX_WIDTH}", request.width));
    }
    let arguments = parameters
        .into_iter()
        .zip(&request.arguments)
        .zip(1..)
        .map(|(typed, number)| (format!("argument {number}"), typed));
    for (what, (ty, &activity)) in arguments.chain([("the result".to_owned(), (result, &request.result))]) {
        // Rust and AArch64 pass small records of floats as integers.
        let may_hold_floats = ty.contains(&|kind| matches!(kind, TypeKind::Float(_) | TypeKind::Int(32..)));
        let fault = match (activity, request.mode) {
            (Activity::Const, _) => continue,
            _ if ty.is_void() => "is `void`, so it must be constant",
            (Activity::Active, Mode::Forward) => "cannot be active in forward mode; duplicate it",
            (Activity::Active, _) if !may_hold_floats => "has no floats, so it cannot be active; duplicate a pointer",
            (Activity::Active, _) | (_, Mode::Forward) => continue,
            _ if ty.has_float() => {
                "has floats that are passed by value, so in reverse mode it must be active, not duplicated"
            }
            _ => continue,
        };
        return invalid(format!("{what} of `{name}` {fault}"));
    }
    Ok(())
}

/// The functions and globals that a differentiation adds, which stand at the end of their lists.
struct Additions {
    module: Module,
    /// A function and a global that stand before them. Linking may replace any of the user's.
    marks: [Value; 2],
}

impl Additions {
    fn from_now_on(module: Module) -> Additions {
        let function = module.add_function("enzyme.mark", module.void().function(&[]));
        Additions { module, marks: [function.value(), module.add_global("enzyme.mark", module.int(8).zero())] }
    }

    fn list(&self) -> Vec<Value> {
        let lists = self.module.newest_symbols().into_iter().zip(self.marks);
        lists.flat_map(|(symbols, mark)| symbols.take_while(move |&symbol| symbol != mark)).collect()
    }

    fn remove(self) {
        self.list().into_iter().for_each(Value::erase_symbol);
    }

    fn keep_what_is_used_by(self, entries: &[Function]) {
        let is_entry = |symbol: Value| entries.iter().any(|entry| entry.value() == symbol);
        loop {
            let unused: Vec<Value> =
                self.list().into_iter().filter(|&symbol| !is_entry(symbol) && !symbol.is_used()).collect();
            if unused.is_empty() {
                return;
            }
            unused.into_iter().for_each(Value::erase_symbol);
        }
    }
}

impl Drop for Additions {
    fn drop(&mut self) {
        self.marks.into_iter().for_each(Value::erase_symbol);
    }
}
