//===- TransformEntry.h - What is known about a transform op ----*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_TRANSFORM_TRANSFORMENTRY_H
#define PASSFUZZ_DIALECTS_TRANSFORM_TRANSFORMENTRY_H

#include "dialects/transform/Steps.h"
#include "passfuzz/Catalogue.h"

#include "mlir/IR/Builders.h"

namespace passfuzz::dialects::transform {

class StepWriter;

/// Asserts an i1 where the builder stands.
using Require = function_ref<void(OpBuilder &, Value)>;

/// What a transform op leaves to its user. A schedule that breaks the rule is
/// declined, whoever wrote it.
struct Precondition {
  /// A campaign counts the cases that break it under this. It never changes.
  StringRef id;
  /// A clause that is true when all is well.
  StringRef rule;
  /// False if the program alone shows that the rule is broken. May be null.
  bool (*holds)(const Step &step);
  /// For a rule that depends on the input: inserts ops into the program that
  /// compute conditions, and hands each to `require`. May be null.
  void (*compute)(const Step &step, Require require);
};

/// Programs on which a transform op has work to do.
struct Scenario {
  Workload workload;
  /// The steps that prepare the program, as a comma list. Each is a choice
  /// among names without "transform.", joined by '|'. One that ends in '?' is
  /// taken half of the time, and one that finds no work is left out. A name may
  /// have a hint for its `write` after a colon.
  StringRef steps;
  /// The steps start at an op whose name has one of these prefixes.
  StringRef subject;
};

struct TransformEntry {
  /// Of the op, or of a set of patterns for `transform.apply_patterns`.
  StringRef name;
  /// Chooses ops of the program and parameters; fails if it finds no work. Null
  /// for an op that only users' schedules hold.
  std::function<LogicalResult(StepWriter &)> write;
  std::vector<Scenario> scenarios;
  std::vector<Precondition> preconditions;
  Rounding rounding = Rounding::Kept;
  /// As in `PassEntry`.
  StringRef dispute;
};

/// Adds `entries`, and a `PassEntry` for each that can be written.
void addTransforms(Registry &registry,
                   std::initializer_list<TransformEntry> entries);

/// Null for an op outside the catalogue.
const TransformEntry *findTransform(const Registry &registry, StringRef name);

/// Those of the op and of each of its sets of patterns.
SmallVector<const Precondition *> preconditionsOf(Operation *step);

/// The first rule that the program alone shows to be broken, or nothing.
StringRef findBrokenRule(const Step &step);

} // namespace passfuzz::dialects::transform

#endif // PASSFUZZ_DIALECTS_TRANSFORM_TRANSFORMENTRY_H
