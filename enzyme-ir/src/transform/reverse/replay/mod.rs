//! Replay, fusion and checkpoints. All three leave the reverse sweep as it was drafted, and move the
//! forward sweep's loop, with its tape, to the start of each reversed iteration, or segment
//! of iterations. In its old place runs a plain copy of the program's loop, or for fusion nothing.

mod fusion;
mod plain;
mod relocate;
mod snapshots;

pub(super) use self::fusion::Accumulator;
use self::fusion::Tail;
pub(super) use self::relocate::relocate;
use super::draft::Draft;
use crate::analysis::cfg::LoopId;
use crate::analysis::program::{FunctionId, Operation};
use crate::error::{Diagnostic, Problem};
use crate::llvm::{Builder, Type, Value};
use crate::plan::loops::Shape;
use crate::plan::replay::{Obstacle, Repeatable, Strategy, Verdict, taped_bytes};
use crate::plan::{Definitions, Needs, Plan};
use crate::transform::Context;

/// A function with more outermost loops than this has only its first ones looked at.
const MOST_LOOPS: usize = 64;

pub(super) type Candidate = (LoopId, Result<Repeatable, Obstacle>);

/// The outermost loops of the top function that have work for the reverse sweep.
pub(super) fn candidates(context: &Context<'_, '_>) -> Vec<Candidate> {
    let (analysis, cfg) = (context.analysis, &context.analysis.program.top().cfg);
    let Some(overwrites) = &context.overwrites else { return Vec::new() };
    let is_active = |id: LoopId| {
        let mut instructions = cfg.blocks[cfg[id].header..cfg[id].end].iter().flat_map(|block| block.instructions());
        instructions.any(|it| analysis.is_active(it) || analysis.applies_rule(it) || calls_derivative(context, it))
    };
    let outermost = (0..cfg.loops.len()).map(LoopId).filter(|&id| cfg[id].parent.is_none());
    let examine = |id| match context.tape.is_kept() {
        true => Repeatable::new(analysis, overwrites, id),
        false => Err("this kind of request keeps its tape in heap blocks"),
    };
    outermost.filter(|&id| is_active(id)).take(MOST_LOOPS).map(|id| (id, examine(id))).collect()
}

fn calls_derivative(context: &Context<'_, '_>, instruction: Value) -> bool {
    let analysis = context.analysis;
    matches!(analysis.program.operation(instruction), Some(Operation::Call(id)) if analysis.needs_derivative(*id))
}

#[derive(Default)]
pub(super) struct Schedule {
    /// From the last loop to the first.
    pub chosen: Vec<(Repeatable, Strategy)>,
    /// Why each of the other nests of loops is taped.
    declined: Vec<(LoopId, Obstacle)>,
    pub warnings: Vec<Diagnostic>,
    /// Instructions that must go.
    pub obsolete: Vec<Value>,
}

impl Schedule {
    /// `plan` is the one without any replay. `needs` is changed to suit the choices.
    pub fn new(
        draft: &mut Draft<'_, '_>,
        candidates: Vec<Candidate>,
        definitions: &Definitions,
        needs: &mut Needs,
        plan: &Plan,
    ) -> Schedule {
        let (context, analysis, cfg) = (draft.sweep.context, draft.sweep.analysis, &draft.sweep.body.cfg);
        let (mut schedule, mut tail) = (Schedule::default(), Tail::default());
        for (id, candidate) in candidates.into_iter().rev() {
            if draft.loops[id.0].is_none() {
                continue;
            }
            let instructions = || cfg.blocks[cfg[id].header..cfg[id].end].iter().flat_map(|it| it.instructions());
            let may_reserve = |it: Value| {
                calls_derivative(context, it)
                    || analysis.applies_rule(it) && !analysis.is_elementwise(it)
                    || analysis.program.external(it).is_some() && analysis.has_shadow(it)
            };
            let is_limited = analysis.request.memory_budget.is_some()
                && (taped_bytes(analysis, definitions, plan, id) > 0 || instructions().any(may_reserve));
            let is_nest = (cfg[id].header..cfg[id].end).any(|block| cfg.loop_of(block) != Some(id));
            let found = match candidate {
                Ok(found) => found,
                Err(obstacle) => {
                    // The tape of a single loop is no larger than its data, give or take a factor.
                    if is_limited && (is_nest || instructions().any(may_reserve)) {
                        schedule.warnings.push(over_budget(context, FunctionId::TOP, id, obstacle));
                    }
                    schedule.declined.extend(is_nest.then_some((id, obstacle)));
                    continue;
                }
            };
            let is_independent = found.is_independent && !needs_partial_sums(draft, &found, definitions, needs);
            let strategy = match is_independent {
                true if found.only_sums && tail.admit(draft, &found, definitions) => Strategy::Fuse,
                true if is_limited || found.replay_pays(analysis, definitions, plan) => Strategy::Replay,
                false if is_limited && draft.shapes()[id.0] == Some(Shape::Descending) => Strategy::Checkpoint,
                _ => {
                    let why = match is_independent {
                        true => "its tape costs less than running it again",
                        false => "it carries state, and the request has no memory budget",
                    };
                    schedule.declined.extend(is_nest.then_some((id, why)));
                    continue;
                }
            };
            draft.sweep.retained.extend(&found.retained);
            match strategy {
                Strategy::Checkpoint => draft.segmented.push(id),
                _ => needs.replayed.push(id),
            }
            schedule.chosen.push((found, strategy));
        }
        schedule.warnings.extend(nests_in_calls(context));
        schedule.obsolete = tail.emit(draft, definitions, needs);
        schedule
    }

