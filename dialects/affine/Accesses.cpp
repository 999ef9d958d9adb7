//===- Accesses.cpp - Loads, stores and transfers -------------------------===//

#include "dialects/affine/Formula.h"
#include "dialects/affine/generator/Statements.h"
#include "dialects/common/Access.h"
#include "dialects/vector/Memory.h"
#include "passfuzz/generators/OpExamples.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace passfuzz::dialects::affine {

using namespace common;

//===----------------------------------------------------------------------===//
// Meanings
//===----------------------------------------------------------------------===//

template <typename OpT>
static LogicalResult load(Interpreter &in, OpT op) {
  FailureOr<Dims> index =
      applyMap(in, op, op.getMap(), pointOf(in, op.getIndices()));
  if (failed(index))
    return failure();
  const MemRef &view = in.memRef(op.getMemref());
  if (isa<VectorType>(op.getType()))
    return setResult(in, op, vector::loadVector(in, op, view, *index));
  return setResult(in, op, in.memory().load(op, view, *index));
}

template <typename OpT>
static LogicalResult store(Interpreter &in, OpT op) {
  FailureOr<Dims> index =
      applyMap(in, op, op.getMap(), pointOf(in, op.getIndices()));
  if (failed(index))
    return failure();
  const MemRef &view = in.memRef(op.getMemref());
  const Datum &value = in.get(op.getValue());
  return value.isScalar()
             ? in.memory().store(op, view, *index, value.scalar())
             : vector::storeVector(in, op, view, *index, value.tensor());
}

static LogicalResult startTransfer(Interpreter &in, AffineDmaStartOp op) {
  FailureOr<Dims> from, to;
  if (failed(from = applyMap(in, op, op.getSrcMap(),
                             pointOf(in, op.getSrcIndices()))) ||
      failed(to = applyMap(in, op, op.getDstMap(),
                           pointOf(in, op.getDstIndices()))))
    return failure();
  return DirectTransfer{op.getSrcMemRef(),
                        op.getDstMemRef(),
                        *from,
                        *to,
                        op.getNumElements(),
                        op.getStride(),
                        op.getNumElementsPerStride()}
      .run(in, op);
}

//===----------------------------------------------------------------------===//
// Repair, mutation and shrinking
//===----------------------------------------------------------------------===//

static LogicalResult dropSubscript(Operation *op, int64_t axis) {
  Formula formula = formulasOf(op).front();
  if (size_t(axis) >= formula.exprs.size())
    return failure();
  formula.exprs.erase(formula.exprs.begin() + axis);
  formula.store();
  return success();
}

/// The affine form can take in the ops that compute its subscripts. Without
/// subscripts it is no plainer, and passes may treat it otherwise.
static void offerAffineLoad(mlir::memref::LoadOp op, Edits &edits) {
  if (op.getIndices().empty())
    return;
  edits.push_back([=](Case &) mutable {
    OpBuilder builder(op);
    op->replaceAllUsesWith(AffineLoadOp::create(
        builder, op.getLoc(), op.getMemRef(), op.getIndices()));
    op.erase();
    return success();
  });
}

static void offerAffineStore(mlir::memref::StoreOp op, Edits &edits) {
  if (op.getIndices().empty())
    return;
  edits.push_back([=](Case &) mutable {
    OpBuilder builder(op);
    AffineStoreOp::create(builder, op.getLoc(), op.getValue(), op.getMemRef(),
                          op.getIndices());
    op.erase();
    return success();
  });
}

