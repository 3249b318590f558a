//! Functions that share their files, because the headers and the standard library cost more to compile than one does.

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::Mutex;

use enzyme_rules_tests::{Level, clang, run};

use crate::case::{CHECK, Case};
use crate::generator::{Source, generate};
use crate::isolate::isolate;
use crate::language::Language;
use crate::outcome::{Tally, Verdict};
use crate::settings;

/// Gives a line for each case that is not right. An error is the fault of the generator or a compiler.
pub fn check(language: &Language, seeds: &[u64], tally: &Mutex<Tally>) -> Result<String, Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let path = |name: &str| folder.path().join(name);
    let sources: Vec<_> = seeds.iter().map(|seed| generate(language, *seed)).collect();
    let reports = oracle_reports(language, &sources, folder.path())?;
    fs::write(path("check.c"), CHECK)?;
    run(clang().arg("-c").arg(path("check.c")).arg("-o").arg(path("check.o")))?;
    let file = format!("subject.{}", language.extension);
    fs::write(path(&file), subjects(language, &sources))?;

    let mut failures = String::new();
    for (level, level_name) in [(Level::O0, "O0"), (Level::O2, language.optimised)] {
        (language.compile_subjects)(&path(&file), level, &path("subjects.bc"))?;
        let bitcode = fs::read(path("subjects.bc"))?;
        for (source, expected) in sources.iter().zip(&reports) {
            let alone = subjects(language, std::slice::from_ref(source));
            for mode in ["forward", "reverse"] {
                let case = Case {
                    name: format!("{}-{}-{level_name}-{mode}", language.name, source.seed),
                    source: (&alone, file.clone()),
                    module: isolate(&bitcode, &format!("{mode}_{}", source.seed), mode)?,
                    expected,
                    link_flag: if level == Level::O0 || settings::is_quick() { "-O0" } else { "-O2" },
                };
                let outcome = case.run(&path("check.o"))?;
                let row = format!("{} {level_name} {mode}", language.name);
                tally.lock().expect("a tally").add(row, outcome.verdict);
                let is_right = outcome.verdict == Verdict::Right;
                if let Some(parent) = settings::keep(is_right) {
                    case.keep(&parent, &outcome)?;
                }
                if !is_right {
                    failures += &format!("{}: {outcome}\n", case.name);
                }
            }
        }
    }
    Ok(failures)
}

fn subjects(language: &Language, sources: &[Source]) -> String {
    sources.iter().fold(language.subject_prelude.into(), |text, source| text + &source.subject)
}

/// The Jacobian of each function, as `check.c` reads it.
fn oracle_reports(language: &Language, sources: &[Source], folder: &Path) -> Result<Vec<String>, Box<dyn Error>> {
    let (file, program) = (folder.join("oracle").with_extension(language.extension), folder.join("oracle"));
    let functions: String = sources.iter().map(|source| source.oracle.as_str()).collect();
    let calls: String =
        sources.iter().map(|Source { seed, .. }| format!("report({seed}, case{seed}::evaluate);\n")).collect();
    fs::write(&file, format!("{}{functions}{} {{\n{calls}}}\n", language.oracle_prelude, language.main))?;
    (language.compile_oracles)(&file, &program)?;
    let printed = run(&mut Command::new(program))?;
    let report_of = |source: &Source| {
        let lead = format!("{} ", source.seed);
        printed.split_inclusive('\n').filter_map(|line| line.strip_prefix(&lead)).collect()
    };
    Ok(sources.iter().map(report_of).collect())
}
