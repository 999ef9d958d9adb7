//===- Edits.cpp - Repair, mutation and shrinking -------------------------===//

#include "dialects/linalg/Families.h"
#include "passfuzz/Editing.h"

#include "mlir/IR/TypeUtilities.h"

namespace passfuzz::dialects::linalg {

/// Writes the body that a named op implies.
static LogicalResult addImpliedBody(OpBuilder &outer, OperationState &op) {
  auto build = cast<LinalgDialect>(op.name.getDialect())
                   ->getRegionBuilder(op.name.getStringRef());
  if (!build)
    return failure();
  Block &body = op.addRegion()->emplaceBlock();
  for (Value operand : op.operands)
    body.addArgument(getElementTypeOrSelf(operand), op.location);
  ImplicitLocOpBuilder builder(op.location, outer.getContext());
  builder.setInsertionPointToStart(&body);
  build(builder, body, {}, [&] { return emitError(op.location); });
  return success();
}

/// Exchanges two loops: in the subscripts of one operand if they are equally
/// long, or else in all of `generic`.
static bool changeIndexing(GenericOp generic, Mutation &mutation) {
  Random &random = mutation.random;
  unsigned loops = generic.getNumLoops();
  if (loops < 2)
    return false;
  unsigned first = random.below(loops);
  unsigned second = (first + random.between(1, loops - 1)) % loops;
  auto order = llvm::to_vector(llvm::seq(loops));
  std::swap(order[first], order[second]);
  auto exchange = AffineMap::getPermutationMap(order, generic.getContext());
  SmallVector<AffineMap> maps = generic.getIndexingMapsArray();
  SmallVector<int64_t> lengths = generic.getStaticLoopRanges();
  MutableArrayRef<AffineMap> changed = maps;
  if (lengths[first] == lengths[second] && !generic.getInputs().empty()) {
    changed = changed.slice(random.below(generic.getInputs().size()), 1);
  } else {
    auto iterators = llvm::to_vector(generic.getIteratorTypes().getValue());
    std::swap(iterators[first], iterators[second]);
    generic.setIteratorTypesAttr(Builder(generic).getArrayAttr(iterators));
  }
  for (AffineMap &map : changed)
    map = map.replaceDimsAndSymbols(exchange.getResults(), {}, loops, 0);
  generic.setIndexingMapsAttr(Builder(generic).getAffineMapArrayAttr(maps));
  return true;
}

/// Drops an input of `generic`. In the body, 1 stands in for its elements.
static LogicalResult dropInput(GenericOp generic, unsigned position) {
  BlockArgument element = generic.getBody()->getArgument(position);
  if (!element.use_empty()) {
    auto builder = OpBuilder::atBlockBegin(generic.getBody());
    Value one = edit::makeLike(builder, element, [](int64_t) { return 1; });
    if (!one)
      return failure();
    element.replaceAllUsesWith(one);
  }
  SmallVector<AffineMap> maps = generic.getIndexingMapsArray();
  maps.erase(maps.begin() + position);
  generic.setIndexingMapsAttr(Builder(generic).getAffineMapArrayAttr(maps));
  generic->removeAttr(LinalgDialect::kMemoizedIndexingMapsAttrName);
  generic.getBody()->eraseArgument(position);
  generic.getInputsMutable().erase(position);
  return success();
}

static LogicalResult dropOutput(GenericOp generic, unsigned position) {
  unsigned operand = generic.getInputs().size() + position;
  if (!generic.getBody()->getArgument(operand).use_empty())
    return failure();
  SmallVector<AffineMap> maps = generic.getIndexingMapsArray();
  maps.erase(maps.begin() + operand);
  generic.setIndexingMapsAttr(Builder(generic).getAffineMapArrayAttr(maps));
  generic.getBody()->getTerminator()->eraseOperand(position);
  generic.getBody()->eraseArgument(operand);
  generic.getOutputsMutable().erase(position);
  edit::eraseResult(generic, position);
  return success();
}

static void addGenericTraits(GenericOp generic, TraitWords &words) {
  words.structure.insert(generic.getNumReductionLoops() > 0 ? "linalg reduction"
                                                            : "linalg.generic");
  if (llvm::any_of(generic.getDpsInitsMutable(), [&](OpOperand &output) {
        return !generic.getMatchingIndexingMap(&output)
                    .isProjectedPermutation();
      }))
    words.structure.insert("partial write");
}

void addEdits(Registry &registry) {
  registry.model("linalg").hasImpliedBody = [](Operation *op) {
    return isa<LinalgOp>(op) && !isa<GenericOp, MapOp, ReduceOp>(op);
  };
  for (OpModel *model : modelsOf<DivOp, DivUnsignedOp>(registry))
    model->repair = edit::fitDivisor;
  registry.add(Siblings{.names = {"linalg.add", "linalg.sub", "linalg.mul",
                                  "linalg.max", "linalg.min", "linalg.div"},
                        .complete = addImpliedBody});

  OpModel &generic = registry.model<GenericOp>();
  generic.addTraits = addGenericTraits;
  generic.mutateBy(Change::Attribute, changeIndexing);
  generic.shrinkBy(Move::DropOperand, [](GenericOp op, Edits &edits) {
    for (unsigned i = 0; i < op.getInputs().size(); ++i)
      edits.push_back([=](Case &) { return dropInput(op, i); });
  });
  generic.shrinkBy(Move::DropCarried, [](GenericOp op, Edits &edits) {
    for (unsigned i = 0; op.getNumResults() > 1 && i < op.getNumResults(); ++i)
      if (op.getResult(i).use_empty())
        edits.push_back([=](Case &) { return dropOutput(op, i); });
  });
}

} // namespace passfuzz::dialects::linalg
