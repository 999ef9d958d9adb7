//===- Generator.h - Writing well-typed, defined programs -------*- C++ -*-===//

#ifndef PASSFUZZ_GENERATORS_GENERATOR_H
#define PASSFUZZ_GENERATORS_GENERATOR_H

#include "passfuzz/Registry.h"
#include "passfuzz/generators/Policy.h"
#include "passfuzz/semantics/Inputs.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace passfuzz {

/// A generated program has one public function of this name. Its arguments have
/// static shapes, and it returns everything that it computes.
constexpr StringLiteral entryName = "compute";

/// A family of programs.
struct Generator {
  StringRef name;

  /// Writes a program that verifies. It aims to be defined on tame inputs;
  /// `repair` mends it where it is not.
  OwningModule (*write)(MLIRContext &context, Policy &policy, Random &random);

  /// Inserts a few ops into `entry`, built on the values at hand and feeding
  /// its results. `entry` may be any function that verifies, a user's too.
  LogicalResult (*grow)(func::FuncOp entry, Policy &policy, Random &random);

  /// Every op that it emits.
  std::vector<StringRef> (*ops)(const Registry &registry);

  /// How much `module` is like its programs: 0 for not at all. Upstream, any
  /// program is 10 like `affine`'s, one with tensors 20 like `linalg`'s, and
  /// one with a TOSA op 30 like `tosa`'s.
  int (*likeness)(ModuleOp module) = nullptr;

  /// Whether its programs may have ops that the interpreter lacks.
  bool mayLackMeaning = false;
};

absl::StatusOr<const Generator *> findGenerator(const Registry &registry,
                                                StringRef name);

/// The generator whose programs `module` is most like.
const Generator &generatorFor(ModuleOp module);

/// What is learnt about a program in making it.
struct Provenance {
  /// Those of its `Policy` that a generated program has.
  std::vector<std::string> features;
  /// What `drawTrials` gives for its seed, within the limits for fuzzing.
  /// Empty if the interpreter cannot run the program.
  std::vector<Trial> trials;
  /// What `printModule` gives for it, if it has trials.
  std::string text;
};

/// Says whether a program is worth making defined. It has to
/// accept one in the end.
using DraftFilter = function_ref<bool(ModuleOp draft)>;

/// A program of `generator` that is defined on every input that `drawTrials`
/// gives for `inputSeed`, and that printing and parsing leave as it is.
OwningModule generate(const Generator &generator, MLIRContext &context,
                      Random &random, uint64_t inputSeed, Aim aim = {},
                      Provenance *provenance = nullptr,
                      DraftFilter filter = nullptr);

} // namespace passfuzz

#endif // PASSFUZZ_GENERATORS_GENERATOR_H
