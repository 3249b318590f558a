//! Memory that a function finds through global pointers: a workspace from an earlier call, a module's allocatable.
//!
//! It gets a shadow at run time, by its address. That is sound only if every pointer to it comes from memory,
//! so whatever an unknown function may hand out stays foreign.

use rustc_hash::FxHashSet;

use super::Analysis;
use super::cells::{Cells, NodeId};
use super::externals::{self, External};
use super::origins::{Object, ObjectId};
use super::program::Program;
use crate::llvm::{Op, Value};
use crate::prepare::is_allocatable;

/// The workspaces with floats, if two of them may be the same memory. Otherwise none.
pub(super) fn overlapping(program: &Program<'_>, cells: &Cells, objects: &[Object]) -> Vec<ObjectId> {
    let node = |object: ObjectId| match objects[object] {
        Object::Workspace(node) if cells.may_hold_floats(node) => Some((object, node)),
        _ => None,
    };
    let workspaces: Vec<(ObjectId, NodeId)> = (0..objects.len()).filter_map(node).collect();
    let others = cells.globals.iter().filter(|&&global| !workspaces.is_empty() && !is_sole_owner(program, global));
    let shared: FxHashSet<NodeId> = others.flat_map(|&global| cells.nodes_beyond(global)).collect();
    let may_overlap = workspaces.iter().any(|(_, node)| shared.contains(node));
    workspaces.into_iter().filter(|_| may_overlap).map(|(object, _)| object).collect()
}

/// Whether the global can only lead to a block that was allocated for it.
fn is_sole_owner(program: &Program<'_>, global: Value) -> bool {
    let is_new = |block: Value| {
        let kind = block.called_function().and_then(|callee| externals::look_up(program.rules, callee));
        block.is_zero()
            || matches!(kind, Some(External::Allocate { .. } | External::Reallocate)) && block.users().count() == 1
    };
    let keeps_own = |user: Value| user.is(Op::Load) || user.is(Op::Store) && is_new(user.operand(0));
    is_allocatable(global)
        || global.is_internal() && global.initializer().is_some_and(Value::is_zero) && global.users().all(keeps_own)
}

impl Analysis<'_> {
    /// Whether some of these objects is a workspace with a shadow.
    pub fn has_workspace(&self, objects: &[ObjectId]) -> bool {
        objects.iter().any(|&object| {
            matches!(self.origins.objects[object], Object::Workspace(_)) && self.activity.shadowed_objects[object]
        })
    }

    /// Whether the pointer that lies `offset` bytes into what a load reads may lead to such a workspace.
    pub fn loads_workspace(&self, load: Value, offset: u64) -> bool {
        let cell = self.cells.pointer_cell_at(load.operand(0), offset as i64);
        cell.is_some_and(|cell| self.has_workspace(&self.origins.sets[cell]))
    }
}
