//! From tokens to items. Formulas are parsed as Rust expressions; `check` gives them their meaning.

use darling::FromMeta;
use darling::ast::NestedMeta;
use darling::util::Flag;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Block, Expr, Ident, LitStr, Stmt, Token, Type, Visibility, braced, parenthesized, parse_quote};

use crate::common::{Errors, check_nesting, did_you_mean, source_text};

/// The keys of `#[call_pattern(..)]` and `#[pattern(..)]`.
#[derive(Default, FromMeta)]
#[darling(default)]
pub(super) struct Options {
    pub symbol: Option<LitStr>,
    pub instruction: Flag,
    #[darling(with = strings)]
    pub aliases: Vec<LitStr>,
    #[darling(with = strings)]
    pub families: Vec<LitStr>,
    pub overrides: Flag,
    pub fallback: Flag,
}

fn strings(meta: &syn::Meta) -> darling::Result<Vec<LitStr>> {
    let message = "expected a list of strings, such as `[\"one\", \"two\"]`";
    Vec::from_meta(meta).map_err(|_| syn::Error::new_spanned(meta, message).into())
}

pub(super) struct Parameter {
    /// `#[zero]` or `#[inactive]`.
    pub marker: Option<Ident>,
    pub name: Ident,
    pub ty: Option<Type>,
}

/// A rule, a helper or an external function, up to its body.
pub(super) struct Head {
    pub attributes: Vec<Attribute>,
    pub visibility: Visibility,
    pub name: Ident,
    pub parameters: Vec<Parameter>,
    pub result: Option<Type>,
    pub text: String,
}

pub(super) struct Rule {
    pub head: Head,
    pub options: Options,
    pub body: Expr,
    /// What the rule's own block declares.
    pub functions: Vec<Function>,
    pub text: String,
}

/// A helper or, if it has no body, an external function.
pub(super) struct Function {
    pub head: Head,
    pub body: Option<Expr>,
}

/// The name of a group, or of an item that could not be parsed.
pub(super) struct Name {
    pub attributes: Vec<Attribute>,
    pub visibility: Visibility,
    pub name: Ident,
}

#[derive(Default)]
pub(super) struct Items {
    pub rules: Vec<Rule>,
    pub functions: Vec<Function>,
    pub groups: Vec<Name>,
    pub broken: Vec<Name>,
}

/// The input of `patterns!`. Each item is parsed alone, so that a mistake in one hides none in the others.
pub(super) fn items(input: TokenStream, errors: &mut Errors) -> Items {
    let mut items = Items::default();
    for tokens in split_items(input) {
        let parsed = check_nesting(&tokens)
            .and_then(|()| (|input: ParseStream| item(input, &mut items, errors)).parse2(tokens.clone()));
        if errors.take(parsed).is_none() {
            items.note_broken(tokens);
        }
    }
    items
}

/// The input of `#[call_pattern]`.
pub(super) fn function(options: TokenStream, tokens: TokenStream, errors: &mut Errors) -> Items {
    let mut items = Items::default();
    let options = parse_options(options, errors);
    let parser = |input: ParseStream| {
        let (attributes, visibility) = (input.call(Attribute::parse_outer)?, input.parse()?);
        if input.parse::<Option<Token![fn]>>()?.is_none() {
            return Err(input.error("`#[call_pattern]` goes on a plain `fn`"));
        }
        let mut head = head(input, attributes, visibility, errors)?;
        head.result.get_or_insert_with(|| parse_quote!(()));
        let body = block(input)?;
        Ok(rule(head, options, body, errors))
    };
    let parsed = check_nesting(&tokens).and_then(|()| parser.parse2(tokens.clone()));
    match errors.take(parsed) {
        Some(rule) => items.rules.push(rule),
        None => items.note_broken(tokens),
    }
    items
}

