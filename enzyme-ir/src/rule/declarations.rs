//! What the module already says about a symbol.

use super::{Emitter, Type};

impl Emitter<'_> {
    /// The types of the parameters and of the result, if the module has the function.
    pub(crate) fn declaration(&self, symbol: &str) -> Option<(Vec<Type>, Type)> {
        let ty = self.builder.module.function(symbol)?.ty();
        Some((ty.parameters().into_iter().map(Type::from_llvm).collect(), Type::from_llvm(ty.result())))
    }
}
