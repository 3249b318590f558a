//! The language of scalar rules, the built-in rules and the test kit.

mod builtin;
mod edges;
mod kit;
mod language;
mod reference;
mod support;
mod targets;
