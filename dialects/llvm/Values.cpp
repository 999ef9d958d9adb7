//===- Values.cpp - The values and types of the LLVM dialect --------------===//

#include "dialects/llvm/Values.h"

#include "passfuzz/semantics/Bytes.h"
#include "passfuzz/semantics/Constants.h"

namespace passfuzz::dialects::llvmir {

using LLVM::LLVMArrayType;
using LLVM::LLVMStructType;

//===----------------------------------------------------------------------===//
// Types
//===----------------------------------------------------------------------===//

bool isObjectType(Type type) {
  if (auto vector = dyn_cast<VectorType>(type); vector && vector.getRank() == 1)
    type = vector.getElementType();
  if (auto integer = dyn_cast<IntegerType>(type))
    return integer.getWidth() > 64;
  return isa<LLVM::LLVMPointerType, LLVMStructType, LLVMArrayType>(type);
}

std::optional<ScalarType> scalarTypeOf(Type type) {
  if (isPointer(type))
    return ScalarType::integer(64);
  return type.isIntOrIndexOrFloat() ? ScalarType::of(type) : std::nullopt;
}

unsigned widthOf(Type type) {
  return type.isIntOrFloat() ? type.getIntOrFloatBitWidth() : 64;
}

int64_t countParts(Type type, int64_t vscale) {
  if (auto vector = dyn_cast<VectorType>(type))
    return vector.getNumElements() * (vector.isScalable() ? vscale : 1);
  if (auto array = dyn_cast<LLVMArrayType>(type))
    return std::min<uint64_t>(array.getNumElements(), INT64_MAX);
  return cast<LLVMStructType>(type).getBody().size();
}

Type typeOfPart(Type type, int64_t position) {
  if (auto vector = dyn_cast<VectorType>(type))
    return vector.getElementType();
  if (auto array = dyn_cast<LLVMArrayType>(type))
    return array.getElementType();
  return cast<LLVMStructType>(type).getBody()[position];
}

Layout Layout::of(Type type, int64_t vscale) {
  // No allocation is this large, and sums of such sizes do not overflow.
  constexpr int64_t huge = int64_t(1) << 48;
  if (auto array = dyn_cast<LLVMArrayType>(type)) {
    Layout element = of(array.getElementType(), vscale);
    int64_t size = std::min(
        elementCount({countParts(type, vscale), element.stride}), huge);
    return {size, size, element.alignment};
  }
  if (auto record = dyn_cast<LLVMStructType>(type)) {
    Layout layout{0, 0, 1};
    for (Type fieldType : record.getBody()) {
      Layout field = of(fieldType, vscale);
      int64_t alignment = record.isPacked() ? 1 : field.alignment;
      layout.offsets.push_back(llvm::alignTo(layout.span, alignment));
      layout.span = std::min(layout.offsets.back() + field.stride, huge);
      layout.alignment = std::max(layout.alignment, alignment);
    }
    layout.span = layout.stride = llvm::alignTo(layout.span, layout.alignment);
    return layout;
  }
  auto vector = dyn_cast<VectorType>(type);
  int64_t span = llvm::divideCeil(vector ? countParts(type, vscale) *
                                               widthOf(vector.getElementType())
                                         : widthOf(type),
                                  8);
  int64_t alignment = llvm::PowerOf2Ceil(std::max<int64_t>(span, 1));
  if (!vector || vector.isScalable())
    alignment = std::min<int64_t>(alignment, 16);
  return {span, int64_t(llvm::alignTo(span, alignment)), alignment};
}

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

bool isUndef(Interpreter &in, const Datum &datum) {
  return isPoison(datum) &&
         in.originOf(datum.scalar()).kind == Fault::Unwritten;
}

const Scalar *findPoison(const Datum &datum) {
  if (isPoison(datum))
    return &datum.scalar();
  if (datum.isTensor())
    for (const Scalar &lane : datum.tensor().elements)
      if (lane.isPoison())
        return &lane;
  if (const auto *aggregate = datum.object<Aggregate>())
    for (const Datum &part : aggregate->parts)
      if (const Scalar *poison = findPoison(part))
        return poison;
  return nullptr;
}

Integer toInteger(const Datum &datum, Type type) {
  if (const auto *wide = datum.object<Integer>())
    return *wide;
  const Scalar &scalar = datum.scalar();
  if (!scalar.isFloat())
    return {APInt(widthOf(type), scalar.asInt(), /*isSigned=*/true,
                  /*implicitTrunc=*/true),
            scalar.isOpen()};
  // All NaNs are one value here, so the bits of one are not known.
  return {APInt(widthOf(type), scalar.toBits(*ScalarType::of(type))),
          !scalar.isExact() || scalar.mayBeNaN()};
}

Datum toDatum(const Integer &integer) {
  if (integer.bits.getBitWidth() > 64)
    return Datum::of(integer);
  int64_t value = integer.bits.getSExtValue();
  return integer.isOpen ? Scalar::openInteger(value) : Scalar::integer(value);
}

FailureOr<uint64_t> concreteUnsigned(Interpreter &in, Operation *op,
                                     Value value) {
  const Datum &datum = in.get(value);
  if (!datum.isScalar())
    return in.unsupported(op, "a size or a position is wider than 64 bits");
  if (failed(in.concrete(op, datum.scalar())))
    return failure();
  return toInteger(datum, value.getType()).bits.getZExtValue();
}

Datum partOf(const Datum &datum, int64_t position) {
  if (datum.isTensor())
    return datum.tensor().elements[position];
  const auto *aggregate = datum.object<Aggregate>();
  return aggregate ? aggregate->parts[position] : datum;
}

FailureOr<Datum> assemble(Interpreter &in, Operation *op, Type type,
                          PartRule part) {
  // The verifiers of many intrinsics accept any result type.
  if (!isa<VectorType, LLVMArrayType, LLVMStructType>(type))
    return in.unsupported(op, "its result should have several parts");
  int64_t count = countParts(type, in.options().vscale);
  if (std::optional<ScalarType> lane = isa<VectorType>(type)
                                           ? scalarTypeOf(typeOfPart(type, 0))
                                           : std::nullopt) {
    FailureOr<Tensor> lanes = in.makeTensor(op, *lane, {count});
    for (int64_t position = 0; succeeded(lanes) && position < count;
         ++position) {
      FailureOr<Datum> value = part(position);
      if (failed(value))
        return failure();
      lanes->elements[position] = value->scalar();
    }
    return failed(lanes) ? FailureOr<Datum>() : Datum(std::move(*lanes));
  }
  // Small aggregates are made as often as scalars are, and go as quickly.
  constexpr int64_t small = 16;
  if (failed(count > small ? in.chargeElements(op, {count})
                           : in.charge(op, count)))
    return failure();
  Aggregate aggregate;
  aggregate.parts.reserve(count);
  for (int64_t position = 0; position < count; ++position) {
    FailureOr<Datum> value = part(position);
    if (failed(value))
      return failure();
    aggregate.parts.push_back(std::move(*value));
  }
  return Datum::of(std::move(aggregate));
}

FailureOr<Datum> fillLeaves(Interpreter &in, Operation *op, Type type,
                            function_ref<FailureOr<Datum>(Type)> leaf) {
  if (hasParts(type))
    return assemble(in, op, type, [&](int64_t position) {
      return fillLeaves(in, op, typeOfPart(type, position), leaf);
    });
  if (!isa<IntegerType>(type) && !scalarTypeOf(type))
    return in.unsupported(op,
                          formatv("the interpreter lacks the type {0}", type));
  return leaf(type);
}

LogicalResult give(Interpreter &in, Operation *op, FailureOr<Datum> result) {
  Value value = op->getResult(0);
  if (succeeded(result) && result->isScalar() &&
      isa<VectorType>(value.getType()))
    result = assemble(in, op, value.getType(),
                      [lane = *result](int64_t) { return lane; });
  return failed(result) ? failure() : in.set(value, std::move(*result));
}

FailureOr<Datum> mapLanes(Interpreter &in, Operation *op, Type type,
                          LaneRule rule) {
  Data operands = in.get(op->getOperands());
  if (!isa<VectorType>(type))
    return rule(operands);
  Data lanes(operands.size());
  return assemble(in, op, type, [&](int64_t position) {
    for (auto [lane, operand] : llvm::zip(lanes, operands))
      lane = partOf(operand, position);
    return rule(lanes);
  });
}

/// `integer` as a value of `type`, which has its width.
static Datum fromInteger(const Integer &integer, Type type) {
  if (!isa<FloatType>(type))
    return toDatum(integer);
  Scalar value =
      Scalar::fromBits(integer.bits.getZExtValue(), *ScalarType::of(type));
  return integer.isOpen ? value.opened() : value;
}

Data regroupBits(Interpreter &in, Operation *op, ArrayRef<Datum> lanes,
                 Type from, Type to, int64_t count) {
  int64_t fromWidth = widthOf(from), toWidth = widthOf(to);
  auto gather = [&](int64_t start) -> Datum {
    int64_t end = std::min<int64_t>(start + toWidth, lanes.size() * fromWidth);
    Integer whole{APInt(toWidth, 0)};
    const Datum *undef = nullptr;
    bool isAllUndef = true;
    for (int64_t bit = start, taken; bit < end; bit += taken) {
      taken = std::min(fromWidth - bit % fromWidth, end - bit);
      const Datum &lane = lanes[bit / fromWidth];
      if (isUndef(in, lane)) {
        undef = &lane;
        continue;
      }
      if (isPoison(lane))
        return lane;
      isAllUndef = false;
      Integer part = toInteger(lane, from);
      whole.bits.insertBits(part.bits.extractBits(taken, bit % fromWidth),
                            bit - start);
      whole.isOpen |= part.isOpen;
    }
    if (undef && isAllUndef)
      return *undef;
    if (undef) {
      if (Scalar mixed = partlyUnwritten(in, op, {}); mixed.isPoison())
        return mixed;
      whole.isOpen = true;
    }
    return fromInteger(whole, to);
  };
  Data values;
  for (int64_t position = 0; position < count; ++position)
    values.push_back(gather(position * toWidth));
  return values;
}

//===----------------------------------------------------------------------===//
// Constants
//===----------------------------------------------------------------------===//

/// A number of the builtin type `from` as a value of `type`. An `index` may
/// have become narrower, and a narrow float an integer.
static FailureOr<Datum> adapt(Interpreter &in, Operation *op,
                              const Datum &number, Type from, Type type) {
  if (from == type)
    return number;
  if (isa<IntegerType>(type) && from.isIntOrIndex()) {
    APInt bits = toInteger(number, from).bits;
    return toDatum(from.isInteger(1) || from.isUnsignedInteger()
                       ? bits.zextOrTrunc(widthOf(type))
                       : bits.sextOrTrunc(widthOf(type)));
  }
  if (isa<IntegerType>(type) && widthOf(type) == widthOf(from))
    return toDatum(toInteger(number, from));
  return in.unsupported(op, "its constant is not of its type");
}

static FailureOr<Data> numbersOf(Interpreter &in, Operation *op,
                                 ElementsAttr attribute) {
  Data numbers;
  if (auto dense = dyn_cast<DenseIntElementsAttr>(attribute);
      dense && widthOf(dense.getElementType()) > 64) {
    if (failed(in.chargeElements(op, {dense.getNumElements()})))
      return failure();
    for (const APInt &bits : dense)
      numbers.push_back(toDatum(bits));
    return numbers;
  }
  FailureOr<Datum> tensor = in.constant(op, attribute);
  if (failed(tensor))
    return failure();
  for (const Scalar &element : tensor->tensor().elements)
    if (element.isComplex())
      numbers.append({element.re(), element.im()});
    else
      numbers.push_back(element);
  return numbers;
}

FailureOr<Datum> valueOfAttribute(Interpreter &in, Operation *op,
                                  Attribute attribute, Type type) {
  if (auto integer = dyn_cast<IntegerAttr>(attribute);
      integer && isa<IntegerType>(type))
    return adapt(in, op, toDatum(integer.getValue()), integer.getType(), type);
  if (auto real = dyn_cast<FloatAttr>(attribute);
      real && ScalarType::of(real.getType()) && type.isIntOrFloat())
    return adapt(in, op, toScalar(real), real.getType(), type);
  if (auto parts = dyn_cast<ArrayAttr>(attribute);
      parts && hasParts(type) && countParts(type, 1) == int64_t(parts.size()))
    return assemble(in, op, type, [&](int64_t position) {
      return valueOfAttribute(in, op, parts[position],
                              typeOfPart(type, position));
    });

  FailureOr<Data> numbers = Data();
  Type from = IntegerType::get(type.getContext(), 8);
  if (auto text = dyn_cast<StringAttr>(attribute)) {
    for (char letter : text.getValue())
      numbers->push_back(Scalar::integer(static_cast<int8_t>(letter)));
  } else if (auto elements = dyn_cast<ElementsAttr>(attribute)) {
    from = elements.getElementType();
    if (auto complex = dyn_cast<ComplexType>(from))
      from = complex.getElementType();
    if (failed(numbers = numbersOf(in, op, elements)))
      return failure();
  }
  size_t next = 0;
  return fillLeaves(in, op, type, [&](Type leaf) -> FailureOr<Datum> {
    if (numbers->empty())
      return in.unsupported(op, "its constant cannot be read");
    // A splat need not have the shape of its type.
    return adapt(in, op, (*numbers)[next++ % numbers->size()], from, leaf);
  });
}

} // namespace passfuzz::dialects::llvmir
