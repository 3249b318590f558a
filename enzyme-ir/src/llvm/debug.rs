//! Source locations.

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::debuginfo::*;
use inkwell::llvm_sys::prelude::{LLVMContextRef, LLVMMetadataRef};
use rustc_hash::FxHashMap;

use super::function::demangle;
use super::{Function, Value, ValueKind, borrowed_text};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Location(pub(super) LLVMMetadataRef);

/// A function's `DISubprogram`.
#[derive(Clone, Copy)]
pub(crate) struct DebugScope(LLVMMetadataRef);

/// One function in a chain of inlined calls.
pub(crate) struct Frame {
    pub function: String,
    pub file: String,
    pub line: u32,
}

impl Location {
    fn nullable(raw: LLVMMetadataRef) -> Option<Location> {
        (!raw.is_null()).then_some(Location(raw))
    }

    /// Through how many calls it has been inlined.
    pub fn depth(self) -> usize {
        std::iter::successors(self.inlined_at(), |location| location.inlined_at()).count()
    }

    fn inlined_at(self) -> Option<Location> {
        Location::nullable(unsafe { LLVMDILocationGetInlinedAt(self.0) })
    }
}

impl Value {
    pub fn location(self) -> Option<Location> {
        self.is_instruction().then(|| Location::nullable(unsafe { LLVMInstructionGetDebugLoc(self.0) }))?
    }

    pub fn set_location(self, location: Option<Location>) {
        self.expect_instruction();
        unsafe { LLVMInstructionSetDebugLoc(self.0, location.map_or(std::ptr::null_mut(), |location| location.0)) }
    }

    /// Where an instruction was written, and then each call through which it was inlined.
    pub fn frames(self) -> Vec<Frame> {
        let context = unsafe { LLVMGetTypeContext(self.ty().0) };
        std::iter::successors(self.location(), |location| location.inlined_at())
            .map(|location| unsafe {
                let scope = LLVMDILocationGetScope(location.0);
                let (file, mut length) = (LLVMDIScopeGetFile(scope), 0);
                let file = match file.is_null() {
                    true => String::new(),
                    false => borrowed_text(LLVMDIFileGetFilename(file, &mut length), length as usize),
                };
                Frame { function: function_name(context, scope), file, line: LLVMDILocationGetLine(location.0) }
            })
            .collect()
    }
}

/// The C API has no getters for these, so they are read by their place among a scope's operands:
/// 1 is the enclosing scope, and in a subprogram 2 is the name and 3 the symbol.
unsafe fn function_name(context: LLVMContextRef, mut scope: LLVMMetadataRef) -> String {
    unsafe {
        let operand = |scope, index| Value::nullable(LLVMGetOperand(LLVMMetadataAsValue(context, scope), index));
        while LLVMGetMetadataKind(scope) as u32 != LLVMMetadataKind::LLVMDISubprogramMetadataKind as u32 {
            match operand(scope, 1).filter(|parent| parent.kind() == ValueKind::Metadata) {
                Some(parent) => scope = LLVMValueAsMetadata(parent.0),
                None => return String::new(),
            }
        }
        let text = |index| operand(scope, index).and_then(Value::as_metadata_string);
        text(3).map(|symbol| demangle(&symbol)).or_else(|| text(2)).unwrap_or_default()
    }
}

impl Function {
    pub fn debug_scope(self) -> Option<DebugScope> {
        let raw = unsafe { LLVMGetSubprogram(self.0) };
        (!raw.is_null()).then_some(DebugScope(raw))
    }

    /// Its name after those of the namespaces around it, if there are any. An unmangled symbol does not tell them.
    pub fn declared_path(self) -> Option<String> {
        let scope = Value(unsafe { LLVMMetadataAsValue(self.module().context(), self.debug_scope()?.0) });
        let operand = |scope: Value, index| Value::nullable(unsafe { LLVMGetOperand(scope.0, index) });
        let is_namespace = |scope: &Value| unsafe {
            LLVMGetMetadataKind(LLVMValueAsMetadata(scope.0)) as u32
                == LLVMMetadataKind::LLVMDINamespaceMetadataKind as u32
        };
        let scopes = std::iter::successors(Some(scope), |&scope| operand(scope, 1).filter(is_namespace));
        let mut names = scopes.map(|scope| operand(scope, 2)?.as_metadata_string()).collect::<Option<Vec<_>>>()?;
        names.reverse();
        (names.len() > 1).then(|| names.join("::"))
    }

    /// The verifier rejects two functions with one scope, so only a temporary copy may borrow it.
    pub fn borrow_debug_scope(self, scope: DebugScope) {
        unsafe { LLVMSetSubprogram(self.0, scope.0) }
    }
}

/// Gives a new function a scope of its own, in which the original's code appears as inlined.
pub(crate) struct Relocator {
    context: LLVMContextRef,
    root: Option<Location>,
    moved: FxHashMap<Location, Location>,
}

impl Relocator {
    pub fn new(function: Function, original: Function) -> Relocator {
        let context = function.module().context();
        let root = original.debug_scope().map(|scope| unsafe {
            let (file, line) = (LLVMDIScopeGetFile(scope.0), LLVMDISubprogramGetLine(scope.0));
            let (name, producer, none) = (function.name(), "enzyme-rules", c"".as_ptr());
            let builder = LLVMCreateDIBuilder(function.module().0);
            let (language, kind) = (LLVMDWARFSourceLanguage::LLVMDWARFSourceLanguageC, LLVMDWARFEmissionKind::LLVMDWARFEmissionKindLineTablesOnly);
            #[rustfmt::skip]
            LLVMDIBuilderCreateCompileUnit(builder, language, file, producer.as_ptr().cast(), producer.len(), 1, none, 0, 0, none, 0, kind, 0, 0, 0, none, 0, none, 0);
            let ty = LLVMDIBuilderCreateSubroutineType(builder, file, std::ptr::null_mut(), 0, LLVMDIFlagZero);
            #[rustfmt::skip]
            let own = LLVMDIBuilderCreateFunction(builder, file, name.as_ptr().cast(), name.len(), none, 0, file, line, ty, 1, 1, line, LLVMDIFlagArtificial, 1);
            LLVMSetSubprogram(function.0, own);
            LLVMDIBuilderFinalize(builder);
            LLVMDisposeDIBuilder(builder);
            Location(LLVMDIBuilderCreateDebugLocation(context, line, 0, own, std::ptr::null_mut()))
        });
        Relocator { context, root, moved: FxHashMap::default() }
    }

    /// The new function's counterpart of a location in the original; without one, its first line.
    pub fn relocate(&mut self, location: Option<Location>) -> Option<Location> {
        let mut outer = self.root?;
        let mut chain = Vec::new();
        for link in std::iter::successors(location, |location| location.inlined_at()) {
            if let Some(&known) = self.moved.get(&link) {
                outer = known;
                break;
            }
            chain.push(link);
        }
        for link in chain.into_iter().rev() {
            outer = Location(unsafe {
                let (line, column) = (LLVMDILocationGetLine(link.0), LLVMDILocationGetColumn(link.0));
                LLVMDIBuilderCreateDebugLocation(self.context, line, column, LLVMDILocationGetScope(link.0), outer.0)
            });
            self.moved.insert(link, outer);
        }
        Some(outer)
    }
}
