//===- Quantization.cpp - Fixed-point scaling and table look-up -----------===//

#include "dialects/tosa/Edits.h"
#include "dialects/tosa/Families.h"
#include "dialects/tosa/Integers.h"
#include "dialects/tosa/Ops.h"
#include "passfuzz/semantics/Constants.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"

namespace passfuzz::dialects::tosa {

//===----------------------------------------------------------------------===//
// Meanings
//===----------------------------------------------------------------------===//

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
  auto op = cast<RescaleOp>(step.op);
  if (op.getScale32() && from.type.width == 48)
    return step.undefined("scale32 cannot scale i48");
  if (!op.getScale32() && op.getRoundingMode() == RoundingMode::DOUBLE_ROUND)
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
  auto op = cast<RescaleOp>(step.op);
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

  RoundingMode mode = op.getRoundingMode();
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
                                      mode == RoundingMode::DOUBLE_ROUND)
                            : scale(value, multiplier, shift);
    scaled = c.fit("scaled value", scaled, i32);
    scaled = c.fit("scaled value plus zero point", scaled + to.zero, i32);
    if (mode == RoundingMode::INEXACT_ROUND &&
        isInexact(value, multiplier, shift, to.zero, to.least(), to.greatest()))
      c.leaveOpen();
    return c.result(std::clamp(scaled, to.least(), to.greatest()), to.type);
  });
}

