//! How deeply textual IR is nested. LLVM's parser recurses without a limit, so this runs first.

use rustc_hash::FxHashMap;

/// How deeply the brackets of textual IR, and its named types, may be nested.
pub const MAX_NESTING: usize = 256;

/// A line `%name = type ...`.
struct Definition<'a> {
    line: usize,
    members: Vec<&'a [u8]>,
}

/// The number of a line at which brackets or named types pass [`MAX_NESTING`].
pub(super) fn first_line_too_deep(text: &[u8]) -> Option<usize> {
    let (mut depth, mut line, mut at) = (0usize, 1, 0);
    let mut names = FxHashMap::default();
    let mut definitions: Vec<Definition<'_>> = Vec::new();
    let (mut last_name, mut defining) = (&text[..0], false);
    while let Some(&byte) = text.get(at) {
        let start = at;
        at = token_end(text, start);
        let token = &text[start..at];
        match byte {
            b'\n' | b'"' => line += token.iter().filter(|&&each| each == b'\n').count(),
            b'(' | b'[' | b'{' | b'<' if depth == MAX_NESTING => return Some(line),
            b'(' | b'[' | b'{' | b'<' => depth += 1,
            b')' | b']' | b'}' | b'>' => {
                depth = depth.saturating_sub(1);
                defining &= depth > 0;
            }
            b'%' if depth == 0 => (last_name, defining) = (token, false),
            b'%' if defining => definitions.last_mut()?.members.push(token),
            _ if depth == 0 && token == b"type" => {
                names.insert(last_name, definitions.len());
                definitions.push(Definition { line, members: Vec::new() });
                defining = true;
            }
            _ if token == b"opaque" => defining = false,
            _ => {}
        }
    }
    too_deep_type(&definitions, &names)
}

fn token_end(text: &[u8], start: usize) -> usize {
    let until = |from: usize, ends: fn(u8) -> bool| {
        text[from..].iter().position(|&byte| ends(byte)).map_or(text.len(), |length| from + length)
    };
    let quoted = |from| (until(from, |byte| byte == b'"') + 1).min(text.len());
    match text[start..] {
        [b';', ..] => until(start, |byte| matches!(byte, b'\n' | b'\r')),
        [b'/', b'*', ..] => {
            text[start + 2..].windows(2).position(|pair| pair == b"*/").map_or(text.len(), |n| start + n + 4)
        }
        [b'"', ..] => quoted(start + 1),
        [b'%', b'"', ..] => quoted(start + 2),
        [b'%' | b'@' | b'!' | b'$' | b'a'..=b'z' | b'A'..=b'Z', ..] => {
            until(start + 1, |byte| !byte.is_ascii_alphanumeric() && !b"-$._".contains(&byte))
        }
        _ => start + 1,
    }
}

/// Each round drops the types all of whose members were dropped before. A type that contains
/// itself is never dropped, and so is too deep.
fn too_deep_type(definitions: &[Definition<'_>], names: &FxHashMap<&[u8], usize>) -> Option<usize> {
    let mut is_left = vec![true; definitions.len()];
    let mut left: Vec<_> = (0..definitions.len()).collect();
    for _ in 0..MAX_NESTING {
        let has_member_left = |&index: &usize| {
            definitions[index].members.iter().any(|name| names.get(name).is_some_and(|&member| is_left[member]))
        };
        let dropped: Vec<_>;
        (left, dropped) = left.into_iter().partition(has_member_left);
        dropped.into_iter().for_each(|index| is_left[index] = false);
    }
    left.first().map(|&index| definitions[index].line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_count_only_outside_strings_and_comments() {
        let open = "[".repeat(MAX_NESTING + 1);
        assert_eq!(first_line_too_deep(format!("; {open}\n/* {open} */ c\"{open}\" %\"{open}\"").as_bytes()), None);
        assert_eq!(first_line_too_deep(format!("\n\"a\nb\" {open}").as_bytes()), Some(3));
        assert_eq!(first_line_too_deep(&open.as_bytes()[1..]), None);
    }

    #[test]
    fn chains_of_named_types_count() {
        let chain = |length: usize| -> String {
            let links = (1..length).map(|index| format!("%t{index} = type {{ i8, [1 x %t{}] }}\n", index - 1));
            links.chain(["%t0 = type { double }".into()]).collect()
        };
        assert_eq!(first_line_too_deep(chain(MAX_NESTING).as_bytes()), None);
        assert_eq!(first_line_too_deep(chain(MAX_NESTING + 1).as_bytes()), Some(MAX_NESTING));
    }

    #[test]
    fn local_values_are_no_members() {
        let text = "%0 = type opaque\ndefine void @f(ptr %0) {\n ret void\n}\n%1 = type { %0 }";
        assert_eq!(first_line_too_deep(text.as_bytes()), None);
    }
}
