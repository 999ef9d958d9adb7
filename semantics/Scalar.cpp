//===- Scalar.cpp - One element and the values it may take ----------------===//

#include "passfuzz/semantics/Scalar.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/TypeUtilities.h"

#include <charconv>

namespace passfuzz {

std::optional<ScalarType> ScalarType::of(Type type) {
  if (auto vector = dyn_cast<VectorType>(type); vector && vector.isScalable())
    return std::nullopt;
  if (auto tensor = dyn_cast<RankedTensorType>(type);
      tensor && tensor.getEncoding())
    return std::nullopt;
  type = getElementTypeOrSelf(type);
  if (auto integerType = dyn_cast<IntegerType>(type)) {
    unsigned width = integerType.getWidth();
    return width >= 1 && width <= 64 ? std::optional(integer(width))
                                     : std::nullopt;
  }
  if (isa<IndexType, tosa::shapeType>(type))
    return integer(64);
  if (isa<Float32Type>(type))
    return ScalarType{F32, 32};
  if (isa<Float64Type>(type))
    return ScalarType{F64, 64};
  if (isa<Float16Type>(type))
    return ScalarType{F16, 16};
  if (isa<BFloat16Type>(type))
    return ScalarType{BF16, 16};
  return std::nullopt;
}

const llvm::fltSemantics &ScalarType::semantics() const {
  switch (kind) {
  case F16:
    return APFloat::IEEEhalf();
  case BF16:
    return APFloat::BFloat();
  case F32:
    return APFloat::IEEEsingle();
  default:
    return APFloat::IEEEdouble();
  }
}

int ScalarType::fractionBits() const {
  return kind == F16 ? 10 : kind == BF16 ? 7 : kind == F32 ? 23 : 52;
}

double ScalarType::leastNormal() const {
  return kind == F16 ? 0x1p-14 : kind == F64 ? 0x1p-1022 : 0x1p-126;
}

double ScalarType::greatestFinite() const {
  return kind == F16    ? 0x1.ffcp15
         : kind == BF16 ? 0x1.fep127
         : kind == F32  ? 0x1.fffffep127
                        : 0x1.fffffffffffffp1023;
}

Scalar Scalar::opened() const {
  if (isPoison())
    return *this;
  return isFloat() ? openReal(asFloat()) : openInteger(asInt());
}

Scalar Scalar::fromBits(uint64_t bits, ScalarType type) {
  if (!type.isFloat())
    return integer(type.wrap(bits));
  if (type.kind == ScalarType::F32)
    return real(std::bit_cast<float>(uint32_t(bits)));
  return real(
      APFloat(type.semantics(), APInt(type.width, type.asUnsigned(bits)))
          .convertToDouble());
}

uint64_t Scalar::toBits(ScalarType type) const {
  if (!type.isFloat())
    return type.asUnsigned(asInt());
  if (type.kind == ScalarType::F32)
    return std::bit_cast<uint32_t>(float(asFloat()));
  APFloat value(asFloat());
  bool inexact;
  value.convert(type.semantics(), APFloat::rmNearestTiesToEven, &inexact);
  return value.bitcastToAPInt().getZExtValue();
}

bool Scalar::isExact() const {
  if (!isFloat())
    return flags == 0;
  return isNaN() || (!mayBeNaN() && !orderedBefore(least, greatest));
}

bool Scalar::isOpen() const {
  return isFloat() ? least == -INFINITY && greatest == INFINITY : flags & Open;
}

bool Scalar::overlaps(const Scalar &other) const {
  if (isPoison() || other.isPoison())
    return false;
  if (isOpen() || other.isOpen())
    return true;
  if (!isFloat() || !other.isFloat())
    return payload == other.payload;
  if (mayBeNaN() && other.mayBeNaN())
    return true;
  return !isNaN() && !other.isNaN() && !orderedBefore(greatest, other.least) &&
         !orderedBefore(other.greatest, least);
}

std::string Scalar::str(ScalarType type) const {
  if (isPoison())
    return "poison";
  if (isOpen())
    return "?";
  if (!type.isFloat())
    return std::to_string(type.width == 1 ? asBool() : asInt());
  if (std::isnan(asFloat()))
    return "nan";
  // The shortest digits that read back as the same value.
  char digits[32];
  char *end =
      type.kind == ScalarType::F64
          ? std::to_chars(digits, std::end(digits), asFloat()).ptr
          : std::to_chars(digits, std::end(digits), float(asFloat())).ptr;
  StringRef text(digits, end - digits);
  return (text + (text.find_first_of(".ei") == StringRef::npos ? ".0" : ""))
      .str();
}

Scalar join(const Scalar &a, const Scalar &b) {
  if (a.isPoison() || b.isPoison())
    return a.isPoison() ? a : b;
  if (!a.isFloat())
    return b.isExact() && a.asInt() == b.asInt() ? a : a.opened();
  return Scalar::range(a.asFloat(), std::min(a.low(), b.low(), orderedBefore),
                       std::max(a.high(), b.high(), orderedBefore),
                       a.mayBeNaN() || b.mayBeNaN());
}

} // namespace passfuzz
