//===- AffineMaps.cpp - The values of affine expressions ------------------===//

#include "dialects/common/Access.h"

namespace passfuzz::dialects::common {

// MLIR takes the ops that apply maps for pure, and hoists them out of loops
// that never run. So a broken rule that cannot trap gives poison, and is
// undefined only when that is used.
FailureOr<Scalar> applyOperator(Interpreter &in, Operation *op,
                                AffineExprKind kind, const Scalar &lhs,
                                const Scalar &rhs) {
  bool divides = kind != AffineExprKind::Add && kind != AffineExprKind::Mul;
  if (divides && failed(in.concrete(op, rhs)))
    return failure();
  int64_t x = lhs.asInt(), y = rhs.asInt();
  if (divides && y <= 0) {
    std::string message = formatv("affine divisor {0} is not positive", y);
    if (y == 0)
      return in.undefined(op, message);
    return in.poison(op, message, Fault::Undefined);
  }
  if (lhs.isPoison() || rhs.isPoison())
    return lhs.isPoison() ? lhs : rhs;

  Wide value = kind == AffineExprKind::Add   ? Wide(x) + y
               : kind == AffineExprKind::Mul ? Wide(x) * y
               : kind == AffineExprKind::Mod ? llvm::mod(x, y)
               : kind == AffineExprKind::FloorDiv
                   ? llvm::divideFloorSigned(x, y)
                   : llvm::divideCeilSigned(x, y);
  if (lhs.isOpen() || rhs.isOpen())
    return Scalar::openInteger(value);
  if (value != int64_t(value))
    return in.poison(op,
                     formatv("affine {0} {1} {2} overflows", x,
                             kind == AffineExprKind::Add ? '+' : '*', y),
                     Fault::Undefined,
                     "affine overflow: the dialect does not say that its "
                     "integers are bounded, and regroups them freely");
  return Scalar::integer(value);
}

FailureOr<Scalar> evaluate(Interpreter &in, Operation *op, AffineExpr expr,
                           ArrayRef<Scalar> point, unsigned dims) {
  AffineExprKind kind = expr.getKind();
  if (kind == AffineExprKind::DimId)
    return point[cast<AffineDimExpr>(expr).getPosition()];
  if (kind == AffineExprKind::SymbolId)
    return point[dims + cast<AffineSymbolExpr>(expr).getPosition()];
  if (kind == AffineExprKind::Constant)
    return Scalar::integer(cast<AffineConstantExpr>(expr).getValue());
  auto binary = cast<AffineBinaryOpExpr>(expr);
  FailureOr<Scalar> lhs, rhs;
  if (failed(lhs = evaluate(in, op, binary.getLHS(), point, dims)) ||
      failed(rhs = evaluate(in, op, binary.getRHS(), point, dims)))
    return failure();
  return applyOperator(in, op, kind, *lhs, *rhs);
}

FailureOr<Dims> evaluateExactly(Interpreter &in, Operation *op,
                                ArrayRef<AffineExpr> exprs,
                                ArrayRef<Scalar> point, unsigned dims) {
  Dims results;
  for (AffineExpr expr : exprs) {
    FailureOr<Scalar> value = evaluate(in, op, expr, point, dims);
    if (failed(value) || failed(in.concrete(op, *value)))
      return failure();
    results.push_back(value->asInt());
  }
  return results;
}

FailureOr<Dims> applyMap(Interpreter &in, Operation *op, AffineMap map,
                         ArrayRef<Scalar> point) {
  if (map.getNumInputs() > point.size())
    return in.unsupported(op, "its map lacks operands");
  return evaluateExactly(in, op, map.getResults(), point, map.getNumDims());
}

} // namespace passfuzz::dialects::common
