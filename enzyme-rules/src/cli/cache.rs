//! The user's cache folder, for files that must outlive a command: dependency files name the header,
//! and build lines name the plugin.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::{env, io};

use crate::compiler::{HEADER, install_header};

/// A folder that is named after all that its contents depend on, so that two installations never share one.
pub(super) fn folder(kind: &str, key: impl Hash) -> io::Result<PathBuf> {
    let chosen = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let root = chosen.or_else(|| Some(env::home_dir()?.join(".cache")));
    let root = root.ok_or_else(|| io::Error::other("there is no home folder, and XDG_CACHE_HOME is not set"))?;
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    Ok(root.join("enzyme-rules").join(format!("{kind}-{:016x}", hasher.finish())))
}

pub(super) fn include_folder() -> io::Result<PathBuf> {
    let folder = folder("include", HEADER)?;
    install_header(&folder).map(|()| folder)
}
