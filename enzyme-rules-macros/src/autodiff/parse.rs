//! Reads the attribute and the function's signature, and matches activities with parameters.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{FnArg, GenericParam, ItemFn, LitInt, Pat, ReceiverKind, ReturnType, Safety, Token, Type, parse_quote};

use crate::common::{Errors, did_you_mean};

/// As in the core.
const MAX_WIDTH: usize = 256;
/// A slice is two parameters in LLVM, the result is one more, and each has a bit in a word.
const MAX_PARAMETERS: usize = 31;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Forward,
    Reverse,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Activity {
    Const,
    /// Its derivative is passed or returned by value: `Active`, or `Dual` on a value.
    ByValue,
    /// It is a reference or pointer, with shadows of its own kind.
    Shadowed,
}

/// What the type of a parameter looks like.
pub(super) enum Passing {
    Value,
    Reference { target: Box<Type>, is_mutable: bool, is_slice: bool },
    Pointer { target: Box<Type> },
}

pub(super) struct Parameter {
    /// As the user wrote it, for messages.
    pub label: String,
    pub name: Ident,
    pub ty: Type,
    pub passing: Passing,
    pub activity: Activity,
    pub is_only: bool,
}

pub(super) struct Output {
    pub ty: Type,
    pub is_active: bool,
    /// Whether the function's own result is returned too.
    pub is_wanted: bool,
}

pub(super) struct Derivative {
    pub mode: Mode,
    pub name: Ident,
    pub width: usize,
    pub function: ItemFn,
    /// Whether the function is seen to be in an `impl` block.
    pub is_associated: bool,
    pub parameters: Vec<Parameter>,
    pub output: Option<Output>,
}

impl Mode {
    fn activities(self) -> &'static [&'static str] {
        match self {
            Mode::Forward => &["Const", "Dual", "DualOnly"],
            Mode::Reverse => &["Const", "Active", "ActiveOnly", "Duplicated", "DuplicatedOnly"],
        }
    }

    pub(super) fn name(self) -> &'static str {
        if self == Mode::Forward { "forward" } else { "reverse" }
    }
}

impl Derivative {
    /// Nothing can check the shadow of a raw pointer.
    pub fn is_unsafe(&self) -> bool {
        let is_unchecked =
            |each: &Parameter| each.activity == Activity::Shadowed && matches!(each.passing, Passing::Pointer { .. });
        matches!(self.function.sig.safety, Safety::Unsafe(_)) || self.parameters.iter().any(is_unchecked)
    }

    /// The path of the function or of a sibling.
    pub fn path(&self, name: &Ident) -> TokenStream {
        if self.is_associated { quote!(Self::#name) } else { quote!(#name) }
    }
}

pub(super) fn parse(mode: Mode, options: TokenStream, item: TokenStream, errors: &mut Errors) -> Option<Derivative> {
    let Ok(function) = syn::parse2::<ItemFn>(item.clone()) else {
        errors.push(syn::Error::new(Span::call_site(), "only a function with a body can be differentiated"));
        return None;
    };
    let (name, width, activities) = errors.take(read_options.parse2(options))?;
    check_signature(&function, errors);
    for activity in activities.iter().filter(|activity| !mode.activities().iter().any(|known| activity == known)) {
        let (known, hint) = (mode.activities().join("`, `"), did_you_mean(&activity.to_string(), mode.activities()));
        errors.at(activity, format!("the activities of {} mode are `{known}`{hint}", mode.name()));
    }
    let result = match &function.sig.output {
        ReturnType::Type(_, ty) if !matches!(bare(ty), Type::Tuple(unit) if unit.elems.is_empty()) => Some(ty),
        _ => None,
    };
    let (count, given) = (function.sig.inputs.len(), activities.len());
    if given != count + usize::from(result.is_some()) {
        let (needed, also) = if result.is_some() { (count + 1, " and one for its result") } else { (count, "") };
        let function = &function.sig.ident;
        errors.at(
            &name,
            format!("`{function}` needs {needed} activities, one for each parameter{also}, but has {given}"),
        );
    }
    if !errors.is_empty() {
        return None;
    }
    let inputs = function.sig.inputs.iter().zip(&activities).enumerate();
    let parameters: Vec<_> =
        inputs.map(|(index, (input, activity))| parameter(index, input, activity, errors)).collect();
    let output = result.map(|ty| output(ty, &activities[count], errors));
    if errors.is_empty() && parameters.iter().all(|each| each.activity == Activity::Const) {
        errors.at(&name, "no parameter has a derivative, since all are `Const`");
    }
    let is_associated = function.sig.receiver().is_some() || mentions(function.sig.to_token_stream(), "Self");
    errors.is_empty().then_some(Derivative { mode, name, width, function, is_associated, parameters, output })
}

fn read_options(input: ParseStream<'_>) -> syn::Result<(Ident, usize, Vec<Ident>)> {
    let name = input.parse().map_err(|error| syn::Error::new(error.span(), "the derivative's name comes first"))?;
    let mut width = 1;
    if !input.is_empty() {
        input.parse::<Token![,]>()?;
    }
    if let Some(literal) = input.parse::<Option<LitInt>>()? {
        let given = literal.base10_parse().ok().filter(|width| (1..=MAX_WIDTH).contains(width));
        width = given.ok_or_else(|| syn::Error::new(literal.span(), format!("a width is from 1 to {MAX_WIDTH}")))?;
        input.parse::<Token![,]>()?;
    }
    Ok((name, width, Punctuated::<Ident, Token![,]>::parse_terminated(input)?.into_iter().collect()))
}

fn check_signature(function: &ItemFn, errors: &mut Errors) {
    const GENERIC: &str = "a generic function has no one derivative; mark a function that calls it with fixed types";
    let signature = &function.sig;
    if let Some(generic) = signature.generics.params.iter().find(|each| !matches!(each, GenericParam::Lifetime(_))) {
        errors.at(generic, GENERIC);
    }
    for input in signature.inputs.iter().filter(|input| mentions(input.to_token_stream(), "impl")) {
        errors.at(input, GENERIC);
    }
    if mentions(signature.output.to_token_stream(), "impl") {
        errors.at(&signature.output, "the result of a differentiated function needs a type with a name");
    }
    if let Some(keyword) = &signature.asyncness {
        errors.at(keyword, "an `async` function cannot be differentiated");
    }
    if signature.inputs.len() > MAX_PARAMETERS {
        errors.at(&signature.ident, format!("at most {MAX_PARAMETERS} parameters are supported; put some in a struct"));
    }
}

fn mentions(tokens: TokenStream, word: &str) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => ident == word,
        TokenTree::Group(group) => mentions(group.stream(), word),
        _ => false,
    })
}

