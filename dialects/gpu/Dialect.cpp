//===- Dialect.cpp - Registering gpu, and its passes ----------------------===//

#include "dialects/common/Workloads.h"
#include "dialects/gpu/Families.h"
#include "dialects/scf/ParallelGenerator.h"
#include "passfuzz/OracleHints.h"
#include "passfuzz/Targets.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Pass/PassRegistry.h"

namespace passfuzz::dialects::gpu {

static Workload kernels(std::vector<Feature> aim, StringRef after = "") {
  return {"gpu", std::move(aim), Stage::Source, 1, after};
}

static std::vector<Workload> parallelLoops(StringRef after) {
  return {{"parallel", {}, Stage::Source, 2, after},
          {"parallel", {feature::parallelReduction}, Stage::Source, 2, after},
          {"affine", {feature::scfParallel}, Stage::Scf, 2, after},
          {"affine",
           {feature::scfParallel, feature::boundStep, feature::boundOffset},
           Stage::Scf,
           1,
           after},
          {"linalg", {}, Stage::ScfParallel, 0.3, after}};
}

/// Whether `op` is a loop that shares the body of another with more than the
/// terminator.
static bool isNestedImperfectly(Operation *op) {
  return isa<LoopLikeOpInterface>(op) &&
         isa<LoopLikeOpInterface>(op->getParentOp()) &&
         !llvm::hasNItems(*op->getBlock(), 2);
}

using mlir::affine::AffineForOp;

/// Whether `loop` starts a nest of `depth` loops whose bounds are known before
/// `outermost` starts.
static bool startsBox(AffineForOp loop, int depth, AffineForOp outermost) {
  return llvm::all_of(loop.getControlOperands(),
                      [&](Value bound) {
                        return outermost.isDefinedOutsideOfLoop(bound);
                      }) &&
         (depth == 1 ||
          llvm::any_of(loop.getOps<AffineForOp>(), [&](AffineForOp inner) {
            return startsBox(inner, depth - 1, outermost);
          }));
}

template <int Depth>
static bool cannotBeMapped(Operation *op) {
  auto loop = dyn_cast<AffineForOp>(op);
  return loop && isa<FunctionOpInterface>(op->getParentOp()) &&
         !startsBox(loop, Depth, loop);
}

/// SCFToGPU.h asks for such a nest. The conversion checks it only if it maps to
/// both blocks and threads, so one count alone gives the depth.
static void requireMappableNests(Registry &registry) {
  auto add = [&](StringRef option, bool (*isBrokenBy)(Operation *)) {
    registry.add(PassPrecondition{
        "convert-affine-for-to-gpu",
        "each nest has a loop for each mapped dimension, with bounds that do "
        "not depend on the others",
        isBrokenBy, "mapped-nest", option});
  };
  add("gpu-block-dims=2", cannotBeMapped<2>);
  add("gpu-block-dims=3", cannotBeMapped<3>);
  add("gpu-thread-dims=2", cannotBeMapped<2>);
  add("gpu-thread-dims=3", cannotBeMapped<3>);
}

void addPasses(Registry &registry) {
  std::vector<Workload> launches =
      parallelLoops("gpu-map-parallel-loops,convert-parallel-loops-to-gpu");
  launches.push_back(kernels({}));
  launches.back().weight = 5;
  const StringRef outlining = "gpu-kernel-outlining";
  std::vector<PassEntry> entries = {
      {.name = "convert-affine-for-to-gpu",
       .workloads = {{"affine", {feature::nestElementwise}, Stage::Source, 3},
                     {"affine", {feature::nestPerfect, feature::bound}}},
       .options = {{"gpu-block-dims=1 gpu-thread-dims=0",
                    "gpu-block-dims=1 gpu-thread-dims=0",
                    "gpu-block-dims=0 gpu-thread-dims=1", "",
                    "gpu-block-dims=0 gpu-thread-dims=1",
                    "gpu-block-dims=2 gpu-thread-dims=0"}}},
      {.name = "gpu-map-parallel-loops",
       .workloads = parallelLoops(""),
       .options = {{"", "mapping-policy=innermost-first"}}},
      {.name = "convert-parallel-loops-to-gpu",
       .workloads = parallelLoops("gpu-map-parallel-loops")},
      {.name = "gpu-launch-sink-index-computations", .workloads = launches},
      {.name = outlining, .workloads = launches},
      {.name = "gpu-eliminate-barriers",
       .workloads = {kernels({feature::gpuBarrier}),
                     kernels({feature::gpuBarrier, feature::gpuView})}},
      {.name = "gpu-decompose-memrefs",
       .workloads = {kernels({feature::gpuView}), launches.front()}},
      {.name = "gpu-async-region",
       .workloads = {kernels({feature::gpuHost}),
                     kernels({feature::gpuHost}, outlining)}},
      // Only MLIR's test passes run these patterns.
      {.name = "test-gpu-rewrite",
       .workloads = {kernels({feature::gpuAllReduce}, outlining),
                     kernels({feature::gpuShuffle}, outlining)}},
      {.name = "test-gpu-subgroup-reduce-lowering",
       .workloads = {kernels({feature::gpuSubgroupReduce})},
       .options = {{"expand-to-shuffles", "expand-to-shuffles", ""}}},
      {.name = "test-vector-warp-distribute",
       .workloads = {kernels({feature::warp})},
       .options = {{"distribute-transfer-write propagate-distribution",
                    "distribute-transfer-write",
                    "hoist-uniform distribute-transfer-write "
                    "propagate-distribution",
                    "rewrite-warp-ops-to-scf-if"},
                   {"max-transfer-write-elements=128"}}},
  };
  for (PassEntry &entry : entries) {
    entry.standsAlone = true;
    if (!entry.name.starts_with("test-") || PassInfo::lookup(entry.name))
      registry.add(std::move(entry));
  }
  requireMappableNests(registry);
  // Its header leaves the test of dependences to the caller.
  registry.add(ParallelizingPass{"convert-affine-for-to-gpu"});
  registry.add(Dispute{
      "imperfect nest: the conversion is documented for perfect loop nests",
      [](const DisputedFinding &finding) {
        return finding.pass == "convert-affine-for-to-gpu" &&
               finding.hasOp(isNestedImperfectly);
      }});
  registry.add(Dispute{
      "carried value: the conversion leaves it to its caller that the loops "
      "are parallel",
      [](const DisputedFinding &finding) {
        return finding.pass == "convert-affine-for-to-gpu" &&
               finding.hasOp([](Operation *op) {
                 return isa<LoopLikeOpInterface>(op) &&
                        op->getNumResults() > 0 &&
                        isa<FunctionOpInterface>(op->getParentOp());
               });
      }});
}

void registerDialect(Registry &registry) {
  addLaunches(registry);
  addExamples(registry);
  addCollectives(registry);
  addGenerator(registry);
  addMappings(registry);
  addWarpRules(registry);
  addPasses(registry);
  registry.add(DeviceDialect{"gpu"});
}

} // namespace passfuzz::dialects::gpu
