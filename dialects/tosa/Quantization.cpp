//===- Quantization.cpp - Fixed-point scaling and table look-up -----------===//

#include "dialects/tosa/Integers.h"

namespace passfuzz::spec {

/// Whether INEXACT_ROUND allows more than one result in `low..high`.
static bool isInexact(Wide value, Wide multiplier, int shift, int64_t zero,
                      Wide low, Wide high) {
  double exact = std::ldexp(double(value) * double(multiplier), -shift);
  double error = 0.5 + (3 * std::abs(exact) + std::abs(exact + zero)) * 0x1p-24;
  auto clip = [&](double end) {
    return std::clamp(end, double(low), double(high));
  };
  return clip(std::ceil(exact - error + zero)) !=
         clip(std::floor(exact + error + zero));
}

namespace {

/// The input or the output of a rescale.
struct Side {
  ScalarType type;
  bool isUnsigned;
  int64_t zero = 0;

  Wide extend(int64_t bits) const {
    return isUnsigned ? Wide(type.asUnsigned(bits)) : bits;
  }
  Wide least() const { return isUnsigned ? 0 : type.least(); }
  Wide greatest() const { return extend(isUnsigned ? -1 : type.greatest()); }

  LogicalResult readZeroPoint(const Step &step, unsigned operand) {
    FailureOr<Scalar> point = step.single(operand, "the zero point");
    if (failed(point))
      return failure();
    FailureOr<int64_t> bits = step.in.concrete(step.op, *point);
    if (failed(bits))
      return failure();
    zero = extend(*bits);
    if (zero == 0 || type.width == 8)
      return success();
    if (type.width != 16 || !isUnsigned)
      return step.undefined("zero point {0} is not 0, as it must be for i{1}",
                            zero, int(type.width));
    if (zero != 32768)
      return step.undefined(
          "zero point {0} of unsigned i16 is neither 0 nor 32768", zero);
    return success();
  }
};

} // namespace

static LogicalResult checkModes(const Step &step, Side from, Side to) {
  auto op = cast<tosa::RescaleOp>(step.op);
  if (op.getScale32() && from.type.width == 48)
    return step.undefined("scale32 cannot scale i48");
  if (!op.getScale32() &&
      op.getRoundingMode() == tosa::RoundingMode::DOUBLE_ROUND)
    return step.undefined("DOUBLE_ROUND needs scale32");
  if (from.isUnsigned && to.isUnsigned)
    return step.undefined("the input and the output are both unsigned");
  int width = std::max(from.type.width, to.type.width);
  if ((from.isUnsigned || to.isUnsigned) && width > 16)
    return step.undefined("an unsigned rescale has an i{0} side", width);
  if (op.getPerChannel() && step.operand(0).rank() == 0)
    return step.undefined("per_channel needs an input of rank 1 or more");
  return success();
}

static LogicalResult rescale(const Step &step) {
  auto op = cast<tosa::RescaleOp>(step.op);
  const Tensor &input = step.operand(0), &multipliers = step.operand(1),
               &shifts = step.operand(2);
  Side from = {input.type, op.getInputUnsigned()};
  Side to = {step.resultType(), op.getOutputUnsigned()};
  if (to.type.isFloat())
    return step.unsupportedTypes();
  step.noteResultOutside(Ints | Unsigned);
  if (failed(checkModes(step, from, to)) ||
      failed(from.readZeroPoint(step, 3)) || failed(to.readZeroPoint(step, 4)))
    return failure();
  int64_t channels = op.getPerChannel() ? input.shape.back() : 1;
  if (failed(
          step.requireShape("the multiplier", multipliers.shape, channels)) ||
      failed(step.requireShape("the shift", shifts.shape, channels)))
    return failure();

  tosa::RoundingMode mode = op.getRoundingMode();
  bool isScale32 = op.getScale32();
  ScalarType i32 = ScalarType::integer(32);
  return step.produce(input.shape, [&](ArrayRef<int64_t> index) {
    Calculation c(step);
    int64_t channel = channels == 1 ? 0 : index.back();
    Wide multiplier =
        c.within("multiplier", c.read(multipliers.elements[channel]), 0,
                 multipliers.type.greatest());
    int shift = c.within("shift", c.read(shifts.elements[channel]), 2, 62);
    Wide value = from.extend(c.read(input.at(index))) - from.zero;
    Wide scaled = isScale32 ? scale32(c, value, multiplier, shift,
                                      mode == tosa::RoundingMode::DOUBLE_ROUND)
                            : scale(value, multiplier, shift);
    scaled = c.fit("scaled value", scaled, i32);
    scaled = c.fit("scaled value plus zero point", scaled + to.zero, i32);
    if (mode == tosa::RoundingMode::INEXACT_ROUND &&
        isInexact(value, multiplier, shift, to.zero, to.least(), to.greatest()))
      c.leaveOpen();
    return c.result(std::clamp(scaled, to.least(), to.greatest()), to.type);
  });
}

/// MLIR lowers mul and 16-bit rescales to this op too, so it cannot have the
/// REQUIREs of apply_scale_32. It is that formula in 64 bits, truncated.
static LogicalResult applyScale(Interpreter &in, tosa::ApplyScaleOp op) {
  Step step(in, op);
  ScalarType type = step.resultType();
  tosa::RoundingMode mode = op.getRoundingMode();
  auto element = [&](const Scalar *x) -> FailureOr<Scalar> {
    Calculation c(step);
    Wide shift = c.read(x[2]), value = c.read(x[0]), multiplier = c.read(x[1]);
    if (x[2].isExact() && (shift < 0 || shift > 63))
      return in.poison(op, formatv("shift {0} is outside 0..63", int(shift)));
    shift &= 63;
    c.fit("product", value * multiplier + ((Wide(1) << shift) >> 1),
          ScalarType::integer(64));
    if (mode == tosa::RoundingMode::INEXACT_ROUND &&
        isInexact(value, multiplier, shift, 0, INT64_MIN, INT64_MAX))
      c.leaveOpen();
    return c.result(scale(value, multiplier, shift,
                          mode == tosa::RoundingMode::DOUBLE_ROUND),
                    type);
  };

  // Like any ElementwiseMappable op, it takes scalars, also beside tensors.
  Data operands = in.get(op->getOperands());
  const Datum *shaped = llvm::find_if(operands, std::mem_fn(&Datum::isTensor));
  auto at = [&](ArrayRef<int64_t> index) {
    Scalar values[3];
    for (auto [value, operand] : llvm::zip(values, operands))
      value =
          operand.isScalar() ? operand.scalar() : operand.tensor().at(index);
    return element(values);
  };
  if (shaped == operands.end()) {
    FailureOr<Scalar> result = at({});
    return failed(result) ? failure() : in.set(op.getOutput(), *result);
  }
  for (const Datum &operand : operands)
    if (operand.isTensor() &&
        failed(step.requireShape("an operand", operand.tensor().shape,
                                 shaped->tensor().shape)))
      return failure();
  return step.produce(shaped->tensor().shape, at);
}

static LogicalResult lookUp(const Step &step) {
  const Tensor &table = step.operand(1);
  ScalarType input = step.operand(0).type, type = step.resultType();
  bool interpolates = input.width == 16;
  if (table.type != input || type != ScalarType::integer(interpolates ? 32 : 8))
    return step.unsupportedTypes();
  if (failed(step.requireShape("the table", table.shape,
                               interpolates ? 513 : 256)))
    return failure();
  return step.map(1, [&](const Scalar *x) {
    Calculation c(step);
    int64_t position = c.read(*x) - input.least();
    if (!interpolates)
      return c.result(c.read(table.elements[position]), type);
    Wide base = c.read(table.elements[position >> 7]);
    Wide slope =
        c.fit("table slope", c.read(table.elements[(position >> 7) + 1]) - base,
              input);
    return c.result(base * 128 + slope * (position & 127), type);
  });
}

void addQuantizationOps(Registry &registry) {
  define(registry, "tosa.rescale",
         {Ints | I48 | Unsigned, AllSignless | Unsigned, true}, rescale);
  define(registry, "tosa.table", {I8 | I16, I8 | I16, true}, lookUp);
  registry.define<tosa::ApplyScaleOp>(applyScale);
}

} // namespace passfuzz::spec
