//! Finds the bodies of the functions that a crate only declares.
//!
//! rustc gives a crate the IR of generic and inline functions only. The standard library ships with the rest
//! of its IR, and so do the package's own C, C++ and Fortran files. Other crates may have to be compiled again.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use enzyme_ir::__private::{Rlib, RustCrate};

use super::dependencies::Dependencies;
use super::rustc::Invocation;
use super::{Failure, modified, native};

/// A library's own header, which names all the crates that it needs, is near the start of its metadata.
const HEADER_BYTES: u64 = 256 << 10;
/// How long cargo may take to finish a library that it is compiling beside this crate.
const PATIENCE: Duration = Duration::from_secs(900);
/// A cache of compilations restores a crate's files in any order, but within this time.
const DISORDER: Duration = Duration::from_millis(100);

pub(super) struct Libraries<'a> {
    rustc: &'a Invocation,
    dependencies: Dependencies<'a>,
    native: Option<Vec<u8>>,
    /// Those of the standard library come first.
    rlibs: Vec<Rlib>,
    standard_count: usize,
    has_dependencies: bool,
    /// The symbols that have been looked for in every library that has them.
    tried: HashSet<String>,
    /// Why the IR of some library is not to be had.
    pub excuses: Vec<String>,
}

impl<'a> Libraries<'a> {
    pub fn new(rustc: &'a Invocation, folder: &'a Path) -> Result<Libraries<'a>, Failure> {
        let mut query = rustc.command(&rustc.program);
        for option in ["--target", "--sysroot"] {
            query.args(rustc.values(option).map(|value| format!("{option}={value}")));
        }
        let standard = String::from_utf8(query.arg("--print=target-libdir").output()?.stdout)?;
        let rlibs: Vec<_> = Rlib::standard(Path::new(standard.trim())).collect::<Result<_, _>>()?;
        Ok(Libraries {
            rustc,
            dependencies: Dependencies::new(rustc, folder),
            native: fs::read(folder.join(native::BITCODE)).ok(),
            standard_count: rlibs.len(),
            rlibs,
            has_dependencies: false,
            tried: HashSet::new(),
            excuses: Vec::new(),
        })
    }

    /// Imports from the standard library and from the package's own files.
    pub fn complete(&mut self, program: &mut RustCrate<'_, '_>) -> Result<(), Failure> {
        if let Some(bitcode) = &self.native {
            program.import(bitcode, true)?;
        }
        self.import(program, false)
    }

    pub fn complete_with_dependencies(&mut self, program: &mut RustCrate<'_, '_>) -> Result<(), Failure> {
        self.open_dependencies()?;
        self.import(program, true)
    }

    pub fn lacks_indirect_callee(&self, program: &RustCrate<'_, '_>) -> bool {
        program.missing().iter().any(|missing| missing.is_indirect && !self.tried.contains(&missing.symbol))
    }

    /// Whether a dependency defines something that is missing.
    pub fn has_more_for(&mut self, program: &RustCrate<'_, '_>) -> Result<bool, Failure> {
        self.open_dependencies()?;
        Ok(!self.wanted(program, true).is_empty())
    }

    /// The libraries and their members that define what is missing, with the symbols.
    fn wanted(&self, program: &RustCrate<'_, '_>, from_dependencies: bool) -> Vec<((usize, u64), String)> {
        let place = |symbol: &str| {
            let rlibs = if from_dependencies { &self.rlibs } else { &self.rlibs[..self.standard_count] };
            rlibs.iter().enumerate().find_map(|(index, rlib)| Some((index, rlib.member_with(symbol)?)))
        };
        let symbols = program.missing().into_iter().map(|missing| missing.symbol);
        symbols
            .filter(|symbol| !self.tried.contains(symbol))
            .filter_map(|symbol| Some((place(&symbol)?, symbol)))
            .collect()
    }

    fn import(&mut self, program: &mut RustCrate<'_, '_>, from_dependencies: bool) -> Result<(), Failure> {
        loop {
            let (members, symbols): (BTreeSet<_>, Vec<_>) = self.wanted(program, from_dependencies).into_iter().unzip();
            if members.is_empty() {
                return Ok(());
            }
            self.tried.extend(symbols);
            let mut compiled = HashSet::new();
            for (index, member) in members {
                let (rlib, is_standard) = (&self.rlibs[index], index < self.standard_count);
                match rlib.bitcode(member)? {
                    Some(bitcode) => program.import(&bitcode, !is_standard)?,
                    None if is_standard || !compiled.insert(index) => {}
                    None => match self.dependencies.bitcode_of(&rlib.path) {
                        Ok(bitcode) => program.import(&bitcode, true)?,
                        Err(reason) => self.excuses.push(format!(
                            "the IR of {} could not be made ({reason}); with `-Cembed-bitcode=yes` in RUSTFLAGS it has its own",
                            file_name(&rlib.path)
                        )),
                    },
                }
            }
        }
    }

    /// The folders hold libraries of other builds too, which must not be taken for this one's.
    fn open_dependencies(&mut self) -> Result<(), Failure> {
        if std::mem::replace(&mut self.has_dependencies, true) {
            return Ok(());
        }
        let rustc = self.rustc;
        let named = rustc.values("--extern").filter_map(|value| Some(rustc.folder.join(value.split_once('=')?.1)));
        let is_library = |path: &PathBuf| path.extension().is_some_and(|ending| ending == "rlib" || ending == "rmeta");
        let mut all: BTreeSet<PathBuf> = named.filter(is_library).map(|path| path.with_extension("rmeta")).collect();
        let headers: Vec<u8> = all.iter().flat_map(|path| start_of(path).unwrap_or_default()).collect();
        let is_needed = |path: &PathBuf| {
            let suffix = file_name(path).strip_suffix(".rmeta").and_then(|stem| Some(&stem[stem.rfind('-')?..]));
            suffix.is_some_and(|suffix| memchr::memmem::find(&headers, suffix.as_bytes()).is_some())
        };
        let folders = rustc.values("-L").filter_map(|value| value.strip_prefix("dependency="));
        all.extend(folders.flat_map(|folder| files_in(&rustc.folder.join(folder))).filter(is_needed));
        let is_early = rustc.values("--extern").any(|value| value.ends_with(".rmeta"));
        for metadata in all {
            if is_early {
                await_library(&metadata)?;
            }
            self.rlibs.push(Rlib::open(metadata.with_extension("rlib"))?);
        }
        Ok(())
    }
}

/// cargo starts on a library as soon as the metadata of its dependencies is written.
fn await_library(metadata: &Path) -> Result<(), Failure> {
    let (library, start) = (metadata.with_extension("rlib"), Instant::now());
    // The list of inputs is written first of all, whereas the metadata may be that of an earlier compilation.
    let inputs = metadata.with_file_name(file_name(metadata).trim_start_matches("lib")).with_extension("d");
    while modified(&library).is_none_or(|time| Some(time + DISORDER) < modified(metadata).max(modified(&inputs))) {
        if start.elapsed() > PATIENCE {
            return Err(format!("{} was not finished in time", library.display()).into());
        }
        thread::sleep(Duration::from_millis(100));
    }
    Ok(())
}

pub(super) fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

pub(super) fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn start_of(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    io::Read::read_to_end(&mut io::Read::take(fs::File::open(path)?, HEADER_BYTES), &mut bytes)?;
    Ok(bytes)
}
