//===- Families.h - The parts of the func dialect ---------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_FUNC_FAMILIES_H
#define PASSFUZZ_DIALECTS_FUNC_FAMILIES_H

#include "passfuzz/Registry.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace passfuzz::dialects::func {

using namespace mlir::func;

void addFuncOps(Registry &registry);
void addDriverWriter(Registry &registry);
void addPasses(Registry &registry);

} // namespace passfuzz::dialects::func

#endif // PASSFUZZ_DIALECTS_FUNC_FAMILIES_H
