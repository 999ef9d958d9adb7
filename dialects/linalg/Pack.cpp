//===- Pack.cpp - Packing a tensor into tiles, and unpacking it -----------===//

#include "dialects/common/Shapes.h"
#include "dialects/linalg/Recipes.h"
#include "dialects/linalg/generator/Fitting.h"
#include "passfuzz/LoweringStep.h"

namespace passfuzz::dialects::linalg {

using namespace common;
using namespace tensors;

namespace {

/// How the dimensions of a packed tensor relate to those of a plain one.
struct Layout {
  /// The plain dimension behind each outer one.
  Dims outer;
  /// The plain dimension that each inner one tiles, and by how much.
  Dims tiled, tiles;

  bool operator==(const Layout &) const = default;

  /// The least packed shape that holds `plain`.
  Dims packedShape(ArrayRef<int64_t> plain) const {
    Dims counts(plain), shape;
    for (auto [d, tile] : llvm::zip(tiled, tiles))
      counts[d] = llvm::divideCeilSigned(counts[d], tile);
    for (int64_t d : outer)
      shape.push_back(counts[d]);
    llvm::append_range(shape, tiles);
    return shape;
  }

  Dims packedIndex(Index plain) const {
    Dims counts(plain), index(outer.size());
    for (auto [d, tile] : llvm::zip(tiled, tiles)) {
      index.push_back(plain[d] % tile);
      counts[d] /= tile;
    }
    for (auto [subscript, d] : llvm::zip(index, outer))
      subscript = counts[d];
    return index;
  }

