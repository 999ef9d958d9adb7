//===- Step.h - One execution of a TOSA op ----------------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_TOSA_STEP_H
#define PASSFUZZ_DIALECTS_TOSA_STEP_H

#include "passfuzz/semantics/Interpreter.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"

/// TOSA, as its specification defines it. See docs/tosa.md.
namespace passfuzz::dialects::tosa {

using namespace mlir::tosa;

/// Holds the sum or product of any two elements.
using Wide = __int128;
std::string toString(Wide value);

/// A set of element types.
using SpecTypes = unsigned;
enum : SpecTypes {
  Bool = 1 << 0,
  I4 = 1 << 1,
  I8 = 1 << 2,
  I16 = 1 << 3,
  I32 = 1 << 4,
  I48 = 1 << 5,
  OtherSignless = 1 << 6,
  Unsigned = 1 << 7,
  F16 = 1 << 8,
  BF16 = 1 << 9,
  F32 = 1 << 10,
  F64 = 1 << 11,

  // The groups that the specification lists.
  Ints = I8 | I16 | I32,
  Floats = F16 | BF16 | F32,
  // The groups that MLIR verifies.
  AllSignless = Bool | I4 | Ints | I48 | OtherSignless,
  AllFloats = Floats | F64,
  AllSigned = AllSignless | AllFloats,
  AllTypes = AllSigned | Unsigned,
};

/// The element type of `value`, as a set of one.
SpecTypes specTypeOf(Value value);

/// The element types of an op's first operand, or of its result if it has none.
struct Types {
  /// In the specification.
  SpecTypes listed;
  /// With a meaning here.
  SpecTypes supported;
  /// Whether the result may have another element type.
  bool converts = false;
};

/// The types of an op that only moves elements.
constexpr Types movedTypes = {Bool | Ints | Floats, AllTypes};

/// An op that is running. With dynamic or unranked types the verifier checks
/// nothing, so an op's semantics check every rank and size through this.
class Step {
public:
  Step(Interpreter &in, Operation *op) : in(in), op(op) {}

  Interpreter &in;
  Operation *const op;

  const Tensor &operand(unsigned index) const {
    return in.tensor(op->getOperand(index));
  }
  ScalarType resultType() const {
    return *ScalarType::of(op->getResult(0).getType());
  }

  /// The op breaks a REQUIRE or an ERROR_IF.
  template <typename... Args>
  LogicalResult undefined(const char *format, Args &&...args) const {
    return in.undefined(op, formatv(format, std::forward<Args>(args)...));
  }
  LogicalResult unsupportedTypes() const;
  /// Notes a result type outside `listed`.
  void noteResultOutside(SpecTypes listed) const;

  /// Checks the ranks of the leading operands.
  LogicalResult requireRanks(ArrayRef<int64_t> ranks) const;
  LogicalResult requireAxis(int64_t axis, const Tensor &tensor) const;
  LogicalResult requireEqual(StringRef what, int64_t actual,
                             int64_t expected) const;
  LogicalResult requireShape(StringRef what, ArrayRef<int64_t> actual,
                             ArrayRef<int64_t> expected) const;
  /// Checks that each of `values` is in `low..high`. Attributes are 32-bit.
  LogicalResult requireWithin(StringRef what, ArrayRef<int64_t> values,
                              int64_t low, int64_t high = INT32_MAX) const;

  /// The one element of an operand.
  FailureOr<Scalar> single(unsigned index, StringRef what) const;
  /// The `length` values of a `!tosa.shape` operand.
  FailureOr<Dims> shapeOperand(unsigned index, StringRef what,
                               int64_t length) const;
  /// A zero point, which only 8-bit integers may have other than zero.
  FailureOr<int64_t> zeroPoint(unsigned index) const;

  /// Counts `perElement` steps for each element of a tensor of `shape`.
  LogicalResult charge(ArrayRef<int64_t> shape, int64_t perElement) const;

  /// Sets a result, of `shape`, from the element at each index.
  LogicalResult
  produce(ArrayRef<int64_t> shape,
          function_ref<FailureOr<Scalar>(ArrayRef<int64_t>)> element,
          unsigned result = 0) const;

  /// Sets the result from the elements of the first `count` operands, which
  /// broadcast against each other. Poison among them gives poison, unless
  /// `element` is to see it.
  enum class OnPoison { Propagate, Pass };
  LogicalResult map(unsigned count,
                    function_ref<FailureOr<Scalar>(const Scalar *)> element,
                    OnPoison onPoison = OnPoison::Propagate) const;
};

/// A size that may have overflowed, for the limits to refuse.
inline int64_t saturate(Wide size) {
  return std::clamp<Wide>(size, INT64_MIN, INT64_MAX);
}

using Semantics = std::function<LogicalResult(const Step &)>;

/// `semantics` runs only on supported types, and on no empty tensor.
void define(Registry &registry, StringRef name, Types types,
            Semantics semantics);

} // namespace passfuzz::dialects::tosa

#endif // PASSFUZZ_DIALECTS_TOSA_STEP_H
