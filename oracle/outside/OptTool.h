//===- OptTool.h - Running passes in an mlir-opt-like binary ----*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_OUTSIDE_OPTTOOL_H
#define PASSFUZZ_ORACLE_OUTSIDE_OPTTOOL_H

#include "oracle/PassRunner.h"
#include "support/Process.h"
#include "support/Source.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"

#include <list>

namespace passfuzz {

class ForkServer;

/// The tool of `--opt-tool`. Programs cross in the generic form, so ops that
/// only the tool knows are unregistered ones here.
class OptTool {
public:
  OptTool(const Toolchain &toolchain, MLIRContext &context);
  ~OptTool();

  /// Replaces `module` by what `passes` make of it, verifying after each.
  /// `limit` is of time.
  std::optional<PassFailure> runPasses(ArrayRef<PassCall> passes,
                                       OwningModule &module,
                                       absl::Duration limit, bool underTest);

  /// If the tool has to start anew for each run, starts it once for all of
  /// `modules`, and keeps the results for `runPasses`.
  void runAhead(ArrayRef<PassCall> passes, ArrayRef<OwningModule> modules,
                absl::Duration limit);

  /// Has the tool parse and verify a program in its own syntax. The error
  /// starts with `name` and the line. It is "unimplemented" if only passfuzz
  /// refuses the program.
  absl::StatusOr<Program> read(StringRef text, StringRef name,
                               MLIRContext &into);

  /// True for any if the tool does not list its dialects.
  bool mayKnowDialect(StringRef name);

  /// The steps of `runPasses`, for a caller with flags of its own. What else
  /// the tool prints may be in the output or in the errors.
  std::string write(ModuleOp module) const;
  Finished run(ArrayRef<std::string> flags, StringRef input,
               absl::Duration limit, bool observed = false);
  absl::StatusOr<OwningModule> parseOutput(StringRef output) const;

  /// Whether `module` comes back from the tool as it was sent. The tool is
  /// asked only about kinds of op that have neither crossed nor often failed
  /// to.
  bool canRead(ModuleOp module);

  /// Fails with the reason if the tool has to start anew for each run.
  absl::Status attach();

  /// Starts the tool now, so that it outlives the forks of this process, and
  /// keeps its breakpoints. Only one of them may run at a time.
  void startForSandbox();

  /// The files that hold the tool's code, as far as they are known.
  std::vector<std::string> binaries();

  /// How the message of that failure starts.
  static constexpr StringLiteral unreadable =
      "the tool cannot read the program: ";

  /// If set, it is told the edges that each run of a pass under test reaches.
  std::function<void(uint32_t)> onEdge;

private:
  struct Server {
    std::vector<std::string> command;
    bool observed;
    std::unique_ptr<ForkServer> process;
  };

  absl::StatusOr<Program> parseProgram(StringRef output,
                                       MLIRContext &into) const;
  std::vector<std::string> commandWith(ArrayRef<std::string> flags) const;
  ForkServer *findServer(ArrayRef<std::string> flags, bool observed);
  std::string namedStack(ArrayRef<PassCall> passes, StringRef input,
                         const Finished &failed, absl::Duration limit);
  PassFailure explain(ArrayRef<PassCall> passes, StringRef input,
                      const Finished &failed, absl::Duration limit);
  absl::Status checkRoundTrip(ModuleOp module, StringRef text,
                              absl::Duration limit);

  const Toolchain &toolchain;
  MLIRContext &context;
  /// A script may look at its flags, so it needs a server for each set of them.
  bool isScript;
  absl::Status attachable;
  /// The most recently used comes first. They belong to the process `owner`.
  std::list<Server> servers;
  pid_t owner = 0;
  bool forksShareServers = false;
  std::optional<llvm::StringSet<>> dialects;
  /// By pipeline and program.
  llvm::StringMap<std::string> outputsAhead;
  /// Each `unnamedStackKey` and then its errors, with a NUL before each. A file
  /// outlasts the sandbox.
  MemoryFile namedStacks;
  /// The kinds of op that are known to come back as they were sent.
  DenseSet<size_t> kindsThatCross;
  /// For each other kind, its share in the programs that did not.
  DenseMap<size_t, double> failuresToCross;
};

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_OUTSIDE_OPTTOOL_H
