// A pass plugin with no passes. It defines, as doing nothing, what code that
// was built with -fsanitize=fuzzer-no-link calls, for tools that have no
// libFuzzer.

#include <stdint.h>

_Thread_local uintptr_t __sancov_lowest_stack;

#define HOOK(NAME)                                                             \
  void __sanitizer_cov_##NAME(void) {}
HOOK(8bit_counters_init)
HOOK(pcs_init)
HOOK(trace_pc_indir)
HOOK(trace_switch)
HOOK(trace_cmp1)
HOOK(trace_cmp2)
HOOK(trace_cmp4)
HOOK(trace_cmp8)
HOOK(trace_const_cmp1)
HOOK(trace_const_cmp2)
HOOK(trace_const_cmp4)
HOOK(trace_const_cmp8)

// mlir::PassPluginLibraryInfo.
struct PluginInfo {
  uint32_t apiVersion;
  const char *name, *version;
  void (*registerPasses)(void);
};

static void registerNothing(void) {}

struct PluginInfo mlirGetPassPluginInfo(void) {
  return (struct PluginInfo){1, "CoverageHooks", "1", registerNothing};
}
