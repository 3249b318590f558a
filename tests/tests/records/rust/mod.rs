//! Programs in Rust.

mod types;

use std::path::Path;
use std::process::Command;

use enzyme_rules_tests::{Level, run};

use crate::language::Language;

pub const RUST: Language = Language {
    name: "rust",
    extension: "rs",
    grammar: &[include_str!("program.rules"), include_str!("containers.rules"), include_str!("operations.rules")],
    shapes: &["local", "local", "local", "local", "outputs"],
    containers: &["vec", "vec", "vec", "deque", "btree", "hash", "heap"],
    item: types::item,
    subject_prelude: concat!(include_str!("prelude/common.rs"), include_str!("prelude/subject.rs")),
    oracle_prelude: concat!(include_str!("prelude/common.rs"), include_str!("prelude/oracle.rs")),
    main: "fn main()",
    optimised: "O3",
    compile_subjects,
    compile_oracles,
};

fn compiler(source: &Path) -> Command {
    let mut command = Command::new("rustc");
    command.args(["--edition=2024", "-Awarnings", "-Ccodegen-units=1"]).arg(source);
    command
}

fn compile_subjects(source: &Path, level: Level, bitcode: &Path) -> Result<String, String> {
    // rustc merges the standard library into the module only when it links too.
    let emit = format!("--emit=llvm-bc={},link={}", bitcode.display(), bitcode.with_extension("a").display());
    let level = if level == Level::O0 { "-Copt-level=0" } else { "-Copt-level=3" };
    let folder = bitcode.parent().expect("a file in a folder");
    run(compiler(source).args(["--crate-type=staticlib", "-Clto=fat", level, &emit, "--out-dir"]).arg(folder))
}

fn compile_oracles(source: &Path, program: &Path) -> Result<String, String> {
    run(compiler(source).arg("-o").arg(program))
}
