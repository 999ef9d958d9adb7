//===- Passes.cpp - The catalogue of vector passes ------------------------===//

#include "dialects/common/Workloads.h"
#include "dialects/vector/Families.h"

namespace passfuzz::dialects::vector {

using namespace common;

void addPasses(Registry &registry) {
  registry.add<PassEntry>({
      {.name = "convert-vector-to-scf",
       .workloads = {{"affine", {feature::vector, feature::transfer}}},
       // Rolled loops down to rank 0 view a padded vector as dense elements.
       .options = {{"", "full-unroll", "full-unroll target-rank=0"}}},
      {.name = "lower-vector-multi-reduction",
       .workloads = {{"affine", {feature::vectorMultiReduction}}},
       .options = {{"lowering-strategy=inner-parallel",
                    "lowering-strategy=inner-reduction"}},
       .rounding = Rounding::Reassociated},
  });
}

} // namespace passfuzz::dialects::vector
