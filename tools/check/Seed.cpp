//===- Seed.cpp - A test as a case to fuzz from ---------------------------===//

#include "tools/check/Seed.h"

#include "fuzz/engine/LibFuzzer.h"
#include "mutators/Reshape.h"
#include "passfuzz/support/Context.h"
#include "passfuzz/support/Verify.h"

namespace passfuzz {

static void makeSmall(OwningModule &module) {
  constexpr int64_t largestSize = 16;
  for (const Extent &extent : extentsOf(*module)) {
    if (extent.size <= largestSize || extent.axis ||
        extent.kind == Shaped::Vectors)
      continue;
    OwningModule smaller = module->clone();
    // Sizes that differ should mostly go on differing.
    int64_t size = 3 + (extent.size + llvm::Log2_64(extent.size)) % 6;
    if (succeeded(resize(*smaller, extent, size)) && isValidDraft(*smaller))
      module = std::move(smaller);
  }
}

std::string makeSeed(const CaseText &text, const Registry &registry) {
  std::unique_ptr<MLIRContext> context = makeContext(registry);
  context->allowUnregisteredDialects();
  absl::StatusOr<OwningModule> module = loadModule(text, *context);
  if (!module.ok())
    return "";
  if (EntryPoint entry = EntryPoint::find(**module, text.entry);
      entry && whyNoInputs(entry, Limits::forFuzzing()))
    makeSmall(*module);
  std::string seed = printCase(**module, text.setup, /*lowering=*/{});
  return seed.size() <= maxCaseSize ? seed : "";
}

} // namespace passfuzz
