//===- Dialect.cpp - Uniformly quantized values ---------------------------===//

#include "dialects/affine/generator/LoopWriter.h"
#include "dialects/common/Shapes.h"
#include "passfuzz/Catalogue.h"
#include "passfuzz/Editing.h"
#include "passfuzz/LoweringStep.h"
#include "passfuzz/OpModel.h"
#include "passfuzz/OracleHints.h"
#include "passfuzz/semantics/Floats.h"

#include "mlir/Dialect/Quant/IR/Quant.h"
#include "mlir/Dialect/Quant/IR/QuantTypes.h"

namespace passfuzz::dialects::quant {

using namespace common;
using namespace mlir::quant;

//===----------------------------------------------------------------------===//
// Meanings
//===----------------------------------------------------------------------===//

/// A quantized value is held as its stored integer.
static std::optional<ScalarType> storageOf(Type type) {
  if (!isa<UniformQuantizedType, UniformQuantizedPerAxisType>(type))
    return std::nullopt;
  return ScalarType::of(cast<QuantizedType>(type).getStorageType());
}

static std::pair<int64_t, int64_t> rangeOf(Type type) {
  auto quantized = cast<QuantizedType>(type);
  return {quantized.getStorageTypeMin(), quantized.getStorageTypeMax()};
}

namespace {
/// How one element is quantized.
struct Scheme {
  QuantizedType type;
  ScalarType stored, expressed;
  Scalar scale, zeroPoint;

