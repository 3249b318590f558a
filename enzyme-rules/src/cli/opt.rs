//! `enzyme-rules opt`.

use std::path::PathBuf;

use enzyme_ir::__private::exit_on_crash;

use super::{Failure, files, tell};
use crate::inkwell::context::Context;
use crate::{LowerOptions, Rules};

#[derive(clap::Args)]
pub(super) struct Options {
    /// LLVM IR, as text or bitcode; - is standard input
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The result: text if it ends in .ll, else bitcode; - is text on standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Print to standard error what each derivative keeps, recomputes and tapes
    #[arg(long)]
    explain: bool,
    /// Treat a pointer that equals its shadow as constant
    #[arg(long)]
    runtime_activity: bool,
    /// Make a zero derivative times an infinity or a NaN zero
    #[arg(long)]
    strong_zero: bool,
    /// Stop the program, and name the source line, where a derivative first becomes NaN
    #[arg(long)]
    nan_check: bool,
    /// Report a missing derivative only if the program reaches it
    #[arg(long)]
    deferred_errors: bool,
    /// Do not let the compiler fuse or reorder derivative arithmetic
    #[arg(long)]
    strict_math: bool,
}

pub(super) fn run(options: &Options, rules: &Rules) -> Result<(), Failure> {
    crate::load_llvm()?;
    let name = if files::is_pipe(&options.input) { "<stdin>".into() } else { options.input.display().to_string() };
    let bytes =
        files::read(&options.input).map_err(|error| Failure::new(format_args!("cannot read {name}: {error}")))?;
    let context = Context::create();
    let last_words = format!("error: {name} is damaged: LLVM cannot read it");
    let module = exit_on_crash(&last_words, || crate::parse_module(&context, &bytes, &name))?;
    drop(bytes);

    let mut lower = LowerOptions::default();
    lower.explain = options.explain;
    lower.runtime_activity = options.runtime_activity;
    lower.strong_zero = options.strong_zero;
    lower.nan_check = options.nan_check;
    lower.deferred_errors = options.deferred_errors;
    lower.strict_math = options.strict_math;
    let lowered = crate::lower_requests(&module, rules, &lower)?;
    lowered.warnings.iter().for_each(|warning| tell(format_args!("warning: {warning}")));
    lowered.plans.iter().for_each(|plan| tell(plan.trim_end()));
    if options.explain && lowered.requests == 0 {
        tell(format_args!("{name} holds no request"));
    }

    let is_text = files::is_pipe(&options.output) || options.output.as_os_str().as_encoded_bytes().ends_with(b".ll");
    let written = match is_text {
        true => files::write(&options.output, module.print_to_string().to_bytes()),
        false => files::write(&options.output, module.write_bitcode_to_memory().as_slice()),
    };
    written.map_err(|error| Failure::new(format_args!("cannot write {}: {error}", options.output.display())))
}