  /// Whether the tiles cover `plain` with nothing to spare.
  bool divides(ArrayRef<int64_t> plain) const {
    return llvm::all_of(llvm::seq(tiled.size()), [&](size_t i) {
      return plain[tiled[i]] % tiles[i] == 0;
    });
  }
};

} // namespace

/// The layout of a pack or an unpack, whose plain tensor has `rank`.
template <typename OpT>
static Layout layoutOf(OpT op, int64_t rank, ArrayRef<int64_t> tiles) {
  Layout layout{Dims(op.getOuterDimsPerm()), Dims(op.getInnerDimsPos()),
                Dims(tiles)};
  if (layout.outer.empty())
    llvm::append_range(layout.outer, llvm::seq(rank));
  return layout;
}

//===----------------------------------------------------------------------===//
// Meanings
//===----------------------------------------------------------------------===//

template <typename OpT>
static FailureOr<Layout> resolveLayout(Interpreter &in, OpT op, int64_t rank) {
  FailureOr<Dims> tiles =
      resolve(in, op, op.getStaticInnerTiles(), op.getInnerTiles());
  if (failed(tiles))
    return failure();
  for (int64_t tile : *tiles)
    if (tile <= 0)
      return in.undefined(op, "tile size " + Twine(tile) + " is not positive");
  return layoutOf(op, rank, *tiles);
}

static LogicalResult runPack(Interpreter &in, PackOp op) {
  const Tensor &source = in.tensor(op.getSource());
  FailureOr<Layout> layout = resolveLayout(in, op, source.rank());
  if (failed(layout))
    return failure();
  Value padding = op.getPaddingValue();
  if (!padding && !layout->divides(source.shape))
    return in.undefined(op, "tiles " + dimsToString(layout->tiles) +
                                " do not divide " + dimsToString(source.shape) +
                                ", and there is no padding value");
  Dims shape = layout->packedShape(source.shape);
  FailureOr<Tensor> result;
  if (failed(checkSameShape(in, op, in.tensor(op.getDest()).shape, shape)) ||
      failed(result = filled(in, op, source.type, shape,
                             padding ? in.scalar(padding) : Scalar())))
    return failure();
  (void)forEachIndex(source.shape, [&](Index index) {
    result->at(layout->packedIndex(index)) = source.at(index);
    return success();
  });
  return setResult(in, op, std::move(result));
}

static LogicalResult runUnpack(Interpreter &in, UnPackOp op) {
  const Tensor &source = in.tensor(op.getSource());
  const Dims &shape = in.tensor(op.getDest()).shape;
  FailureOr<Layout> layout = resolveLayout(in, op, shape.size());
  if (failed(layout))
    return failure();
  // The documentation lets whole tiles be left over, and the verifier does not.
  Dims needed = layout->packedShape(shape), allowed = needed;
  for (auto [size, actual, d] : llvm::zip(allowed, source.shape, layout->outer))
    if (llvm::is_contained(layout->tiled, d))
      size = std::max(size, actual);
  if (failed(checkSameShape(in, op, source.shape, allowed)))
    return failure();
  // So a test cannot be taken to mean such sizes, unless its @main gives them.
  if (allowed != needed && in.options().isReference &&
      !op->getParentOfType<ModuleOp>().lookupSymbol("main"))
    return in.undecided(op, "dropped-tile", "it drops a whole tile");

  return setResult(in, op, tabulate(in, op, shape, [&](Index index) {
                     return source.at(layout->packedIndex(index));
                   }));
}

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

constexpr size_t maxPackedRank = 6;

/// The op of this kind that gave `value` its shape, past elementwise ops.
template <typename OpT>
static OpT findSource(TensorWriter &w, Value value) {
  while (auto op = value.getDefiningOp<LinalgOp>()) {
    if (op.getNumDpsInputs() == 0 ||
        w.shapeOf(op->getOperand(0)) != w.shapeOf(value))
      break;
    value = op->getOperand(0);
  }
  auto op = value.getDefiningOp<OpT>();
  // The writer lacks the shapes of some values that it did not write.
  return op && w.shapeOf(op.getSource()).size() == op.getSourceRank() ? op
                                                                      : OpT();
}

/// Which `count` of `rank` dimensions are tiled, and how the outer ones lie.
static Layout drawOrders(TensorWriter &w, int64_t rank, size_t count) {
  Layout layout{w.drawPermutation(rank), iota(rank)};
  if (w.random.chance(0.5))
    w.random.shuffle(layout.tiled);
  layout.tiled.erase(layout.tiled.begin(), layout.tiled.end() - count);
  return layout;
}

static Layout drawLayout(TensorWriter &w, ArrayRef<int64_t> plain) {
  size_t most = std::min(plain.size(),
                         maxPackedRank - std::min(plain.size(), maxPackedRank));
  size_t count =
      std::min<size_t>(w.random.pick({1, 1, 1, 2, 2, 2, 2, 3}), most);
  Layout layout =
      drawOrders(w, plain.size(), w.random.chance(0.02) ? 0 : count);
  bool isWhole = w.policy.wants(feature::tileWhole, 0.15),
       divides = w.random.chance(0.5);
  for (int64_t d : layout.tiled)
    layout.tiles.push_back(isWhole
                               ? plain[d] + (divides ? 0 : w.random.below(3))
                           : divides ? w.drawDivisor(plain[d])
                                     : w.drawSize());
  return layout;
}

namespace {

/// A layout as the builders take it.
struct LayoutOperands {
  SmallVector<OpFoldResult> tiles;
  Dims permutation;

  LayoutOperands(TensorWriter &w, const Layout &layout, double dynamicChance) {
    bool hides = w.policy.wants(feature::tileDynamic, dynamicChance);
    for (int64_t tile : layout.tiles)
      tiles.push_back(hides && w.random.chance(0.7)
                          ? OpFoldResult(w.dynamicSize(tile))
                          : w.builder.getIndexAttr(tile));
    if (!llvm::is_sorted(layout.outer) || w.random.chance(0.1))
      permutation = layout.outer;
  }

