//! Turns the derivatives into assembly that can stand in the middle of rustc's own.

use inkwell::OptimizationLevel;
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::{CodeModel, FileType, InitializationConfig, RelocMode, Target, TargetMachine, TargetTriple};
use rustc_hash::FxHashSet;

use super::{entries, statics};
use crate::error::{Diagnostic, Problem};
use crate::llvm::{Function, Module, Place, Value};

/// The target and the processor that the entries were compiled for.
pub(super) fn machine(module: Module) -> Result<TargetMachine, Diagnostic> {
    let triple = module.triple();
    let unsupported = || {
        Diagnostic::new(Problem::Unsupported, format!("Rust cannot be differentiated for the target {triple}"))
            .help("the supported targets are x86-64 and AArch64 Linux")
    };
    match triple.split('-').next().filter(|_| triple.contains("linux")) {
        Some("x86_64") => Target::initialize_x86(&InitializationConfig::default()),
        Some("aarch64") => Target::initialize_aarch64(&InitializationConfig::default()),
        _ => return Err(unsupported()),
    }
    let option = |key| entries(module).find_map(|(entry, _)| entry.value().string_attribute(Place::Function, key));
    let [cpu, features] = ["target-cpu", "target-features"].map(|key| option(key).unwrap_or_default());
    let (name, level) = (TargetTriple::create(&triple), OptimizationLevel::Default);
    let target = Target::from_triple(&name).map_err(|_| unsupported())?;
    target
        .create_target_machine(&name, &cpu, &features, level, RelocMode::PIC, CodeModel::Default)
        .ok_or_else(unsupported)
}

pub(super) fn optimise(module: &inkwell::module::Module<'_>, passes: &str, machine: &TargetMachine) {
    let options = PassBuilderOptions::create();
    options.set_loop_vectorization(true);
    options.set_loop_slp_vectorization(true);
    module.run_passes(passes, machine, options).expect("LLVM knows its standard pipelines");
}

/// Leaves only the entries visible, and gives all else names that the crate itself does not have.
pub(super) fn isolate(module: Module, key: &str) {
    module.strip_debug_info();
    module.globals().filter(|&global| statics::is_shared(global)).for_each(Value::drop_initializer);
    let exports: FxHashSet<Value> = entries(module).map(|(entry, _)| entry.value()).collect();
    let symbols = module.functions().map(Function::value).chain(module.globals());
    for symbol in symbols.filter(|symbol| symbol.is_definition() && !exports.contains(symbol)) {
        let plain: String = symbol.name().replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        symbol.named(&format!("{plain}.{key}")).internalise();
    }
    let_panics_pass(module);
}

/// The core takes a function with a rule never to unwind, but one that is written in Rust may panic.
fn let_panics_pass(module: Module) {
    let may_panic = |function: &Function| {
        let has_path = function.value().string_attribute(Place::Function, "enzyme_math").is_some();
        has_path && function.has_body() && !function.value().has_attribute(Place::Function, "nounwind")
    };
    let mut pending: Vec<Function> = module.functions().filter(may_panic).collect();
    let mut seen: FxHashSet<Function> = pending.iter().copied().collect();
    while let Some(function) = pending.pop() {
        function.value().remove_attribute(Place::Function, "nounwind");
        for call in function.value().users().filter(|user| user.called_function() == Some(function)) {
            call.remove_attribute(Place::Function, "nounwind");
            pending.extend(seen.insert(call.function()).then(|| call.function()));
        }
    }
}

/// The Rust symbols that the assembly will refer to.
pub(super) fn externals(module: Module) -> Vec<Value> {
    let symbols = module.functions().map(Function::value).chain(module.globals());
    let used = symbols.filter(|symbol| !symbol.is_definition() && symbol.is_used());
    used.filter(|symbol| rustc_demangle::try_demangle(&symbol.name()).is_ok()).collect()
}

pub(super) fn write(
    module: &inkwell::module::Module<'_>,
    machine: &TargetMachine,
    key: &str,
) -> Result<String, Diagnostic> {
    let buffer = machine
        .write_to_memory_buffer(module, FileType::Assembly)
        .map_err(|reason| Diagnostic::new(Problem::Internal, format!("cannot compile the derivatives: {reason}")))?;
    Ok(with_own_labels(String::from_utf8_lossy(buffer.as_slice()).trim_end_matches('\0'), key))
}

/// The code generator numbers its labels from 0 in every module.
fn with_own_labels(assembly: &str, key: &str) -> String {
    let mut text = String::with_capacity(2 * assembly.len());
    let is_in_name = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '.' | '$');
    for line in assembly.lines() {
        match line.split_whitespace().next().unwrap_or_default() {
            ".file" | ".ident" | ".addrsig" | ".addrsig_sym" => continue,
            ".ascii" | ".asciz" => text.push_str(line),
            _ if !line.contains(".L") && !line.contains("DW.ref.") && !line.contains("GCC_except") => {
                text.push_str(line)
            }
            _ => {
                for piece in line.split_inclusive(|letter| !is_in_name(letter)) {
                    let name = piece.trim_end_matches(|letter| !is_in_name(letter));
                    let is_local =
                        name.starts_with(".L") || name.starts_with("GCC_except_table") || name.contains("DW.ref.");
                    text.extend([
                        name,
                        if is_local { "." } else { "" },
                        if is_local { key } else { "" },
                        &piece[name.len()..],
                    ]);
                }
            }
        }
        text.push('\n');
    }
    text + "\t.text\n"
}

#[cfg(test)]
mod tests {
    use super::with_own_labels;

    #[test]
    fn labels_change_but_not_texts_or_symbols() {
        let before = ".file \"a\"\n.LBB0_1:\n.long .Ltmp1-.Ltmp0\ncall a..Layout@PLT\n.asciz \"see .LBB0_1\"";
        let after = ".LBB0_1.k:\n.long .Ltmp1.k-.Ltmp0.k\ncall a..Layout@PLT\n.asciz \"see .LBB0_1\"\n\t.text\n";
        assert_eq!(with_own_labels(before, "k"), after);
    }
}
