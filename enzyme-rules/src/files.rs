//! Reading and writing files, with `-` for a pipe.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::MAX_INPUT_BYTES;

/// Whether the path stands for standard input or output.
pub fn is_pipe(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The whole file, unless it is larger than the limit.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other(format!("it is larger than the limit of {} MiB", MAX_INPUT_BYTES >> 20));
    let source: Box<dyn Read> = if is_pipe(path) {
        Box::new(io::stdin())
    } else {
        let file = File::open(path)?;
        if file.metadata()?.len() > MAX_INPUT_BYTES as u64 {
            return Err(too_large());
        }
        Box::new(file)
    };
    let mut bytes = Vec::new();
    source.take(MAX_INPUT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_INPUT_BYTES { Err(too_large()) } else { Ok(bytes) }
}

/// Replaces a file in one step, so that a failure leaves it as it was.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if is_pipe(path) {
        return io::stdout().write_all(bytes).and_then(|()| io::stdout().flush());
    }
    let existing = fs::metadata(path).ok();
    // A device or a named pipe must be written to, not replaced.
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return fs::write(path, bytes);
    }
    let path = behind_links(path)?;
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // tempfile's own files are private, and its errors name them rather than the output.
    let mut file = tempfile::Builder::new().prefix(".enzyme-rules").make_in(folder, |path| File::create_new(path))?;
    file.as_file_mut().write_all(bytes)?;
    if let Some(existing) = existing {
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.persist(path).map(drop).map_err(|failure| failure.error)
}

/// The file that a symbolic link names, even if it does not exist yet.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..40 {
        match fs::read_link(&path) {
            Ok(target) => path = path.parent().unwrap_or(Path::new("")).join(target),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other("too many levels of symbolic links"))
}
