//! The limit on nesting. syn and our own stages recurse, so it is checked on the raw tokens.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// The most brackets and operators that may lead up to any point of a statement.
const MAX_NESTING: usize = 128;

/// Keywords after which the parser recurses.
const NESTING_WORDS: &str = "as async become box break dyn fn for if impl let match return while yield";

/// Call this before parsing. Every operator counts as a level, which bounds the depth of any syntax tree.
pub(crate) fn check_nesting(tokens: &TokenStream) -> syn::Result<()> {
    check_from(tokens.clone(), 0)
}

fn check_from(tokens: TokenStream, outer: usize) -> syn::Result<()> {
    let mut depth = outer;
    let mut previous = None;
    for token in tokens {
        let after = |text: char| matches!(&previous, Some(TokenTree::Punct(punct)) if punct.as_char() == text);
        let after_block = matches!(&previous, Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Brace);
        match &token {
            TokenTree::Punct(punct) if punct.as_char() == ';' || after_block && "#,".contains(punct.as_char()) => {
                depth = outer;
            }
            TokenTree::Punct(punct) => depth += usize::from(!",:#".contains(punct.as_char())),
            TokenTree::Ident(word) if after_block && word != "else" && word != "as" && word != "in" => {
                depth = outer + 1
            }
            TokenTree::Ident(word) => depth += usize::from(NESTING_WORDS.split(' ').any(|known| word == known)),
            TokenTree::Group(_) => depth += usize::from(!after('#')),
            TokenTree::Literal(_) => {}
        }
        if depth > MAX_NESTING {
            let message = format!(
                "this formula nests more than {MAX_NESTING} brackets and operators; name some of its parts with `let`"
            );
            return Err(syn::Error::new(token.span(), message));
        }
        if let TokenTree::Group(group) = &token {
            check_from(group.stream(), depth + usize::from(after('#')))?;
        }
        previous = Some(token);
    }
    Ok(())
}
