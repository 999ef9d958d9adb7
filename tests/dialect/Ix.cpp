//===- Ix.cpp - Interface implementations, right and wrong ----------------===//
//
// Each is right unless the environment's PLANTED_CLAIM names it. The comment
// beside a fault says what a program needs in order to show it.
//
//===----------------------------------------------------------------------===//

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/InferIntRangeInterface.h"
#include "mlir/Interfaces/ValueBoundsOpInterface.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "llvm/ADT/TypeSwitch.h"

#include "ix-dialect-decls.inc"
#define GET_OP_CLASSES
#include "ix-op-decls.inc"

#include "ix-dialect-defs.inc"
#define GET_OP_CLASSES
#include "ix-op-defs.inc"

using namespace mlir;
using namespace ix;

void IxDialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "ix-op-defs.inc"
      >();
}

static bool isPlanted(StringRef fault) {
  const char *planted = std::getenv("PLANTED_CLAIM");
  return planted && fault == planted;
}

void AbsOp::inferResultRanges(ArrayRef<ConstantIntRanges> operands,
                              SetIntRangeFn setRange) {
  APInt zero = APInt::getZero(getType().getIntOrFloatBitWidth());
  APInt most =
      llvm::APIntOps::umax(operands[0].smin().abs(), operands[0].smax().abs());
  // The least integer.
  if (isPlanted("abs-range") && most.isNegative())
    --most;
  setRange(getResult(), ConstantIntRanges::fromUnsigned(zero, most));
}

void HalveOp::inferResultRanges(ArrayRef<ConstantIntRanges> operands,
                                SetIntRangeFn setRange) {
  const APInt &least = operands[0].smin();
  // An operand whose lower bound is negative and odd, and is reached.
  setRange(getResult(),
           ConstantIntRanges::fromSigned(
               isPlanted("halve-range") ? least.sdiv(2) : least.ashr(1),
               operands[0].smax().ashr(1)));
}

void ClampOp::inferResultRanges(ArrayRef<ConstantIntRanges>,
                                SetIntRangeFn setRange) {
  APInt limit(getType().getIntOrFloatBitWidth(), getLimit());
  setRange(getResult(), ConstantIntRanges::fromSigned(-limit, limit));
}

void AlignOp::populateBoundsForIndexValue(Value value,
                                          ValueBoundsConstraintSet &bounds) {
  bounds.bound(value) >= getX();
  // An operand just past a multiple.
  bounds.bound(value) < bounds.getExpr(getX()) + int64_t(getTo()) -
                            (isPlanted("align-bound") && getTo() > 1);
}

void JoinOp::populateBoundsForShapedValueDim(Value value, int64_t dim,
                                             ValueBoundsConstraintSet &bounds) {
  // Operands of different sizes.
  bounds.bound(value)[dim] ==
      bounds.getExpr(getX(), dim) +
          bounds.getExpr(isPlanted("join-size") ? getX() : getY(), dim);
}

Speculation::Speculatability DivOp::getSpeculatability() {
  int32_t divisor = getBy();
  // A divisor that no seed has, and the least integer.
  return divisor == 0 || (divisor == -1 && !isPlanted("div-speculation"))
             ? Speculation::NotSpeculatable
             : Speculation::Speculatable;
}

using Effects = SmallVectorImpl<MemoryEffects::EffectInstance>;

void AddToOp::getEffects(Effects &effects) {
  // No `reset`, which every seed has.
  if (!getReset() && !isPlanted("add-to-read"))
    effects.emplace_back(MemoryEffects::Read::get(), &getCellMutable());
  effects.emplace_back(MemoryEffects::Write::get(), &getCellMutable());
}

void MoveOp::getEffects(Effects &effects) {
  effects.emplace_back(MemoryEffects::Read::get(), &getFromMutable());
  effects.emplace_back(MemoryEffects::Write::get(), &getToMutable());
  // Two different buffers.
  if (!isPlanted("move-write"))
    effects.emplace_back(MemoryEffects::Write::get(), &getFromMutable());
}

void CopyOp::getEffects(Effects &effects) {
  // `shared`, which no seed has.
  if (getShared() && !isPlanted("copy-alias"))
    return;
  OpResult copy = getOperation()->getResult(0);
  effects.emplace_back(MemoryEffects::Read::get(), &getCellMutable());
  effects.emplace_back(MemoryEffects::Allocate::get(), copy);
  effects.emplace_back(MemoryEffects::Write::get(), copy);
}

/// Writes what stands for `op`, and gives its result, if it has one.
static Value lower(Operation *op, ImplicitLocOpBuilder &b) {
  Value x = op->getOperand(0);
  auto number = [&](int64_t value) -> Value {
    Type type = x.getType().isIntOrIndex() ? x.getType() : b.getI32Type();
    return arith::ConstantOp::create(b, b.getIntegerAttr(type, value));
  };
  return llvm::TypeSwitch<Operation *, Value>(op)
      .Case([&](AbsOp) {
        return arith::MaxSIOp::create(b, x,
                                      arith::SubIOp::create(b, number(0), x));
      })
      .Case([&](HalveOp) { return arith::ShRSIOp::create(b, x, number(1)); })
      .Case([&](ClampOp clamp) {
        int64_t limit = clamp.getLimit();
        Value below = arith::MinSIOp::create(b, x, number(limit));
        return arith::MaxSIOp::create(b, below, number(-limit));
      })
      .Case([&](AlignOp align) {
        Value to = number(align.getTo());
        return arith::MulIOp::create(b, arith::CeilDivSIOp::create(b, x, to),
                                     to);
      })
      .Case([&](JoinOp join) {
        return tensor::CastOp::create(
            b, join.getType(),
            tensor::ConcatOp::create(b, 0, op->getOperands()));
      })
      .Case([&](DivOp div) {
        return arith::DivSIOp::create(b, x, number(int32_t(div.getBy())));
      })
      .Case([&](AddToOp add) {
        if (!add.getReset())
          x = arith::AddIOp::create(b, x,
                                    memref::LoadOp::create(b, add.getCell()));
        memref::StoreOp::create(b, x, add.getCell());
        return Value();
      })
      .Case([&](CopyOp copy) {
        if (copy.getShared())
          return x;
        Value fresh = memref::AllocOp::create(b, copy.getType());
        memref::CopyOp::create(b, x, fresh);
        return fresh;
      })
      .Case([&](MoveOp move) {
        Value element = memref::LoadOp::create(b, x);
        memref::StoreOp::create(b, number(0), x);
        memref::StoreOp::create(b, element, move.getTo());
        return Value();
      });
}

namespace {
struct ConvertIx : PassWrapper<ConvertIx, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ConvertIx)

  StringRef getArgument() const override { return "convert-ix"; }
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<arith::ArithDialect, memref::MemRefDialect,
                    tensor::TensorDialect>();
  }
  void runOnOperation() override {
    getOperation().walk([](Operation *op) {
      if (!isa_and_present<IxDialect>(op->getDialect()))
        return;
      ImplicitLocOpBuilder builder(op->getLoc(), op);
      if (Value result = lower(op, builder))
        op->getResult(0).replaceAllUsesWith(result);
      op->erase();
    });
  }
};
} // namespace

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Ix", "0.1",
          [](DialectRegistry *registry) { registry->insert<IxDialect>(); }};
}

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Ix", "0.1",
          [] { PassRegistration<ConvertIx>(); }};
}
