//! `#[derive(Differentiable)]`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Data, DeriveInput, Fields, parse_quote};

use super::{differentiable, private};

pub(crate) fn derive(item: TokenStream) -> TokenStream {
    syn::parse2(item).and_then(expand).unwrap_or_else(syn::Error::into_compile_error)
}

fn expand(mut item: DeriveInput) -> syn::Result<TokenStream> {
    let (private, differentiable) = (private(), differentiable());
    let (fields, is_struct) = match &item.data {
        Data::Struct(data) => (&data.fields, true),
        Data::Enum(data) if data.variants.iter().all(|variant| variant.fields.is_empty()) => (&Fields::Unit, false),
        _ => {
            return Err(syn::Error::new_spanned(
                &item.ident,
                "only a struct, or an enum without fields, can have a shadow",
            ));
        }
    };
    let (members, types): (Vec<_>, Vec<_>) =
        (fields.members().collect(), fields.iter().map(|field| &field.ty).collect());
    let steps = members.iter().map(|member| format!(".{}", member.to_token_stream()));

    let is_generic = item.generics.type_params().next().is_some();
    let mut flat_generics = item.generics.clone();
    for ty in &types {
        item.generics
            .make_where_clause()
            .predicates
            .extend(is_generic.then(|| -> syn::WherePredicate { parse_quote!(#ty: #differentiable) }));
        // Under a binder, a bound that does not hold is no error.
        flat_generics.make_where_clause().predicates.push(parse_quote!(for<'__flat> #ty: #private::Flat));
    }
    let (name, (parameters, arguments, bounds)) = (&item.ident, item.generics.split_for_impl());
    let flat_bounds = &flat_generics.where_clause;
    // Zero need not be one of an enum's values.
    let flat = is_struct.then(|| quote!(unsafe impl #parameters #private::Flat for #name #arguments #flat_bounds {}));
    let tag = (!is_struct).then(|| quote!(__H::holds(self, 0);));
    Ok(quote! {
        #[automatically_derived]
        unsafe impl #parameters #differentiable for #name #arguments #bounds {
            const LAYOUT: u64 = #private::digest(&[
                #private::Outline::<Self>::LAYOUT,
                #(::core::mem::offset_of!(Self, #members) as u64, <#types as #differentiable>::LAYOUT),*
            ]);
            const HAS_POINTERS: bool = false #(|| <#types as #differentiable>::HAS_POINTERS)*;

            #[inline]
            fn compare(&self, __shadow: &Self) -> ::core::result::Result<(), #private::Mismatch> {
                #(<#types as #differentiable>::compare(&self.#members, &__shadow.#members)
                    .map_err(|__mismatch| __mismatch.within(#steps))?;)*
                ::core::result::Result::Ok(())
            }

            #[inline]
            fn make_room<const __MAY_GROW: bool>(&self, __shadow: &mut Self) {
                #(<#types as #differentiable>::make_room::<__MAY_GROW>(&self.#members, &mut __shadow.#members);)*
            }

            #[inline]
            fn visit<__V: #private::Visitor>(&mut self, __visitor: &mut __V) {
                #(<#types as #differentiable>::visit(&mut self.#members, __visitor);)*
            }

            #[inline(always)]
            fn describe<__H: #private::Hints>(&self) {
                #(<#types as #differentiable>::describe::<__H>(&self.#members);)*
                #tag
            }
        }

        #flat
    })
}
