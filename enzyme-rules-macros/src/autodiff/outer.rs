//! A derivative as the program sees it: a call of the code that the build script has made, or that script's errors.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};

use super::parse::Derivative;
use super::private;
use super::session::{Outcome, Session};
use super::signature::local;

pub(super) fn expand(derivative: &Derivative, id: u64, session: &Session, function: &TokenStream) -> TokenStream {
    let outcome = session.outcome(id);
    let assembly = outcome.assembly.map(|text| include(text, &outcome));
    let Outcome { layout, errors, warnings, .. } = outcome;
    let agreement = layout.map(|inner| {
        let outer = derivative.layout();
        let message = "a type of this function was laid out differently when it was compiled for differentiation";
        quote!(const { assert!(#outer == #inner, #message) };)
    });
    let errors = errors.into_iter().map(|text| {
        let text = with_names(derivative, text);
        quote_spanned!(place_of(&text, function)=> ::core::compile_error!(#text);)
    });
    // On stable Rust a macro can warn only by using something deprecated.
    let warnings = warnings.into_iter().map(|text| {
        let text = with_names(derivative, text);
        quote_spanned!(place_of(&text, function)=> {
            #[deprecated(note = #text)]
            struct DoubtfulDerivative;
            let _ = DoubtfulDerivative;
        })
    });

    let names: Vec<_> = derivative.inputs().into_iter().map(|(name, _)| name).collect();
    let slots: Vec<_> = (0..names.len()).map(|index| local(&format!("slot{index}"))).collect();
    let (result, entry, symbol) = (local("result"), derivative.entry_name(), session.symbol(id));
    let (primal, private) = (derivative.path(&derivative.function.sig.ident), private());
    derivative.with_body(
        true,
        quote! {
            #(#errors)*
            #(#warnings)*
            #agreement
            #assembly
            unsafe extern "C-unwind" {
                #[link_name = #symbol]
                fn #entry(places: *const *mut ());
            }
            // The function counts as used, and caches of compilations see when the rules have changed.
            let _ = (#primal, ::core::option_env!("ENZYME_RULES_STAMP"));
            #(let mut #slots = ::core::mem::ManuallyDrop::new(#names);)*
            let mut #result = ::core::mem::MaybeUninit::uninit();
            unsafe {
                #entry([#(#private::place(&mut #slots),)* #private::place(&mut #result)].as_ptr());
                #result.assume_init()
            }
        },
    )
}

/// The compiler does not see what assembly refers to, and might drop or hide it. So all that is named again.
fn include(assembly: &str, Outcome { functions, variables, statics, .. }: &Outcome<'_>) -> TokenStream {
    let numbered = |stem, count| (0..count).map(|index| local(&format!("{stem}{index}"))).collect::<Vec<_>>();
    let (function_names, variable_names) =
        (numbered("function", functions.len()), numbered("VARIABLE", variables.len()));
    let statics = statics.iter().map(|path| {
        let names = path.split("::").map(|name| Ident::new_raw(name, Span::call_site()));
        quote!(crate #(::#names)*)
    });
    let paths = function_names.iter().chain(&variable_names).map(|name| quote!(#name)).chain(statics);
    quote! {
        #[allow(clashing_extern_declarations)]
        mod derivatives {
            #[cfg(target_arch = "x86_64")]
            ::core::arch::global_asm!(#assembly, options(raw, att_syntax));
            #[cfg(not(target_arch = "x86_64"))]
            ::core::arch::global_asm!(#assembly, options(raw));

            unsafe extern "C-unwind" {
                #(#[link_name = #functions] fn #function_names();)*
                #(#[link_name = #variables] static #variable_names: u8;)*
            }
            #(::core::arch::global_asm!("/* {} */", sym #paths);)*
        }
    }
}

/// The core counts parameters as LLVM sees them, from 1.
fn with_names(derivative: &Derivative, text: &str) -> String {
    let labels = derivative.parameters.iter().flat_map(|each| vec![&each.label; each.llvm_parameters()]);
    let named =
        |text: String, (label, number)| text.replace(&format!("argument {number} "), &format!("argument `{label}` "));
    labels.zip(1..).fold(text.to_owned(), named)
}

/// The first line that a message names within the function, or else the attribute.
fn place_of(message: &str, function: &TokenStream) -> Span {
    let places = message.lines().filter_map(|line| line.rsplit_once(" at ")?.1.rsplit_once(':'));
    let mut spans = places.filter_map(|(file, line)| first_token_at(function.clone(), file, line.parse().ok()?));
    spans.next().unwrap_or_else(Span::call_site)
}

fn first_token_at(tokens: TokenStream, file: &str, line: usize) -> Option<Span> {
    tokens.into_iter().find_map(|token| match token {
        TokenTree::Group(group) => first_token_at(group.stream(), file, line),
        _ => Some(token.span()).filter(|span| span.unwrap().line() == line && span.unwrap().file() == file),
    })
}
