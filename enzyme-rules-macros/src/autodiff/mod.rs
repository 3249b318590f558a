//! `#[autodiff_forward]` and `#[autodiff_reverse]`.
//!
//! A crate that uses them is compiled twice, with the same arguments. In the inner compilation, which stops at
//! LLVM IR, a derivative's body is an `__enzyme_*` request. The build script differentiates that IR, and in the
//! outer compilation the body calls the result, which comes as assembly.

mod derive;
mod inner;
mod outer;
mod parse;
mod session;
mod signature;

use proc_macro2::TokenStream;
use quote::quote;

pub(crate) use self::derive::derive;
pub(crate) use self::parse::Mode;
use self::session::Session;
use crate::common::Errors;

/// The function stays as it is, even after an error, so that one mistake gives one message.
pub(crate) fn attribute(mode: Mode, options: TokenStream, function: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let derivative = parse::parse(mode, options, function.clone(), &mut errors).map(|derivative| {
        let session = Session::current();
        let id = session.identify(&derivative);
        match session {
            Session::Inner { .. } => inner::expand(&derivative, id, &session.symbol(id)),
            _ => outer::expand(&derivative, id, session, &function),
        }
    });
    let errors = errors.into_tokens();
    quote!(#function #derivative #errors)
}

fn private() -> TokenStream {
    let root = crate::common::path_of("enzyme-rules-autodiff");
    quote!(#root::__private)
}

fn differentiable() -> TokenStream {
    let root = crate::common::path_of("enzyme-rules-autodiff");
    quote!(#root::Differentiable)
}
