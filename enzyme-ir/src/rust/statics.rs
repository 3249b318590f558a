//! Which statics a derivative shares with the program.
//!
//! Rust promises one address for each, so a copy is not always as good even if the static cannot change.

use rustc_hash::{FxHashMap, FxHashSet};

use super::imports::{changing_variables, holders};
use super::{Remark, entries};
use crate::error::{Diagnostic, Problem};
use crate::llvm::{Function, Module, Op, Value, ValueKind, demangle};

/// The path of one of the crate's own statics, without the crate. Naming it in the crate keeps its symbol for us.
pub(super) fn path_of(variable: Value, own_names: &[String]) -> Option<String> {
    let whole = demangle(&variable.name());
    let path = whole.strip_prefix(own_names.first()?)?.strip_prefix("::")?;
    let is_name = |name: &str| name != "_" && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    (!variable.is_thread_local() && path.split("::").all(is_name)).then(|| path.to_owned())
}

/// The changing statics that stand in no function, each with its path. A symbol does not tell a function from a
/// module, so this takes the names of the crate's functions, and adds those that rustc has inlined.
pub(super) fn in_modules(
    module: Module,
    mut functions: FxHashSet<String>,
    own_names: &[String],
) -> Vec<(Value, String)> {
    let with_path = |variable| Some((variable, path_of(variable, own_names)?));
    let mut found: Vec<_> = changing_variables(module).into_iter().filter_map(with_path).collect();
    if !found.is_empty() {
        let frames = module.functions().flat_map(Function::instructions).flat_map(Value::frames);
        functions.extend(frames.map(|frame| frame.function));
        found.retain(|(variable, _)| {
            let whole = demangle(&variable.name());
            whole.match_indices("::").all(|(end, _)| !functions.contains(&whole[..end]))
        });
    }
    found
}

/// Literals and promoted constants have no path.
fn is_constant_static(global: Value) -> bool {
    global.is_read_only_global() && global.is_definition() && rustc_demangle::try_demangle(&global.name()).is_ok()
}

pub(super) fn is_shared(symbol: Value) -> bool {
    is_constant_static(symbol) && symbol.is_defined_elsewhere()
}

/// Lets the derivatives use the program's own statics, while the optimiser still sees their values.
/// One that leads to functions stays a copy, since a derivative knows those by the addresses of its own copies.
pub(super) fn share(module: Module, is_linkable: impl Fn(Value) -> bool) {
    let inside = |value: Value| match value.kind() {
        ValueKind::Global => Vec::from_iter(value.initializer()),
        _ => value.operands().collect(),
    };
    let statics = module.globals().filter(|&global| is_constant_static(global) && is_linkable(global));
    let of_data = statics.filter(|&global| !reaches(global, inside, |value| value.as_function().is_some()));
    of_data.for_each(Value::define_elsewhere);
}

fn reaches(start: Value, next: impl Fn(Value) -> Vec<Value>, is_goal: impl Fn(Value) -> bool) -> bool {
    let (mut seen, mut pending) = (FxHashSet::from_iter([start]), vec![start]);
    while let Some(value) = pending.pop() {
        if is_goal(value) {
            return true;
        }
        pending.extend(next(value).into_iter().filter(|&value| seen.insert(value)));
    }
    false
}

/// Whether a pointer may have been passed in or loaded, as the cursor of a loop over a static is not.
fn may_be_callers(pointer: Value) -> bool {
    let sources = |value: Value| match value.op() {
        Some(Op::Phi) => value.operands().collect(),
        Some(Op::Select) => vec![value.operand(1), value.operand(2)],
        Some(Op::Gep) => vec![value.operand(0)],
        _ => Vec::new(),
    };
    reaches(pointer, sources, |value| value.kind() == ValueKind::Argument || value.is(Op::Load))
}

/// An error for each entry that compares the address of a copy with one that may be the original's.
pub(super) fn compared_copies(module: Module) -> Vec<Remark> {
    let ids: FxHashMap<Function, u64> = entries(module).collect();
    let mut errors = Vec::new();
    for copy in module.globals().filter(|&global| is_constant_static(global) && !is_shared(global)) {
        for test in copy.users().filter(|user| user.is(Op::ICmp) && user.operands().any(may_be_callers)) {
            let name = demangle(&copy.name());
            let message = format!("the address of the static `{name}` is compared, and a derivative has a copy of it");
            let diagnostic = Diagnostic::new(Problem::Unsupported, message)
                .at("used in", test.function(), test)
                .help("compare values, or pass a reference to it as a `Const` argument");
            let users = holders(test.function().value(), |function| ids.contains_key(&function));
            errors.extend(users.into_iter().map(|(entry, _)| (Some(ids[&entry]), diagnostic.clone())));
        }
    }
    errors
}
