//! Scalars, vectors and matrices: their shapes, and their linearity in the differentials.

use quote::ToTokens;
use syn::{BinOp, Ident, Lit, Pat, RangeLimits, UnOp};

use super::{Checker, Context, Meaning, bare, call, ident, members};
use crate::blas::differentiate::Differentiator;
use crate::blas::expr::{Class, Expr, Form, Mask, Op, Part, Root, Shape, Symmetry, Unary, any_order};
use crate::blas::signature::Kind;
use crate::blas::size::Size;
use crate::common::did_you_mean;

const UNARY: [(&str, Unary); 13] = [
    ("conj", Unary::Conj),
    ("re", Unary::Re),
    ("inv", Unary::Inverse),
    ("sign", Unary::Sign),
    ("lower", Unary::Mask(Mask::Lower)),
    ("upper", Unary::Mask(Mask::Upper)),
    ("strict_lower", Unary::Mask(Mask::StrictLower)),
    ("strict_upper", Unary::Mask(Mask::StrictUpper)),
    ("unit_lower", Unary::Mask(Mask::UnitLower)),
    ("unit_upper", Unary::Mask(Mask::UnitUpper)),
    ("lower_half", Unary::Mask(Mask::LowerHalf)),
    ("symmetric", Unary::Mirror(Symmetry::Symmetric)),
    ("hermitian", Unary::Mirror(Symmetry::Hermitian)),
];

/// A name stands for at most this many operations; a longer view gets a temporary.
const MAX_VIEW_DEPTH: usize = 8;

