//! Loading LLVM, reading modules, the JIT, requests and the command line.

mod jit;
mod reading;
mod requests;
