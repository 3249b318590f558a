//! The macros of enzyme-rules. Use them through that crate.

#[allow(dead_code, unused_imports)]
mod common;
