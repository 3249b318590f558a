//! `opt`, `rules` and `--version`.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::{command, error, run, stdout};

const SLOPE: &str = r#"source_filename = "slope.c"
@enzyme_out = external global i32
declare double @__enzyme_autodiff(ptr, ...)

define double @square(double %x) {
  %y = fmul double %x, %x
  ret double %y
}

define double @slope(double %x) {
  %marker = load i32, ptr @enzyme_out
  %d = call double (ptr, ...) @__enzyme_autodiff(ptr @square, i32 %marker, double %x)
  ret double %d
}
"#;

const PLAIN: &str = "define i32 @answer() {\n  %slot = alloca i32, align 4\n  ret i32 42\n}\n";

fn folder_with(input: impl AsRef<[u8]>) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("in.ll"), input).unwrap();
    folder
}

#[test]
fn each_option_reaches_the_derivative() {
    let plain = stdout(run(&folder_with(SLOPE), "opt in.ll -o -"));
    for (option, sign) in [("strong-zero", "fcmp oeq"), ("nan-check", "is NaN at")] {
        let lowered = stdout(run(&folder_with(SLOPE), &format!("opt in.ll -o - --{option}")));
        assert!(lowered.contains(sign) && !plain.contains(sign), "{lowered}");
    }
    let strict = stdout(run(&folder_with(SLOPE), "opt in.ll -o - --strict-math"));
    assert!(plain.contains(" nsz ") && !strict.contains(" nsz "), "{strict}");

    let unknown = folder_with(
        SLOPE.replace("fmul double %x, %x", "call double @other(double %x)") + "declare double @other(double)",
    );
    assert!(error(run(&unknown, "opt in.ll -o -")).contains("no derivative"));
    assert!(stdout(run(&unknown, "opt in.ll -o - --deferred-errors")).contains("no derivative"));

    let pointer = folder_with(
        "declare void @__enzyme_autodiff(...)
        define double @get(ptr %p) { %x = load double, ptr %p  ret double %x }
        define void @f(ptr %p, ptr %d) { call void (...) @__enzyme_autodiff(ptr @get, ptr %p, ptr %d)  ret void }",
    );
    assert!(!stdout(run(&pointer, "opt in.ll -o -")).contains("icmp eq ptr"));
    assert!(stdout(run(&pointer, "opt in.ll -o - --runtime-activity")).contains("icmp eq ptr"));
}

#[test]
fn leaves_no_request_and_no_marker() {
    let lowered = stdout(run(&folder_with(SLOPE), "opt in.ll -o -"));
    assert!(lowered.contains("define double @slope") && lowered.contains("define internal"), "{lowered}");
    assert!(!lowered.contains("__enzyme_") && !lowered.contains("enzyme_out"), "{lowered}");
}

#[test]
fn output_is_the_same_each_time_and_for_windows_text() {
    let lowered = stdout(run(&folder_with(SLOPE), "opt in.ll -o -"));
    let windows = format!("\u{FEFF}{}", SLOPE.replace('\n', "\r\n"));
    assert_eq!(stdout(run(&folder_with(windows), "opt in.ll -o -")), lowered);
}

#[test]
fn explains_to_standard_error_and_only_when_asked() {
    let folder = folder_with(SLOPE);
    assert!(run(&folder, "opt in.ll -o out.ll").stderr.is_empty());
    let explained = run(&folder, "opt in.ll -o out.ll --explain");
    assert!(String::from_utf8_lossy(&explained.stderr).contains("square"));
    assert_eq!(stdout(explained), "");
}

#[test]
fn the_ending_chooses_text_or_bitcode_and_pipes_carry_both() {
    let folder = folder_with(PLAIN);
    stdout(run(&folder, "opt in.ll -o out.ll"));
    assert!(fs::read_to_string(folder.path().join("out.ll")).unwrap().ends_with(PLAIN));
    stdout(run(&folder, "opt in.ll -o out.bc"));
    let bitcode = fs::read(folder.path().join("out.bc")).unwrap();
    assert!(bitcode.starts_with(b"BC\xC0\xDE"));

    let mut child = command(folder.path(), "opt - -o -").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(&bitcode).unwrap();
    assert!(stdout(child.wait_with_output().unwrap()).ends_with(PLAIN));
}

