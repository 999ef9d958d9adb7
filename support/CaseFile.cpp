//===- CaseFile.cpp - The case file ---------------------------------------===//

#include "support/CaseFile.h"

#include "passfuzz/Schedule.h"
#include "passfuzz/support/Context.h"
#include "support/AnalysisCall.h"

#include "mlir/IR/AsmState.h"
#include "llvm/ADT/StringExtras.h"

namespace passfuzz {

std::string printCase(ModuleOp module, const Setup &setup,
                      ArrayRef<PassCall> lowering) {
  return printWithSchedule(module, scheduleOf(setup.pipeline)) +
         printSetup(setup, lowering);
}

std::string printSetup(const Setup &setup, ArrayRef<PassCall> lowering) {
  Pipeline whole(lowering.begin(), lowering.end());
  llvm::append_range(whole, setup.pipeline);

  std::string text;
  llvm::raw_string_ostream stream(text);
  stream << "\n{-#\n  external_resources: {\n    mlir_reproducer: {\n      "
            "pipeline: \"";
  llvm::printEscapedString(printPipeline(whole), stream);
  stream << "\",\n      disable_threading: true,\n      verify_each: true\n    "
            "},\n"
         << "    passfuzz: {\n      version: \"" << formatVersion;
  for (const PassCall &call : setup.pipeline)
    if (call.takesSchedule() && call.name != schedulePass)
      stream << "\",\n      transform: \"" << call.name;
  if (StringRef name = analysisOf(setup.pipeline); !name.empty())
    stream << "\",\n      analysis: \"" << name;
  stream << "\",\n      stage: \"" << nameOf(setup.stage)
         << "\",\n      stage_passes: \"" << lowering.size()
         << "\",\n      seed: \"" << setup.seed;
  if (setup.jitOptLevel > 0)
    stream << "\",\n      jit_opt_level: \"" << setup.jitOptLevel;
  for (auto [number, passes] : llvm::enumerate(setup.lowerings)) {
    stream << "\",\n      lower_" << number << ": \"";
    llvm::printEscapedString(printPipeline(passes), stream);
  }
  stream << "\"\n    }\n  }\n#-}\n";
  return text;
}

SetupReader::SetupReader(ParserConfig &config) {
  config.attachResourceParser(
      "mlir_reproducer",
      [this](AsmParsedResourceEntry &entry) -> LogicalResult {
        if (entry.getKey() != "pipeline")
          return success();
        pipeline = entry.parseAsString();
        return success(pipeline.has_value());
      });
  config.attachResourceParser(
      "passfuzz", [this](AsmParsedResourceEntry &entry) -> LogicalResult {
        FailureOr<std::string> value = entry.parseAsString();
        if (succeeded(value))
          keys[entry.getKey()] = *value;
        return value;
      });
}

absl::StatusOr<std::optional<Setup>> SetupReader::finish() const {
  uint64_t version = formatVersion, stagePasses = 0, seed = 0, jitOptLevel = 0;
  for (auto [key, number] : {std::pair{"version", &version},
                             {"stage_passes", &stagePasses},
                             {"seed", &seed},
                             {"jit_opt_level", &jitOptLevel}})
    if (keys.contains(key) && StringRef(keys.at(key)).getAsInteger(10, *number))
      return badInput(
          formatv("passfuzz's {0} is '{1}', not a number", key, keys.at(key)));
  if (version > formatVersion)
    return badInput(
        formatv("it has format version {0}, and this passfuzz reads up to {1}",
                version, formatVersion));
  if (jitOptLevel > 3)
    return badInput(
        formatv("passfuzz's jit_opt_level is {0}, not 0 to 3", jitOptLevel));
  if (!pipeline)
    return std::nullopt;

  absl::StatusOr<Pipeline> passes = parsePipeline(*pipeline);
  absl::StatusOr<Stage> stage =
      keys.contains("stage") ? parseStage(keys.at("stage")) : Stage::Source;
  if (!passes.ok() || !stage.ok())
    return passes.ok() ? stage.status() : passes.status();
  for (PassCall &call : *passes)
    if (call.takesSchedule() &&
        PassCall{keys.lookup("transform")}.takesSchedule())
      call.name = keys.lookup("transform");
  if (stagePasses > passes->size())
    return badInput(
        formatv("stage_passes is {0}, but the pipeline has only {1} passes",
                stagePasses, passes->size()));
  passes->erase(passes->begin(), passes->begin() + stagePasses);
  if (keys.contains("analysis"))
    passes->push_back(callOfAnalysis(keys.at("analysis")));
  Setup setup{std::move(*passes), *stage, seed, int(jitOptLevel)};
  for (std::string key; keys.contains(
           key = formatv("lower_{0}", setup.lowerings.size()).str());) {
    absl::StatusOr<Pipeline> lowering = parsePipeline(keys.at(key));
    if (!lowering.ok())
      return lowering.status();
    setup.lowerings.push_back(std::move(*lowering));
  }
  return setup;
}

} // namespace passfuzz
