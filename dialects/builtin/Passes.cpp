//===- Passes.cpp - Passes for any dialect --------------------------------===//

#include "dialects/builtin/Families.h"
#include "dialects/builtin/Features.h"
#include "dialects/common/Workloads.h"
#include "dialects/complex/Features.h"
#include "dialects/gpu/Families.h"
#include "dialects/linalg/Features.h"
#include "dialects/llvm/Workloads.h"
#include "dialects/memref/Features.h"
#include "dialects/vector/Workloads.h"
#include "passfuzz/OracleHints.h"
#include "passfuzz/support/Guards.h"

#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace passfuzz::dialects::builtin {

using namespace common;

/// Programs of every generator, for a pass that rewrites them all.
static std::vector<Workload> everywhere() {
  return {
      {"tosa", {}, Stage::Source, 5},
      {"linalg", {}, Stage::Source, 3},
      onVectors({}, 2),
      onVectors({feature::chainLayouts, feature::chainPieces}),
      onTransfers({feature::arrayTensor, feature::arrayExact,
                   feature::chainSliceWrite}),
      onTensors({feature::size, feature::reshape, feature::control}, 0.5),
      onTensors({feature::relayout, feature::source, feature::tileWhole}, 1),
      onTensors({feature::controlForall, feature::buffers, feature::fusion,
                 feature::size},
                0.7),
      {"affine", {}, Stage::Source, 2},
      {"affine", {feature::straight, feature::chain}, Stage::Source, 1.5},
      {"affine", {feature::map, feature::expr}, Stage::Source, 1},
      {"affine",
       {feature::scf, feature::cf, feature::whileLoop},
       Stage::Source,
       1},
      {"affine", {feature::vector, feature::accessView}, Stage::Source, 0.7},
      {"affine",
       {feature::memory, feature::accessView, feature::viewReshape},
       Stage::Source,
       0.5},
      {"affine", {feature::buffer, feature::bytesViewed}, Stage::Source, 0.5},
      {"affine", {feature::complexExpression}, Stage::Source, 0.5},
      {"affine", {feature::narrow}, Stage::Source, 0.3},
      {"spirv", {}, Stage::Source, 0.6},
      {"shape", {}, Stage::Source, 0.4},
      {"async", {}, Stage::Source, 0.2},
      {"gpu", {feature::mappedForall}, Stage::Source, 0.1},
      {"examples", {}, Stage::Source, 1},
      {"affine", {feature::nest}, Stage::Scf, 0.4},
      // Casts between tensors and buffers are left where only some ops have
      // been bufferized.
      {"linalg",
       {feature::size, feature::element},
       Stage::Source,
       0.5,
       "one-shot-bufferize{dialect-filter=linalg,bufferization "
       "allow-unknown-ops}"},
      {"tosa", {}, Stage::Linalg, 0.7},
      {"tosa", {}, Stage::Affine, 0.2},
      {"tosa", {}, Stage::ScfParallel, 0.2},
      {"linalg", {}, Stage::Affine, 0.2},
      {"linalg", {}, Stage::Scf, 0.2},
      inLLVM({}, 1),
      inLLVM({feature::llvmAggregate, feature::llvmBlock}, 0.5),
      loweredToLLVM("affine", 0.3)};
}

/// Programs whose values flow through regions, branches and calls.
static std::vector<Workload> dataFlow() {
  return {
      {"affine",
       {feature::call, feature::operandAllConstant, feature::carryDead},
       Stage::Source,
       2},
      {"affine",
       {feature::scf, feature::cf, feature::carry, feature::operandAllConstant},
       Stage::Source,
       2},
      {"affine",
       {feature::scfFor, feature::scfWhile, feature::cfLoop,
        feature::carryCursor, feature::vectorLookup},
       Stage::Source,
       2},
      {"affine", {feature::nest, feature::carry}, Stage::Source, 1},
      onVectors({feature::lanesLoop}, 0.5),
      {"tosa", {}, Stage::Source, 0.5},
      {"linalg", {}, Stage::Source, 0.5}};
}

/// The guards of each op of this name; sorted.
static SmallVector<int> guardsOfOps(ModuleOp module, StringRef name) {
  SmallVector<int> guards;
  module.walk([&](Operation *op) {
    if (op->getName().getStringRef() == name)
      guards.push_back(countGuards(op));
  });
  llvm::sort(guards);
  return guards;
}

/// Whether the op that has become undefined was pure, and has left a guard. A
/// pipeline may since have given it buffers, and with those an effect.
static bool speculatesPureOp(const DisputedFinding &finding) {
  StringRef name = finding.undefinedOp;
  auto isPureNamesake = [&](Operation *op) {
    return op->getName().getStringRef() == name && isPure(op);
  };
  if (!finding.after || !finding.hasOp(isPureNamesake))
    return false;
  SmallVector<int> before = guardsOfOps(finding.before, name),
                   after = guardsOfOps(finding.after, name);
  // Where the pass has added such ops, the undefined one may be its own.
  return after.size() <= before.size() &&
         llvm::any_of(llvm::zip(before, after), [](auto guards) {
           return std::get<1>(guards) < std::get<0>(guards);
         });
}

static bool hasEmptyValue(Operation *op) {
  return llvm::any_of(op->getResultTypes(), [](Type type) {
    auto shaped = dyn_cast<ShapedType>(type);
    return shaped && shaped.hasRank() &&
           llvm::is_contained(shaped.getShape(), 0);
  });
}

