//===- Speculation.cpp - Speculatability and memory effects ---------------===//
//
// An op that is speculatable may run wherever its operands are known. So the
// pure ones are first moved out of their loops and branches, and then none may
// be undefined. An op may also touch only the memory that it declares, and
// buffers that did not exist before it.
//
//===----------------------------------------------------------------------===//

#include "analyses/Analyses.h"
#include "analyses/Support.h"
#include "dialects/common/Features.h"
#include "passfuzz/Editing.h"
#include "passfuzz/OracleHints.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace passfuzz::analyses {

using MemoryEffects::EffectInstance;

namespace {

/// What an op declares of itself.
struct Declared {
  bool isSpeculatable = false;
  /// Nothing if its effects are unknown.
  std::optional<SmallVector<EffectInstance>> effects;
};

class SpeculationClaims : public Claims {
public:
  explicit SpeculationClaims(ModuleOp module);

  void start(RunView &) override { firstSeen.clear(); }
  void defined(Value value, RunView &run) override;
  void before(Operation *op, RunView &run) override;
  void after(Operation *op, RunView &run) override;
  void accessed(const MemoryAccess &access, RunView &run) override;
  void undefined(const Fault &fault, RunView &run) override;

private:
  bool existedBefore(const Buffer &buffer, size_t level) const;

  DenseMap<Operation *, Declared> declared;
  /// Counts the ops that have started.
  int64_t clock = 0;
  /// For each op in progress.
  SmallVector<int64_t> startTimes;
  /// By the id of each buffer that a memref of the program has led to.
  DenseMap<uint32_t, int64_t> firstSeen;
};

} // namespace

static bool usesValueFrom(Operation *op, Operation *parent) {
  return anyOp(op, [&](Operation *user) {
    return llvm::any_of(user->getOperands(), [&](Value operand) {
      Operation *owner = ownerOf(operand);
      return parent->isAncestor(owner) && !op->isAncestor(owner);
    });
  });
}

static void hoist(Operation *op) {
  if (op->hasTrait<OpTrait::IsTerminator>() || !isPure(op))
    return;
  for (Operation *parent; (parent = op->getParentOp()) &&
                          (isa<LoopLikeOpInterface>(parent) ||
                           edit::has(parent, OpModel::Choice)) &&
                          !edit::has(parent, OpModel::Isolated) &&
                          !parent->hasTrait<OpTrait::IsIsolatedFromAbove>() &&
                          !usesValueFrom(op, parent);)
    op->moveBefore(parent);
}

SpeculationClaims::SpeculationClaims(ModuleOp module) {
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) { ops.push_back(op); });
  llvm::for_each(ops, hoist);
  for (Operation *op : ops) {
    if (op->hasTrait<OpTrait::IsTerminator>())
      continue;
    Declared &claim = declared[op];
    claim.isSpeculatable = isSpeculatable(op);
    if (!hasUnknownEffects(op))
      claim.effects.emplace();
    if (auto interface = dyn_cast<MemoryEffectOpInterface>(op))
      interface.getEffects(*claim.effects);
  }
}

//===----------------------------------------------------------------------===//
// Speculation
//===----------------------------------------------------------------------===//

/// Writes a copy of `op` before it, in a loop that never runs. The loop gives
/// the copy's results, if there are `initial` values for them.
static scf::ForOp writeGuarded(Operation *op, ValueRange initial) {
  OpBuilder builder(op);
  Location loc = op->getLoc();
  Value never = arith::ConstantIndexOp::create(builder, loc, 0),
        step = arith::ConstantIndexOp::create(builder, loc, 1);
  return scf::ForOp::create(builder, loc, never, never, step, initial,
                            [&](OpBuilder &body, Location, Value, ValueRange) {
                              scf::YieldOp::create(
                                  body, loc,
                                  ValueRange(body.clone(*op)->getResults())
                                      .take_front(initial.size()));
                            });
}

/// Has a marked copy of `op` leave its loop, as its indentation tells.
static Demonstration showHoisting(Operation *op) {
  writeGuarded(op, {}).getBody()->front().setAttr(
      Demonstration::markName, UnitAttr::get(op->getContext()));
  size_t depth = 0;
  for (Operation *outer = op; (outer = outer->getParentOp());)
    ++depth;
  return {"loop-invariant-code-motion",
          formatv("^{0}[^ ].*[{{ ]{1}[},]", std::string(2 * depth, ' '),
                  Demonstration::markName)};
}

