//===- Recipes.h - The families of statements -------------------*- C++ -*-===//

#ifndef PASSFUZZ_GENERATORS_AFFINE_RECIPES_H
#define PASSFUZZ_GENERATORS_AFFINE_RECIPES_H

#include "generators/affine/Writer.h"

namespace passfuzz::loops {

/// One way to write a statement.
struct Recipe {
  StringRef name;
  double weight;
  /// False if it does not suit the surroundings. It leaves its results in the
  /// pool, for whatever encloses it to use.
  bool (*build)(Writer &w);
  /// It has statements inside it, so it needs room.
  bool nests = false;
};

struct Family {
  ArrayRef<Recipe> recipes;
  /// The ops that its file writes.
  ArrayRef<StringRef> ops;
};

/// Defined in the files of the same names.
Family arithmetic();
Family branches();
Family calls();
Family expressions();
Family memory();
Family nests();
Family structured();
Family vectors();

ArrayRef<Family> allFamilies();

//===----------------------------------------------------------------------===//
// Expressions.cpp
//===----------------------------------------------------------------------===//

/// An expression over the counters and a symbol or two, in which sub-terms
/// recur. If `forAffineOps`, it uses only what those may take.
AffineExpr drawExpression(Writer &w, int depth, bool forAffineOps);
/// A term that is positive on tame inputs, or a constant.
AffineExpr drawSymbolicDivisor(Writer &w);

//===----------------------------------------------------------------------===//
// Accesses.cpp, Views.cpp and Memory.cpp
//===----------------------------------------------------------------------===//

enum class Use : uint8_t { Read, Write };

/// A shape a little larger than the innermost loops.
Shape drawShape(Writer &w, size_t rank);
/// A new argument if the signature may change, else a constant global.
Array newArray(Writer &w, ArrayRef<int64_t> shape);
/// Whether every element of `array` may be put to `use` here.
bool mayUse(const Writer &w, const Array &array, Use use);
/// An array for which `mayUse` holds, with at least `leastRank` dimensions.
std::optional<Array> pickArray(Writer &w, Use use, size_t leastRank = 0);
/// A view of `array`, now and then; otherwise `array` itself.
Array maybeView(Writer &w, Array array);

/// `expr`, shifted into `0..extent - 1`; null if its range is too wide.
AffineExpr fit(Writer &w, AffineExpr expr, int64_t extent);
AffineExpr drawSubscript(Writer &w, int64_t extent, size_t fromLast = 0);
/// An element of `array` that begins a block of the shape `span`.
Access drawAccess(Writer &w, const Array &array, ArrayRef<int64_t> span = {});
/// An element of any array. Writing needs `canWrite`.
Access drawAccess(Writer &w, Use use);
/// The element at the innermost counters, each plus at most `jitter`.
Access alongCounters(Writer &w, const Array &array, int64_t jitter = 0);

SmallVector<Value> subscriptValues(Writer &w, const Access &access);
/// Offers the value too.
Value load(Writer &w, const Access &access);
void store(Writer &w, Value value, const Access &access);

/// Stores to `target` a value that is computed from `sources`.
void assign(Writer &w, const Access &target, ArrayRef<Access> sources);
/// An assignment between any arrays.
bool update(Writer &w);
/// A private global that holds distinct values.
Array newGlobal(Writer &w, ArrayRef<int64_t> shape, bool isConstant);

//===----------------------------------------------------------------------===//
// Branches.cpp and Calls.cpp
//===----------------------------------------------------------------------===//

/// An i1 to branch on, which in a loop often depends on the trip.
Value drawCondition(Writer &w);

/// Loads, or stores `value` if there is one, in a function made for that.
Value accessInCallee(Writer &w, const Access &access, Value value = {});

} // namespace passfuzz::loops

#endif // PASSFUZZ_GENERATORS_AFFINE_RECIPES_H
