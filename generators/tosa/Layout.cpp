//===- Layout.cpp - Ops that move elements --------------------------------===//

#include "generators/tosa/Ops.h"

#include <numeric>

namespace passfuzz::tosagen {

Permutation drawPermutation(Graph &graph, int64_t rank) {
  Permutation order(rank);
  std::iota(order.begin(), order.end(), 0);
  graph.random.shuffle(order);
  // At low ranks a shuffle gives the identity too often.
  if (llvm::is_sorted(order) && graph.random.chance(0.8))
    std::rotate(order.begin(), order.begin() + 1, order.end());
  return order;
}

Permutation inverseOf(ArrayRef<int32_t> permutation) {
  Permutation inverse(permutation.size());
  for (auto [to, from] : llvm::enumerate(permutation))
    inverse[from] = to;
  return inverse;
}

Dims permuted(ArrayRef<int64_t> shape, ArrayRef<int32_t> permutation) {
  Dims result;
  for (int32_t from : permutation)
    result.push_back(shape[from]);
  return result;
}

Dims drawFactors(Graph &graph, int64_t count, int64_t rank) {
  Dims shape(rank, 1);
  for (int64_t prime = 2; count > 1; ++prime)
    for (; count % prime == 0; count /= prime)
      shape[graph.random.below(rank)] *= prime;
  return shape;
}

Dims drawPadding(Graph &graph, Value x) {
  Dims shape = graph.shapeOf(x), padding(2 * shape.size(), 0);
  for (int sides = graph.random.between(1, 4); sides > 0; --sides) {
    size_t side = graph.random.below(padding.size());
    int64_t amount = graph.random.between(1, 2);
    padding[side] += amount;
    shape[side / 2] += amount;
    if (elementCount(shape) > Graph::sizeLimit / 2)
      break;
  }
  return padding;
}

Value transpose(Graph &graph, Value x, ArrayRef<int32_t> permutation) {
  return graph.emit(
      "tosa.transpose", x, elementOf(x),
      permuted(graph.shapeOf(x), permutation),
      NamedAttribute("perms", graph.builder.getDenseI32ArrayAttr(permutation)));
}

Value reshape(Graph &graph, Value x, ArrayRef<int64_t> shape) {
  Dims written(shape);
  if (!shape.empty() && graph.policy.wants("attribute.inferred-size", 0.12))
    written[graph.random.below(shape.size())] = -1;
  return graph.emit("tosa.reshape", {x, graph.constantShape(written)},
                    elementOf(x), shape);
}

Value slice(Graph &graph, Value x, ArrayRef<int64_t> start,
            ArrayRef<int64_t> size) {
  Dims written(size);
  for (auto [d, whole] : llvm::enumerate(graph.shapeOf(x)))
    if (start[d] + size[d] == whole && graph.random.chance(0.3) &&
        graph.allowsUnlowered())
      written[d] = -1;
  return graph.emit(
      "tosa.slice",
      {x, graph.constantShape(start), graph.constantShape(written)},
      elementOf(x), size);
}

Value pad(Graph &graph, Value x, ArrayRef<int64_t> padding, Scalar filler) {
  Dims shape = graph.shapeOf(x);
  for (auto [side, amount] : llvm::enumerate(padding))
    shape[side / 2] += amount;
  Value amounts = graph.constantShape(padding);
  Value value = graph.policy.wants("operand.parameter", 0.15)
                    ? graph.operand(elementOf(x), {1})
                    : graph.parameter(elementOf(x), filler);
  return graph.emit("tosa.pad", {x, amounts, value}, elementOf(x), shape);
}

static bool wantsNoOp(Graph &graph) {
  return graph.policy.wants("attribute.no-op", 0.1);
}

static Value buildTranspose(Graph &graph, StringRef name, Value x) {
  return transpose(graph, x, drawPermutation(graph, rankOf(x)));
}

static Value buildReshape(Graph &graph, StringRef name, Value x) {
  if (wantsNoOp(graph))
    return reshape(graph, x, graph.shapeOf(x));
  int64_t count = elementCount(graph.shapeOf(x));
  if (count == 1 && graph.random.chance(0.3))
    return reshape(graph, x, {});
  int64_t rank = graph.random.pick({1, 2, 2, 3, 3, 4, 5});
  return reshape(graph, x, drawFactors(graph, count, rank));
}

static Value buildReverse(Graph &graph, StringRef name, Value x) {
  return graph.emitLike(name, x,
                        graph.axisAttribute(graph.random.below(rankOf(x))));
}

static Value buildSlice(Graph &graph, StringRef name, Value x) {
  Dims size = graph.shapeOf(x), start(size.size(), 0);
  if (wantsNoOp(graph))
    return slice(graph, x, start, size);
  bool single = graph.random.chance(0.1);
  for (auto [from, length] : llvm::zip(start, size)) {
    if (!single && graph.random.chance(0.3))
      continue;
    int64_t whole = length;
    length = single ? 1 : graph.random.between(1, whole);
    from = graph.random.between(0, whole - length);
  }
  return slice(graph, x, start, size);
}

static Value buildPad(Graph &graph, StringRef name, Value x) {
  Dims padding =
      wantsNoOp(graph) ? Dims(2 * rankOf(x), 0) : drawPadding(graph, x);
  return pad(graph, x, padding, graph.drawElement(elementOf(x)));
}

static Value buildTile(Graph &graph, StringRef name, Value x) {
  Dims shape = graph.shapeOf(x), multiples(shape.size(), 1);
  for (int times = wantsNoOp(graph) ? 0 : graph.random.between(1, 2); times > 0;
       --times) {
    size_t d = graph.random.below(shape.size());
    int64_t factor = graph.random.between(2, 3);
    if (elementCount(shape) * factor > Graph::sizeLimit)
      break;
    multiples[d] *= factor;
    shape[d] *= factor;
  }
  return graph.emit(name, {x, graph.constantShape(multiples)}, elementOf(x),
                    shape);
}

static Value buildConcat(Graph &graph, StringRef name, Value x) {
  size_t axis = graph.random.below(rankOf(x));
  // Only concatenations along one axis can be merged.
  if (Operation *inner = x.getDefiningOp();
      inner && inner->getName().getStringRef() == name &&
      graph.random.chance(0.6))
    axis = inner->getAttrOfType<IntegerAttr>("axis").getInt();

  Dims shape = graph.shapeOf(x), piece = shape;
  SmallVector<Value> pieces = {x};
  for (int more = wantsNoOp(graph) ? 0 : graph.random.between(1, 2); more > 0;
       --more) {
    piece[axis] = graph.random.between(1, 2);
    pieces.push_back(graph.policy.wants("operand.same", 0.15)
                         ? x
                         : graph.operand(elementOf(x), piece));
    shape[axis] += graph.shapeOf(pieces.back())[axis];
  }
  graph.random.shuffle(pieces);
  return graph.emit(name, pieces, elementOf(x), shape,
                    graph.axisAttribute(axis));
}

ArrayRef<Recipe> layoutRecipes() {
  constexpr unsigned loose = Recipe::Dynamic | Recipe::Refinable;
  static constexpr Recipe recipes[] = {
      {"tosa.concat", 1.8, buildConcat, AnyType, loose, 1},
      {"tosa.pad", 1.5, buildPad, AnyType, loose, 1},
      {"tosa.reshape", 1.8, buildReshape, AnyType, loose},
      {"tosa.reverse", 1.2, buildReverse, AnyType,
       Recipe::Dynamic | Recipe::KeepsType, 1},
      {"tosa.slice", 2, buildSlice, AnyType, Recipe::Dynamic, 1},
      {"tosa.tile", 1.2, buildTile, AnyType, Recipe::DynamicBatch, 1},
      {"tosa.transpose", 2, buildTranspose, AnyType, Recipe::Dynamic, 1},
  };
  return recipes;
}

} // namespace passfuzz::tosagen
