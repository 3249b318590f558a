//! The macros of enzyme-rules. Use them through that crate.
