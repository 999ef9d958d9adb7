//===- Formula.cpp - The maps and sets of affine ops ----------------------===//

#include "dialects/affine/Formula.h"
#include "dialects/common/Access.h"

#include "mlir/IR/IntegerSet.h"

namespace passfuzz::dialects::affine {

using namespace common;

//===----------------------------------------------------------------------===//
// Evaluating
//===----------------------------------------------------------------------===//

Point pointOf(Interpreter &in, ValueRange operands) {
  Point point;
  for (Value operand : operands)
    point.push_back(in.scalar(operand));
  return point;
}

FailureOr<Scalar> extreme(Interpreter &in, Operation *op, Combiner which,
                          AffineMap map, ValueRange operands) {
  if (map.getNumResults() == 0)
    return in.unsupported(op, "its map has no results");
  Point point = pointOf(in, operands);
  Scalar result = identityOf(which, ScalarType());
  for (AffineExpr expr : map.getResults()) {
    FailureOr<Scalar> value = evaluate(in, op, expr, point, map.getNumDims());
    if (failed(value))
      return failure();
    result = combine(which, ScalarType(), result, *value);
  }
  return result;
}

//===----------------------------------------------------------------------===//
// Reading and writing
//===----------------------------------------------------------------------===//

static MutableOperandRange operandsOf(Operation *op, StringAttr name) {
  bool isLower = name.getValue().starts_with("lower");
  if (auto loop = dyn_cast<AffineForOp>(op))
    return isLower ? loop.getLowerBoundOperandsMutable()
                   : loop.getUpperBoundOperandsMutable();
  unsigned start = 0;
  if (auto loop = dyn_cast<AffineParallelOp>(op)) {
    start = loop.getLowerBoundsMap().getNumInputs();
    if (isLower)
      return {op, 0, start};
  } else if (std::optional<edit::Access> access = edit::Access::of(op)) {
    start = access->base->getOperandNumber() + 1;
  }
  return {op, start, op->getNumOperands() - start};
}

SmallVector<Formula, 2> formulasOf(Operation *op) {
  if (!isa<AffineApplyOp, AffineMinOp, AffineMaxOp, AffineIfOp, AffineForOp,
           AffineParallelOp, AffineLoadOp, AffineStoreOp, AffineVectorLoadOp,
           AffineVectorStoreOp>(op))
    return {};
  SmallVector<Formula, 2> formulas;
  for (NamedAttribute attribute : op->getAttrDictionary()) {
    if (attribute.getName().getValue().contains('.'))
      continue;
    Formula formula{op, attribute.getName()};
    unsigned dims;
    if (auto map = dyn_cast<AffineMapAttr>(attribute.getValue())) {
      llvm::append_range(formula.exprs, map.getValue().getResults());
      dims = map.getValue().getNumDims();
    } else if (auto set = dyn_cast<IntegerSetAttr>(attribute.getValue())) {
      llvm::append_range(formula.exprs, set.getValue().getConstraints());
      llvm::append_range(formula.equalities, set.getValue().getEqFlags());
      dims = set.getValue().getNumDims();
    } else {
      continue;
    }
    OperandRange operands = operandsOf(op, formula.name);
    llvm::append_range(formula.dims, operands.take_front(dims));
    llvm::append_range(formula.symbols, operands.drop_front(dims));
    formulas.push_back(std::move(formula));
  }
  return formulas;
}

bool Formula::isVariadic() const {
  return isa<AffineMinOp, AffineMaxOp, AffineIfOp, AffineForOp>(op);
}

void Formula::store() const {
  MLIRContext *context = op->getContext();
  SmallVector<Value> operands;
  // Numbers the operands of one kind that are used; the others go.
  auto renumber = [&](ArrayRef<Value> values,
                      AffineExpr (*make)(unsigned, MLIRContext *),
                      bool (AffineExpr::*uses)(unsigned) const) {
    size_t first = operands.size();
    SmallVector<AffineExpr> renamed;
    for (unsigned position = 0; position < values.size(); ++position) {
      renamed.push_back(make(operands.size() - first, context));
      if (llvm::any_of(exprs,
                       [&](AffineExpr expr) { return (expr.*uses)(position); }))
        operands.push_back(values[position]);
    }
    return renamed;
  };
  SmallVector<AffineExpr> newDims =
      renumber(dims, getAffineDimExpr, &AffineExpr::isFunctionOfDim);
  unsigned dimCount = operands.size();
  SmallVector<AffineExpr> newSymbols =
      renumber(symbols, getAffineSymbolExpr, &AffineExpr::isFunctionOfSymbol);
  unsigned symbolCount = operands.size() - dimCount;
  SmallVector<AffineExpr> results;
  for (AffineExpr expr : exprs)
    results.push_back(expr.replaceDimsAndSymbols(newDims, newSymbols));

  operandsOf(op, name).assign(operands);
  if (equalities.empty())
    op->setAttr(name, AffineMapAttr::get(AffineMap::get(dimCount, symbolCount,
                                                        results, context)));
  else
    op->setAttr(name, IntegerSetAttr::get(IntegerSet::get(
                          dimCount, symbolCount, results, equalities)));
}

/// `expr` and all its sub-expressions, parents first.
static SmallVector<AffineExpr> nodesOf(AffineExpr expr) {
  SmallVector<AffineExpr> nodes = {expr};
  if (auto binary = dyn_cast<AffineBinaryOpExpr>(expr)) {
    nodes.append(nodesOf(binary.getLHS()));
    nodes.append(nodesOf(binary.getRHS()));
  }
  return nodes;
}

/// `lhs kind rhs`, or null if that is not semi-affine or divides by a constant
/// that is not positive.
static AffineExpr combineExprs(AffineExprKind kind, AffineExpr lhs,
                               AffineExpr rhs) {
  if (!lhs || !rhs)
    return nullptr;
  if (kind == AffineExprKind::Mul) {
    if (!lhs.isSymbolicOrConstant() && !rhs.isSymbolicOrConstant())
      return nullptr;
  } else if (kind != AffineExprKind::Add) {
    auto divisor = dyn_cast<AffineConstantExpr>(rhs);
    if (!rhs.isSymbolicOrConstant() || (divisor && divisor.getValue() <= 0))
      return nullptr;
  }
  return getAffineBinaryOpExpr(kind, lhs, rhs);
}

/// `expr` with `replacement` at position `node` of `nodesOf`; null as above.
static AffineExpr replaceNode(AffineExpr expr, size_t node,
                              AffineExpr replacement) {
  if (node == 0)
    return replacement;
  auto binary = cast<AffineBinaryOpExpr>(expr);
  AffineExpr lhs = binary.getLHS(), rhs = binary.getRHS();
  size_t onTheLeft = nodesOf(lhs).size();
  if (node <= onTheLeft)
    lhs = replaceNode(lhs, node - 1, replacement);
  else
    rhs = replaceNode(rhs, node - 1 - onTheLeft, replacement);
  return combineExprs(expr.getKind(), lhs, rhs);
}

//===----------------------------------------------------------------------===//
// Mutation
//===----------------------------------------------------------------------===//

/// A dimension or symbol of `formula`, which may be a new one; else a constant.
static AffineExpr drawTerm(Mutation &mutation, Formula &formula) {
  MLIRContext *context = formula.op->getContext();
  Value value = edit::pickValue(formula.op, mutation.random, [](Value value) {
    return !edit::integerOf(value) && isValidDim(value);
  });
  if (!value)
    return getAffineConstantExpr(mutation.random.between(1, 4), context);
  bool isSymbol = isValidSymbol(value);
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
    return number(edit::nudge(constant.getValue(), random));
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

bool changeFormula(Operation *op, Mutation &mutation) {
  constexpr size_t mostNodes = 24, mostExprs = 3;
  Random &random = mutation.random;
  Formula formula = random.pick(formulasOf(op));
  if (formula.exprs.empty())
    return false;
  size_t position = random.below(formula.exprs.size());
  bool isSet = !formula.equalities.empty();
  if (isSet && random.chance(0.2)) {
    formula.equalities[position] ^= true;
    formula.store();
    return true;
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
    return false;
  formula.exprs[position] = varied;
  formula.store();
  return true;
}

//===----------------------------------------------------------------------===//
// Shrinking
//===----------------------------------------------------------------------===//

static SmallVector<AffineExpr> simplerThan(AffineExpr node, bool isRoot) {
  SmallVector<AffineExpr> simpler;
  SmallVector<int64_t> numbers = {0};
  if (auto constant = dyn_cast<AffineConstantExpr>(node))
    numbers = edit::smallerThan(constant.getValue());
  else if (isRoot)
    numbers = {0, 1, 4};
  else if (isa<AffineBinaryOpExpr>(node))
    numbers = {};
  for (int64_t number : numbers)
    simpler.push_back(getAffineConstantExpr(number, node.getContext()));
  if (auto binary = dyn_cast<AffineBinaryOpExpr>(node))
    for (AffineExpr side : {binary.getLHS(), binary.getRHS()})
      if (!isa<AffineConstantExpr>(side))
        simpler.push_back(side);
  return simpler;
}

/// Writes the constants and the affine.apply ops among the operands of
/// `formula` into its expressions.
static LogicalResult absorbOperands(Formula formula) {
  MLIRContext *context = formula.op->getContext();
  auto absorb = [&](Value operand, AffineExpr name) {
    AffineExpr meaning = name;
    if (std::optional<int64_t> number = edit::integerOf(operand)) {
      meaning = getAffineConstantExpr(*number, context);
    } else if (auto apply = operand.getDefiningOp<AffineApplyOp>();
               apply && isa<AffineDimExpr>(name)) {
      Formula inner = formulasOf(apply).front();
      meaning = inner.exprs.front()
                    .shiftDims(inner.dims.size(), formula.dims.size())
                    .shiftSymbols(inner.symbols.size(), formula.symbols.size());
      formula.dims.append(inner.dims);
      formula.symbols.append(inner.symbols);
    }
    for (AffineExpr &expr : formula.exprs)
      expr = expr.replace(name, meaning);
  };
  size_t dims = formula.dims.size(), symbols = formula.symbols.size();
  for (size_t d = 0; d < dims; ++d)
    absorb(formula.dims[d], getAffineDimExpr(d, context));
  for (size_t s = 0; s < symbols; ++s)
    absorb(formula.symbols[s], getAffineSymbolExpr(s, context));
  formula.store();
  return success();
}

static void listSimplerFormulas(const Formula &formula, Edits &edits) {
  auto offer = [&](Formula changed) {
    edits.push_back([changed = std::move(changed)](Case &) {
      changed.store();
      return success();
    });
  };
  if (!formula.dims.empty() || !formula.symbols.empty())
    edits.push_back([=](Case &) { return absorbOperands(formula); });
  for (auto [position, expr] : llvm::enumerate(formula.exprs)) {
    if (formula.isVariadic() && formula.exprs.size() > 1) {
      Formula shorter = formula;
      shorter.exprs.erase(shorter.exprs.begin() + position);
      if (!shorter.equalities.empty())
        shorter.equalities.erase(shorter.equalities.begin() + position);
      offer(std::move(shorter));
    }
    for (auto [index, node] : llvm::enumerate(nodesOf(expr))) {
      for (AffineExpr simpler : simplerThan(node, index == 0)) {
        Formula changed = formula;
        if ((changed.exprs[position] = replaceNode(expr, index, simpler)))
          offer(std::move(changed));
      }
    }
  }
}

void offerSimplerFormulas(Operation *op, Edits &edits) {
  for (const Formula &formula : formulasOf(op))
    listSimplerFormulas(formula, edits);
}

Cost costOfFormulas(Operation *op) {
  constexpr int64_t term = 200;
  Cost cost;
  for (const Formula &formula : formulasOf(op)) {
    for (AffineExpr expr : formula.exprs) {
      for (AffineExpr node : nodesOf(expr)) {
        auto constant = dyn_cast<AffineConstantExpr>(node);
        cost.attributes +=
            constant ? 1 + edit::weigh(constant.getValue()) : term;
      }
    }
  }
  return cost;
}

} // namespace passfuzz::dialects::affine
