//===- Dataflow.cpp - Moves that cut values and statements out ------------===//

#include "generators/Editing.h"
#include "mutators/Reshape.h"
#include "mutators/Retype.h"
#include "mutators/shrink/Moves.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/IRMapping.h"

namespace passfuzz::shrinking {
using namespace edit;

/// The ops that compute something that is used, last first: the later an op,
/// the more goes with it.
static SmallVector<Operation *> producers(const Specimen &specimen) {
  SmallVector<Operation *> ops = opsIn(specimen.module.get());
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
  auto exits = function.getOps<func::ReturnOp>();
  return llvm::hasSingleElement(exits) ? *exits.begin() : nullptr;
}

//===--- Observing less ---===//

Edits dropDeadCode(const Specimen &specimen) {
  Edits edits = {[](Specimen &s) {
    removeDeadCode(s.entryFunction());
    return success();
  }};
  for (Operation *symbol : unusedSymbols(specimen.entryFunction()))
    edits.push_back([=](Specimen &) {
      symbol->erase();
      return success();
    });
  return edits;
}

Edits dropResults(const Specimen &specimen) {
  func::FuncOp entry = specimen.entryFunction();
  unsigned count = entry.getNumResults();
  Edits edits;
  auto drop = [&](const BitVector &dropped) {
    edits.push_back([=](Specimen &s) {
      for (auto exit : s.entryFunction().getOps<func::ReturnOp>())
        exit->eraseOperands(dropped);
      updateFunctionType(s.entryFunction());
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

Edits returnEarlier(const Specimen &specimen) {
  func::ReturnOp exit = soleReturn(specimen.entryFunction());
  if (!exit)
    return {};
  Edits edits;
  for (Operation &op : *exit->getBlock()) {
    for (Value result : op.getResults()) {
      if (isConstant(&op) || isa<tensor::EmptyOp>(op) ||
          isa<BaseMemRefType, tosa::shapeType>(result.getType()))
        continue;
      edits.push_back([=](Specimen &s) {
        exit->setOperands(result);
        while (exit->getPrevNode() != result.getDefiningOp())
          exit->getPrevNode()->erase();
        updateFunctionType(s.entryFunction());
        return success();
      });
    }
  }
  return edits;
}

Edits deleteStatements(const Specimen &specimen) {
  SmallVector<Operation *> statements = opsIn(specimen.module.get());
  llvm::erase_if(statements, [](Operation *op) {
    return !op->use_empty() || isTerminator(op) || isa<SymbolOpInterface>(op);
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
              Specimen &) {
            for (Operation *op : llvm::reverse(chunk))
              op->erase();
            return success();
          });
  } while (size > 1);
  return edits;
}

//===--- Replacing a result ---===//

Edits forwardOperand(const Specimen &specimen) {
  Edits edits;
  for (Operation *op : producers(specimen)) {
    if (auto loop = dyn_cast<LoopLikeOpInterface>(op);
        loop && op->getNumResults() > 1 &&
        llvm::equal(ValueRange(loop.getInits()).getTypes(),
                    op->getResultTypes()))
      edits.push_back([=](Specimen &) mutable {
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
        edits.push_back([=](Specimen &) { return replace(result, operand); });
    }
  }
  return edits;
}

Edits bypassView(const Specimen &specimen) {
  Edits edits;
  for (Operation *op : producers(specimen)) {
    if (op->getNumResults() != 1 || op->getNumRegions())
      continue;
    Value result = op->getResult(0);
    auto type = dyn_cast<ShapedType>(result.getType());
    for (OpOperand &use : op->getOpOperands()) {
      // Only sizes and layouts may differ: verifiers take the rest on trust.
      auto source = dyn_cast<ShapedType>(use.get().getType());
      if (!type || !source || source == type || isParameter(use) ||
          source.getTypeID() != type.getTypeID() || !type.hasRank() ||
          source.getRank() != type.getRank() ||
          source.getElementType() != type.getElementType())
        continue;
      edits.push_back([=, operand = use.get()](Specimen &s) {
        (void)replace(result, operand);
        return propagateShapes(*s.module);
      });
    }
  }
  return edits;
}

/// What `value` first holds on the specimen's input; small distinct numbers if
/// the interpreter cannot tell.
static Tensor observe(const Specimen &specimen, Value value) {
  if (std::optional<Tensor> contents = contentsOf(value.getDefiningOp()))
    return *contents;
  IRMapping mapping;
  OwningModule copy = cast<ModuleOp>(specimen.module.get()->clone(mapping));
  copy->walk([](vector::PrintOp print) { print.erase(); });
  Value probed = mapping.lookup(value);
  OpBuilder builder(value.getContext());
  builder.setInsertionPointAfterValue(probed);
  // This does not verify for a tensor, but the interpreter does not mind.
  vector::PrintOp::create(builder, value.getLoc(), probed);

  auto entry = copy->lookupSymbol<func::FuncOp>(specimen.entry);
  Run run = study(entry, specimen.input);
  size_t position =
      entry.getNumResults() +
      llvm::count_if(entry.getArgumentTypes(), llvm::IsaPred<BaseMemRefType>);
  ScalarType type = *ScalarType::of(value.getType());
  if (position < run.results.size()) {
    const Tensor &seen = run.results[position];
    auto shaped = dyn_cast<ShapedType>(value.getType());
    if (seen.type == type &&
        (!shaped || !shaped.hasRank() || shaped.getRank() == seen.rank()))
      return conform(seen, value.getType());
  }
  return numbered(type, likelyShape(value),
                  [](int64_t offset) { return offset + 1; });
}

static bool isSmallData(Value value) {
  return ScalarType::of(value.getType()) &&
         elementCount(likelyShape(value)) <= 1 << 16;
}

/// Whether an argument of the entry function could stand for `value`.
static bool canBeArgument(const Specimen &specimen, Value value) {
  // A TOSA parameter stays a constant, unless it comes from an argument anyway.
  bool isFixed =
      isParameter(value) && (isa<tosa::shapeType>(value.getType()) ||
                             llvm::none_of(value.getDefiningOp()->getOperands(),
                                           llvm::IsaPred<BlockArgument>));
  if (!isSmallData(value) || isFixed || value.use_empty())
    return false;
  Operation *parent = value.getParentRegion()->getParentOp();
  while (!isa<func::FuncOp, ModuleOp>(parent) && !isTosa(parent))
    parent = parent->getParentOp();
  return parent == specimen.entryFunction();
}

static LogicalResult replaceByArgument(Specimen &specimen, Value value) {
  Tensor contents = observe(specimen, value);
  Type type = value.getType(), element = getElementTypeOrSelf(type);
  if (isa<TensorType>(type))
    type = RankedTensorType::get(contents.shape, element);
  else if (isa<BaseMemRefType>(type))
    type = MemRefType::get(contents.shape, element);
  // The caller owns an argument.
  for (Operation *user : llvm::make_early_inc_range(value.getUsers()))
    if (isa<memref::DeallocOp>(user))
      user->erase();
  specimen.input.push_back(std::move(contents));
  return replace(value, specimen.entryFunction().front().addArgument(
                            type, value.getLoc()));
}

Edits resultToArgument(const Specimen &specimen) {
  Edits edits;
  for (Operation *op : producers(specimen))
    for (Value result : op->getResults())
      if (canBeArgument(specimen, result))
        edits.push_back(
            [=](Specimen &s) { return replaceByArgument(s, result); });
  return edits;
}

Edits constantToArgument(const Specimen &specimen) {
  Edits edits;
  for (Operation *op : opsIn(specimen.entryFunction())) {
    // Bounds and subscripts read better as constants.
    if (!isConstant(op) || op->getResult(0).getType().isIndex() ||
        !canBeArgument(specimen, op->getResult(0)))
      continue;
    edits.push_back(
        [=](Specimen &s) { return replaceByArgument(s, op->getResult(0)); });
  }
  return edits;
}

Edits resultToConstant(const Specimen &specimen) {
  Edits edits;
  for (Operation *op : producers(specimen)) {
    for (Value result : op->getResults()) {
      if (!isSmallData(result) || result.use_empty() ||
          isa<BaseMemRefType>(result.getType()))
        continue;
      edits.push_back([=](Specimen &s) {
        Tensor contents = observe(s, result);
        OpBuilder builder(op);
        return replace(result,
                       makeConstant(builder, result.getType(), contents));
      });
    }
  }
  return edits;
}

Edits reuseValue(const Specimen &specimen) {
  constexpr size_t triesPerResult = 2;
  Edits edits;
  for (Operation *op : producers(specimen)) {
    SmallVector<Value> values = valuesBefore(op);
    for (Value result : op->getResults()) {
      size_t tries = 0;
      for (Value value : llvm::reverse(values))
        if (value.getType() == result.getType() && !isParameter(result) &&
            !isConstant(value.getDefiningOp()) &&
            !llvm::is_contained(op->getOperands(), value) &&
            tries++ < triesPerResult)
          edits.push_back([=](Specimen &) { return replace(result, value); });
    }
  }
  return edits;
}

Edits shareConstants(const Specimen &specimen) {
  Edits edits;
  SmallVector<Operation *> seen;
  for (Operation *op : opsIn(specimen.module.get())) {
    if (!isConstant(op))
      continue;
    Operation **twin = llvm::find_if(seen, [&](Operation *earlier) {
      return earlier->getName() == op->getName() &&
             earlier->getAttrDictionary() == op->getAttrDictionary() &&
             earlier->getParentRegion()->isAncestor(op->getParentRegion());
    });
    if (twin == seen.end()) {
      seen.push_back(op);
      continue;
    }
    edits.push_back([=, first = *twin](Specimen &) {
      first->moveBefore(&first->getParentRegion()->front().front());
      return replace(op->getResult(0), first->getResult(0));
    });
  }
  return edits;
}

//===--- Variadic ops ---===//

/// Drops an input of `generic`. In the body, 1 stands in for its elements.
static LogicalResult dropInput(linalg::GenericOp generic, unsigned position) {
  BlockArgument element = generic.getBody()->getArgument(position);
  if (!element.use_empty()) {
    auto builder = OpBuilder::atBlockBegin(generic.getBody());
    Value one = makeLike(builder, element, [](int64_t) { return 1; });
    if (!one)
      return failure();
    element.replaceAllUsesWith(one);
  }
  SmallVector<AffineMap> maps = generic.getIndexingMapsArray();
  maps.erase(maps.begin() + position);
  generic.setIndexingMapsAttr(Builder(generic).getAffineMapArrayAttr(maps));
  generic->removeAttr(linalg::LinalgDialect::kMemoizedIndexingMapsAttrName);
  generic.getBody()->eraseArgument(position);
  generic.getInputsMutable().erase(position);
  return success();
}

Edits dropOperand(const Specimen &specimen) {
  Edits edits;
  for (Operation *op : opsIn(specimen.module.get())) {
    if (auto generic = dyn_cast<linalg::GenericOp>(op))
      for (unsigned i = 0; i < generic.getInputs().size(); ++i)
        edits.push_back([=](Specimen &) { return dropInput(generic, i); });
    if (isa<tosa::ConcatOp, tensor::ConcatOp>(op) && op->getNumOperands() > 1)
      for (unsigned i = 0; i < op->getNumOperands(); ++i)
        edits.push_back([=](Specimen &s) {
          op->eraseOperand(i);
          return propagateShapes(*s.module);
        });
  }
  return edits;
}

} // namespace passfuzz::shrinking
