//! Finding LLVM's shared library. The path seen at build time is only one candidate, because
//! `rustup update` deletes that file.

use std::ffi::{CStr, OsStr, c_void};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use libloading::os::unix;

use super::{Llvm, MAJOR, sysroots};
use crate::error::{Diagnostic, Error, Problem};

const VARIABLE: &str = "ENZYME_RULES_LLVM";
const SYSTEM_NAMES: [&str; 2] = ["libLLVM.so.22.1", "libLLVM-22.so"];

pub(super) struct Library {
    handle: unix::Library,
    pub description: Llvm,
}

pub(super) fn library() -> Result<&'static Library, Error> {
    static LIBRARY: OnceLock<Result<Library, Error>> = OnceLock::new();
    LIBRARY.get_or_init(search).as_ref().map_err(Error::clone)
}

fn search() -> Result<Library, Error> {
    // Values of two copies of LLVM must never meet, so a host's copy comes before all others.
    if let Ok(library) = Library::checked(unix::Library::this(), None) {
        return Ok(library);
    }
    if let Some(path) = std::env::var_os(VARIABLE).filter(|path| !path.is_empty()) {
        return Library::open(Path::new(&path)).map_err(|reason| {
            Diagnostic::new(Problem::Llvm, format!("cannot load the LLVM that {VARIABLE} names"))
                .note(reason)
                .help(format!("set it to the shared library of LLVM {MAJOR}, or unset it"))
                .into()
        });
    }
    let candidates = sysroots().flat_map(|sysroot| libraries_of(&sysroot)).chain(SYSTEM_NAMES.map(PathBuf::from));
    let mut failure = Diagnostic::new(Problem::Llvm, format!("cannot find LLVM {MAJOR}")).help(format!(
        "install Rust 1.95 with rustup, or the package libllvm{MAJOR}, or set {VARIABLE} to the shared library"
    ));
    for path in candidates {
        match Library::open(&path) {
            Ok(library) => return Ok(library),
            Err(reason) if failure.notes.contains(&reason) => {}
            Err(reason) => failure.notes.push(reason),
        }
    }
    Err(failure.into())
}

/// The file `libLLVM-*.so` beside these is a linker script, which cannot be loaded.
fn libraries_of(sysroot: &Path) -> Vec<PathBuf> {
    let is_library = |name: &OsStr| name.to_string_lossy().starts_with("libLLVM.so.");
    let entries = std::fs::read_dir(sysroot.join("lib")).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.filter(|entry| is_library(&entry.file_name())).map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

impl Library {
    fn open(path: &Path) -> Result<Library, String> {
        // Loading runs the library's initialisers; the user or the toolchain chose the file.
        let handle = unsafe { unix::Library::new(path) }.map_err(|error| error.to_string())?;
        Library::checked(handle, Some(path.to_owned())).map_err(|reason| format!("{}: {reason}", path.display()))
    }

    fn checked(handle: unix::Library, path: Option<PathBuf>) -> Result<Library, String> {
        let (mut major, mut minor, mut patch) = (0, 0, 0);
        // The function has had this signature since LLVM 16 added it.
        unsafe {
            let version = handle.get::<unsafe extern "C" fn(&mut u32, &mut u32, &mut u32)>(b"LLVMGetVersion\0");
            version.map_err(|_| "this is not LLVM, or is older than LLVM 16")?(&mut major, &mut minor, &mut patch);
        }
        if major != MAJOR {
            return Err(format!("this is LLVM {major}.{minor}.{patch}, not {MAJOR}"));
        }
        Ok(Library { handle, description: Llvm { version: (major, minor, patch), path } })
    }

    pub fn address(&self, name: &CStr) -> Result<*mut c_void, Error> {
        // The symbol is only read as an address.
        let symbol = unsafe { self.handle.get::<*mut c_void>(name.to_bytes_with_nul()) };
        symbol.map(unix::Symbol::into_raw).map_err(|_| {
            let message = format!("{} has no function `{}`", self.description, name.to_string_lossy());
            Diagnostic::new(Problem::Llvm, message).help(format!("set {VARIABLE} to a library that has it")).into()
        })
    }
}
