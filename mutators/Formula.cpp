//===- Formula.cpp - The maps and sets of affine ops, for editing ---------===//

#include "mutators/Formula.h"

#include "generators/Subscripts.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/IR/IntegerSet.h"

namespace passfuzz {

static MutableOperandRange operandsOf(Operation *op, StringAttr name) {
  bool isLower = name.getValue().starts_with("lower");
  if (auto loop = dyn_cast<affine::AffineForOp>(op))
    return isLower ? loop.getLowerBoundOperandsMutable()
                   : loop.getUpperBoundOperandsMutable();
  unsigned start = 0;
  if (auto loop = dyn_cast<affine::AffineParallelOp>(op)) {
    start = loop.getLowerBoundsMap().getNumInputs();
    if (isLower)
      return {op, 0, start};
  } else if (std::optional<edit::Access> access = edit::Access::of(op)) {
    start = access->base->getOperandNumber() + 1;
  }
  return {op, start, op->getNumOperands() - start};
}

SmallVector<Formula, 2> formulasOf(Operation *op) {
  using namespace affine;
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
  return isa<affine::AffineMinOp, affine::AffineMaxOp, affine::AffineIfOp,
             affine::AffineForOp>(op);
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

SmallVector<AffineExpr> nodesOf(AffineExpr expr) {
  SmallVector<AffineExpr> nodes = {expr};
  if (auto binary = dyn_cast<AffineBinaryOpExpr>(expr)) {
    nodes.append(nodesOf(binary.getLHS()));
    nodes.append(nodesOf(binary.getRHS()));
  }
  return nodes;
}

AffineExpr combineExprs(AffineExprKind kind, AffineExpr lhs, AffineExpr rhs) {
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

AffineExpr replaceNode(AffineExpr expr, size_t node, AffineExpr replacement) {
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

} // namespace passfuzz
