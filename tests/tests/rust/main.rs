//! Builds crates with cargo, as Rust users do: those in `tests/crates`, the examples and the guide's.

mod guide;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(1).unwrap().to_owned()
}

/// All crates share the workspace's target folder and versions, so that each dependency is compiled once.
fn cargo(package: &Path, line: &str) -> Command {
    static COPYING: Mutex<()> = Mutex::new(());
    let (shared, own) = (root().join("Cargo.lock"), package.join("Cargo.lock"));
    let age = |path: &Path| fs::metadata(path).and_then(|metadata| metadata.modified()).ok();
    let _turn = COPYING.lock().unwrap();
    if age(&own) < age(&shared) {
        fs::copy(shared, own).unwrap();
    }
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(package).args(line.split(' '));
    command.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap());
    command.env("CARGO_TERM_COLOR", "never");
    command
}

/// The standard output and the standard error of a command that must succeed.
#[track_caller]
fn succeed(mut command: Command) -> (String, String) {
    let output = command.output().unwrap();
    let [printed, messages] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(output.status.success(), "{command:?} has failed:\n{printed}\n{messages}");
    (printed, messages)
}

fn crates() -> PathBuf {
    root().join("tests/crates")
}

const PRINTED: &str = "(400.0, -800.0, 400.0)\n";

#[test]
fn plain_rust_in_every_kind_of_target() {
    let (printed, messages) = succeed(cargo(&crates(), "test -p plain"));
    assert!(!messages.contains("warning"), "{messages}");
    for test in ["a_unit_test_has_derivatives", "a_shadow_of_another_shape_panics", "rosenbrock (line"] {
        assert!(printed.contains(test), "{test} has not run:\n{printed}");
    }
    let (printed, messages) = succeed(cargo(&crates(), "run -p plain"));
    assert_eq!(printed, PRINTED);
    assert!(!messages.contains("Compiling"), "getting the IR of dependencies has disturbed the build:\n{messages}");
    succeed(cargo(&crates(), "clippy -p plain --all-targets -- -D warnings"));
}

/// `--release` would compile enzyme-rules itself once more. So its settings go to the usual profile, and are
/// taken back for what the build script uses.
fn optimised(line: &str, level: &str) -> Command {
    let mut command = cargo(&crates(), line);
    for check in ["DEBUG_ASSERTIONS", "OVERFLOW_CHECKS"] {
        command.env(format!("CARGO_PROFILE_DEV_{check}"), "false");
        command.env(format!("CARGO_PROFILE_DEV_BUILD_OVERRIDE_{check}"), "true");
    }
    command.env("CARGO_PROFILE_DEV_OPT_LEVEL", level);
    command
}

#[test]
fn plain_rust_in_an_optimised_build() {
    assert!(succeed(optimised("test -p plain --test all", "3")).0.contains("a_shadow_of_another_shape_panics ... ok"));
}

/// Libraries then bring their own IR, and symbols that seem unused are dropped or merged.
#[test]
fn plain_rust_with_link_time_optimisation() {
    let mut command = optimised("run -p plain", "2");
    command.env("RUSTC_WRAPPER", root().join("tests/tests/rust/with_lto.sh"));
    assert_eq!(succeed(command).0, PRINTED);
}

#[test]
fn matrices_and_other_languages() {
    let (printed, _) = succeed(cargo(&crates(), "test -p matrices -p mixed"));
    assert!(
        printed.contains("nalgebra_as_arguments ... ok") && printed.contains("through_all_three ... ok"),
        "{printed}"
    );
}

/// Each line that ends in `// error: TEXT` or `// warning: TEXT` gets that message, and no other line gets any.
#[test]
fn mistakes_are_reported_at_their_lines() {
    let output = cargo(&crates(), "build -p mistakes --keep-going --message-format=short").output().unwrap();
    let messages = String::from_utf8_lossy(&output.stderr);
    for file in fs::read_dir(crates().join("mistakes/src")).unwrap().map(Result::unwrap) {
        for (line, number) in fs::read_to_string(file.path()).unwrap().lines().zip(1..) {
            let place = format!("mistakes/src/{}:{number}:", file.file_name().display());
            let mut found = messages.lines().filter(|message| message.starts_with(&place));
            let is_right = match line.split_once(" // ").and_then(|(_, comment)| comment.split_once(": ")) {
                Some((level, text)) => found.any(|message| message.contains(level) && message.contains(text)),
                None => found.next().is_none(),
            };
            assert!(is_right, "{place} {line}\n\n{messages}");
        }
    }
}

/// Each example panics unless it finds its known answer.
#[test]
fn the_examples_converge() {
    for name in ["gaussian_process", "predator_prey", "network"] {
        let (printed, _) = succeed(cargo(&root().join("examples/rust"), &format!("run --bin {name}")));
        assert!(printed.contains("(known: "), "{printed}");
    }
}
