//! What an expansion needs to know about the user's crate and source text.

use proc_macro_crate::{FoundCrate, crate_name};
use proc_macro2::{Delimiter, Ident, Spacing, Span, TokenStream, TokenTree};
use quote::quote;
use syn::{Attribute, Expr, ExprLit, Lit};

pub(crate) fn crate_path() -> TokenStream {
    path_of("enzyme-rules")
}

/// The path of a package of ours, under the name that the user's manifest gives it. It knows itself by its own name.
pub(crate) fn path_of(package: &str) -> TokenStream {
    let name = match crate_name(package) {
        Ok(FoundCrate::Name(name)) => name,
        Ok(FoundCrate::Itself) | Err(_) => package.replace('-', "_"),
    };
    let name = Ident::new_raw(&name, Span::call_site());
    quote!(::#name)
}

/// The text of the doc comments among `attributes`.
pub(crate) fn doc_text(attributes: &[Attribute]) -> String {
    let line = |attribute: &Attribute| match &attribute.meta.require_name_value().ok()?.value {
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) if attribute.path().is_ident("doc") => Some(text.value()),
        _ => None,
    };
    let lines: Vec<_> = attributes.iter().filter_map(line).map(|line| line.trim().to_owned()).collect();
    lines.join("\n")
}

/// A formula on one line, spaced as rustfmt would. The compiler's own spacing changes between versions.
pub(crate) fn source_text(tokens: TokenStream) -> String {
    let mut text = String::new();
    // Whether the next token follows without a space, and whether the last one ends an operand.
    let (mut attached, mut after_operand) = (true, false);
    let mut operator = String::new();
    for token in tokens {
        let (piece, attaches_left, attaches_right, ends_operand) = match &token {
            TokenTree::Punct(punct) => {
                operator.push(punct.as_char());
                if punct.spacing() == Spacing::Joint && matches!(&*operator, "=" | "<" | ">" | "!" | "&" | "|" | ":") {
                    continue;
                }
                let glued = matches!(&*operator, "." | "::") || punct.spacing() == Spacing::Joint && after_operand;
                let left = matches!(&*operator, "," | ";" | ":" | "." | "::");
                let prefix = !after_operand && matches!(&*operator, "-" | "!" | "&" | "*" | "#");
                (std::mem::take(&mut operator), left, glued || prefix, false)
            }
            TokenTree::Group(group) => {
                let inner = source_text(group.stream());
                match group.delimiter() {
                    Delimiter::Parenthesis => (format!("({inner})"), after_operand, false, true),
                    Delimiter::Bracket => (format!("[{inner}]"), after_operand, false, true),
                    Delimiter::Brace => (format!("{{ {inner} }}"), false, false, false),
                    Delimiter::None => (inner, false, false, true),
                }
            }
            TokenTree::Ident(word) => {
                let is_keyword = ["if", "else", "let", "match", "in", "mut"].iter().any(|keyword| word == keyword);
                (word.to_string(), false, false, !is_keyword)
            }
            TokenTree::Literal(literal) => (literal.to_string(), false, false, true),
        };
        if !attached && !attaches_left {
            text.push(' ');
        }
        text.push_str(&piece);
        (attached, after_operand) = (attaches_right, ends_operand);
    }
    text
}
