//! The shapes of parameters.

use super::{Checker, members};
use crate::blas::expr::{Class, Expr, Form, Part, Root, Shape, Symmetry, Unary, any_order};
use crate::blas::signature::{Kind, Parameter};
use crate::blas::size::Size;

#[derive(Clone)]
pub(in crate::blas) struct Extent {
    pub rows: Size,
    pub columns: Option<Size>,
    pub op: Option<usize>,
    pub layout: Layout,
    pub structure: Structure,
}

#[derive(Clone, PartialEq)]
pub(in crate::blas) enum Layout {
    Full,
    Band(Size, Size),
    Packed,
}

#[derive(Clone, PartialEq)]
pub(in crate::blas) enum Structure {
    General,
    Triangular(usize, Option<usize>),
    Mirrored(usize, Symmetry),
    Lower(usize),
    Part(usize),
    Storage(usize, Size, Size),
}

impl Structure {
    fn is_triangle(&self) -> bool {
        matches!(self, Structure::Triangular(..) | Structure::Mirrored(..) | Structure::Lower(_))
    }
}

impl Checker<'_> {
    pub(super) fn extent(&mut self, parameter: &Parameter) -> Option<Extent> {
        if parameter.kind == Kind::Broken {
            return None;
        }
        let sizes: Vec<_> = parameter.sizes.iter().map(|size| self.size(size)).collect();
        let op = parameter.keys.op.as_ref().map(|flag| self.flag(flag, "Trans"));
        let structure = self.structure(parameter);
        let layout = structure.as_ref().and_then(|structure| self.layout(parameter, structure));
        let mut sizes = sizes.into_iter().collect::<Option<Vec<_>>>()?.into_iter();
        let (rows, columns, op) = (sizes.next()?, sizes.next(), op.map_or(Some(None), |op| op.map(Some))?);
        if structure.as_ref()?.is_triangle() && columns.as_ref() != Some(&rows) {
            return self
                .error(&parameter.name, format!("`{}` is stored as a triangle, so it must be square", parameter.name));
        }
        Some(Extent { rows, columns, op, layout: layout?, structure: structure? })
    }

    fn structure(&mut self, Parameter { keys, .. }: &Parameter) -> Option<Structure> {
        let given = [&keys.symmetric, &keys.hermitian, &keys.triangular, &keys.lower, &keys.part, &keys.storage];
        let mut given = given.into_iter().enumerate().filter_map(|(key, value)| Some((key, value.as_ref()?)));
        if let (Some(diag), None) = (&keys.diag, &keys.triangular) {
            return self.error(diag, "`diag` goes with `triangular`");
        }
        let Some((key, value)) = given.next() else { return Some(Structure::General) };
        if let Some((_, second)) = given.next() {
            return self.error(second, "a matrix has one structure");
        }
        Some(match (key, &members(value)[..]) {
            (0, _) => Structure::Mirrored(self.flag(value, "Uplo")?, Symmetry::Symmetric),
            (1, _) => Structure::Mirrored(self.flag(value, "Uplo")?, Symmetry::Hermitian),
            (2, _) => {
                let (uplo, diag) = (self.flag(value, "Uplo"), keys.diag.as_ref().map(|diag| self.flag(diag, "Diag")));
                Structure::Triangular(uplo?, diag.map_or(Some(None), |diag| diag.map(Some))?)
            }
            (3, _) => Structure::Lower(self.flag(value, "Uplo")?),
            (4, _) => Structure::Part(self.flag(value, "Part")?),
            (_, [kind, below, above]) => {
                Structure::Storage(self.flag(kind, "Storage")?, self.size(below)?, self.size(above)?)
            }
            _ => {
                return self
                    .error(value, "`storage` takes a flag and two bandwidths, as in `storage = (kind, kl, ku)`");
            }
        })
    }

    fn layout(&mut self, parameter: &Parameter, structure: &Structure) -> Option<Layout> {
        let (name, keys) = (&parameter.name, &parameter.keys);
        match (&keys.band, keys.packed.is_present()) {
            (None, false) => Some(Layout::Full),
            (None, true) if structure.is_triangle() && parameter.kind == Kind::Array => Some(Layout::Packed),
            (_, true) => {
                self.error(name, format!("to be packed, `{name}` must be an `Array` that is a triangle and no band"))
            }
            (Some(band), false) => match (&members(band)[..], structure) {
                ([width], _) if structure.is_triangle() => {
                    self.size(width).map(|width| Layout::Band(width.clone(), width))
                }
                ([below, above], Structure::General) => Some(Layout::Band(self.size(below)?, self.size(above)?)),
                _ => self.error(band, "a general matrix has `band = (kl, ku)`, and a triangle `band = k`"),
            },
        }
    }

    /// A number, an array or pivots, as it is stored.
    pub(super) fn stored(&self, index: usize, root: Root) -> Option<Expr> {
        let class = if matches!(root, Root::Shadow(_)) { Class::Linear } else { Class::Primal };
        let (shape, form) = match self.signature.parameters[index].kind {
            Kind::Scalar | Kind::Real => (Shape::default(), Form::General),
            Kind::Pivots => (Shape { rows: Some(any_order()), columns: Some(any_order()) }, Form::Operator),
            _ => {
                let Extent { rows, columns, structure, .. } = self.extents[index].clone()?;
                (
                    Shape { rows: Some(rows), columns },
                    if structure.is_triangle() { Form::Triangle } else { Form::General },
                )
            }
        };
        Some(Expr::place(root, Part::Whole, shape, class, form))
    }

    /// What a parameter stands for in a formula.
    pub(super) fn whole(&self, index: usize, root: Root) -> Option<Expr> {
        let stored = self.stored(index, root)?;
        Some(match self.extents[index].as_ref().map(|extent| &extent.structure) {
            Some(Structure::Mirrored(_, symmetry)) => stored.unary(Unary::Mirror(*symmetry)),
            _ => stored,
        })
    }

    /// Whether blocks of it can be named.
    pub(super) fn is_divisible(&self, root: Root) -> bool {
        let (Root::Old(index) | Root::New(index) | Root::Shadow(index)) = root else {
            return matches!(root, Root::Local(_));
        };
        self.signature.parameters[index].kind.is_array()
            && self.extents[index].as_ref().is_some_and(|extent| {
                extent.layout == Layout::Full
                    && !matches!(extent.structure, Structure::Part(_) | Structure::Storage(..))
            })
    }
}
