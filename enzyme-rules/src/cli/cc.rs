//! `enzyme-rules cc`, `c++` and `fc`.

use std::ffi::OsString;

use clap::Parser;

use super::switches::Switches;
use super::{Failure, cache, terminal};
use crate::compiler::{Compiler, Language, Stopped};
use crate::{Problem, Rules};

/// What marks one of our switches among the compiler's arguments.
const PREFIX: &str = "--enzyme-";

#[derive(clap::Args)]
pub(super) struct Options {
    /// The compiler's own arguments
    #[arg(trailing_var_arg = true, allow_hyphen_values = true, value_hint = clap::ValueHint::AnyPath)]
    pub arguments: Vec<OsString>,
}

#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true, args_override_self = true)]
struct Own {
    #[command(flatten)]
    switches: Switches,
}

pub(super) fn run(language: Language, arguments: &[OsString], rules: &Rules) -> Result<(), Failure> {
    let switch = |argument: &OsString| Some(format!("--{}", argument.to_str()?.strip_prefix(PREFIX)?));
    let own = Own::try_parse_from(arguments.iter().filter_map(switch)).map_err(|_| {
        let known: Vec<_> = Switches::names().iter().map(|name| format!("{PREFIX}{name}")).collect();
        Failure::new(format_args!("the only options that begin with {PREFIX} are {}", known.join(", ")))
    })?;
    let arguments: Vec<_> = arguments.iter().filter(|argument| switch(argument).is_none()).cloned().collect();
    let include = cache::include_folder().ok();
    let compiler = Compiler { language, rules, options: &own.switches.options(), include: include.as_deref() };
    let is_lto = arguments.iter().any(|argument| argument.as_encoded_bytes().starts_with(b"-flto"));
    let lowered = compiler.run(&arguments).map_err(|stopped| with_advice_on_lto(stopped, is_lto))?;
    terminal::report(&lowered);
    Ok(())
}

/// The core speaks of linking modules, which here is the work of `-flto`.
fn with_advice_on_lto(stopped: Stopped, is_lto: bool) -> Failure {
    let Stopped::Derivative(error) = &stopped else { return stopped.into() };
    let advice = match is_lto {
        true => "the file that defines it must be in this link, and compiled with -flto too",
        false => "to reach into another file, compile and link both with -flto",
    };
    let advised = error.diagnostics().iter().map(|diagnostic| {
        let speaks_of_linking = diagnostic.help.as_ref().is_some_and(|help| help.contains("link"));
        match diagnostic.problem == Problem::NoDerivative && speaks_of_linking {
            true => format!("{diagnostic}\n  help: {advice}"),
            false => diagnostic.to_string(),
        }
    });
    Failure::Messages(advised.collect())
}
