//===- TensorWriter.h - The state of one linalg program ---------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_LINALG_GENERATOR_TENSORWRITER_H
#define PASSFUZZ_DIALECTS_LINALG_GENERATOR_TENSORWRITER_H

#include "dialects/arith/generator/ScalarWriter.h"
#include "passfuzz/semantics/Datum.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

/// The generator of linalg and tensor ops.
namespace passfuzz::dialects::tensors {

using scalars::ScalarWriter;

/// A strided box inside a tensor.
struct DrawnSlice {
  Dims offsets, sizes, strides;
};

/// Writes ops before the return of a function. It knows the true shape of every
/// tensor, also where a type hides it, so all subscripts are in bounds.
class TensorWriter : public ProgramWriter {
public:
  /// The tensors of most programs stay this small, to keep cases quick.
  static constexpr int64_t maxElements = 96, maxRank = 4;

  /// Nothing may call the function, since its signature changes.
  TensorWriter(func::ReturnOp exit, Policy &policy, Random &random);

  /// The most elements that a recipe should give a tensor of this program.
  int64_t room = maxElements;
  bool fits(ArrayRef<int64_t> shape) const {
    return elementCount(shape) <= room && shape.size() <= maxRank;
  }

  /// Writes one recipe.
  void step();
  /// Writes the recipes of these names, each on the result of the one before if
  /// it can be.
  void chain(ArrayRef<StringRef> names);
  /// Returns all that nothing uses, instead of the results that were built on.
  /// Fails if nothing was written.
  LogicalResult finish();

  OpBuilder &opBuilder() override { return builder; }
  Value valueOf(Type type) override;

  //===--- The pool of tensors and scalars ---===//

  /// Records the true shape of a tensor, without offering it.
  Value note(Value value, ArrayRef<int64_t> shape);
  Value offer(Value value, ArrayRef<int64_t> shape = {});
  Dims shapeOf(Value value) const { return shapes.lookup(value); }

  /// Runs `write` at the end of `block`. What it offers is forgotten after.
  /// `write` is given a function that lists those of them that are unused.
  using Unused = function_ref<SmallVector<Value>()>;
  void inside(Block *block, function_ref<void(Unused)> write);
  /// How many blocks `inside` has entered.
  int depth = 0;

  //===--- Drawing ---===//

  Type drawElementType();
  Type drawIntegerType();
  int64_t drawSize();
  int64_t drawDivisor(int64_t size);
  Dims drawShape(int64_t leastRank = 0);
  /// Often the identity.
  Dims drawPermutation(int64_t rank);
  /// Often the last one drawn in this shape, so that accesses meet.
  DrawnSlice drawSlice(ArrayRef<int64_t> shape);
  SmallVector<Value> drawPosition(ArrayRef<int64_t> shape);

  //===--- Operands. Their types may be dynamic. ---===//

  /// A tensor to build on: mostly the last that nothing uses yet.
  Value input(int64_t leastRank = 0);
  /// The same with elements of one of `types`.
  Value inputOf(TypeSet types, int64_t leastRank = 0);
  /// The same among those that are `suitable`; null if none is at hand.
  Value find(function_ref<bool(Value)> suitable);
  Value tensor(Type element, ArrayRef<int64_t> shape);
  /// An argument, a constant, or a tensor made of scalars.
  Value fresh(Type element, ArrayRef<int64_t> shape);
  /// An argument or a constant, whose elements can be small and positive.
  Value tame(Type element, ArrayRef<int64_t> shape);
  Value scalar(Type type);
  /// A value to pad `tensor` with: often one that it is padded or filled with.
  Value padding(Value tensor);
  Value empty(Type element, ArrayRef<int64_t> shape);
  Value filled(Value scalar, ArrayRef<int64_t> shape);
  /// An output to overwrite: empty, or a tensor that is in use.
  Value destination(Type element, ArrayRef<int64_t> shape);
  /// An output to read as well.
  Value accumulator(Type element, ArrayRef<int64_t> shape);

  /// `lhs - rhs` into `output`, all of one shape; for i1, a sum.
  Value difference(Value lhs, Value rhs, Value output);
  /// Makes a new argument that has one use a memref, if it can.
  bool turnIntoBuffer(Value tensor);

  Value index(int64_t value) {
    return scalars.number(builder.getIndexType(), value);
  }
  /// A size that is dynamic to the verifier, but that is always `value`.
  Value dynamicSize(int64_t value);
  /// Attributes, or at times dynamic sizes.
  SmallVector<OpFoldResult> mixed(ArrayRef<int64_t> values);
  /// The sizes of `shape`, dynamic where those of `type` are.
  SmallVector<OpFoldResult> sizesLike(ShapedType type, ArrayRef<int64_t> shape);
  /// `value`, cast if its type differs.
  Value castTo(Value value, Type type);
  /// `value`, cast so that each size is dynamic with `probability`.
  Value recast(Value value, double probability);

  OpBuilder builder;
  /// Holds no pool: see `scalar`.
  ScalarWriter scalars;

private:
  void write(const Recipe &recipe);
  Value argument(Type type);
  Value constantTensor(RankedTensorType type, bool isTame = false);
  Value opaque(int64_t value);
  Value subscript(int64_t size, int64_t fallback);

  func::ReturnOp exit;
  Type mainType;
  ArrayRef<int64_t> usualSizes;
  /// What `find` gives first, inside a chain.
  Value subject;
  /// The argument behind all opaque sizes.
  Value anyIndex;
  SmallVector<const Recipe *, 0> recipes;
  SmallVector<Value> pool;
  /// How much of the pool was there from the start.
  size_t inherited = 0;
  /// How many uses each result had at the start.
  SmallVector<size_t> resultUses;
  DenseMap<Value, Dims> shapes;
  Dims lastSliced, lastPosition;
  DrawnSlice lastSlice;
};

/// 0 to `count - 1`.
inline Dims iota(int64_t count) { return llvm::to_vector(llvm::seq(count)); }
inline Type elementOf(Value value) { return getElementTypeOrSelf(value); }
inline RankedTensorType tensorTypeOf(Value tensor) {
  return cast<RankedTensorType>(tensor.getType());
}

/// Adds `--generator linalg`.
void addGenerator(Registry &registry);

} // namespace passfuzz::dialects::tensors

#endif // PASSFUZZ_DIALECTS_LINALG_GENERATOR_TENSORWRITER_H
