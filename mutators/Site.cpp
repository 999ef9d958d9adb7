//===- Site.cpp - Steering mutation to one part of a program --------------===//

#include "mutators/Site.h"

namespace passfuzz {

constexpr StringLiteral siteName = "passfuzz.site";

static void markWithSources(Operation *op, int depth) {
  op->setLoc(NameLoc::get(StringAttr::get(op->getContext(), siteName)));
  for (Value operand : op->getOperands())
    if (Operation *source = operand.getDefiningOp(); source && depth > 0)
      markWithSources(source, depth - 1);
}

void markSite(ModuleOp module, size_t site) {
  module.walk([&](Operation *op) {
    if (site-- != 0)
      return;
    markWithSources(op, 2);
    for (Operation *user : op->getUsers())
      markWithSources(user, 0);
    for (Region &region : op->getRegions())
      for (Operation &child : region.getOps())
        markWithSources(&child, 0);
  });
}

void markWithContents(Operation *op) {
  op->walk([](Operation *inner) { markWithSources(inner, 0); });
}

bool isAtSite(Operation *op) {
  auto name = dyn_cast<NameLoc>(op->getLoc());
  return name && name.getName() == siteName;
}

} // namespace passfuzz