  /// The ops leave the rounding of each step to their lowering.
  Scalar roundEitherWay(const Scalar &x) const {
    Scalar nearest = floats::round(x, expressed);
    if (x.isExact() && nearest.overlaps(x))
      return nearest;
    return floats::widen(
        nearest, [&](double end) { return floats::ulp(end, expressed); });
  }
};
} // namespace

static Scalar dequantize(const Scheme &s, const Scalar &stored) {
  double number = s.type.isSigned()
                      ? double(stored.asInt())
                      : double(s.stored.asUnsigned(stored.asInt()));
  Scalar shifted = s.roundEitherWay(
      floats::sub(s.roundEitherWay(Scalar::real(number)), s.zeroPoint));
  Scalar result = s.roundEitherWay(floats::mul(shifted, s.scale));
  return stored.isOpen() ? result.opened() : result;
}

/// The id of the `LossyLowering` that converts a value before it clamps it.
constexpr StringLiteral beyondStorage = "qcast-beyond-storage";

/// Open unless the integers on both sides clamp to one value.
static FailureOr<Scalar> quantize(Interpreter &in, Operation *op,
                                  const Scheme &s, const Scalar &x) {
  Scalar scaled = s.roundEitherWay(
      floats::add(s.roundEitherWay(floats::div(x, s.scale)), s.zeroPoint));
  double low = std::floor(scaled.low()), high = std::ceil(scaled.high());
  bool isSigned = s.type.isSigned();
  if (scaled.mayBeNaN())
    return in.poison(op, "a NaN is quantized");
  if (low < double(isSigned ? s.stored.least() : 0) ||
      high > double(isSigned ? s.stored.greatest() : s.stored.asUnsigned(-1)))
    in.tolerate(beyondStorage);
  auto clamp = [&](double value) {
    return Scalar::integer(s.stored.wrap(std::clamp<int64_t>(
        int64_t(std::clamp(value, -0x1p62, 0x1p62)), s.type.getStorageTypeMin(),
        s.type.getStorageTypeMax())));
  };
  return join(clamp(std::trunc(scaled.asFloat())),
              join(clamp(low), clamp(high)));
}

/// The dialect folds a cast of its inverse to the first value, although the
/// round trip rounds and clamps. Null unless `op` is such a cast.
static Value beforeRoundTrip(Operation *op) {
  Operation *inverse = op->getOperand(0).getDefiningOp();
  return isa_and_present<QuantizeCastOp, DequantizeCastOp>(inverse) &&
                 inverse->getOperand(0).getType() == op->getResult(0).getType()
             ? inverse->getOperand(0)
             : nullptr;
}

/// Sets the result of `op` from each element of its operand.
static LogicalResult
convert(Interpreter &in, Operation *op, QuantizedType type,
        function_ref<FailureOr<Scalar>(const Scheme &, const Scalar &)> rule) {
  std::optional<ScalarType> expressed = ScalarType::of(type.getExpressedType());
  if (!expressed)
    return in.unsupported(op, "the interpreter lacks its expressed type");
  Datum input = in.get(op->getOperand(0));
  auto perAxis = dyn_cast<UniformQuantizedPerAxisType>(type);
  size_t axis = perAxis ? perAxis.getQuantizedDimension() : 0;
  if (perAxis && (axis >= shapeOf(input).size() ||
                  shapeOf(input)[axis] != int64_t(perAxis.getScales().size())))
    return in.undefined(op, "its axis has not one element for each scale");

  Value original = beforeRoundTrip(op);
  auto element = [&](Index index) -> FailureOr<Scalar> {
    auto elementOf = [&](const Datum &datum) {
      return datum.isScalar() ? datum.scalar() : datum.tensor().at(index);
    };
    Scalar x = elementOf(input);
    if (x.isPoison())
      return x;
    auto uniform = dyn_cast<UniformQuantizedType>(type);
    Scheme s{type, *storageOf(type), *expressed};
    s.scale = s.roundEitherWay(Scalar::real(
        uniform ? uniform.getScale() : perAxis.getScales()[index[axis]]));
    s.zeroPoint = s.roundEitherWay(
        Scalar::real(uniform ? uniform.getZeroPoint()
                             : perAxis.getZeroPoints()[index[axis]]));
    FailureOr<Scalar> result = rule(s, x);
    if (!original || failed(result) || result->isPoison())
      return result;
    in.tolerate("quant-round-trip");
    return join(*result, elementOf(in.get(original)));
  };
  return input.isScalar()
             ? setResult(in, op, element({}))
             : setResult(in, op, tabulate(in, op, shapeOf(input), element));
}

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

constexpr Feature quantized("quant.expression");

/// Scales are mostly powers of two, which keep results exact.
static QuantizedType drawType(ProgramWriter &w, IntegerType storage,
                              Type expressed, ArrayRef<int64_t> shape) {
  bool isSigned = w.random.chance(0.7);
  int64_t least =
      QuantizedType::getDefaultMinimumForInteger(isSigned, storage.getWidth());
  int64_t greatest =
      QuantizedType::getDefaultMaximumForInteger(isSigned, storage.getWidth());
  if (w.random.chance(0.4)) {
    least = w.random.between(isSigned ? -20 : 0, 2);
    greatest = w.random.pick<int64_t>({5, 20, 100, greatest});
  }
  size_t axis = w.random.below(shape.size() + 1);
  SmallVector<double> scales;
  SmallVector<int64_t> zeroPoints;
  for (int64_t n = axis < shape.size() ? shape[axis] : 1; n > 0; --n) {
    scales.push_back(w.random.pick({1.0, 1.0, 0.5, 0.25, 2.0, 0.1}));
    zeroPoints.push_back(
        w.random.pick<int64_t>({0, 0, 1, 3, isSigned ? -5 : 130}));
  }
  unsigned flags = isSigned ? QuantizationFlags::Signed : 0;
  if (axis == shape.size())
    return UniformQuantizedType::get(flags, storage, expressed, scales[0],
                                     zeroPoints[0], least, greatest);
  return UniformQuantizedPerAxisType::get(flags, storage, expressed, scales,
                                          zeroPoints, axis, least, greatest);
}

/// Floats of `type` from stored integers, at times by way of a second scheme.
static Value writeDequantized(ProgramWriter &w, Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (isa<VectorType>(type) || !getElementTypeOrSelf(type).isF32())
    return {};
  auto like = [&](Type element) {
    return tensor ? tensor.clone(element) : element;
  };
  auto drawScheme = [&](unsigned width) {
    return like(drawType(w, w.opBuilder().getIntegerType(width),
                         w.opBuilder().getF32Type(),
                         tensor ? tensor.getShape() : ArrayRef<int64_t>()));
  };
  Value stored = w.valueOf(like(w.opBuilder().getI8Type()));
  Value value = w.create<DequantizeCastOp>(
      type, w.create<StorageCastOp>(drawScheme(8), stored));
  if (w.random.chance(0.5))
    return value;
  return w.create<DequantizeCastOp>(
      type, w.create<QuantizeCastOp>(drawScheme(16), value));
}

static bool undoesCast(Operation *op) {
  return isa<StorageCastOp>(op) &&
         op->getOperand(0).getDefiningOp<StorageCastOp>();
}

static Value writeConstant(OpBuilder &builder, Type type,
                           const Tensor &stored) {
  if (!storageOf(getElementTypeOrSelf(type)) || isa<BaseMemRefType>(type))
    return nullptr;
  Type plain = builder.getIntegerType(stored.type.width);
  if (auto shaped = dyn_cast<ShapedType>(type))
    plain = shaped.clone(plain);
  return StorageCastOp::create(builder, builder.getUnknownLoc(), type,
                               edit::makeConstant(builder, plain, stored));
}

void registerDialect(Registry &registry) {
  registry.add(LoadedDialect{"quant"});
  registry.add(TypeModel{storageOf, rangeOf});
  registry.add(ConstantWriter{writeConstant});
  registry.define("quant.scast", forwardOperands);
  registry.define<DequantizeCastOp>([](Interpreter &in, DequantizeCastOp op) {
    return convert(in, op, op.getQuantizedType(), dequantize);
  });
  registry.define<QuantizeCastOp>([](Interpreter &in, QuantizeCastOp op) {
    return convert(in, op, op.getQuantizedType(),
                   [&](const Scheme &s, const Scalar &x) {
                     return quantize(in, op, s, x);
                   });
  });

  registry.add<Recipe>({
      {quantized, 0.15, writeDequantized, types::F32},
      {quantized, 0.05,
       [](loops::LoopWriter &w) {
         w.scalars.offer(writeDequantized(w, w.builder.getF32Type()));
       }},
  });
  registry.add(WrittenOps::by<ProgramWriter>(
      {"quant.dcast", "quant.qcast", "quant.scast"}));

  registry.add(LossyLowering{
      beyondStorage, [](Operation *op) { return isa<QuantizeCastOp>(op); }});
  registry.add(Dispute{"beyond storage: the documented steps convert a value "
                       "to the storage type before they clamp it",
                       [](const DisputedFinding &finding) {
                         return finding.isWrongCode &&
                                finding.pass == "lower-quant-ops" &&
                                finding.hasOp(llvm::IsaPred<QuantizeCastOp>);
                       }});

  // The second pass folds the storage casts that the first leaves.
  auto isNeeded = [](const Contents &c) { return c.has({"quant"}); };
  registry.add<LoweringStep>({
      {Level::Graphs, "lower-quant-ops", "", Anchor::Functions, isNeeded},
      {Level::Graphs, "strip-func-quant-types", "", Anchor::Module, isNeeded},
      {Level::Graphs, "cse", "", Anchor::Module, isNeeded},
      // Only a fold removes the casts that a quantized signature leaves.
      {Level::Graphs, "canonicalize",
       "enable-patterns=none region-simplify=disabled", Anchor::Module,
       [](const Contents &c) {
         return c.has({"quant.scast"}) && anyOp(c.module, undoesCast);
       }},
  });
  registry.add(PassEntry{
      .name = "lower-quant-ops",
      .workloads = {{"affine", {quantized}}, {"linalg", {quantized}}}});
}

} // namespace passfuzz::dialects::quant
