//! Programs in C++.

mod types;

use std::path::Path;
use std::process::Command;

use enzyme_rules_tests::{Level, clang, run};

use crate::language::Language;

pub const CPP: Language = Language {
    name: "cpp",
    extension: "cpp",
    grammar: &[include_str!("program.rules"), include_str!("containers.rules"), include_str!("operations.rules")],
    shapes: &["local", "local", "local", "local", "global", "outputs", "given_item", "given_bag"],
    containers: &["vector", "vector", "vector", "deque", "list", "map", "unordered_map", "array", "priority_queue"],
    item: types::item,
    subject_prelude: concat!(include_str!("common.h"), include_str!("subject.h")),
    oracle_prelude: concat!(include_str!("common.h"), include_str!("oracle.h")),
    main: "int main()",
    optimised: "O2",
    compile_subjects,
    compile_oracles,
};

fn compiler(source: &Path, output: &Path) -> Command {
    let mut command = clang();
    // Without contraction the subject and the oracle round alike, and so sort and branch alike.
    command.args(["--driver-mode=g++", "-std=c++17", "-ffp-contract=off", "-w"]).arg(source).arg("-o").arg(output);
    command
}

fn compile_subjects(source: &Path, level: Level, bitcode: &Path) -> Result<String, String> {
    run(compiler(source, bitcode).args(["-c", "-emit-llvm", if level == Level::O0 { "-O0" } else { "-O2" }]))
}

fn compile_oracles(source: &Path, program: &Path) -> Result<String, String> {
    run(&mut compiler(source, program))
}
