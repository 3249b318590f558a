//! Batches: one function on several sets of arguments. Nothing is differentiated.

use inkwell::values::FunctionValue;

use crate::driver::checked_input;
use crate::error::{Diagnostic, Error, Problem};
use crate::interface::{copy_convention, copy_target_options};
use crate::llvm::{Builder, Function, Place, Type, Value};
use crate::request::MAX_WIDTH;
use crate::transform::{pack, packed_type};

/// How a batch gets one of the function's arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Batched {
    /// One value for each set, in a row (`enzyme_vector`).
    Vector,
    /// One value for all sets (`enzyme_scalar`).
    Scalar,
}

/// Adds a function that runs `function` on `width` sets of arguments, from the first to the last.
///
/// It returns a struct of their results, or the only one bare. The calls are marked to be inlined, so
/// that the optimiser can share what depends on scalar arguments only, and vectorise the rest.
pub fn batch<'ctx>(
    module: &inkwell::module::Module<'ctx>,
    function: FunctionValue<'ctx>,
    arguments: &[Batched],
    width: usize,
) -> Result<FunctionValue<'ctx>, Error> {
    Ok(generate(checked_input(module, function)?, arguments, width)?.to_inkwell(module))
}

pub(crate) fn generate(function: Function, arguments: &[Batched], width: usize) -> Result<Function, Diagnostic> {
    let (module, ty) = (function.module(), function.ty());
    let invalid = |needs: String| {
        Err(Diagnostic::new(Problem::InvalidRequest, format!("a batch of `{}` needs {needs}", function.source_name())))
    };
    if ty.is_variadic() || ty.parameters().len() != arguments.len() {
        return invalid(format!("a fixed list of {} arguments", ty.parameters().len()));
    }
    if !(1..=MAX_WIDTH).contains(&width) {
        return invalid(format!("a width from 1 to {MAX_WIDTH}"));
    }
    let counts = || arguments.iter().map(|&each| if each == Batched::Vector { width } else { 1 });
    let inputs: Vec<Type> = ty.parameters().into_iter().zip(counts()).flat_map(|(ty, count)| vec![ty; count]).collect();
    let outputs = vec![ty.result(); if ty.result().is_void() { 0 } else { width }];
    let name = format!("{}.batch", function.name());
    let batch = module.add_function(&name, packed_type(module, &outputs).function(&inputs));
    copy_target_options(function, batch);

    let (b, mut parameters) = (Builder::new(module), batch.parameters().into_iter());
    let given: Vec<Vec<Value>> = counts().map(|count| parameters.by_ref().take(count).collect()).collect();
    b.at_end(batch.add_block("entry"));
    let run = |set: usize| {
        let call = b.call(function, &given.iter().map(|values| values[set % values.len()]).collect::<Vec<_>>());
        copy_convention(function, call);
        if !function.value().has_attribute(Place::Function, "noinline") {
            call.mark(Place::Function, &["alwaysinline"]);
        }
        call
    };
    let results: Vec<Value> = (0..width).map(run).collect();
    b.ret(pack(&b, &results[..outputs.len()]));
    Ok(batch)
}
