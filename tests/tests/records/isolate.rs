//! Cutting a module down to one request, so that the refusal of another does not hide its outcome.

use std::error::Error;

use enzyme_rules::inkwell::OptimizationLevel;
use enzyme_rules::inkwell::context::Context;
use enzyme_rules::inkwell::module::Linkage;
use enzyme_rules::inkwell::passes::PassBuilderOptions;
use enzyme_rules::inkwell::targets::{CodeModel, InitializationConfig, RelocMode, Target};
use enzyme_rules::parse_module;

/// The bitcode of what the function `entry` needs, in which that is called `name`.
pub fn isolate(bitcode: &[u8], entry: &str, name: &str) -> Result<Vec<u8>, Box<dyn Error>> {
    let context = Context::create();
    let module = parse_module(&context, bitcode, "in.bc")?;
    let entry = module.get_function(entry).ok_or_else(|| format!("the module has no `{entry}`"))?;
    entry.as_global_value().set_name(name);
    for function in module.get_functions().filter(|function| *function != entry) {
        if function.get_linkage() == Linkage::External && function.count_basic_blocks() > 0 {
            function.set_linkage(Linkage::Internal);
        }
    }
    let triple = module.get_triple();
    let machine = Target::from_triple(&triple)?
        .create_target_machine(&triple, "", "", OptimizationLevel::None, RelocMode::PIC, CodeModel::Default)
        .ok_or("no target machine")?;
    module.run_passes("globaldce", &machine, PassBuilderOptions::create())?;
    Ok(module.write_bitcode_to_memory().as_slice().to_vec())
}

/// Call this before there are threads.
pub fn prepare_llvm() {
    enzyme_rules::load_llvm().expect("LLVM");
    Target::initialize_native(&InitializationConfig::default()).expect("the native target");
}
