//===- Learner.h - Learning a dialect from its tests ------------*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_LEARNING_LEARNER_H
#define PASSFUZZ_FUZZ_LEARNING_LEARNER_H

#include "oracle/Toolchain.h"
#include "passfuzz/Case.h"

#include "absl/time/time.h"

#include <map>
#include <set>

namespace passfuzz {

/// What the user is told before fuzzing starts.
struct Lesson {
  int files = 0, sections = 0, expectingErrors = 0;
  /// Why each other section that was skipped cannot be read.
  std::vector<std::string> unreadable;
  /// By file: the small programs into which its large functions were cut.
  std::map<std::string, std::vector<std::string>> pieces;
  /// The ops of the seeds that no recipe writes.
  std::set<std::string> newOps;
  /// Some of those have no meaning in the interpreter either.
  bool hasUserOps = false;
  /// The dialects of the seeds, but for common ones that several generators
  /// write, and the number of sections that use one.
  std::set<std::string> ownDialects;
  int ownSections = 0;
  /// Time ran out, and these files were not read.
  int filesLeft = 0;

  /// The rest is known only if the generator was made.
  bool isLearned = false;
  /// The ops that it writes though no seed has them, and those of the seeds
  /// that it does not write, each with the reason.
  std::vector<std::string> foundOps, lostOps;
  int examples = 0, variations = 0, acceptedVariations = 0;
  /// Of a sample of its programs: how many got this far, and the commonest
  /// reason why others did not.
  struct Step {
    int count = 0;
    std::string obstacle, advice;
  };
  int samples = 0, changed = 0;
  Step verify, lower, run;
};

/// Reads the programs under `paths`. If `isWanted`, which by default is whether
/// they hold ops that no recipe writes, learns from them and registers the
/// generator `learned`. `setup` has the passes, the lowerings and the seed. It
/// learns less where it would take longer than `time`.
Lesson learnFromSeeds(ArrayRef<std::string> paths, const Setup &setup,
                      Toolchain &toolchain, std::optional<bool> isWanted,
                      absl::Duration time);

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_LEARNING_LEARNER_H
