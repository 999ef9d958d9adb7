//===- ParserRecursion.cpp - A parser without limits ----------------------===//

#include "compat/ParserRecursion.h"

#include "support/Source.h"

#include "llvm/ADT/StringExtras.h"

namespace passfuzz::compat {

namespace {
struct Extent {
  int depth = 0;
  size_t bytes = 0;
};
} // namespace

static bool isInName(char c) {
  return llvm::isAlnum(c) || StringRef("_.$-").contains(c);
}

/// Whether a type or an attribute goes on after the line break at `at`.
static bool continuesPast(StringRef text, size_t at) {
  StringRef before = text.take_front(at).take_back(80).rtrim(),
            after = text.substr(at, 80).ltrim();
  return before.ends_with("=") || before.ends_with("->") ||
         before.ends_with(":") || after.starts_with("->") ||
         after.starts_with(":") || after.starts_with("<");
}

absl::Status checkNesting(StringRef text, StringRef name) {
  llvm::StringMap<Extent> aliases;
  Extent *defining = nullptr;
  int depth = 0;
  size_t at = 0;
  auto refuse = [&](const Twine &why) {
    return badInput(name + ":" + Twine(text.take_front(at).count('\n') + 1) +
                    ": " + why);
  };
  for (; at < text.size(); ++at) {
    char c = text[at];
    size_t start = at;
    Extent reach{depth};
    if (c == '/' && text.substr(at).starts_with("//")) {
      at = std::min(text.find('\n', at), text.size()) - 1;
    } else if (c == '"') {
      while (++at < text.size() && text[at] != '"' && text[at] != '\n')
        at += text[at] == '\\';
    } else if (c == '(' || c == '[' || c == '{' || c == '<') {
      if ((reach.depth = ++depth) > maxNesting)
        return refuse("brackets nest deeper than the limit of " +
                      Twine(maxNesting));
    } else if (c == ')' || c == ']' || c == '}' ||
               (c == '>' && at > 0 && text[at - 1] != '-')) {
      depth = std::max(depth - 1, 0);
    } else if (c == '!' || c == '#') {
      StringRef alias = text.slice(at, text.find_if_not(isInName, at + 1));
      at += alias.size() - 1;
      if (depth == 0 && text.substr(at + 1).ltrim().starts_with("=")) {
        defining = &(aliases[alias] = {});
        continue;
      }
      Extent used = aliases.lookup(alias);
      reach = {depth + used.depth, used.bytes};
      if (reach.depth > maxNesting)
        return refuse("aliases nest deeper than the limit of " +
                      Twine(maxNesting));
    } else if (c == '\n' && depth == 0 && defining &&
               !continuesPast(text, at)) {
      defining = nullptr;
    }
    if (!defining)
      continue;
    defining->depth = std::max(defining->depth, reach.depth);
    if ((defining->bytes += reach.bytes + at + 1 - start) > maxFileSize)
      return refuse("an alias stands for more than the limit of " +
                    Twine(maxFileSize >> 20) + " MiB");
  }
  return absl::OkStatus();
}

} // namespace passfuzz::compat
