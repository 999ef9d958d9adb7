//===- Finding.h - A finding and its folder ---------------------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_STORE_FINDING_H
#define PASSFUZZ_TRIAGE_STORE_FINDING_H

#include "triage/group/Cause.h"
#include "triage/store/Mark.h"

#include "llvm/Support/JSON.h"

namespace passfuzz {

/// How readily upstream will take a finding, from most to least.
enum class Standing : uint8_t {
  Plain,
  /// No pass that MLIR ships has been seen to reach it.
  TestOnly,
  /// It has a tag.
  Disputable,
};
StringRef nameOf(Standing standing);

/// MLIR builds these passes for its own tests, and no compiler runs them.
inline bool isTestPass(StringRef pass) { return pass.starts_with("test-"); }

/// One cause, as finding.json describes it: see docs/formats.md.
struct Finding {
  /// The name of its folder: see `idOf`. It never changes.
  std::string id;
  Verdict verdict = Verdict::Miscompile;
  Evidence evidence = Evidence::Jit;
  std::string pass, culprit;
  /// Bystanders: the passes through which a fault of shared code was met.
  std::vector<std::string> otherPasses;
  /// The ids of other findings that proved to have this cause. Its folder has
  /// their reproducers: see `reproducerPath`.
  std::vector<std::string> joined;
  /// The ids of the false claims of analyses that a miscompile rests on.
  std::vector<std::string> restsOn;
  /// See `Diagnosis::site`. With `traits`, it gave the id.
  std::string site;
  /// The essence of the reduced program.
  Traits traits;
  /// Nothing if an earlier release has stored it. `Matcher` does without.
  std::optional<Cause> cause;
  std::string title, reason, pipeline, mlirVersion;
  /// Why upstream might dispute it.
  std::vector<std::string> tags;
  /// The reduced program before and after the pass.
  std::string before, after;
  /// Of the reduced program, without the @main that feeds it.
  int64_t ops = 0;
  int64_t hits = 1;
  /// Into the campaign when it was first seen, and spent on reducing it.
  double seconds = 0, reduceSeconds = 0;
  /// When it was last hit, in microseconds since 1970; 0 if that is not known.
  int64_t seen = 0;
  /// It did not repeat in a fresh process.
  bool flaky = false;
  /// Its reduction was cut short, and the next run on its folder finishes it.
  bool unfinished = false;
  Mark mark;
  /// The id of the finding with this cause that comes with passfuzz, and the
  /// address of a report of it upstream.
  std::string shipped, upstream;
  /// The source file of its culprit, with a line if that is known.
  std::string source;
  /// Where it was loaded from. This is not stored.
  std::string folder;
  /// See `conditionsOf`. These are not stored either.
  Traits conditions;

  Standing standing() const;
  /// Its own id and the joined ones.
  std::vector<std::string> ids() const {
    std::vector<std::string> all = joined;
    all.push_back(id);
    return all;
  }

  /// Whether it has been hit since it was marked fixed.
  bool isBack() const { return mark.state == State::Fixed && seen > mark.time; }

  void addJoined(StringRef other) {
    if (other != id && !llvm::is_contained(joined, other))
      joined.push_back(other.str());
  }
  void addOtherPass(StringRef other) {
    if (other != pass && !llvm::is_contained(otherPasses, other))
      otherPasses.push_back(other.str());
  }
  void addPassesOf(const Finding &other) {
    addOtherPass(other.pass);
    for (StringRef otherPass : other.otherPasses)
      addOtherPass(otherPass);
  }

  /// Whether this is a better reproducer than `other`, of the same cause.
  bool improvesOn(const Finding &other) const {
    auto cost = [](const Finding &f) {
      return std::tuple(f.flaky, f.unfinished, isTestPass(f.pass), f.evidence,
                        f.ops);
    };
    return cost(*this) < cost(other);
  }
};

/// A finding with the other files of its folder.
struct FindingFiles {
  Finding finding;
  std::string repro, original, report, script, regression;
};

inline auto fieldsOf(Finding &f) {
  return std::tie(f.id, f.otherPasses, f.joined, f.verdict, f.evidence, f.pass,
                  f.culprit, f.site, f.traits, f.title, f.reason, f.pipeline,
                  f.mlirVersion, f.tags, f.before, f.after, f.ops, f.hits,
                  f.seconds, f.reduceSeconds, f.flaky, f.unfinished, f.mark,
                  f.seen, f.cause, f.shipped, f.upstream, f.source, f.folder,
                  f.restsOn, f.conditions);
}
inline auto fieldsOf(FindingFiles &d) {
  return std::tie(d.finding, d.repro, d.original, d.report, d.script,
                  d.regression);
}

/// Whether a maintainer should look at `a` first: see docs/campaigns.md.
bool ranksBefore(const Finding &a, const Finding &b);

/// "3 plain, 0 only through test passes, 1 disputable".
std::string countByStanding(ArrayRef<Finding> findings);

/// Whether `text` has the form of an id, and so can name a folder.
bool isFindingId(StringRef text);

using WarningHandler = function_ref<void(const Twine &message)>;

llvm::json::Object toJson(Finding finding);

/// Without its mark.
absl::StatusOr<Finding> loadFinding(StringRef folder);

/// The finding folders in `folder`, which may be one itself, a folder of them
/// or a campaign's.
std::vector<std::string> findFindingFolders(StringRef folder);

/// The findings of `findFindingFolders(folder)`, with their marks. A damaged
/// file is passed over with a warning.
absl::StatusOr<std::vector<Finding>> loadFindings(StringRef folder,
                                                  WarningHandler warn);

/// Where `finding` keeps the reproducer that had `id` before a join. An earlier
/// release has kept none.
std::string reproducerPath(const Finding &finding, StringRef id);

struct FolderContents {
  /// The folders of findings, at any depth.
  std::vector<std::string> findings;
  /// The programs that are part of no finding, and of no campaign's corpus.
  std::vector<std::string> programs;
};
/// A file is its own program.
FolderContents findContents(StringRef root);

/// Creates or replaces `folder` in one step, so that a kill at any moment
/// leaves a whole finding. `draft` is a path to build it at, on the same file
/// system.
absl::Status saveFindingFiles(const FindingFiles &files, StringRef folder,
                              StringRef draft);

/// Moves the folder `draft` to `folder` in one step. Files that only `folder`
/// has stay there.
absl::Status replaceFolder(StringRef draft, StringRef folder);

/// Rewrites finding.json alone.
absl::Status saveFinding(const Finding &finding, StringRef folder);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_STORE_FINDING_H
