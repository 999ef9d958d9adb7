//===- Generator.cpp - Programs of kernels --------------------------------===//

#include "dialects/common/TextWriter.h"
#include "dialects/gpu/Families.h"

namespace passfuzz::dialects::gpu {

using namespace common;

namespace {

/// Writes one launch, in which each thread passes a value through memory and
/// collective ops. It has a barrier wherever threads would race without one,
/// and some that are not needed.
class KernelWriter : TextWriter {
public:
  using TextWriter::TextWriter;
  OwningModule write(MLIRContext &context);

private:
  struct Array {
    Name name;
    std::string type;
    /// A global one has a row for each block.
    bool isGlobal;
    /// Arrays with one root are views of the same memory.
    size_t root;
  };
  /// Each thread touches the element that lies `shift` after its own.
  struct Access {
    size_t root;
    int64_t shift;
    bool writes;
  };

  void writeLaunch();
  void statement(int depth);
  void access(const Array &array, int64_t shift, bool writes);
  void barrier();
  void nest(int depth);
  void reduce(bool isOfBlock);
  void shuffle();
  void addView();

  int64_t blocks, width, height, threads;
  std::string globalType;
  SmallVector<Array> arrays;
  /// Those since the last barrier.
  SmallVector<Access> accesses;
  Name blockId, threadId, value;
};

} // namespace

void KernelWriter::barrier() {
  line("gpu.barrier");
  accesses.clear();
}

void KernelWriter::access(const Array &array, int64_t shift, bool writes) {
  if (llvm::any_of(accesses, [&](const Access &old) {
        return old.root == array.root && old.shift != shift &&
               (old.writes || writes);
      }))
    barrier();
  accesses.push_back({array.root, shift, writes});
  Name index = threadId;
  if (shift != 0)
    index = let("arith.remui $0, $1 : index",
                let("arith.addi $0, $1 : index", threadId, constant(shift)),
                constant(threads));
  std::string element =
      absl::Substitute("$0[$1$2] : $3", array.name,
                       array.isGlobal ? blockId + ", " : "", index, array.type);
  if (writes)
    line("memref.store $0, $1", value, element);
  else
    value = mix({value, let("memref.load $0", element)}, "i32");
}

/// A loop or a branch that all threads take alike.
void KernelWriter::nest(int depth) {
  bool isLoop = random.chance(0.6);
  Name before = value, result;
  SmallVector<Access> earlier = accesses;
  if (isLoop) {
    value = fresh();
    result = let("scf.for $0 = $1 to $2 step $3 iter_args($4 = $5) -> i32 {",
                 fresh(), constant(0), constant(random.below(4)), constant(1),
                 value, before);
  } else {
    result = let("scf.if $0 -> i32 {",
                 let("arith.cmpi eq, $0, $1 : index", blockId, constant(0)));
  }
  // The next iteration starts with the accesses that this one ends with.
  bool startsWithBarrier = isLoop && random.chance(0.5);
  if (startsWithBarrier)
    barrier();
  for (int64_t count = random.between(1, 3); count > 0; --count)
    statement(depth + 1);
  if (isLoop && !startsWithBarrier)
    barrier();
  line("scf.yield $0 : i32\n}", value);
  if (!isLoop)
    line("else { scf.yield $0 : i32 }", before);
  accesses.append(earlier);
  value = result;
}

void KernelWriter::reduce(bool isOfBlock) {
  const char *uniform = random.chance(0.8) ? "uniform" : "";
  std::string type = random.pick({"i32", "i32", "i8", "i16", "i64", "f32"});
  bool isFloat = type == "f32";
  const char *kind =
      isFloat ? random.pick({"minnumf", "maxnumf", "minimumf", "maximumf"})
              : random.pick({"add", "add", "mul", "minui", "minsi", "maxui",
                             "maxsi", "and", "or", "xor"});
  const char *there = isFloat ? "sitofp" : type == "i64" ? "extsi" : "trunci";
  const char *back = isFloat ? "bitcast" : type == "i64" ? "trunci" : "extsi";
  Name term = type == "i32"
                  ? value
                  : let("arith.$0 $1 : i32 to $2", there, value, type);
  if (isOfBlock && !isFloat && random.chance(0.25)) {
    Name a = fresh(), b = fresh();
    term = let("gpu.all_reduce $0 $1 { ^bb0($2: $4, $3: $4):", term, uniform, a,
               b, type);
    line("\"gpu.yield\"($0) : ($1) -> ()\n} : ($1) -> $1",
         let("arith.$0 $1, $2 : $3", random.pick({"addi", "xori"}), a, b, type),
         type);
  } else if (isOfBlock) {
    term = let("gpu.all_reduce $0 $1 $2 {} : ($3) -> $3", kind, term, uniform,
               type);
  } else {
    std::string cluster;
    if (int size = 1 << random.below(6); random.chance(0.5))
      cluster = absl::Substitute(
          "cluster(size = $0, stride = $1)", size,
          std::min<int>(1 << random.below(3), subgroupSize / size));
    int64_t count = random.pick({0, 0, 1, 2, 3, 5});
    std::string whole =
        count ? absl::Substitute("vector<$0x$1>", count, type) : type;
    if (count)
      term = let("vector.insert $0, $1[$2] : $3 into $4", term,
                 constant(3, whole), count - 1, type, whole);
    term = let("gpu.subgroup_reduce $0 $1 $2 $3 : ($4) -> $4", kind, term,
               uniform, cluster, whole);
    if (count)
      term = let("vector.extract $0[$1] : $2 from $3", term, count - 1, type,
                 whole);
  }
  if (type != "i32")
    term = let("arith.$0 $1 : $2 to i32", back, term, type);
  value = mix({value, term}, "i32");
}

void KernelWriter::shuffle() {
  bool isWide = random.chance(0.5);
  const char *type = isWide ? "i64" : "i32";
  Name sent =
      isWide ? mix({let("arith.extsi $0 : i32 to i64", value)}, type) : value;
  Name received = fresh(), isValid = fresh();
  line("$0, $1 = gpu.shuffle $2 $3, $4, $5 : $6", received, isValid,
       random.pick({"xor", "up", "down", "idx"}), sent,
       constant(random.below(5), "i32"),
       constant(std::min(threads, subgroupSize), "i32"), type);
  Name term =
      let("arith.select $0, $1, $2 : $3", isValid, received, sent, type);
  if (isWide)
    term = let("arith.trunci $0 : i64 to i32",
               let("arith.shrui $0, $1 : i64", term,
                   constant(random.pick({0, 16, 32}), type)));
  value = mix({value, term}, "i32");
}

/// Another name for a global array, which a pass has to see through.
void KernelWriter::addView() {
  const Array &base = arrays[random.below(2)];
  std::string type = "memref<?x?xi32>";
  Name view;
  if (random.chance(0.5)) {
    view = let("memref.cast $0 : $1 to $2", base.name, base.type, type);
  } else {
    type = absl::Substitute("memref<$0x$1xi32, strided<[$1, 1]>>", blocks,
                            threads);
    view = let("memref.subview $0[0, 0] [$1, $2] [1, 1] : $3 to $4", base.name,
               blocks, threads, base.type, type);
  }
  arrays.push_back({view, type, true, base.root});
}

void KernelWriter::statement(int depth) {
  bool fillsSubgroups = threads % subgroupSize == 0;
  if (depth < 2 && policy.wants("gpu.nest", 0.15))
    nest(depth);
  else if (policy.wants(feature::gpuAllReduce, 0.08))
    reduce(/*isOfBlock=*/true);
  else if (fillsSubgroups && policy.wants(feature::gpuSubgroupReduce, 0.1))
    reduce(/*isOfBlock=*/false);
  else if ((fillsSubgroups || threads < subgroupSize) &&
           policy.wants(feature::gpuShuffle, 0.08))
    shuffle();
  else
    access(random.pick(arrays), random.below(3) % threads, random.chance(0.5));
  if (random.chance(policy.aimsAt(feature::gpuBarrier) ? 0.35 : 0.05))
    barrier();
}

void KernelWriter::writeLaunch() {
  Name one = constant(1), x = fresh(), y = fresh(), shared = fresh();
  std::string sharedType = absl::Substitute(
      "memref<$0xi32, #gpu.address_space<workgroup>>", threads);
  bool hasShared = policy.wants("gpu.workgroup-memory", 0.6);
  Name outside = mix({argument("i32"), constant(7, "i32")}, "i32");
  line("gpu.launch blocks($0, %by, %bz) in (%gx = $1, %gy = $2, %gz = $2) "
       "threads($3, $4, %tz) in (%sx = $5, %sy = $6, %sz = $2) $7 {",
       blockId = fresh(), constant(blocks), one, x, y, constant(width),
       constant(height),
       hasShared ? "workgroup(" + shared + " : " + sharedType + ")" : "");
  threadId = height == 1 ? x
                         : let("arith.addi $0, $1 : index", x,
                               let("arith.muli $0, %sx : index", y));
  Name id =
      policy.wants("gpu.global_id", 0.2) ? let("gpu.global_id x") : threadId;
  value = mix({let("arith.index_cast $0 : index to i32", id), outside}, "i32");
  if (policy.wants(feature::gpuView, 0.2))
    addView();
  access(arrays.front(), 0, /*writes=*/false);
  if (hasShared)
    access(arrays.emplace_back(Array{shared, sharedType, false, 2}), 0,
           /*writes=*/true);
  for (int64_t count = random.between(1, 6); count > 0; --count)
    statement(/*depth=*/0);
  access(arrays[1], 0, /*writes=*/true);
  line("gpu.terminator\n}");
}

OwningModule KernelWriter::write(MLIRContext &context) {
  if (policy.aimsAt(feature::mappedForall) || random.chance(0.02)) {
    policy.use(feature::mappedForall);
    writeForallProgram(*this);
    return finish(context);
  }
  if (policy.aimsAt(feature::warp) || random.chance(0.05)) {
    policy.use(feature::warp);
    writeWarpProgram(*this);
    return finish(context);
  }
  blocks = random.pick({1, 1, 2});
  height = random.pick({1, 1, 1, 2});
  width = policy.aimsAt(feature::gpuSubgroupReduce) || random.chance(0.1)
              ? subgroupSize / height
          : policy.aimsAt(feature::gpuAllReduce) && random.chance(0.3)
              ? random.between(17, 40)
              : random.between(2, 7);
  threads = width * height;
  globalType = absl::Substitute("memref<$0x$1xi32>", blocks, threads);

  Name input = argument(globalType), output = argument(globalType);
  bool copies = policy.wants(feature::gpuHost, 0.2);
  Name device = output;
  if (copies) {
    device = let("gpu.alloc() : $0", globalType);
    if (random.chance(0.5))
      line("gpu.memcpy $0, $1 : $2, $2", device, input, globalType);
    else
      line("gpu.memset $0, $1 : $2, i32", device, argument("i32"), globalType);
  }
  arrays = {{input, globalType, true, 0}, {device, globalType, true, 1}};
  writeLaunch();
  if (copies) {
    line("gpu.memcpy $0, $1 : $2, $2", output, device, globalType);
    if (random.chance(0.5))
      addResult(
          let("memref.load $0[$1, $1] : $2", output, constant(0), globalType),
          "i32");
    line("gpu.dealloc $0 : $1", device, globalType);
  }
  return finish(context);
}

static std::vector<StringRef> ops(const Registry &) {
  std::vector<StringRef> names = TextWriter::mixingOps();
  llvm::append_values(
      names, "gpu.launch", "gpu.terminator", "gpu.barrier", "gpu.all_reduce",
      "gpu.subgroup_reduce", "gpu.shuffle", "gpu.yield", "gpu.global_id",
      "gpu.alloc", "gpu.dealloc", "gpu.memcpy", "gpu.memset",
      "gpu.warp_execute_on_lane_0", "memref.load", "memref.store",
      "memref.cast", "memref.subview", "scf.for", "scf.forall",
      "scf.forall.in_parallel", "scf.if", "scf.yield", "arith.remui",
      "arith.shrui", "arith.cmpi", "arith.select", "arith.index_cast",
      "arith.extsi", "arith.trunci", "arith.sitofp", "arith.bitcast",
      "vector.insert", "vector.extract", "vector.broadcast", "vector.reduction",
      "vector.transfer_read", "vector.transfer_write", "vector.shape_cast",
      "vector.create_mask", "vector.step", "vector.insert_strided_slice",
      "vector.extract_strided_slice");
  return names;
}

void addGenerator(Registry &registry) {
  registry.add(Generator{
      "gpu",
      [](MLIRContext &context, Policy &policy, Random &random) {
        return KernelWriter(policy, random).write(context);
      },
      growWithLoops, ops,
      [](ModuleOp module) { return usesDialect(module, "gpu") ? 40 : 0; }});
}

} // namespace passfuzz::dialects::gpu
