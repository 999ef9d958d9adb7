//===- Warps.cpp - Vector code for one lane of a warp ---------------------===//

#include "dialects/common/TextWriter.h"
#include "dialects/gpu/Families.h"
#include "passfuzz/OracleHints.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Transforms/RegionUtils.h"

namespace passfuzz::dialects::gpu {

using namespace common;
using Name = TextWriter::Name;

namespace {

/// Reads one array and writes another, so that the lanes never depend on each
/// other's writes once the work is spread over them.
class WarpWriter {
public:
  explicit WarpWriter(TextWriter &w)
      : w(w), size(subgroupSize * w.random.pick({1, 1, 2, 3})),
        type(absl::Substitute("vector<$0xi32>", size)),
        memoryType(absl::Substitute("memref<$0xi32>", size + 4)) {}
  void write();

private:
  Name read();
  Name scalar(const Name &vector);
  Name throughRows(const Name &vector);
  Name step(const Name &vector, int depth);

  TextWriter &w;
  int64_t size;
  std::string type, memoryType;
  Name input, number;
};

} // namespace

Name WarpWriter::read() {
  int64_t offset = w.random.pick({0, 0, 1, 4, 9});
  return w.let("vector.transfer_read $0[$1], $2 $3 : $4, $5", input,
               w.constant(offset), w.constant(11, "i32"),
               offset <= 4 && w.random.chance(0.5) ? "{in_bounds = [true]}"
                                                   : "",
               memoryType, type);
}

Name WarpWriter::scalar(const Name &vector) {
  switch (w.random.below(3)) {
  case 0:
    return w.let("vector.reduction <$0>, $1$2 : $3 into i32",
                 w.random.pick({"add", "add", "xor", "maxsi", "minui", "mul"}),
                 vector, w.random.chance(0.3) ? ", " + number : "", type);
  case 1:
    return w.let("vector.extract $0[$1] : i32 from $2", vector,
                 w.random.below(size), type);
  default:
    return number;
  }
}

/// Puts `vector` into a matrix, and takes a row of that. Arithmetic between the
/// two keeps them from being folded.
Name WarpWriter::throughRows(const Name &vector) {
  int64_t rows = w.random.between(2, 3), row = w.random.below(rows);
  std::string whole = absl::Substitute("vector<$0x$1xi32>", rows, size),
              slice = absl::Substitute("vector<1x$0xi32>", size);
  Name matrix = w.let("vector.broadcast $0 : $1 to $2", read(), type, whole);
  matrix = w.let(w.random.chance(0.5)
                     ? "vector.insert $0, $1[$2] : $3 into $4"
                     : "vector.insert_strided_slice $0, $1 {offsets = [$2, 0], "
                       "strides = [1]} : $3 into $4",
                 vector, matrix, row, type, whole);
  matrix = w.mix({matrix}, whole);
  if (w.random.chance(0.3))
    row = w.random.below(rows);
  if (w.random.chance(0.5))
    return w.let("vector.extract $0[$1] : $2 from $3", matrix, row, type,
                 whole);
  Name part = w.let("vector.extract_strided_slice $0 {offsets = [$1], sizes = "
                    "[1], strides = [1]} : $2 to $3",
                    matrix, row, whole, slice);
  return w.let("vector.extract $0[0] : $1 from $2", w.mix({part}, slice), type,
               slice);
}

Name WarpWriter::step(const Name &vector, int depth) {
  switch (w.random.below(depth == 0 ? 10 : 8)) {
  case 0:
    return w.mix({vector, read()}, type);
  case 1:
  case 2:
    return w.mix({vector, w.let("vector.broadcast $0 : i32 to $1",
                                scalar(vector), type)},
                 type);
  case 3:
    return w.let("vector.insert $0, $1[$2] : i32 into $3", scalar(vector),
                 vector, w.random.below(size), type);
  case 4: {
    Name mask = w.let("vector.create_mask $0 : vector<$1xi1>",
                      w.constant(w.random.below(size + 2)), size);
    return w.let("arith.select $0, $1, $2 : vector<$3xi1>, $4", mask, vector,
                 read(), size, type);
  }
  case 5: {
    std::string wide = absl::Substitute("vector<1x$0xi32>", size);
    Name cast = w.let("vector.shape_cast $0 : $1 to $2", vector, type, wide);
    return w.let("vector.extract $0[0] : $1 from $2", w.mix({cast}, wide), type,
                 wide);
  }
  case 6:
    return w.mix({vector, w.let("arith.index_cast $0 : vector<$1xindex> to $2",
                                w.let("vector.step : vector<$0xindex>", size),
                                size, type)},
                 type);
  case 7:
    return throughRows(vector);
  case 8: {
    Name carried = w.fresh();
    Name result =
        w.let("scf.for $0 = $1 to $2 step $3 iter_args($4 = $5) -> $6 {",
              w.fresh(), w.constant(0), w.constant(w.random.below(4)),
              w.constant(1), carried, vector, type);
    w.line("scf.yield $0 : $1\n}",
           w.mix({step(carried, depth + 1), vector}, type), type);
    return result;
  }
  default: {
    Name result = w.let(
        "scf.if $0 -> $1 {",
        w.let("arith.cmpi slt, $0, $1 : i32", number, w.constant(1, "i32")),
        type);
    for (const char *end : {"} else {", "}"})
      w.line("scf.yield $0 : $1\n$2", step(vector, depth + 1), type, end);
    return result;
  }
  }
}

void WarpWriter::write() {
  input = w.argument(memoryType);
  Name output = w.argument(memoryType);
  number = w.argument("i32");
  w.line("gpu.launch blocks(%bx, %by, %bz) in (%gx = $0, %gy = $0, %gz = $0) "
         "threads(%lane, %ty, %tz) in (%sx = $1, %sy = $0, %sz = $0) {",
         w.constant(1), w.constant(subgroupSize));
  w.line("gpu.warp_execute_on_lane_0(%lane)[$0] {", subgroupSize);
  Name vector = read();
  for (int64_t count = w.random.between(1, 4); count > 0; --count)
    vector = step(vector, /*depth=*/0);
  w.line("vector.transfer_write $0, $1[$2] : $3, $4\n}\ngpu.terminator\n}",
         vector, output, w.constant(w.random.pick({0, 0, 3, 7})), type,
         memoryType);
}

void writeWarpProgram(TextWriter &writer) { WarpWriter(writer).write(); }

static bool namesThread(Value value) {
  using namespace mlir::gpu;
  auto launch = dyn_cast<LaunchOp>(value.getParentRegion()->getParentOp());
  return (launch && value == launch.getThreadIds().x) ||
         isa_and_present<ThreadIdOp, LaneIdOp, GlobalIdOp>(
             value.getDefiningOp());
}

/// Whether the region of a warp op uses a value from outside it that is
/// computed from a thread's number.
static bool capturesVaryingValue(Operation *op) {
  auto warp = dyn_cast<mlir::gpu::WarpExecuteOnLane0Op>(op);
  if (!warp)
    return false;
  llvm::SetVector<Value> sources;
  getUsedValuesDefinedAbove(op->getRegions(), sources);
  for (size_t next = 0; next < sources.size(); ++next) {
    Value value = sources[next];
    if (value == warp.getLaneid() || namesThread(value))
      return true;
    if (Operation *source = value.getDefiningOp()) {
      sources.insert_range(source->getOperands());
      getUsedValuesDefinedAbove(source->getRegions(), sources);
    }
  }
  return false;
}

void addWarpRules(Registry &registry) {
  constexpr StringLiteral pass = "test-vector-warp-distribute";
  // By the op's documentation, anything else "generally" makes no sense.
  registry.add(PassPrecondition{
      pass, "a warp's region captures only values that all lanes share",
      capturesVaryingValue, "uniform-captures"});
  registry.add(Dispute{
      "lockstep: the lanes race only on a device that lets them drift apart",
      [=](const DisputedFinding &finding) {
        return finding.isWrongCode && finding.pass == pass &&
               finding.undefinedOp.starts_with("gpu.launch");
      }});
}

} // namespace passfuzz::dialects::gpu
