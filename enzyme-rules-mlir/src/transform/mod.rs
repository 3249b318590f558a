//! Emits derivatives. `forward` is all of forward mode and the first sweep of reverse mode; `reverse` drafts the way
//! back with direct references to forward values, which the plan then supplies.

pub mod elementwise;
mod entry;
mod forward;
mod graphs;
mod lanes;
mod regions;
mod reverse;

use enzyme_rules::rule::RuleError;
use enzyme_rules::{Error, Mode, Problem};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Dialects;
use crate::analysis::Analysis;
use crate::ir::{Block, BlockId, Builder, Op, Value, tidy};
use crate::plan::{self, Scope, Sweeps};
use crate::prepare::Program;
use crate::request::Request;

/// A derivative, with one value for each lane.
type Lanes = Vec<Value>;

/// The adjoints so far. A value without one has zero.
type Adjoints = FxHashMap<Value, Lanes>;

/// The state of one differentiation.
struct Transform<'a> {
    builder: &'a mut Builder,
    program: &'a Program,
    analysis: &'a Analysis,
    request: &'a Request,
    /// For each function, the names of its forward and its reverse sweep.
    names: Vec<[String; 2]>,
    /// Tangents and shadow memrefs.
    shadows: FxHashMap<Value, Lanes>,
    /// For each global, the names of its shadows.
    shadow_globals: Vec<(String, Vec<String>)>,
    /// What the forward sweep leaves for the reverse one.
    notes: Notes,
    /// The block of the forward sweep that is being emitted.
    scope: Option<BlockId>,
    /// Adjoints that are zero where a branch was not taken, and must stay so whatever they are multiplied with.
    masked: FxHashSet<Value>,
}

#[derive(Default)]
struct Notes {
    scopes: FxHashMap<BlockId, Scope>,
    /// By the operation's first result.
    rules: FxHashMap<Value, elementwise::Applied>,
    /// By the result of an allocation: the operation that frees its shadows, and what to give it.
    frees: FxHashMap<Value, (&'static str, Lanes)>,
    /// The sizes that the types of tensors leave open.
    sizes: FxHashMap<Value, Vec<Value>>,
    /// By the first block of a loop, how often it went round; by a block of a graph, the edge that led there.
    decisions: FxHashMap<Option<BlockId>, Value>,
}

/// Adds the derivative and its helpers to the builder's additions, and gives its name. The program must outlive them.
pub fn differentiate(
    builder: &mut Builder,
    dialects: &Dialects,
    request: &Request,
) -> Result<(String, Program), Error> {
    let program = Program::new(builder, dialects, &request.function)?;
    let analysis = Analysis::new(builder, &program, request)?;
    let mut names = Vec::new();
    for (at, function) in program.functions.iter().enumerate() {
        let endings = match request.mode {
            Mode::Forward => ["tangent"; 2],
            _ if at == 0 => ["gradient"; 2],
            _ => ["forward", "reverse"],
        };
        let first = builder.new_name(&format!("{}.{}", function.name, endings[0]));
        let is_split = endings[0] != endings[1];
        let second =
            if is_split { builder.new_name(&format!("{}.{}", function.name, endings[1])) } else { first.clone() };
        names.push([first, second]);
    }
    let mut transform = Transform {
        builder,
        program: &program,
        analysis: &analysis,
        request,
        names,
        shadows: FxHashMap::default(),
        shadow_globals: Vec::new(),
        notes: Notes::default(),
        scope: None,
        masked: FxHashSet::default(),
    };
    let name = transform.run();
    enzyme_ir::shared::error(std::mem::take(&mut builder.errors)).map_or(Ok((name, program)), Err)
}

impl Transform<'_> {
    fn run(&mut self) -> String {
        let involved: Vec<_> =
            (0..self.program.functions.len()).filter(|&at| at == 0 || self.analysis.is_function_active(at)).collect();
        self.add_shadow_globals();
        let mut sweeps: Vec<_> =
            involved.iter().map(|&at| if at == 0 { self.entry() } else { self.callee(at) }).collect();
        if self.is_reverse() && self.builder.errors.is_empty() {
            plan::supply(self.builder, &self.notes.scopes, &self.analysis.reloadable, &mut sweeps);
        }
        for (at, Sweeps { mut forward, reverse }) in involved.into_iter().zip(sweeps) {
            self.builder.location = self.builder.symbols[&self.program.functions[at].name].location();
            let [first, second] = self.names[at].clone();
            match reverse {
                Some(reverse) if at == 0 => forward.ops.extend(reverse.ops),
                Some(reverse) => self.define(&second, reverse),
                None => {}
            }
            self.define(&first, forward);
        }
        self.names[0][0].clone()
    }

    fn define(&mut self, name: &str, mut body: Block) {
        tidy::drop_unused(&mut body);
        tidy::gather_constants(&mut body);
        tidy::keep_switches_readable(self.builder, &mut body);
        self.builder.define_function(name, body);
    }

    fn is_reverse(&self) -> bool {
        self.request.mode == Mode::Reverse
    }

    /// Whether the forward sweep gives the value a tangent or a shadow.
    fn has_shadow(&self, value: Value) -> bool {
        self.analysis.is_active(value) && (!self.is_reverse() || self.builder.ty(value).is_memref())
    }

    fn has_adjoint(&self, value: Value) -> bool {
        self.analysis.is_active(value) && self.builder.ty(value).is_number()
    }

    fn refuse(&mut self, op: &Op, error: &RuleError) {
        let message = format!("`{}` has no derivative here: {error}", op.title());
        self.builder.report(op.location.diagnostic(Problem::NoDerivative, message));
    }
}

/// The positions at which any of the lists has a value that passes the test. The lists name the same things, as
/// a loop's results and the arguments of its body do.
fn positions(lists: &[&[Value]], test: impl Fn(Value) -> bool) -> Vec<usize> {
    (0..lists[0].len()).filter(|&at| lists.iter().any(|list| test(list[at]))).collect()
}

fn pick(values: &[Value], positions: &[usize]) -> Vec<Value> {
    positions.iter().map(|&at| values[at]).collect()
}