/// A loop that fetches one tile after another into fast memory, and reads it
/// there. No DMA lowers for the host, so only a pass that aims at it gets one.
static bool writeTileFetches(loops::LoopWriter &w) {
  if (!w.policy.aimsAt("dma.tiles") || !w.ownsSignature || w.here.depth > 0)
    return false;
  int64_t tile = w.random.between(1, 3),
          step = w.random.pick<int64_t>({1, tile});
  int64_t first = w.random.pick({0, 0, 1, 2}),
          end = first + step * w.random.between(1, 4);
  Value far = loops::newArray(w, end + tile).memref;
  Value out =
      w.random.chance(0.1) ? far : loops::newArray(w, end + tile).memref;
  auto type = MemRefType::get(tile, w.element, AffineMap(),
                              w.builder.getI64IntegerAttr(1));
  Value near = w.random.chance(0.1) ? w.addArgument(type)
                                    : w.create<mlir::memref::AllocaOp>(type);
  Value tag = w.create<mlir::memref::AllocaOp>(
      MemRefType::get(1, w.builder.getI32Type()));
  Value count = w.index(tile);
  auto at = [&](int64_t place) {
    return w.builder.getConstantAffineMap(place);
  };
  auto loop = w.create<AffineForOp>(first, end, step);
  loops::LoopWriter::Scope inside(w, loop.getBody());
  Value counter = loop.getInductionVar();
  w.create<AffineDmaStartOp>(far, w.builder.getDimIdentityMap(), counter, near,
                             at(0), ValueRange(), tag, at(0), ValueRange(),
                             count);
  w.create<AffineDmaWaitOp>(tag, at(0), ValueRange(), count);
  Value value =
      w.create<AffineLoadOp>(near, at(w.random.below(tile)), ValueRange());
  w.create<AffineStoreOp>(
      w.scalars.mix(value, w.scalars.operand(w.element)), out,
      w.builder.getSingleDimShiftAffineMap(w.random.below(tile + 1)), counter);
  return true;
}

constexpr StringLiteral examples = R"(
  func.func @compute(%m: memref<9xi32>, %i: index) {
    affine.prefetch %m[%i + 1], read, locality<3>, data : memref<9xi32>
    return
  }
  // -----
  func.func @compute(%m: memref<8xi32>) {
    %four = arith.constant 4 : index
    %near = memref.alloca() : memref<4xi32, 1>
    %tag = memref.alloca() : memref<1xi32>
    affine.dma_start %m[%four - 1], %near[0], %tag[0], %four
        : memref<8xi32>, memref<4xi32, 1>, memref<1xi32>
    affine.dma_wait %tag[0], %four : memref<1xi32>
    %0 = affine.load %near[2] : memref<4xi32, 1>
    return
  })";

void addAccessOps(Registry &registry) {
  registry.defineYields<AffinePrefetchOp, AffineDmaWaitOp>();
  registry.define<AffineLoadOp>(load<AffineLoadOp>);
  registry.define<AffineVectorLoadOp>(load<AffineVectorLoadOp>);
  registry.define<AffineStoreOp>(store<AffineStoreOp>);
  registry.define<AffineVectorStoreOp>(store<AffineVectorStoreOp>);
  registry.define<AffineDmaStartOp>(startTransfer);

  for (OpModel *model :
       modelsOf<AffineLoadOp, AffineStoreOp, AffineVectorLoadOp,
                AffineVectorStoreOp>(registry)) {
    model->is(OpModel::Subscripted).mutateBy(Change::Formula, changeFormula);
    model->dropAxis = dropSubscript;
  }
  for (OpModel *model :
       modelsOf<AffineVectorLoadOp, AffineVectorStoreOp>(registry))
    model->addTraits = [](Operation *, TraitWords &words) {
      words.companions.insert("vector");
    };
  registry.model<mlir::memref::LoadOp>().shrinkBy(Move::PlainAccess,
                                                  offerAffineLoad);
  registry.model<mlir::memref::StoreOp>().shrinkBy(Move::PlainAccess,
                                                   offerAffineStore);
  // It lists no `WrittenOps`, since programs with no aim lack its ops.
  registry.add(Recipe{"dma.tiles", 0.05, writeTileFetches});
  registry.add(OpExamples{"affine", examples});
}

} // namespace passfuzz::dialects::affine
