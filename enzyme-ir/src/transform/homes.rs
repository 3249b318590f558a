//! Where the shadow of each heap block lives. One call of `free` must treat all the blocks that reach it alike.

use crate::analysis::Analysis;
use crate::analysis::externals::External;
use crate::analysis::graph::Classes;
use crate::analysis::origins::{Object, ObjectId};
use crate::llvm::Value;
use crate::request::Mode;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Home {
    /// Reverse mode's choice, unless the caller may get hold of the block and free both.
    Tape,
    /// It comes from the program's own allocator and is freed with its block.
    Paired,
    /// Forward mode's choice for a block that may outlive the request, or that a library may free: its shadow goes when the request ends.
    Listed,
}

/// The objects with shadows that a call may free.
pub(super) fn freed(analysis: &Analysis<'_>, call: Value) -> Vec<ObjectId> {
    let objects = analysis.origins.of(call.operand(0));
    // A global container may hold pointers into an input, and its own cannot always be told from those.
    let is_bystander = |object: ObjectId| match analysis.origins.objects[object] {
        Object::Argument(index) | Object::Beyond(index) => analysis.element_of(index).is_some(),
        _ => false,
    };
    let is_global = analysis.has_workspace(objects);
    objects
        .iter()
        .copied()
        .filter(|&it| analysis.activity.shadowed_objects[it] && !(is_global && is_bystander(it)))
        .collect()
}

/// By object.
pub(super) fn choose(analysis: &Analysis<'_>) -> Vec<Home> {
    let (program, origins, shadowed) = (&analysis.program, &analysis.origins, &analysis.activity.shadowed_objects);
    let (count, is_forward) = (origins.objects.len(), analysis.request.mode == Mode::Forward);
    let mut classes = Classes::new(count);
    for call in program.instructions().filter(|&call| program.external(call) == Some(External::Free)) {
        let freed = freed(analysis, call);
        freed.iter().for_each(|&object| classes.join(freed[0], object));
    }
    let mut classes_with = |objects: &mut dyn Iterator<Item = ObjectId>| {
        let mut found = vec![false; count];
        objects.filter(|&object| shadowed[object]).for_each(|object| found[classes.find(object)] = true);
        found
    };
    let is_workspace = |&object: &ObjectId| matches!(origins.objects[object], Object::Workspace(_));
    let is_callers = |&object: &ObjectId| {
        origins.is_published[object] || matches!(origins.objects[object], Object::Argument(_) | Object::Beyond(_))
    };
    let beside_workspaces = origins.sets.iter().filter(|set| set.iter().any(is_workspace)).flatten();
    let lingers = classes_with(&mut beside_workspaces.copied());
    let is_callers = classes_with(&mut (0..count).filter(is_callers));
    let escapes = classes_with(&mut (0..count).filter(|&object| origins.escapes[object]));
    // The list must be the calling thread's own, and a second derivative would not see it being emptied.
    let is_alone = !analysis.request.split && !program.ids().any(|id| analysis.threads.is_parallel(id));
    let is_plain = !analysis.request.differentiable && !program.module.is_device();
    let home = |class: usize| match () {
        _ if is_callers[class] => Home::Paired,
        _ if is_forward && (lingers[class] || escapes[class] && is_plain && is_alone) => Home::Listed,
        _ if is_forward || escapes[class] && !is_plain => Home::Paired,
        _ => Home::Tape,
    };
    (0..count).map(|object| home(classes.find(object))).collect()
}
