//===- Passes.cpp - The catalogue of affine passes ------------------------===//

#include "dialects/affine/Families.h"
#include "dialects/common/Workloads.h"
#include "passfuzz/OracleHints.h"

#include "mlir/IR/IntegerSet.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

namespace passfuzz::dialects::affine {

using namespace common;

static bool viewsBuffer(Operation *op) {
  auto view = dyn_cast<ViewLikeOpInterface>(op);
  return view && isa<BaseMemRefType>(view.getViewSource().getType());
}

static bool writesInLoop(Operation *op) {
  return op->getParentOfType<LoopLikeOpInterface>() &&
         (isa<CallOpInterface>(op) || hasEffect<MemoryEffects::Write>(op));
}

static bool hasDivisorBelowOne(Operation *op) {
  auto check = [](AffineExpr expr) {
    auto binary = dyn_cast<AffineBinaryOpExpr>(expr);
    if (!binary || expr.getKind() == AffineExprKind::Add ||
        expr.getKind() == AffineExprKind::Mul)
      return WalkResult::advance();
    auto divisor = dyn_cast<AffineConstantExpr>(binary.getRHS());
    return WalkResult(failure(divisor && divisor.getValue() < 1));
  };
  return llvm::any_of(op->getAttrDictionary(), [&](NamedAttribute attribute) {
    ArrayRef<AffineExpr> exprs;
    if (auto map = dyn_cast<AffineMapAttr>(attribute.getValue()))
      exprs = map.getValue().getResults();
    else if (auto set = dyn_cast<IntegerSetAttr>(attribute.getValue()))
      exprs = set.getValue().getConstraints();
    return llvm::any_of(exprs, [&](AffineExpr expr) {
      return expr.walk(check).wasInterrupted();
    });
  });
}

/// Whether `op` has regions, and is a foreign op in the region of an affine op.
static bool nestsInAffineOp(Operation *op) {
  auto isAffine = [](Operation *op) {
    return op && op->getName().getDialectNamespace() == "affine";
  };
  return op->getNumRegions() > 0 && !isAffine(op) &&
         isAffine(op->getParentOp());
}

/// The interpreter completes a DMA when it starts, so it would not see an
/// access that comes before the wait.
static bool isLeftRunning(Operation *op) {
  auto start = dyn_cast<AffineDmaStartOp>(op);
  if (!start)
    return false;
  auto wait = dyn_cast_or_null<AffineDmaWaitOp>(op->getNextNode());
  return !(wait && wait.getTagMemRef() == start.getTagMemRef() &&
           wait.getTagMap() == start.getTagMap() &&
           llvm::equal(wait.getTagIndices(), start.getTagIndices()) &&
           wait.getNumElements() == start.getNumElements());
}

static void addDisputes(Registry &registry) {
  registry.add(Dispute{"still affine: an affine op holds only one block, so it "
                       "is meant to be lowered before the control flow in it",
                       [](const DisputedFinding &finding) {
                         return !finding.isWrongCode &&
                                llvm::is_contained({"convert-scf-to-cf",
                                                    "convert-spirv-to-llvm",
                                                    "sparsifier"},
                                                   finding.pass) &&
                                finding.hasOp(nestsInAffineOp);
                       }});
  registry.add(Dispute{"divisor: the dialect expects a constant divisor to be "
                       "positive, though its verifier does not",
                       [](const DisputedFinding &finding) {
                         return finding.hasOp(hasDivisorBelowOne);
                       }});
  registry.add(Dispute{"aliasing views: the pass may assume that different "
                       "memref values do not alias",
                       [](const DisputedFinding &finding) {
                         return finding.isWrongCode &&
                                finding.pass.contains("affine") &&
                                finding.hasOp(viewsBuffer);
                       }});
  // With no write there is no dependence that it could have tested.
  registry.add(
      Dispute{"tests no dependence", [](const DisputedFinding &finding) {
                return finding.isWrongCode &&
                       (finding.pass == "affine-loop-unroll-jam" ||
                        finding.pass == "transform.loop.unroll_and_jam") &&
                       finding.hasOp(writesInLoop);
              }});
}

void addPasses(Registry &registry) {
  addDisputes(registry);
  registry.add(PassPrecondition{"affine-pipeline-data-transfer",
                                "the wait for each DMA follows it at once",
                                isLeftRunning});
  auto nests = [](std::vector<std::vector<Feature>> aims) {
    return inLoops(Stage::Affine, std::move(aims));
  };
  const std::vector<Workload> indexOps = {
      {"affine", {feature::mapDelinearize, feature::mapLinearize}}};

  registry.add<PassEntry>({
      {.name = "affine-data-copy-generate",
       .workloads = nests({{feature::nest},
                           {feature::nest, feature::accessMemref},
                           {feature::nest, feature::subscript}}),
       // Other memory spaces, and DMA, do not lower for the host.
       .options = {{"generate-dma=false fast-mem-space=0"},
                   {"", "", "fast-mem-capacity=1"},
                   {"", "skip-non-unit-stride-loops"}}},
      {.name = "affine-expand-index-ops", .workloads = indexOps},
      {.name = "affine-expand-index-ops-as-affine", .workloads = indexOps},
      {.name = "affine-fold-memref-alias-ops",
       .workloads = {{"affine", {feature::nest, feature::accessView}}}},
      {.name = "affine-loop-coalescing",
       .workloads = nests(
           {{feature::nestPerfect, feature::nestStencil},
            {feature::nestPerfect, feature::carryValues},
            {feature::scfNest, feature::carryValues, feature::boundSymbolic},
            {feature::scfNest, Feature("counter.narrow"),
             Feature("counter.long")}})},
      {.name = "affine-loop-fusion",
       .workloads =
           nests({{feature::nestTemporary},
                  {feature::nestTemporary, feature::pair},
                  {feature::nestProducerConsumer, feature::nestSiblings},
                  {feature::nestProducerConsumer, feature::pairInterrupted,
                   feature::accessView, feature::accessCall}}),
       .options = {{"", "maximal"},
                   {"", "", "", "", "mode=producer", "mode=sibling"},
                   {"", "compute-tolerance=10"}}},
      {.name = "affine-loop-invariant-code-motion",
       .workloads = nests(
           {{feature::nest, feature::subscriptConstant},
            {feature::nest, feature::subscriptConstant, feature::accessView},
            {feature::nestLoop, feature::nestIf, feature::scalar, feature::map,
             feature::boundSymbolic, feature::boundEmpty}})},
      {.name = "affine-loop-normalize",
       .workloads =
           nests({{feature::nest, feature::bound},
                  {feature::nest, feature::boundOffset, feature::boundStep}}),
       .options = {{"", "promote-single-iter"}}},
      {.name = "affine-loop-tile",
       .workloads = nests(
           {{feature::nestStencil},
            {feature::nestPerfect, feature::boundStep, feature::boundOffset},
            {feature::nest}}),
       .options = {{"tile-size=2", "tile-size=2", "tile-size=3", "tile-size=4",
                    "tile-sizes=2,3", "tile-sizes=3,1,2", "cache-size=1"},
                   {"", "", "separate"}}},
      {.name = "affine-loop-unroll",
       .workloads = nests({{feature::nest},
                           {feature::nestLoop, feature::carry},
                           {feature::nestLoop, feature::bound}}),
       .options = {{"", "unroll-factor=2", "unroll-factor=2", "unroll-factor=3",
                    "unroll-factor=-1",
                    "unroll-factor=-1 unroll-full-threshold=3"},
                   {"", "", "unroll-up-to-factor"},
                   {"", "", "cleanup-unroll"},
                   {"", "", "", "unroll-num-reps=2"}}},
      {.name = "affine-loop-unroll-jam",
       // It looks only at a loop that is the first op of its function.
       .workloads = nests({{feature::nestReduction, feature::constantInPlace},
                           {feature::nestPerfect, feature::nestImperfect,
                            feature::nestStencil, feature::constantInPlace},
                           {feature::nestLoop, feature::carryValues,
                            feature::constantInPlace}}),
       .options = {{"", "unroll-jam-factor=2", "unroll-jam-factor=2",
                    "unroll-jam-factor=3"}}},
      {.name = "affine-parallelize",
       .workloads = nests({{feature::nest},
                           {feature::nestReduction},
                           {feature::nest, feature::accessView}}),
       .options = {{"", "parallel-reductions"}, {"", "", "max-nested=1"}},
       .rounding = Rounding::Reassociated,
       .roundingOption = "parallel-reductions"},
      {.name = "affine-pipeline-data-transfer",
       .workloads = {{"affine", {Feature("dma.tiles")}}},
       .standsAlone = true},
      {.name = "affine-raise-from-memref",
       .workloads = {{"affine", {feature::nest, feature::accessMemref}}}},
      {.name = "affine-scalrep",
       .workloads = nests(
           {{feature::memoryReload, feature::memoryCell, feature::accessAgain},
            {feature::memoryReload, feature::accessAgain},
            {feature::memoryCell},
            {feature::nest, feature::accessAgain},
            {feature::memoryReload, feature::vectorStore},
            {feature::memory, feature::accessAgain, feature::accessView,
             feature::scf}})},
      {.name = "affine-simplify-min-max",
       .workloads = {{"affine",
                      {feature::mapMinMax, feature::mapCompose, feature::scfFor,
                       feature::nestLoop}}}},
      {.name = "affine-simplify-structures",
       .workloads =
           {{"affine", {feature::map, feature::expr}, Stage::Source, 3},
            {"affine",
             {feature::nest, feature::subscriptArbitrary,
              feature::boundMinMax}}}},
      {.name = "affine-super-vectorize",
       .workloads = nests({{feature::nestElementwise},
                           {feature::nestElementwise, feature::subscript},
                           {feature::nestReduction, feature::nestParallel}}),
       .options = {{"virtual-vector-size=2", "virtual-vector-size=3",
                    "virtual-vector-size=4", "virtual-vector-size=2,2",
                    "virtual-vector-size=4 test-fastest-varying=0",
                    "virtual-vector-size=2 vectorize-reductions",
                    "virtual-vector-size=4 vectorize-reductions"}},
       .rounding = Rounding::Reassociated,
       .roundingOption = "vectorize-reductions"},
      {.name = "lower-affine",
       .workloads = nests({{feature::nest, feature::bound},
                           {feature::map, feature::expr},
                           {feature::nestParallel, feature::nestIf}})},
  });
}

} // namespace passfuzz::dialects::affine
