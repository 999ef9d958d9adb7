//===- SourceFile.h - Where a culprit is written ----------------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_REPORT_SOURCEFILE_H
#define PASSFUZZ_TRIAGE_REPORT_SOURCEFILE_H

#include "oracle/Toolchain.h"
#include "triage/blame/Culprit.h"

namespace passfuzz {

/// The source file of a pattern, a fold or a function: "File.cpp:12" where a
/// binary has debug information, and otherwise "File.cpp of libName". Empty if
/// no binary of `toolchain` and no archive of MLIR has it.
std::string findSourceFile(const Culprit &culprit, const Toolchain &toolchain,
                           MLIRContext &context);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_REPORT_SOURCEFILE_H
