//! Running the compiler and the programs that it builds.

use std::fs::{self, File};
use std::process::{Command, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;

const TIME_LIMIT: Duration = Duration::from_secs(120);

/// The compiler for C and C++: `$CLANG`, or `clang-22`.
pub fn clang() -> Command {
    Command::new(std::env::var_os("CLANG").unwrap_or_else(|| "clang-22".into()))
}

/// The compiler for Fortran: `$FLANG`, or `flang-22`.
pub fn flang() -> Command {
    Command::new(std::env::var_os("FLANG").unwrap_or_else(|| "flang-22".into()))
}

/// Runs a command and gives what it printed. It is an error if the command is missing, fails or hangs.
pub fn run(command: &mut Command) -> Result<String, String> {
    let name = command.get_program().to_string_lossy().into_owned();
    let log = tempfile::NamedTempFile::new().map_err(|error| error.to_string())?;
    let output = || File::options().append(true).open(log.path()).map_err(|error| error.to_string());
    command.stdin(Stdio::null()).stdout(output()?).stderr(output()?).env("OPENBLAS_NUM_THREADS", "1");
    let mut child = command.spawn().map_err(|error| format!("cannot run {name} (./test.sh installs it): {error}"))?;
    let status = child.wait_timeout(TIME_LIMIT).map_err(|error| error.to_string())?;
    if status.is_none() {
        let _ = child.kill().and_then(|()| child.wait());
    }
    let printed = String::from_utf8_lossy(&fs::read(log.path()).map_err(|error| error.to_string())?).into_owned();
    match status {
        Some(status) if status.success() => Ok(printed),
        Some(status) => Err(format!("{name} ended with {status}:\n{printed}")),
        None => Err(format!("{name} gave no answer in {TIME_LIMIT:?}:\n{printed}")),
    }
}
