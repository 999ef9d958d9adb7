//===- Jit.cpp - Compiling and running lowered programs -------------------===//

#include "oracle/jit/Jit.h"

#include "compat/SlowAggregates.h"
#include "oracle/Toolchain.h"
#include "oracle/jit/Libraries.h"
#include "oracle/jit/Marshal.h"
#include "oracle/jit/Optimizer.h"
#include "oracle/jit/SharedLibraries.h"
#include "passfuzz/support/Context.h"
#include "support/Files.h"

#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/ExecutionUtils.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

#include <sys/prctl.h>

namespace passfuzz {

namespace orc = llvm::orc;

namespace {

class CompiledFunction : public Jit::Function {
public:
  using Thunk = void(const uint64_t *arguments, uint64_t *results);

  CompiledFunction(Runtime &runtime, FunctionType type,
                   orc::ResourceTrackerSP code)
      : runtime(runtime), type(type), code(std::move(code)) {}
  ~CompiledFunction() override { llvm::consumeError(code->remove()); }

  Execution run(const Input &input, const ExecutionLimits &limits) override {
    runtime.reset(limits.fill, limits.elements);
    Words arguments = packArguments(type, input, runtime),
          results = blankResults(type);
    Execution execution;
    execution.trap = runtime.guard(
        [&] {
          fillStack(limits.fill);
          call(arguments.data(), results.data());
        },
        limits.time);
    if (execution.trap)
      return execution;
    // No time limit: reading allocates, so it must not be stopped just
    // anywhere.
    bool readable = false;
    (void)runtime.guard(
        [&] {
          readable = succeeded(unpackResults(
              type, arguments, results, limits.elements, execution.results));
        },
        absl::ZeroDuration());
    if (!readable)
      return {.trap = Trap{Trap::BadResult}};
    llvm::append_range(execution.results, runtime.printed());
    return execution;
  }

  Thunk *thunk = nullptr;

private:
  /// So that fresh stack memory holds what fresh heap memory does.
  __attribute__((noinline, no_sanitize("address"))) static void
  fillStack(uint8_t fill) {
    char below[16 << 10];
    std::memset(below, fill, sizeof(below));
    asm volatile("" : : "r"(below) : "memory");
  }

  /// UBSan would look for a signature before the code, where nothing is mapped.
  __attribute__((no_sanitize("function"))) void call(const uint64_t *arguments,
                                                     uint64_t *results) {
    thunk(arguments, results);
  }

  Runtime &runtime;
  FunctionType type;
  orc::ResourceTrackerSP code;
};

/// Builds the code generator's passes once. ORC's own compiler builds them anew
/// for each module.
class StandingCompiler : public orc::IRCompileLayer::IRCompiler {
public:
  explicit StandingCompiler(std::unique_ptr<llvm::TargetMachine> target)
      : IRCompiler({}), target(std::move(target)) {
    llvm::MCContext *unused;
    if (this->target->addPassesToEmitMC(passes, unused, stream))
      llvm::report_fatal_error("the host's target cannot emit code", false);
  }

  llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
  operator()(llvm::Module &module) override {
    object.clear();
    passes.run(module);
    return llvm::MemoryBuffer::getMemBufferCopy(object);
  }

private:
  std::unique_ptr<llvm::TargetMachine> target;
  SmallString<0> object;
  llvm::raw_svector_ostream stream{object};
  llvm::legacy::PassManager passes;
};

} // namespace

/// A copy beside the executable comes first, for builds that ship without MLIR.
static std::string findLibrary(StringRef name) {
  std::string executable = llvm::sys::fs::getMainExecutable(nullptr, nullptr);
  std::string shipped =
      joinPath(llvm::sys::path::parent_path(executable), "lib/" + name);
  return llvm::sys::fs::exists(shipped) ? shipped
                                        : joinPath(stockLibraryFolder(), name);
}

std::optional<int64_t> hostVscale() {
  int length = prctl(PR_SVE_GET_VL);
  return length < 0 ? std::nullopt
                    : std::optional((length & PR_SVE_VL_LEN_MASK) / 16);
}

Jit::Jit() {
  llvm::ExitOnError check("cannot set up the JIT: ");
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  orc::JITTargetMachineBuilder machine =
      check(orc::JITTargetMachineBuilder::detectHost());
  machine.setCodeGenOptLevel(llvm::CodeGenOptLevel::None);
  machine.getOptions().AllowFPOpFusion = llvm::FPOpFusion::Strict;
  engine = check(
      orc::LLJITBuilder()
          .setJITTargetMachineBuilder(std::move(machine))
          .setCompileFunctionCreator([&](orc::JITTargetMachineBuilder host) {
            auto owned = check(host.createTargetMachine());
            target = owned.get();
            return std::make_unique<StandingCompiler>(std::move(owned));
          })
          .setPlatformSetUp(orc::setUpInactivePlatform)
          .create());
  engine->getExecutionSession().setErrorReporter(
      [](llvm::Error error) { llvm::consumeError(std::move(error)); });

  // memrefCopy and the bf16 conversions are the ones that mlir-runner uses.
  engine->getMainJITDylib().addGenerator(
      check(orc::DynamicLibrarySearchGenerator::Load(
          findLibrary("libmlir_c_runner_utils.so").c_str(), 0)));

  auto context = std::make_unique<llvm::LLVMContext>();
  llvm::SMDiagnostic error;
  std::unique_ptr<llvm::Module> module =
      llvm::parseAssemblyString(runtime.definitions(), error, *context);
  if (!module)
    llvm::report_fatal_error(error.getMessage());
  check(engine->addIRModule({std::move(module), std::move(context)}));
  check(engine->lookup("malloc"));
}

Jit::~Jit() = default;

absl::Status Jit::load(const RuntimeLibrary &library) {
  if (llvm::is_contained(libraries, &library))
    return absl::OkStatus();
  std::string error;
  auto loaded = llvm::sys::DynamicLibrary::getPermanentLibrary(
      findLibrary(library.file).c_str(), &error);
  if (!loaded.isValid())
    return badInput("its runtime library cannot be loaded: " + error);
  if (library.setUp)
    library.setUp(loaded);
  orc::SymbolMap replacements;
  for (auto [name, address] : library.replacements)
    replacements[engine->mangleAndIntern(name)] = {
        orc::ExecutorAddr::fromPtr(address), llvm::JITSymbolFlags::Exported};
  orc::JITDylib &symbols = engine->getMainJITDylib();
  llvm::cantFail(symbols.define(orc::absoluteSymbols(std::move(replacements))));
  symbols.addGenerator(
      std::make_unique<orc::DynamicLibrarySearchGenerator>(loaded, 0));
  libraries.push_back(&library);
  return absl::OkStatus();
}

/// The members of an archive are linked as they are needed, and so call the
/// program's own malloc and free.
static llvm::Error addSymbols(orc::LLJIT &engine,
                              const SharedLibrary &library) {
  auto add = [&](auto generator) {
    if (!generator)
      return generator.takeError();
    engine.getMainJITDylib().addGenerator(std::move(*generator));
    return llvm::Error(llvm::Error::success());
  };
  const char *path = library.path.c_str();
  return library.isArchive
             ? add(orc::StaticLibraryDefinitionGenerator::Load(
                   engine.getObjLinkingLayer(), path))
             : add(orc::DynamicLibrarySearchGenerator::Load(path, 0));
}

absl::StatusOr<std::unique_ptr<Jit::Function>>
Jit::compile(ModuleOp module, StringRef entry, FunctionType type,
             const CodegenOptions &options) {
  for (const RuntimeLibrary *library : runtimesOf(module))
    if (absl::Status status = load(*library); !status.ok())
      return status;
  FirstError error(*module.getContext());
  auto context = std::make_unique<llvm::LLVMContext>();
  context->setDiscardValueNames(true);
  std::unique_ptr<llvm::Module> translated =
      translateModuleToLLVMIR(module, *context, "case", !options.verifies);
  if (!translated)
    return badInput("it cannot be translated to LLVM IR: " + error.message);
  translated->setDataLayout(engine->getDataLayout());
  translated->setTargetTriple(engine->getTargetTriple());

  llvm::Function *callee = translated->getFunction(entry);
  // Several programs are loaded at once, and their names must not meet.
  for (llvm::GlobalValue &global : translated->global_values())
    if (!global.isDeclaration())
      global.setLinkage(llvm::GlobalValue::InternalLinkage);
  if (programs == 0)
    for (const auto &library :
         Registry::of(module.getContext()).all<SharedLibrary>())
      if (llvm::Error failure = addSymbols(*engine, library))
        return badInput(library.path + " cannot be loaded: " +
                        llvm::toString(std::move(failure)));
  std::string name = formatv("passfuzz.{0}", ++programs);
  if (!callee || callee->isDeclaration() ||
      failed(addThunk(*callee, type, name)))
    return badInput("@" + entry +
                    " no longer has the signature that it was written with");
  for (llvm::Function &function : *translated) {
    compat::forwardAggregates(function);
    // Nothing unwinds through compiled code, and tables for it take time to
    // load.
    function.setDoesNotThrow();
    if (function.getIntrinsicID() == llvm::Intrinsic::vscale && !hostVscale())
      return badInput("this host cannot run its scalable vectors");
    if (options.forBaselineCpu && !function.isDeclaration()) {
      function.addFnAttr("target-cpu", engine->getTargetTriple().isX86()
                                           ? "x86-64"
                                           : "generic");
      function.addFnAttr("target-features", "");
    }
  }
  // The code generator takes no coroutine that has not been split.
  if (options.optLevel > 0 ||
      llvm::any_of(*translated, [](const llvm::Function &function) {
        return function.isPresplitCoroutine();
      }))
    optimize(*translated, *target, options.optLevel, options.dropPromisesUpTo);

  orc::ResourceTrackerSP code =
      engine->getMainJITDylib().createResourceTracker();
  auto function = std::make_unique<CompiledFunction>(runtime, type, code);
  if (llvm::Error failure = engine->addIRModule(
          code, {std::move(translated), std::move(context)}))
    return badInput("LLVM cannot load it: " +
                    llvm::toString(std::move(failure)));
  llvm::Expected<orc::ExecutorAddr> address = engine->lookup(name);
  if (!address) {
    llvm::consumeError(address.takeError());
    return badInput("it calls a function that cannot be found");
  }
  function->thunk = address->toPtr<CompiledFunction::Thunk>();
  return function;
}

} // namespace passfuzz
