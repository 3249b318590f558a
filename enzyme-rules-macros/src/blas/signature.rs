//! The parameters of a routine, as they are written.

use darling::FromMeta;
use darling::ast::NestedMeta;
use darling::util::Flag as Switch;
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, FnArg, Ident, Pat, ReturnType, Token, Type};

use crate::common::{Errors, did_you_mean};

/// A kind of flag: its name, and those of its choices in the order in which `enzyme-ir` numbers them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Flag {
    pub name: &'static str,
    pub choices: &'static [&'static str],
}

pub(super) const FLAGS: [Flag; 7] = [
    Flag { name: "Layout", choices: &["ColMajor", "RowMajor"] },
    Flag { name: "Trans", choices: &["NoTrans", "Trans", "ConjTrans"] },
    Flag { name: "Uplo", choices: &["Lower", "Upper"] },
    Flag { name: "Diag", choices: &["NonUnit", "Unit"] },
    Flag { name: "Side", choices: &["Left", "Right"] },
    Flag { name: "Part", choices: &["All", "Lower", "Upper"] },
    Flag { name: "Storage", choices: &["General", "Lower", "Upper", "Hessenberg", "LowerBand", "UpperBand", "Band"] },
];

const OTHER_KINDS: [(&str, Kind); 8] = [
    ("Len", Kind::Len),
    ("Scalar", Kind::Scalar),
    ("Real", Kind::Real),
    ("Vector", Kind::Vector),
    ("Matrix", Kind::Matrix),
    ("Array", Kind::Array),
    ("Pivots", Kind::Pivots),
    ("Info", Kind::Info),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Flag(Flag),
    Len,
    Scalar,
    Real,
    Vector,
    Matrix,
    /// A pointer without an increment or a leading dimension.
    Array,
    Pivots,
    Info,
    /// A mistake that has been reported.
    Broken,
}

/// The keys of `#[shape(..)]`.
#[derive(Default, FromMeta)]
pub(super) struct Keys {
    pub op: Option<Expr>,
    pub symmetric: Option<Expr>,
    pub hermitian: Option<Expr>,
    pub triangular: Option<Expr>,
    pub diag: Option<Expr>,
    pub lower: Option<Expr>,
    pub part: Option<Expr>,
    pub storage: Option<Expr>,
    pub band: Option<Expr>,
    pub packed: Switch,
}

pub(super) struct Parameter {
    pub name: Ident,
    pub kind: Kind,
    pub written: bool,
    /// Whether nothing is said to vary with it.
    pub inert: bool,
    /// Whether it is a workspace.
    pub scratch: bool,
    pub sizes: Vec<Expr>,
    pub keys: Keys,
}

pub(super) struct Signature {
    pub parameters: Vec<Parameter>,
    /// A variant of `Returns`.
    pub returns: &'static str,
}

impl Kind {
    pub fn is_array(self) -> bool {
        matches!(self, Kind::Vector | Kind::Matrix | Kind::Array)
    }

    pub fn carries_derivative(self) -> bool {
        self.is_array() || matches!(self, Kind::Scalar | Kind::Real)
    }

    pub fn name(self) -> &'static str {
        match self {
            Kind::Flag(flag) => flag.name,
            _ => OTHER_KINDS.iter().find(|(_, kind)| *kind == self).map_or("", |(name, _)| name),
        }
    }
}

impl Signature {
    pub fn parse(signature: &syn::Signature, errors: &mut Errors) -> Signature {
        if !signature.generics.params.is_empty() || signature.variadic.is_some() {
            errors.at(&signature.ident, "a rule is neither generic nor variadic; `Scalar` stands for every precision");
        }
        let mut parameters: Vec<Parameter> = Vec::new();
        for input in &signature.inputs {
            let Some(parameter) = parameter(input, errors) else { continue };
            if parameters.iter().any(|earlier| earlier.name == parameter.name) {
                errors.at(&parameter.name, format!("there are two parameters named `{}`", parameter.name));
            }
            parameters.push(parameter);
        }
        let returns = match &signature.output {
            ReturnType::Default => "Nothing",
            ReturnType::Type(_, ty) => {
                let found = ["Scalar", "Real", "Index"].into_iter().find(|name| type_name(ty) == *name);
                found.unwrap_or_else(|| {
                    errors.at(ty, "a routine returns a `Scalar`, a `Real`, an `Index` or nothing");
                    "Scalar"
                })
            }
        };
        Signature { parameters, returns }
    }

    pub fn returns_number(&self) -> bool {
        matches!(self.returns, "Scalar" | "Real")
    }
}

fn type_name(ty: &Type) -> String {
    ty.to_token_stream().to_string()
}

