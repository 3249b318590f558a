//! Finds a rule's parameters among the operands of one call.
//!
//! Calling conventions split, pack and spill aggregates, but they keep the order of the scalars and
//! never let two parameters share an operand. So both sides are flattened and matched in order,
//! which covers every target without knowing any.

use std::ops::Range;
use std::slice::Iter;

use super::symbols::is_operation;
use super::{Arithmetic, Definition, Kind, Member, Parameter, Passing};
use crate::rule::{Access, Effects, Element, Precision, Role, RuleError, Site, Type};

/// No declared parameter has more scalars, so a larger operand need not be taken apart.
const MAX_LEAVES: u64 = 256;

/// Where some of the function's inputs or outputs travel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    Operand(usize),
    /// An array of scalars that the operand points to.
    Memory(usize, Access),
    Result,
}

pub(super) struct Carrier {
    pub place: Place,
    pub leaves: Range<usize>,
    varies: bool,
}

impl Carrier {
    pub fn is_input(&self) -> bool {
        matches!(self.place, Place::Operand(_) | Place::Memory(_, Access::Read | Access::Update))
    }

    pub fn is_output(&self) -> bool {
        matches!(self.place, Place::Result | Place::Memory(_, Access::Write | Access::Update))
    }
}

/// One scalar, or one SIMD vector that is treated lane by lane.
pub(super) struct Leaf {
    pub carrier: usize,
    /// The members that lead to it in a value.
    pub path: Vec<u32>,
    pub ty: Type,
}

pub(super) struct Binding {
    pub carriers: Vec<Carrier>,
    pub leaves: Vec<Leaf>,
    /// The leaves of each slot: two for a complex number.
    pub slots: Vec<Range<usize>>,
    /// The widest precision in the call.
    pub precision: Precision,
    pub lanes: Option<u32>,
    /// Whether a vector holds the members of one parameter, as `<2 x float>` holds a complex number.
    unpacks_vectors: bool,
}

impl Binding {
    pub fn new(definition: &Definition, site: &Site) -> Result<Binding, RuleError> {
        [false, true].into_iter().find_map(|unpacks| Matcher::run(definition, site, unpacks)).ok_or_else(|| {
            let operands = site.operands.iter().zip(&site.pointees).map(|(ty, pointee)| pointee.as_ref().unwrap_or(ty));
            RuleError::new(format!(
                "the rule is declared as `{}`, but `{}` is called here with ({}) and returns {}",
                definition.signature.text,
                site.symbol,
                describe_all(operands),
                describe(&site.result),
            ))
        })
    }

    /// The precision in which formulas are evaluated. Half precision has no libm, and too little range for
    /// intermediate results.
    pub fn working_precision(&self) -> Precision {
        self.precision.max(Precision::Single)
    }

    pub fn carrier_of(&self, leaf: usize) -> &Carrier {
        &self.carriers[self.leaves[leaf].carrier]
    }

    /// The types of the members, if a value of this type holds several leaves.
    pub fn members(&self, ty: &Type) -> Option<Vec<Type>> {
        match ty {
            Type::Void => Some(Vec::new()),
            Type::Struct(members) => Some(members.clone()),
            Type::Array(member, count @ ..=MAX_LEAVES) => Some(vec![(**member).clone(); *count as usize]),
            Type::Vector(lane, count @ ..=16) if self.unpacks_vectors => Some(vec![(**lane).clone(); *count as usize]),
            _ => None,
        }
    }

    /// A leaf of its carrier's value.
    pub fn pick<A: Arithmetic>(&self, emitter: &mut A, leaf: usize, whole: A::Value) -> A::Value {
        self.leaves[leaf].path.iter().fold(whole, |value, &member| emitter.extract(value, member))
    }

    /// The value of a carrier of type `ty`, from those of all leaves. None if its own are all zero.
    pub fn rebuild<A: Arithmetic>(
        &self,
        emitter: &mut A,
        carrier: &Carrier,
        ty: &Type,
        values: &[Option<A::Value>],
    ) -> Option<A::Value> {
        let values = &values[carrier.leaves.clone()];
        values.iter().find_map(|&value| value)?;
        Some(self.assemble(emitter, ty, &mut values.iter()))
    }

    fn assemble<A: Arithmetic>(&self, emitter: &mut A, ty: &Type, values: &mut Iter<Option<A::Value>>) -> A::Value {
        match self.members(ty) {
            Some(members) => {
                let members: Vec<_> = members.iter().map(|member| self.assemble(emitter, member, values)).collect();
                emitter.assemble(ty, &members)
            }
            None => values.next().copied().flatten().unwrap_or_else(|| emitter.zero(ty)),
        }
    }

