//! Emits derivatives. The input has passed the checks, so only a rule can still refuse.
//!
//! Both modes begin with the same forward sweep: a copy of each function, with shadows beside the
//! values that have them. In forward mode that is all. In reverse mode the sweep also notes a step
//! for each active instruction, from which `reverse` makes the way back.

mod allocations;
pub(crate) mod bits;
mod buffers;
mod calls;
mod capacities;
mod copies;
mod counts;
mod entry;
mod estimate;
mod globals;
mod handles;
mod heirs;
mod homes;
mod hooks;
mod lanes;
mod memory;
mod mixes;
mod moves;
mod overlaps;
mod partials;
mod ranges;
mod reverse;
mod scatters;
mod scopes;
mod split;
mod split_forward;
mod sweep;
mod threads;
mod unions;
mod unneeded;
mod untyped;

use rustc_hash::{FxHashMap, FxHashSet};

use self::homes::Home;
pub(crate) use self::hooks::{finish, misfitting_hook};
pub(crate) use self::reverse::induction_value;
use self::scopes::Scopes;
use self::sweep::Sweep;
use crate::analysis::Analysis;
use crate::analysis::overwrites::Overwrites;
use crate::analysis::program::FunctionId;
use crate::driver::Split;
use crate::error::{Diagnostic, Error};
use crate::llvm::{Builder, Function, Metadata, Module, Place, Type, Value};
use crate::prepare::atomics::{self, Part};
use crate::prepare::openmp::REGION;
use crate::request::{Activity, Mode};
use crate::runtime::settings;
use crate::runtime::tape::Tape;
use crate::runtime::workspaces::Workspaces;

/// Attributes of a function that say nothing true about its derivative.
const PRIMAL_ONLY: &[&str] = &[
    "memory",
    "nofree",
    "nosync",
    "speculatable",
    "willreturn",
    "norecurse",
    "nocallback",
    "allocsize",
    "allockind",
    "noreturn",
];

/// What the functions of one derivative share.
struct Context<'a, 'r> {
    analysis: &'a Analysis<'r>,
    module: Module,
    width: usize,
    /// Only reverse mode has these.
    overwrites: Option<Overwrites>,
    tape: Tape,
    scopes: Scopes,
    /// For each function that needs a derivative.
    signatures: Vec<Option<Signature>>,
    global_shadows: FxHashMap<Value, Vec<Value>>,
    /// By object.
    homes: Vec<Home>,
    /// None if no memory behind a global pointer has a shadow.
    workspaces: Option<Workspaces>,
    /// The stores of which only the shadow's is made.
    unneeded: FxHashSet<Value>,
    links: heirs::Links,
    /// Only split forward mode uses this.
    recording: split_forward::Recording,
}

/// A forward sweep takes the tape, if there is one, then each parameter with its shadows. The top
/// function, which holds both sweeps, then takes the seeds.
struct Signature {
    forward: Function,
    returns_shadow: bool,
    /// Whether the reverse sweep takes seeds, and the parameters whose adjoints it returns.
    is_seeded: bool,
    adjoints: Vec<Value>,
}

pub(crate) struct Emitted {
    pub entry: Function,
    pub split: Option<Split<Function>>,
    /// The functions with derivative code, which want tidying.
    pub bodies: Vec<Function>,
    pub plan: Option<String>,
    pub warnings: Vec<Diagnostic>,
    pub has_workspaces: bool,
    /// The alias scope of shadow memory, if the bodies will not be differentiated again.
    shadow_scope: Option<Metadata>,
}

impl Emitted {
    /// The bodies must have been tidied.
    pub fn help_vectoriser(&self, width: usize) {
        self.bodies.iter().copied().for_each(threads::inside::copy_loops);
        let Some(scope) = self.shadow_scope else { return };
        for &body in &self.bodies {
            lanes::pack(body, width);
            scatters::gather(body, scope);
            overlaps::separate(body, scope);
        }
    }
}

