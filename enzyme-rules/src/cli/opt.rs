//! `enzyme-rules opt`.

use std::path::{Path, PathBuf};

use enzyme_ir::__private::exit_on_crash;

use super::switches::Switches;
use super::{Failure, terminal};
use crate::compiler::lower_unoptimised;
use crate::inkwell::context::Context;
use crate::inkwell::module::Module;
use crate::{Rules, files, progress};

#[derive(clap::Args)]
pub(super) struct Options {
    /// LLVM IR, as text or bitcode; - is standard input
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The result: text if it ends in .ll, else bitcode; - is text on standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// First optimise the module as far as helps, sparing the functions that have rules
    #[arg(long)]
    simplify: bool,
    #[command(flatten)]
    switches: Switches,
}

pub(super) fn run(options: &Options, rules: &Rules) -> Result<(), Failure> {
    crate::load_llvm()?;
    let (context, name, lower) = (Context::create(), name_of(&options.input), options.switches.options());
    let module = read_module(&context, &options.input)?;
    let lowered = progress::during(format_args!("differentiating {name}"), || match options.simplify {
        true => lower_unoptimised(&module, rules, &lower, true),
        false => crate::lower_requests(&module, rules, &lower),
    })?;
    terminal::report(&lowered);
    if lower.explain && lowered.requests == 0 {
        terminal::tell(format_args!("{name} holds no request"));
    }
    write_module(&module, &options.output)?;
    // The process is about to end, and taking a large module apart is slow.
    std::mem::forget(module);
    std::mem::forget(context);
    Ok(())
}

pub(super) fn name_of(input: &Path) -> String {
    if files::is_pipe(input) { "<stdin>".into() } else { input.display().to_string() }
}

pub(super) fn read_module<'ctx>(context: &'ctx Context, input: &Path) -> Result<Module<'ctx>, Failure> {
    let name = name_of(input);
    let bytes = files::read(input).map_err(|error| Failure::new(format_args!("cannot read {name}: {error}")))?;
    let last_words = format!("error: {name} is damaged: LLVM cannot read it");
    Ok(exit_on_crash(&last_words, || crate::parse_module(context, &bytes, &name))?)
}

pub(super) fn write_module(module: &Module<'_>, output: &Path) -> Result<(), Failure> {
    match files::is_pipe(output) || output.as_os_str().as_encoded_bytes().ends_with(b".ll") {
        true => write(output, module.print_to_string().to_bytes()),
        false => write(output, module.write_bitcode_to_memory().as_slice()),
    }
}

pub(super) fn write(output: &Path, bytes: &[u8]) -> Result<(), Failure> {
    files::write(output, bytes)
        .map_err(|error| Failure::new(format_args!("cannot write {}: {error}", output.display())))
}
