//===- Expansion.cpp - A map with the maps that feed it -------------------===//

#include "analyses/algebra/Expansion.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"

namespace passfuzz::analyses {

using affine::AffineApplyOp;
using Kind = AffineExprKind;

Formula::Formula(Operation *op, AffineMap map, ValueRange operands)
    : op(op), map(map), operands(operands) {
  for (AffineExpr expr : map.getResults())
    trees.push_back(expand(expr, map.getNumDims(), operands, false));
}

Tree Formula::expand(AffineExpr expr, unsigned mapDims, ValueRange values,
                     bool asSymbol) {
  return treeOf(expr, [&](AffineExpr leaf) {
    auto symbol = dyn_cast<AffineSymbolExpr>(leaf);
    bool isSymbol = asSymbol || symbol;
    Value value = values[symbol ? mapDims + symbol.getPosition()
                                : cast<AffineDimExpr>(leaf).getPosition()];
    if (std::optional<int64_t> constant = getConstantIntValue(value))
      return makeConstant(*constant);
    if (auto apply = value.getDefiningOp<AffineApplyOp>();
        apply && appliesLeft-- > 0)
      return expand(apply.getMap().getResult(0), apply.getMap().getNumDims(),
                    apply.getOperands(), isSymbol);
    llvm::SetVector<Value> &list = isSymbol ? symbols : dims;
    list.insert(value);
    return makeLeaf(isSymbol ? Kind::SymbolId : Kind::DimId,
                    llvm::find(list, value) - list.begin());
  });
}

std::optional<size_t> Formula::positionOf(Value value) const {
  if (dims.contains(value))
    return llvm::find(dims, value) - dims.begin();
  if (symbols.contains(value))
    return dims.size() + (llvm::find(symbols, value) - symbols.begin());
  return std::nullopt;
}

} // namespace passfuzz::analyses
