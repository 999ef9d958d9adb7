//===- Dataflow.cpp - Moves that cut values and statements out ------------===//

#include "generators/Editing.h"
#include "mutators/shrink/Moves.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

namespace passfuzz::shrinking {
using namespace edit;

/// The ops that compute something that is used, last first: the later an op,
/// the more goes with it.
static SmallVector<Operation *> producers(const Case &c) {
  SmallVector<Operation *> ops = opsIn(c.module.get());
  llvm::erase_if(
      ops, [](Operation *op) { return op->use_empty() || isConstant(op); });
  std::reverse(ops.begin(), ops.end());
  return ops;
}

/// Erases the op that made `result`, too, if that was its last use.
static LogicalResult replace(Value result, Value replacement) {
  if (!replacement)
    return failure();
  Operation *op = result.getDefiningOp();
  auto function = op->getParentOfType<func::FuncOp>();
  result.replaceAllUsesWith(replacement);
  if (op->use_empty())
    op->erase();
  if (function)
    updateFunctionType(function);
  return success();
}

static func::ReturnOp soleReturn(func::FuncOp function) {
  if (!function)
    return nullptr;
  auto exits = function.getOps<func::ReturnOp>();
  return llvm::hasSingleElement(exits) ? *exits.begin() : nullptr;
}

//===--- Observing less ---===//

Edits dropDeadCode(const Case &c) {
  Edits edits = {[](Case &c) {
    removeDeadCode(*c.module, c.entryPoint());
    return success();
  }};
  for (Operation *symbol : unusedSymbols(c.module.get(), c.entryPoint()))
    edits.push_back([=](Case &) {
      symbol->erase();
      return success();
    });
  return edits;
}

Edits dropResults(const Case &c) {
  func::FuncOp entry = c.entryFunction();
  unsigned count = entry ? entry.getNumResults() : 0;
  Edits edits;
  auto drop = [&](const BitVector &dropped) {
    edits.push_back([=](Case &c) {
      for (auto exit : c.entryFunction().getOps<func::ReturnOp>())
        exit->eraseOperands(dropped);
      updateFunctionType(c.entryFunction());
      return success();
    });
  };
  // Without buffers to leave results in, nothing would be live.
  if (count > 0 &&
      llvm::any_of(entry.getArgumentTypes(), llvm::IsaPred<BaseMemRefType>))
    drop(BitVector(count, true));
  for (unsigned kept = 0; count > 1 && kept < count; ++kept)
    drop(BitVector(count, true).reset(kept));
  for (unsigned dropped = 0; count > 2 && dropped < count; ++dropped)
    drop(BitVector(count).set(dropped));
  return edits;
}

Edits returnEarlier(const Case &c) {
  func::ReturnOp exit = soleReturn(c.entryFunction());
  if (!exit)
    return {};
  Edits edits;
  for (Operation &op : *exit->getBlock()) {
    for (Value result : op.getResults()) {
      if (isConstant(&op) || has(&op, OpModel::NoContents) ||
          isa<BaseMemRefType>(result.getType()) ||
          isParameterType(result.getType()))
        continue;
      edits.push_back([=](Case &c) {
        exit->setOperands(result);
        while (exit->getPrevNode() != result.getDefiningOp())
          exit->getPrevNode()->erase();
        updateFunctionType(c.entryFunction());
        return success();
      });
    }
  }
  return edits;
}

Edits deleteStatements(const Case &c) {
  SmallVector<Operation *> statements = opsIn(c.module.get());
  llvm::erase_if(statements, [&](Operation *op) {
    // Without an entry, `drop-dead-code` cannot tell which symbols may go.
    return !op->use_empty() || isTerminator(op) ||
           (isa<SymbolOpInterface>(op) && !c.entry.empty());
  });
  // Halves, then quarters, and so on down to single statements.
  Edits edits;
  size_t size = llvm::bit_ceil(statements.size());
  do {
    size = llvm::divideCeil(size, 2);
    for (size_t start = 0; start < statements.size(); start += size)
      edits.push_back(
          [chunk = llvm::to_vector(
               ArrayRef(statements).drop_front(start).take_front(size))](
              Case &) {
            for (Operation *op : llvm::reverse(chunk))
              op->erase();
            return success();
          });
  } while (size > 1);
  return edits;
}

Edits statementToInput(const Case &c) {
  func::ReturnOp exit = soleReturn(c.entryFunction());
  if (!exit || !c.input || !exit->getBlock()->isEntryBlock())
    return {};
  Operation *first = &*llvm::find_if(
      *exit->getBlock(), [](Operation &op) { return op.getNumResults() == 0; });
  if (first == exit)
    return {};
  return {[=](Case &c) {
    // A function that ends after the statement gives just its buffers.
    Case start = c.clone();
    Block &body = start.entryFunction().front();
    body.back().setOperands({});
    for (Operation *op = first->getNextNode(); op != exit;
         op = op->getNextNode())
      body.back().getPrevNode()->erase();
    updateFunctionType(start.entryFunction());
    Run run = study(start);
    ArrayRef<Tensor> buffers = run.results;
    for (auto [argument, type] :
         llvm::zip(*c.input, c.entryFunction().getArgumentTypes())) {
      if (!isa<BaseMemRefType>(type))
        continue;
      if (run.fault || buffers.empty() ||
          !llvm::all_of(buffers.front().elements,
                        std::mem_fn(&Scalar::isExact)))
        return failure();
      argument = buffers.consume_front();
    }
    first->erase();
    return success(buffers.size() < run.results.size());
  }};
}

//===--- Replacing a result ---===//

Edits forwardOperand(const Case &c) {
  Edits edits;
  for (Operation *op : producers(c)) {
    if (auto loop = dyn_cast<LoopLikeOpInterface>(op);
        loop && op->getNumResults() > 1 &&
        llvm::equal(ValueRange(loop.getInits()).getTypes(),
                    op->getResultTypes()))
      edits.push_back([=](Case &) mutable {
        op->replaceAllUsesWith(llvm::to_vector(loop.getInits()));
        op->erase();
        return success();
      });
    for (Value result : op->getResults()) {
      SetVector<Value> operands;
      for (OpOperand &use : op->getOpOperands())
        if (use.get().getType() == result.getType() && !isParameter(use))
          operands.insert(use.get());
      for (Value operand : operands)
        edits.push_back([=](Case &) { return replace(result, operand); });
    }
  }
  return edits;
}

Edits bypassView(const Case &c) {
  Edits edits;
  for (Operation *op : producers(c)) {
    if (op->getNumResults() != 1 || op->getNumRegions())
      continue;
    Value result = op->getResult(0);
    auto type = dyn_cast<ShapedType>(result.getType());
    for (OpOperand &use : op->getOpOperands()) {
      // Only sizes and layouts may differ: verifiers take the rest on trust.
      auto source = dyn_cast<ShapedType>(use.get().getType());
      if (!type || !source || source == type || isParameter(use) ||
          source.getTypeID() != type.getTypeID() || !type.hasRank() ||
          !source.hasRank() || source.getRank() != type.getRank() ||
          source.getElementType() != type.getElementType())
        continue;
      edits.push_back([=, operand = use.get()](Case &c) {
        (void)replace(result, operand);
        return propagateShapes(*c.module);
      });
    }
  }
  return edits;
}

/// What `value` first holds on the case's input, if the interpreter can tell.
static std::optional<Tensor> probe(const Case &c, Value value) {
  ArrayRef<PrintWriter> printers = entriesFor<PrintWriter>(c.module.get());
  if (printers.empty())
    return std::nullopt;
  IRMapping mapping;
  Case copy{
      cast<ModuleOp>(c.module.get()->clone(mapping)), c.entry, {}, c.input};
  Value probed = mapping.lookup(value);
  OpBuilder builder(value.getContext());
  builder.setInsertionPointAfterValue(probed);
  Operation *print = printers.front().write(builder, probed);
  copy.module->walk([&](Operation *op) {
    if (op != print && op->getName() == print->getName())
      op->erase();
  });
  Run run = study(copy);
  if (run.fault)
    return std::nullopt;
  EntryPoint entry = copy.entryPoint();
  size_t position =
      entry.getNumResults() +
      llvm::count_if(entry.getArgumentTypes(), llvm::IsaPred<BaseMemRefType>);
  if (position >= run.results.size())
    return std::nullopt;
  return std::move(run.results[position]);
}

/// Contents that can stand for `value`: its own, or small distinct numbers.
static Tensor observe(const Case &c, Value value) {
  if (std::optional<Tensor> contents = contentsOf(value.getDefiningOp()))
    return *contents;
  ScalarType type = *ScalarType::of(value.getType());
  auto shaped = dyn_cast<ShapedType>(value.getType());
  if (std::optional<Tensor> seen = probe(c, value);
      seen && seen->type == type &&
      (!shaped || !shaped.hasRank() || shaped.getRank() == seen->rank()))
    return conform(*seen, value.getType());
  return numbered(type, likelyShape(value),
                  [](int64_t offset) { return offset + 1; });
}

static bool isSmallData(Value value) {
  return ScalarType::of(value.getType()) &&
         elementCount(likelyShape(value)) <= 1 << 16;
}

/// Whether an argument of the entry function could stand for `value`. Without
/// an input, that may be of any type.
static bool canBeArgument(const Case &c, Value value) {
  Operation *op = value.getDefiningOp();
  // A parameter stays a constant, unless it comes from an argument anyway.
  bool isFixed =
      isParameter(value) &&
      (isParameterType(value.getType()) ||
       llvm::none_of(op->getOperands(), llvm::IsaPred<BlockArgument>));
  // An input holds builtin types only.
  Type type = value.getType();
  bool fitsInput =
      isSmallData(value) && getElementTypeOrSelf(type).isIntOrIndexOrFloat();
  return (!c.input || fitsInput) && !isFixed && !value.use_empty() &&
         c.entryFunction() && scopeOf(op) == c.entryFunction();
}

static LogicalResult replaceByArgument(Case &c, Value value) {
  Type type = value.getType(), element = getElementTypeOrSelf(type);
  if (c.input) {
    Tensor contents = observe(c, value);
    if (isa<TensorType>(type))
      type = RankedTensorType::get(contents.shape, element);
    else if (isa<BaseMemRefType>(type))
      type = MemRefType::get(contents.shape, element);
    c.input->push_back(std::move(contents));
  }
  // The caller owns an argument.
  for (Operation *user : llvm::make_early_inc_range(value.getUsers()))
    if (isDeallocation(user))
      user->erase();
  return replace(value,
                 c.entryFunction().front().addArgument(type, value.getLoc()));
}

/// Makes `op` the whole of the entry function, on the values that it had.
static LogicalResult isolate(Case &c, Operation *op) {
  func::FuncOp entry = c.entryFunction();
  auto *body = new Block;
  auto builder = OpBuilder(op->getContext());
  builder.setInsertionPointToEnd(body);
  IRMapping values;
  Input input;
  for (Value operand : SetVector<Value>(llvm::from_range, op->getOperands())) {
    if (isConstant(operand.getDefiningOp())) {
      builder.clone(*operand.getDefiningOp(), values);
      continue;
    }
    values.map(operand, body->addArgument(operand.getType(), op->getLoc()));
    if (c.input)
      input.push_back(observe(c, operand));
  }
  func::ReturnOp::create(builder, op->getLoc(),
                         builder.clone(*op, values)->getResults());
  entry.eraseBody();
  entry.getBody().push_back(body);
  entry.removeArgAttrsAttr();
  entry.removeResAttrsAttr();
  updateFunctionType(entry);
  if (c.input)
    c.input = std::move(input);
  return success();
}

Edits isolateOp(const Case &c) {
  auto isPlain = [](Value value) {
    return isSmallData(value) && !isa<BaseMemRefType>(value.getType()) &&
           getElementTypeOrSelf(value).isIntOrIndexOrFloat();
  };
  Edits edits;
  for (Operation *op : producers(c))
    if (c.entryFunction() && op->getParentOp() != c.entryFunction() &&
        op->getNumRegions() == 0 && llvm::all_of(op->getOperands(), isPlain) &&
        llvm::all_of(op->getResults(), isPlain))
      edits.push_back([=](Case &c) { return isolate(c, op); });
  return edits;
}

Edits resultToArgument(const Case &c) {
  Edits edits;
  for (Operation *op : producers(c))
    for (Value result : op->getResults())
      if (canBeArgument(c, result))
        edits.push_back([=](Case &c) { return replaceByArgument(c, result); });
  return edits;
}

Edits constantToArgument(const Case &c) {
  Edits edits;
  for (Operation *op : opsIn(c.module.get())) {
    // Bounds and subscripts read better as constants.
    if (!isConstant(op) || op->getResult(0).getType().isIndex() ||
        !canBeArgument(c, op->getResult(0)))
      continue;
    edits.push_back(
        [=](Case &c) { return replaceByArgument(c, op->getResult(0)); });
  }
  return edits;
}

Edits resultToConstant(const Case &c) {
  Edits edits;
  for (Operation *op : producers(c)) {
    for (Value result : op->getResults()) {
      if (!isSmallData(result) || result.use_empty() ||
          isa<BaseMemRefType>(result.getType()))
        continue;
      edits.push_back([=](Case &c) {
        Tensor contents = observe(c, result);
        OpBuilder builder(op);
        return replace(result,
                       makeConstant(builder, result.getType(), contents));
      });
    }
  }
  return edits;
}

Edits reuseValue(const Case &c) {
  constexpr size_t triesPerResult = 2;
  Edits edits;
  for (Operation *op : producers(c)) {
    SmallVector<Value> values = valuesBefore(op);
    for (Value result : op->getResults()) {
      size_t tries = 0;
      for (Value value : llvm::reverse(values))
        if (value.getType() == result.getType() && !isParameter(result) &&
            !isConstant(value.getDefiningOp()) &&
            !llvm::is_contained(op->getOperands(), value) &&
            tries++ < triesPerResult)
          edits.push_back([=](Case &) { return replace(result, value); });
    }
  }
  return edits;
}

Edits shareConstants(const Case &c) {
  Edits edits;
  SmallVector<Operation *> seen;
  for (Operation *op : opsIn(c.module.get())) {
    if (!isConstant(op))
      continue;
    Operation **twin = llvm::find_if(seen, [&](Operation *earlier) {
      return earlier->getName() == op->getName() &&
             earlier->getAttrDictionary() == op->getAttrDictionary() &&
             earlier->getResultTypes() == op->getResultTypes() &&
             earlier->getParentRegion()->isAncestor(op->getParentRegion());
    });
    if (twin == seen.end()) {
      seen.push_back(op);
      continue;
    }
    edits.push_back([=, first = *twin](Case &) {
      first->moveBefore(&first->getParentRegion()->front().front());
      return replace(op->getResult(0), first->getResult(0));
    });
  }
  return edits;
}

//===--- Variadic ops ---===//

Edits dropOperand(const Case &c) {
  Edits edits;
  for (Operation *op : opsIn(c.module.get())) {
    askModels(Move::DropOperand, op, edits);
    bool mayBeVariadic = isUnknown(op) && !isTerminator(op) &&
                         op->hasTrait<OpTrait::VariadicOperands>();
    if (op->getNumOperands() < 2 ||
        op->hasTrait<OpTrait::AttrSizedOperandSegments>() ||
        !(mayBeVariadic || has(op, OpModel::Variadic)))
      continue;
    for (unsigned i = 0; i < op->getNumOperands(); ++i)
      edits.push_back([=](Case &c) {
        op->eraseOperand(i);
        return propagateShapes(*c.module);
      });
  }
  return edits;
}

} // namespace passfuzz::shrinking
