//! flang 22's run time, for routines that move or compute with arrays.
//!
//! The real routines read ranks and types from descriptors. A body that did so too would treat one
//! array as several types, so each call gets a body of its own, with plain loops over typed elements.
//! The body checks at run time what it assumes, and branches on a rank that cannot be found.

mod aliases;
mod allocation;
mod arrays;
mod assignment;
mod constants;
mod descriptions;
mod elements;
mod flags;
mod input;
mod layouts;
mod ownership;
mod procedures;
mod reductions;
mod sequences;
mod stacks;
mod text;
mod transformations;

pub(in crate::prepare) use aliases::confine_alias_tags;
pub(crate) use arrays::is_allocatable;
use arrays::{Array, Descriptor, HIGHEST_RANK, TYPE, dimension, require};
use constants::Constants;
use elements::{Choices, DERIVED, Element, NO_TYPE, UNKNOWN_TYPE, WIDE_TEXT};
pub(in crate::prepare) use flags::make_flags_inert;

use crate::analysis::induction::gcd;
use crate::llvm::{Builder, Function, Op, Place, Value};
use crate::prepare::{INLINED_FROM, copy};
use crate::runtime;

const PREFIX: &str = "_FortranA";

/// Something about an argument on which the shape of a body depends.
#[derive(Clone, PartialEq, Eq)]
enum Question {
    Rank(usize),
    IsPresent(usize),
    Number(usize),
    /// The place of the first one's dynamic type among those that these arguments may have.
    Type(Vec<usize>),
}

enum Obstacle {
    /// Only the running program can answer.
    Open(Question),
    Unsupported(&'static str),
}

const MISFIT: Obstacle = Obstacle::Unsupported("the ranks or the types of its arguments are not known, or do not fit");

const WIDE: Obstacle = Obstacle::Unsupported("its text is not of the default kind");

/// The result of the routine, if it has one.
type Emitted = Result<Option<Value>, Obstacle>;

/// Emits a routine. `shape` has a letter for each parameter that it reads: `p`ointer, `i`nteger or `f`loat.
struct Routine {
    shape: &'static str,
    emit: Box<dyn Fn(&Call<'_>) -> Emitted>,
}

fn routine(shape: &'static str, emit: impl Fn(&Call<'_>) -> Emitted + 'static) -> Option<Routine> {
    Some(Routine { shape, emit: Box::new(emit) })
}

fn find(callee: Function) -> Option<Routine> {
    let symbol = callee.name();
    let name = symbol.strip_prefix(PREFIX)?;
    let found = [
        allocation::find,
        assignment::find,
        transformations::find,
        reductions::find,
        sequences::find,
        stacks::find,
        input::find,
    ]
    .iter()
    .find_map(|find| find(name))?;
    let letters = callee.ty().parameters().into_iter().map(|ty| match ty.int_bits() {
        Some(_) => 'i',
        None if ty.is_pointer() => 'p',
        None => 'f',
    });
    letters.collect::<String>().starts_with(found.shape).then_some(found)
}

/// A body for each of the calls that is of a routine known here, or else the reason why it has none.
pub(super) fn bodies(
    calls: &[Value],
    functions: &[Function],
    requested: Function,
) -> Vec<(Value, Result<Function, &'static str>)> {
    let mut constants = None;
    let supply = |&site: &Value| {
        let callee = site.called_function()?;
        let routine = find(callee)?;
        let constants = constants.get_or_insert_with(|| Constants::new(callee.module(), functions, Some(requested)));
        let (body, b) = (copy::shell(callee), Builder::new(callee.module()));
        let (entry, first) = (body.add_block("entry"), body.add_block("first"));
        b.at_end(entry).jump(first);
        let call = Call { b: b.at_end(first), site, constants, parameters: body.parameters(), answers: Vec::new() };
        Some((site, call.emit(&routine).map(|()| body).inspect_err(|_| body.erase())))
    };
    calls.iter().filter_map(supply).collect()
}

/// Tells the analyses what the declarations say about text and records, if any of `originals` is in Fortran.
pub(in crate::prepare) fn describe_data(copies: &[Function], originals: &[Function], requested: Function) {
    let module = requested.module();
    if !originals.iter().copied().any(is_from_flang) {
        return;
    }
    let constants = Constants::new(module, copies, Some(requested));
    copies.iter().for_each(|&function| layouts::describe_copies(function, &constants));
    if !text::may_hold_floats(module) {
        copies.iter().copied().for_each(text::hide_text);
    }
}

/// clang and rustc each give every function an attribute that flang does not.
pub(crate) fn is_from_flang(function: Function) -> bool {
    let has = |key| function.value().string_attribute(Place::Function, key).is_some();
    function.has_body()
        && !["stack-protector-buffer-size", "probe-stack"].into_iter().any(has)
        && function.module().has_code_from("flang")
}

fn is_written_in_fortran(call: Value) -> bool {
    let name = call.metadata(INLINED_FROM).and_then(|node| node.operand(0)?.as_string());
    let origin =
        name.filter(|name| !name.starts_with("enzyme.")).and_then(|name| call.function().module().function(&name));
    origin.is_some_and(is_from_flang)
}

/// One call, while its body is written.
#[derive(Clone)]
struct Call<'a> {
    b: &'a Builder,
    site: Value,
    constants: &'a Constants,
    parameters: Vec<Value>,
    answers: Vec<(Question, i64)>,
}