impl Items {
    fn note_broken(&mut self, tokens: TokenStream) {
        let tokens = Vec::from_iter(tokens);
        let name = tokens.windows(2).find_map(|pair| match pair {
            [TokenTree::Ident(name), next] if is_group(next, Delimiter::Parenthesis) || is_punct(next, '<') => {
                syn::parse2::<Ident>(name.to_token_stream()).ok()
            }
            _ => None,
        });
        // Tokens left over in a bracket are reported after the item has been taken.
        let is_taken = |name: &Ident| self.rules.iter().any(|rule| rule.head.name == *name);
        if let Some(name) = name.filter(|name| !is_taken(name)) {
            self.broken.push(Name { attributes: Vec::new(), visibility: parse_quote!(pub), name });
        }
    }
}

fn is_group(token: &TokenTree, delimiter: Delimiter) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == delimiter)
}

fn is_punct(token: &TokenTree, character: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == character)
}

/// An item ends at a semicolon, or with the block of a `fn`, of an `extern` or right after `=>`.
fn split_items(input: TokenStream) -> Vec<TokenStream> {
    let mut items = Vec::new();
    let mut current: Vec<TokenTree> = Vec::new();
    let mut tokens = input.into_iter().peekable();
    while let Some(token) = tokens.next() {
        let ends_item = || {
            let is_keyword = |token: &_| matches!(token, TokenTree::Ident(word) if word == "fn" || word == "extern");
            matches!(&current[..], [.., first, second] if is_punct(first, '=') && is_punct(second, '>'))
                || current.iter().any(is_keyword)
        };
        let continues = matches!(tokens.peek(), Some(TokenTree::Punct(next)) if next.as_char() != '#');
        let is_end = is_punct(&token, ';') || is_group(&token, Delimiter::Brace) && !continues && ends_item();
        current.push(token);
        if is_end || tokens.peek().is_none() {
            items.push(current.drain(..).collect());
        }
    }
    items
}

