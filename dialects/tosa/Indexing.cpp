//===- Indexing.cpp - Gather and scatter ----------------------------------===//

#include "dialects/tosa/Edits.h"
#include "dialects/tosa/Families.h"
#include "dialects/tosa/Ops.h"
#include "dialects/tosa/Step.h"

namespace passfuzz::dialects::tosa {

//===----------------------------------------------------------------------===//
// Meanings
//===----------------------------------------------------------------------===//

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

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

static Type drawIndexType(GraphWriter &graph) {
  return graph.builder.getIntegerType(graph.random.chance(0.9) ? 32 : 64);
}

static Value buildGather(GraphWriter &graph, StringRef name, Value x) {
  Dims shape = graph.shapeOf(x);
  int64_t last = shape[1] - 1;
  shape[1] = graph.random.between(1, 4);
  Type index = drawIndexType(graph);
  Dims indexShape = {shape[0], shape[1]};
  // A clamp is the one way to have indices that a pass cannot know.
  Value indices =
      graph.random.chance(0.25)
          ? clamp(graph, graph.operand(index, indexShape, Domain::modest()),
                  Scalar::integer(0), Scalar::integer(last))
          : graph.operand(index, indexShape, Domain::between(0, last));
  return graph.emit(name, {x, indices}, elementOf(x), shape);
}

static Value buildScatter(GraphWriter &graph, StringRef name, Value x) {
  Dims shape = graph.shapeOf(x);
  int64_t width = graph.random.between(1, std::min<int64_t>(shape[1], 4));
  // No place may be written twice.
  auto places = llvm::to_vector(llvm::seq(shape[1]));
  std::vector<Scalar> chosen;
  for (int64_t batch = 0; batch < shape[0]; ++batch) {
    graph.random.shuffle(places);
    for (int64_t place : ArrayRef(places).take_front(width))
      chosen.push_back(Scalar::integer(place));
  }
  Value indices =
      graph.constant(drawIndexType(graph), {shape[0], width}, chosen);
  Value updates = graph.operand(elementOf(x), {shape[0], width, shape[2]});
  return graph.emitLike(name, {x, indices, updates});
}

//===----------------------------------------------------------------------===//
// Repair, mutation and shrinking
//===----------------------------------------------------------------------===//

/// Gives tosa.gather and tosa.scatter indices that are in range and distinct.
static LogicalResult fitIndices(Operation *op, Fault::Kind, Random &random) {
  Dims values = edit::likelyShape(op->getOperand(0));
  if (values.size() != 3 || values[1] == 0)
    return failure();
  int64_t first = random.below(values[1]);
  OpBuilder builder(op);
  Value indices =
      edit::makeLike(builder, op->getOperand(1), [&](int64_t offset) {
        return (first + offset) % values[1];
      });
  if (indices)
    op->setOperand(1, indices);
  return success(indices != nullptr);
}

void addIndexingOps(Registry &registry) {
  define(registry, "tosa.gather", {Ints | Floats, AllTypes}, gather);
  define(registry, "tosa.scatter", {Ints | Floats, AllTypes}, scatter);

  registry.add<Recipe>({
      {"tosa.gather", 0.9, buildGather, types::Any, 0, 3, 3},
      {"tosa.scatter", 0.8, buildScatter, types::Any, Recipe::KeepsType, 3, 3},
  });

  for (OpModel *model : modelsOf<GatherOp, ScatterOp>(registry))
    model->repair = fitIndices;
}

} // namespace passfuzz::dialects::tosa
