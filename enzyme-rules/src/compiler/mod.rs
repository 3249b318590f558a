//! Driving clang and flang, so that what they compile or link has its derivatives.
//!
//! The compiler's own driver reads the user's arguments and says, with `-###`, which commands it would
//! run. We run those, with differentiation in the middle of each compilation, or with `-flto` of the link.

mod jobs;
mod link;
mod translate;

use std::ffi::{OsStr, OsString};
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::{env, fmt, fs, io};

use enzyme_ir::__private::DEEP_STACK;
use tempfile::TempDir;

use self::jobs::Listing;
pub(crate) use self::translate::lower_unoptimised;
use crate::{Error, LowerOptions, Lowered, Rules};

pub(crate) const HEADER_NAME: &str = "enzyme_rules.h";
pub(crate) const HEADER: &str = include_str!("../../include/enzyme_rules.h");

/// Older compilers cannot read the bitcode that we write, and we cannot read that of newer ones.
const MAJOR: u32 = 22;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    C,
    Cpp,
    Fortran,
}

impl Language {
    /// The language of a source file, by its ending.
    pub fn of(path: &Path) -> Option<Language> {
        match path.extension()?.to_str()? {
            "c" | "i" => Some(Language::C),
            "C" | "cc" | "cp" | "cpp" | "CPP" | "cxx" | "c++" | "ii" => Some(Language::Cpp),
            other => ["f", "for", "ftn", "f77", "f90", "f95", "f03", "f08", "f18"]
                .contains(&other.to_lowercase().as_str())
                .then_some(Language::Fortran),
        }
    }

    /// The compiler itself: `$CLANG` or `$FLANG`, or else the one on the path.
    pub fn command(self) -> Result<Command, Stopped> {
        let name = if self == Language::Fortran { "flang" } else { "clang" };
        let (variable, versioned) = (name.to_uppercase(), format!("{name}-{MAJOR}"));
        let given = env::var_os(&variable).filter(|program| !program.is_empty());
        let found = || [&versioned, name].into_iter().find_map(on_path).map(OsString::from);
        let Some(program) = given.or_else(found) else {
            let help = format!("install the package {versioned}, or set {variable} to the program");
            return Err(Stopped::Other(format!("cannot find {versioned}\n  help: {help}")));
        };
        let mut command = Command::new(program);
        command.args((self == Language::Cpp).then_some("--driver-mode=g++"));
        Ok(command)
    }
}

fn on_path(name: &str) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_else(|| "/usr/local/bin:/usr/bin".into());
    let file = format!("{name}{}", env::consts::EXE_SUFFIX);
    env::split_paths(&path).map(|folder| folder.join(&file)).find(|program| program.is_file())
}

/// Why a compilation has failed.
#[derive(Debug)]
pub(crate) enum Stopped {
    /// The compiler or the linker has failed, and has said why on standard error.
    Tool(PathBuf, ExitStatus),
    Derivative(Error),
    Other(String),
}

impl From<Error> for Stopped {
    fn from(error: Error) -> Stopped {
        Stopped::Derivative(error)
    }
}

impl fmt::Display for Stopped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Stopped::Tool(program, status) => write!(f, "{} has failed ({status})", program.display()),
            Stopped::Derivative(error) => error.fmt(f),
            Stopped::Other(message) => f.write_str(message),
        }
    }
}

/// A compiler that differentiates.
pub(crate) struct Compiler<'a> {
    pub language: Language,
    pub rules: &'a Rules,
    pub options: &'a LowerOptions,
    /// A folder that holds the header; see [`install_header`].
    pub include: Option<&'a Path>,
}

