//===- Step.cpp - One execution of a TOSA op ------------------------------===//

#include "dialects/tosa/Step.h"

#include "passfuzz/Registry.h"

#include "llvm/ADT/StringExtras.h"

namespace passfuzz::dialects::tosa {

std::string toString(Wide value) {
  APInt bits(128, {uint64_t(value), uint64_t(value >> 64)});
  return llvm::toString(bits, /*Radix=*/10, /*Signed=*/true);
}

SpecTypes specTypeOf(Value value) {
  ScalarType type = *ScalarType::orComplex(value.getType());
  switch (type.kind) {
  case ScalarType::F16:
    return F16;
  case ScalarType::BF16:
    return BF16;
  case ScalarType::F32:
    return F32;
  case ScalarType::F64:
    return F64;
  case ScalarType::Narrow:
  case ScalarType::Complex:
    return 0;
  case ScalarType::Integer:
    break;
  }
  if (!getElementTypeOrSelf(value).isIntOrIndex() &&
      !isa<shapeType>(value.getType()))
    return 0;
  if (getElementTypeOrSelf(value).isUnsignedInteger())
    return Unsigned;
  switch (type.width) {
  case 1:
    return Bool;
  case 4:
    return I4;
  case 8:
    return I8;
  case 16:
    return I16;
  case 32:
    return I32;
  case 48:
    return I48;
  default:
    return OtherSignless;
  }
}

LogicalResult Step::unsupportedTypes() const {
  return in.unsupported(op, formatv("{0} has no meaning on these element types",
                                    op->getName().getStringRef()));
}

void Step::noteResultOutside(SpecTypes listed) const {
  if (!(specTypeOf(op->getResult(0)) & listed))
    in.noteOutsideSpec();
}

LogicalResult Step::requireRanks(ArrayRef<int64_t> ranks) const {
  for (auto [index, rank] : llvm::enumerate(ranks))
    if (operand(index).rank() != rank)
      return undefined("operand {0} has rank {1}, not {2}", index,
                       operand(index).rank(), rank);
  return success();
}

LogicalResult Step::requireAxis(int64_t axis, const Tensor &tensor) const {
  return requireWithin("axis", axis, 0, tensor.rank() - 1);
}

LogicalResult Step::requireEqual(StringRef what, int64_t actual,
                                 int64_t expected) const {
  if (actual != expected)
    return undefined("{0} is {1}, not {2}", what, actual, expected);
  return success();
}

LogicalResult Step::requireShape(StringRef what, ArrayRef<int64_t> actual,
                                 ArrayRef<int64_t> expected) const {
  if (actual != expected)
    return undefined("{0} has shape {1}, not {2}", what, dimsToString(actual),
                     dimsToString(expected));
  return success();
}

LogicalResult Step::requireWithin(StringRef what, ArrayRef<int64_t> values,
                                  int64_t low, int64_t high) const {
  for (int64_t value : values)
    if (value < low || value > high)
      return undefined("{0} {1} is outside {2}..{3}", what, value, low, high);
  return success();
}

FailureOr<Scalar> Step::single(unsigned index, StringRef what) const {
  const Tensor &tensor = operand(index);
  if (tensor.size() != 1)
    return undefined("{0} has {1} elements, not 1", what, tensor.size());
  return tensor.elements[0];
}

FailureOr<Dims> Step::shapeOperand(unsigned index, StringRef what,
                                   int64_t length) const {
  const Tensor &values = operand(index);
  if (values.size() != length)
    return undefined("{0} has {1} values, not {2}", what, values.size(),
                     length);
  return in.concrete(op, values);
}

FailureOr<int64_t> Step::zeroPoint(unsigned index) const {
  FailureOr<Scalar> point = single(index, "the zero point");
  if (failed(point))
    return failure();
  ScalarType type = operand(index).type;
  if (type.isFloat() && !point->isPoison()) {
    if (!point->overlaps(Scalar::range(0, -0.0, 0.0, false)))
      return undefined("zero point {0} is not 0, as it must be for floats",
                       point->str(type));
    if (point->low() != point->high() || point->mayBeNaN())
      return in.undecided(op, "open-zero-point", "the zero point may not be 0");
    return 0;
  }
  FailureOr<int64_t> value = in.concrete(op, *point);
  if (succeeded(value) && *value != 0 && type.width != 8)
    return undefined("zero point {0} is not 0, as it must be for i{1}", *value,
                     int(type.width));
  return value;
}

LogicalResult Step::charge(ArrayRef<int64_t> shape, int64_t perElement) const {
  Wide count = Wide(elementCount(shape)) * perElement;
  return in.charge(op, std::min<Wide>(count, INT64_MAX / 2));
}

LogicalResult
Step::produce(ArrayRef<int64_t> shape,
              function_ref<FailureOr<Scalar>(ArrayRef<int64_t>)> element,
              unsigned result) const {
  if (llvm::any_of(shape, [](int64_t size) { return size < 1; }))
    return undefined("result shape {0} has a size below 1",
                     dimsToString(shape));
  FailureOr<Tensor> output = in.makeTensor(op, resultType(), shape);
  if (failed(output))
    return failure();
  Scalar *next = output->elements.data();
  if (failed(forEachIndex(shape, [&](ArrayRef<int64_t> index) {
        FailureOr<Scalar> value = element(index);
        if (succeeded(value))
          *next++ = *value;
        return LogicalResult(value);
      })))
    return failure();
  return in.set(op->getResult(result), std::move(*output));
}

LogicalResult Step::map(unsigned count,
                        function_ref<FailureOr<Scalar>(const Scalar *)> element,
                        OnPoison onPoison) const {
  SmallVector<const Tensor *, 3> inputs;
  Dims shape = operand(0).shape;
  for (unsigned i = 0; i < count; ++i) {
    const Tensor &input = operand(i);
    bool fits = input.shape.size() == shape.size() &&
                llvm::all_of_zip(shape, input.shape, [](int64_t a, int64_t b) {
                  return a == b || a == 1 || b == 1;
                });
    if (!fits)
      return undefined("shapes {0} and {1} do not broadcast",
                       dimsToString(shape), dimsToString(input.shape));
    for (auto [size, other] : llvm::zip(shape, input.shape))
      size = std::max(size, other);
    inputs.push_back(&input);
  }

  SmallVector<Scalar, 3> values(count);
  return produce(shape, [&](ArrayRef<int64_t> index) -> FailureOr<Scalar> {
    for (auto [value, input] : llvm::zip(values, inputs)) {
      int64_t offset = 0;
      for (auto [size, position] : llvm::zip(input->shape, index))
        offset = offset * size + (size == 1 ? 0 : position);
      value = input->elements[offset];
      if (value.isPoison() && onPoison == OnPoison::Propagate)
        return value;
    }
    return element(values.data());
  });
}

static LogicalResult checkOperands(const Step &step, Types types) {
  Operation *op = step.op;
  for (Value value : op->getOperands())
    if (isa<TensorType>(value.getType()) && step.in.tensor(value).size() == 0)
      return step.undefined("operand shape {0} has a size below 1",
                            dimsToString(step.in.tensor(value).shape));

  Value typed = op->getNumOperands() ? op->getOperand(0) : op->getResult(0);
  SpecTypes type = specTypeOf(typed);
  if (!(type & types.supported) ||
      (!types.converts && ScalarType::of(typed.getType()) != step.resultType()))
    return step.unsupportedTypes();
  if (!(type & types.listed))
    step.in.noteOutsideSpec();
  return success();
}

void define(Registry &registry, StringRef name, Types types,
            Semantics semantics) {
  registry.define(name, [=](Interpreter &in, Operation *op) {
    Step step(in, op);
    return failed(checkOperands(step, types)) ? failure() : semantics(step);
  });
}

} // namespace passfuzz::dialects::tosa
