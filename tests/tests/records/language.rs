//! What differs between C++ and Rust.

use std::path::Path;

use enzyme_rules_tests::Level;
use fastrand::Rng;

use crate::generator::Item;

pub struct Language {
    pub name: &'static str,
    pub extension: &'static str,
    /// The files of rules.
    pub grammar: &'static [&'static str],
    /// Tags of the function's signature. One that is listed twice is twice as likely.
    pub shapes: &'static [&'static str],
    /// Tags of the kinds of container, likewise.
    pub containers: &'static [&'static str],
    /// Makes a type of items. The number keeps its names apart from those of others.
    pub item: fn(&mut Rng, usize) -> Item,
    /// What comes before the subjects in a file.
    pub subject_prelude: &'static str,
    /// What comes before the oracles in a file.
    pub oracle_prelude: &'static str,
    /// How the oracles' `main` begins.
    pub main: &'static str,
    /// The name of the optimised level. The other is `O0`.
    pub optimised: &'static str,
    /// Compiles a file of subjects to bitcode.
    pub compile_subjects: fn(source: &Path, Level, bitcode: &Path) -> Result<String, String>,
    /// Compiles a file of oracles to a program.
    pub compile_oracles: fn(source: &Path, program: &Path) -> Result<String, String>,
}
