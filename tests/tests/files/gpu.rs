//! Requests in device code: they compile to PTX, and give the right numbers on threads of the host and on a GPU.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use enzyme_rules::inkwell::context::Context;
use enzyme_rules::{LowerOptions, Rules, lower_requests, parse_module};
use enzyme_rules_tests::{clang, run};
use libtest_mimic::{Failed, Trial};
use tempfile::TempDir;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/gpu");
const TARGET: [&str; 3] = ["--target=nvptx64-nvidia-cuda", "-march=sm_75", "--cuda-feature=+ptx70"];
/// What a device gives to all code.
const SYSTEM_CALLS: [&str; 3] = ["malloc", "free", "__assertfail"];

pub fn trials() -> Vec<Trial> {
    let mut trials = vec![
        Trial::test("gpu::address_spaces_are_kept", address_spaces_are_kept),
        Trial::test("gpu::the_manuals_kernel_compiles", the_manuals_kernel_compiles),
        Trial::test("gpu::other_gpus_are_refused", other_gpus_are_refused),
        Trial::test("gpu::on_a_gpu", on_a_gpu).with_ignored_flag(!Path::new("/dev/nvidiactl").exists()),
    ];
    for level in ["-O0", "-O2"] {
        trials
            .push(Trial::test(format!("gpu::to_ptx::{level}"), move || ptx_of(&source("kernels.cu"), level).map(drop)));
        trials.push(Trial::test(format!("gpu::on_threads::{level}"), move || on_threads(level)));
        trials.push(Trial::test(format!("gpu::errors::{level}"), move || errors(level)));
    }
    trials
}

fn source(name: &str) -> PathBuf {
    Path::new(FOLDER).join(name)
}

fn compile(file: &Path, level: &str) -> Result<String, Failed> {
    let mut command = clang();
    command.args(["--cuda-device-only", "-nocudainc", "-nocudalib", "--cuda-gpu-arch=sm_75", TARGET[2], "-w"]);
    Ok(run(command.args([level, "-S", "-emit-llvm", "-o", "-"]).args(["-I", FOLDER]).arg(file))?)
}

/// `library` is linked in afterwards.
fn lower(text: &str, library: Option<&str>) -> Result<String, String> {
    let context = Context::create();
    let parse = |text: &str| parse_module(&context, text.as_bytes(), "device.ll").map_err(|error| error.to_string());
    let module = parse(text)?;
    let lowered = lower_requests(&module, &Rules::builtin(), &LowerOptions::default()).map_err(|it| it.to_string())?;
    assert!(lowered.warnings.is_empty(), "{:?}", lowered.warnings);
    if let Some(library) = library {
        module.link_in_module(parse(library)?).map_err(|error| error.to_string())?;
    }
    Ok(module.to_string())
}

/// Gives a folder with `device.ptx`. `$PTXAS` assembles that too, if it is set.
fn to_ptx(lowered: &str, level: &str) -> Result<TempDir, Failed> {
    let folder = TempDir::new()?;
    let [ir, ptx, cubin] = ["device.ll", "device.ptx", "device.cubin"].map(|name| folder.path().join(name));
    fs::write(&ir, lowered)?;
    run(clang().args(TARGET).args([level, "-w", "-S"]).arg(&ir).arg("-o").arg(&ptx))?;
    for line in fs::read_to_string(&ptx)?.lines().filter(|line| line.starts_with(".extern")) {
        let is_allowed = line.contains(".shared") || SYSTEM_CALLS.iter().any(|name| line.ends_with(name));
        assert!(is_allowed, "a device does not have this: {line}");
    }
    if let Some(ptxas) = std::env::var_os("PTXAS") {
        run(Command::new(ptxas).arg("-arch=sm_75").arg(&ptx).arg("-o").arg(&cubin))?;
    }
    Ok(folder)
}

fn ptx_of(file: &Path, level: &str) -> Result<TempDir, Failed> {
    let flags = ["-O2", "-fno-math-errno", "-w", "-S", "-emit-llvm", "-o", "-"];
    let library = run(clang().args(TARGET).args(flags).arg(source("libdevice.c")))?;
    to_ptx(&lower(&compile(file, level)?, Some(&library))?, level)
}

fn expect_all_right(printed: &str) {
    assert_eq!(printed.matches(" is right\n").count(), 7, "{printed}");
}

