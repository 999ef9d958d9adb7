//===- KnownFindings.cpp - The findings of --known ------------------------===//

#include "triage/group/KnownFindings.h"

#include "support/Files.h"
#include "triage/group/Grouping.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

namespace passfuzz {

namespace fs = llvm::sys::fs;

absl::Status KnownFindings::addIds(StringRef path) {
  absl::StatusOr<std::string> text = readFile(path);
  if (!text.ok())
    return text.status();
  int number = 0;
  for (StringRef line : llvm::split(*text, '\n')) {
    ++number;
    StringRef id = llvm::getToken(line.split('#').first).first;
    if (id.empty())
      continue;
    if (!isFindingId(id))
      return badInput(formatv("{0}:{1}: '{2}' is not the id of a finding", path,
                              number, id.take_front(80)));
    ids.insert(id);
  }
  return absl::OkStatus();
}

absl::StatusOr<KnownFindings> KnownFindings::load(ArrayRef<std::string> paths,
                                                  WarningHandler warn) {
  KnownFindings known;
  for (const std::string &path : paths) {
    if (!fs::exists(path))
      return badInput("--known: " + path + " is not a folder or a file of ids");
    if (!fs::is_directory(path)) {
      if (absl::Status added = known.addIds(path); !added.ok())
        return badInput("--known: " + messageOf(added));
      continue;
    }
    absl::StatusOr<std::vector<Finding>> findings = loadFindings(path, warn);
    if (!findings.ok())
      return badInput("--known: " + messageOf(findings.status()));
    for (Finding &finding : *findings) {
      if (finding.mark.state == State::Fixed) {
        known.fixed[finding.id] = finding.mark;
        continue;
      }
      known.ids.insert(finding.id);
      known.ids.insert_range(finding.joined);
      known.described.push_back(std::move(finding));
    }
  }
  return known;
}

bool KnownFindings::covers(const Finding &finding) const {
  auto listsIt = [&](const Finding &known) {
    return resembles(finding, known) &&
           llvm::is_contained(known.otherPasses, finding.pass);
  };
  return contains(finding.id) || llvm::any_of(described, listsIt) ||
         llvm::any_of(finding.aliases, [&](const std::string &alias) {
           return contains(alias) &&
                  llvm::none_of(described, [&](const Finding &known) {
                    return known.id == alias && known.traits != finding.traits;
                  });
         });
}

const Mark *KnownFindings::findFixed(StringRef id) const {
  auto found = fixed.find(id);
  return found == fixed.end() ? nullptr : &found->second;
}

} // namespace passfuzz
