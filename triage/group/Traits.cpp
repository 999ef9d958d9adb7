//===- Traits.cpp - What a program is made of, for grouping ---------------===//

#include "triage/group/Traits.h"
#include "generators/Editing.h"

#include "mlir/IR/TypeUtilities.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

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

static Traits collect(ModuleOp module, bool essenceOnly) {
  Levels levels;

  bool floats = false;
  module.walk([&](Operation *op) {
    classify(op, levels);

    floats |= computesFloats(op);
  });

  std::set<std::string> traits;
  if (!essenceOnly || !levels.structure.empty())
    traits.merge(levels.companions);
  if (!essenceOnly || (levels.structure.empty() && levels.ops.empty()))
    traits.merge(levels.glue);
  if (!essenceOnly || levels.structure.empty()) {
    traits.merge(levels.ops);
    if (floats)
      traits.insert("float");
  }
  traits.merge(levels.structure);
  return {traits.begin(), traits.end()};
}

Traits traitsOf(ModuleOp module) {
  return collect(module, /*essenceOnly=*/false);
}

Traits essenceOf(ModuleOp reduced) {
  return collect(reduced, /*essenceOnly=*/true);
}

} // namespace passfuzz
