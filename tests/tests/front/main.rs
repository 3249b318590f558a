//! Loading LLVM, reading modules, the JIT, requests and the command line.

mod jit;
mod manual;
mod reading;
mod requests;
