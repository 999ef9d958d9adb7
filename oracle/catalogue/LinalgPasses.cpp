//===- LinalgPasses.cpp - Passes on linalg, tensors and buffers -----------===//

#include "oracle/Catalogue.h"

namespace passfuzz {

static Habitat written(std::vector<StringRef> aim, double weight = 1) {
  return {"linalg", std::move(aim), Stage::Source, weight};
}

static Habitat loweredTosa(double weight) {
  return {"tosa", {}, Stage::Linalg, weight};
}

/// Bufferized programs that still hold their linalg ops, after `passes`.
static std::vector<Habitat> bufferized(StringRef passes) {
  return {{"linalg", {}, Stage::Source, 2, passes},
          {"linalg", {"control"}, Stage::Source, 2, passes},
          {"tosa", {}, Stage::Linalg, 0.5, passes}};
}

#define BUFFERIZE                                                              \
  "convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-"       \
  "boundaries}"

std::vector<PassEntry> linalgPasses() {
  const std::vector<Habitat> lookalikes = {
      written({"lookalike"}, 3), written({"lookalike.contraction"}, 2),
      written({"generic"}, 0.5), loweredTosa(0.5)};
  const std::vector<Habitat> named = {written({"named", "category"}, 3),
                                      loweredTosa(0.5)};
  const std::vector<Habitat> sizes = {
      written({"size", "layout", "reshape", "subset"}, 2),
      written({"size"}, 2)};

  return {
      // Between forms of linalg ops.
      {.name = "linalg-generalize-named-ops", .habitats = named},
      {.name = "linalg-specialize-generic-ops", .habitats = lookalikes},
      {.name = "linalg-morph-ops",
       .habitats = {written({"named", "category", "lookalike"}, 3),
                    loweredTosa(0.5)},
       .options = {{"named-to-category", "named-to-generic", "generic-to-named",
                    "category-to-generic",
                    "named-to-category category-to-generic"}}},
      {.name = "convert-elementwise-to-linalg",
       .habitats = {written({"arith.on-tensors"})}},
      {.name = "convert-tensor-to-linalg",
       .habitats = {written({"layout.pad"}, 3), loweredTosa(0.2)}},

      // Rewrites of linalg on tensors.
      {.name = "linalg-fuse-elementwise-ops",
       .habitats =
           {written({"generic"}, 3),
            written({"generic", "reshape", "source"}, 2),
            {"linalg", {}, Stage::Source, 1, "linalg-generalize-named-ops"},
            loweredTosa(1.5)}},
      {.name = "linalg-fold-unit-extent-dims",
       .habitats = {written({"generic", "shape.unit"}, 3),
                    written({"shape.unit", "layout", "subset", "lookalike"}, 2),
                    loweredTosa(1)},
       .options = {{"", "use-rank-reducing-slices"}}},
      {.name = "linalg-inline-scalar-operands",
       .habitats = {written({"generic", "input", "map.constant"}, 3),
                    loweredTosa(0.3)}},
      {.name = "linalg-fold-into-elementwise",
       .habitats = {written({"category", "map.permuted"})}},
      {.name = "linalg-detensorize",
       .habitats = {written({"generic.parallel", "shape.scalar"})},
       .options = {{"aggressive-mode", "aggressive-mode", "aggressive-mode",
                    ""}}},

      // Tensors.
      {.name = "fold-tensor-subset-ops",
       .habitats = {written({"subset.transfer", "subset.embed-twice"}, 3),
                    written({"subset", "slice"})}},
      {.name = "loop-invariant-subset-hoisting",
       .habitats = {written({"control.for-on-slice"})}},
      {.name = "eliminate-empty-tensors",
       .habitats = {written({"subset.embed-computed", "subset.update"}, 3),
                    written(
                        {"subset", "named.elementwise", "generic.parallel"})}},
      {.name = "empty-tensor-to-alloc-tensor",
       .habitats = {written({}, 3), loweredTosa(0.5)}},
      {.name = "reify-result-shapes",
       .habitats = {written({"size.dynamic", "layout"})}},
      {.name = "resolve-ranked-shaped-type-result-dims", .habitats = sizes},
      {.name = "resolve-shaped-type-result-dims", .habitats = sizes},

      // Buffers.
      {.name = "one-shot-bufferize",
       .habitats = {written({"output.in-use", "result.intermediate", "named",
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
      {.name = "convert-linalg-to-loops", .habitats = bufferized(BUFFERIZE)},
      {.name = "convert-linalg-to-affine-loops",
       .habitats = bufferized(BUFFERIZE)},
      {.name = "convert-linalg-to-parallel-loops",
       .habitats = bufferized(BUFFERIZE)},
      {.name = "ownership-based-buffer-deallocation",
       .habitats = bufferized(BUFFERIZE)},
      {.name = "buffer-deallocation-simplification",
       .habitats =
           bufferized(BUFFERIZE ",ownership-based-buffer-deallocation")},
      {.name = "bufferization-lower-deallocations",
       .habitats =
           bufferized(BUFFERIZE ",ownership-based-buffer-deallocation")},
      {.name = "convert-bufferization-to-memref",
       .habitats =
           bufferized(BUFFERIZE ",ownership-based-buffer-deallocation")},
      {.name = "optimize-allocation-liveness",
       .habitats = bufferized(
           BUFFERIZE ",ownership-based-buffer-deallocation,canonicalize,"
                     "buffer-deallocation-simplification,bufferization-lower-"
                     "deallocations,canonicalize")},
  };
}

} // namespace passfuzz
