//===- Traits.cpp - What a program is made of, for grouping ---------------===//

#include "triage/group/Traits.h"

#include "generators/Editing.h"
#include "passfuzz/OracleHints.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Interfaces/VectorInterfaces.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

#include <set>

namespace passfuzz {
namespace {

/// Traits by how telling they are. Only the most telling level that a program
/// has makes its essence.
struct Levels : TraitWords {
  std::set<std::string> ops, glue;
};

} // namespace

static bool hasConstantBounds(LoopLikeOpInterface loop) {
  auto isConstant = [](OpFoldResult bound) {
    return getConstantIntValue(bound).has_value();
  };
  return llvm::all_of(std::array{loop.getLoopLowerBounds(),
                                 loop.getLoopUpperBounds(),
                                 loop.getLoopSteps()},
                      [&](const auto &bounds) {
                        return !bounds || llvm::all_of(*bounds, isConstant);
                      });
}

static bool isGlue(Operation *op) {
  return op->hasTrait<OpTrait::ConstantLike>() ||
         op->hasTrait<OpTrait::IsTerminator>() ||
         isa<ModuleOp, FunctionOpInterface>(op) || edit::has(op, OpModel::Glue);
}

static void classify(Operation *op, Levels &levels) {
  (isGlue(op) ? levels.glue : levels.ops)
      .insert(op->getName().getStringRef().str());

  if (auto loop = dyn_cast<LoopLikeOpInterface>(op)) {
    levels.structure.insert(op->getName().getStringRef().str());
    if (op->getNumResults() > 0)
      levels.structure.insert("iter_args");
    if (!hasConstantBounds(loop))
      levels.structure.insert("symbolic bounds");
  } else if (op->getNumSuccessors() > 0) {
    levels.structure.insert("cf");
  }
  if (isa<CallOpInterface>(op))
    levels.companions.insert("call");
  if (auto *addTraits = edit::hookOf(op, &OpModel::addTraits))
    (*addTraits)(op, levels);
}

static bool computesFloats(Operation *op) {
  return !isGlue(op) && llvm::any_of(op->getOperandTypes(), [](Type type) {
    return isa<FloatType>(getElementTypeOrSelf(type));
  });
}

static Levels levelsOf(ModuleOp module) {
  Levels levels;
  module.walk([&](Operation *op) { classify(op, levels); });
  if (anyOp(module, computesFloats))
    levels.ops.insert("float");
  return levels;
}

template <typename... Sets>
static Traits unite(std::set<std::string> &traits, Sets &...more) {
  (traits.merge(more), ...);
  return {traits.begin(), traits.end()};
}

Traits traitsOf(ModuleOp module) {
  Levels levels = levelsOf(module);
  return unite(levels.structure, levels.companions, levels.ops, levels.glue);
}

Traits traitsWithoutGlue(ModuleOp module) {
  Levels levels = levelsOf(module);
  return unite(levels.structure, levels.companions, levels.ops);
}

Traits essenceOf(ModuleOp reduced) {
  Levels levels = levelsOf(reduced);
  return !levels.structure.empty() ? unite(levels.structure, levels.companions)
         : !levels.ops.empty()     ? unite(levels.ops)
                                   : unite(levels.glue);
}

static bool takesMask(Operation *op) {
  auto isMask = [](Type type) {
    return isa<VectorType>(type) && getElementTypeOrSelf(type).isInteger(1);
  };
  if (auto transfer = dyn_cast<VectorTransferOpInterface>(op))
    return bool(transfer.getMask());
  return !op->hasTrait<OpTrait::IsTerminator>() && !isMemoryEffectFree(op) &&
         llvm::any_of(op->getOperandTypes(), isMask);
}

Traits conditionsOf(ModuleOp reduced) {
  std::set<std::string> conditions;
  reduced.walk([&](Operation *op) {
    // @main may only feed the program its input.
    auto function = op->getParentOfType<FunctionOpInterface>();
    if (isa<CallOpInterface>(op) && function && function.getName() != "main")
      conditions.insert("call");
    if (takesMask(op))
      conditions.insert("mask");
    if (auto slice = dyn_cast<OffsetSizeAndStrideOpInterface>(op);
        slice && !slice.hasUnitStride())
      conditions.insert("stride");
  });
  if (levelsOf(reduced).companions.contains("mask"))
    conditions.insert("mask");
  return unite(conditions);
}

} // namespace passfuzz
