//===- Compare.h - Comparing results, and comparing programs ----*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_VERDICT_COMPARE_H
#define PASSFUZZ_ORACLE_VERDICT_COMPARE_H

#include "passfuzz/semantics/Datum.h"

#include "llvm/ADT/Hashing.h"

namespace passfuzz {

/// The first place where results are not among the allowed ones.
struct Difference {
  size_t result;
  /// Row-major; nothing if the result is missing or has another shape.
  std::optional<int64_t> element;
};

/// Regroups the printed values among the `results` of a function of `type` as
/// `allowed` groups them: lowerings print a vector element by element.
void regroupPrinted(std::vector<Tensor> &results, ArrayRef<Tensor> allowed,
                    FunctionType type);

/// Sets need only overlap, and open elements match anything.
std::optional<Difference> firstDifference(ArrayRef<Tensor> allowed,
                                          ArrayRef<Tensor> results);

/// "result 0", "argument 2" or "printed value 1", for a function of `type`.
std::string nameOfResult(size_t result, FunctionType type);

/// "[1, 2]" for the row-major `element` of `tensor`; empty at rank 0.
std::string subscriptsOf(const Tensor &tensor, int64_t element);

/// "result 0[1, 2]".
std::string nameOfElement(ArrayRef<Tensor> results, size_t result,
                          int64_t element, FunctionType type);

/// The value or the shape that `results` have at `place`.
std::string valueAt(ArrayRef<Tensor> results, const Difference &place);

/// "[[1, 2], [3, 4]]", cut short if it is long.
std::string printTensor(const Tensor &tensor);

/// Of the name, attributes and result types of `op`.
llvm::hash_code hashAlone(Operation *op);

/// Equal for programs that differ only in where their constants stand. It is
/// comparable within one context only.
llvm::hash_code structuralHash(ModuleOp module);

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_VERDICT_COMPARE_H
