//===- Lookalikes.cpp - Generics that match a named op, or nearly do ------===//

#include "dialects/linalg/Recipes.h"

namespace passfuzz::dialects::linalg {

using namespace tensors;

static GenericOp generalize(TensorWriter &w, LinalgOp op) {
  auto generic = w.create<GenericOp>(
      op->getResultTypes(), op.getDpsInputs(), op.getDpsInits(),
      op.getIndexingMapsArray(), op.getIteratorTypesArray());
  generic.getRegion().takeBody(op->getRegion(0));
  op->erase();
  return generic;
}

/// An op with the same signature, or nothing.
static StringRef siblingOf(TensorWriter &w, Operation *op) {
  constexpr std::array<StringRef, 4> families[] = {
      {"arith.addi", "arith.subi", "arith.muli", "arith.ori"},
      {"arith.maxsi", "arith.maxui", "arith.minsi", "arith.minui"},
      {"arith.addf", "arith.subf", "arith.mulf", "arith.divf"},
      {"arith.maximumf", "arith.minimumf", "arith.maxnumf", "arith.minnumf"},
      {"arith.extsi", "arith.extui", "arith.extsi", "arith.extui"},
      {"arith.sitofp", "arith.uitofp", "arith.sitofp", "arith.uitofp"}};
  for (const auto &family : families)
    if (llvm::is_contained(family, op->getName().getStringRef()))
      return w.random.pick(family);
  return {};
}

/// Changes one thing that a matcher has to notice.
static void alterBody(TensorWriter &w, Block &body) {
  OpBuilder::InsertionGuard guard(w.builder);
  Operation *op = w.random.pick(llvm::make_pointer_range(body));
  w.builder.setInsertionPoint(op);
  if (op->getNumOperands() == 0)
    return;
  OpOperand &operand = op->getOpOperand(w.random.below(op->getNumOperands()));
  Value value = operand.get();
  Type type = value.getType();
  switch (w.random.below(5)) {
  case 0:
    if (op->getNumOperands() == 2)
      op->setOperands({op->getOperand(1), op->getOperand(0)});
    return;
  case 1:
    if (StringRef sibling = siblingOf(w, op); !sibling.empty()) {
      op->getResult(0).replaceAllUsesWith(w.scalars.create(
          sibling, op->getOperands(), op->getResult(0).getType()));
      op->erase();
    }
    return;
  case 2:
    return operand.set(w.scalars.create(
        isa<FloatType>(type)
            ? w.random.pick<StringRef>(
                  {"math.absf", "arith.negf", "math.floor"})
            : w.random.pick<StringRef>({"math.absi", "math.ctpop"}),
        value));
  case 3:
    // Another input, or the same one twice.
    if (Value other = w.random.pick(body.getArguments().drop_back());
        other.getType() == type)
      operand.set(other);
    return;
  default:
    if (isa<BlockArgument>(value))
      operand.set(w.scalars.drawConstant(type));
  }
}

/// Swaps two subscripts of an operand, which must have equal sizes.
static void alterMap(TensorWriter &w, GenericOp op,
                     MutableArrayRef<AffineMap> maps) {
  size_t operand = w.random.below(maps.size());
  if (maps[operand].getNumResults() < 2)
    return;
  Dims shape = w.shapeOf(op->getOperand(operand));
  SmallVector<AffineExpr> subscripts(maps[operand].getResults());
  size_t a = w.random.between(1, shape.size() - 1), b = w.random.below(a);
  if (shape[a] == shape[b])
    std::swap(subscripts[a], subscripts[b]);
  maps[operand] =
      AffineMap::get(op.getNumLoops(), 0, subscripts, op.getContext());
}

/// Doubles one term of each subscript that adds two, as a stride or a dilation
/// would, also where the named op has none. The first input grows to fit.
static void spreadWindows(TensorWriter &w, GenericOp op, AffineMap &map) {
  Value image = op->getOperand(0);
  Dims shape = w.shapeOf(image);
  SmallVector<AffineExpr> subscripts(map.getResults());
  for (auto [subscript, size] : llvm::zip(subscripts, shape))
    if (subscript.getKind() == AffineExprKind::Add) {
      auto sum = cast<AffineBinaryOpExpr>(subscript);
      subscript = w.random.chance(0.5) ? sum.getLHS() * 2 + sum.getRHS()
                                       : sum.getLHS() + sum.getRHS() * 2;
      size = 2 * size - 1;
    }
  if (shape == w.shapeOf(image) || elementCount(shape) > 2 * w.room)
    return;
  OpBuilder::InsertionGuard guard(w.builder);
  w.builder.setInsertionPoint(op);
  op->setOperand(0, w.fresh(elementOf(image), shape));
  map = AffineMap::get(op.getNumLoops(), 0, subscripts, op.getContext());
}

static void lookalike(TensorWriter &w, LinalgOp named) {
  GenericOp op = generalize(w, named);
  for (int count = w.random.pick({0, 1, 1, 1, 2}); count > 0; --count)
    alterBody(w, *op.getBody());

  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  if (w.policy.wants("lookalike.other-map", 0.3))
    alterMap(w, op, maps);
  if (w.policy.wants("lookalike.spread", 0.25))
    spreadWindows(w, op, maps.front());
  // The matchers of convolutions know only one order of the loops.
  if (op.getNumLoops() > 1 && w.policy.wants("lookalike.other-order", 0.5)) {
    // Renumbering the loops keeps the meaning, up to the order of a reduction.
    AffineMap order = AffineMap::getPermutationMap(
        w.drawPermutation(op.getNumLoops()), op.getContext());
    for (AffineMap &map : maps)
      map = map.compose(inversePermutation(order));
    op.setIteratorTypesAttr(w.builder.getArrayAttr(
        applyPermutationMap(order, op.getIteratorTypes().getValue())));
  }
  op.setIndexingMapsAttr(w.builder.getAffineMapArrayAttr(maps));
  w.offer(op.getResult(0), w.shapeOf(op.getOutputs()[0]));
}

void addLookalikes(Registry &registry) {
  registry.add<Recipe>(
      {{feature::lookalikeContraction, 0.8,
        [](TensorWriter &w) {
          lookalike(w, w.random.chance(0.3) ? writeMatmul(w)
                                            : writeContraction(w));
        }},
       {feature::lookalikeConvolution, 0.4,
        [](TensorWriter &w) { lookalike(w, writeConvolution(w)); }},
       {"lookalike.elementwise", 0.6,
        [](TensorWriter &w) { lookalike(w, writeElementwise(w)); }},
       {"lookalike.transpose", 0.1,
        [](TensorWriter &w) { lookalike(w, writeTranspose(w, w.input(2))); }},
       {"lookalike.movement", 0.6,
        [](TensorWriter &w) { lookalike(w, writeMovement(w)); }}});
}

} // namespace passfuzz::dialects::linalg
