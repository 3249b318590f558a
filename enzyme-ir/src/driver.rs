//! The library call: the stages of one differentiation, in order.

use inkwell::values::FunctionValue;

use crate::error::{Diagnostic, Error, Problem};
use crate::llvm::Function;
use crate::request::Request;
use crate::rule::Rules;

/// A derivative that has been added to a module.
#[derive(Debug)]
#[non_exhaustive]
pub struct Derivative<'ctx> {
    /// The new function, with external linkage. [`Request`] describes its signature.
    pub function: FunctionValue<'ctx>,
    /// What is active, kept, recomputed and taped, if the request asked for it.
    pub plan: Option<String>,
    /// What is allowed, but probably not meant.
    pub warnings: Vec<Diagnostic>,
}

/// [`Derivative`], in the crate's own handles.
pub(crate) struct Generated {
    pub function: Function,
    pub plan: Option<String>,
    pub warnings: Vec<Diagnostic>,
}

/// Adds a derivative of `function` to its module. On an error the module is left as it was.
pub fn differentiate<'ctx>(
    module: &inkwell::module::Module<'ctx>,
    function: FunctionValue<'ctx>,
    request: &Request,
    rules: &Rules,
) -> Result<Derivative<'ctx>, Error> {
    let Generated { function, plan, warnings } = generate(Function::from_inkwell(function), request, rules)?;
    Ok(Derivative { function: function.to_inkwell(module), plan, warnings })
}

/// The module must be valid, and nothing that `function` reaches may still hold a request.
pub(crate) fn generate(function: Function, _request: &Request, _rules: &Rules) -> Result<Generated, Error> {
    Err(Diagnostic::new(Problem::Unsupported, format!("`{}` cannot be differentiated yet", function.source_name()))
        .into())
}
