//! The function that callers see: it has the request's signature and looks after the tape.

use super::{Context, bits, pack, packed_type, unpack};
use crate::analysis::activity::Shadowing;
use crate::analysis::origins::Object;
use crate::analysis::program::FunctionId;
use crate::llvm::{Builder, Function, Op, Place, Relocator, Type, Value};
use crate::request::Activity;
use crate::runtime;

pub(super) fn emit(context: &Context<'_, '_>) -> Function {
    let (role, sweeps) =
        (if context.is_reverse() { "gradient" } else { "derivative" }, context.signature(FunctionId::TOP).forward);
    let outputs = [result_types(context), adjoint_types(context)].concat();
    let b = begin(context, role, &[input_types(context), seed_types(context)].concat(), &outputs);
    let arguments = take_arguments(context, &b, &b.function().parameters());
    let returned = if context.tape.is_used() {
        let state = context.tape.open(&b);
        let returned = call_sweeps(context, &b, sweeps, Some(state), arguments);
        context.tape.close(&b, state, false);
        returned
    } else {
        call_sweeps(context, &b, sweeps, None, arguments)
    };
    context.workspaces.into_iter().for_each(|workspaces| workspaces.end(&b));
    b.ret(pack(&b, &[results(context, &b, returned), adjoints(context, &b, returned)].concat()));
    b.function()
}

fn parameters<'a>(context: &Context<'a, '_>) -> impl Iterator<Item = (Value, Activity)> + use<'a> {
    let activities: &'a [Activity] = &context.analysis.request.arguments;
    context.analysis.program.top().function.parameters().into_iter().zip(activities.iter().copied())
}

fn result_type(context: &Context<'_, '_>) -> Type {
    context.analysis.program.top().function.ty().result()
}

/// Each parameter and its shadows.
pub(super) fn input_types(context: &Context<'_, '_>) -> Vec<Type> {
    let with_shadows = |(parameter, activity): (Value, Activity)| {
        std::iter::once(parameter.ty()).chain(context.lanes_of(parameter.ty(), activity.has_shadow()))
    };
    parameters(context).flat_map(with_shadows).collect()
}

/// Where a parameter stands among those.
pub(super) fn place_of(context: &Context<'_, '_>, index: usize) -> usize {
    index + parameters(context).take(index).filter(|(_, activity)| activity.has_shadow()).count() * context.width
}

pub(super) fn seed_types(context: &Context<'_, '_>) -> Vec<Type> {
    context.lanes_of(result_type(context), context.analysis.request.result == Activity::Active).collect()
}

/// The result and its shadows, as far as they are wanted.
pub(super) fn result_types(context: &Context<'_, '_>) -> Vec<Type> {
    let (request, result) = (context.analysis.request, result_type(context));
    let primal = Some(result).filter(|result| request.primal_result && !result.is_void());
    primal.into_iter().chain(context.lanes_of(result, request.result.has_shadow())).collect()
}

pub(super) fn adjoint_types(context: &Context<'_, '_>) -> Vec<Type> {
    parameters(context).flat_map(|(each, activity)| context.lanes_of(each.ty(), activity == Activity::Active)).collect()
}

/// A builder in a new external function.
pub(super) fn begin(context: &Context<'_, '_>, role: &str, inputs: &[Type], outputs: &[Type]) -> Builder {
    let function = context.add_function(FunctionId::TOP, role, packed_type(context.module, outputs).function(inputs));
    function.make_external();
    let (b, top) = (Builder::new(context.module), context.analysis.program.top().function);
    b.at_end(function.add_block("entry")).set_location(Relocator::new(function, top).relocate(None));
    b
}

/// From the inputs and the seeds, makes what the sweeps take after the tape. It also clears the shadows of globals.
pub(super) fn take_arguments(context: &Context<'_, '_>, b: &Builder, given: &[Value]) -> Vec<Value> {
    let (analysis, width, guarded) = (context.analysis, context.width, guarded_arguments(context));
    let (mut given, mut arguments) = (given.iter().copied(), Vec::new());
    for (index, (parameter, activity)) in parameters(context).enumerate() {
        let value = given.next().expect("a parameter for each of the function's").named(&parameter.name());
        let shadows: Vec<Value> = given.by_ref().take(if activity.has_shadow() { width } else { 0 }).collect();
        if let Some(&shadow) = shadows.first().filter(|_| guarded[index] && value.ty().is_pointer()) {
            let is_own_shadow = b.binary(Op::And, b.equal(value, shadow), b.unequal(value, value.ty().zero()));
            let name = analysis.program.top().original.source_name();
            let message = format!(
                "argument {} of `{name}` is its own shadow; give it another, or request run-time activity",
                index + 1
            );
            b.when(is_own_shadow, || runtime::fail(b, &message));
        }
        arguments.push(value);
        if analysis.has_shadow(parameter) {
            let resting = || vec![bits::resting(b, value, &analysis.cells.of_value(parameter)); width];
            arguments.extend(if shadows.is_empty() { resting() } else { shadows });
        }
    }
    arguments.extend(given.filter(|_| context.signature(FunctionId::TOP).is_seeded));
    super::globals::reset(context, b);
    arguments
}

