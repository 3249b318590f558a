//! The `enzyme-rules` command, with the built-in rules.

/// It replaces `malloc` too. glibc's scatters a long function's instructions over the heap, which slows every pass.
#[cfg(feature = "mimalloc")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    enzyme_rules::cli(enzyme_rules::Rules::builtin())
}
