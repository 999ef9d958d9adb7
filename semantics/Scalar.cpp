//===- Scalar.cpp - One element and the values it may take ----------------===//

#include "passfuzz/semantics/Scalar.h"

#include "passfuzz/Registry.h"

#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

#include <charconv>

namespace passfuzz {

static std::optional<ScalarType> modelled(Type type) {
  for (const TypeModel &model :
       Registry::of(type.getContext()).all<TypeModel>())
    if (std::optional<ScalarType> element = model.elementOf(type))
      return element;
  return std::nullopt;
}

/// The interpreter asks this for every op that it runs, and `ShapedType` is an
/// interface that takes a search to cast to.
static Type elementOrSelf(Type type) {
  return llvm::TypeSwitch<Type, Type>(type)
      .Case<IntegerType, IndexType, Float32Type>([&](Type) { return type; })
      .Case<RankedTensorType, MemRefType, VectorType>(
          [](auto shaped) { return shaped.getElementType(); })
      .Default([](Type other) { return getElementTypeOrSelf(other); });
}

std::optional<ScalarType> ScalarType::of(Type type) {
  if (auto tensor = dyn_cast<RankedTensorType>(type);
      tensor && tensor.getEncoding())
    return modelled(type);
  Type whole = std::exchange(type, elementOrSelf(type));
  if (auto integerType = dyn_cast<IntegerType>(type)) {
    unsigned width = integerType.getWidth();
    return width >= 1 && width <= 64 ? std::optional(integer(width))
                                     : std::nullopt;
  }
  if (isa<IndexType>(type))
    return integer(64);
  if (isa<Float32Type>(type))
    return ScalarType{F32, 32};
  if (isa<Float64Type>(type))
    return ScalarType{F64, 64};
  if (isa<Float16Type>(type))
    return ScalarType{F16, 16};
  if (isa<BFloat16Type>(type))
    return ScalarType{BF16, 16};
  if (auto narrow = dyn_cast<FloatType>(type); narrow && narrow.getWidth() <= 8)
    return ScalarType{
        Narrow, uint8_t(narrow.getWidth()),
        uint8_t(APFloat::SemanticsToEnum(narrow.getFloatSemantics()))};
  return type != whole ? std::nullopt : modelled(type);
}

std::optional<ScalarType> ScalarType::orComplex(Type type) {
  if (std::optional<ScalarType> plain = of(type))
    return plain;
  auto complex = dyn_cast<ComplexType>(getElementTypeOrSelf(type));
  if (!complex)
    return modelled(getElementTypeOrSelf(type));
  Type part = complex.getElementType();
  if (!part.isF32() && !part.isF64())
    return std::nullopt;
  return ScalarType{Complex, uint8_t(2 * part.getIntOrFloatBitWidth())};
}

const llvm::fltSemantics &ScalarType::semantics() const {
  switch (kind) {
  case F16:
    return APFloat::IEEEhalf();
  case BF16:
    return APFloat::BFloat();
  case F32:
    return APFloat::IEEEsingle();
  case Narrow:
    return APFloat::EnumToSemantics(APFloat::Semantics(format));
  default:
    return APFloat::IEEEdouble();
  }
}

int ScalarType::fractionBits() const {
  if (kind == Narrow)
    return APFloat::semanticsPrecision(semantics()) - 1;
  return kind == F16 ? 10 : kind == BF16 ? 7 : kind == F32 ? 23 : 52;
}

double ScalarType::leastNormal() const {
  if (kind == Narrow)
    return APFloat::getSmallestNormalized(semantics()).convertToDouble();
  return kind == F16 ? 0x1p-14 : kind == F64 ? 0x1p-1022 : 0x1p-126;
}

double ScalarType::greatestFinite() const {
  if (kind == Narrow)
    return APFloat::getLargest(semantics()).convertToDouble();
  return kind == F16    ? 0x1.ffcp15
         : kind == BF16 ? 0x1.fep127
         : kind == F32  ? 0x1.fffffep127
                        : 0x1.fffffffffffffp1023;
}

bool ScalarType::hasInfinity() const {
  return kind != Narrow || APFloat::semanticsHasInf(semantics());
}

// A complex number holds the nominal value of each part, and how far the part
// may be from it, so that it is no larger than a float.
using Radii = std::array<float, 2>;

static float radiusOf(const Scalar &part) {
  if (part.isExact())
    return 0;
  double radius =
      std::max(part.high() - part.asFloat(), part.asFloat() - part.low());
  return part.mayBeNaN() || !std::isfinite(radius)
             ? INFINITY
             : std::nextafter(float(radius), INFINITY);
}

static Scalar around(double nominal, float radius) {
  if (radius == 0)
    return Scalar::real(nominal);
  return std::isinf(radius) ? Scalar::openReal(nominal)
                            : Scalar::range(nominal, nominal - radius,
                                            nominal + radius, false);
}

Scalar Scalar::complex(const Scalar &re, const Scalar &im) {
  if (re.isPoison() || im.isPoison())
    return re.isPoison() ? re : im;
  Scalar scalar(re.payload, Complex);
  scalar.least = im.asFloat();
  scalar.greatest = std::bit_cast<double>(Radii{radiusOf(re), radiusOf(im)});
  return scalar;
}

Scalar Scalar::re() const {
  return isPoison() ? *this
                    : around(asFloat(), std::bit_cast<Radii>(greatest)[0]);
}

Scalar Scalar::im() const {
  return isPoison() ? *this : around(least, std::bit_cast<Radii>(greatest)[1]);
}

Scalar Scalar::opened() const {
  if (isPoison())
    return *this;
  if (isComplex())
    return complex(re().opened(), im().opened());
  return isFloat() ? openReal(asFloat()) : openInteger(asInt());
}

Scalar Scalar::fromBits(uint64_t bits, ScalarType type) {
  if (!type.isFloat())
    return integer(type.wrap(bits));
  if (type.kind == ScalarType::F32)
    return real(std::bit_cast<float>(uint32_t(bits)));
  APFloat value(type.semantics(), APInt(type.width, type.asUnsigned(bits)));
  return real(value.isNaN() ? NAN : value.convertToDouble());
}

uint64_t Scalar::toBits(ScalarType type) const {
  if (!type.isFloat())
    return type.asUnsigned(asInt());
  if (type.kind == ScalarType::F32)
    return std::bit_cast<uint32_t>(float(asFloat()));
  // Some formats have no bits for a NaN, or for a sign. Such a value is open.
  bool isLacking =
      std::isnan(asFloat()) && !APFloat::semanticsHasNaN(type.semantics());
  APFloat value(isLacking ? 0 : asFloat());
  if (!APFloat::semanticsHasSignedRepr(type.semantics()))
    value.clearSign();
  bool inexact;
  value.convert(type.semantics(), APFloat::rmNearestTiesToEven, &inexact);
  return value.bitcastToAPInt().getZExtValue();
}

bool Scalar::isExact() const {
  if (isComplex())
    return re().isExact() && im().isExact();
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
  if (a.isComplex())
    return Scalar::complex(join(a.re(), b.re()), join(a.im(), b.im()));
  if (!a.isFloat())
    return b.isExact() && a.asInt() == b.asInt() ? a : a.opened();
  return Scalar::range(a.asFloat(), std::min(a.low(), b.low(), orderedBefore),
                       std::max(a.high(), b.high(), orderedBefore),
                       a.mayBeNaN() || b.mayBeNaN());
}

} // namespace passfuzz
