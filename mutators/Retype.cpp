//===- Retype.cpp - Changing types throughout a program -------------------===//

#include "mutators/Retype.h"

#include "generators/Editing.h"
#include "passfuzz/support/Context.h"
#include "passfuzz/support/Verify.h"

namespace passfuzz {

using namespace edit;

void forEachValue(ModuleOp module, function_ref<void(Value)> visit) {
  forEachOp(module, [&](Operation *op) {
    llvm::for_each(op->getResults(), visit);
    for (Region &region : op->getRegions())
      for (Block &block : region)
        llvm::for_each(block.getArguments(), visit);
  });
}

LogicalResult mapTypes(ModuleOp module, function_ref<Type(Type)> map,
                       function_ref<bool(Value)> isFixed) {
  forEachValue(module, [&](Value value) {
    if (!isFixed(value))
      value.setType(map(value.getType()));
  });
  updateFunctionTypes(module);
  SmallVector<Operation *> ops;
  forEachOp(module, [&](Operation *op) { ops.push_back(op); });
  for (Operation *op : ops) {
    if (auto *hook = hookOf(op, &OpModel::retype)) {
      if (failed((*hook)(op, map)))
        return failure();
    } else if (isConstant(op) && !isParameterType(op->getResultTypes()[0]) &&
               failed(conformContents(op, op->getResultTypes()[0]))) {
      return failure();
    }
  }
  return success();
}

static bool hasFixedType(Value value) {
  return llvm::any_of(value.getUses(), [](OpOperand &use) {
    return llvm::any_of(modelsFor(use.getOwner()), [&](const OpModel *model) {
      return llvm::is_contained(model->fixedTypeOperands,
                                use.getOperandNumber());
    });
  });
}

SmallVector<Type> elementTypesOf(ModuleOp module) {
  SetVector<Type> types;
  forEachValue(module, [&](Value value) {
    Type type = getElementTypeOrSelf(value);
    if (type.isSignlessIntOrFloat() && !type.isInteger(1) &&
        ScalarType::of(type) && !hasFixedType(value))
      types.insert(type);
  });
  return llvm::to_vector(types);
}

LogicalResult changeElementType(ModuleOp module, Type from, Type to) {
  auto isChanged = [&](Type type) {
    return getElementTypeOrSelf(type) == from;
  };
  for (Operation *op : opsIn(module))
    if (has(op, OpModel::FixedElementTypes) &&
        (llvm::any_of(op->getOperandTypes(), isChanged) ||
         llvm::any_of(op->getResultTypes(), isChanged)))
      return failure();
  auto map = [&](Type type) -> Type {
    if (!isChanged(type))
      return type;
    auto shaped = dyn_cast<ShapedType>(type);
    return shaped ? shaped.clone(to) : to;
  };
  return mapTypes(module, map, hasFixedType);
}

void conformInput(Case &c) {
  if (c.input)
    for (auto [argument, type] :
         llvm::zip(*c.input, c.entryPoint().getArgumentTypes()))
      argument = conform(argument, type);
}

LogicalResult replaceFloats(Case &c) {
  auto floats = llvm::filter_to_vector(elementTypesOf(*c.module),
                                       llvm::IsaPred<FloatType>);
  for (Type type : floats)
    if (failed(changeElementType(
            *c.module, type,
            IntegerType::get(type.getContext(), type.getIntOrFloatBitWidth()))))
      return failure();
  conformInput(c);
  return success(!floats.empty() && isValidDraft(*c.module));
}

} // namespace passfuzz
