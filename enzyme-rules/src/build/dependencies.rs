//! Compiles a dependency again, to IR.
//!
//! Its symbols match the real library's only if its command does, and cargo keeps no commands. So the build is
//! rehearsed in an empty folder, with a script in place of rustc that compiles nothing. A library's file name
//! is a digest of its features, profile and dependencies, which tells whether a rehearsal was faithful.

use std::path::{Path, PathBuf};
use std::{env, fs};

use super::libraries::{file_name, files_in};
use super::rustc::Invocation;
use super::{Failure, modified};
use crate::files;

pub(super) struct Dependencies<'a> {
    rustc: &'a Invocation,
    /// The package's folder in `OUT_DIR`.
    package: &'a Path,
    /// It has a folder for each library, with its command and its IR.
    store: PathBuf,
    /// How many of the selections have been rehearsed.
    rehearsals: usize,
}

impl<'a> Dependencies<'a> {
    pub fn new(rustc: &'a Invocation, package: &'a Path) -> Dependencies<'a> {
        Dependencies { rustc, package, store: package.join("dependencies"), rehearsals: 0 }
    }

    pub fn bitcode_of(&mut self, rlib: &Path) -> Result<Vec<u8>, Failure> {
        let folder = self.store.join(file_name(rlib));
        fs::create_dir_all(&folder)?;
        let lock = fs::File::create(self.store.join("lock"))?;
        lock.lock()?;
        let (bitcode, command) = (folder.join("library.bc"), folder.join("command"));
        if modified(&bitcode) > modified(rlib) {
            return Ok(fs::read(bitcode)?);
        }
        // The library's build script may have run again since the command was noted, and said something new.
        if modified(&command) < self.last_script_run() {
            _ = fs::remove_file(&command);
        }
        let selections = self.selections();
        while !command.exists() {
            self.rehearse(selections.get(self.rehearsals).ok_or("no rehearsal of the build has its command")?)?;
            self.rehearsals += 1;
        }
        let invocation = read_command(&fs::read_to_string(command)?).ok_or("its command is damaged")?;
        let made = invocation.bitcode_of_library(&folder)?;
        files::write(&bitcode, &made)?;
        Ok(made)
    }

    /// The package's folder is `PROFILE/build/PACKAGE/out/enzyme-rules`.
    fn profile_folder(&self) -> &Path {
        self.package.ancestors().nth(4).unwrap_or(self.package)
    }

    fn last_script_run(&self) -> Option<std::time::SystemTime> {
        files_in(&self.profile_folder().join("build")).filter_map(|script| modified(&script.join("output"))).max()
    }

    /// What the real build may have been asked for. Each way can give the dependencies other features.
    fn selections(&self) -> Vec<Vec<String>> {
        let [name, features] = ["CARGO_PKG_NAME", "CARGO_CFG_FEATURE"].map(|name| env::var(name).unwrap_or_default());
        let alone = format!("--package={name} --features={features} --no-default-features");
        let scopes = [&*alone, "--workspace", "", "--workspace --all-features"];
        let mut targets = ["", "--all-targets"];
        if self.rustc.values("--test").next().is_some() {
            targets.reverse();
        }
        let words = |scope: &str, target| {
            scope.split_whitespace().chain(str::split_whitespace(target)).map(String::from).collect()
        };
        scopes.iter().flat_map(|scope| targets.map(|target| words(scope, target))).collect()
    }

    /// Stores the command of each library that this selection shares with the real build.
    fn rehearse(&self, selection: &[String]) -> Result<(), Failure> {
        let stage = tempfile::tempdir_in(&self.store)?;
        let [target, notes, recorder] = ["target", "notes", "recorder"].map(|name| stage.path().join(name));
        fs::create_dir(&notes)?;
        fs::write(&recorder, include_str!("recorder.sh"))?;
        #[cfg(unix)]
        fs::set_permissions(&recorder, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
        let triple = self.rustc.values("--target").next();
        let real =
            self.profile_folder().ancestors().nth(1 + usize::from(triple.is_some())).ok_or("no target folder")?;
        let profile = file_name(self.profile_folder());

        let mut cargo = self.rustc.command(env::var_os("CARGO").ok_or("cargo is not in use")?);
        cargo.args([
            "build",
            "--offline",
            "--keep-going",
            "--profile",
            if profile == "debug" { "dev" } else { profile },
        ]);
        cargo.args(selection).args(triple.map(|triple| format!("--target={triple}")));
        cargo.env("CARGO_TARGET_DIR", &target).env("CARGO_BUILD_BUILD_DIR", &target).env("RUSTC_WRAPPER", &recorder);
        cargo.env("REHEARSAL_TARGET", &target).env("REHEARSAL_REAL", real).env("REHEARSAL_NOTES", &notes);
        cargo.env("CARGO_ENCODED_RUSTFLAGS", env::var_os("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default());
        // It fails at the crates that are not built yet, such as this one.
        cargo.output()?;

        let (staged, real) = (target.to_string_lossy(), real.to_string_lossy());
        for note in files_in(&notes) {
            let text = String::from_utf8_lossy(&fs::read(&note)?).replace(&*staged, &real);
            let Some((command, variables)) = text.rsplit_once("\0\0") else { continue };
            // What is only inherited may be secret, and will be inherited again.
            let is_new = |pair: &&str| {
                pair.split_once('=').is_some_and(|(name, value)| {
                    let is_ours = name.starts_with("REHEARSAL_") || name == "RUSTC_WRAPPER";
                    !is_ours && (super::is_for_build_scripts(name) || env::var(name).ok().as_deref() != Some(value))
                })
            };
            let variables: Vec<_> = variables.split('\0').filter(is_new).collect();
            let folder = self.store.join(file_name(&note));
            fs::create_dir_all(&folder)?;
            files::write(&folder.join("command"), format!("{command}\0\0{}", variables.join("\0")).as_bytes())?;
        }
        Ok(())
    }
}

/// The folder, the program and its arguments, an empty word, and the variables, with a NUL between each two.
fn read_command(text: &str) -> Option<Invocation> {
    let (command, variables) = text.rsplit_once("\0\0")?;
    let mut words = command.split('\0').map(String::from);
    let ours =
        env::vars_os().filter_map(|(name, _)| name.into_string().ok()).filter(|name| super::is_for_build_scripts(name));
    let pairs = variables.split('\0').filter_map(|pair| pair.split_once('='));
    let variables = ours.map(|name| (name, None)).chain(pairs.map(|(name, value)| (name.into(), Some(value.into()))));
    let (folder, program) = (words.next()?.into(), words.next()?.into());
    Some(Invocation { folder, program, arguments: words.collect(), variables: variables.collect() })
}
