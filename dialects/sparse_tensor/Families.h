//===- Families.h - The parts of sparse_tensor ------------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_SPARSE_TENSOR_FAMILIES_H
#define PASSFUZZ_DIALECTS_SPARSE_TENSOR_FAMILIES_H

#include "passfuzz/Registry.h"
#include "passfuzz/generators/Feature.h"

namespace passfuzz::dialects::feature {
constexpr Feature sparseConcatenate("sparse.concatenate");
constexpr Feature sparseCoordinates("sparse.coordinates");
constexpr Feature sparseReshape("sparse.reshape");
constexpr Feature sparseToScalar("sparse.to-scalar");
} // namespace passfuzz::dialects::feature

namespace passfuzz::dialects::sparse_tensor {

void addGenerator(Registry &registry);

} // namespace passfuzz::dialects::sparse_tensor

#endif // PASSFUZZ_DIALECTS_SPARSE_TENSOR_FAMILIES_H
