//! What all the macros share: error collection, suggestions, limits and the parts of a rule's entry.

mod errors;
mod nesting;
mod source;

pub(crate) use errors::{Errors, did_you_mean};
pub(crate) use nesting::check_nesting;
pub(crate) use source::{crate_path, doc_text, path_of, source_text};