impl<'a> Call<'a> {
    /// Ends the current block. An attempt that fails leaves blocks that nothing reaches.
    fn emit(&self, routine: &Routine) -> Result<(), &'static str> {
        let (b, start, attempt) = (self.b, self.b.block(), self.b.function().add_block("attempt"));
        b.at_end(attempt);
        let (wanted, emitted) = (b.function().ty().result(), (routine.emit)(self));
        match emitted {
            Ok(result) if result.map_or(wanted.is_void(), |result| result.ty() == wanted) => {
                b.ret(result);
                b.at_end(start).jump(attempt);
                Ok(())
            }
            _ => {
                b.unreachable();
                b.at_end(start);
                match emitted {
                    Err(Obstacle::Open(question)) => self.branch_on(question, routine),
                    Err(Obstacle::Unsupported(reason)) => Err(reason),
                    Ok(_) => Err("it is declared with another result than flang 22 gives it"),
                }
                .inspect_err(|_| _ = b.block().terminator().unwrap_or_else(|| b.unreachable()))
            }
        }
    }

    fn branch_on(&self, question: Question, routine: &Routine) -> Result<(), &'static str> {
        let (b, highest) = (self.b, self.constants.highest_rank as i64);
        let (value, last) = match question {
            Question::Rank(index) => (self.descriptor(index).rank(), highest),
            Question::IsPresent(index) => (b.unequal(self.parameters[index], b.module.pointer().zero()), 1),
            Question::Number(index) => (self.parameters[index], highest),
            Question::Type(ref indices) => {
                let index = indices[0];
                let (choices, rank) =
                    self.choices_among(indices).ok().zip(self.rank(index).ok()).ok_or("its rank is not known")?;
                (choices.place(self.descriptor(index), rank), choices.elements().len() as i64 - 1)
            }
        };
        let otherwise = b.function().add_block("otherwise");
        let switch = b.switch(b.resize(value, b.module.int(64), false), otherwise);
        let message = match question {
            Question::Type(_) => UNKNOWN_TYPE.into(),
            _ => format!("a Fortran array has a rank above {highest} that was not known when differentiating"),
        };
        runtime::fail(b.at_end(otherwise), &message);
        b.unreachable();
        let try_answer = |answer: i64| {
            let (block, mut call) = (b.function().add_block("case"), self.clone());
            call.answers.push((question.clone(), answer));
            b.at_end(block);
            call.emit(routine).inspect(|()| switch.add_case(b.i64(answer), block))
        };
        (0..=last).map(try_answer).reduce(Result::or).unwrap_or(Ok(()))
    }

    fn answer(&self, question: Question, known: Option<i64>) -> Result<i64, Obstacle> {
        let given = self.answers.iter().find(|(asked, _)| *asked == question).map(|&(_, answer)| answer);
        given.or(known).ok_or(Obstacle::Open(question))
    }

    fn descriptor(&self, index: usize) -> Descriptor<'a> {
        Descriptor { b: self.b, address: self.parameters[index] }
    }

    /// An integer argument, widened to 64 bits.
    fn integer(&self, index: usize) -> Value {
        self.b.resize(self.parameters[index], self.b.module.int(64), true)
    }

    /// An argument that is a dimension or a rank.
    fn small_number(&self, index: usize) -> Result<usize, Obstacle> {
        let number = self.answer(Question::Number(index), self.site.operand(index).as_int())?;
        (0..=HIGHEST_RANK as i64).contains(&number).then_some(number as usize).ok_or(MISFIT)
    }

    /// A `DIM` argument for an array of this rank, counted from 0.
    fn dim(&self, index: usize, rank: usize) -> Result<usize, Obstacle> {
        self.small_number(index)?.checked_sub(1).filter(|&dim| dim < rank).ok_or(MISFIT)
    }

    fn is_present(&self, index: usize) -> Result<bool, Obstacle> {
        let argument = self.site.operand(index);
        let known = (argument.is_constant() || argument.is(Op::Alloca)).then(|| (!argument.is_zero()).into());
        Ok(self.answer(Question::IsPresent(index), known)? != 0)
    }

    fn rank(&self, index: usize) -> Result<usize, Obstacle> {
        let known = self.constants.rank(self.site.operand(index));
        let rank = self.answer(Question::Rank(index), known.map(|rank| rank as i64))?;
        let is_so = self.b.equal(self.descriptor(index).rank(), self.b.module.int(8).int(rank));
        require(self.b, is_so, "a Fortran variable has changed its rank");
        Ok(rank as usize)
    }

    /// The types that an argument is seen to have, if any. Nothing says whether a variable is polymorphic,
    /// so it may have any type that extends one of those.
    fn seen_choices(&self, index: usize) -> Result<Option<Choices>, Obstacle> {
        let (descriptor, catalogue) = (self.site.operand(index), &self.constants.catalogue);
        let (codes, mut seen) = (self.constants.bytes(descriptor, TYPE), self.constants.descriptions(descriptor));
        let name = self.site.called_function().map(|callee| callee.name()).unwrap_or_default();
        let told = name.ends_with("DeallocatePolymorphic").then(|| self.site.operand(1));
        let is_unlimited = codes.contains(&NO_TYPE) || told.is_some_and(Value::is_zero);
        if let ([code], false) = (&codes[..], is_unlimited || codes.contains(&DERIVED)) {
            return if WIDE_TEXT.contains(code) {
                Err(WIDE)
            } else {
                Ok(Some(Choices::only(Element::from_code(*code))))
            };
        }
        seen.extend(told.filter(|declared| !declared.is_zero()));
        if let Some(Err(reason)) = seen.first().map(|&description| catalogue.record(description)) {
            return Err(Obstacle::Unsupported(reason));
        }
        seen.extend(catalogue.tested().iter().filter(|_| is_unlimited));
        let mut choices = Choices { is_open: is_unlimited, ..Choices::of_records(catalogue.family(&seen)) };
        for code in codes.into_iter().filter(|&code| code != DERIVED) {
            match Element::from_code(code) {
                Element::Bytes => choices.is_open = true,
                element => choices.known.push((code, element)),
            }
        }
        Ok((is_unlimited || !choices.known.is_empty()).then_some(choices))
    }

    /// A descriptor that may be of a derived type, but of which nothing else is seen, is taken for a component.
    fn guessed_choices(&self, index: usize) -> Choices {
        let name = self.site.called_function().map(|callee| callee.name()).unwrap_or_default();
        let status = [("AllocatableAllocate", 2), ("AllocatableDeallocate", 1)];
        // flang allocates the other types inline, unless it is asked for a status.
        let is_implied = status.iter().any(|&(end, flag)| name.ends_with(end) && self.site.operand(flag).is_zero());
        let guesses = self.constants.likely_descriptions(self.site.operand(index), is_implied);
        Choices { is_open: true, ..Choices::of_records(self.constants.catalogue.family(&guesses)) }
    }

    fn choices(&self, index: usize) -> Result<Choices, Obstacle> {
        self.choices_among(&[index])
    }

    /// The types of the first of these arguments that shows any.
    fn choices_among(&self, indices: &[usize]) -> Result<Choices, Obstacle> {
        let seen = indices.iter().find_map(|&index| self.seen_choices(index).transpose());
        seen.unwrap_or_else(|| Ok(self.guessed_choices(indices[0])))
    }

    /// The type behind a descriptor that is not polymorphic.
    fn fixed_element(&self, descriptor: Value) -> Result<Element, Obstacle> {
        match (&self.constants.bytes(descriptor, TYPE)[..], &self.constants.descriptions(descriptor)[..]) {
            ([DERIVED], &[only]) => {
                self.constants.catalogue.record(only).map(Element::Record).map_err(Obstacle::Unsupported)
            }
            (&[code], _) if code != DERIVED && code != NO_TYPE => Ok(Element::from_code(code)),
            _ => Err(MISFIT),
        }
    }

    /// The type that these arguments share. Only the first is sure to have it when the routine is called.
    fn element(&self, indices: &[usize]) -> Result<Element, Obstacle> {
        let mut elements = self.choices_among(indices)?.elements();
        if elements.len() > 1 {
            self.rank(indices[0])?;
        }
        let place = self.answer(Question::Type(indices.to_vec()), (elements.len() == 1).then_some(0))?;
        Ok(match elements.swap_remove(place as usize) {
            Element::Text if text::may_hold_floats(self.b.module) => Element::Bytes,
            element => element,
        })
    }

    /// The type of a variable that has only its descriptor copied. `Bytes` stands for all derived types.
    fn untouched_element(&self, index: usize) -> Result<Element, Obstacle> {
        Ok(match &self.choices(index)?.elements()[..] {
            [only] if only.record().is_none() => only.clone(),
            _ => Element::Bytes,
        })
    }

    fn array(&self, index: usize, element: &Element) -> Result<Array, Obstacle> {
        Ok(self.array_of_rank(index, element, self.rank(index)?))
    }

    fn array_of_rank(&self, index: usize, element: &Element, rank: usize) -> Array {
        let mut array = self.descriptor(index).read(rank, element);
        if let Element::Record(record) = element {
            let strides =
                (0..array.rank()).flat_map(|dim| self.constants.factors(self.site.operand(index), dimension(dim) + 16));
            let grain = strides.filter(|&stride| stride > record.bytes).fold(record.bytes, gcd);
            array.grain = (grain != record.bytes).then_some(grain);
        }
        array
    }

    /// An array that must have one of these ranks.
    fn ranked(&self, index: usize, element: &Element, ranks: &[usize]) -> Result<Array, Obstacle> {
        Some(self.array(index, element)?).filter(|array| ranks.contains(&array.rank())).ok_or(MISFIT)
    }

    fn optional(
        &self,
        index: usize,
        read: impl FnOnce() -> Result<Array, Obstacle>,
    ) -> Result<Option<Array>, Obstacle> {
        self.is_present(index)?.then(read).transpose()
    }

    /// An array of integers or logicals. If their kind is not known, it must be the default.
    fn integers(&self, index: usize, ranks: &[usize]) -> Result<Array, Obstacle> {
        match self.element(&[index])? {
            Element::Bytes => self.ranked(index, &Element::Integer(4), ranks),
            element @ Element::Integer(_) => self.ranked(index, &element, ranks),
            _ => Err(MISFIT),
        }
    }

    /// Allocates the result, for which flang passes a descriptor with the right type and rank first.
    fn result(&self, like: &Array, extents: &[Value]) -> Array {
        let result = like.allocate(self.b, extents);
        self.descriptor(0).write(&result);
        result
    }
}
