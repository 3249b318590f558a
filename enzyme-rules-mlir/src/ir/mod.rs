//! MLIR as plain Rust data, which the stages are free to leave invalid until the last of them has run.
//!
//! A derivative's forward sweep keeps the [`Value`]s of the program that it was made from.

pub mod arrays;
mod builder;
mod exchange;
pub mod tidy;

pub use builder::Builder;
use enzyme_rules::Pattern;
pub use exchange::{MAX_DEPTH, export, import};

use crate::Role;
use crate::mlir::{Attribute, Location, Operation};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(pub usize);

/// Names a block of the program, and its counterparts in the forward and the reverse sweep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(usize);

#[derive(Clone, Copy)]
pub enum Kind {
    Unknown,
    Is(Role),
    Rule(Pattern),
    /// As `Unknown`, though this rule has its name.
    Unfit(Pattern),
    /// A call of the program's function at this position.
    Call(usize),
    /// A call of a function that we have made from one of those.
    Sweep,
    /// `memref.get_global`.
    Global,
    /// Emitted by us, without effects.
    Pure,
    /// Emitted by us, with effects.
    Effect,
}

#[derive(Clone)]
pub struct Op {
    pub name: String,
    pub kind: Kind,
    pub operands: Vec<Value>,
    pub results: Vec<Value>,
    pub attributes: Vec<(String, Attribute)>,
    pub regions: Vec<Vec<Block>>,
    /// Positions in the enclosing region.
    pub successors: Vec<usize>,
    pub location: Location,
    /// The operation that this one is a copy of, but for its operands and regions.
    pub template: Option<Operation>,
}

#[derive(Clone, Default)]
pub struct Block {
    pub id: Option<BlockId>,
    pub arguments: Vec<Value>,
    pub ops: Vec<Op>,
}

impl Op {
    pub fn role(&self) -> Option<Role> {
        if let Kind::Is(role) = self.kind { Some(role) } else { None }
    }

    pub fn attribute(&self, name: &str) -> Option<Attribute> {
        self.attributes.iter().find(|(key, _)| key == name).map(|&(_, value)| value)
    }

    /// The function of a `func.call`, or the global of a `memref.get_global`.
    pub fn symbol(&self) -> Option<String> {
        match self.name.as_str() {
            "func.call" => self.attribute("callee")?.as_name(),
            "memref.get_global" => self.attribute("name")?.as_name(),
            _ => None,
        }
    }

    /// The name under which its role is declared, and by which messages call it.
    pub fn title(&self) -> String {
        self.symbol().filter(|_| self.name == "func.call").map_or_else(|| self.name.clone(), |name| format!("@{name}"))
    }

    /// Whether it may be dropped, or repeated with the same operands.
    pub fn is_pure(&self) -> bool {
        use Role::*;
        self.regions.is_empty()
            && !self.results.is_empty()
            && matches!(
                self.kind,
                Kind::Rule(_)
                    | Kind::Global
                    | Kind::Pure
                    | Kind::Is(Constant | Bits | Select | View | Extract { .. } | Insert { .. } | Reshape | Splat)
            )
    }

    /// Whether its regions are known to run in the ways that a role describes.
    pub fn is_structured(&self) -> bool {
        matches!(self.kind, Kind::Is(Role::Choice | Role::For | Role::While))
    }

    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.regions.iter().flatten()
    }

    /// Visits the operation and all inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Op)) {
        visit(self);
        self.blocks().for_each(|block| block.walk(visit));
    }

    pub fn walk_mut(&mut self, visit: &mut impl FnMut(&mut Op)) {
        visit(self);
        self.regions.iter_mut().flatten().flat_map(|block| &mut block.ops).for_each(|op| op.walk_mut(visit));
    }

    /// The same operation with other operands and results, and without its regions.
    pub fn reshaped(&self, operands: Vec<Value>, results: Vec<Value>) -> Op {
        let (name, attributes) = (self.name.clone(), self.attributes.clone());
        let (regions, successors) = (Vec::new(), Vec::new());
        Op { name, operands, results, attributes, regions, successors, template: None, ..*self }
    }
}

impl Block {
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Op)) {
        self.ops.iter().for_each(|op| op.walk(visit));
    }

    /// For the blocks of functions and of structured operations, which are checked to have one.
    pub fn terminator(&self) -> &Op {
        self.ops.last().expect("a structured block has a terminator")
    }

    /// All but the terminator.
    pub fn body(&self) -> &[Op] {
        &self.ops[..self.ops.len() - 1]
    }

    /// Each successor of the block's `Branch`, with the operands that become its arguments.
    pub fn edges<'a>(&'a self, region: &[Block]) -> Vec<(usize, &'a [Value])> {
        let branch = self.terminator();
        let passed: usize = branch.successors.iter().map(|&to| region[to].arguments.len()).sum();
        let mut rest = &branch.operands[branch.operands.len() - passed..];
        let edge = |&to: &usize| (to, rest.split_off(..region[to].arguments.len()).unwrap_or_default());
        branch.successors.iter().map(edge).collect()
    }
}
