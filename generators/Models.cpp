//===- Models.cpp - Asking the registry about an op -----------------------===//

#include "generators/Editing.h"

namespace passfuzz::edit {

SmallVector<const OpModel *, 2> modelsFor(Operation *op) {
  const Registry &registry = Registry::of(op->getContext());
  SmallVector<const OpModel *, 2> models;
  for (StringRef name :
       {op->getName().getStringRef(), op->getName().getDialectNamespace()})
    if (const OpModel *model = registry.findModel(name))
      models.push_back(model);
  return models;
}

bool has(Operation *op, OpModel::Property property) {
  return llvm::any_of(modelsFor(op), [&](const OpModel *model) {
    return model->properties & property;
  });
}

bool isUnknown(Operation *op) {
  return !isa<ModuleOp, FunctionOpInterface>(op) && !isGlobal(op) &&
         !hookOf(op, &OpModel::meaning);
}

bool hasImpliedBody(Operation *op) {
  auto *hook =
      op->getNumRegions() ? hookOf(op, &OpModel::hasImpliedBody) : nullptr;
  return hook && (*hook)(op);
}

bool isParameterType(Type type) {
  return !isa<ShapedType, IntegerType, IndexType, FloatType>(type) &&
         llvm::any_of(Registry::of(type.getContext()).all<ParameterType>(),
                      [&](const ParameterType &entry) {
                        return entry.shapeOf(type).has_value();
                      });
}

bool isParameter(OpOperand &use) {
  Operation *op = use.getOwner();
  const OpModel *model =
      Registry::of(op->getContext()).findModel(op->getName().getStringRef());
  return (model && use.getOperandNumber() >= model->firstParameter) ||
         isParameterType(use.get().getType());
}

bool isParameter(Value value) {
  return isParameterType(value.getType()) ||
         llvm::any_of(value.getUses(),
                      [](OpOperand &use) { return isParameter(use); });
}

size_t Choices::positionIn(Operation *op) const {
  Attribute value = op->getAttr(name);
  return value ? llvm::find(values, value) - values.begin() : 0;
}

SmallVector<Choices> choicesOf(Operation *op) {
  SmallVector<Choices> all;
  for (StringAttr name : op->getName().getAttributeNames()) {
    for (const Setting &setting : entriesFor<Setting>(op)) {
      if (setting.attribute != name.getValue())
        continue;
      if (SmallVector<Attribute> values = setting.choices(op);
          !values.empty()) {
        all.push_back(
            {setting.attribute, std::move(values), setting.isPromise});
        break;
      }
    }
  }
  return all;
}

} // namespace passfuzz::edit
