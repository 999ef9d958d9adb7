//===- AffineDependence.cpp - Independent accesses never meet -------------===//
//
// Two accesses meet at depth N if they touch one element, one of them writes,
// and the outermost loop in whose iterations they differ is their Nth common
// affine loop. If they differ in no iteration, N is one more than the number of
// those loops. Nothing is claimed across the iterations of any other loop.
//
//===----------------------------------------------------------------------===//

#include "analyses/Analyses.h"
#include "analyses/Support.h"
#include "dialects/common/Features.h"
#include "passfuzz/OracleHints.h"
#include "passfuzz/Registry.h"
#include "passfuzz/semantics/Layout.h"

#include "mlir/Dialect/Affine/Analysis/AffineAnalysis.h"
#include "mlir/Dialect/Affine/Analysis/AffineStructures.h"
#include "mlir/Dialect/Affine/Analysis/Utils.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "llvm/Support/Regex.h"

namespace passfuzz::analyses {

using namespace affine;

namespace {

/// What is claimed of an access and an earlier one, at one depth.
struct Dependence {
  Operation *source;
  unsigned depth;
  bool isIndependent;
  /// Otherwise, bounds on the distance in each common loop.
  SmallVector<DependenceComponent, 2> distances;
};

/// An op in progress.
struct Level {
  Operation *op;
  /// Tells this run of its block from every other.
  int64_t blockRun;
  /// For an affine.for, its induction variable.
  std::optional<int64_t> counter;
};

/// One execution of an access, which is the last of its levels.
using Execution = SmallVector<Level, 6>;

class DependenceClaims : public Claims {
public:
  DependenceClaims(ModuleOp module, function_ref<void()> nextQuery);

  void start(RunView &) override;
  void before(Operation *op, RunView &run) override;
  void accessed(const MemoryAccess &access, RunView &run) override;

private:
  std::optional<FalseClaim> check(const Execution &source,
                                  const Execution &target) const;
  void noteHeld(const MemoryAccess &access, RunView &run);

  /// By the later access.
  DenseMap<Operation *, std::vector<Dependence>> dependences;
  DenseSet<Operation *> parallelLoops;

