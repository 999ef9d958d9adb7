//===- Case.h - The case file -----------------------------------*- C++ -*-===//

#ifndef PASSFUZZ_SUPPORT_CASE_H
#define PASSFUZZ_SUPPORT_CASE_H

#include "support/Pipeline.h"

#include "llvm/ADT/StringMap.h"

namespace mlir {
class ParserConfig;
} // namespace mlir

namespace passfuzz {

/// The version of everything that passfuzz stores: cases, findings, campaigns.
constexpr int formatVersion = 1;

/// How a program is to be tried. With the program it makes a case.
struct Setup {
  /// The passes under test.
  Pipeline pipeline;
  Stage stage = Stage::Source;
  /// Decides the inputs.
  uint64_t seed = 0;
};

inline auto fieldsOf(Setup &setup) {
  return std::tie(setup.pipeline, setup.stage, setup.seed);
}

/// `module`, with `setup` in its resources. `lowering` takes it to the stage;
/// it is part of the `mlir_reproducer` pipeline, so that mlir-opt can run the
/// file.
std::string printCase(ModuleOp module, const Setup &setup,
                      ArrayRef<PassCall> lowering);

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

#endif // PASSFUZZ_SUPPORT_CASE_H
