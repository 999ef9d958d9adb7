//===- Editing.h - Small edits to any program that verifies -----*- C++ -*-===//

#ifndef PASSFUZZ_GENERATORS_EDITING_H
#define PASSFUZZ_GENERATORS_EDITING_H

#include "passfuzz/semantics/Datum.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

/// What repair, mutation and shrinking share. Nothing here calls a folder.
namespace passfuzz::edit {

//===--- Numbers ---===//

/// `number` as a value of `type`, wrapped or rounded to fit.
Scalar scalarOf(ScalarType type, int64_t number);

/// A tensor whose elements are `numberAt` their row-major offsets.
Tensor numbered(ScalarType type, ArrayRef<int64_t> shape,
                function_ref<int64_t(int64_t)> numberAt);

/// The shape of `value`; empty for a scalar. A dynamic size is the one that a
/// cast hid, or else 1.
Dims likelyShape(Value value);

//===--- Constants ---===//

/// Whether `op` is an arith.constant, a tosa.const or a tosa.const_shape.
bool isConstant(Operation *op);

/// The contents of a constant or the initial contents of a global, unless they
/// are huge or of a type that the interpreter lacks.
std::optional<Tensor> contentsOf(Operation *op);
std::optional<int64_t> integerOf(Value value);

/// Changes what `contentsOf` reads, keeping the op's type.
void setContents(Operation *op, const Tensor &contents);

/// A value of `type` that holds `contents`, in the dialect of the program
/// around it. A memref is a new global. Null if `type` has no constants.
Value makeConstant(OpBuilder &builder, Type type, const Tensor &contents);

/// The same with the type and shape of `model`, and `numberAt` each offset.
Value makeLike(OpBuilder &builder, Value model,
               function_ref<int64_t(int64_t)> numberAt);
Value makeInteger(OpBuilder &builder, Type type, int64_t number);

/// Whether `use` configures a TOSA op, as a shape, a zero point or a shift
/// does. It must be a constant, and the op's other operands limit its value.
bool isParameter(OpOperand &use);
bool isParameter(Value value);

//===--- Finding things ---===//

/// The ops inside `root` in program order, but for the bodies of named linalg
/// ops, which are implied and not printed.
SmallVector<Operation *> opsIn(Operation *root);

/// The values that an op at the place of `op` may use, in program order.
SmallVector<Value> valuesBefore(Operation *op);

bool isTosa(Operation *op);
bool isTerminator(Operation *op);

//===--- Restructuring ---===//

/// Makes the type of `function` that of its entry block and its returns.
void updateFunctionType(func::FuncOp function);

/// Replaces a parallel loop without results by a nest of serial ones.
LogicalResult serialize(Operation *loop);

/// Whether nothing observes `op`: it has no effect and no user, or it allocates
/// a buffer that is only written.
bool isDead(Operation *op);

/// Erases dead ops, and the functions and globals that `entry` cannot reach.
void removeDeadCode(func::FuncOp entry);

/// The symbols beside `entry` that nothing else names.
SmallVector<Operation *> unusedSymbols(func::FuncOp entry);

} // namespace passfuzz::edit

#endif // PASSFUZZ_GENERATORS_EDITING_H
