//! Operations, blocks and values.

use std::hash::{Hash, Hasher};
use std::iter::successors;

use enzyme_rules::{Error, Problem};
use melior::ir::Module;
use mlir_sys::*;

use super::{Attribute, Context, Location, Type, owned, printed, printed_bytes, text};

#[derive(Clone, Copy)]
pub struct Operation(pub(super) MlirOperation);

#[derive(Clone, Copy)]
pub struct Block(MlirBlock);

#[derive(Clone, Copy)]
pub struct Value(MlirValue);

macro_rules! by_address {
    ($($handle:ty),*) => {$(
        impl PartialEq for $handle {
            fn eq(&self, other: &Self) -> bool {
                self.0.ptr == other.0.ptr
            }
        }

        impl Eq for $handle {}

        impl Hash for $handle {
            fn hash<H: Hasher>(&self, state: &mut H) {
                self.0.ptr.hash(state);
            }
        }
    )*};
}

by_address!(Operation, Block, Value);

/// An operation outside any block, which is destroyed with this.
pub struct Owned(pub Operation);

impl Drop for Owned {
    fn drop(&mut self) {
        self.0.erase();
    }
}

impl Value {
    pub fn ty(self) -> Type {
        Type(unsafe { mlirValueGetType(self.0) })
    }
}

impl Block {
    pub fn arguments(self) -> Vec<Value> {
        unsafe { (0..mlirBlockGetNumArguments(self.0)).map(|at| Value(mlirBlockGetArgument(self.0, at))).collect() }
    }

    pub fn operations(self) -> Vec<Operation> {
        let present = |raw: MlirOperation| (!raw.ptr.is_null()).then_some(Operation(raw));
        let next = |operation: &Operation| present(unsafe { mlirOperationGetNextInBlock(operation.0) });
        successors(present(unsafe { mlirBlockGetFirstOperation(self.0) }), next).collect()
    }

    pub fn append(self, operation: Operation) {
        unsafe { mlirBlockAppendOwnedOperation(self.0, operation.0) }
    }
}

/// Reading.
impl Operation {
    pub fn of(module: &Module<'_>) -> Operation {
        Operation(unsafe { mlirModuleGetOperation(module.to_raw()) })
    }

    pub fn context(self) -> Context {
        Context(unsafe { mlirOperationGetContext(self.0) })
    }

    pub fn name(self) -> String {
        owned(unsafe { mlirIdentifierStr(mlirOperationGetName(self.0)) })
    }

    pub fn location(self) -> Location {
        Location(unsafe { mlirOperationGetLocation(self.0) })
    }

    pub fn parent(self) -> Option<Operation> {
        Some(Operation(unsafe { mlirOperationGetParentOperation(self.0) })).filter(|parent| !parent.0.ptr.is_null())
    }

    pub fn operands(self) -> Vec<Value> {
        let operand = |at| Value(unsafe { mlirOperationGetOperand(self.0, at) });
        (0..unsafe { mlirOperationGetNumOperands(self.0) }).map(operand).collect()
    }

    pub fn results(self) -> Vec<Value> {
        let result = |at| Value(unsafe { mlirOperationGetResult(self.0, at) });
        (0..unsafe { mlirOperationGetNumResults(self.0) }).map(result).collect()
    }

    pub fn successors(self) -> Vec<Block> {
        let successor = |at| Block(unsafe { mlirOperationGetSuccessor(self.0, at) });
        (0..unsafe { mlirOperationGetNumSuccessors(self.0) }).map(successor).collect()
    }

    pub fn attribute(self, name: &str) -> Option<Attribute> {
        Attribute::from_raw(unsafe { mlirOperationGetAttributeByName(self.0, text(name)) })
    }

    pub fn attributes(self) -> Vec<(String, Attribute)> {
        let entry = |at| unsafe {
            let named = mlirOperationGetAttribute(self.0, at);
            (owned(mlirIdentifierStr(named.name)), Attribute(named.attribute))
        };
        (0..unsafe { mlirOperationGetNumAttributes(self.0) }).map(entry).collect()
    }

    /// The blocks of each region.
    pub fn regions(self) -> Vec<Vec<Block>> {
        let present = |raw: MlirBlock| (!raw.ptr.is_null()).then_some(Block(raw));
        let next = |block: &Block| present(unsafe { mlirBlockGetNextInRegion(block.0) });
        let first = |at| present(unsafe { mlirRegionGetFirstBlock(mlirOperationGetRegion(self.0, at)) });
        (0..unsafe { mlirOperationGetNumRegions(self.0) }).map(|at| successors(first(at), next).collect()).collect()
    }

    pub fn children(self) -> Vec<Operation> {
        self.regions().into_iter().flatten().flat_map(Block::operations).collect()
    }

    /// The operation and all inside it, in the order of the text.
    pub fn nested(self) -> Vec<Operation> {
        let (mut all, mut pending) = (Vec::new(), vec![self]);
        while let Some(operation) = pending.pop() {
            all.push(operation);
            pending.extend(operation.children().into_iter().rev());
        }
        all
    }

    pub fn verify(self, problem: Problem) -> Result<(), Error> {
        self.context().attempt(problem, "", || unsafe { mlirOperationVerify(self.0) }.then_some(()))
    }

