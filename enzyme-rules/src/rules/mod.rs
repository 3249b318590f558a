//! The built-in rules, one file for each family. They use only the macros that users have.

use crate::Rules;

/// The built-in rules. Add your own with [`Rules::with`].
pub fn builtin() -> Rules {
    Rules::empty()
}
