//===- Editing.cpp - Finding ops and values, and restructuring ------------===//

#include "generators/Editing.h"

#include "mlir/IR/Dominance.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/ADT/StringSet.h"

namespace passfuzz::edit {

//===--- Finding things ---===//

bool isSchedule(Operation *op) {
  return isa<ModuleOp>(op) && op->getParentOp() &&
         op->hasAttr("transform.with_named_sequence");
}

void forEachOp(Operation *root, function_ref<void(Operation *)> visit) {
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isSchedule(op))
      return WalkResult::skip();
    if (op != root)
      visit(op);
    return WalkResult::advance();
  });
}

SmallVector<Operation *> opsIn(Operation *root) {
  SmallVector<Operation *> ops;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isSchedule(op))
      return WalkResult::skip();
    if (op != root)
      ops.push_back(op);
    return hasImpliedBody(op) ? WalkResult::skip() : WalkResult::advance();
  });
  return ops;
}

bool usesDialect(Operation *root, StringRef dialect) {
  return llvm::any_of(opsIn(root), [&](Operation *op) {
    return op->getName().getDialectNamespace() == dialect;
  });
}

/// An unregistered op may be isolated, for all that can be known of it.
static bool isIsolated(Operation *op) {
  return op->mightHaveTrait<OpTrait::IsIsolatedFromAbove>() ||
         has(op, OpModel::Isolated);
}

Operation *scopeOf(Operation *op) {
  do
    op = op->getParentOp();
  while (!isIsolated(op));
  return op;
}

SmallVector<Value> valuesBefore(Operation *op) {
  Operation *parent = op->getParentOp();
  SmallVector<Value> values;
  if (!isIsolated(parent))
    values = valuesBefore(parent);
  DominanceInfo dominance;
  for (Block &block : *op->getParentRegion()) {
    if (&block != op->getBlock() &&
        !dominance.dominates(&block, op->getBlock()))
      continue;
    llvm::append_range(values, block.getArguments());
    for (Operation &earlier : block) {
      if (&earlier == op)
        break;
      llvm::append_range(values, earlier.getResults());
    }
  }
  return values;
}

Value pickValue(Operation *op, Random &random,
                function_ref<bool(Value)> suits) {
  auto values = llvm::filter_to_vector(valuesBefore(op), suits);
  return values.empty() ? nullptr : random.pick(values);
}

bool isTerminator(Operation *op) {
  if (op->isRegistered())
    return op->hasTrait<OpTrait::IsTerminator>();
  return !op->getNextNode() && !isa<ModuleOp>(op->getParentOp());
}

bool isInPlainBlock(Operation *op) {
  for (op = op->getParentOp(); !isa<FunctionOpInterface>(op);
       op = op->getParentOp())
    if (!has(op, OpModel::HoldsStatements))
      return false;
  return true;
}

//===--- Restructuring ---===//

void updateFunctionType(func::FuncOp function) {
  SmallVector<Type> results(function.getResultTypes());
  for (auto exit : function.getOps<func::ReturnOp>())
    results = llvm::to_vector(exit.getOperandTypes());
  if (results.size() != function.getNumResults())
    function.removeResAttrsAttr();
  if (function.front().getNumArguments() != function.getNumArguments())
    function.removeArgAttrsAttr();
  function.setType(FunctionType::get(
      function.getContext(), function.front().getArgumentTypes(), results));
}

void updateFunctionTypes(ModuleOp module) {
  for (auto function : module.getOps<func::FuncOp>())
    if (!function.isExternal())
      updateFunctionType(function);
}

Value addArgument(func::FuncOp function, Type type) {
  Value argument = function.front().addArgument(type, function.getLoc());
  updateFunctionType(function);
  return argument;
}

void eraseOperand(Operation *op, unsigned position) {
  op->eraseOperand(position);
  if (!op->hasTrait<OpTrait::AttrSizedOperandSegments>())
    return;
  constexpr StringLiteral name = "operandSegmentSizes";
  SmallVector<int32_t> sizes(
      op->getAttrOfType<DenseI32ArrayAttr>(name).asArrayRef());
  int32_t *segment = sizes.begin();
  for (; position >= unsigned(*segment); ++segment)
    position -= *segment;
  --*segment;
  op->setAttr(name, DenseI32ArrayAttr::get(op->getContext(), sizes));
}

void eraseResult(Operation *op, unsigned position) {
  SmallVector<Type> types(op->getResultTypes());
  types.erase(types.begin() + position);
  OperationState state(op->getLoc(), op->getName(), op->getOperands(), types,
                       op->getAttrDictionary().getValue());
  for (Region &region : op->getRegions())
    state.addRegion()->takeBody(region);
  Operation *smaller = OpBuilder(op).create(state);
  for (auto [kept, result] : llvm::enumerate(smaller->getResults()))
    op->getResult(kept + (kept >= position)).replaceAllUsesWith(result);
  op->erase();
}

