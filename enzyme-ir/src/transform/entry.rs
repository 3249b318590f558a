//! The function that callers see: it has the request's signature and looks after the tape.

use super::{Context, bits, pack, packed_type, unpack};
use crate::analysis::activity::Shadowing;
use crate::analysis::origins::Object;
use crate::analysis::program::FunctionId;
use crate::llvm::{Builder, Function, Op, Place, Relocator, Type, Value};
use crate::request::Activity;
use crate::runtime;

pub(super) fn emit(context: &Context<'_, '_>) -> Function {
    let (analysis, request, width) = (context.analysis, context.analysis.request, context.width);
    let (top, signature) = (analysis.program.top(), context.signature(FunctionId::TOP));
    let (parameters, result) = (top.function.parameters(), top.function.ty().result());
    let function = declare(context, &parameters, result);
    let b = Builder::new(context.module);
    b.at_end(function.add_block("entry")).set_location(Relocator::new(function, top.function).relocate(None));

    let (mut given, mut arguments) = (function.parameters().into_iter(), Vec::new());
    let guarded = guarded_arguments(context);
    for (index, &parameter) in parameters.iter().enumerate() {
        let value = given.next().expect("a parameter for each of the function's").named(&parameter.name());
        let shadows: Vec<Value> =
            given.by_ref().take(if request.arguments[index].has_shadow() { width } else { 0 }).collect();
        if let Some(&shadow) = shadows.first().filter(|_| guarded[index] && value.ty().is_pointer()) {
            let is_own_shadow = b.binary(Op::And, b.equal(value, shadow), b.unequal(value, value.ty().zero()));
            let name = top.original.source_name();
            let message = format!(
                "argument {} of `{name}` is its own shadow; give it another, or request run-time activity",
                index + 1
            );
            b.when(is_own_shadow, || runtime::fail(&b, &message));
        }
        arguments.push(value);
        if analysis.has_shadow(parameter) {
            let resting = || vec![bits::resting(&b, value, &analysis.cells.of_value(parameter)); width];
            arguments.extend(if shadows.is_empty() { resting() } else { shadows });
        }
    }
    arguments.extend(given.filter(|_| signature.is_seeded));
    clear_global_shadows(context, &b);

    let (has_result, shadow_count) = (usize::from(!result.is_void()), if signature.returns_shadow { width } else { 0 });
    let returned = call_sweeps(context, &b, arguments);
    let outputs = unpack(&b, returned, has_result + shadow_count + signature.adjoints.len() * width);
    let (primal, rest) = outputs.split_at(has_result);
    let (shadows, adjoints) = rest.split_at(shadow_count);

    let mut wanted: Vec<Value> = primal.iter().copied().filter(|_| request.primal_result).collect();
    if request.result.has_shadow() {
        let layout = top.results.first().map(|&result| analysis.cells.of_value(result)).unwrap_or_default();
        wanted.extend(
            (0..width).map(|lane| shadows.get(lane).copied().unwrap_or_else(|| bits::resting(&b, primal[0], &layout))),
        );
    }
    for (&parameter, _) in
        parameters.iter().zip(&request.arguments).filter(|(_, activity)| **activity == Activity::Active)
    {
        let place = signature.adjoints.iter().position(|&active| active == parameter);
        wanted
            .extend((0..width).map(|lane| place.map_or(parameter.ty().zero(), |place| adjoints[place * width + lane])));
    }
    b.ret(pack(&b, &wanted));
    function
}

fn declare(context: &Context<'_, '_>, parameters: &[Value], result: Type) -> Function {
    let request = context.analysis.request;
    let typed = || parameters.iter().map(|parameter| parameter.ty()).zip(&request.arguments);
    let inputs =
        typed().flat_map(|(ty, activity)| std::iter::once(ty).chain(context.lanes_of(ty, activity.has_shadow())));
    let inputs: Vec<Type> = inputs.chain(context.lanes_of(result, request.result == Activity::Active)).collect();
    let primal = Some(result).filter(|result| request.primal_result && !result.is_void());
    let adjoints = typed().flat_map(|(ty, activity)| context.lanes_of(ty, *activity == Activity::Active));
    let outputs: Vec<Type> =
        primal.into_iter().chain(context.lanes_of(result, request.result.has_shadow())).chain(adjoints).collect();
    let role = if context.is_reverse() { "gradient" } else { "derivative" };
    let function = context.add_function(FunctionId::TOP, role, packed_type(context.module, &outputs).function(&inputs));
    function.make_external();
    function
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

/// Nothing of one request may show in the next.
fn clear_global_shadows(context: &Context<'_, '_>, b: &Builder) {
    for &shadow in
        context.analysis.cells.globals.iter().filter_map(|global| context.global_shadows.get(global)).flatten()
    {
        let address = if shadow.is_thread_local() {
            b.call_intrinsic("llvm.threadlocal.address", &[shadow.ty()], &[shadow])
        } else {
            shadow
        };
        b.clear(address, b.i64(context.module.size_of(shadow.global_type()) as i64));
    }
}

fn call_sweeps(context: &Context<'_, '_>, b: &Builder, mut arguments: Vec<Value>) -> Value {
    let (sweeps, tape) = (context.signature(FunctionId::TOP).forward, &context.tape);
    if !tape.is_used() {
        arguments.splice(..0, context.is_reverse().then(|| context.module.pointer().poison()));
        return b.call(sweeps, &arguments);
    }
    // The sweeps promise that their tape memory is theirs alone, which holds only until it is released.
    sweeps.value().mark(Place::Function, &["noinline"]);
    let state = tape.open(b);
    arguments.insert(0, state);
    let may_unwind = !sweeps.value().has_attribute(Place::Function, "nounwind");
    let result = match context.module.functions().find(|function| may_unwind && function.has_personality()) {
        Some(model) => {
            let [done, unwound] = ["done", "unwound"].map(|name| b.function().add_block(name));
            b.function().copy_personality(model);
            let result = b.invoke(sweeps, &arguments, done, unwound);
            b.at_end(unwound).clean_up(|| tape.close(b, state, true));
            b.at_end(done);
            result
        }
        None => b.call(sweeps, &arguments),
    };
    tape.close(b, state, false);
    result
}