/// Puts `op` into a loop that never runs.
static void guard(Operation *op) {
  OpBuilder builder(op);
  SmallVector<Value> zeros;
  for (Type type : op->getResultTypes()) {
    auto shaped = dyn_cast<ShapedType>(type);
    if (!getElementTypeOrSelf(type).isSignlessIntOrIndexOrFloat() ||
        (shaped && (!shaped.hasStaticShape() || isa<BaseMemRefType>(type))))
      return;
    zeros.push_back(arith::ConstantOp::create(builder, op->getLoc(),
                                              builder.getZeroAttr(type)));
  }
  scf::ForOp loop = writeGuarded(op, zeros);
  op->replaceAllUsesWith(loop);
  op->erase();
  // No compiler keeps an op whose result is not used.
  auto function = dyn_cast<func::FuncOp>(loop->getParentOp());
  if (!loop->use_empty() || !function || !function.getBody().hasOneBlock())
    return;
  for (Value result : loop.getResults()) {
    cast<func::ReturnOp>(function.front().getTerminator())
        .getOperandsMutable()
        .append(result);
    (void)function.insertResult(function.getNumResults(), result.getType(), {});
  }
}

/// A tensor is a value. Most ops on one do not say what a wrong size or
/// subscript does, and may be meant to give poison. These say that it is
/// undefined behaviour.
static bool leavesBoundsOpen(Operation *op) {
  return llvm::any_of(
             llvm::concat<Type>(op->getOperandTypes(), op->getResultTypes()),
             llvm::IsaPred<TensorType>) &&
         !isa<tensor::DimOp, tensor::GatherOp, tensor::ScatterOp,
              vector::GatherOp, vector::ScatterOp>(op);
}

void SpeculationClaims::undefined(const Fault &fault, RunView &run) {
  bool mayBeBounds = leavesBoundsOpen(fault.op);
  if (mayBeBounds && !fault.op->hasTrait<OpTrait::Elementwise>() &&
      !fault.op->hasTrait<OpTrait::ResultsBroadcastableShape>())
    return;
  for (Operation *op : llvm::reverse(run.inProgress()))
    if (declared.lookup(op).isSpeculatable)
      return run.refute(
          {.op = op,
           .kind = "speculatability",
           .claim = describeOp(op) + " has no undefined behaviour",
           .truth = fault.op == op
                        ? fault.message
                        : formatv("in its {0}, {1}", fault.op->getName(),
                                  fault.message),
           .needsArithmeticFault = mayBeBounds,
           .show =
               [op](const IRMapping &copy) {
                 return showHoisting(copy.lookup(op));
               },
           .expose = [op](const IRMapping &copy) { guard(copy.lookup(op)); }});
}

void SpeculationClaims::before(Operation *op, RunView &run) {
  startTimes.resize(run.inProgress().size());
  if (!startTimes.empty())
    startTimes.back() = ++clock;
}

//===----------------------------------------------------------------------===//
// Effects
//===----------------------------------------------------------------------===//

void SpeculationClaims::defined(Value value, RunView &run) {
  if (!isa<BaseMemRefType>(value.getType()))
    return;
  if (const Datum *datum = run.find(value); datum && datum->isMemRef())
    firstSeen.try_emplace(datum->memRef().buffer->id, clock);
}

/// `level` is that of an op in progress. A lowering's own buffers, such as
/// those of tensors, are nothing that an op could declare.
bool SpeculationClaims::existedBefore(const Buffer &buffer,
                                      size_t level) const {
  auto seen = firstSeen.find(buffer.id);
  return (buffer.storage == Storage::Global &&
          isa<SymbolOpInterface>(buffer.origin)) ||
         (seen != firstSeen.end() && seen->second < startTimes[level]);
}

/// `effect` is as MLIR's test pass spells it, and `operand` is the one that
/// leads to the buffer, if any does.
static FalseClaim undeclared(Operation *op, StringRef effect,
                             OpOperand *operand) {
  std::string target = operand ? formatv("the buffer of operand {0}",
                                         operand->getOperandNumber())
                               : std::string("memory");
  FalseClaim found{
      op, formatv("undeclared {0}", effect),
      formatv("{0} does not {1} {2}", describeOp(op), effect, target),
      "it does"};
  found.show = [=](const IRMapping &copy) {
    copy.lookup(op)->setAttr(Demonstration::markName,
                             UnitAttr::get(op->getContext()));
    return Demonstration{
        "test-side-effects",
        formatv(":@LINE@:.*instance of '{0}'{1}", effect,
                operand ? formatv("( on op operand {0},| on resource)",
                                  operand->getOperandNumber())
                              .str()
                        : ""),
        /*isNegated=*/true};
  };
  return found;
}

