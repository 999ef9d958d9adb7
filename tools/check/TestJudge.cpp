//===- TestJudge.cpp - Judging the functions of a test --------------------===//

#include "tools/check/TestJudge.h"

#include "oracle/verdict/Checked.h"
#include "passfuzz/support/Context.h"
#include "support/Files.h"
#include "tools/PrintDiagnosis.h"
#include "tools/check/Seed.h"
#include "triage/Triage.h"
#include "triage/group/Tags.h"
#include "triage/reduce/Bake.h"

#include "llvm/ADT/StringExtras.h"

namespace passfuzz {

TestJudge::TestJudge(Toolchain &toolchain, JudgeOptions options)
    : options(options), own(toolchain, namer), olderVersion(toolchain, namer),
      focusCounter(options.focus) {}

TestJudge::Bench *TestJudge::stockBench() {
  // It could stand in for neither the user's tool nor the user's plugins.
  if (!own.toolchain.optTool.empty() || own.toolchain.hasPlugins())
    return nullptr;
  if (!stockToolchain &&
      stockToolchain.emplace()
          .useOptTool(joinPath(stockToolFolder(), "mlir-opt"))
          .ok())
    stock.emplace(*stockToolchain, namer);
  return stock ? &*stock : nullptr;
}

absl::StatusOr<std::vector<CaseText>> TestJudge::read(const Test &test,
                                                      Bench &bench) {
  if (std::exchange(bench.last, test.command) != test.command)
    bench.prepared =
        options.reader.prepare(test.command->command, test.command->file,
                               bench.toolchain, bench.sandbox);
  if (!bench.prepared.ok())
    return bench.prepared.status();
  return options.reader.readProgram(test.program, test.file, *bench.prepared,
                                    bench.sandbox);
}

/// The line on which `entry` is defined, or else the first of `program`.
static int lineOf(StringRef program, StringRef entry) {
  int number = 0, first = 0;
  for (StringRef line : llvm::split(program, '\n')) {
    ++number;
    line = line.split("//").first.trim();
    if (first == 0 && !line.empty())
      first = number;
    StringRef name = line.split('@').second.ltrim('"');
    if ((line.split('@').first.contains("func") && !line.contains("call ") &&
         name.consume_front(entry) && name.ltrim("\" ").starts_with("(")) ||
        line.contains(("sym_name = \"" + entry + "\"").str()))
      return number;
  }
  return first;
}

/// Whether the passes under test are to blame, and not our own lowering.
static bool isTheirFault(const CaseText &text, const Diagnosis &diagnosis) {
  const Judgement &judgement = diagnosis.judgement;
  return isWrongCode(judgement.verdict)
             ? judgement.verdict == Verdict::Miscompile &&
                   CampaignScope{text.setup.pipeline}.covers(
                       diagnosis.blame.pass)
             : judgement.passIsUnderTest;
}

Diagnosis TestJudge::diagnose(CaseText &text, Bench &bench) {
  text.options.judgesPassesOnly = true;
  text.options.needsReference = true;
  Diagnosis diagnosis = bench.sandbox.diagnose(text);
  if (!isFinding(diagnosis.judgement.verdict) || isTheirFault(text, diagnosis))
    return diagnosis;
  text.options.onlyInterprets = true;
  diagnosis = bench.sandbox.diagnose(text);
  if (!isFinding(diagnosis.judgement.verdict) || isTheirFault(text, diagnosis))
    return diagnosis;
  return {{.verdict = Verdict::Unsupported,
           .reason = "the lowering is at fault: " + diagnosis.judgement.reason,
           .changed = diagnosis.judgement.changed}};
}

void TestJudge::countFocus(const CaseText &text, const Judgement &judgement,
                           TestResult &result) {
  if (!executor) {
    plan = Plan::make({Pipeline()}, own.toolchain).value();
    executor.emplace(own.toolchain, *plan, ExecutorOptions());
  }
  std::unique_ptr<MLIRContext> context = makeContext(own.toolchain.registry);
  Outcome outcome =
      executor->measure(printCase(text, *context), watchOf(options.focus));
  passfuzz::countFocus(focusCounter.find(outcome.patterns),
                       judgement.ranWithout && judgement.ranWith,
                       !whyNotChecked(judgement), result.focus);
}

static TestResult::Status statusOf(const Judgement &judgement) {
  if (isFinding(judgement.verdict))
    return TestResult::Failed;
  if (judgement.changed)
    return whyNotChecked(judgement) ? TestResult::Unjudged
                                    : TestResult::Checked;
  return judgement.passesRan ? TestResult::Unchanged : TestResult::Unjudged;
}

/// Many tests compute values and drop them, which is enough for FileCheck. This
/// replaces `diagnosis` if returning those values tells more.
void TestJudge::observeUnusedValues(CaseText &text, Diagnosis &diagnosis,
                                    Bench &bench) {
  TestResult::Status status = statusOf(diagnosis.judgement);
  if (!diagnosis.judgement.changed || status == TestResult::Failed)
    return;
  std::optional<CaseText> variant =
      bench.sandbox
          .inFork([&] {
            return returnUnusedValues(text, bench.sandbox.oracle().context());
          })
          .value_or(std::nullopt);
  if (!variant)
    return;
  Diagnosis found = diagnose(*variant, bench);
  const Judgement &judgement = found.judgement;
  // The test does not claim that its passes can handle such a signature.
  bool showsFault =
      isWrongCode(judgement.verdict) && !breaksInterface(judgement.symptom);
  bool checksMore = status != TestResult::Checked &&
                    statusOf(judgement) == TestResult::Checked;
  if (!showsFault && !checksMore)
    return;
  text = std::move(*variant);
  diagnosis = std::move(found);
  if (showsFault)
    diagnosis.judgement.reason +=
        ", once the function also returns its unused values";
}

TestResult TestJudge::judgeCase(const Test &test, CaseText text, Bench &bench) {
  const CommandLine &source = test.command->command.source;
  Diagnosis diagnosis = diagnose(text, bench);
  observeUnusedValues(text, diagnosis, bench);
  addTags(diagnosis, text, bench.sandbox);
  const Judgement &judgement = diagnosis.judgement;
  TestResult result{.status = statusOf(judgement),
                    .file = test.file,
                    .entry = text.entry,
                    .line = lineOf(test.program, text.entry),
                    .runLine = source.line,
                    .command = source.text,
                    .verdict = judgement.verdict,
                    .isExhaustive = judgement.exhaustive,
                    .reason =
                        whyNotChecked(judgement).value_or(judgement.reason)};
  std::optional<std::string> known;
  if (result.status == TestResult::Failed) {
    result.pass = diagnosis.blame.pass;
    result.culprit = diagnosis.blame.culprit.key();
    std::string lines;
    llvm::raw_string_ostream stream(lines);
    printDiagnosis(text, diagnosis, stream);
    result.details = StringRef(lines).split('\n').second;
    if (own.toolchain.older)
      own.toolchain.older->testFlags = bench.toolchain.testFlags;
    olderVersion.dismiss(text, diagnosis);
    if (!isFinding(judgement.verdict)) {
      result.status = TestResult::Excused;
      result.reason = "the tool of --since fails too";
    } else if ((known = findKnown(bench.sandbox, {text, diagnosis},
                                  options.known))) {
      result.status = TestResult::Excused;
      result.reason = "known as " + *known;
    }
  }
  if (options.wantsJson) {
    llvm::raw_string_ostream stream(result.json);
    llvm::json::OStream line(stream);
    line.object([&] {
      printDiagnosisFields(text, diagnosis, line);
      line.attribute("line", result.line);
      line.attribute("run_line", result.runLine);
      if (known)
        line.attribute("known", jsonText(*known));
    });
  }

  if (&bench != &own || text.entry.empty())
    return result;
  if (!options.focus.empty() && judgement.changed)
    countFocus(text, judgement, result);
  if (options.wantsSeeds && judgement.passesRan && !isFinding(result.verdict)) {
    result.seed = makeSeed(text, own.toolchain.registry);
    result.pipeline = text.setup.pipeline;
  }
  return result;
}

std::vector<TestResult> TestJudge::judgeCases(const Test &test,
                                              ArrayRef<CaseText> cases,
                                              Bench &bench) {
  std::vector<TestResult> results;
  for (const CaseText &text : cases)
    results.push_back(judgeCase(test, text, bench));
  return results;
}

/// A crash, a hang or invalid IR.
static bool isFailureOfPass(const TestResult &result) {
  return isFinding(result.verdict) && !isWrongCode(result.verdict);
}

std::vector<TestResult> TestJudge::judge(const Test &test) {
  Bench *bench = &own;
  absl::StatusOr<std::vector<CaseText>> cases = read(test, own);
  if (!cases.ok() && (bench = stockBench()))
    if (auto retried = read(test, *bench); retried.ok() || bench->prepared.ok())
      cases = std::move(retried);
  if (!cases.ok())
    return {{.status = absl::IsUnimplemented(cases.status())
                           ? TestResult::Unjudged
                           : TestResult::Error,
             .file = test.file,
             .line = lineOf(test.program, ""),
             .runLine = test.command->command.source.line,
             .reason = messageOf(cases.status())}};
  std::vector<TestResult> results = judgeCases(test, *cases, *bench);
  // A pass may fail only because the `test` dialect is unknown in this process.
  if (bench == &own && StringRef(test.program).contains("\"test.") &&
      llvm::any_of(results, isFailureOfPass) && (bench = stockBench()))
    if (auto retried = read(test, *bench); retried.ok())
      return judgeCases(test, *retried, *bench);
  return results;
}

} // namespace passfuzz
