//! `enzyme-rules check`: builds a program around the function and its derivatives, runs it, and judges its figures.

mod point;
mod report;

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use self::point::{Point, Setting};
use self::report::Report;
use super::subject::{self, Subject};
use super::switches::Switches;
use super::{Failure, terminal};
use crate::compiler::{Language, Stopped, cannot_run, finish, scratch_folder, write_scratch};
use crate::inkwell::context::Context;
use crate::inkwell::module::Linkage;
use crate::{Mode, Rules, progress};

const HARNESS: &str = include_str!("harness.c");
const ENTRIES: [(&str, Option<Mode>); 3] =
    [("checked_function", None), ("checked_forward", Some(Mode::Forward)), ("checked_reverse", Some(Mode::Reverse))];

#[derive(clap::Args)]
pub(super) struct Options {
    #[command(flatten)]
    subject: subject::Options,
    /// A parameter's value (n=100), all its values (x=1,2,3), or a range for random ones (x=-1..1)
    /// [default: 10 for integers, 0.1..0.9 for floats]
    #[arg(long, value_name = "PARAMETER=VALUES")]
    at: Vec<Setting>,
    /// Chooses the random values
    #[arg(long, default_value_t = 0)]
    seed: u32,
    /// The relative error that is allowed beyond that of the differences [default: 1e-6, or 1e-3 with float]
    #[arg(long, value_parser = tolerance)]
    tolerance: Option<f64>,
    /// The seconds after which to give up
    #[arg(long, value_name = "SECONDS", default_value_t = 120, value_parser = clap::value_parser!(u32).range(1..))]
    time_limit: u32,
    #[command(flatten)]
    switches: Switches,
}

fn tolerance(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|value| (0.0..1.0).contains(value)).ok_or("it must be a number from 0 to below 1")
}

pub(super) fn run(options: &Options, rules: &Rules) -> Result<(), Failure> {
    crate::load_llvm()?;
    let context = Context::create();
    let mut subject = Subject::load(&context, &options.subject, rules)?;
    let point = Point::new(&subject, &options.at)?;
    subject.varied = point.arguments.iter().map(|argument| argument.is_varied).collect();
    let entries = ENTRIES.map(|(name, mode)| subject.entry(name, mode));
    entries.iter().try_for_each(|entry| entry.add_to(&subject.module))?;
    if let Some(main) = subject.module.get_function("main").filter(|main| main.count_basic_blocks() > 0) {
        main.set_linkage(Linkage::Internal);
    }
    subject.lower(&options.switches, rules)?;

    let scratch = scratch_folder()?;
    let settings = format!("#define SEED {}u\n#define TIME_LIMIT {}u\n", options.seed, options.time_limit);
    write_scratch(scratch.path(), "subject.h", (settings + &point.to_c(&entries)).as_bytes())?;
    let program = build(&subject, &options.subject, scratch.path())?;

    let (function, figures) = (&options.subject.function, scratch.path().join("figures"));
    let mut command = Command::new(&program);
    command.arg(&figures).stdin(Stdio::null()).stdout(Stdio::null());
    let status = progress::during(format_args!("checking {function}"), || command.status());
    let status = status.map_err(|error| cannot_run(program.as_os_str(), &error))?;
    let report = Report::read(&fs::read_to_string(figures).unwrap_or_default(), status, function, &point)?;
    let tolerance = options.tolerance.unwrap_or(if point.has_single_precision { 1e-3 } else { 1e-6 });
    terminal::show(report.describe(tolerance))?;
    report.verdict(tolerance)
}

fn build(subject: &Subject<'_, '_>, options: &subject::Options, scratch: &Path) -> Result<std::path::PathBuf, Failure> {
    // With a section for each, functions that the check does not reach need not link.
    let sections: &[&str] = if subject.language == Some(Language::Fortran) { &[] } else { &["-ffunction-sections"] };
    let object = subject.compile("-c", scratch, sections)?;
    let (harness, program) = (scratch.join("harness.o"), scratch.join("check"));
    let source = write_scratch(scratch, "harness.c", HARNESS.as_bytes())?;
    finish(Language::C.command()?.args(["-O1", "-fPIC", "-w", "-c", "-o"]).arg(&harness).arg(source))?;

    let mut link = subject.language.unwrap_or(Language::C).command()?;
    link.args([harness, object]).args(&options.flags).args(["-Qunused-arguments", "-lm", "-o"]).arg(&program);
    link.args(cfg!(target_os = "linux").then_some("-Wl,--gc-sections"));
    finish(&mut link).map(|()| program).map_err(|stopped| match stopped {
        Stopped::Tool(..) => Failure::new("cannot link the check\n  help: name libraries last, as in `-- -lopenblas`"),
        other => other.into(),
    })
}
