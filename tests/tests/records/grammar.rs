//! Rules of text, from which programs are put together at random.
//!
//! `[name: a b, c]` begins alternatives for `$name` that apply where the tag `c` and one of `a` and `b` are set.
//! Each line after it is an alternative, which indented lines continue. A line that begins with `#` is a comment.

use fastrand::Rng;

/// Where a rule is expanded.
#[derive(Clone, Default)]
pub struct Context {
    pub tags: Vec<&'static str>,
    /// Names that stand for fixed text.
    pub words: Vec<(&'static str, String)>,
}

struct Alternative {
    name: &'static str,
    conditions: &'static str,
    text: String,
}

impl Alternative {
    fn applies(&self, name: &str, context: &Context) -> bool {
        let holds = |condition: &str| condition.split_whitespace().any(|tag| context.tags.contains(&tag));
        self.name == name && self.conditions.split_terminator(',').all(holds)
    }
}

pub struct Grammar(Vec<Alternative>);

impl Grammar {
    pub fn parse(files: &[&'static str]) -> Grammar {
        let (mut alternatives, mut name, mut conditions) = (Vec::<Alternative>::new(), "", "");
        for line in files.iter().flat_map(|file| file.lines()) {
            if let Some(header) = line.strip_prefix('[').and_then(|line| line.strip_suffix(']')) {
                (name, conditions) = header.split_once(':').unwrap_or((header, ""));
            } else if let Some(rest) = line.strip_prefix("    ") {
                alternatives.last_mut().expect("a line to continue").text += &format!("\n{rest}");
            } else if !line.is_empty() && !line.starts_with("# ") {
                alternatives.push(Alternative { name, conditions, text: line.into() });
            }
        }
        Grammar(alternatives)
    }

    /// Replaces each `$name` in the text, every one by a choice of its own. `$7` is a number below 7.
    pub fn expand(&self, text: &str, context: &Context, rng: &mut Rng) -> String {
        let mut pieces = text.split('$');
        let mut expanded = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let length = piece.find(|letter: char| !letter.is_ascii_alphanumeric()).unwrap_or(piece.len());
            let (name, rest) = piece.split_at(length);
            expanded += &self.choose(name, context, rng);
            expanded += rest;
        }
        expanded
    }

    fn choose(&self, name: &str, context: &Context, rng: &mut Rng) -> String {
        if let Ok(bound) = name.parse::<u32>() {
            return rng.u32(..bound).to_string();
        }
        if let Some((_, word)) = context.words.iter().find(|(known, _)| *known == name) {
            return word.clone();
        }
        let alternatives: Vec<_> = self.0.iter().filter(|alternative| alternative.applies(name, context)).collect();
        let chosen = rng.choice(alternatives).unwrap_or_else(|| panic!("no `${name}` for {:?}", context.tags));
        self.expand(&chosen.text, context, rng)
    }
}
