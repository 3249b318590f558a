//! How the host's C compiler passes a struct of numbers, or a complex number.

use enzyme_ir::scalar::Member;

use super::super::Failure;
use crate::rule::{Precision, Type};

pub(super) fn float_name(precision: Precision) -> &'static str {
    match precision {
        Precision::Half => "half",
        Precision::Brain => "bfloat",
        Precision::Single => "float",
        Precision::Extended => "x86_fp80",
        Precision::Quad => "fp128",
        _ => "double",
    }
}

/// One scalar of a struct, or a register's worth of them.
#[derive(Clone, PartialEq)]
pub(super) struct Field {
    pub ty: String,
    pub offset: u64,
    bytes: u64,
}

impl Field {
    pub fn of(member: Member, precision: Precision) -> Field {
        let (ty, bytes) = match member.part_type(precision) {
            Type::Real(precision) => (float_name(precision).to_owned(), precision.bytes()),
            Type::Int(bits) => (format!("i{bits}"), u64::from(bits / 8)),
            other => unreachable!("a member is not made of {other:?}"),
        };
        Field { ty, offset: 0, bytes }
    }

    fn is_float(&self) -> bool {
        !self.ty.starts_with('i')
    }
}

pub(super) struct Layout {
    pub fields: Vec<Field>,
}

impl Layout {
    pub fn new(members: &[Member], precision: Precision) -> Layout {
        let mut end = 0_u64;
        let parts =
            members.iter().flat_map(|&member| std::iter::repeat_n(Field::of(member, precision), member.parts()));
        let place = |field: Field| {
            let offset = end.next_multiple_of(field.bytes);
            end = offset + field.bytes;
            Field { offset, ..field }
        };
        Layout { fields: parts.map(place).collect() }
    }

    pub fn ty(&self) -> String {
        struct_of(self.fields.iter().map(|field| field.ty.as_str()))
    }

    /// The values that carry the struct, or None if it travels in memory.
    pub fn registers(&self, is_result: bool) -> Result<Option<Vec<Field>>, Failure> {
        let (first, count) = (&self.fields[0], self.fields.len());
        let is_uniform = first.is_float() && self.fields.iter().all(|field| field.ty == first.ty);
        let end = self.fields[count - 1].offset + self.fields[count - 1].bytes;
        Ok(match std::env::consts::ARCH {
            _ if count == 1 => Some(self.fields.clone()),
            "x86_64" if is_result && is_uniform && count == 2 && first.ty == "x86_fp80" => Some(self.fields.clone()),
            "x86_64" if end > 16 => None,
            "x86_64" => {
                Some(self.fields.chunk_by(|one, next| one.offset / 8 == next.offset / 8).map(eightbyte).collect())
            }
            "aarch64" if is_uniform && count <= 4 && is_result => Some(self.fields.clone()),
            "aarch64" if is_uniform && count <= 4 => {
                Some(vec![Field { ty: format!("[{count} x {}]", first.ty), ..*first }])
            }
            _ => return Err(Failure::new(format_args!("the kit cannot pass {} on this machine", self.ty()))),
        })
    }
}

fn eightbyte(fields: &[Field]) -> Field {
    let ty = match fields {
        [only] => only.ty.clone(),
        [first, ..] if fields.iter().all(Field::is_float) => format!("<{} x {}>", fields.len(), first.ty),
        _ => "i64".to_owned(),
    };
    Field { ty, ..fields[0] }
}

pub(super) fn struct_of<'a>(members: impl Iterator<Item = &'a str>) -> String {
    format!("{{ {} }}", members.collect::<Vec<_>>().join(", "))
}