#[test]
fn a_failure_leaves_the_output_as_it_was() {
    let opaque =
        SLOPE.replace("fmul double %x, %x", "call double @opaque(double %x)") + "declare double @opaque(double)";
    let cases = [
        ("define", "in.ll:1:"),
        ("define i32 @f() {\n  %a = add i32 %a, 1\n  ret i32 %a\n}", "not valid LLVM IR"),
        (&SLOPE.replace(", i32 %marker, double %x", ""), "too few arguments"),
        (&opaque, "opaque"),
    ];
    for (input, cause) in cases {
        let folder = folder_with(input);
        fs::write(folder.path().join("out.ll"), "earlier").unwrap();
        let message = error(run(&folder, "opt in.ll -o out.ll"));
        assert!(message.contains(cause), "{message}");
        assert_eq!(fs::read_to_string(folder.path().join("out.ll")).unwrap(), "earlier");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}

#[test]
fn paths_that_cannot_be_used_are_named() {
    let folder = folder_with(PLAIN);
    assert!(error(run(&folder, "opt absent.ll -o out.ll")).contains("cannot read absent.ll"));
    assert!(error(run(&folder, "opt . -o out.ll")).contains("cannot read ."));
    assert!(error(run(&folder, "opt in.ll -o absent/out.ll")).contains("cannot write absent/out.ll"));
    fs::File::create(folder.path().join("huge.ll")).unwrap().set_len(1 << 30).unwrap();
    assert!(error(run(&folder, "opt huge.ll -o out.ll")).contains("512 MiB"));
    assert_eq!(run(&folder, "opt in.ll").status.code(), Some(2));
}

#[cfg(unix)]
#[test]
fn the_output_keeps_its_link_and_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = folder_with(PLAIN);
    let (real, link) = (folder.path().join("in.ll"), folder.path().join("link.ll"));
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("in.ll", &link).unwrap();
    stdout(run(&folder, "opt in.ll -o link.ll"));
    assert!(link.is_symlink() && fs::read_to_string(&real).unwrap().starts_with("; ModuleID"));
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn damaged_bitcode_never_crashes() {
    let folder = folder_with(SLOPE.replace("__enzyme_", ""));
    stdout(run(&folder, "opt in.ll -o good.bc"));
    let good = fs::read(folder.path().join("good.bc")).unwrap();
    for at in (40..good.len()).step_by(good.len() / 60) {
        let mut bytes = good.clone();
        bytes[at] ^= 0x5A;
        fs::write(folder.path().join("bad.bc"), bytes).unwrap();
        let output = run(&folder, "opt bad.bc -o out.bc");
        assert!(matches!(output.status.code(), Some(0 | 1)), "byte {at}: {output:?}");
    }
}

#[test]
fn lists_rules_by_name_and_by_symbol() {
    let folder = TempDir::new().unwrap();
    let (all, sine) = (stdout(run(&folder, "rules")), stdout(run(&folder, "rules sinf")));
    assert!(all.contains("\natan2\n") && all.contains("\ngemm\n"), "{all}");
    assert!(sine.starts_with("sin\n") && sine.contains("cos(x)") && sine.contains("llvm.sin"), "{sine}");
    assert!(error(run(&folder, "rules gemmm")).contains("did you mean `gemm"));
}

#[test]
fn finds_its_llvm_without_any_environment() {
    let version = stdout(command(Path::new("."), "--version").env_clear().output().unwrap());
    assert!(version.starts_with("enzyme-rules 0.") && version.contains("\nLLVM 22."), "{version}");
}

#[cfg(all(target_os = "linux", not(feature = "system-llvm")))]
#[test]
fn a_missing_or_wrong_llvm_is_an_error() {
    let folder = folder_with(PLAIN);
    fs::write(folder.path().join("old.c"), "void LLVMGetVersion(int *a, int *b, int *c) { *a = 19, *b = 1, *c = 7; }")
        .unwrap();
    let mut compiler = Command::new("cc");
    assert!(
        compiler.args(["-shared", "-fPIC", "old.c", "-o", "old.so"]).current_dir(&folder).status().unwrap().success()
    );
    for (library, cause) in
        [("./absent.so", "absent.so"), ("libm.so.6", "not LLVM"), ("./old.so", "LLVM 19.1.7, not 22")]
    {
        let output = command(folder.path(), "opt in.ll -o -").env("ENZYME_RULES_LLVM", library).output().unwrap();
        assert!(error(output).contains(cause));
    }
}
