//! From a checked rule to a constant whose handlers build the programs that `enzyme-ir` runs.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ItemFn;
use syn::ext::IdentExt;

use super::check::{Checked, Extent, Layout, Structure};
use super::expr::{Actual, Binary, Expr, Op, Part, Root, Statement, Unary};
use super::options::Options;
use super::signature::{Kind, Parameter, Signature};
use super::size::{Atom, Condition, Size};
use crate::common::{crate_path, doc_text, source_text};

/// Without `checked`, a stub that keeps one mistake from causing more.
pub(super) fn rule(
    function: &ItemFn,
    options: &Options,
    signature: &Signature,
    checked: Option<&Checked>,
) -> TokenStream {
    let (root, ItemFn { attrs, vis, .. }, name) = (crate_path(), function, &function.sig.ident);
    let pattern = match checked {
        Some(checked) => {
            let pattern = pattern(function, options, signature, checked);
            quote! {
                use #root::__private::blas as __blas;
                static __PATTERN: ::std::sync::LazyLock<__blas::Pattern> = ::std::sync::LazyLock::new(|| #pattern);
                &__PATTERN
            }
        }
        None => quote!(::core::unreachable!()),
    };
    let (doc, stub_lints) =
        (format!("\n\n```text\n{}\n```", text(function)), checked.is_none().then(|| quote!(#[allow(dead_code)])));
    quote! {
        #(#attrs)* #[doc = #doc] #stub_lints
        #[allow(non_upper_case_globals)]
        #vis const #name: #root::BlasPattern = #root::BlasPattern { pattern: || { #pattern } };
    }
}

/// The rule on one line, with the names of its parameters only.
fn text(function: &ItemFn) -> String {
    let name = |input: &syn::FnArg| {
        if let syn::FnArg::Typed(typed) = input { typed.pat.to_token_stream().to_string() } else { String::new() }
    };
    let (names, body) = (function.sig.inputs.iter().map(name).collect::<Vec<_>>(), &function.block.stmts);
    format!("{}({}) => {}", function.sig.ident.unraw(), names.join(", "), source_text(quote!(#(#body)*)))
}

fn variant(name: impl std::fmt::Display) -> syn::Ident {
    format_ident!("{name}")
}

fn optional(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or_else(|| quote!(::core::option::Option::None), |value| quote!(::core::option::Option::Some(#value)))
}

fn boxed(value: impl ToTokens) -> TokenStream {
    quote!(::std::boxed::Box::new(#value))
}

fn list(items: impl IntoIterator<Item = impl ToTokens>) -> TokenStream {
    let items = items.into_iter();
    quote!(::std::vec![#(#items),*])
}

fn pattern(function: &ItemFn, options: &Options, signature: &Signature, checked: &Checked) -> TokenStream {
    let (root, name, formula, doc) =
        (crate_path(), function.sig.ident.unraw().to_string(), text(function), doc_text(&function.attrs));
    let origin = quote_spanned!(function.sig.ident.span()=> ::core::concat!(::core::file!(), ":", ::core::line!()));
    let names = list(options.names.iter().map(|(letter, name)| {
        let field = variant(letter);
        quote!((__blas::Field::#field, #name))
    }));
    let family = |name: &str| {
        let family = variant(name);
        quote!(__blas::Family::#family)
    };
    let (families, library) =
        (list(options.families.iter().copied().map(family)), optional(options.library.map(family)));
    let parameters = list(signature.parameters.iter().enumerate().map(|(index, it)| {
        parameter(
            it,
            checked.extents[index].as_ref(),
            !it.kind.is_array() || !it.written || checked.updated.contains(&index),
        )
    }));
    let (returns, unless) = (variant(signature.returns), optional(checked.unless.as_ref()));
    let (forward, reverse, Options { row_major, overrides, .. }) =
        (list(&checked.forward), list(&checked.reverse), options);
    quote! {
        __blas::Pattern {
            info: {
                let mut __info = #root::rule::RuleInfo::new(#name);
                (__info.formula, __info.doc, __info.origin, __info.overrides) = (#formula, #doc, #origin, #overrides);
                __info
            },
            names: #names,
            families: #families,
            library: #library,
            row_major: #row_major,
            parameters: #parameters,
            returns: __blas::Returns::#returns,
            unless: #unless,
            forward: || #forward,
            reverse: || #reverse,
        }
    }
}

fn parameter(
    Parameter { name, kind, written, scratch, .. }: &Parameter,
    extent: Option<&Extent>,
    read: bool,
) -> TokenStream {
    let (name, word) = (name.unraw().to_string(), variant(kind.name()));
    let kind = match (kind, extent) {
        (Kind::Flag(_), _) => quote!(Flag(__blas::Flag::#word)),
        (Kind::Pivots, Some(Extent { rows, .. })) => quote!(Pivots(#rows)),
        (_, Some(Extent { rows, columns, op, layout, structure })) => {
            let (columns, op, strided) = (optional(columns.as_ref()), optional(*op), *kind != Kind::Array);
            quote!(Array(__blas::Extent { rows: #rows, columns: #columns, strided: #strided, op: #op, layout: #layout, structure: #structure }))
        }
        (_, None) => quote!(#word),
    };
    quote!(__blas::Parameter { name: #name, kind: __blas::Kind::#kind, written: #written, read: #read, scratch: #scratch })
}

/// Implements `ToTokens` for a type by the variant of its namesake in `enzyme-ir`.
macro_rules! expands {
    ($name:ident, |$value:ident| $variant:expr) => {
        impl ToTokens for $name {
            fn to_tokens(&self, tokens: &mut TokenStream) {
                let (name, $value) = (variant(stringify!($name)), self);
                let variant: TokenStream = $variant;
                tokens.extend(quote!(__blas::#name::#variant));
            }
        }
    };
}

fn debug(value: impl std::fmt::Debug) -> syn::Ident {
    variant(format_args!("{value:?}"))
}

expands!(Layout, |layout| match layout {
    Layout::Full => quote!(Full),
    Layout::Band(below, above) => quote!(Band(#below, #above)),
    Layout::Packed => quote!(Packed),
});

expands!(Structure, |structure| match structure {
    Structure::General => quote!(General),
    Structure::Triangular(uplo, diag) => {
        let diag = optional(*diag);
        quote!(Triangular(#uplo, #diag))
    }
    Structure::Mirrored(uplo, symmetry) => {
        let symmetry = debug(symmetry);
        quote!(Mirrored(#uplo, __blas::Symmetry::#symmetry))
    }
    Structure::Lower(uplo) => quote!(Lower(#uplo)),
    Structure::Part(part) => quote!(Part(#part)),
    Structure::Storage(kind, below, above) => quote!(Storage(#kind, #below, #above)),
});

expands!(Root, |root| match root {
    Root::Old(index) => quote!(Old(#index)),
    Root::New(index) => quote!(New(#index)),
    Root::Shadow(index) => quote!(Shadow(#index)),
    Root::Result => quote!(Result),
    Root::ResultShadow => quote!(ResultShadow),
    Root::Local(index) => quote!(Local(#index)),
});

expands!(Unary, |unary| match unary {
    Unary::Op(flag, _) => quote!(Op(#flag)),
    Unary::Mask(mask) => {
        let mask = debug(mask);
        quote!(Mask(__blas::Mask::#mask))
    }
    Unary::Mirror(symmetry) | Unary::Fold(symmetry) => {
        let (name, symmetry) =
            (variant(if matches!(unary, Unary::Fold(_)) { "Fold" } else { "Mirror" }), debug(symmetry));
        quote!(#name(__blas::Symmetry::#symmetry))
    }
    plain => debug(plain).into_token_stream(),
});

expands!(Binary, |binary| debug(binary).into_token_stream());

expands!(Condition, |condition| match condition {
    Condition::Is(flag, choice, _) => quote!(Is(#flag, #choice)),
    Condition::Less(a, b) => quote!(Less(#a, #b)),
    Condition::Equal(a, b) => quote!(Equal(#a, #b)),
    Condition::Same(a, b) => quote!(Same(#a, #b)),
    Condition::ResultIsZero => quote!(ResultIsZero),
    Condition::Not(a) => applied("Not", [boxed(a)]),
    Condition::And(a, b) => applied("And", [boxed(a), boxed(b)]),
    Condition::Or(a, b) => applied("Or", [boxed(a), boxed(b)]),
});

fn applied(name: &str, arguments: impl IntoIterator<Item = TokenStream>) -> TokenStream {
    let (name, arguments) = (variant(name), arguments.into_iter());
    quote!(#name(#(#arguments),*))
}

expands!(Size, |size| {
    let join = |name: &'static str| {
        move |a: TokenStream, b: TokenStream| applied(name, [a, b].map(|it| boxed(quote!(__blas::Size::#it))))
    };
    let atom = |atom: &Atom| match atom {
        Atom::Parameter(index, _) => quote!(Parameter(#index)),
        Atom::Increment(index, _) => quote!(Increment(#index)),
        Atom::Counter(depth, _) => quote!(Counter(#depth)),
        Atom::Min(a, b) => applied("Min", [boxed(a), boxed(b)]),
        Atom::Max(a, b) => applied("Max", [boxed(a), boxed(b)]),
        Atom::If(test, a, b) => applied("If", [boxed(test), boxed(a), boxed(b)]),
    };
    let term = |(atoms, &coefficient): (&Vec<Atom>, &i64)| {
        let constant = (coefficient != 1 || atoms.is_empty()).then(|| quote!(Constant(#coefficient)));
        constant.into_iter().chain(atoms.iter().map(atom)).reduce(join("Product"))
    };
    size.0.iter().filter_map(term).reduce(join("Sum")).unwrap_or_else(|| quote!(Constant(0)))
});

impl ToTokens for Expr {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match &self.op {
            Op::Zero => quote!(__blas::Expr::Zero),
            Op::Number(number) => {
                let number = Literal::f64_suffixed(*number);
                quote!(__blas::Expr::Number(#number))
            }
            Op::Place(root, Part::Whole) => quote!(__blas::Expr::Whole(#root)),
            Op::Place(root, Part::Block(sizes)) => {
                let sizes = sizes.iter();
                quote!(__blas::Expr::Block(#root, ::std::boxed::Box::new([#(#sizes),*])))
            }
            Op::Place(root, Part::Column(index)) => quote!(__blas::Expr::Column(#root, ::std::boxed::Box::new(#index))),
            Op::Unary(op, operand) => quote!(#operand.unary(#op)),
            Op::Binary(op, left, right) => quote!(#left.binary(#op, #right)),
        });
    }
}

expands!(Actual, |actual| match actual {
    Actual::Flag(index) => quote!(Flag(#index)),
    Actual::Choice(choices) => {
        let (flags, choices): (Vec<_>, Vec<_>) = choices.iter().map(|&(flag, choice)| (variant(flag), choice)).unzip();
        quote!(Choice(::std::vec![#((__blas::Flag::#flags, #choices)),*]))
    }
    Actual::Size(size) => quote!(Size(#size)),
    Actual::Value(value) if value.shape.is_scalar() => quote!(Scalar(#value)),
    Actual::Value(value) => quote!(Array(#value)),
    Actual::Ignored => quote!(Ignored),
});

expands!(Statement, |statement| match statement {
    Statement::Let { local, value, movable } => {
        let shape = list(value.shape.rows.iter().chain(&value.shape.columns));
        quote!(Let { local: #local, shape: #shape, value: #value, movable: #movable })
    }
    Statement::Assign(pairs) => applied("Assign", [list(pairs.iter().map(|(place, value)| quote!((#place, #value))))]),
    Statement::If(test, yes, no) => applied("If", [quote!(#test), list(yes), list(no)]),
    Statement::For { start, end, step, descending, body } => {
        let body = list(body);
        quote!(For { start: #start, end: #end, step: #step, descending: #descending, body: #body })
    }
    Statement::Call(callee, actuals) => applied("Call", [quote!(#callee), list(actuals)]),
});