void SpeculationClaims::accessed(const MemoryAccess &access, RunView &run) {
  auto leadsToBuffer = [&](Value value) {
    const Datum *datum = run.find(value);
    return datum && datum->isMemRef() &&
           datum->memRef().buffer.get() == &access.buffer;
  };
  auto covers = [&](const EffectInstance &effect) {
    bool isOfKind = access.kind == MemoryAccess::Read
                        ? isa<MemoryEffects::Read>(effect.getEffect())
                    : access.kind == MemoryAccess::Write
                        ? isa<MemoryEffects::Write>(effect.getEffect())
                        : isa<MemoryEffects::Free>(effect.getEffect());
    // An effect on anything but a known memref may be on any buffer.
    Value value = effect.getValue();
    return isOfKind && (!value || !isa<BaseMemRefType>(value.getType()) ||
                        !run.find(value) || leadsToBuffer(value));
  };
  // No pass can tell whether a constant has been read.
  if (access.buffer.storage == Storage::Constant)
    return;

  ArrayRef<Operation *> ops = run.inProgress();
  for (size_t level = ops.size(); level-- > 0;) {
    Operation *op = ops[level];
    auto claim = declared.find(op);
    if (claim == declared.end() || !claim->second.effects ||
        !existedBefore(access.buffer, level) ||
        llvm::any_of(*claim->second.effects, covers))
      continue;
    // Its regions speak for themselves, also where they were not watched.
    if (op->hasTrait<OpTrait::HasRecursiveMemoryEffects>() &&
        (op != ops.back() || anyOp(op, [&](Operation *inner) {
           return inner != op && !isMemoryEffectFree(inner);
         })))
      continue;
    MutableArrayRef<OpOperand> operands = op->getOpOperands();
    OpOperand *operand = llvm::find_if(
        operands, [&](OpOperand &use) { return leadsToBuffer(use.get()); });
    constexpr StringLiteral names[] = {"read", "write", "free"};
    return run.refute(undeclared(
        op, names[access.kind], operand == operands.end() ? nullptr : operand));
  }
}

void SpeculationClaims::after(Operation *op, RunView &run) {
  auto found = declared.find(op);
  if (found == declared.end() || run.inProgress().empty())
    return;
  const Declared &claim = found->second;
  if (claim.isSpeculatable) {
    // Most ops that can trap do so on a last operand of zero.
    if (std::optional<int64_t> last =
            op->getNumOperands() > 0 ? run.integer(op->getOperands().back())
                                     : std::nullopt)
      run.hold(&claim.isSpeculatable, 0, distance(*last, 0));
    else
      run.hold(&claim.isSpeculatable);
  }
  if (!claim.effects)
    return;
  run.hold(&claim.effects);

  // The buffer of a tensor is not allocated, but found.
  if (op->getNumRegions() > 0 ||
      llvm::any_of(op->getOperandTypes(), llvm::IsaPred<TensorType>) ||
      llvm::any_of(*claim.effects, [](const EffectInstance &effect) {
        return isa<MemoryEffects::Allocate>(effect.getEffect());
      }))
    return;
  for (Value result : op->getResults()) {
    const Datum *datum =
        isa<BaseMemRefType>(result.getType()) ? run.find(result) : nullptr;
    if (!datum || !datum->isMemRef())
      continue;
    const Buffer &buffer = *datum->memRef().buffer;
    bool mayBeHidden = llvm::any_of(op->getOperands(), [&](Value operand) {
      const Datum *known = run.find(operand);
      return !known || known->isObject();
    });
    if ((buffer.storage == Storage::Heap || buffer.storage == Storage::Stack) &&
        !mayBeHidden && !existedBefore(buffer, run.inProgress().size() - 1))
      return run.refute(undeclared(op, "allocate", nullptr));
  }
}

void addSpeculation(Registry &registry) {
  namespace feature = dialects::feature;
  addAnalysis(
      registry,
      {.name = "speculation",
       .ask = [](ModuleOp module,
                 function_ref<void()>) -> std::unique_ptr<Claims> {
         return std::make_unique<SpeculationClaims>(module);
       },
       .sees = Analysis::Accesses,
       .workloads = {{"affine", {feature::straightIntegers}, Stage::Source, 2},
                     {"affine",
                      {feature::map, feature::exprSymbolicDivisor},
                      Stage::Source,
                      2},
                     {"affine", {feature::scf, feature::memory}},
                     {"affine", {}},
                     {"linalg", {}, Stage::Source, 2},
                     {"linalg",
                      {},
                      Stage::Source,
                      0.5,
                      "convert-elementwise-to-linalg,one-shot-bufferize{"
                      "bufferize-function-boundaries}"},
                     {"vector", {}, Stage::Source, 2},
                     {"tosa", {}},
                     {"llvm", {}, Stage::LLVM}},
       .believers = {"loop-invariant-code-motion", "cse", "canonicalize",
                     "affine-loop-invariant-code-motion", "control-flow-sink"},
       .enrich =
           [](ModuleOp module, Random &random) {
             constrainOperands(module, random, /*clamps=*/false,
                               llvm::IsaPred<ConditionallySpeculatable>);
           }});
}

} // namespace passfuzz::analyses
