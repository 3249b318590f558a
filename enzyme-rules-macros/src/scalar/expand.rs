//! From checked rules to constants whose handlers call the formula builder of `enzyme-ir`.
//!
//! Locals begin with two underscores, since hygiene does not keep a user's constants out of patterns.

use std::collections::HashSet;

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Attribute, Ident, Visibility};

use super::check::{Callee, Checked, CheckedHelper, CheckedParameter, CheckedRule, Claims, Formula};
use super::graph::{Id, Kind, Mode, Op};
use super::parse::{Items, Name, Rule};
use super::signature::{Member, Reference};
use crate::common::{crate_path, doc_text};

pub(super) fn items(items: &Items, checked: &Checked) -> TokenStream {
    let root = crate_path();
    let expander = Expander { support: quote!(#root::__private::scalar), root };
    // A name that is declared twice has been reported; rustc need not do so again.
    let mut names = HashSet::new();
    let mut output = TokenStream::new();
    let mut members = Vec::new();
    for (rule, checked) in items.rules.iter().zip(&checked.rules).filter(|(rule, _)| names.insert(&rule.head.name)) {
        let (head, name) = (&rule.head, &rule.head.name);
        let definition = checked.as_ref().map(|checked| expander.definition(rule, checked));
        output.extend(expander.constant(&head.attributes, &head.visibility, name, &rule.text, definition));
        let conditions = head.attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
        members.push(quote!(#(#conditions)* #name));
    }
    for Name { visibility, name, .. } in items.broken.iter().filter(|broken| names.insert(&broken.name)) {
        output.extend(expander.constant(&[], visibility, name, "", None));
    }
    for helper in checked.helpers.iter().filter(|helper| names.insert(&helper.head.name)) {
        output.extend(expander.helper(helper));
    }
    let root = &expander.root;
    for Name { attributes, visibility, name } in items.groups.iter().filter(|group| names.insert(&group.name)) {
        let summary = doc_text(attributes).is_empty().then(|| quote!(#[doc = "A group of derivative rules."]));
        output.extend(quote! {
            #(#attributes)* #summary
            #[allow(non_upper_case_globals)]
            #visibility const #name: #root::Patterns = #root::Patterns { members: &[#(#members),*] };
        });
    }
    output
}

struct Expander {
    root: TokenStream,
    support: TokenStream,
}

impl Expander {
    fn constant(
        &self,
        attributes: &[Attribute],
        visibility: &Visibility,
        name: &Ident,
        text: &str,
        definition: Option<TokenStream>,
    ) -> TokenStream {
        let Expander { root, support } = self;
        let stub_lints = definition.is_none().then(|| quote!(#[allow(dead_code)]));
        let definition = definition.unwrap_or_else(|| quote!(#support::Definition::STUB));
        let doc = format!("\n\n```text\n{text}\n```");
        quote! {
            #(#attributes)* #[doc = #doc] #stub_lints
            #[allow(non_upper_case_globals)]
            #visibility const #name: #root::Pattern = #root::Pattern { definition: &#definition };
        }
    }

    fn definition(&self, rule: &Rule, checked: &CheckedRule) -> TokenStream {
        let support = &self.support;
        let (name, formula, doc) = (rule.head.name.unraw().to_string(), &rule.text, doc_text(&rule.head.attributes));
        let origin = quote_spanned!(rule.head.name.span()=> ::core::concat!(::core::file!(), ":", ::core::line!()));
        let (overrides, fallback) = (rule.options.overrides.is_present(), rule.options.fallback.is_present());
        let Claims { families, symbols } = Claims::of(rule);
        let (families, symbols) = (families.iter().map(|it| it.value()), symbols.iter().map(|it| it.value()));
        let text = &rule.head.text;
        let parameters = checked.parameters.iter().map(|parameter| self.parameter(parameter));
        let result = checked.result.iter().map(|&member| self.member(member));
        let [forward, reverse] = [Mode::Forward, Mode::Reverse].map(|mode| self.handler(checked, mode));
        quote! {
            #support::Definition {
                name: #name,
                formula: #formula,
                doc: #doc,
                origin: #origin,
                overrides: #overrides,
                fallback: #fallback,
                families: &[#(#families),*],
                symbols: &[#(#symbols),*],
                signature: #support::Signature {
                    text: #text,
                    parameters: &[#(#parameters),*],
                    result: &[#(#result),*],
                },
                forward: #forward,
                reverse: #reverse,
            }
        }
    }

    fn member(&self, Member { kind, bits }: Member) -> TokenStream {
        let (support, kind) = (&self.support, format_ident!("{}", format!("{kind:?}")));
        let bits = bits.map_or_else(|| quote!(None), |bits| quote!(Some(#bits)));
        quote!(#support::Member { kind: #support::Kind::#kind, bits: ::core::option::Option::#bits })
    }

    fn parameter(&self, parameter: &CheckedParameter) -> TokenStream {
        let (support, CheckedParameter { name, shape, is_read, varies, must_be_inactive }) = (&self.support, parameter);
        let passing = match shape.reference {
            Reference::None => quote!(Value),
            Reference::Shared => quote!(Read),
            Reference::Mutable if *is_read => quote!(Update),
            Reference::Mutable => quote!(Write),
        };
        let members = shape.members.iter().map(|&member| self.member(member));
        quote! {
            #support::Parameter {
                name: #name,
                passing: #support::Passing::#passing,
                members: &[#(#members),*],
                varies: #varies,
                must_be_inactive: #must_be_inactive,
            }
        }
    }

    fn handler(&self, rule: &CheckedRule, mode: Mode) -> TokenStream {
        let (results, method) = match mode {
            Mode::Forward => (&rule.forward, quote!(set_tangent)),
            Mode::Reverse => (&rule.reverse, quote!(accumulate)),
        };
        let conditions = rule.refusals.iter().filter_map(|&(condition, _)| condition);
        let steps = self.steps(&rule.formula, results.iter().map(|&(_, root)| root).chain(conditions), false);
        let refusals = rule.refusals.iter().map(|(condition, message)| match condition.map(local) {
            Some(condition) => quote!(__formula.refuse(#condition, #message);),
            None => quote!(let __always = __formula.truth(true); __formula.refuse(__always, #message);),
        });
        let (slots, roots) = (results.iter().map(|(slot, _)| slot), results.iter().map(|&(_, root)| local(root)));
        quote!(|__formula| { #steps #(#refusals)* #(__formula.#method(#slots, #roots);)* })
    }

    fn helper(&self, CheckedHelper { head, body }: &CheckedHelper) -> TokenStream {
        let (support, attributes, visibility, name) = (&self.support, &head.attributes, &head.visibility, &head.name);
        let parameters = (0..head.parameters.len()).map(|index| format_ident!("__argument{index}"));
        let body = match body {
            Some((formula, result)) => {
                let (steps, result) = (self.steps(formula, [*result], true), local(*result));
                quote!(#steps #result)
            }
            None => quote!(__formula.integer(0)),
        };
        let doc = format!("\n\nA helper for formulas: `{}`.", head.text);
        quote! {
            #(#attributes)* #[doc = #doc]
            #[allow(clippy::too_many_arguments, clippy::let_and_return)]
            #visibility fn #name(
                __formula: &mut #support::Formula #(, #parameters: #support::Term)*
            ) -> #support::Term {
                #body
            }
        }
    }

    /// One `let` for each node that the roots need.
    fn steps(&self, formula: &Formula, roots: impl IntoIterator<Item = Id>, in_helper: bool) -> TokenStream {
        let step = |id: Id| {
            let (name, value) = (local(id), self.step(formula, id, in_helper));
            quote!(let #name = #value;)
        };
        formula.graph.reachable(roots).into_iter().map(step).collect()
    }

    fn step(&self, formula: &Formula, id: Id, in_helper: bool) -> TokenStream {
        let (root, node) = (&self.root, &formula.graph[id]);
        let inputs: Vec<_> = node.inputs.iter().copied().map(local).collect();
        let method = match &node.op {
            Op::Integer(value) => return quote!(__formula.integer(#value)),
            Op::Number(digits) => return quote!(__formula.number(#digits)),
            Op::Truth(holds) => return quote!(__formula.truth(#holds)),
            Op::Input(index) if in_helper => {
                let argument = format_ident!("__argument{index}");
                let message = "a helper of another module is given a complex number; declare its parameter `Complex`";
                return match node.kind {
                    Kind::Complex => quote!(#argument),
                    _ => quote!(__formula.expect_real(#argument, #message)),
                };
            }
            Op::Input(slot) => return quote!(__formula.input(#slot)),
            Op::Output(slot) => return quote!(__formula.output(#slot)),
            Op::Given(Mode::Forward, slot) => return quote!(__formula.tangent(#slot)),
            Op::Given(Mode::Reverse, slot) => return quote!(__formula.seed(#slot)),
            Op::Active(slot) => return quote!(__formula.active(#slot)),
            Op::Spread => return quote!(#(#inputs)*),
            Op::Math(name) => return quote!(__formula.math(#name, &[#(#inputs),*])),
            Op::Compare(name) => {
                let name = format_ident!("{name}");
                return quote!(__formula.compare(#root::rule::Comparison::#name, #(#inputs),*));
            }
            Op::Call(index) => return self.call(&formula.callees[*index], &inputs),
            Op::Helper(index) => {
                let path = &formula.helpers[*index];
                let place = path.segments.last().map_or_else(Span::call_site, |last| last.ident.span());
                let builder = format_ident!("__formula");
                let call = quote_spanned!(place=> #path(#builder #(, #inputs)*));
                return match node.kind {
                    Kind::Complex => call,
                    _ => {
                        let message = "a helper gives a complex number for real arguments; pass it `complex(x, 0)`";
                        quote!({ let __result = #call; __formula.expect_real(__result, #message) })
                    }
                };
            }
            Op::Method(name) => name,
            Op::Add => "add",
            Op::Sub => "sub",
            Op::Neg => "neg",
            Op::Mul => "mul",
            Op::Div => "div",
            Op::Select => "select",
            Op::Re => "re",
            Op::Im => "im",
            Op::Complex => "complex",
            Op::Conj => "conj",
            Op::Ldexp => "ldexp",
            Op::LaneSum => "lane_sum",
        };
        let method = format_ident!("{method}");
        quote!(__formula.#method(#(#inputs),*))
    }

    fn call(&self, callee: &Callee, inputs: &[Ident]) -> TokenStream {
        let (support, Callee { name, is_family, is_self, is_math, parameters, result }) = (&self.support, callee);
        let method = if *is_math { quote!(complex_math) } else { quote!(call) };
        let parameters = parameters.iter().map(|&(member, by_reference)| {
            let member = self.member(member);
            quote!((#member, #by_reference))
        });
        let result = self.member(*result);
        quote! {
            __formula.#method(
                &#support::Callee {
                    name: #name,
                    is_family: #is_family,
                    is_self: #is_self,
                    parameters: &[#(#parameters),*],
                    result: #result,
                },
                &[#(#inputs),*],
            )
        }
    }
}

fn local(id: Id) -> Ident {
    format_ident!("__term{}", id.0)
}
