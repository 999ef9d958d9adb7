//===- Linalg.cpp - Structured ops, through their regions and maps --------===//

#include "dialects/common/Access.h"
#include "dialects/common/Reduction.h"
#include "dialects/linalg/Families.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Linalg/IR/LinalgStructuredOps.cpp.inc"

namespace passfuzz::dialects::linalg {

using namespace common;

namespace {

/// An operand of a structured op while the op runs.
struct Operand {
  Datum datum;
  AffineMap map;
  /// Its argument of the region. Null if the region does not read it.
  BlockArgument argument;
  /// The element that the current iteration accesses.
  Dims index;
};

/// An operand that the region writes.
struct Output {
  Operand *operand;
  /// What a tensor operand has become.
  std::optional<Tensor> contents;
  /// Set if reduction iterators gather floats into it, in an unspecified order.
  std::optional<Recurrence> recurrence;
  /// For such a recurrence with a combiner: one per element.
  std::vector<std::optional<Reduction>> reductions;
};

class StructuredRun {
public:
  StructuredRun(Interpreter &in, LinalgOp op) : in(in), op(op) {}
  LogicalResult run();

private:
  LogicalResult collectOperands();
  LogicalResult findLoopSizes();
  LogicalResult prepareOutputs();
  LogicalResult checkIndependence(const Operand &output);
  LogicalResult iterate(Index point);
  FailureOr<Scalar> load(const Output &output, Index index);
  LogicalResult store(Output &output, Index index, const Scalar &value);
  LogicalResult loosen(Output &output);

  Interpreter &in;
  LinalgOp op;
  Block &body = *op.getBlock();
  SmallVector<Operand, 4> operands;
  SmallVector<Output, 1> outputs;
  SmallVector<IndexOp> indexOps;
  Dims sizes;
  Data arguments;
};

} // namespace

LogicalResult StructuredRun::collectOperands() {
  for (auto [value, map] :
       llvm::zip(op->getOperands(), op.getIndexingMapsArray())) {
    if (isa<VectorType>(value.getType()) || holdsVectors(value.getType()) ||
        shapeOf(in.get(value)).size() != map.getNumResults())
      return in.unsupported(op, "it computes on whole vectors");
    operands.push_back({in.get(value), map});
  }
  for (auto [operand, argument] :
       llvm::zip(op.getOpOperandsMatchingBBargs(), body.getArguments()))
    if (!argument.use_empty())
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
  sizes.assign(op.getNumLoops(), -1);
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
  return success();
}

/// The dialect does not say what happens when iterations depend on each other
/// outside a reduction. Its lowerings run them in order, or in parallel.
LogicalResult StructuredRun::checkIndependence(const Operand &output) {
  for (auto [loop, iterator] : llvm::enumerate(op.getIteratorTypesArray()))
    if (iterator == utils::IteratorType::parallel && sizes[loop] > 1 &&
        !output.map.isFunctionOfDim(loop))
      return in.undecided(op, "parallel iterations write the same element");
  if (!output.datum.isMemRef())
    return success();
  const MemRef &written = output.datum.memRef();
  for (const Operand &other : operands) {
    if (&other == &output || !other.argument || !other.datum.isMemRef())
      continue;
    const MemRef &read = other.datum.memRef();
    if ((other.map != output.map || !coincide(read, written)) &&
        overlap(read, written))
      return in.undecided(op, "it reads memory that other iterations write");
  }
  return success();
}

LogicalResult StructuredRun::prepareOutputs() {
  bool reduces = op.getNumReductionLoops() > 0;
  for (auto [init, next] : llvm::zip(op.getDpsInitsMutable(),
                                     body.getTerminator()->getOperands())) {
    Operand &operand = operands[init.getOperandNumber()];
    if (operand.datum.isScalar())
      return in.unsupported(op, "its output is a scalar");
    if (elementCount(sizes) > 0 && failed(checkIndependence(operand)))
      return failure();
    Output &output = outputs.emplace_back(Output{&operand});
    if (operand.datum.isTensor()) {
      FailureOr<Tensor> copy = updatable(in, op, operand.datum.tensor());
      if (failed(copy))
        return failure();
      output.contents = std::move(*copy);
    }
    if (!reduces || !operand.argument)
      continue;
    if (Recurrence recurrence(operand.argument, next); recurrence.rounds) {
      if (failed(in.chargeElements(op, shapeOf(operand.datum))))
        return failure();
      output.recurrence = recurrence;
      output.reductions.resize(elementCount(shapeOf(operand.datum)));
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

LogicalResult StructuredRun::iterate(Index point) {
  SmallVector<Scalar, 8> loops;
  for (int64_t position : point)
    loops.push_back(Scalar::integer(position));
  Output *output = outputs.begin();
  for (Operand &operand : operands) {
    bool isOutput = output != outputs.end() && output->operand == &operand;
    if (!isOutput && !operand.argument)
      continue;
    FailureOr<Dims> index = applyMap(in, op, operand.map, loops);
    if (failed(index))
      return failure();
    operand.index = std::move(*index);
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
  for (IndexOp index : indexOps)
    (void)in.set(index.getResult(), loops[index.getDim()]);

  FailureOr<Data> yielded = in.run(*body.getParent(), arguments);
  if (failed(yielded))
    return failure();
  for (auto [output, value] : llvm::zip(outputs, *yielded)) {
    const Operand &operand = *output.operand;
    const std::optional<Recurrence> &recurrence = output.recurrence;
    // Only a recurrence of one op has a bound.
    bool unbounded = recurrence && !recurrence->combiner;
    if (failed(store(output, operand.index,
                     unbounded ? value.scalar().opened() : value.scalar())))
      return failure();
    if (!recurrence || unbounded)
      continue;
    int64_t position = 0;
    for (auto [subscript, size] :
         llvm::zip(operand.index, shapeOf(operand.datum)))
      position = position * size + subscript;
    std::optional<Reduction> &reduction = output.reductions[position];
    if (!reduction)
      reduction.emplace(*recurrence->combiner, typeOf(operand.argument),
                        in.scalar(operand.argument));
    reduction->add(in.scalar(recurrence->term));
  }
  return success();
}

/// Widens each reduced element to what any other order may give.
LogicalResult StructuredRun::loosen(Output &output) {
  auto next = output.reductions.begin();
  return forEachIndex(shapeOf(output.operand->datum), [&](Index index) {
    const std::optional<Reduction> &reduction = *next++;
    if (!reduction)
      return success();
    FailureOr<Scalar> inOrder = load(output, index);
    return failed(inOrder)
               ? failure()
               : store(output, index, join(*inOrder, reduction->result()));
  });
}

LogicalResult StructuredRun::run() {
  if (failed(collectOperands()) || failed(findLoopSizes()) ||
      failed(prepareOutputs()) ||
      failed(forEachIndex(sizes, [&](Index point) { return iterate(point); })))
    return failure();
  Data results;
  for (Output &output : outputs) {
    if (output.recurrence && failed(loosen(output)))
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

void addLinalgOps(Registry &registry) {
  // The structured op sets the results of its linalg.index ops.
  registry.defineYields<YieldOp, IndexOp>();
  for (StringRef name : namesOf<
#define GET_OP_LIST
#include "mlir/Dialect/Linalg/IR/LinalgStructuredOps.cpp.inc"
           >())
    registry.define(name, [](Interpreter &in, Operation *op) {
      return StructuredRun(in, cast<LinalgOp>(op)).run();
    });
}

} // namespace passfuzz::dialects::linalg
