//! Reads the operands of a call, in whatever convention, as flags, sizes, numbers and views.

use rustc_hash::FxHashMap;

use super::binding::{Binding, Passing};
use super::code::{Bit, Code, Int, NO, YES};
use super::convention::Alphabet;
use super::number::{Number, Register};
use super::triangular::Pivots;
use super::view::{ALL, Form, Storage, View, decode_op};
use super::{Condition, Extent, Family, Field, Flag, Kind, Layout, Pattern, Root, Size, Structure, device, library};
use crate::rule::{Comparison, Type, Value};

/// What a name stands for.
#[derive(Clone)]
pub(super) enum Slot {
    Number(Number),
    Register(Register),
    View(View),
    Pivots(Pivots),
}

/// Everything that a program can name.
#[derive(Clone)]
pub(super) struct Frame {
    pub pattern: &'static Pattern,
    pub binding: Binding,
    /// For each parameter its value, its choice, or for an array its increment or leading dimension.
    pub integers: Vec<Int>,
    /// The arrays as they are passed, whatever `slots` has saved of them.
    pub arrays: Vec<Option<View>>,
    pub slots: FxHashMap<Root, Slot>,
    /// Whether the shadows of pointers are real on this run.
    pub guards: FxHashMap<Root, Bit>,
    pub counters: Vec<Int>,
    pub row_major: Bit,
    pub scalars_on_device: Bit,
}

/// An operand that is a pointer, or a pointer as an integer.
pub(super) fn pointer(c: &Code, value: Value) -> Value {
    c.emit(|e| e.convert(value, &Type::Pointer))
}

pub(super) fn operand(c: &Code, index: usize) -> Value {
    c.emit(|e| e.operand(index))
}

impl Frame {
    /// Reads all that the routine takes, before it runs.
    pub fn read(c: &Code, pattern: &'static Pattern, binding: Binding) -> Frame {
        let count = pattern.parameters.len();
        let mut frame = Frame {
            pattern,
            binding,
            integers: vec![Int::Known(0); count],
            arrays: vec![None; count],
            slots: FxHashMap::default(),
            guards: FxHashMap::default(),
            counters: Vec::new(),
            row_major: Bit::Known(pattern.row_major),
            scalars_on_device: device::scalars_on_device(c),
        };
        let mut sizes = Vec::new();
        for (index, parameter) in pattern.parameters.iter().enumerate() {
            let (passing, step) = frame.binding.passings[index];
            frame.integers[index] = match parameter.kind {
                Kind::Flag(flag) => frame.choice(c, flag, passing),
                Kind::Len => frame.shared_integer(c, passing, &mut sizes),
                _ => frame.shared_integer(c, step, &mut sizes),
            };
            if matches!(parameter.kind, Kind::Flag(Flag::Layout)) {
                frame.row_major = c.equal(frame.integers[index], 1);
            }
        }
        for (index, parameter) in pattern.parameters.iter().enumerate() {
            let passing = frame.binding.passings[index].0;
            let operands: Vec<_> = passing.operands().map(|at| operand(c, at)).collect();
            let slot = match &parameter.kind {
                Kind::Scalar | Kind::Real => Slot::Number(frame.scalar(c, index, &operands)),
                Kind::Array(extent) => {
                    let view = frame.array(c, extent, pointer(c, operands[0]), frame.integers[index]);
                    Slot::View(*frame.arrays[index].insert(view))
                }
                Kind::Pivots(count) => {
                    let bits = frame.binding.convention.integer_bits;
                    Slot::Pivots(Pivots { base: pointer(c, operands[0]), count: frame.size(c, count), bits })
                }
                Kind::Flag(_) | Kind::Len | Kind::Info => continue,
            };
            frame.slots.extend([(Root::Old(index), slot.clone()), (Root::New(index), slot)]);
        }
        frame
    }

    /// The field of a scalar parameter.
    pub fn field_of(&self, index: usize) -> Field {
        if matches!(self.pattern.parameters[index].kind, Kind::Real) {
            self.binding.field.real()
        } else {
            self.binding.field
        }
    }

    /// A scalar parameter from its operands, or its tangent from their shadows.
    pub fn scalar(&self, c: &Code, index: usize, operands: &[Value]) -> Number {
        let field = self.field_of(index);
        match self.binding.passings[index].0 {
            Passing::Reference(_) => device::read_scalar(c, self.scalars_on_device, field, pointer(c, operands[0])),
            Passing::Value(_) => library::unpack(c, field, operands[0]),
            Passing::Pair(_) | Passing::Absent => c.number(operands),
        }
    }

