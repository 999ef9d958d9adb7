//===- Gen.cpp - passfuzz gen ---------------------------------------------===//

#include "fuzz/engine/Executor.h"
#include "generators/learned/Writer.h"
#include "mutators/Shrink.h"
#include "oracle/outside/OptTool.h"
#include "passfuzz/generators/Generator.h"
#include "passfuzz/support/Context.h"
#include "support/Files.h"
#include "support/Source.h"
#include "tools/Command.h"
#include "tools/Seeds.h"

namespace passfuzz {
namespace {

class GenCommand : public Command {
public:
  GenCommand() : Command("gen", "Write well-typed, defined programs") {}
  absl::StatusOr<Exit> run(Toolchain &toolchain) override;

private:
  cl::opt<std::string> generatorName{
      "generator", cl::sub(sub), cl::value_desc("G"),
      cl::desc("tosa, affine, linalg, vector, learned or another generator")};
  cl::list<std::string> seeds{
      "seeds", cl::sub(sub), cl::value_desc("DIR"),
      cl::desc("What the learned generator learns from")};
  /// With a pass, whole cases are written, as a campaign would.
  PassOptions passes{sub};
  cl::opt<uint64_t> seed{
      "seed", cl::sub(sub), cl::value_desc("N"),
      cl::desc("The same seed gives the same programs (default: 0)")};
  cl::opt<unsigned> count{"count", cl::sub(sub), cl::init(1),
                          cl::value_desc("N"),
                          cl::desc("How many (default: 1)")};
  cl::opt<std::string> folder{
      "o", cl::sub(sub), cl::value_desc("DIR"),
      cl::desc("Write a file each here (default: standard output)")};
  cl::opt<bool> json{"json", cl::sub(sub),
                     cl::desc("Print a JSON line per program")};
};

} // namespace

/// A new case of `plan`. The steps that prepare a schedule's work run while it
/// is written, so that happens in the executor's sandbox.
static absl::StatusOr<std::string> writeCase(const Plan &plan,
                                             Executor &executor, Random &random,
                                             StringRef &generator) {
  constexpr int attempts = 50;
  SmallVector<double> weights =
      llvm::map_to_vector(plan.targets(), std::mem_fn(&Target::weight));
  for (int attempt = 0; attempt < attempts; ++attempt) {
    size_t target = random.weighted(weights);
    generator = plan.targets()[target].generator->name;
    if (std::string text =
            executor.makeCase({CaseRequest::Fresh, random.bits(), target}).text;
        !text.empty())
      return text;
  }
  return badInput("no generated program gives that pass work");
}

absl::StatusOr<Exit> GenCommand::run(Toolchain &toolchain) {
  if (absl::Status status = passes.apply(toolchain); !status.ok())
    return status;
  if (generatorName.empty() && !passes.pipeline)
    return badInput("gen needs --generator, such as tosa or affine, or --pass");
  bool isLearned = generatorName == learned::generatorName;
  if (isLearned)
    if (absl::StatusOr<Lesson> lesson = prepareSeeds(
            *&seeds, generatorName,
            {.seed = seed, .lowerings = passes.lowerings}, toolchain);
        !lesson.ok())
      return lesson.status();
  CampaignScope scope{passes.pipeline, nullptr, passes.stage, passes.lowerings};
  if (!generatorName.empty()) {
    absl::StatusOr<const Generator *> generator =
        findGenerator(toolchain.registry, generatorName);
    if (!generator.ok())
      return generator.status();
    scope.generator = *generator;
  }
  std::optional<Plan> plan;
  std::optional<Executor> executor;
  if (passes.pipeline) {
    absl::StatusOr<Plan> made = Plan::make(scope, toolchain);
    if (!made.ok())
      return made.status();
    executor.emplace(toolchain, plan.emplace(std::move(*made)),
                     ExecutorOptions());
  }
  if (absl::Status made =
          folder.empty() ? absl::OkStatus() : makeFolder(folder);
      !made.ok())
    return made;

  constexpr unsigned programsPerContext = 2000;
  Random random(seed);
  std::unique_ptr<MLIRContext> context;
  std::optional<OptTool> tool;
  for (unsigned number = 0; number < count; ++number) {
    if (number % programsPerContext == 0) {
      context = makeContext(toolchain.registry);
      if (!toolchain.optTool.empty())
        tool.emplace(toolchain, *context);
    }
    StringRef generator = generatorName;
    OwningModule module;
    std::string text;
    if (plan) {
      absl::StatusOr<std::string> written =
          writeCase(*plan, *executor, random, generator);
      absl::StatusOr<Program> program =
          written.ok() ? loadProgram(*written, "case", *context)
                       : written.status();
      if (!program.ok())
        return program.status();
      module = std::move(program->module);
      text = std::move(*written);
    } else {
      // Defined on the inputs that `replay` draws when it is given no seed.
      constexpr int mostRefusals = 100;
      for (int refusals = 0; !module;) {
        module =
            isLearned
                ? learned::writeProgram(
                      toolchain.registry.all<learned::Model>().front(),
                      *context, random)
                : generate(*scope.generator, *context, random, /*inputSeed=*/0);
        if (!module || !tool || tool->canRead(*module))
          continue;
        module = nullptr;
        if (++refusals == mostRefusals)
          return badInput("--opt-tool reads no program of that generator");
      }
      text = printModule(*module);
    }
    llvm::json::Object line{{"generator", generator},
                            {"seed", uint64_t(seed)},
                            {"number", number},
                            {"ops", countOps(*module)}};
    if (folder.empty()) {
      line["program"] = text;
    } else {
      std::string path =
          joinPath(folder, formatv("{0}-{1}-{2:D4}.mlir", generator,
                                   uint64_t(seed), number));
      if (absl::Status written = writeFile(path, text); !written.ok())
        return written;
      line["file"] = jsonText(path);
    }
    if (json)
      llvm::outs() << llvm::json::Value(std::move(line)) << "\n";
    else if (folder.empty())
      llvm::outs() << (number > 0 ? "\n// -----\n\n" : "") << text;
  }
  return Exit::NoFinding;
}

std::unique_ptr<Command> makeGenCommand() {
  return std::make_unique<GenCommand>();
}

} // namespace passfuzz
