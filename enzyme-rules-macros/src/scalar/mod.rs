//! `patterns!` and `#[call_pattern]`: parse, check, transpose, expand.

mod builtins;
mod check;
mod expand;
mod graph;
mod parse;
mod signature;
mod transpose;

use proc_macro2::TokenStream;

use crate::common::Errors;

pub(crate) fn patterns(input: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let items = parse::items(input, &mut errors);
    finish(&items, errors)
}

pub(crate) fn call_pattern(options: TokenStream, function: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let items = parse::function(options, function, &mut errors);
    finish(&items, errors)
}

fn finish(items: &parse::Items, mut errors: Errors) -> TokenStream {
    let checked = check::items(items, &mut errors);
    let mut output = expand::items(items, &checked);
    output.extend(errors.into_tokens());
    output
}

#[cfg(test)]
mod tests;
