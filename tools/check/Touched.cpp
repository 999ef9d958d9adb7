//===- Touched.cpp - The rewrites that a patch touches --------------------===//

#include "tools/check/Touched.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace passfuzz {

namespace {

/// What starts at the margin of a file, up to the next that does. Code in
/// LLVM's style needs no parser for that.
struct Definition {
  int firstLine;
  /// Without comments. The head ends at the first brace.
  std::string head, text;
  /// What other code calls it.
  std::string name;
  /// For a pattern: its class, and that of its root if the head names it. For
  /// what belongs to an op: only `op`.
  std::string pattern, op;
};

} // namespace

static bool startsDefinition(StringRef line) {
  return !line.empty() &&
         (llvm::isAlpha(line.front()) || line.front() == '_') &&
         !line.rtrim().ends_with(":");
}

static std::vector<Definition> splitDefinitions(ArrayRef<StringRef> lines) {
  std::vector<Definition> all(1);
  bool isInHead = false;
  for (auto [place, line] : llvm::enumerate(lines)) {
    if (startsDefinition(line) && !isInHead) {
      all.push_back({int(place) + 1});
      isInHead = true;
    }
    if (isInHead)
      (all.back().head += line.split('{').first) += ' ';
    (all.back().text += line) += '\n';
    isInHead &= !line.empty() && line.find_first_of("{;") == StringRef::npos;
  }
  return all;
}

/// The group `number` of `expression` in `text`; empty if it does not match.
static std::string find(StringRef expression, StringRef text, size_t number) {
  SmallVector<StringRef> groups;
  return llvm::Regex(expression).match(text, &groups) ? groups[number].str()
                                                      : "";
}

static bool mentions(StringRef text, StringRef name) {
  auto isLetter = [](char c) { return llvm::isAlnum(c) || c == '_'; };
  for (size_t place = text.find(name);
       place != StringRef::npos && !name.empty();
       place = text.find(name, place + 1))
    if ((place == 0 || !isLetter(text[place - 1])) &&
        !isLetter(text[place + name.size()]))
      return true;
  return false;
}

static void classify(Definition &definition, ArrayRef<Definition> earlier) {
  StringRef head = definition.head, text = definition.text;
  std::string firstOp = find("([A-Z][[:alnum:]]*Op)[^[:alnum:]]", head, 1);
  std::string &name = definition.name;
  if (!(name = find("^def +([[:alnum:]_]+)", head, 1)).empty()) {
    if (!find(": *(Pat|Pattern)<", head, 1).empty())
      definition.pattern = name;
    if (!definition.pattern.empty() || StringRef(name).ends_with("Op"))
      definition.op = firstOp;
  } else if (!(name = find("(^|> *)(struct|class) +([[:alnum:]_]+)", head, 3))
                  .empty()) {
    if (text.contains("matchAndRewrite") || head.contains("Pattern<") ||
        llvm::any_of(earlier, [&](const Definition &base) {
          return mentions(head, base.pattern);
        })) {
      definition.pattern = name;
      definition.op =
          find("Pattern<([[:alnum:]_]+::)*([[:alnum:]]+Op)[,>]", head, 2);
    }
  } else if (!(name = find("([[:alnum:]_]+)(<.*>)?::matchAndRewrite", head, 1))
                  .empty()) {
    definition.pattern = name;
  } else {
    name = find("([[:alnum:]_]+) *(\\(|=|\\[)", head, 1);
    // These change no program.
    if (llvm::is_contained({"verify", "verifyRegions", "print", "parse",
                            "getCanonicalizationPatterns"},
                           name))
      name.clear();
    else
      definition.op = find("([A-Z][[:alnum:]]*Op)::[[:alnum:]]+ *\\(", head, 1);
  }
}

void addTouched(StringRef source, const std::set<int> &changed,
                TouchedSource &touched) {
  SmallVector<StringRef> lines;
  for (StringRef line : llvm::split(source, '\n'))
    lines.push_back(line.starts_with("#") ? ""
                                          : line.split("//").first.rtrim());
  std::vector<Definition> all = splitDefinitions(lines);
  for (auto [place, definition] : llvm::enumerate(all))
    classify(definition, ArrayRef(all).take_front(place));

  llvm::SetVector<const Definition *> reached;
  for (int number : changed) {
    StringRef line = size_t(number - 1) < lines.size() ? lines[number - 1] : "";
    if (line.empty() || line.starts_with("namespace") ||
        line.starts_with("using"))
      continue;
    // A line that puts a pattern to use is about that pattern.
    bool namesPattern = false;
    for (const Definition &other : all)
      if (mentions(line, other.pattern)) {
        reached.insert(&other);
        namesPattern = true;
      }
    if (!namesPattern)
      reached.insert(&*std::prev(
          std::ranges::upper_bound(all, number, {}, &Definition::firstLine)));
  }

  for (size_t next = 0; next < reached.size(); ++next) {
    const Definition &definition = *reached[next];
    bool isPattern = !definition.pattern.empty(), isUsed = false;
    for (const Definition &user : all)
      if (user.name != definition.name &&
          (isPattern
               ? !user.pattern.empty() && mentions(user.head, definition.name)
               : definition.op.empty() &&
                     mentions(user.text, definition.name))) {
        reached.insert(&user);
        isUsed = true;
      }
    if (isUsed)
      continue;
    if (isPattern)
      touched.patterns.insert(definition.pattern);
    if (!definition.op.empty())
      (isPattern ? touched.roots : touched.ops).insert(definition.op);
    touched.touchesOtherCode |= definition.op.empty();
  }
}

std::vector<std::string> findMnemonics(StringRef source, StringRef opClass) {
  std::vector<std::string> mnemonics;
  for (size_t place = source.find(opClass); place != StringRef::npos;
       place = source.find(opClass, place + 1)) {
    size_t start = source.rfind('\n', place) + 1;
    constexpr size_t longestHead = 300;
    std::string mnemonic = find(
        ("^def +([[:alnum:]]+_)?" + opClass +
         "[[:space:]]*:[^\"{;]*\"([[:alnum:]_.]+)\"")
            .str(),
        source.substr(
            start, source.substr(start).starts_with("def") ? longestHead : 0),
        2);
    if (!mnemonic.empty())
      mnemonics.push_back(std::move(mnemonic));
  }
  return mnemonics;
}

} // namespace passfuzz