    pub fn effects(&self, site: &Site) -> Effects {
        let mut roles = vec![Role::Inert; site.operands.len()];
        for carrier in &self.carriers {
            let leaves = &self.leaves[carrier.leaves.clone()];
            match carrier.place {
                Place::Operand(index) if carrier.varies && leaves.iter().any(|leaf| leaf.ty.precision().is_some()) => {
                    roles[index] = Role::Number;
                }
                Place::Memory(index, access) => {
                    let count = Some(leaves.len() as u32);
                    roles[index] = match leaves[0].ty {
                        Type::Real(precision) => Role::Memory { element: Element::Real(precision), count, access },
                        Type::Int(bits @ 16..) => Role::Memory { element: Element::Integer(bits / 8), count, access },
                        _ => Role::Memory { element: Element::Integer(1), count: None, access },
                    };
                }
                _ => {}
            }
        }
        let has_floats =
            |carrier: &Carrier| self.leaves[carrier.leaves.clone()].iter().any(|leaf| leaf.ty.precision().is_some());
        let varies = self.carriers.iter().any(|carrier| carrier.is_input() && carrier.varies && has_floats(carrier));
        let returns_floats = self.carriers.iter().any(|carrier| carrier.place == Place::Result && has_floats(carrier));
        Effects::new(roles, varies && returns_floats)
    }
}

struct Matcher<'a> {
    site: &'a Site,
    binding: Binding,
    next_operand: usize,
    /// The declared member of each leaf so far.
    declared: Vec<Member>,
}

