//===- KnownFindings.cpp - The findings of --known ------------------------===//

#include "triage/group/KnownFindings.h"

#include "support/Files.h"
#include "support/Source.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace passfuzz {

namespace fs = llvm::sys::fs;

std::vector<Finding> loadShippedFindings() {
  std::string executable = fs::getMainExecutable(nullptr, nullptr);
  return loadFindings(joinPath(llvm::sys::path::parent_path(executable),
                               "../share/passfuzz/crashes"),
                      [](const Twine &) {})
      .value_or(std::vector<Finding>());
}

void KnownFindings::add(Finding finding) {
  if (finding.mark.state == State::Fixed) {
    fixed[finding.id] = finding.mark;
    return;
  }
  ids[finding.id] = true;
  for (StringRef id : finding.joined)
    ids[id] |= fs::exists(reproducerPath(finding, id));
  described.push_back(std::move(finding));
}

absl::Status KnownFindings::addIds(StringRef path) {
  absl::StatusOr<std::string> text = readFile(path);
  if (text.ok())
    text = decodeSource(*text, path);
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
    ids.try_emplace(id, false);
  }
  for (Finding &shipped : loadShippedFindings())
    if (llvm::any_of(shipped.ids(), [&](StringRef id) { return isBare(id); }))
      add(std::move(shipped));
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
    for (Finding &finding : *findings)
      known.add(std::move(finding));
  }
  return known;
}

bool KnownFindings::covers(const Finding &finding) const {
  return contains(finding.id) || contains(finding.shipped) ||
         llvm::any_of(described, [&](const Finding &known) {
           return !finding.shipped.empty() && known.shipped == finding.shipped;
         });
}

const Mark *KnownFindings::findFixed(StringRef id) const {
  auto found = fixed.find(id);
  return found == fixed.end() ? nullptr : &found->second;
}

} // namespace passfuzz
