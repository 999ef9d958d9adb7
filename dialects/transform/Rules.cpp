//===- Rules.cpp - Checks that preconditions share ------------------------===//

#include "dialects/transform/Scenarios.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace passfuzz::dialects::transform {

int countLoopsAround(Operation *op) {
  int loops = 0;
  while (isa<mlir::scf::ForOp>(op = op->getParentOp()))
    ++loops;
  return loops;
}

template <int64_t Least>
static void requireSizes(const Step &step, Require require) {
  for (auto [handle, payload] :
       llvm::drop_begin(llvm::zip(step.op->getOperands(), step.payloads))) {
    // A size that an earlier step computes is not the user's.
    if (Operation *source = handle.getDefiningOp(); source && isStep(source))
      continue;
    for (Operation *op : payload.ops) {
      if (op->getNumResults() != 1 || !op->getResult(0).getType().isIndex() ||
          matchPattern(op, m_Constant()))
        continue;
      using namespace mlir::arith;
      ImplicitLocOpBuilder b(op->getLoc(), op->getContext());
      b.setInsertionPointAfter(op);
      require(b, CmpIOp::create(b, CmpIPredicate::sge, op->getResult(0),
                                ConstantIndexOp::create(b, Least)));
    }
  }
}

constexpr Precondition positiveSizes = {
    "positive-size", "each size that the program computes is positive", nullptr,
    requireSizes<1>};
constexpr Precondition nonNegativeSizes = {
    "split-point", "no split point that the program computes is negative",
    nullptr, requireSizes<0>};

bool isInParallelLoop(Operation *op) {
  while ((op = op->getParentOp()))
    if (isa<mlir::scf::ForallOp, mlir::scf::ParallelOp,
            mlir::affine::AffineParallelOp>(op))
      return true;
  return false;
}

