//===- Editing.cpp - What edits of structured ops share -------------------===//

#include "dialects/linalg/Editing.h"

#include "mlir/IR/TypeUtilities.h"

namespace passfuzz::dialects::linalg {

static LogicalResult writeBody(Block &body, OperationName name, Location loc,
                               ArrayRef<NamedAttribute> attributes) {
  auto build = cast<LinalgDialect>(name.getDialect())
                   ->getRegionBuilder(name.getStringRef());
  if (!build)
    return failure();
  ImplicitLocOpBuilder builder(loc, loc.getContext());
  builder.setInsertionPointToEnd(&body);
  build(builder, body, attributes, [&] { return emitError(loc); });
  return success(body.mightHaveTerminator());
}

LogicalResult addImpliedBody(OpBuilder &, OperationState &op) {
  Block &body = op.addRegion()->emplaceBlock();
  for (Value operand : op.operands)
    body.addArgument(getElementTypeOrSelf(operand), op.location);
  return writeBody(body, op.name, op.location, op.attributes);
}

LogicalResult refitStructured(LinalgOp op, Case *shrunk) {
  if (!op.hasPureTensorSemantics())
    return success();
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  if (maps.size() != op->getNumOperands())
    return failure();
  SmallVector<Dims> shapes;
  Dims loops(maps.front().getNumDims(), ShapedType::kDynamic);
  for (auto [operand, map] : llvm::zip(op->getOpOperands(), maps)) {
    const Dims &shape = shapes.emplace_back(op.getShape(&operand));
    if (shape.size() != map.getNumResults() || map.getNumDims() != loops.size())
      return failure();
    for (auto [expr, size] : llvm::zip(map.getResults(), shape))
      if (auto loop = dyn_cast<AffineDimExpr>(expr);
          loop && ShapedType::isDynamic(loops[loop.getPosition()]))
        loops[loop.getPosition()] = size;
  }

  bool isStatic = llvm::all_of(loops, [](int64_t size) { return size > 0; });
  Dims first(loops.size()), last;
  for (int64_t size : loops)
    last.push_back(isStatic ? size - 1 : 0);
  for (auto [operand, map, shape] :
       llvm::zip(op->getOpOperands(), maps, shapes)) {
    for (auto [d, size] : llvm::enumerate(shape)) {
      if (auto loop = dyn_cast<AffineDimExpr>(map.getResult(d)))
        size = loops[loop.getPosition()];
      else if (isStatic && ShapedType::isStatic(size) && !map.getNumSymbols())
        size = std::max(
            {size, map.compose(first)[d] + 1, map.compose(last)[d] + 1});
    }
    if (isa<TensorType>(operand.get().getType()) &&
        failed(tensors::fitOperand(operand, shape, shrunk)))
      return failure();
  }
  for (auto [result, output] : llvm::zip(op->getResults(), op.getDpsInits()))
    result.setType(output.getType());
  return success();
}

static bool castsUnsigned(Operation *op) {
  auto cast = op->getAttrOfType<TypeFnAttr>("cast");
  return cast && cast.getValue() == TypeFn::cast_unsigned;
}

static LogicalResult switchCast(Operation *op) {
  if (castsUnsigned(op))
    op->removeAttr("cast");
  else
    op->setAttr("cast",
                TypeFnAttr::get(op->getContext(), TypeFn::cast_unsigned));
  Block &body = op->getRegion(0).front();
  body.clear();
  return writeBody(body, op->getName(), op->getLoc(),
                   op->getAttrDictionary().getValue());
}

void addCastEdits(OpModel &model) {
  model.cost = [](Operation *op) {
    return Cost{.attributes = castsUnsigned(op)};
  };
  model.mutateBy(Change::Attribute, [](Operation *op, Mutation &) {
    bool casts = !llvm::all_equal(op->getRegion(0).getArgumentTypes());
    return casts && succeeded(switchCast(op));
  });
  model.shrinkBy(Move::DefaultAttribute, [](Operation *op, Edits &edits) {
    if (castsUnsigned(op))
      edits.push_back([=](Case &) { return switchCast(op); });
  });
}

} // namespace passfuzz::dialects::linalg
