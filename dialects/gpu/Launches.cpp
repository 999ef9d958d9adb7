//===- Launches.cpp - Kernels, their ids, and the host's ops --------------===//

#include "dialects/common/Objects.h"
#include "dialects/common/Shapes.h"
#include "dialects/common/Tasks.h"
#include "dialects/gpu/Workgroup.h"
#include "passfuzz/OracleHints.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace passfuzz::dialects::gpu {

using namespace common;
using namespace mlir::gpu;

//===----------------------------------------------------------------------===//
// The host
//===----------------------------------------------------------------------===//

/// Runs `work` after the dependencies of `op`: as a task if it gives a token.
static LogicalResult enqueue(Interpreter &in, AsyncOpInterface op,
                             function_ref<LogicalResult()> work) {
  Tasks &tasks = in.state<Tasks>();
  Value token = op.getAsyncToken();
  FailureOr<size_t> host;
  if (token && failed(host = tasks.fork(in, op)))
    return failure();
  for (Value dependency : op.getAsyncDependencies()) {
    const Clock *clock = objectOf<Clock>(in, op, dependency);
    if (!clock)
      return failure();
    tasks.acquire(*clock);
  }
  if (failed(work()))
    return failure();
  if (!token)
    return success();
  Datum done = Datum::of(tasks.release());
  tasks.switchTo(*host);
  return in.set(token, std::move(done));
}

template <typename OpT>
static OpModel &defineQueued(Registry &registry,
                             LogicalResult (*work)(Interpreter &, OpT)) {
  return registry.define<OpT>([work](Interpreter &in, OpT op) {
    return enqueue(in, op, [&] { return work(in, op); });
  });
}

static FailureOr<MemRef> allocate(Interpreter &in, Operation *op, Value memory,
                                  ValueRange sizes, Storage storage) {
  auto type = cast<MemRefType>(memory.getType());
  if (!ScalarType::of(type.getElementType()) || holdsVectors(type))
    return in.unsupported(
        op, formatv("the interpreter lacks the type {0}", Type(type)));
  if (type.getNumDynamicDims() != sizes.size())
    return in.unsupported(op, "its memory has no static size");
  FailureOr<Dims> shape = resolveShape(in, op, type.getShape(), sizes);
  if (failed(shape))
    return failure();
  return in.memory().allocate(op, type, *shape, storage);
}

static void addHostOps(Registry &registry) {
  addObjectTypes<AsyncTokenType>(registry, "gpu");
  defineQueued<WaitOp>(registry,
                       [](Interpreter &, WaitOp) { return success(); });
  defineQueued<AllocOp>(registry, [](Interpreter &in, AllocOp op) {
    return setResult(
        in, op,
        allocate(in, op, op.getMemref(), op.getDynamicSizes(), Storage::Heap));
  });
  defineQueued<DeallocOp>(registry, [](Interpreter &in, DeallocOp op) {
    return in.memory().free(op, in.memRef(op.getMemref()));
  });
  defineQueued<MemcpyOp>(registry, [](Interpreter &in, MemcpyOp op) {
    FailureOr<Tensor> contents = in.memory().read(op, in.memRef(op.getSrc()));
    return failed(contents)
               ? failure()
               : in.memory().write(op, in.memRef(op.getDst()), *contents);
  });
  defineQueued<MemsetOp>(registry, [](Interpreter &in, MemsetOp op) {
    if (!in.get(op.getValue()).isScalar())
      return in.unsupported(op, "its elements are vectors");
    const MemRef &view = in.memRef(op.getDst());
    FailureOr<Tensor> contents =
        filled(in, op, view.type, view.shape, in.scalar(op.getValue()));
    return failed(contents) ? failure()
                            : in.memory().write(op, view, *contents);
  });
  for (StringRef name : {"gpu.host_register", "gpu.host_unregister"})
    registry.define(name, [](Interpreter &, Operation *) { return success(); });
}

//===----------------------------------------------------------------------===//
// Launches
//===----------------------------------------------------------------------===//

