//! Reading modules as people save them.

use enzyme_ir::shared::diagnostic;
use enzyme_rules::{Error, MAX_INPUT_BYTES, MAX_NESTING, Problem};
use melior::Context;
use melior::ir::Module;

use crate::mlir;

pub const BYTECODE_MAGIC: &[u8] = b"ML\xefR";

/// A context with all upstream dialects, which also accepts operations of others, such as Enzyme's requests.
pub fn context() -> Context {
    let context = Context::new_with_threading(false);
    context.set_allow_unregistered_dialects(true);
    mlir::Context::of(&context).load_dialects();
    context
}

/// Reads and verifies MLIR, as text or bytecode. `name` is the file that messages and locations name.
pub fn parse_module<'c>(context: &'c Context, source: &[u8], name: &str) -> Result<Module<'c>, Error> {
    let refuse = |why: String| Err(diagnostic(Problem::InvalidInput, format!("{name} {why}")).into());
    let source = source.strip_prefix("\u{feff}".as_bytes()).unwrap_or(source);
    match source {
        _ if source.len() > MAX_INPUT_BYTES => {
            refuse(format!("is larger than the limit of {} MiB", MAX_INPUT_BYTES >> 20))
        }
        _ if source.starts_with(BYTECODE_MAGIC) => mlir::parse(context, source, name),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => refuse("is UTF-16; save it as UTF-8".to_owned()),
        [b'B', b'C', 0xc0, 0xde, ..] => refuse("is LLVM bitcode, which `enzyme-rules opt` reads".to_owned()),
        _ => match first_line_too_deep(source) {
            Some(line) => refuse(format!("nests more than {MAX_NESTING} brackets, at line {line}")),
            None => mlir::parse(context, source, name),
        },
    }
}

/// MLIR's parser recurses without a limit.
fn first_line_too_deep(text: &[u8]) -> Option<usize> {
    let mut open = Vec::new();
    for (number, line) in (1..).zip(text.split(|&byte| byte == b'\n')) {
        let (mut in_string, mut bytes) = (false, line.iter().copied().peekable());
        while let Some(byte) = bytes.next() {
            match (byte, bytes.peek()) {
                (b'"', _) => in_string = !in_string,
                (b'\\', _) if in_string => _ = bytes.next(),
                _ if in_string => {}
                (b'/', Some(b'/')) => break,
                (b'-', Some(b'>')) | (b'<' | b'>', Some(b'=')) => _ = bytes.next(),
                (b'(' | b'[' | b'{' | b'<', _) if open.len() == MAX_NESTING => return Some(number),
                (b'(' | b'[' | b'{' | b'<', _) => open.push(byte),
                (b'>', _) => _ = open.pop_if(|last| *last == b'<'),
                (b')' | b']' | b'}', _) => _ = open.pop(),
                _ => {}
            }
        }
    }
    None
}
