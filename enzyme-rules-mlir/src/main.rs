//! `enzyme-rules-mlir` with the built-in rules.

fn main() -> std::process::ExitCode {
    enzyme_rules_mlir::cli(enzyme_rules_mlir::Dialects::builtin())
}
