//===- LoopPasses.cpp - Passes for loops, buffers and vectors -------------===//

#include "passfuzz/Catalogue.h"

namespace passfuzz {

/// Affine programs with the features `aim`, and now and then the loops that
/// TOSA and linalg programs lower to at `stage`.
static std::vector<Workload> loops(Stage stage,
                                   std::vector<std::vector<StringRef>> aims) {
  std::vector<Workload> workloads;
  for (std::vector<StringRef> &aim : aims)
    workloads.push_back({"affine", std::move(aim), Stage::Source, 1});
  double rare = 0.03 * workloads.size();
  workloads.push_back({"tosa", {}, stage, rare});
  workloads.push_back({"linalg", {}, stage, rare});
  return workloads;
}

static std::vector<PassEntry> affinePasses() {
  auto nests = [](std::vector<std::vector<StringRef>> aims) {
    return loops(Stage::Affine, std::move(aims));
  };
  const std::vector<Workload> indexOps = {
      {"affine", {"map.delinearize", "map.linearize"}}};

  return {
      {.name = "affine-data-copy-generate",
       .workloads =
           nests({{"nest"}, {"nest", "access.memref"}, {"nest", "subscript"}}),
       // Other memory spaces, and DMA, do not lower for the host.
       .options = {{"generate-dma=false fast-mem-space=0"},
                   {"", "", "fast-mem-capacity=1"},
                   {"", "skip-non-unit-stride-loops"}}},
      {.name = "affine-expand-index-ops", .workloads = indexOps},
      {.name = "affine-expand-index-ops-as-affine", .workloads = indexOps},
      {.name = "affine-fold-memref-alias-ops",
       .workloads = {{"affine", {"nest", "access.view"}}}},
      {.name = "affine-loop-coalescing",
       .workloads = nests({{"nest.perfect", "nest.stencil"},
                           {"nest.perfect", "carry.values"},
                           {"scf.nest", "carry.values", "bound.symbolic"}})},
      {.name = "affine-loop-fusion",
       .workloads = nests({{"nest.temporary"},
                           {"nest.temporary", "pair"},
                           {"nest.producer-consumer", "nest.siblings"},
                           {"nest.producer-consumer", "pair.interrupted",
                            "access.view", "access.call"}}),
       .options = {{"", "maximal"},
                   {"", "", "", "", "mode=producer", "mode=sibling"},
                   {"", "compute-tolerance=10"}}},
      {.name = "affine-loop-invariant-code-motion",
       .workloads = nests({{"nest", "subscript.constant"},
                           {"nest", "subscript.constant", "access.view"},
                           {"nest.loop", "nest.if", "scalar", "map",
                            "bound.symbolic", "bound.empty"}})},
      {.name = "affine-loop-normalize",
       .workloads =
           nests({{"nest", "bound"}, {"nest", "bound.offset", "bound.step"}}),
       .options = {{"", "promote-single-iter"}}},
      {.name = "affine-loop-tile",
       .workloads = nests({{"nest.stencil"},
                           {"nest.perfect", "bound.step", "bound.offset"},
                           {"nest"}}),
       .options = {{"tile-size=2", "tile-size=2", "tile-size=3", "tile-size=4",
                    "tile-sizes=2,3", "tile-sizes=3,1,2", "cache-size=1"},
                   {"", "", "separate"}}},
      {.name = "affine-loop-unroll",
       .workloads =
           nests({{"nest"}, {"nest.loop", "carry"}, {"nest.loop", "bound"}}),
       .options = {{"", "unroll-factor=2", "unroll-factor=2", "unroll-factor=3",
                    "unroll-factor=-1",
                    "unroll-factor=-1 unroll-full-threshold=3"},
                   {"", "", "unroll-up-to-factor"},
                   {"", "", "cleanup-unroll"},
                   {"", "", "", "unroll-num-reps=2"}}},
      {.name = "affine-loop-unroll-jam",
       // It looks only at a loop that is the first op of its function.
       .workloads = nests({{"nest.reduction", "constant.in-place"},
                           {"nest.perfect", "nest.imperfect", "nest.stencil",
                            "constant.in-place"},
                           {"nest.loop", "carry.values", "constant.in-place"}}),
       .options = {{"", "unroll-jam-factor=2", "unroll-jam-factor=2",
                    "unroll-jam-factor=3"}},
       .dispute = "tests no dependence"},
      {.name = "affine-parallelize",
       .workloads =
           nests({{"nest"}, {"nest.reduction"}, {"nest", "access.view"}}),
       .options = {{"", "parallel-reductions"}, {"", "", "max-nested=1"}},
       .rounding = Rounding::Reassociated,
       .roundingOption = "parallel-reductions"},
      {.name = "affine-raise-from-memref",
       .workloads = {{"affine", {"nest", "access.memref"}}}},
      {.name = "affine-scalrep",
       .workloads = nests({{"memory.reload", "memory.cell", "access.again"},
                           {"memory.reload", "access.again"},
                           {"memory.cell"},
                           {"nest", "access.again"},
                           {"memory.reload", "vector.store"},
                           {"memory", "access.again", "access.view", "scf"}})},
      {.name = "affine-simplify-min-max",
       .workloads = {{"affine",
                      {"map.min-max", "map.compose", "scf.for", "nest.loop"}}}},
      {.name = "affine-simplify-structures",
       .workloads = {{"affine", {"map", "expr"}, Stage::Source, 3},
                     {"affine",
                      {"nest", "subscript.arbitrary", "bound.min-max"}}}},
      {.name = "affine-super-vectorize",
       .workloads = nests({{"nest.elementwise"},
                           {"nest.elementwise", "subscript"},
                           {"nest.reduction", "nest.parallel"}}),
       .options = {{"virtual-vector-size=2", "virtual-vector-size=3",
                    "virtual-vector-size=4", "virtual-vector-size=2,2",
                    "virtual-vector-size=4 test-fastest-varying=0",
                    "virtual-vector-size=2 vectorize-reductions",
                    "virtual-vector-size=4 vectorize-reductions"}},
       .rounding = Rounding::Reassociated,
       .roundingOption = "vectorize-reductions"},
      {.name = "lower-affine",
       .workloads = nests(
           {{"nest", "bound"}, {"map", "expr"}, {"nest.parallel", "nest.if"}})},
  };
}

static std::vector<PassEntry> scfPasses() {
  auto serial = [](std::vector<std::vector<StringRef>> aims) {
    std::vector<Workload> workloads = loops(Stage::Scf, std::move(aims));
    workloads.push_back({"affine", {"nest", "bound"}, Stage::Scf, 0.3});
    return workloads;
  };
  auto parallel = [](std::vector<std::vector<StringRef>> aims) {
    return loops(Stage::ScfParallel, std::move(aims));
  };
  const std::vector<Workload> foralls = {{"affine", {"scf.forall"}}};

  return {
      // These two leave affine ops where they are not valid, so none may
      // remain.
      {.name = "convert-scf-to-cf",
       .workloads = {{"affine", {"scf"}, Stage::Scf},
                     {"tosa", {}, Stage::ScfParallel, 0.05},
                     {"linalg", {}, Stage::Scf, 0.05}},
       .needsItsStage = true},
      {.name = "lift-cf-to-scf",
       .workloads = {{"affine", {"cf"}, Stage::Scf, 2},
                     {"affine", {"scf"}, Stage::Scf, 1, "convert-scf-to-cf"}},
       .needsItsStage = true},
      {.name = "scf-for-loop-canonicalization",
       .workloads = serial(
           {{"scf.for", "scf.parallel", "map.tile-size", "bound.step"}})},
      {.name = "scf-for-loop-peeling",
       .workloads = serial(
           {{"scf.for", "scf.nest", "bound.step", "bound.symbolic"},
            {"scf.for", "scf.narrow-for", "map.tile-size", "bound.step"}}),
       .options = {{"", "", "peel-front"}, {"", "skip-partial=false"}}},
      {.name = "scf-for-loop-range-folding",
       .workloads = serial({{"scf.for", "counter.derived"},
                            {"scf.narrow-for", "counter.derived"}})},
      {.name = "scf-for-loop-specialization",
       .workloads = {{"affine", {"scf.for", "scf.nest", "bound.min-max"}}}},
      {.name = "scf-for-to-while",
       .workloads =
           serial({{"scf.for", "scf.nest", "scf.narrow-for", "carry"}})},
      {.name = "scf-forall-to-for", .workloads = foralls},
      {.name = "scf-forall-to-parallel", .workloads = foralls},
      {.name = "scf-parallel-for-to-nested-fors",
       .workloads = parallel({{"scf.parallel"}})},
      {.name = "scf-parallel-loop-fusion",
       .workloads =
           parallel({{"scf.parallel-pair"},
                     {"scf.parallel-pair", "access.call", "access.vector"},
                     {"scf.parallel-pair", "access.view"}})},
      {.name = "scf-parallel-loop-specialization",
       .workloads = {{"affine", {"scf.parallel", "bound.min-max"}}}},
      {.name = "scf-parallel-loop-tiling",
       .workloads = parallel(
           {{"scf.parallel"}, {"scf.parallel", "bound.step", "bound.offset"}}),
       .options = {{"parallel-loop-tile-sizes=2", "parallel-loop-tile-sizes=3",
                    "parallel-loop-tile-sizes=2,2",
                    "parallel-loop-tile-sizes=4,3"},
                   {"", "no-min-max-bounds"}}},
  };
}

static std::vector<PassEntry> bufferPasses() {
  const std::vector<Workload> views = {
      {"affine",
       {"scf", "memory", "access.view", "access.memref"},
       Stage::Source,
       1},
      {"affine", {"vector", "access.view"}, Stage::Source, 2},
      {"linalg", {}, Stage::Scf, 0.2},
      {"tosa", {}, Stage::Scf, 0.1}};

  return {
      {.name = "fold-memref-alias-ops", .workloads = views},
      {.name = "expand-strided-metadata", .workloads = views},

      {.name = "promote-buffers-to-stack",
       .workloads = {{"affine", {"memory.local", "nest.temporary"}},
                     {"linalg", {}, Stage::Scf, 0.2}},
       .options = {{"", "max-alloc-size-in-bytes=32"}}},
      {.name = "convert-vector-to-scf",
       .workloads = {{"affine", {"vector", "transfer"}}},
       // Rolled loops down to rank 0 view a padded vector as dense elements.
       .options = {{"", "full-unroll", "full-unroll target-rank=0"}}},
      {.name = "lower-vector-multi-reduction",
       .workloads = {{"affine", {"vector.multi_reduction"}}},
       .options = {{"lowering-strategy=inner-parallel",
                    "lowering-strategy=inner-reduction"}},
       .rounding = Rounding::Reassociated},
  };
}

std::vector<PassEntry> loopPasses() {
  std::vector<PassEntry> entries = affinePasses();
  llvm::append_range(entries, scfPasses());
  llvm::append_range(entries, bufferPasses());
  return entries;
}

} // namespace passfuzz
