//===- SourceFile.cpp - Where a culprit is written ------------------------===//

#include "triage/report/SourceFile.h"

#include "support/Files.h"

#include "llvm/DebugInfo/Symbolize/Symbolize.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/Path.h"

#include <cstring>
#include <typeinfo>

namespace passfuzz {

namespace object = llvm::object;
namespace path = llvm::sys::path;

/// "mlir::dialect::NameOp", from the type of the op's model.
static std::string classOfOp(StringRef op, MLIRContext &context) {
  auto name = RegisteredOperationName::lookup(op, &context);
  if (!name)
    return "";
  auto *model = static_cast<OperationName::Impl *>(name->getAsOpaquePointer());
  std::string type =
      llvm::demangle(std::string("_ZTS") + typeid(*model).name());
  return StringRef(type).split('<').second.split('>').first.str();
}

namespace {
/// Parts of the mangled name of a function.
struct Wanted {
  std::string owner, method;
};
} // namespace

static Wanted wantedFor(const Culprit &culprit, MLIRContext &context) {
  // The last three parts of a qualified name, as they are mangled.
  auto mangle = [](StringRef name) {
    SmallVector<StringRef> parts;
    name.split(parts, "::");
    std::string mangled;
    for (StringRef part : ArrayRef(parts).take_back(3))
      mangled += std::to_string(part.size()) + part.str();
    return mangled;
  };
  StringRef name = StringRef(culprit.name).split('<').first;
  switch (culprit.kind) {
  case Culprit::Pattern:
    return {mangle(name.substr(name.rfind(':') + 1)), "matchAndRewrite"};
  case Culprit::Fold:
    return {mangle(classOfOp(name, context) + "::fold")};
  case Culprit::Function:
    return {mangle(name)};
  default:
    return {};
  }
}

/// Nothing if `file` does not define it, and empty if it has no line for it.
static std::optional<std::string> findIn(const object::ObjectFile &file,
                                         const Wanted &wanted) {
  // To read each name would take far longer.
  if (llvm::none_of(file.sections(), [&](const object::SectionRef &section) {
        if (llvm::expectedToOptional(section.getName()) != ".strtab")
          return false;
        StringRef names =
            llvm::expectedToOptional(section.getContents()).value_or("");
        return memmem(names.data(), names.size(), wanted.owner.data(),
                      wanted.owner.size()) != nullptr;
      }))
    return std::nullopt;

  std::optional<std::string> found;
  for (const object::SymbolRef &symbol : file.symbols()) {
    StringRef name = llvm::expectedToOptional(symbol.getName()).value_or("");
    auto section = llvm::expectedToOptional(symbol.getSection());
    if (!name.contains(wanted.owner) || !section ||
        *section == file.section_end())
      continue;
    // A pattern may inherit its method, but has its own table of them.
    if (!wanted.method.empty() && name.starts_with("_ZTV"))
      found = "";
    if (!name.contains(wanted.method) || !(*section)->isText())
      continue;
    auto line = llvm::expectedToOptional(
        llvm::symbolize::LLVMSymbolizer().symbolizeCode(
            file, {llvm::expectedToOptional(symbol.getAddress()).value_or(0),
                   (*section)->getIndex()}));
    return line && line->Line > 0
               ? formatv("{0}:{1}", path::filename(line->FileName), line->Line)
               : std::string();
  }
  return found;
}

static std::optional<std::string> findInBinary(StringRef name,
                                               const Wanted &wanted) {
  auto binary = llvm::expectedToOptional(object::createBinary(name));
  if (!binary)
    return std::nullopt;
  if (auto *file = dyn_cast<object::ObjectFile>(binary->getBinary()))
    return findIn(*file, wanted);
  auto *archive = dyn_cast<object::Archive>(binary->getBinary());
  if (!archive)
    return std::nullopt;

  std::optional<std::string> place;
  llvm::Error error = llvm::Error::success();
  for (const object::Archive::Child &child : archive->children(error)) {
    auto member = llvm::expectedToOptional(child.getAsBinary());
    auto *file = member ? dyn_cast<object::ObjectFile>(member->get()) : nullptr;
    std::optional<std::string> line =
        file ? findIn(*file, wanted) : std::nullopt;
    if (!line)
      continue;
    // A member is called File.cpp.o.
    place = line->empty()
                ? formatv("{0} of {1}", path::stem(file->getFileName()),
                          path::stem(name))
                : *line;
    break;
  }
  llvm::consumeError(std::move(error));
  return place;
}

std::string findSourceFile(const Culprit &culprit, const Toolchain &toolchain,
                           MLIRContext &context) {
  Wanted wanted = wantedFor(culprit, context);
  if (wanted.owner.empty())
    return "";
  // A tool has MLIR's classes as well as its own.
  if (auto line = findInBinary(toolchain.optTool, wanted);
      line && !line->empty())
    return *line;
  for (StringRef flag : toolchain.pluginFlags)
    if (auto line = findInBinary(flag.split('=').second, wanted))
      return *line;
  // Of two classes of one name, neither can be told to be the one.
  std::string found;
  for (const std::string &file : listFolder(stockLibraryFolder()))
    if (path::filename(file).starts_with("libMLIR") &&
        path::extension(file) == ".a")
      if (auto place = findInBinary(file, wanted);
          place && !std::exchange(found, *place).empty())
        return "";
  return found;
}

} // namespace passfuzz
