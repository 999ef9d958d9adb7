//===- ToolTracer.h - Watching patterns in an outside tool ------*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_FEEDBACK_TOOLTRACER_H
#define PASSFUZZ_FUZZ_FEEDBACK_TOOLTRACER_H

#include "fuzz/feedback/PatternTrace.h"
#include "oracle/Oracle.h"

namespace passfuzz {

/// Does for an outside tool what `PatternTracer` does in process. The tool's
/// log names the patterns that it tries. One has fired if the result changes
/// when the pass is stopped just after that try and not just before it.
class ToolTracer {
public:
  /// Adds the passes of `testCase` to `trace`, and gives the number of runs of
  /// the tool that this took. It tests at most `mostTests` tries for firing,
  /// and if there are `names`, only the tries of those patterns.
  int trace(Oracle &oracle, const Case &testCase, size_t mostTests,
            PatternTrace &trace, ArrayRef<std::string> names = {});
  bool isNew() const { return timesTested.empty(); }

private:
  int tracePass(PassRunner &runner, const PassCall &call, ModuleOp program,
                size_t mostTests, PatternTrace &trace,
                ArrayRef<std::string> names);

  /// How often each pattern has been tested, so that the rare ones come first.
  DenseMap<uint64_t, int> timesTested;
};

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_FEEDBACK_TOOLTRACER_H