impl Matcher<'_> {
    fn run(definition: &Definition, site: &Site, unpacks_vectors: bool) -> Option<Binding> {
        let signature = &definition.signature;
        let slot_count = signature.parameters.iter().map(|parameter| parameter.members.len()).sum::<usize>();
        let binding = Binding {
            carriers: Vec::new(),
            leaves: Vec::new(),
            slots: vec![0..0; slot_count + signature.result.len()],
            precision: Precision::Half,
            lanes: None,
            unpacks_vectors,
        };
        let mut matcher = Matcher { site, binding, next_operand: site.returns_in_memory.into(), declared: Vec::new() };

        // Where C writes through pointers, an intrinsic or an operation of MLIR returns further members.
        let mut returned = vec![(slot_count, signature.result)];
        let mut referenced = Vec::new();
        let mut slot = 0;
        for parameter in signature.parameters {
            match parameter.passing {
                Passing::Value => matcher.by_value(parameter, slot)?,
                Passing::Write if is_operation(&site.symbol) => returned.push((slot, parameter.members)),
                _ => referenced.push((matcher.take_operand()?, parameter, slot)),
            }
            slot += parameter.members.len();
        }
        match site.pointees.first() {
            Some(Some(ty)) if site.returns_in_memory => {
                matcher.add_carrier(Place::Memory(0, Access::Write), ty, true)?
            }
            _ => matcher.add_carrier(Place::Result, &site.result, true)?,
        }
        returned.into_iter().for_each(|(slot, members)| matcher.declare(slot, members));
        matcher.is_balanced().then_some(())?;
        for (operand, parameter, slot) in referenced {
            matcher.by_reference(operand, parameter, slot)?;
        }
        matcher.finish()
    }

    fn take_operand(&mut self) -> Option<usize> {
        self.next_operand += 1;
        (self.next_operand <= self.site.operands.len()).then_some(self.next_operand - 1)
    }

    fn is_balanced(&self) -> bool {
        self.binding.leaves.len() == self.declared.len()
    }

    fn declare(&mut self, first_slot: usize, members: &[Member]) {
        for (slot, &member) in (first_slot..).zip(members) {
            self.binding.slots[slot] = self.declared.len()..self.declared.len() + member.parts();
            self.declared.extend(std::iter::repeat_n(member, member.parts()));
        }
    }

    fn by_value(&mut self, parameter: &Parameter, slot: usize) -> Option<()> {
        self.declare(slot, parameter.members);
        while self.binding.leaves.len() < self.declared.len() {
            let index = self.take_operand()?;
            match &self.site.pointees[index] {
                Some(ty) => self.add_carrier(Place::Memory(index, Access::Read), ty, parameter.varies)?,
                None => self.add_carrier(Place::Operand(index), &self.site.operands[index], parameter.varies)?,
            }
        }
        self.is_balanced().then_some(())
    }

    /// A pointer has no type, so floats of open width take the one precision of those passed by value.
    fn by_reference(&mut self, operand: usize, parameter: &Parameter, slot: usize) -> Option<()> {
        let first = parameter.members[0];
        let open = self.binding.leaves.iter().zip(&self.declared).filter(|(_, member)| member.bits.is_none());
        let mut precisions = open.filter_map(|(leaf, _)| leaf.ty.precision());
        let precision = precisions.next().filter(|&first| precisions.all(|other| other == first));
        let needs_precision = first.bits.is_none() && matches!(first.kind, Kind::Real | Kind::Complex);
        if self.site.operands[operand] != Type::Pointer || needs_precision && precision.is_none() {
            return None;
        }
        let access = match parameter.passing {
            Passing::Write => Access::Write,
            Passing::Update => Access::Update,
            Passing::Value | Passing::Read => Access::Read,
        };
        let part = first.part_type(precision.unwrap_or(Precision::Double));
        let count = parameter.members.iter().map(|member| member.parts() as u64).sum();
        self.declare(slot, parameter.members);
        self.add_carrier(Place::Memory(operand, access), &Type::Array(Box::new(part), count), parameter.varies)
    }

    fn add_carrier(&mut self, place: Place, ty: &Type, varies: bool) -> Option<()> {
        let first = self.binding.leaves.len();
        let mut pending = vec![(Vec::new(), ty.clone())];
        while let Some((path, ty)) = pending.pop() {
            match self.binding.members(&ty) {
                Some(members) => pending.extend(
                    members.into_iter().enumerate().rev().map(|(at, ty)| ([&path[..], &[at as u32]].concat(), ty)),
                ),
                None => self.binding.leaves.push(Leaf { carrier: self.binding.carriers.len(), path, ty }),
            }
            (self.binding.leaves.len() - first <= MAX_LEAVES as usize).then_some(())?;
        }
        let leaves = &self.binding.leaves[first..];
        let is_array = leaves.first().is_some_and(|first| {
            matches!(first.ty, Type::Real(_) | Type::Int(_)) && leaves.iter().all(|leaf| leaf.ty == first.ty)
        });
        self.binding.carriers.push(Carrier { place, leaves: first..self.binding.leaves.len(), varies });
        (is_array || !matches!(place, Place::Memory(..))).then_some(())
    }

    fn finish(mut self) -> Option<Binding> {
        let lanes_of = |ty: &Type| if let Type::Vector(_, lanes) = ty { Some(*lanes) } else { None };
        let lanes = self.binding.leaves.iter().find_map(|leaf| lanes_of(&leaf.ty));
        let reduces = self.declared.iter().any(|member| member.kind == Kind::Lanes);
        let fits = |(leaf, member): (&Leaf, &Member)| {
            let scalar = if let Type::Vector(lane, _) = &leaf.ty { lane } else { &leaf.ty };
            let is_right_kind = match (member.kind, scalar) {
                (Kind::Int | Kind::Text, Type::Int(_)) | (Kind::Real | Kind::Complex | Kind::Lanes, Type::Real(_)) => {
                    member.bits.is_none() || *scalar == member.part_type(Precision::Double)
                }
                _ => false,
            };
            is_right_kind
                && match member.kind {
                    Kind::Lanes => lanes.is_some() && lanes_of(&leaf.ty) == lanes,
                    Kind::Real => lanes_of(&leaf.ty) == lanes.filter(|_| !reduces),
                    Kind::Complex => lanes.is_none(),
                    Kind::Int | Kind::Text => lanes_of(&leaf.ty).is_none_or(|own| Some(own) == lanes && !reduces),
                }
        };
        let all_fit = self.binding.leaves.iter().zip(&self.declared).all(fits);
        self.binding.lanes = lanes;
        self.binding.precision =
            self.binding.leaves.iter().filter_map(|leaf| leaf.ty.precision()).max().unwrap_or(Precision::Double);
        (all_fit && self.next_operand == self.site.operands.len()).then_some(self.binding)
    }
}

fn describe_all<'a>(types: impl Iterator<Item = &'a Type>) -> String {
    types.map(describe).collect::<Vec<_>>().join(", ")
}

fn describe(ty: &Type) -> String {
    match ty {
        Type::Void => "nothing".to_owned(),
        Type::Int(bits) => format!("i{bits}"),
        Type::Real(Precision::Brain) => "bf16".to_owned(),
        Type::Real(Precision::Extended) => "f80".to_owned(),
        Type::Real(precision) => format!("f{}", precision.bytes() * 8),
        Type::Pointer => "a pointer".to_owned(),
        Type::Vector(lane, count) => format!("<{count} x {}>", describe(lane)),
        Type::Array(member, count) => format!("[{}; {count}]", describe(member)),
        Type::Struct(members) => format!("({})", describe_all(members.iter())),
        Type::Other => "an unsupported type".to_owned(),
    }
}
