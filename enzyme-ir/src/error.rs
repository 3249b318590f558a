//! Errors and warnings.

use std::fmt;

use crate::llvm::{Function, Value};

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Problem {
    /// LLVM cannot be loaded, or has the wrong version.
    Llvm,
    /// The input is unreadable, too large, or not valid IR.
    InvalidInput,
    /// The request does not fit the function.
    InvalidRequest,
    /// Two rules claim one symbol, or a rule does not fit a call of its symbol.
    InvalidRule,
    /// An active value reaches an operation that has no derivative.
    NoDerivative,
    /// Memory is written whose type cannot be told.
    UnknownType,
    /// The function uses a construct that cannot be differentiated.
    Unsupported,
    /// A fault of enzyme-rules itself.
    Internal,
}

/// One error or warning: what, where, and the way out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The kind of problem.
    pub problem: Problem,
    /// What is wrong.
    pub message: String,
    /// Where, innermost first, and why it matters.
    pub notes: Vec<String>,
    /// What the user can do.
    pub help: Option<String>,
}

impl Diagnostic {
    pub(crate) fn new(problem: Problem, message: impl Into<String>) -> Diagnostic {
        Diagnostic { problem, message: abridged(&message.into()), notes: Vec::new(), help: None }
    }

    pub(crate) fn note(mut self, note: impl Into<String>) -> Diagnostic {
        self.notes.push(abridged(&note.into()));
        self
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Diagnostic {
        self.help = Some(help.into());
        self
    }

    /// Adds where an instruction of `function` was written, and the calls that inlined it.
    /// `lead` opens the first line: "in", "called from" or "requested in".
    pub(crate) fn at(mut self, lead: &str, function: Function, instruction: Value) -> Diagnostic {
        let frames = instruction.frames();
        if frames.is_empty() {
            return self.note(format!("{lead} `{}`", function.source_name()));
        }
        for (depth, frame) in frames.iter().enumerate() {
            let lead = if depth == 0 { lead } else { "called from" };
            let line = if frame.line == 0 { String::new() } else { format!(":{}", frame.line) };
            self = self.note(format!("{lead} `{}` at {}{line}", frame.function, frame.file));
        }
        self
    }
}

/// Leaves out the template arguments of long names in backquotes, which can fill a screen.
fn abridged(text: &str) -> String {
    const LONG_NAME: usize = 100;
    let shorten = |(index, part): (usize, &str)| {
        let is_balanced = part.matches('<').count() == part.matches('>').count();
        if index % 2 == 0 || part.len() <= LONG_NAME || !is_balanced || part.starts_with('<') {
            return part.to_owned();
        }
        let (mut short, mut depth) = (String::new(), 0);
        for letter in part.chars() {
            depth -= i32::from(letter == '>');
            short.extend((depth <= 0).then_some(letter));
            depth += i32::from(letter == '<');
            short.push_str(if letter == '<' && depth == 1 { "..." } else { "" });
        }
        short
    };
    text.split('`').enumerate().map(shorten).collect::<Vec<_>>().join("`")
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.notes.iter().try_for_each(|note| write!(f, "\n  {note}"))?;
        self.help.iter().try_for_each(|help| write!(f, "\n  help: {help}"))
    }
}

/// Everything that stopped a differentiation: at least one diagnostic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(pub(crate) Vec<Diagnostic>);

impl Error {
    /// The diagnostics, in program order.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Error {
        Error(vec![diagnostic])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let messages: Vec<_> = self.0.iter().map(Diagnostic::to_string).collect();
        f.write_str(&messages.join("\n"))
    }
}

impl std::error::Error for Error {}

#[test]
fn long_names_lose_their_template_arguments() {
    let arguments = "std::pair<int, std::allocator<char> >, ".repeat(4);
    assert_eq!(
        abridged(&format!("in `std::map<{arguments}int>::at(A<int>&)` at <x>")),
        "in `std::map<...>::at(A<...>&)` at <x>"
    );
    assert_eq!(abridged("in `f<int>`"), "in `f<int>`");
}
