//===- Fragments.cpp - Cutting seeds up, and joining the parts ------------===//

#include "generators/learned/Fragments.h"

#include "generators/learned/Types.h"
#include "passfuzz/generators/Generator.h"
#include "passfuzz/support/Context.h"
#include "passfuzz/support/Verify.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"

namespace passfuzz::learned {

/// Larger seeds cost more to judge and to reduce, and find no more.
constexpr size_t mostOps = 40;
constexpr size_t mostBytes = 8 << 10;

func::FuncOp functionOf(ModuleOp module) {
  auto function = module.lookupSymbol<func::FuncOp>(entryName);
  return function && function.getBody().hasOneBlock() &&
                 isa<func::ReturnOp>(function.front().back())
             ? function
             : nullptr;
}

Fragment describe(ModuleOp module, StringRef op) {
  func::FuncOp function = functionOf(module);
  Fragment fragment{.op = op.str()};
  // A dialect's own syntax may leave out what its author did not expect.
  llvm::raw_string_ostream stream(fragment.text);
  module.print(stream, OpPrintingFlags().printGenericOpForm());
  for (Type type : function.getArgumentTypes())
    fragment.inputs.push_back(textOf(type));
  for (Type type : function.getResultTypes())
    fragment.outputs.push_back(textOf(type));
  for (Operation *statement : statementsIn(function)) {
    fragment.hasUserOps |= isUserOp(statement);
    for (NamedAttribute setting : settingsOf(statement))
      fragment.settings.push_back({statement->getName().getStringRef().str(),
                                   setting.getName().str(),
                                   textOf(setting.getValue())});
  }
  return fragment;
}

OwningModule parseFragment(const Fragment &fragment, MLIRContext &context) {
  return parseModule(fragment.text, context).value_or(nullptr);
}

SmallVector<Value> inlineBefore(func::FuncOp fragment, ValueRange arguments,
                                Operation *place) {
  IRMapping copies;
  copies.map(fragment.getArguments(), arguments);
  OpBuilder builder(place);
  for (Operation &op : llvm::drop_end(fragment.front()))
    builder.clone(op, copies);
  return llvm::map_to_vector(fragment.front().back().getOperands(),
                             [&](Value value) { return copies.lookup(value); });
}

OwningModule makeEmptyFunction(MLIRContext *context) {
  ImplicitLocOpBuilder builder(UnknownLoc::get(context), context);
  OwningModule module = ModuleOp::create(builder.getLoc());
  builder.setInsertionPointToEnd(module->getBody());
  auto function =
      func::FuncOp::create(builder, entryName, builder.getFunctionType({}, {}));
  builder.setInsertionPointToEnd(function.addEntryBlock());
  func::ReturnOp::create(builder);
  return module;
}

/// `op` alone. Some ops want constants for operands, so it may keep those.
static OwningModule cutOp(Operation *op, bool keepsConstants) {
  OwningModule module = makeEmptyFunction(op->getContext());
  func::FuncOp function = functionOf(*module);
  OpBuilder builder(&function.front().back());
  auto copyOf = [&](Value value) -> Value {
    Operation *source = value.getDefiningOp();
    return keepsConstants && source &&
                   source->getNumOperands() + source->getNumRegions() == 0 &&
                   source->getNumResults() == 1
               ? builder.clone(*source)->getResult(0)
               : addArgument(function, value.getType());
  };
  SmallVector<Value> operands = llvm::map_to_vector(op->getOperands(), copyOf);
  llvm::SetVector<Value> captured;
  getUsedValuesDefinedAbove(op->getRegions(), captured);
  IRMapping copies;
  for (Value value : captured)
    copies.map(value, copyOf(value));
  builder.clone(*op, copies)->setOperands(operands);
  keepAllLive(function);
  return module;
}

/// Copies the symbols that `user` needs from `seed` into `module`.
static void copySymbols(Operation *user, ModuleOp seed, ModuleOp module) {
  SmallVector<StringAttr> names;
  user->walk([&](Operation *op) {
    settingsOf(op)
        .getDictionary(op->getContext())
        .walk([&](SymbolRefAttr symbol) {
          names.push_back(symbol.getRootReference());
        });
  });
  for (StringAttr name : names)
    if (Operation *symbol = findSymbol(seed, name);
        symbol && !findSymbol(module, name)) {
      module.push_back(symbol->clone());
      copySymbols(symbol, seed, module);
    }
}

static OwningModule cutFunction(func::FuncOp original,
                                function_ref<bool(Operation *)> isPlaceholder) {
  auto seed = dyn_cast<ModuleOp>(original->getParentOp());
  if (!seed || !original.getBody().hasOneBlock() ||
      !isa<func::ReturnOp>(original.front().back()) ||
      statementsIn(original).size() > mostOps)
    return nullptr;
  OwningModule module = makeEmptyFunction(original.getContext());
  func::FuncOp function = functionOf(*module);
  auto argumentsFor = [&](TypeRange types) {
    return llvm::map_to_vector(
        types, [&](Type type) { return addArgument(function, type); });
  };
  for (Value result :
       inlineBefore(original, argumentsFor(original.getArgumentTypes()),
                    &function.front().back()))
    addResult(function, result);

  SmallVector<Operation *> statements = statementsIn(function);
  for (Operation *op : llvm::reverse(statements)) {
    auto call = dyn_cast<func::CallOp>(op);
    auto callee =
        call ? seed.lookupSymbol<func::FuncOp>(call.getCallee()) : nullptr;
    if (!(callee && callee.isExternal()) && !isPlaceholder(op))
      continue;
    for (Value operand : op->getOperands())
      if (operand.getParentBlock() == &function.front() &&
          !isa<BaseMemRefType>(operand.getType()))
        addResult(function, operand);
    op->replaceAllUsesWith(argumentsFor(op->getResultTypes()));
    op->erase();
  }
  keepAllLive(function);
  copySymbols(function, seed, *module);
  return statementsIn(function).empty() ? nullptr : std::move(module);
}

std::vector<Fragment>
cutIntoFragments(ModuleOp seed, function_ref<bool(Operation *)> isPlaceholder) {
  std::vector<Fragment> fragments;
  auto addAsItIs = [&](ModuleOp module, StringRef op) {
    if (!isValidDraft(module))
      return;
    if (Fragment fragment = describe(module, op);
        fragment.text.size() <= mostBytes)
      fragments.push_back(std::move(fragment));
  };
  auto add = [&](OwningModule module, StringRef op) {
    if (!module)
      return;
    // A lowering may need them, as it may a data layout.
    (*module)->setDiscardableAttrs(seed->getDiscardableAttrDictionary());
    if (OwningModule small = module->clone();
        succeeded(makeSizesSmall(functionOf(*small))))
      addAsItIs(*small, op);
    addAsItIs(*module, op);
  };
  usePlainFunctions(seed);
  for (Operation *op : statementsIn(seed)) {
    if (auto function = dyn_cast<func::FuncOp>(op)) {
      add(cutFunction(function, isPlaceholder), "");
    } else if (!isPlaceholder(op) && !isa<ModuleOp, CallOpInterface>(op) &&
               op->getNumOperands() + op->getNumResults() > 0 &&
               statementsIn(op).size() <= mostOps) {
      for (bool keepsConstants : {false, true})
        add(cutOp(op, keepsConstants), op->getName().getStringRef());
    }
  }
  return fragments;
}

} // namespace passfuzz::learned