static void addDisputes(Registry &registry) {
  registry.add(Dispute{
      "empty shape: the pass may assume that no dimension has size 0",
      [](const DisputedFinding &finding) {
        auto isEmpty = [](const Tensor &value) { return value.size() == 0; };
        return finding.isWrongCode && (finding.hasOp(hasEmptyValue) ||
                                       llvm::any_of(finding.input, isEmpty));
      }});
  registry.add(Dispute{"speculation: MLIR declares the undefined op pure, so a "
                       "pass may run it where the program did not",
                       speculatesPureOp});
  registry.add(Dispute{"branches: the pass's documentation assumes a program "
                       "without branch ops",
                       [](const DisputedFinding &finding) {
                         return finding.pass == "remove-dead-values" &&
                                finding.hasOp([](Operation *op) {
                                  return isa<BranchOpInterface>(op);
                                });
                       }});
  registry.add(Dispute{"symbol use: the pass's documentation assumes that only "
                       "calls use a symbol",
                       [](const DisputedFinding &finding) {
                         return finding.pass == "remove-dead-values" &&
                                finding.hasOp([](Operation *op) {
                                  return isa<SymbolUserOpInterface>(op) &&
                                         !isa<CallOpInterface>(op);
                                });
                       }});
}

void addPasses(Registry &registry) {
  addDisputes(registry);
  const std::vector<Workload> cells = {
      {"affine", {feature::memoryCell}, Stage::Scf, 1},
      {"affine",
       {feature::memoryCell, feature::scf, feature::cf},
       Stage::Scf,
       2,
       "convert-scf-to-cf"},
      inLLVM({feature::llvmSlot, feature::llvmBytes}, 2),
      inLLVM({feature::llvmSlot, feature::llvmBlock, feature::llvmPointer}, 1)};

  registry.add<PassEntry>({
      {.name = "canonicalize",
       .workloads = everywhere(),
       .options = {{"", "", "", "top-down=false"},
                   {"", "", "", "region-simplify=aggressive",
                    "region-simplify=disabled"}}},
      {.name = "cse",
       .workloads = {{"affine",
                      {feature::memory, feature::nest, feature::accessAgain},
                      Stage::Source,
                      2},
                     {"affine",
                      {feature::scf, feature::cf, feature::accessAgain},
                      Stage::Source,
                      1},
                     {"affine", {feature::nest}, Stage::Scf, 1},
                     {"tosa", {}, Stage::Source, 1},
                     {"tosa", {}, Stage::Linalg, 1},
                     {"tosa", {}, Stage::Scf, 0.3},
                     onTransfers({}, 0.7),
                     {"linalg", {}, Stage::Source, 1},
                     {"linalg", {}, Stage::Affine, 0.3},
                     {"examples", {}, Stage::Source, 0.5},
                     inLLVM({feature::llvmSlot, feature::llvmCallee}, 0.7),
                     loweredToLLVM("affine", 0.2)}},
      {.name = "sccp", .workloads = dataFlow()},
      {.name = "remove-dead-values",
       .workloads = dataFlow(),
       .options = {{"", "", "canonicalize=false"}}},
      {.name = "inline",
       .workloads = {{"affine", {feature::call, feature::accessCall}},
                     inLLVM({feature::llvmCallee}),
                     inLLVM({feature::llvmCallee, feature::llvmBlock}, 0.5)},
       .options = {{"", "default-pipeline=cse"}, {"", "max-iterations=1"}}},
      {.name = "loop-invariant-code-motion",
       .workloads =
           {{"affine",
             {feature::scfFor, feature::nestLoop, feature::boundSymbolic,
              feature::mapApply, feature::exprSymbolicDivisor},
             Stage::Source,
             3},
            {"affine",
             {feature::scf, feature::nest, feature::scalar,
              feature::boundSymbolic, feature::boundEmpty},
             Stage::Source,
             2},
            {"affine", {feature::nest}, Stage::Scf, 1},
            onVectors({feature::lanesLoop, feature::chainLoopTransfers}),
            inLLVMRegions(feature::llvmRegionFor),
            {"tosa", {}, Stage::Scf, 0.3},
            {"linalg", {}, Stage::Affine, 0.3}}},
      {.name = "control-flow-sink",
       .workloads = {{"affine",
                      {feature::scfIf, feature::branchLateUse},
                      Stage::Source,
                      3},
                     {"affine",
                      {feature::scfIf, feature::scfIndexSwitch, feature::nestIf,
                       feature::scalarIntegers}},
                     inLLVMRegions(feature::llvmRegionIf)}},
      // None of its assertions may fail in a program that is defined.
      {.name = "generate-runtime-verification",
       .workloads = {{"affine",
                      {feature::memory, feature::accessMemref,
                       feature::accessView, feature::buffer},
                      Stage::Scf},
                     onTensors({}),
                     onTensors(
                         {feature::size, feature::subset, feature::buffers}),
                     {"linalg", {}, Stage::Scf, 0.3}},
       .options = {{"", "verbose-level=0"}},
       .standsAlone = true},
      {.name = "mem2reg",
       .workloads = cells,
       .options = {{"", "region-simplify=false"}}},
      {.name = "sroa", .workloads = cells},
  });
}

} // namespace passfuzz::dialects::builtin
