//===- Indexing.cpp - Gather and scatter ----------------------------------===//

#include "dialects/tosa/Step.h"

namespace passfuzz::spec {

/// The indices [N, W] in operand 1, checked against the values [N, K, C].
static FailureOr<Dims> readIndices(const Step &step) {
  const Tensor &values = step.operand(0), &indices = step.operand(1);
  if (failed(step.requireRanks({3, 2})) ||
      failed(step.requireEqual("the batch size of the indices",
                               indices.shape[0], values.shape[0])))
    return failure();
  FailureOr<Dims> rows = step.in.concrete(step.op, indices);
  if (failed(rows) ||
      failed(step.requireWithin("index", *rows, 0, values.shape[1] - 1)))
    return failure();
  if (indices.type.width != 32)
    step.in.noteOutsideSpec();
  return rows;
}

static LogicalResult gather(const Step &step) {
  FailureOr<Dims> rows = readIndices(step);
  if (failed(rows))
    return failure();
  const Tensor &values = step.operand(0);
  int64_t width = step.operand(1).shape[1];
  return step.produce(
      {values.shape[0], width, values.shape[2]}, [&](ArrayRef<int64_t> at) {
        return values.at({at[0], (*rows)[at[0] * width + at[1]], at[2]});
      });
}

static LogicalResult scatter(const Step &step) {
  FailureOr<Dims> rows = readIndices(step);
  if (failed(rows))
    return failure();
  const Tensor &values = step.operand(0), &updates = step.operand(2);
  int64_t batches = values.shape[0], height = values.shape[1];
  int64_t width = step.operand(1).shape[1];
  if (failed(step.requireShape("the input", updates.shape,
                               {batches, width, values.shape[2]})))
    return failure();

  std::vector<std::optional<int64_t>> writers(batches * height);
  for (auto [i, row] : llvm::enumerate(*rows)) {
    std::optional<int64_t> &writer = writers[i / width * height + row];
    if (writer)
      return step.undefined("index {0} is written twice", row);
    writer = i % width;
  }
  return step.produce(values.shape, [&](ArrayRef<int64_t> at) {
    std::optional<int64_t> writer = writers[at[0] * height + at[1]];
    return writer ? updates.at({at[0], *writer, at[2]}) : values.at(at);
  });
}

void addIndexingOps(Registry &registry) {
  define(registry, "tosa.gather", {Ints | Floats, AllTypes}, gather);
  define(registry, "tosa.scatter", {Ints | Floats, AllTypes}, scatter);
}

} // namespace passfuzz::spec
