//===- LoweringStep.h - A pass on the way to LLVM ---------------*- C++ -*-===//

#ifndef PASSFUZZ_LOWERINGSTEP_H
#define PASSFUZZ_LOWERINGSTEP_H

#include "passfuzz/support/Pipeline.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/DenseSet.h"

namespace passfuzz {

/// The kinds of op in a module.
class Contents {
public:
  explicit Contents(ModuleOp module);

  /// `names` are of ops or of dialects.
  bool has(std::initializer_list<StringRef> names) const;
  /// Whether some op of `dialect` is not among `ops`.
  bool hasOtherThan(StringRef dialect,
                    std::initializer_list<StringRef> ops) const;

  /// For a step that looks at more than names.
  ModuleOp module;
  bool tensors = false, elementwiseOnTensors = false;

private:
  llvm::SmallDenseSet<StringRef, 32> opNames, dialectNames;
};

/// The places in the lowering, first to last, by what their steps remove.
enum class Level : uint8_t {
  /// A user's ops, which may lower to any upstream ones.
  Custom,
  /// Ops on whole tensors that linalg can express. `Stage::Linalg` follows.
  Graphs,
  ElementwiseOnTensors,
  Tensors,
  /// What earlier levels left unused.
  Leftovers,
  BufferOwnership,
  StructuredOps,
  AffineOps,
  VectorTransfers,
  Views,
  /// The affine ops that the two levels before made.
  AffineIndices,
  Regions,
  /// Ops that become functions, which may hold regions again.
  Routines,
  RegionsOfRoutines,
  Math,
  Vectors,
  Scalars,
  Casts,
};

enum class Anchor : uint8_t { Module, Functions };

/// A step is taken only if the program needs it: each pass in a baseline is one
/// more that could be at fault. The steps of one level run in the order in
/// which they were added.
struct LoweringStep {
  Level level;
  StringRef pass, options;
  Anchor anchor;
  bool (*isNeeded)(const Contents &);
  /// If there are any, the step is taken only on the way to these stages.
  std::vector<Stage> stages;
  /// For ops that no pass lowers: a module with the sequence that `pass` runs.
  /// A case file cannot name such a step, so it leads to no stage.
  StringRef schedule;

  /// `options` name the sequence, as in "entry-point=lower_packs".
  static LoweringStep ofSchedule(Level level, StringRef options,
                                 StringRef schedule,
                                 bool (*isNeeded)(const Contents &)) {
    return {
        level,   "transform-interpreter", options, Anchor::Module, isNeeded, {},
        schedule};
  }

  PassCall call() const;
};

} // namespace passfuzz

#endif // PASSFUZZ_LOWERINGSTEP_H
