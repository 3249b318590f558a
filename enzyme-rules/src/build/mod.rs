//! The build script's part in differentiating Rust, and its compiling of C, C++ and Fortran.

mod dependencies;
mod libraries;
mod matrixmultiply;
mod native;
mod rustc;
mod serve;

use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};
use std::{env, fs, io, process};

use crate::rule::RuleGroup;
use crate::{LowerOptions, Rules};

/// Why a step has failed, for the user.
type Failure = Box<dyn std::error::Error + Send + Sync>;

/// What a build script uses to give its package derivatives.
///
/// ```no_run
/// enzyme_rules::Build::new().compile();
/// ```
///
/// With that in `build.rs`, every target of the package can use the attributes of `enzyme-rules-autodiff`.
/// The script is started again whenever such a target is compiled, and then ends in [`compile`](Self::compile).
/// So call that before any slow work. The guide is `docs/rust.md`.
#[derive(Clone)]
#[must_use = "nothing happens until `compile` is called"]
pub struct Build {
    rules: Rules,
    options: LowerOptions,
    files: Vec<PathBuf>,
    flags: Vec<OsString>,
}

impl Default for Build {
    fn default() -> Build {
        Build::new()
    }
}

impl Build {
    /// A build with the built-in rules, and with those for the crate `matrixmultiply`.
    pub fn new() -> Build {
        let rules = Rules::builtin().with(matrixmultiply::Gemm);
        // rustc's optimiser takes a guarded root or quotient anyway, and its zero adjoint must not become a NaN.
        let mut options = LowerOptions::default();
        options.strong_zero = true;
        Build { rules, options, files: Vec::new(), flags: Vec::new() }
    }

    /// Adds a rule or a group of rules. A rule's `symbol` may be the path of a Rust function, such as `crate::softplus`.
    pub fn rule(self, rule: impl RuleGroup) -> Build {
        Build { rules: self.rules.with(rule), ..self }
    }

    /// Sets the options of all derivatives. Without this call, `strong_zero` is on and the others are off.
    pub fn options(self, options: LowerOptions) -> Build {
        Build { options, ..self }
    }

    /// Adds a C, C++ or Fortran file. It may hold `__enzyme_*` requests, and differentiated Rust may call it.
    ///
    /// This needs clang 22 or flang 22. A Fortran module must come before the files that use it.
    pub fn file(mut self, path: impl AsRef<Path>) -> Build {
        self.files.push(path.as_ref().to_owned());
        self
    }

    /// Adds a folder in which the compilers look for headers and modules.
    pub fn include(self, folder: impl AsRef<Path>) -> Build {
        self.flag("-I").flag(folder.as_ref())
    }

    /// Defines a macro of the preprocessor, with a value or without.
    pub fn define<'a>(self, name: &str, value: impl Into<Option<&'a str>>) -> Build {
        self.flag(value.into().map_or_else(|| format!("-D{name}"), |value| format!("-D{name}={value}")))
    }

    /// Passes an argument to the compilers. One such as `-std=c++20` goes only to those of its language.
    pub fn flag(mut self, flag: impl AsRef<OsStr>) -> Build {
        self.flags.push(flag.as_ref().to_owned());
        self
    }

    /// Compiles the files into a library that the package links, and prepares for the package's derivatives.
    ///
    /// On an error it prints the reason and ends the process.
    pub fn compile(self) {
        let served = env::var_os("ENZYME_RULES_SERVE").map(PathBuf::from);
        let outcome = served.as_ref().map_or_else(|| self.install(), |folder| serve::answer(&self, folder));
        if let Err(reason) = &outcome {
            _ = writeln!(io::stderr(), "error: {reason}");
        }
        if outcome.is_err() || served.is_some() {
            process::exit(outcome.is_err().into());
        }
    }

    /// Leaves this program, and what it needs to run again, where the macros find it.
    fn install(&self) -> Result<(), Failure> {
        let folder =
            PathBuf::from(env::var_os("OUT_DIR").ok_or("`Build` works only in a build script")?).join("enzyme-rules");
        self.rules.check()?;
        crate::load_llvm()?;
        fs::create_dir_all(folder.join("again"))?;
        // Without such a line, every edit of the package would run the script again.
        println!("cargo::rerun-if-env-changed=ENZYME_RULES_LLVM");
        native::compile(self, &folder)?;

        let (program, script) = (env::current_exe()?, folder.join("script"));
        _ = fs::remove_file(&script);
        fs::hard_link(&program, &script).or_else(|_| fs::copy(&program, &script).map(drop))?;
        let variables =
            env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
        let kept =
            variables.filter(|(name, _)| is_for_build_scripts(name)).map(|(name, value)| format!("{name}={value}\0"));
        fs::write(folder.join("environment"), kept.collect::<String>())?;
        println!("cargo::rustc-env=ENZYME_RULES_BUILD={}", folder.display());
        println!("cargo::rustc-env=ENZYME_RULES_STAMP={}", SystemTime::now().duration_since(UNIX_EPOCH)?.as_nanos());
        Ok(())
    }
}

/// Whether cargo sets this variable for a build script.
fn is_for_build_scripts(name: &str) -> bool {
    const NAMES: &[&str] = &[
        "OUT_DIR",
        "TARGET",
        "HOST",
        "NUM_JOBS",
        "OPT_LEVEL",
        "DEBUG",
        "PROFILE",
        "RUSTC",
        "RUSTDOC",
        "RUSTC_LINKER",
        "CARGO_ENCODED_RUSTFLAGS",
    ];
    const STARTS: &[&str] = &["CARGO_CFG_", "CARGO_FEATURE_", "CARGO_MANIFEST_", "CARGO_PKG_", "DEP_"];
    NAMES.contains(&name) || STARTS.iter().any(|start| name.starts_with(start))
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|metadata| metadata.modified()).ok()
}
