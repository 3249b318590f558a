//! Derivatives that another request may, or may not, reach through a pointer.
//!
//! One that can be differentiated again is slower and takes fewer programs. So the program calls an ordinary
//! one, which names a differentiable twin for the copies to take in its place.

use crate::llvm::{Attribute, Function, Module, Place};

const TWIN: &str = "enzyme.twin";
/// Why a derivative has no twin.
const FAULT: &str = "enzyme.no_twin";

pub(crate) fn set(derivative: Function, twin: Result<Function, String>) {
    let (key, text) = twin.map_or_else(|fault| (FAULT, fault), |twin| (TWIN, twin.name()));
    derivative.value().add_attribute(Place::Function, Attribute::string(derivative.module(), key, &text));
}

/// The function whose body a copy gets.
pub(super) fn or_itself(function: Function) -> Function {
    let name = function.value().string_attribute(Place::Function, TWIN);
    name.and_then(|name| function.module().function(&name)).unwrap_or(function)
}

pub(super) fn fault(function: Function) -> Option<String> {
    let fault = function.value().string_attribute(Place::Function, FAULT)?;
    Some(format!("it is a derivative that cannot be differentiated again: {fault}"))
}

/// Removes the twins that nothing calls, and all that names them.
pub(crate) fn remove(module: Module) {
    let pairs = module.functions().map(|function| (function, or_itself(function)));
    let twins: Vec<Function> = pairs.filter(|(function, twin)| function != twin).map(|(_, twin)| twin).collect();
    for function in module.functions() {
        [TWIN, FAULT].into_iter().for_each(|key| function.value().remove_string_attribute(Place::Function, key));
    }
    twins.into_iter().filter(|twin| !twin.value().is_used()).for_each(Function::erase);
}
