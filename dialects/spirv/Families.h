//===- Families.h - The parts of the spirv dialect --------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_SPIRV_FAMILIES_H
#define PASSFUZZ_DIALECTS_SPIRV_FAMILIES_H

// Its ops go by their names here, since their header is very slow to compile.

#include "dialects/common/Objects.h"

namespace passfuzz::dialects::spirv {

void addIntegerOps(Registry &registry);
void addExamples(Registry &registry);
void addFloatOps(Registry &registry);
void addComposites(Registry &registry);
void addControlFlow(Registry &registry);
void addMemory(Registry &registry);
void addCasts(Registry &registry);
void addGenerator(Registry &registry);
void addPasses(Registry &registry);

/// Gives each first op the meaning of the second, which must be defined, and
/// must look at nothing but operands and types.
void borrowMeanings(Registry &registry,
                    ArrayRef<std::pair<StringRef, StringRef>> pairs);

/// A struct or an array. A vector is a tensor.
struct Composite {
  Data members;
};

/// A value of `type`, made of the scalars that `next` gives in turn.
FailureOr<Datum> assemble(Interpreter &in, Operation *op, Type type,
                          function_ref<FailureOr<Scalar>(ScalarType)> next);

/// Memory is a row of the scalars that its type is made of.
struct Pointer {
  /// A whole buffer, in one dimension.
  MemRef cells;
  /// In scalars of the type pointed to.
  int64_t offset = 0;
  /// Where a memref's elements are narrower than those scalars: their bits in
  /// memory, and otherwise 0.
  unsigned packedBits = 0;
  /// False once an index has left its array.
  bool isInBounds = true;
};

} // namespace passfuzz::dialects::spirv

#endif // PASSFUZZ_DIALECTS_SPIRV_FAMILIES_H
