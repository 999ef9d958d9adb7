//===- Memory.cpp - Loads and stores of contiguous vectors ----------------===//

#include "dialects/vector/Memory.h"
#include "dialects/vector/Arrays.h"
#include "passfuzz/Editing.h"
#include "passfuzz/OracleHints.h"
#include "passfuzz/Targets.h"

#include "mlir/Dialect/AMDGPU/IR/AMDGPUDialect.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace passfuzz::dialects::vector {

using namespace common;

/// The element that `lane` stands for. Lanes run along the last dimensions. A
/// `start` that is too short, as that of a memref of vectors is, goes on with
/// zeros.
static Dims locate(const MemRef &view, Index start, Index lane) {
  Dims index(start);
  index.resize(view.rank());
  for (auto [subscript, position] :
       llvm::zip(llvm::reverse(index), llvm::reverse(lane)))
    subscript = uint64_t(subscript) + position;
  return index;
}

/// Whether a vector has several lanes along a dimension that the view lacks.
static bool outranks(ArrayRef<int64_t> vector, const MemRef &view) {
  return vector.size() > view.shape.size() &&
         elementCount(vector.drop_back(view.shape.size())) > 1;
}

/// Whether a vector leaves its row, but only for the rows that adjoin it in
/// memory. That is out of bounds by the documentation, yet it works on CPUs,
/// and MLIR's folding of collapse_shape and its lowering of gather rely on it.
static bool reachesOtherRows(const MemRef &view, Index start,
                             ArrayRef<int64_t> vector) {
  if (vector.empty() || start.size() != view.shape.size() || start.empty() ||
      elementCount(vector.drop_back()) > 1)
    return false;
  Wide first = start.back(), span = view.shape.back();
  auto fits = [&] { return first >= 0 && first + vector.back() <= span; };
  if (fits())
    return false;
  for (size_t d = start.size() - 1; d-- > 0 && span <= INT64_MAX;) {
    if (view.shape[d] > 1 && view.strides[d] != span)
      return false;
    first += start[d] * span;
    span *= view.shape[d];
    if (fits())
      return true;
  }
  return false;
}

static LogicalResult spansRows(Interpreter &in, Operation *op) {
  return in.undecided(op, "vector-spans-rows",
                      "whether a vector may span rows is up to the target");
}

/// Checks what a contiguous load or store needs, beyond its lanes' bounds.
static LogicalResult checkStart(Interpreter &in, Operation *op,
                                const MemRef &view, Index start,
                                ArrayRef<int64_t> vector) {
  if (outranks(vector, view))
    return in.unsupported(op, "the vector has a higher rank than the memref");
  if (in.options().isReference &&
      isa<mlir::affine::AffineDialect>(op->getDialect()) && !vector.empty() &&
      vector.back() > 1 && view.strides.back() != 1)
    return in.undecided(op, "strided-vector", "its lanes are not contiguous");
  if (!reachesOtherRows(view, start, vector))
    return in.checkBounds(op, start, view.shape);
  if (failed(in.checkBounds(op, start.drop_back(),
                            ArrayRef(view.shape).drop_back())))
    return failure();
  return spansRows(in, op);
}

/// "Not all targets may support" such a load, and LLVM does not.
constexpr StringLiteral loadPastTheEnd = "vector-load-past-the-end";

static bool loadsVector(Operation *op) {
  return isa<LoadOp, mlir::affine::AffineVectorLoadOp>(op);
}

static bool hasLoadedPastTheEnd(Interpreter &in, Operation *op) {
  return loadsVector(op) && llvm::any_of(in.tensor(op->getResult(0)).elements,
                                         [&](const Scalar &lane) {
                                           return lane.isPoison() &&
                                                  in.originOf(lane).op == op;
                                         });
}

/// Whether the target checks the bounds of the buffer that `op` loads from.
static bool isGuardedByTarget(Operation *op) {
  auto load = dyn_cast<LoadOp>(op);
  auto space = dyn_cast_if_present<amdgpu::AddressSpaceAttr>(
      load ? load.getMemRefType().getMemorySpace() : Attribute());
  return space && space.getValue() == amdgpu::AddressSpace::FatRawBuffer;
}

