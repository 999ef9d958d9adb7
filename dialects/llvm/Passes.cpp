//===- Passes.cpp - The conversions to LLVM, and the passes after them ----===//

#include "dialects/common/Shapes.h"
#include "dialects/common/Workloads.h"
#include "dialects/complex/Features.h"
#include "dialects/llvm/Families.h"
#include "dialects/llvm/Workloads.h"
#include "dialects/llvm/Writer.h"
#include "dialects/memref/Features.h"
#include "dialects/vector/Workloads.h"
#include "passfuzz/LoweringStep.h"
#include "passfuzz/OracleHints.h"
#include "passfuzz/Targets.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace passfuzz::dialects::llvmir {

//===----------------------------------------------------------------------===//
// The way to the stage
//===----------------------------------------------------------------------===//

/// A case file names the passes to its stage, so the program as written decides
/// on them all. These are for the ops that earlier passes bring in.
static void addStageSteps(Registry &registry) {
  using C = const Contents &;
  auto hasViews = [](C c) { return c.tensors || c.has({"linalg", "vector"}); };
  auto hasLoops = [](C c) {
    return c.tensors || c.has({"linalg", "vector", "affine", "memref", "math"});
  };
  auto hasMath = [](C c) { return c.has({"tosa", "linalg", "complex"}); };
  auto always = [](C) { return true; };
  const std::vector<Stage> stage = {Stage::LLVM};
  constexpr Anchor module = Anchor::Module;
  registry.add<LoweringStep>({
      {Level::Views, "expand-strided-metadata", "", module, hasViews, stage},
      {Level::AffineIndices, "lower-affine", "", module, hasLoops, stage},
      {Level::RegionsOfRoutines, "convert-scf-to-cf", "", module, hasLoops,
       stage},
      {Level::Vectors, "convert-math-to-llvm", "approximate-log1p=false",
       module, hasMath, stage},
      {Level::Vectors, "convert-math-to-libm", "", module, hasMath, stage},
      {Level::Casts, "reconcile-unrealized-casts", "", module, always, stage},
  });
}

//===----------------------------------------------------------------------===//
// What the passes leave to their callers
//===----------------------------------------------------------------------===//

/// A pass takes sizes and offsets from the module's data layout.
static bool hasOtherLayout(Operation *op) {
  SmallVector<Type> types;
  op->getAttrDictionary().walk([&](Type type) { types.push_back(type); });
  if (isa<LLVM::LoadOp, LLVM::StoreOp>(op))
    types.push_back(op->getNumResults() ? op->getResult(0).getType()
                                        : op->getOperand(0).getType());
  return op->getName().getDialectNamespace() == "llvm" &&
         !llvm::all_of(types,
                       [&](Type type) { return hasHostLayout(type, op); });
}

/// Whether the op gives the same on a negative `index` of any width.
static bool keepsSigns(Operation *op) {
  StringRef name = op->getName().stripDialect();
  return !name.ends_with("ui") && !name.ends_with("u") &&
         op->getName().getStringRef() != "vector.reduction";
}

/// Whether the op may do something else once `index` has 32 bits.
static bool needsWideIndex(Interpreter &in, Operation *op) {
  // Lowerings keep addresses in an index to align them, as bufferization asks,
  // and libraries take a 64-bit one.
  auto allocation = dyn_cast<memref::AllocOp>(op);
  if (isa<memref::CopyOp, memref::ExtractAlignedPointerAsIndexOp>(op) ||
      llvm::any_of(op->getResultTypes(),
                   llvm::IsaPred<UnrankedMemRefType, TensorType>) ||
      (allocation &&
       (allocation.getAlignment() ||
        !allocation.getType().getElementType().isIntOrIndexOrFloat())))
    return true;
  StringRef name = op->getName().stripDialect();
  bool seesWidth = name.contains("extended") || name.starts_with("ct") ||
                   name == "sizeof" || name == "bitcast";
  for (Value value : llvm::concat<Value>(ValueRange(op->getOperands()),
                                         ValueRange(op->getResults()))) {
    if (!getElementTypeOrSelf(value).isIndex())
      continue;
    // The elements of a buffer would have two sizes.
    if (seesWidth || isa<BaseMemRefType>(value.getType()))
      return true;
    bool isAmount = name.starts_with("sh") && op->getNumOperands() == 2 &&
                    value == op->getOperand(1);
    int64_t least = keepsSigns(op) ? -INT32_MAX : 0;
    int64_t most = isAmount ? 31 : INT32_MAX;
    for (const Scalar &number : common::elementsOf(in.get(value)))
      if (!number.isPoison() &&
          (number.isOpen() || number.asInt() < least || number.asInt() > most))
        return true;
  }
  return false;
}

