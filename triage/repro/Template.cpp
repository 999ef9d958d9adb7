//===- Template.cpp - Filling in Mustache templates -----------------------===//

#include "triage/repro/Template.h"

#include "absl/strings/str_replace.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Mustache.h"

namespace passfuzz {

std::string render(StringRef mustache, llvm::json::Object data) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::mustache::MustacheContext context(allocator, saver);
  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::mustache::Template(mustache, context).render(std::move(data), stream);
  return text;
}

std::string shellQuote(StringRef word) {
  if (!word.empty() && llvm::all_of(word, [](char c) {
        return llvm::isAlnum(c) || StringRef("-_./=:+").contains(c);
      }))
    return word.str();
  return "'" + absl::StrReplaceAll(word.str(), {{"'", "'\\''"}}) + "'";
}

std::string codeBlock(StringRef text, StringRef language) {
  std::string fence = "```";
  while (text.contains(fence))
    fence += '`';
  return formatv("{0}{1}\n{2}\n{0}", fence, language, text.rtrim());
}

} // namespace passfuzz
