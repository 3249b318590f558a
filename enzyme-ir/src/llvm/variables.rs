//! What debug information says about a function's parameters.
//!
//! The C API has few getters for this, so fields are read by their place among a node's operands
//! (`DebugInfoMetadata.h`), or from the node's text.

use inkwell::llvm_sys::LLVMDbgRecordKind;
use inkwell::llvm_sys::core::*;

use super::{Function, Metadata, Value};

/// A node of debug information: a subprogram, a variable or a type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Described(Metadata);

impl Described {
    /// A field of the node's text, such as `arg` or `encoding`. Only a name can hold a comma.
    pub fn field(self, name: &str) -> Option<String> {
        let text = self.0.0.to_string();
        let (_, rest) = [", ", "("].into_iter().find_map(|lead| text.split_once(&format!("{lead}{name}: ")))?;
        rest.split([',', ')']).next().map(String::from)
    }

    fn operand(self, index: usize) -> Option<Described> {
        self.0.operand(index).map(Described)
    }

    /// Of a subprogram or a type.
    pub fn name(self) -> Option<String> {
        self.0.operand(2)?.as_string()
    }

    /// Of a pointer, an alias, a qualified type, an array or an enumeration. None is `void`.
    pub fn base_type(self) -> Option<Described> {
        self.operand(5)
    }

    /// Of a subprogram.
    pub fn is_fortran(self) -> bool {
        self.operand(5).and_then(|unit| unit.field("language")).is_some_and(|language| language.contains("Fortran"))
    }

    /// Of a subprogram: the type of its result, and then those of its parameters.
    pub fn types(self) -> Vec<Option<Described>> {
        let list = self.operand(4).and_then(|ty| ty.operand(5));
        list.map(|list| list.0.operands()).unwrap_or_default().into_iter().map(|ty| ty.map(Described)).collect()
    }
}

impl Function {
    pub fn description(self) -> Option<Described> {
        self.value().metadata("dbg").map(Described)
    }

    /// The parameters of the source, each with its number from 1, in no order.
    pub fn parameter_names(self) -> Vec<(usize, String)> {
        let Some(subprogram) = self.description() else { return Vec::new() };
        let mut variables = subprogram.operand(7).map(|retained| retained.0.operands()).unwrap_or_default();
        variables.extend(self.instructions().flat_map(Value::described_variables).map(Some));
        let own = variables.into_iter().flatten().filter(|variable| variable.operand(0) == Some(subprogram.0));
        let mut names = Vec::new();
        let mut seen = rustc_hash::FxHashSet::default();
        for variable in own.filter(|&variable| seen.insert(variable)) {
            let number = Described(variable).field("arg").and_then(|number| number.parse().ok());
            names.extend(number.zip(variable.operand(1).and_then(Metadata::as_string)));
        }
        names
    }
}

impl Value {
    /// The variables of the debug records before an instruction.
    fn described_variables(self) -> Vec<Metadata> {
        self.expect_instruction();
        let mut variables = Vec::new();
        unsafe {
            let mut record = LLVMGetFirstDbgRecord(self.0);
            while !record.is_null() {
                if LLVMDbgRecordGetKind(record) != LLVMDbgRecordKind::LLVMDbgRecordLabel {
                    let context = LLVMGetTypeContext(self.ty().0);
                    variables
                        .push(Metadata(Value(LLVMMetadataAsValue(context, LLVMDbgVariableRecordGetVariable(record)))));
                }
                record = LLVMGetNextDbgRecord(record);
            }
        }
        variables
    }
}
