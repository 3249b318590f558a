// The pass `enzyme`, for clang, flang, opt and lld. It hands the module to the enzyme-rules command, so
// the plugin has that command's rules, and a fault there cannot bring the compiler down.
//
// `enzyme-rules plugin` defines VERSION, COMMAND and SWITCHES before this text, and compiles it.
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>

using namespace llvm;

namespace {

Expected<std::unique_ptr<Module>> lowered(const Module &module, bool simplify) {
    SmallString<128> path;
    int descriptor;
    if (auto failure = sys::fs::createTemporaryFile("enzyme-rules", "bc", descriptor, path))
        return createStringError("cannot make a temporary file: " + failure.message());
    FileRemover remover(path);
    raw_fd_ostream file(descriptor, /*shouldClose=*/true);
    WriteBitcodeToFile(module, file);
    file.close();

    const char *chosen = getenv("ENZYME_RULES");
    StringRef command = chosen && *chosen ? chosen : COMMAND;
    SmallVector<StringRef> arguments{command, "opt", path, "-o", path, SWITCHES};
    if (simplify) arguments.push_back("--simplify");
    std::string why;
    int status = sys::ExecuteAndWait(command, arguments, std::nullopt, {}, 0, 0, &why);
    if (status < 0) return createStringError("cannot run " + command + ": " + why + "; ENZYME_RULES may name it");
    if (status > 0) return createStringError("cannot differentiate " + module.getSourceFileName());

    auto buffer = MemoryBuffer::getFile(path);
    if (!buffer) return createStringError("cannot read " + path + ": " + buffer.getError().message());
    return parseBitcodeFile(MemoryBufferRef((*buffer)->getBuffer(), module.getModuleIdentifier()), module.getContext());
}

std::vector<GlobalValue *> symbols_of(Module &module) {
    std::vector<GlobalValue *> symbols;
    for (GlobalValue &symbol : module.global_values()) symbols.push_back(&symbol);
    return symbols;
}

// Module's own move assignment leaves its tables of comdats and named metadata dangling.
void replace_contents(Module &module, Module &with) {
    module.dropAllReferences();
    for (GlobalValue *symbol : symbols_of(module)) {
        symbol->replaceAllUsesWith(PoisonValue::get(symbol->getType()));
        symbol->eraseFromParent();
    }
    for (NamedMDNode &list : make_early_inc_range(module.named_metadata())) module.eraseNamedMetadata(&list);

    for (NamedMDNode &list : with.named_metadata())
        for (MDNode *node : list.operands()) module.getOrInsertNamedMetadata(list.getName())->addOperand(node);
    for (GlobalObject &object : with.global_objects())
        if (const Comdat *old = object.getComdat()) {
            object.setComdat(module.getOrInsertComdat(old->getName()));
            object.getComdat()->setSelectionKind(old->getSelectionKind());
        }
    for (GlobalValue *symbol : symbols_of(with)) {
        symbol->removeFromParent();
        if (auto *function = dyn_cast<Function>(symbol)) module.getFunctionList().push_back(function);
        else if (auto *variable = dyn_cast<GlobalVariable>(symbol)) module.insertGlobalVariable(variable);
        else if (auto *alias = dyn_cast<GlobalAlias>(symbol)) module.insertAlias(alias);
        else module.insertIFunc(cast<GlobalIFunc>(symbol));
    }
}

struct Enzyme : PassInfoMixin<Enzyme> {
    bool simplify;
    explicit Enzyme(bool simplify) : simplify(simplify) {}
    static bool isRequired() { return true; }

    PreservedAnalyses run(Module &module, ModuleAnalysisManager &analyses) {
        auto is_interface = [](const GlobalValue &symbol) { return symbol.getName().contains("__enzyme_"); };
        if (none_of(module.global_values(), is_interface)) return PreservedAnalyses::all();
        auto result = lowered(module, simplify);
        if (!result) {
            module.getContext().emitError("enzyme-rules: " + toString(result.takeError()));
            return PreservedAnalyses::all();
        }
        // Cached results refer to the functions that are about to be deleted.
        analyses.invalidate(module, PreservedAnalyses::none());
        replace_contents(module, **result);
        return PreservedAnalyses::none();
    }
};

void register_passes(PassBuilder &builder) {
    // At the start, no function that has a rule has been inlined yet.
    builder.registerPipelineStartEPCallback([](ModulePassManager &passes, OptimizationLevel level) {
        passes.addPass(Enzyme(level != OptimizationLevel::O0));
    });
    builder.registerFullLinkTimeOptimizationEarlyEPCallback(
        [](ModulePassManager &passes, OptimizationLevel) { passes.addPass(Enzyme(false)); });
    builder.registerPipelineParsingCallback(
        [](StringRef name, ModulePassManager &passes, ArrayRef<PassBuilder::PipelineElement>) {
            if (name == "enzyme") passes.addPass(Enzyme(false));
            return name == "enzyme";
        });
}

} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
    return {LLVM_PLUGIN_API_VERSION, "enzyme-rules", VERSION, register_passes};
}
