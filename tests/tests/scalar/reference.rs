//! `docs/reference.md` is generated from the rules. To rewrite it, run this test with `UPDATE_DOCS=1`.

use std::fmt::Write;

use enzyme_rules::__private::SCALAR;
use enzyme_rules::Rules;
use enzyme_rules::rule::Rule;

const INTRODUCTION: &str = "\
# Built-in rules

`enzyme-rules rules NAME` prints a rule with all its symbols. [Writing rules](rules.md) explains the notation:
`d(x)` is the differential of `x`, and `ret` is the result. A name in italics stands for its whole
[family](rules.md#symbols), such as `sinf`, `sinl` and `llvm.sin`. A rule marked † gives way to a function of its name
that the program defines.

`select`, `phi`, `bitcast`, and moves of vector lanes and aggregate members only copy numbers, and need no rule.

<!-- Generated: UPDATE_DOCS=1 cargo test --test scalar reference:: -->
";

fn cell(text: &str) -> String {
    text.replace('|', "\\|").replace('\n', " ")
}

fn reference() -> Result<String, std::fmt::Error> {
    let mut page = INTRODUCTION.to_owned();
    let mut scalar = Vec::new();
    for (heading, group) in SCALAR {
        writeln!(page, "\n## {heading}\n\n| Symbols | Rule | Notes |\n| --- | --- | --- |")?;
        for rule in group.iter() {
            let (info, definition) = (rule.info(), rule.definition);
            let families = definition.families.iter().map(|name| format!("*{name}*"));
            let names: Vec<_> = families.chain(definition.symbols.iter().map(|name| format!("`{name}`"))).collect();
            let mark = if info.fallback { " †" } else { "" };
            writeln!(page, "| {}{mark} | `{}` | {} |", names.join(", "), cell(info.formula), cell(info.doc))?;
            scalar.push(info);
        }
    }
    let rules = Rules::builtin();
    writeln!(page, "\n## Library routines\n\n| Routine | Rule | Notes |\n| --- | --- | --- |")?;
    for info in rules.iter().map(Rule::info).filter(|info| !scalar.contains(info)) {
        writeln!(page, "| {} | `{}` | {} |", info.name, cell(info.formula), cell(info.doc))?;
    }
    Ok(page)
}

#[test]
fn the_reference_is_current() {
    let (path, page) = (concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/reference.md"), reference().unwrap());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, &page).unwrap();
    }
    let saved = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(
        saved == page,
        "docs/reference.md is out of date; run `UPDATE_DOCS=1 cargo test --test scalar reference::`"
    );
}
