//! Descriptors, laid out as in flang's ISO_Fortran_binding.h, and the arrays that they describe.

use super::elements::{DERIVED, Element, opaque};
use crate::llvm::{Builder, IntPredicate, Op, Value};
use crate::prepare::library::fields::hide;
use crate::runtime;

const LENGTH: i64 = 8;
pub(super) const VERSION: i64 = 16;
pub(super) const RANK: i64 = 20;
pub(super) const TYPE: i64 = 21;
const ATTRIBUTE: i64 = 22;
pub(super) const EXTRA: i64 = 23;

pub(super) const HIGHEST_RANK: usize = 15;

const FEW: i64 = 4;

pub(super) const POINTER: i64 = 1;
pub(super) const ALLOCATABLE: i64 = 2;
pub(super) const CFI_VERSION: i64 = 20240719;

/// Whether a global is the descriptor of an allocatable. Its members are the base, the element's size, the
/// version, the rank, the type and the attribute.
pub(crate) fn is_allocatable(global: Value) -> bool {
    let member = |index| global.initializer().filter(|it| it.ty().count() > index)?.element(index)?.as_int();
    member(2) == Some(CFI_VERSION) && member(5) == Some(ALLOCATABLE)
}

/// Where a dimension's lower bound, extent and stride begin. The addendum follows the last.
pub(super) fn dimension(index: usize) -> i64 {
    24 + 24 * index as i64
}

pub(super) fn field(b: &Builder, address: Value, offset: i64) -> Value {
    b.offset(address, b.i64(offset))
}

pub(super) fn require(b: &Builder, condition: Value, message: &str) {
    b.when(b.not(condition), || {
        runtime::fail(b, message);
        b.unreachable();
    });
}

pub(super) fn less(b: &Builder, left: Value, right: Value) -> Value {
    b.icmp(IntPredicate::LLVMIntSLT, left, right)
}

pub(super) fn larger(b: &Builder, left: Value, right: Value) -> Value {
    b.select(less(b, left, right), right, left)
}

pub(super) fn either(b: &Builder, condition: Value, yes: impl FnOnce(), no: impl FnOnce()) {
    let [first, second, done] = ["then", "else", "done"].map(|name| b.function().add_block(name));
    b.branch(condition, first, second);
    b.at_end(first);
    yes();
    b.jump(done);
    b.at_end(second);
    no();
    b.close(done);
}

/// What `get` gives if the condition holds, and else null.
pub(super) fn pointer_if(b: &Builder, condition: Value, get: impl FnOnce() -> Value) -> Value {
    let slot = b.slot(b.module.pointer());
    b.store(b.module.pointer().zero(), slot);
    b.when(condition, || _ = b.store(get(), slot));
    b.load(b.module.pointer(), slot)
}

/// Visits all subscripts, counted from 0, in array element order.
pub(super) fn each(b: &Builder, extents: &[Value], visit: &dyn Fn(&[Value])) {
    let Some((&last, inner)) = extents.split_last() else { return visit(&[]) };
    b.repeat(last, |index| each(b, inner, &|subscripts| visit(&[subscripts, &[index]].concat())));
}

/// The place of an element in array element order.
pub(super) fn position(b: &Builder, extents: &[Value], subscripts: &[Value]) -> Value {
    extents.iter().zip(subscripts).rfold(b.i64(0), |outer, (&extent, &index)| b.add(b.mul(outer, extent), index))
}

#[derive(Clone, Copy)]
pub(super) struct Descriptor<'b> {
    pub b: &'b Builder,
    pub address: Value,
}

impl<'b> Descriptor<'b> {
    /// Room on the stack, with an addendum.
    pub fn new(b: &'b Builder, rank: usize) -> Self {
        Descriptor { b, address: b.slot(b.module.int(64).array(dimension(rank) as u64 / 8 + 2)) }
    }

    /// A pointer to an array of a derived type.
    pub fn of(b: &'b Builder, array: &Array) -> Self {
        let descriptor = Descriptor::new(b, array.rank());
        descriptor.establish(
            DERIVED,
            array.bytes,
            array.rank(),
            POINTER,
            array.element.record().map(|it| it.description),
        );
        descriptor.write(array);
        descriptor
    }

    /// Makes it the same as another that has an addendum.
    pub fn copy(self, other: Descriptor<'_>, rank: usize) {
        self.b.copy_bytes(self.address, other.address, self.b.i64(dimension(rank) + 8));
    }

    fn get(self, bits: u32, offset: i64) -> Value {
        self.b.load(self.b.module.int(bits), field(self.b, self.address, offset))
    }

    fn set(self, offset: i64, value: Value) {
        self.b.store(value, field(self.b, self.address, offset));
    }

    fn set_byte(self, offset: i64, value: i64) {
        self.set(offset, self.b.module.int(8).int(value));
    }