static FailureOr<Triple> sizesOf(Interpreter &in, Operation *op,
                                 KernelDim3 values) {
  FailureOr<Dims> sizes =
      in.concrete(op, ValueRange{values.x, values.y, values.z});
  if (failed(sizes))
    return failure();
  // An empty loop becomes a launch of no positive size, which starts nothing.
  Triple triple;
  llvm::transform(*sizes, triple.begin(),
                  [](int64_t size) { return std::max<int64_t>(size, 0); });
  return triple;
}

/// Appends fresh memory for each of `attributions`.
static LogicalResult attribute(Interpreter &in, Operation *op,
                               ArrayRef<BlockArgument> attributions,
                               Data &arguments) {
  for (Value attribution : attributions) {
    FailureOr<MemRef> view = allocate(in, op, attribution, {}, Storage::Stack);
    if (failed(view))
      return failure();
    arguments.push_back(std::move(*view));
  }
  return success();
}

static bool mayWait(Operation *kernel) {
  return anyOp(kernel, [](Operation *op) {
    return isa<BarrierOp, AllReduceOp, SubgroupReduceOp, ShuffleOp, RotateOp,
               SubgroupBroadcastOp, WarpExecuteOnLane0Op, CallOpInterface>(op);
  });
}

/// Runs `thread` in each thread of each block, on the kernel's attributions.
template <typename LaunchT, typename KernelT>
static LogicalResult
runGrid(Interpreter &in, LaunchT op, KernelT kernel,
        function_ref<LogicalResult(const Workgroup &, Data)> thread) {
  if (op.hasClusterSize())
    return in.unsupported(op, "it has clusters of blocks");
  FailureOr<Triple> grid, block;
  FailureOr<int64_t> sharedBytes = 0;
  if (failed(grid = sizesOf(in, op, op.getGridSizeOperandValues())) ||
      failed(block = sizesOf(in, op, op.getBlockSizeOperandValues())) ||
      (op.getDynamicSharedMemorySize() &&
       failed(sharedBytes =
                  in.concrete(op, in.scalar(op.getDynamicSharedMemorySize())))))
    return failure();
  constexpr int64_t mostThreads = 1024;
  if (elementCount(*block) > mostThreads)
    return in.fail(Fault::Limit, op,
                   "a block has more than " + Twine(mostThreads) + " threads");
  if (elementCount(*block) == 0)
    return success();

  bool waits = mayWait(kernel);
  Memory::ParallelLoop blocks(in.memory(), op, "blocks");
  for (int64_t number = 0; number < elementCount(*grid); ++number) {
    blocks.nextIteration();
    Memory::StackFrame blockFrame(in.memory());
    Workgroup group(in, op, *grid, *block, pointOf(number, *grid));
    Data shared;
    FailureOr<MemRef> dynamic = in.memory().allocate(
        op, ScalarType::integer(8), {*sharedBytes}, Storage::Stack);
    if (failed(dynamic) ||
        failed(attribute(in, op, kernel.getWorkgroupAttributions(), shared)))
      return failure();
    group.dynamicSharedMemory = *dynamic;
    auto body = [&] {
      Memory::StackFrame threadFrame(in.memory());
      Data attributions = shared;
      return failed(attribute(in, op, kernel.getPrivateAttributions(),
                              attributions))
                 ? failure()
                 : thread(group, std::move(attributions));
    };
    if (failed(group.run(body, waits)))
      return failure();
  }
  return success();
}

static LogicalResult launch(Interpreter &in, LaunchOp op) {
  return runGrid(in, op, op, [&](const Workgroup &group, Data attributions) {
    Data arguments;
    for (const Triple &triple :
         {group.blockId, group.threadId(), group.gridSize, group.blockSize})
      for (int64_t number : triple)
        arguments.push_back(Scalar::integer(number));
    arguments.append(attributions);
    return LogicalResult(in.run(op.getBody(), arguments));
  });
}

static bool contradicts(std::optional<ArrayRef<int32_t>> known,
                        const Triple &sizes) {
  return known && !llvm::equal(*known, sizes);
}

