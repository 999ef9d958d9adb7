//===- Upgrade.h - Reading MLIR 19's spellings of TOSA ops ------*- C++ -*-===//

#ifndef PASSFUZZ_SUPPORT_UPGRADE_H
#define PASSFUZZ_SUPPORT_UPGRADE_H

#include "passfuzz/support/Basics.h"

namespace passfuzz {

/// A program that was written for MLIR 19, in today's ops.
struct Upgraded {
  /// Not verified yet. Each op keeps the line and column that it had.
  OwningModule module;
  /// The ops that were respelled, each once.
  std::vector<std::string> ops;
};

/// Parses `text`, respelling MLIR 19's tosa.const, clamp, mul, reshape and
/// int_div, in custom or generic form. Locations name the file `name`.
///
/// Gives nothing if the text has no old spelling. Any other old spelling is an
/// error that names the op and its line, and says that the syntax looks older
/// than MLIR 21.
absl::StatusOr<std::optional<Upgraded>> upgrade(StringRef text, StringRef name,
                                                MLIRContext &context);

} // namespace passfuzz

#endif // PASSFUZZ_SUPPORT_UPGRADE_H
