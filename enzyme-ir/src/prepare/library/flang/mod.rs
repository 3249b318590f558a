//! flang 22's run time, for routines that move or compute with arrays.
//!
//! The real routines read ranks and types from descriptors. A body that did so too would treat one
//! array as several types, so each call gets a body of its own, with plain loops over typed elements.
//! The body checks at run time what it assumes, and branches on a rank that cannot be found.

mod allocation;
mod arrays;
mod assignment;
mod constants;
mod elements;
mod reductions;
mod stacks;
mod transformations;

use std::rc::Rc;

use arrays::{Array, Descriptor, RANK, TYPE, dimension, require};
use constants::Constants;
use elements::{DERIVED, Element, Record, UNKNOWN_TYPE, WIDE_TEXT, family};

use crate::llvm::{Builder, Function, Module, Op, Value};
use crate::prepare::copy;
use crate::runtime;

const PREFIX: &str = "_FortranA";

/// The highest rank that is provided for where it is known only at run time.
const HIGHEST_GUESS: i64 = 4;

/// Something about an argument on which the shape of a body depends.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Question {
    Rank(usize),
    IsPresent(usize),
    Number(usize),
    /// The place of its dynamic type among those that it may have.
    Type(usize),
}

enum Obstacle {
    /// Only the running program can answer.
    Open(Question),
    Unsupported(&'static str),
}

const MISFIT: Obstacle = Obstacle::Unsupported("the ranks or the types of its arguments are not known, or do not fit");

/// The result of the routine, if it has one.
type Emitted = Result<Option<Value>, Obstacle>;

/// Emits a routine. `shape` has a letter for each parameter that it reads: `p`ointer or `i`nteger.
struct Routine {
    shape: &'static str,
    emit: Box<dyn Fn(&Call<'_>) -> Emitted>,
}

fn routine(shape: &'static str, emit: impl Fn(&Call<'_>) -> Emitted + 'static) -> Option<Routine> {
    Some(Routine { shape, emit: Box::new(emit) })
}

fn record(module: Module, description: Value) -> Result<Element, Obstacle> {
    Record::read(module, description, 0).map(|record| Element::Record(Rc::new(record))).map_err(Obstacle::Unsupported)
}

fn find(callee: Function) -> Option<Routine> {
    let symbol = callee.name();
    let name = symbol.strip_prefix(PREFIX)?;
    let found = [allocation::find, assignment::find, transformations::find, reductions::find, stacks::find]
        .iter()
        .find_map(|find| find(name))?;
    let letters = callee.ty().parameters().into_iter().map(|ty| match ty.int_bits() {
        Some(_) => 'i',
        None if ty.is_pointer() => 'p',
        None => '?',
    });
    letters.collect::<String>().starts_with(found.shape).then_some(found)
}

/// A body for each of the calls that is of a routine known here, or else the reason why it has none.
pub(super) fn bodies(calls: &[Value], functions: &[Function]) -> Vec<(Value, Result<Function, &'static str>)> {
    let mut constants = None;
    let supply = |&site: &Value| {
        let callee = site.called_function()?;
        let routine = find(callee)?;
        let constants = constants.get_or_insert_with(|| Constants::new(callee.module(), functions));
        let (body, b) = (copy::shell(callee), Builder::new(callee.module()));
        let (entry, first) = (body.add_block("entry"), body.add_block("first"));
        b.at_end(entry).jump(first);
        let call = Call { b: b.at_end(first), site, constants, parameters: body.parameters(), answers: Vec::new() };
        Some((site, call.emit(&routine).map(|()| body).inspect_err(|_| body.erase())))
    };
    calls.iter().filter_map(supply).collect()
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
        let b = self.b;
        let (value, last) = match question {
            Question::Rank(index) => (self.descriptor(index).rank(), HIGHEST_GUESS),
            Question::IsPresent(index) => (b.unequal(self.parameters[index], b.module.pointer().zero()), 1),
            Question::Number(index) => (self.parameters[index], HIGHEST_GUESS),
            Question::Type(index) => {
                let (types, rank) = (self.dynamic_types(index), self.rank(index).map_err(|_| "its rank is not known")?);
                let actual = self.descriptor(index).description(rank);
                let pick = |other, (&each, place)| b.select(b.equal(actual, each), b.i64(place), other);
                (types.iter().zip(0..).fold(b.i64(-1), pick), types.len() as i64 - 1)
            }
        };
        let otherwise = b.function().add_block("otherwise");
        let switch = b.switch(b.resize(value, b.module.int(64), false), otherwise);
        let message = match question {
            Question::Type(_) => UNKNOWN_TYPE.into(),
            _ => format!("a Fortran array has a rank above {HIGHEST_GUESS} that was not known when differentiating"),
        };
        runtime::fail(b.at_end(otherwise), &message);
        b.unreachable();
        let try_answer = |answer: i64| {
            let (block, mut call) = (b.function().add_block("case"), self.clone());
            call.answers.push((question, answer));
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
        (0..=15).contains(&number).then_some(number as usize).ok_or(MISFIT)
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
        let known = self.constants.byte(self.site.operand(index), RANK).filter(|&rank| rank <= 15);
        let rank = self.answer(Question::Rank(index), known.map(i64::from))?;
        let is_so = self.b.equal(self.descriptor(index).rank(), self.b.module.int(8).int(rank));
        require(self.b, is_so, "a Fortran variable has changed its rank");
        Ok(rank as usize)
    }

    /// The derived types that are seen to be stored in a descriptor.
    fn seen_types(&self, descriptor: Value) -> Vec<Value> {
        let ranks = self.constants.byte(descriptor, RANK).map_or(0..=HIGHEST_GUESS as u8, |rank| rank..=rank);
        let found = ranks.flat_map(|rank| self.constants.addresses(descriptor, dimension(rank.into())));
        found.filter(|&global| elements::is_description(global)).collect()
    }

    /// Nothing says whether a variable is polymorphic, so it may have any type that extends its own.
    fn dynamic_types(&self, index: usize) -> Vec<Value> {
        let mut seen = self.seen_types(self.site.operand(index));
        let is_told =
            self.site.called_function().is_some_and(|callee| callee.name().ends_with("DeallocatePolymorphic"));
        seen.extend(is_told.then(|| self.site.operand(1)));
        family(self.b.module, &seen)
    }

    /// The type behind a descriptor that is not polymorphic.
    fn fixed_element(&self, descriptor: Value) -> Result<Element, Obstacle> {
        match (self.constants.byte(descriptor, TYPE).ok_or(MISFIT)?, &self.seen_types(descriptor)[..]) {
            (DERIVED, [first, others @ ..]) if others.iter().all(|other| other == first) => {
                record(self.b.module, *first)
            }
            (DERIVED, _) => Err(MISFIT),
            (code, _) => Ok(Element::from_code(code)),
        }
    }

    fn known_element(&self, index: usize) -> Result<Option<Element>, Obstacle> {
        if let Some(code) = self.constants.byte(self.site.operand(index), TYPE).filter(|&code| code != DERIVED) {
            let is_plain = !WIDE_TEXT.contains(&code);
            return is_plain
                .then(|| Some(Element::from_code(code)))
                .ok_or(Obstacle::Unsupported("its text is not of the default kind"));
        }
        let types = self.dynamic_types(index);
        if types.len() > 1 {
            self.rank(index)?;
        }
        let place = self.answer(Question::Type(index), (types.len() <= 1).then_some(0))?;
        types.get(place as usize).map(|&description| record(self.b.module, description)).transpose()
    }

    /// The type that these arguments share.
    fn element(&self, indices: &[usize]) -> Result<Element, Obstacle> {
        indices.iter().find_map(|&index| self.known_element(index).transpose()).unwrap_or(Ok(Element::Bytes))
    }

    fn array(&self, index: usize, element: &Element) -> Result<Array, Obstacle> {
        Ok(self.descriptor(index).read(self.rank(index)?, element))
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
