//! The plan in words.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::loops::Shape;
use super::replay::Verdict;
use super::{Choice, Definitions, Plan, Source};
use crate::analysis::Analysis;
use crate::analysis::activity::Shadowing;
use crate::analysis::cfg::LoopId;
use crate::analysis::origins::Object;
use crate::analysis::program::FunctionId;
use crate::llvm::{Op, Value};
use crate::request::Mode;

fn line_of(instruction: Value) -> String {
    let frame = instruction.frames().into_iter().next().filter(|frame| frame.line > 0);
    frame.map_or_else(String::new, |frame| format!(" at {}:{}", frame.file, frame.line))
}

/// Printing an instruction in full would number its whole function each time.
fn describe(value: Value) -> String {
    let what = value
        .called_function()
        .map_or_else(|| value.op().map_or("parameter", Op::name).into(), |callee| callee.source_name());
    let name =
        Some(value.name()).filter(|name| !name.is_empty()).map_or_else(String::new, |name| format!("%{name} = "));
    format!("{name}{what} {}{}", value.ty(), line_of(value))
}

fn describe_object(object: Object) -> String {
    match object {
        Object::Foreign => "memory from outside".into(),
        Object::Workspace(_) => "memory behind a global pointer".into(),
        Object::Argument(index) => format!("argument {}", index + 1),
        Object::Beyond(index) => format!("what argument {} points to in turn", index + 1),
        Object::Global(global) => format!("@{}", global.name()),
        Object::Function(function) => function.source_name(),
        Object::Stack(value) | Object::Heap(value) => describe(value),
    }
}

/// What is active: all there is to say in forward mode.
pub(crate) fn activity(analysis: &Analysis<'_>) -> String {
    let (program, origins) = (&analysis.program, &analysis.origins);
    let mode = if analysis.request.mode == Mode::Forward { "forward" } else { "reverse" };
    let mut text = format!("plan for `{}`, {mode} mode\n", program.top().original.source_name());
    let shadowed = origins.objects.iter().enumerate().filter(|&(id, _)| analysis.activity.shadowed_objects[id]);
    for (id, &object) in shadowed.filter(|(_, object)| !matches!(object, Object::Beyond(_))) {
        let remark = if analysis.handles.fill(id) { ": with handles, since its types are in doubt" } else { "" };
        _ = writeln!(text, "  shadow     {}{remark}", describe_object(object));
    }
    let is_guarded = |&access: &Value| {
        matches!(access.op(), Some(Op::Load | Op::Store))
            && analysis.shadowing(access.operand(access.operand_count() - 1)) == Shadowing::Guarded
    };
    for access in program.instructions().filter(is_guarded) {
        _ = writeln!(text, "  guard      {}: the memory may be constant", describe(access));
    }
    for (read, remark) in analysis.threads.remarks(analysis) {
        _ = writeln!(text, "  threads    {}: {remark}", describe(read));
    }
    for id in program.ids() {
        let (name, all) = (program[id].original.source_name(), || program[id].cfg.instructions());
        _ = match analysis.needs_derivative(id) {
            true => writeln!(
                text,
                "  active     {} of {} instructions in `{name}`",
                all().filter(|&value| analysis.is_active(value)).count(),
                all().count()
            ),
            false => writeln!(text, "  inactive   `{name}`, which is called as it is"),
        };
    }
    text
}

/// A function, the shapes of the loops that its reverse sweep runs, and what else is to be said of them.
pub(crate) type Reversal = (FunctionId, Vec<Option<Shape>>, Vec<(LoopId, &'static str)>);

/// How the reverse sweeps get their values.
pub(crate) fn reversal(
    analysis: &Analysis<'_>,
    definitions: &Definitions,
    plan: &Plan,
    shapes: &[Reversal],
    verdicts: &[Verdict],
) -> String {
    let mut text = String::new();
    for &group in &plan.undone {
        _ = writeln!(text, "  undo       stores to {}", describe_object(analysis.origins.objects[group]));
    }
    let mut by_scope: FxHashMap<_, Vec<Value>> = FxHashMap::default();
    for &value in &plan.values {
        let site = definitions[value].site;
        by_scope
            .entry((site.function, analysis.program[site.function].cfg.loop_of(site.block)))
            .or_default()
            .push(value);
    }
    for (function, shapes, notes) in shapes {
        let (body, loops) = (&analysis.program[*function], (0..shapes.len()).filter(|&id| shapes[id].is_some()));
        _ = writeln!(text, "  function `{}`", body.original.source_name());
        for scope in std::iter::once(None).chain(loops.map(|id| Some(LoopId(id)))) {
            let indent = "  ".repeat(2 + scope.map_or(0, |id| body.cfg[id].depth.min(16) as usize));
            if let Some(id) = scope {
                let verdict = verdicts.iter().find(|(of, _)| *of == id && *function == FunctionId::TOP);
                let shape = match shapes[id.0] {
                    _ if let Some((_, Ok(strategy))) = verdict => strategy.reason(),
                    Some(Shape::Ascending) => "independent iterations, reversed in ascending order",
                    Some(Shape::Descending) => "counted, tape reserved on entry",
                    _ => "trip count unknown, tape pushed and popped",
                };
                _ = writeln!(
                    text,
                    "{}loop {}{}: {shape}",
                    &indent[2..],
                    id.0 + 1,
                    line_of(body.cfg.terminator(body.cfg[id].end - 1))
                );
                if let Some((_, Err(obstacle))) = verdict {
                    _ = writeln!(text, "{indent}not replayed, because {obstacle}");
                }
                notes.iter().filter(|(of, _)| *of == id).for_each(|(_, note)| _ = writeln!(text, "{indent}{note}"));
            }
            let mut values = by_scope.remove(&(*function, scope)).unwrap_or_default();
            values.sort_by_key(|&value| definitions[value].site.position);
            for value in values {
                let verb = match (plan.choices[&value], definitions[value].source) {
                    (Choice::Keep, _) => "keep",
                    (Choice::Tape, _) => "tape",
                    (_, Source::Load { .. }) => "reload",
                    (_, Source::Parameter(_)) => "pass again",
                    _ => "recompute",
                };
                _ = writeln!(text, "{indent}{verb:10} {}", describe(value));
            }
        }
    }
    text
}
