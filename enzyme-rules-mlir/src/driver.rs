//! Puts derivatives in the place of requests, innermost first.

use enzyme_ir::shared::{diagnostic, error, reached, reversed};
use enzyme_rules::{Diagnostic, Error, Problem};
use melior::ir::Module;
use rustc_hash::FxHashMap;

use crate::ir::{Builder, export};
use crate::mlir::{self, Attribute, Operation};
use crate::request::{Request, mode_of};
use crate::{Dialects, transform};

/// Replaces each `enzyme.fwddiff` and `enzyme.autodiff` with a call of a derivative, and says how many there were.
///
/// The module's own functions stay as they were. After an error, so does the whole module.
pub fn lower_requests(module: &mut Module<'_>, dialects: &Dialects) -> Result<usize, Error> {
    dialects.rules.check().map_err(|conflict| diagnostic(Problem::InvalidRule, conflict.to_string()))?;
    Operation::of(module).context().load_dialects();
    Operation::of(module).verify(Problem::InvalidInput)?;
    let copy = mlir::duplicate(module);
    let mut by_module: Vec<(Operation, Vec<Operation>)> = Vec::new();
    let mut errors = Vec::new();
    for operation in Operation::of(&copy).nested().into_iter().filter(|it| it.name().starts_with("enzyme.")) {
        if mode_of(operation).is_none() {
            let message = format!("`{}` is not supported", operation.name());
            errors.push(operation.location().advise(
                Problem::Unsupported,
                message,
                "use `enzyme.fwddiff` or `enzyme.autodiff`",
            ));
            continue;
        }
        let mut ancestors = std::iter::successors(operation.parent(), |parent| parent.parent());
        let scope = ancestors.find(|parent| parent.name() == "builtin.module").unwrap_or(Operation::of(&copy));
        match by_module.iter_mut().find(|(known, _)| *known == scope) {
            Some((_, requests)) => requests.push(operation),
            None => by_module.push((scope, vec![operation])),
        }
    }
    let count = by_module.iter().map(|(_, requests)| requests.len()).sum();
    if errors.is_empty() {
        by_module.into_iter().for_each(|(scope, requests)| errors.extend(lower_in(scope, requests, dialects)));
    }
    error(errors).map_or(Ok(()), Err)?;
    Operation::of(&copy).verify(Problem::Internal)?;
    *module = copy;
    Ok(count)
}

fn symbols_of(scope: Operation) -> FxHashMap<String, Operation> {
    scope.children().into_iter().filter_map(|child| Some((child.attribute("sym_name")?.as_name()?, child))).collect()
}

/// The symbols that hold a request, or call one that does.
fn with_requests(symbols: &FxHashMap<String, Operation>) -> Vec<&String> {
    let names: Vec<_> = symbols.keys().collect();
    let positions: FxHashMap<_, _> = names.iter().copied().zip(0..).collect();
    let (mut callees, mut roots) = (vec![Vec::new(); names.len()], Vec::new());
    for (at, name) in names.iter().enumerate() {
        for operation in symbols[*name].nested() {
            roots.extend(mode_of(operation).map(|_| at));
            let callee = operation.attribute("callee").and_then(Attribute::as_name);
            callees[at].extend(callee.and_then(|callee| positions.get(&callee).copied()));
        }
    }
    names.iter().zip(reached(&reversed(&callees), roots)).filter(|&(_, waits)| waits).map(|(&name, _)| name).collect()
}

fn lower_in(scope: Operation, operations: Vec<Operation>, dialects: &Dialects) -> Vec<Diagnostic> {
    let (mut symbols, mut pending, mut errors) = (symbols_of(scope), Vec::new(), Vec::new());
    for (operation, mode) in operations.into_iter().filter_map(|operation| Some((operation, mode_of(operation)?))) {
        match Request::read(operation, mode, &symbols) {
            Ok(request) => pending.push((operation, request)),
            Err(error) => errors.push(error),
        }
    }
    let mut made: Vec<(Request, String)> = Vec::new();
    while errors.is_empty() && !pending.is_empty() {
        let (waiting, ready): (Vec<_>, Vec<_>);
        let blocked = with_requests(&symbols);
        (waiting, ready) = pending.into_iter().partition(|(_, request)| blocked.contains(&&request.function));
        if let (Some((operation, request)), true) = (waiting.first(), ready.is_empty()) {
            let message = format!("the derivative of `@{}` needs a derivative of itself", request.function);
            errors.push(operation.location().diagnostic(Problem::InvalidRequest, message));
        }
        for (operation, request) in ready {
            let known = made.iter().find(|(known, _)| *known == request).map(|(_, name)| Ok(name.clone()));
            match known.unwrap_or_else(|| derive(scope, &mut symbols, operation, &request, dialects)) {
                Ok(name) => {
                    operation.replace_with_call(&name);
                    made.push((request, name));
                }
                Err(error) => errors.extend(error.diagnostics().iter().cloned().map(|mut diagnostic| {
                    let place = operation.location().frames().first().map(|at| format!(", requested at {at}"));
                    diagnostic.notes.push(format!(
                        "in the derivative of `@{}`{}",
                        request.function,
                        place.unwrap_or_default()
                    ));
                    diagnostic
                })),
            }
        }
        pending = waiting;
    }
    errors
}

fn derive(
    scope: Operation,
    symbols: &mut FxHashMap<String, Operation>,
    operation: Operation,
    request: &Request,
    dialects: &Dialects,
) -> Result<String, Error> {
    let mut builder = Builder::new(symbols.clone(), operation);
    let (name, _templates) = transform::differentiate(&mut builder, dialects, request)?;
    let body = scope.regions()[0][0];
    for addition in &builder.additions {
        let added = export(&builder, addition, body);
        symbols.extend(added.attribute("sym_name").and_then(Attribute::as_name).map(|name| (name, added)));
    }
    Ok(name)
}
