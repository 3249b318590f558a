//! Makes the shared MLIR of Debian and apt.llvm.org linkable.
//!
//! With `MLIR_SYS_LINK_SHARED=1`, mlir-sys asks for `libMLIR-C.so`. Those packages have the C API only as archives, so
//! a linker script of that name stands in for it. A static link of MLIR would bring a second LLVM.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const PREFIX: &str = "MLIR_SYS_220_PREFIX";
const SHARED: &str = "MLIR_SYS_LINK_SHARED";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed={PREFIX}");
    println!("cargo::rerun-if-env-changed={SHARED}");
    if env::var_os(SHARED).is_none_or(|value| value != "1") {
        println!(
            "cargo::error=MLIR must share its LLVM with enzyme-rules: set {SHARED}=1, and `cargo clean -p mlir-sys`"
        );
        return Ok(());
    }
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
