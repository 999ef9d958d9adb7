//===- Dialects.cpp - The upstream dialects -------------------------------===//

#include "dialects/Dialects.h"

#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"

namespace passfuzz::dialects {

#define PASSFUZZ_DIALECT(NAME)                                                 \
  namespace NAME {                                                             \
  void registerDialect(Registry &registry);                                    \
  }
#include "dialects/Dialects.def"

void registerUpstream(Registry &registry) {
  registerAllDialects(registry.dialects);
  registerAllExtensions(registry.dialects);
  registerBuiltinDialectTranslation(registry.dialects);
  registerLLVMDialectTranslation(registry.dialects);
#define PASSFUZZ_DIALECT(NAME) NAME::registerDialect(registry);
#include "dialects/Dialects.def"
}

} // namespace passfuzz::dialects
