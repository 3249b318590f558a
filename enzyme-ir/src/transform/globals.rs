//! The shadows of global variables at the start of a request.

use rustc_hash::FxHashSet;

use super::Context;
use super::homes::Home;
use crate::analysis::cells::Link;
use crate::llvm::{Builder, Function, IntPredicate, Op, Value};
use crate::runtime::address_of;
use crate::runtime::workspaces::Workspaces;

pub(super) fn workspaces(context: &Context<'_, '_>) -> Option<Workspaces> {
    let analysis = context.analysis;
    let kept: Vec<usize> = (0..context.homes.len()).filter(|&object| analysis.has_workspace(&[object])).collect();
    let is_lasting = analysis.request.split || kept.iter().any(|&object| analysis.origins.is_published[object]);
    let has_teams = analysis.program.ids().any(|id| analysis.threads.is_parallel(id));
    (!kept.is_empty() || context.homes.contains(&Home::Listed))
        .then(|| Workspaces::new(context.module, is_lasting, has_teams))
}

/// Nothing of one request may show in the next, so the shadows are zero, but for the pointers
/// that lead from one global into another.
pub(super) fn reset(context: &Context<'_, '_>, b: &Builder) {
    let (cells, shadows) = (&context.analysis.cells, &context.global_shadows);
    let all: Vec<Value> = cells.globals.iter().filter_map(|global| shadows.get(global)).flatten().copied().collect();
    // On a GPU only shared memory has shadows, and it starts out with no pointers.
    if context.analysis.threads.is_device && !all.is_empty() {
        return crate::runtime::device::clear_shared(b, &all);
    }
    context.workspaces.into_iter().for_each(|workspaces| workspaces.begin(b));
    for shadow in all {
        b.clear(address_of(b, shadow), size_of(b, shadow));
    }
    let links: Vec<&Link> = cells
        .links
        .iter()
        .filter(|link| [link.holder, link.target].iter().all(|it| shadows.contains_key(it)))
        .collect();
    let mut seen = FxHashSet::default();
    let targets: Vec<Value> = links.iter().map(|link| link.target).filter(|&target| seen.insert(target)).collect();
    for lane in (0..context.width).filter(|_| !links.is_empty()) {
        // The program may have moved a pointer since it began.
        let translate = translator(context, &targets, lane);
        for link in &links {
            let place = |global: Value| b.offset(address_of(b, global), b.i64(link.offset));
            let pointer = b.load(b.module.pointer(), place(link.holder)).aligned(1);
            b.store(b.call(translate, &[pointer]), place(shadows[&link.holder][lane])).aligned(1);
        }
    }
}

/// A function from a pointer into one of the globals to its shadow, and from any other to null.
fn translator(context: &Context<'_, '_>, globals: &[Value], lane: usize) -> Function {
    let (b, ty) = (Builder::new(context.module), context.module.pointer());
    let function = b.module.add_function("enzyme.global_shadow", ty.function(&[ty]));
    function.make_internal();
    let number = |pointer: Value| b.cast(Op::PtrToInt, pointer, b.module.int(64));
    b.at_end(function.add_block("entry"));
    // The later test wins: a pointer inside a global is not past the end of its neighbour.
    let tests = [IntPredicate::LLVMIntEQ, IntPredicate::LLVMIntULT];
    let cases = tests.into_iter().flat_map(|test| globals.iter().map(move |&global| (test, global)));
    let shadow = cases.fold(ty.zero(), |otherwise, (test, global)| {
        let distance = b.sub(number(function.first_parameter()), number(global));
        let inside = b.offset(context.tagged(&b, global, context.global_shadows[&global][lane]), distance);
        b.select(b.icmp(test, distance, size_of(&b, global)), inside, otherwise)
    });
    b.ret(Some(shadow));
    function
}

fn size_of(b: &Builder, global: Value) -> Value {
    b.i64(b.module.size_of(global.global_type()) as i64)
}
