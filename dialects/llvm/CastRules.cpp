//===- CastRules.cpp - What LangRef asks of a cast's types ----------------===//

#include "dialects/llvm/Families.h"
#include "dialects/llvm/Values.h"
#include "passfuzz/semantics/IllFormed.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/TypeUtilities.h"

namespace passfuzz::dialects::llvmir {

using namespace mlir::LLVM;

static int64_t widthOfLane(Value value) {
  return widthOf(getElementTypeOrSelf(value));
}

/// Nothing for a scalar.
static std::optional<llvm::ElementCount> lanesOf(Value value) {
  if (auto vector = dyn_cast<VectorType>(value.getType()))
    return llvm::ElementCount::get(vector.getNumElements(),
                                   vector.isScalable());
  return std::nullopt;
}

static llvm::ElementCount bitsOf(Value value) {
  return lanesOf(value).value_or(llvm::ElementCount::getFixed(1)) *
         widthOfLane(value);
}

/// Adds a rule that `IsKept` checks on the operand and the result of `Ops`.
template <bool (*IsKept)(Value from, Value to), typename... Ops>
static void addRule(Registry &registry, StringRef complaint) {
  addUncheckedRule(registry, {Ops::getOperationName()...},
                   {complaint, [](Operation *op) {
                      return isa<Ops...>(op) &&
                             !IsKept(op->getOperand(0), op->getResult(0));
                    }});
}

static bool keepsSize(Value from, Value to) {
  return bitsOf(from) == bitsOf(to);
}
static bool keepsLanes(Value from, Value to) {
  return lanesOf(from) == lanesOf(to);
}
static bool narrows(Value from, Value to) {
  return widthOfLane(to) < widthOfLane(from);
}
static bool widens(Value from, Value to) { return narrows(to, from); }

void addCastRules(Registry &registry) {
  addRule<keepsSize, BitcastOp>(registry, "its two types differ in size");
  addRule<keepsLanes, TruncOp, FPTruncOp, FPExtOp, SIToFPOp, UIToFPOp, FPToSIOp,
          FPToUIOp, PtrToIntOp, IntToPtrOp, AddrSpaceCastOp>(
      registry, "its two types differ in their lanes");
  addRule<narrows, TruncOp, FPTruncOp>(
      registry, "its result is no narrower than its operand");
  addRule<widens, FPExtOp>(registry, "its result is no wider than its operand");
}

} // namespace passfuzz::dialects::llvmir
