//===- Meanings.cpp - Tasks, coroutines and their runtime -----------------===//

#include "dialects/common/Meanings.h"
#include "dialects/async/Families.h"
#include "dialects/common/Objects.h"
#include "dialects/common/Tasks.h"

#include "mlir/Dialect/Async/IR/Async.h"

namespace passfuzz::dialects::async {

using namespace common;
using namespace mlir::async;

namespace {

/// A token, a value or a group.
struct Future {
  /// What waiting for it puts in the past.
  Clock clock;
  /// The tokens that a group still lacks; of the others, 1 until it is ready.
  int64_t pending = 1;
  bool isError = false;
  std::optional<Datum> content;
  /// The content may be read only once these are in the past.
  Clock stores;
  /// A group's tokens, and the groups that wait for a token.
  int64_t members = 0;
  SmallVector<Datum, 0> groups;

  /// A program that counts no references never drops the last.
  int64_t references = 1;
  /// The last reference may be dropped only once all uses are in the past.
  Clock uses, drops;
};

struct Coroutine {
  /// The task that goes on when it ends, once it has left that task.
  std::optional<size_t> caller;
  /// What it is to resume after.
  std::optional<Clock> resumption;
};

} // namespace

//===----------------------------------------------------------------------===//
// Futures
//===----------------------------------------------------------------------===//

static Tasks &tasksOf(Interpreter &in) { return in.state<Tasks>(); }

/// Null after a fault.
static Future *use(Interpreter &in, Operation *op, Value value) {
  Future *future = objectOf<Future>(in, op, value);
  if (!future)
    return nullptr;
  if (future->references <= 0) {
    (void)in.fail(Fault::Lifetime, op,
                  formatv("it uses a {0} whose last reference was dropped",
                          value.getType()));
    return nullptr;
  }
  tasksOf(in).stamp(future->uses);
  return future;
}

static LogicalResult drop(Interpreter &in, Operation *op, Future &future,
                          int64_t count) {
  future.references -= count;
  future.drops.join(tasksOf(in).release());
  if (future.references < 0)
    return in.fail(Fault::Lifetime, op,
                   "it drops more references than are held");
  if (future.references == 0 && !future.uses.precedes(future.drops))
    return in.fail(Fault::Lifetime, op,
                   "it drops the last reference while a task may still use it");
  return success();
}

static void handIn(const Future &token, Future &group) {
  group.clock.join(token.clock);
  group.isError |= token.isError;
  --group.pending;
}

static Datum makeReady(Interpreter &in, std::optional<Datum> content) {
  Clock now = tasksOf(in).release();
  return Datum::of(Future{.clock = now,
                          .pending = 0,
                          .content = std::move(content),
                          .stores = now});
}

/// Every task has run by now, so what the entry function waits for in vain
/// will never come.
static Future *awaited(Interpreter &in, Operation *op, Value value,
                       bool blocks) {
  Future *future = use(in, op, value);
  if (!future || future->pending == 0)
    return future;
  (void)(blocks && tasksOf(in).isInMain()
             ? in.undefined(op, "it waits for what never becomes ready")
             : in.unsupported(op, "a task waits for what comes after it"));
  return nullptr;
}

static FailureOr<Datum> load(Interpreter &in, Operation *op,
                             const Future &future) {
  if (!future.content)
    return in.fail(Fault::Unwritten, op, "no value was stored");
  if (!future.stores.precedes(tasksOf(in).release()))
    return in.fail(Fault::Race, op,
                   "it does not wait for the task that stores the value");
  return *future.content;
}

/// Waits for `value`, and appends what it holds to `contents`.
static LogicalResult unwrap(Interpreter &in, Operation *op, Value value,
                            Data &contents) {
  Future *future = awaited(in, op, value, /*blocks=*/true);
  if (!future)
    return failure();
  if (future->isError)
    return in.unsupported(op, "what it waits for is in the error state");
  tasksOf(in).acquire(future->clock);
  if (!isa<ValueType>(value.getType()))
    return success();
  FailureOr<Datum> content = load(in, op, *future);
  if (succeeded(content))
    contents.push_back(*content);
  return content;
}

static LogicalResult await(Interpreter &in, Operation *op) {
  Data contents;
  if (failed(unwrap(in, op, op->getOperand(0), contents)))
    return failure();
  return in.set(op->getResults(), contents);
}

static LogicalResult createGroup(Interpreter &in, Operation *op) {
  FailureOr<int64_t> size = in.concrete(op, in.scalar(op->getOperand(0)));
  if (failed(size))
    return failure();
  if (*size < 0)
    return in.undefined(op, "size " + Twine(*size) + " is negative");
  return in.set(Value(op->getResult(0)), Datum::of(Future{.pending = *size}));
}

static LogicalResult addToGroup(Interpreter &in, Operation *op) {
  Future *token, *group;
  if (!(token = use(in, op, op->getOperand(0))) ||
      !(group = use(in, op, op->getOperand(1))))
    return failure();
  if (group->pending == 0)
    return in.undefined(op, "the group is full");
  // Waiting for the group also waits until its last member has been added.
  group->clock.join(tasksOf(in).release());
  if (token->pending == 0)
    handIn(*token, *group);
  else
    token->groups.push_back(in.get(op->getOperand(1)));
  Scalar rank = Scalar::integer(group->members++);
  return in.set(Value(op->getResult(0)),
                tasksOf(in).isInMain() ? rank : rank.opened());
}

//===----------------------------------------------------------------------===//
// Tasks
//===----------------------------------------------------------------------===//

/// Runs `body` as a task. The results of `op` are its token and its values.
static LogicalResult runTask(Interpreter &in, Operation *op,
                             function_ref<FailureOr<Data>()> body) {
  FailureOr<size_t> creator = tasksOf(in).fork(in, op);
  FailureOr<Data> values;
  if (failed(creator) || failed(values = body()))
    return failure();
  const Datum *next = values->begin();
  for (Value result : op->getResults())
    (void)in.set(result, makeReady(in, isa<ValueType>(result.getType())
                                           ? std::optional(*next++)
                                           : std::nullopt));
  tasksOf(in).switchTo(*creator);
  return success();
}

static LogicalResult execute(Interpreter &in, ExecuteOp op) {
  if (llvm::any_of(op.getBodyOperands().getTypes(), llvm::IsaPred<TokenType>))
    return in.unsupported(op, "a token stands among its values");
  return runTask(in, op, [&]() -> FailureOr<Data> {
    Data arguments;
    for (Value operand : op->getOperands())
      if (failed(unwrap(in, op, operand, arguments)))
        return failure();
    Memory::StackFrame frame(in.memory());
    return in.run(op.getBodyRegion(), arguments);
  });
}

static LogicalResult call(Interpreter &in, CallOp op) {
  auto callee = dyn_cast_or_null<FuncOp>(in.lookUp(op, op.getCalleeAttr()));
  if (!callee || callee.isExternal())
    return in.unsupported(op, "@" + op.getCallee() + " has no body");
  return runTask(in, op,
                 [&] { return in.call(callee, in.get(op.getOperands())); });
}

//===----------------------------------------------------------------------===//
// The runtime
//===----------------------------------------------------------------------===//

/// Whoever is to make it ready holds a reference too.
static LogicalResult create(Interpreter &in, RuntimeCreateOp op) {
  return in.set(Value(op.getResult()), Datum::of(Future{.references = 2}));
}

static LogicalResult complete(Interpreter &in, Operation *op, Future &future) {
  if (future.pending == 0)
    return in.undefined(op, "its operand is ready already");
  future.pending = 0;
  future.isError = isa<RuntimeSetErrorOp>(op);
  future.clock = tasksOf(in).release();
  for (const Datum &group : std::exchange(future.groups, {}))
    handIn(future, *group.object<Future>());
  return drop(in, op, future, 1);
}

/// Defines an op that uses the future that is its last operand.
template <typename OpT, typename Fn>
static void defineOnFuture(Registry &registry, Fn meaning) {
  registry.define<OpT>([meaning](Interpreter &in, OpT op) {
    Future *future = use(in, op, op->getOperands().back());
    return future ? meaning(in, op, *future) : failure();
  });
}

static void addRuntime(Registry &registry) {
  registry.define<RuntimeCreateOp>(create);
  registry.define<RuntimeCreateGroupOp>(createGroup);
  registry.define<RuntimeAddToGroupOp>(addToGroup);
  registry.define<RuntimeAwaitOp>([](Interpreter &in, RuntimeAwaitOp op) {
    Future *future = awaited(in, op, op.getOperand(), /*blocks=*/true);
    if (future)
      tasksOf(in).acquire(future->clock);
    return success(future != nullptr);
  });
  registry.define<RuntimeNumWorkerThreadsOp>([](Interpreter &in, auto op) {
    return in.set(Value(op.getResult()), Scalar::integer(workerThreads));
  });
  defineOnFuture<RuntimeSetAvailableOp>(registry, complete);
  defineOnFuture<RuntimeSetErrorOp>(registry, complete);
  defineOnFuture<RuntimeIsErrorOp>(
      registry, [](Interpreter &in, auto op, Future &future) {
        // Without a wait, it may be asked before or after the error is set.
        Scalar isError = Scalar::boolean(future.isError);
        bool isSettled =
            !future.isError || future.clock.precedes(tasksOf(in).release());
        return in.set(Value(op.getResult()),
                      isSettled ? isError : isError.opened());
      });
  defineOnFuture<RuntimeStoreOp>(registry,
                                 [](Interpreter &in, auto op, Future &future) {
                                   future.content = in.get(op.getValue());
                                   tasksOf(in).stamp(future.stores);
                                   return success();
                                 });
  defineOnFuture<RuntimeLoadOp>(
      registry, [](Interpreter &in, auto op, Future &future) {
        return setResult(in, op, load(in, op, future));
      });
  defineOnFuture<RuntimeAddRefOp>(registry,
                                  [](Interpreter &, auto op, Future &future) {
                                    future.references += op.getCount();
                                    return success();
                                  });
  defineOnFuture<RuntimeDropRefOp>(
      registry, [](Interpreter &in, auto op, Future &future) {
        return drop(in, op, future, op.getCount());
      });
}

//===----------------------------------------------------------------------===//
// Coroutines. Each resumes at once, as a task, and returns when it has ended.
//===----------------------------------------------------------------------===//

static LogicalResult resume(Interpreter &in, Operation *op) {
  auto *coroutine = objectOf<Coroutine>(in, op, op->getOperands().back());
  if (!coroutine)
    return failure();
  coroutine->resumption.emplace();
  if (isa<RuntimeResumeOp>(op))
    return success();
  Future *future = awaited(in, op, op->getOperand(0), /*blocks=*/false);
  if (future)
    coroutine->resumption = future->clock;
  return success(future != nullptr);
}

static LogicalResult suspend(Interpreter &in, CoroSuspendOp op) {
  auto *coroutine = objectOf<Coroutine>(in, op, op.getState());
  if (!coroutine)
    return failure();
  if (!coroutine->resumption)
    return in.unsupported(op, "the coroutine has not arranged to be resumed");
  if (!coroutine->caller) {
    FailureOr<size_t> caller = tasksOf(in).fork(in, op);
    if (failed(caller))
      return failure();
    coroutine->caller = *caller;
  }
  tasksOf(in).acquire(*std::exchange(coroutine->resumption, std::nullopt));
  return in.branch(op.getResumeDest(), {});
}

/// LLVM splits only a function that is marked as a coroutine, and has all the
/// parts of one.
static LogicalResult identify(Interpreter &in, CoroIdOp op) {
  Operation *function = op->getParentOp();
  auto marks = function->getAttrOfType<ArrayAttr>("passthrough");
  if (!marks ||
      !llvm::is_contained(
          marks, StringAttr::get(op.getContext(), "presplitcoroutine")) ||
      op->getParentRegion()->getOps<CoroEndOp>().empty() ||
      op->getParentRegion()->getOps<CoroFreeOp>().empty())
    return in.undefined(op, "its function is no whole coroutine");
  return in.set(Value(op.getId()), Datum::of(Coroutine()));
}

static void addCoroutines(Registry &registry) {
  registry.define<CoroIdOp>(identify);
  registry.define<CoroBeginOp>(forwardOperands);
  registry.define<CoroSaveOp>(forwardOperands);
  registry.define<CoroFreeOp>(
      [](Interpreter &, CoroFreeOp) { return success(); });
  registry.define<CoroSuspendOp>(suspend);
  registry.define<RuntimeResumeOp>(resume);
  registry.define<RuntimeAwaitAndResumeOp>(resume);
  registry.define<CoroEndOp>([](Interpreter &in, CoroEndOp op) {
    auto *coroutine = objectOf<Coroutine>(in, op, op.getHandle());
    if (coroutine && coroutine->caller)
      tasksOf(in).switchTo(*coroutine->caller);
    return success(coroutine != nullptr);
  });
}

void addMeanings(Registry &registry) {
  addObjectTypes<TokenType, ValueType, GroupType, CoroIdType, CoroHandleType,
                 CoroStateType>(registry, "async");
  registry.defineYields<YieldOp, ReturnOp>();
  registry.define<ExecuteOp>(execute).is(OpModel::HoldsStatements);
  registry.define<CallOp>(call);
  registry.define<AwaitOp>(await);
  registry.define<AwaitAllOp>(await);
  registry.define<CreateGroupOp>(createGroup);
  registry.define<AddToGroupOp>(addToGroup);
  addRuntime(registry);
  addCoroutines(registry);
}

} // namespace passfuzz::dialects::async
