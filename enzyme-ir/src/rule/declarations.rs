//! What the module already says about symbols and values.

use super::{Emitter, Type, Value};

impl Emitter<'_> {
    /// Whether two values are one, as when an array is passed twice.
    pub(crate) fn is_identical(&self, first: Value, second: Value) -> bool {
        self.peek(first) == self.peek(second)
    }

    /// The types of the parameters and of the result, if the module has the function.
    pub(crate) fn declaration(&self, symbol: &str) -> Option<(Vec<Type>, Type)> {
        let ty = self.builder.module.function(symbol)?.ty();
        Some((ty.parameters().into_iter().map(Type::from_llvm).collect(), Type::from_llvm(ty.result())))
    }
}
