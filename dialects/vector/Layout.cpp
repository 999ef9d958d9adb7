//===- Layout.cpp - Broadcasts, transpositions and shape casts ------------===//

#include "dialects/vector/Lanes.h"

namespace passfuzz::dialects::vector {

using namespace common;

static LogicalResult broadcast(Interpreter &in, BroadcastOp op) {
  const Datum &source = in.get(op.getSource());
  ArrayRef<int64_t> shape = shapeOf(source);
  return setLanes(in, op, [&](Index index) {
    int64_t position = 0;
    for (auto [subscript, size] :
         llvm::zip(index.take_back(shape.size()), shape))
      position = position * size + (size == 1 ? 0 : subscript);
    return elementsOf(source)[position];
  });
}

static LogicalResult transpose(Interpreter &in, TransposeOp op) {
  const Tensor &source = in.tensor(op.getVector());
  Dims index(source.rank());
  return setLanes(in, op, [&](Index lane) {
    for (auto [from, position] : llvm::zip(op.getPermutation(), lane))
      index[from] = position;
    return source.at(index);
  });
}

static LogicalResult shapeCast(Interpreter &in, ShapeCastOp op) {
  return setResult(
      in, op, reshaped(in, op, in.tensor(op.getSource()), resultShape(in, op)));
}

void addLayoutOps(Registry &registry) {
  registry.define<BroadcastOp>(broadcast);
  registry.define<TransposeOp>(transpose);
  registry.define<ShapeCastOp>(shapeCast);
}

} // namespace passfuzz::dialects::vector
