//===- Shape.cpp - Arithmetic on shapes, from the 1.1 draft ---------------===//

#include "dialects/tosa/Integers.h"

namespace passfuzz::spec {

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
  auto op = cast<tosa::ConstShapeOp>(step.op);
  // An empty shape may be spelled with one element.
  if (cast<tosa::shapeType>(op.getType()).getRank() == 0)
    return setShape(step, {});
  FailureOr<Datum> values = step.in.constant(op, op.getValues());
  return failed(values) ? failure() : setShape(step, values->tensor().elements);
}

static LogicalResult dim(const Step &step) {
  const Tensor &input = step.operand(0);
  int64_t axis = int32_t(cast<tosa::DimOp>(step.op).getAxis());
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
}

} // namespace passfuzz::spec