    fn load_integer(c: &Code, at: usize, bits: u32) -> Value {
        let address = pointer(c, operand(c, at));
        c.emit(|e| e.load(&Type::Int(bits), address))
    }

    /// 1 if it is absent.
    pub fn integer(&self, c: &Code, passing: Passing) -> Int {
        match passing {
            Passing::Value(at) => c.int(operand(c, at)),
            Passing::Reference(at) => c.int(Frame::load_integer(c, at, self.binding.convention.integer_bits)),
            Passing::Absent | Passing::Pair(_) => Int::Known(1),
        }
    }

    /// An operand that is passed twice gives one integer, so that equal sizes are seen to be equal.
    fn shared_integer(&self, c: &Code, passing: Passing, known: &mut Vec<(Value, Int)>) -> Int {
        let Some(passed) = passing.operands().next().map(|at| operand(c, at)) else { return self.integer(c, passing) };
        match known.iter().find(|&&(earlier, _)| c.emit(|e| e.is_identical(earlier, passed))) {
            Some(&(_, integer)) => integer,
            None => known.push_mut((passed, self.integer(c, passing))).1,
        }
    }

    /// Whether two array parameters are known to store the same entries.
    pub fn is_same_array(&self, c: &Code, first: usize, second: usize) -> bool {
        let address = |index: usize| operand(c, self.binding.passings[index].0.operands().start);
        let entries = |view: View| (view.rows, view.columns, view.lead, view.storage, view.below, view.above);
        self.arrays[first].zip(self.arrays[second]).is_some_and(|(a, b)| {
            let (first, second) = (address(first), address(second));
            entries(a) == entries(b) && c.emit(|e| e.is_identical(first, second))
        })
    }

    fn choice(&self, c: &Code, flag: Flag, passing: Passing) -> Int {
        let code = match passing {
            Passing::Value(at) => operand(c, at),
            Passing::Reference(at) => Frame::load_integer(c, at, 8),
            Passing::Absent | Passing::Pair(_) => return Int::Known(0),
        };
        let family = self.binding.convention.family;
        let is_letter = family == Family::Own && c.emit(|e| e.type_of(code)) == Type::Int(8);
        let alphabet = if is_letter { Alphabet::Letters } else { Alphabet::of(family) };
        let code = c.int(c.emit(|e| {
            let upper_case = e.int(&e.type_of(code), if alphabet == Alphabet::Letters { 0x5f } else { -1 });
            e.and(code, upper_case)
        }));
        let others = flag.codes(alphabet).into_iter().zip(0..).skip(1);
        others.fold(Int::Known(0), |rest, (known, choice)| c.pick(c.equal(code, known), choice, rest))
    }

    fn is(&self, c: &Code, flag: usize, choice: i64) -> Bit {
        c.equal(self.integers[flag], choice)
    }

    /// The view of an array parameter or of its shadow, given the pointer that is passed.
    pub fn array(&self, c: &Code, extent: &Extent, address: Value, step: Int) -> View {
        let rows = self.size(c, &extent.rows);
        let Some(columns) = extent.columns.as_ref().map(|columns| self.size(c, columns)) else {
            let backwards = View::vector(address, rows, c.sub(0, step)).run(c);
            let last = c.pick(c.less(step, 0), c.max(c.sub(rows, 1), 0), 0);
            return View::vector(backwards.address(c, last), rows, step);
        };
        let (op, conjugated) = extent.op.map_or((NO, NO), |flag| decode_op(c, self.integers[flag]));
        let transposed = c.xor(op, self.row_major);
        let (rows, columns) = (c.pick(transposed, columns, rows), c.pick(transposed, rows, columns));
        let mut view = View { transposed, ..View::full(address, rows, columns, step) }.conj_if(c, conjugated);
        let upper = match extent.structure {
            Structure::Triangular(uplo, _) | Structure::Mirrored(uplo, _) | Structure::Lower(uplo) => {
                Some(c.xor(self.is(c, uplo, 1), self.row_major))
            }
            Structure::General | Structure::Part(_) | Structure::Storage(..) => None,
        };
        match &extent.layout {
            Layout::Full => {}
            Layout::Packed => view.storage = Storage::Packed { upper: upper.unwrap_or(NO) },
            Layout::Band(below, above) => {
                let (below, above) = (self.size(c, below), self.size(c, above));
                (view.below, view.above) = match upper {
                    Some(upper) => (c.pick(upper, 0, below), c.pick(upper, above, 0)),
                    None => self.stored_diagonals(c, below, above),
                };
                view.storage = Storage::Band { below: view.below, above: view.above };
            }
        }
        if !extent.strided {
            view = view.compact(c).0;
        }
        let triangle = |unit| view.triangle(c, upper.unwrap_or(NO), unit, NO);
        match &extent.structure {
            Structure::General => view,
            Structure::Triangular(_, diag) => triangle(diag.map_or(NO, |diag| self.is(c, diag, 1))),
            Structure::Mirrored(..) => triangle(NO),
            Structure::Lower(uplo) => {
                triangle(NO).transpose_if(c, self.is(c, *uplo, 1)).conj_if(c, self.is(c, *uplo, 1))
            }
            Structure::Part(part) => {
                self.region(c, view, c.pick(self.is(c, *part, 2), 0, ALL), c.pick(self.is(c, *part, 1), 0, ALL))
            }
            Structure::Storage(kind, below, above) => {
                self.stored_as(c, view, *kind, self.size(c, below), self.size(c, above))
            }
        }
    }