  /// `packed`, whose inner sizes are dynamic exactly where the tiles are.
  Value conform(TensorWriter &w, Value packed) const {
    Dims sizes(tensorTypeOf(packed).getShape().drop_back(tiles.size()));
    llvm::append_range(sizes, decomposeMixedValues(tiles).first);
    return w.castTo(packed, tensorTypeOf(packed).clone(sizes));
  }
};

} // namespace

static void writePack(TensorWriter &w) {
  Value source = w.input(1);
  Dims plain = w.shapeOf(source);
  auto earlier = findSource<UnPackOp>(w, source);
  Layout layout = earlier && w.random.chance(0.75)
                      ? layoutOf(earlier, plain.size(),
                                 ArrayRef(w.shapeOf(earlier.getSource()))
                                     .drop_front(plain.size()))
                      : drawLayout(w, plain);
  Dims shape = layout.packedShape(plain);
  if (elementCount(shape) > 3 * w.room)
    return;
  std::optional<Value> padding;
  if (!layout.divides(plain) || w.policy.wants("pad.needless", 0.25))
    padding = w.padding(source);
  LayoutOperands operands(w, layout, 0.015);
  Value dest = w.destination(elementOf(source), shape);
  // Few packs can be lowered whose result knows less than their source does.
  if (!w.policy.wants("result.dynamic-pack", 0.03)) {
    Dims declared = shape;
    for (auto [size, d] : llvm::zip(declared, layout.outer))
      if (tensorTypeOf(source).isDynamicDim(d) && w.random.chance(0.85))
        size = ShapedType::kDynamic;
    dest = w.castTo(dest, tensorTypeOf(dest).clone(declared));
  }
  dest = operands.conform(w, dest);
  w.offer(w.create<PackOp>(source, dest, layout.tiled, operands.tiles, padding,
                           operands.permutation),
          shape);
}

/// Undoes a pack, or takes the last dimensions of any tensor for tiles.
static void writeUnpack(TensorWriter &w) {
  Value source = w.input(2);
  Dims packed = w.shapeOf(source), plain;
  Layout layout;
  if (auto earlier = findSource<PackOp>(w, source);
      earlier && w.random.chance(0.75)) {
    plain = w.shapeOf(earlier.getSource());
    layout = layoutOf(earlier, plain.size(),
                      ArrayRef(packed).drop_front(plain.size()));
  } else {
    size_t count = w.random.between(1, packed.size() / 2);
    plain.resize(packed.size() - count);
    layout = drawOrders(w, plain.size(), count);
    layout.tiles = Dims(ArrayRef(packed).take_back(count));
    for (auto [d, size] : llvm::zip(layout.outer, packed))
      plain[d] = size;
    bool dropsPadding = w.random.chance(0.5);
    for (auto [d, tile] : llvm::zip(layout.tiled, layout.tiles))
      plain[d] = plain[d] * tile - (dropsPadding ? w.random.below(tile) : 0);
  }
  LayoutOperands operands(w, layout, 0.1);
  source = operands.conform(w, source);
  w.offer(w.create<UnPackOp>(source, w.destination(elementOf(source), plain),
                             layout.tiled, operands.tiles,
                             operands.permutation),
          plain);
}

//===----------------------------------------------------------------------===//
// Edits
//===----------------------------------------------------------------------===//

namespace {

/// A pack or an unpack, as the shape of its plain tensor and its layout.
template <typename OpT>
struct Relayout {
  static constexpr bool packs = std::is_same_v<OpT, PackOp>;
  OpT op;
  Dims plain;
  Layout layout;

  /// Nothing unless all its sizes and tiles are static.
  static std::optional<Relayout> of(OpT op) {
    if (!op.getSourceType().hasStaticShape() ||
        !op.getDestType().hasStaticShape() || !op.getInnerTiles().empty())
      return std::nullopt;
    Dims plain((packs ? op.getSourceType() : op.getDestType()).getShape());
    return Relayout{op, plain,
                    layoutOf(op, plain.size(), op.getStaticInnerTiles())};
  }

