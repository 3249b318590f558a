//! LLVM's library itself. By default nothing is linked, and the copy that ships with rustc is
//! loaded at run time. The build script sets `linked_llvm` where that is not possible or not wanted.

#[cfg(not(linked_llvm))]
mod search;
#[cfg(not(linked_llvm))]
mod stubs;

use std::fmt;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use crate::error::Error;

/// Opcodes and other enumerations of the C API change between major versions.
const MAJOR: u32 = 22;

/// The LLVM in use.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Llvm {
    /// Major, minor and patch number.
    pub version: (u32, u32, u32),
    /// The library that was loaded; None if LLVM was part of the program already.
    pub path: Option<PathBuf>,
}

impl fmt::Display for Llvm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (major, minor, patch) = self.version;
        write!(f, "LLVM {major}.{minor}.{patch}")?;
        self.path.iter().try_for_each(|path| write!(f, " ({})", path.display()))
    }
}

/// Loads LLVM, unless that has been done, and says which one it is.
///
/// The first call of inkwell loads it too, but can only print the error and exit with status 1.
/// Call this first to handle a missing or mismatched LLVM yourself.
#[cfg(not(linked_llvm))]
pub fn load_llvm() -> Result<Llvm, Error> {
    search::library().map(|library| library.description.clone())
}

/// Checks the version of the LLVM that the program is linked with, and says which one it is.
#[cfg(linked_llvm)]
pub fn load_llvm() -> Result<Llvm, Error> {
    use crate::error::{Diagnostic, Problem};

    let llvm = Llvm { version: inkwell::support::get_llvm_version(), path: None };
    if llvm.version.0 != MAJOR {
        return Err(Diagnostic::new(Problem::Llvm, format!("the program is linked with {llvm}, not {MAJOR}")).into());
    }
    Ok(llvm)
}

/// The Rust toolchain that built this program, then the one in use now, which is asked for only if needed.
pub(crate) fn sysroots() -> impl Iterator<Item = PathBuf> {
    let built_with = option_env!("ENZYME_RULES_BUILD_SYSROOT").map(PathBuf::from);
    built_with.into_iter().chain(std::iter::once_with(current_sysroot).flatten())
}

fn current_sysroot() -> Option<PathBuf> {
    let rustc = std::env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
    let output = Command::new(rustc).args(["--print", "sysroot"]).stdin(Stdio::null()).output().ok()?;
    let text = String::from_utf8(output.stdout).ok()?;
    output.status.success().then(|| PathBuf::from(text.trim_end_matches('\n')))
}
