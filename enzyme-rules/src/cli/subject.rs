//! The function that `diff` and `check` work on, and the module that holds it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use enzyme_ir::__private::{Entry, Signature};

use super::switches::Switches;
use super::{Failure, cache, opt, terminal};
use crate::compiler::{Compiler, Language, finish, lower_unoptimised, write_scratch};
use crate::inkwell::context::Context;
use crate::inkwell::module::Module;
use crate::{Diagnostic, Mode, Rules, progress};

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Options {
    /// C, C++ or Fortran source, or LLVM IR
    pub file: PathBuf,
    /// The function, by its name in the source or by its symbol
    #[arg(short, long, value_name = "NAME")]
    pub function: String,
    /// Parameters without a derivative, by name or by number from 1. Integers never have one
    #[arg(long = "const", value_name = "PARAMETERS", value_delimiter = ',')]
    constants: Vec<String>,
    /// Arguments for the compiler, such as -I, -D and -l
    #[arg(last = true, value_name = "COMPILER ARGUMENTS", allow_hyphen_values = true)]
    pub flags: Vec<OsString>,
}

pub(super) struct Subject<'a, 'ctx> {
    options: &'a Options,
    pub module: Module<'ctx>,
    pub signature: Signature,
    /// For each parameter, whether it has a derivative.
    pub varied: Vec<bool>,
    /// None for IR.
    pub language: Option<Language>,
}

impl<'a, 'ctx> Subject<'a, 'ctx> {
    pub fn load(context: &'ctx Context, options: &'a Options, rules: &Rules) -> Result<Self, Failure> {
        let language = Language::of(&options.file);
        let load = |extra: &[&str]| match language {
            Some(language) => compile(context, language, options, extra, rules),
            None => opt::read_module(context, &options.file),
        };
        let mut module = load(&[])?;
        let (mut found, names) = (Signature::find(&module, &options.function)?, Signature::names(&module));
        if found.is_none() && matches!(language, Some(Language::C | Language::Cpp)) {
            // clang leaves out a function that is `static` or `inline`, and never called.
            module = load(&["-w", "-femit-all-decls"])?;
            found = Signature::find(&module, &options.function)?;
        }
        let signature = found.ok_or_else(|| unknown_function(options, names))?;
        let varied = signature.parameters.iter().map(|parameter| parameter.shape.may_vary()).collect();
        let mut subject = Subject { options, module, signature, varied, language };
        for name in &options.constants {
            let index = subject.parameter(name)?;
            subject.varied[index] = false;
        }
        if !subject.varied.contains(&true) {
            return Err(Failure::new(format_args!("no parameter of `{}` has a derivative", options.function)));
        }
        Ok(subject)
    }

    /// The place of a parameter that the user has named or numbered.
    pub fn parameter(&self, name: &str) -> Result<usize, Failure> {
        let names: Vec<_> = self.signature.parameters.iter().map(|parameter| parameter.name.as_str()).collect();
        let is_fortran = self.language == Some(Language::Fortran);
        let named = names.iter().position(|&known| known == name || is_fortran && known.eq_ignore_ascii_case(name));
        let numbered = || name.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < names.len());
        named.or_else(numbered).ok_or_else(|| {
            let function = &self.options.function;
            Failure::new(format_args!("`{function}` has no parameter `{name}`\n  help: it has {}", names.join(", ")))
        })
    }

    pub fn entry<'e>(&'e self, name: &'e str, mode: Option<Mode>) -> Entry<'e> {
        Entry { signature: &self.signature, name, mode, varied: &self.varied }
    }

    /// Lowers the requests of the entries that have been added, and any that the program has itself.
    pub fn lower(&self, switches: &Switches, rules: &Rules) -> Result<(), Failure> {
        let optimise = self.language.is_some() && !self.has_flag("-O0");
        let work = || lower_unoptimised(&self.module, rules, &switches.options(), optimise);
        let outcome = progress::during(format_args!("differentiating {}", self.options.function), work);
        let mut lowered = outcome.map_err(|error| {
            Failure::Messages(error.diagnostics().iter().map(|each| without_entry(each).to_string()).collect())
        })?;
        lowered.warnings = lowered.warnings.iter().map(without_entry).collect();
        terminal::report(&lowered);
        if self.language.is_some() && (!self.has_flag("-g") || self.has_flag("-g0")) {
            self.module.strip_debug_info();
        }
        Ok(())
    }

    fn has_flag(&self, prefix: &str) -> bool {
        self.options.flags.iter().any(|flag| flag.as_encoded_bytes().starts_with(prefix.as_bytes()))
    }

    /// Compiles the module to an object with `-c`, or to assembly with `-S`.
    pub fn compile(&self, action: &str, scratch: &Path, extra: &[&str]) -> Result<PathBuf, Failure> {
        let bitcode = write_scratch(scratch, "subject.bc", self.module.write_bitcode_to_memory().as_slice())?;
        let output = scratch.join("subject.o");
        let mut command = self.language.unwrap_or(Language::C).command()?;
        command.args(DEFAULT_FLAGS).args(&self.options.flags).args(extra);
        finish(command.args(["-Qunused-arguments", action, "-o"]).arg(&output).args(["-x", "ir"]).arg(bitcode))?;
        Ok(output)
    }
}

/// The user has not written the request that an entry holds, so it has no source line.
fn without_entry(diagnostic: &Diagnostic) -> Diagnostic {
    let mut diagnostic = diagnostic.clone();
    diagnostic.notes.retain(|note| !(note.starts_with("requested in") && note.ends_with('`')));
    diagnostic
}

const DEFAULT_FLAGS: [&str; 2] = ["-O2", "-fPIC"];

fn compile<'ctx>(
    context: &'ctx Context,
    language: Language,
    options: &Options,
    extra: &[&str],
    rules: &Rules,
) -> Result<Module<'ctx>, Failure> {
    let include = cache::include_folder().ok();
    let compiler = Compiler { language, rules, options: &Default::default(), include: include.as_deref() };
    // Debug information has the names and types of the parameters.
    let last = ["-g"].iter().chain(extra).map(OsString::from);
    let flags: Vec<_> =
        DEFAULT_FLAGS.map(OsString::from).into_iter().chain(options.flags.clone()).chain(last).collect();
    let bitcode = compiler.bitcode_of(&options.file, &flags)?;
    Ok(crate::parse_module(context, &bitcode, &options.file.display().to_string())?)
}

fn unknown_function(options: &Options, names: Vec<String>) -> Failure {
    let likeness = |known: &String| strsim::jaro_winkler(known, &options.function);
    let nearest = names.into_iter().max_by(|one, other| likeness(one).total_cmp(&likeness(other)));
    let help = match nearest.filter(|nearest| likeness(nearest) > 0.7) {
        Some(nearest) => format!("did you mean `{nearest:.200}`?"),
        None => "it needs a body in this file; a template must be instantiated".into(),
    };
    let file = opt::name_of(&options.file);
    Failure::new(format_args!("{file} defines no function `{}`\n  help: {help}", options.function))
}
