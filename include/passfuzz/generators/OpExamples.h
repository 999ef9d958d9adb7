//===- OpExamples.h - Ops that no recipe writes -----------------*- C++ -*-===//

#ifndef PASSFUZZ_GENERATORS_OPEXAMPLES_H
#define PASSFUZZ_GENERATORS_OPEXAMPLES_H

#include "passfuzz/support/Basics.h"

namespace passfuzz {

/// Shows small programs how to write ops that have a meaning and no recipe. An
/// op needs none if it has only builtin types, and no attribute or region.
struct OpExamples {
  StringRef dialect;
  /// A program that uses them.
  StringRef text;
};

} // namespace passfuzz

#endif // PASSFUZZ_GENERATORS_OPEXAMPLES_H
