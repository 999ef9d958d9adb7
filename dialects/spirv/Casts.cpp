//===- Casts.cpp - How SPIR-V holds values of other types -----------------===//

// An index is an integer of 32 bits. A narrow integer that the target lacks is
// sign-extended to 32 bits, as the conversions' constants and loads are. A
// memref is a pointer to an array, which packs narrow elements into words.

#include "dialects/common/Casts.h"
#include "dialects/common/Shapes.h"
#include "dialects/common/TextWriter.h"
#include "dialects/spirv/Families.h"
#include "passfuzz/semantics/CallingConvention.h"

#include "mlir/Dialect/SPIRV/IR/SPIRVTypes.h"

namespace passfuzz::dialects::spirv {

using namespace common;
using mlir::spirv::CompositeType;
using mlir::spirv::PointerType;

static int64_t lanesOf(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return !vector ? 1
         : vector.getRank() > 1 || vector.isScalable()
             ? 0
             : vector.getNumElements();
}

/// Whether scalars or vectors of the type `held` hold those of the type `own`.
static bool holdsNumbers(Type held, Type own) {
  if (isa<TensorType, BaseMemRefType>(held) ||
      isa<TensorType, BaseMemRefType>(own) || lanesOf(own) == 0 ||
      lanesOf(held) != lanesOf(own))
    return false;
  held = getElementTypeOrSelf(held);
  own = getElementTypeOrSelf(own);
  if (!ScalarType::of(own) || !held.isIntOrFloat())
    return false;
  return held == own ||
         (own.isIndex()
              ? held.isInteger(32) || held.isInteger(64)
              : held.isInteger(32) && own.isInteger() && !own.isInteger(1) &&
                    own.getIntOrFloatBitWidth() < 32);
}

/// The scalar type that `pointer` leads to, if it may hold the elements of
/// `memRef`.
static Type wordOf(Type pointer, Type memRef) {
  if (!isa<PointerType>(pointer) || !isa<MemRefType>(memRef) ||
      holdsVectors(memRef))
    return nullptr;
  Type word = cast<PointerType>(pointer).getPointeeType(),
       element = getElementTypeOrSelf(memRef);
  while (isa<CompositeType>(word))
    word = cast<CompositeType>(word).getElementType(0);
  return holdsNumbers(word, element) ||
                 (element.isInteger(1) && word.isInteger())
             ? word
             : nullptr;
}

/// `bool-num-bits` can only be 8.
static unsigned packedBitsOf(Type word, Type element) {
  return word == element || element.isIndex()
             ? 0
             : std::max(element.getIntOrFloatBitWidth(),
                        element.isInteger(1) ? 8U : 0U);
}

static Datum convertNumbers(const Datum &datum, Type to) {
  ScalarType type = *ScalarType::of(to);
  Tensor lanes{type, {}, elementsOf(datum).vec()};
  for (Scalar &lane : lanes.elements)
    if (!type.isFloat() && !lane.isPoison())
      lane = lane.isOpen() ? Scalar::openInteger(type.wrap(lane.asInt()))
                           : Scalar::integer(type.wrap(lane.asInt()));
  auto vector = dyn_cast<VectorType>(to);
  if (!vector)
    return lanes.elements.front();
  lanes.shape.assign(vector.getShape());
  return lanes;
}

static bool holds(Type held, Type own) {
  return holdsNumbers(held, own) || wordOf(held, own);
}

/// Casts between integers mean other things after other conversions.
static bool isOwnCast(Operation *op) {
  if (op->getNumOperands() != 1 || op->getNumResults() != 1)
    return false;
  Type from = op->getOperand(0).getType(), to = op->getResult(0).getType();
  return (holds(from, to) || holds(to, from)) &&
         usesDialect(op->getParentOfType<ModuleOp>(), "spirv");
}

static std::optional<FailureOr<Datum>>
convert(Interpreter &, Operation *, const Datum &datum, Type from, Type to) {
  if (holdsNumbers(to, from) || holdsNumbers(from, to))
    return convertNumbers(datum, to);

  // The pointer leads to the start of the buffer; accesses add the offset.
  if (Type word = wordOf(to, from)) {
    const MemRef &view = datum.memRef();
    Dims strides;
    int64_t offset = 0;
    if (view.byteShift != 0 || view.type != view.buffer->type ||
        view.buffer->bytes ||
        failed(cast<MemRefType>(from).getStridesAndOffset(strides, offset)) ||
        offset != view.offset)
      return std::nullopt;
    return Datum::of(
        Pointer{.cells = {view.buffer,
                          view.type,
                          0,
                          {int64_t(view.buffer->cells.size())},
                          {1}},
                .packedBits = packedBitsOf(word, getElementTypeOrSelf(from))});
  }
  const auto *pointer = datum.object<Pointer>();
  auto type = dyn_cast<MemRefType>(to);
  if (!pointer || !wordOf(from, to) || !type.hasStaticShape() ||
      !type.getLayout().isIdentity() || pointer->offset != 0 ||
      pointer->cells.type != ScalarType::of(to))
    return std::nullopt;
  return Datum(MemRef{pointer->cells.buffer, pointer->cells.type, 0,
                      Dims(type.getShape()), rowMajorStrides(type.getShape())});
}

void addCasts(Registry &registry) {
  registry.add(CastModel{isOwnCast, [](Interpreter &in, Operation *op) {
                           return runCast(in, op, convert);
                         }});
  registry.add(CallingConvention{
      [](FunctionOpInterface function) {
        return function->getName().getStringRef() == "spirv.func"
                   ? cast<FunctionType>(function.getFunctionType())
                   : FunctionType();
      },
      [](FunctionOpInterface function, FunctionType before) {
        return llvm::equal(function.getArgumentTypes(), before.getInputs(),
                           holds) &&
                       llvm::equal(function.getResultTypes(),
                                   before.getResults(), holds)
                   ? before
                   : FunctionType();
      },
      [](Interpreter &in, EntryPoint entry, ArrayRef<Datum> arguments) {
        return callThroughCasts(in, entry, arguments, convert);
      },
      [](OpBuilder &, EntryPoint, ValueRange) {
        return FailureOr<SmallVector<Value>>();
      }});
}

} // namespace passfuzz::dialects::spirv
