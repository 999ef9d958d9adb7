//===- Edits.cpp - Repair, mutation and shrinking -------------------------===//

#include "dialects/bufferization/Families.h"
#include "passfuzz/Editing.h"

namespace passfuzz::dialects::bufferization {

static Value writeCopy(OpBuilder &builder, Value tensor) {
  return AllocTensorOp::create(builder, tensor.getLoc(),
                               cast<RankedTensorType>(tensor.getType()),
                               ValueRange(), tensor);
}

void addEdits(Registry &registry) { registry.add(CopyWriter{writeCopy}); }

} // namespace passfuzz::dialects::bufferization
