//! Finds the bodies of the functions that a crate only declares.
//!
//! rustc gives a crate the IR of generic and inline functions only. The standard library ships with the rest
//! of its IR, and so do the package's own C, C++ and Fortran files. Other crates may have to be compiled again.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use enzyme_ir::__private::RustCrate;
use object::read::archive::{ArchiveFile, ArchiveOffset};
use object::read::elf::ElfFile64;
use object::{Endianness, Object, ObjectSection, ReadCache};

use super::dependencies::Dependencies;
use super::rustc::Invocation;
use super::{Failure, modified, native};

/// A library's own header, which names all the crates that it needs, is near the start of its metadata.
const HEADER_BYTES: u64 = 256 << 10;
/// How long cargo may take to finish a library that it is compiling beside this crate.
const PATIENCE: Duration = Duration::from_secs(900);
/// A cache of compilations restores a crate's files in any order, but within this time.
const DISORDER: Duration = Duration::from_millis(100);

struct Rlib {
    path: PathBuf,
    /// For each symbol, the member that defines it.
    symbols: HashMap<Vec<u8>, u64>,
    is_standard: bool,
}

pub(super) struct Libraries<'a> {
    rustc: &'a Invocation,
    dependencies: Dependencies<'a>,
    native: Option<Vec<u8>>,
    rlibs: Vec<Rlib>,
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
        // The built-in functions of the compiler and the profiler are no Rust functions.
        let is_rust = |name: &str| name.ends_with(".rlib") && !name.contains("_builtins-");
        let paths = files_in(Path::new(standard.trim())).filter(|path| is_rust(file_name(path)));
        Ok(Libraries {
            rustc,
            dependencies: Dependencies::new(rustc, folder),
            native: fs::read(folder.join(native::BITCODE)).ok(),
            rlibs: paths.map(|path| Rlib::open(path, true)).collect::<Result<_, _>>()?,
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
            let mut rlibs = self.rlibs.iter().enumerate().filter(|(_, rlib)| rlib.is_standard || from_dependencies);
            rlibs.find_map(|(index, rlib)| Some((index, *rlib.symbols.get(symbol.as_bytes())?)))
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
                let rlib = &self.rlibs[index];
                match rlib.embedded_bitcode(member)? {
                    Some(bitcode) => program.import(&bitcode, !rlib.is_standard)?,
                    None if rlib.is_standard || !compiled.insert(index) => {}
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
            self.rlibs.push(Rlib::open(metadata.with_extension("rlib"), false)?);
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

impl Rlib {
    fn open(path: PathBuf, is_standard: bool) -> Result<Rlib, Failure> {
        let data = ReadCache::new(fs::File::open(&path)?);
        let listed = ArchiveFile::parse(&data)?.symbols()?.into_iter().flatten().flatten();
        let symbols = listed.map(|symbol| (symbol.name().to_vec(), symbol.offset().0)).collect();
        Ok(Rlib { path, symbols, is_standard })
    }

    /// A member is bitcode itself, or has it in a section, if the library was compiled for link-time optimisation.
    fn embedded_bitcode(&self, member: u64) -> Result<Option<Vec<u8>>, Failure> {
        let data = ReadCache::new(fs::File::open(&self.path)?);
        let bytes = ArchiveFile::parse(&data)?.member(ArchiveOffset(member))?.data(&data)?;
        let section = || ElfFile64::<Endianness>::parse(bytes).ok()?.section_by_name(".llvmbc")?.data().ok();
        Ok([Some(bytes), section()]
            .into_iter()
            .flatten()
            .find(|bytes| bytes.starts_with(b"BC\xC0\xDE"))
            .map(<[u8]>::to_vec))
    }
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
