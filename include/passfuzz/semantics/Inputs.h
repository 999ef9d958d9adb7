//===- Inputs.h - Drawing inputs on which a program is defined --*- C++ -*-===//

#ifndef PASSFUZZ_SEMANTICS_INPUTS_H
#define PASSFUZZ_SEMANTICS_INPUTS_H

#include "passfuzz/semantics/Reference.h"
#include "passfuzz/support/Random.h"

namespace passfuzz {

/// How adventurous drawn values are, from the wildest to the tamest.
enum class Flavor : uint8_t {
  /// Often NaN, an infinity, a zero of either sign, the largest finite, the
  /// float just below 0.5, the least or greatest integer, a power of two.
  Boundary,
  /// Integers over their whole range; floats with full-precision mantissas.
  Wide,
  /// Integers in -50..50; floats that are multiples of 0.25 in -16..16.
  Small,
  /// Integers in 1..7; floats that are multiples of 0.25 in 0.25..8.
  Tame,
};

/// `index` has no flavor of its own: use `Small` or `Tame` for subscripts.
Scalar drawScalar(ScalarType type, Flavor flavor, Random &random);
Tensor drawTensor(ScalarType type, ArrayRef<int64_t> shape, Flavor flavor,
                  Random &random);

/// An input and what the program must compute from it.
struct Trial {
  Input input;
  Run reference;
};

/// The number of inputs that a program with arguments is judged on.
constexpr size_t inputsPerProgram = 8;

/// Draws inputs for `entry` from `seed`, and interprets it on them.
///
/// A draw on which the program is undefined is made again, more tamely, so
/// boundary values reach every argument that can bear them. An `index` argument
/// is in -3..12, and in 1..7 when tame, unless all its uses are casts.
///
/// Gives `inputsPerProgram` trials (one if there are no arguments). A trial has
/// a fault only if its tamest draw had one too. Stops at the first trial whose
/// fault is `Unsupported`.
std::vector<Trial> drawTrials(EntryPoint entry, uint64_t seed,
                              const RunOptions &options);

/// Inputs drawn without the interpreter's help, for programs that it lacks.
std::vector<Input> drawUncheckedInputs(EntryPoint entry, uint64_t seed);

/// Why no input can be drawn for `entry`, if none can.
std::optional<std::string> whyNoInputs(EntryPoint entry, const Limits &limits);

} // namespace passfuzz

#endif // PASSFUZZ_SEMANTICS_INPUTS_H
