//===- SavedForm.h - The form in which a finding is saved -------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_REDUCE_SAVEDFORM_H
#define PASSFUZZ_TRIAGE_REDUCE_SAVEDFORM_H

#include "triage/reduce/Reducer.h"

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

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_REDUCE_SAVEDFORM_H
