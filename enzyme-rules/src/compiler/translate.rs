//! One compilation in three steps: source to bitcode, differentiation, and bitcode to what was asked for.

use std::path::Path;

use enzyme_ir::__private::{pin, simplify};

use super::jobs::Job;
use super::{Compiler, Stopped, mentions_interface, read, write_scratch};
use crate::inkwell::context::Context;
use crate::inkwell::module::Module;
use crate::{Error, LowerOptions, Lowered, Rules, load_llvm, lower_requests, parse_module, progress};

const ACTIONS: [&str; 4] = ["-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc"];
const VECTORISERS: [&str; 3] = ["-vectorize-loops", "-vectorize-slp", "-funroll-loops"];

/// A job that `-save-temps` stops before any pass is followed by one that makes the code.
pub(super) fn makes_code(job: &Job) -> bool {
    job.is_front_end() && ACTIONS.iter().any(|action| job.has(action)) && !job.has("-disable-llvm-passes")
}

pub(super) fn run(compiler: &Compiler<'_>, job: &Job, scratch: &Path) -> Result<Lowered, Stopped> {
    let mut bitcode = to_bitcode(job, scratch)?;
    let mut lowered = Lowered::default();
    let waits_for_link = job.has_prefix("-flto=") && (job.has("-emit-llvm-bc") || job.has("-emit-llvm"));
    if waits_for_link {
        load_llvm()?;
        let context = Context::create();
        let module = parse_module(&context, &bitcode, &source_of(job))?;
        pin(&module, compiler.rules);
        bitcode = module.write_bitcode_to_memory().as_slice().to_vec();
    } else if mentions_interface(&bitcode) {
        (bitcode, lowered) = differentiate(compiler, job, &bitcode)
            .map_err(|error| error_with_lines(compiler, job, scratch).unwrap_or(error))?;
    }

    let mut last = job.clone();
    if let [language, input, ..] = last.after("-x") {
        (*language, *input) = ("ir".into(), write_scratch(scratch, "lowered.bc", &bitcode)?.into());
    }
    // These describe the source, and the first step has written them.
    for flag in ["-dependency-file", "-header-include-file", "-serialize-diagnostic-file", "-include-pch"] {
        last.remove_with_value(flag);
    }
    last.arguments.retain(|argument| argument != "-v" && argument != "-H");
    if waits_for_link {
        // ThinLTO never has the whole program in one module. The linker vectorises, after the derivatives are made.
        last.remove(&VECTORISERS);
        last.remove(&["-flto="]);
        last.add(&["-flto=full", "-fno-unroll-loops"]);
    }
    last.run(scratch).map(|()| lowered)
}

pub(super) fn to_bitcode(job: &Job, scratch: &Path) -> Result<Vec<u8>, Stopped> {
    let (mut first, output) = (job.clone(), scratch.join("source.bc"));
    if let Some(action) = first.arguments.iter_mut().find(|argument| ACTIONS.iter().any(|action| argument == action)) {
        *action = "-emit-llvm-bc".into();
    }
    first.write_to(&output);
    first.remove(&["-flto=", "-ffat-lto-objects"]);
    if first.has("-fc1") {
        // flang has no such flag, but this limit skips every pass that is optional.
        first.add(&["-mllvm", "-opt-bisect-limit=0", "-mllvm", "-opt-bisect-verbose=false"]);
    } else {
        first.add(&["-disable-llvm-passes"]);
    }
    first.run(scratch)?;
    read(&output)
}

fn source_of(job: &Job) -> String {
    job.clone().after("-x").get(1).map(|path| path.display().to_string()).unwrap_or_default()
}

fn differentiate(compiler: &Compiler<'_>, job: &Job, bitcode: &[u8]) -> Result<(Vec<u8>, Lowered), Error> {
    load_llvm()?;
    let context = Context::create();
    let module = parse_module(&context, bitcode, &source_of(job))?;
    let optimise = ["-O1", "-O2", "-O3", "-Os", "-Oz", "-Og", "-Ofast"].iter().any(|level| job.has(level));
    let lowered = progress::during(format_args!("differentiating {}", source_of(job)), || {
        lower_unoptimised(&module, compiler.rules, compiler.options, optimise)
    })?;
    Ok((module.write_bitcode_to_memory().as_slice().to_vec(), lowered))
}

/// Lowers the requests of a module as a front end has made it.
pub(crate) fn lower_unoptimised(
    module: &Module<'_>,
    rules: &Rules,
    options: &LowerOptions,
    optimise: bool,
) -> Result<Lowered, Error> {
    let pinned = pin(module, rules);
    if optimise {
        simplify(module);
    }
    lower_requests(module, rules, options).inspect(|_| pinned.release(module))
}

/// The same failure with source lines, from a second compilation with debug information.
fn error_with_lines(compiler: &Compiler<'_>, job: &Job, scratch: &Path) -> Option<Error> {
    if job.has_prefix("-debug-info-kind=") || !Path::new(&source_of(job)).is_file() {
        return None;
    }
    let mut again = job.clone();
    again.arguments.retain(|argument| argument != "-v" && argument != "-H");
    again.add(&["-debug-info-kind=line-tables-only", "-w"]);
    differentiate(compiler, job, &to_bitcode(&again, scratch).ok()?).err()
}
