//! Gathers every mistake of a rule, so that one build reports them all.

use std::fmt::Display;

use proc_macro2::TokenStream;
use quote::ToTokens;

#[derive(Default)]
#[must_use = "the errors must reach the output"]
pub(crate) struct Errors(Vec<syn::Error>);

impl Errors {
    /// An error that underlines all of `tokens`.
    pub fn at(&mut self, tokens: impl ToTokens, message: impl Display) {
        self.push(syn::Error::new_spanned(tokens, message));
    }

    /// Takes syn's and darling's errors.
    pub fn push(&mut self, error: impl Into<syn::Error>) {
        self.0.push(error.into());
    }

    /// The value, or None after noting the error.
    pub fn take<T>(&mut self, result: Result<T, impl Into<syn::Error>>) -> Option<T> {
        result.map_err(|error| self.push(error)).ok()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn first_message(&self) -> Option<String> {
        self.0.first().map(syn::Error::to_string)
    }

    /// One `compile_error!` for each.
    pub fn into_tokens(self) -> TokenStream {
        self.0.into_iter().map(syn::Error::into_compile_error).collect()
    }
}

/// The candidate that `name` is most likely a misspelling of.
fn closest<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    let allowed = name.chars().count().div_ceil(3);
    let distance =
        |candidate: &S| strsim::damerau_levenshtein(&name.to_lowercase(), &candidate.as_ref().to_lowercase());
    candidates
        .into_iter()
        .filter(|candidate| candidate.as_ref() != name && candidate.as_ref().len().abs_diff(name.len()) <= allowed)
        .min_by_key(distance)
        .filter(|candidate| distance(candidate) <= allowed)
}

/// The end of a message about an unknown name: "; did you mean `sin`?", or nothing.
pub(crate) fn did_you_mean<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> String {
    closest(name, candidates).map_or_else(String::new, |found| format!("; did you mean `{}`?", found.as_ref()))
}
