//===- Dialect.cpp - Registering and lowering memref ----------------------===//

#include "dialects/common/MixedLists.h"
#include "dialects/memref/Families.h"
#include "passfuzz/LoweringStep.h"
#include "passfuzz/OracleHints.h"
#include "passfuzz/StatedJob.h"

#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"

namespace passfuzz::dialects::memref {

static void addLoweringSteps(Registry &registry) {
  using C = const Contents &;
  registry.add<LoweringStep>({
      {Level::Views, "expand-realloc", "", Anchor::Module,
       [](C c) { return c.has({"memref.realloc"}); }},
      {Level::Views, "expand-strided-metadata", "", Anchor::Module,
       [](C c) {
         return c.has({"memref.subview", "memref.expand_shape",
                       "memref.collapse_shape"});
       }},
  });
}

/// Its lowering gives `free` a pointer of another address space.
static bool freesInOtherSpace(Operation *op) {
  return isa<DeallocOp, ReallocOp>(op) &&
         cast<BaseMemRefType>(op->getOperand(0).getType()).getMemorySpace();
}

static bool hasTwoNamesForGlobal(const DisputedFinding &finding) {
  llvm::DenseSet<StringRef> names;
  return finding.hasOp([&](Operation *op) {
    auto get = dyn_cast<GetGlobalOp>(op);
    return get && !names.insert(get.getName()).second;
  });
}

/// Whether a branch, a loop, a select or a call may give a buffer another name.
static bool handsOnBuffer(Operation *op) {
  auto hasBuffer = [](TypeRange types) {
    return llvm::any_of(types, llvm::IsaPred<BaseMemRefType>);
  };
  if (isa<BranchOpInterface>(op))
    return hasBuffer(op->getOperandTypes());
  if (isa<CallOpInterface>(op))
    return hasBuffer(op->getOperandTypes()) && hasBuffer(op->getResultTypes());
  return isa<RegionBranchOpInterface, SelectLikeOpInterface>(op) &&
         (hasBuffer(op->getOperandTypes()) || hasBuffer(op->getResultTypes()));
}

/// The documentation of these transform ops lists what they check.
static bool statesItsConditions(StringRef pass) {
  return pass.ends_with(".hoist_redundant_vector_transfers") ||
         pass.ends_with(".erase_dead_alloc_and_stores");
}

static bool overlooksOtherName(const DisputedFinding &finding) {
  return (finding.isWrongCode || finding.pass.starts_with("analysis.")) &&
         hasJob(Registry::of(finding.before->getContext()),
                PassCall{.name = finding.pass.str()},
                StatedJob::IgnoresAliasing) &&
         (finding.hasOp(handsOnBuffer) || (!statesItsConditions(finding.pass) &&
                                           hasTwoNamesForGlobal(finding)));
}

static bool mayBeUnaligned(Operation *op) {
  auto view = dyn_cast<ViewOp>(op);
  Type element = view ? view.getType().getElementType() : nullptr;
  std::optional<int64_t> shift =
      view ? getConstantIntValue(view.getByteShift()) : 0;
  return shift && element && element.isIntOrFloat() &&
         *shift * 8 % element.getIntOrFloatBitWidth() != 0;
}

static bool hasNegativeStride(Type type) {
  auto buffer = dyn_cast<MemRefType>(type);
  auto layout =
      buffer ? dyn_cast<StridedLayoutAttr>(buffer.getLayout()) : nullptr;
  return layout && llvm::any_of(layout.getStrides(), [](int64_t stride) {
           return ShapedType::isStatic(stride) && stride < 0;
         });
}

void registerDialect(Registry &registry) {
  registry.add(LoadedDialect{"memref"});
  registry.add(Dispute{
      "negative stride: a strided layout is documented to have positive ones",
      [](const DisputedFinding &finding) {
        return finding.hasOp([](Operation *op) {
          return llvm::any_of(op->getOperandTypes(), hasNegativeStride);
        });
      }});
  registry.add(UncompiledOps{
      "nothing lowers the free of a buffer in another memory space",
      freesInOtherSpace, /*evenIfNew=*/true});
  registry.add(
      Dispute{"unaligned view: the lowering takes each element to be "
              "aligned to its size",
              [](const DisputedFinding &finding) {
                // A buffer of bytes need not be aligned either.
                return finding.isWrongCode &&
                       (finding.undefinedOp.starts_with("llvm.")
                            ? finding.hasOp(llvm::IsaPred<ViewOp>) ||
                                  (finding.after &&
                                   anyOp(finding.after, llvm::IsaPred<ViewOp>))
                            : finding.hasOp(mayBeUnaligned));
              }});
  registry.add(Dispute{"aliased global: the op's conditions speak only of the "
                       "uses of one memref value",
                       [](const DisputedFinding &finding) {
                         return finding.isWrongCode &&
                                statesItsConditions(finding.pass) &&
                                hasTwoNamesForGlobal(finding);
                       }});
  registry.add(Dispute{"aliasing values: the pass may assume that different "
                       "memref values do not alias",
                       overlooksOtherName});
  registry.add(
      DynamicSizes{common::writeCast<CastOp, MemRefType>,
                   common::moveSizesToOperands<AllocOp, AllocaOp, ExpandShapeOp,
                                               SubViewOp, ReinterpretCastOp>});
  addAccesses(registry);
  addAllocations(registry);
  addLifetimes(registry);
  addViewOps(registry);
  addPasses(registry);
  addLoweringSteps(registry);
}

} // namespace passfuzz::dialects::memref