pub(crate) fn emit(analysis: &Analysis<'_>) -> Result<Emitted, Error> {
    let context = Context::new(analysis);
    if analysis.request.split && !context.is_reverse() {
        return split_forward::emit(&context);
    }
    let differentiated = analysis.program.ids().filter(|&id| analysis.needs_derivative(id));
    let mut sweeps: Vec<Sweep<'_, '_>> = differentiated.map(|id| Sweep::run(&context, id)).collect();
    let mut bodies: Vec<Function> = sweeps.iter().map(|sweep| sweep.function).collect();
    fail_on(sweeps.iter_mut().flat_map(|sweep| std::mem::take(&mut sweep.errors)))?;
    let mut warnings = Vec::new();
    let details = match analysis.request.mode {
        Mode::Forward => {
            sweeps.iter().for_each(partials::share);
            threads::teams::start(&context, &[], &mut bodies);
            String::new()
        }
        Mode::Reverse => reverse::emit(&context, sweeps, &mut bodies, &mut warnings)?,
    };
    let plan = analysis.request.explain.then(|| crate::plan::explain::activity(analysis) + &details);
    bodies.iter().for_each(|&body| hooks::report_tape_stores(&context, body));
    let (entry, split) = match analysis.request.split {
        true => split::emit(&context, &mut bodies),
        false => (entry::emit(&context), None),
    };
    context.finish_on_device(entry, split);
    let is_vectorised = !analysis.request.differentiable && !analysis.threads.is_device;
    let shadow_scope = is_vectorised.then_some(context.scopes.shadow);
    Ok(Emitted { entry, split, bodies, plan, warnings, has_workspaces: context.workspaces.is_some(), shadow_scope })
}

fn fail_on(errors: impl IntoIterator<Item = Diagnostic>) -> Result<(), Error> {
    let mut errors: Vec<Diagnostic> = errors.into_iter().collect();
    errors.dedup();
    if errors.is_empty() { Ok(()) } else { Err(Error(errors)) }
}

impl<'a, 'r> Context<'a, 'r> {
    fn new(analysis: &'a Analysis<'r>) -> Self {
        let (request, module) = (analysis.request, analysis.program.module);
        let mut context = Context {
            analysis,
            module,
            width: request.width,
            overwrites: (request.mode == Mode::Reverse).then(|| Overwrites::new(analysis)),
            tape: Tape::new(!request.differentiable && request.hooks.allocate.is_none()),
            scopes: Scopes::new(module, if request.mode == Mode::Forward { request.width } else { 1 }),
            signatures: Vec::new(),
            global_shadows: FxHashMap::default(),
            homes: homes::choose(analysis),
            workspaces: None,
            unneeded: unneeded::stores(analysis),
            links: heirs::Links::default(),
            recording: split_forward::Recording::default(),
        };
        context.unneeded.extend(analysis.program.instructions().filter(|&it| atomics::part(it) == Some(Part::Store)));
        context.workspaces = globals::workspaces(&context);
        context.allow_teams();
        context.signatures =
            analysis.program.ids().map(|id| analysis.needs_derivative(id).then(|| context.declare(id))).collect();
        for &global in analysis.cells.globals.iter().filter(|&&global| analysis.has_shadow(global)) {
            let shadow = |_| {
                let shadow = context.add_shadow_of(global);
                shadow.set_thread_local(global.is_thread_local());
                shadow.aligned(global.alignment().max(8))
            };
            let shadows = (0..request.width).map(shadow).collect();
            context.global_shadows.insert(global, shadows);
        }
        context
    }

    fn is_reverse(&self) -> bool {
        self.overwrites.is_some()
    }

    /// Whether the sweeps take a tape.
    fn has_tape(&self) -> bool {
        self.analysis.request.has_tape()
    }

    fn signature(&self, id: FunctionId) -> &Signature {
        self.signatures[id.0].as_ref().expect("a function that needs a derivative")
    }

