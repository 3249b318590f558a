//! What a build script does when a macro has started it again.
//!
//! Its arguments are a key for the crate, the compiler's folder, the compiler's variables where they differ
//! from the script's (`NAME=value`, or `NAME` if unset), `--`, and the compiler's command. The reply follows a
//! mark on standard output. It is a list of records, each of a kind, the number of a derivative or nothing,
//! and a text, all ended by NUL.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use enzyme_ir::__private::{Compiled, External, Remark, RustCrate};

use super::libraries::Libraries;
use super::rustc::Invocation;
use super::{Build, Failure};
use crate::compiler::on_deep_stack;
use crate::inkwell::context::Context;
use crate::{files, load_llvm, parse_module};

const MARK: &str = "\0enzyme-rules reply\0";

#[derive(Default)]
struct Reply(String);

impl Reply {
    fn add(&mut self, kind: &str, id: Option<u64>, text: impl ToString) {
        let id = id.map(|id| id.to_string()).unwrap_or_default();
        self.0.extend([kind, "\0", &id, "\0", &text.to_string().replace('\0', " "), "\0"]);
    }

    fn remarks(&mut self, kind: &str, remarks: Vec<Remark>) {
        remarks.into_iter().for_each(|(id, diagnostic)| self.add(kind, id, diagnostic));
    }

    fn success(compiled: Compiled) -> Reply {
        let mut reply = Reply::default();
        reply.add("complete", None, "");
        reply.add("assembly", None, compiled.assembly);
        for external in compiled.externals {
            match external {
                External::Function(symbol) => reply.add("function", None, symbol),
                External::Variable(symbol) => reply.add("variable", None, symbol),
                External::Own(path) => reply.add("static", None, path),
            }
        }
        compiled.layouts.iter().for_each(|&(id, layout)| reply.add("layout", Some(id), layout));
        compiled.plans.iter().for_each(|plan| reply.add("plan", None, plan));
        reply.remarks("warning", compiled.warnings);
        reply
    }

    /// Most likely the crate has a mistake, which the compiler will explain better. This stops it only if not.
    fn unless_compiler_fails(messages: &Failure) -> Reply {
        let mut reply = Reply::default();
        let text = format!("enzyme-rules cannot compile this crate for differentiation: {messages}");
        let plain = text.replace(['"', '\\'], "'").replace('\n', " | ");
        reply.add("assembly", None, format!(".error \"{plain}\""));
        reply
    }
}

pub(super) fn answer(build: &Build, folder: &Path) -> Result<(), Failure> {
    let (key, rustc) = read_question().ok_or("the macros of enzyme-rules are of another version than its `Build`")?;
    let work = || Server { build, folder, scratch: folder.join("crates").join(&key), key: &key, rustc: &rustc }.reply();
    let reply = on_deep_stack(work).map_err(|stopped| stopped.to_string())?.unwrap_or_else(|failure| {
        let mut reply = Reply::default();
        reply.add("error", None, failure);
        reply
    });
    write!(io::stdout(), "{MARK}{}", reply.0)?;
    Ok(io::stdout().flush()?)
}

fn read_question() -> Option<(String, Invocation)> {
    let mut words = env::args().skip(1);
    let (key, folder) = (words.next()?, words.next()?.into());
    let variable = |word: String| match word.split_once('=') {
        Some((name, value)) => (name.to_owned(), Some(value.to_owned())),
        None => (word, None),
    };
    let variables = words.by_ref().take_while(|word| word != "--").map(variable).collect();
    Some((key, Invocation { program: words.next()?.into(), arguments: words.collect(), folder, variables }))
}

struct Server<'a> {
    build: &'a Build,
    /// The package's, in `OUT_DIR`.
    folder: &'a Path,
    /// This crate's.
    scratch: PathBuf,
    key: &'a str,
    rustc: &'a Invocation,
}

impl Server<'_> {
    fn reply(&self) -> Result<Reply, Failure> {
        if self.rustc.arguments.iter().any(|argument| argument == "-") {
            return Err(
                "a crate that comes from standard input cannot be differentiated; for a doctest, use edition 2024"
                    .into(),
            );
        }
        fs::create_dir_all(&self.scratch)?;
        let lock = fs::File::create(self.scratch.join("lock"))?;
        lock.lock()?;
        let bitcode = match self.rustc.bitcode_of_own(self.key, &self.scratch) {
            Ok(bitcode) => bitcode,
            Err(messages) => return Ok(Reply::unless_compiler_fails(&messages)),
        };
        load_llvm()?;
        let context = Context::create();
        let package = env::var("CARGO_PKG_NAME").map(|name| name.replace('-', "_"));
        let names: Vec<String> = self.rustc.values("--crate-name").map(String::from).chain(package).collect();
        let mut program =
            RustCrate::new(parse_module(&context, &bitcode, "the crate's IR")?, &self.build.rules, &names);
        let mut libraries = Libraries::new(self.rustc, self.folder)?;

        // The IR of dependencies takes time to make, so it waits until the derivatives are seen to need it.
        let reminder = self.scratch.join("needs-dependencies");
        libraries.complete(&mut program)?;
        if !reminder.exists() && !libraries.lacks_indirect_callee(&program) {
            match self.differentiate(&program) {
                Ok(reply) => return Ok(reply),
                Err(errors) if !libraries.has_more_for(&program)? => return Ok(self.refusal(errors, &libraries)),
                Err(_) => fs::write(&reminder, "")?,
            }
        }
        libraries.complete_with_dependencies(&mut program)?;
        Ok(self.differentiate(&program).unwrap_or_else(|errors| self.refusal(errors, &libraries)))
    }

    /// The last reply serves again if the edit has touched nothing that is differentiated.
    fn differentiate(&self, program: &RustCrate<'_, '_>) -> Result<Reply, Vec<Remark>> {
        let (mut hasher, cache) = (DefaultHasher::new(), self.scratch.join("reply"));
        (program.fingerprint(), env::var_os("ENZYME_RULES_STAMP"), self.rustc.is_optimised()).hash(&mut hasher);
        let heading = format!("{:016x}\n", hasher.finish());
        if let Some(known) = fs::read_to_string(&cache).unwrap_or_default().strip_prefix(&heading) {
            return Ok(Reply(known.to_owned()));
        }
        let compiled = program.differentiate(&self.build.options, self.rustc.is_optimised(), self.key)?;
        // A warning names lines, which the fingerprint does not cover.
        let is_lasting = compiled.warnings.is_empty();
        let reply = Reply::success(compiled);
        if is_lasting {
            _ = files::write(&cache, (heading + &reply.0).as_bytes());
        }
        Ok(reply)
    }

    fn refusal(&self, mut errors: Vec<Remark>, libraries: &Libraries<'_>) -> Reply {
        // One cause in a library shows at many of its lines.
        let (mut reply, mut seen) = (Reply::default(), HashSet::new());
        errors.retain(|(id, diagnostic)| seen.insert((*id, diagnostic.message.clone())));
        errors.iter_mut().for_each(|(_, diagnostic)| diagnostic.notes.extend_from_slice(&libraries.excuses));
        reply.remarks("error", errors);
        reply
    }
}
