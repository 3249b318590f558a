//! Keep, recompute or tape: the core's minimum cut, over the core's estimates of cost.
//!
//! The draft of the reverse sweep uses forward values directly, so it needs exactly what the rules' formulas read.
//! A value is supplied at the start of the reverse of a block in its own region: its *home* for that use. What the
//! derivative's first block defines is simply kept.

mod supply;
mod tape;

use enzyme_ir::shared::{SINK, SOURCE, UNCUTTABLE, cost, source_side};
use rustc_hash::{FxHashMap, FxHashSet};
pub use supply::supply;

use crate::Role;
use crate::ir::{Block, BlockId, Builder, Op, Value};
use crate::mlir::{Location, Type, TypeKind};

const MOST_RUNS: u128 = 1 << 48;
const MOST_ELEMENTS: u128 = 1 << 32;
/// The cost of taping a value that memory cannot hold. All others together stay below it.
const UNTAPEABLE: u128 = 1 << 108;

/// The two sweeps of one function.
pub struct Sweeps {
    pub forward: Block,
    pub reverse: Option<Block>,
}

/// A block of the forward sweep that has a reverse.
pub struct Scope {
    parent: Option<BlockId>,
    /// The first block of its region.
    region: Option<BlockId>,
    /// How often it is guessed to run.
    runs: u128,
    pub counted: Option<Counted>,
}

/// The forward values that describe a `For`. `trips` is an `index`.
#[derive(Clone, Copy)]
pub struct Counted {
    pub induction: Value,
    pub lower: Value,
    pub step: Value,
    pub trips: Value,
}

impl Scope {
    pub fn new(parent: Option<(BlockId, &Scope)>, region: Option<BlockId>, trips: u128) -> Scope {
        let runs = trips.clamp(1, MOST_RUNS) * parent.map_or(1, |(_, parent)| parent.runs);
        Scope { parent: parent.map(|(id, _)| id), region, runs: runs.min(MOST_RUNS), counted: None }
    }
}

/// How a value can be had again.
enum Recipe {
    /// By repeating the operation, at this cost.
    Repeat(Op, u128),
    /// From the number of the iteration.
    Induction(Counted),
    None,
}

impl Recipe {
    fn inputs(&self) -> Vec<Value> {
        match self {
            Recipe::Repeat(op, _) => op.operands.clone(),
            Recipe::Induction(counted) => vec![counted.lower, counted.step],
            Recipe::None => Vec::new(),
        }
    }
}

struct Definition {
    scope: BlockId,
    /// Greater than those of the values that it is computed from.
    position: usize,
    location: Location,
    recipe: Recipe,
}

/// What the start of one reverse block must provide, each list in the order of the forward sweep.
#[derive(Default)]
struct Provision {
    taped: Vec<Value>,
    recomputed: Vec<Value>,
}

struct Plan<'a> {
    scopes: &'a FxHashMap<BlockId, Scope>,
    top: Option<BlockId>,
    definitions: FxHashMap<Value, Definition>,
    provisions: FxHashMap<BlockId, Provision>,
}

