//===- Shape.cpp - Arithmetic on shapes, from the 1.1 draft ---------------===//

#include "dialects/tosa/Families.h"
#include "dialects/tosa/Integers.h"
#include "dialects/tosa/Ops.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"

#include <numeric>

namespace passfuzz::dialects::tosa {

//===----------------------------------------------------------------------===//
// Meanings
//===----------------------------------------------------------------------===//

/// tensor_size_t, at the level without limits.
constexpr ScalarType sizeType = {ScalarType::Integer, 64};

static LogicalResult setShape(const Step &step, std::vector<Scalar> sizes) {
  Value result = step.op->getResult(0);
  int64_t length = sizes.size();
  if (failed(step.requireEqual(
          "the length of the shape", length,
          cast<tosa::shapeType>(result.getType()).getRank())) ||
      failed(step.in.chargeElements(step.op, length)))
    return failure();
  return step.in.set(result, Tensor{sizeType, {length}, std::move(sizes)});
}

static LogicalResult constShape(const Step &step) {
  auto op = cast<ConstShapeOp>(step.op);
  // An empty shape may be spelled with one element.
  if (cast<tosa::shapeType>(op.getType()).getRank() == 0)
    return setShape(step, {});
  FailureOr<Datum> values = step.in.constant(op, op.getValues());
  return failed(values) ? failure() : setShape(step, values->tensor().elements);
}

static LogicalResult dim(const Step &step) {
  const Tensor &input = step.operand(0);
  int64_t axis = int32_t(cast<DimOp>(step.op).getAxis());
  if (failed(step.requireAxis(axis, input)))
    return failure();
  return setShape(step, {Scalar::integer(input.shape[axis])});
}

static LogicalResult concatShape(const Step &step) {
  std::vector<Scalar> sizes;
  for (Value operand : step.op->getOperands()) {
    const Tensor &input = step.in.tensor(operand);
    if (input.size() == 0)
      return step.undefined("an input shape is empty");
    llvm::append_range(sizes, input.elements);
  }
  return setShape(step, std::move(sizes));
}

static LogicalResult sliceShape(const Step &step) {
  auto read = [&](unsigned index, StringRef what, int64_t low,
                  int64_t high) -> FailureOr<int64_t> {
    FailureOr<Scalar> element = step.single(index, what);
    if (failed(element))
      return failure();
    FailureOr<int64_t> value = step.in.concrete(step.op, *element);
    if (failed(value) || failed(step.requireWithin(what, *value, low, high)))
      return failure();
    return value;
  };
  const Tensor &input = step.operand(0);
  FailureOr<int64_t> start = read(1, "start", 0, input.size() - 1);
  FailureOr<int64_t> size =
      failed(start) ? start : read(2, "size", 1, input.size() - *start);
  if (failed(size))
    return failure();
  return setShape(step, ArrayRef(input.elements).slice(*start, *size));
}

/// A unary op gets its operand twice.
using SizeFunction = Wide (*)(Calculation &, Wide, Wide);

/// The verifier has checked that all lengths are equal.
static Semantics sizewise(SizeFunction function) {
  return [=](const Step &step) {
    const Tensor &lhs = step.operand(0),
                 &rhs = step.operand(step.op->getNumOperands() - 1);
    std::vector<Scalar> sizes;
    for (auto [a, b] : llvm::zip(lhs.elements, rhs.elements)) {
      Calculation c(step);
      FailureOr<Scalar> size =
          c.result(function(c, c.read(a), c.read(b)), sizeType);
      if (failed(size))
        return failure();
      sizes.push_back(*size);
    }
    return setShape(step, std::move(sizes));
  };
}

static std::pair<Wide, Wide> divide(Calculation &c, Wide a, Wide b) {
  a = c.within("dividend", a, 0, INT64_MAX);
  b = c.within("divisor", b, 1, INT64_MAX);
  return {a / b, a % b};
}

static uint64_t positive(Calculation &c, Wide size) {
  return c.within("size", size, 1, INT64_MAX);
}

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

constexpr StringRef shapeOps[] = {
    "tosa.add_shape",       "tosa.concat_shape",     "tosa.dim",
    "tosa.div_ceil_shape",  "tosa.div_floor_shape",  "tosa.exp2_shape",
    "tosa.log2_ceil_shape", "tosa.log2_floor_shape", "tosa.max_shape",
    "tosa.min_shape",       "tosa.mod_shape",        "tosa.mul_shape",
    "tosa.slice_shape",     "tosa.sub_shape"};

namespace {

/// Writes shape expressions backwards, from the value that they must have.
class ShapeWriter {
public:
  ShapeWriter(GraphWriter &graph, Value x)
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

  GraphWriter &graph;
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
    return write(random.pick(shapeOps), target);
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
static Value buildShaped(GraphWriter &graph, StringRef name, Value x) {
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

void addShapeOps(Registry &registry) {
  constexpr std::pair<const char *, SizeFunction> functions[] = {
      {"tosa.add_shape", [](Calculation &c, Wide a,
                            Wide b) { return c.fit("sum", a + b, sizeType); }},
      {"tosa.sub_shape",
       [](Calculation &c, Wide a, Wide b) {
         return c.fit("difference", a - b, sizeType);
       }},
      {"tosa.mul_shape", [](Calculation &, Wide a, Wide b) { return a * b; }},
      {"tosa.max_shape",
       [](Calculation &, Wide a, Wide b) { return std::max(a, b); }},
      {"tosa.min_shape",
       [](Calculation &, Wide a, Wide b) { return std::min(a, b); }},
      {"tosa.mod_shape",
       [](Calculation &c, Wide a, Wide b) { return divide(c, a, b).second; }},
      {"tosa.div_floor_shape",
       [](Calculation &c, Wide a, Wide b) { return divide(c, a, b).first; }},
      {"tosa.div_ceil_shape",
       [](Calculation &c, Wide a, Wide b) {
         auto [quotient, remainder] = divide(c, a, b);
         return quotient + (remainder != 0);
       }},
      {"tosa.exp2_shape",
       [](Calculation &c, Wide a, Wide) {
         return Wide(1) << c.within("exponent", a, 0, 62);
       }},
      {"tosa.log2_ceil_shape",
       [](Calculation &c, Wide a, Wide) -> Wide {
         return llvm::Log2_64_Ceil(positive(c, a));
       }},
      {"tosa.log2_floor_shape", [](Calculation &c, Wide a, Wide) -> Wide {
         return llvm::Log2_64(positive(c, a));
       }}};
  constexpr Types any = {AllTypes, AllTypes, true};
  for (auto [name, function] : functions)
    define(registry, name, any, sizewise(function));
  define(registry, "tosa.concat_shape", any, concatShape);
  define(registry, "tosa.const_shape", any, constShape);
  define(registry, "tosa.dim", any, dim);
  define(registry, "tosa.slice_shape", any, sliceShape);

  // They do not lower, so only the interpreter judges them: keep them rare.
  for (StringRef name : shapeOps)
    registry.add(Recipe{name, 0.07, buildShaped, types::Any, 0, 1});
}

} // namespace passfuzz::dialects::tosa
