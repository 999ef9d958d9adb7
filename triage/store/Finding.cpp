//===- Finding.cpp - A finding and its folder -----------------------------===//

#include "triage/store/Finding.h"

#include "support/CaseFile.h"
#include "support/Files.h"
#include "triage/store/StoredJson.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

#include <cstdio>
#include <fcntl.h>

namespace passfuzz {

namespace fs = llvm::sys::fs;
namespace json = llvm::json;

constexpr StringLiteral findingFile = "finding.json";

constexpr std::pair<StringLiteral, std::string FindingFiles::*> otherFiles[] = {
    {"repro.mlir", &FindingFiles::repro},
    {"original.mlir", &FindingFiles::original},
    {"report.md", &FindingFiles::report},
    {"regression.mlir", &FindingFiles::regression},
    {"repro.sh", &FindingFiles::script}};

/// Whether it needs an option or an element type that few programs use.
static bool isExotic(const Finding &finding) {
  static const llvm::Regex option("[{][^}]"),
      type("[ x<(](i[2-7]|i128|[su]i[0-9]+|bf16|f16|f[468]E[0-9A-Z]+)[^0-9]");
  return option.match(finding.pipeline) || type.match(finding.before);
}

bool ranksBefore(const Finding &a, const Finding &b) {
  auto standing = [](const Finding &f) {
    return std::tuple(f.mark.state != State::Regression, !f.mark.isOpen(),
                      !f.shipped.empty(), !f.tags.empty(), f.flaky, f.evidence,
                      !isWrongCode(f.verdict));
  };
  auto simplicity = [](const Finding &f) {
    return std::tuple(isExotic(f), f.ops, StringRef(f.id));
  };
  return standing(a) != standing(b) ? standing(a) < standing(b)
                                    : simplicity(a) < simplicity(b);
}

bool isFindingId(StringRef text) {
  return !text.empty() && llvm::all_of(text, [](char c) {
    return llvm::isAlnum(c) || c == '-';
  });
}

json::Object toJson(const Finding &f) {
  return json::Object{{"format", formatVersion},
                      {"id", f.id},
                      {"verdict", nameOf(f.verdict)},
                      {"evidence", nameOf(f.evidence)},
                      {"pass", jsonText(f.pass)},
                      {"culprit", jsonText(f.culprit)},
                      {"other_passes", jsonTexts(f.otherPasses)},
                      {"joined", jsonTexts(f.joined)},
                      {"aliases", json::Array()},
                      {"site", jsonText(f.site)},
                      {"traits", jsonTexts(f.traits)},
                      {"cause", f.cause ? toJSON(*f.cause) : nullptr},
                      {"shipped", jsonText(f.shipped)},
                      {"upstream", jsonText(f.upstream)},
                      {"source", jsonText(f.source)},
                      {"title", jsonText(f.title)},
                      {"reason", jsonText(f.reason)},
                      {"pipeline", jsonText(f.pipeline)},
                      {"mlir_version", jsonText(f.mlirVersion)},
                      {"tags", jsonTexts(f.tags)},
                      {"before", jsonText(f.before)},
                      {"after", jsonText(f.after)},
                      {"ops", f.ops},
                      {"hits", f.hits},
                      {"seconds", f.seconds},
                      {"reduce_seconds", f.reduceSeconds},
                      {"seen_us", f.seen},
                      {"flaky", f.flaky},
                      {"unfinished", f.unfinished}};
}

namespace {
/// A cause that cannot be read is worked out again, so it is no damage.
struct StoredCause {
  std::optional<Cause> &cause;
};
bool fromJSON(const json::Value &value, StoredCause &stored, json::Path) {
  stored.cause = parseCause(value);
  return true;
}
} // namespace

absl::StatusOr<Finding> loadFinding(StringRef folder) {
  std::string path = joinPath(folder, findingFile);
  Finding f{.folder = folder.str()};
  StoredCause cause{f.cause};
  std::string verdict, evidence;
  absl::Status read =
      readStoredJson(path, "finding", [&](json::ObjectMapper &fields) {
        return fields.map("id", f.id) && fields.map("verdict", verdict) &&
               fields.map("evidence", evidence) && fields.map("pass", f.pass) &&
               fields.map("culprit", f.culprit) && fields.map("site", f.site) &&
               fields.mapOptional("other_passes", f.otherPasses) &&
               fields.mapOptional("joined", f.joined) &&
               fields.mapOptional("cause", cause) &&
               fields.mapOptional("shipped", f.shipped) &&
               fields.mapOptional("upstream", f.upstream) &&
               fields.mapOptional("source", f.source) &&
               fields.map("traits", f.traits) && fields.map("title", f.title) &&
               fields.map("reason", f.reason) &&
               fields.map("pipeline", f.pipeline) &&
               fields.map("mlir_version", f.mlirVersion) &&
               fields.map("tags", f.tags) && fields.map("before", f.before) &&
               fields.map("after", f.after) && fields.map("ops", f.ops) &&
               fields.map("hits", f.hits) && fields.map("seconds", f.seconds) &&
               fields.map("reduce_seconds", f.reduceSeconds) &&
               fields.mapOptional("seen_us", f.seen) &&
               fields.map("flaky", f.flaky) &&
               fields.mapOptional("unfinished", f.unfinished);
      });
  if (!read.ok())
    return read;
  if (!parseVerdict(verdict))
    return badInput(path + ": unknown verdict '" + verdict + "'");
  f.verdict = *parseVerdict(verdict);
  f.evidence =
      evidence == nameOf(Evidence::Jit) ? Evidence::Jit : Evidence::Reference;
  llvm::sort(f.traits);
  return f;
}

std::vector<std::string> findFindingFolders(StringRef folder) {
  auto isFinding = [](StringRef path) {
    return fs::exists(joinPath(path, findingFile)) ||
           fs::exists(joinPath(path, findingFile + ".damaged"));
  };
  if (isFinding(folder))
    return {folder.str()};
  std::string crashes = joinPath(folder, "crashes");
  std::vector<std::string> folders =
      listFolder(fs::is_directory(crashes) ? StringRef(crashes) : folder);
  llvm::erase_if(folders, std::not_fn(isFinding));
  return folders;
}

absl::StatusOr<std::vector<Finding>> loadFindings(StringRef folder,
                                                  WarningHandler warn) {
  if (!fs::is_directory(folder))
    return badInput(folder + " is not a folder");
  std::vector<Finding> findings;
  for (const std::string &path : findFindingFolders(folder)) {
    absl::StatusOr<Finding> finding = loadFinding(path);
    if (isDamage(finding.status())) {
      warn(messageOf(finding.status()) + "; that finding is left out");
      continue;
    }
    absl::StatusOr<Mark> mark =
        finding.ok() ? loadMark(path) : finding.status();
    if (isDamage(mark.status()))
      warn(messageOf(mark.status()) + "; that finding counts as new");
    else if (!mark.ok())
      return mark.status();
    finding->mark = mark.value_or(Mark());
    findings.push_back(std::move(*finding));
  }
  return findings;
}

absl::Status saveFinding(const Finding &finding, StringRef folder) {
  return writeFile(joinPath(folder, findingFile),
                   formatv("{0:2}\n", json::Value(toJson(finding))).str());
}

FindingFiles loadFindingFiles(Finding finding) {
  FindingFiles files{std::move(finding)};
  for (auto [name, contents] : otherFiles)
    files.*contents =
        readFile(joinPath(files.finding.folder, name)).value_or("");
  return files;
}

absl::Status saveFindingFiles(const FindingFiles &files, StringRef folder,
                              StringRef draft) {
  (void)fs::remove_directories(draft);
  absl::Status status = makeFolder(draft);
  for (auto [name, contents] : otherFiles)
    if (!(files.*contents).empty())
      status.Update(writeFile(joinPath(draft, name), files.*contents));
  status.Update(saveFinding(files.finding, draft));
  (void)fs::setPermissions(joinPath(draft, "repro.sh"),
                           fs::all_read | fs::all_exe | fs::owner_write);

  if (status.ok())
    status = replaceFolder(draft, folder);
  // The script of the reproducer before this one would mislead.
  if (status.ok() && files.script.empty())
    (void)fs::remove(joinPath(folder, "repro.sh"));
  (void)fs::remove_directories(draft);
  return status;
}

absl::Status replaceFolder(StringRef draft, StringRef folder) {
  auto move = [&](unsigned flags) {
    return renameat2(AT_FDCWD, draft.str().c_str(), AT_FDCWD,
                     folder.str().c_str(), flags) == 0;
  };
  if (move(0))
    return absl::OkStatus();
  for (const std::string &path : listFolder(folder))
    (void)fs::create_hard_link(
        path, joinPath(draft, llvm::sys::path::filename(path)));
  // A file system that cannot exchange keeps the reproducer that it has.
  if (!move(RENAME_EXCHANGE) && errno != EINVAL)
    return badInput("cannot write " + folder + ": " + llvm::sys::StrError());
  (void)fs::remove_directories(draft);
  return absl::OkStatus();
}

} // namespace passfuzz
