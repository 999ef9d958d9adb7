//===- Stack.cpp - Naming the frames of a dead process --------------------===//

#include "triage/blame/Stack.h"

#include "absl/strings/str_replace.h"
#include "llvm/DebugInfo/Symbolize/Symbolize.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

#include <dlfcn.h>
#include <link.h>

namespace passfuzz {

constexpr StringLiteral inLibc = "(libc)";

StackNamer::StackNamer()
    : symbolizer(std::make_unique<llvm::symbolize::LLVMSymbolizer>()) {}
StackNamer::~StackNamer() = default;

std::string StackNamer::nameFrame(uintptr_t address) {
  Dl_info info;
  link_map *object;
  if (!dladdr1(reinterpret_cast<void *>(address), &info,
               reinterpret_cast<void **>(&object), RTLD_DL_LINKMAP))
    return "??";
  std::string path = *object->l_name
                         ? object->l_name
                         : llvm::sys::fs::getMainExecutable(nullptr, nullptr);
  if (llvm::sys::path::filename(path).starts_with("libc."))
    return inLibc.str();
  // A return address may be the first of the next function.
  llvm::Expected<llvm::DILineInfo> line =
      symbolizer->symbolizeCode(path, {address - object->l_addr - 1});
  std::string function =
      line ? line->FunctionName : llvm::DILineInfo::BadString;
  llvm::consumeError(line.takeError());
  if (function == llvm::DILineInfo::BadString)
    return "(" + llvm::sys::path::filename(path).str() + ")";
  return absl::StrReplaceAll(function, {{"(anonymous namespace)::", ""}});
}

std::vector<std::string> StackNamer::name(ArrayRef<uintptr_t> stack) {
  std::vector<std::string> frames;
  bool pastHandler = false;
  for (uintptr_t address : stack) {
    auto [entry, fresh] = names.try_emplace(address);
    if (fresh)
      entry->second = nameFrame(address);
    StringRef frame = entry->second;
    if (frame.contains("OpToOpPassAdaptor::run"))
      break;
    // A campaign watches patterns, and triage does not: both must see one
    // stack.
    if (frame.contains("PatternTracer") || frame.contains("RewriteHookJumps") ||
        frame.contains("executeActionInternal"))
      continue;
    // The signal handler returns through libc.
    pastHandler |= frame == inLibc;
    if (pastHandler && frame != inLibc)
      frames.push_back(frame.str());
    if (frame.starts_with("passfuzz::ClaimCheck::"))
      break;
  }
  return frames;
}

/// `frame` without its return type, template arguments and parameters.
static std::string bareName(StringRef frame) {
  std::string name;
  int depth = 0;
  for (char c : frame) {
    if (c == '(' && depth == 0)
      break;
    if (c == ' ' && depth == 0)
      name.clear();
    else if (c == '<' || c == '>')
      depth += c == '<' ? 1 : -1;
    else if (depth == 0)
      name += c;
  }
  return name;
}

std::string tellingFrame(ArrayRef<std::string> frames) {
  static const llvm::Regex plumbing(
      "^($|\\?|std::|llvm::|passfuzz::(analyses|ClaimCheck)::|mlir::(detail|"
      "Value|OpResult|Operation|OpOperand|"
      "Block|Region|Type|Attribute|OpBuilder|Builder|RewriterBase|"
      "StorageUniquer|ShapedType|AffineExpr|AffineMap|IRMapping)[A-Za-z]*::)");
  for (const std::string &frame : frames)
    if (std::string name = bareName(frame); !plumbing.match(name))
      return name;
  // A pass that overwrites its stack leaves no frame with a name.
  return frames.empty() || frames.front() == "??" ? ""
                                                  : bareName(frames.front());
}

} // namespace passfuzz