impl<'a> Plan<'a> {
    fn new(
        builder: &Builder,
        scopes: &'a FxHashMap<BlockId, Scope>,
        reloadable: &FxHashSet<Value>,
        sweeps: &[Sweeps],
    ) -> Plan<'a> {
        let (definitions, provisions) = Default::default();
        let mut plan = Plan { scopes, top: sweeps[0].forward.id, definitions, provisions };
        sweeps.iter().for_each(|sweeps| plan.define(builder, reloadable, &sweeps.forward));
        let mut needs = Vec::new();
        sweeps
            .iter()
            .filter_map(|sweeps| sweeps.reverse.as_ref())
            .for_each(|block| plan.find_needs(block, None, &mut needs));
        plan.decide(builder, needs);
        plan
    }

    fn define(&mut self, builder: &Builder, reloadable: &FxHashSet<Value>, block: &Block) {
        let Some((scope, about)) = block.id.and_then(|id| Some((id, self.scopes.get(&id)?))) else { return };
        let add = |plan: &mut Self, value, location, recipe| {
            plan.definitions.insert(value, Definition { scope, position: plan.definitions.len(), location, recipe });
        };
        for &argument in &block.arguments {
            let recipe = about.counted.filter(|it| it.induction == argument).map_or(Recipe::None, Recipe::Induction);
            add(self, argument, block.ops.first().map_or(builder.location, |op| op.location), recipe);
        }
        for op in &block.ops {
            op.blocks().for_each(|inner| self.define(builder, reloadable, inner));
            for &result in &op.results {
                let cost = if reloadable.contains(&result) { Some(cost::LOAD) } else { computing_cost(builder, op) };
                add(self, result, op.location, cost.map_or(Recipe::None, |cost| Recipe::Repeat(op.clone(), cost)));
            }
        }
    }

    /// Where a value that the reverse of `scope` uses must be supplied. None if it is at hand.
    fn home(&self, value: Value, scope: Option<BlockId>) -> Option<BlockId> {
        let defined_in = Some(self.definitions.get(&value)?.scope).filter(|&id| Some(id) != self.top)?;
        let region = self.scopes[&defined_in].region;
        std::iter::successors(scope, |id| self.scopes[id].parent).find(|id| self.scopes[id].region == region)
    }

    fn find_needs(&self, block: &Block, scope: Option<BlockId>, needs: &mut Vec<(Value, BlockId)>) {
        let scope = block.id.or(scope);
        for op in &block.ops {
            needs.extend(op.operands.iter().filter_map(|&operand| Some((operand, self.home(operand, scope)?))));
            op.blocks().for_each(|inner| self.find_needs(inner, scope, needs));
        }
    }

    /// Each need has a node "needed" and after it a node "recomputed". The edge between them costs what taping does;
    /// "recomputed" costs the computation and makes its inputs needed.
    fn decide(&mut self, builder: &Builder, certain: Vec<(Value, BlockId)>) {
        let (mut nodes, mut needs, mut edges) = (FxHashMap::default(), Vec::new(), Vec::new());
        let mut pending: Vec<_> = certain.into_iter().map(|need| (SOURCE, need)).collect();
        while let Some((from, need @ (value, home))) = pending.pop() {
            let next = 2 + 2 * needs.len();
            let needed = *nodes.entry(need).or_insert(next);
            edges.push((from, needed, UNCUTTABLE));
            if needed != next {
                continue;
            }
            needs.push(need);
            let (recipe, runs) = (&self.definitions[&value].recipe, self.scopes[&home].runs);
            let taping = tape::bytes(builder.ty(value)).map_or(UNTAPEABLE, |bytes| cost::TAPE_BYTE * bytes * runs);
            let computing = match recipe {
                Recipe::Repeat(_, cost) => cost * elements(builder.ty(value)) * runs,
                Recipe::Induction(_) => 0,
                Recipe::None => UNCUTTABLE,
            };
            edges.extend([(needed, needed + 1, taping), (needed + 1, SINK, computing)]);
            let inputs = recipe.inputs().into_iter().filter_map(|input| Some((input, self.home(input, Some(home))?)));
            pending.extend(inputs.map(|input| (needed + 1, input)));
        }
        let side = source_side(2 + 2 * needs.len(), &edges);
        let mut chosen: Vec<_> = needs.into_iter().zip(side[2..].chunks(2)).filter(|(_, side)| side[0]).collect();
        chosen.sort_by_key(|((value, _), _)| self.definitions[value].position);
        for ((value, home), side) in chosen {
            let provision = self.provisions.entry(home).or_default();
            if side[1] { &mut provision.recomputed } else { &mut provision.taped }.push(value);
        }
    }
}

/// The guess for how many numbers a value has.
fn elements(ty: Type) -> u128 {
    let sizes = ty.shape().filter(|_| ty.is_array()).unwrap_or_default();
    sizes.into_iter().fold(1, |all, size| (all * size.map_or(cost::TRIPS, |size| size as u128)).clamp(1, MOST_ELEMENTS))
}

/// For each element. None if the operation must not be repeated.
fn computing_cost(builder: &Builder, op: &Op) -> Option<u128> {
    let has_floats = |values: &[Value]| values.iter().any(|&value| builder.ty(value).is_number());
    // A compiler may round the floats differently the second time, and a decision must come out the same.
    let is_decision = has_floats(&op.operands) && !has_floats(&op.results) && op.name != "tensor.dim";
    // `memref.reshape` reads its sizes from memory.
    let reads =
        op.role() == Some(Role::View) && op.operands[1..].iter().any(|&it| builder.ty(it).kind() == TypeKind::MemRef);
    (op.is_pure() && !is_decision && !reads).then(|| match op.name.as_str() {
        _ if op.operands.is_empty() => 0,
        "math.absf" | "math.fma" | "math.copysign" | "complex.re" | "complex.im" | "complex.create" => 1,
        "complex.add" | "complex.sub" | "complex.neg" | "complex.conj" => 2,
        "arith.divf" | "math.sqrt" | "complex.mul" => cost::DIVISION,
        name if ["arith.", "index.", "memref.", "tensor.", "vector."].iter().any(|it| name.starts_with(it)) => 1,
        _ => cost::LIBRARY_CALL,
    })
}
