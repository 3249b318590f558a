//! Packs the lanes that a loop carries into vectors, in finished derivatives.
//!
//! A loop without a recurrence is vectorised along its iterations, lane by lane. One with a recurrence is not, and LLVM
//! seldom finds its lanes by itself. They are phis of the same shape that stand side by side. Packing any values that
//! have one opcode is right, so a wrong guess at them costs only time.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::analysis::cfg::{Cfg, LoopId};
use crate::llvm::{Block, Builder, FastMath, Function, Op, Precision, Value};

/// Lanes beyond this go in further vectors.
const WIDEST: usize = 8;
/// How deep shapes are compared, and how long a chain of operations may be.
const SHAPE_DEPTH: u32 = 3;
const LONGEST_CHAIN: u32 = 200;

/// One value for each lane.
type Bundle = Vec<Value>;

pub(super) fn pack(function: Function, width: usize) {
    if width == 1 {
        return;
    }
    let (cfg, mut is_changed) = (Cfg::new(function), false);
    for id in (0..cfg.loops.len()).rev().map(LoopId) {
        let mut packer = Packer { cfg: &cfg, id, packed: Vec::new(), seen: FxHashSet::default(), gathered: 0 };
        packer.carried(width).iter().for_each(|bundle| packer.explore(bundle, LONGEST_CHAIN));
        if packer.pays() {
            packer.emit();
            is_changed = true;
        }
    }
    if is_changed {
        function.run_passes("early-cse,adce");
    }
}

fn is_arithmetic(value: Value) -> bool {
    matches!(value.op(), Some(Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::FNeg | Op::Select | Op::FCmp))
}

fn shape(value: Value, depth: u32) -> u64 {
    let operands = value.operands().filter(|_| depth > 0 && is_arithmetic(value));
    let inner = operands.fold(0, |all: u64, operand| all.wrapping_add(shape(operand, depth - 1)));
    FxBuildHasher.hash_one((value.op(), value.fast_math() == FastMath::STRICT, inner)).rotate_left(23)
}

/// The vector whose lanes these are, in order.
fn source(bundle: &[Value]) -> Option<Value> {
    let vector = bundle[0].is(Op::ExtractElement).then(|| bundle[0].operand(0))?;
    let is_lane = |(lane, it): (usize, &Value)| {
        it.is(Op::ExtractElement) && it.operand(0) == vector && it.operand(1).as_int() == Some(lane as i64)
    };
    (vector.ty().count() == bundle.len() as u64 && bundle.iter().enumerate().all(is_lane)).then_some(vector)
}

fn is_uniform(bundle: &[Value]) -> bool {
    bundle.iter().all(|&lane| lane == bundle[0])
}

/// For a phi, they are in the order of the first lane's blocks.
fn operands(bundle: &[Value]) -> Vec<Bundle> {
    if !bundle[0].is(Op::Phi) {
        return (0..bundle[0].operand_count()).map(|at| bundle.iter().map(|it| it.operand(at)).collect()).collect();
    }
    let from = |phi: &Value, block: Block| phi.incoming().into_iter().find(|it| it.1 == block).map(|it| it.0);
    bundle[0]
        .incoming()
        .into_iter()
        .map(|(_, block)| bundle.iter().filter_map(|phi| from(phi, block)).collect())
        .collect()
}

struct Packer<'c> {
    cfg: &'c Cfg,
    id: LoopId,
    /// Each after its operands, but for phis.
    packed: Vec<Bundle>,
    seen: FxHashSet<Bundle>,
    /// How many lanes the loop would have to put into vectors one by one.
    gathered: usize,
}

