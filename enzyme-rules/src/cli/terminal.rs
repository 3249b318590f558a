//! What the user sees: results on standard output; messages on standard error.

use std::fmt::Display;
use std::io::{self, Write};

use clap::builder::styling::{AnsiColor, Style};

use super::Failure;
use crate::Lowered;
use crate::compiler::has_colour;

/// Prints for a reader, who may stop early, as `head` does.
pub(super) fn show(text: impl AsRef<[u8]>) -> Result<(), Failure> {
    match io::stdout().write_all(text.as_ref()).and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::new(format_args!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Prints a line to standard error. If that fails, there is nowhere left to say so.
pub(super) fn tell(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

fn labelled(label: &str, colour: AnsiColor, message: impl Display) {
    let style = if has_colour() { colour.on_default().bold() } else { Style::new() };
    tell(format_args!("{style}{label}:{style:#} {message}"));
}

pub(super) fn error(message: impl Display) {
    labelled("error", AnsiColor::Red, message);
}

/// The warnings, and the plans if they were asked for.
pub(super) fn report(lowered: &Lowered) {
    lowered.warnings.iter().for_each(|warning| labelled("warning", AnsiColor::Yellow, warning));
    lowered.plans.iter().for_each(|plan| tell(plan.trim_end()));
}
