//! A link with `-flto`, in three steps: the linker merges the bitcode that the program needs, we
//! differentiate that, and the linker runs again with the result in place of the bitcode.
//!
//! So it is the linker that chooses among the members of archives and among weak definitions.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use enzyme_ir::__private::{exit_on_crash, simplify};
use object::read::archive::ArchiveFile;
use object::{ReadCache, ReadRef};

use super::jobs::{self, Job};
use super::{Compiler, Stopped, mentions_interface, read, write_scratch};
use crate::inkwell::context::Context;
use crate::{Lowered, load_llvm, lower_requests, parse_module, progress};

const BITCODE: &[u8] = b"BC\xC0\xDE";
const DEEPEST_RESPONSE_FILE: usize = 16;

/// Whether the job is a link that can take bitcode: by LLVM's plugin, or because it is lld.
pub(super) fn reads_bitcode(job: &Job) -> bool {
    let is_lld = Path::new(&job.program).file_name().is_some_and(|name| name.to_string_lossy().contains("lld"));
    !job.is_front_end() && (is_lld || job.has_prefix("-plugin-opt="))
}

pub(super) fn run(compiler: &Compiler<'_>, job: &Job, scratch: &Path) -> Result<Lowered, Stopped> {
    let mut job = Job { program: job.program.clone(), arguments: expanded(&job.arguments, 0) };
    let inputs = inputs_with_bitcode(&job.arguments);
    let modules = || inputs.iter().flat_map(|input| &input.modules);
    if !modules().any(|module| mentions_interface(module)) {
        return job.run(scratch).map(|()| Lowered::default());
    }
    load_llvm()?;
    inputs.iter().try_for_each(refuse_thin_lto)?;

    let (mut merge, merged) = (job.clone(), scratch.join("merged.bc"));
    merge.write_to(&merged);
    // Exported symbols stay, so that a derivative can call a routine which the program itself does not.
    merge.add(&["-plugin-opt=emit-llvm", "-plugin-opt=O0", "--export-dynamic"]);
    merge.run(scratch)?;
    let bitcode = read(&merged)?;
    if !bitcode.starts_with(BITCODE) {
        // All the bitcode is in members of archives that the program does not need.
        return job.run(scratch).map(|()| Lowered::default());
    }

    let context = Context::create();
    let module = parse_module(&context, &bitcode, "the linked program")?;
    let lowered = progress::during("differentiating the linked program", || {
        lower_requests(&module, compiler.rules, compiler.options)
    })?;
    if !job.has("-plugin-opt=O0") {
        // The linker's pipeline expects code that has been through the compiler's.
        simplify(&module);
    }
    let mut whole = vec![write_scratch(scratch, "program.o", module.write_bitcode_to_memory().as_slice())?.into()];

    for (number, input) in inputs.iter().enumerate().rev() {
        let mut words: Vec<OsString> = if number == 0 { std::mem::take(&mut whole) } else { Vec::new() };
        match input.kind {
            Kind::Object => {}
            // The merged module comes first, so no member is taken a second time.
            Kind::Archive => words.extend_from_slice(&job.arguments[input.words.clone()]),
            Kind::WholeArchive => {
                for (index, member) in input.native.iter().enumerate() {
                    words.push(write_scratch(scratch, &format!("member-{number}-{index}.o"), member)?.into());
                }
            }
        }
        job.arguments.splice(input.words.clone(), words);
    }
    job.run(scratch).map(|()| lowered)
}

/// The linker would keep such a module apart from the others. Compilers give each kind its own flags.
fn refuse_thin_lto(input: &Input) -> Result<(), Stopped> {
    let name = input.path.display().to_string();
    for bitcode in &input.modules {
        let context = Context::create();
        let last_words = format!("error: {name} is damaged: LLVM cannot read it");
        let module = exit_on_crash(&last_words, || parse_module(&context, bitcode, &name))?;
        if module.get_flag("EnableSplitLTOUnit").is_some() && module.get_flag("ThinLTO").is_none() {
            let help = "compile it through enzyme-rules, or with -flto=full, or without -flto";
            return Err(Stopped::Other(format!("{name} was compiled for ThinLTO\n  help: {help}")));
        }
    }
    Ok(())
}

