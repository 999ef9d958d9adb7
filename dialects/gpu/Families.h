//===- Families.h - The parts of the gpu dialect ----------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_GPU_FAMILIES_H
#define PASSFUZZ_DIALECTS_GPU_FAMILIES_H

#include "passfuzz/Registry.h"
#include "passfuzz/generators/Feature.h"

namespace passfuzz::dialects::feature {
constexpr Feature gpuAllReduce("gpu.all_reduce");
constexpr Feature gpuBarrier("gpu.barrier");
constexpr Feature gpuHost("gpu.host");
constexpr Feature gpuShuffle("gpu.shuffle");
constexpr Feature gpuSubgroupReduce("gpu.subgroup_reduce");
constexpr Feature gpuView("gpu.view");
/// Each of these two takes the place of all the others.
constexpr Feature mappedForall("mapped-forall");
constexpr Feature warp("warp");
} // namespace passfuzz::dialects::feature

namespace passfuzz::dialects::common {
class TextWriter;
} // namespace passfuzz::dialects::common

namespace passfuzz::dialects::gpu {

/// The dialect leaves it to the device. Its lowerings assume this.
constexpr int64_t subgroupSize = 32;

void addLaunches(Registry &registry);
void addExamples(Registry &registry);
void addCollectives(Registry &registry);
void addGenerator(Registry &registry);
void addMappings(Registry &registry);
void addPasses(Registry &registry);

/// Writes a launch around a `gpu.warp_execute_on_lane_0`.
void writeWarpProgram(common::TextWriter &writer);
/// What the distribution of a warp's work leaves to its caller.
void addWarpRules(Registry &registry);
/// Writes `scf.forall` loops that are marked for blocks and threads.
void writeForallProgram(common::TextWriter &writer);

} // namespace passfuzz::dialects::gpu

#endif // PASSFUZZ_DIALECTS_GPU_FAMILIES_H
