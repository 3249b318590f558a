//! How a case ends, and the table of how all have ended.

use std::collections::BTreeMap;
use std::fmt;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Right,
    Wrong,
    Refused,
    Stopped,
    Crashed,
}

const VERDICTS: [&str; 5] = ["right", "WRONG", "refused", "stopped", "crashed"];

pub struct Outcome {
    pub verdict: Verdict,
    message: String,
}

impl Outcome {
    pub const RIGHT: Outcome = Outcome { verdict: Verdict::Right, message: String::new() };

    /// From what `run` says of an `enzyme-rules opt` that has failed.
    pub fn of_lowering(failure: &str) -> Outcome {
        let is_orderly = failure.lines().next().is_some_and(|status| status.ends_with("exit status: 1:"));
        let is_bug = failure.contains("panicked") || failure.contains("internal error");
        Outcome::found(failure, "error:", Verdict::Refused)
            .filter(|_| is_orderly && !is_bug)
            .unwrap_or_else(|| Outcome::crash(failure))
    }

    /// From what `run` says of a checking program that has failed.
    pub fn of_check(failure: &str) -> Outcome {
        Outcome::found(failure, "WRONG", Verdict::Wrong)
            .or_else(|| Outcome::found(failure, "enzyme-rules:", Verdict::Stopped))
            .unwrap_or_else(|| Outcome::crash(failure))
    }

    pub fn crash(failure: &str) -> Outcome {
        Outcome { verdict: Verdict::Crashed, message: failure.lines().take(3).collect::<Vec<_>>().join(" ") }
    }

    fn found(failure: &str, lead: &str, verdict: Verdict) -> Option<Outcome> {
        let message = failure.lines().find_map(|line| line.strip_prefix(lead))?;
        Some(Outcome { verdict, message: message.trim().into() })
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if self.message.is_empty() { "" } else { ": " };
        write!(formatter, "{}{separator}{}", VERDICTS[self.verdict as usize], self.message)
    }
}

/// The count of each verdict, by language, level and mode.
#[derive(Default)]
pub struct Tally(BTreeMap<String, [usize; VERDICTS.len()]>);

impl Tally {
    pub fn add(&mut self, row: String, verdict: Verdict) {
        self.0.entry(row).or_default()[verdict as usize] += 1;
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.0.is_empty() {
            writeln!(formatter, "{:16}{}", "", VERDICTS.map(|name| format!("{name:>9}")).concat())?;
        }
        self.0.iter().try_for_each(|(row, counts)| {
            writeln!(formatter, "{row:16}{}", counts.map(|count| format!("{count:9}")).concat())
        })
    }
}
