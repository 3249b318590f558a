//! `enzyme-rules diff`.

use std::fs;
use std::path::{Path, PathBuf};

use super::subject::{self, Subject};
use super::switches::Switches;
use super::{Failure, opt, prototype};
use crate::compiler::scratch_folder;
use crate::inkwell::context::Context;
use crate::{Mode, Rules, files};

#[derive(clap::Args)]
pub(super) struct Options {
    #[command(flatten)]
    subject: subject::Options,
    /// The file with the derivative added: an object (.o), assembly (.s) or IR (.ll, .bc); - is IR on standard output
    #[arg(short, long, value_name = "OUT", required_unless_present = "header")]
    output: Option<PathBuf>,
    /// Write the derivative's C prototype to this file; - is standard output
    #[arg(long, value_name = "FILE")]
    header: Option<PathBuf>,
    /// Reverse mode gives a gradient, and forward mode the derivative in one direction
    #[arg(long, value_enum, default_value = "reverse")]
    mode: Direction,
    /// The derivative's symbol [default: the function's name and _gradient, or _tangent]
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    switches: Switches,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Direction {
    Reverse,
    Forward,
}

pub(super) fn run(options: &Options, rules: &Rules) -> Result<(), Failure> {
    let (mode, suffix) = match options.mode {
        Direction::Reverse => (Mode::Reverse, "gradient"),
        Direction::Forward => (Mode::Forward, "tangent"),
    };
    let function = &options.subject.function;
    let name = options.name.clone().unwrap_or_else(|| format!("{}_{suffix}", prototype::identifier_from(function)));
    if !prototype::is_identifier(&name) || name.contains("__enzyme_") {
        return Err(Failure::new(format_args!("`{name}` cannot be the name of a C function")));
    }
    let action = options.output.as_deref().map(action_for).transpose()?.flatten();
    if let Some(header) = &options.header {
        refuse_to_overwrite(header, [Some(&options.subject.file), options.output.as_ref()].into_iter().flatten())?;
    }

    crate::load_llvm()?;
    let context = Context::create();
    let subject = Subject::load(&context, &options.subject, rules)?;
    let entry = subject.entry(&name, Some(mode));
    entry.add_to(&subject.module)?;
    subject.lower(&options.switches, rules)?;

    match (&options.output, action) {
        (Some(output), Some(action)) => {
            let scratch = scratch_folder()?;
            let code = fs::read(subject.compile(action, scratch.path(), &[])?);
            opt::write(
                output,
                &code.map_err(|error| Failure::new(format_args!("the compiler wrote nothing: {error}")))?,
            )?;
        }
        (Some(output), None) => opt::write_module(&subject.module, output)?,
        (None, _) => {}
    }
    options.header.iter().try_for_each(|header| opt::write(header, prototype::header(&entry, function).as_bytes()))
}

/// The compiler's flag for this kind of output; None for IR.
fn action_for(output: &Path) -> Result<Option<&'static str>, Failure> {
    match output.extension().and_then(|ending| ending.to_str()) {
        Some("o") => Ok(Some("-c")),
        Some("s") => Ok(Some("-S")),
        Some("ll" | "bc") => Ok(None),
        _ if files::is_pipe(output) => Ok(None),
        _ => Err(Failure::new(format_args!("{} must end in .o, .s, .ll or .bc", output.display()))),
    }
}

fn refuse_to_overwrite<'a>(header: &Path, mut others: impl Iterator<Item = &'a PathBuf>) -> Result<(), Failure> {
    let real = |path: &Path| fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    match others.find(|other| real(other) == real(header)) {
        Some(other) => Err(Failure::new(format_args!("the header needs a file of its own, not {}", other.display()))),
        None => Ok(()),
    }
}
