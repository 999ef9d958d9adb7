//===- Operands.cpp - Where types, shapes and operands come from ----------===//

#include "dialects/tosa/Ops.h"
#include "passfuzz/semantics/Constants.h"
#include "passfuzz/semantics/Inputs.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

namespace passfuzz::dialects::tosa {

namespace {

struct ElementType {
  StringRef feature;
  double weight;
  ScalarType scalar;
};

/// In the order of the bits of a `TypeSet`.
constexpr ElementType elementTypes[] = {
    {"type.i1", 0.7, {ScalarType::Integer, 1}},
    {feature::typeI8, 2.5, {ScalarType::Integer, 8}},
    {"type.i16", 1.2, {ScalarType::Integer, 16}},
    {feature::typeI32, 3, {ScalarType::Integer, 32}},
    {"type.i64", 0.5, {ScalarType::Integer, 64}},
    {"type.f16", 0.8, {ScalarType::F16, 16}},
    {"type.bf16", 0.5, {ScalarType::BF16, 16}},
    {"type.f32", 4, {ScalarType::F32, 32}},
    {"type.f64", 0.4, {ScalarType::F64, 64}},
};

enum class Origin : uint8_t { Argument, Vector, Splat, Neutral, Dense };
struct OriginChoice {
  StringRef feature;
  double weight;
  Origin origin;
};
constexpr OriginChoice origins[] = {
    {"operand.argument", 4, Origin::Argument},
    {"operand.reshaped-vector", 0.4, Origin::Vector},
    {"operand.splat", 1.2, Origin::Splat},
    {"operand.neutral", 0.8, Origin::Neutral},
    {feature::operandDense, 1.6, Origin::Dense},
};

} // namespace

static ScalarType scalarTypeOf(Type element) {
  return *ScalarType::of(element);
}

TypeSet typeBitOf(Value value) {
  Type element = elementOf(value);
  if (!element.isSignlessIntOrFloat())
    return 0;
  std::optional<ScalarType> scalar = ScalarType::of(element);
  for (auto [bit, type] : llvm::enumerate(elementTypes))
    if (type.scalar == scalar)
      return 1 << bit;
  return 0;
}

Scalar bottomOf(Type element) {
  ScalarType type = scalarTypeOf(element);
  return type.isFloat() ? Scalar::real(-INFINITY)
                        : Scalar::integer(type.least());
}

Scalar topOf(Type element) {
  ScalarType type = scalarTypeOf(element);
  return type.isFloat() ? Scalar::real(INFINITY)
                        : Scalar::integer(type.greatest());
}

Type GraphWriter::drawType(TypeSet types) {
  SmallVector<double, 9> weights;
  for (auto [bit, type] : llvm::enumerate(elementTypes))
    weights.push_back(types & (1 << bit)
                          ? policy.weight(type.feature, type.weight) +
                                type.weight / 100
                          : 0);
  const auto &drawn = elementTypes[random.weighted(weights)];
  policy.use(drawn.feature);
  ScalarType scalar = drawn.scalar;
  switch (scalar.kind) {
  case ScalarType::Integer:
    return builder.getIntegerType(scalar.width);
  case ScalarType::F16:
    return builder.getF16Type();
  case ScalarType::BF16:
    return builder.getBF16Type();
  case ScalarType::F32:
    return builder.getF32Type();
  default:
    return builder.getF64Type();
  }
}

Dims GraphWriter::drawShape(int64_t rank) {
  // With equal sizes, a rewrite that confuses dimensions still verifies.
  if (policy.wants("shape.equal-sizes", 0.15))
    return Dims(rank, rank > 3 ? 2 : random.between(2, 3));
  Dims shape;
  bool manyOnes = policy.wants("shape.unit-sizes", 0.15);
  for (int64_t d = 0; d < rank; ++d)
    shape.push_back(manyOnes && random.chance(0.6)
                        ? 1
                        : random.pick({1, 2, 2, 3, 3, 4, 4, 5, 8}));
  while (elementCount(shape) > 32) {
    int64_t &size = shape[random.below(rank)];
    size = (size + 1) / 2;
  }
  return shape;
}

static Flavor drawFlavor(Random &random, Type element, Domain domain) {
  if (domain.kind == Domain::Modest && random.chance(0.85))
    return element.isInteger(8) ? Flavor::Tame : Flavor::Small;
  return random.pick({Flavor::Boundary, Flavor::Boundary, Flavor::Wide,
                      Flavor::Small, Flavor::Small});
}

static Scalar drawIn(Random &random, Type element, Domain domain,
                     Flavor flavor) {
  if (domain.kind != Domain::Bounded)
    return drawScalar(scalarTypeOf(element), flavor, random);
  if (flavor == Flavor::Boundary && random.chance(0.5))
    return number(element, random.pick({domain.low, domain.high}));
  if (isa<FloatType>(element))
    return Scalar::real(random.between(4 * domain.low, 4 * domain.high) / 4.0);
  return Scalar::integer(random.between(domain.low, domain.high));
}

Scalar GraphWriter::drawElement(Type element, Domain domain) {
  return drawIn(random, element, domain, drawFlavor(random, element, domain));
}

/// An identity or absorbing element of some op.
static Scalar drawNeutral(Random &random, Type element, Domain domain) {
  if (domain.kind == Domain::Bounded)
    return number(
        element, std::clamp<int64_t>(random.below(3), domain.low, domain.high));
  if (element.isInteger(1))
    return Scalar::boolean(random.chance(0.5));
  if (domain.kind == Domain::Any && random.chance(0.25))
    return random.chance(0.5) ? bottomOf(element) : topOf(element);
  if (isa<FloatType>(element) && random.chance(0.15))
    return Scalar::real(-0.0);
  return number(element, random.pick({0, 0, 1, 1, -1}));
}

Value GraphWriter::materialize(DenseElementsAttr elements) {
  if (elements.getElementType().isSignlessIntOrFloat() &&
      policy.wants(feature::constantArith, 0.02))
    return arith::ConstantOp::create(builder, loc, elements);
  return ConstOp::create(builder, loc, elements.getType(), elements);
}

static DenseElementsAttr toElements(Type element, ArrayRef<int64_t> shape,
                                    ArrayRef<Scalar> elements) {
  Tensor tensor{scalarTypeOf(element), Dims(shape), elements.vec()};
  tensor.elements.resize(elementCount(shape), elements.front());
  return toAttribute(tensor, RankedTensorType::get(shape, element));
}

Value GraphWriter::constant(Type element, ArrayRef<int64_t> shape,
                            ArrayRef<Scalar> elements) {
  return materialize(toElements(element, shape, elements));
}

DenseElementsAttr GraphWriter::drawElements(Type element,
                                            ArrayRef<int64_t> shape,
                                            Domain domain) {
  Flavor flavor = drawFlavor(random, element, domain);
  std::vector<Scalar> elements(elementCount(shape));
  for (Scalar &scalar : elements)
    scalar = drawIn(random, element, domain, flavor);
  return toElements(element, shape, elements);
}

Value GraphWriter::denseConstant(Type element, ArrayRef<int64_t> shape,
                                 Domain domain) {
  return materialize(drawElements(element, shape, domain));
}

Value GraphWriter::splat(Type element, ArrayRef<int64_t> shape, Scalar value) {
  double share = scope.source == Scope::Splats ? 0.7 : 0.4;
  if (!random.chance(share))
    return constant(element, shape, value);
  int64_t count = elementCount(shape);
  Dims other = shape.size() == 1 ? Dims{1, count} : Dims{count};
  Value source = constant(element, other, value);
  return ReshapeOp::create(builder, loc, RankedTensorType::get(shape, element),
                           source, constantShape(shape));
}

Value GraphWriter::parameter(Type element, Scalar value) {
  return constant(element, {1}, value);
}

Value GraphWriter::constantShape(ArrayRef<int64_t> values) {
  return ConstShapeOp::create(
      builder, loc, tosa::shapeType::get(builder.getContext(), values.size()),
      builder.getIndexTensorAttr(values));
}

Value GraphWriter::argument(Type element, ArrayRef<int64_t> shape) {
  Permutation order = scope.transposition;
  bool isTransposed = !order.empty() && order.size() == shape.size();
  Dims own = isTransposed ? permuted(shape, inverseOf(order)) : Dims(shape);
  unsigned position = entry.getNumArguments();
  (void)entry.insertArgument(position, RankedTensorType::get(own, element), {},
                             loc);
  Value value = entry.getArgument(position);
  return isTransposed ? transpose(*this, value, order) : define(value, own);
}

static Origin drawOrigin(GraphWriter &graph, Type element, Domain domain) {
  switch (graph.scope.source) {
  case Scope::Splats:
    return Origin::Splat;
  case Scope::Neutrals:
    return Origin::Neutral;
  case Scope::DenseConstants:
    return Origin::Dense;
  case Scope::Anywhere:
    break;
  }
  // An argument is in 1..7 when tame. One that is valid only then wastes draws,
  // so few of those are made.
  bool mayVary =
      graph.scope.mayAddArguments && !element.isInteger(4) &&
      (domain.kind != Domain::Bounded ||
       (domain.low <= 1 && domain.high >= 7 && graph.random.chance(0.5)));
  SmallVector<double> weights;
  for (const auto &[feature, weight, origin] : origins) {
    // No policy does without arguments, which make one program many tests.
    double least = weight * (origin == Origin::Argument ? 0.5 : 0.05);
    bool varies = origin == Origin::Argument || origin == Origin::Vector;
    weights.push_back(
        varies && !mayVary ? 0 : graph.policy.weight(feature, weight) + least);
  }
  const auto &[feature, weight, origin] =
      origins[graph.random.weighted(weights)];
  graph.policy.use(feature);
  return origin;
}

Value GraphWriter::freshOperand(Type element, ArrayRef<int64_t> shape,
                                Domain domain) {
  switch (drawOrigin(*this, element, domain)) {
  case Origin::Argument:
    return argument(element, shape);
  case Origin::Vector:
    return retype(
        reshape(*this, argument(element, {elementCount(shape)}), shape),
        RankedTensorType::get(shape, element));
  case Origin::Splat:
    return splat(element, shape, drawElement(element, domain));
  case Origin::Neutral:
    return splat(element, shape, drawNeutral(random, element, domain));
  case Origin::Dense:
    return define(denseConstant(element, shape, domain), shape);
  }
  llvm_unreachable("unknown origin");
}

Value GraphWriter::operand(Type element, ArrayRef<int64_t> shape,
                           Domain domain) {
  Type type = RankedTensorType::get(shape, element);
  auto earlier = llvm::filter_to_vector(
      scope.values, [&](Value value) { return value.getType() == type; });
  if (!earlier.empty() && domain.kind != Domain::Bounded &&
      scope.source == Scope::Anywhere && random.chance(0.3))
    return random.pick(earlier);
  return freshOperand(element, shape, domain);
}

Value GraphWriter::partner(Value x, Domain domain) {
  if (domain.kind != Domain::Bounded && policy.wants("operand.same", 0.08))
    return x;
  return partner(x, elementOf(x), domain);
}

Value GraphWriter::partner(Value x, Type element, Domain domain) {
  Dims shape = shapeOf(x);
  auto broadcasts = [&](Value value) {
    Dims other = shapeOf(value);
    return value != x && elementOf(value) == element &&
           other.size() == shape.size() &&
           llvm::all_of_zip(shape, other,
                            [&](int64_t own, int64_t size) {
                              return size == own || size == 1 ||
                                     (own == 1 && scope.mayWiden);
                            }) &&
           elementCount(broadcastShape(*this, {x, value})) <= sizeLimit;
  };
  if (domain.kind != Domain::Bounded && scope.source == Scope::Anywhere &&
      random.chance(scope.mayAddArguments ? 0.35 : 0.55))
    if (auto earlier = llvm::filter_to_vector(scope.values, broadcasts);
        !earlier.empty())
      return random.pick(earlier);

  bool isDynamic = !cast<ShapedType>(x.getType()).hasStaticShape();
  if (isDynamic ? random.chance(0.6)
                : policy.wants("operand.broadcast", 0.35)) {
    int64_t count = elementCount(shape);
    for (int64_t &size : shape) {
      if (size == 1 && scope.mayWiden && count <= 16 && random.chance(0.6))
        count *= size = random.between(2, 3);
      else if (random.chance(0.5))
        size = 1;
    }
  }
  Value value = freshOperand(element, shape, domain);
  return policy.wants(feature::dynamicCast, 0.03) ? hideSizes(value) : value;
}

} // namespace passfuzz::dialects::tosa
