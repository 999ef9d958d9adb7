//===- LitFile.cpp - The directives of a lit test -------------------------===//

#include "support/LitFile.h"

#include "absl/strings/str_replace.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

namespace passfuzz {

bool expectsError(StringRef program) {
  return llvm::any_of(llvm::split(program, '\n'), [](StringRef line) {
    return line.split("//").second.ltrim("/ \t").starts_with("expected-error");
  });
}

/// The first of lit's keywords in `line`, wherever it stands, and what follows.
static std::pair<StringRef, StringRef> findDirective(StringRef line) {
  StringRef first;
  size_t place = StringRef::npos;
  for (StringRef keyword : {"RUN:", "DEFINE:", "REDEFINE:", "END.",
                            "XFAIL:", "REQUIRES:", "UNSUPPORTED:"})
    if (size_t found = line.find(keyword); found < place)
      std::tie(first, place) = std::tuple(keyword, found);
  return {first, line.substr(place).drop_front(first.size()).trim()};
}

/// Takes `%{ ... %}` off the front of `text`, and gives its contents.
static StringRef takeBranch(StringRef &text) {
  text = text.split("%{").second;
  size_t end = text.find("%}");
  // Each `%if` inside has one branch of its own, and each `%else` another.
  for (size_t closed = 0; end != StringRef::npos &&
                          closed < text.take_front(end).count("%if ") +
                                       text.take_front(end).count("%else");
       ++closed)
    end = text.find("%}", end + 1);
  StringRef branch = text.take_front(end);
  text = text.substr(end).substr(2);
  return branch;
}

/// Only the suite's configuration knows its features, so all count as present.
static std::string chooseBranches(StringRef text) {
  std::string chosen;
  while (text.contains("%if ")) {
    auto [before, rest] = text.split("%if ");
    chosen += before.str() + chooseBranches(takeBranch(rest));
    if (rest.ltrim().starts_with("%else"))
      takeBranch(rest);
    text = rest;
  }
  return chosen + text.str();
}

std::vector<CommandLine> findRunLines(StringRef text) {
  constexpr size_t longestLine = 1 << 16;
  std::vector<CommandLine> runLines;
  llvm::MapVector<std::string, std::string, llvm::StringMap<unsigned>> values;
  std::optional<CommandLine> open;
  int firstDefinition = INT_MAX;
  for (auto [number, line] :
       llvm::enumerate(llvm::to_vector(llvm::split(text, '\n')))) {
    auto [keyword, rest] = findDirective(line);
    if (keyword == "END." && rest.empty())
      break;
    if (keyword != "RUN:" && !keyword.ends_with("DEFINE:"))
      continue;
    if (!open)
      open = {int(number) + 1};
    bool goesOn = rest.consume_back("\\");
    (open->text += rest.rtrim()) += goesOn ? " " : "";
    if (goesOn)
      continue;

    CommandLine whole = *std::exchange(open, std::nullopt);
    if (keyword != "RUN:") {
      firstDefinition = std::min(firstDefinition, whole.line);
      auto [name, value] = StringRef(whole.text).split('=');
      values[name.trim().str()] = value.trim();
      continue;
    }
    whole.firstLine = StringRef(whole.text).contains("%{")
                          ? std::min(firstDefinition, whole.line)
                          : whole.line;
    whole.lastLine = number + 1;
    // As in lit, a value may use the names that were defined before it.
    for (const auto &[name, value] : llvm::reverse(values))
      if (!name.empty() &&
          whole.text.size() + StringRef(whole.text).count(name) * value.size() <
              longestLine)
        absl::StrReplaceAll({{name, value}}, &whole.text);
    if (whole.text.size() < longestLine)
      whole.text = chooseBranches(whole.text);
    runLines.push_back(std::move(whole));
  }
  return runLines;
}

} // namespace passfuzz