impl Checker<'_> {
    pub(super) fn describe(&self, shape: &Shape) -> String {
        let given = |size: &Size| size.given(&self.scope.facts);
        match (shape.rows.as_ref().map(given), shape.columns.as_ref().map(given)) {
            (None, None) => "a scalar".to_owned(),
            (Some(length), None) => format!("a vector of length {length}"),
            (None, Some(length)) => format!("a row of length {length}"),
            (Some(rows), Some(columns)) => format!("a matrix of {rows} by {columns}"),
        }
    }

    fn equal(&self, a: &Option<Size>, b: &Option<Size>) -> bool {
        let given = |size: &Option<Size>| size.as_ref().map(|size| size.given(&self.scope.facts));
        given(a) == given(b) || self.scope.unsure && a.is_some() == b.is_some()
    }

    pub(super) fn conform(&self, a: &Shape, b: &Shape) -> bool {
        self.equal(&a.rows, &b.rows) && self.equal(&a.columns, &b.columns)
    }

    /// A value that can be stored.
    pub(super) fn value(&mut self, expr: &syn::Expr) -> Option<Expr> {
        let value = self.factor(expr)?;
        if value.form == Form::Operator { self.stray_operator(expr) } else { Some(value) }
    }

    fn stray_operator<T>(&mut self, expr: &syn::Expr) -> Option<T> {
        self.error(expr, "an inverse or a permutation is never formed; multiply a vector or a matrix by it")
    }

    /// A value, an inverse or a permutation.
    pub(super) fn factor(&mut self, expr: &syn::Expr) -> Option<Expr> {
        if let Some(name) = ident(expr) {
            return self.named(name);
        }
        match bare(expr) {
            syn::Expr::Lit(literal) => {
                let digits = match &literal.lit {
                    Lit::Int(number) => number.base10_digits(),
                    Lit::Float(number) => number.base10_digits(),
                    _ => "",
                };
                let number = digits.parse::<f64>().ok().filter(|number| number.is_finite());
                number.map(Expr::number).or_else(|| self.error(expr, "this is not a finite number"))
            }
            syn::Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => {
                Some(self.factor(&unary.expr)?.unary(Unary::Neg))
            }
            syn::Expr::Binary(binary) => match binary.op {
                BinOp::Mul(_) => self.chain(binary),
                BinOp::Add(_) | BinOp::Sub(_) | BinOp::Div(_) => {
                    let (left, right) = (self.value(&binary.left), self.value(&binary.right));
                    match binary.op {
                        BinOp::Div(_) => self.quotient(left?, right?, &binary.right),
                        BinOp::Add(_) => self.sum(left?, right?, binary),
                        _ => self.sum(left?, right?.unary(Unary::Neg), binary),
                    }
                }
                _ => self.error(binary.op, "values can be combined with `+`, `-`, `*` and `/`"),
            },
            syn::Expr::MethodCall(method) => {
                match (self.factor(&method.receiver), &*method.method.to_string(), method.args.len()) {
                    (receiver, "t", 0) => Some(receiver?.unary(Unary::Transpose)),
                    (receiver, "h", 0) => Some(receiver?.h()),
                    _ => self.error(
                        &method.method,
                        "the methods are `.t()`, the transpose, and `.h()`, the conjugate transpose",
                    ),
                }
            }
            syn::Expr::Index(index) => {
                let whole = self.value(&index.expr)?;
                self.part(&whole, index)
            }
            syn::Expr::Call(written) => match call(expr) {
                Some((name, arguments)) => self.function(written, &name, &arguments),
                None => self.error(&written.func, "this is not a function of formulas"),
            },
            _ => self.error(expr, "this kind of expression has no meaning in a formula"),
        }
    }

    fn named(&mut self, name: &Ident) -> Option<Expr> {
        match (self.meaning(name), self.parameter(name)) {
            (Some(Meaning::Value(value) | Meaning::Variable(value)), _) => Some(value.clone()),
            (Some(Meaning::Broken), _) => None,
            (Some(Meaning::Size(_)), _) => {
                self.error(name, format!("`{name}` is a size, not a number to compute with"))
            }
            (None, Some(index)) => self.parameter_value(name, index, Root::Old(index)),
            (None, None) if name == "ret" && self.signature.returns_number() => {
                Some(result(Root::Result, Class::Primal))
            }
            (None, None) => self.unknown(name),
        }
    }

    fn parameter_value(&mut self, name: &Ident, index: usize, root: Root) -> Option<Expr> {
        let parameter = &self.signature.parameters[index];
        self.updated.insert(index);
        match (parameter.kind, root) {
            _ if parameter.scratch => self.error(name, format!("`{name}` is a workspace, so its value has no meaning")),
            (Kind::Broken, _) => None,
            (kind, Root::Shadow(_)) if !kind.carries_derivative() => {
                self.error(name, format!("`{name}` is of kind `{}`, so it has no derivative", kind.name()))
            }
            (_, Root::Shadow(_)) if parameter.inert => self.error(name, format!("`{name}` is marked `#[inert]`")),
            (_, Root::New(_)) if !parameter.written => {
                self.error(name, format!("`{name}` is not `&mut`, so it has no new value"))
            }
            (kind @ (Kind::Flag(_) | Kind::Len | Kind::Info), _) => {
                self.error(name, format!("`{name}` is of kind `{}`, not a number to compute with", kind.name()))
            }
            (_, Root::Shadow(_)) if self.context == Context::Reverse => self.stored(index, root),
            _ => self.whole(index, root),
        }
    }

    fn sum(&mut self, left: Expr, right: Expr, at: &syn::ExprBinary) -> Option<Expr> {
        if !self.conform(&left.shape, &right.shape) {
            let (left, right) = (self.describe(&left.shape), self.describe(&right.shape));
            return self.error(at, format!("the shapes do not conform: this adds {left} and {right}"));
        }
        let constant = match (left.class, right.class) {
            (Class::Primal, Class::Linear) => &at.left,
            (Class::Linear, Class::Primal) => &at.right,
            _ => return Some(left.plus(&right)),
        };
        self.error(
            constant,
            format!("this term is not linear: it has no `{}(..)`, but is added to one that has", self.shadow_name()),
        )
    }

    pub(super) fn shadow_name(&self) -> &'static str {
        if self.context == Context::Reverse { "adj" } else { "d" }
    }

    fn quotient(&mut self, left: Expr, right: Expr, divisor: &syn::Expr) -> Option<Expr> {
        match (right.shape.is_scalar(), right.class) {
            (false, _) => self.error(divisor, "a divisor is a scalar; for a triangular matrix, multiply by `inv(..)`"),
            (_, Class::Linear) => self.error(divisor, "this term is not linear: it divides by a differential"),
            _ if right.is_zero() => self.error(divisor, "this divides by zero"),
            _ => Some(left.over(&right)),
        }
    }

    /// A product without brackets. Scalars go to the front, and the arrays are multiplied outwards
    /// from a vector or else from the differential, which is the cheap order and never forms an inverse.
    fn chain(&mut self, product: &syn::ExprBinary) -> Option<Expr> {
        let mut written = vec![&*product.left, &*product.right];
        while let syn::Expr::Binary(inner @ syn::ExprBinary { op: BinOp::Mul(_), .. }) = written[0] {
            written.splice(..1, [&*inner.left, &*inner.right]);
        }
        let factors: Vec<_> = written.iter().map(|factor| self.factor(factor)).collect();
        let factors: Vec<_> = factors.into_iter().collect::<Option<Vec<_>>>()?.into_iter().zip(written).collect();
        if let Some((_, second)) = factors.iter().filter(|(factor, _)| factor.class == Class::Linear).nth(1) {
            return self.error(second, "this term is not linear: it multiplies two differentials");
        }
        let (scalars, arrays): (Vec<_>, Vec<_>) = factors.into_iter().partition(|(factor, _)| factor.shape.is_scalar());
        let mut whole = None;
        if let Some((_, last)) = arrays.last() {
            let tests: [fn(&Expr) -> bool; 3] =
                [|it| !it.shape.is_matrix(), |it| it.class == Class::Linear, |it| it.form != Form::Operator];
            let Some(start) = tests.iter().find_map(|test| arrays.iter().rposition(|(factor, _)| test(factor))) else {
                return self.stray_operator(last);
            };
            let mut value = arrays[start].0.clone();
            for (factor, _) in arrays[..start].iter().rev() {
                value = self.product(factor, &value, product)?;
            }
            for (factor, _) in &arrays[start + 1..] {
                value = self.product(&value, factor, product)?;
            }
            whole = Some(value);
        }
        let scalar = scalars.into_iter().map(|(factor, _)| factor).reduce(|product, factor| product.times(&factor));
        scalar.into_iter().chain(whole).reduce(|scalar, whole| scalar.times(&whole))
    }

    fn product(&mut self, left: &Expr, right: &Expr, at: &syn::ExprBinary) -> Option<Expr> {
        let (inner, other, any) = (&left.shape.columns, &right.shape.rows, Some(any_order()));
        let permutes = inner.is_some() && other.is_some() && (*inner == any || *other == any);
        let scales = left.shape.is_scalar() && right.form != Form::Operator
            || right.shape.is_scalar() && left.form != Form::Operator;
        if scales || permutes || self.equal(inner, other) {
            return Some(left.times(right));
        }
        let (left, right) = (self.describe(&left.shape), self.describe(&right.shape));
        self.error(at, format!("the shapes do not conform: this multiplies {left} by {right}"))
    }

    fn function(&mut self, written: &syn::ExprCall, name: &str, arguments: &[&syn::Expr]) -> Option<Expr> {
        if let (Some((_, op)), [argument]) = (UNARY.iter().find(|(known, _)| *known == name), arguments) {
            let operand = if *op == Unary::Conj { self.factor(argument) } else { self.value(argument) }?;
            return self.unary(name, op.clone(), operand, argument);
        }
        match (name, arguments) {
            ("d" | "adj", [argument]) if name == self.shadow_name() => self.shadow(argument),
            ("d", [_]) => {
                self.error(&written.func, "a `#[reverse]` body has adjoints, `adj(..)`, and no differentials")
            }
            ("adj", [_]) => self.error(&written.func, "only a `#[reverse]` body has adjoints; write `d(..)`"),
            ("new", [argument]) => match ident(argument).map(|name| (name, self.parameter(name))) {
                Some((name, Some(index))) => self.parameter_value(name, index, Root::New(index)),
                Some((name, None)) if self.meaning(name).is_none() => self.unknown(name),
                _ => self.error(argument, "`new` takes the name of an output"),
            },
            ("op", [flag, matrix]) => {
                let (flag, operand) = (self.flag(flag, "Trans"), self.factor(matrix));
                let (flag, operand) = (flag?, operand?);
                self.unary(name, Unary::Op(flag, self.is(flag, 0)), operand, matrix)
            }
            ("zeros", [_] | [_, _]) => {
                let sizes: Vec<_> = arguments.iter().map(|size| self.size(size)).collect();
                let mut sizes = sizes.into_iter().collect::<Option<Vec<_>>>()?.into_iter();
                Some(Expr::zero(Shape { rows: sizes.next(), columns: sizes.next() }))
            }
            _ => {
                let known = || UNARY.iter().map(|(name, _)| *name).chain(["d", "adj", "new", "op", "zeros"]);
                match name {
                    "op" => self.error(written, "`op` takes a flag and a matrix"),
                    "zeros" => self.error(written, "`zeros` takes one size or two"),
                    _ if known().any(|known| known == name) => {
                        self.error(written, format!("`{name}` takes one argument"))
                    }
                    _ => self.error(&written.func, format!("unknown function `{name}`{}", did_you_mean(name, known()))),
                }
            }
        }
    }

    fn unary(&mut self, name: &str, op: Unary, operand: Expr, at: &syn::Expr) -> Option<Expr> {
        let shape = &operand.shape;
        let (fits, wanted) = match op {
            Unary::Re => (shape.is_scalar(), "a scalar"),
            Unary::Sign => (shape.is_column(), "a vector"),
            Unary::Op(..) => (shape.is_matrix(), "a matrix"),
            Unary::Mask(_) => (shape.is_matrix() && self.equal(&shape.rows, &shape.columns), "a square matrix"),
            Unary::Inverse | Unary::Mirror(_) => (operand.form == Form::Triangle, "a triangle, such as `lower(..)`"),
            _ => (true, ""),
        };
        let is_linear = !matches!(op, Unary::Inverse | Unary::Sign | Unary::Mask(Mask::UnitLower | Mask::UnitUpper));
        match (fits, operand.class) {
            (false, _) => self.error(at, format!("`{name}` takes {wanted}, but this is {}", self.describe(shape))),
            (_, Class::Linear) if !is_linear => {
                self.error(at, format!("this term is not linear: `{name}` of a differential"))
            }
            _ if operand.is_zero() && !is_linear => self.error(at, format!("`{name}` of zero has no use")),
            _ => Some(operand.unary(op)),
        }
    }

    fn shadow(&mut self, argument: &syn::Expr) -> Option<Expr> {
        match ident(argument).map(|name| (name, self.parameter(name))) {
            Some((name, Some(index))) => {
                self.mentioned.insert(index);
                self.parameter_value(name, index, Root::Shadow(index))
            }
            Some((name, None))
                if name == "ret" && self.context != Context::Formula && self.signature.returns_number() =>
            {
                Some(result(Root::ResultShadow, Class::Linear))
            }
            _ => {
                let value = self.value(argument)?;
                match (self.context, value.class) {
                    (Context::Formula, Class::Linear) => self.error(argument, "this is a differential already"),
                    (Context::Formula, _) => self.differential(&value, None, argument),
                    _ => self.error(argument, "in an explicit body, only parameters and `ret` have derivatives"),
                }
            }
        }
    }

    /// `output` is where the routine leaves the value.
    pub(super) fn differential(&mut self, value: &Expr, output: Option<Expr>, at: &syn::Expr) -> Option<Expr> {
        let parameters = &self.signature.parameters;
        let varies = |index: usize| parameters[index].kind.carries_derivative() && !parameters[index].inert;
        let (locals, known) = (&mut self.scope.locals, &mut self.scope.differentials);
        let outcome = output.map(|output| (value.clone(), output));
        let differential = Differentiator { locals, known, varies: &varies, outcome }.of(value);
        differential.map_or_else(|problem| self.error(at, problem), Some)
    }

    pub(super) fn part(&mut self, whole: &Expr, index: &syn::ExprIndex) -> Option<Expr> {
        let (Some(root), Some(rows)) =
            (whole.root().filter(|&root| whole.is_whole() && self.is_divisible(root)), &whole.shape.rows)
        else {
            return self
                .error(&index.expr, "only a whole array in full storage has blocks; name this with `let mut` first");
        };
        let (part, shape) = match (&members(&index.index)[..], &whole.shape.columns) {
            ([range], None) => {
                let (start, length) = self.range(range, rows)?;
                (
                    Part::Block(Box::new([start, length.clone(), 0.into(), 1.into()])),
                    Shape { rows: Some(length), columns: None },
                )
            }
            ([all, column], Some(_))
                if all.to_token_stream().to_string() == ".." && !matches!(bare(column), syn::Expr::Range(_)) =>
            {
                if whole.form == Form::Triangle {
                    return self.error(&index.expr, "a triangle has blocks but no whole columns");
                }
                (Part::Column(self.size(column)?), Shape { rows: Some(rows.clone()), columns: None })
            }
            ([down, across], Some(columns)) => {
                let (down, across) = (self.range(down, rows), self.range(across, columns));
                let ((row, rows), (column, columns)) = (down?, across?);
                let shape = Shape { rows: Some(rows.clone()), columns: Some(columns.clone()) };
                (Part::Block(Box::new([row, rows, column, columns])), shape)
            }
            _ => {
                return self.error(
                    &index.index,
                    "a vector is indexed as `x[i..j]`, and a matrix as `a[(i..j, k..l)]` or `a[(.., k)]`",
                );
            }
        };
        let on_diagonal = matches!(&part, Part::Block(sizes) if sizes[..2] == sizes[2..]);
        Some(Expr::place(root, part, shape, whole.class, if on_diagonal { whole.form } else { Form::General }))
    }

    /// The start and the length.
    fn range(&mut self, expr: &syn::Expr, limit: &Size) -> Option<(Size, Size)> {
        let syn::Expr::Range(range @ syn::ExprRange { limits: RangeLimits::HalfOpen(_), .. }) = bare(expr) else {
            return self.error(expr, "this must be a range such as `i..j`, `..j` or `..`");
        };
        let start = range.start.as_ref().map_or(Some(0.into()), |start| self.size(start));
        let end = range.end.as_ref().map_or(Some(limit.clone()), |end| self.size(end));
        Some((start.clone()?, end?.minus(&start?)))
    }

    /// Checks a `let`, and adds its names to the scope.
    pub(super) fn define(&mut self, definition: &syn::Local) {
        let patterns: Vec<_> =
            if let Pat::Tuple(tuple) = &definition.pat { tuple.elems.iter().collect() } else { vec![&definition.pat] };
        let values = definition
            .init
            .as_ref()
            .filter(|init| init.diverge.is_none())
            .map_or(Vec::new(), |init| members(&init.expr));
        if values.len() != patterns.len() {
            self.error::<()>(definition, "each name of a `let` needs one value");
        }
        let mut defined = Vec::new();
        for (at, pattern) in patterns.into_iter().enumerate() {
            let Pat::Ident(name) = pattern else {
                self.error::<()>(pattern, "a `let` defines plain names, without types");
                continue;
            };
            let meaning = values.get(at).and_then(|value| self.definition(value, name.mutability.is_some()));
            defined.push((name.ident.clone(), meaning.unwrap_or(Meaning::Broken)));
        }
        self.scope.names.extend(defined);
    }

    fn definition(&mut self, expr: &syn::Expr, mutable: bool) -> Option<Meaning> {
        if self.is_size(expr) && !mutable {
            return self.size(expr).map(Meaning::Size);
        }
        let (value, in_formula) = (self.factor(expr)?, self.context == Context::Formula);
        let is_variable = |root| {
            self.scope
                .names
                .iter()
                .any(|(_, meaning)| matches!(meaning, Meaning::Variable(it) if it.root() == Some(root)))
        };
        let changes = |part: &Expr| {
            part.root().is_some_and(|root| matches!(root, Root::Shadow(_) | Root::ResultShadow) || is_variable(root))
        };
        if value.is_view() && value.depth() <= MAX_VIEW_DEPTH && !mutable && (in_formula || !value.any(&changes)) {
            return Some(Meaning::Value(value));
        }
        if value.form == Form::Operator {
            return self.error(expr, "this inverse is of a computed matrix; name that matrix instead, and invert its `lower(..)` or `upper(..)`");
        }
        let local = self.scope.locals.bind(&value, in_formula);
        Some(if mutable && !in_formula && matches!(local.op, Op::Place(..)) {
            Meaning::Variable(local)
        } else {
            Meaning::Value(local)
        })
    }
}

pub(super) fn result(root: Root, class: Class) -> Expr {
    Expr::place(root, Part::Whole, Shape::default(), class, Form::General)
}