    pub fn base(self) -> Value {
        self.b.load(self.b.module.pointer(), self.address)
    }

    pub fn set_base(self, base: Value) {
        self.set(0, base);
    }

    pub fn is_allocated(self) -> Value {
        self.b.unequal(self.base(), self.b.module.pointer().zero())
    }

    pub fn is_allocatable(self) -> Value {
        self.b.equal(self.get(8, ATTRIBUTE), self.b.module.int(8).int(ALLOCATABLE))
    }

    pub fn set_attribute(self, attribute: i64) {
        self.set_byte(ATTRIBUTE, attribute);
    }

    pub fn bytes(self) -> Value {
        self.get(64, LENGTH)
    }

    pub fn rank(self) -> Value {
        self.get(8, RANK)
    }

    pub fn code(self) -> Value {
        self.get(8, TYPE)
    }

    pub fn set_code(self, code: Value) {
        self.set(TYPE, code);
    }

    pub fn has_addendum(self) -> Value {
        self.b.resize(self.get(8, EXTRA), self.b.module.int(1), false)
    }

    /// Whether its type is derived, and has a description.
    pub fn is_described(self) -> Value {
        let is_derived = self.b.equal(self.code(), self.b.module.int(8).int(DERIVED.into()));
        self.b.binary(Op::And, is_derived, self.has_addendum())
    }

    pub fn description(self, rank: usize) -> Value {
        self.b.load(self.b.module.pointer(), field(self.b, self.address, dimension(rank)))
    }

    /// Null for an intrinsic type, whose descriptor may have no room for it.
    pub fn description_if_any(self, rank: usize) -> Value {
        pointer_if(self.b, self.is_described(), || self.description(rank))
    }

    /// Makes it describe nothing, of this type and rank.
    pub fn establish(self, code: u8, bytes: Value, rank: usize, attribute: i64, description: Option<Value>) {
        self.set_base(self.b.module.pointer().zero());
        self.set(LENGTH, bytes);
        self.set(VERSION, self.b.i32(CFI_VERSION));
        self.set_byte(RANK, rank as i64);
        self.set_byte(TYPE, code.into());
        self.set_attribute(attribute);
        self.set_byte(EXTRA, description.is_some().into());
        (0..rank).for_each(|dim| self.set_bounds(dim, self.b.i64(1), self.b.i64(0)));
        description.into_iter().for_each(|description| self.set(dimension(rank), description));
    }

    pub fn set_description(self, rank: usize, description: Value) {
        self.set(dimension(rank), description);
    }

    /// Gives the rank and the type of another to one that holds nothing yet.
    pub fn take_type(self, other: Descriptor<'_>, rank: usize, element: &Element) {
        self.set_byte(EXTRA, 0);
        self.set(TYPE, other.code());
        self.change_type(other, [rank; 2], element);
    }

    /// The same for a variable. Only a `class(*)` can get another type code, and has an addendum to clear then.
    pub fn change_type(self, other: Descriptor<'_>, [rank, other_rank]: [usize; 2], element: &Element) {
        let b = self.b;
        let describe = |description: Value| {
            self.set_byte(EXTRA, 1);
            self.set_description(rank, description);
        };
        if let Element::Record(record) = element {
            describe(record.description);
        } else {
            b.when(b.unequal(self.code(), other.code()), || self.set_description(rank, b.i64(0)));
        }
        if let Element::Bytes = element {
            b.when(other.is_described(), || describe(other.description(other_rank)));
        }
        self.set(LENGTH, other.bytes());
        self.set(VERSION, other.get(32, VERSION));
        self.set_byte(RANK, rank as i64);
        self.set(TYPE, other.code());
    }

    /// An empty dimension starts at 1.
    pub fn set_bounds(self, dim: usize, lower: Value, extent: Value) {
        let b = self.b;
        self.set(dimension(dim), b.select(less(b, b.i64(0), extent), lower, b.i64(1)));
        self.set(dimension(dim) + 8, larger(b, extent, b.i64(0)));
    }

    /// Keeps the extent of -1 that marks an array of assumed size.
    pub fn copy_bounds(self, other: Descriptor<'_>, dim: usize, lower: Option<Value>) {
        self.set(dimension(dim), lower.unwrap_or_else(|| other.get(64, dimension(dim))));
        self.set(dimension(dim) + 8, other.get(64, dimension(dim) + 8));
    }

    /// The strides mean nothing unless it is allocated.
    pub fn read(self, rank: usize, element: &Element) -> Array {
        element.check(self, rank);
        self.read_unchecked(rank, element)
    }