    fn stored_diagonals(&self, c: &Code, below: Int, above: Int) -> (Int, Int) {
        (c.pick(self.row_major, above, below), c.pick(self.row_major, below, above))
    }

    fn region(&self, c: &Code, view: View, below: Int, above: Int) -> View {
        let (below, above) = self.stored_diagonals(c, below, above);
        if (below, above) == (ALL, ALL) { view } else { View { form: Form::Region, below, above, ..view } }
    }

    /// Band storage is full storage with a shifted base and one row less.
    fn stored_as(&self, c: &Code, view: View, kind: usize, kl: Int, ku: Int) -> View {
        let by_kind =
            |cases: [Int; 7]| (1..7).fold(cases[0], |rest, at| c.pick(self.is(c, kind, at), cases[at as usize], rest));
        let [zero, one] = [0, 1].map(Int::Known);
        let offset = by_kind([zero, zero, zero, zero, zero, ku, c.add(kl, ku)]);
        let base = c.element(&c.field.part(), view.base, c.mul(offset, c.field.parts()));
        let lead = c.sub(view.lead, c.pick(c.less(3, self.integers[kind]), 1, 0));
        let (below, above) =
            (by_kind([ALL, ALL, zero, one, kl, zero, kl]), by_kind([ALL, zero, ALL, ALL, zero, ku, ku]));
        self.region(c, View { base, lead, ..view }, below, above)
    }

    pub fn size(&self, c: &Code, size: &Size) -> Int {
        match size {
            Size::Constant(known) => Int::Known(*known),
            Size::Parameter(index) | Size::Increment(index) => self.integers[*index],
            Size::Counter(depth) => self.counters[*depth],
            Size::Sum(a, b) => c.add(self.size(c, a), self.size(c, b)),
            Size::Product(a, b) => c.mul(self.size(c, a), self.size(c, b)),
            Size::Min(a, b) => c.min(self.size(c, a), self.size(c, b)),
            Size::Max(a, b) => c.max(self.size(c, a), self.size(c, b)),
            Size::If(test, a, b) => c.pick(self.holds(c, test), self.size(c, a), self.size(c, b)),
        }
    }

    pub fn holds(&self, c: &Code, condition: &Condition) -> Bit {
        match condition {
            // OpenBLAS and cuBLAS can also conjugate without transposing, which changes no shape.
            Condition::Is(flag, 0) if matches!(self.pattern.parameters[*flag].kind, Kind::Flag(Flag::Trans)) => {
                c.not(decode_op(c, self.integers[*flag]).0)
            }
            Condition::Is(flag, choice) => self.is(c, *flag, *choice),
            Condition::Less(a, b) => c.less(self.size(c, a), self.size(c, b)),
            Condition::Equal(a, b) => c.equal(self.size(c, a), self.size(c, b)),
            Condition::Same(a, b) if self.is_same_array(c, *a, *b) => YES,
            Condition::Same(a, b) => self.arrays[*a].zip(self.arrays[*b]).map_or(NO, |(a, b)| {
                c.and(c.bit(c.emit(|e| e.compare(Comparison::Equal, a.base, b.base))), c.equal(a.lead, b.lead))
            }),
            Condition::ResultIsZero => match self.slots.get(&Root::Result) {
                Some(Slot::Number(result)) => c.is_zero(*result),
                _ => YES,
            },
            Condition::Not(a) => c.not(self.holds(c, a)),
            Condition::And(a, b) => c.and(self.holds(c, a), self.holds(c, b)),
            Condition::Or(a, b) => c.or(self.holds(c, a), self.holds(c, b)),
        }
    }

    pub fn is_early(&self, condition: &Condition) -> bool {
        condition.is_early(&|index| matches!(self.pattern.parameters[index].kind, Kind::Info))
    }
}
