//===- Generic.h - Editing ops of which nothing is known --------*- C++ -*-===//

#ifndef PASSFUZZ_GENERATORS_LEARNED_GENERIC_H
#define PASSFUZZ_GENERATORS_LEARNED_GENERIC_H

#include "passfuzz/support/Basics.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace passfuzz::learned {

template <typename T>
std::string textOf(T typeOrAttribute) {
  return formatv("{0}", typeOrAttribute);
}

/// Whether an input of `type` can be drawn without any lowering.
bool isBuiltinData(Type type);

/// Whether the interpreter lacks a meaning for `op`.
bool isUserOp(Operation *op);

/// An unregistered op counts as one if it ends its block and has no result.
bool endsBlock(Operation *op);

/// What `edit::opsIn` gives, but for terminators.
SmallVector<Operation *> statementsIn(Operation *root);

/// The values that an op just before `op` may use, in program order. An
/// unregistered op is taken to be isolated unless its region shows otherwise.
SmallVector<Value> valuesBefore(Operation *op);

/// Its properties, and those of its attributes that belong to no other dialect.
NamedAttrList settingsOf(Operation *op);

/// The op of `module` with this name, or null. Unlike MLIR's lookup, it sees
/// the properties of an unregistered op.
Operation *findSymbol(ModuleOp module, StringAttr name);

/// Puts an op like `op` in its place, and gives it. Gives null, changing
/// nothing, if a registered op cannot hold `settings`.
Operation *rebuild(Operation *op, OperationName name, NamedAttrList settings);

/// Sets one of `settingsOf(op)`, or removes it if `value` is null.
Operation *withSetting(Operation *op, StringRef name, Attribute value);

Value addArgument(func::FuncOp function, Type type);
void addResult(func::FuncOp function, Value value);

/// Returns each value that nothing uses, drops unused constants and arguments,
/// and brings the function's type up to date.
void keepAllLive(func::FuncOp function);

/// Makes the function's type that of its block.
void updateType(func::FuncOp function);

} // namespace passfuzz::learned

#endif // PASSFUZZ_GENERATORS_LEARNED_GENERIC_H
