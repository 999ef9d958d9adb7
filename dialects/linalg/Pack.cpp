//===- Pack.cpp - Packing a tensor into tiles, and unpacking it -----------===//

#include "dialects/common/Shapes.h"
#include "dialects/linalg/Families.h"
#include "passfuzz/LoweringStep.h"

namespace passfuzz::dialects::linalg {

using namespace common;

namespace {

/// How the dimensions of a packed tensor relate to those of a plain one.
struct Layout {
  /// The plain dimension behind each outer one.
  Dims outer;
  /// The plain dimension that each inner one tiles, and by how much.
  Dims tiled, tiles;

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
  if (allowed != needed)
    return in.undecided(op, "it drops a whole tile");
  return setResult(in, op, tabulate(in, op, shape, [&](Index index) {
                     return source.at(layout->packedIndex(index));
                   }));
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
  registry.define<PackOp>(runPack);
  registry.define<UnPackOp>(runUnpack);
  registry.add(LoweringStep::ofSchedule(
      Level::ElementwiseOnTensors, "entry-point=lower_packs", lowerPacks,
      [](const Contents &c) {
        return c.has({"linalg.pack", "linalg.unpack"});
      }));
}

} // namespace passfuzz::dialects::linalg
