//===- Accepted.cpp - Failures that a team lives with ---------------------===//

#include "tools/check/Accepted.h"

#include "support/Files.h"
#include "support/Source.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <filesystem>

namespace passfuzz {

/// Without its comment, and with single spaces.
static std::string entryIn(StringRef line) {
  SmallVector<StringRef> words;
  llvm::SplitString(line, words);
  words.erase(llvm::find_if(
                  words, [](StringRef word) { return word.starts_with("#"); }),
              words.end());
  return llvm::join(words, " ");
}

/// An entry without its verdict and its pass.
static StringRef functionIn(StringRef entry) {
  return entry.rsplit(' ').first.rsplit(' ').first;
}

absl::StatusOr<AcceptedFailures> AcceptedFailures::load(StringRef path,
                                                        bool mayBeMissing) {
  AcceptedFailures accepted;
  accepted.path = path;
  if (mayBeMissing && !llvm::sys::fs::exists(path))
    return accepted;
  absl::StatusOr<std::string> text = readFile(path);
  if (text.ok())
    text = decodeSource(*text, path);
  if (!text.ok())
    return text.status();
  accepted.text = std::move(*text);
  int number = 0;
  for (StringRef line : llvm::split(accepted.text, '\n')) {
    ++number;
    std::string entry = entryIn(line);
    if (entry.empty())
      continue;
    if (!functionIn(entry).contains(" @") ||
        !parseVerdict(StringRef(entry).rsplit(' ').first.rsplit(' ').second))
      return badInput(formatv("{0}:{1}: expected 'FILE @FUNCTION VERDICT PASS'",
                              path, number));
    accepted.listed.insert(std::move(entry));
  }
  return accepted;
}

std::string AcceptedFailures::functionOf(const TestResult &result) const {
  std::error_code ignored;
  std::filesystem::path folder =
      std::filesystem::absolute(path, ignored).parent_path();
  return entryIn(
      std::filesystem::proximate(result.file, folder, ignored).string() + " @" +
      result.entry);
}

bool AcceptedFailures::accepts(const TestResult &result) {
  if (path.empty() || result.status == TestResult::Error ||
      result.status == TestResult::Unjudged)
    return false;
  std::string function = *judgedFunctions.insert(functionOf(result)).first;
  if (!isFinding(result.verdict))
    return false;
  return listed.contains(
      *failures
           .insert(formatv("{0} {1} {2}", function, nameOf(result.verdict),
                           result.pass))
           .first);
}

std::vector<std::string> AcceptedFailures::findStale() const {
  std::vector<std::string> stale;
  for (const std::string &entry : listed)
    if (judgedFunctions.contains(functionIn(entry).str()) &&
        !failures.contains(entry))
      stale.push_back(entry);
  return stale;
}

absl::Status AcceptedFailures::update() const {
  std::vector<std::string> stale = findStale();
  std::string updated =
      text.empty() ? "# Failures that 'passfuzz check --accept' lets pass.\n"
                   : "";
  if (!text.empty())
    for (StringRef line : llvm::split(StringRef(text).rtrim('\n'), '\n'))
      if (!llvm::is_contained(stale, entryIn(line)))
        (updated += line) += '\n';
  for (const std::string &entry : failures)
    if (!listed.contains(entry))
      updated += entry + "\n";
  return writeFile(path, updated);
}

} // namespace passfuzz
