//! Tests for rules: each check compiles a rule, runs it against the real function, and compares forward and
//! reverse mode with finite differences and with each other, for every subset of active arguments.
//! With all of them active it also tries three lanes, both split modes, and forward over reverse.
//!
//! A check calls the function with the signature that the rule declares. As with an `extern` block, that
//! signature must be the true one.

mod blas;
mod requests;
mod scalar;

use std::fmt;

pub use blas::BlasCheck;
pub use scalar::ScalarCheck;
#[doc(hidden)]
pub use scalar::foreign;

/// What a check that passed has covered.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The symbols that were run, each with its precision.
    pub symbols: Vec<String>,
    /// How many derivatives were compared with finite differences.
    pub comparisons: usize,
    /// Whether forward over reverse was tried too. That takes a symbol in double precision, and a rule
    /// for each function that the rule calls.
    pub second_order: bool,
}

/// Why a check failed. `Debug` prints the message too, so that `unwrap` shows it as it is.
#[derive(Clone, PartialEq, Eq)]
pub struct Failure(String);

impl Failure {
    fn new(message: impl fmt::Display) -> Failure {
        Failure(message.to_string())
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Failure {}

impl From<crate::Error> for Failure {
    fn from(error: crate::Error) -> Failure {
        Failure::new(error)
    }
}