impl Compiler<'_> {
    /// Does what the compiler does with these arguments. Its messages go to standard error, and ours are returned.
    pub fn run(&self, arguments: &[OsString]) -> Result<Lowered, Stopped> {
        let scratch = scratch_folder()?;
        let is_dry = arguments.iter().any(|argument| argument == "-###" || argument == "-fdriver-only");
        let listing = if is_dry { Listing::default() } else { self.list_jobs(arguments, scratch.path())? };
        if !listing.jobs.iter().any(|job| translate::makes_code(job) || link::reads_bitcode(job)) {
            return finish(self.command()?.args(arguments)).map(|()| Lowered::default());
        }
        if listing.major_version() != Some(MAJOR) {
            let (program, version) = (self.command()?.get_program().to_owned(), listing.remarks.first());
            return Err(Stopped::Other(format!(
                "{} is not of LLVM {MAJOR}: it says `{}`\n  help: install clang-{MAJOR} or flang-{MAJOR}, or set CLANG or FLANG",
                program.display(),
                version.map_or("", String::as_str),
            )));
        }
        if arguments.iter().any(|argument| argument.as_encoded_bytes().starts_with(b"-MJ")) {
            // The driver itself writes the compilation database, but not in a dry run.
            finish(self.command()?.args(["-fdriver-only", "-w"]).args(arguments))?;
        }
        let is_verbose = arguments.iter().any(|argument| argument == "-v" || argument == "--verbose");
        let is_shown = |remark: &&String| is_verbose || remark.contains("warning: ") || remark.contains("note: ");
        listing.remarks.iter().filter(is_shown).for_each(|remark| _ = writeln!(io::stderr(), "{remark}"));
        on_deep_stack(|| self.run_jobs(&listing, is_verbose, scratch.path()))?
    }

    fn run_jobs(&self, listing: &Listing, is_verbose: bool, scratch: &Path) -> Result<Lowered, Stopped> {
        let mut all = Lowered::default();
        for job in &listing.jobs {
            if is_verbose {
                _ = writeln!(io::stderr(), "{}", job.shown());
            }
            let lowered = if translate::makes_code(job) {
                translate::run(self, job, scratch)?
            } else if link::reads_bitcode(job) {
                link::run(self, job, scratch)?
            } else {
                job.run(scratch).map(|()| Lowered::default())?
            };
            all.requests += lowered.requests;
            all.plans.extend(lowered.plans);
            all.warnings.extend(lowered.warnings);
        }
        Ok(all)
    }

    /// The bitcode of one source file, before any of LLVM's passes.
    pub fn bitcode_of(&self, source: &Path, arguments: &[OsString]) -> Result<Vec<u8>, Stopped> {
        let scratch = scratch_folder()?;
        let mut arguments = arguments.to_vec();
        let output = scratch.path().join("unused.o");
        arguments.extend(["-c", "-Qunused-arguments", "-o"].map(OsString::from));
        arguments.extend([output.into(), as_operand(source).into()]);
        let names_folder = |argument: &OsString| {
            ["-module-dir", "-J"].iter().any(|flag| argument.as_encoded_bytes().starts_with(flag.as_bytes()))
        };
        if self.language == Language::Fortran && !arguments.iter().any(names_folder) {
            arguments.extend(["-module-dir".into(), scratch.path().into()]);
        }
        let listing = self.list_jobs(&arguments, scratch.path())?;
        match listing.jobs.iter().find(|job| translate::makes_code(job)) {
            Some(job) => translate::to_bitcode(job, scratch.path()),
            None => {
                finish(self.command()?.args(arguments))?;
                Err(Stopped::Other(format!("with these arguments the compiler makes no code of {}", source.display())))
            }
        }
    }

    fn command(&self) -> Result<Command, Stopped> {
        let mut command = self.language.command()?;
        if let Some(include) = self.include.filter(|_| self.language != Language::Fortran) {
            command.args(["--start-no-unused-arguments", "-idirafter"]).arg(include).arg("--end-no-unused-arguments");
        }
        Ok(command)
    }

    /// There are no jobs if the driver finds a mistake, which it will explain when it is run in earnest.
    fn list_jobs(&self, arguments: &[OsString], scratch: &Path) -> Result<Listing, Stopped> {
        let mut command = self.command()?;
        // The driver would take our pipe for a sign that the user has no terminal.
        command.args(has_colour().then_some("-fcolor-diagnostics"));
        command.arg("-###").args(arguments).env("TMPDIR", scratch).stdin(Stdio::null());
        let output = command.output().map_err(|error| cannot_run(command.get_program(), &error))?;
        Ok(if output.status.success() { Listing::parse(&output.stderr) } else { Listing::default() })
    }
}

/// Whether what goes to standard error may be coloured.
pub(crate) fn has_colour() -> bool {
    let is_refused = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    io::stderr().is_terminal() && !is_refused && env::var_os("TERM").is_some_and(|kind| kind != "dumb")
}

/// A path that a compiler cannot mistake for an option or a response file.
pub(crate) fn as_operand(path: &Path) -> PathBuf {
    let is_misleading = matches!(path.as_os_str().as_encoded_bytes(), [b'-' | b'@', ..]);
    if is_misleading { Path::new(".").join(path) } else { path.to_owned() }
}

/// Puts the header in a folder. One that is there already keeps its date, so that Make rebuilds nothing.
pub(crate) fn install_header(folder: &Path) -> io::Result<()> {
    let path = folder.join(HEADER_NAME);
    if fs::read(&path).is_ok_and(|present| present == HEADER.as_bytes()) {
        return Ok(());
    }
    fs::create_dir_all(folder)?;
    crate::files::write(&path, HEADER.as_bytes())
}

pub(crate) fn on_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, Stopped> {
    std::thread::scope(|scope| {
        let worker = std::thread::Builder::new().stack_size(DEEP_STACK).spawn_scoped(scope, work);
        let worker = worker.map_err(|error| Stopped::Other(format!("cannot start a thread: {error}")))?;
        Ok(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// Runs a command, which shares our standard streams.
pub(crate) fn finish(command: &mut Command) -> Result<(), Stopped> {
    let status = command.status().map_err(|error| cannot_run(command.get_program(), &error))?;
    if status.success() { Ok(()) } else { Err(Stopped::Tool(command.get_program().into(), status)) }
}

pub(crate) fn cannot_run(program: &OsStr, error: &io::Error) -> Stopped {
    Stopped::Other(format!("cannot run {}: {error}", program.display()))
}

pub(crate) fn scratch_folder() -> Result<TempDir, Stopped> {
    let folder = tempfile::Builder::new().prefix("enzyme-rules").tempdir();
    folder.map_err(|error| Stopped::Other(format!("cannot make a temporary folder: {error}")))
}

pub(crate) fn write_scratch(scratch: &Path, name: &str, bytes: &[u8]) -> Result<PathBuf, Stopped> {
    let path = scratch.join(name);
    fs::write(&path, bytes).map_err(|error| Stopped::Other(format!("cannot write {}: {error}", path.display())))?;
    Ok(path)
}

fn read(path: &Path) -> Result<Vec<u8>, Stopped> {
    fs::read(path).map_err(|error| Stopped::Other(format!("cannot read {}: {error}", path.display())))
}

/// Whether a symbol of the interface occurs in bitcode, whose table of names is plain text.
fn mentions_interface(bitcode: &[u8]) -> bool {
    const PART: &[u8] = b"__enzyme_";
    memchr::memmem::find(bitcode, PART).is_some()
}
