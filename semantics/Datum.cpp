//===- Datum.cpp - Run-time values: tensors, memrefs, scalars -------------===//

#include "passfuzz/semantics/Datum.h"

#include "absl/strings/str_join.h"

#include <numeric>

namespace passfuzz {

static int64_t saturatingProduct(int64_t a, int64_t b) {
  int64_t product;
  return llvm::MulOverflow(a, b, product) ? INT64_MAX : product;
}

int64_t elementCount(ArrayRef<int64_t> shape) {
  return std::accumulate(shape.begin(), shape.end(), int64_t(1),
                         saturatingProduct);
}

Dims rowMajorStrides(ArrayRef<int64_t> shape) {
  Dims strides(shape.size(), 1);
  for (size_t d = shape.size(); d > 1; --d)
    strides[d - 2] = saturatingProduct(strides[d - 1], shape[d - 1]);
  return strides;
}

std::string dimsToString(ArrayRef<int64_t> dims) {
  return "[" + absl::StrJoin(dims, ", ") + "]";
}

LogicalResult
forEachIndex(ArrayRef<int64_t> shape,
             function_ref<LogicalResult(ArrayRef<int64_t>)> visit) {
  if (llvm::any_of(shape, [](int64_t size) { return size <= 0; }))
    return success();
  Dims index(shape.size(), 0);
  while (succeeded(visit(index))) {
    size_t d = shape.size();
    for (; d > 0 && ++index[d - 1] == shape[d - 1]; --d)
      index[d - 1] = 0;
    if (d == 0)
      return success();
  }
  return failure();
}

} // namespace passfuzz
