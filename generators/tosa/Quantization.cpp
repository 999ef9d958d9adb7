//===- Quantization.cpp - Rescaling and tables ----------------------------===//

#include "generators/tosa/Ops.h"
#include "passfuzz/semantics/Constants.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"

namespace passfuzz::tosagen {

Scalar drawZeroPoint(Graph &graph, Value x) {
  if (typeOf(x) != I8)
    return number(elementOf(x), 0);
  // Padding with the zero point can be merged into the op that reads it.
  DenseElementsAttr filler;
  if (auto padded = x.getDefiningOp<tosa::PadOp>();
      padded && matchPattern(padded.getPadConst(), m_Constant(&filler)) &&
      graph.random.chance(0.6))
    return toScalar(filler.getSplatValue<Attribute>());
  return graph.random.chance(0.65) ? graph.drawElement(elementOf(x))
                                   : Scalar::integer(0);
}

static NamedAttribute drawRounding(Graph &graph, bool mayDouble) {
  using tosa::RoundingMode;
  RoundingMode mode = mayDouble && graph.random.chance(0.5)
                          ? RoundingMode::DOUBLE_ROUND
                          : RoundingMode::SINGLE_ROUND;
  if (graph.allowsUnlowered())
    mode = RoundingMode::INEXACT_ROUND;
  return {"rounding_mode",
          tosa::RoundingModeAttr::get(graph.builder.getContext(), mode)};
}

/// A multiplier of `width` bits and a shift, which together scale `x` by a
/// factor that mostly leaves it in range.
static std::pair<Value, Value> drawScale(Graph &graph, Value x, unsigned width,
                                         ArrayRef<int64_t> shape) {
  int64_t greatest = llvm::maxIntN(width);
  Domain multipliers = Domain::between(greatest / 4 + 1, greatest);
  Domain shifts = Domain::between(width - 3, width + 4);
  if (graph.random.chance(0.15)) {
    // Powers of two make ties, where the rounding modes differ.
    multipliers = Domain::between(greatest / 2 + 1, greatest / 2 + 1);
  } else if (graph.random.chance(0.15)) {
    multipliers = Domain::between(0, 64);
    shifts = Domain::between(typeOf(x) == I8 ? 2 : 7, 12);
  } else if (!(typeOf(x) & (I8 | I16)) && graph.random.chance(0.3)) {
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

static Value buildRescale(Graph &graph, StringRef name, Value x) {
  Type input = elementOf(x), output = graph.drawType(I8 | I16 | I32);
  bool scale32 = !input.isInteger(48) && graph.random.chance(0.7);
  bool perChannel = rankOf(x) > 0 && graph.random.chance(0.35);
  // At most one side is unsigned, and then both are narrow.
  bool hasUnsigned = (typeOf(x) & (I8 | I16)) && !output.isInteger(32) &&
                     graph.random.chance(0.45);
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

Value leaveAccumulator(Graph &graph, Value x) {
  if (!elementOf(x).isInteger(48))
    return x;
  return graph.random.chance(0.5)
             ? buildRescale(graph, "tosa.rescale", x)
             : convert(graph, x, graph.builder.getI64Type());
}

static Value buildApplyScale(Graph &graph, StringRef name, Value x) {
  auto [multiplier, shift] = drawScale(graph, x, 32, graph.shapeOf(x));
  return graph.emitLike(name, {x, multiplier, shift},
                        drawRounding(graph, /*mayDouble=*/true));
}

static Value buildTable(Graph &graph, StringRef name, Value x) {
  Type element = elementOf(x);
  if (typeOf(x) == I8)
    return graph.emitLike(name, {x, graph.operand(element, {256})});
  // The difference of neighbouring entries must fit in 16 bits.
  Value table = graph.operand(element, {513}, Domain::between(-16384, 16383));
  return graph.emit(name, {x, table}, graph.builder.getI32Type(),
                    graph.shapeOf(x));
}

ArrayRef<Recipe> quantizationRecipes() {
  static constexpr Recipe recipes[] = {
      {"tosa.rescale", 1.5, buildRescale, I8 | I16 | I32,
       Recipe::DynamicBatch | Recipe::Refinable},
      {"tosa.apply_scale", 0.4, buildApplyScale, I32, Recipe::KeepsType},
      {"tosa.table", 0.5, buildTable, I8 | I16, Recipe::Dynamic},
  };
  return recipes;
}

} // namespace passfuzz::tosagen
