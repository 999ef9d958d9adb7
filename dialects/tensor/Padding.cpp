//===- Padding.cpp - Ops whose region gives elements by their subscripts --===//

#include "dialects/common/Shapes.h"
#include "dialects/linalg/Features.h"
#include "dialects/linalg/generator/Fitting.h"
#include "dialects/linalg/generator/TensorWriter.h"
#include "dialects/tensor/Families.h"

namespace passfuzz::dialects::tensor {

using namespace common;
using namespace tensors;

/// What the region of a generate or a pad yields at `index`.
static FailureOr<Scalar> yieldAt(Interpreter &in, Region &region, Index index) {
  Data arguments;
  for (int64_t subscript : index)
    arguments.push_back(Scalar::integer(subscript));
  FailureOr<Data> yielded = in.run(region, arguments);
  if (failed(yielded))
    return failure();
  return yielded->front().scalar();
}

/// Gives `region` a body that computes an element from some subscripts.
static void yieldFromSubscripts(TensorWriter &w, Region &region, int64_t rank,
                                Type element) {
  Value value = w.scalar(element);
  OpBuilder::InsertionGuard guard(w.builder);
  Block *body = w.builder.createBlock(&region);
  for (int64_t d = 0; d < rank; ++d) {
    Value subscript =
        body->addArgument(w.builder.getIndexType(), w.builder.getUnknownLoc());
    if (w.random.chance(0.7))
      value = w.scalars.mix(value, subscript);
  }
  w.create<YieldOp>(value);
}

static LogicalResult runGenerate(Interpreter &in, GenerateOp op) {
  FailureOr<Dims> shape =
      resolveShape(in, op, op.getType().getShape(), op.getDynamicExtents());
  if (failed(shape))
    return failure();
  return setResult(in, op, tabulate(in, op, *shape, [&](Index index) {
                     return yieldAt(in, op.getBody(), index);
                   }));
}

static void writeGenerate(TensorWriter &w) {
  Dims shape = w.drawShape(1);
  auto [declared, sizes] = decomposeMixedValues(w.mixed(shape));
  Type element = w.drawElementType();
  auto op =
      w.create<GenerateOp>(RankedTensorType::get(declared, element), sizes);
  yieldFromSubscripts(w, op.getBody(), shape.size(), element);
  w.offer(op, shape);
}

static LogicalResult runPad(Interpreter &in, PadOp op) {
  FailureOr<Dims> low, high;
  if (failed(low = resolve(in, op, op.getStaticLow(), op.getLow())) ||
      failed(high = resolve(in, op, op.getStaticHigh(), op.getHigh())))
    return failure();
  const Tensor &source = in.tensor(op.getSource());
  Dims shape;
  for (auto [before, size, after] : llvm::zip(*low, source.shape, *high)) {
    if (before < 0 || after < 0)
      return in.undecided(op, "negative-padding",
                          "negative padding is not documented");
    if (Wide(before) + size + after > INT64_MAX)
      return in.undefined(op, "the padded size overflows");
    shape.push_back(before + size + after);
  }
  bool isConstant = bool(op.getConstantPaddingValue());
  auto element = [&](Index index) -> FailureOr<Scalar> {
    Dims inner(index);
    for (auto [subscript, before, size] : llvm::zip(inner, *low, source.shape))
      if ((subscript -= before) < 0 || subscript >= size)
        return yieldAt(in, op.getRegion(), index);
    // The op is `Pure`, and bufferization runs its region at every index.
    if (!isConstant && failed(yieldAt(in, op.getRegion(), index)))
      return failure();
    return source.at(inner);
  };
  return setResult(in, op, tabulate(in, op, shape, element));
}

static void writePad(TensorWriter &w) {
  Value source = w.input(1);
  Dims shape = w.shapeOf(source), before(shape.size()), after(shape.size());
  // A pad moves only past ops that leave the padded dimensions alone.
  bool padsOne = w.policy.wants("pad.one-dimension", 0.35),
       isHighOnly = w.policy.wants(feature::padHighOnly, 0.3);
  size_t certain = w.random.below(shape.size());
  for (size_t d : llvm::seq(shape.size()))
    if (!padsOne || d == certain) {
      before[d] = isHighOnly ? 0 : w.random.pick({0, 0, 1, 2});
      after[d] = padsOne ? w.random.pick({1, 1, 2})
                         : w.random.pick({0, 0, 0, 1, 1, 2, 3});
      shape[d] += before[d] + after[d];
    }
  if (!w.fits(shape))
    return;
  SmallVector<OpFoldResult> low = w.mixed(before), high = w.mixed(after);
  bool nofold = w.policy.wants("pad.nofold", 0.1);
  PadOp op;
  if (w.policy.wants("pad.by-subscript", 0.15)) {
    op = w.create<PadOp>(Type(), source, low, high, nofold);
    yieldFromSubscripts(w, op.getRegion(), shape.size(), elementOf(source));
  } else {
    op = w.create<PadOp>(Type(), source, low, high, w.padding(source), nofold);
  }
  w.offer(op, shape);
}

/// Cuts a dimension and pads its end, once or twice, as the levels of tiled
/// code do with a partial tile.
static void padTiles(TensorWriter &w) {
  Value tile = w.input(2), padding = w.padding(tile);
  for (int levels = w.random.pick({1, 2, 2}); levels > 0; --levels) {
    Dims shape = w.shapeOf(tile), offsets(shape.size()), after(shape.size());
    size_t d = w.random.below(shape.size());
    int64_t whole = shape[d];
    shape[d] = w.random.between(1, std::max<int64_t>(whole - 1, 1));
    offsets[d] = w.random.between(0, whole - shape[d]);
    after[d] = w.random.between(whole > 1, whole - shape[d]);
    SmallVector<OpFoldResult> starts = w.mixed(offsets), sizes = w.mixed(shape),
                              high = w.mixed(after);
    auto fixed = [&](int64_t value) {
      return SmallVector<OpFoldResult>(shape.size(),
                                       w.builder.getIndexAttr(value));
    };
    Value part =
        w.note(w.create<ExtractSliceOp>(tile, starts, sizes, fixed(1)), shape);
    shape[d] += after[d];
    tile =
        w.offer(w.create<PadOp>(Type(), part, fixed(0), high, padding), shape);
  }
}

static LogicalResult refitPadding(PadOp op, ShapeRule) {
  return edit::refine(op, PadOp::inferResultType(op.getSourceType(),
                                                 op.getStaticLow(),
                                                 op.getStaticHigh())
                              .getShape());
}

constexpr StringRef sideNames[] = {"static_low", "static_high"};

static Dims widthsOf(Operation *op, StringRef side) {
  return Dims(op->getAttrOfType<DenseI64ArrayAttr>(side).asArrayRef());
}

static void setWidth(Operation *op, StringRef side, size_t d, int64_t width) {
  Dims widths = widthsOf(op, side);
  widths[d] = width;
  op->setAttr(side, Builder(op).getDenseI64ArrayAttr(widths));
}

static bool changeWidth(PadOp op, Mutation &mutation) {
  StringRef side = mutation.random.pick(sideNames);
  Dims widths = widthsOf(op, side);
  if (widths.empty())
    return false;
  size_t d = mutation.random.below(widths.size());
  if (widths[d] < 0)
    return false;
  setWidth(op, side, d, edit::nudge(widths[d], mutation.random, 0));
  return true;
}

static void shrinkWidths(PadOp op, Edits &edits) {
  for (StringRef side : sideNames)
    for (auto [d, width] : llvm::enumerate(widthsOf(op, side)))
      for (int64_t smaller : edit::smallerThan(std::max<int64_t>(width, 0)))
        edits.push_back([=, d = d](Case &c) {
          setWidth(op, side, d, smaller);
          return edit::propagateShapes(*c.module);
        });
}

static Cost costOf(PadOp op) {
  Cost cost;
  for (StringRef side : sideNames)
    for (int64_t width : widthsOf(op, side))
      cost.windows += edit::weigh(std::max<int64_t>(width, 0));
  return cost;
}

static LogicalResult dropAxis(PadOp op, int64_t axis) {
  if (!op.getBody()->getArgument(axis).use_empty())
    return failure();
  op.getBody()->eraseArgument(axis);
  return dropEntries(op, sideNames, axis);
}

void addPadding(Registry &registry) {
  registry.defineYields<YieldOp>();
  registry.define<GenerateOp>(runGenerate);
  registry.define<PadOp>(runPad);
  registry.add<Recipe>({{feature::elementGenerate, 0.4, writeGenerate},
                        {feature::layoutPad, 2, writePad},
                        {"layout.padded-tiles", 0.3, padTiles}});
  registry.add(WrittenOps::by<TensorWriter>(
      {"tensor.generate", "tensor.pad", "tensor.yield"}));

  OpModel &pad = registry.model<PadOp>();
  pad.refit = refitPadding;
  pad.dropAxis = dropAxis;
  pad.cost = costOf;
  pad.mutateBy(Change::Attribute, changeWidth);
  pad.shrinkBy(Move::ShrinkWindow, shrinkWidths);
}

} // namespace passfuzz::dialects::tensor