void distrust(const Step &step, Require require) {
  for (Operation *target : step.targets()) {
    Operation *outer = target->getParentOfType<FunctionOpInterface>();
    (outer ? outer : target)->walk([&](FunctionOpInterface function) {
      if (function.isExternal())
        return;
      auto builder = OpBuilder::atBlockBegin(&function.front());
      require(builder, mlir::arith::ConstantIntOp::create(
                           builder, function.getLoc(), 0, /*width=*/1));
    });
  }
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

/// Stands for the memory that `buffer` views. Null if that is not known.
static const void *storageOf(Value buffer) {
  if (!buffer)
    return nullptr;
  while (auto view = buffer.getDefiningOp<ViewLikeOpInterface>())
    buffer = view.getViewSource();
  Operation *source = buffer.getDefiningOp();
  if (auto global = dyn_cast_if_present<mlir::memref::GetGlobalOp>(source))
    return global.getNameAttr().getAsOpaquePointer();
  // Only the arguments of an entry function are known not to alias.
  auto function =
      dyn_cast<FunctionOpInterface>(buffer.getParentBlock()->getParentOp());
  bool isOwn = source ? hasEffect<MemoryEffects::Allocate>(source, buffer)
                      : function && buffer.getParentBlock()->isEntryBlock() &&
                            SymbolTable::symbolKnownUseEmpty(
                                function, function->getParentOp());
  return isOwn ? buffer.getAsOpaquePointer() : nullptr;
}

bool mayConflict(Operation *first, Operation *second) {
  using Effect = MemoryEffects::EffectInstance;
  std::optional<SmallVector<Effect>> ours = getEffectsRecursively(first),
                                     theirs = getEffectsRecursively(second);
  if (!ours || !theirs)
    return !isMemoryEffectFree(first) && !isMemoryEffectFree(second);
  auto writes = [](const Effect &effect) {
    return isa<MemoryEffects::Write, MemoryEffects::Free>(effect.getEffect());
  };
  for (const Effect &a : *ours)
    for (const Effect &b : *theirs) {
      const void *one = storageOf(a.getValue()),
                 *other = storageOf(b.getValue());
      if ((writes(a) || writes(b)) && (!one || !other || one == other))
        return true;
    }
  return false;
}

//===----------------------------------------------------------------------===//
// Padding
//===----------------------------------------------------------------------===//

/// The values in the body of `op` that are known while `loop` runs in padding.
static DenseMap<Value, Attribute> foldInPadding(LinalgOp op, int64_t loop,
                                                ArrayRef<Attribute> values) {
  DenseMap<Value, Attribute> known;
  Builder builder(op);
  for (OpOperand *input : op.getDpsInputOperands()) {
    if (!llvm::is_contained(op.getMatchingIndexingMap(input).getResults(),
                            builder.getAffineDimExpr(loop)))
      continue;
    Value argument = op.getMatchingBlockArgument(input);
    size_t place = input->getOperandNumber();
    Attribute value = place < values.size() && values[place]
                          ? values[place]
                          : builder.getZeroAttr(argument.getType());
    if (auto typed = dyn_cast_if_present<TypedAttr>(value);
        isa_and_present<IntegerAttr, FloatAttr>(value) &&
        typed.getType() == argument.getType())
      known[argument] = value;
  }
  for (Operation &inner : op.getBlock()->without_terminator()) {
    SmallVector<Attribute> operands;
    for (Value operand : inner.getOperands()) {
      operands.push_back(known.lookup(operand));
      if (!operands.back())
        matchPattern(operand, m_Constant(&operands.back()));
    }
    if (inner.getNumResults() != 1 || inner.getNumRegions() > 0)
      continue;
    auto *zero = llvm::find_if(operands, [](Attribute operand) {
      return operand && matchPattern(operand, m_Zero());
    });
    if (isa<mlir::arith::MulIOp, mlir::arith::AndIOp>(inner) &&
        zero != operands.end()) {
      known[inner.getResult(0)] = *zero;
    } else if (!operands.empty() && !llvm::is_contained(operands, nullptr)) {
      // A fold may change its op in place.
      OwningOpRef<Operation *> copy = inner.clone();
      SmallVector<OpFoldResult> folded;
      if (failed((*copy)->fold(operands, folded)) || folded.empty())
        continue;
      auto same = dyn_cast<Value>(folded.front());
      known[inner.getResult(0)] =
          same ? known.lookup(same) : cast<Attribute>(folded.front());
    }
  }
  return known;
}

/// Whether `output` keeps its value in an iteration in which `known` holds.
static bool isUnchanged(LinalgOp op, OpOperand &output,
                        const DenseMap<Value, Attribute> &known) {
  Value carried = op.getMatchingBlockArgument(&output);
  Operation *combiner =
      op.getMatchingYieldValue(&output)->get().getDefiningOp();
  if (!combiner || combiner->getNumOperands() != 2 ||
      !llvm::is_contained(combiner->getOperands(), carried))
    return false;
  Attribute term =
      known.lookup(combiner->getOperand(combiner->getOperand(0) == carried));
  if (!term)
    return false;
  // The order of a sum is open, and so is the sign of a zero that it gives.
  if (isa<mlir::arith::AddFOp>(combiner))
    return matchPattern(term, m_AnyZeroFloat());
  return mlir::arith::getNeutralElement(combiner).value_or(nullptr) == term;
}

static bool staysDefined(LinalgOp op, const DenseMap<Value, Attribute> &known) {
  auto isSafe = [&](Operation *inner) {
    if (isa<mlir::tensor::ExtractOp>(inner))
      return false;
    // MLIR declares some divisions pure.
    StringRef name = inner->getName().stripDialect();
    if (isPure(inner) && !name.starts_with("rem") && !name.contains("div"))
      return true;
    // What is left is a division, or has effects.
    if (!isMemoryEffectFree(inner) || inner->getNumOperands() != 2)
      return false;
    Value divisor = inner->getOperand(1);
    Attribute value = known.lookup(divisor);
    if (!value)
      matchPattern(divisor, m_Constant(&value));
    auto number = dyn_cast_if_present<IntegerAttr>(value);
    return isa<FloatType>(divisor.getType()) ||
           (number && number.getValue().isStrictlyPositive());
  };
  return !op.getBlock()
              ->walk([&](Operation *inner) {
                return WalkResult(success(isSafe(inner)));
              })
              .wasInterrupted();
}

bool toleratesPadding(LinalgOp op, ArrayRef<int64_t> loops,
                      ArrayRef<Attribute> values) {
  SmallVector<utils::IteratorType> iterators = op.getIteratorTypesArray();
  return llvm::all_of(loops, [&](int64_t loop) {
    if (loop < 0 || size_t(loop) >= iterators.size())
      return true;
    DenseMap<Value, Attribute> known = foldInPadding(op, loop, values);
    return staysDefined(op, known) &&
           llvm::all_of(op.getDpsInitsMutable(), [&](OpOperand &output) {
             AffineMap map = op.getMatchingIndexingMap(&output);
             return llvm::is_contained(
                        map.getResults(),
                        getAffineDimExpr(loop, op.getContext())) ||
                    (!map.isFunctionOfDim(loop) &&
                     isUnchanged(op, output, known));
           });
  });
}

} // namespace passfuzz::dialects::transform
