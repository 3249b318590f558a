//! The `enzyme-rules` binary, as a shell sees it.

mod compilers;
mod help;
mod manual;
mod named;
mod opt;
mod plugin;

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use tempfile::TempDir;

const BINARY: &str = env!("CARGO_BIN_EXE_enzyme-rules");

/// A command that has the binary on its path, and a cache folder that only the tests use.
fn tool(folder: &Path, program: &str) -> Command {
    let rest = std::env::var_os("PATH").unwrap_or_default();
    let path = Path::new(BINARY).parent().map(Path::to_owned).into_iter().chain(std::env::split_paths(&rest));
    let mut command = Command::new(program);
    command.current_dir(folder).env("PATH", std::env::join_paths(path).unwrap());
    command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    command
}

fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = tool(folder, BINARY);
    command.args(arguments.split_whitespace());
    command
}

fn run(folder: &TempDir, arguments: &str) -> Output {
    command(folder.path(), arguments).output().unwrap()
}

/// Runs a script up to its first failure. `$clang` is the compiler itself.
fn shell(folder: &TempDir, script: &str) -> Output {
    let clang = std::env::var_os("CLANG").unwrap_or_else(|| "clang-22".into());
    tool(folder.path(), "bash").args(["-euo", "pipefail", "-c", script]).env("clang", clang).output().unwrap()
}

fn folder_of(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

#[track_caller]
fn stdout(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn error(output: Output) -> String {
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{message}");
    assert!(message.starts_with("error: ") && message.len() < 1000, "{message}");
    message
}
