//===- Edits.cpp - Repair, mutation and shrinking -------------------------===//

#include "dialects/vector/Families.h"
#include "passfuzz/Editing.h"

namespace passfuzz::dialects::vector {

static SmallVector<Attribute> kindsOf(Operation *op) {
  using enum CombiningKind;
  if (!isa<ReductionOp>(op) || !op->getResult(0).getType().isInteger())
    return {};
  SmallVector<Attribute> kinds;
  for (CombiningKind kind :
       {ADD, MUL, XOR, AND, OR, MINSI, MAXSI, MINUI, MAXUI})
    kinds.push_back(CombiningKindAttr::get(op->getContext(), kind));
  return kinds;
}

void addEdits(Registry &registry) {
  addProperties<LoadOp, StoreOp, MaskedLoadOp, MaskedStoreOp, TransferReadOp,
                TransferWriteOp>(registry, OpModel::Subscripted);
  registry.add(Setting{"kind", kindsOf});
  registry.add(PrintWriter{[](OpBuilder &builder, Value value) -> Operation * {
    return PrintOp::create(builder, value.getLoc(), value);
  }});
  registry.model("vector").addTraits = [](Operation *, TraitWords &words) {
    words.companions.insert("vector");
  };
}

} // namespace passfuzz::dialects::vector
