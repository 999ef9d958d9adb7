//===- Scalar.h - One element and the values it may take --------*- C++ -*-===//

#ifndef PASSFUZZ_SEMANTICS_SCALAR_H
#define PASSFUZZ_SEMANTICS_SCALAR_H

#include "passfuzz/support/Basics.h"

#include <cmath>

namespace passfuzz {

/// An element type that the interpreter computes with. `index` is i64.
struct ScalarType {
  enum Kind : uint8_t {
    Integer,
    F16,
    BF16,
    F32,
    F64,
    /// A float of at most 8 bits, in `format`.
    Narrow,
    /// Two floats, each of half the width.
    Complex
  };
  Kind kind = Integer;
  uint8_t width = 64;
  /// An `APFloat::Semantics`.
  uint8_t format = 0;

  /// The element type of a scalar or shaped type, or of one with a `TypeModel`.
  /// Nothing if the interpreter lacks it. Signedness is ignored: ops decide it.
  static std::optional<ScalarType> of(Type type);
  /// The same, with the complex types. In an input or a result, the two
  /// parts of a complex number make one more dimension.
  static std::optional<ScalarType> orComplex(Type type);
  static ScalarType integer(unsigned width) {
    return {Integer, uint8_t(width)};
  }

  bool isFloat() const { return kind != Integer && kind != Complex; }
  bool operator==(const ScalarType &) const = default;

  // Integers only.
  int64_t least() const { return llvm::minIntN(width); }
  int64_t greatest() const { return llvm::maxIntN(width); }
  int64_t wrap(int64_t value) const { return llvm::SignExtend64(value, width); }
  uint64_t asUnsigned(int64_t value) const {
    return value & llvm::maxUIntN(width);
  }

  // Floats only.
  const llvm::fltSemantics &semantics() const;
  int fractionBits() const;
  double leastNormal() const;
  double greatestFinite() const;
  bool hasInfinity() const;

  /// Complex numbers only: the type of each part.
  ScalarType part() const {
    return {width == 64 ? F32 : F64, uint8_t(width / 2)};
  }
};

/// Tells the interpreter of a dialect's types: add one to the registry. Values
/// of such a type are scalars, unless its ops make them tensors.
struct TypeModel {
  /// What a value of `type` is made of; nothing for another dialect's type.
  std::optional<ScalarType> (*elementOf)(Type type);
  /// If set, values of these types may be inputs and results. It gives the
  /// least and the greatest integer that one may hold.
  std::pair<int64_t, int64_t> (*rangeOf)(Type type) = nullptr;
};

/// One element: the set of values that the semantics allow for it, and one
/// nominal member of that set.
///
/// An integer is exact or open (any value). It is kept sign-extended, so `true`
/// is -1. A float is an interval, in which -0.0 lies below 0.0, and perhaps
/// NaN; all NaNs are one value. Either may be poison, as unwritten memory is.
class Scalar {
public:
  /// The integer zero.
  Scalar() = default;

  /// `value` must be sign-extended already: see `ScalarType::wrap`.
  static Scalar integer(int64_t value) { return {value, 0}; }
  static Scalar boolean(bool value) { return integer(value ? -1 : 0); }
  static Scalar openInteger(int64_t nominal) { return {nominal, Open}; }

  static Scalar real(double value) {
    return std::isnan(value) ? range(value, INFINITY, -INFINITY, true)
                             : range(value, value, value, false);
  }
  /// `low..high`, and NaN if `orNaN`. With `low > high` it is NaN alone.
  static Scalar range(double nominal, double low, double high, bool orNaN) {
    Scalar scalar(std::bit_cast<int64_t>(nominal), orNaN ? Float | NaN : Float);
    scalar.least = low;
    scalar.greatest = high;
    return scalar;
  }
  static Scalar openReal(double nominal) {
    return range(nominal, -INFINITY, INFINITY, true);
  }
  /// Each part keeps a set that holds the one given. Poison wins.
  static Scalar complex(const Scalar &re, const Scalar &im);
  /// The parts of a complex number. Those of poison are poison.
  Scalar re() const;
  Scalar im() const;

  /// The same nominal value, with every value allowed. Poison stays poison.
  Scalar opened() const;

  /// Made by `Interpreter::poison`, which keeps the note that explains it.
  static Scalar poison(uint32_t note) { return {note, Poison}; }
  uint32_t poisonNote() const { return payload; }

  /// The exact value with the bit pattern `bits`, and the reverse.
  static Scalar fromBits(uint64_t bits, ScalarType type);
  uint64_t toBits(ScalarType type) const;

  bool isPoison() const { return flags & Poison; }
  bool isFloat() const { return flags & Float; }
  bool isComplex() const { return flags & Complex; }
  /// One value only.
  bool isExact() const;
  /// Every value is allowed, so nothing can be compared.
  bool isOpen() const;

  // The nominal value.
  int64_t asInt() const { return payload; }
  bool asBool() const { return payload != 0; }
  double asFloat() const { return std::bit_cast<double>(payload); }

  // The set of a float.
  double low() const { return least; }
  double high() const { return greatest; }
  bool mayBeNaN() const { return flags & NaN; }
  bool isNaN() const { return least > greatest; }

  /// Whether some value is in both sets. Poison overlaps nothing.
  bool overlaps(const Scalar &other) const;

  /// The nominal value as people write it; "?" if open.
  std::string str(ScalarType type) const;

private:
  enum Flags : uint8_t {
    Float = 1,
    NaN = 2,
    Open = 4,
    Poison = 8,
    Complex = 16
  };
  Scalar(int64_t payload, int flags) : payload(payload), flags(flags) {}

  int64_t payload = 0;
  double least = 0, greatest = 0;
  uint8_t flags = 0;
};

/// The least set that holds both, with `a`'s nominal value. Poison wins.
Scalar join(const Scalar &a, const Scalar &b);

/// `<` for floats that are not NaN, with -0.0 below 0.0.
inline bool orderedBefore(double a, double b) {
  return a < b || (a == b && std::signbit(a) && !std::signbit(b));
}

} // namespace passfuzz

#endif // PASSFUZZ_SEMANTICS_SCALAR_H
