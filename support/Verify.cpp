//===- Verify.cpp - Whether IR is valid -----------------------------------===//

#include "passfuzz/support/Verify.h"

#include "passfuzz/support/Context.h"
#include "support/Source.h"
#include "support/platform/FatalSignals.h"

#include "mlir/IR/Verifier.h"

namespace passfuzz {

/// MLIR's verifier does not look at the bytes of a constant, and whatever reads
/// too few of them crashes.
static WalkResult verifyDenseData(Operation *op) {
  if (op->getNumOperands() > 0)
    return WalkResult::advance();
  for (NamedAttribute attribute : op->getAttrDictionary()) {
    auto dense = dyn_cast<DenseIntOrFPElementsAttr>(attribute.getValue());
    bool isSplat = false;
    // A negative size is for MLIR's verifier, whose words stock tools print.
    if (dense &&
        llvm::none_of(dense.getType().getShape(),
                      [](int64_t size) { return size < 0; }) &&
        !DenseElementsAttr::isValidRawBuffer(dense.getType(),
                                             dense.getRawData(), isSplat))
      return op->emitOpError()
             << "has " << dense.getRawData().size()
             << " bytes of data, which do not fit " << dense.getType();
  }
  return WalkResult::advance();
}

static bool verifies(Operation *op) {
  return !op->walk(verifyDenseData).wasInterrupted() && succeeded(verify(op));
}

absl::Status verifyModule(Operation *op) {
  FirstError error(*op->getContext());
  return verifies(op) ? absl::OkStatus() : badInput(error.message);
}

bool isValidDraft(Operation *op) {
  bool isValid = false;
  catchFatalSignal([&] { isValid = verifies(op); }, [] { return true; });
  return isValid;
}

} // namespace passfuzz
