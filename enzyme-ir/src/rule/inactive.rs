//! Functions through which no derivative flows.

use std::sync::Arc;

use super::{Rule, RuleGroup};
use crate::analysis::externals::External;

/// Says that no derivative flows through a function, and what it writes. Add it to a set of rules with `with`.
///
/// Its result is a constant, and it runs once, in the forward sweep. Unless told otherwise, it is taken
/// to keep no pointer that it is given, and to write only to memory that the program does not read.
/// That must be true, because the reverse sweep reads again what it believes to be unchanged.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Inactive {
    pub(crate) pattern: String,
    writes: &'static [usize],
    only_integers: bool,
    objects: Option<&'static [usize]>,
}

impl Inactive {
    /// The functions with this symbol or this demangled name, in which `*` stands for any text.
    pub fn named(pattern: impl Into<String>) -> Inactive {
        Inactive { pattern: pattern.into(), writes: &[], only_integers: false, objects: None }
    }

    /// It writes numbers or text behind these arguments, counted from 0. To overwrite an active value is an error.
    pub fn writes(self, arguments: &'static [usize]) -> Inactive {
        Inactive { writes: arguments, only_integers: false, ..self }
    }

    /// As [`writes`](Self::writes), but it writes only integers, so active values may lie right beside them.
    pub fn writes_integers(self, arguments: &'static [usize]) -> Inactive {
        Inactive { writes: arguments, only_integers: true, ..self }
    }

    /// These arguments are objects of the library's own, which hold no active value. It may change them
    /// and all that they lead to, and may keep or return any pointer that it is given.
    pub fn manages(self, arguments: &'static [usize]) -> Inactive {
        Inactive { objects: Some(arguments), ..self }
    }

    pub(crate) fn effect(&self) -> External {
        let writes = self.writes;
        let plain = if self.only_integers { External::Count { writes } } else { External::Inert { writes } };
        self.objects.map_or(plain, |objects| External::Manage { objects, writes, open: objects.len() })
    }
}

impl RuleGroup for Inactive {
    fn collect(self, _: &mut Vec<Arc<dyn Rule>>) {}

    fn inactive(&self) -> &[Inactive] {
        std::slice::from_ref(self)
    }
}
