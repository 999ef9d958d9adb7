//===- PatternSearch.cpp - Blame by switching patterns off ----------------===//

#include "triage/PatternSearch.h"

#include "oracle/outside/OptTool.h"

#include "absl/strings/str_replace.h"
#include "mlir/Rewrite/PatternApplicator.h"
#include "llvm/ADT/StringExtras.h"

namespace passfuzz {

namespace {
/// Runs a pass with a limit on its patterns, in process or in the tool.
struct LimitedPass {
  /// A line for each try of a pattern, as MLIR logs it.
  std::vector<std::string> listTries();
  /// Null if the pass fails.
  OwningModule run(size_t tries);

  OwningModule runHere(function_ref<bool(const tracing::Action &)> allows);
  Finished runOutside(const Twine &flag);

  PassRunner &runner;
  const PassCall &call;
  ModuleOp before;
};
} // namespace

OwningModule
LimitedPass::runHere(function_ref<bool(const tracing::Action &)> allows) {
  OwningModule module = before.clone();
  before.getContext()->registerActionHandler(
      [&](function_ref<void()> perform, const tracing::Action &action) {
        if (action.getTag() != ApplyPatternAction::tag || allows(action))
          perform();
      });
  if (runner.lower(call, *module, /*verify=*/true))
    (void)module.release();
  before.getContext()->registerActionHandler(nullptr);
  return module;
}

Finished LimitedPass::runOutside(const Twine &flag) {
  OptTool &tool = *runner.outsideTool();
  return tool.run({flag.str(), "--pass-pipeline=" + printPipeline(call)},
                  tool.write(before), runner.outsideToolTime);
}

std::vector<std::string> LimitedPass::listTries() {
  std::vector<std::string> tries;
  if (!runner.outsideTool()) {
    runHere([&](const tracing::Action &action) {
      llvm::raw_string_ostream stream(tries.emplace_back());
      action.print(stream);
      stream
          << " ("
          << cast<Operation *>(action.getContextIRUnits().front())->getName();
      return true;
    });
    return tries;
  }
  Finished logged = runOutside("--log-actions-to=-");
  std::string log = logged.output + logged.errors;
  for (StringRef line : llvm::split(log, '\n'))
    if (line.contains(" begins ") && line.contains("`apply-pattern"))
      tries.push_back(line.str());
  return tries;
}

OwningModule LimitedPass::run(size_t tries) {
  if (!runner.outsideTool())
    return runHere([&, seen = size_t(0)](const tracing::Action &) mutable {
      return seen++ < tries;
    });
  Finished limited = runOutside(
      "--mlir-debug-counter=apply-pattern-skip=0,apply-pattern-count=" +
      Twine(tries));
  return limited.status == 0 ? runner.outsideTool()
                                   ->parseOutput(limited.output)
                                   .value_or(nullptr)
                             : nullptr;
}

/// `line` ends in "pattern: NAME (%0 = dialect.op ...".
static Culprit culpritOf(StringRef line) {
  std::string text = absl::StrReplaceAll(
      line.split("pattern: ").second.str(),
      {{"(anonymous namespace)::", ""}, {"{anonymous}::", ""}, {"mlir::", ""}});
  auto [name, op] = StringRef(text).split(" (");
  if (!name.empty() && !name.contains("FnPattern"))
    return {Culprit::Pattern, name.str()};
  op = (op.starts_with("%") ? op.split("= ").second : op).ltrim('"');
  return {Culprit::UnnamedPattern, op.take_until([](char c) {
                                       return StringRef("\" ()").contains(c);
                                     }).str()};
}

/// The first try after which `isBroken`, which may give up with nothing.
static Culprit
bisect(LimitedPass pass,
       function_ref<std::optional<bool>(OwningModule)> isBroken) {
  std::vector<std::string> tries = pass.listTries();
  // With no pattern to blame, it is a fold or the pass's own code. A conversion
  // fails without its patterns.
  if (tries.empty() || isBroken(pass.run(0)).value_or(true))
    return {};
  size_t sound = 0, broken = tries.size();
  while (broken - sound > 1) {
    size_t middle = (sound + broken) / 2;
    std::optional<bool> verdict = isBroken(pass.run(middle));
    if (!verdict)
      return {};
    (*verdict ? broken : sound) = middle;
  }
  return culpritOf(tries[broken - 1]);
}

Culprit searchFailingPattern(Oracle &oracle, const PassCall &call,
                             ModuleOp before) {
  return bisect({oracle.passes(), call, before},
                [](OwningModule module) { return !module; });
}

Culprit searchPatterns(Oracle &oracle, const PassCall &call, ModuleOp before,
                       function_ref<bool(OwningModule)> isBroken) {
  return bisect({oracle.passes(), call, before}, [&](OwningModule module) {
    return module ? std::optional(isBroken(std::move(module))) : std::nullopt;
  });
}

} // namespace passfuzz
