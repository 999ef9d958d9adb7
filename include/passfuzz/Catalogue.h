//===- Catalogue.h - What is known about each upstream pass -----*- C++ -*-===//

#ifndef PASSFUZZ_CATALOGUE_H
#define PASSFUZZ_CATALOGUE_H

#include "passfuzz/Registry.h"
#include "passfuzz/generators/Feature.h"
#include "passfuzz/semantics/Reference.h"
#include "passfuzz/support/Pipeline.h"

namespace passfuzz {

/// Programs on which a pass has work to do.
struct Workload {
  /// The name of a generator.
  StringRef generator;
  /// Features for that generator to favour: see Policy.h.
  std::vector<Feature> aim;
  Stage stage = Stage::Source;
  double weight = 1;
  /// Passes that must run first for this one to have work, as a comma list.
  StringRef after;
};

/// One choice among spellings, such as {"", "maximal"} or {"tile-size=2",
/// "tile-size=3"}. A spelling may hold several options; "" leaves the default.
using OptionChoice = std::vector<StringRef>;

/// A pass that promises to keep a program's meaning under all these options.
struct PassEntry {
  StringRef name;
  std::vector<Workload> workloads;
  std::vector<OptionChoice> options;
  Rounding rounding = Rounding::Kept;
  /// If set, `rounding` holds only where this option is given.
  StringRef roundingOption;
  /// A tag for faults that upstream may say are within the pass's contract. It
  /// is attached to each wrong result blamed on the pass.
  StringRef dispute;
  /// At other stages than its workloads', a program may break its contract.
  bool needsItsStage = false;
  /// After it, every heap buffer is freed or returned, so a leak is its fault.
  bool freesBuffers = false;
  /// If a program has frees and no leak, it has no leak after this pass either.
  bool keepsFrees = false;
  /// It takes only its own workloads, or leaves programs that other passes do
  /// not expect, so it joins no sequence of passes.
  bool standsAlone = false;
  /// It runs other passes, though it is not registered as a pipeline.
  bool isPipeline = false;
};

/// Null for a pass outside the catalogue.
const PassEntry *findPass(const Registry &registry, StringRef name);

/// The most that any pass of `pipeline` may do to float results.
Rounding roundingOf(const Registry &registry, ArrayRef<PassCall> pipeline);

} // namespace passfuzz

#endif // PASSFUZZ_CATALOGUE_H
