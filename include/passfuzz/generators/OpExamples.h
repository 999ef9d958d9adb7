//===- OpExamples.h - Ops that no recipe writes -----------------*- C++ -*-===//

#ifndef PASSFUZZ_GENERATORS_OPEXAMPLES_H
#define PASSFUZZ_GENERATORS_OPEXAMPLES_H

#include "passfuzz/support/Basics.h"
#include "passfuzz/support/Random.h"

namespace passfuzz {

/// Shows how to write ops that have a meaning and no recipe. Small programs
/// take single ops from it, and the generator `examples` whole programs. An op
/// needs none if it has only builtin types, and no attribute or region.
struct OpExamples {
  StringRef dialect;
  /// Programs that use them, with `// -----` between them. Each has a function
  /// `@compute` of one block, whose unused values count as its results.
  StringRef text;

  std::vector<OwningModule> parse(MLIRContext &context) const;
};

/// One of the programs of all `OpExamples`.
OwningModule drawExample(MLIRContext &context, Random &random);

} // namespace passfuzz

#endif // PASSFUZZ_GENERATORS_OPEXAMPLES_H
