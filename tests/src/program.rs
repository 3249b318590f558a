//! Taking a C, C++ or Fortran program through its compiler, the lowering of its requests, the linker and a run.
//!
//! Comments at the start of a line of the program may say:
//!
//! - `// flags: WORDS`: more flags for the compiler;
//! - `// libs: WORDS`: more flags for the linker;
//! - `// ranks: N`: it uses MPI, and runs on that many ranks;
//! - `// valgrind`: the unoptimised build runs under valgrind, and may not leak;
//! - `// error: TEXT`: lowering must fail, with one error for each such line, which contains the text;
//! - `// warning: TEXT`: the same for warnings, of which there must be no others;
//! - `// may warn: TEXT`: warnings that contain the text are ignored;
//! - `// plan: TEXT`: the plan of some derivative contains the text;
//! - `// aborts: TEXT`: the program must fail, and print the text of each such line.
//!
//! In Fortran they begin with `!`. In place of a main program there may be `! check: NAMES`, which puts
//! these `bind(c)` functions through `CHECK`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use enzyme_rules::inkwell::context::Context;
use enzyme_rules::{Diagnostic, Error, LowerOptions, Lowered, Rules, lower_requests, parse_module};
use tempfile::TempDir;

use crate::mpi::{mpi_flags, mpi_libraries, mpiexec};
use crate::tools::{clang, flang, run};

/// How a program is compiled, before and after its requests are lowered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// `-O0`.
    O0,
    /// `-O2`, with vectorising and unrolling as clang chooses.
    O2,
    /// `-O1 -g`.
    Debug,
}

impl Level {
    /// Every level.
    pub const ALL: [Level; 3] = [Level::O0, Level::O2, Level::Debug];

    fn flags(self) -> &'static [&'static str] {
        match self {
            Level::O0 => &["-O0"],
            Level::O2 => &["-O2"],
            Level::Debug => &["-O1", "-g"],
        }
    }
}

/// A program, and a folder for what is built from it. It may include `"check.h"`.
pub struct Program {
    source: PathBuf,
    text: String,
    folder: TempDir,
    objects: Vec<PathBuf>,
    options: LowerOptions,
}

impl Program {
    /// A `.c`, `.cpp`, `.f90` or `.rs` file.
    pub fn open(source: &Path) -> Program {
        let text = fs::read_to_string(source).unwrap_or_else(|error| panic!("{}: {error}", source.display()));
        Program {
            source: source.to_owned(),
            text,
            folder: TempDir::new().expect("a temporary folder"),
            objects: Vec::new(),
            options: LowerOptions::default(),
        }
    }

    /// A C program, given as text.
    pub fn from_c(text: &str) -> Program {
        let folder = TempDir::new().expect("a temporary folder");
        let source = folder.path().join("program.c");
        fs::write(&source, text).expect("a temporary file");
        Program { source, text: text.to_owned(), folder, objects: Vec::new(), options: LowerOptions::default() }
    }

    /// Adds an object file to the link.
    #[must_use]
    pub fn linked_with(mut self, object: &Path) -> Program {
        self.objects.push(object.to_owned());
        self
    }

    /// Changes the options with which the requests are lowered.
    #[must_use]
    pub fn with_options(mut self, change: impl FnOnce(&mut LowerOptions)) -> Program {
        change(&mut self.options);
        self
    }

    fn directives(&self, name: &str) -> Vec<&str> {
        let lead = if self.is_fortran() { "! " } else { "// " };
        self.text.lines().filter_map(|line| Some(line.strip_prefix(lead)?.strip_prefix(name)?.trim())).collect()
    }

    fn is_fortran(&self) -> bool {
        self.source.extension().is_some_and(|ending| ending == "f90")
    }

    fn is_rust(&self) -> bool {
        self.source.extension().is_some_and(|ending| ending == "rs")
    }

    fn rust_archive(&self) -> PathBuf {
        self.folder.path().join("rust.a")
    }

    /// Fortran or Rust functions, linked with a main program in C that checks them.
    fn compile_with_main(&self, level: Level) -> Result<Vec<u8>, String> {
        let bitcode = self.folder.path().join("in.bc");
        let mut command = if self.is_rust() { Command::new("rustc") } else { flang() };
        if self.is_rust() {
            // rustc merges the standard library into the module only when it links too.
            command.args(level.flags().iter().map(|flag| flag.replace("-O", "-Copt-level=")));
            command.args(["--edition=2024", "--crate-type=staticlib", "-Clto=fat", "-Ccodegen-units=1"]);
            command.arg(format!("--emit=llvm-bc={},link={}", bitcode.display(), self.rust_archive().display()));
            command.arg("--out-dir").arg(self.folder.path());
        } else {
            command
                .args(level.flags())
                .args(["-c", "-emit-llvm", "-J"])
                .arg(self.folder.path())
                .arg("-o")
                .arg(&bitcode);
        }
        run(command.args(self.flags()?).arg(&self.source))?;
        let functions = fs::read(bitcode).map_err(|error| error.to_string())?;
        if self.directives("check:").is_empty() {
            return Ok(functions);
        }
        let checks: String = self
            .words("check:")
            .map(|name| format!("extern Subject {name}; puts(\"{name}\"); fflush(stdout); CHECK({name});\n"))
            .collect();
        let main = match self.ranks() {
            Some(ranks) => format!(
                "// ranks: {ranks}\n#include \"check_mpi.h\"\nint main(void) {{\nstart();\n{}MPI_Finalize();\n}}\n",
                checks.replace("CHECK(", "CHECK_RANKS(")
            ),
            None => format!("#include \"check.h\"\nint main(void) {{\n{checks}}}\n"),
        };
        let main = Program::from_c(&main).compile(level)?;
        let context = Context::create();
        let parse = |bytes: &[u8]| parse_module(&context, bytes, "in.bc").map_err(|error| error.to_string());
        let module = parse(&main)?;
        module.link_in_module(parse(&functions)?).map_err(|error| error.to_string())?;
        Ok(module.write_bitcode_to_memory().as_slice().to_vec())
    }

