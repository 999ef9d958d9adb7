//===- CaseFile.h - The case file -------------------------------*- C++ -*-===//

#ifndef PASSFUZZ_SUPPORT_CASEFILE_H
#define PASSFUZZ_SUPPORT_CASEFILE_H

#include "passfuzz/Case.h"

#include "llvm/ADT/StringMap.h"

namespace mlir {
class ParserConfig;
} // namespace mlir

namespace passfuzz {

/// The version of everything that passfuzz stores: cases, findings, campaigns.
constexpr int formatVersion = 1;

inline auto fieldsOf(Setup &setup) {
  return std::tie(setup.pipeline, setup.stage, setup.seed, setup.jitOptLevel,
                  setup.lowerings);
}

/// `module`, with `setup` in its resources. `lowering` takes it to the stage;
/// it is part of the `mlir_reproducer` pipeline, so that mlir-opt can run the
/// file.
std::string printCase(ModuleOp module, const Setup &setup,
                      ArrayRef<PassCall> lowering);

/// The part of a case that follows its program and its schedule.
std::string printSetup(const Setup &setup, ArrayRef<PassCall> lowering);

/// Collects a setup from the resources of a file as it is parsed.
class SetupReader {
public:
  /// Must outlive parsing with `config`.
  explicit SetupReader(ParserConfig &config);

  /// Nothing if the file has no pipeline.
  absl::StatusOr<std::optional<Setup>> finish() const;

private:
  std::optional<std::string> pipeline;
  llvm::StringMap<std::string> keys;
};

} // namespace passfuzz

#endif // PASSFUZZ_SUPPORT_CASEFILE_H
