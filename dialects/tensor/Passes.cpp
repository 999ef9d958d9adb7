//===- Passes.cpp - The catalogue of tensor passes ------------------------===//

#include "dialects/common/Workloads.h"
#include "dialects/tensor/Families.h"
#include "dialects/vector/Workloads.h"

namespace passfuzz::dialects::tensor {

using namespace common;

void addPasses(Registry &registry) {
  registry.add<PassEntry>({
      {.name = "fold-tensor-subset-ops",
       .workloads =
           {onTensors({feature::subsetTransfer, feature::subsetEmbedTwice}, 3),
            onTensors({feature::subset, feature::slice}),
            onVectors({feature::chainSliceWrite, feature::vectorTransferRead,
                       feature::arrayTensor, feature::arrayView},
                      2)}},
      {.name = "loop-invariant-subset-hoisting",
       .workloads = {onTensors({feature::controlForOnSlice}),
                     onVectors(
                         {feature::chainLoopTransfers, feature::arrayTensor})}},
  });
}

} // namespace passfuzz::dialects::tensor
