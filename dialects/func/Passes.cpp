//===- Passes.cpp - The catalogue of func passes --------------------------===//

#include "dialects/common/Workloads.h"
#include "dialects/func/Families.h"
#include "passfuzz/StatedJob.h"

namespace passfuzz::dialects::func {

using namespace common;

static void addStatedJobs(Registry &registry) {
  using enum StatedJob::Kind;
  auto add = [&](unsigned kinds, std::initializer_list<StringRef> names) {
    for (StringRef name : names)
      registry.add(StatedJob{name, kinds});
  };
  add(ErasesFunctions, {"duplicate-function-elimination", "symbol-privatize",
                        "test-symbol-*", "test-func-erase-*"});
  // The name of a conversion says that types may change, whoever wrote it.
  add(ChangesSignatures, {"*convert-*", "*lower-*", "*legaliz*", "*emulate*"});
  add(ChangesSignatures,
      {"async-func-to-async-runtime", "buffer-results-to-out-params",
       "drop-equivalent-buffer-results", "normalize-memrefs", "shard-partition",
       "sparse-assembler", "tosa-narrow-*", "test-func-*",
       "transform.func.deduplicate_func_args",
       "transform.func.replace_func_signature"});
  add(ChangesSignatures | LeavesCasts,
      {"*-to-llvm*", "*-to-spirv*", "*-to-emitc", "*-to-nvvm*", "*-to-rocdl*",
       "*emulate-wide-int", "*emulate-narrow-*",
       "test-decompose-call-graph-types", "test-legalize-*", "test-spirv-*",
       "test-vector-linearize", "test-bit-width-constrained-vector-linearize",
       "transform.apply_conversion_patterns"});
  add(ReordersIterations,
      {"affine-loop-fusion", "affine-loop-tile", "affine-loop-unroll-jam",
       "affine-pipeline-data-transfer", "affine-super-vectorize*",
       "scf-parallel-loop-fusion", "test-affine-parametric-tile",
       "test-extract-fixed-outer-loops", "test-loop-fusion",
       "test-loop-permutation", "test-scf-pipelining",
       "transform.loop.fuse_sibling", "transform.loop.pipeline",
       "transform.loop.unroll_and_jam"});
  // Affine analyses, and the rewrites of vector transfers, tell memory apart by
  // its SSA value.
  add(IgnoresAliasing,
      {"affine-*", "test-affine-*", "convert-affine-for-to-gpu",
       "analysis.affine-dependence", "affine.for", "test-loop-*",
       "test-memref-*", "test-vector-transferop-opt",
       "transform.memref.erase_dead_alloc_and_stores",
       "transform.structured.hoist_redundant_vector_transfers"});
  // Its caller must see to it that the two loops are independent.
  add(TakesDistinctBuffers, {"transform.loop.fuse_sibling"});
  // In that pipeline a caller frees the arguments, even one that is
  // reallocated.
  add(DropsFrees, {"emit-deallocs=false", "emit-deallocs=0",
                   "buffer-deallocation-pipeline"});
  // These add dummy code, keep one processor's share of a loop, copy the region
  // of one load alone, and erase ops.
  add(ChangesMeaning,
      {"test-scf-while-op-builder", "test-mapping-to-processing-elements",
       "for-memref-region", "transform.test_emit_remark_and_erase_operand"});
  add(NarrowsIndex,
      {"index-bitwidth", "index_bitwidth", "*-to-spirv*", "*-to-emitc",
       "convert-vector-to-llvm", "*emulate-wide-int", "gpu-*", "test-gpu-*",
       "convert-gpu-*", "*-to-gpu", "transform.gpu.*"});
}

void addPasses(Registry &registry) {
  addStatedJobs(registry);
  registry.add<PassEntry>({
      {.name = "duplicate-function-elimination",
       .workloads = {{"affine",
                      {feature::accessCall, feature::callTwin,
                       feature::callScalars}}}},
  });
}

} // namespace passfuzz::dialects::func
