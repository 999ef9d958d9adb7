//===- Meanings.cpp - Teams, shared work and reductions -------------------===//

#include "dialects/common/Unordered.h"
#include "dialects/llvm/Pointers.h"
#include "dialects/omp/Families.h"
#include "passfuzz/OpModel.h"
#include "passfuzz/semantics/Thread.h"

#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "llvm/Support/SaveAndRestore.h"

#include <map>

namespace passfuzz::dialects::omp {

using namespace common;
using namespace mlir::omp;

namespace {

/// The threads of one parallel region.
struct Team {
  /// Empty if each piece of shared work has a thread of its own.
  std::vector<std::unique_ptr<Thread>> threads;
  /// Null if there is but one thread.
  Memory::ParallelLoop *races = nullptr;
  int64_t current = 0;
  /// By thread: the op at whose barrier it waits.
  SmallVector<Operation *> barriers;
  /// By op: the private copies of its reductions, as the threads hand them in.
  std::map<Operation *, SmallVector<Data>> partials;

  /// Whether the running thread does the piece of work with this number.
  bool takes(int64_t piece) {
    if (!threads.empty())
      return piece % int64_t(threads.size()) == current;
    if (races)
      races->switchTo(piece);
    return true;
  }
};

/// Outside any parallel region, the team is the one thread of the program.
struct Teams {
  Team initial, *innermost = &initial;
};

/// The reduction clause of an op.
struct Reductions {
  SmallVector<DeclareReductionOp> declarations;
  Data variables;

