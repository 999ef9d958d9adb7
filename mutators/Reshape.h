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

/// The sizes above 1, first wherever they are and then by axis.
SmallVector<Extent> extentsOf(ModuleOp module);

LogicalResult resize(ModuleOp module, const Extent &extent, int64_t size);

/// Drops dimension `axis` from every tensor and buffer of rank `rank`. Fails
/// unless it has size 1 in all, and their ops are elementwise, work along
/// another axis or access single elements.
LogicalResult dropUnitAxis(ModuleOp module, int64_t rank, int64_t axis);

} // namespace passfuzz

#endif // PASSFUZZ_MUTATORS_RESHAPE_H
