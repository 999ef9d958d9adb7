//===- Freeze.cpp - Values that may be anything but poison ----------------===//

#include "dialects/llvm/Families.h"
#include "dialects/llvm/Values.h"
#include "passfuzz/semantics/Bytes.h"
#include "passfuzz/semantics/Frozen.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace passfuzz::dialects::llvmir {

using namespace LLVM;

static FailureOr<Datum> frozen(Interpreter &in, Operation *op, Type type,
                               const Datum &value) {
  if (!findPoison(value))
    return value;
  if (!hasParts(type))
    return zeroOf(type, /*isOpen=*/true);
  return assemble(in, op, type, [&](int64_t position) {
    return frozen(in, op, typeOfPart(type, position), partOf(value, position));
  });
}

namespace {
struct FrozenBit {
  bool isChosen = false;
};
} // namespace

/// A branch on an open value is undecided, and most frozen bits are for one. So
/// the first of a reference run takes each value in one of its two placements.
static LogicalResult freeze(Interpreter &in, FreezeOp op) {
  const Datum &value = in.get(op.getVal());
  if (!in.options().isReference || !op.getType().isInteger(1) ||
      !isPoison(value) || std::exchange(in.state<FrozenBit>().isChosen, true))
    return give(in, op, frozen(in, op, op.getType(), value));
  auto &placement = in.state<Placement>();
  placement.matters = true;
  return in.set(op.getResult(), Scalar::boolean(placement.isSecond));
}

static bool isInexact(const Datum &datum) {
  auto isInexactLane = [](const Scalar &lane) {
    return !lane.isPoison() && !lane.isExact();
  };
  if (const auto *aggregate = datum.object<Aggregate>())
    return llvm::any_of(aggregate->parts, isInexact);
  if (const auto *wide = datum.object<Integer>())
    return wide->isOpen;
  return datum.isTensor() ? llvm::any_of(datum.tensor().elements, isInexactLane)
                          : datum.isScalar() && isInexactLane(datum.scalar());
}

static bool hasFlags(Operation *op) {
  auto wrapping = dyn_cast<IntegerOverflowFlagsInterface>(op);
  auto exact = dyn_cast<ExactFlagInterface>(op);
  auto disjoint = dyn_cast<DisjointFlagInterface>(op);
  auto positive = dyn_cast<NonNegFlagInterface>(op);
  auto loose = dyn_cast<FastmathFlagsInterface>(op);
  return (wrapping &&
          wrapping.getOverflowFlags() != IntegerOverflowFlags::none) ||
         (exact && exact.getIsExact()) ||
         (disjoint && disjoint.getIsDisjoint()) ||
         (positive && positive.getNonNeg()) ||
         (loose && loose.getFastmathAttr() &&
          loose.getFastmathAttr().getValue() != FastmathFlags::none);
}

/// Whether `op`, which has just run, would have given no poison for any values
/// of its open operands.
static bool isTotal(Interpreter &in, Operation *op) {
  if (hasFlags(op))
    return false;
  if (isa<ShlOp, LShrOp, AShrOp, ExtractElementOp, InsertElementOp>(op))
    return !isInexact(in.get(op->getOperands().back()));
  // With an open condition, the result is open if just one side is poison.
  if (auto select = dyn_cast<SelectOp>(op))
    return !isInexact(in.get(select.getCondition())) ||
           llvm::none_of(in.get(op->getOperands()), findPoison);
  // What a function with a body gives has been made by other ops.
  if (auto call = dyn_cast<CallOpInterface>(op)) {
    auto callee =
        dyn_cast_if_present<FunctionOpInterface>(call.resolveCallable());
    return callee && !callee.isExternal();
  }
  return isa<FreezeOp, InsertValueOp, ExtractValueOp, ShuffleVectorOp, LoadOp,
             BitcastOp, AddOp, SubOp, MulOp, AndOp, OrOp, XOrOp, SDivOp, UDivOp,
             SRemOp, URemOp, ICmpOp, SExtOp, ZExtOp, TruncOp, SMaxOp, SMinOp,
             UMaxOp, UMinOp, SAddSat, UAddSat, SSubSat, USubSat, FshlOp, FshrOp,
             CtPopOp, BitReverseOp, ByteSwapOp, SAddWithOverflowOp,
             UAddWithOverflowOp, SSubWithOverflowOp, USubWithOverflowOp,
             SMulWithOverflowOp, UMulWithOverflowOp, SIToFPOp, UIToFPOp, FAddOp,
             FSubOp, FMulOp, FDivOp, FNegOp, FCmpOp, FPExtOp, FPTruncOp,
             scf::IfOp, scf::ForOp>(op);
}

/// An open value that is passed or returned may break a `range`.
static bool statesRange(Operation *op) {
  auto hasRange = [](Operation *annotated) {
    return annotated->getAttrDictionary()
        .walk([](ConstantRangeAttr) { return WalkResult::interrupt(); })
        .wasInterrupted();
  };
  auto call = dyn_cast<CallOpInterface>(op);
  Operation *callee = call ? call.resolveCallable() : nullptr;
  return call && (hasRange(op) || (callee && hasRange(callee)));
}

static bool givesOnlyFrozen(Interpreter &in, Operation *op) {
  bool isKnown = isa_and_present<LLVMDialect>(op->getDialect()) ||
                 isa<func::CallOp, scf::IfOp, scf::ForOp>(op) ||
                 op->hasTrait<OpTrait::ConstantLike>();
  // An address is exact in each placement, and open in what the run gives.
  if (!isKnown || isa<PtrToIntOp>(op) || statesRange(op))
    return false;
  return llvm::none_of(in.get(op->getResults()), isInexact) || isTotal(in, op);
}

void addFreeze(Registry &registry) {
  define<FreezeOp>(registry, freeze);
  registry.add(FrozenResults{givesOnlyFrozen});
}

} // namespace passfuzz::dialects::llvmir
