//===- Conversion.cpp - Casts between element types -----------------------===//

#include "dialects/tosa/Edits.h"
#include "dialects/tosa/Families.h"
#include "dialects/tosa/Integers.h"
#include "dialects/tosa/Ops.h"
#include "dialects/tosa/Precision.h"

namespace passfuzz::dialects::tosa {

//===----------------------------------------------------------------------===//
// Meanings
//===----------------------------------------------------------------------===//

namespace {

/// An integer type and how its bits are read.
struct IntegerKind {
  ScalarType type;
  bool isUnsigned;

  explicit IntegerKind(Value value)
      : type(*ScalarType::of(value.getType())),
        isUnsigned(specTypeOf(value) & (Bool | Unsigned)) {}

  Wide valueOf(int64_t bits) const {
    return isUnsigned ? Wide(type.asUnsigned(bits)) : bits;
  }
  Wide least() const { return isUnsigned ? 0 : type.least(); }
  Wide greatest() const { return valueOf(isUnsigned ? -1 : type.greatest()); }
};

} // namespace

/// Converting through f32 rounds twice, which a wider intermediate may.
static Scalar orThroughF32(const Scalar &x, ScalarType to) {
  return to.width < 32 ? join(x, floats::round(x, {ScalarType::F32, 32})) : x;
}

static Scalar integerToFloat(const Scalar &x, IntegerKind from, ScalarType to) {
  Wide value = from.valueOf(x.asInt());
  Scalar exact = Scalar::real(double(value));
  if (Wide(double(value)) != value) {
    // Going through double would round twice.
    APFloat rounded(to.semantics());
    rounded.convertFromAPInt(APInt(64, uint64_t(value)), !from.isUnsigned,
                             APFloat::rmNearestTiesToEven);
    exact = join(Scalar::real(rounded.convertToDouble()), exact);
  }
  if (x.isOpen())
    exact = Scalar::range(exact.asFloat(), double(from.least()),
                          double(from.greatest()), false);
  return settle(orThroughF32(exact, to), to);
}

static Scalar floatToFloat(const Scalar &x, ScalarType from, ScalarType to) {
  if (to == from || to.width > from.width)
    return settle(x, to);
  Scalar truncated = floats::monotone(x, [&](double value) {
    if (value == 0 || std::isinf(value))
      return value;
    return value - std::fmod(value, floats::ulp(value, to));
  });
  return settle(join(orThroughF32(x, to), truncated), to);
}

static FailureOr<Scalar> floatToInteger(const Step &step, const Scalar &x,
                                        IntegerKind to) {
  if (x.isNaN())
    return step.undefined("NaN is cast to an integer");
  if (x.mayBeNaN())
    return step.in.undecided(step.op, "open-conversion",
                             "a value that may be NaN is cast to an integer");
  auto convert = [&](double value) {
    Wide rounded = Wide(std::nearbyint(std::clamp(value, -0x1p100, 0x1p100)));
    return to.type.wrap(std::clamp(rounded, to.least(), to.greatest()));
  };
  return makeInteger(convert(x.asFloat()),
                     convert(x.low()) != convert(x.high()));
}

static bool isListed(SpecTypes from, SpecTypes to) {
  if (from == to)
    return false;
  if (from == Bool || to == Bool)
    return (from | to) & Ints;
  return (from | to) != (F16 | BF16) && (to & (Ints | Floats));
}

static LogicalResult castElements(const Step &step) {
  Value input = step.op->getOperand(0), output = step.op->getResult(0);
  if (!isListed(specTypeOf(input), specTypeOf(output)))
    step.in.noteOutsideSpec();
  ScalarType from = step.operand(0).type, to = step.resultType();
  IntegerKind source(input), target(output);
  bool toBool = to == ScalarType::integer(1);
  return step.map(1, [&](const Scalar *element) -> FailureOr<Scalar> {
    if (!from.isFloat()) {
      if (to.isFloat())
        return integerToFloat(*element, source, to);
      Wide value = source.valueOf(element->asInt());
      return makeInteger(to.wrap(toBool ? value != 0 : value),
                         element->isOpen());
    }
    Scalar x = flushed(*element, from);
    if (toBool)
      return floats::compare(
          x, Scalar::real(0),
          {.less = true, .greater = true, .unordered = true});
    if (to.isFloat())
      return floatToFloat(x, from, to);
    return floatToInteger(step, x, target);
  });
}

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

Value convert(GraphWriter &graph, Value x, Type element) {
  // No cast between the two 16-bit floats exists.
  if ((elementOf(x).isF16() && element.isBF16()) ||
      (elementOf(x).isBF16() && element.isF16()))
    x = convert(graph, x, graph.builder.getF32Type());
  return graph.emit("tosa.cast", x, element, graph.shapeOf(x));
}

static Value buildCast(GraphWriter &graph, StringRef name, Value x) {
  if (graph.policy.wants("attribute.no-op", 0.05))
    return convert(graph, x, elementOf(x));
  // Casts to i1 are a case of their own in every folder and lowering.
  if (graph.random.chance(0.1))
    return convert(graph, x, graph.builder.getI1Type());
  return convert(graph, x, graph.drawType(types::Any & ~typeBitOf(x)));
}

/// Unsigned tensors are outside the specification, but frontends write them,
/// and MLIR has rules of its own for casting and clamping them.
static Value buildUnsigned(GraphWriter &graph, StringRef name, Value x) {
  unsigned width = graph.random.pick({8, 8, 16, 32});
  Type element = graph.builder.getIntegerType(width, /*isSigned=*/false);
  Value value = convert(graph, x, element);
  for (int clamps = graph.random.between(0, 2); clamps > 0; --clamps) {
    int64_t high = graph.random.chance(0.3) ? llvm::maxUIntN(width)
                                            : graph.random.between(1, 255);
    int64_t low = graph.random.between(0, std::min<int64_t>(high, 20));
    value = graph.emitLike("tosa.clamp", value,
                           {{"min_val", IntegerAttr::get(element, low)},
                            {"max_val", IntegerAttr::get(element, high)}});
  }
  return convert(graph, value,
                 graph.drawType(types::I32 | types::I64 | types::F32));
}

void addConversionOps(Registry &registry) {
  define(registry, "tosa.cast", {Bool | Ints | Floats, AllTypes, true},
         castElements);

  registry.add<Recipe>({
      {"tosa.cast", 3.5, buildCast, types::Any, Recipe::Elementwise},
      {"chain.unsigned", 0.4, buildUnsigned, types::Integers},
  });

  registry.model<CastOp>().is(OpModel::AnyRank);
}

} // namespace passfuzz::dialects::tosa
