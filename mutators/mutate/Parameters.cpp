//===- Parameters.cpp - Mutators of attributes, numbers and types ---------===//

#include "generators/Editing.h"
#include "mutators/ElementTypes.h"
#include "mutators/Formula.h"
#include "mutators/Reshape.h"
#include "mutators/Variants.h"
#include "mutators/mutate/Mutations.h"
#include "passfuzz/semantics/Constants.h"
#include "passfuzz/semantics/Inputs.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

namespace passfuzz::mutating {
using namespace edit;

/// A small number other than `number`, and no less than `least`.
static int64_t nudge(int64_t number, int64_t least, Random &random) {
  number = std::clamp<int64_t>(number, -1000, 1000);
  int64_t other = number + random.pick({-3, -2, -1, -1, 1, 1, 2, 3});
  if (random.chance(0.15))
    other = random.pick<int64_t>({0, 1, -number, 2 * number});
  return other >= least && other != number ? other : number + 1;
}
constexpr int64_t unbounded = INT64_MIN;

//===--- Attributes ---===//

static SmallVector<Setting> changeableSettings(Operation *op) {
  return llvm::filter_to_vector<1>(settingsOf(op), [](const Setting &setting) {
    return setting.choices.size() > 1;
  });
}

LogicalResult changeFlag(Mutation &mutation) {
  Operation *op = pickOp(
      mutation, [](Operation *op) { return !changeableSettings(op).empty(); });
  if (!op)
    return failure();
  Setting setting = mutation.random.pick(changeableSettings(op));
  size_t count = setting.choices.size();
  size_t choice = setting.choiceOf(op) + 1 + mutation.random.below(count - 1);
  op->setAttr(setting.name, setting.choices[choice % count]);
  return success();
}

static int64_t rankOf(Value value) {
  auto type = dyn_cast<RankedTensorType>(value.getType());
  return type ? type.getRank() : 0;
}

static void changeWindow(Operation *op, Random &random) {
  WindowAttribute window = random.pick(windowAttributesOf(op));
  Dims numbers(op->getAttrOfType<DenseI64ArrayAttr>(window.name).asArrayRef());
  int64_t &number = numbers[random.below(numbers.size())];
  number = nudge(number, window.least, random);
  op->setAttr(window.name, DenseI64ArrayAttr::get(op->getContext(), numbers));
}

static void changeLimits(tosa::ClampOp clamp, Random &random) {
  Type element = cast<TypedAttr>(clamp.getMinVal()).getType();
  ScalarType type = *ScalarType::of(element);
  Flavor flavor = random.pick({Flavor::Boundary, Flavor::Small});
  Scalar low = drawScalar(type, flavor, random);
  Scalar high = drawScalar(type, flavor, random);
  if (type.isFloat() ? low.asFloat() > high.asFloat()
                     : low.asInt() > high.asInt())
    std::swap(low, high);
  clamp.setMinValAttr(toAttribute(low, element));
  clamp.setMaxValAttr(toAttribute(high, element));
}

/// Exchanges two loops: in the subscripts of one operand if they are equally
/// long, or else in all of `generic`.
static void changeIndexing(linalg::GenericOp generic, Random &random) {
  unsigned loops = generic.getNumLoops();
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
}

LogicalResult changeAttribute(Mutation &mutation) {
  Operation *op = pickOp(mutation, [](Operation *op) {
    if (isa<tosa::TransposeOp>(op) || (isTosa(op) && op->hasAttr("axis")))
      return rankOf(op->getOperand(0)) > 1;
    if (auto generic = dyn_cast<linalg::GenericOp>(op))
      return generic.getNumLoops() > 1;
    return !windowAttributesOf(op).empty() ||
           (isa<tosa::ClampOp>(op) && ScalarType::of(op->getResultTypes()[0]));
  });
  if (!op)
    return failure();
  Random &random = mutation.random;
  if (auto transpose = dyn_cast<tosa::TransposeOp>(op)) {
    SmallVector<int32_t> perms(transpose.getPerms());
    random.shuffle(perms);
    transpose.setPerms(perms);
  } else if (auto axis = op->getAttrOfType<IntegerAttr>("axis")) {
    int64_t rank = rankOf(op->getOperand(0));
    int64_t other = (axis.getInt() + random.between(1, rank - 1)) % rank;
    op->setAttr("axis", IntegerAttr::get(axis.getType(), other));
  } else if (auto generic = dyn_cast<linalg::GenericOp>(op)) {
    changeIndexing(generic, random);
  } else if (auto clamp = dyn_cast<tosa::ClampOp>(op)) {
    changeLimits(clamp, random);
  } else {
    changeWindow(op, random);
  }
  return propagateShapes(mutation.module);
}

//===--- Constants ---===//

LogicalResult changeConstant(Mutation &mutation) {
  Operation *op = pickOp(mutation, [](Operation *op) {
    return llvm::none_of(op->getResults(),
                         [](Value result) { return isParameter(result); }) &&
           contentsOf(op).value_or(Tensor()).size() > 0;
  });
  if (!op)
    return failure();
  Random &random = mutation.random;
  Tensor contents = *contentsOf(op);
  ScalarType type = contents.type;
  Scalar &element = contents.elements[random.below(contents.size())];
  Flavor flavor = random.pick(
      {Flavor::Boundary, Flavor::Boundary, Flavor::Wide, Flavor::Small});
  bool isIndex =
      op->getNumResults() && getElementTypeOrSelf(op->getResult(0)).isIndex();

  if (isIndex || (!type.isFloat() && random.chance(0.2)))
    element = scalarOf(type, nudge(element.asInt(), unbounded, random));
  else if (random.chance(0.25))
    element = scalarOf(type, random.between(-1, 2));
  else
    element = drawScalar(type, flavor, random);
  if (!isIndex && random.chance(0.4))
    contents.elements.assign(contents.size(), Scalar(element));
  else if (!isIndex && contents.size() > 1 && random.chance(0.5))
    contents = drawTensor(type, contents.shape, flavor, random);
  setContents(op, contents);
  return success();
}

//===--- Types ---===//

LogicalResult changeShape(Mutation &mutation) {
  SmallVector<Extent> extents = extentsOf(mutation.module);
  if (extents.empty())
    return failure();
  Extent extent = mutation.random.pick(extents);
  return resize(mutation.module, extent,
                nudge(extent.size, 1, mutation.random));
}

LogicalResult changeType(Mutation &mutation) {
  SmallVector<Type> present = elementTypesOf(mutation.module);
  Builder builder(mutation.module);
  Type i8 = builder.getI8Type(), i16 = builder.getI16Type();
  Type f16 = builder.getF16Type(), f32 = builder.getF32Type();
  // TOSA lists most ops for both types of these pairs, or for neither.
  bool isTosaProgram = llvm::any_of(opsIn(mutation.module), isTosa);
  using Group = SmallVector<Type>;
  const Group groups[] = {
      isTosaProgram
          ? Group{i8, i16}
          : Group{i8, i16, builder.getI32Type(), builder.getI64Type()},
      isTosaProgram ? Group{f16, f32} : Group{f16, f32, builder.getF64Type()}};

  SmallVector<std::pair<Type, Type>> changes;
  for (const Group &group : groups)
    for (Type from : group)
      for (Type to : group)
        if (from != to && llvm::is_contained(present, from))
          changes.emplace_back(from, to);
  if (changes.empty())
    return failure();
  auto [from, to] = mutation.random.pick(changes);
  return changeElementType(mutation.module, from, to);
}

//===--- Bounds, maps and sets ---===//

/// A dimension or symbol of `formula`, which may be a new one; else a constant.
static AffineExpr drawTerm(Mutation &mutation, Formula &formula) {
  MLIRContext *context = formula.op->getContext();
  Value value = pickValue(mutation, formula.op, [](Value value) {
    return !integerOf(value) && affine::isValidDim(value);
  });
  if (!value)
    return getAffineConstantExpr(mutation.random.between(1, 4), context);
  bool isSymbol = affine::isValidSymbol(value);
  SmallVector<Value> &operands = isSymbol ? formula.symbols : formula.dims;
  size_t position = llvm::find(operands, value) - operands.begin();
  if (position == operands.size())
    operands.push_back(value);
  return isSymbol ? getAffineSymbolExpr(position, context)
                  : getAffineDimExpr(position, context);
}

/// What could stand for `node` of `root`; null if that came out ill-formed.
static AffineExpr vary(Mutation &mutation, Formula &formula, AffineExpr root,
                       AffineExpr node) {
  using enum AffineExprKind;
  Random &random = mutation.random;
  auto number = [&](int64_t value) {
    return getAffineConstantExpr(value, node.getContext());
  };
  auto constant = dyn_cast<AffineConstantExpr>(node);
  auto binary = dyn_cast<AffineBinaryOpExpr>(node);
  if (constant && random.chance(0.7))
    return number(nudge(constant.getValue(), unbounded, random));
  if (binary && random.chance(0.4))
    return random.chance(0.4)
               ? binary.getLHS()
               : combineExprs(random.pick({Add, Mul, Mod, FloorDiv, CeilDiv}),
                              binary.getLHS(), binary.getRHS());
  switch (random.below(6)) {
  case 0:
    return drawTerm(mutation, formula);
  case 1:
    return node + drawTerm(mutation, formula);
  case 2:
    return node + random.pick({-2, -1, 1, 2});
  case 3:
    return node * random.pick({-1, 2, 3});
  case 4: {
    // Simplifiers go wrong where a sub-term occurs twice.
    AffineExpr again = random.pick(nodesOf(root));
    return node + again * random.pick({-2, -1, 1});
  }
  default:
    AffineExprKind kind = random.pick({Mod, FloorDiv, CeilDiv});
    return combineExprs(kind, node, number(random.between(2, 5)));
  }
}

static LogicalResult varyFormula(Mutation &mutation, Formula formula) {
  constexpr size_t mostNodes = 24, mostExprs = 3;
  Random &random = mutation.random;
  if (formula.exprs.empty())
    return failure();
  size_t position = random.below(formula.exprs.size());
  bool isSet = !formula.equalities.empty();
  if (isSet && random.chance(0.2)) {
    formula.equalities[position] ^= true;
    formula.store();
    return success();
  }
  if (formula.isVariadic() && formula.exprs.size() < mostExprs &&
      random.chance(0.15)) {
    formula.exprs.push_back(AffineExpr(formula.exprs[position]));
    if (isSet)
      formula.equalities.push_back(false);
  }
  AffineExpr root = formula.exprs[position];
  SmallVector<AffineExpr> nodes = nodesOf(root);
  size_t node = random.below(nodes.size());
  AffineExpr varied =
      replaceNode(root, node, vary(mutation, formula, root, nodes[node]));
  if (!varied || varied == root || nodesOf(varied).size() > mostNodes)
    return failure();
  formula.exprs[position] = varied;
  formula.store();
  return success();
}

LogicalResult changeFormula(Mutation &mutation) {
  Operation *op = pickOp(mutation, [](Operation *op) {
    return !isa<LoopLikeOpInterface>(op) && !formulasOf(op).empty();
  });
  return op ? varyFormula(mutation, formulasOf(op).front()) : failure();
}

LogicalResult changeBounds(Mutation &mutation) {
  Operation *op = pickOp(
      mutation, llvm::IsaPred<affine::AffineForOp, affine::AffineParallelOp,
                              scf::ForOp, scf::ParallelOp>);
  if (!op)
    return failure();
  Random &random = mutation.random;
  if (auto loop = dyn_cast<affine::AffineForOp>(op);
      loop && random.chance(0.3)) {
    loop.setStep(nudge(loop.getStepAsInt(), 1, random));
    return success();
  }
  if (SmallVector<Formula, 2> bounds = formulasOf(op); !bounds.empty())
    return varyFormula(mutation, random.pick(bounds));

  // The operands start with the lower bounds, the upper bounds and the steps.
  auto parallel = dyn_cast<scf::ParallelOp>(op);
  unsigned depth = parallel ? parallel.getNumLoops() : 1;
  OpOperand &use = op->getOpOperand(random.below(3 * depth));
  int64_t least = use.getOperandNumber() >= 2 * depth ? 1 : unbounded;
  OpBuilder builder(op);
  use.set(makeInteger(builder, use.get().getType(),
                      nudge(integerOf(use.get()).value_or(3), least, random)));
  return success();
}

} // namespace passfuzz::mutating
