//===- LoopPasses.cpp - Passes for loops, buffers and vectors -------------===//

#include "oracle/Catalogue.h"

namespace passfuzz {

/// Affine programs with the features `aim`, and now and then the loops that
/// TOSA and linalg programs lower to at `stage`.
static std::vector<Habitat> loops(Stage stage,
                                  std::vector<std::vector<StringRef>> aims) {
  std::vector<Habitat> habitats;
  for (std::vector<StringRef> &aim : aims)
    habitats.push_back({"affine", std::move(aim), Stage::Source, 1});
  double rare = 0.03 * habitats.size();
  habitats.push_back({"tosa", {}, stage, rare});
  habitats.push_back({"linalg", {}, stage, rare});
  return habitats;
}

static std::vector<PassEntry> affinePasses() {
  auto nests = [](std::vector<std::vector<StringRef>> aims) {
    return loops(Stage::Affine, std::move(aims));
  };
  const std::vector<Habitat> indexOps = {
      {"affine", {"map.delinearize", "map.linearize"}}};

  return {
      {.name = "affine-data-copy-generate",
       .habitats =
           nests({{"nest"}, {"nest", "access.memref"}, {"nest", "subscript"}}),
       // Other memory spaces, and DMA, do not lower for the host.
       .options = {{"generate-dma=false fast-mem-space=0"},
                   {"", "", "fast-mem-capacity=1"},
                   {"", "skip-non-unit-stride-loops"}}},
      {.name = "affine-expand-index-ops", .habitats = indexOps},
      {.name = "affine-expand-index-ops-as-affine", .habitats = indexOps},
      {.name = "affine-fold-memref-alias-ops",
       .habitats = {{"affine", {"nest", "access.view"}}}},
      {.name = "affine-loop-coalescing",
       .habitats = nests({{"nest.perfect", "nest.stencil"},
                          {"nest.perfect", "carry.values"},
                          {"scf.nest", "carry.values", "bound.symbolic"}})},
      {.name = "affine-loop-fusion",
       .habitats = nests({{"nest.temporary"},
                          {"nest.temporary", "pair"},
                          {"nest.producer-consumer", "nest.siblings"},
                          {"nest.producer-consumer", "pair.interrupted",
                           "access.view", "access.call"}}),
       .options = {{"", "maximal"},
                   {"", "", "", "", "mode=producer", "mode=sibling"},
                   {"", "compute-tolerance=10"}}},
      {.name = "affine-loop-invariant-code-motion",
       .habitats = nests({{"nest", "subscript.constant"},
                          {"nest", "subscript.constant", "access.view"},
                          {"nest.loop", "nest.if", "scalar", "map",
                           "bound.symbolic", "bound.empty"}})},
      {.name = "affine-loop-normalize",
       .habitats =
           nests({{"nest", "bound"}, {"nest", "bound.offset", "bound.step"}}),
       .options = {{"", "promote-single-iter"}}},
      {.name = "affine-loop-tile",
       .habitats = nests({{"nest.stencil"},
                          {"nest.perfect", "bound.step", "bound.offset"},
                          {"nest"}}),
       .options = {{"tile-size=2", "tile-size=2", "tile-size=3", "tile-size=4",
                    "tile-sizes=2,3", "tile-sizes=3,1,2", "cache-size=1"},
                   {"", "", "separate"}}},
      {.name = "affine-loop-unroll",
       .habitats =
           nests({{"nest"}, {"nest.loop", "carry"}, {"nest.loop", "bound"}}),
       .options = {{"", "unroll-factor=2", "unroll-factor=2", "unroll-factor=3",
                    "unroll-factor=-1",
                    "unroll-factor=-1 unroll-full-threshold=3"},
                   {"", "", "unroll-up-to-factor"},
                   {"", "", "cleanup-unroll"},
                   {"", "", "", "unroll-num-reps=2"}}},
      {.name = "affine-loop-unroll-jam",
       // It looks only at a loop that is the first op of its function.
       .habitats = nests({{"nest.reduction", "constant.in-place"},
                          {"nest.perfect", "nest.imperfect", "nest.stencil",
                           "constant.in-place"},
                          {"nest.loop", "carry.values", "constant.in-place"}}),
       .options = {{"", "unroll-jam-factor=2", "unroll-jam-factor=2",
                    "unroll-jam-factor=3"}},
       .dispute = "tests no dependence"},
      {.name = "affine-parallelize",
       .habitats =
           nests({{"nest"}, {"nest.reduction"}, {"nest", "access.view"}}),
       .options = {{"", "parallel-reductions"}, {"", "", "max-nested=1"}},
       .rounding = Rounding::Reassociated,
       .roundingOption = "parallel-reductions"},
      {.name = "affine-raise-from-memref",
       .habitats = {{"affine", {"nest", "access.memref"}}}},
      {.name = "affine-scalrep",
       .habitats = nests({{"memory.reload", "memory.cell", "access.again"},
                          {"memory.reload", "access.again"},
                          {"memory.cell"},
                          {"nest", "access.again"},
                          {"memory.reload", "vector.store"},
                          {"memory", "access.again", "access.view", "scf"}})},
      {.name = "affine-simplify-min-max",
       .habitats = {{"affine",
                     {"map.min-max", "map.compose", "scf.for", "nest.loop"}}}},
      {.name = "affine-simplify-structures",
       .habitats = {{"affine", {"map", "expr"}, Stage::Source, 3},
                    {"affine",
                     {"nest", "subscript.arbitrary", "bound.min-max"}}}},
      {.name = "affine-super-vectorize",
       .habitats = nests({{"nest.elementwise"},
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
       .habitats = nests(
           {{"nest", "bound"}, {"map", "expr"}, {"nest.parallel", "nest.if"}})},
  };
}

static std::vector<PassEntry> scfPasses() {
  auto serial = [](std::vector<std::vector<StringRef>> aims) {
    std::vector<Habitat> habitats = loops(Stage::Scf, std::move(aims));
    habitats.push_back({"affine", {"nest", "bound"}, Stage::Scf, 0.3});
    return habitats;
  };
  auto parallel = [](std::vector<std::vector<StringRef>> aims) {
    return loops(Stage::ScfParallel, std::move(aims));
  };
  const std::vector<Habitat> foralls = {{"affine", {"scf.forall"}}};

  return {
      // These two leave affine ops where they are not valid, so none may
      // remain.
      {.name = "convert-scf-to-cf",
       .habitats = {{"affine", {"scf"}, Stage::Scf},
                    {"tosa", {}, Stage::ScfParallel, 0.05},
                    {"linalg", {}, Stage::Scf, 0.05}},
       .needsItsStage = true},
      {.name = "lift-cf-to-scf",
       .habitats = {{"affine", {"cf"}, Stage::Scf, 2},
                    {"affine", {"scf"}, Stage::Scf, 1, "convert-scf-to-cf"}},
       .needsItsStage = true},
      {.name = "scf-for-loop-canonicalization",
       .habitats = serial(
           {{"scf.for", "scf.parallel", "map.tile-size", "bound.step"}})},
      {.name = "scf-for-loop-peeling",
       .habitats = serial(
           {{"scf.for", "scf.nest", "bound.step", "bound.symbolic"},
            {"scf.for", "scf.narrow-for", "map.tile-size", "bound.step"}}),
       .options = {{"", "", "peel-front"}, {"", "skip-partial=false"}}},
      {.name = "scf-for-loop-range-folding",
       .habitats = serial({{"scf.for", "counter.derived"},
                           {"scf.narrow-for", "counter.derived"}})},
      {.name = "scf-for-loop-specialization",
       .habitats = {{"affine", {"scf.for", "scf.nest", "bound.min-max"}}}},
      {.name = "scf-for-to-while",
       .habitats =
           serial({{"scf.for", "scf.nest", "scf.narrow-for", "carry"}})},
      {.name = "scf-forall-to-for", .habitats = foralls},
      {.name = "scf-forall-to-parallel", .habitats = foralls},
      {.name = "scf-parallel-for-to-nested-fors",
       .habitats = parallel({{"scf.parallel"}})},
      {.name = "scf-parallel-loop-fusion",
       .habitats =
           parallel({{"scf.parallel-pair"},
                     {"scf.parallel-pair", "access.call", "access.vector"},
                     {"scf.parallel-pair", "access.view"}})},
      {.name = "scf-parallel-loop-specialization",
       .habitats = {{"affine", {"scf.parallel", "bound.min-max"}}}},
      {.name = "scf-parallel-loop-tiling",
       .habitats = parallel(
           {{"scf.parallel"}, {"scf.parallel", "bound.step", "bound.offset"}}),
       .options = {{"parallel-loop-tile-sizes=2", "parallel-loop-tile-sizes=3",
                    "parallel-loop-tile-sizes=2,2",
                    "parallel-loop-tile-sizes=4,3"},
                   {"", "no-min-max-bounds"}}},
  };
}

static std::vector<PassEntry> bufferPasses() {
  const std::vector<Habitat> views = {
      {"affine",
       {"scf", "memory", "access.view", "access.memref"},
       Stage::Source,
       1},
      {"affine", {"vector", "access.view"}, Stage::Source, 2},
      {"linalg", {}, Stage::Scf, 0.2},
      {"tosa", {}, Stage::Scf, 0.1}};

  return {
      {.name = "fold-memref-alias-ops", .habitats = views},
      {.name = "expand-strided-metadata", .habitats = views},

      {.name = "promote-buffers-to-stack",
       .habitats = {{"affine", {"memory.local", "nest.temporary"}},
                    {"linalg", {}, Stage::Scf, 0.2}},
       .options = {{"", "max-alloc-size-in-bytes=32"}}},
      {.name = "convert-vector-to-scf",
       .habitats = {{"affine", {"vector", "transfer"}}},
       // Rolled loops down to rank 0 view a padded vector as dense elements.
       .options = {{"", "full-unroll", "full-unroll target-rank=0"}}},
      {.name = "lower-vector-multi-reduction",
       .habitats = {{"affine", {"vector.multi_reduction"}}},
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
