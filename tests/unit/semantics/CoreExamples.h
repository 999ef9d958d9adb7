//===- CoreExamples.h - Worked examples of the ops beside TOSA --*- C++ -*-===//

#ifndef PASSFUZZ_TESTS_UNIT_SEMANTICS_COREEXAMPLES_H
#define PASSFUZZ_TESTS_UNIT_SEMANTICS_COREEXAMPLES_H

#include "Interpret.h"

namespace passfuzz::test {

/// An elementwise op on %a, %b and %c. Its types are written `!i8`, `!f32` and
/// so on, and the first is that of the operands. Each list has a word per lane.
struct LaneExample {
  const char *op;
  std::vector<const char *> operands;
  /// What `describe` gives; of a fault, how that starts.
  const char *expected;
};

/// Some ops, of which the last gives the results. They may use:
///   %c0 to %c6 and %minus, -1 as an index
///   %true, %false, %zero, %one and %nine, the last three i32
///   %t, %m and %v, a tensor, a memref and a vector of 2x3xi32 holding 1 to 6
///   %w, a vector<4xi32> of 10, 20, 30, 40
///   %d, a tensor<?xi32> of 7, 8, 9
///   %open and %poison, both i32, and %openIndex and %poisonIndex
struct Example {
  std::string ops;
  std::string expected;
  /// Functions and globals for the ops to use.
  std::string definitions = "";
};

ArrayRef<LaneExample> laneExamples();
ArrayRef<Example> controlExamples();
ArrayRef<Example> memoryExamples();
ArrayRef<Example> typeExamples();
ArrayRef<Example> tensorExamples();
ArrayRef<Example> linalgExamples();
ArrayRef<Example> vectorExamples();

/// A program whose @main returns the results of the last of the ops.
OwningModule programOf(const Example &example);

} // namespace passfuzz::test

#endif // PASSFUZZ_TESTS_UNIT_SEMANTICS_COREEXAMPLES_H
