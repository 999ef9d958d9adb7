//===- OtherVersion.cpp - Programs to and from another MLIR ---------------===//

#include "compat/OtherVersion.h"

#include "compat/ChangedOps.h"
#include "compat/OlderTosa.h"

#include "absl/strings/str_replace.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"

namespace passfuzz::compat {

static SmallVector<const Respelling *> respellingsOf(StringRef op, int major) {
  SmallVector<const Respelling *> found;
  for (ArrayRef<Respelling> table : {ArrayRef(olderTosa), changedOps()})
    for (const Respelling &entry : table)
      if (entry.first <= major && major <= entry.last &&
          (entry.opOrDialect == op || entry.opOrDialect == op.split('.').first))
        found.push_back(&entry);
  return found;
}

static SmallVector<Operation *>
opsOf(ModuleOp module, function_ref<bool(StringRef name)> isWanted) {
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (isWanted(op->getName().getStringRef()))
      ops.push_back(op);
  });
  return ops;
}

std::string printForVersion(ModuleOp module, int major) {
  auto differs = [&](StringRef op) {
    return !respellingsOf(op, major).empty();
  };
  OwningModule copy;
  if (!opsOf(module, differs).empty()) {
    module = *(copy = module.clone());
    // Users come first, so that a constant may go once they hold its value.
    SmallVector<Operation *> ops = opsOf(module, differs);
    for (Operation *op : llvm::reverse(ops)) {
      OpParts parts(op);
      for (const Respelling *entry : respellingsOf(parts.name, major))
        entry->toVersion(parts, major);
      if (parts.isDropped)
        op->erase();
      else // An unregistered op takes any properties.
        parts.rebuild(foreignPrefix).IgnoreError();
    }
  }
  std::string text;
  llvm::raw_string_ostream stream(text);
  module.print(stream, OpPrintingFlags().printGenericOpForm());

  Replacements replacements = changedAttributes(major);
  if (copy)
    replacements.emplace_back(("\"" + foreignPrefix).str(), "\"");
  return absl::StrReplaceAll(text, replacements);
}

bool needsRespelling(ModuleOp module, int major) {
  return printForVersion(module, major) !=
         printForVersion(module, LLVM_VERSION_MAJOR);
}

/// Makes each op but the builtin ones foreign, so that the parser takes its
/// properties as they are. In the generic form, only the name of an op stands
/// in quotes before a parenthesis.
static std::string withForeignOps(StringRef text) {
  std::string result;
  for (size_t end; (end = text.find("\"(")) != StringRef::npos;
       text = text.drop_front(end + 2)) {
    StringRef before = text.take_front(end);
    size_t start = before.find_last_not_of(
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.$");
    StringRef name = before.drop_front(start + 1);
    result += before.drop_back(name.size());
    if (name.contains('.') && !name.starts_with("builtin."))
      result += foreignPrefix;
    (result += name) += "\"(";
  }
  return result += text;
}

absl::StatusOr<Program> loadFromVersion(StringRef text, StringRef name,
                                        int major, MLIRContext &context) {
  if (major == LLVM_VERSION_MAJOR)
    return loadProgram(text, name, context);

  Replacements replacements;
  for (auto &[ours, theirs] : changedAttributes(major))
    replacements.emplace_back(theirs, ours);
  auto respell = [&](ModuleOp module) {
    for (Operation *op : opsOf(module, [](StringRef op) {
           return op.starts_with(foreignPrefix);
         })) {
      OpParts parts(op);
      for (const Respelling *entry : respellingsOf(parts.name, major))
        entry->fromVersion(parts, major);
      if (absl::Status rebuilt = parts.rebuild(""); !rebuilt.ok())
        return rebuilt;
    }
    return absl::OkStatus();
  };
  return loadProgram(
      withForeignOps(absl::StrReplaceAll(text.str(), replacements)), name,
      context, respell);
}

} // namespace passfuzz::compat
