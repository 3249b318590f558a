//! The command.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use crate::support::attributes;

fn source(operation: &str) -> String {
    format!(
        "func.func @f(%x: f64) -> f64 {{\n  %y = \"{operation}\"(%x) : (f64) -> f64\n  return %y : f64\n}}\n\
         func.func @main(%x: f64) -> f64 {{\n  \
         %d = \"enzyme.autodiff\"(%x, %x) {{{}}} : (f64, f64) -> f64\n  \
         return %d : f64\n}}\n",
        attributes("f", "active", "activenoneed")
    )
}

fn run(folder: &Path, arguments: &[&str], input: &[u8]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_enzyme-rules-mlir"));
    command.current_dir(folder).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    child.wait_with_output().unwrap()
}

#[test]
fn text_as_people_save_it_and_bytecode_give_the_same_module() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, text) = (folder.path(), source("math.sin"));
    fs::write(folder.join("in.mlir"), &text).unwrap();
    assert!(run(folder, &["opt", "in.mlir", "-o", "out.mlir"], b"").status.success());
    let expected = fs::read(folder.join("out.mlir")).unwrap();
    assert!(String::from_utf8_lossy(&expected).contains("math.cos"));

    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(run(folder, &["opt", "-"], windows.as_bytes()).stdout, expected);
    assert!(run(folder, &["opt", "in.mlir", "-o", "out.mlirbc"], b"").status.success());
    assert!(fs::read(folder.join("out.mlirbc")).unwrap().starts_with(b"ML\xefR"));
    assert_eq!(run(folder, &["opt", "out.mlirbc"], b"").stdout, expected);
    assert!(
        String::from_utf8_lossy(&run(folder, &["opt", "in.mlir", "--locations"], b"").stdout)
            .contains("\"in.mlir\":2:8")
    );
}

#[test]
fn an_error_leaves_the_output_alone() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("out.mlir"), "precious").unwrap();
    let utf16: Vec<_> = "\u{feff}module {}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let cases: [(&[u8], &str); 5] = [
        (&source("toy.sin").into_bytes(), "at in.mlir:2:8"),
        (b"func.func @f(", "at in.mlir:1:"),
        (b"ML\xefR\x0dMLIR22\0\x01\xff\xff", "error: "),
        (b"BC\xc0\xde", "is LLVM bitcode"),
        (&utf16, "UTF-16"),
    ];
    for (input, part) in cases {
        fs::write(folder.join("in.mlir"), input).unwrap();
        let output = run(folder, &["opt", "in.mlir", "-o", "out.mlir"], b"");
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(1) && message.starts_with("error: ") && message.contains(part),
            "{message}"
        );
        assert_eq!(fs::read_to_string(folder.join("out.mlir")).unwrap(), "precious");
    }
    assert!(String::from_utf8_lossy(&run(folder, &["opt", "none.mlir"], b"").stderr).contains("cannot read none.mlir"));
    assert_eq!(run(folder, &["opt"], b"").status.code(), Some(2));
}
