//===- Softmax.cpp - linalg.softmax ---------------------------------------===//

#include "dialects/common/FloatRules.h"
#include "dialects/common/Reduction.h"
#include "dialects/common/Shapes.h"
#include "dialects/linalg/Recipes.h"
#include "dialects/linalg/generator/Fitting.h"
#include "passfuzz/LoweringStep.h"

namespace passfuzz::dialects::linalg {

using namespace common;

/// Takes the four documented steps. Each is rounded as the op that it
/// decomposes into would be, and the sum may have any order.
static void normalize(MutableArrayRef<Scalar> row, ScalarType type) {
  if (const Scalar *found = llvm::find_if(row, std::mem_fn(&Scalar::isPoison));
      found != row.end())
    return llvm::fill(row, Scalar(*found));
  Scalar greatest = row.front();
  for (const Scalar &x : row)
    greatest = maxNumber(greatest, x);

  constexpr int ulpsOfExp = 4;
  Reduction sum(Combiner::addf, type, Scalar::real(0));
  for (Scalar &x : row) {
    x = floats::monotone(roundResult(floats::sub(x, greatest), type),
                         [](double v) { return std::exp(v); });
    x = roundResult(
        floats::widen(
            x, [&](double v) { return ulpsOfExp * floats::ulp(v, type); }),
        type);
    sum.add(x);
  }
  Scalar divisor = sum.result();
  for (Scalar &x : row)
    x = roundResult(floats::div(x, divisor), type);
}

static LogicalResult normalizeRows(Interpreter &in, SoftmaxOp op,
                                   Tensor &tensor) {
  // As much as the ops that it decomposes into.
  constexpr int64_t stepsPerElement = 45;
  if (failed(in.charge(op, stepsPerElement * tensor.size())))
    return failure();
  if (tensor.elements.empty())
    return success();
  bool isLoose = permits(in.options().rounding, Rounding::Approximated);
  Dims starts = tensor.shape;
  SmallVector<Scalar> row(std::exchange(starts[op.getDimension()], 1));
  int64_t stride = rowMajorStrides(tensor.shape)[op.getDimension()];
  return forEachIndex(starts, [&](Index start) {
    Scalar *first = &tensor.at(start);
    for (auto [i, x] : llvm::enumerate(row))
      x = first[i * stride];
    normalize(row, tensor.type);
    for (auto [i, x] : llvm::enumerate(row))
      first[i * stride] = isLoose ? x.opened() : x;
    return success();
  });
}

static LogicalResult runSoftmax(Interpreter &in, SoftmaxOp op) {
  const Datum &input = in.get(op.getInput()), &output = in.get(op.getOutput());
  if (!isa<FloatType>(getElementTypeOrSelf(op.getInput())))
    return in.unsupported(op, "its elements are not floats");
  if (op->getNumResults() != output.isTensor())
    return in.unsupported(op, "its result is not its tensor output");
  if (failed(checkSameShape(in, op, shapeOf(input), shapeOf(output))))
    return failure();
  if (input.isMemRef() && output.isMemRef() &&
      !coincide(input.memRef(), output.memRef()) &&
      overlap(input.memRef(), output.memRef()))
    return in.undecided(op, "linalg-overlap",
                        "its output partly overlaps its input");

  FailureOr<Tensor> result = input.isTensor()
                                 ? updatable(in, op, input.tensor())
                                 : in.memory().read(op, input.memRef());
  if (failed(result) || failed(normalizeRows(in, op, *result)))
    return failure();
  return output.isTensor() ? setResult(in, op, std::move(result))
                           : in.memory().write(op, output.memRef(), *result);
}

static void writeSoftmax(TensorWriter &w) {
  Value input = w.inputOf(types::Floats, 1);
  Dims shape = w.shapeOf(input);
  // The decomposition gives the type of the input.
  Value output = w.castTo(w.destination(getElementTypeOrSelf(input), shape),
                          input.getType());
  w.offer(w.create<SoftmaxOp>(output.getType(), input, output,
                              w.random.below(shape.size()))
              ->getResult(0),
          shape);
}

constexpr StringLiteral lowerSoftmax = R"mlir(
module attributes {transform.with_named_sequence} {
  transform.named_sequence @lower_softmax(%root: !transform.any_op {transform.readonly}) {
    %ops = transform.structured.match ops{["linalg.softmax"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.structured.decompose_interface %ops : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
)mlir";

/// The decomposition is written for tensors of floats, and checks neither.
static bool canDecompose(const Contents &contents) {
  auto check = [](SoftmaxOp op) {
    return op.hasPureTensorSemantics() && op->getNumResults() == 1 &&
                   isa<FloatType>(getElementTypeOrSelf(op.getInput()))
               ? WalkResult::advance()
               : WalkResult::interrupt();
  };
  return contents.has({"linalg.softmax"}) &&
         !ModuleOp(contents.module).walk(check).wasInterrupted();
}

static LogicalResult refit(SoftmaxOp op, ShapeRule) {
  if (failed(tensors::fitOperand(op.getOutputMutable(),
                                 edit::sizesOf(op.getInput()))))
    return failure();
  for (Value result : op->getResults())
    result.setType(op.getOutput().getType());
  return success();
}

static bool changeDimension(SoftmaxOp op, Mutation &mutation) {
  int64_t rank = op.getInputOperandRank();
  if (rank < 2)
    return false;
  op.setDimension((op.getDimension() + mutation.random.between(1, rank - 1)) %
                  rank);
  return true;
}

static LogicalResult dropAxis(SoftmaxOp op, int64_t axis) {
  int64_t dimension = op.getDimension();
  op.setDimension(dimension - (dimension > axis));
  return success(dimension != axis);
}

void addSoftmax(Registry &registry) {
  registry.define<SoftmaxOp>(runSoftmax);
  registry.add(Recipe{feature::namedSoftmax, 0.25, writeSoftmax});
  registry.add(WrittenOps::by<TensorWriter>({"linalg.softmax"}));
  registry.add(LoweringStep::ofSchedule(Level::ElementwiseOnTensors,
                                        "entry-point=lower_softmax",
                                        lowerSoftmax, canDecompose));

  OpModel &model = registry.model<SoftmaxOp>();
  model.refit = refit;
  model.dropAxis = dropAxis;
  model.mutateBy(Change::Attribute, changeDimension);
}

} // namespace passfuzz::dialects::linalg
