//! What the gradients of gemm and potrf cost: `cargo bench --bench blas`.

use std::path::Path;

use enzyme_rules::Rules;
use enzyme_rules_tests::{Level, Program};

fn main() {
    let program = Program::open(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/blas.c")));
    print!("{}", program.check(Level::O2, &Rules::builtin()).unwrap_or_else(|error| panic!("{error}")));
}
