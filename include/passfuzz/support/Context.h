//===- Context.h - MLIR contexts, parsing and printing ----------*- C++ -*-===//

#ifndef PASSFUZZ_SUPPORT_CONTEXT_H
#define PASSFUZZ_SUPPORT_CONTEXT_H

#include "passfuzz/Registry.h"

#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/DialectRegistry.h"

namespace passfuzz {

/// A single-threaded context that prints no diagnostics, with the dialects that
/// generators and lowerings use loaded. A context never frees what it has
/// interned, so long-lived users replace theirs now and then.
/// `registry` must outlive it.
std::unique_ptr<MLIRContext> makeContext(const Registry &registry);

/// Parses and verifies text that passfuzz wrote. For users' files see Source.h.
absl::StatusOr<OwningModule> parseModule(StringRef text, MLIRContext &context);

/// The ops of `module`, without an enclosing `module {}` if it says nothing.
/// `module` must verify.
std::string printModule(ModuleOp module);

/// Fails with the verifier's first complaint.
absl::Status verifyModule(Operation *op);

/// Gives up `module`, on which a rewrite has failed, without freeing it: that
/// may not be safe. The rewrite may have harmed the context too.
void abandon(OwningModule &module);

/// Has `flag` set when a module of `context` is abandoned.
void watchAbandoning(MLIRContext &context, bool &flag);

/// Keeps the first error that is reported while it lives.
class FirstError : ScopedDiagnosticHandler {
public:
  explicit FirstError(MLIRContext &context);

  std::string message;
  std::optional<Location> location;
};

} // namespace passfuzz

#endif // PASSFUZZ_SUPPORT_CONTEXT_H
