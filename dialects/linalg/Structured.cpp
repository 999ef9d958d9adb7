//===- Structured.cpp - Structured ops, through their regions and maps ----===//

#include "dialects/common/Access.h"
#include "dialects/common/FloatRules.h"
#include "dialects/common/Reduction.h"
#include "dialects/linalg/Editing.h"
#include "dialects/linalg/Named.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Linalg/IR/LinalgStructuredOps.cpp.inc"

namespace passfuzz::dialects::linalg {

using namespace common;

namespace {

/// An operand of a structured op while the op runs.
struct Operand {
  Datum datum;
  AffineMap map;
  /// Its argument of the region. Null if the op does not read it.
  BlockArgument argument;
  /// The loop behind each subscript, if each is a loop alone. Such subscripts
  /// are in bounds once the loops' sizes agree.
  std::optional<Dims> loops;
  /// The element that the current iteration accesses.
  Dims index;
};

/// An operand that the region writes.
struct Output {
  Operand *operand;
  /// What a tensor operand has become.
  std::optional<Tensor> contents;
  /// Set if reduction iterators gather floats into it with one op, in an
  /// unspecified order.
  std::optional<Combiner> combiner;
  /// With a combiner: what the region gathers, and a reduction per element.
  Value term;
  std::vector<std::optional<Reduction>> reductions;
  /// Whether the order of the iterations changes it in a way that has no bound.
  bool isUnbounded = false;
  /// The parallel iteration that wrote each element, counted from 1. Empty if
  /// the map alone keeps them apart.
  std::vector<int64_t> writers;
};

class StructuredRun {
public:
  StructuredRun(Interpreter &in, LinalgOp op) : in(in), op(op) {}
  LogicalResult run();

private:
  LogicalResult collectOperands();
  LogicalResult findLoopSizes();
  LogicalResult prepareOutputs();
  LogicalResult checkOverlaps(const Operand &output);
  bool separatesIterations(const Operand &output) const;
  bool mayBeReordered(Value carried) const;
  LogicalResult locate(Operand &operand, Index point);
  LogicalResult record(Output &output, const Scalar &value);
  LogicalResult iterateAll();
  LogicalResult iterate(Index point);
  FailureOr<Scalar> load(const Output &output, Index index);
  LogicalResult store(Output &output, Index index, const Scalar &value);
  LogicalResult loosen(Output &output);