  /// Makes the op say what this does.
  LogicalResult apply(Case *shrunk = nullptr) {
    Dims source = plain, dest = layout.packedShape(plain);
    if (!packs)
      std::swap(source, dest);
    if (failed(fitOperand(op.getSourceMutable(), source, shrunk)) ||
        failed(fitOperand(op.getDestMutable(), dest, shrunk)))
      return failure();
    op.getResult().setType(op.getDestType());
    op.setInnerDimsPos(layout.tiled);
    op.setStaticInnerTiles(layout.tiles);
    if (!llvm::is_sorted(layout.outer))
      op.setOuterDimsPerm(ArrayRef<int64_t>(layout.outer));
    else if (shrunk || !op.getOuterDimsPerm().empty())
      op.removeOuterDimsPermAttr();
    if constexpr (packs)
      if (!op.getPaddingValue() && !layout.divides(plain)) {
        OpBuilder builder(op);
        Type element = op.getSourceType().getElementType();
        std::optional<ScalarType> type = ScalarType::of(element);
        if (!type)
          return failure();
        op.getPaddingValueMutable().assign(edit::makeConstant(
            builder, element,
            edit::numbered(*type, {}, [](int64_t) { return 0; })));
      }
    return success();
  }

  /// For an unpack: takes the tiles from the source, and keeps as much of the
  /// plain shape as fits it.
  void followSource() {
    ArrayRef<int64_t> packed = op.getSourceType().getShape();
    layout.tiles = Dims(packed.drop_front(plain.size()));
    Dims old = plain;
    for (auto [d, size] : llvm::zip(layout.outer, packed))
      plain[d] = size;
    for (auto [d, tile] : llvm::zip(layout.tiled, layout.tiles))
      if (plain[d] > 0)
        plain[d] =
            std::clamp(old[d], (plain[d] - 1) * tile + 1, plain[d] * tile);
  }

