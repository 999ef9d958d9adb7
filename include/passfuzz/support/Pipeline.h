//===- Pipeline.h - Pass pipelines and stages, as text ----------*- C++ -*-===//

#ifndef PASSFUZZ_SUPPORT_PIPELINE_H
#define PASSFUZZ_SUPPORT_PIPELINE_H

#include "passfuzz/support/Basics.h"

namespace passfuzz {

/// Where the pass under test meets the program.
enum class Stage : uint8_t {
  Source,      ///< As written.
  Linalg,      ///< TOSA lowered to linalg on tensors.
  Affine,      ///< Bufferized, with affine loops.
  Scf,         ///< scf loops.
  ScfParallel, ///< scf loops, parallel wherever linalg had parallel iterators.
  LLVM,        ///< All in the LLVM dialect.
};
StringRef nameOf(Stage stage);
absl::StatusOr<Stage> parseStage(StringRef name);

/// The pass that applies a schedule.
constexpr StringLiteral schedulePass = "transform-interpreter";

/// One pass of a pipeline.
struct PassCall {
  std::string name;
  /// The text between its braces; nothing if the name stands bare.
  std::optional<std::string> options;
  /// The ops that it is nested in below the module, outermost first.
  std::vector<std::string> anchors;
  /// The text of the schedule that it applies: see Schedule.h.
  std::string schedule;

  /// Whether it is `schedulePass`, under that name or under the name of the
  /// transform op that its schedule tests.
  bool takesSchedule() const {
    return name == schedulePass || StringRef(name).starts_with("transform.");
  }
  /// `name{options}`.
  std::string str() const;
  bool operator==(const PassCall &) const = default;
};
using Pipeline = std::vector<PassCall>;

/// Reads a name, `name{options}`, a comma list or `builtin.module(...)`. Only
/// the syntax is checked.
absl::StatusOr<Pipeline> parsePipeline(StringRef text);

/// `builtin.module(...)`, as `mlir-opt --pass-pipeline` takes it.
std::string printPipeline(ArrayRef<PassCall> pipeline);

/// The options of `call`, one `key=value` or `key` each.
SmallVector<StringRef> splitOptions(const PassCall &call);

} // namespace passfuzz

#endif // PASSFUZZ_SUPPORT_PIPELINE_H
