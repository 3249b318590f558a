//! The options that every command which differentiates has.

use clap::Args;

use crate::LowerOptions;

#[derive(Args)]
#[group(skip)]
#[command(next_help_heading = "Options of all derivatives")]
pub(super) struct Switches {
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

impl Switches {
    pub fn options(&self) -> LowerOptions {
        let mut options = LowerOptions::default();
        options.explain = self.explain;
        options.runtime_activity = self.runtime_activity;
        options.strong_zero = self.strong_zero;
        options.nan_check = self.nan_check;
        options.deferred_errors = self.deferred_errors;
        options.strict_math = self.strict_math;
        options
    }

    /// The switches that are set, as a command line has them.
    pub fn flags(&self) -> Vec<String> {
        let Switches { explain, runtime_activity, strong_zero, nan_check, deferred_errors, strict_math } = *self;
        let set = [explain, runtime_activity, strong_zero, nan_check, deferred_errors, strict_math];
        Switches::names().iter().zip(set).filter(|(_, is_set)| *is_set).map(|(name, _)| format!("--{name}")).collect()
    }

    /// The long names, without their dashes.
    pub fn names() -> Vec<String> {
        let command = Switches::augment_args(clap::Command::new(""));
        command.get_arguments().filter_map(clap::Arg::get_long).map(String::from).collect()
    }
}
