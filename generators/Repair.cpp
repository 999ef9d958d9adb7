//===- Repair.cpp - Making a program defined ------------------------------===//

#include "generators/Repair.h"

#include "generators/Editing.h"
#include "passfuzz/semantics/IllFormed.h"
#include "passfuzz/semantics/Inputs.h"
#include "passfuzz/support/Context.h"
#include "passfuzz/support/Verify.h"
#include "semantics/Entries.h"

#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

namespace passfuzz {
using namespace edit;

//===----------------------------------------------------------------------===//
// Remedies. Each fails, changing nothing, where it does not apply.
//===----------------------------------------------------------------------===//

static LogicalResult askModel(Operation *op, Fault::Kind kind, Random &random) {
  auto *hook = hookOf(op, &OpModel::repair);
  return hook ? (*hook)(op, kind, random) : failure();
}

/// A race ends with the innermost loop that gives way; all loops get shorter.
static LogicalResult askLoops(Operation *op, Fault::Kind kind, Random &random) {
  if (kind != Fault::Race && kind != Fault::Limit)
    return failure();
  bool changed = false;
  while (op && !(changed && kind == Fault::Race)) {
    Operation *loop = std::exchange(op, op->getParentOp());
    if (isa<LoopLikeOpInterface>(loop) || has(loop, OpModel::CountedLoop))
      changed |= succeeded(askModel(loop, kind, random));
  }
  return success(changed);
}

static LogicalResult dropPromises(Operation *op, Fault::Kind, Random &) {
  bool changed = false;
  for (const Choices &choices : choicesOf(op)) {
    if (choices.isPromise && choices.positionIn(op) != 0) {
      op->setAttr(choices.name, choices.values.front());
      changed = true;
    }
  }
  return success(changed);
}

static LogicalResult fitAccess(Operation *op, Fault::Kind kind,
                               Random &random) {
  std::optional<Access> access = Access::of(op);
  if (!access || kind == Fault::Lifetime || kind == Fault::Race)
    return failure();
  return fitSubscripts(*access, random);
}

/// Moves a view or a vector lane to the start of its source.
static LogicalResult fitPositions(Operation *op, Fault::Kind kind,
                                  Random &random) {
  if (kind != Fault::OutOfBounds)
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
    changed |= succeeded(pin(use, position, position, random));
  }
  return success(changed);
}

