//! One test for each file in `ir/`, and for each file in `programs/` at each level.

mod gpu;
mod library;
mod mpi;
mod threads;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use enzyme_rules::Rules;
use enzyme_rules_tests::{Level, Program, check_ir};
use libtest_mimic::{Arguments, Trial};

fn files(folder: &str, endings: &[&str]) -> Vec<(String, PathBuf)> {
    let entries = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).expect("a folder of tests");
    let mut paths: Vec<_> = entries.map(|entry| entry.expect("a folder of tests").path()).collect();
    paths.retain(|path| path.extension().is_some_and(|ending| endings.iter().any(|wanted| ending == *wanted)));
    paths.sort();
    paths.into_iter().map(|path| (format!("{folder}::{}", path.file_stem().unwrap().display()), path)).collect()
}

fn main() -> ExitCode {
    let mut trials = library::trials();
    trials.extend(mpi::trials());
    trials.extend(gpu::trials());
    trials.extend(threads::trials());
    for (name, path) in files("ir", &["ll"]) {
        trials.push(Trial::test(name, move || Ok(check_ir(&std::fs::read_to_string(path)?, &Rules::builtin())?)));
    }
    for (name, path) in files("programs", &["c", "cpp", "f90", "rs"]) {
        for level in Level::ALL {
            let path = path.clone();
            let check = move || Ok(Program::open(&path).check(level, &Rules::builtin()).map(drop)?);
            trials.push(Trial::test(format!("{name}::{level:?}"), check));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
