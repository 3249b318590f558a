//! A derivative as the inner compilation sees it: a request, and an entry for the outer compilation to call.
//!
//! The request is for a closure whose parameters are all references, since only their form in LLVM is
//! known here: a pointer, and for a slice a length too. Values and the result get a slot each.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::parse::{Activity, Derivative, Mode, Parameter, Passing};
use super::signature::{local, tuple};
use super::{differentiable, private};

/// The parts of the body, which grow parameter by parameter.
#[derive(Default)]
struct Request {
    slots: TokenStream,
    /// The closure's parameters and their types, its first statements, and the arguments of its call.
    names: Vec<Ident>,
    types: Vec<TokenStream>,
    hints: TokenStream,
    forwarded: Vec<TokenStream>,
    /// The markers, values and shadows.
    words: Vec<TokenStream>,
    /// The bits of the parameters whose pointers must stay as they are.
    fixed: Vec<TokenStream>,
    /// What gives the shadows back their lengths.
    restorations: TokenStream,
    adjoints: Vec<TokenStream>,
}

pub(super) fn expand(derivative: &Derivative, id: u64, symbol: &str) -> TokenStream {
    let (private, mut request) = (private(), Request::default());
    let places = derivative
        .parameters
        .iter()
        .scan(0, |next, parameter| Some(std::mem::replace(next, *next + parameter.llvm_parameters())));
    for (parameter, place) in derivative.parameters.iter().zip(places) {
        request.add(derivative, parameter, place);
    }
    let (primal, forwarded) = (derivative.path(&derivative.function.sig.ident), &request.forwarded);
    let (call, results) = request.add_result(derivative, quote!(#primal(#(#forwarded),*)));

    let Request { slots, names, types, hints, words, fixed, restorations, .. } = request;
    let (subject, layout, width) = (local("subject"), derivative.layout(), derivative.width);
    let kind = if derivative.mode == Mode::Forward { quote!(__enzyme_fwddiff) } else { quote!(__enzyme_autodiff) };
    let function = derivative.with_body(
        false,
        quote! {
            let #subject: fn(#(#types),*) = |#(#names),*| unsafe {
                #hints
                #call
            };
            unsafe {
                #slots
                #private::enzyme_rules_announce(#id, #subject as *const (), const #layout, const { 0 #(| #fixed)* });
                #private::#kind(#subject as *const (), &raw const #private::enzyme_width, #width, #(#words),*);
                #restorations
                #results
            }
        },
    );

    let (entry, path, count) = (derivative.entry_name(), derivative.path(&derivative.name), derivative.inputs().len());
    let (places, indices) = (local("places"), 0..count);
    quote! {
        #function

        #[unsafe(export_name = #symbol)]
        unsafe extern "C-unwind" fn #entry(#places: *const *mut ()) {
            unsafe { #private::put(#places, #count, #path(#(#private::take(#places, #indices)),*)) }
        }
    }
}

impl Parameter {
    pub(super) fn llvm_parameters(&self) -> usize {
        1 + usize::from(matches!(self.passing, Passing::Reference { is_slice: true, .. }))
    }
}

fn marker(name: &str) -> TokenStream {
    let (private, name) = (private(), local(name));
    quote!(&raw const #private::#name)
}

fn describe(ty: &syn::Type, reference: &Ident) -> TokenStream {
    let (private, differentiable) = (private(), differentiable());
    quote!(<#ty as #differentiable>::describe::<#private::Requested>(&*#reference);)
}

impl Request {
    fn add(&mut self, derivative: &Derivative, parameter: &Parameter, place: usize) {
        let (name, ty, own) = (&parameter.name, &parameter.ty, local(&format!("parameter{place}")));
        let (private, shadows) = (private(), derivative.shadows(parameter));
        self.words.push(marker(match parameter.activity {
            Activity::Const => "enzyme_const",
            Activity::Shadowed if parameter.is_only => "enzyme_dupnoneed",
            _ => "enzyme_dup",
        }));
        match (&parameter.passing, parameter.activity) {
            (Passing::Reference { target, is_mutable, is_slice }, activity)
                if *is_slice || activity == Activity::Shadowed =>
            {
                let raw = |mutable: bool| if mutable { quote!(&raw mut) } else { quote!(&raw const) };
                let (value, shadow) = (raw(*is_mutable), raw(*is_mutable || derivative.mode == Mode::Reverse));
                let bytes = quote!(::core::mem::size_of_val(&*#name));
                self.words.push(quote!(#value *#name as *const ()));
                let address = |each| quote!(#private::shadow_address(&raw const *#name, #shadow *#each, #bytes));
                self.words.extend(shadows.iter().map(address));
                if *is_slice {
                    self.words.extend([marker("enzyme_const"), quote!(#name.len())]);
                }
                if activity == Activity::Shadowed {
                    let differentiable = differentiable();
                    let bit = quote!((<#target as #differentiable>::HAS_POINTERS as u64) << #place);
                    self.fixed.extend(is_mutable.then_some(bit));
                    self.hints.extend(describe(target, &own));
                    if *is_mutable && derivative.mode == Mode::Reverse {
                        self.keep_lengths(target, &shadows, place);
                    }
                }
                self.take(own.clone(), quote!(#ty), quote!(#own));
            }
            (Passing::Pointer { .. }, Activity::Shadowed) => {
                self.words.extend([name].into_iter().chain(&shadows).map(|pointer| quote!(#pointer as *const ())));
                self.take(own.clone(), quote!(#ty), quote!(#own));
            }
            _ => {
                self.slot(&format!("value{place}"), quote!(::core::mem::ManuallyDrop::new(#name)));
                if parameter.activity == Activity::ByValue {
                    self.add_shadows_of_value(derivative, ty, &shadows, place);
                    self.hints.extend(describe(ty, &own));
                }
                self.take(own.clone(), quote!(&#ty), quote!(::core::ptr::read(#own)));
            }
        }
    }

    fn keep_lengths(&mut self, target: &syn::Type, shadows: &[Ident], place: usize) {
        let private = private();
        for (lane, shadow) in shadows.iter().enumerate() {
            let lengths = local(&format!("lengths{place}_{lane}"));
            self.slots.extend(quote!(let #lengths = #private::Lengths::of::<#target>(&mut *#shadow);));
            self.restorations.extend(quote!(#lengths.restore::<#target>(&mut *#shadow);));
        }
    }

    fn take(&mut self, name: Ident, ty: TokenStream, forwarded: TokenStream) {
        self.names.push(name);
        self.types.push(ty);
        self.forwarded.push(forwarded);
    }

    /// Passes the address of a new variable, a `ManuallyDrop`. Gives what moves its value out.
    fn slot(&mut self, name: &str, initial: TokenStream) -> TokenStream {
        let name = local(name);
        self.slots.extend(quote!(let mut #name = #initial;));
        self.words.push(quote!(&raw mut #name as *const ()));
        quote!(::core::mem::ManuallyDrop::into_inner(#name))
    }

    /// A slot of zeros for each lane.
    fn zeros(&mut self, name: &str, ty: &syn::Type, width: usize) -> Vec<TokenStream> {
        let private = private();
        (0..width).map(|lane| self.slot(&format!("{name}_{lane}"), quote!(#private::zero::<#ty>()))).collect()
    }

    fn add_shadows_of_value(&mut self, derivative: &Derivative, ty: &syn::Type, tangents: &[Ident], place: usize) {
        for (lane, tangent) in tangents.iter().enumerate() {
            self.slot(&format!("tangent{place}_{lane}"), quote!(::core::mem::ManuallyDrop::new(#tangent)));
        }
        if derivative.mode == Mode::Reverse {
            let lanes = self.zeros(&format!("adjoint{place}"), ty, derivative.width);
            self.adjoints.push(if derivative.width == 1 { tuple(&lanes) } else { quote!([#(#lanes),*]) });
        }
    }

    /// Gives the closure's last statement, and what the derivative returns.
    fn add_result(&mut self, derivative: &Derivative, call: TokenStream) -> (TokenStream, TokenStream) {
        let Some(output) = &derivative.output else { return (quote!(#call;), tuple(&self.adjoints)) };
        let (private, ty, own, width) = (private(), &output.ty, local("result_place"), derivative.width);
        self.names.push(own.clone());
        self.types.push(quote!(&mut ::core::mem::MaybeUninit<#ty>));
        let mut members = Vec::new();
        if output.is_active {
            self.words.push(marker(if output.is_wanted { "enzyme_dup" } else { "enzyme_dupnoneed" }));
            let primal = self.slot("result", quote!(#private::zero::<#ty>()));
            members.extend(output.is_wanted.then_some(primal));
            let zeroed = local("zeroed");
            self.hints.extend([quote!(let #zeroed = #own.assume_init_ref();), describe(ty, &zeroed)]);
        } else {
            self.words.push(marker("enzyme_const"));
            let slot =
                self.slot("result", quote!(::core::mem::ManuallyDrop::new(::core::mem::MaybeUninit::<#ty>::uninit())));
            members.push(quote!(#slot.assume_init()));
        }
        if let Some((seed, _)) = derivative.seed() {
            let lanes: Vec<_> = (0..width).map(|lane| local(&format!("lane{lane}"))).collect();
            self.slots.extend(if width == 1 {
                quote!(let #(#lanes)* = #seed;)
            } else {
                quote!(let [#(#lanes),*] = #seed;)
            });
            for (index, lane) in lanes.iter().enumerate() {
                self.slot(&format!("seed{index}"), quote!(::core::mem::ManuallyDrop::new(#lane)));
            }
        } else if output.is_active {
            members.extend(self.zeros("tangent", ty, width));
        }
        members.append(&mut self.adjoints);
        let is_array = derivative.mode == Mode::Forward && output.is_active && width > 1;
        (quote!(#own.write(#call);), if is_array { quote!([#(#members),*]) } else { tuple(&members) })
    }
}
