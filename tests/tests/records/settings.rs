//! What the environment asks for.

use std::env::{current_exe, var, var_os};
use std::path::PathBuf;
use std::process::Command;

use crate::cpp::CPP;
use crate::language::Language;
use crate::rust::RUST;

const DEFAULT_SEEDS: &str = "cpp:0..2,rust:0..2";
/// Makes this program the `enzyme-rules` command, so that a crash of the engine ends only one case.
pub const AS_ENGINE: &str = "RECORD_AS_ENGINE";

/// The chosen seeds of each language.
pub fn seeds() -> [(&'static Language, Vec<u64>); 2] {
    let chosen = var("RECORD_SEEDS").unwrap_or_else(|_| DEFAULT_SEEDS.into());
    let number = |text: &str| text.parse::<u64>().expect("RECORD_SEEDS is a list such as `7,cpp:10..20,rust:3`");
    [&CPP, &RUST].map(|language| {
        let ranges = chosen.split(',').filter_map(|part| match part.split_once(':') {
            Some((name, range)) if name == CPP.name || name == RUST.name => (name == language.name).then_some(range),
            _ => Some(part),
        });
        let seeds = ranges.flat_map(|range| match range.split_once("..") {
            Some((first, end)) => number(first)..number(end),
            None => number(range)..number(range) + 1,
        });
        // A seed names its functions, so it may be in a file only once.
        (language, seeds.collect::<std::collections::BTreeSet<_>>().into_iter().collect())
    })
}

/// The `enzyme-rules` command to test.
pub fn engine() -> Command {
    var_os("RECORD_ENGINE").map(Command::new).unwrap_or_else(|| {
        let mut command = Command::new(current_exe().expect("the path of this program"));
        command.env(AS_ENGINE, "1");
        command
    })
}

/// Where to leave a case, if anywhere.
pub fn keep(is_right: bool) -> Option<PathBuf> {
    var_os(if is_right { "RECORD_KEEP_RIGHT" } else { "RECORD_KEEP" }).map(PathBuf::from)
}

/// Whether derivatives of optimised programs are left unoptimised.
pub fn is_quick() -> bool {
    var_os("RECORD_QUICK").is_some()
}