/// MLIR lowers mul and 16-bit rescales to this op too, so it cannot have the
/// REQUIREs of apply_scale_32. It is that formula in 64 bits, truncated.
static LogicalResult applyScale(Interpreter &in, ApplyScaleOp op) {
  Step step(in, op);
  ScalarType type = step.resultType();
  RoundingMode mode = op.getRoundingMode();
  auto element = [&](const Scalar *x) -> FailureOr<Scalar> {
    Calculation c(step);
    Wide shift = c.read(x[2]), value = c.read(x[0]), multiplier = c.read(x[1]);
    if (x[2].isExact() && (shift < 0 || shift > 63))
      return in.poison(op, formatv("shift {0} is outside 0..63", int(shift)));
    shift &= 63;
    c.fit("product", value * multiplier + ((Wide(1) << shift) >> 1),
          ScalarType::integer(64));
    if (mode == RoundingMode::INEXACT_ROUND &&
        isInexact(value, multiplier, shift, 0, INT64_MIN, INT64_MAX))
      c.leaveOpen();
    return c.result(
        scale(value, multiplier, shift, mode == RoundingMode::DOUBLE_ROUND),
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

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

Scalar drawZeroPoint(GraphWriter &graph, Value x) {
  if (typeBitOf(x) != types::I8)
    return number(elementOf(x), 0);
  // Padding with the zero point can be merged into the op that reads it.
  DenseElementsAttr filler;
  if (auto padded = x.getDefiningOp<PadOp>();
      padded && matchPattern(padded.getPadConst(), m_Constant(&filler)) &&
      graph.random.chance(0.6))
    return toScalar(filler.getSplatValue<Attribute>());
  return graph.random.chance(0.65) ? graph.drawElement(elementOf(x))
                                   : Scalar::integer(0);
}

static NamedAttribute drawRounding(GraphWriter &graph, bool mayDouble) {
  RoundingMode mode = mayDouble && graph.random.chance(0.5)
                          ? RoundingMode::DOUBLE_ROUND
                          : RoundingMode::SINGLE_ROUND;
  if (graph.allowsUnlowered())
    mode = RoundingMode::INEXACT_ROUND;
  return {"rounding_mode",
          RoundingModeAttr::get(graph.builder.getContext(), mode)};
}

/// A multiplier of `width` bits and a shift, which together scale `x` by a
/// factor that mostly leaves it in range.
static std::pair<Value, Value> drawScale(GraphWriter &graph, Value x,
                                         unsigned width,
                                         ArrayRef<int64_t> shape) {
  int64_t greatest = llvm::maxIntN(width);
  Domain multipliers = Domain::between(greatest / 4 + 1, greatest);
  Domain shifts = Domain::between(width - 3, width + 4);
  if (graph.random.chance(0.15)) {
    // Powers of two make ties, where the rounding modes differ.
    multipliers = Domain::between(greatest / 2 + 1, greatest / 2 + 1);
  } else if (graph.random.chance(0.15)) {
    multipliers = Domain::between(0, 64);
    shifts = Domain::between(typeBitOf(x) == types::I8 ? 2 : 7, 12);
  } else if (!(typeBitOf(x) & (types::I8 | types::I16)) &&
             graph.random.chance(0.3)) {
    shifts = Domain::between(width, 62);
  }
  auto draw = [&](unsigned bits, Domain domain) {
    Type element = graph.builder.getIntegerType(bits);
    return graph.policy.wants("operand.parameter", 0.15)
               ? graph.operand(element, shape, domain)
               : graph.denseConstant(element, shape, domain);
  };
  return {draw(width, multipliers), draw(8, shifts)};
}

static Value buildRescale(GraphWriter &graph, StringRef name, Value x) {
  Type input = elementOf(x),
       output = graph.drawType(types::I8 | types::I16 | types::I32);
  bool scale32 = !input.isInteger(48) && graph.random.chance(0.7);
  bool perChannel = rankOf(x) > 0 && graph.random.chance(0.35);
  // At most one side is unsigned, and then both are narrow.
  bool hasUnsigned = (typeBitOf(x) & (types::I8 | types::I16)) &&
                     !output.isInteger(32) && graph.random.chance(0.45);
  bool fromUnsigned = hasUnsigned && graph.random.chance(0.5);
  bool toUnsigned = hasUnsigned && !fromUnsigned;

  auto zeroPoint = [&](Type element, bool isUnsigned) {
    if (element.isInteger(8) && graph.policy.wants("operand.parameter", 0.15))
      return graph.operand(element, {1});
    Scalar value;
    if (element.isInteger(8) && graph.random.chance(0.7))
      value = graph.drawElement(element);
    else if (isUnsigned && graph.random.chance(0.5))
      value = bottomOf(element); // The middle of the unsigned range.
    return graph.parameter(element, value);
  };
  Dims shape = graph.shapeOf(x);
  // The verifier wants the number of channels in the type.
  if (perChannel && shape.size() == 1)
    x = graph.retype(x, RankedTensorType::get(shape, input));
  auto [multiplier, shift] =
      drawScale(graph, x, scale32 ? 32 : 16, perChannel ? shape.back() : 1);
  Value inputZero = zeroPoint(input, fromUnsigned);
  Value outputZero = zeroPoint(output, toUnsigned);
  return graph.emit(
      name, {x, multiplier, shift, inputZero, outputZero}, output, shape,
      {graph.flagAttribute("scale32", scale32), drawRounding(graph, scale32),
       graph.flagAttribute("per_channel", perChannel),
       graph.flagAttribute("input_unsigned", fromUnsigned),
       graph.flagAttribute("output_unsigned", toUnsigned)});
}

Value leaveAccumulator(GraphWriter &graph, Value x) {
  if (!elementOf(x).isInteger(48))
    return x;
  return graph.random.chance(0.5)
             ? buildRescale(graph, "tosa.rescale", x)
             : convert(graph, x, graph.builder.getI64Type());
}

static Value buildApplyScale(GraphWriter &graph, StringRef name, Value x) {
  auto [multiplier, shift] = drawScale(graph, x, 32, graph.shapeOf(x));
  return graph.emitLike(name, {x, multiplier, shift},
                        drawRounding(graph, /*mayDouble=*/true));
}

static Value buildTable(GraphWriter &graph, StringRef name, Value x) {
  Type element = elementOf(x);
  if (typeBitOf(x) == types::I8)
    return graph.emitLike(name, {x, graph.operand(element, {256})});
  // The difference of neighbouring entries must fit in 16 bits.
  Value table = graph.operand(element, {513}, Domain::between(-16384, 16383));
  return graph.emit(name, {x, table}, graph.builder.getI32Type(),
                    graph.shapeOf(x));
}

//===----------------------------------------------------------------------===//
// Repair, mutation and shrinking
//===----------------------------------------------------------------------===//

static SmallVector<Attribute> roundingChoices(Operation *op) {
  auto rescaling = dyn_cast<RescaleOp>(op);
  if (!rescaling || !rescaling.getScale32())
    return {};
  return {RoundingModeAttr::get(op->getContext(), RoundingMode::SINGLE_ROUND),
          RoundingModeAttr::get(op->getContext(), RoundingMode::DOUBLE_ROUND)};
}

void addQuantizationOps(Registry &registry) {
  define(registry, "tosa.rescale",
         {Ints | I48 | Unsigned, AllSignless | Unsigned, true}, rescale);
  define(registry, "tosa.table", {I8 | I16, I8 | I16, true}, lookUp);
  registry.define<ApplyScaleOp>(applyScale);

  registry.add<Recipe>({
      {"tosa.rescale", 1.5, buildRescale, types::I8 | types::I16 | types::I32,
       Recipe::DynamicBatch | Recipe::Refinable},
      {"tosa.apply_scale", 0.4, buildApplyScale, types::I32, Recipe::KeepsType},
      {"tosa.table", 0.5, buildTable, types::I8 | types::I16, Recipe::Dynamic},
  });

  addProperties<ApplyScaleOp, RescaleOp, TableOp>(registry,
                                                  OpModel::FixedElementTypes);
  registry.model<TableOp>().is(OpModel::AnyRank).firstParameter = 1;
  OpModel &rescaling = registry.model<RescaleOp>();
  rescaling.firstParameter = 1;
  rescaling.fixedTypeOperands = {1, 2};
  registry.add(Setting{"rounding_mode", roundingChoices});
}

} // namespace passfuzz::dialects::tosa