    pub fn to_text(self, with_locations: bool) -> Vec<u8> {
        printed_bytes(|callback, data| unsafe {
            let flags = mlirOpPrintingFlagsCreate();
            mlirOpPrintingFlagsEnableDebugInfo(flags, with_locations, false);
            mlirOperationPrintWithFlags(self.0, flags, callback, data);
            mlirOpPrintingFlagsDestroy(flags);
        })
    }

    pub fn to_bytecode(self) -> Vec<u8> {
        printed_bytes(|callback, data| unsafe { mlirOperationWriteBytecode(self.0, callback, data) })
    }
}

/// Writing.
impl Operation {
    /// An operation outside any block, with empty regions and no operands yet.
    pub fn new(
        name: &str,
        location: Location,
        attributes: &[(String, Attribute)],
        results: &[Type],
        successors: &[Block],
        regions: usize,
    ) -> Operation {
        unsafe {
            let context = mlirLocationGetContext(location.0);
            let named = |(name, value): &(String, Attribute)| MlirNamedAttribute {
                name: mlirIdentifierGet(context, text(name)),
                attribute: value.0,
            };
            let attributes: Vec<_> = attributes.iter().map(named).collect();
            let results: Vec<_> = results.iter().map(|ty| ty.0).collect();
            let successors: Vec<_> = successors.iter().map(|block| block.0).collect();
            let regions: Vec<_> = (0..regions).map(|_| mlirRegionCreate()).collect();
            let mut state = mlirOperationStateGet(text(name), location.0);
            mlirOperationStateAddAttributes(&mut state, attributes.len() as isize, attributes.as_ptr());
            mlirOperationStateAddResults(&mut state, results.len() as isize, results.as_ptr());
            mlirOperationStateAddSuccessors(&mut state, successors.len() as isize, successors.as_ptr());
            mlirOperationStateAddOwnedRegions(&mut state, regions.len() as isize, regions.as_ptr());
            Operation(mlirOperationCreate(&mut state))
        }
    }

    /// A copy with empty regions. It keeps the properties that are not attributes.
    pub fn shell(self, location: Location, successors: &[Block]) -> Operation {
        unsafe {
            let rewriter = mlirIRRewriterCreate(self.context().0);
            let copy = mlirRewriterBaseCloneWithoutRegions(rewriter, self.0);
            mlirIRRewriterDestroy(rewriter);
            mlirOperationSetLocation(copy, location.0);
            (0..).zip(successors).for_each(|(at, block)| mlirOperationSetSuccessor(copy, at, block.0));
            Operation(copy)
        }
    }

    pub fn duplicate(self) -> Owned {
        Owned(Operation(unsafe { mlirOperationClone(self.0) }))
    }

    /// `region` must exist.
    pub fn add_block(self, region: usize, arguments: &[Type]) -> Block {
        let (types, locations): (Vec<_>, Vec<_>) = arguments.iter().map(|ty| (ty.0, self.location().0)).unzip();
        unsafe {
            let block = mlirBlockCreate(types.len() as isize, types.as_ptr(), locations.as_ptr());
            mlirRegionAppendOwnedBlock(mlirOperationGetRegion(self.0, region as isize), block);
            Block(block)
        }
    }

    pub fn set_operands(self, operands: &[Value]) {
        let operands: Vec<_> = operands.iter().map(|operand| operand.0).collect();
        if !operands.is_empty() {
            unsafe { mlirOperationSetOperands(self.0, operands.len() as isize, operands.as_ptr()) }
        }
    }

    /// Puts a call of a function with the same operands and results in its place.
    pub fn replace_with_call(self, callee: &str) {
        let types: Vec<_> = self.results().into_iter().map(Value::ty).collect();
        let attributes = [("callee".to_owned(), self.context().symbol(callee))];
        self.replace_with(Operation::new("func.call", self.location(), &attributes, &types, &[], 0));
    }

    /// Gives its place and its operands to a new operation with the same types of results.
    pub fn replace_with(self, other: Operation) {
        other.set_operands(&self.operands());
        unsafe { mlirBlockInsertOwnedOperationBefore(mlirOperationGetBlock(self.0), self.0, other.0) };
        for (old, new) in self.results().into_iter().zip(other.results()) {
            unsafe { mlirValueReplaceAllUsesOfWith(old.0, new.0) };
        }
        self.erase();
    }

    fn erase(self) {
        unsafe { mlirOperationDestroy(self.0) }
    }

    /// Runs a pipeline as `mlir-opt` would, but verifies nothing: the operation may be outside its module.
    pub fn run_passes(self, pipeline: &str) -> Result<(), Error> {
        melior::utility::register_all_passes();
        self.context().attempt(Problem::Unsupported, "", || unsafe {
            let manager = mlirPassManagerCreateOnOperation(self.context().0, text(&self.name()));
            mlirPassManagerEnableVerifier(manager, false);
            let passes = mlirPassManagerGetAsOpPassManager(manager);
            let complaint = printed(|callback, data| {
                mlirOpPassManagerAddPipeline(passes, text(pipeline), callback, data);
            });
            assert!(complaint.is_empty(), "MLIR 22 has the passes `{pipeline}`: {complaint}");
            let outcome = mlirPassManagerRunOnOp(manager, self.0);
            mlirPassManagerDestroy(manager);
            (outcome.value != 0).then_some(())
        })
    }
}