  /// For each op in progress.
  SmallVector<int64_t> blockRuns;
  int64_t blocksEntered = 0;
  std::vector<Execution> executions;
  bool isNewExecution = false;
  /// By buffer and cell, positions in `executions`.
  DenseMap<std::pair<uint32_t, int64_t>, SmallVector<size_t, 4>> history;
  DenseMap<Operation *, int64_t> lastCell;
};

} // namespace

/// Null unless `op` is an affine access.
static Value memRefOf(Operation *op) {
  if (auto read = dyn_cast<AffineReadOpInterface>(op))
    return read.getMemRef();
  auto write = dyn_cast<AffineWriteOpInterface>(op);
  return write ? write.getMemRef() : Value();
}

static bool mayConflict(Operation *a, Operation *b) {
  return isa<AffineWriteOpInterface>(a) || isa<AffineWriteOpInterface>(b);
}

DependenceClaims::DependenceClaims(ModuleOp module,
                                   function_ref<void()> nextQuery) {
  constexpr size_t mostAccessesOfMemRef = 32;
  llvm::MapVector<Value, SmallVector<Operation *>> accesses;
  module.walk([&](Operation *op) {
    if (Value memRef = memRefOf(op);
        memRef && accesses[memRef].size() < mostAccessesOfMemRef)
      accesses[memRef].push_back(op);
  });
  for (ArrayRef<Operation *> ops : llvm::make_second_range(accesses))
    for (Operation *target : ops)
      for (Operation *source : ops) {
        if (!mayConflict(source, target))
          continue;
        unsigned loops = getNumCommonSurroundingLoops(*source, *target);
        for (unsigned depth = 1; depth <= loops + 1; ++depth) {
          nextQuery();
          Dependence claim{source, depth};
          DependenceResult result = checkMemrefAccessDependence(
              MemRefAccess(source), MemRefAccess(target), depth,
              /*dependenceConstraints=*/nullptr, &claim.distances);
          claim.isIndependent = noDependence(result);
          if (claim.isIndependent ||
              (hasDependence(result) && !claim.distances.empty()))
            dependences[target].push_back(std::move(claim));
        }
      }
  module.walk([&](AffineForOp loop) {
    nextQuery();
    if (isLoopMemoryParallel(loop))
      parallelLoops.insert(loop);
  });
}

//===----------------------------------------------------------------------===//
// Reporting
//===----------------------------------------------------------------------===//

static std::string describe(const Execution &execution) {
  Dims counters;
  for (const Level &level : execution)
    if (level.counter)
      counters.push_back(*level.counter);
  return describeOp(execution.back().op) +
         (counters.empty() ? "" : " in iteration " + dimsToString(counters));
}

static std::string describeMeeting(const Execution &source,
                                   const Execution &target) {
  return describe(source) + " and " + describe(target) + " touch one element";
}

static bool isScalarAccess(Operation *op) {
  return isa<AffineLoadOp, AffineStoreOp>(op);
}

/// The domain of such an op is no conjunction of the conditions around it.
static bool isInElseBranch(Operation *op) {
  for (; op->getParentOp(); op = op->getParentOp())
    if (isa<AffineIfOp>(op->getParentOp()) &&
        op->getParentRegion()->getRegionNumber() == 1)
      return true;
  return false;
}

/// MLIR's test pass numbers the scalar accesses of a function.
static int numberForTest(Operation *access) {
  int number = 0;
  access->getParentOfType<FunctionOpInterface>().walk([&](Operation *op) {
    number += op != access && isScalarAccess(op);
    return op == access ? WalkResult::interrupt() : WalkResult::advance();
  });
  return number;
}

/// `answer` is a pattern for what the test pass says of the pair.
static FalseClaim refutationOf(const Dependence &dependence, Operation *target,
                               StringRef kind, std::string claim,
                               std::string truth, std::string answer) {
  FalseClaim found{target, kind.str(), std::move(claim), std::move(truth),
                   "vector accesses"};
  if (!isScalarAccess(dependence.source) || !isScalarAccess(target))
    return found;
  found.subject = isInElseBranch(dependence.source) || isInElseBranch(target)
                      ? "accesses in an else branch"
                      : "accesses";
  found.show = [=](const IRMapping &) {
    return Demonstration{
        "func.func(test-memref-dependence-check)",
        formatv("dependence from {0} to {1} at depth {2} = {3}",
                numberForTest(dependence.source), numberForTest(target),
                dependence.depth, answer)};
  };
  return found;
}

static FalseClaim refuteParallelism(Operation *loop, const Execution &source,
                                    const Execution &target, bool isOneMemRef) {
  FalseClaim found{loop, "parallelism",
                   describeOp(loop) + " carries no dependence through memory",
                   describeMeeting(source, target),
                   isOneMemRef ? "a loop" : "a loop with aliasing memrefs"};
  // The pass's output does not tell one loop from another.
  if (!anyOp(loop->getParentOfType<ModuleOp>(), [&](Operation *op) {
        return op != loop && isa<AffineForOp, AffineParallelOp>(op);
      }))
    found.show = [](const IRMapping &) {
      return Demonstration{"func.func(affine-parallelize{parallel-reductions})",
                           "affine.parallel"};
    };
  return found;
}

//===----------------------------------------------------------------------===//
// Checking
//===----------------------------------------------------------------------===//

static std::optional<int64_t> counterOf(const Execution &execution,
                                        Operation *loop) {
  for (const Level &level : llvm::reverse(execution))
    if (level.op == loop)
      return level.counter;
  return std::nullopt;
}

static std::optional<FalseClaim> checkPair(const Dependence &claim,
                                           const Execution &source,
                                           const Execution &target) {
  Operation *op = target.back().op;
  std::string pair =
      formatv("from {0} to {1} at depth {2}", describeOp(claim.source),
              describeOp(op), claim.depth);
  if (claim.isIndependent)
    return refutationOf(claim, op, "independence",
                        "there is no dependence " + pair,
                        describeMeeting(source, target), "false");
  for (auto [number, bounds] : llvm::enumerate(claim.distances)) {
    std::optional<int64_t> from = counterOf(source, bounds.op),
                           to = counterOf(target, bounds.op);
    int64_t low = bounds.lb.value_or(INT64_MIN),
            high = bounds.ub.value_or(INT64_MAX);
    if (!from || !to || (*to - *from >= low && *to - *from <= high))
      continue;
    std::string range =
        formatv("{0}, {1}", low == INT64_MIN ? "-inf" : std::to_string(low),
                high == INT64_MAX ? "+inf" : std::to_string(high));
    return refutationOf(
        claim, op, "distance",
        formatv("the dependence {0} has a distance in [{1}] in {2}", pair,
                range, describeOp(bounds.op)),
        describeMeeting(source, target),
        R"((\[[^]]*\]){)" + std::to_string(number) + R"(}\[)" +
            llvm::Regex::escape(range));
  }
  return std::nullopt;
}

/// Whether two memrefs can alias only through the arguments of their function,
/// which MLIR's affine passes take to be distinct.
static bool aliasByArguments(Value a, Value b) {
  auto rootOf = [](Value value) {
    while (auto view = value.getDefiningOp<ViewLikeOpInterface>())
      value = view.getViewSource();
    return value;
  };
  return rootOf(a) != rootOf(b) &&
         (isa<FunctionOpInterface>(ownerOf(rootOf(a))) ||
          isa<FunctionOpInterface>(ownerOf(rootOf(b))));
}

std::optional<FalseClaim>
DependenceClaims::check(const Execution &source,
                        const Execution &target) const {
  Operation *first = source.back().op, *second = target.back().op;
  auto [inSource, inTarget] =
      std::ranges::mismatch(source, target, [](const Level &a, const Level &b) {
        return a.op == b.op && a.blockRun == b.blockRun;
      });
  auto leavesScope = [](const Level &level) {
    return isa<CallOpInterface>(level.op) ||
           level.op->hasTrait<OpTrait::AffineScope>();
  };
  if (inSource == source.end() || !mayConflict(first, second) ||
      std::any_of(inSource, source.end(), leavesScope) ||
      std::any_of(inTarget, target.end(), leavesScope))
    return std::nullopt;

  ArrayRef<Level> common(source.begin(), inSource);
  Operation *carrier = nullptr;
  if (inSource->blockRun != inTarget->blockRun) {
    if (common.empty() || !isa<AffineForOp>(common.back().op))
      return std::nullopt;
    carrier = common.back().op;
  }
  unsigned depth = carrier ? 0 : 1;
  for (const Level &level : llvm::reverse(common)) {
    if (leavesScope(level))
      break;
    auto parallel = dyn_cast<AffineParallelOp>(level.op);
    depth += parallel ? parallel.getNumDims() : isa<AffineForOp>(level.op);
  }

  // One that the loop defines is another memref in each iteration.
  Value memRef = memRefOf(second);
  bool isOneMemRef = memRef == memRefOf(first) &&
                     !(carrier && carrier->isAncestor(ownerOf(memRef)));
  if (auto claims = dependences.find(second);
      isOneMemRef && claims != dependences.end())
    for (const Dependence &claim : claims->second)
      if (claim.source == first && claim.depth == depth)
        if (std::optional<FalseClaim> found = checkPair(claim, source, target))
          return found;
  if (parallelLoops.contains(carrier) &&
      !aliasByArguments(memRefOf(first), memRef))
    return refuteParallelism(carrier, source, target, isOneMemRef);
  return std::nullopt;
}

void DependenceClaims::start(RunView &) {
  executions.clear();
  history.clear();
  lastCell.clear();
}

void DependenceClaims::before(Operation *op, RunView &run) {
  blockRuns.resize(run.inProgress().size());
  if (!blockRuns.empty() && !op->getPrevNode())
    blockRuns.back() = ++blocksEntered;
  isNewExecution = true;
}

void DependenceClaims::noteHeld(const MemoryAccess &access, RunView &run) {
  Operation *op = run.inProgress().back();
  for (Operation *outer : run.inProgress())
    if (parallelLoops.contains(outer))
      run.hold(outer);
  if (auto claims = dependences.find(op); claims != dependences.end())
    for (const Dependence &claim : claims->second)
      if (auto cell = lastCell.find(claim.source); cell != lastCell.end())
        run.hold(&claim, 0, distance(cell->second, access.cell));
  lastCell[op] = access.cell;
}

void DependenceClaims::accessed(const MemoryAccess &access, RunView &run) {
  Value memRef = memRefOf(run.inProgress().back());
  const Datum *view = memRef ? run.find(memRef) : nullptr;
  if (!view || !view->isMemRef() ||
      !areNested(view->memRef().strides, view->memRef().shape))
    return;
  if (std::exchange(isNewExecution, false)) {
    Execution &execution = executions.emplace_back();
    for (auto [op, blockRun] : llvm::zip(run.inProgress(), blockRuns)) {
      auto loop = dyn_cast<AffineForOp>(op);
      execution.push_back(
          {op, blockRun,
           loop ? run.integer(loop.getInductionVar()) : std::nullopt});
    }
    noteHeld(access, run);
  }

  SmallVectorImpl<size_t> &earlier = history[{access.buffer.id, access.cell}];
  for (size_t position : llvm::reverse(earlier))
    if (std::optional<FalseClaim> found =
            check(executions[position], executions.back()))
      return run.refute(std::move(*found));
  // The first accesses of a cell are the farthest, and the last the nearest.
  constexpr size_t firstKept = 4, allKept = 12;
  if (earlier.size() == allKept)
    earlier.erase(earlier.begin() + firstKept);
  earlier.push_back(executions.size() - 1);
}

void addAffineDependence(Registry &registry) {
  namespace feature = dialects::feature;
  registry.add(Dispute{
      "aliasing views: the analysis may assume that different memref values "
      "do not alias",
      [](const DisputedFinding &finding) {
        return finding.pass.ends_with(".affine-dependence") &&
               finding.hasOp(
                   [](Operation *op) { return isa<ViewLikeOpInterface>(op); });
      }});
  addAnalysis(
      registry,
      {.name = "affine-dependence",
       .ask = [](ModuleOp module,
                 function_ref<void()> nextQuery) -> std::unique_ptr<Claims> {
         return std::make_unique<DependenceClaims>(module, nextQuery);
       },
       .sees = Analysis::Accesses,
       .workloads =
           {{"affine", {feature::nest, feature::accessAgain}, Stage::Source, 2},
            {"affine",
             {feature::nest, feature::bound, feature::subscript,
              feature::accessAgain},
             Stage::Source,
             3},
            {"affine", {feature::nestStencil, feature::nestIf, feature::bound}},
            {"affine",
             {feature::nest, feature::accessView, feature::accessVector}},
            {"linalg", {}, Stage::Affine, 0.2}},
       .believers = {"affine-scalrep", "affine-loop-tile{tile-size=2}",
                     "affine-loop-fusion{maximal}",
                     "affine-super-vectorize{virtual-vector-size=2}",
                     "affine-parallelize"}});
}

} // namespace passfuzz::analyses
