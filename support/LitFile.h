//===- LitFile.h - What a test says about how it is run ---------*- C++ -*-===//

#ifndef PASSFUZZ_SUPPORT_LITFILE_H
#define PASSFUZZ_SUPPORT_LITFILE_H

#include "passfuzz/support/Pipeline.h"

namespace passfuzz {

/// Whether `program`, a section of a lit test, is meant to be refused.
bool expectsError(StringRef program);

/// What a command line asks of an opt tool.
struct OptCommand {
  Pipeline pipeline;
  bool allowsUnregisteredDialects = false;
};

/// The first command that runs a pass, among the RUN lines of `text` or the
/// blocks of a bug report. `isPass` tells passes from other flags.
std::optional<OptCommand> findOptCommand(StringRef text,
                                         function_ref<bool(StringRef)> isPass);

} // namespace passfuzz

#endif // PASSFUZZ_SUPPORT_LITFILE_H
