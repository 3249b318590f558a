//! One function at one level in one mode: its module is differentiated, linked and run.

use std::path::Path;
use std::process::Command;
use std::{fs, io};

use enzyme_rules_tests::{clang, run};

use crate::outcome::Outcome;
use crate::settings;

pub const CHECK: &str = include_str!("check.c");

pub struct Case<'a> {
    pub name: String,
    /// The source of this function alone, and the name of a file for it.
    pub source: (&'a str, String),
    /// Bitcode with one request.
    pub module: Vec<u8>,
    /// The oracle's report.
    pub expected: &'a str,
    /// How the derivative is optimised.
    pub link_flag: &'static str,
}

impl Case<'_> {
    /// `checker` is `check.c`, compiled.
    pub fn run(&self, checker: &Path) -> io::Result<Outcome> {
        let folder = tempfile::tempdir()?;
        let path = |name: &str| folder.path().join(name);
        self.write_inputs(folder.path())?;
        if let Err(failure) = run(settings::engine().arg("opt").arg(path("in.bc")).arg("-o").arg(path("out.bc"))) {
            return Ok(Outcome::of_lowering(&failure));
        }
        let mut link = clang();
        link.args(["--driver-mode=g++", "-w", self.link_flag]).arg(path("out.bc")).arg(checker);
        if let Err(failure) = run(link.arg("-o").arg(path("check"))) {
            return Ok(Outcome::crash(&failure));
        }
        Ok(match run(Command::new(path("check")).arg(path("expected.txt"))) {
            Ok(_) => Outcome::RIGHT,
            Err(failure) => Outcome::of_check(&failure),
        })
    }

    /// Leaves all that is needed to repeat the case in a folder of its name.
    pub fn keep(&self, parent: &Path, outcome: &Outcome) -> io::Result<()> {
        let folder = parent.join(&self.name);
        fs::create_dir_all(&folder)?;
        self.write_inputs(&folder)?;
        fs::write(folder.join(&self.source.1), self.source.0)?;
        fs::write(folder.join("check.c"), CHECK)?;
        let note = format!(
            "{outcome}\n\nenzyme-rules opt in.bc -o out.bc\n\
             clang-22 --driver-mode=g++ -w {} out.bc -x c check.c -o check\n./check expected.txt\n",
            self.link_flag
        );
        fs::write(folder.join("note.txt"), note)
    }

    fn write_inputs(&self, folder: &Path) -> io::Result<()> {
        fs::write(folder.join("in.bc"), &self.module)?;
        fs::write(folder.join("expected.txt"), self.expected)
    }
}
