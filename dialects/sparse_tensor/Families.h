//===- Families.h - The parts of sparse_tensor ------------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_SPARSE_TENSOR_FAMILIES_H
#define PASSFUZZ_DIALECTS_SPARSE_TENSOR_FAMILIES_H

#include "passfuzz/Registry.h"
#include "passfuzz/generators/Feature.h"
#include "passfuzz/generators/Policy.h"

namespace passfuzz::dialects::feature {
constexpr Feature sparseConcatenate("sparse.concatenate");
constexpr Feature sparseCoordinates("sparse.coordinates");
constexpr Feature sparseReshape("sparse.reshape");
constexpr Feature sparseToScalar("sparse.to-scalar");
} // namespace passfuzz::dialects::feature

namespace passfuzz::dialects::sparse_tensor {

/// The text of an encoding whose levels store the dimensions in `order`.
std::string drawEncoding(ArrayRef<int64_t> shape, ArrayRef<int64_t> order,
                         Policy &policy, Random &random);

/// Whether the linalg op `op` reduces with a step that a zero affects.
bool countsZeros(Operation *op);

void addGenerator(Registry &registry);
void addExamples(Registry &registry);
void addEncodingGenerator(Registry &registry);

} // namespace passfuzz::dialects::sparse_tensor

#endif // PASSFUZZ_DIALECTS_SPARSE_TENSOR_FAMILIES_H
