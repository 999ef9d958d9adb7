//===- Toolchain.h - The MLIR that is under test ----------------*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_TOOLCHAIN_H
#define PASSFUZZ_ORACLE_TOOLCHAIN_H

#include "passfuzz/Registry.h"
#include "passfuzz/support/Pipeline.h"

#include "mlir/IR/DialectRegistry.h"

#include "mlir/Pass/PassManager.h"

namespace passfuzz {

class OptTool;

/// The dialects and passes on offer, and where the passes under test run.
struct Toolchain {
  /// Starts with the upstream dialects and passes.
  Toolchain();

  /// These work as mlir-opt's options of the same names do.
  absl::Status loadPassPlugin(StringRef path);
  absl::Status loadDialectPlugin(StringRef path);

  /// From now on the passes under test run in this mlir-opt-like binary.
  /// An error names `flag`.
  absl::Status useOptTool(StringRef path, StringRef flag = "--opt-tool");

  /// Fails if there is such a binary, and it no longer runs.
  absl::Status checkOptTool() const;

  /// As mlir-opt's option does. Programs in an outside tool's own dialects need
  /// no such leave.
  void allowUnregisteredDialects();

  /// Makes `older` a toolchain of this mlir-opt-like binary.
  absl::Status useOlderTool(StringRef path);

  /// Checks the names and options of `pipeline`, and nests each pass that
  /// cannot run on a module. Without `tool`, an outside tool starts anew for
  /// each question.
  absl::StatusOr<Pipeline> resolve(Pipeline pipeline, MLIRContext &context,
                                   OptTool *tool = nullptr) const;

  /// Whether the tool that runs the passes under test has one of this name.
  bool hasPass(StringRef name) const;

  bool hasPlugins() const;

  /// The release of MLIR that runs the passes under test; 0 if it is unknown.
  int majorVersion() const;

  /// Whether the outside tool lists this option in its help.
  bool toolHasOption(StringRef name) const;

  Registry registry;
  /// Absolute; empty if the passes run in process.
  std::string optTool;
  /// What mlir-opt needs in order to load the plugins and to read programs.
  std::vector<std::string> pluginFlags;
  /// Further options for the outside tool, from the RUN line at hand.
  std::vector<std::string> testFlags;
  /// Of the MLIR that runs the passes under test.
  std::string version;
  /// If set, a finding that this has too is of no interest.
  std::unique_ptr<Toolchain> older;

private:
  absl::StatusOr<Pipeline> expand(const PassCall &call) const;
  absl::Status probe(const PassCall &call, MLIRContext &context,
                     OptTool *tool) const;
  absl::Status checkAnchor(StringRef op) const;

  std::string optToolHelp;
};

/// The folders of the stock mlir-opt and mlir-runner, and of their libraries.
StringRef stockToolFolder();
StringRef stockLibraryFolder();

/// The passes of `call`, in this process. A registered pipeline may leave the
/// nesting of its passes to the manager, as it can behind a flag of mlir-opt.
FailureOr<OpPassManager> buildPasses(const PassCall &call, raw_ostream &errors);

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_TOOLCHAIN_H
