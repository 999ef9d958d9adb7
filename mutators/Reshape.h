//===- Reshape.h - Changing shapes throughout a program ---------*- C++ -*-===//

#ifndef PASSFUZZ_MUTATORS_RESHAPE_H
#define PASSFUZZ_MUTATORS_RESHAPE_H

#include "passfuzz/semantics/Datum.h"

/// These keep constants, views and signatures in step with the types that they
/// change. What they cannot mend is left for the verifier or the interpreter to
/// refuse. After a failure the program is of no use.
namespace passfuzz {

/// Which shaped types a change of shapes is for.
enum class Shaped : uint8_t { TensorsAndBuffers, Vectors };

/// One size that some types of a program have in common.
struct Extent {
  Shaped kind;
  int64_t size;
  /// If set, only this dimension of each type.
  std::optional<size_t> axis;

  bool operator==(const Extent &) const = default;
};

/// The sizes from `least` up, first wherever they are and then by axis.
SmallVector<Extent> extentsOf(ModuleOp module, int64_t least = 2);

LogicalResult resize(ModuleOp module, const Extent &extent, int64_t size);

/// The same for a size that constants give as well, as those of a slice do.
/// Fails if there is no such constant.
LogicalResult resizeWithConstants(ModuleOp module, const Extent &extent,
                                  int64_t size);

/// A dimension of size 1 that some types of a program have in common.
struct UnitAxis {
  int64_t axis;
  /// Nothing for both kinds, and for every rank that has another dimension.
  std::optional<Shaped> kind;
  std::optional<int64_t> rank;

  bool isIn(Type type) const;
};

/// Those that stand for the most types come first.
SmallVector<UnitAxis> unitAxesOf(ModuleOp module);

/// Fails if an op on tensors or buffers cannot follow.
LogicalResult dropUnitAxis(ModuleOp module, const UnitAxis &unit);

} // namespace passfuzz

#endif // PASSFUZZ_MUTATORS_RESHAPE_H