impl Packer<'_> {
    fn is_inside(&self, value: Value) -> bool {
        value.is_instruction() && self.cfg.find(value.block()).is_some_and(|block| self.cfg[self.id].contains(block))
    }

    fn carried(&self, width: usize) -> Vec<Bundle> {
        let (cfg, span) = (self.cfg, &self.cfg[self.id]);
        let is_real = |phi: &Value| {
            phi.ty().count() == 0 && matches!(phi.ty().precision(), Some(Precision::Single | Precision::Double))
        };
        let phis: Vec<Value> = cfg.blocks[span.header].phis().filter(is_real).collect();
        let is_recurrence = |phi: &Value| {
            let mut users = phi.users().filter(|&user| self.is_inside(user));
            users.next().is_some_and(|user| !matches!(user.op(), Some(Op::FAdd | Op::FSub | Op::Select)))
                || users.next().is_some()
        };
        let is_innermost = (span.header..span.end).all(|block| cfg.loop_of(block) == Some(self.id));
        if is_innermost && !phis.iter().any(is_recurrence) {
            return Vec::new();
        }
        let mut alike: Vec<(_, Bundle)> = Vec::new();
        for phi in phis {
            let next = phi.operands().filter(|&value| self.is_inside(value));
            let key = (phi.ty(), next.fold(0, |all: u64, value| all.wrapping_add(shape(value, SHAPE_DEPTH))));
            match alike.iter_mut().find(|(known, _)| *known == key) {
                Some((_, all)) => all.push(phi),
                None => alike.push((key, vec![phi])),
            }
        }
        let whole = alike.iter().filter(|(_, all)| all.len() % width == 0).flat_map(|(_, all)| all.chunks(width));
        whole.flat_map(|lanes| lanes.chunks(WIDEST)).filter(|lanes| lanes.len() > 1).map(<[_]>::to_vec).collect()
    }

    fn can_pack(&self, bundle: &[Value]) -> bool {
        let first = bundle[0];
        let is_alike = |(lane, &it): (usize, &Value)| {
            it.is_instruction()
                && (it.op(), it.block(), it.ty()) == (first.op(), first.block(), first.ty())
                && !bundle[..lane].contains(&it)
                && it.operands().all(|operand| operand.ty().count() == 0 && !operand.is(Op::Invoke))
                && (!it.is(Op::FCmp)
                    || it.real_predicate() == first.real_predicate() && it.operand(0).ty() == first.operand(0).ty())
        };
        self.is_inside(first)
            && self.cfg.loop_of(self.cfg.block_of(first)) == Some(self.id)
            && (is_arithmetic(first) || first.is(Op::Phi))
            && bundle.iter().enumerate().all(is_alike)
    }

    fn explore(&mut self, bundle: &[Value], depth: u32) {
        if is_uniform(bundle) || source(bundle).is_some() || !self.seen.insert(bundle.to_vec()) {
            return;
        }
        if depth == 0 || !self.can_pack(bundle) {
            self.gathered += bundle.iter().filter(|&&lane| self.is_inside(lane)).count();
            return;
        }
        operands(bundle).iter().for_each(|operand| self.explore(operand, depth - 1));
        self.packed.push(bundle.to_vec());
    }

    /// Moving a lane into or out of a vector costs about as much as an operation, and a vector holds four.
    fn pays(&self) -> bool {
        let members: FxHashSet<Value> = self.packed.iter().flatten().copied().collect();
        let is_taken_out = |lane: &&Value| lane.users().any(|user| self.is_inside(user) && !members.contains(&user));
        let operations = self.packed.iter().filter(|bundle| !bundle[0].is(Op::Phi));
        let saved: usize = operations.map(|bundle| bundle.len() - bundle.len().div_ceil(4)).sum();
        saved > self.gathered + members.iter().filter(is_taken_out).count()
    }

    fn emit(&self) {
        let (cfg, b) = (self.cfg, Builder::new(self.packed[0][0].function().module()));
        let instructions = cfg.blocks[cfg[self.id].header..cfg[self.id].end].iter().flat_map(|it| it.instructions());
        let positions: FxHashMap<Value, usize> = instructions.zip(0..).collect();
        let last_of = |bundle: &[Value]| bundle.iter().copied().max_by_key(|lane| positions[lane]).unwrap_or(bundle[0]);
        let vector_type = |bundle: &[Value]| bundle[0].ty().vector(bundle.len() as u32);
        let flags = |bundle: &[Value]| bundle.iter().fold(bundle[0].fast_math(), |all, lane| all & lane.fast_math());

        // Every vector stands where its last lane does, and so after those of its operands.
        let mut order: Vec<&Bundle> = self.packed.iter().collect();
        order.sort_by_key(|bundle| (!bundle[0].is(Op::Phi), positions[&last_of(bundle)]));
        let mut vectors: FxHashMap<&[Value], Value> = FxHashMap::default();
        let vector_of = |vectors: &FxHashMap<&[Value], Value>, bundle: &[Value]| {
            vectors.get(bundle).copied().or_else(|| source(bundle)).unwrap_or_else(|| match is_uniform(bundle) {
                true => {
                    let first = b.replace(vector_type(bundle).poison(), 0, bundle[0]);
                    b.shuffle(first, first.ty().poison(), &vec![0; bundle.len()])
                }
                false => b.assemble(vector_type(bundle), bundle),
            })
        };
        for &bundle in &order {
            let (first, inputs) = (bundle[0], operands(bundle));
            let input = |at: usize| vector_of(&vectors, &inputs[at]);
            b.before(last_of(bundle));
            let vector = match first.op() {
                Some(Op::Phi) => b.phi(vector_type(bundle)),
                Some(Op::FNeg) => b.fneg(input(0)),
                Some(Op::FCmp) => b.fcmp(first.real_predicate(), input(0), input(1)),
                Some(Op::Select) if is_uniform(&inputs[0]) => b.select(inputs[0][0], input(1), input(2)),
                Some(Op::Select) => b.select(input(0), input(1), input(2)),
                other => b.binary(other.expect("an instruction"), input(0), input(1)),
            };
            vectors.insert(bundle, if first.is(Op::Select) { vector } else { vector.relaxed(flags(bundle)) });
        }
        for bundle in order.iter().filter(|bundle| bundle[0].is(Op::Phi)) {
            // A switch may have several edges to one block, and the phi must have one value for all.
            let mut by_block = FxHashMap::default();
            for ((_, from), lanes) in bundle[0].incoming().into_iter().zip(operands(bundle)) {
                b.at_exit(from);
                vectors[&bundle[..]]
                    .add_incoming(*by_block.entry(from).or_insert_with(|| vector_of(&vectors, &lanes)), from);
            }
        }
        for bundle in order {
            let (last, is_phi) = (last_of(bundle), bundle[0].is(Op::Phi));
            b.before(if is_phi { last.block().first_ordinary().expect("a block is closed") } else { last });
            for (&lane, index) in bundle.iter().zip(0..) {
                let taken = b.extract(vectors[&bundle[..]], index);
                let is_later = |user: &Value| {
                    is_phi
                        || user.is(Op::Phi)
                        || user.block() != last.block()
                        || positions.get(user) > positions.get(&last)
                };
                for user in lane.users().filter(is_later).collect::<Vec<_>>() {
                    user.operands()
                        .enumerate()
                        .filter(|it| it.1 == lane)
                        .for_each(|(at, _)| user.set_operand(at, taken));
                }
            }
        }
    }
}