/// The arguments, with those of the linker's own response files. What cannot be read is left for it to report.
fn expanded(arguments: &[OsString], depth: usize) -> Vec<OsString> {
    let expand = |argument: &OsString| {
        let path = argument.as_encoded_bytes().strip_prefix(b"@").filter(|_| depth < DEEPEST_RESPONSE_FILE);
        match path.and_then(|path| fs::read(jobs::from_bytes(path.to_vec())).ok()) {
            Some(text) => expanded(&jobs::words(&text), depth + 1),
            None => vec![argument.clone()],
        }
    };
    arguments.iter().flat_map(expand).collect()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Object,
    Archive,
    WholeArchive,
}

/// A file that is bitcode, or holds some.
struct Input {
    path: PathBuf,
    /// The arguments that name it.
    words: std::ops::Range<usize>,
    kind: Kind,
    modules: Vec<Vec<u8>>,
    /// The other members, if the archive is linked whole.
    native: Vec<Vec<u8>>,
}

/// What the options so far say about the inputs that follow.
#[derive(Clone, Copy, Default)]
struct State {
    whole: bool,
    only_static: bool,
}

fn inputs_with_bitcode(arguments: &[OsString]) -> Vec<Input> {
    let folders = (0..arguments.len()).filter_map(|at| value_at(arguments, at, "-L", "--library-path="));
    let folders: Vec<PathBuf> = folders.map(|(folder, _)| folder.into()).collect();
    let (mut inputs, mut state, mut saved, mut at) = (Vec::new(), State::default(), Vec::new(), 0);
    while at < arguments.len() {
        let (mut path, mut count) = (None, 1);
        let word = arguments[at].to_string_lossy();
        // Long options take one dash or two.
        match word.strip_prefix('-').map(|option| option.strip_prefix('-').unwrap_or(option)) {
            Some("whole-archive") => state.whole = true,
            Some("no-whole-archive") => state.whole = false,
            Some("Bstatic" | "static" | "dn" | "non_shared") => state.only_static = true,
            Some("Bdynamic" | "dy" | "call_shared") => state.only_static = false,
            Some("push-state") => saved.push(state),
            Some("pop-state") => state = saved.pop().unwrap_or_default(),
            Some("o") => count = 2,
            Some(_) => {
                if let Some((name, words)) = value_at(arguments, at, "-l", "--library=") {
                    (path, count) = (find_library(&name.to_string_lossy(), &folders, state), words);
                }
            }
            None => path = Some(PathBuf::from(&arguments[at])),
        }
        inputs.extend(path.and_then(|path| open(path, at..at + count, state)));
        at += count;
    }
    inputs
}

/// The value of an option such as `-lm`, `-l m` or `--library=m`, and the number of arguments that it takes up.
fn value_at(arguments: &[OsString], at: usize, short: &str, long: &str) -> Option<(OsString, usize)> {
    let word = arguments[at].as_encoded_bytes();
    match word.strip_prefix(long.as_bytes()).or(word.strip_prefix(short.as_bytes()))? {
        [] => Some((arguments.get(at + 1)?.clone(), 2)),
        value => Some((jobs::from_bytes(value.to_vec()), 1)),
    }
}

fn find_library(name: &str, folders: &[PathBuf], state: State) -> Option<PathBuf> {
    let files = match name.strip_prefix(':') {
        Some(file) => vec![file.to_owned()],
        None if state.only_static => vec![format!("lib{name}.a")],
        None => vec![format!("lib{name}.so"), format!("lib{name}.a")],
    };
    folders.iter().flat_map(|folder| files.iter().map(|file| folder.join(file))).find(|path| path.is_file())
}

/// A file that cannot be read is left for the linker to report.
fn open(path: PathBuf, words: std::ops::Range<usize>, state: State) -> Option<Input> {
    let file = &ReadCache::new(File::open(path.is_file().then_some(&path)?).ok()?);
    let mut input = Input { path, words, kind: Kind::Object, modules: Vec::new(), native: Vec::new() };
    if file.read_bytes_at(0, 4) == Ok(BITCODE) {
        input.modules.push(fs::read(&input.path).ok()?);
        return Some(input);
    }
    input.kind = if state.whole { Kind::WholeArchive } else { Kind::Archive };
    for member in ArchiveFile::parse(file).ok()?.members() {
        let member = member.ok()?;
        let bytes = if member.is_thin() {
            fs::read(input.path.with_file_name(jobs::from_bytes(member.name().to_vec()))).ok()?
        } else if state.whole || file.read_bytes_at(member.file_range().0, 4) == Ok(BITCODE) {
            member.data(file).ok()?.to_vec()
        } else {
            continue;
        };
        if bytes.starts_with(BITCODE) { &mut input.modules } else { &mut input.native }.push(bytes);
    }
    (!input.modules.is_empty()).then_some(input)
}