FailureOr<Tensor> loadVector(Interpreter &in, Operation *op, const MemRef &view,
                             Index start) {
  Dims shape = resultShape(in, op);
  if ((!isGuardedByTarget(op) || outranks(shape, view)) &&
      failed(checkStart(in, op, view, start, shape)))
    return failure();
  return tabulate(in, op, shape, [&](Index lane) -> FailureOr<Scalar> {
    Dims index = locate(view, start, lane);
    if (llvm::equal(index, view.shape, std::less<uint64_t>()))
      return in.memory().load(op, view, index);
    in.tolerate(loadPastTheEnd);
    return in.poison(op,
                     formatv("element {0} is outside shape {1}",
                             dimsToString(index), dimsToString(view.shape)),
                     Fault::OutOfBounds);
  });
}

LogicalResult storeVector(Interpreter &in, Operation *op, const MemRef &view,
                          Index start, const Tensor &vector) {
  if (failed(checkStart(in, op, view, start, vector.shape)) ||
      failed(in.charge(op, vector.size())))
    return failure();
  return forEachIndex(vector.shape, [&](Index lane) {
    return in.memory().store(op, view, locate(view, start, lane),
                             vector.at(lane));
  });
}

/// The subscripts of a load or store, at which its stated alignment must hold.
template <typename OpT>
static FailureOr<Dims> alignedStart(Interpreter &in, OpT op) {
  FailureOr<Dims> start = in.concrete(op, ValueRange(op.getIndices()));
  if (failed(start) ||
      failed(in.memory().checkAlignment(op, in.memRef(op.getBase()), *start,
                                        op.getAlignment())))
    return failure();
  return start;
}

static LogicalResult load(Interpreter &in, LoadOp op) {
  FailureOr<Dims> start = alignedStart(in, op);
  if (failed(start))
    return failure();
  return setResult(in, op, loadVector(in, op, in.memRef(op.getBase()), *start));
}

static LogicalResult store(Interpreter &in, StoreOp op) {
  FailureOr<Dims> start = alignedStart(in, op);
  if (failed(start))
    return failure();
  return storeVector(in, op, in.memRef(op.getBase()), *start,
                     in.tensor(op.getValueToStore()));
}

/// Visits each lane that the mask of `op` sets, and the element that it stands
/// for. Expanding and compressing leave no gaps in a row for the other lanes.
template <typename OpT>
static LogicalResult
forEachSetLane(Interpreter &in, OpT op,
               function_ref<LogicalResult(Index lane, Index index)> visit) {
  constexpr bool packs = llvm::is_one_of<OpT, ExpandLoadOp, CompressStoreOp>();
  const MemRef &view = in.memRef(op.getBase());
  const Tensor &mask = in.tensor(op.getMask());
  if (holdsVectors(op.getMemRefType()) || mask.rank() > view.rank() ||
      mask.shape != in.shapeOf(op.getVectorType()))
    return in.unsupported(op, "its memref or mask does not match its vector");
  FailureOr<Dims> start, bits;
  if (failed(start = alignedStart(in, op)) ||
      failed(bits = in.concrete(op, mask)) ||
      failed(in.charge(op, mask.size())))
    return failure();
  // A pass may split a start below 0, whose lanes are off, into a row below 0.
  bool maySpanRows =
      mask.rank() == 1 &&
      (!in.options().isReference ||
       llvm::equal(llvm::drop_end(*start), llvm::drop_end(view.shape),
                   std::less<uint64_t>()));
  int64_t setInRow = 0;
  return forEachIndex(mask.shape, [&](Index lane) {
    if (lane.back() == 0)
      setInRow = 0;
    if (!mask.at(lane).asBool())
      return success();
    Dims offset(lane);
    if (packs)
      offset.back() = setInRow++;
    Dims index = locate(view, *start, offset);
    if (maySpanRows && reachesOtherRows(view, index, 1))
      return spansRows(in, op);
    return visit(lane, index);
  });
}

