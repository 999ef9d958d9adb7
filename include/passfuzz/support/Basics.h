//===- Basics.h - Names that every layer uses -------------------*- C++ -*-===//

#ifndef PASSFUZZ_SUPPORT_BASICS_H
#define PASSFUZZ_SUPPORT_BASICS_H

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "mlir/Support/LLVM.h"
#include "llvm/Support/FormatVariadic.h"

#include <optional>
#include <string>
#include <vector>

namespace passfuzz {

// passfuzz is written in MLIR's vocabulary, as code inside MLIR is.
using namespace mlir;
using llvm::formatv;

using OwningModule = OwningOpRef<ModuleOp>;

/// An error in what the user gave us. The message names the cause.
inline absl::Status badInput(const Twine &message) {
  return absl::InvalidArgumentError(message.str());
}

inline std::string messageOf(const absl::Status &status) {
  return std::string(status.message());
}

} // namespace passfuzz

#endif // PASSFUZZ_SUPPORT_BASICS_H
