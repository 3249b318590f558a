//! The commands that a compiler's driver would run, as `-###` prints them.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::Command;

use super::{Stopped, write_scratch};

/// Longer commands get their arguments from a file, well before any system's limit.
const LONGEST_COMMAND: usize = 100_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Job {
    pub program: OsString,
    pub arguments: Vec<OsString>,
}

/// What `-###` prints.
#[derive(Debug, Default)]
pub(super) struct Listing {
    pub jobs: Vec<Job>,
    /// The version, the target and any warnings.
    pub remarks: Vec<String>,
}

impl Listing {
    /// A job is a line of quoted words, in which a word may hold a line end.
    pub fn parse(mut text: &[u8]) -> Listing {
        let mut listing = Listing::default();
        while !text.is_empty() {
            if text.starts_with(b" \"") {
                let mut words = take_line_of_words(&mut text).into_iter();
                listing.jobs.extend(words.next().map(|program| Job { program, arguments: words.collect() }));
            } else {
                let end = text.iter().position(|&byte| byte == b'\n').map_or(text.len(), |at| at + 1);
                listing.remarks.push(String::from_utf8_lossy(&text[..end]).trim_end().to_owned());
                text = &text[end..];
            }
        }
        listing.remarks.retain(|remark| remark != " (in-process)");
        listing
    }

    pub fn major_version(&self) -> Option<u32> {
        let (_, version) = self.remarks.iter().find_map(|remark| remark.split_once("lang version "))?;
        version.split('.').next()?.parse().ok()
    }
}

/// The words of a response file.
pub(super) fn words(mut text: &[u8]) -> Vec<OsString> {
    std::iter::from_fn(|| (!text.is_empty()).then(|| take_line_of_words(&mut text))).flatten().collect()
}

/// Splits as GNU tools do: at white space, outside quotes, and with a backslash before any character.
fn take_line_of_words(text: &mut &[u8]) -> Vec<OsString> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<Vec<u8>>, None);
    let mut bytes = text.iter();
    while let Some(&byte) = bytes.next() {
        match (byte, quote) {
            (b'\\', _) => word.get_or_insert_default().extend(bytes.next()),
            (b'"' | b'\'', None) => (quote, _) = (Some(byte), word.get_or_insert_default()),
            (_, Some(closing)) if byte == closing => quote = None,
            (b'\n', None) => break,
            (_, None) if byte.is_ascii_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(byte),
        }
    }
    *text = bytes.as_slice();
    words.into_iter().chain(word).map(from_bytes).collect()
}

pub(super) fn from_bytes(bytes: Vec<u8>) -> OsString {
    #[cfg(unix)]
    return std::os::unix::ffi::OsStringExt::from_vec(bytes);
    #[cfg(not(unix))]
    return String::from_utf8_lossy(&bytes).into_owned().into();
}

fn quoted(word: &OsStr) -> Vec<u8> {
    let bytes = word.as_encoded_bytes();
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_=+,./:".contains(byte);
    if !bytes.is_empty() && bytes.iter().all(is_plain) {
        return bytes.to_vec();
    }
    let escaped = bytes.iter().flat_map(|byte| b"\"\\$".contains(byte).then_some(b'\\').into_iter().chain([*byte]));
    [b'"'].into_iter().chain(escaped).chain([b'"']).collect()
}

fn line_of(words: &[OsString]) -> Vec<u8> {
    words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(&b' ')
}

impl Job {
    pub fn has(&self, flag: &str) -> bool {
        self.arguments.iter().any(|argument| argument == flag)
    }

    pub fn has_prefix(&self, prefix: &str) -> bool {
        self.arguments.iter().any(|argument| argument.as_encoded_bytes().starts_with(prefix.as_bytes()))
    }

    pub fn add(&mut self, arguments: &[&str]) {
        self.arguments.extend(arguments.iter().map(OsString::from));
    }

    /// Removes each argument that begins with one of these.
    pub fn remove(&mut self, prefixes: &[&str]) {
        self.arguments
            .retain(|each| !prefixes.iter().any(|prefix| each.as_encoded_bytes().starts_with(prefix.as_bytes())));
    }

    /// Removes a flag and the value after it.
    pub fn remove_with_value(&mut self, flag: &str) {
        while let Some(at) = self.arguments.iter().position(|argument| argument == flag) {
            self.arguments.drain(at..self.arguments.len().min(at + 2));
        }
    }

    /// The words after the last of these flags.
    pub fn after(&mut self, flag: &str) -> &mut [OsString] {
        let at = self.arguments.iter().rposition(|argument| argument == flag);
        let start = at.map_or(self.arguments.len(), |at| at + 1);
        &mut self.arguments[start..]
    }

    pub fn write_to(&mut self, output: &Path) {
        match self.after("-o") {
            [old, ..] => *old = output.into(),
            [] => self.arguments.extend(["-o".into(), output.into()]),
        }
    }

    /// The job as `-v` shows it, which CMake reads for the linker's libraries.
    pub fn shown(&self) -> String {
        format!(" \"{}\" {}", self.program.display(), String::from_utf8_lossy(&line_of(&self.arguments)))
    }

    pub fn run(&self, scratch: &Path) -> Result<(), Stopped> {
        let mut command = Command::new(&self.program);
        if self.arguments.iter().map(|argument| argument.len() + 1).sum::<usize>() > LONGEST_COMMAND {
            // The first argument chooses what flang is, before it reads any file.
            let (first, rest) = self.arguments.split_at(usize::from(self.is_front_end()));
            let mut file = OsString::from("@");
            file.push(write_scratch(scratch, "arguments", &line_of(rest))?);
            command.args(first).arg(file);
        } else {
            command.args(&self.arguments);
        }
        super::finish(&mut command)
    }

    pub fn is_front_end(&self) -> bool {
        self.arguments.first().is_some_and(|first| first == "-cc1" || first == "-fc1")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_word_survives_quoting() {
        let all = ["", "a b", "-DX=\"1\"", "it's", "back\\slash", "$(x)", "line\nend", "ü"].map(OsString::from);
        assert_eq!(words(&line_of(&all)), all);
    }

    #[test]
    fn a_listing_keeps_jobs_and_remarks_apart() {
        let listing = Listing::parse(b"Debian clang version 22.1.8\n (in-process)\n \"cc\" \"a\n \\\"b\"\n \"ld\"\n");
        assert_eq!((listing.major_version(), listing.remarks.len(), listing.jobs.len()), (Some(22), 1, 2));
        assert_eq!(listing.jobs[0].arguments, ["a\n \"b"]);
    }
}
