//! Follows `docs/rust.md` in an empty folder. A block that opens with a path in a comment is that file.

use std::fs;
use std::path::Path;

use crate::{cargo, root, succeed};

const GUIDE: &str = include_str!("../../../docs/rust.md");

fn edit(file: &Path, from: &str, to: &str) {
    let text = fs::read_to_string(file).unwrap();
    assert!(text.contains(from));
    fs::write(file, text.replace(from, to)).unwrap();
}

#[test]
fn the_guide_can_be_followed_and_edits_are_noticed() {
    let folder = tempfile::Builder::new().prefix("a new folder").tempdir().unwrap();
    let package = folder.path().join("fit");
    let mut blocks = GUIDE.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap().1);
    for line in blocks.next().unwrap().lines().map(|line| line.strip_prefix("cargo ").unwrap()) {
        let (place, words) = line.strip_suffix(" && cd fit").map_or((&*package, line), |line| (folder.path(), line));
        let (words, path) = words.split_once(" CHECKOUT/").map_or((words, None), |(words, path)| (words, Some(path)));
        let mut command = cargo(place, words);
        command.args(path.map(|path| root().join(path)));
        succeed(command);
    }

    let run = |name: &str| succeed(cargo(&package, &format!("run --bin {name}")));
    let mut programs = 0;
    for block in blocks {
        let file = package.join(block.lines().next().unwrap().strip_prefix("// ").unwrap());
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(&file, block).unwrap();
        if let Some((_, promised)) = block.split_once("// prints ") {
            let name = file.file_stem().unwrap().to_str().unwrap().replace("main", "fit");
            assert_eq!(run(&name).0.lines().next(), promised.lines().next(), "{block}");
            programs += 1;
        }
    }
    assert_eq!(programs, GUIDE.matches("// prints").count());

    let (_, messages) = run("spring");
    assert!(!messages.contains("Compiling"), "nothing was edited, but:\n{messages}");
    edit(&package.join("src/bin/spring.rs"), "2.0 * x", "3.0 * x");
    assert_eq!(run("spring").0, "-6 60\n");
    edit(&package.join("src/spring.c"), "1.5", "0.5");
    assert_eq!(run("spring").0, "-2 20\n");
    let script = GUIDE.split("```").find(|block| block.contains(".rule(lambert)")).unwrap().trim_start_matches("rust");
    fs::write(package.join("build.rs"), script.replace("d(x) /", "2 * d(x) /")).unwrap();
    assert_eq!(run("rule").0, "0.723793\n");

    // A library and its caller are compiled apart, and the caller's derivative must follow the library.
    let library = package.join("src/lib.rs");
    fs::write(&library, "pub fn weight(x: f64) -> f64 { 7.0 * x }").unwrap();
    edit(&package.join("src/main.rs"), "(weight - target).powi(2)", "fit::weight(weight - target)");
    assert_eq!(run("fit").0, "-14 [7.0, 7.0]\n");
    edit(&library, "7.0", "8.0");
    assert_eq!(run("fit").0, "-16 [8.0, 8.0]\n");

    fs::remove_file(package.join("build.rs")).unwrap();
    let messages = cargo(&package, "build --bin fit").output().unwrap().stderr;
    assert!(String::from_utf8_lossy(&messages).contains("derivatives need a build script"));
}
