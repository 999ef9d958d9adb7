//===- LinalgPasses.cpp - Passes on linalg, tensors and buffers -----------===//

#include "passfuzz/Catalogue.h"

namespace passfuzz {

static Workload written(std::vector<StringRef> aim, double weight = 1) {
  return {"linalg", std::move(aim), Stage::Source, weight};
}

static Workload loweredTosa(double weight) {
  return {"tosa", {}, Stage::Linalg, weight};
}

/// Bufferized programs that still hold their linalg ops, after `passes`.
static std::vector<Workload> bufferized(StringRef passes) {
  return {{"linalg", {}, Stage::Source, 2, passes},
          {"linalg", {"control"}, Stage::Source, 2, passes},
          {"tosa", {}, Stage::Linalg, 0.5, passes}};
}

#define BUFFERIZE                                                              \
  "convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-"       \
  "boundaries}"

std::vector<PassEntry> linalgPasses() {
  const std::vector<Workload> lookalikes = {
      written({"lookalike"}, 3), written({"lookalike.contraction"}, 2),
      written({"generic"}, 0.5), loweredTosa(0.5)};
  const std::vector<Workload> named = {written({"named", "category"}, 3),
                                       loweredTosa(0.5)};
  const std::vector<Workload> sizes = {
      written({"size", "layout", "reshape", "subset"}, 2),
      written({"size"}, 2)};

  return {
      // Between forms of linalg ops.
      {.name = "linalg-generalize-named-ops", .workloads = named},
      {.name = "linalg-specialize-generic-ops", .workloads = lookalikes},
      {.name = "linalg-morph-ops",
       .workloads = {written({"named", "category", "lookalike"}, 3),
                     loweredTosa(0.5)},
       .options = {{"named-to-category", "named-to-generic", "generic-to-named",
                    "category-to-generic",
                    "named-to-category category-to-generic"}}},
      {.name = "convert-elementwise-to-linalg",
       .workloads = {written({"arith.on-tensors"})}},
      {.name = "convert-tensor-to-linalg",
       .workloads = {written({"layout.pad"}, 3), loweredTosa(0.2)}},

      // Rewrites of linalg on tensors.
      {.name = "linalg-fuse-elementwise-ops",
       .workloads =
           {written({"generic"}, 3),
            written({"generic", "reshape", "source"}, 2),
            {"linalg", {}, Stage::Source, 1, "linalg-generalize-named-ops"},
            loweredTosa(1.5)}},
      {.name = "linalg-fold-unit-extent-dims",
       .workloads = {written({"generic", "shape.unit"}, 3),
                     written({"shape.unit", "layout", "subset", "lookalike"},
                             2),
                     loweredTosa(1)},
       .options = {{"", "use-rank-reducing-slices"}}},
      {.name = "linalg-inline-scalar-operands",
       .workloads = {written({"generic", "input", "map.constant"}, 3),
                     loweredTosa(0.3)}},
      {.name = "linalg-fold-into-elementwise",
       .workloads = {written({"category", "map.permuted"})}},
      {.name = "linalg-detensorize",
       .workloads = {written({"generic.parallel", "shape.scalar"})},
       .options = {{"aggressive-mode", "aggressive-mode", "aggressive-mode",
                    ""}}},

      // Tensors.
      {.name = "fold-tensor-subset-ops",
       .workloads = {written({"subset.transfer", "subset.embed-twice"}, 3),
                     written({"subset", "slice"})}},
      {.name = "loop-invariant-subset-hoisting",
       .workloads = {written({"control.for-on-slice"})}},
      {.name = "eliminate-empty-tensors",
       .workloads = {written({"subset.embed-computed", "subset.update"}, 3),
                     written(
                         {"subset", "named.elementwise", "generic.parallel"})}},
      {.name = "empty-tensor-to-alloc-tensor",
       .workloads = {written({}, 3), loweredTosa(0.5)}},
      {.name = "reify-result-shapes",
       .workloads = {written({"size.dynamic", "layout"})}},
      {.name = "resolve-ranked-shaped-type-result-dims", .workloads = sizes},
      {.name = "resolve-shaped-type-result-dims", .workloads = sizes},

      // Buffers.
      {.name = "one-shot-bufferize",
       .workloads = {written({"output.in-use", "result.intermediate", "named",
                              "generic", "subset", "element"},
                             2),
                     written({"output.in-use", "control"}, 2), written({}),
                     loweredTosa(0.5)},
       .options =
           {{"bufferize-function-boundaries"},
            {"", "", "function-boundary-type-conversion=identity-layout-map",
             "function-boundary-type-conversion=fully-dynamic-layout-map"},
            {"", "", "",
             "analysis-heuristic=top-down allow-return-allocs-from-loops",
             "analysis-heuristic=bottom-up-from-terminators",
             "copy-before-write allow-return-allocs-from-loops",
             "allow-return-allocs-from-loops"}}},
      {.name = "convert-linalg-to-loops", .workloads = bufferized(BUFFERIZE)},
      {.name = "convert-linalg-to-affine-loops",
       .workloads = bufferized(BUFFERIZE)},
      {.name = "convert-linalg-to-parallel-loops",
       .workloads = bufferized(BUFFERIZE)},
      {.name = "ownership-based-buffer-deallocation",
       .workloads = bufferized(BUFFERIZE)},
      {.name = "buffer-deallocation-simplification",
       .workloads =
           bufferized(BUFFERIZE ",ownership-based-buffer-deallocation")},
      {.name = "bufferization-lower-deallocations",
       .workloads =
           bufferized(BUFFERIZE ",ownership-based-buffer-deallocation")},
      {.name = "convert-bufferization-to-memref",
       .workloads =
           bufferized(BUFFERIZE ",ownership-based-buffer-deallocation")},
      {.name = "optimize-allocation-liveness",
       .workloads = bufferized(
           BUFFERIZE ",ownership-based-buffer-deallocation,canonicalize,"
                     "buffer-deallocation-simplification,bufferization-lower-"
                     "deallocations,canonicalize")},
  };
}

} // namespace passfuzz