  /// Runs `body` on private copies, and appends their last values to
  /// `partials`.
  LogicalResult privatize(Interpreter &in, Operation *op,
                          SmallVectorImpl<Data> &partials,
                          function_ref<LogicalResult(ArrayRef<Datum>)> body);
  /// Folds `partials` into the variables.
  LogicalResult merge(Interpreter &in, Operation *op, ArrayRef<Data> partials);
};

} // namespace

static Team &teamOf(Interpreter &in) { return *in.state<Teams>().innermost; }

static FailureOr<Datum> load(Interpreter &in, Operation *op,
                             const Datum &address, Type type) {
  if (!address.isMemRef())
    return llvmir::load(in, op, address, type);
  const MemRef &view = address.memRef();
  FailureOr<Scalar> value = in.memory().load(op, view, Dims(view.rank()));
  return failed(value) ? FailureOr<Datum>() : Datum(*value);
}

static LogicalResult store(Interpreter &in, Operation *op, const Datum &address,
                           Type type, const Datum &value) {
  if (!address.isMemRef())
    return llvmir::store(in, op, address, type, value);
  if (!value.isScalar())
    return in.unsupported(op, "it stores no number");
  const MemRef &view = address.memRef();
  return in.memory().store(op, view, Dims(view.rank()), value.scalar());
}

//===----------------------------------------------------------------------===//
// Reductions
//===----------------------------------------------------------------------===//

template <typename OpT>
static FailureOr<Reductions> reductionsOf(Interpreter &in, OpT op) {
  // What a thread's iterations leave in a private variable is up to the
  // runtime.
  if ((!op.getPrivateVars().empty() && !std::is_same_v<OpT, ParallelOp>) ||
      op.getReductionMod() ||
      llvm::is_contained(op.getReductionByref().value_or(ArrayRef<bool>()),
                         true))
    return in.unsupported(op, "the interpreter lacks one of its clauses");
  Reductions all{.variables = in.get(op.getReductionVars())};
  for (auto [position, variable] : llvm::enumerate(all.variables)) {
    auto declaration = cast<DeclareReductionOp>(
        in.lookUp(op, cast<SymbolRefAttr>((*op.getReductionSyms())[position])));
    if (variable.isMemRef() || !declaration.getAllocRegion().empty() ||
        !declaration.getReductionRegion().hasOneBlock())
      return in.unsupported(op, "the interpreter lacks such a reduction");
    all.declarations.push_back(declaration);
  }
  return all;
}

LogicalResult
Reductions::privatize(Interpreter &in, Operation *op,
                      SmallVectorImpl<Data> &partials,
                      function_ref<LogicalResult(ArrayRef<Datum>)> body) {
  Memory::StackFrame frame(in.memory());
  Data copies, values;
  for (auto [declaration, variable] : llvm::zip(declarations, variables)) {
    Type type = declaration.getType();
    Region &initializer = declaration.getInitializerRegion();
    FailureOr<Datum> original = Datum();
    FailureOr<Data> neutral;
    FailureOr<Scalar> copy;
    if ((!initializer.getArgument(0).use_empty() &&
         failed(original = load(in, op, variable, type))) ||
        failed(neutral = in.run(initializer, *original)) ||
        failed(copy = llvmir::allocate(in, op, type)) ||
        failed(store(in, op, *copy, type, neutral->front())))
      return failure();
    copies.push_back(*copy);
  }
  if (failed(body(copies)))
    return failure();
  for (auto [declaration, copy] : llvm::zip(declarations, copies)) {
    FailureOr<Datum> value = load(in, op, copy, declaration.getType());
    if (failed(value))
      return failure();
    values.push_back(*value);
  }
  partials.push_back(std::move(values));
  return success();
}

/// The runtime may fold by the atomic form instead, so that must give `result`
/// too. Floats could differ by their order alone.
static LogicalResult checkAtomicForm(Interpreter &in, DeclareReductionOp op,
                                     const Datum &first, ArrayRef<Datum> terms,
                                     const Datum &result) {
  Region &form = op.getAtomicReductionRegion();
  Type type = op.getType();
  if (form.empty() || !type.isInteger())
    return success();
  Memory::StackFrame frame(in.memory());
  FailureOr<Scalar> total, term;
  if (failed(total = llvmir::allocate(in, op, type)) ||
      failed(term = llvmir::allocate(in, op, type)) ||
      failed(store(in, op, *total, type, first)))
    return failure();
  for (const Datum &value : terms)
    if (failed(store(in, op, *term, type, value)) ||
        failed(in.run(form, {*total, *term})))
      return failure();
  FailureOr<Datum> folded = load(in, op, *total, type);
  if (failed(folded) || result.scalar().isPoison() ||
      folded->scalar().overlaps(result.scalar()))
    return folded;
  return in.undefined(op,
                      "its atomic form and its combiner give different values");
}

LogicalResult Reductions::merge(Interpreter &in, Operation *op,
                                ArrayRef<Data> partials) {
  for (auto [position, declaration, variable] :
       llvm::enumerate(declarations, variables)) {
    FailureOr<Datum> first = load(in, op, variable, declaration.getType());
    if (failed(first))
      return failure();
    RegionReduction reduction(declaration.getReductionRegion(), *first);
    Data terms;
    for (const Data &partial : partials)
      if (failed(reduction.add(in, terms.emplace_back(partial[position]))))
        return failure();
    if (failed(checkAtomicForm(in, declaration, *first, terms,
                               reduction.result())))
      return failure();
    if (failed(
            store(in, op, variable, declaration.getType(), reduction.result())))
      return failure();
  }
  return success();
}

//===----------------------------------------------------------------------===//
// Teams
//===----------------------------------------------------------------------===//

static LogicalResult waitForTeam(Interpreter &in, Operation *op) {
  Team &team = teamOf(in);
  if (team.threads.empty()) {
    if (team.races)
      team.races->barrier();
    return success();
  }
  team.barriers[team.current] = op;
  return team.threads[team.current]->suspend();
}

/// Runs each thread up to its next barrier, until all have ended.
static LogicalResult runThreads(Interpreter &in, Team &team) {
  do {
    team.barriers.assign(team.threads.size(), nullptr);
    for (auto [number, thread] : llvm::enumerate(team.threads)) {
      team.races->switchTo(team.current = number);
      if (failed(thread->resume()))
        return failure();
    }
    if (!llvm::all_equal(team.barriers))
      return in.undefined(
          *llvm::find_if(team.barriers, [](Operation *op) { return op; }),
          "only some threads of the team reach its barrier");
    team.races->barrier();
  } while (team.barriers.front());
  return success();
}

/// Whether the team does nothing but share one loop. Any two iterations may
/// then run side by side, and no thread has memory that outlasts one.
static bool onlySharesLoop(ParallelOp op) {
  Region &body = op.getRegion();
  return body.getNumArguments() == 0 && body.hasOneBlock() &&
         llvm::count_if(body.getOps(), llvm::IsaPred<WsloopOp>) == 1 &&
         llvm::all_of(body.getOps(), [](Operation &inner) {
           return isa<WsloopOp, TerminatorOp>(inner) || isPure(&inner);
         });
}

/// Runs the region of `op` in one thread, on its own copies of the private
/// variables and on `copies` of those of the reductions.
static LogicalResult runPrivately(Interpreter &in, ParallelOp op,
                                  ArrayRef<Datum> copies) {
  SmallVector<PrivateClauseOp> clauses;
  Data arguments;
  for (auto [position, variable] : llvm::enumerate(op.getPrivateVars())) {
    auto clause = clauses.emplace_back(cast<PrivateClauseOp>(
        in.lookUp(op, cast<SymbolRefAttr>((*op.getPrivateSyms())[position]))));
    if (!llvmir::isPointer(variable.getType()))
      return in.unsupported(op, "a private variable is no pointer");
    FailureOr<Scalar> room = llvmir::allocate(in, op, clause.getType());
    if (failed(room))
      return failure();
    FailureOr<Data> own = Data{*room};
    for (Region *region : {&clause.getInitRegion(), &clause.getCopyRegion()})
      if (!region->empty() &&
          failed(own = in.run(*region, {in.get(variable), own->front()})))
        return failure();
    arguments.push_back(own->front());
  }
  llvm::append_range(arguments, copies);
  if (failed(in.run(op.getRegion(), arguments)))
    return failure();
  for (auto [clause, own] : llvm::zip(clauses, arguments))
    if (failed(in.run(clause.getDeallocRegion(), own)))
      return failure();
  return success();
}

static LogicalResult parallel(Interpreter &in, ParallelOp op) {
  FailureOr<Reductions> reductions = reductionsOf(in, op);
  FailureOr<int64_t> isParallel = 1, size = 3;
  if (failed(reductions) ||
      (op.getIfExpr() &&
       failed(isParallel = in.concrete(op, in.scalar(op.getIfExpr())))) ||
      (op.getNumThreads() &&
       failed(size = in.concrete(op, in.scalar(op.getNumThreads())))))
    return failure();
  if (*size < 1)
    return in.undefined(op, "it asks for " + Twine(*size) + " threads");
  // The runtime picks the size, and may give fewer threads than asked for.
  bool isSerial = !*isParallel || *size == 1;
  if (!isSerial && *size > 64)
    return in.fail(Fault::Limit, op, "it asks for more than 64 threads");

  SmallVector<Data> partials;
  auto body = [&] {
    return reductions->privatize(in, op, partials, [&](ArrayRef<Datum> copies) {
      return runPrivately(in, op, copies);
    });
  };
  {
    std::optional<Memory::ParallelLoop> races;
    Team team;
    llvm::SaveAndRestore inTeam(in.state<Teams>().innermost, &team);
    if (!isSerial) {
      team.races = &races.emplace(in.memory(), op, "threads");
      team.races->switchTo(0);
      while (!onlySharesLoop(op) && int64_t(team.threads.size()) < *size)
        team.threads.push_back(std::make_unique<Thread>(in, body));
    }
    LogicalResult result = team.threads.empty() ? body() : runThreads(in, team);
    team.threads.clear();
    if (failed(result))
      return failure();
  }
  return reductions->merge(in, op, partials);
}

//===----------------------------------------------------------------------===//
// Shared work
//===----------------------------------------------------------------------===//

using Piece =
    function_ref<LogicalResult(int64_t number, ArrayRef<Datum> copies)>;

/// Shares out `count` pieces. Each gets copies of the reductions' variables,
/// and so does one thread that has no work.
template <typename OpT>
static LogicalResult share(Interpreter &in, OpT op, int64_t count,
                           Piece piece) {
  FailureOr<Reductions> reductions = reductionsOf(in, op);
  if (failed(reductions))
    return failure();
  Team &team = teamOf(in);
  bool isLeader = team.threads.empty() || team.current == 0;
  bool reduces = !reductions->variables.empty();
  if (reduces && op.getNowait() && !team.threads.empty())
    return in.unsupported(op, "its reduction ends at a later barrier");
  SmallVector<Data> own, &partials = reduces ? team.partials[op] : own;
  for (int64_t number = 0; number < count; ++number)
    if (failed(in.charge(op, 1)) ||
        (team.takes(number) &&
         failed(reductions->privatize(
             in, op, partials,
             [&](ArrayRef<Datum> copies) { return piece(number, copies); }))))
      return failure();
  if (reduces) {
    if (failed(waitForTeam(in, op)))
      return failure();
    if (isLeader &&
        (failed(reductions->privatize(
             in, op, partials, [](ArrayRef<Datum>) { return success(); })) ||
         failed(reductions->merge(in, op, std::exchange(partials, {})))))
      return failure();
  }
  return op.getNowait() ? success() : waitForTeam(in, op);
}

static LogicalResult workshareLoop(Interpreter &in, WsloopOp op) {
  Operation *inner = &op.getRegion().front().front();
  // Lanes change nothing where the iterations are independent anyway.
  if (isa<SimdOp>(inner) && inner->getNumOperands() == 0)
    inner = &inner->getRegion(0).front().front();
  auto nest = dyn_cast<LoopNestOp>(inner);
  if (!nest || op.getOrdered() || !op.getLinearVars().empty() ||
      nest.getTileSizes())
    return in.unsupported(op, "the interpreter lacks one of its clauses");
  FailureOr<Dims> lowers, uppers, steps;
  if (failed(lowers =
                 in.concrete(nest, ValueRange(nest.getLoopLowerBounds()))) ||
      failed(uppers =
                 in.concrete(nest, ValueRange(nest.getLoopUpperBounds()))) ||
      failed(steps = in.concrete(nest, ValueRange(nest.getLoopSteps()))))
    return failure();
  Dims counts;
  for (auto [lower, upper, step] : llvm::zip(*lowers, *uppers, *steps)) {
    if (step == 0)
      return in.undefined(nest, "a step is zero");
    Wide distance = step > 0 ? Wide(upper) - lower : Wide(lower) - upper,
         stride = step > 0 ? Wide(step) : -Wide(step);
    counts.push_back(std::clamp<Wide>(
        (distance + nest.getLoopInclusive() + stride - 1) / stride, 0,
        INT64_MAX));
  }
  return share(in, op, elementCount(counts),
               [&](int64_t number, ArrayRef<Datum> copies) {
                 Data counters(counts.size());
                 for (size_t d = counts.size(); d-- > 0; number /= counts[d])
                   counters[d] =
                       Scalar::integer(Wide((*lowers)[d]) +
                                       Wide(number % counts[d]) * (*steps)[d]);
                 (void)in.set(op.getRegion().getArguments(), copies);
                 return LogicalResult(in.run(nest.getRegion(), counters));
               });
}

static LogicalResult sections(Interpreter &in, SectionsOp op) {
  auto all = llvm::to_vector(op.getRegion().getOps<SectionOp>());
  return share(in, op, all.size(), [&](int64_t number, ArrayRef<Datum> copies) {
    return LogicalResult(in.run(all[number].getRegion(), copies));
  });
}

static LogicalResult single(Interpreter &in, SingleOp op) {
  if (op->getNumOperands() > 0)
    return in.unsupported(op, "the interpreter lacks one of its clauses");
  // Any thread may be the one, so it is not the master.
  Team &team = teamOf(in);
  if (team.takes(std::max<int64_t>(team.threads.size(), 1) - 1) &&
      failed(in.run(op.getRegion(), {})))
    return failure();
  return op.getNowait() ? success() : waitForTeam(in, op);
}

static LogicalResult masked(Interpreter &in, MaskedOp op) {
  // The runtime may give a team fewer threads than were asked for.
  if (op.getFilteredThreadId())
    return in.undecided(op, "the thread that it names may not exist");
  return teamOf(in).takes(0) ? runForResults(in, op, op.getRegion())
                             : success();
}

//===----------------------------------------------------------------------===//
// Atomics
//===----------------------------------------------------------------------===//

static LogicalResult atomicUpdate(Interpreter &in, AtomicUpdateOp op) {
  Value old = op.getRegion().getArgument(0);
  Memory::Atomic atomic(
      in.memory(),
      atomicKindOf(
          Recurrence(old, op.getRegion().front().getTerminator()->getOperand(0))
              .combiner));
  Datum address = in.get(op.getX());
  FailureOr<Datum> value = load(in, op, address, old.getType());
  FailureOr<Data> updated;
  if (failed(value) || failed(updated = in.run(op.getRegion(), *value)))
    return failure();
  return store(in, op, address, old.getType(), updated->front());
}

static LogicalResult atomicRead(Interpreter &in, AtomicReadOp op) {
  FailureOr<Datum> value;
  {
    Memory::Atomic atomic(in.memory(), Memory::Atomic::inOrder);
    value = load(in, op, in.get(op.getX()), op.getElementType());
  }
  return failed(value)
             ? failure()
             : store(in, op, in.get(op.getV()), op.getElementType(), *value);
}

void addMeanings(Registry &registry) {
  registry.model("omp").is(OpModel::Objects);
  registry.defineYields<TerminatorOp, YieldOp>();
  registry.define<ParallelOp>(parallel);
  registry.define<WsloopOp>(workshareLoop);
  registry.define<SectionsOp>(sections);
  registry.define<SingleOp>(single);
  registry.define<BarrierOp>(waitForTeam);
  registry.define<MasterOp>([](Interpreter &in, MasterOp op) {
    return teamOf(in).takes(0) ? runForResults(in, op, op.getRegion())
                               : success();
  });
  registry.define<MaskedOp>(masked);
  // Accesses are made in order, and a flush alone orders no two threads.
  registry.define<FlushOp>([](Interpreter &, FlushOp) { return success(); });
  registry.define<CriticalOp>([](Interpreter &in, CriticalOp op) {
    Memory::Atomic atomic(in.memory(), Memory::Atomic::inOrder);
    return runForResults(in, op, op.getRegion());
  });
  registry.define<AtomicUpdateOp>(atomicUpdate);
  registry.define<AtomicReadOp>(atomicRead);
  registry.define<AtomicWriteOp>([](Interpreter &in, AtomicWriteOp op) {
    Memory::Atomic atomic(in.memory(), Memory::Atomic::inOrder);
    return store(in, op, in.get(op.getX()), op.getExpr().getType(),
                 in.get(op.getExpr()));
  });
  registry.define<AtomicCaptureOp>([](Interpreter &in, AtomicCaptureOp op) {
    return runForResults(in, op, op.getRegion());
  });
}

} // namespace passfuzz::dialects::omp
