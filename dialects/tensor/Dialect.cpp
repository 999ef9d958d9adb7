//===- Dialect.cpp - Registering tensor -----------------------------------===//

#include "dialects/common/MixedLists.h"
#include "dialects/tensor/Families.h"

namespace passfuzz::dialects::tensor {

void registerDialect(Registry &registry) {
  registry.add(LoadedDialect{"tensor"});
  registry.add(DynamicSizes{
      common::writeCast<CastOp, RankedTensorType>,
      common::moveSizesToOperands<EmptyOp, GenerateOp, SplatOp, ExpandShapeOp,
                                  ExtractSliceOp, InsertSliceOp>});
  addElements(registry);
  addSlices(registry);
  addPadding(registry);
  addReshapes(registry);
  addGather(registry);
  addPasses(registry);
}

} // namespace passfuzz::dialects::tensor
