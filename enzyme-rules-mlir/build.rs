//! Makes the shared MLIR of Debian and apt.llvm.org linkable.
//!
//! With `MLIR_SYS_LINK_SHARED=1`, mlir-sys asks for `libMLIR-C.so`. Those packages have the C API only as archives, so
//! a linker script of that name stands in for it. The alternative is a static link of all of MLIR and a second LLVM.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const PREFIX: &str = "MLIR_SYS_220_PREFIX";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed={PREFIX}");
    let tool = env::var_os(PREFIX).map(|prefix| PathBuf::from(prefix).join("bin")).unwrap_or_default();
    let output = Command::new(tool.join("llvm-config")).arg("--libdir").output()?;
    let libraries = Path::new(str::from_utf8(&output.stdout)?.trim());
    println!("cargo::rustc-link-arg=-Wl,-rpath,{}", libraries.display());
    if libraries.join("libMLIR-C.so").exists() || !libraries.join("libMLIR.so").exists() {
        return Ok(());
    }
    let mut members = Vec::new();
    for entry in fs::read_dir(libraries)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        members.extend((name.starts_with("libMLIRCAPI") && name.ends_with(".a")).then_some(name));
    }
    members.sort();
    members.push("libMLIR.so".to_owned());
    let quoted: Vec<_> = members.iter().map(|name| format!("\"{}\"", libraries.join(name).display())).collect();
    let folder = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(folder.join("libMLIR-C.so"), format!("GROUP({})\n", quoted.join(" ")))?;
    println!("cargo::rustc-link-search=native={}", folder.display());
    Ok(())
}
