//! Blocks that Rust code only copies, as `clone` does with a member that the function never uses.
//!
//! Rust declares no types, but gives each copy the alignment of its elements. That is taken for the size of their
//! words, whose [bits](crate::transform::untyped) then tell integers from floats.

use rustc_hash::FxHashMap;

use super::Analysis;
use super::addresses::underlying;
use super::cells::{self, Layout, NodeId};
use super::externals::External;
use super::origins::Object;
use crate::llvm::{Precision, Value};
use crate::prepare::ALIGNED_COPY;
use crate::request::Mode;

/// What the words of such a block may be, besides integers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Words {
    /// None if they are too narrow for floats.
    pub precision: Option<Precision>,
    /// Whether one may hold a narrower float and something else, so that two adjoints cannot be added.
    pub may_be_mixed: bool,
}

impl Analysis<'_> {
    pub(super) fn untyped_blocks(&self) -> FxHashMap<NodeId, Words> {
        let mut found: FxHashMap<NodeId, Option<Words>> = FxHashMap::default();
        for copy in self.program.instructions().filter(|copy| copy.is_call() && copy.metadata(ALIGNED_COPY).is_some()) {
            let Some(node) = self.untyped_destination(copy) else { continue };
            // A literal's length says nothing of its elements.
            if copy.operand(2).is_constant() && cells::alignment(copy) < 4 {
                continue;
            }
            let words = self.words_copied_by(copy);
            let known = found.entry(node).or_insert(words);
            let agreeing = known.zip(words).filter(|(one, other)| one.precision == other.precision);
            *known = agreeing.map(|(one, other)| Words { may_be_mixed: one.may_be_mixed && other.may_be_mixed, ..one });
        }
        found.into_iter().filter_map(|(node, words)| Some((node, words?))).collect()
    }

    /// None for packed records.
    fn words_copied_by(&self, copy: Value) -> Option<Words> {
        let element = self.program[self.program.owner(copy)].evolution.divisor(copy.operand(2));
        let (precision, may_be_mixed) = match cells::alignment(copy) {
            ..4 if element < 4 => (None, false),
            ..4 => return None,
            4 => (Some(Precision::Single), false),
            _ => (Some(Precision::Double), element != 8),
        };
        Some(Words { precision, may_be_mixed })
    }

    fn untyped_destination(&self, copy: Value) -> Option<NodeId> {
        let Some(External::Copy { may_overlap }) = self.program.external(copy) else { return None };
        let pointer = copy.operand(0);
        let is_fresh = matches!(self.program.external(pointer), Some(External::Allocate { .. }));
        let is_apart = copy.metadata(ALIGNED_COPY).is_some() || is_fresh && underlying(copy.operand(1)) != pointer;
        (!may_overlap || is_apart).then_some(())?;
        let is_block = |&it: &_| !matches!(self.origins.objects[it], Object::Argument(_) | Object::Global(_));
        let [node] = self.cells.nodes_behind(pointer)[..] else { return None };
        (self.origins.of(pointer).iter().all(is_block) && self.cells.is_unused(node)).then_some(node)
    }

    /// The layout of such a block, if it has floats at all.
    pub(super) fn possible_floats(&self, node: NodeId) -> Option<Layout> {
        let mut layout = Layout::of_floats(self.untyped.get(&node)?.precision?, None);
        layout.reuses_floats = true;
        Some(layout)
    }

    /// The words of a copy into such a block, unless its shadow cannot be written word by word.
    pub fn untyped_words(&self, copy: Value) -> Option<Words> {
        (!self.untyped.is_empty()).then_some(())?;
        let words = *self.untyped.get(&self.untyped_destination(copy)?)?;
        let needs_no_type = self.request.mode == Mode::Forward && self.leads_to_active(copy.operand(1));
        let is_plain = !self.request.differentiable
            && !self.threads.is_parallel(self.program.owner(copy))
            && !self.meets_handles(copy);
        (!needs_no_type && (is_plain || words.precision.is_none())).then_some(words)
    }
}