    fn words(&self, name: &str) -> impl Iterator<Item = &str> {
        self.directives(name).into_iter().flat_map(str::split_whitespace)
    }

    fn ranks(&self) -> Option<&str> {
        self.words("ranks:").next()
    }

    fn flags(&self) -> Result<Vec<String>, String> {
        let mpi = self.ranks().map(|_| mpi_flags(&["-I"])).transpose()?.unwrap_or_default();
        Ok(self.words("flags:").map(String::from).chain(mpi).collect())
    }

    fn driver(&self, level: Level) -> Command {
        let mut command = clang();
        command.args(self.source.extension().is_some_and(|ending| ending == "cpp").then_some("--driver-mode=g++"));
        command.args(level.flags());
        command
    }

    /// The program's bitcode.
    pub fn compile(&self, level: Level) -> Result<Vec<u8>, String> {
        if self.is_fortran() || self.is_rust() {
            return self.compile_with_main(level);
        }
        let bitcode = self.folder.path().join("in.bc");
        let mut command = self.driver(level);
        command.args(["-c", "-emit-llvm", "-I", concat!(env!("CARGO_MANIFEST_DIR"), "/programs")]);
        run(command.args(self.flags()?).arg(&self.source).arg("-o").arg(&bitcode))?;
        fs::read(bitcode).map_err(|error| error.to_string())
    }

    /// Compiles and lowers the program. The outer error is the compiler's.
    pub fn lower(&self, level: Level, rules: &Rules) -> Result<Result<Lowered, Error>, String> {
        let context = Context::create();
        let module = parse_module(&context, &self.compile(level)?, "in.bc").map_err(|error| error.to_string())?;
        let mut options = self.options.clone();
        options.explain = true;
        let lowered = lower_requests(&module, rules, &options);
        if lowered.is_ok() {
            let bitcode = module.write_bitcode_to_memory();
            fs::write(self.folder.path().join("out.bc"), bitcode.as_slice()).map_err(|error| error.to_string())?;
        }
        Ok(lowered)
    }

    /// Lowers, links and runs the program, and holds it to its comments. Gives what it printed.
    pub fn check(&self, level: Level, rules: &Rules) -> Result<String, String> {
        let errors = self.directives("error:");
        match self.lower(level, rules)? {
            Err(error) => return expect(error.diagnostics(), &errors).map(|()| String::new()),
            Ok(_) if !errors.is_empty() => return Err("the program is accepted, but must be refused".into()),
            Ok(mut lowered) => {
                let ignored = self.directives("may warn:");
                lowered.warnings.retain(|warning| !ignored.iter().any(|text| warning.message.contains(text)));
                expect(&lowered.warnings, &self.directives("warning:"))?;
                let plans = lowered.plans.concat();
                if let Some(text) = self.directives("plan:").into_iter().find(|text| !plans.contains(text)) {
                    return Err(format!("no plan says `{text}`:\n{plans}"));
                }
            }
        }
        let executable = self.folder.path().join("program");
        let mut link = self.driver(level);
        run(link
            .arg(self.folder.path().join("out.bc"))
            .args(&self.objects)
            .args(self.words("libs:"))
            .args(self.ranks().map(|_| mpi_libraries(self.is_fortran())).transpose()?.unwrap_or_default())
            .args(self.is_fortran().then_some("-lflang_rt.runtime"))
            .args(self.is_rust().then(|| ["-O0".into(), self.rust_archive()]).into_iter().flatten())
            .args(["-lm", "-o"])
            .arg(&executable))?;

        let mut command = Command::new(&executable);
        if let Some(ranks) = self.ranks() {
            command = mpiexec(ranks)?;
            command.arg(&executable);
        } else if level == Level::O0 && self.directives("valgrind").contains(&"") {
            command = Command::new("valgrind");
            command.args(["--quiet", "--error-exitcode=9", "--leak-check=full", "--errors-for-leak-kinds=definite"]);
            command.arg(&executable);
        }
        let texts = self.directives("aborts:");
        match (run(&mut command), texts.last()) {
            (Err(printed), Some(_)) if texts.iter().all(|text| printed.contains(text)) => Ok(printed),
            (Ok(_), Some(text)) => Err(format!("the program must stop with `{text}`")),
            (outcome, _) => outcome,
        }
    }
}

fn expect(diagnostics: &[Diagnostic], texts: &[&str]) -> Result<(), String> {
    let messages: Vec<_> = diagnostics.iter().map(Diagnostic::to_string).collect();
    let missing = texts.iter().find(|text| !messages.iter().any(|message| message.contains(**text)));
    match missing {
        Some(text) => Err(format!("no message says `{text}`:\n{}", messages.join("\n"))),
        None if messages.len() != texts.len() => Err(format!("{} messages:\n{}", messages.len(), messages.join("\n"))),
        None if messages.iter().any(|message| message.len() > 1000) => {
            Err(format!("too long:\n{}", messages.join("\n")))
        }
        None => Ok(()),
    }
}
