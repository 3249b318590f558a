//! Calls of other routines from an explicit body.

use super::arguments::{Frame, Slot};
use super::code::{Code, Int, NO, YES};
use super::convention::Convention;
use super::library::{self, Argument};
use super::number::{Number, ZERO};
use super::view::{Storage, View};
use super::{Actual, Expr, Extent, Family, Kind, Layout, Parameter, Pattern, Returns, Root, Size, elementwise};

impl Frame {
    /// Calls a routine in the field of the call in hand. Arrays are passed as they are stored.
    pub fn call(&self, c: &Code, callee: &Pattern, actuals: &[Actual]) {
        let Some(&(_, name)) = callee.names.iter().find(|(field, _)| *field == c.field) else {
            return c.refuse("the rule calls a routine that does not exist in this precision");
        };
        let Some(convention) = self.convention_for(c, callee) else {
            return c
                .refuse(format!("the rule calls `{name}`, which its library lacks; name one with `library = \"..\"`"));
        };
        if callee.returns != Returns::Nothing || callee.parameters.len() != actuals.len() {
            let count = callee.parameters.len();
            return c
                .refuse(format!("the rule calls `{name}`, which must return nothing and be given {count} arguments"));
        }
        let arguments = callee.parameters.iter().zip(actuals).map(|(parameter, actual)| {
            let argument = self.argument(c, parameter, actual);
            if argument.is_none() {
                c.refuse(format!(
                    "the rule calls `{name}` with an argument of the wrong kind for `{}`",
                    parameter.name
                ));
            }
            argument
        });
        if let Some(arguments) = arguments.collect::<Option<Vec<_>>>() {
            library::call(c, convention, name, &arguments, None);
        }
    }

    fn convention_for(&self, c: &Code, callee: &Pattern) -> Option<Convention> {
        if callee.families == [Family::Own] {
            return Some(Convention {
                integer_bits: self.binding.convention.integer_bits,
                ..Convention::plain(Family::Own)
            });
        }
        let own = c.library.convention?;
        let fallback = (own.family == Family::Cblas).then(|| own.fortran());
        [Some(own), fallback].into_iter().flatten().find(|convention| callee.families.contains(&convention.family))
    }

    fn argument(&self, c: &Code, parameter: &Parameter, actual: &Actual) -> Option<Argument> {
        let field = if matches!(parameter.kind, Kind::Real) { c.field.real() } else { c.field };
        Some(match (&parameter.kind, actual) {
            (Kind::Flag(flag), Actual::Flag(index)) => {
                matches!(self.pattern.parameters[*index].kind, Kind::Flag(own) if own == *flag).then_some(())?;
                Argument::Flag(*flag, self.integers[*index])
            }
            (Kind::Flag(flag), Actual::Choice(choices)) => {
                Argument::Flag(*flag, Int::Known(choices.iter().find(|(kind, _)| kind == flag)?.1))
            }
            (Kind::Len, Actual::Size(size)) => Argument::Size(self.size(c, size)),
            (Kind::Scalar | Kind::Real, Actual::Size(Size::Constant(known))) => {
                Argument::Scalar(field, Number::known(*known as f64))
            }
            (Kind::Scalar | Kind::Real, Actual::Scalar(value)) => Argument::Scalar(field, self.number(c, value)),
            (Kind::Array(extent), Actual::Array(place)) => self.array_argument(c, extent, parameter.written, place)?,
            (Kind::Pivots(_), Actual::Array(place)) if !parameter.written => match self.slots.get(&place.root()?)? {
                Slot::Pivots(pivots) => Argument::Pointer(pivots.base),
                _ => return None,
            },
            (Kind::Info, Actual::Ignored) => {
                let zero = c.index(0);
                let status = c.emit(|e| e.variable(zero));
                Argument::Pointer(c.emit(|e| e.address(&status)))
            }
            _ => return None,
        })
    }

    fn array_argument(&self, c: &Code, extent: &Extent, written: bool, place: &Expr) -> Option<Argument> {
        let root = place.root()?;
        let mut frame = self.clone();
        match root {
            Root::Old(_) | Root::New(_) if written => return None,
            // The routine needs memory where a constant has no shadow.
            Root::Shadow(index) => {
                let real =
                    if self.slots.contains_key(&root) { self.guards.get(&root).copied().unwrap_or(YES) } else { NO };
                if real != YES {
                    let zeros = self.arrays[index]?.twin(c, c.not(real));
                    c.when(c.not(real), |c| elementwise::scale(c, zeros, ZERO));
                    let shadow = if real == NO { zeros } else { self.view(c, &Expr::Whole(root)) };
                    frame.slots.insert(root, Slot::View(View::pick(c, real, shadow, zeros)));
                }
            }
            _ => {}
        }
        let view = matches!(frame.slots.get(&root)?, Slot::View(_)).then(|| frame.view(c, place))?;
        match (&extent.columns, &extent.layout, view.storage) {
            (None, _, Storage::Vector)
            | (Some(_), Layout::Full, Storage::Full)
            | (Some(_), Layout::Band(..), Storage::Band { .. })
            | (Some(_), Layout::Packed, Storage::Packed { .. }) => {}
            _ => return None,
        }
        if extent.strided {
            return Some(if view.is_vector() { Argument::Vector(view.run(c)) } else { Argument::Matrix(view) });
        }
        c.fail_if(c.not(c.equal(view.lead, view.compact(c).0.lead)), "a rule passes an array with gaps as one without");
        Some(Argument::Pointer(view.base))
    }
}
