//===- Passes.cpp - The catalogue of tensor passes ------------------------===//

#include "dialects/common/Workloads.h"
#include "dialects/tensor/Families.h"

namespace passfuzz::dialects::tensor {

using namespace common;

void addPasses(Registry &registry) {
  registry.add<PassEntry>({
      {.name = "fold-tensor-subset-ops",
       .workloads =
           {onTensors({feature::subsetTransfer, feature::subsetEmbedTwice}, 3),
            onTensors({feature::subset, feature::slice})}},
      {.name = "loop-invariant-subset-hoisting",
       .workloads = {onTensors({feature::controlForOnSlice})}},
  });
}

} // namespace passfuzz::dialects::tensor
