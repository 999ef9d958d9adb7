//===- Tree.cpp - Affine expressions of our own ---------------------------===//

#include "analyses/algebra/Tree.h"

#include "llvm/Support/MathExtras.h"

namespace passfuzz::analyses {

using Kind = AffineExprKind;

Tree makeLeaf(Kind kind, int64_t value) {
  return std::make_shared<Node>(Node{.kind = kind,
                                     .value = value,
                                     .hasDims = kind == Kind::DimId,
                                     .hasSymbols = kind == Kind::SymbolId});
}

Tree makeNode(Kind kind, Tree lhs, Tree rhs) {
  bool isByConstant = kind == Kind::Add || rhs->isConstant() ||
                      (kind == Kind::Mul && lhs->isConstant());
  return std::make_shared<Node>(
      Node{kind, 0, lhs, rhs, llvm::SaturatingAdd(lhs->size, rhs->size, 1u),
           lhs->hasDims || rhs->hasDims, lhs->hasSymbols || rhs->hasSymbols,
           isByConstant && lhs->isPure && rhs->isPure});
}

bool isAffine(Kind kind, const Tree &lhs, const Tree &rhs) {
  return kind == Kind::Add || !rhs->hasDims ||
         (kind == Kind::Mul && !lhs->hasDims);
}

Tree treeOf(AffineExpr expr, function_ref<Tree(AffineExpr)> leaf) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return makeConstant(constant.getValue());
  auto binary = dyn_cast<AffineBinaryOpExpr>(expr);
  if (!binary)
    return leaf(expr);
  Tree lhs = treeOf(binary.getLHS(), leaf);
  return makeNode(expr.getKind(), lhs, treeOf(binary.getRHS(), leaf));
}

AffineExpr build(const Tree &tree, MLIRContext *context) {
  if (tree->kind == Kind::Constant)
    return getAffineConstantExpr(tree->value, context);
  if (tree->kind == Kind::DimId)
    return getAffineDimExpr(tree->value, context);
  if (tree->kind == Kind::SymbolId)
    return getAffineSymbolExpr(tree->value, context);
  return getAffineBinaryOpExpr(tree->kind, build(tree->lhs, context),
                               build(tree->rhs, context));
}

StringRef spellingOf(Kind kind) {
  return kind == Kind::Add        ? "+"
         : kind == Kind::Mul      ? "*"
         : kind == Kind::Mod      ? "mod"
         : kind == Kind::FloorDiv ? "floordiv"
                                  : "ceildiv";
}

std::string print(const Tree &tree) {
  if (tree->isLeaf())
    return (tree->hasDims      ? "d"
            : tree->hasSymbols ? "s"
                               : "") +
           std::to_string(tree->value);
  auto operand = [](const Tree &side) {
    return side->isLeaf() ? print(side) : "(" + print(side) + ")";
  };
  return formatv("{0} {1} {2}", operand(tree->lhs), spellingOf(tree->kind),
                 operand(tree->rhs));
}

std::string printMap(StringRef expression, unsigned dims, unsigned symbols) {
  auto list = [](StringRef letter, unsigned count) {
    return llvm::join(llvm::map_range(llvm::seq(count),
                                      [&](unsigned position) {
                                        return (letter + Twine(position)).str();
                                      }),
                      ", ");
  };
  return formatv("affine_map<({0})[{1}] -> ({2})>", list("d", dims),
                 list("s", symbols), expression);
}

static Number apply(Kind kind, Number lhs, Number rhs) {
  if (!lhs.isKnown() || !rhs.isKnown())
    return lhs.isKnown() ? rhs : lhs;
  int64_t x = lhs.value, y = rhs.value, result;
  if (kind == Kind::Add || kind == Kind::Mul) {
    bool overflows = kind == Kind::Add ? llvm::AddOverflow(x, y, result)
                                       : llvm::MulOverflow(x, y, result);
    return {result, overflows ? Number::Overflows : Number::Known};
  }
  if (y <= 0)
    return {0, Number::BadDivisor};
  int64_t quotient = x / y, remainder = x % y;
  return {kind == Kind::Mod        ? remainder + (remainder < 0 ? y : 0)
          : kind == Kind::FloorDiv ? quotient - (remainder < 0)
                                   : quotient + (remainder > 0)};
}

Number evaluate(const Tree &tree, ArrayRef<int64_t> point, unsigned dims) {
  if (tree->isLeaf())
    return {tree->isConstant()
                ? tree->value
                : point[tree->value + (tree->hasSymbols ? dims : 0)]};
  return apply(tree->kind, evaluate(tree->lhs, point, dims),
               evaluate(tree->rhs, point, dims));
}

Number evaluate(AffineExpr expr, ArrayRef<int64_t> point, unsigned dims) {
  switch (expr.getKind()) {
  case Kind::Constant:
    return {cast<AffineConstantExpr>(expr).getValue()};
  case Kind::DimId:
    return {point[cast<AffineDimExpr>(expr).getPosition()]};
  case Kind::SymbolId:
    return {point[dims + cast<AffineSymbolExpr>(expr).getPosition()]};
  default:
    auto binary = cast<AffineBinaryOpExpr>(expr);
    return apply(expr.getKind(), evaluate(binary.getLHS(), point, dims),
                 evaluate(binary.getRHS(), point, dims));
  }
}

} // namespace passfuzz::analyses