/// Whether a bare pointer cannot stand for some buffer in its signature.
static bool needsDescriptors(Operation *op) {
  auto isDynamic = [](Type type) {
    auto buffer = dyn_cast<MemRefType>(type);
    return buffer ? !buffer.hasStaticShape() || !buffer.getLayout().isIdentity()
                  : isa<UnrankedMemRefType>(type);
  };
  auto function = dyn_cast<func::FuncOp>(op);
  return function && (llvm::any_of(function.getArgumentTypes(), isDynamic) ||
                      llvm::any_of(function.getResultTypes(), isDynamic));
}

//===----------------------------------------------------------------------===//
// The catalogue
//===----------------------------------------------------------------------===//

#define PASSFUZZ_TO_BRANCHES                                                   \
  "expand-realloc,expand-strided-metadata,lower-affine,convert-scf-to-cf"

static Workload inBranches(std::vector<Feature> aim, double weight = 1) {
  return {"affine", std::move(aim), Stage::Scf, weight, PASSFUZZ_TO_BRANCHES};
}

static Workload inScalars(std::vector<Feature> aim, double weight = 1) {
  return {"affine", std::move(aim), Stage::Scf, weight};
}

void addPasses(Registry &registry) {
  addStageSteps(registry);
  registry.add(Dispute{"data layout: the module does not state the target's, "
                       "which lays one of its types out otherwise",
                       [](const DisputedFinding &finding) {
                         return finding.isWrongCode &&
                                finding.hasOp(hasOtherLayout);
                       }});

  for (StringRef pass : {"convert-arith-to-llvm", "convert-cf-to-llvm",
                         "convert-func-to-llvm", "convert-index-to-llvm",
                         "convert-ub-to-llvm", "finalize-memref-to-llvm"})
    registry.add(PassAssumption{pass,
                                "an index of 32 bits changes no value, and "
                                "holds no address",
                                needsWideIndex, "index-bitwidth=32"});
  registry.add(PassPrecondition{
      "convert-func-to-llvm",
      "each buffer in a signature has static sizes and the default layout",
      needsDescriptors, "bare-pointers", "use-bare-ptr-memref-call-conv"});

  const OptionChoice index = {"", "", "index-bitwidth=32"};
  const std::vector<Workload> buffers = {
      inBranches({feature::memory, feature::accessView}, 2),
      inBranches({feature::buffer, feature::viewReshape, feature::bytesViewed},
                 2),
      {"linalg", {}, Stage::Scf, 0.5, PASSFUZZ_TO_BRANCHES}};
  const Workload functionsOfLanes =
      onVectors({Feature("lanes.function"), feature::shapeScalable}, 0.3);
  std::vector<PassEntry> entries = {
      {.name = "convert-arith-to-llvm",
       .workloads = {inScalars({feature::straight, feature::chain}, 3),
                     inScalars({feature::map, feature::vector})},
       .options = {index}},
      {.name = "convert-index-to-llvm",
       .workloads = {inScalars({feature::straightIntegers, Feature("index")})},
       .options = {index}},
      {.name = "convert-cf-to-llvm",
       .workloads = {inBranches({feature::scf, feature::cf, feature::carry})},
       .options = {index}},
      {.name = "convert-func-to-llvm",
       .workloads = {inBranches(
           {feature::call, feature::accessCall, feature::bufferReturned})},
       .options = {index, {"", "", "use-bare-ptr-memref-call-conv"}}},
      {.name = "finalize-memref-to-llvm",
       .workloads = {buffers[0], buffers[1], buffers[2],
                     inBranches({feature::accessView,
                                 Feature("view.reinterpret"),
                                 Feature("view.backward")},
                                0.5)},
       .options = {index,
                   {"", "use-aligned-alloc"},
                   {"", "", "use-generic-functions"}}},
      {.name = "convert-to-llvm",
       .workloads = {inBranches({}, 2), buffers[1], buffers[2]},
       .options = {{"", "", "allow-pattern-rollback=false"}}},
      {.name = "convert-complex-to-llvm",
       .workloads = {inScalars({feature::complexExpression})}},
      {.name = "convert-math-to-llvm",
       .workloads = {inScalars({feature::straight, feature::math})},
       .options = {{"approximate-log1p=false"}}},
      {.name = "convert-math-to-libm",
       .workloads = {inScalars({feature::straightFloats, feature::math}),
                     functionsOfLanes}},
      {.name = "convert-math-to-funcs",
       .workloads = {inScalars({feature::straight, featureOf<math::IPowIOp>,
                                featureOf<math::FPowIOp>,
                                featureOf<math::CountLeadingZerosOp>}),
                     functionsOfLanes},
       .options = {{"", "convert-ctlz"}}},
  };
  for (PassEntry &entry : entries) {
    entry.standsAlone = true;
    registry.add(std::move(entry));
  }
}

} // namespace passfuzz::dialects::llvmir
