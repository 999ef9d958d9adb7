//===- Bake.h - Putting an input into the program ---------------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_REDUCE_BAKE_H
#define PASSFUZZ_TRIAGE_REDUCE_BAKE_H

#include "triage/reduce/Reducer.h"

namespace passfuzz {

/// `reduced` as a program that needs no input, with a fresh diagnosis: its
/// @main calls the entry on constants, and returns the results and then the
/// buffer arguments. The program stays as it is if it has no input, or the
/// input no constant form.
JudgedCase bakeInput(const JudgedCase &reduced, MLIRContext &context,
                     function_ref<Diagnosis(const CaseText &)> diagnose);

/// Undoes `bakeInput`, as far as the result still fails at the same site.
JudgedCase takeOutInput(SandboxedOracle &sandbox, const JudgedCase &saved);

/// Writes a @main at `builder` that calls `entry` on `input`, and returns its
/// results and then its buffer arguments. Null if an argument has no constant
/// form.
func::FuncOp writeMain(OpBuilder builder, EntryPoint entry, const Input &input,
                       bool copyTensors = false);

/// The case file of `caseText`, which must parse.
std::string printCase(const CaseText &caseText, MLIRContext &context);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_REDUCE_BAKE_H
