//! The pass plugin, in each of its hosts.

use crate::compilers::{LAMBDA, MAIN, MODEL, REGISTERED, SQUARE};
use crate::{folder_of, shell, stdout};

/// One test, since the plugin takes seconds to build.
#[test]
fn clang_opt_and_lld_load_it() {
    let files =
        [("main.c", MAIN), ("model.c", MODEL), ("square.c", SQUARE), ("own.c", REGISTERED), ("pair.cpp", LAMBDA)];
    let folder = folder_of(&files);
    let script = r#"
        plugin=$(enzyme-rules plugin)
        enzyme-rules header >enzyme_rules.h
        for level in -O0 -O2; do $clang $level -fpass-plugin="$plugin" own.c; ./a.out; done
        $clang -O2 -g -I. -fpass-plugin="$plugin" pair.cpp -lstdc++; ./a.out
        $clang -O2 -g -flto -fuse-ld=lld -Wl,--load-pass-plugin="$plugin" main.c model.c square.c; ./a.out
        $clang -S -emit-llvm own.c
        opt-22 -load-pass-plugin="$plugin" -passes='enzyme,default<O1>' own.ll -o own.bc; $clang own.bc; ./a.out"#;
    assert_eq!(stdout(shell(&folder, script)), "14\n14\n4 3 6\n30\n14\n");

    for (prefix, cause) in [("", "`model` has no body"), ("ENZYME_RULES=./absent", "cannot run ./absent")] {
        let output = shell(&folder, &format!("{prefix} $clang -c -fpass-plugin=\"$(enzyme-rules plugin)\" main.c"));
        assert!(
            output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains(cause),
            "{output:?}"
        );
        assert!(!folder.path().join("main.o").exists());
    }
}
