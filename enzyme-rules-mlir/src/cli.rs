//! The command line.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use enzyme_ir::__private::{DEEP_STACK, exit_on_crash};
use enzyme_rules::__private::files;
use enzyme_rules::Error;

use crate::mlir::Operation;
use crate::{Dialects, context, lower_requests, parse_module};

fn command() -> Command {
    let path = |name| Arg::new(name).value_parser(value_parser!(PathBuf));
    let flag = |name: &'static str| Arg::new(name).long(name).action(ArgAction::SetTrue);
    let opt = Command::new("opt")
        .about("Replace the enzyme.fwddiff and enzyme.autodiff operations of a module with derivatives")
        .arg(path("input").value_name("IN").required(true).help("MLIR as text or bytecode, or - for standard input"))
        .arg(
            path("output")
                .value_name("OUT")
                .short('o')
                .long("output")
                .default_value("-")
                .help("Where to write the module: as bytecode if the name ends in .mlirbc, and otherwise as text"),
        )
        .arg(flag("locations").help("Print the source location of each operation"));
    Command::new("enzyme-rules-mlir")
        .about("Automatic differentiation for MLIR")
        .version(env!("CARGO_PKG_VERSION"))
        .after_help("Example:\n  enzyme-rules-mlir opt model.mlir -o model.diff.mlir")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommand(opt)
}

/// Runs the `enzyme-rules-mlir` command line, on this process's arguments, with a set of rules and roles.
///
/// The status is 0 on success, 1 after an error, and 2 if the arguments are wrong.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     enzyme_rules_mlir::cli(enzyme_rules_mlir::Dialects::builtin())
/// }
/// ```
pub fn cli(dialects: Dialects) -> ExitCode {
    let arguments = command().get_matches();
    let run = || arguments.subcommand().map_or(Ok(()), |(_, options)| opt(options, &dialects));
    let outcome = std::thread::scope(|scope| {
        let worker = std::thread::Builder::new().stack_size(DEEP_STACK).spawn_scoped(scope, run);
        let worker = worker.map_err(|error| vec![format!("cannot start a thread: {error}")])?;
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    });
    let Err(messages) = outcome else { return ExitCode::SUCCESS };
    // If this fails, there is nowhere left to say so.
    messages.iter().for_each(|message| _ = writeln!(std::io::stderr(), "error: {message}"));
    ExitCode::FAILURE
}

fn opt(options: &ArgMatches, dialects: &Dialects) -> Result<(), Vec<String>> {
    let [input, output] =
        ["input", "output"].map(|name| options.get_one::<PathBuf>(name).map_or(Path::new("-"), |it| it));
    let name = if files::is_pipe(input) { "<stdin>".to_owned() } else { input.display().to_string() };
    let messages = |error: Error| error.diagnostics().iter().map(ToString::to_string).collect::<Vec<_>>();
    let source = files::read(input).map_err(|error| vec![format!("cannot read {name}: {error}")])?;
    let context = context();
    let damaged = format!("error: {name} is damaged: MLIR cannot read it");
    let mut module = exit_on_crash(&damaged, || parse_module(&context, &source, &name)).map_err(messages)?;
    lower_requests(&mut module, dialects).map_err(messages)?;
    let bytes = match output.extension() {
        Some(extension) if extension == "mlirbc" => Operation::of(&module).to_bytecode(),
        _ => Operation::of(&module).to_text(options.get_flag("locations")),
    };
    match files::write(output, &bytes) {
        // A reader may stop early, as `head` does.
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(vec![format!("cannot write {}: {error}", output.display())])
        }
        _ => Ok(()),
    }
}
