//! Compiles the C, C++ and Fortran files of a package into one library.
//!
//! Their IR is joined first, so that a request in one file can be for a function in another.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use super::{Build, Failure};
use crate::compiler::{self, Compiler, Language, Stopped, install_header, lower_unoptimised, on_deep_stack};
use crate::inkwell::context::Context;
use crate::{Lowered, parse_module};

/// The files' joined IR, for Rust functions that call them.
pub(super) const BITCODE: &str = "native.bc";
const OBJECT: &str = "native.o";

pub(super) fn compile(build: &Build, folder: &Path) -> Result<(), Failure> {
    _ = fs::remove_file(folder.join(BITCODE));
    let language =
        |file: &Path| Language::of(file).ok_or_else(|| format!("{} is not C, C++ or Fortran", file.display()));
    let languages: Vec<Language> = build.files.iter().map(|file| language(file)).collect::<Result<_, _>>()?;
    if languages.is_empty() {
        return Ok(());
    }
    let name = format!("{}_enzyme_rules", env::var("CARGO_PKG_NAME")?.replace('-', "_"));
    let made = on_deep_stack(|| make_library(build, &languages, folder, &name)).and_then(|made| made);
    let lowered = made.map_err(|stopped| stopped.to_string())?;
    let remarks = lowered.warnings.iter().map(ToString::to_string).chain(lowered.plans);
    remarks.for_each(|remark| remark.lines().for_each(|line| println!("cargo::warning={line}")));

    println!("cargo::rustc-link-search=native={}", folder.display());
    println!("cargo::rustc-link-lib=static={name}");
    if languages.contains(&Language::Cpp) {
        println!("cargo::rustc-link-lib={}", variable("CXXSTDLIB").as_deref().unwrap_or("stdc++"));
    }
    if languages.contains(&Language::Fortran) {
        link_fortran_runtime(&folder.join(OBJECT)).map_err(|stopped| stopped.to_string())?;
    }
    Ok(())
}

fn make_library(build: &Build, languages: &[Language], folder: &Path, name: &str) -> Result<Lowered, Stopped> {
    let other = |error: std::io::Error| Stopped::Other(error.to_string());
    let [include, inputs, joined, object] =
        ["include", "inputs.d", "derivatives.bc", OBJECT].map(|name| folder.join(name));
    install_header(&include).map_err(other)?;
    let compiler =
        |language| Compiler { language, rules: &build.rules, options: &build.options, include: Some(&include) };
    let context = Context::create();
    let mut whole = None;
    for (file, &language) in build.files.iter().zip(languages) {
        println!("cargo::rerun-if-changed={}", file.display());
        let mut flags = flags(build, language);
        match language {
            Language::Fortran => flags.extend(["-module-dir".into(), include.clone().into()]),
            _ => flags.extend(["-MMD".into(), "-MT".into(), "object".into(), "-MF".into(), inputs.clone().into()]),
        }
        let bitcode = compiler(language).bitcode_of(file, &flags)?;
        let headers = if language == Language::Fortran {
            fortran_includes(build, file)
        } else {
            prerequisites(&fs::read_to_string(&inputs).map_err(other)?)
        };
        let headers = headers.iter().filter(|header| !Path::new(header).starts_with(&include));
        headers.for_each(|header| println!("cargo::rerun-if-changed={header}"));
        let module = parse_module(&context, &bitcode, &file.to_string_lossy())?;
        match &whole {
            None => whole = Some(module),
            Some(whole) => whole
                .link_in_module(module)
                .map_err(|reason| Stopped::Other(format!("{}: {}", file.display(), reason.to_string_lossy())))?,
        }
    }
    let whole = whole.expect("there are files");
    let lowered = lower_unoptimised(&whole, &build.rules, &build.options, true)?;
    if !whole.write_bitcode_to_path(&joined) || !whole.write_bitcode_to_path(folder.join(BITCODE)) {
        return Err(Stopped::Other(format!("cannot write to {}", folder.display())));
    }
    let mut command = languages[0].command()?;
    command.args(common_flags()).args(["-w", "-c", "-o"]).arg(&object).arg(&joined);
    compiler::finish(&mut command)?;
    let library = folder.join(format!("lib{name}.a"));
    _ = fs::remove_file(&library);
    compiler::finish(Command::new(variable("AR").as_deref().unwrap_or("ar")).arg("crs").arg(library).arg(object))?;
    Ok(lowered)
}

