//===- Shuffles.cpp - Shuffling and interleaving lanes --------------------===//

#include "dialects/vector/Lanes.h"

namespace passfuzz::dialects::vector {

using namespace common;

static LogicalResult shuffle(Interpreter &in, ShuffleOp op) {
  const Tensor &first = in.tensor(op.getV1()), &second = in.tensor(op.getV2());
  int64_t rowSize = op.getType().getNumElements() / op.getMask().size();
  int64_t next = 0;
  return setLanes(in, op, [&](Index lane) {
    int64_t row = op.getMask()[lane.front()];
    int64_t from = row * rowSize + next++ % rowSize;
    if (row < 0)
      return in.poison(op, "the shuffle mask is -1");
    return from < first.size() ? first.elements[from]
                               : second.elements[from - first.size()];
  });
}

// In row-major order, the last dimension's even lanes are the even elements.

static LogicalResult interleave(Interpreter &in, InterleaveOp op) {
  const Tensor &even = in.tensor(op.getLhs()), &odd = in.tensor(op.getRhs());
  int64_t next = 0;
  return setLanes(in, op, [&](Index) {
    int64_t position = next++;
    return (position % 2 ? odd : even).elements[position / 2];
  });
}

static LogicalResult deinterleave(Interpreter &in, DeinterleaveOp op) {
  const Tensor &source = in.tensor(op.getSource());
  Data halves;
  for (int64_t parity : {0, 1}) {
    int64_t next = 0;
    FailureOr<Tensor> half = tabulate(in, op, resultShape(in, op), [&](Index) {
      return source.elements[2 * next++ + parity];
    });
    if (failed(half))
      return failure();
    halves.push_back(std::move(*half));
  }
  return in.set(op.getResults(), halves);
}

void addShuffleOps(Registry &registry) {
  registry.define<ShuffleOp>(shuffle);
  registry.define<InterleaveOp>(interleave);
  registry.define<DeinterleaveOp>(deinterleave);
}

} // namespace passfuzz::dialects::vector
