//===- Passes.cpp - The catalogue of func passes --------------------------===//

#include "dialects/common/Workloads.h"
#include "dialects/func/Families.h"

namespace passfuzz::dialects::func {

using namespace common;

void addPasses(Registry &registry) {
  registry.add<PassEntry>({
      {.name = "duplicate-function-elimination",
       .workloads = {{"affine",
                      {feature::accessCall, feature::callTwin,
                       feature::callScalars}}}},
  });
}

} // namespace passfuzz::dialects::func
