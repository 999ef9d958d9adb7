//===- Seed.cpp - Cases that are made from a test -------------------------===//

#include "tools/check/Seed.h"

#include "fuzz/engine/LibFuzzer.h"
#include "generators/Editing.h"
#include "mutators/Reshape.h"
#include "passfuzz/semantics/Exchange.h"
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

std::optional<CaseText> returnUnusedValues(CaseText text,
                                           MLIRContext &context) {
  absl::StatusOr<OwningModule> module = loadModule(text, context);
  func::FuncOp entry =
      module.ok() ? EntryPoint::find(**module, text.entry).asFunc() : nullptr;
  if (!entry || entry.isExternal() ||
      !llvm::hasSingleElement(entry.getOps<func::ReturnOp>()))
    return std::nullopt;
  func::ReturnOp exit = *entry.getOps<func::ReturnOp>().begin();
  for (Operation &op : exit->getBlock()->without_terminator())
    for (Value result : op.getResults())
      // A buffer that nothing uses has never been written.
      if (result.use_empty() && exchangedAs(result.getType()) &&
          !hasEffect<MemoryEffects::Allocate>(&op, result))
        exit.getOperandsMutable().append(result);
  if (exit.getNumOperands() == entry.getNumResults())
    return std::nullopt;
  edit::updateFunctionType(entry);
  if (!isValidDraft(**module))
    return std::nullopt;
  text.program = printModule(**module);
  return text;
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
