//! Sizes, flags and conditions.

use quote::ToTokens;
use syn::{BinOp, Expr, Ident, Lit, Stmt, UnOp};

use super::{Checker, Context, Meaning, alternative, bare, call, ident};
use crate::blas::signature::{Flag, Kind};
use crate::blas::size::{Atom, Condition, Size};
use crate::common::did_you_mean;

/// The most names in one size, after those of `let` have been replaced.
const MAX_WEIGHT: usize = 64;

impl Checker<'_> {
    pub(super) fn unknown<T>(&mut self, name: &Ident) -> Option<T> {
        let parameters = self.signature.parameters.iter().map(|parameter| &parameter.name);
        let known = parameters.chain(self.scope.names.iter().map(|(name, _)| name)).map(Ident::to_string);
        let hint = did_you_mean(&name.to_string(), known);
        self.error(name, format!("unknown name `{name}`{hint}"))
    }

    fn kind_of(&self, expr: &Expr) -> Option<(usize, Kind)> {
        let index = self.parameter(ident(expr)?)?;
        Some((index, self.signature.parameters[index].kind))
    }

    /// Whether an expression is an integer, by the look of its leftmost name.
    pub(super) fn is_size(&self, expr: &Expr) -> bool {
        match bare(expr) {
            Expr::Lit(literal) => matches!(literal.lit, Lit::Int(_)),
            Expr::Binary(binary) => self.is_size(&binary.left) && self.is_size(&binary.right),
            Expr::Unary(unary) => self.is_size(&unary.expr),
            Expr::If(_) => true,
            _ => {
                call(expr).is_some_and(|(name, _)| matches!(&*name, "min" | "max" | "inc"))
                    || matches!(self.kind_of(expr), Some((_, Kind::Len)))
                    || matches!(ident(expr).and_then(|name| self.meaning(name)), Some(Meaning::Size(_)))
            }
        }
    }

    pub(super) fn size(&mut self, expr: &Expr) -> Option<Size> {
        let size = self.any_size(expr)?;
        if size.weight() > MAX_WEIGHT {
            self.error(expr, format!("this size has more than {MAX_WEIGHT} terms and factors"))
        } else {
            Some(size)
        }
    }

    fn any_size(&mut self, expr: &Expr) -> Option<Size> {
        let not_a_size = "a size is made of `Len` parameters, whole numbers, `+`, `-`, `*`, `min`, `max` and `if`";
        if let Some(name) = ident(expr) {
            return match (self.meaning(name), self.kind_of(expr)) {
                (Some(Meaning::Size(size)), _) => Some(size.clone()),
                (Some(Meaning::Broken), _) | (_, Some((_, Kind::Broken))) => None,
                (_, Some((index, Kind::Len))) => Some(Atom::Parameter(index, name.to_string()).into()),
                (None, None) => self.unknown(name),
                _ => self.error(name, format!("`{name}` is not a `Len`, so it cannot be a size")),
            };
        }
        match (bare(expr), call(expr)) {
            (Expr::Lit(literal), _) => match &literal.lit {
                Lit::Int(number) if let Ok(number) = number.base10_parse::<i32>() => Some(i64::from(number).into()),
                _ => self.error(expr, not_a_size),
            },
            (Expr::Unary(unary), _) if matches!(unary.op, UnOp::Neg(_)) => {
                Some(Size::default().minus(&self.size(&unary.expr)?))
            }
            (Expr::Binary(binary), _) => {
                let (left, right) = (self.size(&binary.left), self.size(&binary.right));
                match binary.op {
                    BinOp::Add(_) => Some(left?.plus(&right?)),
                    BinOp::Sub(_) => Some(left?.minus(&right?)),
                    BinOp::Mul(_) => Some(left?.times(&right?)),
                    _ => self.error(binary.op, not_a_size),
                }
            }
            (Expr::If(choice), _) => match (&choice.then_branch.stmts[..], &alternative(choice)[..]) {
                ([Stmt::Expr(yes, None)], [Stmt::Expr(no, None)]) => {
                    let (test, yes, no) = (self.condition(&choice.cond), self.size(yes), self.size(no));
                    Some(Size::choose(test?, yes?, no?))
                }
                _ => self.error(expr, "each arm of this `if` must be one size"),
            },
            (_, Some((name, arguments))) => match (&*name, &arguments[..]) {
                ("min" | "max", [a, b]) => {
                    let (a, b) = (self.size(a), self.size(b));
                    Some(Size::extreme(if name == "min" { Atom::Min } else { Atom::Max }, a?, b?))
                }
                ("inc", [vector]) if let Some((index, Kind::Vector)) = self.kind_of(vector) => {
                    Some(Atom::Increment(index, vector.to_token_stream().to_string()).into())
                }
                ("inc", _) => self.error(expr, "`inc` takes one `Vector` parameter"),
                _ => self.error(expr, not_a_size),
            },
            _ => self.error(expr, not_a_size),
        }
    }

    /// The parameter that an expression names, which must be this kind of flag.
    pub(super) fn flag(&mut self, expr: &Expr, wanted: &str) -> Option<usize> {
        match (ident(expr), self.kind_of(expr)) {
            (_, Some((index, Kind::Flag(flag)))) if flag.name == wanted => Some(index),
            (_, Some((_, Kind::Broken))) => None,
            (Some(name), Some((_, kind))) => self.error(
                expr,
                format!("this needs a flag of kind `{wanted}`, but `{name}` is of kind `{}`", kind.name()),
            ),
            (Some(name), None) if self.meaning(name).is_none() => self.unknown(name),
            _ => self.error(expr, format!("this needs the name of a flag of kind `{wanted}`")),
        }
    }

    /// That a flag has one of its choices. With two choices, the second is "not the first".
    pub(super) fn is(&self, index: usize, choice: usize) -> Condition {
        let parameter = &self.signature.parameters[index];
        let Kind::Flag(Flag { choices, .. }) = parameter.kind else { unreachable!("only flags have choices") };
        match choice {
            1 if choices.len() == 2 => self.is(index, 0).opposite(),
            _ => Condition::Is(index, choice as i64, format!("{} == {}", parameter.name, choices[choice])),
        }
    }

    pub(super) fn condition(&mut self, expr: &Expr) -> Option<Condition> {
        let not_a_condition =
            "a condition compares a flag with a choice, two sizes, or `ret` with 0, or is `same(x, y)`";
        match (bare(expr), call(expr)) {
            (Expr::Unary(unary), _) if matches!(unary.op, UnOp::Not(_)) => {
                Some(self.condition(&unary.expr)?.opposite())
            }
            (Expr::Binary(binary), _) => match binary.op {
                BinOp::And(_) | BinOp::Or(_) => {
                    let (left, right) =
                        (self.condition(&binary.left).map(Box::new), self.condition(&binary.right).map(Box::new));
                    Some(if matches!(binary.op, BinOp::And(_)) {
                        Condition::And(left?, right?)
                    } else {
                        Condition::Or(left?, right?)
                    })
                }
                BinOp::Eq(_) => self.equality(&binary.left, &binary.right),
                BinOp::Ne(_) => Some(self.equality(&binary.left, &binary.right)?.opposite()),
                BinOp::Lt(_) | BinOp::Le(_) | BinOp::Gt(_) | BinOp::Ge(_) => {
                    let (left, right) = (self.size(&binary.left), self.size(&binary.right));
                    Some(match binary.op {
                        BinOp::Lt(_) => Condition::Less(left?, right?),
                        BinOp::Gt(_) => Condition::Less(right?, left?),
                        BinOp::Le(_) => Condition::Less(right?, left?).opposite(),
                        _ => Condition::Less(left?, right?).opposite(),
                    })
                }
                _ => self.error(expr, not_a_condition),
            },
            (_, Some((name, arguments))) if name == "same" => {
                match arguments.iter().map(|argument| self.kind_of(argument)).collect::<Vec<_>>()[..] {
                    [Some((a, first)), Some((b, second))] if first.is_array() && first == second => {
                        Some(Condition::Same(a, b))
                    }
                    _ => self.error(expr, "`same` takes two array parameters of one kind"),
                }
            }
            _ => self.error(expr, not_a_condition),
        }
    }

    fn equality(&mut self, left: &Expr, right: &Expr) -> Option<Condition> {
        if let Some((index, Kind::Flag(flag))) = self.kind_of(left) {
            let word = right.to_token_stream().to_string();
            return match flag.choices.iter().position(|choice| *choice == word) {
                Some(choice) => Some(self.is(index, choice)),
                None => {
                    self.error(right, format!("a flag of kind `{}` is one of {}", flag.name, flag.choices.join(", ")))
                }
            };
        }
        if ident(left).is_some_and(|name| name == "ret")
            && self.signature.returns_number()
            && self.context != Context::Signature
        {
            let is_zero = matches!(&*right.to_token_stream().to_string(), "0" | "0.0");
            return if is_zero {
                Some(Condition::ResultIsZero)
            } else {
                self.error(right, "`ret` can only be compared with 0")
            };
        }
        let (left, right) = (self.size(left), self.size(right));
        Some(Condition::Equal(left?, right?))
    }
}
