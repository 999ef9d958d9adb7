//===- Editing.h - Helpers for code that edits programs ---------*- C++ -*-===//

#ifndef PASSFUZZ_EDITING_H
#define PASSFUZZ_EDITING_H

#include "passfuzz/Case.h"
#include "passfuzz/OpModel.h"
#include "passfuzz/support/Random.h"

#include "mlir/IR/AffineMap.h"

/// What generators, repair, mutation and shrinking share with the hooks of
/// OpModel.h. Nothing here calls a folder, since folders are under test.
namespace passfuzz::edit {

//===--- Numbers ---===//

/// `number` as a value of `type`, wrapped or rounded to fit.
Scalar scalarOf(ScalarType type, int64_t number);

/// A tensor whose elements are `numberAt` their row-major offsets.
Tensor numbered(ScalarType type, ArrayRef<int64_t> shape,
                function_ref<int64_t(int64_t)> numberAt);

/// `contents` cropped or repeated to the shape of `type`, where that is static,
/// and converted to its elements.
Tensor conform(const Tensor &contents, Type type);

/// A small number other than `number`, and no less than `least`.
int64_t nudge(int64_t number, Random &random, int64_t least = INT64_MIN);

/// Numbers between `least` and `number` to try in its place, boldest first.
SmallVector<int64_t> smallerThan(int64_t number, int64_t least = 0);

/// Splats, then 1, 2, 3..., then `numbers` with ever smaller runs zeroed.
std::vector<Tensor> simplerThan(const Tensor &numbers);

/// How hard a number is to read. It falls with each step toward zero while the
/// number is small, and with each halving.
int64_t weigh(int64_t number);
/// Least for a splat of 0, then of 1.
int64_t weigh(const Tensor &numbers);

//===--- Constants ---===//

/// Whether `op`, which may be null, is a constant that holds numbers.
bool isConstant(Operation *op);

/// The contents of a constant or the first contents of a global, unless they
/// are huge or of a type that the interpreter lacks.
std::optional<Tensor> contentsOf(Operation *op);
std::optional<int64_t> integerOf(Value value);

/// Changes what `contentsOf` reads, keeping its type.
void setContents(Operation *op, const Tensor &contents);
/// Makes what `contentsOf` reads conform to `type`.
LogicalResult conformContents(Operation *op, Type type);

/// A value of `type` that holds `contents`, in the dialect of the program
/// around it. A memref is a new global. Null if `type` has no constants.
Value makeConstant(OpBuilder &builder, Type type, const Tensor &contents);

/// The same with the type and shape of `model`, and `numberAt` each offset.
Value makeLike(OpBuilder &builder, Value model,
               function_ref<int64_t(int64_t)> numberAt);

Value makeInteger(OpBuilder &builder, Type type, int64_t number);

/// Makes an operand a constant with elements in `low..high`.
LogicalResult pin(OpOperand &use, int64_t low, int64_t high, Random &random);

/// `OpModel::repair` hooks that make the second operand a constant that fits.
LogicalResult fitShiftAmount(Operation *op, Fault::Kind fault, Random &random);
LogicalResult fitDivisor(Operation *op, Fault::Kind fault, Random &random);

/// Whether `use` configures its op: see `OpModel::firstParameter`.
bool isParameter(OpOperand &use);
bool isParameter(Value value);

//===--- Finding things ---===//

/// The ops inside `root` in program order, but for implied bodies and
/// schedules.
SmallVector<Operation *> opsIn(Operation *root);

/// Whether one of those is of `dialect`.
bool usesDialect(Operation *root, StringRef dialect);

/// The values that an op at the place of `op` may use, in program order.
SmallVector<Value> valuesBefore(Operation *op);

/// The innermost op around `op` that lets no value in from outside.
Operation *scopeOf(Operation *op);

/// One of the values before `op` that `suits`, or null.
Value pickValue(Operation *op, Random &random, function_ref<bool(Value)> suits);

/// An unregistered op counts as one if it ends a block.
bool isTerminator(Operation *op);

/// Whether the model of `op` or of its dialect has `property`.
bool has(Operation *op, OpModel::Property property);

//===--- Subscripts ---===//

/// A read or write by an op that is `OpModel::Subscripted`.
struct Access {
  /// Nothing if `op` is not one.
  static std::optional<Access> of(Operation *op);

  Operation *op;
  OpOperand *base;
  /// The operands of `map` if there is one, else the subscripts themselves.
  MutableArrayRef<OpOperand> indices;
  AffineMap map;
};

/// Bounds on an index for tame inputs, if its definition shows any.
std::optional<IndexRange> rangeOf(Value index);

/// The same for the greatest result of `map`, or for the least.
std::optional<IndexRange> extremeOf(AffineMap map, ValueRange operands,
                                    bool greatest);

/// The same for the induction variable of a loop with such bounds.
std::optional<IndexRange> counterBetween(std::optional<IndexRange> lower,
                                         std::optional<IndexRange> upper);

/// Brings each subscript that may leave its dimension back inside, changing it
/// as little as possible. Fails if all are inside already.
LogicalResult fitSubscripts(Access access, Random &random);

//===--- Shapes ---===//

/// The shape of `value`; empty for a scalar. A dynamic size is the one that a
/// cast hid, or else 1.
Dims likelyShape(Value value);

/// The sizes in the type of `value`, which is ranked.
ArrayRef<int64_t> sizesOf(Value value);

/// Overwrites the static sizes of `value` with those that `shape` knows.
LogicalResult refine(Value value, ArrayRef<int64_t> shape);

/// Changes static `sizes` as little as it can to make their product `count`.
void factorize(MutableArrayRef<int64_t> sizes, int64_t count);

/// Moves and trims the static parts of a slice until it lies inside `whole`.
void fitSlice(ArrayRef<int64_t> whole, Dims &offsets, Dims &sizes,
              ArrayRef<int64_t> strides);

/// Recomputes result shapes from operands and attributes, after an edit. What
/// it cannot mend is left for the verifier or the interpreter to refuse.
LogicalResult propagateShapes(ModuleOp module);

//===--- Restructuring ---===//

/// Makes the type of `function` that of its entry block and its returns.
void updateFunctionType(func::FuncOp function);
Value addArgument(func::FuncOp function, Type type);

/// Keeps the op's `operandSegmentSizes` right.
void eraseOperand(Operation *op, unsigned position);

/// Replaces `op` by one without the result at `position`, which has no uses.
void eraseResult(Operation *op, unsigned position);

/// Replaces `op` by a copy of `body`, run once on `arguments`. The last
/// operands of its terminator become the results.
LogicalResult replaceByBody(Operation *op, Block &body, ValueRange arguments);

/// Offers to make each value that `loop` carries stay what it starts as. Those
/// are its results, its last operands, the last arguments of each region, and
/// the last that each region from `firstYielding` on yields.
void offerToDropCarried(Operation *loop, Edits &edits,
                        unsigned firstYielding = 0);

/// Erases dead ops, and the functions and globals that `entry` cannot reach.
void removeDeadCode(func::FuncOp entry);

} // namespace passfuzz::edit

#endif // PASSFUZZ_EDITING_H