LogicalResult replaceByBody(Operation *op, Block &body, ValueRange arguments) {
  if (arguments.size() != body.getNumArguments() || !body.mightHaveTerminator())
    return failure();
  OpBuilder builder(op);
  IRMapping mapping;
  mapping.map(body.getArguments(), arguments);
  for (Operation &inner : llvm::make_range(body.begin(), std::prev(body.end())))
    builder.clone(inner, mapping);
  OperandRange yielded = body.getTerminator()->getOperands();
  if (yielded.size() < op->getNumResults())
    return failure();
  for (auto [result, value] :
       llvm::zip(op->getResults(), yielded.take_back(op->getNumResults())))
    result.replaceAllUsesWith(mapping.lookupOrDefault(value));
  op->erase();
  return success();
}

static LogicalResult dropCarried(Operation *loop, unsigned position,
                                 unsigned firstYielding) {
  unsigned fromEnd = loop->getNumResults() - position;
  Value initial = loop->getOperand(loop->getNumOperands() - fromEnd);
  for (Region &region : loop->getRegions()) {
    Block &body = region.front();
    unsigned argument = body.getNumArguments() - fromEnd;
    if (argument >= body.getNumArguments() ||
        body.getArgument(argument).getType() != initial.getType())
      return failure();
    body.getArgument(argument).replaceAllUsesWith(initial);
    body.eraseArgument(argument);
    Operation *yield = body.getTerminator();
    if (region.getRegionNumber() >= firstYielding)
      yield->eraseOperand(yield->getNumOperands() - fromEnd);
  }
  loop->getResult(position).replaceAllUsesWith(initial);
  eraseOperand(loop, loop->getNumOperands() - fromEnd);
  eraseResult(loop, position);
  return success();
}

void offerToDropCarried(Operation *loop, Edits &edits, unsigned firstYielding) {
  for (unsigned i = 0; i < loop->getNumResults(); ++i)
    edits.push_back(
        [=](Case &) { return dropCarried(loop, i, firstYielding); });
}

//===--- Dead code ---===//

bool isDeallocation(Operation *op) {
  return op->getNumResults() == 0 && hasSingleEffect<MemoryEffects::Free>(op);
}

/// Whether the op of `use` writes or frees that buffer, and else only reads
/// others.
static bool onlyWrites(OpOperand &use) {
  auto user = dyn_cast<MemoryEffectOpInterface>(use.getOwner());
  if (!user || user->getNumResults() || user->getNumRegions())
    return false;
  SmallVector<MemoryEffects::EffectInstance> effects;
  user.getEffects(effects);
  bool writes = false;
  for (const MemoryEffects::EffectInstance &effect : effects) {
    bool isOnIt = effect.getValue() == use.get();
    if (isOnIt == isa<MemoryEffects::Read>(effect.getEffect()))
      return false;
    writes |= isOnIt;
  }
  return writes;
}

bool isDead(Operation *op) {
  if (op->getNumResults() == 1 && has(op, OpModel::NoContents) &&
      isa<BaseMemRefType>(op->getResult(0).getType()))
    return llvm::all_of(op->getUses(), onlyWrites);
  return isOpTriviallyDead(op);
}

SmallVector<Operation *> unusedSymbols(ModuleOp module, Operation *entry) {
  Block &symbols = *module.getBody();
  if (!entry || llvm::hasSingleElement(symbols))
    return {};
  StringRef key = SymbolTable::getSymbolAttrName();
  llvm::StringSet<> used;
  for (Operation &symbol : symbols) {
    // Some ops name a symbol by a plain string.
    auto note = [&](StringAttr name) {
      if (name != symbol.getAttr(key))
        used.insert(name.getValue());
    };
    symbol.walk([&](Operation *op) {
      for (NamedAttribute attribute : op->getAttrDictionary())
        attribute.getValue().walk(note);
      if (Attribute properties =
              op->isRegistered() ? nullptr : op->getPropertiesAsAttribute())
        properties.walk(note);
    });
  }
  SmallVector<Operation *> unused;
  for (Operation &symbol : symbols)
    if (auto name = symbol.getAttrOfType<StringAttr>(key))
      if (&symbol != entry && !isSchedule(&symbol) && symbol.use_empty() &&
          !used.contains(name.getValue()))
        unused.push_back(&symbol);
  return unused;
}

/// Works backward, so that one call erases whole chains.
static bool eraseDeadOps(Operation *root) {
  bool erased = false;
  SmallVector<Operation *> ops = opsIn(root);
  for (Operation *op : llvm::reverse(ops)) {
    if (!isDead(op))
      continue;
    // A write-only buffer goes with its stores. One in an earlier block may
    // still be on the list, so the caller must start again.
    if (!op->use_empty()) {
      while (!op->use_empty())
        op->user_begin()->erase();
      op->erase();
      return true;
    }
    op->erase();
    erased = true;
  }
  return erased;
}

void removeDeadCode(ModuleOp module, Operation *entry) {
  for (bool erased = true; erased;) {
    erased = eraseDeadOps(module);
    for (Operation *symbol : unusedSymbols(module, entry)) {
      symbol->erase();
      erased = true;
    }
  }
}

void removeDeadCode(func::FuncOp entry) {
  removeDeadCode(cast<ModuleOp>(entry->getParentOp()), entry);
}

} // namespace passfuzz::edit
