//===- GraphWriter.h - A TOSA program under construction --------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_TOSA_GRAPHWRITER_H
#define PASSFUZZ_DIALECTS_TOSA_GRAPHWRITER_H

#include "dialects/common/Features.h"
#include "dialects/tosa/Families.h"
#include "passfuzz/generators/Recipe.h"
#include "passfuzz/semantics/Datum.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/TypeUtilities.h"

namespace passfuzz::dialects::tosa {

constexpr int maxRank = 5;

/// The set of just the element type of `value`. It is empty for the types that
/// live only inside a recipe: i4, i48 and unsigned integers.
TypeSet typeBitOf(Value value);

/// Whether `x` may be the subject of `recipe`.
bool accepts(const Recipe &recipe, Value x);

/// The values that an operand may hold without making its op undefined.
struct Domain {
  enum Kind : uint8_t {
    Any,
    /// Any, but constants are mostly small, since arithmetic may overflow.
    Modest,
    /// `low..high`.
    Bounded,
  };
  Kind kind = Any;
  int64_t low = 0, high = 0;

  static Domain modest() { return {Modest}; }
  static Domain between(int64_t low, int64_t high) {
    return {Bounded, low, high};
  }
};

/// What holds at the insertion point. A recipe that opens a region, or wants
/// special operands, changes it with `llvm::SaveAndRestore`.
struct Scope {
  enum Source : uint8_t { Anywhere, Splats, Neutrals, DenseConstants };

  /// The values that later ops may use, oldest first.
  SmallVector<Value> values;
  /// Where operands come from.
  Source source = Anywhere;
  bool mayAddArguments = true;
  /// Whether broadcasting may make a result larger than the subject.
  bool mayWiden = true;
  /// If set, new arguments of this rank come through this transposition.
  SmallVector<int32_t> transposition;
  /// The regions and calls around the insertion point.
  int depth = 0;
};

/// Writes ops into a function. It knows the run-time shape of every value, also
/// where the type is dynamic, so recipes can ignore dynamic dimensions.
class GraphWriter : public ProgramWriter {
public:
  /// Tensors larger than this are returned, but not built upon.
  static constexpr int64_t sizeLimit = 96;

  GraphWriter(func::FuncOp entry, Policy &policy, Random &random);

  OpBuilder &opBuilder() override { return builder; }
  Value valueOf(Type type) override;

  func::FuncOp entry;
  OpBuilder builder;
  Location loc;
  Scope scope;

  // Recipes: GraphWriter.cpp.

  /// `name` must be that of a recipe.
  const Recipe &recipeFor(StringRef name) const;
  /// Applies some recipe to some value.
  Value step();
  /// `recipe` must accept `x`.
  Value apply(const Recipe &recipe, Value x);
  /// A recipe with all of `traits` that accepts `x`.
  const Recipe &chooseFor(Value x, unsigned traits);
  /// The values of the scope that are to be returned: all that have no user,
  /// and some that have. Only those from `first` on are considered.
  SmallVector<Value> results(size_t first = 0);

  /// Whether to write a valid form that MLIR fails to lower. Passes still meet
  /// such forms, but only the interpreter can judge them, so they are rare.
  bool allowsUnlowered();

  // Ops and their types: GraphWriter.cpp.

  /// Creates the TOSA op `name`, whose results all have the run-time shape
  /// `shape`, and gives the first.
  Value emit(StringRef name, ArrayRef<Value> operands, Type element,
             ArrayRef<int64_t> shape, ArrayRef<NamedAttribute> attributes = {},
             unsigned resultCount = 1);
  /// The same for an op whose result is like its first operand.
  Value emitLike(StringRef name, ArrayRef<Value> operands,
                 ArrayRef<NamedAttribute> attributes = {});
  /// Records the run-time shape of `value`, and offers it to later ops.
  Value define(Value value, ArrayRef<int64_t> shape);
  Dims shapeOf(Value value) const;
  /// `value` as `type`, through a `tensor.cast` if need be.
  Value retype(Value value, Type type);
  /// `value` with some dimensions hidden from its type.
  Value hideSizes(Value value);

  // Operands: Operands.cpp.

  Type drawType(TypeSet types);
  Dims drawShape(int64_t rank);
  /// One element, for an attribute or a constant.
  Scalar drawElement(Type element, Domain domain = {});
  DenseElementsAttr drawElements(Type element, ArrayRef<int64_t> shape,
                                 Domain domain);
  /// An argument, an earlier value or some form of constant; of static type.
  Value operand(Type element, ArrayRef<int64_t> shape, Domain domain = {});
  /// An operand that broadcasts with `x`, or `x` itself.
  Value partner(Value x, Domain domain = {});
  Value partner(Value x, Type element, Domain domain = {});
  Value argument(Type element, ArrayRef<int64_t> shape);
  bool isArgument(Value value) {
    return llvm::is_contained(entry.getArguments(), value);
  }
  /// One element makes a splat.
  Value constant(Type element, ArrayRef<int64_t> shape,
                 ArrayRef<Scalar> elements);
  Value denseConstant(Type element, ArrayRef<int64_t> shape,
                      Domain domain = {});
  /// A splat, at times behind a reshape. A lowering folds only the op at hand,
  /// so then only the pass under test can see the constant.
  Value splat(Type element, ArrayRef<int64_t> shape, Scalar value);
  /// A constant of shape [1], such as a zero point.
  Value parameter(Type element, Scalar value);
  /// A `!tosa.shape`.
  Value constantShape(ArrayRef<int64_t> values);

  NamedAttribute axisAttribute(int64_t axis);
  NamedAttribute arrayAttribute(StringRef name, ArrayRef<int64_t> values);
  NamedAttribute flagAttribute(StringRef name, bool value);
  NamedAttribute drawNanMode();

private:
  Value subjectFor(const Recipe &recipe);
  Value admit(const Recipe &recipe, Value operand, bool isFirst);
  void chooseResultTypes(const Recipe &recipe, Operation *op);
  RankedTensorType withHiddenSizes(RankedTensorType type);
  Value freshOperand(Type element, ArrayRef<int64_t> shape, Domain domain);
  Value materialize(DenseElementsAttr elements);

  SmallVector<const Recipe *, 0> recipes;
  DenseMap<Value, Dims> dynamicShapes;
};

inline Type elementOf(Value value) { return getElementTypeOrSelf(value); }
inline bool isFloat(Value value) { return isa<FloatType>(elementOf(value)); }
inline int64_t rankOf(Value value) {
  return cast<ShapedType>(value.getType()).getRank();
}

/// `value` as an element of the integer or float type `element`.
inline Scalar number(Type element, int64_t value) {
  return isa<FloatType>(element) ? Scalar::real(value) : Scalar::integer(value);
}

/// The least and the greatest value of a type; for floats, the infinities.
Scalar bottomOf(Type element);
Scalar topOf(Type element);

} // namespace passfuzz::dialects::tosa

#endif // PASSFUZZ_DIALECTS_TOSA_GRAPHWRITER_H
