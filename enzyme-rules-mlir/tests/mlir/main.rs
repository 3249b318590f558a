//! All tests of the crate, in one binary, since each link is slow.

mod cli;
mod downstream;
mod errors;
mod llvm_path;
mod manual;
mod plans;
mod programs;
mod random;
mod requests;
mod rules;
mod support;
