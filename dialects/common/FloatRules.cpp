//===- FloatRules.cpp - Float rules that several dialects share -----------===//

#include "dialects/common/FloatRules.h"

#include "mlir/Dialect/LLVMIR/LLVMAttrs.h"
#include "mlir/Dialect/LLVMIR/LLVMInterfaces.h"

namespace passfuzz::dialects::common {

/// The LLVM dialect has the same flags, with `reassoc` last and not first.
static arith::FastMathFlags flagsOf(LLVM::FastmathFlagsInterface op) {
  static_assert(int(LLVM::FastmathFlags::reassoc) == 64 &&
                int(LLVM::FastmathFlags::afn) << 1 ==
                    int(arith::FastMathFlags::afn));
  LLVM::FastmathFlagsAttr attribute = op.getFastmathAttr();
  uint32_t bits = attribute ? llvm::to_underlying(attribute.getValue()) : 0;
  return arith::FastMathFlags((bits & 63) << 1 | bits >> 6);
}

bool hasFastMath(Operation *op, arith::FastMathFlags flags) {
  auto flagged = dyn_cast<arith::ArithFastMathInterface>(op);
  if (auto lowered =
          flagged ? nullptr : dyn_cast<LLVM::FastmathFlagsInterface>(op))
    return bitEnumContainsAny(flagsOf(lowered), flags);
  arith::FastMathFlagsAttr attribute =
      flagged ? flagged.getFastMathFlagsAttr() : nullptr;
  return attribute && bitEnumContainsAny(attribute.getValue(), flags);
}

Scalar withEitherZero(const Scalar &x) {
  return mayBeZero(x) ? join(x, Scalar::range(0, -0.0, 0.0, false)) : x;
}

Scalar roundResult(const Scalar &x, ScalarType type) {
  Scalar rounded = floats::round(x, type);
  if (type.kind == ScalarType::BF16)
    for (double end : {x.low(), x.high()})
      if (std::abs(end) < type.leastNormal())
        rounded = join(rounded, Scalar::real(std::copysign(0.0, end)));
  return rounded;
}

Scalar roundResult(const Scalar &x, ScalarType type, llvm::RoundingMode mode) {
  auto round = [&](double exact) {
    APFloat value(exact);
    bool losesInfo = false;
    value.convert(type.semantics(), mode, &losesInfo);
    return value.convertToDouble();
  };
  // In a type without infinities, an overflow is NaN, which is in no order.
  if (!x.isExact() &&
      (std::isnan(round(x.low())) || std::isnan(round(x.high()))))
    return Scalar::openReal(type.greatestFinite());
  return roundResult(floats::monotone(x, round), type);
}

Scalar image(ArrayRef<Scalar> operands, bool extremesAtCorners,
             function_ref<double(ArrayRef<double>)> function) {
  SmallVector<double, 3> point;
  for (const Scalar &operand : operands)
    point.push_back(operand.asFloat());
  Scalar result = Scalar::real(function(point));
  if (llvm::all_of(operands, [](const Scalar &x) { return x.isExact(); }))
    return result;
  if (!extremesAtCorners || !llvm::all_of(operands, isFinite))
    return result.opened();
  for (unsigned corner = 0; corner < 1u << operands.size(); ++corner) {
    for (auto [i, operand] : llvm::enumerate(operands))
      point[i] = corner >> i & 1 ? operand.high() : operand.low();
    result = join(result, Scalar::real(function(point)));
  }
  return result;
}

Scalar maxNumber(const Scalar &a, const Scalar &b) {
  Scalar result = floats::max(a, b, floats::OnNaN::Ignore);
  // Where both may be zero, either operand's zero may be the result.
  if (mayBeZero(a) && mayBeZero(b) &&
      (std::signbit(a.low()) || std::signbit(b.low())))
    return join(result, Scalar::real(-0.0));
  return result;
}

Scalar minNumber(const Scalar &a, const Scalar &b) {
  return floats::negate(maxNumber(floats::negate(a), floats::negate(b)));
}

Scalar multiplyAdd(ArrayRef<Scalar> operands, ScalarType type, bool mayUnfuse) {
  auto inDouble = [](ArrayRef<double> v) { return std::fma(v[0], v[1], v[2]); };
  auto inSingle = [](ArrayRef<double> v) -> double {
    return std::fmaf(v[0], v[1], v[2]);
  };
  Scalar result = type.kind == ScalarType::F32
                      ? image(operands, true, inSingle)
                      : roundResult(image(operands, true, inDouble), type);
  // Hardware computes the narrow types through f32.
  if (type.width < 32)
    result = join(result, roundResult(image(operands, true, inSingle), type));
  if (!mayUnfuse)
    return result;
  Scalar product = roundResult(floats::mul(operands[0], operands[1]), type);
  return join(result, roundResult(floats::add(product, operands[2]), type));
}

} // namespace passfuzz::dialects::common
