//===- Traits.cpp - What a program is made of, for grouping ---------------===//

#include "triage/Traits.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

#include <set>

namespace passfuzz {
namespace {

/// Traits by how telling they are. Only the most telling level that a program
/// has makes its essence.
struct Levels {
  std::set<std::string> structure, ops, glue;
};

} // namespace

static bool hasConstantBounds(LoopLikeOpInterface loop) {
  if (auto affineFor = dyn_cast<affine::AffineForOp>(*loop))
    return affineFor.hasConstantBounds();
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
  StringRef name = op->getName().getStringRef();
  return op->hasTrait<OpTrait::ConstantLike>() ||
         op->hasTrait<OpTrait::IsTerminator>() ||
         isa<ModuleOp, FunctionOpInterface>(op) ||
         llvm::is_contained({"tensor.empty", "tensor.cast", "tosa.reshape",
                             "tosa.identity", "memref.alloc", "memref.alloca",
                             "memref.dealloc", "memref.global",
                             "memref.get_global", "func.call"},
                            name);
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
  } else if (auto generic = dyn_cast<linalg::GenericOp>(op)) {
    levels.structure.insert(generic.getNumReductionLoops() > 0
                                ? "linalg reduction"
                                : "linalg.generic");
    if (llvm::any_of(generic.getDpsInitsMutable(), [&](OpOperand &output) {
          return !generic.getMatchingIndexingMap(&output)
                      .isProjectedPermutation();
        }))
      levels.structure.insert("partial write");
  }
}

/// What matters beside a loop, but is no structure by itself.
static std::optional<std::string> companionOf(Operation *op) {
  StringRef dialect = op->getName().getDialectNamespace();
  if (isa<ViewLikeOpInterface>(op) && dialect == "memref")
    return "view";
  if (dialect == "vector" ||
      isa<affine::AffineVectorLoadOp, affine::AffineVectorStoreOp>(op))
    return "vector";
  if (isa<affine::AffineIfOp, scf::IfOp, scf::IndexSwitchOp>(op))
    return "if";
  if (isa<CallOpInterface>(op))
    return "call";
  if (dialect == "tosa" && !isGlue(op))
    return op->getName().getStringRef().str();
  return std::nullopt;
}

static bool computesFloats(Operation *op) {
  return !isGlue(op) && llvm::any_of(op->getOperandTypes(), [](Type type) {
    return isa<FloatType>(getElementTypeOrSelf(type));
  });
}

static Traits collect(ModuleOp module, bool essenceOnly) {
  Levels levels;
  std::set<std::string> companions;
  bool floats = false;
  module.walk([&](Operation *op) {
    classify(op, levels);
    if (std::optional<std::string> companion = companionOf(op))
      companions.insert(*companion);
    floats |= computesFloats(op);
  });

  std::set<std::string> traits;
  if (!essenceOnly || !levels.structure.empty())
    traits.merge(companions);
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
