//! `#[blas_pattern]`: parse, check, differentiate, transpose, expand.
//!
//! Checking turns a body into typed expressions (`expr`) whose sizes are polynomials in normal form
//! (`size`), so shapes conform exactly when they are equal. It runs once for each path through the
//! body's `if`s, with what that path knows about the flags.

mod check;
mod differentiate;
mod expand;
mod expr;
mod options;
mod signature;
mod size;
mod transpose;

use proc_macro2::TokenStream;
use syn::ItemFn;

use crate::common::{Errors, check_nesting};

pub(crate) fn blas_pattern(options: TokenStream, item: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let parsed = check_nesting(&options).and(check_nesting(&item)).and_then(|()| syn::parse2::<ItemFn>(item));
    let Some(function) = errors.take(parsed) else { return errors.into_tokens() };
    let options = options::Options::parse(options, &function.sig.ident, &mut errors);
    let signature = signature::Signature::parse(&function.sig, &mut errors);
    let checked = check::check(&function, &options, &signature, &mut errors);
    let mut output = expand::rule(&function, &options, &signature, errors.is_empty().then_some(&checked));
    output.extend(errors.into_tokens());
    output
}

#[cfg(test)]
mod tests {
    use quote::quote;

    use super::*;

    /// Every prefix and every omission of a valid rule gives errors or a rule, never a panic.
    #[test]
    fn damaged_rules_do_not_panic() {
        let source = quote! {
            fn f(side: Side, uplo: Uplo, m: Len, n: Len, alpha: Scalar, #[shape(m, m, triangular = uplo)] a: Matrix,
                 #[shape(m, n)] b: &mut Matrix, #[shape(m)] p: Pivots, #[shape(n)] x: Vector) -> Real {
                #[reverse] for j in (0..n).step_by(2).rev() { let mut t = adj(b)[(.., j)]; t += a * t; g(m, t, _); }
                let k = min(m, n);
                b = inv(a).h() * p * (alpha * b - b[(..m, k - k..)] * lower(x * x.t()));
                if side == Left { re(x.h() * d(x)) / ret } else { 0 }
            }
        }
        .to_string();
        let words: Vec<_> = source.split_inclusive([' ', '(', '[', '.']).collect();
        let mut tried = 0;
        for at in 0..words.len() {
            for replacement in ["", "a ", "x ", "0 ", "m ", "p ", "alpha ", "side ", "inv(a) ", "d(b) "] {
                let text = [&words[..at].concat(), replacement, &words[at + 1..].concat()].concat();
                if let Ok(tokens) = text.parse() {
                    tried += 1;
                    assert!(!blas_pattern(TokenStream::new(), tokens).is_empty(), "{text}");
                }
            }
        }
        assert!(tried > 500);
    }
}