static LogicalResult launchFunction(Interpreter &in, LaunchFuncOp op) {
  auto kernel = dyn_cast_or_null<GPUFuncOp>(
      in.lookUp(op->getParentOfType<ModuleOp>(), op.getKernel()));
  if (!kernel)
    return in.unsupported(op, "its kernel is no gpu.func");
  Data operands = in.get(op.getKernelOperands());
  return runGrid(
      in, op, kernel, [&](const Workgroup &group, Data attributions) {
        if (contradicts(kernel.getKnownBlockSize(), group.blockSize) ||
            contradicts(kernel.getKnownGridSize(), group.gridSize))
          return in.undefined(op, "its sizes are not those that the kernel "
                                  "states as known");
        attributions.insert(attributions.begin(), operands.begin(),
                            operands.end());
        return LogicalResult(in.call(kernel, attributions));
      });
}

//===----------------------------------------------------------------------===//
// Ids
//===----------------------------------------------------------------------===//

namespace {

/// An op that gives an id, or the count of such ids.
struct Id {
  StringRef name, countName;
  int64_t (*id)(const Workgroup &, unsigned dimension);
  int64_t (*count)(const Workgroup &, unsigned dimension);
};

using W = const Workgroup &;

constexpr Id ids[] = {
    {"gpu.thread_id", "gpu.block_dim",
     [](W w, unsigned d) { return w.threadId()[d]; },
     [](W w, unsigned d) { return w.blockSize[d]; }},
    {"gpu.block_id", "gpu.grid_dim",
     [](W w, unsigned d) { return w.blockId[d]; },
     [](W w, unsigned d) { return w.gridSize[d]; }},
    {"gpu.global_id", "",
     [](W w, unsigned d) {
       return w.blockId[d] * w.blockSize[d] + w.threadId()[d];
     },
     [](W w, unsigned d) { return w.gridSize[d] * w.blockSize[d]; }},
    {"gpu.lane_id", "gpu.subgroup_size",
     [](W w, unsigned) { return w.linearId() % subgroupSize; },
     [](W, unsigned) { return subgroupSize; }},
    {"gpu.subgroup_id", "gpu.num_subgroups",
     [](W w, unsigned) { return w.linearId() / subgroupSize; },
     [](W w, unsigned) {
       return llvm::divideCeilSigned(w.size(), subgroupSize);
     }},
};

} // namespace

static LogicalResult readId(Interpreter &in, Operation *op, const Id &entry) {
  const Workgroup *group = Workgroup::around(in, op);
  if (!group)
    return failure();
  auto dimension = op->getAttrOfType<DimensionAttr>("dimension");
  unsigned d = dimension ? llvm::to_underlying(dimension.getValue()) : 0;
  int64_t count = entry.count(*group, d);
  if (auto bound = op->getAttrOfType<IntegerAttr>("upper_bound");
      bound && count > bound.getInt())
    return in.undefined(op,
                        formatv("a size of {0} passes its upper bound of {1}",
                                count, bound.getInt()));
  bool isCount = op->getName().getStringRef() == entry.countName;
  return in.set(Value(op->getResult(0)),
                Scalar::integer(isCount ? count : entry.id(*group, d)));
}

void addLaunches(Registry &registry) {
  addHostOps(registry);
  registry.defineYields<TerminatorOp, ReturnOp>();
  defineQueued(registry, launch).is(OpModel::HoldsStatements);
  defineQueued(registry, launchFunction);
  for (const Id &entry : ids)
    for (StringRef name : {entry.name, entry.countName})
      if (!name.empty())
        registry.define(name, [&entry](Interpreter &in, Operation *op) {
          return readId(in, op, entry);
        });
  registry.define<DynamicSharedMemoryOp>([](Interpreter &in,
                                            DynamicSharedMemoryOp op) {
    const Workgroup *group = Workgroup::around(in, op);
    return group ? in.set(Value(op), *group->dynamicSharedMemory) : failure();
  });
}

} // namespace passfuzz::dialects::gpu