/// Leaks, which is defined, instead of freeing too early.
static LogicalResult keepAlive(Operation *op, Fault::Kind kind,
                               Random &random) {
  if (kind != Fault::Lifetime)
    return failure();
  bool changed = false;
  for (Operation *other : opsIn(op->getParentOfType<ModuleOp>())) {
    if (isDeallocation(other)) {
      other->erase();
      changed = true;
    }
  }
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

static LogicalResult tameConstants(Operation *op, Fault::Kind kind,
                                   Random &random) {
  bool changed = false;
  for (OpOperand *use : dataOperands(op))
    if (isConstant(use->get().getDefiningOp()))
      changed |= succeeded(pin(*use, 1, 3, random));
  return success(changed);
}

/// Cuts one computed operand off. An argument is the better stand-in, since it
/// cannot be folded and its draws adapt to the op.
static LogicalResult tameOperand(Operation *op, Fault::Kind kind,
                                 Random &random) {
  SmallVector<OpOperand *> uses = dataOperands(op);
  llvm::erase_if(uses, [](OpOperand *use) {
    return isConstant(use->get().getDefiningOp());
  });
  if (uses.empty())
    return failure();
  OpOperand &use = *random.pick(uses);
  if (isa<OpResult>(use.get()) && !use.get().getType().isIndex()) {
    for (Value value : valuesBefore(op)) {
      if (isa<BlockArgument>(value) && value.getType() == use.get().getType()) {
        use.set(value);
        return success();
      }
    }
  }
  return pin(use, 1, 3, random);
}

static LogicalResult replaceByConstants(Operation *op, Fault::Kind kind,
                                        Random &random) {
  if (isTerminator(op) || isa<SymbolOpInterface>(op))
    return failure();
  OpBuilder builder(op);
  SmallVector<Value> constants;
  for (Value result : op->getResults()) {
    constants.push_back(makeLike(
        builder, result, [&](int64_t) { return random.between(1, 7); }));
    if (!constants.back())
      return failure();
  }
  op->replaceAllUsesWith(constants);
  op->erase();
  return success();
}

/// From the gentlest to the last resort.
constexpr LogicalResult (*remedies[])(Operation *, Fault::Kind, Random &) = {
    askLoops,     keepAlive,     dropPromises, askModel,          fitAccess,
    fitPositions, tameConstants, tameOperand,  replaceByConstants};

//===--- The loop ---===//

/// Mends `entry` until the interpreter sees no fault on `input`, on which it
/// has `fault`. Each edit uses up one of `edits`.
static LogicalResult mend(EntryPoint entry, const Input &input, Fault fault,
                          int &edits, Random &random) {
  // While one op keeps failing, each try goes on to a harsher remedy. Ops
  // are told apart by their places in the text, since addresses get reused.
  LocationAttr previous;
  size_t next = 0;
  while (edits-- > 0) {
    Operation *op = fault.op;
    if (!op || !op->getParentOfType<FunctionOpInterface>())
      return failure();
    if (hasImpliedBody(op->getParentOp()))
      op = op->getParentOp();
    if (op->getLoc() != previous)
      next = 0;
    previous = op->getLoc();
    do {
      if (next == std::size(remedies))
        return failure();
    } while (failed(remedies[next++](op, fault.kind, random)));

    removeDeadCode(cast<ModuleOp>(entry->getParentOp()), entry);
    if (!isValidDraft(entry->getParentOp()))
      return failure();
    // A loop that a remedy has left endless need not run for as long again.
    RunOptions options{Limits::forFuzzing()};
    if (fault.kind == Fault::Limit)
      options.limits.steps /= 4;
    Run run = interpret(entry, input, options);
    if (!run.fault || run.fault->kind == Fault::Unsupported)
      return success();
    fault = std::move(*run.fault);
  }
  return failure();
}

/// The program that `module`'s text stands for, and in `text` that text. One
/// round of parsing can leave affine expressions that the next would simplify
/// further.
static OwningModule reparse(ModuleOp module, std::string &text) {
  constexpr int mostRounds = 4;
  text = printModule(module);
  for (int round = 0; round < mostRounds; ++round) {
    absl::StatusOr<OwningModule> parsed =
        parseModule(text, *module.getContext());
    if (!parsed.ok())
      break;
    if (!StringRef(text).contains("affine"))
      return std::move(*parsed);
    std::string again = printModule(**parsed);
    if (again == text)
      return std::move(*parsed);
    text = std::move(again);
  }
  return nullptr;
}

OwningModule repair(OwningModule module, uint64_t inputSeed, Random &random,
                    Provenance *provenance) {
  if (!module || !isValidDraft(*module))
    return nullptr;
  if (provenance)
    provenance->trials.clear();
  const RunOptions options{Limits::forFuzzing()};
  int edits = 10;
  for (std::string text; (module = reparse(*module, text));) {
    SmallVector<EntryPoint> entries = findEntries(*module);
    if (entries.empty() || whyNoInputs(entries.front(), options.limits))
      return findIllFormed(*module) ? nullptr : std::move(module);
    std::vector<Trial> trials = drawTrials(entries.front(), inputSeed, options);
    auto faulty = llvm::find_if(trials, [](const Trial &trial) {
      return trial.reference.fault.has_value();
    });
    if (faulty == trials.end()) {
      if (provenance) {
        provenance->trials = std::move(trials);
        provenance->text = std::move(text);
      }
      return module;
    }
    if (faulty->reference.fault->kind == Fault::Unsupported)
      return module;
    if (failed(mend(entries.front(), faulty->input, *faulty->reference.fault,
                    edits, random)))
      break;
  }
  return nullptr;
}

} // namespace passfuzz