/// Without the brackets that a `macro_rules!` or the user has put around it.
fn bare(ty: &Type) -> &Type {
    match ty {
        Type::Group(inner) => bare(&inner.elem),
        Type::Paren(inner) => bare(&inner.elem),
        _ => ty,
    }
}

fn parameter(index: usize, input: &FnArg, written: &Ident, errors: &mut Errors) -> Parameter {
    let (name, ty) = match input {
        FnArg::Receiver(receiver) => {
            let ty = match &receiver.kind {
                ReceiverKind::Reference(_, lifetime, mutability) => parse_quote!(&#lifetime #mutability Self),
                ReceiverKind::Typed(_, ty) => (**ty).clone(),
                _ => parse_quote!(Self),
            };
            (Ident::from(receiver.self_token), ty)
        }
        FnArg::Typed(typed) => {
            let mut name = match &*typed.pat {
                Pat::Ident(pattern) => pattern.ident.clone(),
                _ => Ident::new(&format!("argument_{}", index + 1), Span::call_site()),
            };
            // A parameter may have the name of the function, which the derivative must still find.
            name.set_span(name.span().resolved_at(Span::mixed_site()));
            (name, (*typed.ty).clone())
        }
    };
    let passing = match bare(&ty) {
        Type::Reference(reference) => Passing::Reference {
            target: reference.elem.clone(),
            is_mutable: reference.mutability.is_some(),
            is_slice: matches!(bare(&reference.elem), Type::Slice(_)),
        },
        Type::Ptr(pointer) => Passing::Pointer { target: pointer.elem.clone() },
        _ => Passing::Value,
    };
    let (word, label) = (written.to_string(), name.to_string().trim_start_matches("r#").to_owned());
    let activity = match (word.trim_end_matches("Only"), &passing) {
        ("Const", _) => Activity::Const,
        ("Duplicated", Passing::Value) => {
            errors.at(
                written,
                format!(
                    "`{label}` is passed by value: make it `Active`, or take it by reference, with the `&` written out"
                ),
            );
            Activity::Const
        }
        ("Active", Passing::Reference { .. } | Passing::Pointer { .. }) => {
            errors.at(written, format!("`{label}` is not passed by value, so it must be `Duplicated`"));
            Activity::Const
        }
        (_, Passing::Value) => Activity::ByValue,
        _ => Activity::Shadowed,
    };
    Parameter { label, name, ty, passing, activity, is_only: word.ends_with("Only") }
}

fn output(ty: &Type, written: &Ident, errors: &mut Errors) -> Output {
    let word = written.to_string();
    if word.starts_with("Duplicated") {
        errors.at(written, "in reverse mode a result is `Active`, `ActiveOnly` or `Const`");
    }
    Output { ty: ty.clone(), is_active: word != "Const", is_wanted: !word.ends_with("Only") }
}
