//! `enzyme-rules rules`.

use super::Failure;
use crate::Rules;
use crate::rule::Rule;

/// A BLAS rule has dozens of symbols, so the list of all rules shows only the first ones.
const SYMBOLS_IN_BRIEF: usize = 6;
const LINE_WIDTH: usize = 100;

pub(super) fn describe(rules: &Rules, name: Option<&str>) -> Result<String, Failure> {
    rules.check().map_err(Failure::new)?;
    let is_wanted = |rule: &&dyn Rule| {
        name.is_none_or(|name| rule.info().name == name || rule.symbols().iter().any(|symbol| symbol == name))
    };
    let entries: Vec<_> = rules.iter().filter(is_wanted).map(|rule| entry(rules, rule, name.is_some())).collect();
    match name {
        Some(name) if entries.is_empty() => Err(unknown(rules, name)),
        _ => Ok(entries.join("\n")),
    }
}

fn entry(rules: &Rules, rule: &dyn Rule, in_full: bool) -> String {
    let info = rule.info();
    let (mut symbols, overridden): (Vec<_>, Vec<_>) =
        rule.symbols().into_iter().partition(|symbol| rules.find(symbol).is_some_and(|used| used.info() == info));
    if !in_full && symbols.len() > SYMBOLS_IN_BRIEF {
        let rest = symbols.split_off(SYMBOLS_IN_BRIEF);
        symbols.push(format!("and {} more", rest.len()));
    }
    let mut lines: Vec<String> = info.formula.lines().map(String::from).collect();
    lines.extend(wrapped("symbols:", &symbols));
    lines.extend(wrapped("overridden for:", &overridden));
    if in_full {
        lines.extend((!info.origin.is_empty()).then(|| format!("declared at {}", info.origin)));
        lines.extend((!info.doc.is_empty()).then(String::new));
        lines.extend(info.doc.lines().map(String::from));
    }
    let indented = lines.iter().map(|line| if line.is_empty() { "\n".into() } else { format!("    {line}\n") });
    format!("{}\n{}", info.name, indented.collect::<String>())
}

fn wrapped(label: &str, words: &[String]) -> Vec<String> {
    let mut lines = Vec::from_iter((!words.is_empty()).then(|| label.to_owned()));
    for word in words {
        match lines.last_mut().filter(|line| line.len() + word.len() < LINE_WIDTH) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(format!("{:width$} {word}", "", width = label.len())),
        }
    }
    lines
}

fn unknown(rules: &Rules, name: &str) -> Failure {
    let likeness = |known: &&str| strsim::jaro_winkler(known, name);
    let names = rules.iter().map(|rule| rule.info().name).filter(|known| likeness(known) > 0.8);
    let help = match names.max_by(|one, other| likeness(one).total_cmp(&likeness(other))) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => "leave out the name to list all rules".into(),
    };
    Failure::new(format_args!("no rule has the name or symbol `{name}`\n  help: {help}"))
}
