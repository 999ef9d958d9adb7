//===- Passes.cpp - The catalogue of bufferization passes -----------------===//

#include "dialects/bufferization/Families.h"
#include "dialects/common/Workloads.h"
#include "dialects/memref/Features.h"
#include "dialects/vector/Workloads.h"
#include "passfuzz/OracleHints.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace passfuzz::dialects::bufferization {

using namespace common;

/// Programs that free no buffer, after `passes` of deallocation. A macro, since
/// the lists of passes are joined as literals.
#define UNFREED(PASSES) unfreed(PASSES, PASSFUZZ_BUFFERIZE "," PASSES)

static std::vector<Workload> unfreed(StringRef passes,
                                     StringRef bufferizeAndPasses) {
  std::vector<Workload> workloads = bufferized(bufferizeAndPasses.rtrim(','));
  workloads.push_back({"affine",
                       {feature::buffer, feature::neverFreed},
                       Stage::Scf,
                       4,
                       passes});
  return workloads;
}

/// Whether `op` returns a buffer that may have existed before the call.
static bool returnsOldBuffer(Operation *op) {
  auto isOld = [](Value value) {
    Operation *source = value.getDefiningOp();
    return isa<BaseMemRefType>(value.getType()) &&
           !(source && hasEffect<MemoryEffects::Allocate>(source, value));
  };
  return op->hasTrait<OpTrait::ReturnLike>() &&
         isa<FunctionOpInterface>(op->getParentOp()) &&
         llvm::any_of(op->getOperands(), isOld);
}

static void addDisputes(Registry &registry) {
  registry.add(Dispute{
      "already freed: the pass is meant to run before buffers are deallocated",
      [](const DisputedFinding &finding) {
        return (finding.pass == "buffer-hoisting" ||
                finding.pass == "buffer-loop-hoisting" ||
                finding.pass == "promote-buffers-to-stack") &&
               finding.hasOp(llvm::IsaPred<mlir::memref::DeallocOp, DeallocOp>);
      }});
  registry.add(Dispute{
      "returned alias: the pass is meant to run right after bufferization, "
      "where a copy of a result is as good as the result",
      [](const DisputedFinding &finding) {
        return finding.isWrongCode &&
               finding.pass == "buffer-results-to-out-params" &&
               finding.hasOp(returnsOldBuffer);
      }});
  registry.add(Dispute{
      "copied result: a function must return a copy of a buffer that it does "
      "not own, and nothing says that a copy keeps an alignment",
      [](const DisputedFinding &finding) {
        return finding.pass.contains("buffer-deallocation") &&
               finding.undefinedOp == "memref.assume_alignment" &&
               finding.hasOp(returnsOldBuffer);
      }});
  registry.add(Dispute{
      "several blocks: the pass is documented not to support such a function "
      "when it bufferizes function boundaries",
      [](const DisputedFinding &finding) {
        return finding.pass == "one-shot-bufferize" &&
               finding.hasOp([](Operation *op) {
                 return op->getNumSuccessors() > 0 &&
                        isa<FunctionOpInterface>(op->getParentOp());
               });
      }});
  registry.add(Dispute{"not yet bufferized: the pass is meant to run once no "
                       "tensor holds a buffer",
                       [](const DisputedFinding &finding) {
                         return finding.isWrongCode &&
                                finding.pass.contains("buffer-deallocation") &&
                                finding.hasOp(llvm::IsaPred<ToTensorOp>);
                       }});
  registry.add(
      Dispute{"not yet freed: the pass expects the deallocation "
              "pipeline before it, which leaves no memref.realloc",
              [](const DisputedFinding &finding) {
                return finding.pass == "optimize-allocation-liveness" &&
                       finding.hasOp(llvm::IsaPred<mlir::memref::ReallocOp>);
              }});
}

void addPasses(Registry &registry) {
  addDisputes(registry);
  const std::vector<Workload> freed = {
      {"affine", {feature::buffer, feature::alwaysFreed}, Stage::Scf, 3}};
  std::vector<Workload> hoistable = UNFREED("");
  hoistable.push_back({"affine",
                       {feature::bufferInLoop, feature::bufferInBranch},
                       Stage::Scf,
                       2});
  std::vector<Workload> deallocated = UNFREED("buffer-deallocation-pipeline");
  llvm::append_range(deallocated, freed);
  std::vector<Workload> cloning =
      UNFREED("ownership-based-buffer-deallocation");
  cloning.push_back({"affine", {feature::bufferCloned}});
  const std::vector<Workload> returning = {
      {"affine", {feature::bufferReturned, feature::neverFreed}},
      {"affine", {feature::bufferReturned}, Stage::Source, 0.5}};
  const OptionChoice ownership = {"", "private-function-dynamic-ownership"};

  registry.add<PassEntry>({
      {.name = "eliminate-empty-tensors",
       .workloads =
           {onTensors({feature::subsetEmbedComputed, feature::subsetUpdate}, 3),
            onTensors({feature::subset, feature::namedElementwise,
                       feature::genericParallel})}},
      {.name = "empty-tensor-to-alloc-tensor",
       .workloads = {onTensors({}, 3), loweredTosa(0.5)}},
      {.name = "one-shot-bufferize",
       .workloads =
           {onTensors({feature::outputInUse, feature::resultIntermediate,
                       feature::named, feature::generic, feature::subset,
                       feature::element},
                      2),
            onTensors({feature::outputInUse, feature::control}, 2),
            onTransfers({feature::arrayTensor, feature::chainLoopTransfers,
                         feature::chainSliceWrite}),
            onTensors({Feature("body.updates-tensor")}, 0.1), onTensors({}),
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
      {.name = "sparsification-and-bufferization",
       .workloads = {onTensors({feature::control, feature::element,
                                feature::outputInUse},
                               2),
                     onTensors({})},
       .isPipeline = true},

      // Where buffers are allocated.
      {.name = "buffer-hoisting", .workloads = hoistable},
      {.name = "buffer-loop-hoisting", .workloads = hoistable},
      {.name = "promote-buffers-to-stack",
       .workloads = {{"affine", {feature::memoryLocal, feature::nestTemporary}},
                     {"affine", {feature::buffer}, Stage::Scf},
                     {"linalg", {}, Stage::Scf, 0.2}},
       .options = {{"", "max-alloc-size-in-bytes=32"}}},
      {.name = "buffer-results-to-out-params",
       .workloads = returning,
       .options = {{"", "hoist-static-allocs"}, {"", "hoist-dynamic-allocs"}}},
      {.name = "drop-equivalent-buffer-results", .workloads = returning},

      // Where they are freed.
      {.name = "buffer-deallocation-pipeline",
       .workloads = UNFREED(""),
       .options = {ownership},
       .freesBuffers = true},
      {.name = "ownership-based-buffer-deallocation",
       .workloads = UNFREED(""),
       .options = {ownership},
       .freesBuffers = true},
      {.name = "buffer-deallocation-simplification",
       .workloads = UNFREED("ownership-based-buffer-deallocation"),
       .keepsFrees = true},
      {.name = "bufferization-lower-deallocations",
       .workloads = UNFREED("ownership-based-buffer-deallocation"),
       .keepsFrees = true},
      {.name = "convert-bufferization-to-memref",
       .workloads = cloning,
       .keepsFrees = true},
      {.name = "optimize-allocation-liveness",
       .workloads = deallocated,
       .keepsFrees = true},
  });
}

} // namespace passfuzz::dialects::bufferization