template <typename OpT>
static LogicalResult loadSetLanes(Interpreter &in, OpT op) {
  FailureOr<Tensor> result = updatable(in, op, in.tensor(op.getPassThru()));
  auto loadLane = [&](Index lane, Index index) -> LogicalResult {
    FailureOr<Scalar> value =
        in.memory().load(op, in.memRef(op.getBase()), index);
    if (succeeded(value))
      result->at(lane) = *value;
    return value;
  };
  if (failed(result) || failed(forEachSetLane(in, op, loadLane)))
    return failure();
  return setResult(in, op, std::move(result));
}

template <typename OpT>
static LogicalResult storeSetLanes(Interpreter &in, OpT op) {
  return forEachSetLane(in, op, [&](Index lane, Index index) {
    return in.memory().store(op, in.memRef(op.getBase()), index,
                             in.tensor(op.getValueToStore()).at(lane));
  });
}

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

/// Now and then, an alignment that `place` is known to have.
static llvm::MaybeAlign drawAlignment(VectorWriter &w, const Place &place) {
  if (!w.policy.wants("memory.aligned", 0.15))
    return {};
  auto whole = place.array.value.getDefiningOp<mlir::memref::AllocaOp>();
  if (whole && llvm::all_of(place.subscripts, [](Value subscript) {
        return isZeroInteger(subscript);
      }))
    return llvm::Align(whole.getAlignment().value_or(1));
  return llvm::Align(ScalarType::of(place.array.type())->width / 8);
}

/// Loads and stores lower only with one dimension, or without a mask with none.
static std::optional<Place> placeFor(VectorWriter &w, VectorType type,
                                     bool isMasked) {
  if ((isMasked && type.getRank() == 0) ||
      (type.getRank() > 1 && !w.wantsUnlowered()) ||
      !llvm::isPowerOf2_32(ScalarType::of(type)->width))
    return std::nullopt;
  return drawPlace(w, axesOf(type), type.getElementType());
}

static Value ofLoad(VectorWriter &w, VectorType type) {
  std::optional<Place> place = placeFor(w, type, /*isMasked=*/false);
  if (!place)
    return {};
  return w.create<LoadOp>(type, place->array.value, place->subscripts,
                          /*nontemporal=*/false, drawAlignment(w, *place));
}

static Value writeStore(VectorWriter &w, StringRef, Value subject) {
  std::optional<Place> place =
      placeFor(w, vectorTypeOf(subject), /*isMasked=*/false);
  if (!place)
    return {};
  w.create<StoreOp>(subject, place->array.value, place->subscripts,
                    /*nontemporal=*/false, drawAlignment(w, *place));
  return subject;
}

/// Any mask; or moves `place` toward the end of its row, and masks off the
/// lanes that then pass it.
static Value drawMask(VectorWriter &w, VectorType type, Place &place) {
  if (type.getRank() != 1 ||
      !w.policy.wants(feature::transferOverhanging, 0.25))
    return w.maskFor(type);
  int64_t size = place.array.shape.back();
  place.subscripts.back() = w.position(size);
  Value rest = w.create<arith::SubIOp>(w.index(size), place.subscripts.back());
  return w.create<CreateMaskOp>(type.clone(w.builder.getI1Type()), rest);
}

template <typename OpT>
static Value ofSetLanes(VectorWriter &w, VectorType type) {
  std::optional<Place> place = placeFor(w, type, /*isMasked=*/true);
  if (!place || (std::is_same_v<OpT, ExpandLoadOp> && type.isScalable()))
    return {};
  Value mask = drawMask(w, type, *place), others = w.valueOf(type);
  return w.create<OpT>(type, place->array.value, place->subscripts, mask,
                       others, drawAlignment(w, *place));
}

template <typename OpT>
static Value writeSetLanes(VectorWriter &w, StringRef, Value subject) {
  VectorType type = vectorTypeOf(subject);
  std::optional<Place> place = placeFor(w, type, /*isMasked=*/true);
  if (!place)
    return {};
  Value mask = drawMask(w, type, *place);
  llvm::MaybeAlign alignment = drawAlignment(w, *place);
  // CompressStoreOp's builder for an alignment swaps the mask and the value.
  w.create<OpT>(place->array.value, place->subscripts, mask, subject,
                alignment ? w.builder.getI64IntegerAttr(alignment->value())
                          : IntegerAttr());
  return subject;
}

