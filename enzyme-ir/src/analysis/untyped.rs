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

/// What the words of such a block may be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Words {
    /// They are too narrow for floats.
    Integers,
    IntegersOr(Precision),
}

impl Words {
    pub fn precision(self) -> Option<Precision> {
        match self {
            Words::Integers => None,
            Words::IntegersOr(precision) => Some(precision),
        }
    }

    fn aligned_to(bytes: u64) -> Words {
        match bytes {
            ..4 => Words::Integers,
            4 => Words::IntegersOr(Precision::Single),
            _ => Words::IntegersOr(Precision::Double),
        }
    }
}

impl Analysis<'_> {
    pub(super) fn untyped_blocks(&self) -> FxHashMap<NodeId, Words> {
        let mut found: FxHashMap<NodeId, Option<Words>> = FxHashMap::default();
        for copy in self.program.instructions().filter(|copy| copy.is_call() && copy.metadata(ALIGNED_COPY).is_some()) {
            let Some(node) = self.untyped_destination(copy) else { continue };
            let words = Some(Words::aligned_to(cells::alignment(copy)));
            found.entry(node).and_modify(|known| *known = known.filter(|_| *known == words)).or_insert(words);
        }
        found.into_iter().filter_map(|(node, words)| Some((node, words?))).collect()
    }

    fn untyped_destination(&self, copy: Value) -> Option<NodeId> {
        let Some(External::Copy { may_overlap }) = self.program.external(copy) else { return None };
        let pointer = copy.operand(0);
        let is_fresh = matches!(self.program.external(pointer), Some(External::Allocate { .. }));
        (!may_overlap || is_fresh && underlying(copy.operand(1)) != pointer).then_some(())?;
        let is_block = |&it: &_| !matches!(self.origins.objects[it], Object::Argument(_) | Object::Global(_));
        let [node] = self.cells.nodes_behind(pointer)[..] else { return None };
        (self.origins.of(pointer).iter().all(is_block) && self.cells.is_unused(node)).then_some(node)
    }

    /// The layout of such a block, if it has floats at all.
    pub(super) fn possible_floats(&self, node: NodeId) -> Option<Layout> {
        let mut layout = Layout::of_floats(self.untyped.get(&node)?.precision()?, None);
        layout.reuses_floats = true;
        Some(layout)
    }

    /// The words of a copy into such a block, unless its shadow cannot be written word by word.
    pub fn untyped_words(&self, copy: Value) -> Option<Words> {
        (!self.untyped.is_empty()).then_some(())?;
        let words = *self.untyped.get(&self.untyped_destination(copy)?)?;
        let is_plain = !self.request.differentiable
            && !self.threads.is_parallel(self.program.owner(copy))
            && !self.meets_handles(copy);
        (is_plain || words == Words::Integers).then_some(words)
    }
}
