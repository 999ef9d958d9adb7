//===- Shape.cpp - Ops that compute shapes --------------------------------===//

#include "generators/tosa/Ops.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"

#include <numeric>

namespace passfuzz::tosagen {
namespace {

/// Writes shape expressions backwards, from the value that they must have.
class ShapeWriter {
public:
  ShapeWriter(Graph &graph, Value x)
      : graph(graph), random(graph.random), x(x) {}

  /// A shape with the positive elements `target`, which uses the op `name`.
  Value write(StringRef name, ArrayRef<int64_t> target);

private:
  Value create(StringRef name, ArrayRef<Value> operands, size_t length,
               ArrayRef<NamedAttribute> attributes = {});
  /// A constant, or at times a further expression.
  Value leaf(ArrayRef<int64_t> target);
  std::pair<int64_t, int64_t> operandsFor(StringRef name, int64_t result);
  Value writeUnary(StringRef name, ArrayRef<int64_t> target);
  Value writeDim(int64_t target);

  Graph &graph;
  Random &random;
  /// The tensor that `tosa.dim` measures.
  Value x;
};

} // namespace

Value ShapeWriter::create(StringRef name, ArrayRef<Value> operands,
                          size_t length, ArrayRef<NamedAttribute> attributes) {
  Type type = tosa::shapeType::get(graph.builder.getContext(), length);
  OperationState state(graph.loc, name, operands, type, attributes);
  return graph.builder.create(state)->getResult(0);
}

Value ShapeWriter::leaf(ArrayRef<int64_t> target) {
  bool isPlain =
      llvm::all_of(target, [](int64_t n) { return n > 0 && n < 16; });
  if (isPlain && random.chance(0.15))
    return write(random.pick(shapeRecipes()).name, target);
  return graph.constantShape(target);
}

std::pair<int64_t, int64_t> ShapeWriter::operandsFor(StringRef name,
                                                     int64_t result) {
  int64_t step = random.between(1, 4);
  if (name == "tosa.sub_shape")
    return {result + step, step};
  if (name == "tosa.div_floor_shape")
    return {result * step + random.below(step), step};
  if (name == "tosa.div_ceil_shape")
    return {result * step - random.below(step), step};
  if (name == "tosa.mod_shape")
    return {result + random.below(3) * (result + step), result + step};

  std::pair<int64_t, int64_t> pair = {result, random.between(0, result)};
  if (name == "tosa.add_shape")
    pair.first -= pair.second;
  else if (name == "tosa.min_shape")
    pair.second += result;
  else if (name == "tosa.mul_shape")
    pair = {result / std::gcd(result, step), std::gcd(result, step)};
  return random.chance(0.5) ? pair : std::pair(pair.second, pair.first);
}

Value ShapeWriter::writeUnary(StringRef name, ArrayRef<int64_t> target) {
  // These ops cannot reach every number, so an addition makes up the rest.
  Dims operand, rest;
  for (int64_t wanted : target) {
    int64_t reached = std::min<int64_t>(wanted, 8);
    if (name == "tosa.exp2_shape") {
      operand.push_back(llvm::Log2_64(reached));
      reached = 1 << operand.back();
    } else if (name == "tosa.log2_floor_shape") {
      operand.push_back((1 << reached) + random.below(1 << reached));
    } else {
      operand.push_back((1 << reached) - random.below(1 << (reached - 1)));
    }
    rest.push_back(wanted - reached);
  }
  Value value = create(name, leaf(operand), target.size());
  if (*llvm::max_element(rest) == 0)
    return value;
  return create("tosa.add_shape", {value, leaf(rest)}, target.size());
}

Value ShapeWriter::writeDim(int64_t target) {
  size_t axis = random.below(rankOf(x));
  int64_t excess = graph.shapeOf(x)[axis] - target;
  Value size = create("tosa.dim", x, 1, graph.axisAttribute(axis));
  if (excess == 0)
    return size;
  return create(excess > 0 ? "tosa.sub_shape" : "tosa.add_shape",
                {size, graph.constantShape(std::abs(excess))}, 1);
}

Value ShapeWriter::write(StringRef name, ArrayRef<int64_t> target) {
  size_t length = target.size();
  if (name == "tosa.dim" || name == "tosa.concat_shape") {
    size_t split = name == "tosa.dim" ? 1 : random.between(1, length);
    SmallVector<Value> pieces = {name == "tosa.dim"
                                     ? writeDim(target.front())
                                     : leaf(target.take_front(split))};
    if (split < length)
      pieces.push_back(leaf(target.drop_front(split)));
    return create("tosa.concat_shape", pieces, length);
  }
  if (name == "tosa.slice_shape") {
    int64_t start = random.between(0, 2);
    Dims whole(start, 7);
    llvm::append_range(whole, target);
    whole.append(random.below(2), 9);
    Type i32 = graph.builder.getI32Type();
    return create(name,
                  {leaf(whole), graph.parameter(i32, Scalar::integer(start)),
                   graph.parameter(i32, Scalar::integer(length))},
                  length);
  }
  if (name == "tosa.exp2_shape" || name.starts_with("tosa.log2"))
    return writeUnary(name, target);

  Dims left, right;
  for (int64_t result : target) {
    auto [a, b] = operandsFor(name, result);
    left.push_back(a);
    right.push_back(b);
  }
  return create(name, {leaf(left), leaf(right)}, length);
}

/// Reshapes, tiles or slices `x` by a computed shape.
static Value buildShaped(Graph &graph, StringRef name, Value x) {
  ShapeWriter writer(graph, x);
  Dims shape = graph.shapeOf(x);
  size_t axis = graph.random.below(shape.size());
  if (graph.random.chance(0.5)) {
    shape = drawFactors(graph, elementCount(shape), graph.random.between(1, 3));
    return graph.emit("tosa.reshape", {x, writer.write(name, shape)},
                      elementOf(x), shape);
  }
  if (graph.random.chance(0.5)) {
    Dims multiples(shape.size(), 1);
    shape[axis] *= multiples[axis] = 2;
    return graph.emit("tosa.tile", {x, writer.write(name, multiples)},
                      elementOf(x), shape);
  }
  Dims start(shape.size(), 0);
  start[axis] = graph.random.below(shape[axis]);
  shape[axis] -= start[axis];
  return graph.emit("tosa.slice",
                    {x, graph.constantShape(start), writer.write(name, shape)},
                    elementOf(x), shape);
}

ArrayRef<Recipe> shapeRecipes() {
  // They do not lower, so only the interpreter judges them: keep them rare.
  auto rare = [](StringRef name) {
    return Recipe{name, 0.07, buildShaped, AnyType, 0, 1};
  };
  static const Recipe recipes[] = {
      rare("tosa.add_shape"),
      rare("tosa.concat_shape"),
      rare("tosa.dim"),
      rare("tosa.div_ceil_shape"),
      rare("tosa.div_floor_shape"),
      rare("tosa.exp2_shape"),
      rare("tosa.log2_ceil_shape"),
      rare("tosa.log2_floor_shape"),
      rare("tosa.max_shape"),
      rare("tosa.min_shape"),
      rare("tosa.mod_shape"),
      rare("tosa.mul_shape"),
      rare("tosa.slice_shape"),
      rare("tosa.sub_shape"),
  };
  return recipes;
}

} // namespace passfuzz::tosagen
