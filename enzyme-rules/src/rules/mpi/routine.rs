//! The rule for one line of the table.

use super::datatypes::{self, Datatype};
use super::record::{self, WORD};
use super::{HELPERS, names};
use crate::rule::{
    Access, Communication, Constant, Effects, Element, Emitter, Helpers, Pullback, Purity, Role, Rule, RuleError,
    RuleInfo, Site, Type, Value,
};

/// What an argument is in C. Fortran passes them all by reference, and adds an error code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Parameter {
    /// A buffer, which the next `Count` and `Datatype` describe.
    Sent,
    Received,
    /// A receive buffer that may be sent from too, as with `MPI_IN_PLACE`.
    Updated,
    Count,
    Rank,
    Tag,
    Datatype,
    Operation,
    Comm,
    /// The address of one or more handles, which the routine changes.
    Handles,
    Statuses,
}

pub(super) struct Routine {
    pub name: &'static str,
    pub parameters: &'static [Parameter],
    pub adjoint: &'static str,
    pub doc: &'static str,
    pub origin: &'static str,
}

const INT: Type = Type::Int(32);

/// An `int` or a handle. Those that follow it in an array belong to the same object, so one stands for all.
pub(super) const fn integer(access: Access) -> Role {
    Role::Memory { element: Element::Integer(4), count: Some(1), access }
}

impl Parameter {
    fn access(self) -> Option<Access> {
        match self {
            Parameter::Sent => Some(Access::Read),
            Parameter::Received => Some(Access::Write),
            Parameter::Updated => Some(Access::Update),
            _ => None,
        }
    }

    fn fits(self, ty: &Type) -> bool {
        match self {
            Parameter::Count | Parameter::Rank | Parameter::Tag => *ty == INT,
            Parameter::Datatype | Parameter::Operation | Parameter::Comm => [INT, Type::Pointer].contains(ty),
            _ => *ty == Type::Pointer,
        }
    }
}

impl Routine {
    fn fits(&self, site: &Site) -> bool {
        let (types, count) = (&site.operands, self.parameters.len());
        match names::is_fortran(&site.symbol) {
            // The length of a buffer of characters comes after the error code.
            true => types.get(..=count).is_some_and(|types| types.iter().all(|ty| *ty == Type::Pointer)),
            false => types.len() == count && self.parameters.iter().zip(types).all(|(wanted, ty)| wanted.fits(ty)),
        }
    }

