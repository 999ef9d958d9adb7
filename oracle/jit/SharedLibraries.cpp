//===- SharedLibraries.cpp - A project's own runtime ----------------------===//

#include "oracle/jit/SharedLibraries.h"

#include "oracle/jit/Runtime.h"
#include "passfuzz/LibraryFunction.h"

#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FileSystem.h"

namespace passfuzz {

namespace object = llvm::object;

absl::Status addSharedLibrary(StringRef path, Registry &registry) {
  auto refuse = [&](const Twine &why) {
    return badInput("--shared-libs " + path + ": " + why);
  };
  SmallString<128> absolute;
  if (std::error_code error = llvm::sys::fs::real_path(path, absolute))
    return refuse(error.message());
  if (!llvm::sys::fs::is_regular_file(absolute))
    return refuse("it is not a file");
  auto file = object::createBinary(absolute);
  if (!file)
    return refuse(llvm::toString(file.takeError()));

  auto *archive = dyn_cast<object::Archive>(file->getBinary());
  auto *shared = dyn_cast<object::ELFObjectFileBase>(file->getBinary());
  SharedLibrary library{absolute.str().str(), archive != nullptr};
  if (archive) {
    for (const object::Archive::Symbol &symbol : archive->symbols())
      library.symbols.insert(symbol.getName());
  } else if (shared && shared->getEType() == llvm::ELF::ET_DYN) {
    for (object::ELFSymbolRef symbol : shared->getDynamicSymbolIterators())
      if (!(llvm::expectedToOptional(symbol.getFlags()).value_or(0) &
            object::SymbolRef::SF_Undefined))
        library.symbols.insert(
            llvm::expectedToOptional(symbol.getName()).value_or(""));
  } else {
    return refuse("it is neither a shared library nor an archive");
  }
  if (library.symbols.empty())
    return refuse("it lists no symbols");
  registry.add(std::move(library));
  return absl::OkStatus();
}

/// The first function without a body that `module` uses and `test` accepts.
static std::optional<StringRef> findCall(ModuleOp module,
                                         function_ref<bool(StringRef)> test) {
  const Registry &registry = Registry::of(module.getContext());
  auto isBuiltIn = [&](StringRef name) {
    return Runtime::provides(name) || name.starts_with("llvm.") ||
           llvm::any_of(registry.all<LibraryFunction>(),
                        [&](const auto &known) { return known.name == name; });
  };
  for (auto function : module.getOps<FunctionOpInterface>())
    if (function.isExternal() && !isBuiltIn(function.getName()) &&
        test(function.getName()) &&
        !SymbolTable::symbolKnownUseEmpty(function, module))
      return function.getName();
  return std::nullopt;
}

static bool isShared(ModuleOp module, StringRef name) {
  return llvm::any_of(
      Registry::of(module.getContext()).all<SharedLibrary>(),
      [&](const auto &library) { return library.symbols.contains(name); });
}

std::optional<StringRef> findOutsideCall(ModuleOp module) {
  return findCall(module,
                  [&](StringRef name) { return !isShared(module, name); });
}

bool callsSharedLibrary(ModuleOp module) {
  return findCall(module,
                  [&](StringRef name) { return isShared(module, name); })
      .has_value();
}

} // namespace passfuzz
