//===- Generic.cpp - Editing ops of which nothing is known ----------------===//

#include "generators/learned/Generic.h"

#include "generators/Editing.h"
#include "passfuzz/OpModel.h"

#include "mlir/IR/TypeUtilities.h"
#include "mlir/Transforms/RegionUtils.h"

namespace passfuzz::learned {

bool isBuiltinData(Type type) {
  return getElementTypeOrSelf(type).isIntOrIndexOrFloat() &&
         (!isa<ShapedType>(type) ||
          isa<TensorType, VectorType, BaseMemRefType>(type));
}

bool isUserOp(Operation *op) {
  const OpModel *model =
      Registry::of(op->getContext()).findModel(op->getName().getStringRef());
  return !(model && model->meaning) && !isa<ModuleOp, func::FuncOp>(op);
}

bool endsBlock(Operation *op) {
  return op->isRegistered() ? op->hasTrait<OpTrait::IsTerminator>()
                            : !op->getNextNode() && op->getNumResults() == 0;
}

SmallVector<Operation *> statementsIn(Operation *root) {
  SmallVector<Operation *> ops = edit::opsIn(root);
  llvm::erase_if(ops, [&](Operation *op) {
    return op == root || endsBlock(op) || op->getNumSuccessors() > 0;
  });
  return ops;
}

SmallVector<Value> valuesBefore(Operation *op) {
  Operation *parent = op->getParentOp();
  llvm::SetVector<Value> captured;
  if (!parent->isRegistered())
    getUsedValuesDefinedAbove(parent->getRegions(), captured);
  SmallVector<Value> values;
  if (parent->isRegistered() ? !parent->hasTrait<OpTrait::IsIsolatedFromAbove>()
                             : !captured.empty())
    values = valuesBefore(parent);
  llvm::append_range(values, op->getBlock()->getArguments());
  for (Operation &earlier :
       llvm::make_range(op->getBlock()->begin(), op->getIterator()))
    llvm::append_range(values, earlier.getResults());
  return values;
}

static DictionaryAttr propertiesOf(Operation *op) {
  return op->getPropertiesStorageSize()
             ? dyn_cast_or_null<DictionaryAttr>(op->getPropertiesAsAttribute())
             : nullptr;
}

NamedAttrList settingsOf(Operation *op) {
  NamedAttrList settings;
  if (DictionaryAttr properties = propertiesOf(op))
    settings.append(properties.getValue());
  for (NamedAttribute attribute : op->getRawDictionaryAttrs())
    if (!attribute.getName().strref().contains('.'))
      settings.set(attribute.getName(), attribute.getValue());
  return settings;
}

Operation *findSymbol(ModuleOp module, StringAttr name) {
  for (Operation &op : module.getOps())
    if (settingsOf(&op).get(SymbolTable::getSymbolAttrName()) == name)
      return &op;
  return nullptr;
}

Operation *rebuild(Operation *op, OperationName name, NamedAttrList settings) {
  // What was an attribute stays one. A tool takes a plain attribute for the
  // property of that name, unless the op comes with other properties.
  NamedAttrList properties;
  OperationState state(op->getLoc(), name, op->getOperands(),
                       op->getResultTypes());
  bool hasProperties = name.isRegistered() ? name.getOpPropertyByteSize() > 0
                                           : bool(propertiesOf(op));
  for (NamedAttribute setting : settings)
    (hasProperties && !op->getRawDictionaryAttrs().contains(setting.getName())
         ? properties
         : state.attributes)
        .push_back(setting);
  for (size_t count = op->getNumRegions(); count > 0; --count)
    state.addRegion();

  OpBuilder builder(op);
  Operation *fresh = builder.create(state);
  if (!properties.empty() && failed(fresh->setPropertiesFromAttribute(
                                 properties.getDictionary(op->getContext()),
                                 [&] { return emitError(op->getLoc()); }))) {
    fresh->erase();
    return nullptr;
  }
  for (auto [to, from] : llvm::zip_equal(fresh->getRegions(), op->getRegions()))
    to.takeBody(from);
  op->replaceAllUsesWith(fresh);
  op->erase();
  return fresh;
}

Operation *withSetting(Operation *op, StringRef name, Attribute value) {
  NamedAttrList settings = settingsOf(op);
  if (value)
    settings.set(name, value);
  else
    settings.erase(name);
  return rebuild(op, op->getName(), std::move(settings));
}

Value addArgument(func::FuncOp function, Type type) {
  return function.front().addArgument(type, function.getLoc());
}

void addResult(func::FuncOp function, Value value) {
  Operation &exit = function.front().back();
  exit.insertOperands(exit.getNumOperands(), value);
}

void updateType(func::FuncOp function) {
  function.setType(FunctionType::get(
      function.getContext(), function.front().getArgumentTypes(),
      function.front().back().getOperandTypes()));
}

void keepAllLive(func::FuncOp function) {
  Block &body = function.front();
  bool isAlone = llvm::hasNItems(body, 2);
  for (Operation &op : llvm::make_early_inc_range(llvm::drop_end(body))) {
    if (!op.use_empty())
      continue;
    if (op.getNumOperands() + op.getNumRegions() == 0 &&
        op.getNumResults() > 0 && !isAlone)
      op.erase();
    else
      for (Value result : op.getResults())
        addResult(function, result);
  }
  body.eraseArguments(
      [](BlockArgument argument) { return argument.use_empty(); });
  updateType(function);
}

} // namespace passfuzz::learned
