//===- Driver.h - A function that prints what @main returns -----*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_REPRO_DRIVER_H
#define PASSFUZZ_TRIAGE_REPRO_DRIVER_H

#include "passfuzz/semantics/Datum.h"

namespace passfuzz {

/// The number that @show prints between the program's own output and its rows.
constexpr StringLiteral driverMarker = "1234567890987654321";

/// One number that @show prints: first as people read it, then its bit pattern
/// as a signed integer, since stock printing rounds floats.
struct Row {
  std::string name;
  /// The right value, as people read it.
  std::string right;
  /// The allowed bit patterns, as `low:high` ranges with spaces between. Empty
  /// if the element is open.
  std::string allowed;
};

struct Driver {
  /// The text of `func.func @show()` and of its helpers.
  std::string text;
  std::vector<Row> rows;
};

/// `type` is that of @main, and `right` its results by the reference.
Driver writeDriver(FunctionType type, ArrayRef<Tensor> right);

/// An extended regular expression for the bit patterns that `row` allows.
std::string allowedBitsRegex(const Row &row);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_REPRO_DRIVER_H