/// What the sweeps have returned: the result, its shadows, and the adjoints.
fn split_up(context: &Context<'_, '_>, b: &Builder, returned: Value) -> [Vec<Value>; 3] {
    let (signature, width) = (context.signature(FunctionId::TOP), context.width);
    let has_result = usize::from(!result_type(context).is_void());
    let counts = [has_result, usize::from(signature.returns_shadow) * width, signature.adjoints.len() * width];
    let mut outputs = unpack(b, returned, counts.iter().sum()).into_iter();
    counts.map(|count| outputs.by_ref().take(count).collect())
}

pub(super) fn results(context: &Context<'_, '_>, b: &Builder, returned: Value) -> Vec<Value> {
    let (analysis, [primal, shadows, _]) = (context.analysis, split_up(context, b, returned));
    let mut wanted: Vec<Value> = primal.iter().copied().filter(|_| analysis.request.primal_result).collect();
    if analysis.request.result.has_shadow() {
        let layout = analysis.program.top().results.first().map(|&result| analysis.cells.of_value(result));
        let resting = || bits::resting(b, primal[0], &layout.clone().unwrap_or_default());
        wanted.extend((0..context.width).map(|lane| shadows.get(lane).copied().unwrap_or_else(resting)));
    }
    wanted
}

pub(super) fn adjoints(context: &Context<'_, '_>, b: &Builder, returned: Value) -> Vec<Value> {
    let ([.., adjoints], width, mut wanted) = (split_up(context, b, returned), context.width, Vec::new());
    for (parameter, _) in parameters(context).filter(|&(_, activity)| activity == Activity::Active) {
        let place = context.signature(FunctionId::TOP).adjoints.iter().position(|&active| active == parameter);
        wanted
            .extend((0..width).map(|lane| place.map_or(parameter.ty().zero(), |place| adjoints[place * width + lane])));
    }
    wanted
}

/// For each argument, whether its shadow meets a guard, which would take an equal pair for constant memory.
fn guarded_arguments(context: &Context<'_, '_>) -> Vec<bool> {
    let analysis = context.analysis;
    let mut found = vec![false; analysis.request.arguments.len()];
    let guarded = analysis.program.instructions().filter(|&value| analysis.shadowing(value) == Shadowing::Guarded);
    for &object in guarded.flat_map(|pointer| analysis.origins.of(pointer)) {
        if let Object::Argument(index) = analysis.origins.objects[object] {
            found[index] = !analysis.request.runtime_activity;
        }
    }
    found
}

/// `state` is the tape's, if that is used. It is closed only if an exception passes.
pub(super) fn call_sweeps(
    context: &Context<'_, '_>,
    b: &Builder,
    sweeps: Function,
    state: Option<Value>,
    mut arguments: Vec<Value>,
) -> Value {
    arguments.splice(..0, context.has_tape().then(|| state.unwrap_or(context.module.pointer().poison())));
    let Some(state) = state else { return b.call(sweeps, &arguments) };
    // The sweeps promise that their tape memory is theirs alone, which holds only until it is released.
    sweeps.value().mark(Place::Function, &["noinline"]);
    let may_unwind = !sweeps.value().has_attribute(Place::Function, "nounwind");
    let Some(model) = context.module.functions().find(|function| may_unwind && function.has_personality()) else {
        return b.call(sweeps, &arguments);
    };
    let [done, unwound] = ["done", "unwound"].map(|name| b.function().add_block(name));
    b.function().copy_personality(model);
    let result = b.invoke(sweeps, &arguments, done, unwound);
    b.at_end(unwound).clean_up(|| context.tape.close(b, state, true));
    b.at_end(done);
    result
}

/// The state of the tape that a caller has handed back. A split derivative without an `owner` has none.
pub(super) fn resume(
    context: &Context<'_, '_>,
    b: &Builder,
    handle: Value,
    owner: Option<Value>,
    is_last: bool,
) -> Option<Value> {
    let name = context.analysis.program.top().original.source_name();
    Some(context.tape.resume(b, handle, owner?, is_last, &runtime::tape::complaint(&name)))
}

/// The function that gives a split derivative's tape back unused.
pub(super) fn discard(context: &Context<'_, '_>, owner: Option<Value>) -> Function {
    let b = begin(context, "discard", &[context.module.pointer()], &[]);
    let state = resume(context, &b, b.function().first_parameter(), owner, true);
    state.into_iter().for_each(|state| context.tape.close(&b, state, true));
    b.ret(None);
    b.function()
}
