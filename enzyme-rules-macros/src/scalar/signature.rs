//! The types of parameters and results.

use syn::{Expr, ExprLit, GenericArgument, Lit, PathArguments, Type};

use super::graph::Kind;
use crate::common::did_you_mean;

/// The most numbers in one tuple or array.
const MAX_MEMBERS: usize = 64;

const NAMES: [&str; 9] = ["Real", "Complex", "Int", "Lanes", "f32", "f64", "i32", "i64", "bool"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Member {
    pub kind: Kind,
    /// The width, if the rule fixes it.
    pub bits: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reference {
    None,
    Shared,
    Mutable,
}

#[derive(Clone, Debug)]
pub(super) struct Shape {
    pub reference: Reference,
    pub members: Vec<Member>,
    /// Whether it is a tuple or an array. `()` is the empty one.
    pub is_aggregate: bool,
}

impl Shape {
    pub fn of(kind: Kind) -> Shape {
        Shape { reference: Reference::None, members: vec![Member { kind, bits: None }], is_aggregate: false }
    }

    pub fn unit() -> Shape {
        Shape { reference: Reference::None, members: Vec::new(), is_aggregate: true }
    }

    pub fn single(&self) -> Option<Member> {
        self.members.first().copied().filter(|_| !self.is_aggregate)
    }

    pub fn parse(ty: &Type) -> syn::Result<Shape> {
        let Type::Reference(reference) = unwrapped(ty) else { return Shape::parse_value(ty) };
        let mut shape = match unwrapped(&reference.elem) {
            Type::Path(path) if path.path.is_ident("str") && reference.mutability.is_none() => Shape::of(Kind::Text),
            pointee => Shape::parse_value(pointee)?,
        };
        shape.reference = if reference.mutability.is_some() { Reference::Mutable } else { Reference::Shared };
        let first = shape.members.first();
        if first.is_none_or(|first| first.kind == Kind::Lanes || shape.members.iter().any(|member| member != first)) {
            return Err(syn::Error::new_spanned(
                ty,
                "a reference must lead to numbers of one type, and not to `Lanes`",
            ));
        }
        Ok(shape)
    }

    fn parse_value(ty: &Type) -> syn::Result<Shape> {
        let members = match unwrapped(ty) {
            Type::Tuple(tuple) if tuple.elems.len() <= MAX_MEMBERS => {
                tuple.elems.iter().map(member).collect::<syn::Result<_>>()?
            }
            Type::Array(array) => match length(&array.len) {
                Some(count @ 1..=MAX_MEMBERS) => vec![member(&array.elem)?; count],
                _ => {
                    let message = format!("the length must be a number from 1 to {MAX_MEMBERS}");
                    return Err(syn::Error::new_spanned(&array.len, message));
                }
            },
            single => return Ok(Shape { members: vec![member(single)?], ..Shape::of(Kind::Real) }),
        };
        Ok(Shape { members, ..Shape::unit() })
    }
}

fn unwrapped(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => unwrapped(&group.elem),
        Type::Paren(paren) => unwrapped(&paren.elem),
        _ => ty,
    }
}

pub(super) fn length(expression: &Expr) -> Option<usize> {
    match expression {
        Expr::Lit(ExprLit { lit: Lit::Int(count), .. }) => count.base10_parse().ok(),
        Expr::Group(group) => length(&group.expr),
        _ => None,
    }
}

fn member(ty: &Type) -> syn::Result<Member> {
    let unknown = |hint: String| {
        let list = "`Real`, `Complex`, `Int`, `Lanes`, `f32`, `f64`, `i32` and `i64`, tuples and arrays of them, and \
                    references to those";
        let hint = if hint.is_empty() { format!("; the types are {list}") } else { hint };
        syn::Error::new_spanned(ty, format!("a rule cannot use this type{hint}"))
    };
    let segment = match unwrapped(ty) {
        Type::Path(path) if path.qself.is_none() && path.path.segments.len() == 1 => &path.path.segments[0],
        Type::Ptr(_) => return Err(unknown("; write a pointer as `&T` or `&mut T`".to_owned())),
        _ => return Err(unknown(String::new())),
    };
    let name = segment.ident.to_string();
    let (kind, bits) = match (name.as_str(), &segment.arguments) {
        ("Real", PathArguments::None) => (Kind::Real, None),
        ("Complex", PathArguments::None) => (Kind::Complex, None),
        ("Int", PathArguments::None) => (Kind::Int, None),
        ("Lanes", PathArguments::None) => (Kind::Lanes, None),
        ("bool", PathArguments::None) => (Kind::Condition, None),
        ("f32", PathArguments::None) => (Kind::Real, Some(32)),
        ("f64", PathArguments::None) => (Kind::Real, Some(64)),
        ("i32", PathArguments::None) => (Kind::Int, Some(32)),
        ("i64", PathArguments::None) => (Kind::Int, Some(64)),
        ("Complex", PathArguments::AngleBracketed(parts)) => match Vec::from_iter(&parts.args)[..] {
            [GenericArgument::Type(part)] if member(part).is_ok_and(|part| part.kind == Kind::Real) => {
                (Kind::Complex, member(part)?.bits)
            }
            _ => return Err(unknown("; the parts of a `Complex` are `f32` or `f64`".to_owned())),
        },
        _ => return Err(unknown(did_you_mean(&name, NAMES))),
    };
    Ok(Member { kind, bits })
}