  Interpreter &in;
  LinalgOp op;
  Block &body = *op.getBlock();
  LoopSpace space = loopSpaceOf(op);
  /// If there is one, it runs in place of the body.
  std::optional<Formula> formula = Formula::of(op);
  SmallVector<Operand, 4> operands;
  SmallVector<Output, 1> outputs;
  SmallVector<IndexOp> indexOps;
  Dims sizes, parallelLoops, reductionLoops;
  /// The current point of the parallel loops, counted from 1.
  int64_t parallelIteration = 0;
  Data arguments;
};

} // namespace

static bool fitsLoops(AffineMap map, unsigned loops) {
  bool fits = true;
  map.walkExprs([&](AffineExpr part) {
    auto loop = dyn_cast<AffineDimExpr>(part);
    fits &= !loop || loop.getPosition() < loops;
  });
  return fits;
}

LogicalResult StructuredRun::collectOperands() {
  for (auto [value, map] : llvm::zip(op->getOperands(), space.maps)) {
    if (isa<VectorType>(value.getType()) || holdsVectors(value.getType()) ||
        shapeOf(in.get(value)).size() != map.getNumResults())
      return in.unsupported(op, "it computes on whole vectors");
    // Only a rewrite can build such a map, and the verifier does not look.
    if (!fitsLoops(map, space.iterators.size()))
      return in.undefined(op, "a subscript uses a loop that the op lacks");
    Operand &operand = operands.emplace_back(Operand{in.get(value), map});
    if (llvm::all_of(map.getResults(), llvm::IsaPred<AffineDimExpr>)) {
      operand.loops.emplace();
      for (AffineExpr expr : map.getResults())
        operand.loops->push_back(cast<AffineDimExpr>(expr).getPosition());
    }
  }
  for (auto [operand, argument] :
       llvm::zip(op.getOpOperandsMatchingBBargs(), body.getArguments()))
    if (formula ? formula->reads(operand->getOperandNumber())
                : !argument.use_empty())
      operands[operand->getOperandNumber()].argument = argument;
  arguments.resize(body.getNumArguments());
  body.walk([&](IndexOp index) {
    if (index->getParentOp() == op)
      indexOps.push_back(index);
  });
  return success();
}

/// Each dimension that a loop alone subscripts has that loop's size.
LogicalResult StructuredRun::findLoopSizes() {
  sizes.assign(space.iterators.size(), -1);
  for (const Operand &operand : operands)
    for (auto [expr, size] :
         llvm::zip(operand.map.getResults(), shapeOf(operand.datum))) {
      auto loop = dyn_cast<AffineDimExpr>(expr);
      if (!loop)
        continue;
      int64_t earlier = std::exchange(sizes[loop.getPosition()], size);
      if (earlier >= 0 && earlier != size)
        return in.undefined(op, formatv("loop {0} has both size {1} and {2}",
                                        loop.getPosition(), earlier, size));
    }
  if (llvm::is_contained(sizes, -1))
    return in.unsupported(op, "no operand gives the size of a loop");
  for (auto [loop, iterator] : llvm::enumerate(space.iterators))
    (iterator == utils::IteratorType::parallel ? parallelLoops : reductionLoops)
        .push_back(loop);
  return success();
}

// The dialect does not say what happens when iterations depend on each other
// through its operands outside a reduction. Its lowerings run them in order, or
// in parallel, so such a run is undecided.

LogicalResult StructuredRun::checkOverlaps(const Operand &output) {
  if (!output.datum.isMemRef())
    return success();
  const MemRef &written = output.datum.memRef();
  for (auto [number, other] : llvm::enumerate(operands)) {
    bool isOutput = int64_t(number) >= op.getNumDpsInputs();
    if (&other == &output || !other.datum.isMemRef() ||
        (!isOutput && !other.argument))
      continue;
    const MemRef &view = other.datum.memRef();
    bool isInPlace =
        !isOutput && other.map == output.map && coincide(view, written);
    if (!isInPlace && overlap(view, written))
      return in.undecided(op, "linalg-overlap",
                          isOutput
                              ? "two of its outputs overlap"
                              : "it reads memory that other iterations write");
  }
  return success();
}

bool StructuredRun::separatesIterations(const Operand &output) const {
  return llvm::all_of(parallelLoops, [&](int64_t loop) {
    return sizes[loop] <= 1 ||
           llvm::is_contained(output.map.getResults(),
                              getAffineDimExpr(loop, op->getContext()));
  });
}

/// Tiling or interchanging two reduction loops reorders any recurrence, and
/// splitting one regroups a complex sum.
bool StructuredRun::mayBeReordered(Value carried) const {
  return permits(in.options().rounding, Rounding::Reassociated) &&
         (isa<ComplexType>(carried.getType()) ||
          llvm::count_if(reductionLoops,
                         [&](int64_t loop) { return sizes[loop] > 1; }) > 1);
}

LogicalResult StructuredRun::prepareOutputs() {
  for (auto [init, next] : llvm::zip(op.getDpsInitsMutable(),
                                     body.getTerminator()->getOperands())) {
    Operand &operand = operands[init.getOperandNumber()];
    if (operand.datum.isScalar())
      return in.unsupported(op, "its output is a scalar");
    if (elementCount(sizes) > 0 && failed(checkOverlaps(operand)))
      return failure();
    Output &output = outputs.emplace_back(Output{&operand});
    ArrayRef<int64_t> shape = shapeOf(operand.datum);
    if (operand.datum.isTensor()) {
      FailureOr<Tensor> copy = updatable(in, op, operand.datum.tensor());
      if (failed(copy))
        return failure();
      output.contents = std::move(*copy);
    }
    if (!separatesIterations(operand)) {
      if (failed(in.chargeElements(op, shape)))
        return failure();
      output.writers.resize(elementCount(shape));
    }
    if (reductionLoops.empty() || !operand.argument)
      continue;
    if (formula) {
      output.combiner = formula->combiner;
      output.isUnbounded = isa<ComplexType>(operand.argument.getType()) &&
                           mayBeReordered(operand.argument);
    } else {
      Recurrence recurrence(operand.argument, next);
      // Only a recurrence of one op has a bound.
      output.isUnbounded =
          !recurrence.combiner &&
          (recurrence.rounds || mayBeReordered(operand.argument));
      output.combiner = recurrence.rounds ? recurrence.combiner : std::nullopt;
      output.term = recurrence.term;
    }
    if (output.combiner || output.isUnbounded)
      in.tolerate(output.combiner ? "reduction-order" : "recurrence-order");
    if (output.combiner) {
      if (failed(in.chargeElements(op, shape)))
        return failure();
      output.reductions.resize(elementCount(shape));
    }
  }
  return success();
}

FailureOr<Scalar> StructuredRun::load(const Output &output, Index index) {
  if (!output.contents)
    return in.memory().load(op, output.operand->datum.memRef(), index);
  if (failed(in.checkBounds(op, index, output.contents->shape)))
    return failure();
  return output.contents->at(index);
}

LogicalResult StructuredRun::store(Output &output, Index index,
                                   const Scalar &value) {
  if (!output.contents)
    return in.memory().store(op, output.operand->datum.memRef(), index, value);
  if (failed(in.checkBounds(op, index, output.contents->shape)))
    return failure();
  output.contents->at(index) = value;
  return success();
}

/// Finds the element of `operand` that the iteration at `point` accesses.
LogicalResult StructuredRun::locate(Operand &operand, Index point) {
  if (operand.loops) {
    operand.index.clear();
    for (int64_t loop : *operand.loops)
      operand.index.push_back(point[loop]);
    return success();
  }
  FailureOr<Dims> index = applyMap(
      in, op, operand.map, llvm::map_to_vector<8>(point, Scalar::integer));
  if (failed(index))
    return failure();
  operand.index = std::move(*index);
  // The lowering accesses no input that the region ignores, but tiling slices
  // it, and the verifier checks it where its shape is static.
  if (!operand.argument && &operand - operands.data() < op.getNumDpsInputs())
    for (auto [subscript, size] :
         llvm::zip(operand.index, shapeOf(operand.datum)))
      if (subscript < 0 || subscript >= size)
        return in.undecided(op, "linalg-unused-input",
                            "the map of an unused input leaves its bounds");
  return success();
}

/// Stores what the region has just yielded for `output`.
LogicalResult StructuredRun::record(Output &output, const Scalar &value) {
  const Operand &operand = *output.operand;
  if (failed(store(output, operand.index,
                   output.isUnbounded ? value.opened() : value)))
    return failure();
  if (!output.combiner && output.writers.empty())
    return success();
  int64_t position = 0;
  for (auto [subscript, size] :
       llvm::zip(operand.index, shapeOf(operand.datum)))
    position = position * size + subscript;
  if (!output.writers.empty())
    if (int64_t last =
            std::exchange(output.writers[position], parallelIteration);
        last && last != parallelIteration)
      return in.undecided(op, "linalg-shared-output",
                          "parallel iterations write the same element");
  if (output.combiner) {
    std::optional<Reduction> &reduction = output.reductions[position];
    if (!reduction)
      reduction.emplace(*output.combiner, typeOf(operand.argument),
                        arguments[operand.argument.getArgNumber()].scalar());
    reduction->add(formula ? formula->term() : in.scalar(output.term));
  }
  return success();
}

LogicalResult StructuredRun::iterate(Index point) {
  Output *output = outputs.begin();
  for (Operand &operand : operands) {
    bool isOutput = output != outputs.end() && output->operand == &operand;
    if (failed(locate(operand, point)))
      return failure();
    if (operand.argument) {
      FailureOr<Scalar> value =
          isOutput ? load(*output, operand.index)
          : operand.datum.isScalar()
              ? operand.datum.scalar()
              : loadElement(in, op, operand.datum, operand.index);
      if (failed(value))
        return failure();
      arguments[operand.argument.getArgNumber()] = *value;
    }
    output += isOutput;
  }
  if (formula) {
    FailureOr<Scalar> value = formula->evaluate(in, arguments);
    return failed(value) ? failure() : record(outputs.front(), *value);
  }
  for (IndexOp index : indexOps)
    (void)in.set(index.getResult(), Scalar::integer(point[index.getDim()]));

  FailureOr<Data> yielded = in.run(*body.getParent(), arguments);
  if (failed(yielded))
    return failure();
  for (auto [output, value] : llvm::zip(outputs, *yielded))
    if (failed(record(output, value.scalar())))
      return failure();
  return success();
}

/// Runs the reduction loops inside the parallel ones. Memory that the region
/// itself accesses is watched for races, as in any parallel loop.
LogicalResult StructuredRun::iterateAll() {
  if (elementCount(sizes) == 0)
    return success();
  // It need not start what it cannot end.
  if (int64_t least =
          elementCount({elementCount(sizes),
                        formula ? formula->stepsOfPoint()
                                : 5 * int64_t(body.getOperations().size())});
      least > in.options().limits.steps)
    return in.charge(op, in.options().limits.steps + 1);
  std::optional<Memory::ParallelLoop> races;
  if (!llvm::all_of(
          body, [](Operation &inner) { return isMemoryEffectFree(&inner); }))
    races.emplace(in.memory(), op);
  Dims point(sizes.size());
  auto forEachPoint = [&](ArrayRef<int64_t> loops,
                          function_ref<LogicalResult()> visit) {
    Dims counts;
    for (int64_t loop : loops)
      counts.push_back(sizes[loop]);
    return forEachIndex(counts, [&](Index positions) {
      for (auto [loop, position] : llvm::zip(loops, positions))
        point[loop] = position;
      return visit();
    });
  };
  return forEachPoint(parallelLoops, [&] {
    ++parallelIteration;
    if (races)
      races->nextIteration();
    return forEachPoint(reductionLoops, [&] { return iterate(point); });
  });
}

/// Widens each reduced element to what any other order may give.
LogicalResult StructuredRun::loosen(Output &output) {
  // Even a sum of no terms may add a partial sum of 0.0.
  bool isEmptySum =
      output.combiner == Combiner::addf && elementCount(sizes) == 0;
  auto next = output.reductions.begin();
  return forEachIndex(shapeOf(output.operand->datum), [&](Index index) {
    const std::optional<Reduction> &reduction = *next++;
    if (!reduction && !isEmptySum)
      return success();
    FailureOr<Scalar> inOrder = load(output, index);
    if (failed(inOrder))
      return failure();
    if (reduction)
      return store(output, index, join(*inOrder, reduction->result()));
    return inOrder->isPoison() || !mayBeZero(*inOrder)
               ? success()
               : store(output, index, join(*inOrder, Scalar::real(0)));
  });
}

LogicalResult StructuredRun::run() {
  if (failed(collectOperands()) || failed(findLoopSizes()) ||
      failed(prepareOutputs()) || failed(iterateAll()))
    return failure();
  Data results;
  for (Output &output : outputs) {
    if (output.combiner && failed(loosen(output)))
      return failure();
    if (output.contents)
      results.push_back(std::move(*output.contents));
  }
  if (results.size() != op->getNumResults())
    return in.unsupported(op, "its results are not its tensor outputs");
  return in.set(op->getResults(), results);
}

/// The names of the ops in a list that TableGen made.
template <typename... OpTs>
static SmallVector<StringRef> namesOf() {
  return {OpTs::getOperationName()...};
}

void addStructuredOps(Registry &registry) {
  // The structured op sets the results of its linalg.index ops.
  registry.defineYields<YieldOp, IndexOp>();
  for (StringRef name : namesOf<
#define GET_OP_LIST
#include "mlir/Dialect/Linalg/IR/LinalgStructuredOps.cpp.inc"
           >())
    registry
        .define(name,
                [](Interpreter &in, Operation *op) {
                  return StructuredRun(in, cast<LinalgOp>(op)).run();
                })
        .refit = [](LinalgOp op, ShapeRule) { return refitStructured(op); };
  registry.model("linalg").hasImpliedBody = [](Operation *op) {
    return isa<LinalgOp>(op) && !isa<GenericOp, MapOp, ReduceOp>(op);
  };
}

} // namespace passfuzz::dialects::linalg
