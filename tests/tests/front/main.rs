//! Loading LLVM, reading modules, the JIT, requests and the command line.

mod hooks;
mod jit;
mod lanes;
mod long;
mod manual;
mod modes;
mod options;
mod reading;
mod requests;
