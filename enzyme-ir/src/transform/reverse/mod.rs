//! The reverse sweeps: draft them, plan how they get their values, and then supply those.
//!
//! The top function's reverse sweep follows its forward sweep in the same function. A callee's is a
//! function of its own, which takes the tape, the forward sweep's parameters and the seeds.

mod adjoints;
mod copies;
mod draft;
mod handles;
mod notes;
mod replay;
mod shortcuts;
mod steps;
mod storage;
mod supply;

use self::draft::Draft;
use self::replay::{Accumulator, Schedule};
pub(crate) use self::supply::induction_value;
use super::sweep::{Step, Sweep};
use super::{Context, fail_on, packed_type};
use crate::analysis::graph;
use crate::analysis::overwrites::has_aliases;
use crate::analysis::program::FunctionId;
use crate::error::{Diagnostic, Error};
use crate::llvm::{Function, Place, Type, Value};
use crate::plan::{Choice, Definitions, Needs, Plan, Source, explain};

/// Adds the callees' reverse sweeps to `bodies`, and returns the plan in words if it is wanted.
pub(super) fn emit<'a, 'r>(
    context: &Context<'a, 'r>,
    sweeps: Vec<Sweep<'a, 'r>>,
    bodies: &mut Vec<Function>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<String, Error> {
    let reverses = declare(context, &sweeps);
    bodies.extend(reverses.iter().skip(1).flatten());
    let (mut needs, mut definitions) = (Needs::default(), Definitions::default());
    let candidates = replay::candidates(context);
    // The top function comes first.
    let mut accumulators = Accumulator::list(&candidates);
    let mut drafts: Vec<Draft<'_, '_>> =
        sweeps.into_iter().map(|sweep| Draft::new(sweep, &reverses, std::mem::take(&mut accumulators))).collect();
    fail_on(drafts.iter_mut().flat_map(|draft| std::mem::take(&mut draft.sweep.errors)))?;
    for draft in &mut drafts {
        draft.list_needs(&mut needs);
        definitions.absorb(std::mem::take(&mut draft.sweep.definitions));
    }

    let mut plan = Plan::new(context.analysis, &definitions, &needs);
    let mut schedule = Schedule::new(&mut drafts[0], candidates, &definitions, &mut needs, &plan);
    if !needs.replayed.is_empty() {
        plan = Plan::new(context.analysis, &definitions, &needs);
    }
    warnings.append(&mut schedule.warnings);
    let shapes: Vec<_> = drafts.iter().map(|draft| (draft.sweep.id, draft.shapes(), draft.notes.clone())).collect();
    let text = if context.analysis.request.explain {
        explain::reversal(context.analysis, &definitions, &plan, &shapes, &schedule.verdicts())
    } else {
        String::new()
    };

    // The side tables are keyed by address, so nothing is erased while they are in use.
    let mut obsolete = defer_frees(context, &drafts, &definitions, &plan);
    let mut taped = vec![Vec::new(); reverses.len()];
    plan.values
        .iter()
        .filter(|value| plan.choices[value] == Choice::Tape)
        .for_each(|&value| taped[definitions[value].site.function.0].push(value));
    for draft in &mut drafts {
        let taped = std::mem::take(&mut taped[draft.sweep.id.0]);
        obsolete.extend(supply::supply(draft, &mut definitions, &mut plan, taped));
    }
    // Later loops go first, since moving a loop replaces the values that it passes on.
    for (found, strategy) in &schedule.chosen {
        obsolete.extend(replay::relocate(&drafts[0], found, *strategy));
    }
    obsolete.into_iter().chain(schedule.obsolete).for_each(Value::erase);
    super::threads::teams::start(context, &reverses, bodies);
    Ok(text)
}

/// The function that holds each reverse sweep. A callee that only sets up shadows has none.
fn declare(context: &Context<'_, '_>, sweeps: &[Sweep<'_, '_>]) -> Vec<Option<Function>> {
    let program = &context.analysis.program;
    let (mut callers, mut busy) = (vec![Vec::new(); program.bodies.len()], vec![FunctionId::TOP.0]);
    for sweep in sweeps {
        busy.extend(context.signature(sweep.id).is_seeded.then_some(sweep.id.0));
        for (.., step) in sweep.steps.iter().flatten() {
            match step {
                Step::Call(callee, _) => callers[callee.0].push(sweep.id.0),
                _ => busy.push(sweep.id.0),
            }
        }
    }
    let has_reverse = graph::reach(&callers, busy);
    let declare = |id: FunctionId| {
        let signature = context.signature(id);
        if id == FunctionId::TOP {
            return signature.forward;
        }
        let seeds = context.lanes_of(program[id].function.ty().result(), signature.is_seeded);
        let inputs: Vec<Type> = signature.forward.ty().parameters().into_iter().chain(seeds).collect();
        let outputs: Vec<Type> =
            signature.adjoints.iter().flat_map(|parameter| context.lanes_of(parameter.ty(), true)).collect();
        let function = context.add_function(id, "reverse", packed_type(context.module, &outputs).function(&inputs));
        function.value().mark(Place::Parameter(0), &["noalias"]);
        function
    };
    program.ids().map(|id| has_reverse[id.0].map(|_| declare(id))).collect()
}

/// Memory that the reverse sweep reads or restores is freed only when the gradient is done.
/// Returns the frees that must go.
fn defer_frees(
    context: &Context<'_, '_>,
    drafts: &[Draft<'_, '_>],
    definitions: &Definitions,
    plan: &Plan,
) -> Vec<Value> {
    let (analysis, origins) = (context.analysis, &context.analysis.origins);
    // Tangents that share the tape must not get the address of freed memory for a shadow.
    let mut is_read = vec![analysis.request.shares_tape; origins.objects.len()];
    let reloaded = plan.values.iter().filter_map(|&value| match definitions[value].source {
        Source::Load { pointer, .. } if plan.choices[&value] == Choice::Recompute => Some(origins.of(pointer)),
        _ => None,
    });
    let restored = drafts
        .iter()
        .flat_map(|draft| &draft.undoing)
        .filter(|undo| plan.undone.contains(&undo.group))
        .map(|undo| origins.of(undo.pointer));
    let retained = drafts.iter().map(|draft| &draft.sweep.retained[..]);
    reloaded.chain(restored).chain(retained).flatten().for_each(|&object| is_read[object] = true);
    let reads_shared = (0..is_read.len()).any(|object| is_read[object] && has_aliases(analysis, object));

    let mut deferred = Vec::new();
    for sweep in drafts.iter().map(|draft| &draft.sweep) {
        for &(call, pointer) in &sweep.frees {
            if origins
                .of(pointer)
                .iter()
                .any(|&object| is_read[object] || reads_shared && has_aliases(analysis, object))
            {
                context.tape.defer(
                    sweep.b.before(call),
                    sweep.tape(),
                    call.callee(),
                    call.call_type(),
                    &call.arguments(),
                );
                deferred.push(call);
            }
        }
    }
    deferred
}
