//! Functions that a rule brings along.

use crate::error::{Diagnostic, Problem};
use crate::llvm::{Builder, Function, Op};

/// Functions in LLVM IR that a rule's handlers call, for work that is easier to write in C than to emit.
///
/// They are linked into each module in which the rule is applied. Give them `linkonce_odr` linkage, so that only
/// those that are called come along, and several modules can have them. The IR should name no target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Helpers {
    ir: &'static str,
    epilogue: Option<&'static str>,
}

impl Helpers {
    /// The functions and variables of a module, given as text.
    pub const fn new(ir: &'static str) -> Helpers {
        Helpers { ir, epilogue: None }
    }

    /// Names one of them, without arguments or result, that a derivative calls just before it returns. Each sweep of
    /// a split gradient does so.
    pub const fn with_epilogue(self, symbol: &'static str) -> Helpers {
        Helpers { epilogue: Some(symbol), ..self }
    }

    /// `entries` are the functions of the derivative that the program calls.
    pub(crate) fn link(self, entries: &[Function]) -> Result<(), Diagnostic> {
        let module = entries[0].module();
        let b = Builder::new(module);
        let returns = entries.iter().flat_map(|entry| entry.instructions()).filter(|last| last.is(Op::Ret));
        for (symbol, last) in returns.filter_map(|last| Some((self.epilogue?, last))).collect::<Vec<_>>() {
            b.before(last).call_symbol(symbol, module.void(), &[]);
        }
        module.link_text(self.ir).map_err(|reason| {
            Diagnostic::new(Problem::InvalidRule, "the helpers of a rule cannot be linked").note(reason)
        })
    }
}
