//===- PatternTries.h - The patterns that a tool tries ----------*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_OUTSIDE_PATTERNTRIES_H
#define PASSFUZZ_ORACLE_OUTSIDE_PATTERNTRIES_H

#include "oracle/outside/OptTool.h"

namespace passfuzz {

/// One call of a rewrite pattern on an op.
struct PatternTry {
  /// The pattern's debug name, which may be empty, and the op's name.
  std::string pattern, root;
  /// The op as the log prints it.
  std::string op;
};

/// One pass on one program in the outside tool, through the flags for MLIR's
/// actions that every opt tool has.
class PassInTool {
public:
  PassInTool(PassRunner &runner, const PassCall &call, ModuleOp program);

  /// In order.
  std::vector<PatternTry> listTries() const;

  /// Runs the pass with all but its first `count` tries skipped.
  Finished runFirstTries(size_t count) const;

private:
  Finished run(const Twine &flag) const;

  PassRunner &runner;
  std::string pipeline, input;
};

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_OUTSIDE_PATTERNTRIES_H
