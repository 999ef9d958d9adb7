//===- Finding.cpp - A finding and its folder -----------------------------===//

#include "triage/store/Finding.h"

#include "triage/store/Statistics.h"
#include "triage/store/StoredJson.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

#include <cstdio>
#include <fcntl.h>
#include <set>

namespace passfuzz {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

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

StringRef nameOf(Standing standing) {
  constexpr StringLiteral names[] = {"plain", "test-only", "disputable"};
  return names[size_t(standing)];
}

Standing Finding::standing() const {
  return !tags.empty() ? Standing::Disputable
         : isTestPass(pass) && llvm::all_of(otherPasses, isTestPass)
             ? Standing::TestOnly
             : Standing::Plain;
}

std::string countByStanding(ArrayRef<Finding> findings) {
  auto count = [&](Standing standing) {
    return std::ranges::count(findings, standing, &Finding::standing);
  };
  return formatv("{0} plain, {1} only through test passes, {2} disputable",
                 count(Standing::Plain), count(Standing::TestOnly),
                 count(Standing::Disputable));
}

bool ranksBefore(const Finding &a, const Finding &b) {
  auto standing = [](const Finding &f) {
    return std::tuple(f.mark.state != State::Regression, !f.mark.isOpen(),
                      !f.shipped.empty(), f.standing(), f.flaky, f.evidence,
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

static std::optional<Evidence> parseEvidence(StringRef name) {
  return name == nameOf(Evidence::Jit) ? Evidence::Jit : Evidence::Reference;
}

static auto mapFinding(Finding &f) {
  return [&f](JsonFields &fields) {
    fields.required("id", f.id);
    fields.named("verdict", f.verdict, parseVerdict);
    fields.named("evidence", f.evidence, parseEvidence);
    fields.required("pass", f.pass);
    fields.required("culprit", f.culprit);
    fields.required("site", f.site);
    fields.required("traits", f.traits);
    fields.optional("other_passes", f.otherPasses);
    fields.optional("joined", f.joined);
    fields.optional("rests_on", f.restsOn);
    fields.optional("cause", f.cause);
    fields.optional("shipped", f.shipped);
    fields.optional("upstream", f.upstream);
    fields.optional("source", f.source);
    fields.required("title", f.title);
    fields.required("reason", f.reason);
    fields.required("pipeline", f.pipeline);
    fields.required("mlir_version", f.mlirVersion);
    fields.required("tags", f.tags);
    fields.required("before", f.before);
    fields.required("after", f.after);
    fields.required("ops", f.ops);
    fields.required("hits", f.hits);
    fields.required("seconds", f.seconds);
    fields.required("reduce_seconds", f.reduceSeconds);
    fields.optional("seen_us", f.seen);
    fields.required("flaky", f.flaky);
    fields.optional("unfinished", f.unfinished);
  };
}

llvm::json::Object toJson(Finding finding) {
  llvm::json::Object object = *toStoredJson(mapFinding(finding)).getAsObject();
  object["standing"] = nameOf(finding.standing());
  object["aliases"] = llvm::json::Array();
  return object;
}

absl::StatusOr<Finding> loadFinding(StringRef folder) {
  Finding finding{.folder = folder.str()};
  if (absl::Status read =
          readStoredJson(joinPath(folder, findingFile), mapFinding(finding));
      !read.ok())
    return read;
  llvm::sort(finding.traits);
  return finding;
}

std::string reproducerPath(const Finding &finding, StringRef id) {
  return joinPath(finding.folder, id + ".mlir");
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

static bool isStoredByCampaign(StringRef program, StringRef root) {
  for (StringRef folder = path::parent_path(program);
       folder.size() > root.size(); folder = path::parent_path(folder))
    if (llvm::is_contained({"corpus", "internal-errors"},
                           path::filename(folder)) &&
        isCampaign(path::parent_path(folder)))
      return true;
  return false;
}

FolderContents findContents(StringRef root) {
  if (!fs::is_directory(root))
    return {.programs = {root.str()}};
  FolderContents contents;
  // One that has lost its programs still counts, and cannot be judged.
  std::set<std::string> findings;
  for (std::string &folder : findFindingFolders(root))
    findings.insert(StringRef(folder).rtrim('/').str());
  for (std::string &program : findPrograms(root)) {
    std::string folder = path::parent_path(program).str();
    if (findings.contains(folder) || fs::exists(joinPath(folder, findingFile)))
      findings.insert(folder);
    else if (!isStoredByCampaign(program, root))
      contents.programs.push_back(std::move(program));
  }
  contents.findings.assign(findings.begin(), findings.end());
  return contents;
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
  return writeFile(
      joinPath(folder, findingFile),
      formatv("{0:2}\n", llvm::json::Value(toJson(finding))).str());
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
  for (const std::string &file : listFolder(folder))
    (void)fs::create_hard_link(file, joinPath(draft, path::filename(file)));
  // A file system that cannot exchange keeps the reproducer that it has.
  if (!move(RENAME_EXCHANGE) && errno != EINVAL)
    return badInput("cannot write " + folder + ": " + llvm::sys::StrError());
  (void)fs::remove_directories(draft);
  return absl::OkStatus();
}

} // namespace passfuzz
