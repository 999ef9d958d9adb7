//===- Bake.h - Putting an input into the program ---------------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_BAKE_H
#define PASSFUZZ_TRIAGE_BAKE_H

#include "triage/Examiner.h"

namespace passfuzz {

/// The same question about a program that needs no input: its @main calls the
/// entry on constants, and returns the results and then the buffer arguments.
/// Gives `question` itself if it has no input or the input has no constant
/// form.
Question bakeInput(const Question &question, MLIRContext &context);

/// The case file of `question`, which must parse.
std::string printCase(const Question &question, MLIRContext &context);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_BAKE_H
