//! Matches the operands of a call with the parameters of a routine.

use super::convention::Convention;
use super::{Family, Field, Flag, Kind, Parameter, Pattern, Returns};
use crate::rule::{Access, Effects, Element, Role, RuleError, Site, Type};

/// Where one argument is among the operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Passing {
    Absent,
    Value(usize),
    /// A complex number in this operand and the next.
    Pair(usize),
    Reference(usize),
}

impl Passing {
    pub fn operands(self) -> std::ops::Range<usize> {
        match self {
            Passing::Absent => 0..0,
            Passing::Value(at) | Passing::Reference(at) => at..at + 1,
            Passing::Pair(at) => at..at + 2,
        }
    }
}

/// A call, understood.
#[derive(Clone)]
pub(super) struct Binding {
    pub field: Field,
    pub convention: Convention,
    /// For each parameter, itself and its increment or leading dimension.
    pub passings: Vec<(Passing, Passing)>,
    /// The operand that points to the result, unless that is returned.
    pub result_place: Option<usize>,
    roles: Vec<Role>,
}

impl Pattern {
    /// What a call does with each operand.
    pub(super) fn effects(&self, site: &Site) -> Result<Effects, RuleError> {
        let binding = self.bind(site)?;
        let result_varies = matches!(self.returns, Returns::Scalar | Returns::Real) && binding.result_place.is_none();
        Ok(Effects::new(binding.roles, result_varies))
    }

    pub(super) fn bind(&self, site: &Site) -> Result<Binding, RuleError> {
        let (_, field, convention) = self
            .variants()
            .find(|(symbol, ..)| *symbol == site.symbol)
            .ok_or_else(|| RuleError::new(format!("the rule does not know the symbol `{}`", site.symbol)))?;
        let matcher = Matcher { site, field, convention, roles: Vec::new() };
        matcher.all(self).map_err(|problem| RuleError::new(format!("`{}` is called with {problem}", site.symbol)))
    }
}

struct Matcher<'a> {
    site: &'a Site,
    field: Field,
    convention: Convention,
    /// One for each operand so far.
    roles: Vec<Role>,
}

