//! Decides how the reverse sweep gets each value of the forward sweep that it needs, which way it
//! goes through the blocks, and in which order it runs each loop.
//!
//! The needs are not declared by rules but read off the reverse code, which is drafted first with
//! direct references to forward values. So the two cannot disagree.

pub(crate) mod cut;
pub(crate) mod drops;
pub(crate) mod explain;
pub(crate) mod loops;
pub(crate) mod masks;
pub(crate) mod replay;
pub(crate) mod routes;
mod scratch;
pub(crate) mod sums;
pub(crate) mod values;
pub(crate) mod zeros;

use rustc_hash::FxHashMap;
pub(crate) use values::{Choice, LIBRARY_CALL, Needs, Plan, computing_cost};

use crate::analysis::cfg::{BlockId, LoopId};
use crate::analysis::overwrites::Reload;
use crate::analysis::program::FunctionId;
use crate::llvm::{Op, Value};

/// An instruction of a prepared function, as a point in the forward sweep and in the reverse one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Site {
    pub function: FunctionId,
    pub block: BlockId,
    /// Counts instructions in the order of the blocks.
    pub position: u32,
}

/// How a value of the forward sweep comes about.
#[derive(Clone, Copy)]
pub(crate) enum Source {
    /// From its operands, if its opcode allows.
    Computed,
    /// From memory. `pointer` is the prepared function's.
    Load { reload: Reload, pointer: Value },
    /// `start + scale * step * k` in iteration k.
    Induction { of: LoopId, start: Value, step: Option<Value>, scale: i64 },
    /// The parameter in this place, which a callee's reverse sweep can be given again.
    Parameter(usize),
    /// In no way that can be repeated.
    Opaque,
}

#[derive(Clone, Copy)]
pub(crate) struct Definition {
    pub site: Site,
    pub source: Source,
}

/// The values of forward sweeps.
#[derive(Default)]
pub(crate) struct Definitions(FxHashMap<Value, Definition>);

impl Definitions {
    pub fn insert(&mut self, value: Value, definition: Definition) {
        self.0.insert(value, definition);
    }

    pub fn get(&self, value: Value) -> Option<Definition> {
        self.0.get(&value).copied()
    }

    pub fn contains(&self, value: Value) -> bool {
        self.0.contains_key(&value)
    }

    pub fn absorb(&mut self, other: Definitions) {
        self.0.extend(other.0);
    }

    /// The forward values from which one can be made again.
    pub fn inputs(&self, value: Value) -> Vec<Value> {
        let all = match self[value].source {
            Source::Induction { start, step, .. } => std::iter::once(start).chain(step).collect(),
            Source::Computed | Source::Load { .. } if !value.is(Op::Phi) => value.operands().collect(),
            _ => Vec::new(),
        };
        all.into_iter().filter(|&input| self.contains(input)).collect()
    }
}

impl std::ops::Index<Value> for Definitions {
    type Output = Definition;
    fn index(&self, value: Value) -> &Definition {
        &self.0[&value]
    }
}
