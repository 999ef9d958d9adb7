//===- ToolErrors.cpp - Reading what a tool says as it fails --------------===//

#include "oracle/outside/ToolErrors.h"

#include "absl/strings/str_replace.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace passfuzz {

std::string firstError(StringRef errors) {
  for (StringRef line : llvm::split(errors, '\n'))
    if (line.contains("error: "))
      return line.split("error: ").second.str();
  return errors.trim().split('\n').first.str();
}

static std::string withoutNumbers(StringRef text) {
  static const llvm::Regex number("-?(0x[0-9a-f]+|[0-9]+)");
  std::string result = text.str();
  while (number.match(result))
    result = number.sub("N", result);
  return result;
}

std::string findFatalError(StringRef errors) {
  static const llvm::Regex sanitizer(
      "(ERROR|WARNING): ([A-Za-z]+Sanitizer: [-A-Za-z_]+)");
  for (StringRef line : llvm::split(errors, '\n')) {
    if (SmallVector<StringRef> groups; sanitizer.match(line, &groups))
      return groups[2].str();
    if (size_t at = line.find("Assertion ");
        at != StringRef::npos && line.contains(" failed"))
      return line.substr(at).rtrim(". ").str();
    for (StringRef start : {"runtime error: ", "LLVM ERROR: "})
      if (size_t at = line.find(start); at != StringRef::npos)
        return withoutNumbers(line.substr(at).split(" '").first.rtrim());
    if (line.starts_with("UNREACHABLE executed"))
      return "UNREACHABLE executed";
  }
  return "";
}

std::string findTellingFrame(StringRef errors) {
  // LLVM's two forms of a frame, and the sanitizers'.
  static const llvm::Regex frame(
      "^ *#?[0-9]+ +([^ ]+ +)?0x[0-9a-f]+ +(in +)?(.*)$");
  constexpr StringLiteral runtime[] = {
      "llvm::",       "std::",         "_",
      "raise",        "abort",         "gsignal",
      "pthread_kill", "SignalHandler", "PrintStackTrace",
      "operator ",    "mem",           "free",
      "malloc"};
  for (StringRef line : llvm::split(errors, '\n')) {
    SmallVector<StringRef> groups;
    if (!frame.match(line, &groups))
      continue;
    std::string text =
        absl::StrReplaceAll(groups[3].str(), {{"(anonymous namespace)::", ""}});
    StringRef name = StringRef(text)
                         .split('(')
                         .first.split(" /")
                         .first.split(" ./")
                         .first.split(" + ")
                         .first.trim();
    // A template's name comes after its result type.
    StringRef bare = name.split('<').first.rsplit(' ').second;
    auto isRuntime = [&](StringRef start) {
      return name.starts_with(start) || bare.starts_with(start);
    };
    if (!name.empty() && llvm::none_of(runtime, isRuntime))
      return name.str();
  }
  return "";
}

std::string unnamedStackKey(StringRef errors) {
  // Address space randomization leaves the last three digits alone.
  static const llvm::Regex frame("^[0-9]+ +([^ ]+) +0x[0-9a-f]*([0-9a-f]{3})");
  std::string key;
  for (StringRef line :
       llvm::split(errors.split("without symbol names").second, '\n'))
    if (SmallVector<StringRef> groups; frame.match(line, &groups))
      key += (groups[1] + " " + groups[2] + "\n").str();
  return key;
}

} // namespace passfuzz