fn on_a_gpu() -> Result<(), Failed> {
    let folder = ptx_of(&source("kernels.cu"), "-O2")?;
    let host = folder.path().join("host");
    run(clang().arg(source("host.c")).args(["-ldl", "-lm", "-o"]).arg(&host))?;
    expect_all_right(&run(Command::new(host).arg("libcuda.so.1").arg(folder.path().join("device.ptx")))?);
    Ok(())
}

/// The host takes all address spaces for one. The shadows of shared memory start out full of NaNs.
fn for_the_host(device: &str) -> String {
    let line = |line: &str| match line.split_once(" = { ") {
        Some((group, _)) if line.starts_with("attributes") => format!("{group} = {{ sanitize_thread }}"),
        _ => match line.split_once(" x i32] undef").and_then(|(start, _)| start.rsplit_once('[')?.1.parse().ok()) {
            Some(words) => line.replace("undef", &format!("[{}]", vec!["i32 -1"; words].join(", "))),
            None => line.to_owned(),
        },
    };
    let lines: Vec<String> = device.lines().filter(|line| !line.starts_with("target ")).map(line).collect();
    let names =
        [("@llvm.nvvm.", "@nvvm."), ("ptx_kernel ", ""), ("@malloc(", "@device_malloc("), ("@free(", "@device_free(")];
    names.into_iter().fold(lines.join("\n"), |text, (old, new)| text.replace(old, new)).replace(" immarg", "")
}

/// ThreadSanitizer finds a missing barrier, or an addition that should be atomic, whether the threads collide or not.
fn on_threads(level: &str) -> Result<(), Failed> {
    let folder = TempDir::new()?;
    let [ir, program] = ["device.ll", "program"].map(|name| folder.path().join(name));
    fs::write(&ir, for_the_host(&lower(&compile(&source("kernels.cu"), level)?, None)?))?;
    let mut command = clang();
    command.args([level, "-w", "-fsanitize=thread", "-rdynamic"]).arg(&ir);
    run(command.args(["host.c", "emulator.c", "libdevice.c"].map(source)).args(["-lm", "-o"]).arg(&program))?;
    expect_all_right(&run(&mut Command::new(program))?);
    Ok(())
}

fn errors(level: &str) -> Result<(), Failed> {
    let error = lower(&compile(&source("errors.cu"), level)?, None).err().ok_or("the requests are accepted")?;
    for text in fs::read_to_string(source("errors.cu"))?.lines().filter_map(|line| line.strip_prefix("// error: ")) {
        assert!(error.contains(text), "no message says `{text}`:\n{error}");
    }
    Ok(())
}

fn address_spaces_are_kept() -> Result<(), Failed> {
    let lowered = lower(&fs::read_to_string(source("spaces.ll"))?, None)?;
    assert!(lowered.contains("@tile.shadow = internal addrspace(3) global"), "{lowered}");
    let ptx = fs::read_to_string(to_ptx(&lowered, "-O2")?.path().join("device.ptx"))?;
    let is_atomic = |line: &&str| ["atom.", "red."].iter().any(|start| line.trim_start().starts_with(start));
    assert!(ptx.lines().filter(is_atomic).any(|line| line.contains(".shared")), "{ptx}");
    // One each in the function, in forward mode, and in the two sweeps of the gradient.
    assert_eq!(ptx.matches("bar.warp.sync").count(), 4, "{ptx}");
    Ok(())
}

fn the_manuals_kernel_compiles() -> Result<(), Failed> {
    let page = fs::read_to_string(source("../../docs/gpu.md"))?;
    let code = page.split("```").find_map(|part| part.strip_prefix("cuda")).ok_or("the page has no kernel")?;
    let file = tempfile::Builder::new().suffix(".cu").tempfile()?;
    fs::write(&file, format!("#include \"device.h\"\n{code}"))?;
    ptx_of(file.path(), "-O2").map(drop)
}

fn other_gpus_are_refused() -> Result<(), Failed> {
    let text = "target triple = \"amdgcn-amd-amdhsa\"
        define float @f(float %x) { ret float %x }
        declare float @__enzyme_autodiff(ptr, float)
        define float @g(float %x) { %d = call float @__enzyme_autodiff(ptr @f, float %x) ret float %d }";
    let error = lower(text, None).err().ok_or("the request is accepted")?;
    assert!(error.contains("the only GPU target is NVPTX"), "{error}");
    Ok(())
}
