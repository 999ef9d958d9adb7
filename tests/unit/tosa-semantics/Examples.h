//===- Examples.h - One TOSA op on given operands ---------------*- C++ -*-===//

#ifndef PASSFUZZ_TESTS_UNIT_TOSA_SEMANTICS_EXAMPLES_H
#define PASSFUZZ_TESTS_UNIT_TOSA_SEMANTICS_EXAMPLES_H

#include "Interpret.h"

namespace passfuzz::test {

/// An op, its operands and what it must give.
struct Example {
  /// Its name without "tosa.", then any attributes: "reverse axis = 0 : i32".
  const char *op;
  /// Separated by ";". Each is a type and row-major elements, as in
  /// "2x2xf32 1 nan ? 0.5..0.75", where "?" is open and the last is a set. The
  /// final element repeats to fill the shape. A "*" before the type hides the
  /// shape from the verifier. A `!tosa.shape` is "shape 1 2".
  const char *operands;
  /// Separated by ";": "2xi32", "*xf32", or "shape<2>".
  const char *results;
  /// As `describe` gives it. A fault only has to start like this.
  const char *expected = "";
};

Run run(const Example &example);

/// A table of examples per op family.
ArrayRef<Example> elementwiseExamples();
ArrayRef<Example> movementExamples();
ArrayRef<Example> tensorExamples();

} // namespace passfuzz::test

#endif // PASSFUZZ_TESTS_UNIT_TOSA_SEMANTICS_EXAMPLES_H