fn variable(name: &str) -> Option<String> {
    println!("cargo::rerun-if-env-changed={name}");
    env::var(name).ok().filter(|value| !value.is_empty())
}

/// As for Rust, derivatives are optimised in every profile.
fn common_flags() -> Vec<OsString> {
    let level = if env::var("OPT_LEVEL").is_ok_and(|level| level == "3") { "-O3" } else { "-O2" };
    let foreign = env::var("TARGET").ok().filter(|target| env::var("HOST").as_ref() != Ok(target));
    let flags =
        [level.to_owned(), "-fPIC".to_owned()].into_iter().chain(foreign.map(|target| format!("--target={target}")));
    flags.map(OsString::from).collect()
}

fn flags(build: &Build, language: Language) -> Vec<OsString> {
    let (program, inherited) = match language {
        Language::C => ("CLANG", "CFLAGS"),
        Language::Cpp => ("CLANG", "CXXFLAGS"),
        Language::Fortran => ("FLANG", "FFLAGS"),
    };
    variable(program);
    let fits = |flag: &&OsString| match flag.to_str().and_then(|flag| flag.strip_prefix("-std=")) {
        Some(standard) if standard.contains("++") => language == Language::Cpp,
        Some(standard) if standard.starts_with('f') => language == Language::Fortran,
        Some(_) => language == Language::C,
        None => true,
    };
    let mut flags = common_flags();
    // Errors need the lines in any case.
    flags.push(if env::var("DEBUG").is_ok_and(|debug| debug == "true") { "-g" } else { "-gline-tables-only" }.into());
    flags.extend(variable(inherited).iter().flat_map(|words| words.split_whitespace()).map(OsString::from));
    flags.extend(build.flags.iter().filter(fits).cloned());
    flags
}

/// The files that a rule for Make names after its colon.
fn prerequisites(rule: &str) -> Vec<String> {
    let list = rule.split_once(':').map_or("", |(_, list)| list).replace("\\\n", " ").replace("\\ ", "\0");
    list.split_whitespace().map(|word| word.replace('\0', " ").replace("\\#", "#").replace("$$", "$")).collect()
}

/// flang lists no prerequisites, so the `include` lines are followed here.
fn fortran_includes(build: &Build, file: &Path) -> Vec<String> {
    let given = build.flags.windows(2).filter(|pair| pair[0] == "-I").map(|pair| Path::new(&pair[1]));
    let folders: Vec<&Path> = file.parent().into_iter().chain(given).collect();
    let (mut found, mut pending) = (Vec::new(), vec![file.to_owned()]);
    while let Some(next) = pending.pop() {
        let text = String::from_utf8_lossy(&fs::read(next).unwrap_or_default()).into_owned();
        let lines =
            text.lines().filter(|line| line.trim_start_matches(['#', ' ', '\t']).to_lowercase().starts_with("include"));
        for name in lines.filter_map(|line| line.split(['"', '\'', '<', '>']).nth(1)) {
            let path = folders.iter().map(|folder| folder.join(name)).find(|path| path.is_file());
            if let Some(path) = path.filter(|path| !found.contains(&path.display().to_string())) {
                found.push(path.display().to_string());
                pending.push(path);
            }
        }
    }
    found
}

/// flang says where its libraries are only in the command that it would link with.
fn link_fortran_runtime(object: &Path) -> Result<(), Stopped> {
    const NAME: &str = "flang_rt.runtime";
    let mut command = Language::Fortran.command()?;
    let output = command.args(common_flags()).arg("-###").arg(object).output();
    let printed = output.map_err(|error| compiler::cannot_run(command.get_program(), &error))?.stderr;
    let printed = String::from_utf8_lossy(&printed);
    let mut folders = printed.split('"').filter_map(|word| word.strip_prefix("-L"));
    let folder = folders.find(|folder| Path::new(folder).join(format!("lib{NAME}.a")).exists());
    folder.into_iter().for_each(|folder| println!("cargo::rustc-link-search=native={folder}"));
    println!("cargo::rustc-link-lib=static:-bundle={NAME}");
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn prerequisites_may_have_spaces_and_go_on_over_lines() {
        assert_eq!(super::prerequisites("object: a.c \\\n  my\\ folder/b$$.h\n"), ["a.c", "my folder/b$.h"]);
    }
}