    /// The type once for each lane, or not at all.
    fn lanes_of(&self, ty: Type, wanted: bool) -> impl Iterator<Item = Type> + use<> {
        std::iter::repeat_n(ty, if wanted { self.width } else { 0 })
    }

    fn declare(&self, id: FunctionId) -> Signature {
        let (analysis, body) = (self.analysis, &self.analysis.program[id]);
        let (parameters, result) = (body.function.parameters(), body.function.ty().result());
        let is_top = id == FunctionId::TOP;
        let returns_shadow = body.results.iter().any(|&result| analysis.has_shadow(result));
        let may_be_seeded = self.is_reverse() && (!is_top || analysis.request.result == Activity::Active);
        let is_seeded = may_be_seeded
            && analysis.is_given_adjoint(body)
            && body.results.iter().any(|&result| analysis.is_active(result));
        let adjoints: Vec<Value> = parameters
            .iter()
            .copied()
            .filter(|&parameter| self.is_reverse() && analysis.passes_adjoint(parameter))
            .collect();

        let mut inputs: Vec<Type> = self.has_tape().then(|| self.module.pointer()).into_iter().collect();
        let mut exclusive: Vec<usize> = (0..inputs.len()).collect();
        for (index, &parameter) in parameters.iter().enumerate() {
            exclusive.extend(
                body.function.value().has_attribute(Place::Parameter(index), "noalias").then_some(inputs.len()),
            );
            inputs.extend(
                std::iter::once(parameter.ty()).chain(self.lanes_of(parameter.ty(), analysis.has_shadow(parameter))),
            );
        }
        inputs.extend(self.lanes_of(result, is_top && is_seeded));
        let mut outputs: Vec<Type> = Some(result)
            .filter(|result| !result.is_void())
            .into_iter()
            .chain(self.lanes_of(result, returns_shadow))
            .collect();
        outputs.extend(adjoints.iter().flat_map(|parameter| self.lanes_of(parameter.ty(), is_top)));

        let role = match (self.is_reverse(), is_top) {
            (false, _) => "tangent",
            (true, true) => "sweeps",
            (true, false) => "forward",
        };
        let forward = self.add_function(id, role, packed_type(self.module, &outputs).function(&inputs));
        exclusive.into_iter().for_each(|index| _ = forward.value().mark(Place::Parameter(index), &["noalias"]));
        Signature { forward, returns_shadow, is_seeded, adjoints }
    }

    /// An internal function that is compiled as the user's function is.
    fn add_function(&self, id: FunctionId, role: &str, ty: Type) -> Function {
        let body = &self.analysis.program[id];
        let function = self.module.add_function(&format!("{}.{role}", body.original.name()), ty);
        function.make_internal();
        function.copy_personality(body.function);
        let attributes = body.function.value().attributes(Place::Function).into_iter();
        let kept = attributes.filter(|attribute| !PRIMAL_ONLY.iter().any(|name| attribute.is(name)));
        kept.for_each(|attribute| function.value().add_attribute(Place::Function, attribute));
        ["enzyme_math", "alloc-family", REGION, Function::STANDS_FOR]
            .into_iter()
            .for_each(|key| function.value().remove_string_attribute(Place::Function, key));
        settings::attach(function, self.analysis.request);
        function
    }
}

/// Several values travel as a struct, one bare, and none as `void`.
pub(crate) fn packed_type(module: Module, members: &[Type]) -> Type {
    match members {
        [] => module.void(),
        [only] => *only,
        _ => module.structure(members),
    }
}

pub(crate) fn pack(b: &Builder, members: &[Value]) -> Option<Value> {
    let types: Vec<Type> = members.iter().map(|member| member.ty()).collect();
    if members.len() > 1 { Some(b.assemble(packed_type(b.module, &types), members)) } else { members.first().copied() }
}

pub(crate) fn unpack(b: &Builder, packed: Value, count: usize) -> Vec<Value> {
    if count == 1 { vec![packed] } else { (0..count as u64).map(|index| b.extract(packed, index)).collect() }
}