fn parameter(input: &FnArg, errors: &mut Errors) -> Option<Parameter> {
    let named = if let FnArg::Typed(typed) = input
        && let Pat::Ident(pattern) = &*typed.pat
    {
        Some((typed, pattern))
    } else {
        None
    };
    let Some((typed, pattern)) = named else {
        errors.at(input, "a parameter is a name and a kind, such as `n: Len`");
        return None;
    };
    let (ty, written) = match &*typed.ty {
        Type::Reference(reference) => (&*reference.elem, reference.mutability.is_some()),
        other => (other, false),
    };
    let (name, before) = (pattern.ident.clone(), errors.len());
    let mut parameter = Parameter {
        name,
        kind: kind(ty, errors),
        written,
        inert: false,
        scratch: false,
        sizes: Vec::new(),
        keys: Keys::default(),
    };
    for attribute in &typed.attrs {
        match attribute.path().to_token_stream().to_string().as_str() {
            "shape" if parameter.sizes.is_empty() => shape(attribute, &mut parameter, errors),
            "shape" => errors.at(attribute, "a parameter has one shape"),
            "inert" if !written => parameter.inert = true,
            "inert" => errors.at(attribute, "only an input can be inert; give an output the differential 0"),
            "scratch" if written && parameter.kind.is_array() => (parameter.inert, parameter.scratch) = (true, true),
            "scratch" => errors.at(attribute, "a workspace is an array that is `&mut`"),
            other => errors.at(
                attribute.path(),
                format!("unknown attribute `{other}`{}", did_you_mean(other, ["shape", "inert", "scratch"])),
            ),
        }
    }
    if errors.len() == before {
        check_dimensions(&parameter, ty, errors);
    }
    if errors.len() > before {
        parameter.kind = Kind::Broken;
    }
    Some(parameter)
}

fn kind(ty: &Type, errors: &mut Errors) -> Kind {
    let (name, kinds) =
        (type_name(ty), || FLAGS.into_iter().map(|flag| (flag.name, Kind::Flag(flag))).chain(OTHER_KINDS));
    kinds().find(|(known, _)| *known == name).map(|(_, kind)| kind).unwrap_or_else(|| {
        let names: Vec<_> = kinds().map(|(name, _)| name).collect();
        let hint = Some(did_you_mean(&name, &names)).filter(|hint| !hint.is_empty());
        errors.at(
            ty,
            format!(
                "unknown kind of parameter `{name}`{}",
                hint.unwrap_or_else(|| format!("; the kinds are {}", names.join(", ")))
            ),
        );
        Kind::Broken
    })
}

fn shape(attribute: &Attribute, parameter: &mut Parameter, errors: &mut Errors) {
    let Some(entries) = errors.take(attribute.parse_args_with(Punctuated::<Expr, Token![,]>::parse_terminated)) else {
        return;
    };
    let (mut keys, before) = (Vec::new(), errors.len());
    for entry in entries {
        if matches!(entry, Expr::Assign(_)) || !keys.is_empty() || entry.to_token_stream().to_string() == "packed" {
            keys.extend(errors.take(syn::parse2::<NestedMeta>(entry.into_token_stream())));
        } else {
            parameter.sizes.push(entry);
        }
    }
    parameter.keys = errors.take(Keys::from_list(&keys)).unwrap_or_default();
    let Keys { symmetric, hermitian, triangular, lower, .. } = &parameter.keys;
    if parameter.sizes.len() == 1 && [symmetric, hermitian, triangular, lower].iter().any(|key| key.is_some()) {
        parameter.sizes.extend_from_within(..);
    }
    if let (Some(key), true) = (keys.first(), parameter.sizes.len() < 2 && errors.len() == before) {
        errors.at(key, "only a matrix, which has two sizes, takes this");
    }
}

fn check_dimensions(parameter: &Parameter, ty: &Type, errors: &mut Errors) {
    let Parameter { name, kind, .. } = parameter;
    let (allowed, form): (&[usize], _) = match kind {
        Kind::Vector | Kind::Pivots => (&[1], "needs its length, as in `#[shape(n)]`"),
        Kind::Matrix => (&[2], "needs its rows and columns, as in `#[shape(m, n)]`"),
        Kind::Array => (&[1, 2], "needs its size, as in `#[shape(n)]` or `#[shape(m, n)]`"),
        _ => (&[0], "has no shape"),
    };
    if !allowed.contains(&parameter.sizes.len()) {
        errors.at(name, format!("the {} `{name}` {form}", kind.name()));
    }
    if parameter.written && !kind.is_array() && !matches!(kind, Kind::Pivots | Kind::Info) {
        errors
            .at(ty, "only arrays, pivots and `Info` can be `&mut`; return a number, or make it an `Array` of length 1");
    }
}
