//===- Recipe.h - The tables of TOSA ops and chains -------------*- C++ -*-===//

#ifndef PASSFUZZ_GENERATORS_TOSA_RECIPE_H
#define PASSFUZZ_GENERATORS_TOSA_RECIPE_H

#include "passfuzz/support/Basics.h"

#include "mlir/IR/TypeUtilities.h"

namespace passfuzz::tosagen {

class Graph;

/// A set of element types.
using TypeSet = uint16_t;
enum : TypeSet {
  I1 = 1 << 0,
  I8 = 1 << 1,
  I16 = 1 << 2,
  I32 = 1 << 3,
  I64 = 1 << 4,
  F16 = 1 << 5,
  BF16 = 1 << 6,
  F32 = 1 << 7,
  F64 = 1 << 8,
  Integers = I8 | I16 | I32 | I64,
  Floats = F16 | BF16 | F32 | F64,
  Numbers = Integers | Floats,
  AnyType = I1 | Numbers,
};

/// The set of just the element type of `value`. It is empty for the types that
/// live only inside a recipe: i4, i48 and unsigned integers.
TypeSet typeOf(Value value);

constexpr int maxRank = 5;

/// One way to extend a program from a value, its subject.
struct Recipe {
  enum Trait : uint8_t {
    /// The op lowers with a dynamic first dimension.
    DynamicBatch = 1 << 0,
    /// It lowers with any dimensions dynamic.
    Dynamic = 1 << 1,
    /// Its result may have those dimensions dynamic though its operands do not.
    Refinable = 1 << 2,
    /// It can give a result of the subject's type and shape.
    KeepsType = 1 << 3,
    /// Each result element depends only on those in the same place.
    Pointwise = 1 << 4,
    /// Large integers are likely to make it undefined.
    Overflows = 1 << 5,

    Elementwise = Dynamic | Refinable | Pointwise,
  };

  /// The op that it is for, or "chain.*" for a pattern of several ops. It is
  /// also the recipe's feature: see Policy.h.
  StringRef name;
  double weight;
  /// Writes the ops, which use `x`, and gives the last result.
  Value (*build)(Graph &graph, StringRef name, Value x);
  /// What the subject may be.
  TypeSet types;
  unsigned traits = 0;
  int leastRank = 0, greatestRank = maxRank;

  bool has(unsigned wanted) const { return (traits & wanted) == wanted; }
  bool accepts(Value x) const;
};

ArrayRef<Recipe> allRecipes();
/// `name` must be that of a recipe.
const Recipe &recipeFor(StringRef name);

/// Defined in the files of the same names.
ArrayRef<Recipe> chainRecipes();
ArrayRef<Recipe> controlFlowRecipes();
ArrayRef<Recipe> conversionRecipes();
ArrayRef<Recipe> convolutionRecipes();
ArrayRef<Recipe> elementwiseBinaryRecipes();
ArrayRef<Recipe> elementwiseUnaryRecipes();
ArrayRef<Recipe> fourierRecipes();
ArrayRef<Recipe> imageRecipes();
ArrayRef<Recipe> indexingRecipes();
ArrayRef<Recipe> layoutRecipes();
ArrayRef<Recipe> poolingRecipes();
ArrayRef<Recipe> quantizationRecipes();
ArrayRef<Recipe> reductionRecipes();
ArrayRef<Recipe> shapeRecipes();

} // namespace passfuzz::tosagen

#endif // PASSFUZZ_GENERATORS_TOSA_RECIPE_H
