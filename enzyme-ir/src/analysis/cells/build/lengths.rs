//! Copies whose length shows only at run time.
//!
//! Such a copy merges all that lies behind its two ends. If one is an array within a record, that blurs the other members.
//! So the copies that have blurred something are put off in a second attempt, until it shows what they move.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Constraints;
use crate::analysis::addresses::underlying;
use crate::analysis::cells::describe;
use crate::analysis::cells::graph::{NodeId, Spot, Sweep, Uses};
use crate::analysis::externals::External;
use crate::analysis::program::Body;
use crate::analysis::tbaa;
use crate::llvm::{Op, Value};

const LONGEST_TEXT: i64 = 256;

impl Constraints<'_, '_> {
    pub(super) fn copies(&self) -> impl Iterator<Item = Value> {
        self.program.instructions().filter(|&it| matches!(self.program.external(it), Some(External::Copy { .. })))
    }

    /// Both ends of a copy are one view, unless it is of a short text.
    pub(super) fn copy_views(&mut self, copy: Value) {
        let (length, Body { cfg, evolution, .. }) = (copy.operand(2), &self.program[self.program.owner(copy)]);
        let divisor = evolution.divisor(length);
        let cap =
            (length.calls_intrinsic("llvm.smin") || length.calls_intrinsic("llvm.umin")).then(|| length.operand(1));
        let most = cap.and_then(Value::as_int).or(evolution.range_in(cfg, length, cfg.block_of(copy)).1);
        if let Some(most @ 0..=LONGEST_TEXT) = most.filter(|_| divisor == 1) {
            let [to, from] = self.ends(copy);
            self.graph.window(to, from, most as u64);
            self.elements.insert(copy, (to, Some(most as u64)));
            return;
        }
        let [to, from] = [0, 1].map(|side| self.passed_on(copy.operand(side)));
        let is_counted = !length.is_constant() && !has_header(length, divisor);
        self.graph.window(to, from, length.as_int().map_or(u64::MAX, |bytes| bytes as u64));
        self.elements.insert(copy, (to, None));
        self.flows.iter_mut().for_each(|flows| flows.note_copy(to, if is_counted { divisor } else { 1 }));
    }

    fn ends(&mut self, copy: Value) -> [Spot; 2] {
        [0, 1].map(|side| self.spot(copy.operand(side)))
    }

    /// Those behind which types lie over one another.
    pub(super) fn blurring_copies(&mut self) -> FxHashSet<Value> {
        let mut copies: Vec<Value> = self.copies().filter(|copy| !copy.operand(2).is_constant()).collect();
        let mut blurred: FxHashMap<Spot, bool> = FxHashMap::default();
        copies.retain(|copy| {
            let start = self.spot(copy.operand(0));
            let graph = &self.graph;
            *blurred.entry(graph.resolve(start)).or_insert_with_key(|start| {
                let layout = describe::memory(graph, *start, None);
                layout.is_reused
                    || layout.is_collapsed
                    || graph.cells_of(start.node).any(|it| graph.uses(it).is_mixed())
            })
        });
        copies.into_iter().collect()
    }

    /// Says whether any of the copies that were put off has been kept from merging its ends.
    pub(super) fn settle_copies(&mut self) -> bool {
        let mut copies: Vec<Value> = self.copies().filter(|copy| self.put_off.contains(copy)).collect();
        // One copy may show the type of the next.
        for _ in 0..2 {
            copies.retain(|&copy| self.confine(copy).is_none());
            self.graph.solve();
        }
        let (texts, others): (Vec<Value>, Vec<Value>) = copies.into_iter().partition(|&copy| self.may_be_text(copy));
        others.into_iter().for_each(|copy| self.merge(copy));
        self.graph.solve();
        let filled = self.filled_nodes();
        let (texts, others): (Vec<Value>, Vec<Value>) = texts.into_iter().partition(|&copy| {
            let source = self.spot(copy.operand(1));
            self.may_be_text(copy) && !filled.contains(&self.graph.resolve(source).node)
        });
        others.into_iter().for_each(|copy| self.merge(copy));
        self.graph.solve();
        !texts.is_empty() || !self.elements.is_empty()
    }

    fn merge(&mut self, copy: Value) {
        let [to, from] = self.ends(copy);
        self.graph.window(to, from, u64::MAX);
    }

    /// A copy of elements of one type reaches no further than an index would.
    fn confine(&mut self, copy: Value) -> Option<()> {
        let (ends, length) = (self.ends(copy), copy.operand(2));
        let graph = &self.graph;
        let uses = graph.uses_at(ends[0]) | graph.uses_at(ends[1]);
        let real = uses.precisions().next();
        let size = real.map_or(uses.integer_bytes(), |real| real.bytes());
        (size > 0 && uses.is_within(real.map_or(Uses::integer(size), Uses::real))).then_some(())?;

        let class = |spot: Spot| graph.cells_between(spot, 0, 1).first().map(|&(_, cell)| graph.class(cell));
        let is_indexed = |spot: Spot| class(spot).is_some() && class(spot) == class(spot.plus(size as i64));
        let is_dense = |spot: Spot| graph.period(spot) == size;
        let [to, from] = ends.map(|end| graph.resolve(end));
        let is_shifted = to.node == from.node && (1..=4 * size).contains(&to.offset.abs_diff(from.offset));
        // A buffer of bytes or words may take whole records.
        let is_array = match real {
            Some(_) => is_shifted || ends.into_iter().any(is_indexed) || tbaa::scalar(copy).is_some(),
            None if size == 1 => is_shifted && !is_dense(to),
            None => is_shifted && !is_dense(to) || size < 8 && ends.into_iter().any(is_indexed),
        };
        let divisor = self.program[self.program.owner(copy)].evolution.divisor(length);
        let is_counted = divisor == size && !has_header(length, size)
            || real.is_some() && length.is(Op::Sub) && divisor == 1 && ends.into_iter().any(is_dense);
        (is_array && is_counted).then_some(())?;

        let element = self.graph.fresh();
        self.graph.fold(element, size);
        self.graph.mark(element, uses);
        self.elements.insert(copy, (element, None));
        for first in ends {
            self.graph.window(element, first, size);
            self.graph.sweep(Sweep { first, stride: size, reach: (Some(0), None), uses, is_strictly_typed: true });
        }
        Some(())
    }

    /// Bytes that are only read bring no type with them, and need none from where they go.
    fn may_be_text(&mut self, copy: Value) -> bool {
        let [to, from] = self.ends(copy);
        let is_byte = |uses: Uses| uses.is_within(Uses::integer(1));
        let mut sources = self.graph.cells_of(self.graph.resolve(from).node);
        is_byte(self.graph.uses_at(to)) && sources.all(|cell| is_byte(self.graph.uses(cell)))
    }

    /// Those that are given bytes which may not be text.
    fn filled_nodes(&mut self) -> FxHashSet<NodeId> {
        let copies: Vec<Value> = self.copies().filter(|it| !underlying(it.operand(1)).is_read_only_global()).collect();
        let destinations: Vec<Spot> = copies.into_iter().map(|copy| self.spot(copy.operand(0))).collect();
        destinations.into_iter().map(|spot| self.graph.resolve(spot).node).collect()
    }
}

/// Whether more than an element is added to the length, as for a record that ends in an array.
fn has_header(length: Value, size: u64) -> bool {
    let sum = if matches!(length.op(), Some(Op::ZExt | Op::SExt)) { length.operand(0) } else { length };
    sum.is(Op::Add) && sum.operands().any(|term| term.as_int() > Some(size as i64))
}