/// Writes elements and loads them as one vector.
static Value writeTypeCast(VectorWriter &w, StringRef, Value subject) {
  VectorType type = vectorTypeOf(subject);
  if (!llvm::is_contained({1, 2, 4, 8}, type.getShape().back()))
    return {};
  Value buffer = w.create<mlir::memref::AllocaOp>(
      MemRefType::get(type.getShape(), type.getElementType()),
      w.builder.getI64IntegerAttr(64));
  w.create<TransferWriteOp>(subject, buffer,
                            SmallVector<Value>(type.getRank(), w.index(0)));
  return w.create<mlir::memref::LoadOp>(w.create<TypeCastOp>(buffer),
                                        ValueRange());
}

//===----------------------------------------------------------------------===//
// Editing
//===----------------------------------------------------------------------===//

static SmallVector<Attribute> alignmentsOf(Operation *op) {
  if (op->getName().getDialectNamespace() != "vector")
    return {};
  Builder builder(op);
  return {Attribute(), builder.getI64IntegerAttr(4),
          builder.getI64IntegerAttr(16)};
}

static bool statesNoAlignment(Operation *op) {
  return isa<LoadOp, StoreOp, MaskedLoadOp, MaskedStoreOp, GatherOp, ScatterOp,
             TransferReadOp, TransferWriteOp>(op) &&
         !op->getAttr("alignment");
}

void addMemoryOps(Registry &registry) {
  registry.define<LoadOp>(load);
  registry.add(LossyLowering{loadPastTheEnd, loadsVector});
  for (StringRef pass : {"convert-vector-to-llvm", "convert-to-llvm"})
    registry.add(PassAssumption{pass, "no vector load leaves its memref",
                                hasLoadedPastTheEnd});
  registry.add(PassPrecondition{
      "convert-vector-to-llvm", "each vector access states its alignment",
      statesNoAlignment, "aligned-vectors", "use-vector-alignment"});
  registry.define<StoreOp>(store);
  registry.define<MaskedLoadOp>(loadSetLanes<MaskedLoadOp>);
  registry.define<MaskedStoreOp>(storeSetLanes<MaskedStoreOp>);
  registry.define<ExpandLoadOp>(loadSetLanes<ExpandLoadOp>);
  registry.define<CompressStoreOp>(storeSetLanes<CompressStoreOp>);
  // A view lists the dimensions of its vectors too, so it stays the same.
  registry.define(TypeCastOp::getOperationName(), forwardOperands);
  using types::Numbers;
  constexpr unsigned scalable = Recipe::Dynamic;
  registry.add<Recipe>({
      {feature::vectorStore, 1.5, writeStore, Numbers, scalable, 0, 2},
      {feature::vectorMaskedStore, 1, writeSetLanes<MaskedStoreOp>, Numbers,
       scalable, 1, 2},
      {feature::vectorCompressStore, 0.7, writeSetLanes<CompressStoreOp>,
       Numbers, 0, 1, 1},
      {featureOf<TypeCastOp>, 0.15, writeTypeCast, Numbers, 0, 1, 2},
  });
  registry.add<Recipe>({
      {feature::vectorLoad, 2, ofLoad, Numbers},
      {feature::vectorMaskedLoad, 1, ofSetLanes<MaskedLoadOp>, Numbers},
      {feature::vectorExpandLoad, 0.6, ofSetLanes<ExpandLoadOp>, Numbers},
  });

  addProperties<LoadOp, StoreOp, MaskedLoadOp, MaskedStoreOp, ExpandLoadOp,
                CompressStoreOp>(registry, OpModel::Subscripted);
  registry.add(Setting{"alignment", alignmentsOf, /*isPromise=*/true});
}

} // namespace passfuzz::dialects::vector
