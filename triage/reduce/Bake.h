//===- Bake.h - Putting an input into the program ---------------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_REDUCE_BAKE_H
#define PASSFUZZ_TRIAGE_REDUCE_BAKE_H

#include "triage/SandboxedOracle.h"

namespace passfuzz {

/// The best form of a finding that still fails as `replay` would judge its
/// file: `reduced` with its input baked in, `reduced` with a seed that draws a
/// failing input, or `original`. Nothing if none does.
///
/// A pass that dies or leaves invalid IR needs no input, and gets no @main.
std::optional<JudgedCase>
chooseSavedForm(const JudgedCase &reduced, const JudgedCase &original,
                MLIRContext &context,
                function_ref<Diagnosis(const CaseText &)> diagnose);

/// Takes a baked input out again, as far as the result still fails at the same
/// site.
JudgedCase takeOutInput(SandboxedOracle &sandbox, const JudgedCase &saved);

/// How the program that the blamed pass leaves is undefined on the deciding
/// input, if it is.
std::optional<Fault::Kind> findUndefinedAfter(const CaseText &text,
                                              const Diagnosis &diagnosis,
                                              MLIRContext &context);

/// Writes a @main at `builder` that calls `entry` on `input`, and returns its
/// results and then its buffer arguments. Null if an argument has no constant
/// form.
func::FuncOp writeMain(OpBuilder builder, EntryPoint entry, const Input &input,
                       bool copyTensors = false);

/// The case file of `caseText`, which must parse.
std::string printCase(const CaseText &caseText, MLIRContext &context);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_REDUCE_BAKE_H
