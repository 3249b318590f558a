//! What the core knows of library functions, and what users can add to that.

use std::fs;

use enzyme_rules::inkwell::context::Context;
use enzyme_rules::inkwell::passes::PassBuilderOptions;
use enzyme_rules::inkwell::targets::{CodeModel, InitializationConfig, RelocMode, Target, TargetTriple};
use enzyme_rules::{Inactive, Rules, parse_module};
use enzyme_rules_tests::{Level, Program, clang, run};
use libtest_mimic::{Failed, Trial};

pub fn trials() -> Vec<Trial> {
    vec![
        Trial::test("library::bodies_are_current", || is_current("enzyme-ir/src/prepare/library/bodies", true)),
        Trial::test("library::workspaces_are_current", || is_current("enzyme-ir/src/runtime/workspaces", true)),
        Trial::test("library::heirs_are_current", || is_current("enzyme-ir/src/runtime/heirs/heirs", true)),
        Trial::test("mpi::helpers_are_current", || is_current("enzyme-rules/src/rules/mpi/helpers", false)),
        Trial::test("library::users_declare_inactive_functions", users_declare_inactive_functions),
    ]
}

/// The functions of a C file, without what names a target.
fn compile_neutral(folder: &str, file: &str, triple: &str) -> Result<String, Failed> {
    let mut command = clang();
    command.args(["-S", "-emit-llvm", "-O0", "-Xclang", "-disable-O0-optnone", "-Wall", "-Werror", "-o", "-"]);
    let text = run(command.args(["-target", triple]).arg(format!("{folder}/{file}")))?;
    let context = Context::create();
    let module = parse_module(&context, text.as_bytes(), file)?;
    Target::initialize_x86(&InitializationConfig::default());
    Target::initialize_aarch64(&InitializationConfig::default());
    let any = TargetTriple::create(triple);
    let machine = Target::from_triple(&any)?.create_target_machine(
        &any,
        "",
        "",
        Default::default(),
        RelocMode::PIC,
        CodeModel::Default,
    );
    module.run_passes(
        "function(sroa,early-cse,simplifycfg)",
        &machine.ok_or("no target machine")?,
        PassBuilderOptions::create(),
    )?;

    let mut lines = vec![format!("; Made from {file}, which says how.")];
    let is_code = |line: &&str| {
        !line.is_empty() && !["target", "source_", "attributes", "!", ";"].iter().any(|start| line.starts_with(start))
    };
    for line in module.to_string().lines().filter(is_code) {
        let marks: &[&str] = if line.contains('"') { &[] } else { &[", !", ";"] };
        let code = marks.iter().fold(line, |line, mark| line.split(mark).next().unwrap_or(line));
        let is_neutral = |word: &&str| !word.starts_with('#') && !["dso_local", "zeroext"].contains(word);
        lines.push(code.trim_end().split(' ').filter(is_neutral).collect::<Vec<_>>().join(" "));
    }
    Ok(lines.join("\n") + "\n")
}

/// `stem` is the path of a C file in the repository, and of the IR that is made from it, without the extension.
/// If `is_compared`, AArch64 must give the same text.
fn is_current(stem: &str, is_compared: bool) -> Result<(), Failed> {
    let stem = format!("{}/../{stem}", env!("CARGO_MANIFEST_DIR"));
    let (folder, name) = stem.rsplit_once('/').ok_or("no folder")?;
    // C has no word for a definition that is dropped where it is not used.
    let compile = |triple| {
        let text = compile_neutral(folder, &format!("{name}.c"), triple)?;
        Ok::<_, Failed>(text.replace("define weak", "define linkonce_odr").replace("= weak", "= linkonce_odr"))
    };
    let (path, made) = (format!("{stem}.ll"), compile("x86_64-unknown-linux-gnu")?);
    assert!(!is_compared || made == compile("aarch64-unknown-linux-gnu")?, "{name}.c depends on the target");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, &made)?;
    }
    assert!(fs::read_to_string(path)? == made, "{name}.ll is out of date; run this test with UPDATE_DOCS=1");
    Ok(())
}

const LIBRARY: &str = r#"
#include <stdlib.h>
static int calls;
void log_vector(const double *x) { calls++; }
void log_number(double x) { calls++; }
int logged(void) { return calls; }
void next_weight(double x, double *weight) { *weight += 0.5; }
void table_grow(double **table, double x) {
    double *larger = malloc(sizeof *larger);
    *larger = *table ? **table + 1 : 2;
    if (*table) **table = 0;
    free(*table);
    *table = larger;
}
"#;

const USER: &str = r#"
// valgrind
#include "check.h"
void log_vector(const double *), log_number(double), next_weight(double, double *), table_grow(double **, double);
int logged(void);
double f(double *x, int n) {
    double weight = 1, *table = 0, sum = 0;
    for (int i = 0; i < n; i++) {
        log_vector(x);
        log_number(sum);
        next_weight(x[i], &weight);
        table_grow(&table, x[i]);
        sum += sin(x[i] * weight) * *table;
    }
    free(table);
    return sum;
}
int main(void) {
    double x[SIZE] = {0}, dx[SIZE] = {0};
    __enzyme_autodiff((void *)f, x, dx, SIZE);
    EXPECT(logged(), 2 * SIZE);
    CHECK(f);
}
"#;

fn users_declare_inactive_functions() -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    let (source, object) = (folder.path().join("library.c"), folder.path().join("library.o"));
    fs::write(&source, LIBRARY)?;
    run(clang().arg("-c").arg(source).arg("-o").arg(&object))?;
    let program = Program::from_c(USER).linked_with(&object);
    let refusal = program.lower(Level::O2, &Rules::builtin())?.expect_err("the functions are unknown");
    assert!(refusal.to_string().contains("no derivative for `log_vector`"), "{refusal}");

    let mine = Rules::empty()
        .with(Inactive::named("log_*"))
        .with(Inactive::named("next_weight").writes(&[1]))
        .with(Inactive::named("table_grow").manages(&[0]));
    for level in [Level::O0, Level::O2] {
        program.check(level, &Rules::builtin().with(mine.clone()))?;
    }
    Ok(())
}
