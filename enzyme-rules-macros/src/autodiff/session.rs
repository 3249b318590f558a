//! Tells which compilation a macro runs in, and in the outer one asks the build script for the derivatives.
//!
//! `enzyme-rules/src/build/serve.rs` is the other end, and describes the question and the reply.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::{env, fs};

use quote::ToTokens;

use super::parse::Derivative;

const REPLY: &str = "\0enzyme-rules reply\0";

pub(super) enum Session {
    /// No code is generated: `cargo check`, clippy, rustdoc or an editor.
    Analysis,
    /// `key` tells this crate from all others in a program.
    Inner {
        key: String,
    },
    Outer {
        key: String,
        reply: Result<Vec<Record>, String>,
    },
}

pub(super) struct Record {
    kind: String,
    /// The derivative that it is about, if it is about one.
    id: Option<u64>,
    text: String,
}

/// What one expansion has to hold.
#[derive(Default)]
pub(super) struct Outcome<'a> {
    pub assembly: Option<&'a str>,
    /// What the assembly refers to: the symbols of functions and variables, and names at the crate's root.
    pub functions: Vec<&'a str>,
    pub variables: Vec<&'a str>,
    pub statics: Vec<&'a str>,
    pub layout: Option<u64>,
    pub errors: Vec<&'a str>,
    pub warnings: Vec<&'a str>,
}

impl Session {
    /// A compiler's process compiles one crate, so the first macro does the work for all.
    pub fn current() -> &'static Session {
        static SESSION: LazyLock<Session> = LazyLock::new(Session::begin);
        &SESSION
    }

    fn begin() -> Session {
        if let Ok(key) = env::var("ENZYME_RULES_INNER") {
            return Session::Inner { key };
        }
        let compiler = env::current_exe().unwrap_or_default();
        let arguments = compiler_arguments();
        let is_compiler = compiler.file_stem().is_some_and(|name| name == "rustc" || name == "clippy-driver");
        let mut outputs = values(&arguments, "--emit").flat_map(|list| list.split(',')).peekable();
        if !is_compiler || outputs.peek().is_some() && !outputs.any(|output| output.starts_with("link")) {
            return Session::Analysis;
        }
        let is_telling = |word: &&String| word.contains("metadata=") || word.ends_with(".rs") || *word == "--test";
        let key = format!("{:016x}", hash(arguments.iter().filter(is_telling).collect::<Vec<_>>()));
        Session::Outer { reply: ask(&key, &compiler, &arguments), key }
    }

    /// A number that is the same in both compilations. A `macro_rules!` may repeat everything else.
    pub fn identify(&self, derivative: &Derivative) -> u64 {
        static SEEN: LazyLock<Mutex<HashMap<u64, u64>>> = LazyLock::new(Mutex::default);
        if matches!(self, Session::Analysis) {
            return 0;
        }
        let (span, signature) = (derivative.name.span().unwrap(), derivative.function.sig.to_token_stream());
        let written =
            hash((span.file(), span.line(), span.column(), derivative.name.to_string(), signature.to_string()));
        let mut seen = SEEN.lock().unwrap_or_else(PoisonError::into_inner);
        hash((written, *seen.entry(written).and_modify(|count| *count += 1).or_default()))
    }

    pub fn symbol(&self, id: u64) -> String {
        match self {
            Session::Analysis => "enzyme_rules_derivative_was_not_compiled".to_owned(),
            Session::Inner { key } | Session::Outer { key, .. } => format!("enzyme_rules_entry_{key}_{id}"),
        }
    }

    /// The first expansion also gets what concerns the whole crate.
    pub fn outcome(&self, id: u64) -> Outcome<'_> {
        static FIRST: Mutex<Option<u64>> = Mutex::new(None);
        let Session::Outer { reply, .. } = self else { return Outcome::default() };
        let is_first = *FIRST.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(id) == id;
        let records = match reply {
            Ok(records) => records,
            Err(error) => {
                return Outcome { errors: Vec::from_iter(is_first.then_some(&**error)), ..Outcome::default() };
            }
        };
        let own = |kind: &'static str| {
            let is_own = move |record: &&Record| record.kind == kind && record.id.map_or(is_first, |about| about == id);
            records.iter().filter(is_own).map(|record| &*record.text)
        };
        let mut outcome = Outcome {
            assembly: own("assembly").next(),
            functions: own("function").collect(),
            variables: own("variable").collect(),
            statics: own("static").collect(),
            layout: own("layout").find_map(|text| text.parse().ok()),
            errors: own("error").collect(),
            warnings: own("warning").collect(),
        };
        if outcome.layout.is_none() && records.iter().any(|record| record.kind == "complete") {
            outcome.errors.push("a function in a generic `impl` has no one derivative; mark a function that calls it");
        }
        outcome
    }
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// With each `@file` replaced by its lines.
fn compiler_arguments() -> Vec<String> {
    let expanded = |word: String| match word.strip_prefix('@').and_then(|path| fs::read_to_string(path).ok()) {
        Some(lines) => lines.lines().map(str::to_owned).collect(),
        None => vec![word],
    };
    env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).flat_map(expanded).collect()
}

fn values<'a>(arguments: &'a [String], option: &'a str) -> impl Iterator<Item = &'a str> {
    arguments.iter().enumerate().filter_map(move |(index, word)| match word.strip_prefix(option)? {
        "" => arguments.get(index + 1).map(String::as_str),
        rest => rest.strip_prefix('='),
    })
}

fn ask(key: &str, compiler: &Path, arguments: &[String]) -> Result<Vec<Record>, String> {
    let folder = env::var_os("ENZYME_RULES_BUILD").ok_or(
        "derivatives need a build script: add `enzyme-rules` to `[build-dependencies]`, and write in build.rs\n  \
         fn main() { enzyme_rules::Build::new().compile(); }",
    )?;
    let (folder, failed) = (Path::new(&folder), |error| format!("cannot run the build script again: {error}"));
    let mut command = Command::new(folder.join("script"));
    command.env("ENZYME_RULES_SERVE", folder).arg(key).arg(env::current_dir().map_err(failed)?);
    // The script gets the variables that it had, and is told what the compiler has in their place.
    for (name, value) in fs::read_to_string(folder.join("environment"))
        .map_err(failed)?
        .split('\0')
        .filter_map(|pair| pair.split_once('='))
    {
        command.env(name, value).arg(env::var(name).map_or_else(|_| name.to_owned(), |own| format!("{name}={own}")));
        if name == "CARGO_MANIFEST_DIR" && Path::new(value).is_dir() {
            command.current_dir(value);
        }
    }
    // What the script writes before it comes to us must not look like an edit.
    command.env("OUT_DIR", folder.join("again"));
    let output = command.arg("--").arg(compiler).args(arguments).stdin(Stdio::null()).output().map_err(failed)?;
    let printed = String::from_utf8_lossy(&output.stdout);
    let Some((_, reply)) = printed.split_once(REPLY).filter(|_| output.status.success()) else {
        let reason = String::from_utf8_lossy(&output.stderr);
        return Err(format!("the build script has failed to differentiate this crate ({})\n{reason}", output.status));
    };
    let fields: Vec<_> = reply.split('\0').collect();
    let record =
        |[kind, id, text]: &[&str; 3]| Record { kind: (*kind).into(), id: id.parse().ok(), text: (*text).into() };
    let records: Vec<_> = fields.as_chunks().0.iter().map(record).collect();
    records.iter().filter(|record| record.kind == "plan").for_each(|plan| eprintln!("{}", plan.text));
    Ok(records)
}
