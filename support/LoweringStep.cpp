//===- LoweringStep.cpp - A pass on the way to LLVM -----------------------===//

#include "passfuzz/LoweringStep.h"

#include "mlir/Interfaces/FunctionInterfaces.h"

namespace passfuzz {

Contents::Contents(ModuleOp module) : module(module) {
  llvm::SmallDenseSet<OperationName, 64> kinds;
  module.walk([&](Operation *op) {
    if (kinds.insert(op->getName()).second) {
      opNames.insert(op->getName().getStringRef());
      dialectNames.insert(op->getName().getDialectNamespace());
    }
    auto isTensor = llvm::IsaPred<TensorType>;
    bool onTensors = llvm::any_of(op->getResultTypes(), isTensor) ||
                     llvm::any_of(op->getOperandTypes(), isTensor);
    if (auto function =
            op->getNumRegions() ? dyn_cast<FunctionOpInterface>(op) : nullptr)
      onTensors = llvm::any_of(function.getArgumentTypes(), isTensor);
    tensors |= onTensors;
    elementwiseOnTensors |=
        onTensors && OpTrait::hasElementwiseMappableTraits(op);
  });
}

bool Contents::has(std::initializer_list<StringRef> names) const {
  return llvm::any_of(names, [&](StringRef name) {
    return opNames.contains(name) || dialectNames.contains(name);
  });
}

bool Contents::hasOtherThan(StringRef dialect,
                            std::initializer_list<StringRef> ops) const {
  return llvm::any_of(opNames, [&](StringRef op) {
    return op.split('.').first == dialect && !llvm::is_contained(ops, op);
  });
}

PassCall LoweringStep::call() const {
  PassCall call{pass.str()};
  if (!options.empty())
    call.options = options;
  if (anchor == Anchor::Functions)
    call.anchors = {"func.func"};
  return call;
}

} // namespace passfuzz