    /// The first argument of this kind from `start` on, if it is a constant.
    fn constant<'s>(&self, site: &'s Site, kind: Parameter, start: usize) -> Option<&'s Constant> {
        let place = (start..self.parameters.len()).find(|&place| self.parameters[place] == kind)?;
        site.constants[place].as_ref()
    }

    fn buffers<'a>(&'a self, site: &'a Site) -> impl Iterator<Item = (usize, Datatype)> + 'a {
        let places = (0..self.parameters.len()).filter(|&place| self.parameters[place].access().is_some());
        places.map(|place| (place, Datatype::of(self.constant(site, Parameter::Datatype, place))))
    }

    fn other_operation(&self, site: &Site) -> Option<&'static str> {
        datatypes::other_operation(self.constant(site, Parameter::Operation, 0))
    }

    fn role(&self, site: &Site, place: usize) -> Role {
        let Some(access) = self.parameters[place].access() else {
            return match self.parameters[place] {
                Parameter::Handles | Parameter::Statuses => integer(Access::Update),
                _ if names::is_fortran(&site.symbol) => integer(Access::Read),
                _ => Role::Inert,
            };
        };
        // A collective with two counts moves a block for each rank.
        let has_blocks = !self.parameters.contains(&Parameter::Tag)
            && self.parameters.iter().filter(|&&parameter| parameter == Parameter::Count).count() == 2;
        let count = match self.constant(site, Parameter::Count, place) {
            Some(Constant::Int(count @ 1..) | Constant::Reference(count @ 1..)) if !has_blocks => {
                u32::try_from(*count).ok()
            }
            _ => None,
        };
        let (element, count) = match Datatype::of(self.constant(site, Parameter::Datatype, place)) {
            Datatype::Floats(precision, each) => (Element::Real(precision), count.map(|count| count * each)),
            Datatype::Integers(bytes) => (Element::Integer(bytes), count),
            Datatype::Opaque(_) | Datatype::Unknown => (Element::Any, None),
        };
        Role::Memory { element, count, access }
    }

    /// Refuses what can be seen to have no derivative. The helpers stop at the rest.
    fn check(&self, emitter: &Emitter<'_>) -> Result<(), RuleError> {
        let site = emitter.site();
        if !self.fits(site) {
            return Err(RuleError::new(format!("its arguments are not those of `{}` in MPICH or Open MPI", self.name)));
        }
        if let Some(name) = self.other_operation(site).filter(|_| emitter.is_varied() && emitter.is_wanted()) {
            let way_out = "gather the values with `MPI_Allgather`, and combine them in the program";
            return Err(RuleError::new(format!("the reduction operation `{name}` is not supported; {way_out}")));
        }
        self.buffers(site).try_for_each(|(place, datatype)| match datatype {
            Datatype::Opaque(name) if emitter.is_active(place) => Err(RuleError::new(format!(
                "a buffer of `{name}` may hold active values; send them as `MPI_DOUBLE` or `MPI_FLOAT`"
            ))),
            _ => Ok(()),
        })
    }

    /// Calls the helper in place of the routine, and gives the call's record.
    fn call_helper(&self, emitter: &mut Emitter<'_>, is_reverse: bool) -> Result<Value, RuleError> {
        self.check(emitter)?;
        let is_fortran = names::is_fortran(&emitter.site().symbol);
        let place_of = |kinds: &[Parameter]| self.parameters.iter().position(|parameter| kinds.contains(parameter));
        let buffers = [place_of(&[Parameter::Sent]), place_of(&[Parameter::Received, Parameter::Updated])];
        let mut arguments = vec![record::make(emitter, buffers, is_reverse)];
        for (place, parameter) in self.parameters.iter().enumerate() {
            let mut argument = emitter.operand(place);
            if is_fortran && parameter.fits(&INT) {
                argument = emitter.load(&INT, argument);
            }
            let is_handle = parameter.fits(&INT) && parameter.fits(&Type::Pointer);
            arguments.push(if is_handle { emitter.convert(argument, &WORD) } else { argument });
        }
        let error = emitter.call(&self.helper(), &INT, &arguments, Purity::Effectful);
        if is_fortran {
            let place = emitter.operand(self.parameters.len());
            emitter.store(error, place);
        }
        let result = emitter.site().result.clone();
        let result = (result != Type::Void).then(|| emitter.convert(error, &result));
        emitter.stand_in(result);
        Ok(arguments[0])
    }

    pub fn helper(&self) -> String {
        format!("enzyme_{}", self.name.to_lowercase())
    }
}

impl Rule for Routine {
    fn info(&self) -> RuleInfo {
        let mut info = RuleInfo::new(self.name);
        // A program's own definition is a profiling wrapper, a serial stand-in or a namesake.
        (info.formula, info.doc, info.origin, info.fallback) = (self.adjoint, self.doc, self.origin, true);
        info
    }

    fn symbols(&self) -> Vec<String> {
        names::of(self.name).collect()
    }

    fn effects(&self, site: &Site) -> Result<Effects, RuleError> {
        let mut roles = vec![Role::Inert; site.operands.len()];
        // A call that does not fit must be refused even where it looks inactive, so the handlers do that.
        if !self.fits(site) {
            return Ok(Effects::new(roles, false).communicating(Communication::Constants));
        }
        (0..self.parameters.len()).for_each(|place| roles[place] = self.role(site, place));
        if names::is_fortran(&site.symbol) {
            roles[self.parameters.len()] = integer(Access::Write);
        }
        // What comes as bytes is constant, since a rank that sent anything else would have been refused.
        let is_opaque = self.buffers(site).all(|(_, datatype)| matches!(datatype, Datatype::Opaque(_)));
        let communication = match self.other_operation(site) {
            Some(_) => Communication::Constants,
            None if is_opaque => Communication::Outgoing,
            None => Communication::Derivatives,
        };
        Ok(Effects::new(roles, false).communicating(communication))
    }

    fn forward(&self, emitter: &mut Emitter<'_>) -> Result<(), RuleError> {
        self.call_helper(emitter, false).map(drop)
    }

    fn reverse(&self, emitter: &mut Emitter<'_>) -> Result<Pullback, RuleError> {
        let record = self.call_helper(emitter, true)?;
        if self.name == "MPI_Comm_free" {
            emitter.defer("enzyme_mpi_release", &[record]);
        }
        Ok(Box::new(move |emitter| {
            emitter.call("enzyme_mpi_reverse", &Type::Void, &[record], Purity::Effectful);
            Ok(())
        }))
    }

    fn helpers(&self) -> Option<Helpers> {
        Some(HELPERS)
    }
}