fn item(input: ParseStream, items: &mut Items, errors: &mut Errors) -> syn::Result<()> {
    let (mut attributes, visibility) = (input.call(Attribute::parse_outer)?, input.parse()?);
    if input.peek(Token![fn]) || input.peek(Token![extern]) || input.peek(Token![unsafe]) {
        items.functions.extend(functions(input, attributes, visibility, errors)?);
    } else if input.peek2(Ident) && input.cursor().ident().is_some_and(|(word, _)| word == "group") {
        input.parse::<Ident>()?;
        items.groups.push(Name { attributes, visibility, name: input.parse()? });
    } else {
        let lists = attributes.extract_if(.., |attribute| attribute.path().is_ident("pattern"));
        let lists: Vec<_> =
            lists.filter_map(|list| Some(errors.take(list.meta.require_list())?.tokens.clone())).collect();
        let options = parse_options(quote!(#(#lists),*), errors);
        let head = head(input, attributes, visibility, errors)?;
        if input.parse::<Option<Token![=>]>>()?.is_none() {
            return Err(input.error("expected `=>` and the differential, as in `sin(x) => cos(x) * d(x);`"));
        }
        let body = input.parse()?;
        if !input.is_empty() && !input.peek(Token![;]) {
            return Err(input.error("expected an operator, or `;` to end the rule"));
        }
        items.rules.push(rule(head, options, body, errors));
    }
    input.parse::<Option<Token![;]>>().map(drop)
}

fn parse_options(tokens: TokenStream, errors: &mut Errors) -> Options {
    let list = errors.take(check_nesting(&tokens).and_then(|()| NestedMeta::parse_meta_list(tokens)));
    list.and_then(|list| errors.take(Options::from_list(&list))).unwrap_or_default()
}

fn rule(head: Head, options: Options, mut body: Expr, errors: &mut Errors) -> Rule {
    let text = format!("{} => {}", head.text, source_text(body.to_token_stream()));
    let mut declared = Vec::new();
    if let Expr::Block(block) = &mut body {
        for item in block.block.stmts.extract_if(.., |statement| matches!(statement, Stmt::Item(_))) {
            let parser = |input: ParseStream| {
                let (attributes, _): (_, Visibility) = (input.call(Attribute::parse_outer)?, input.parse()?);
                functions(input, attributes, Visibility::Inherited, errors)
            };
            let parsed = parser.parse2(item.into_token_stream());
            declared.extend(errors.take(parsed).into_iter().flatten());
        }
    }
    Rule { head, options, body, functions: declared, text }
}

/// A helper, or an `extern` block.
fn functions(
    input: ParseStream,
    attributes: Vec<Attribute>,
    visibility: Visibility,
    errors: &mut Errors,
) -> syn::Result<Vec<Function>> {
    if input.parse::<Option<Token![fn]>>()?.is_some() {
        return Ok(vec![Function { head: head(input, attributes, visibility, errors)?, body: Some(block(input)?) }]);
    }
    input.parse::<Option<Token![unsafe]>>()?;
    if input.parse::<Option<Token![extern]>>()?.is_none() {
        return Err(input.error("a rule can declare only helpers (`fn`) and external functions (`extern { .. }`)"));
    }
    if let Some(abi) = input.parse::<Option<LitStr>>()?.filter(|abi| abi.value() != "C") {
        errors.at(abi, "a rule can call only functions with the C calling convention");
    }
    let declarations;
    braced!(declarations in input);
    let mut functions = Vec::new();
    while !declarations.is_empty() {
        let attributes = declarations.call(Attribute::parse_outer)?;
        declarations.parse::<Token![fn]>()?;
        functions.push(Function { head: head(&declarations, attributes, Visibility::Inherited, errors)?, body: None });
        declarations.parse::<Token![;]>()?;
    }
    Ok(functions)
}

fn block(input: ParseStream) -> syn::Result<Expr> {
    Ok(Expr::Block(syn::ExprBlock { attrs: Vec::new(), label: None, block: input.parse::<Block>()? }))
}

fn head(
    input: ParseStream,
    attributes: Vec<Attribute>,
    visibility: Visibility,
    errors: &mut Errors,
) -> syn::Result<Head> {
    let name: Ident = input.parse()?;
    if input.peek(Token![<]) {
        return Err(input.error("a rule needs no type parameters: `Real` already stands for every precision"));
    }
    let list;
    parenthesized!(list in input);
    let mut text = format!("{}({})", name.unraw(), source_text(list.fork().parse()?));
    let mut parameters = Vec::new();
    while !list.is_empty() {
        parameters.push(parameter(&list, errors)?);
        if !list.is_empty() {
            list.parse::<Token![,]>()?;
        }
    }
    let result: Option<Type> = input.parse::<Option<Token![->]>>()?.map(|_| input.parse()).transpose()?;
    if let Some(result) = &result {
        text = format!("{text} -> {}", source_text(result.to_token_stream()));
    }
    Ok(Head { attributes, visibility, name, parameters, result, text })
}

fn parameter(input: ParseStream, errors: &mut Errors) -> syn::Result<Parameter> {
    const MARKERS: [&str; 2] = ["zero", "inactive"];
    let mut marker = None;
    for attribute in input.call(Attribute::parse_outer)? {
        let name = attribute.path().get_ident().map_or_else(String::new, Ident::to_string);
        if !MARKERS.contains(&name.as_str()) || attribute.meta.require_path_only().is_err() {
            let hint = did_you_mean(&name, MARKERS);
            errors.at(&attribute, format!("a parameter can be marked only `#[zero]` or `#[inactive]`{hint}"));
        } else if marker.is_some() {
            errors.at(&attribute, "a parameter takes only one of `#[zero]` and `#[inactive]`");
        }
        // Even a misspelt marker shows that the differential is left out on purpose.
        marker = attribute.path().get_ident().cloned();
    }
    let name = input.parse()?;
    let ty = input.parse::<Option<Token![:]>>()?.map(|_| input.parse()).transpose()?;
    Ok(Parameter { marker, name, ty })
}
