//===- Shuffles.cpp - Shuffling and interleaving lanes --------------------===//

#include "dialects/vector/VectorWriter.h"
#include "passfuzz/Editing.h"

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

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

static Value writeShuffle(VectorWriter &w, StringRef, Value subject) {
  Axes axes = axesOf(subject.getType());
  int64_t first = axes.empty() ? 1 : axes.front().size, second = first;
  if (!axes.empty() && w.random.chance(0.3))
    second = axes.front().size = w.random.between(1, 4);
  Value other = w.valueOf(vectorOf(axes, getElementTypeOrSelf(subject)));
  Dims mask;
  // Rewrites look for one operand whole, and for the two in turns.
  if (w.random.chance(0.15))
    mask = llvm::to_vector<6>(w.random.chance(0.5)
                                  ? llvm::seq(first)
                                  : llvm::seq(first, first + second));
  else if (w.random.chance(0.15))
    for (int64_t row = 0; row < std::min(first, second); ++row)
      mask.append({row, first + row});
  else
    for (int count = w.random.between(1, 5); count > 0; --count)
      mask.push_back(w.random.below(first + second));
  if (axes.size() > 1 || !w.policy.wants("shuffle.poison", 0.1))
    return w.create<ShuffleOp>(subject, other, mask);
  // The poison lane is cut off again.
  int64_t kept = mask.size();
  mask.push_back(ShuffleOp::kPoisonIndex);
  return w.create<ExtractStridedSliceOp>(
      w.create<ShuffleOp>(subject, other, mask), Dims{0}, Dims{kept}, Dims{1});
}

static Value writeInterleave(VectorWriter &w, StringRef, Value subject) {
  if (vectorTypeOf(subject).getNumElements() > 32)
    return {};
  return w.create<InterleaveOp>(subject, w.valueOf(subject.getType()));
}

static Value writeDeinterleave(VectorWriter &w, StringRef, Value subject) {
  if (vectorTypeOf(subject).getShape().back() % 2 != 0)
    subject = writeInterleave(w, {}, subject);
  if (!subject)
    return {};
  auto op = w.create<DeinterleaveOp>(subject);
  bool even = w.random.chance(0.5);
  w.offer(op.getResult(even));
  return op.getResult(!even);
}

//===----------------------------------------------------------------------===//
// Editing
//===----------------------------------------------------------------------===//

/// The rows that the mask chooses from. A 0-D vector is one row.
static int64_t countRows(ShuffleOp op) {
  int64_t rows = 0;
  for (VectorType type : {op.getV1VectorType(), op.getV2VectorType()})
    rows += type.getRank() ? type.getDimSize(0) : 1;
  return rows;
}

static bool changeMask(ShuffleOp op, Mutation &mutation) {
  Dims mask(op.getMask());
  int64_t rows = countRows(op), &row = mask[mutation.random.below(mask.size())];
  row = (row + mutation.random.between(1, rows - 1)) % rows;
  op.setMask(mask);
  return true;
}

static LogicalResult refitShuffle(ShuffleOp op, ShapeRule) {
  if (op.getType().getRank() == 0)
    return failure();
  Dims mask(op.getMask());
  mask.resize(op.getType().getDimSize(0));
  for (int64_t &row : mask)
    row %= countRows(op);
  op.setMask(mask);
  return success();
}

void addShuffleOps(Registry &registry) {
  registry.define<ShuffleOp>(shuffle);
  registry.define<InterleaveOp>(interleave);
  registry.define<DeinterleaveOp>(deinterleave);
  using types::Any;
  constexpr unsigned scalable = Recipe::Dynamic;
  registry.add<Recipe>({
      {feature::vectorShuffle, 1.5, writeShuffle},
      {feature::vectorInterleave, 0.8, writeInterleave, Any, scalable},
      {feature::vectorDeinterleave, 0.8, writeDeinterleave, Any, scalable, 1},
  });

  registry.model<ShuffleOp>().mutateBy(Change::Attribute, changeMask).refit =
      refitShuffle;
}

} // namespace passfuzz::dialects::vector
