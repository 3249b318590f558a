//! Reads the IR that a compiled Rust library carries.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use object::read::archive::{ArchiveFile, ArchiveOffset};
use object::read::elf::ElfFile64;
use object::{Endianness, Object, ObjectSection, ReadCache};
use rustc_hash::FxHashMap;

type Failure = Box<dyn Error + Send + Sync>;

/// An archive of rustc's, of which only the index has been read.
pub struct Rlib {
    /// Where it lies.
    pub path: PathBuf,
    members: FxHashMap<Vec<u8>, u64>,
}

impl Rlib {
    /// Fails unless the file is an archive.
    pub fn open(path: PathBuf) -> Result<Rlib, Failure> {
        let data = ReadCache::new(fs::File::open(&path)?);
        let listed = ArchiveFile::parse(&data)?.symbols()?.into_iter().flatten().flatten();
        let members = listed.map(|symbol| (symbol.name().to_vec(), symbol.offset().0)).collect();
        Ok(Rlib { path, members })
    }

    /// The crates of the standard library, in a target's folder of libraries.
    pub fn standard(folder: &Path) -> impl Iterator<Item = Result<Rlib, Failure>> + use<> {
        // The built-in functions of the compiler and the profiler are no Rust functions.
        let is_rust = |name: &str| name.ends_with(".rlib") && !name.contains("_builtins-");
        let files = fs::read_dir(folder).into_iter().flatten().flatten();
        files.filter(move |file| file.file_name().to_str().is_some_and(is_rust)).map(|file| Rlib::open(file.path()))
    }

    /// The place of the member that defines a symbol.
    pub fn member_with(&self, symbol: &str) -> Option<u64> {
        self.members.get(symbol.as_bytes()).copied()
    }

    /// A member is bitcode itself, or has it in a section, if the library was compiled for link-time optimisation.
    pub fn bitcode(&self, member: u64) -> Result<Option<Vec<u8>>, Failure> {
        let data = ReadCache::new(fs::File::open(&self.path)?);
        let bytes = ArchiveFile::parse(&data)?.member(ArchiveOffset(member))?.data(&data)?;
        let section = || ElfFile64::<Endianness>::parse(bytes).ok()?.section_by_name(".llvmbc")?.data().ok();
        let mut places = [Some(bytes), section()].into_iter().flatten();
        Ok(places.find(|bytes| bytes.starts_with(b"BC\xC0\xDE")).map(<[u8]>::to_vec))
    }
}
