//===- WatchedRun.cpp - One run, as the claims see it ---------------------===//

#include "oracle/claims/WatchedRun.h"

#include "passfuzz/semantics/Interpreter.h"
#include "passfuzz/semantics/Opaque.h"

namespace passfuzz {

namespace {

class Watcher final : public RunView {
public:
  Watcher(Claims &claims, const ProbedProgram *probed)
      : claims(claims), probed(probed) {}

  const Datum *find(Value value) const override;
  ArrayRef<Operation *> inProgress() const override { return stack; }
  void hold(const void *claim) override { result.held.insert(claim); }
  void hold(const void *claim, unsigned edge, uint64_t slack) override;
  void refute(FalseClaim claim) override {
    if (!result.refuted)
      result.refuted = std::move(claim);
  }

  /// These take ops of the program that the claims are about.
  void enter(Operation *op);
  void leave(Operation *op);
  /// These take ops of the program that runs.
  void readProbe(Operation *op);
  void access(Operation *op, const MemoryAccess &access);
  void end();

  Interpreter *interpreter = nullptr;
  WatchedRun result;

private:
  void define(ValueRange values);
  void loseTrack();

  Claims &claims;
  const ProbedProgram *probed;
  SmallVector<Operation *> stack;
  /// The ops no longer start and end in the order of one thread.
  bool isLost = false;
  /// An op that has claims was given a made-up meaning.
  bool isMadeUp = false;
  DenseMap<Value, Datum> probedValues;
};

} // namespace

const Datum *Watcher::find(Value value) const {
  if (!probed)
    return interpreter ? interpreter->find(value) : nullptr;
  auto found = probedValues.find(value);
  return found == probedValues.end() ? nullptr : &found->second;
}

void Watcher::hold(const void *claim, unsigned edge, uint64_t slack) {
  auto [entry, isNew] = result.slack.insert({{claim, edge}, slack});
  entry->second = std::min(entry->second, slack);
  if (isNew)
    hold(claim);
}

void Watcher::define(ValueRange values) {
  for (Value value : values)
    if (!result.refuted)
      claims.defined(value, *this);
}

void Watcher::loseTrack() {
  isLost = true;
  stack.clear();
}

void Watcher::enter(Operation *op) {
  if (!stack.empty() && !isa<CallOpInterface>(stack.back()) &&
      !stack.back()->isProperAncestor(op))
    loseTrack();
  isMadeUp |= op->isRegistered() && !isa<CallOpInterface>(op) && isOpaque(op);
  if (!op->getPrevNode())
    define(op->getBlock()->getArguments());
  if (!isLost)
    stack.push_back(op);
  if (!result.refuted)
    claims.before(op, *this);
}

void Watcher::leave(Operation *op) {
  if (stack.empty() || stack.back() != op)
    loseTrack();
  define(op->getResults());
  if (!result.refuted)
    claims.after(op, *this);
  if (!isLost)
    stack.pop_back();
}

void Watcher::readProbe(Operation *op) {
  const Probe *probe = probed->find(op);
  if (!probe)
    return;
  if (probe->kind == Probe::Before) {
    // The values of a second call would take the place of the first's.
    Operation *function = probe->op->getParentOp();
    if (isa<FunctionOpInterface>(function) &&
        llvm::any_of(stack, [&](Operation *outer) {
          return outer->getParentOp() == function;
        }))
      loseTrack();
    enter(probe->op);
  } else if (probe->kind == Probe::After) {
    leave(probe->op);
  } else if (op->getNumOperands() == 1 &&
             standsFor(op->getOperand(0).getType(), probe->value.getType())) {
    probedValues[probe->value] = interpreter->get(op->getOperand(0));
  }
}

void Watcher::access(Operation *op, const MemoryAccess &access) {
  if (!stack.empty() && !result.refuted &&
      (probed || stack.back()->isAncestor(op)))
    claims.accessed(access, *this);
}

void Watcher::end() {
  const std::optional<Fault> &fault = result.run.fault;
  bool isTrue = !isMadeUp && !(probed && isLost);
  result.counts = isTrue && !fault;
  if (result.counts)
    return;
  result.refuted.reset();
  // The interpreter has left the function by now.
  interpreter = nullptr;
  if (isTrue && isImmediate(*fault) && !stack.empty() &&
      (probed || stack.back()->isAncestor(fault->op)))
    claims.undefined(*fault, *this);
}

bool isImmediate(const Fault &fault) {
  return fault.kind == Fault::Undefined || fault.kind == Fault::OutOfBounds ||
         fault.kind == Fault::Lifetime;
}

WatchedRun watchRun(Claims &claims, Analysis::Sight sight, EntryPoint entry,
                    const ProbedProgram *probed, const Input &input,
                    RunOptions options) {
  Watcher watcher(claims, probed);
  auto before = [&](Interpreter &, Operation *op) {
    probed ? watcher.readProbe(op) : watcher.enter(op);
  };
  auto after = [&, next = options.afterOp](Interpreter &in, Operation *op) {
    if (!probed)
      watcher.leave(op);
    return next ? next(in, op) : success();
  };
  options.beforeOp = before;
  options.afterOp = after;
  options.keepsPoison = true;
  Interpreter interpreter(entry->getParentOfType<ModuleOp>(), options);
  if (sight == Analysis::Accesses)
    interpreter.memory().raceDetectors.emplace_back(
        [&](Operation *op, const Buffer &buffer, int64_t cell,
            Memory::Use use) {
          watcher.access(op, {cell < 0     ? MemoryAccess::Free
                              : use.writes ? MemoryAccess::Write
                                           : MemoryAccess::Read,
                              buffer, cell});
          return success();
        });
  claims.start(watcher);
  watcher.interpreter = &interpreter;
  watcher.result.run = std::move(interpreter).start(entry, input);
  watcher.end();
  return std::move(watcher.result);
}

WatchedRun watchNothing(Claims &claims) {
  Watcher watcher(claims, nullptr);
  claims.start(watcher);
  watcher.result.counts = true;
  return std::move(watcher.result);
}

} // namespace passfuzz
