//! A command of cargo's for rustc, and the same command changed to give LLVM IR.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::Failure;

/// Options that say where output goes and how messages look.
const OUTPUT_OPTIONS: &[&str] =
    &["--emit", "--json", "--error-format", "--color", "--diagnostic-width", "--out-dir", "-o", "--cap-lints"];
/// Options of `-C` that only shape the machine code.
const CODE_OPTIONS: &[&str] = &[
    "incremental",
    "extra-filename",
    "lto",
    "linker-plugin-lto",
    "embed-bitcode",
    "debuginfo",
    "split-debuginfo",
    "codegen-units",
    "strip",
    "instrument-coverage",
    "profile-generate",
    "profile-use",
    "link-dead-code",
    "save-temps",
];

pub(super) struct Invocation {
    pub program: OsString,
    pub arguments: Vec<String>,
    pub folder: PathBuf,
    /// The variables that differ from ours. None for one that is not set.
    pub variables: Vec<(String, Option<String>)>,
}

/// An option, in whichever way it is spelt, or an operand.
struct Word<'a> {
    name: &'a str,
    value: &'a str,
    written: &'a [String],
}

impl Invocation {
    /// Only the options that we ask for are joined with their values.
    fn words(&self) -> impl Iterator<Item = Word<'_>> {
        let mut rest = &self.arguments[..];
        std::iter::from_fn(move || {
            let first = rest.first()?.as_str();
            let takes_next = OUTPUT_OPTIONS.contains(&first)
                || ["-C", "--codegen", "-L", "--extern", "--crate-name", "--target", "--sysroot"].contains(&first);
            let (name, value) = match rest.get(1).filter(|_| takes_next) {
                Some(value) => (first, &**value),
                None if first.starts_with("--") => first.split_once('=').unwrap_or((first, "")),
                None => first.split_at_checked(2).filter(|_| first.starts_with('-')).unwrap_or((first, "")),
            };
            let written = rest.split_off(..rest.len().min(1 + usize::from(takes_next)))?;
            Some(Word { name: if name == "--codegen" { "-C" } else { name }, value, written })
        })
    }

    pub fn values(&self, option: &str) -> impl Iterator<Item = &str> {
        self.words().filter(move |word| word.name == option).map(|word| word.value)
    }

    /// The last value of an option of `-C`.
    pub fn setting(&self, name: &str) -> Option<&str> {
        let settings = self.values("-C").map(|setting| setting.split_once('=').unwrap_or((setting, "yes")));
        settings.filter(|(key, _)| key.replace('_', "-") == name).last().map(|(_, value)| value)
    }

    pub fn is_optimised(&self) -> bool {
        self.setting("opt-level").map_or_else(|| self.values("-O").next().is_some(), |level| level != "0")
    }

    /// The same program in the same surroundings, without arguments.
    pub fn command(&self, program: impl Into<OsString>) -> Command {
        let mut command = Command::new(program.into());
        for (name, value) in &self.variables {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        // The descriptors of cargo's job server have not come down to us.
        for name in ["ENZYME_RULES_SERVE", "CARGO_MAKEFLAGS", "MAKEFLAGS", "MFLAGS"] {
            command.env_remove(name);
        }
        command.current_dir(&self.folder).stdin(Stdio::null());
        command
    }

    /// Compiles to unoptimised bitcode in `scratch`. Types and symbols are those of the real compilation,
    /// since all that they depend on stays. An error holds the compiler's messages.
    fn emit(&self, key: &str, scratch: &Path, settings: &[&str]) -> Result<Vec<u8>, Failure> {
        let is_kept = |word: &Word<'_>| {
            let setting = word.value.split('=').next().unwrap_or_default().replace('_', "-");
            !OUTPUT_OPTIONS.contains(&word.name)
                && word.name != "-g"
                && !(word.name == "-C" && CODE_OPTIONS.contains(&&*setting))
        };
        let (mut command, output) = (self.command(&self.program), scratch.join("crate.bc"));
        command.args(self.words().filter(is_kept).flat_map(|word| word.written)).args(settings);
        command.args(["--emit=llvm-bc", "--cap-lints=allow", "--error-format=short", "-Cno-prepopulate-passes"]);
        command.args(["-Ccodegen-units=1", "-Cdebuginfo=line-tables-only", "-o"]).arg(&output);
        let finished = command.env("ENZYME_RULES_INNER", key).output()?;
        if !finished.status.success() {
            return Err(String::from_utf8_lossy(&finished.stderr).into());
        }
        Ok(std::fs::read(output)?)
    }

    /// The IR of the crate with the derivatives, as for an optimised build in any profile.
    ///
    /// That level brings `noalias`, and copies of generic functions in place of those that libraries have.
    /// An incremental build is faster, and leaves inlining to LLVM, where functions with rules can be spared.
    pub fn bitcode_of_own(&self, key: &str, scratch: &Path) -> Result<Vec<u8>, Failure> {
        let usual = if self.is_optimised() { "no" } else { "yes" };
        let assertions = format!("-Cdebug-assertions={}", self.setting("debug-assertions").unwrap_or(usual));
        self.emit(key, scratch, &["-Copt-level=3", &assertions, &incremental(scratch)])
    }

    /// The IR of a library. Its level stays, since that decides which functions it has.
    pub fn bitcode_of_library(&self, scratch: &Path) -> Result<Vec<u8>, Failure> {
        let incremental = self.setting("incremental").map(|_| incremental(scratch));
        self.emit("library", scratch, incremental.as_deref().as_slice())
    }
}

fn incremental(scratch: &Path) -> String {
    format!("-Cincremental={}", scratch.join("incremental").display())
}

#[cfg(test)]
mod tests {
    use super::Invocation;

    #[test]
    fn options_are_read_in_every_spelling() {
        let line =
            "--crate-name a -C opt-level=0 -Copt_level=2 --codegen lto --extern b=x --extern=c=y -Ldependency=z a.rs";
        let arguments = line.split(' ').map(String::from).collect();
        let rustc = Invocation { program: "rustc".into(), arguments, folder: ".".into(), variables: Vec::new() };
        assert_eq!((rustc.setting("opt-level"), rustc.setting("lto")), (Some("2"), Some("yes")));
        assert!(rustc.values("--extern").eq(["b=x", "c=y"]) && rustc.values("-L").eq(["dependency=z"]));
        assert!(rustc.words().flat_map(|word| word.written).eq(&rustc.arguments));
    }
}
