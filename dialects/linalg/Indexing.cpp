//===- Indexing.cpp - Editing the maps and operands of a generic ----------===//

#include "dialects/linalg/Editing.h"

namespace passfuzz::dialects::linalg {

static void setMaps(GenericOp generic, ArrayRef<AffineMap> maps) {
  generic.setIndexingMapsAttr(Builder(generic).getAffineMapArrayAttr(maps));
  generic->removeAttr(LinalgDialect::kMemoizedIndexingMapsAttrName);
}

static void setSubscript(GenericOp generic, size_t operand, size_t d,
                         AffineExpr subscript) {
  SmallVector<AffineMap> maps = generic.getIndexingMapsArray();
  maps[operand] = maps[operand].dropResult(d).insertResult(subscript, d);
  setMaps(generic, maps);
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
  setMaps(generic, maps);
  return true;
}

/// Divides or reverses a subscript of an input, which keeps it in bounds.
static bool changeSubscript(GenericOp generic, Mutation &mutation) {
  Random &random = mutation.random;
  if (generic.getInputs().empty())
    return false;
  size_t operand = random.below(generic.getInputs().size());
  SmallVector<AffineMap> maps = generic.getIndexingMapsArray();
  if (maps[operand].getNumResults() == 0)
    return false;
  size_t d = random.below(maps[operand].getNumResults());
  AffineExpr old = maps[operand].getResult(d);
  int64_t size = generic.getShape(&generic->getOpOperand(operand))[d];
  // Some other dimension must still give each loop its size.
  maps[operand] = maps[operand].dropResult(d);
  if (size < 2 ||
      !inversePermutation(concatAffineMaps(maps, generic.getContext())))
    return false;
  int64_t divisor = random.between(2, 3);
  AffineExpr subscript =
      random.pick({old.floorDiv(divisor), old % divisor, size - 1 - old});
  if (subscript == old || isa<AffineDimExpr>(subscript))
    return false;
  setSubscript(generic, operand, d, subscript);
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
  setMaps(generic, maps);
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
  setMaps(generic, maps);
  generic.getBody()->getTerminator()->eraseOperand(position);
  generic.getBody()->eraseArgument(operand);
  generic.getOutputsMutable().erase(position);
  edit::eraseResult(generic, position);
  return success();
}

/// `expr`, with one operator in it replaced by one of its sides, in every way.
static SmallVector<AffineExpr> simplerThan(AffineExpr expr) {
  SmallVector<AffineExpr> simpler;
  expr.walk([&](AffineExpr part) {
    if (auto binary = dyn_cast<AffineBinaryOpExpr>(part))
      for (AffineExpr side : {binary.getLHS(), binary.getRHS()})
        simpler.push_back(expr.replace(part, side));
  });
  return simpler;
}

static void shrinkSubscripts(GenericOp generic, Edits &edits) {
  for (auto [operand, map] : llvm::enumerate(generic.getIndexingMapsArray()))
    for (auto [d, expr] : llvm::enumerate(map.getResults()))
      for (AffineExpr simpler : simplerThan(expr))
        edits.push_back([=, operand = operand, d = d](Case &c) {
          setSubscript(generic, operand, d, simpler);
          return failed(refitStructured(generic, &c))
                     ? failure()
                     : edit::propagateShapes(*c.module);
        });
}

/// Removes a loop of one trip, and the dimensions that it alone subscripts.
static LogicalResult dropLoop(GenericOp generic, unsigned loop, Case &c) {
  Builder builder(generic);
  unsigned count = generic.getNumLoops();
  SmallVector<AffineExpr> renamed;
  for (unsigned old = 0; old < count; ++old)
    renamed.push_back(old == loop
                          ? builder.getAffineConstantExpr(0)
                          : builder.getAffineDimExpr(old - (old > loop)));
  SmallVector<AffineMap> maps = generic.getIndexingMapsArray();
  for (auto [operand, map] : llvm::zip(generic->getOpOperands(), maps)) {
    Dims shape(generic.getShape(&operand));
    for (size_t d = shape.size(); d-- > 0;)
      if (map.getResult(d) == builder.getAffineDimExpr(loop)) {
        map = map.dropResult(d);
        shape.erase(shape.begin() + d);
      }
    map = map.replaceDimsAndSymbols(renamed, {}, count - 1, 0);
    if (failed(tensors::fitOperand(operand, shape, &c)))
      return failure();
  }
  for (IndexOp index : generic.getBody()->getOps<IndexOp>()) {
    if (index.getDim() == loop)
      return failure();
    index.setDim(index.getDim() - (index.getDim() > loop));
  }
  auto iterators = llvm::to_vector(generic.getIteratorTypes().getValue());
  iterators.erase(iterators.begin() + loop);
  generic.setIteratorTypesAttr(builder.getArrayAttr(iterators));
  setMaps(generic, maps);
  return edit::propagateShapes(*c.module);
}

static Cost costOf(GenericOp generic) {
  Cost cost{.windows = generic.getNumLoops()};
  for (AffineMap map : generic.getIndexingMapsArray())
    for (AffineExpr subscript : map.getResults())
      subscript.walk([&](AffineExpr part) {
        cost.windows += isa<AffineBinaryOpExpr>(part);
      });
  return cost;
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

void addIndexing(Registry &registry) {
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
  generic.cost = costOf;
  generic.mutateBy(Change::Formula, changeSubscript);
  generic.shrinkBy(Move::ShrinkFormula, shrinkSubscripts);
  generic.shrinkBy(Move::ShrinkWindow, [](GenericOp op, Edits &edits) {
    for (auto [loop, size] : llvm::enumerate(op.getStaticLoopRanges()))
      if (size == 1)
        edits.push_back(
            [=, loop = loop](Case &c) { return dropLoop(op, loop, c); });
  });
}

} // namespace passfuzz::dialects::linalg
