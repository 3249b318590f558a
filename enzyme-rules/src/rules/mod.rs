//! The built-in rules, one file for each family. They use only the macros that users have.

use crate::Rules;

/// Every built-in rule.
#[rustfmt::skip]
pub(crate) fn all() -> Rules {
    Rules::empty()
}
