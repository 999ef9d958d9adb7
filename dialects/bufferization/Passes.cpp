//===- Passes.cpp - The catalogue of bufferization passes -----------------===//

#include "dialects/bufferization/Families.h"
#include "dialects/common/Workloads.h"

namespace passfuzz::dialects::bufferization {

using namespace common;

void addPasses(Registry &registry) {
  registry.add<PassEntry>({
      {.name = "eliminate-empty-tensors",
       .workloads =
           {onTensors({feature::subsetEmbedComputed, feature::subsetUpdate}, 3),
            onTensors({feature::subset, feature::namedElementwise,
                       feature::genericParallel})}},
      {.name = "empty-tensor-to-alloc-tensor",
       .workloads = {onTensors({}, 3), loweredTosa(0.5)}},
      {.name = "one-shot-bufferize",
       .workloads = {onTensors({feature::outputInUse,
                                feature::resultIntermediate, feature::named,
                                feature::generic, feature::subset,
                                feature::element},
                               2),
                     onTensors({feature::outputInUse, feature::control}, 2),
                     onTensors({}), loweredTosa(0.5)},
       .options =
           {{"bufferize-function-boundaries"},
            {"", "", "function-boundary-type-conversion=identity-layout-map",
             "function-boundary-type-conversion=fully-dynamic-layout-map"},
            {"", "", "",
             "analysis-heuristic=top-down allow-return-allocs-from-loops",
             "analysis-heuristic=bottom-up-from-terminators",
             "copy-before-write allow-return-allocs-from-loops",
             "allow-return-allocs-from-loops"}}},
      {.name = "ownership-based-buffer-deallocation",
       .workloads = bufferized(PASSFUZZ_BUFFERIZE)},
      {.name = "buffer-deallocation-simplification",
       .workloads = bufferized(PASSFUZZ_BUFFERIZE
                               ",ownership-based-buffer-deallocation")},
      {.name = "bufferization-lower-deallocations",
       .workloads = bufferized(PASSFUZZ_BUFFERIZE
                               ",ownership-based-buffer-deallocation")},
      {.name = "convert-bufferization-to-memref",
       .workloads = bufferized(PASSFUZZ_BUFFERIZE
                               ",ownership-based-buffer-deallocation")},
      {.name = "optimize-allocation-liveness",
       .workloads =
           bufferized(PASSFUZZ_BUFFERIZE
                      ",ownership-based-buffer-deallocation,canonicalize,"
                      "buffer-deallocation-simplification,bufferization-lower-"
                      "deallocations,canonicalize")},
      {.name = "promote-buffers-to-stack",
       .workloads = {{"affine", {feature::memoryLocal, feature::nestTemporary}},
                     {"linalg", {}, Stage::Scf, 0.2}},
       .options = {{"", "max-alloc-size-in-bytes=32"}}},
  });
}

} // namespace passfuzz::dialects::bufferization
