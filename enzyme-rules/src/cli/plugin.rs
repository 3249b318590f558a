//! `enzyme-rules plugin`.
//!
//! A pass plugin must be C++ that is built against the host's own headers, so it is compiled on the user's machine.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use super::switches::Switches;
use super::{Failure, cache, opt, terminal};
use crate::compiler::{Language, cannot_run, finish, scratch_folder, write_scratch};
use crate::progress;

const SOURCE: &str = include_str!("plugin.cpp");

#[derive(clap::Args)]
pub(super) struct Options {
    /// Put the plugin here, and not in the cache folder
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    switches: Switches,
}

pub(super) fn run(options: &Options) -> Result<(), Failure> {
    let command = std::env::current_exe().map_err(|error| Failure::new(format_args!("cannot find myself: {error}")))?;
    let switches: Vec<_> = options.switches.flags().iter().map(|flag| literal(flag.as_bytes())).collect();
    let source = format!(
        "#define VERSION {}\n#define COMMAND {}\n#define SWITCHES {}\n{SOURCE}",
        literal(env!("CARGO_PKG_VERSION").as_bytes()),
        literal(command.as_os_str().as_encoded_bytes()),
        switches.join(", ")
    );
    let headers = find_headers()?;
    if let Some(output) = &options.output {
        return opt::write(output, &build(&source, &headers)?);
    }
    // This file has the full version of LLVM, and the options that it was built with.
    let configuration = fs::read(headers.join("llvm/Config/llvm-config.h")).unwrap_or_default();
    let folder =
        cache::folder("plugin", (&source, configuration)).and_then(|path| fs::create_dir_all(&path).map(|()| path));
    let folder = folder.map_err(|error| Failure::new(format_args!("cannot use the cache: {error}\n  help: use -o")))?;
    let plugin = folder.join("enzyme-rules.so");
    if !plugin.is_file() {
        opt::write(&plugin, &build(&source, &headers)?)?;
    }
    terminal::show([plugin.as_os_str().as_encoded_bytes(), b"\n"].concat())
}

/// A C string in which every byte is an escape.
fn literal(bytes: &[u8]) -> String {
    format!("\"{}\"", bytes.iter().map(|byte| format!("\\{byte:03o}")).collect::<String>())
}

/// clang's resources are in `PREFIX/lib/clang/22`, and LLVM's headers in `PREFIX/include`.
fn find_headers() -> Result<PathBuf, Failure> {
    let mut clang = Language::C.command()?;
    let output = clang.arg("-print-resource-dir").stdin(Stdio::null()).output();
    let output = output.map_err(|error| cannot_run(clang.get_program(), &error))?;
    let resources = PathBuf::from(String::from_utf8_lossy(&output.stdout).trim_end());
    let headers = resources.ancestors().nth(3).unwrap_or(&resources).join("include");
    if !headers.join("llvm/Plugins/PassPlugin.h").is_file() {
        return Err(Failure::new(format_args!(
            "the headers of LLVM 22 are not in {}\n  help: install llvm-22-dev, or use `enzyme-rules cc`, which needs none",
            headers.display()
        )));
    }
    Ok(headers)
}

fn build(source: &str, headers: &Path) -> Result<Vec<u8>, Failure> {
    let scratch = scratch_folder()?;
    let (source, plugin) =
        (write_scratch(scratch.path(), "plugin.cpp", source.as_bytes())?, scratch.path().join("plugin.so"));
    let mut clang = Language::Cpp.command()?;
    clang.args([
        "-std=c++17",
        "-shared",
        "-fPIC",
        "-fno-rtti",
        "-fno-exceptions",
        "-fvisibility-inlines-hidden",
        "-DNDEBUG",
    ]);
    clang.args(cfg!(target_os = "macos").then_some("-Wl,-undefined,dynamic_lookup"));
    clang.arg("-I").arg(headers).arg(source).arg("-o").arg(&plugin);
    progress::during("compiling the plugin", || finish(&mut clang))?;
    fs::read(plugin).map_err(|error| Failure::new(format_args!("the compiler wrote no plugin: {error}")))
}
