//===- Contents.cpp - Findings and programs in a folder -------------------===//

#include "triage/store/Contents.h"

#include "support/Files.h"
#include "triage/store/Finding.h"
#include "triage/store/Statistics.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <set>

namespace passfuzz {

namespace path = llvm::sys::path;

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
  if (!llvm::sys::fs::is_directory(root))
    return {.programs = {root.str()}};
  FolderContents contents;
  // One that has lost its programs still counts, and cannot be judged.
  std::set<std::string> findings;
  for (std::string &folder : findFindingFolders(root))
    findings.insert(StringRef(folder).rtrim('/').str());
  for (std::string &program : findPrograms(root)) {
    std::string folder = path::parent_path(program).str();
    if (findings.contains(folder) ||
        llvm::sys::fs::exists(joinPath(folder, "finding.json")))
      findings.insert(folder);
    else if (!isStoredByCampaign(program, root))
      contents.programs.push_back(std::move(program));
  }
  contents.findings.assign(findings.begin(), findings.end());
  return contents;
}

} // namespace passfuzz
