//! The code with which a `Vec` gets its memory, from the standard library's own bitcode.
//!
//! Below `opt-level=2`, rustc does not instantiate what the standard library has instantiated already.
//! The symbol names the crate that has it, and by its hashes the very build, so a match is the same code.

use std::fs;
use std::path::PathBuf;

use rustc_hash::FxHashMap;

use crate::llvm::{Function, Module, Place, Sibling, sysroots};

/// The crates that have been read, by name. None stands for one that could not be.
#[derive(Default)]
pub(super) struct Crates(FxHashMap<String, Option<Sibling>>);

pub(super) const NOT_FOUND: &str =
    "its code is in a standard library that is not installed here; compile with `-Copt-level=2` or `-Clto=fat`";

pub(super) fn manages_vec(declared: Function) -> bool {
    let never_returns = declared.value().has_attribute(Place::Function, "noreturn");
    declared.name().starts_with("_R") && declared.name().contains("5alloc7raw_vec") && !never_returns
}

impl Crates {
    pub fn definition(&mut self, declared: Function) -> Option<Function> {
        let symbol = declared.name();
        let name = instantiating_crate(&symbol).unwrap_or("alloc");
        let read = || read_crate(declared.module(), name, &symbol);
        self.0
            .entry(name.to_owned())
            .or_insert_with(read)
            .as_ref()?
            .module()
            .function(&symbol)
            .filter(|it| it.has_body())
    }
}

/// It stands last, as `Cs<hash>_<length><name>`.
fn instantiating_crate(symbol: &str) -> Option<&str> {
    let (_, rest) = symbol[symbol.rfind("Cs")?..].split_once('_')?;
    let name = rest.trim_start_matches(|letter: char| letter.is_ascii_digit());
    (rest[..rest.len() - name.len()].parse() == Ok(name.len())).then_some(name)
}

fn read_crate(module: Module, name: &str, symbol: &str) -> Option<Sibling> {
    let (entries, prefix) =
        (|folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten(), format!("lib{name}-"));
    // A module that was linked with C may spell its target in another way than rustc does.
    let targets = sysroots().flat_map(|sysroot| entries(sysroot.join("lib/rustlib")));
    let files = targets.flat_map(|target| entries(target.path().join("lib")));
    let is_archive = |file: &str| file.starts_with(&prefix) && file.ends_with(".rlib");
    let archives = files.filter(|file| file.file_name().to_str().is_some_and(is_archive));
    archives.filter_map(|file| fs::read(file.path()).ok()).find_map(|bytes| {
        // The archive's index has the symbol. Another build's bitcode may be another LLVM's, and is not read.
        bytes.windows(symbol.len()).any(|window| window == symbol.as_bytes()).then_some(())?;
        Sibling::read(module, embedded_bitcode(&bytes)?)
    })
}

/// From the magic number through the top-level blocks, of which the table of strings is the last.
fn embedded_bitcode(archive: &[u8]) -> Option<&[u8]> {
    const START: &[u8] = b"BC\xC0\xDE\x35\x14\0\0";
    const STRING_TABLE: u32 = 23;
    let bitcode = &archive[archive.windows(START.len()).position(|window| window == START)?..];
    let word = |at: usize| Some(u32::from_le_bytes(*bitcode.get(at..)?.first_chunk()?));
    let mut end = 4;
    loop {
        let (block, words) = (word(end)? >> 2 & 0xff, word(end + 4)?);
        end += 8 + 4 * words as usize;
        if block == STRING_TABLE {
            return bitcode.get(..end);
        }
    }
}
