//===- Statements.h - What recipes of statements share ----------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_AFFINE_GENERATOR_STATEMENTS_H
#define PASSFUZZ_DIALECTS_AFFINE_GENERATOR_STATEMENTS_H

#include "dialects/affine/generator/LoopWriter.h"

namespace passfuzz::dialects::loops {

//===----------------------------------------------------------------------===//
// Expressions.cpp
//===----------------------------------------------------------------------===//

/// An expression over the counters and a symbol or two, in which sub-terms
/// recur. If `forAffineOps`, it uses only what those may take.
AffineExpr drawExpression(LoopWriter &w, int depth, bool forAffineOps);
/// A term that is positive on tame inputs, or a constant.
AffineExpr drawSymbolicDivisor(LoopWriter &w);

//===----------------------------------------------------------------------===//
// Accesses.cpp, Views.cpp and Statements.cpp
//===----------------------------------------------------------------------===//

enum class Use : uint8_t { Read, Write };

/// A shape a little larger than the innermost loops.
Shape drawShape(LoopWriter &w, size_t rank);
/// A new argument if the signature may change, else a constant global.
Array newArray(LoopWriter &w, ArrayRef<int64_t> shape);
/// Whether every element of `array` may be put to `use` here.
bool mayUse(const LoopWriter &w, const Array &array, Use use);
/// An array for which `mayUse` holds, with at least `leastRank` dimensions.
std::optional<Array> pickArray(LoopWriter &w, Use use, size_t leastRank = 0);
/// A view of `array`, now and then; otherwise `array` itself.
Array maybeView(LoopWriter &w, Array array);

/// `expr`, shifted into `0..extent - 1`; null if its range is too wide.
AffineExpr fit(LoopWriter &w, AffineExpr expr, int64_t extent);
AffineExpr drawSubscript(LoopWriter &w, int64_t extent, size_t fromLast = 0);
/// An element of `array` that begins a block of the shape `span`.
Access drawAccess(LoopWriter &w, const Array &array,
                  ArrayRef<int64_t> span = {});
/// An element of any array. Writing needs `canWrite`.
Access drawAccess(LoopWriter &w, Use use);
/// The element at the innermost counters, each plus at most `jitter`.
Access alongCounters(LoopWriter &w, const Array &array, int64_t jitter = 0);

SmallVector<Value> subscriptValues(LoopWriter &w, const Access &access);
/// Offers the value too.
Value load(LoopWriter &w, const Access &access);
void store(LoopWriter &w, Value value, const Access &access);

/// Stores to `target` a value that is computed from `sources`.
void assign(LoopWriter &w, const Access &target, ArrayRef<Access> sources);
/// An assignment between any arrays.
bool update(LoopWriter &w);
/// A private global that holds distinct values.
Array newGlobal(LoopWriter &w, ArrayRef<int64_t> shape, bool isConstant);

//===----------------------------------------------------------------------===//
// Statements.cpp
//===----------------------------------------------------------------------===//

/// An i1 to branch on, which in a loop often depends on the trip.
Value drawCondition(LoopWriter &w);

/// A private function that takes `operands` and as yet only returns.
func::FuncOp newCallee(LoopWriter &w, ValueRange operands);
/// Makes `exit`, the return of `callee`, give `results`.
void setResults(func::FuncOp callee, Operation *exit, ValueRange results);
/// Loads, or stores `value` if there is one, in a function made for that.
Value accessInCallee(LoopWriter &w, const Access &access, Value value = {});

/// Adds `--generator affine`.
void addGenerator(Registry &registry);

} // namespace passfuzz::dialects::loops

#endif // PASSFUZZ_DIALECTS_AFFINE_GENERATOR_STATEMENTS_H
