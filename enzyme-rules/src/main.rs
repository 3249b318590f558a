//! The `enzyme-rules` command, with the built-in rules.

fn main() -> std::process::ExitCode {
    enzyme_rules::cli(enzyme_rules::Rules::builtin())
}
