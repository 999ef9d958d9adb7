//===- Siblings.cpp - Ops that can stand for each other -------------------===//

#include "mutators/Siblings.h"
#include "generators/Editing.h"

namespace passfuzz {

using namespace edit;

static const Siblings *groupOf(Operation *op) {
  for (const Siblings &group : entriesFor<Siblings>(op))
    if (llvm::is_contained(group.names, op->getName().getStringRef()) &&
        (!group.holdFor || group.holdFor(op)))
      return &group;
  return nullptr;
}

ArrayRef<StringRef> siblingsOf(Operation *op) {
  const Siblings *group = groupOf(op);
  return group ? ArrayRef(group->names) : ArrayRef<StringRef>();
}

LogicalResult replaceBySibling(Operation *op, StringRef name) {
  const Siblings *group = groupOf(op);
  if (!group || name == op->getName().getStringRef())
    return failure();
  OpBuilder builder(op);
  OperationState state(op->getLoc(), name);
  state.addTypes(op->getResultTypes());
  for (OpOperand &use : op->getOpOperands())
    if (!isParameter(use))
      state.addOperands(use.get());
  for (StringAttr known : state.name.getAttributeNames())
    if (Attribute value = op->getAttr(known))
      state.addAttribute(known, value);
  if (group->complete && failed(group->complete(builder, state)))
    return failure();
  op->replaceAllUsesWith(builder.create(state));
  op->erase();
  return success();
}

} // namespace passfuzz
