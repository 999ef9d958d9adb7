//===- Signatures.h - Functions before and after a pass ---------*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_VERDICT_SIGNATURES_H
#define PASSFUZZ_ORACLE_VERDICT_SIGNATURES_H

#include "passfuzz/semantics/Reference.h"
#include "passfuzz/support/Pipeline.h"

namespace passfuzz {

/// Whether values of `before` can be passed as `after`, as tensors can as
/// memrefs.
bool carriesSameValues(Type before, Type after);

/// Whether a function of type `after` takes and gives what one of `before`
/// does. It may have vectors in other shapes, and integers in two halves.
bool isRelated(FunctionType before, FunctionType after);

/// For related types: the input for `after`, and its results as `before` gives
/// them. `allowed` are results of `before`.
Input adaptInput(Input input, FunctionType before, FunctionType after);
void adaptResults(std::vector<Tensor> &results, ArrayRef<Tensor> allowed,
                  FunctionType before, FunctionType after);

/// Says which public function of `before` its callers can no longer call in
/// `after`, unless that is a `StatedJob` of `pipeline`.
std::optional<std::string> findLostFunction(ModuleOp before, ModuleOp after,
                                            ArrayRef<PassCall> pipeline);

/// The types of the casts that `after` uses, and that no cast of `before` has.
SmallVector<FunctionType> findNewCasts(ModuleOp before, ModuleOp after);

/// Whether no dialect but builtin has a part in `type`.
bool isBuiltin(Type type);

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_VERDICT_SIGNATURES_H
