//===- Editing.h - The engines' side of editing -----------------*- C++ -*-===//

#ifndef PASSFUZZ_GENERATORS_EDITING_H
#define PASSFUZZ_GENERATORS_EDITING_H

#include "passfuzz/Editing.h"

#include "mlir/IR/TypeUtilities.h"

namespace passfuzz::edit {

//===--- Models ---===//

/// The model of `op`, and then that of its dialect, as far as there are any.
SmallVector<const OpModel *, 2> modelsFor(Operation *op);

/// That hook of `op` or else of its dialect, or null.
template <typename HookT>
const HookT *hookOf(Operation *op, HookT OpModel::*hook) {
  for (const OpModel *model : modelsFor(op))
    if (model->*hook)
      return &(model->*hook);
  return nullptr;
}

template <typename Entry>
ArrayRef<Entry> entriesFor(Operation *op) {
  return Registry::of(op->getContext()).all<Entry>();
}

/// Whether the interpreter lacks `op`. Edits of such an op are guesses, which
/// the verifier judges.
bool isUnknown(Operation *op);

//===--- What is left alone ---===//

/// Whether `op` holds transform ops, and so is no part of the program.
bool isSchedule(Operation *op);
bool hasImpliedBody(Operation *op);

/// Whether any op may be put beside `op`: not so in the body of a reduction.
bool isInPlainBlock(Operation *op);

/// Visits the ops inside `root` in program order, but for schedules.
void forEachOp(Operation *root, function_ref<void(Operation *)> visit);

//===--- Constants and attributes ---===//

/// Whether `op` has no result, and `contentsOf` may read it.
bool isGlobal(Operation *op);
bool isParameterType(Type type);

/// The values that one attribute of an op may take: see `Setting`.
struct Choices {
  StringRef name;
  SmallVector<Attribute> values;
  bool isPromise;

  /// The position in `values` of the one that `op` has.
  size_t positionIn(Operation *op) const;
};

SmallVector<Choices> choicesOf(Operation *op);

//===--- Shapes ---===//

/// `propagateShapes`, with `rule` for the sizes that attributes hold.
LogicalResult refitAll(ModuleOp module, ShapeRule rule);

/// Makes each signature that of its function's body.
void updateFunctionTypes(ModuleOp module);

//===--- Dead code ---===//

/// Whether all that `op` does is to free a buffer.
bool isDeallocation(Operation *op);

/// Whether nothing observes `op`: it has no effect and no user, or it allocates
/// a buffer that is only written.
bool isDead(Operation *op);

/// The symbols of `module` that nothing else names, but for `entry`. None if
/// that is null, since any of them may then be the program.
SmallVector<Operation *> unusedSymbols(ModuleOp module, Operation *entry);

/// `entry` may be null.
void removeDeadCode(ModuleOp module, Operation *entry);

} // namespace passfuzz::edit

#endif // PASSFUZZ_GENERATORS_EDITING_H
