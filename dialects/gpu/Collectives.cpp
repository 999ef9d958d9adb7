//===- Collectives.cpp - Ops that threads run together --------------------===//

#include "dialects/common/Shapes.h"
#include "dialects/common/Unordered.h"
#include "dialects/gpu/Workgroup.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "llvm/ADT/StringSwitch.h"

namespace passfuzz::dialects::gpu {

using namespace common;
using namespace mlir::gpu;

using Arrivals = ArrayRef<Arrival *>;

static LogicalResult meet(Interpreter &in, Operation *op,
                          const Collective &collective) {
  Workgroup *block = Workgroup::around(in, op);
  return block ? block->meet(op, collective) : failure();
}

/// A value like `datum`, in which each element is `element(position)`.
static Datum eachElement(const Datum &datum,
                         function_ref<Scalar(size_t)> element) {
  if (datum.isScalar())
    return element(0);
  Tensor tensor = datum.tensor();
  for (auto [position, scalar] : llvm::enumerate(tensor.elements))
    scalar = element(position);
  return tensor;
}

static Datum poisonLike(Interpreter &in, Operation *op, const Datum &datum,
                        const Twine &why) {
  Scalar poison = in.poison(op, why);
  return eachElement(datum, [&](size_t) { return poison; });
}

static LogicalResult barrier(Interpreter &in, BarrierOp op) {
  return meet(in, op, {.isOfBlock = true, .exchange = [&](Arrivals) {
                         Workgroup::around(in, op)->orderMemory();
                         return success();
                       }});
}

//===----------------------------------------------------------------------===//
// Reductions
//===----------------------------------------------------------------------===//

static Combiner combinerOf(AllReduceOperation kind, ScalarType type) {
  StringRef name = stringifyAllReduceOperation(kind);
  return *arith::symbolizeAtomicRMWKind(
      llvm::StringSwitch<StringRef>(name)
          .Case("add", type.isFloat() ? "addf" : "addi")
          .Case("mul", type.isFloat() ? "mulf" : "muli")
          .Case("and", "andi")
          .Case("or", "ori")
          .Case("xor", "xori")
          .EndsWith("si", name.drop_back())
          .EndsWith("ui", name.drop_back())
          .Default(name));
}

/// Gives each of `lanes` the reduction of their first operands.
static void reduceAmong(Arrivals lanes, AllReduceOperation kind,
                        ScalarType type) {
  Combiner combiner = combinerOf(kind, type);
  Datum result = eachElement(lanes.front()->operands[0], [&](size_t position) {
    auto termOf = [&](const Arrival *lane) {
      return elementsOf(lane->operands[0])[position];
    };
    Reduction reduction(combiner, type, termOf(lanes.front()));
    for (const Arrival *lane : lanes.drop_front())
      reduction.add(termOf(lane));
    return reduction.result();
  });
  for (Arrival *lane : lanes)
    lane->results = {result};
}

static LogicalResult allReduce(Interpreter &in, AllReduceOp op) {
  auto exchange = [&](Arrivals threads) {
    if (op.getOp()) {
      reduceAmong(threads, *op.getOp(), typeOf(op.getValue()));
      return success();
    }
    if (!op.getBody().hasOneBlock())
      return in.unsupported(op, "its region branches");
    RegionReduction reduction(op.getBody(), threads.front()->operands[0]);
    for (const Arrival *thread : threads.drop_front())
      if (failed(reduction.add(in, thread->operands[0])))
        return failure();
    for (Arrival *thread : threads)
      thread->results = {reduction.result()};
    return success();
  };
  return meet(in, op,
              {.isOfBlock = true,
               .mayDiverge = !op.getUniform(),
               .exchange = exchange});
}

static LogicalResult subgroupReduce(Interpreter &in, SubgroupReduceOp op) {
  int64_t stride = op.getClusterStride(),
          size = op.getClusterSize().value_or(subgroupSize);
  if (size * stride > subgroupSize)
    return in.undecided(op, "its clusters need a larger subgroup");
  auto exchange = [&](Arrivals lanes) {
    for (int64_t start = 0; start < subgroupSize; start += size * stride) {
      for (int64_t first = start; first < start + stride; ++first) {
        SmallVector<Arrival *> cluster;
        for (int64_t member = 0; member < size; ++member)
          cluster.push_back(lanes[first + member * stride]);
        reduceAmong(cluster, op.getOp(), typeOf(op.getValue()));
      }
    }
    return success();
  };
  // A block need not fill its last subgroup, so even `uniform` is no promise.
  return meet(
      in, op,
      {.width = subgroupSize, .mayDiverge = true, .exchange = exchange});
}

//===----------------------------------------------------------------------===//
// Moving values between lanes
//===----------------------------------------------------------------------===//

/// Gives each of the first `width` lanes the value of the lane `sourceOf` it.
static LogicalResult
permute(Interpreter &in, Operation *op, int64_t width,
        function_ref<FailureOr<int64_t>(int64_t, const Arrival &)> sourceOf) {
  if (width < 1 || width > subgroupSize)
    return in.undecided(op, "width " + Twine(width) + " fits no subgroup of " +
                                Twine(subgroupSize));
  auto exchange = [&](Arrivals lanes) {
    for (auto [number, lane] : llvm::enumerate(lanes)) {
      if (!lane)
        continue;
      FailureOr<int64_t> source = sourceOf(number, *lane);
      if (failed(source))
        return failure();
      bool isValid = int64_t(number) < width && *source >= 0 && *source < width;
      lane->results = {isValid ? lanes[*source]->operands[0]
                               : poisonLike(in, op, lane->operands[0],
                                            "a lane is outside the width"),
                       Scalar::boolean(isValid)};
    }
    return success();
  };
  return meet(in, op, {.width = width, .exchange = exchange});
}

static LogicalResult shuffle(Interpreter &in, ShuffleOp op) {
  FailureOr<int64_t> width = in.concrete(op, in.scalar(op.getWidth()));
  if (failed(width))
    return failure();
  auto sourceOf = [&](int64_t lane,
                      const Arrival &arrival) -> FailureOr<int64_t> {
    FailureOr<int64_t> offset = in.concrete(op, arrival.operands[1].scalar());
    if (failed(offset))
      return failure();
    if (arrival.operands[2].scalar().asInt() != *width)
      return in.undefined(op, "its width differs between lanes");
    ShuffleMode mode = op.getMode();
    return mode == ShuffleMode::XOR    ? lane ^ *offset
           : mode == ShuffleMode::DOWN ? lane + *offset
           : mode == ShuffleMode::UP   ? lane - *offset
                                       : *offset;
  };
  return permute(in, op, *width, sourceOf);
}

static LogicalResult rotate(Interpreter &in, RotateOp op) {
  return permute(in, op, op.getWidth(), [&](int64_t lane, const Arrival &) {
    return FailureOr<int64_t>((lane + op.getOffset()) % op.getWidth());
  });
}

static LogicalResult broadcast(Interpreter &in, SubgroupBroadcastOp op) {
  auto exchange = [&](Arrivals lanes) {
    FailureOr<int64_t> source = 0;
    if (op.getLane() &&
        failed(source = in.concrete(op, lanes[0]->operands[1].scalar())))
      return failure();
    bool isValid = *source >= 0 && *source < subgroupSize &&
                   (!op.getLane() ||
                    llvm::all_of(
                        lanes,
                        [&](const Arrival *lane) {
                          return lane->operands[1].scalar().asInt() == *source;
                        }));
    for (Arrival *lane : lanes)
      lane->results = {isValid ? lanes[*source]->operands[0]
                               : poisonLike(in, op, lane->operands[0],
                                            "the lanes name no one source")};
    return success();
  };
  if (!isa<IntegerType, IndexType, FloatType, VectorType>(op.getType()))
    return in.unsupported(op, "it is applied to no number");
  return meet(
      in, op,
      {.width = subgroupSize, .mayDiverge = true, .exchange = exchange});
}

//===----------------------------------------------------------------------===//
// Vectors that are spread over a warp
//===----------------------------------------------------------------------===//

/// The part of the shape `whole` that `lane` holds. The lanes take the parts in
/// row-major order.
static Slice partOf(ArrayRef<int64_t> whole, ArrayRef<int64_t> part,
                    int64_t lane) {
  Slice slice{Dims(whole.size()), Dims(part), Dims(whole.size(), 1),
              llvm::to_vector<6>(llvm::seq<int64_t>(whole.size()))};
  for (size_t d = whole.size(); d-- > 0;) {
    int64_t count = whole[d] / part[d];
    slice.offsets[d] = lane % count * part[d];
    lane /= count;
  }
  return slice;
}

static LogicalResult runOnLane0(Interpreter &in, WarpExecuteOnLane0Op op,
                                Arrivals lanes) {
  for (auto [number, lane] : llvm::enumerate(lanes))
    if (const Scalar &id = lane->operands[0].scalar();
        !id.isExact() || id.asInt() != int64_t(number))
      return in.undecided(op, "its lane id is not that of the lane");
  Data arguments;
  for (auto [number, argument] :
       llvm::enumerate(op.getBody()->getArguments())) {
    if (argument.getType() == op.getArgs()[number].getType()) {
      arguments.push_back(lanes[0]->operands[number + 1]);
      continue;
    }
    FailureOr<Tensor> whole = in.makeTensor(
        op, typeOf(argument), cast<VectorType>(argument.getType()).getShape());
    if (failed(whole))
      return failure();
    for (auto [id, lane] : llvm::enumerate(lanes)) {
      const Tensor &part = lane->operands[number + 1].tensor();
      partOf(whole->shape, part.shape, id).insert(part.elements, *whole);
    }
    arguments.push_back(std::move(*whole));
  }

  // A warp that is the whole block waits for lane 0, and lane 0 for it.
  Workgroup &block = *Workgroup::around(in, op);
  bool isBlock = block.size() == subgroupSize;
  if (isBlock)
    block.orderMemory();
  FailureOr<Data> yielded = in.run(op.getWarpRegion(), arguments);
  if (failed(yielded))
    return failure();
  if (isBlock)
    block.orderMemory();

  for (auto [whole, from, to] :
       llvm::zip(*yielded, op.getTerminator().getOperandTypes(),
                 op.getResultTypes())) {
    for (auto [id, lane] : llvm::enumerate(lanes)) {
      if (from == to) {
        lane->results.push_back(whole);
        continue;
      }
      FailureOr<Tensor> part =
          partOf(whole.tensor().shape, cast<VectorType>(to).getShape(), id)
              .extract(in, op, whole.tensor());
      if (failed(part))
        return failure();
      lane->results.push_back(std::move(*part));
    }
  }
  return success();
}

static LogicalResult warp(Interpreter &in, WarpExecuteOnLane0Op op) {
  if (op.getWarpSize() != subgroupSize)
    return in.undecided(op,
                        "its warp is no subgroup of " + Twine(subgroupSize));
  return meet(in, op, {.width = subgroupSize, .exchange = [&](Arrivals lanes) {
                         return runOnLane0(in, op, lanes);
                       }});
}

void addCollectives(Registry &registry) {
  registry.defineYields<YieldOp>();
  registry.define<BarrierOp>(barrier);
  registry.define<AllReduceOp>(allReduce);
  registry.define<SubgroupReduceOp>(subgroupReduce);
  registry.define<ShuffleOp>(shuffle);
  registry.define<RotateOp>(rotate);
  registry.define<SubgroupBroadcastOp>(broadcast);
  registry.define<WarpExecuteOnLane0Op>(warp);
}

} // namespace passfuzz::dialects::gpu