    pub fn read_unchecked(self, rank: usize, element: &Element) -> Array {
        let b = self.b;
        let dim = |index: usize| {
            let [lower, extent, stride] = [0, 8, 16].map(|offset| self.get(64, dimension(index) + offset));
            Dim { lower, extent: larger(b, extent, b.i64(0)), stride }
        };
        let bytes = element.bytes(b.module).map_or_else(|| self.bytes(), |bytes| b.i64(bytes as i64));
        Array { dims: (0..rank).map(dim).collect(), ..Array::scalar(self.base(), element, bytes) }
    }

    pub fn write(self, array: &Array) {
        self.set_base(array.base);
        self.set(LENGTH, array.bytes);
        for (index, dim) in array.dims.iter().enumerate() {
            self.set_bounds(index, dim.lower, dim.extent);
            self.set(dimension(index) + 16, dim.stride);
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Dim {
    pub lower: Value,
    pub extent: Value,
    /// In bytes.
    pub stride: Value,
}

#[derive(Clone)]
pub(super) struct Array {
    pub base: Value,
    pub dims: Vec<Dim>,
    pub element: Element,
    /// The length of an element.
    pub bytes: Value,
    /// What divides the strides, if the elements are records that lie within larger ones.
    pub grain: Option<u64>,
}

impl Array {
    pub fn scalar(base: Value, element: &Element, bytes: Value) -> Array {
        Array { base, dims: Vec::new(), element: element.clone(), bytes, grain: None }
    }

    pub fn element_at(&self, b: &Builder, subscripts: &[Value]) -> Array {
        Array::scalar(self.at(b, subscripts), &self.element, self.bytes)
    }

    pub fn rank(&self) -> usize {
        self.dims.len()
    }

    pub fn extents(&self) -> Vec<Value> {
        self.dims.iter().map(|dim| dim.extent).collect()
    }

    pub fn count(&self, b: &Builder) -> Value {
        self.dims.iter().fold(b.i64(1), |count, dim| b.mul(count, dim.extent))
    }

    /// A scalar ignores the subscripts, and so stands for an array of any shape.
    pub fn at(&self, b: &Builder, subscripts: &[Value]) -> Value {
        let unit = self.grain.map_or_else(|| self.element.unit(b.module), |grain| opaque(b.module, grain));
        let size = b.i64(b.module.size_of(unit) as i64);
        let base = if self.element == Element::Text && self.rank() > 0 { hide(b, self.base, false) } else { self.base };
        self.dims.iter().zip(subscripts).rfold(base, |address, (dim, &index)| {
            if let Element::Record(_) = self.element {
                let is_whole = b.equal(b.binary(Op::SRem, dim.stride, size), b.i64(0));
                require(b, is_whole, "a Fortran array of derived type is a component of another array");
            }
            b.index(unit, address, b.mul(index, b.binary(Op::SDiv, dim.stride, size)))
        })
    }

    pub fn at_position(&self, b: &Builder, mut position: Value) -> Value {
        let mut subscripts = Vec::new();
        for dim in &self.dims[..self.rank().saturating_sub(1)] {
            subscripts.push(b.binary(Op::URem, position, dim.extent));
            position = b.binary(Op::UDiv, position, dim.extent);
        }
        subscripts.push(position);
        self.at(b, &subscripts)
    }

    /// An integer or a logical, widened to 64 bits.
    pub fn integer(&self, b: &Builder, subscripts: &[Value]) -> Value {
        b.resize(b.load(self.element.unit(b.module), self.at(b, subscripts)), b.module.int(64), true)
    }

    pub fn is_true(&self, b: &Builder, subscripts: &[Value]) -> Value {
        b.unequal(self.integer(b, subscripts), b.i64(0))
    }

    /// A contiguous array of the same elements at `base`.
    pub fn packed(&self, b: &Builder, base: Value, extents: &[Value]) -> Array {
        let dims = extents.iter().scan(self.bytes, |next, &extent| {
            let stride = std::mem::replace(next, b.mul(*next, extent));
            Some(Dim { lower: b.i64(1), extent, stride })
        });
        Array { dims: dims.collect(), ..Array::scalar(base, &self.element, self.bytes) }
    }

    /// A contiguous array as one that a single loop walks.
    pub fn in_a_row(&self, b: &Builder) -> Array {
        self.packed(b, self.base, (self.rank() > 0).then(|| self.count(b)).as_slice())
    }

    /// A new contiguous array of the same elements, which are not yet defined.
    pub fn allocate(&self, b: &Builder, extents: &[Value]) -> Array {
        let bytes = extents.iter().fold(self.bytes, |bytes, &extent| b.mul(bytes, extent));
        self.packed(b, allocate_bytes(b, larger(b, bytes, b.i64(1))), extents)
    }

    pub fn with_bounds_of(mut self, other: &Array) -> Array {
        self.dims.iter_mut().zip(&other.dims).for_each(|(own, other)| own.lower = other.lower);
        self
    }

    pub fn each(&self, b: &Builder, visit: &dyn Fn(&[Value])) {
        // A few records within a record are visited one by one: an index would blur the fields around them.
        let is_flat = || self.element.components().iter().all(|it| it.element.record().is_none() || it.rank == 0);
        match self.dims[..] {
            [only] if self.element.record().is_some() && is_flat() => match only.extent.as_int() {
                Some(count @ ..=FEW) => (0..count).for_each(|index| visit(&[b.i64(index)])),
                _ => each(b, &[only.extent], visit),
            },
            _ => each(b, &self.extents(), visit),
        }
    }

    /// Defines an element as a copy of the one at `from`, with all that it owns.
    pub fn put(&self, b: &Builder, subscripts: &[Value], from: Value) {
        super::ownership::copy(b, &self.element, [self.at(b, subscripts), from], self.bytes);
    }

    pub fn copy_from(&self, b: &Builder, source: &Array) {
        if !self.element.owns_memory() {
            return self.transfer_from(b, source);
        }
        self.each(b, &|subscripts| self.put(b, subscripts, source.at(b, subscripts)));
    }

    /// As `copy_from`, but what the elements own is shared.
    pub fn transfer_from(&self, b: &Builder, source: &Array) {
        let one_by_one = || self.each(b, &|at| self.element.transfer(b, self.at(b, at), source.at(b, at), self.bytes));
        // `TRANSFER` lets short integers hold the pieces of floats, which have derivatives only if moved together.
        let has_transfer =
            || ["_FortranATransfer", "_FortranATransferSize"].iter().any(|it| b.module.function(it).is_some());
        if !matches!(self.element, Element::Integer(..8)) || [self.rank(), source.rank()] != [1; 2] || !has_transfer() {
            return one_by_one();
        }
        let at_once = || _ = b.copy_bytes(self.base, source.base, b.mul(self.count(b), self.bytes));
        let is_packed = |array: &Array| b.equal(array.dims[0].stride, array.bytes);
        either(b, b.binary(Op::And, is_packed(self), is_packed(source)), at_once, one_by_one);
    }

    pub fn initialise(&self, b: &Builder) {
        if self.element.has_defaults() {
            self.each(b, &|subscripts| self.element.initialise(b, self.at(b, subscripts)));
        }
    }

    pub fn destroy(&self, b: &Builder) {
        if self.element.owns_memory() {
            self.each(b, &|subscripts| super::ownership::destroy(b, &self.element, self.at(b, subscripts)));
        }
    }

    pub fn is_contiguous(&self, b: &Builder) -> Value {
        let packed = self.packed(b, self.base, &self.extents());
        let has_no_gaps = self.dims.iter().zip(&packed.dims).fold(b.bool(true), |all, (dim, wanted)| {
            let fits = b.binary(Op::Or, b.equal(dim.stride, wanted.stride), b.equal(dim.extent, b.i64(1)));
            b.binary(Op::And, all, fits)
        });
        b.binary(Op::Or, has_no_gaps, b.equal(b.mul(self.count(b), self.bytes), b.i64(0)))
    }

    pub fn has_shape_of(&self, b: &Builder, other: &Array) -> Value {
        let pairs = self.dims.iter().zip(&other.dims);
        pairs.fold(b.bool(true), |all, (own, other)| b.binary(Op::And, all, b.equal(own.extent, other.extent)))
    }

    /// Whether the ranges of addresses meet. They are compared as integers, to make no new pointers.
    pub fn may_overlap(&self, b: &Builder, other: &Array) -> Value {
        let reach = |array: &Array| {
            array.dims.iter().fold((b.i64(0), array.bytes), |(below, above), dim| {
                let span = b.mul(b.sub(dim.extent, b.i64(1)), dim.stride);
                (b.add(below, larger(b, b.sub(b.i64(0), span), b.i64(0))), b.add(above, larger(b, span, b.i64(0))))
            })
        };
        let [own_base, other_base] = [self, other].map(|array| b.cast(Op::PtrToInt, array.base, b.module.int(64)));
        let ((own_below, own_above), (other_below, other_above)) = (reach(self), reach(other));
        let ahead = b.sub(other_base, own_base);
        let starts_before_end = less(b, ahead, b.add(own_above, other_below));
        b.binary(Op::And, starts_before_end, less(b, b.sub(b.i64(0), b.add(own_below, other_above)), ahead))
    }
}

pub(super) fn allocate_bytes(b: &Builder, bytes: Value) -> Value {
    let block = b.call_symbol("malloc", b.module.pointer(), &[bytes]);
    require(b, b.unequal(block, block.ty().zero()), runtime::OUT_OF_MEMORY);
    block
}

/// Destroys the elements of an allocated array, and frees it.
pub(super) fn release(b: &Builder, array: &Array) {
    array.destroy(b);
    runtime::free(b, array.base);
}
