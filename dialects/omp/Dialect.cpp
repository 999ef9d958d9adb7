//===- Dialect.cpp - Registering and lowering omp -------------------------===//

#include "dialects/common/Workloads.h"
#include "dialects/omp/Families.h"
#include "dialects/scf/ParallelGenerator.h"
#include "passfuzz/LoweringStep.h"
#include "passfuzz/Targets.h"

#include "mlir/Target/LLVMIR/Dialect/OpenMP/OpenMPToLLVMIRTranslation.h"

#include <sys/mman.h>
#include <unistd.h>

namespace passfuzz::dialects::omp {

/// Gives every team one thread.
static void setUp(llvm::sys::DynamicLibrary library) {
  reinterpret_cast<void (*)(int)>(
      library.getAddressOfSymbol("omp_set_max_active_levels"))(0);
  // The library removes this file only at an exit, and a sandbox never exits.
  shm_unlink(formatv("/__KMP_REGISTERED_LIB_{0}_{1}", getpid(), getuid())
                 .str()
                 .c_str());
}

void registerDialect(Registry &registry) {
  addMeanings(registry);
  addExamples(registry);
  registerOpenMPDialectTranslation(registry.dialects);
  registry.add(RuntimeLibrary{"libomp.so", "__kmpc_", "omp", setUp});
  registry.add(LoweringStep{Level::Scalars, "convert-openmp-to-llvm", "",
                            Anchor::Module,
                            [](const Contents &c) { return c.has({"omp"}); }});
  registry.add(PassEntry{
      .name = "convert-scf-to-openmp",
      .workloads =
          {{"parallel", {}, Stage::Source, 1},
           {"parallel", {feature::parallelReduction}, Stage::Source, 4},
           {"affine", {feature::scfParallel}, Stage::Scf, 2},
           {"linalg", {}, Stage::ScfParallel, 0.3}},
      .options = {{"", "", "num-threads=2"}},
      .standsAlone = true});
}

} // namespace passfuzz::dialects::omp
