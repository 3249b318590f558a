//! Where reverse mode keeps handles in shadows, in place of adjoints.
//!
//! To reverse a move, an adjoint is added to its source's, and that needs a type. Where the type is in
//! doubt, the shadow holds a handle instead: the number of an adjoint in a table. Handles move as tangents
//! do, bit for bit and with no reverse step, and only the arithmetic that reads a float has to know its type.
//!
//! Memory that others read as adjoints stays *direct*: the caller's, and what a rule is given. Only a move
//! into such memory needs a type.

mod choice;

use rustc_hash::FxHashSet;

use super::Analysis;
use super::cfg::LoopId;
use super::origins::ObjectId;
use super::program::{Body, Operation};
use crate::llvm::{Op, Type, TypeKind, Value};

#[derive(Default)]
pub(crate) struct Handles {
    /// By object. Empty if no handles are used.
    objects: Vec<bool>,
    /// By set of origins.
    sides: Vec<Sides>,
    /// The values whose shadows hold handles.
    values: FxHashSet<Value>,
    pub fill_workspaces: bool,
    /// Whether the caller may get hold of an object with handles. The program stops if it does.
    pub may_be_handed_out: bool,
}

/// The kinds of shadow to which a pointer may lead.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Sides {
    pub handled: bool,
    pub direct: bool,
}

impl Handles {
    pub fn are_used(&self) -> bool {
        !self.objects.is_empty()
    }

    pub fn fill(&self, object: ObjectId) -> bool {
        self.are_used() && self.objects[object]
    }

    pub fn are_in(&self, value: Value) -> bool {
        self.are_used() && self.values.contains(&value)
    }

    /// Whether an iteration may pass a derivative on by a handle.
    pub fn may_leave(&self, analysis: &Analysis<'_>, body: &Body, id: LoopId) -> bool {
        let span = &body.cfg[id];
        let has_handles = |instruction: Value| {
            matches!(analysis.program.operation(instruction), Some(Operation::Call(_)))
                || instruction.operands().any(|it| self.are_in(it) || analysis.sides(it).handled)
                || instruction.users().any(|user| self.are_in(user))
        };
        self.are_used()
            && body.cfg.blocks[span.header..span.end].iter().flat_map(|it| it.instructions()).any(has_handles)
    }
}

pub(crate) fn has_integers(ty: Type) -> bool {
    ty.contains(&|kind| matches!(kind, TypeKind::Int(8..)))
}

impl Analysis<'_> {
    pub fn sides(&self, pointer: Value) -> Sides {
        match self.origins.set_of(pointer).filter(|_| self.handles.are_used()) {
            Some(set) => self.handles.sides[set],
            None => Sides { handled: false, direct: true },
        }
    }

    /// Whether the pointer may lead to floats with direct adjoints.
    pub fn leads_to_direct(&self, pointer: Value) -> bool {
        self.origins.of(pointer).iter().any(|&it| self.activity.active_objects[it] && !self.handles.fill(it))
    }

    /// Whether a load, a store or a copy may move handles.
    pub fn meets_handles(&self, access: Value) -> bool {
        let has_handles =
            |value: Value| self.handles.are_in(value) || value.ty().is_pointer() && self.sides(value).handled;
        match access.op() {
            Some(Op::Store) => self.handles.are_in(access.operand(0)) || self.sides(access.operand(1)).handled,
            _ => self.handles.are_in(access) || access.inputs().into_iter().any(has_handles),
        }
    }

    /// Whether handles that a store or a copy brings to direct memory must tell the types there. They can if no pointer may lie there.
    pub fn is_blind(&self, write: Value) -> bool {
        let (pointer, bytes) = self.written_range(write);
        let layout = self.direct_layout(write, pointer);
        !layout.gives_adjoints() && !layout.meets_pointer && bytes.is_none_or(|it| it.is_multiple_of(4))
    }

    pub fn stores_blindly(&self, store: Value) -> bool {
        let value = store.operand(0);
        self.handles.are_in(value)
            && has_integers(value.ty())
            && self.leads_to_direct(store.operand(1))
            && self.is_blind(store)
    }

    /// Whether the reverse sweep of the function is given its result's adjoint, if that has one.
    pub fn is_given_adjoint(&self, body: &Body) -> bool {
        body.callers.is_empty() || body.callers.iter().any(|&call| !self.handles.are_in(call))
    }

    /// Whether the value's adjoint goes to its operands by a reverse step.
    pub fn passes_adjoint(&self, value: Value) -> bool {
        self.is_active(value) && !self.handles.are_in(value)
    }
}
