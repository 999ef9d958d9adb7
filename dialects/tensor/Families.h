//===- Families.h - The parts of the tensor dialect -------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_TENSOR_FAMILIES_H
#define PASSFUZZ_DIALECTS_TENSOR_FAMILIES_H

#include "passfuzz/Registry.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace passfuzz::dialects::tensor {

using namespace mlir::tensor;

void addElements(Registry &registry);
void addSlices(Registry &registry);
void addPadding(Registry &registry);
void addReshapes(Registry &registry);
void addGather(Registry &registry);
void addPasses(Registry &registry);

} // namespace passfuzz::dialects::tensor

#endif // PASSFUZZ_DIALECTS_TENSOR_FAMILIES_H
