//! What the two compilations share: a derivative's signature, its checks, and the digest of its types.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use syn::{FnArg, Type};

use super::parse::{Activity, Derivative, Mode, Parameter, Passing};
use super::{differentiable, private};

/// A variable that the user's code cannot name.
pub(super) fn local(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

impl Derivative {
    /// The parameters that follow this one.
    pub fn shadows(&self, parameter: &Parameter) -> Vec<Ident> {
        let is_returned = parameter.activity == Activity::ByValue && self.mode == Mode::Reverse;
        let count = if parameter.activity == Activity::Const || is_returned { 0 } else { self.width };
        let lane = |lane: usize| if self.width == 1 { String::new() } else { format!("_{lane}") };
        let taken = |name: &String| self.parameters.iter().any(|other| other.label == *name);
        let free =
            |name: String| std::iter::successors(Some(name), |name| Some(format!("{name}_"))).find(|it| !taken(it));
        let names = (0..count).filter_map(|index| free(format!("{}_shadow{}", parameter.label, lane(index))));
        names.map(|name| local(&name)).collect()
    }

    /// The last parameter, if the result is active in reverse mode.
    pub fn seed(&self) -> Option<(Ident, TokenStream)> {
        let output = self.output.as_ref().filter(|output| output.is_active && self.mode == Mode::Reverse)?;
        Some((local("result_seed"), self.per_lane(&output.ty)))
    }

    fn per_lane(&self, ty: &Type) -> TokenStream {
        let width = self.width;
        if width == 1 { quote!(#ty) } else { quote!([#ty; #width]) }
    }

    /// All parameters of the derivative, with their types.
    pub fn inputs(&self) -> Vec<(Ident, TokenStream)> {
        let mut inputs = Vec::new();
        for parameter in &self.parameters {
            let ty = &parameter.ty;
            let shadow = match (&parameter.passing, self.mode) {
                (Passing::Reference { target, .. }, Mode::Reverse) => quote!(&mut #target),
                (Passing::Pointer { target }, Mode::Reverse) => quote!(*mut #target),
                _ => quote!(#ty),
            };
            inputs.push((parameter.name.clone(), quote!(#ty)));
            inputs.extend(self.shadows(parameter).into_iter().map(|name| (name, shadow.clone())));
        }
        inputs.extend(self.seed());
        inputs
    }

    fn result_type(&self) -> Option<TokenStream> {
        let primal = self.output.iter().filter(|output| output.is_wanted).map(|output| &output.ty);
        let mut members: Vec<_> = primal.map(|ty| quote!(#ty)).collect();
        match (self.mode, self.output.as_ref().filter(|output| output.is_active)) {
            (Mode::Forward, Some(output)) if self.width > 1 => {
                let (ty, count) = (&output.ty, members.len() + self.width);
                return Some(quote!([#ty; #count]));
            }
            (Mode::Forward, output) => members.extend(output.map(|output| self.per_lane(&output.ty))),
            (Mode::Reverse, _) => {
                let active = self.parameters.iter().filter(|each| each.activity == Activity::ByValue);
                members.extend(active.map(|each| self.per_lane(&each.ty)));
            }
        }
        (!members.is_empty()).then(|| tuple(&members))
    }

    /// The whole function, which checks its arguments and then runs `body`.
    pub fn with_body(&self, is_outer: bool, body: TokenStream) -> TokenStream {
        let (name, visibility, signature) = (&self.name, &self.function.vis, &self.function.sig);
        let (generics, bounds) = (&signature.generics, &signature.generics.where_clause);
        let mut inputs: Vec<_> = self.inputs().into_iter().map(|(name, ty)| quote!(#name: #ty)).collect();
        if let Some(FnArg::Receiver(receiver)) = signature.inputs.first() {
            let (token, ty) = (&receiver.self_token, &self.parameters[0].ty);
            inputs[0] = quote!(#token: #ty);
        }
        let result = self.result_type().map(|ty| quote!(-> #ty));
        let mut doc = format!("The derivative of `{}`, in {} mode.", signature.ident, self.mode.name());
        if self.is_unsafe() {
            doc += "\n\n# Safety\nAs for that function, and each shadow must be valid wherever its pointer is.";
        }
        let (safety, checks) = (self.is_unsafe().then(|| quote!(unsafe)), self.checks(is_outer));
        // The derivative runs the same instructions, so the same callers need `unsafe`.
        let features = self.function.attrs.iter().filter(|attribute| attribute.path().is_ident("target_feature"));
        quote! {
            #[doc = #doc]
            #(#features)*
            #[track_caller]
            #[allow(non_snake_case, clippy::all, clippy::pedantic)]
            #visibility #safety fn #name #generics(#(#inputs),*) #result #bounds {
                #checks
                #body
            }
        }
    }

    /// A derivative that is itself differentiated must not grow a shadow, which may be its caller's argument.
    fn checks(&self, is_outer: bool) -> TokenStream {
        let mut checks = TokenStream::new();
        let private = private();
        let flat = |ty: &Type| quote!(#private::is_flat::<#ty>(););
        for parameter in &self.parameters {
            let (name, label) = (&parameter.name, &parameter.label);
            match (&parameter.passing, parameter.activity) {
                (_, Activity::ByValue) => checks.extend(flat(&parameter.ty)),
                (Passing::Reference { target, is_mutable, is_slice }, Activity::Shadowed) => {
                    checks.extend((!is_slice).then(|| quote!(#private::is_thin::<#target>();)));
                    let (shadows, differentiable) = (self.shadows(parameter), differentiable());
                    checks.extend(quote!(#(#private::check_shadow::<#target>(#label, &*#name, &*#shadows);)*));
                    let room =
                        quote!(#(<#target as #differentiable>::make_room::<#is_outer>(&*#name, &mut *#shadows);)*);
                    checks.extend(is_mutable.then_some(room));
                    let (lent, is_written) = (local("lent"), *is_mutable || self.mode == Mode::Reverse);
                    let guards =
                        quote!(#(let #lent = #private::lend::<#target>(#shadows); let #shadows = &mut *#lent.0;)*);
                    checks.extend((is_outer && is_written).then_some(guards));
                }
                _ => {}
            }
        }
        checks.extend(self.output.iter().filter(|output| output.is_active).map(|output| flat(&output.ty)));
        checks
    }

    /// A constant that differs if the two compilations lay the arguments or the result out differently.
    pub fn layout(&self) -> TokenStream {
        let (private, differentiable) = (private(), differentiable());
        let deep = |ty: &Type| quote!(<#ty as #differentiable>::LAYOUT);
        let outline = |ty: &Type| quote!(#private::Outline::<#ty>::LAYOUT);
        let of_parameter = |parameter: &Parameter| match (&parameter.passing, parameter.activity) {
            (Passing::Reference { target, .. }, Activity::Shadowed) => deep(target),
            (Passing::Reference { target, .. } | Passing::Pointer { target }, _) => match &**target {
                Type::Slice(slice) => outline(&slice.elem),
                other => outline(other),
            },
            (Passing::Value, Activity::Const) => outline(&parameter.ty),
            (Passing::Value, _) => deep(&parameter.ty),
        };
        let result =
            self.output.iter().map(|output| if output.is_active { deep(&output.ty) } else { outline(&output.ty) });
        let words = self.parameters.iter().map(of_parameter).chain(result);
        quote!({
            #[allow(unused_imports)]
            use #private::Unsized as _;
            #private::digest(&[#(#words),*])
        })
    }

    /// The sibling through which the outer compilation calls the inner one's derivative.
    pub fn entry_name(&self) -> Ident {
        format_ident!("enzyme_rules_entry_{}", self.name)
    }
}

/// A single member stands bare.
pub(super) fn tuple(members: &[TokenStream]) -> TokenStream {
    if let [only] = members { only.clone() } else { quote!((#(#members),*)) }
}
