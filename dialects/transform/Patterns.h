//===- Patterns.h - Entries for sets of patterns ----------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_TRANSFORM_PATTERNS_H
#define PASSFUZZ_DIALECTS_TRANSFORM_PATTERNS_H

#include "dialects/transform/Scenarios.h"

namespace passfuzz::dialects::transform {

/// A set of patterns for `transform.apply_patterns`.
struct PatternSet {
  StringRef name;
  /// It has work only where an op has a name with one of these prefixes.
  StringRef roots;
  std::vector<Scenario> scenarios;
  /// Spellings of its parameters, of which one is drawn.
  std::vector<StringRef> options;
  Rounding rounding = Rounding::Kept;
  std::vector<Precondition> preconditions;
  /// If set, that op must also pass this test.
  bool (*accept)(Operation *) = nullptr;
};

void addPatternSets(Registry &registry, std::initializer_list<PatternSet> sets);

/// Whether the first operand of `op` comes from one of `OpTs`.
template <typename... OpTs>
bool follows(Operation *op) {
  return op->getNumOperands() > 0 &&
         isa_and_present<OpTs...>(op->getOperand(0).getDefiningOp());
}

/// Whether any operand does.
template <typename... OpTs>
bool uses(Operation *op) {
  return llvm::any_of(op->getOperands(), [](Value operand) {
    return isa_and_present<OpTs...>(operand.getDefiningOp());
  });
}

/// Whether an operand or a result of `op` has a dimension of size 1.
bool hasUnitDimension(Operation *op);

} // namespace passfuzz::dialects::transform

#endif // PASSFUZZ_DIALECTS_TRANSFORM_PATTERNS_H
