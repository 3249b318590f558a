//! Chooses between loading LLVM at run time and linking it.
//!
//! Cargo features only add up, so llvm-sys always has `no-llvm-linking`, and the linking is done here.

use std::env;
use std::path::PathBuf;
use std::process::Command;

const PREFIX: &str = "LLVM_SYS_221_PREFIX";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(linked_llvm)");
    let target = |key: &str| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    let has_stubs =
        target("OS") == "linux" && target("ENV") == "gnu" && ["x86_64", "aarch64"].contains(&&*target("ARCH"));
    if has_stubs && env::var_os("CARGO_FEATURE_SYSTEM_LLVM").is_none() {
        let rustc = env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
        let sysroot = output_of(Command::new(rustc).args(["--print", "sysroot"])).unwrap_or_default();
        println!("cargo::rustc-env=ENZYME_RULES_BUILD_SYSROOT={sysroot}");
    } else {
        println!("cargo::rustc-cfg=linked_llvm");
        link_system_llvm();
    }
}

fn link_system_llvm() {
    println!("cargo::rerun-if-env-changed={PREFIX}");
    let folder = env::var_os(PREFIX).map(|prefix| PathBuf::from(prefix).join("bin")).unwrap_or_default();
    let ask = |tool: &PathBuf, arguments: &[&str]| output_of(Command::new(tool).args(arguments));
    let is_22 = |tool: &PathBuf| ask(tool, &["--version"]).is_some_and(|version| version.starts_with("22."));
    let Some(tool) = ["llvm-config-22", "llvm-config"].map(|name| folder.join(name)).into_iter().find(is_22) else {
        println!("cargo::error=no llvm-config of LLVM 22: install it (llvm-22-dev, or llvm@22), or set {PREFIX}");
        return;
    };
    let (Some(directory), Some(libraries)) = (ask(&tool, &["--libdir"]), ask(&tool, &["--link-shared", "--libs"]))
    else {
        println!("cargo::error=the LLVM of {} has no shared library", tool.display());
        return;
    };
    println!("cargo::rustc-link-search=native={directory}");
    for library in libraries.split_whitespace().filter_map(|flag| flag.strip_prefix("-l")) {
        println!("cargo::rustc-link-lib=dylib={library}");
    }
}

fn output_of(command: &mut Command) -> Option<String> {
    let output = command.output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
