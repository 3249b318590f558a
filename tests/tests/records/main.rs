//! Random programs in C++ and Rust that move records and sum types through containers. Their derivatives
//! are compared with those of the same source on dual numbers. docs/testing.md lists the settings.

mod batch;
mod case;
mod cpp;
mod generator;
mod grammar;
mod isolate;
mod language;
mod outcome;
mod rust;
mod settings;

use std::process::ExitCode;
use std::sync::{Arc, Mutex};

use enzyme_rules::Rules;
use libtest_mimic::{Arguments, Trial};

use crate::outcome::Tally;

/// How many functions share a file.
const BATCH: usize = 10;

fn main() -> ExitCode {
    if std::env::var_os(settings::AS_ENGINE).is_some() {
        return enzyme_rules::cli(Rules::builtin());
    }
    isolate::prepare_llvm();
    let tally = Arc::new(Mutex::new(Tally::default()));
    let mut trials = Vec::new();
    for (language, seeds) in settings::seeds() {
        for seeds in seeds.chunks(BATCH).map(<[u64]>::to_vec) {
            let tally = Arc::clone(&tally);
            trials.push(Trial::test(format!("{} {seeds:?}", language.name), move || {
                let failures = batch::check(language, &seeds, &tally)?;
                if failures.is_empty() { Ok(()) } else { Err(failures.into()) }
            }));
        }
    }
    let conclusion = libtest_mimic::run(&Arguments::from_args(), trials);
    print!("{}", tally.lock().expect("a tally"));
    conclusion.exit_code()
}
