//===- Dialect.cpp - Registering and lowering bufferization ---------------===//

#include "dialects/bufferization/Families.h"
#include "dialects/vector/Families.h"
#include "passfuzz/LoweringStep.h"
#include "passfuzz/OpModel.h"
#include "passfuzz/semantics/Aliasing.h"

namespace passfuzz::dialects::bufferization {

static void addLoweringSteps(Registry &registry) {
  using C = const Contents &;
  registry.add<LoweringStep>({
      {Level::Tensors, "one-shot-bufferize",
       "bufferize-function-boundaries allow-return-allocs-from-loops",
       Anchor::Module,
       [](C c) { return c.tensors && !vector::needsUnitStrides(c.module); }},
      {Level::Tensors, "one-shot-bufferize",
       "bufferize-function-boundaries allow-return-allocs-from-loops "
       "function-boundary-type-conversion=identity-layout-map",
       Anchor::Module,
       [](C c) { return c.tensors && vector::needsUnitStrides(c.module); }},
      {Level::BufferOwnership, "convert-bufferization-to-memref", "",
       Anchor::Module,
       [](C c) {
         return c.has({"bufferization.clone", "bufferization.dealloc"});
       }},
  });
}

/// A buffer that is freed goes with its condition.
static void dropFreedBuffer(DeallocOp op, Edits &edits) {
  for (unsigned i = 0; i < op.getMemrefs().size(); ++i)
    edits.push_back([=](Case &) mutable {
      op.getConditionsMutable().erase(i);
      op.getMemrefsMutable().erase(i);
      return success();
    });
}

void registerDialect(Registry &registry) {
  registry.add(LoadedDialect{"bufferization"});
  addBufferizationOps(registry);
  addExamples(registry);
  registry.model<DeallocOp>().shrinkBy(Move::DropOperand, dropFreedBuffer);
  registry.add(PromisesNoAlias{[](Operation *op) {
    return TypeSwitch<Operation *, bool>(op)
        .Case<ToTensorOp, MaterializeInDestinationOp>(
            [](auto op) { return op.getRestrict(); })
        .Default(false);
  }});
  addPasses(registry);
  addLoweringSteps(registry);
}

} // namespace passfuzz::dialects::bufferization
