//===- Forall.cpp - Threads that fill in shared tensors -------------------===//

#include "dialects/common/Shapes.h"
#include "dialects/scf/Families.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace passfuzz::dialects::scf {

using namespace common;

namespace {

/// A tensor that the threads of an scf.forall fill in.
struct SharedOutput {
  Tensor contents;
  /// The thread that wrote each element, counted from 1.
  std::vector<int64_t> writers;

  LogicalResult insert(Interpreter &in, tensor::ParallelInsertSliceOp op,
                       int64_t thread) {
    const Tensor &source = in.tensor(op.getSource());
    FailureOr<Slice> slice =
        resolveSlice(in, op, contents.shape, op.getSourceType());
    if (failed(slice) ||
        failed(checkSameShape(in, op, source.shape,
                              slice->reduce(slice->sizes))) ||
        failed(in.charge(op, source.size())))
      return failure();
    bool clash = false;
    slice->forEach(contents.shape, [&](int64_t from, int64_t to) {
      clash |= writers[to] && writers[to] != thread;
      writers[to] = thread;
      contents.elements[to] = source.elements[from];
    });
    return clash ? in.fail(Fault::Race, op, "two threads write one element")
                 : success();
  }
};

} // namespace

static LogicalResult runForall(Interpreter &in, ForallOp op) {
  FailureOr<SmallVector<LoopRange>> ranges = rangesOf(in, op);
  if (failed(ranges))
    return failure();
  Data inits = in.get(op.getOutputs());
  SmallVector<SharedOutput, 1> outputs;
  for (const Datum &init : inits) {
    if (failed(in.chargeElements(op, init.tensor().shape)))
      return failure();
    outputs.push_back(
        {init.tensor(), std::vector<int64_t>(init.tensor().size())});
  }

  int64_t thread = 0;
  auto iteration = [&](ArrayRef<Datum> variables) {
    Data arguments(variables);
    arguments.append(inits);
    if (failed(in.run(op.getRegion(), arguments)))
      return failure();
    ++thread;
    for (Operation &action : op.getTerminator().getYieldingOps()) {
      auto insert = dyn_cast<tensor::ParallelInsertSliceOp>(action);
      if (!insert)
        return in.unsupported(&action, "it combines the results of threads");
      unsigned argument = cast<BlockArgument>(insert.getDest()).getArgNumber();
      if (failed(outputs[argument - op.getRank()].insert(in, insert, thread)))
        return failure();
    }
    return success();
  };
  if (failed(runParallelLoop(in, op, *ranges, iteration)))
    return failure();
  for (auto [value, output] : llvm::zip(op.getResults(), outputs))
    (void)in.set(Value(value), std::move(output.contents));
  return success();
}

void addForall(Registry &registry) {
  // What these do is done by the loop that holds them.
  registry.defineYields<InParallelOp, tensor::ParallelInsertSliceOp>();
  registry.define<ForallOp>(runForall);
}

} // namespace passfuzz::dialects::scf
