//===- AnalysisCall.h - An analysis in a pipeline ---------------*- C++ -*-===//
//
// An analysis under test is the last call of its case's pipeline, so that
// campaigns, corpora and triage treat it as they do a pass. The passes before
// it only prepare the program.
//
//===----------------------------------------------------------------------===//

#ifndef PASSFUZZ_SUPPORT_ANALYSISCALL_H
#define PASSFUZZ_SUPPORT_ANALYSISCALL_H

#include "passfuzz/support/Pipeline.h"

namespace passfuzz {

constexpr StringLiteral analysisPrefix = "analysis.";

inline PassCall callOfAnalysis(StringRef name) {
  return {(analysisPrefix + name).str()};
}

/// Whether a call of this name stands for an analysis.
inline bool isAnalysis(StringRef call) {
  return call.starts_with(analysisPrefix);
}

/// The name of the analysis that `pipeline` tests; empty if it tests passes.
inline StringRef analysisOf(ArrayRef<PassCall> pipeline) {
  return !pipeline.empty() && isAnalysis(pipeline.back().name)
             ? StringRef(pipeline.back().name).drop_front(analysisPrefix.size())
             : "";
}

} // namespace passfuzz

#endif // PASSFUZZ_SUPPORT_ANALYSISCALL_H
