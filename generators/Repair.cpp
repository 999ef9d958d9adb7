//===- Repair.cpp - Making a program defined ------------------------------===//

#include "generators/Repair.h"

#include "generators/Editing.h"
#include "generators/Subscripts.h"
#include "passfuzz/semantics/Inputs.h"
#include "semantics/Entries.h"
#include "support/Context.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/Verifier.h"

namespace passfuzz {
using namespace edit;

namespace {
/// A fault in the middle of being mended.
struct Patient {
  Fault::Kind kind;
  Operation *op;
  Random &random;

  /// Makes an operand a constant with elements in `low..high`.
  LogicalResult pin(OpOperand &use, int64_t low, int64_t high) const {
    OpBuilder builder(op);
    Value constant = makeLike(
        builder, use.get(), [&](int64_t) { return random.between(low, high); });
    if (constant)
      use.set(constant);
    return success(constant != nullptr);
  }
};
} // namespace

//===--- Remedies. Each fails, changing nothing, where it does not apply
//---===//

static LogicalResult fitShiftAmount(const Patient &patient) {
  Operation *op = patient.op;
  if (!isa<arith::ShLIOp, arith::ShRSIOp, arith::ShRUIOp,
           tosa::ArithmeticRightShiftOp, tosa::LogicalLeftShiftOp,
           tosa::LogicalRightShiftOp>(op))
    return failure();
  std::optional<ScalarType> type = ScalarType::of(op->getOperand(1).getType());
  return type ? patient.pin(op->getOpOperand(1), 0, type->width - 1)
              : failure();
}

static LogicalResult fitDivisor(const Patient &patient) {
  if (!isa<arith::DivSIOp, arith::DivUIOp, arith::RemSIOp, arith::RemUIOp,
           arith::CeilDivSIOp, arith::CeilDivUIOp, arith::FloorDivSIOp,
           tosa::IntDivOp, linalg::DivOp, linalg::DivUnsignedOp>(patient.op))
    return failure();
  return patient.pin(patient.op->getOpOperand(1), 1, 7);
}

/// Withdraws the promises whose breach is poison.
static LogicalResult dropFlags(const Patient &patient) {
  Operation *op = patient.op;
  DictionaryAttr before = op->getAttrDictionary();
  if (op->hasAttr("overflowFlags"))
    op->setAttr("overflowFlags",
                arith::IntegerOverflowFlagsAttr::get(
                    op->getContext(), arith::IntegerOverflowFlags::none));
  if (op->hasAttr("fastmath"))
    op->setAttr("fastmath", arith::FastMathFlagsAttr::get(
                                op->getContext(), arith::FastMathFlags::none));
  if (op->hasAttr("isExact"))
    op->setAttr("isExact", Attribute());
  return success(op->getAttrDictionary() != before);
}

static LogicalResult fitAccess(const Patient &patient) {
  std::optional<Access> access = Access::of(patient.op);
  if (!access || patient.kind == Fault::Lifetime || patient.kind == Fault::Race)
    return failure();
  return fitSubscripts(*access, patient.random);
}

/// Moves a view or a vector lane to the start of its source.
static LogicalResult fitPositions(const Patient &patient) {
  Operation *op = patient.op;
  if (patient.kind != Fault::OutOfBounds)
    return failure();
  auto view = dyn_cast<OffsetSizeAndStrideOpInterface>(op);
  bool changed = false;
  for (OpOperand &use : op->getOpOperands()) {
    if (!use.get().getType().isIndex())
      continue;
    bool isOffset =
        !view || use.getOperandNumber() <
                     view.getOffsetSizeAndStrideStartOperandIndex() +
                         view.getOffsets().size();
    int64_t position = isOffset ? 0 : 1;
    changed |= succeeded(patient.pin(use, position, position));
  }
  return success(changed);
}

/// Gives tosa.gather and tosa.scatter indices that are in range and distinct.
static LogicalResult fitIndices(const Patient &patient) {
  Operation *op = patient.op;
  if (!isa<tosa::GatherOp, tosa::ScatterOp>(op))
    return failure();
  Dims values = likelyShape(op->getOperand(0));
  if (values.size() != 3 || values[1] == 0)
    return failure();
  int64_t first = patient.random.below(values[1]);
  OpBuilder builder(op);
  Value indices = makeLike(builder, op->getOperand(1), [&](int64_t offset) {
    return (first + offset) % values[1];
  });
  if (indices)
    op->setOperand(1, indices);
  return success(indices != nullptr);
}

static LogicalResult initialize(const Patient &patient) {
  Operation *op = patient.op;
  if (patient.kind != Fault::Unwritten ||
      !isa<memref::AllocOp, memref::AllocaOp, tensor::EmptyOp>(op))
    return failure();
  Value fresh = op->getResult(0);
  auto type = cast<ShapedType>(fresh.getType());
  if (!type.getElementType().isSignlessIntOrIndexOrFloat())
    return failure();
  OpBuilder builder(op);
  Location loc = op->getLoc();
  Value filler = makeConstant(
      builder, type.getElementType(),
      drawTensor(*ScalarType::of(type), {}, Flavor::Tame, patient.random));
  builder.setInsertionPointAfter(op);
  if (isa<MemRefType>(type) && type.hasStaticShape()) {
    affine::buildAffineLoopNest(
        builder, loc, Dims(type.getRank(), 0), type.getShape(),
        Dims(type.getRank(), 1),
        [&](OpBuilder &inner, Location, ValueRange index) {
          affine::AffineStoreOp::create(inner, loc, filler, fresh, index);
        });
    return success();
  }
  auto fill = linalg::FillOp::create(builder, loc, filler, fresh);
  if (fill->getNumResults())
    fresh.replaceAllUsesExcept(fill.getResult(0), fill);
  return success();
}

static LogicalResult endRace(const Patient &patient) {
  if (patient.kind != Fault::Race)
    return failure();
  for (Operation *op = patient.op; op; op = op->getParentOp())
    if (succeeded(serialize(op)))
      return success();
  return failure();
}

/// Leaks, which is defined, instead of freeing too early.
static LogicalResult keepAlive(const Patient &patient) {
  if (patient.kind != Fault::Lifetime)
    return failure();
  bool changed = false;
  for (Operation *op : opsIn(patient.op->getParentOfType<ModuleOp>())) {
    if (isa<memref::DeallocOp>(op)) {
      op->erase();
      changed = true;
    }
  }
  return success(changed);
}

static LogicalResult giveFewTrips(Operation *op, Random &random) {
  int64_t trips = random.between(2, 4);
  if (auto loop = dyn_cast<affine::AffineForOp>(op)) {
    loop.setConstantLowerBound(0);
    loop.setConstantUpperBound(trips);
    loop.setStep(1);
    return success();
  }
  if (!isa<scf::ForOp, scf::ParallelOp>(op))
    return failure();
  // The operands start with the lower bounds, the upper bounds and the steps.
  auto parallel = dyn_cast<scf::ParallelOp>(op);
  unsigned depth = parallel ? parallel.getNumLoops() : 1;
  const int64_t numbers[] = {0, trips, 1};
  OpBuilder builder(op);
  for (OpOperand &use : op->getOpOperands().take_front(3 * depth))
    use.set(makeInteger(builder, use.get().getType(),
                        numbers[use.getOperandNumber() / depth]));
  return success();
}

static LogicalResult fitBounds(const Patient &patient) {
  if (patient.kind != Fault::Limit)
    return giveFewTrips(patient.op, patient.random);
  bool changed = false;
  for (Operation *op = patient.op; op; op = op->getParentOp())
    changed |= succeeded(giveFewTrips(op, patient.random));
  return success(changed);
}

/// The operands of `op` that carry data, which small numbers could stand for.
static SmallVector<OpOperand *> dataOperands(Operation *op) {
  SmallVector<OpOperand *> uses;
  for (OpOperand &use : op->getOpOperands())
    if (!isParameter(use) && !isa<BaseMemRefType>(use.get().getType()))
      uses.push_back(&use);
  return uses;
}

static LogicalResult tameConstants(const Patient &patient) {
  bool changed = false;
  for (OpOperand *use : dataOperands(patient.op))
    if (isConstant(use->get().getDefiningOp()))
      changed |= succeeded(patient.pin(*use, 1, 3));
  return success(changed);
}

/// Cuts one computed operand off. An argument is the better stand-in, since it
/// cannot be folded and its draws adapt to the op.
static LogicalResult tameOperand(const Patient &patient) {
  SmallVector<OpOperand *> uses = dataOperands(patient.op);
  llvm::erase_if(uses, [](OpOperand *use) {
    return isConstant(use->get().getDefiningOp());
  });
  if (uses.empty())
    return failure();
  OpOperand &use = *patient.random.pick(uses);
  if (isa<OpResult>(use.get()) && !use.get().getType().isIndex()) {
    for (Value value : valuesBefore(patient.op)) {
      if (isa<BlockArgument>(value) && value.getType() == use.get().getType()) {
        use.set(value);
        return success();
      }
    }
  }
  return patient.pin(use, 1, 3);
}

static LogicalResult replaceByConstants(const Patient &patient) {
  Operation *op = patient.op;
  if (isTerminator(op) || isa<SymbolOpInterface>(op))
    return failure();
  OpBuilder builder(op);
  SmallVector<Value> constants;
  for (Value result : op->getResults()) {
    constants.push_back(makeLike(builder, result, [&](int64_t) {
      return patient.random.between(1, 7);
    }));
    if (!constants.back())
      return failure();
  }
  op->replaceAllUsesWith(constants);
  op->erase();
  return success();
}

/// From the gentlest to the last resort.
constexpr LogicalResult (*remedies[])(const Patient &) = {
    initialize,    endRace,     keepAlive,         dropFlags,  fitAccess,
    fitPositions,  fitIndices,  fitShiftAmount,    fitDivisor, fitBounds,
    tameConstants, tameOperand, replaceByConstants};

//===--- The loop ---===//

/// Mends `entry` until it is defined on `input`, on which it has `fault`. Each
/// edit uses up one of `edits`.
static LogicalResult mend(func::FuncOp entry, const Input &input, Fault fault,
                          int &edits, Random &random) {
  // While one op keeps failing, each try goes on to a harsher remedy. Ops
  // are told apart by their places in the text, since addresses get reused.
  LocationAttr previous;
  size_t next = 0;
  while (edits-- > 0) {
    Operation *op = fault.op;
    if (!op || fault.kind == Fault::Unsupported ||
        !op->getParentOfType<func::FuncOp>())
      return failure();
    if (isa<linalg::LinalgOp>(op->getParentOp()) &&
        opsIn(op->getParentOp()).empty())
      op = op->getParentOp();
    if (op->getLoc() != previous)
      next = 0;
    previous = op->getLoc();
    Patient patient{fault.kind, op, random};
    do {
      if (next == std::size(remedies))
        return failure();
    } while (failed(remedies[next++](patient)));

    removeDeadCode(entry);
    if (failed(verify(entry->getParentOp())))
      return failure();
    Run run = interpret(entry, input, {Limits::forFuzzing()});
    if (!run.fault)
      return success();
    fault = std::move(*run.fault);
  }
  return failure();
}

/// The program that `module`'s text stands for. One round of parsing can leave
/// affine expressions that the next would simplify further.
static OwningModule reparse(ModuleOp module) {
  constexpr int mostRounds = 4;
  std::string text = printModule(module);
  for (int round = 0; round < mostRounds; ++round) {
    absl::StatusOr<OwningModule> parsed =
        parseModule(text, *module.getContext());
    if (!parsed.ok())
      break;
    std::string again = printModule(**parsed);
    if (again == text)
      return std::move(*parsed);
    text = std::move(again);
  }
  return nullptr;
}

OwningModule repair(OwningModule module, uint64_t inputSeed, Random &random,
                    Provenance *provenance) {
  if (!module || failed(verify(*module)))
    return nullptr;
  const RunOptions options{Limits::forFuzzing()};
  int edits = 10;
  while ((module = reparse(*module))) {
    SmallVector<func::FuncOp> entries = findEntries(*module);
    if (entries.empty() || whyNoInputs(entries.front(), options.limits))
      break;
    std::vector<Trial> trials = drawTrials(entries.front(), inputSeed, options);
    auto faulty = llvm::find_if(trials, [](const Trial &trial) {
      return trial.reference.fault.has_value();
    });
    if (faulty == trials.end()) {
      if (provenance)
        provenance->trials = std::move(trials);
      return module;
    }
    if (failed(mend(entries.front(), faulty->input, *faulty->reference.fault,
                    edits, random)))
      break;
  }
  return nullptr;
}

} // namespace passfuzz