  /// Removes a plain dimension that is not tiled.
  void dropDimension(int64_t dropped) {
    plain.erase(plain.begin() + dropped);
    llvm::erase(layout.outer, dropped);
    for (int64_t &d : llvm::concat<int64_t>(layout.outer, layout.tiled))
      d -= d > dropped;
  }
};

} // namespace

template <typename OpT>
static LogicalResult refit(OpT op, ShapeRule) {
  op.getResult().setType(op.getDestType());
  std::optional<Relayout<OpT>> relayout = Relayout<OpT>::of(op);
  if (!relayout)
    return success();
  if (relayout->packs)
    relayout->layout.tiles =
        Dims(op.getDestType().getShape().drop_front(op.getSourceRank()));
  else
    relayout->followSource();
  return llvm::is_contained(relayout->layout.tiles, 0) ? failure()
                                                       : relayout->apply();
}

template <typename OpT>
static bool changeLayout(OpT op, Mutation &mutation) {
  std::optional<Relayout<OpT>> relayout = Relayout<OpT>::of(op);
  if (!relayout || relayout->layout.tiles.empty())
    return false;
  Random &random = mutation.random;
  Layout &layout = relayout->layout;
  Layout old = layout;
  if (relayout->packs && random.chance(0.5)) {
    int64_t &tile = layout.tiles[random.below(layout.tiles.size())];
    tile = edit::nudge(tile, random, 1);
  } else {
    random.shuffle(random.chance(0.5) ? layout.outer : layout.tiled);
  }
  if (!relayout->packs)
    relayout->followSource();
  return layout != old && succeeded(relayout->apply());
}

template <typename OpT>
static void shrinkLayout(OpT op, Edits &edits) {
  std::optional<Relayout<OpT>> old = Relayout<OpT>::of(op);
  if (!old)
    return;
  auto offer = [&](function_ref<void(Relayout<OpT> &)> change) {
    Relayout<OpT> simpler = *old;
    change(simpler);
    edits.push_back([simpler](Case &c) mutable {
      return failed(simpler.apply(&c)) ? failure()
                                       : edit::propagateShapes(*c.module);
    });
  };
  // Any other user takes the rank of its operand on trust.
  bool isReturned = llvm::all_of(op->getUsers(), llvm::IsaPred<func::ReturnOp>);
  for (int64_t d : llvm::seq<int64_t>(old->plain.size())) {
    if (isReturned && !llvm::is_contained(old->layout.tiled, d))
      offer([&](Relayout<OpT> &r) { r.dropDimension(d); });
    for (int64_t size : edit::smallerThan(old->plain[d], 1))
      offer([&](Relayout<OpT> &r) { r.plain[d] = size; });
  }
  for (size_t i : llvm::seq(old->layout.tiles.size())) {
    if (old->layout.tiles.size() > 1)
      offer([&](Relayout<OpT> &r) {
        r.layout.tiled.erase(r.layout.tiled.begin() + i);
        r.layout.tiles.erase(r.layout.tiles.begin() + i);
      });
    for (int64_t tile : edit::smallerThan(old->layout.tiles[i], 1))
      offer([&](Relayout<OpT> &r) { r.layout.tiles[i] = tile; });
  }
  if (!op.getOuterDimsPerm().empty())
    offer([](Relayout<OpT> &r) { llvm::sort(r.layout.outer); });
}

template <typename OpT>
static Cost costOf(OpT op) {
  Cost cost{.windows = !op.getOuterDimsPerm().empty()};
  for (int64_t tile : op.getStaticInnerTiles())
    cost.windows += 1 + edit::weigh(std::max<int64_t>(tile, 1));
  return cost;
}

template <typename OpT>
static void addEdits(OpModel &model) {
  model.refit = refit<OpT>;
  model.cost = costOf<OpT>;
  model.mutateBy(Change::Attribute, changeLayout<OpT>);
  model.shrinkBy(Move::ShrinkWindow, shrinkLayout<OpT>);
}

//===----------------------------------------------------------------------===//
// Lowering
//===----------------------------------------------------------------------===//

// The shortcuts for ops that only pad or slice are off, so that a baseline
// takes one path.
constexpr StringLiteral lowerPacks = R"mlir(
!pack = !transform.op<"linalg.pack">
!unpack = !transform.op<"linalg.unpack">
!transpose = !transform.op<"linalg.transpose">
module attributes {transform.with_named_sequence} {
  transform.named_sequence @lower_packs(%root: !transform.any_op {transform.readonly}) {
    %packs = transform.structured.match ops{["linalg.pack"]} in %root : (!transform.any_op) -> !pack
    transform.structured.lower_pack %packs {lowerPadLikeWithInsertSlice = false}
      : (!pack) -> (!transform.op<"tensor.pad">, !transform.op<"tensor.expand_shape">, !transpose)
    %unpacks = transform.structured.match ops{["linalg.unpack"]} in %root : (!transform.any_op) -> !unpack
    transform.structured.lower_unpack %unpacks {lowerUnpadLikeWithExtractSlice = false}
      : (!unpack) -> (!transform.op<"tensor.empty">, !transpose, !transform.op<"tensor.collapse_shape">,
                      !transform.op<"tensor.extract_slice">)
    transform.yield
  }
}
)mlir";

void addPack(Registry &registry) {
  addEdits<PackOp>(registry.define<PackOp>(runPack));
  addEdits<UnPackOp>(registry.define<UnPackOp>(runUnpack));
  registry.model<PackOp>().shrinkBy(Move::DropOperand,
                                    [](PackOp op, Edits &edits) {
                                      if (op.getPaddingValue())
                                        edits.push_back([=](Case &) mutable {
                                          op.getPaddingValueMutable().clear();
                                          return success();
                                        });
                                    });
  registry.add<Recipe>({{feature::relayoutPack, 0.4, writePack},
                        {feature::relayoutUnpack, 0.3, writeUnpack}});
  registry.add(WrittenOps::by<TensorWriter>({"linalg.pack", "linalg.unpack"}));
  registry.add(LoweringStep::ofSchedule(
      Level::ElementwiseOnTensors, "entry-point=lower_packs", lowerPacks,
      [](const Contents &c) {
        return c.has({"linalg.pack", "linalg.unpack"});
      }));
}

} // namespace passfuzz::dialects::linalg