    pub fn verdicts(&self) -> Vec<Verdict> {
        let chosen = self.chosen.iter().map(|(found, strategy)| (found.id, Ok(*strategy)));
        chosen.chain(self.declined.iter().map(|&(id, why)| (id, Err(why)))).collect()
    }
}

/// The built-in rules for additions need none of their operands, but a user's might.
fn needs_partial_sums(draft: &Draft<'_, '_>, found: &Repeatable, definitions: &Definitions, needs: &Needs) -> bool {
    let partial: Vec<Value> =
        found.sums.iter().flat_map(|sum| &sum.values).map(|&it| draft.sweep.copy_of(it)).collect();
    let cfg = &draft.sweep.body.cfg;
    let is_inside = |it: &Value| definitions.get(*it).is_some_and(|known| cfg[found.id].contains(known.site.block));
    needs.certain.iter().any(|(value, site)| site.function == FunctionId::TOP && partial.contains(value))
        || partial.iter().flat_map(|value| value.users()).filter(is_inside).any(|user| !partial.contains(&user))
}

/// Warns of the first nest of loops in each function that the top one calls outside its own loops.
fn nests_in_calls(context: &Context<'_, '_>) -> Vec<Diagnostic> {
    let (analysis, program) = (context.analysis, &context.analysis.program);
    let is_called_once = |call: &Value| {
        program.owner(*call) == FunctionId::TOP
            && program.top().cfg.loop_of(program.top().cfg.block_of(*call)).is_none()
    };
    let obstacle = if analysis.request.split { "the request is split" } else { "its function is not inlined" };
    let limited = program.ids().filter(|&id| analysis.request.memory_budget.is_some() && analysis.needs_derivative(id));
    limited
        .filter(|&id| program[id].callers.iter().any(is_called_once))
        .filter_map(|id| {
            Some(over_budget(context, id, program[id].cfg.loops.iter().find_map(|it| it.parent)?, obstacle))
        })
        .collect()
}

fn over_budget(context: &Context<'_, '_>, function: FunctionId, id: LoopId, obstacle: Obstacle) -> Diagnostic {
    let (program, cfg) = (&context.analysis.program, &context.analysis.program[function].cfg);
    let message = format!("the memory budget does not hold for a loop, because {obstacle}");
    let diagnostic = program.diagnose(Problem::Unsupported, message, cfg.terminator(cfg[id].end - 1));
    diagnostic.help("checkpoints need a counted loop whose state lies in arrays that the function allocates itself")
}

/// A stack slot that holds `value` from the function's start.
fn slot_with(b: &Builder, value: Value) -> Value {
    let slot = b.slot(value.ty());
    Builder::new(b.module).before(slot.next().expect("a block ends in a terminator")).store(value, slot);
    slot
}

fn zeroed_slot(b: &Builder, ty: Type) -> Value {
    slot_with(b, ty.zero())
}
