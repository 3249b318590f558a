//! The order of nested requests: one in code that another differentiates is lowered first.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Call, Job};
use crate::llvm::{Function, Module, Type, Value, ValueKind};

pub(super) struct Step {
    pub job: usize,
    /// The jobs in the code that this one is sure to differentiate.
    pub inner: Vec<usize>,
    pub nesting: Nesting,
}

/// Whether another job differentiates a job's derivative.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Nesting {
    Never,
    /// It calls through a pointer of the right type.
    Possible,
    Certain,
}

pub(super) struct Schedule {
    pub steps: Vec<Step>,
    /// The jobs that would have to come before themselves. They, and those around them, have no step.
    pub circular: Vec<usize>,
}

pub(super) fn schedule(module: Module, jobs: &[Job]) -> Schedule {
    let mut graph = Graph { module, held: FxHashMap::default(), edges: FxHashMap::default(), callable: None };
    jobs.iter().enumerate().for_each(|(index, job)| graph.held.entry(job.holder).or_default().push(index));
    let sure: Vec<_> = jobs.iter().map(|job| graph.jobs_within(job, false)).collect();
    let possible: Vec<_> = jobs.iter().map(|job| graph.jobs_within(job, true)).collect();
    let others = |job: usize| possible[job].iter().copied().filter(move |&inner| inner != job);
    let mut nesting = vec![Nesting::Never; jobs.len()];
    (0..jobs.len()).flat_map(others).for_each(|job| nesting[job] = Nesting::Possible);
    sure.iter().flatten().for_each(|&job| nesting[job] = Nesting::Certain);
    // The two halves of a split derivative share a tape, so there can be only one of it.
    let is_split = |&job: &usize| jobs[job].call.kind.is_split();
    (0..jobs.len()).flat_map(others).filter(is_split).for_each(|job| nesting[job] = Nesting::Certain);

    let (mut steps, mut placed) = (Vec::new(), vec![false; jobs.len()]);
    loop {
        let is_free = |&job: &usize| !placed[job] && sure[job].iter().all(|&inner| placed[inner]);
        let free: Vec<_> = (0..jobs.len()).filter(is_free).collect();
        let mut next: Vec<_> = free.iter().copied().filter(|&job| others(job).all(|inner| placed[inner])).collect();
        // A circle through an indirect call need not be real. If it is, the core meets a request and refuses it.
        if next.is_empty() {
            next.extend(free.first());
        }
        if next.is_empty() {
            break;
        }
        for job in next {
            placed[job] = true;
            steps.push(Step { job, inner: sure[job].clone(), nesting: nesting[job] });
        }
    }
    let circular = (0..jobs.len()).filter(|&job| !placed[job] && contains_itself(job, &sure)).collect();
    Schedule { steps, circular }
}

fn contains_itself(job: usize, inner: &[Vec<usize>]) -> bool {
    let (mut seen, mut work) = (FxHashSet::default(), inner[job].clone());
    while let Some(next) = work.pop() {
        if seen.insert(next) {
            work.extend(&inner[next]);
        }
    }
    seen.contains(&job)
}

#[derive(Default)]
struct Edges {
    direct: Vec<Function>,
    indirect: Vec<Function>,
}

/// The call graph, built as far as it is walked.
struct Graph {
    module: Module,
    held: FxHashMap<Function, Vec<usize>>,
    edges: FxHashMap<Function, Edges>,
    /// The functions whose address is taken, by type.
    callable: Option<FxHashMap<Type, Vec<Function>>>,
}

impl Graph {
    fn jobs_within(&mut self, job: &Job, follow_pointers: bool) -> Vec<usize> {
        let (mut seen, mut work, mut found) = (FxHashSet::default(), Vec::from_iter(job.targets()), Vec::new());
        while let Some(function) = work.pop() {
            if seen.insert(function) {
                found.extend(self.held.get(&function).into_iter().flatten());
                let edges = self.edges_of(function);
                work.extend(edges.direct.iter().chain(edges.indirect.iter().filter(|_| follow_pointers)));
            }
        }
        found
    }

    fn edges_of(&mut self, function: Function) -> &Edges {
        let (module, callable) = (self.module, &mut self.callable);
        self.edges.entry(function).or_insert_with(|| {
            let (mut edges, mut types) = (Edges::default(), FxHashSet::default());
            for call in function.instructions().filter(|&call| call.is_call() && Call::new(call).is_none()) {
                // A function that is handed to another, as to `qsort` or OpenMP, may be called too.
                edges.indirect.extend(call.arguments().into_iter().filter_map(Value::as_function));
                if let Some(callee) = call.called_function() {
                    edges.direct.push(callee);
                } else if call.callee().kind() != ValueKind::InlineAsm && types.insert(call.call_type()) {
                    let by_type = callable.get_or_insert_with(|| address_taken(module));
                    edges.indirect.extend(by_type.get(&call.call_type()).into_iter().flatten());
                }
            }
            edges
        })
    }
}

fn address_taken(module: Module) -> FxHashMap<Type, Vec<Function>> {
    let mut by_type: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for function in module.functions().filter(|function| function.has_body()) {
        let escapes = |user: Value| {
            let first = Call::new(user).map_or(0, |request| request.target_index() + 1);
            !user.is_call() || user.arguments().iter().skip(first).any(|&argument| argument == function.value())
        };
        if function.value().users().any(escapes) {
            by_type.entry(function.ty()).or_default().push(function);
        }
    }
    by_type
}
