//===- Opaque.cpp - Ops and calls that have no meaning --------------------===//

#include "passfuzz/semantics/Opaque.h"

#include "passfuzz/semantics/Floats.h"
#include "passfuzz/semantics/Layout.h"

#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/Support/xxhash.h"

namespace passfuzz {

bool isOpaque(Operation *op) {
  if (auto call = dyn_cast<func::CallOp>(op)) {
    auto callee = dyn_cast_if_present<FunctionOpInterface>(
        cast<CallOpInterface>(op).resolveCallable());
    return !callee || callee.isExternal();
  }
  return !op->isRegistered() || op->getName().getDialectNamespace() == "test";
}

std::string eventNameOf(Operation *op) {
  auto call = dyn_cast<func::CallOp>(op);
  return call ? ("@" + call.getCallee()).str()
              : op->getName().getStringRef().str();
}

static uint64_t mix(uint64_t key, uint64_t more) {
  uint64_t words[] = {key, more};
  return llvm::xxh3_64bits(
      ArrayRef(reinterpret_cast<const uint8_t *>(words), sizeof(words)));
}

/// A number that the seed narrows more or less, so that some seed suits a
/// program that takes it for a subscript, a size or a step.
static Scalar drawElement(ScalarType type, uint64_t seed, uint64_t key) {
  constexpr std::pair<int64_t, int64_t> ranges[] = {
      {1, 7}, {0, 1}, {-3, 12}, {1, 2}, {0, 0}, {-50, 50}, {0, 3}, {1, 1}};
  if (type.isFloat())
    return Scalar::real(floats::round(double(1 + key % 24) / 4, type));
  auto [low, high] =
      type.width == 1 ? ranges[1] : ranges[seed % std::size(ranges)];
  return Scalar::integer(type.wrap(low + int64_t(key % (high - low + 1))));
}

static FailureOr<Tensor> drawContents(Interpreter &in, Operation *op,
                                      ShapedType type, uint64_t key) {
  uint64_t seed = in.environment().seed;
  Dims shape =
      type.hasRank() ? Dims(type.getShape()) : Dims{ShapedType::kDynamic};
  if (auto vector = dyn_cast<VectorType>(type))
    shape = in.shapeOf(vector);
  constexpr int64_t sizes[] = {4, 8, 2, 16, 3, 1};
  llvm::replace(shape, ShapedType::kDynamic,
                sizes[seed / 8 % std::size(sizes)]);
  llvm::append_range(shape, laneShapeOf(type));
  FailureOr<Tensor> tensor = in.makeTensor(op, *laneTypeOf(type), shape);
  if (succeeded(tensor))
    for (auto [position, element] : llvm::enumerate(tensor->elements))
      element = drawElement(tensor->type, seed, mix(key, position));
  return tensor;
}

FailureOr<Tensor> drawOpaqueContents(Interpreter &in, Operation *op,
                                     StringRef name, ShapedType type) {
  return drawContents(in, op, type,
                      mix(in.environment().seed, llvm::xxh3_64bits(name)));
}

/// Values of such a type can only go from one opaque op to another.
static bool isToken(Type type) { return isa<OpaqueType, NoneType>(type); }

static ScalarType elementTypeOf(Type type) {
  return isToken(type) ? ScalarType::integer(64) : *laneTypeOf(type);
}

static FailureOr<Tensor> valueOf(Interpreter &in, Operation *op,
                                 Value operand) {
  const Datum &datum = in.get(operand);
  if (datum.isScalar())
    return Tensor{elementTypeOf(operand.getType()), {}, {datum.scalar()}};
  if (datum.isTensor()) {
    if (failed(in.chargeElements(op, datum.tensor().shape)))
      return failure();
    return datum.tensor();
  }
  // Nothing says which elements it reads, so it races with no other thread.
  const MemRef &view = datum.memRef();
  if (!in.memory().isShared())
    return in.memory().read(op, view);
  FailureOr<Tensor> unknown = in.makeTensor(op, view.type, view.shape);
  if (succeeded(unknown))
    llvm::fill(unknown->elements, Scalar::fromBits(0, view.type).opened());
  return unknown;
}

static FailureOr<Datum> drawResult(Interpreter &in, Operation *op, Type type,
                                   uint64_t key, bool isKnown) {
  auto shaped = dyn_cast<ShapedType>(type);
  if (!shaped) {
    Scalar value = isToken(type) ? Scalar::integer(key)
                                 : drawElement(elementTypeOf(type),
                                               in.environment().seed, key);
    return Datum(isKnown ? value : value.opened());
  }
  FailureOr<Tensor> contents = drawContents(in, op, shaped, key);
  if (failed(contents))
    return failure();
  if (!isKnown)
    for (Scalar &element : contents->elements)
      element = element.opened();
  if (!isa<BaseMemRefType>(type))
    return Datum(std::move(*contents));
  // The program may free it, and need not.
  auto ranked = dyn_cast<MemRefType>(type);
  FailureOr<MemRef> view =
      ranked
          ? in.memory().allocate(op, ranked, contents->shape, Storage::Argument)
          : in.memory().allocate(op, *contents, Storage::Argument);
  if (failed(view) || failed(in.memory().write(op, *view, *contents)))
    return failure();
  return Datum(std::move(*view));
}

/// Whether nothing after `op` needs to know where it sends control.
static bool fallsThrough(Operation *op) {
  auto function = dyn_cast<FunctionOpInterface>(op->getParentOp());
  return op->getNumSuccessors() == 0 &&
         (op->getNextNode() || (function && function.getNumResults() == 0));
}

LogicalResult runOpaque(Interpreter &in, Operation *op, const Twine &why) {
  if (!in.environment().runsOpaqueOps || !fallsThrough(op) ||
      !(isa<func::CallOp>(op) || isOpaque(op)))
    return in.unsupported(op, why);
  for (Type type :
       llvm::concat<Type>(op->getOperandTypes(), op->getResultTypes()))
    if (!isToken(type) && !(laneTypeOf(type) && (isa<ShapedType>(type) ||
                                                 type.isIntOrIndexOrFloat())))
      return in.unsupported(
          op, formatv("it is opaque, and has a value of type {0}", type));
  // An event is kept, and takes as much room as this many elements do.
  if (failed(in.chargeElements(op, {64})))
    return failure();
  in.tolerate("opaque-op");

  Event event{op, eventNameOf(op), {}, in.memory().isShared()};
  uint64_t key = mix(in.environment().seed, llvm::xxh3_64bits(event.name));
  bool hasEffects = !isMemoryEffectFree(op), isKnown = true;
  for (Value operand : op->getOperands()) {
    FailureOr<Tensor> value = valueOf(in, op, operand);
    if (failed(value))
      return failure();
    // An event shows its other operands, and a buffer is often half written.
    if (!hasEffects || in.get(operand).isScalar())
      for (const Scalar &element : value->elements) {
        isKnown &= element.isExact();
        key = mix(key, element.isFloat() && element.isNaN()
                           ? 0
                           : element.toBits(value->type));
      }
    event.values.push_back(std::move(*value));
  }
  if (hasEffects)
    in.noteEvent(std::move(event));
  for (OpResult result : op->getResults()) {
    FailureOr<Datum> value = drawResult(
        in, op, result.getType(), mix(key, result.getResultNumber()), isKnown);
    if (failed(value))
      return failure();
    (void)in.set(Value(result), std::move(*value));
  }
  return success();
}

} // namespace passfuzz
