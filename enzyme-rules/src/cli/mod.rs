//! The command line.

mod files;
mod listing;
mod opt;

use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use enzyme_ir::__private::DEEP_STACK;

use crate::{Error, Rules};

const EXAMPLES: &str = "\
Examples:
  clang-22 -O2 -S -emit-llvm fit.c -o fit.ll
  enzyme-rules opt fit.ll -o fit.diff.ll
  clang-22 -O2 fit.diff.ll -lm -o fit

  enzyme-rules rules gemm";

/// Automatic differentiation for LLVM IR
#[derive(Parser)]
#[command(name = "enzyme-rules", after_help = EXAMPLES, arg_required_else_help = true, args_conflicts_with_subcommands = true)]
struct Arguments {
    /// Print the version, and the LLVM in use
    #[arg(short = 'V', long)]
    version: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Replace the __enzyme_* requests of a module, such as __enzyme_autodiff, with derivatives
    Opt(opt::Options),
    /// List the rules with their symbols and formulas
    Rules {
        /// Show only the rules with this name or symbol, in full
        name: Option<String>,
    },
}

/// The messages of a command that has failed.
struct Failure(Vec<String>);

impl Failure {
    fn new(message: impl Display) -> Failure {
        Failure(vec![message.to_string()])
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure(error.diagnostics().iter().map(ToString::to_string).collect())
    }
}

/// Runs the `enzyme-rules` command line, on this process's arguments, with a set of rules.
///
/// The status is 0 on success, 1 after an error, and 2 if the arguments are wrong.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     enzyme_rules::cli(enzyme_rules::Rules::builtin())
/// }
/// ```
pub fn cli(rules: Rules) -> ExitCode {
    let arguments = Arguments::parse();
    let outcome = std::thread::scope(|scope| {
        let worker = std::thread::Builder::new().stack_size(DEEP_STACK).spawn_scoped(scope, || run(arguments, &rules));
        let worker = worker.map_err(|error| Failure::new(format_args!("cannot start a thread: {error}")))?;
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    });
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure(messages)) => {
            messages.iter().for_each(|message| tell(format_args!("error: {message}")));
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: Arguments, rules: &Rules) -> Result<(), Failure> {
    match arguments.command {
        Some(Command::Opt(options)) => opt::run(&options, rules),
        Some(Command::Rules { name }) => show(&listing::describe(rules, name.as_deref())?),
        None if arguments.version => {
            show(&format!("enzyme-rules {}\n", env!("CARGO_PKG_VERSION")))?;
            show(&format!("{}\n", crate::load_llvm()?))
        }
        None => show(&Arguments::command().render_help().to_string()),
    }
}

/// Prints for a reader, who may stop early, as `head` does.
fn show(text: &str) -> Result<(), Failure> {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Failure::new(format_args!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Prints a line to standard error. If that fails, there is nowhere left to say so.
fn tell(line: impl Display) {
    let _ = writeln!(std::io::stderr(), "{line}");
}