impl Matcher<'_> {
    fn all(mut self, pattern: &Pattern) -> Result<Binding, String> {
        let family = self.convention.family;
        let by_pointer =
            pattern.returns != Returns::Nothing && (family == Family::Cublas || self.site.result == Type::Void);
        // f2c and Intel's compilers pass the place for a complex result first.
        let comes_first = self.site.returns_in_memory || family.by_reference();
        let mut result_place = None;
        if family == Family::Cublas {
            self.expect("handle", "a pointer", is_address)?;
            self.roles.push(Role::Inert);
        } else if by_pointer && comes_first {
            result_place = Some(self.result_place(pattern.returns)?);
        }
        let passings =
            pattern.parameters.iter().map(|parameter| self.parameter(parameter)).collect::<Result<_, _>>()?;
        if by_pointer && result_place.is_none() {
            result_place = Some(self.result_place(pattern.returns)?);
        } else if !by_pointer {
            self.check_result(pattern.returns)?;
        }
        let is_letter = |parameter: &&Parameter| matches!(parameter.kind, Kind::Flag(flag) if flag != Flag::Layout);
        let may_have_lengths = family.by_reference() || family == Family::Own;
        let lengths = if may_have_lengths { pattern.parameters.iter().filter(is_letter).count() } else { 0 };
        let rest = &self.site.operands[self.roles.len()..];
        if rest.len() > lengths || !rest.iter().all(|ty| matches!(ty, Type::Int(_))) {
            return Err(format!("{} arguments, but its rule expects {}", self.site.operands.len(), self.roles.len()));
        }
        self.roles.resize(self.site.operands.len(), Role::Inert);
        Ok(Binding { field: self.field, convention: self.convention, passings, result_place, roles: self.roles })
    }

    fn next(&self) -> Option<&Type> {
        self.site.operands.get(self.roles.len())
    }

    fn expect(&self, name: &str, wanted: &str, fits: impl Fn(&Type) -> bool) -> Result<usize, String> {
        match self.next() {
            Some(ty) if fits(ty) => Ok(self.roles.len()),
            Some(ty) => {
                Err(format!("{} as argument {}, but `{name}` must be {wanted}", describe(ty), self.roles.len() + 1))
            }
            None => Err(format!("only {} arguments, so `{name}` is missing", self.roles.len())),
        }
    }

    fn reference(
        &mut self,
        name: &str,
        element: Element,
        count: Option<u32>,
        access: Access,
    ) -> Result<Passing, String> {
        let at = self.expect(name, "a pointer", is_address)?;
        self.roles.push(Role::Memory { element, count, access });
        Ok(Passing::Reference(at))
    }

    fn integers(&self) -> Element {
        Element::Integer(self.convention.integer_bits / 8)
    }

    fn reals(&self) -> Element {
        Element::Real(self.field.precision())
    }

    fn parameter(&mut self, parameter: &Parameter) -> Result<(Passing, Passing), String> {
        let (name, family) = (parameter.name, self.convention.family);
        let access = match (parameter.read, parameter.written) {
            (true, true) => Access::Update,
            (false, true) => Access::Write,
            (_, false) => Access::Read,
        };
        let passing = match &parameter.kind {
            Kind::Flag(Flag::Layout) if !matches!(family, Family::Cblas | Family::Own) => Passing::Absent,
            Kind::Flag(_) => self.integer(name, true)?,
            Kind::Len => self.integer(name, false)?,
            Kind::Scalar => self.scalar(name, self.field)?,
            Kind::Real => self.scalar(name, self.field.real())?,
            Kind::Array(_) => self.reference(name, self.reals(), None, access)?,
            Kind::Pivots(_) => self.reference(name, self.integers(), None, access)?,
            Kind::Info => self.reference(name, self.integers(), Some(1), Access::Write)?,
        };
        let step = match parameter.extent().filter(|extent| extent.strided) {
            Some(extent) if extent.columns.is_some() => self.integer(&format!("ld{name}"), false)?,
            Some(_) => self.integer(&format!("inc{name}"), false)?,
            None => Passing::Absent,
        };
        Ok((passing, step))
    }

    fn integer(&mut self, name: &str, is_flag: bool) -> Result<Passing, String> {
        let family = self.convention.family;
        if family.by_reference() || family == Family::Own && self.next() == Some(&Type::Pointer) {
            let element = if is_flag { Element::Integer(1) } else { self.integers() };
            return self.reference(name, element, Some(1), Access::Read);
        }
        let at = self.expect(name, "an integer", |ty| matches!(ty, Type::Int(8 | 16 | 32 | 64)))?;
        if let (Type::Int(bits @ 32..), false) = (&self.site.operands[at], is_flag) {
            self.convention.integer_bits = *bits;
        }
        self.roles.push(Role::Inert);
        Ok(Passing::Value(at))
    }

    fn scalar(&mut self, name: &str, field: Field) -> Result<Passing, String> {
        let by_reference = match self.convention.family {
            Family::Fortran | Family::CublasFortran | Family::Cublas => true,
            Family::Cblas => field.is_complex(),
            Family::CublasLegacy | Family::Own => self.next() == Some(&Type::Pointer),
        };
        if by_reference {
            return self.reference(name, self.reals(), Some(field.parts() as u32), Access::Read);
        }
        let part = field.part();
        if field.is_complex() && self.next().is_some_and(|ty| is_pair(ty, &part)) {
            self.roles.push(Role::Number);
            return Ok(Passing::Value(self.roles.len() - 1));
        }
        let first = self.roles.len();
        for _ in 0..field.parts() {
            self.expect(name, &describe(&part), |ty| *ty == part)?;
            self.roles.push(Role::Number);
        }
        Ok(if field.is_complex() { Passing::Pair(first) } else { Passing::Value(first) })
    }

    fn result_place(&mut self, returns: Returns) -> Result<usize, String> {
        let (element, count) = match returns {
            Returns::Scalar => (self.reals(), self.field.parts() as u32),
            Returns::Real => (self.reals(), 1),
            Returns::Index | Returns::Nothing => (self.integers(), 1),
        };
        self.reference("result", element, Some(count), Access::Write)?;
        Ok(self.roles.len() - 1)
    }

    fn check_result(&self, returns: Returns) -> Result<(), String> {
        let result = &self.site.result;
        let fits = match returns {
            Returns::Nothing | Returns::Index => matches!(result, Type::Void | Type::Int(_)),
            Returns::Scalar if self.field.is_complex() => is_pair(result, &self.field.part()),
            // f2c returns single precision as a double.
            Returns::Scalar | Returns::Real => [self.field.part(), Field::D.part()].contains(result),
        };
        if fits { Ok(()) } else { Err(format!("{} as its result, which its rule does not declare", describe(result))) }
    }
}

/// Julia passes pointers as integers.
fn is_address(ty: &Type) -> bool {
    matches!(ty, Type::Pointer | Type::Int(64))
}

fn is_pair(ty: &Type, part: &Type) -> bool {
    match ty {
        Type::Vector(member, 2) | Type::Array(member, 2) => **member == *part,
        Type::Struct(members) => *members == [part.clone(), part.clone()],
        _ => false,
    }
}

fn describe(ty: &Type) -> String {
    match ty {
        Type::Void => "nothing".to_owned(),
        Type::Int(bits) => format!("an integer of {bits} bits"),
        Type::Real(precision) => format!("a float of {} bits", precision.bytes() * 8),
        Type::Pointer => "a pointer".to_owned(),
        _ => "an aggregate".to_owned(),
    }
}
