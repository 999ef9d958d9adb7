//===- Mappings.cpp - Mapping scf.forall to blocks and threads ------------===//

#include "dialects/common/TextWriter.h"
#include "dialects/gpu/Families.h"
#include "dialects/transform/StepWriter.h"
#include "passfuzz/OracleHints.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/StringExtras.h"

namespace passfuzz::dialects::gpu {

using namespace common;
using namespace transform;
using mlir::scf::ForallOp;
using Name = TextWriter::Name;

//===----------------------------------------------------------------------===//
// Programs
//===----------------------------------------------------------------------===//

/// Writes the head of a loop over `sizes`, and gives its induction variables.
static SmallVector<Name> openForall(TextWriter &w, ArrayRef<int64_t> sizes) {
  SmallVector<Name> counters(sizes.size());
  for (Name &counter : counters)
    counter = w.fresh();
  w.line("scf.forall ($0) in ($1) {", llvm::join(counters, ", "),
         StringRef(dimsToString(sizes)).drop_front().drop_back().str());
  return counters;
}

static void closeForall(TextWriter &w, const char *unit, size_t rank) {
  bool isLinear = w.policy.wants("mapping.linear", 0.25);
  SmallVector<std::string> ids;
  for (size_t d = 0; d < rank; ++d)
    ids.push_back(absl::Substitute("#gpu.$0<$1>", unit,
                                   isLinear ? "linear_dim_" + std::to_string(d)
                                            : std::string(1, "xyz"[d])));
  w.random.shuffle(ids);
  w.line("} {mapping = [$0]}", llvm::join(ids, ", "));
}

void writeForallProgram(TextWriter &w) {
  Dims grid = {w.random.between(1, 3), w.random.between(1, 2)},
       tile = {w.random.between(1, 4), w.random.between(1, 4)};
  std::string type = absl::Substitute("memref<$0x$1x$2x$3xi32>", grid[0],
                                      grid[1], tile[0], tile[1]);
  Name source = w.argument(type), target = w.argument(type);
  std::string block = llvm::join(openForall(w, grid), ", ");
  // A second loop reads what other threads wrote in the first.
  for (int count = w.random.between(1, 2); count > 0; --count) {
    size_t rank = w.random.between(1, 2);
    SmallVector<Name> thread = openForall(w, ArrayRef(tile).take_front(rank));
    thread.resize(2, w.constant(0));
    Name mirrored =
        w.let("arith.subi $0, $1 : index", w.constant(tile[0] - 1), thread[0]);
    auto load = [&](const Name &array, const Name &row) {
      return w.let("memref.load $0[$1, $2, $3] : $4", array, block, row,
                   thread[1], type);
    };
    w.line("memref.store $0, $1[$2, $3, $4] : $5",
           w.mix({load(target, thread[0]), load(source, mirrored)}, "i32"),
           target, block, thread[0], thread[1], type);
    closeForall(w, "thread", rank);
    std::swap(source, target);
  }
  closeForall(w, "block", grid.size());
}

//===----------------------------------------------------------------------===//
// Transform ops
//===----------------------------------------------------------------------===//

static LogicalResult writeBlocks(StepWriter &w) {
  if (!w.pick<ForallOp>(
          [](ForallOp loop) { return loop.getMapping().has_value(); }))
    return failure();
  return w.apply(w.functions(), "generate_gpu_launch", 1);
}

static LogicalResult writeThreads(StepWriter &w) {
  return w.apply(w.pickNamed("gpu.launch"),
                 "block_dims = " +
                     list({w.random.between(4, 6), w.random.between(4, 5), 1}),
                 1);
}

/// All that is not in a mapped loop is run by every thread.
static bool writesOnlyInLoops(const Step &step) {
  return llvm::none_of(step.targets(), [](Operation *launch) {
    return launch->getNumOperands() >= 6 &&
           (!llvm::all_of(launch->getOperands().slice(3, 3), isOneInteger) ||
            anyOp(launch, [&](Operation *op) {
              return op != launch && op->getNumRegions() == 0 &&
                     !op->getParentOfType<ForallOp>() &&
                     !isMemoryEffectFree(op);
            }));
  });
}

void addMappings(Registry &registry) {
  const Workload loops = {"gpu", {feature::mappedForall}};
  addTransforms(
      registry,
      {{.name = "transform.gpu.map_forall_to_blocks",
        .write = writeBlocks,
        .scenarios = {{loops}}},
       {.name = "transform.gpu.map_nested_forall_to_threads",
        .write = writeThreads,
        .scenarios = {{loops, "gpu.map_forall_to_blocks"}},
        .preconditions = {{.id = "launch-outside-loops",
                           .rule = "the launch has one thread, which touches "
                                   "memory only in its loops",
                           .holds = writesOnlyInLoops}}}});
}

} // namespace passfuzz::dialects::gpu
