//===- Standalone.cpp - passfuzz as an ordinary libFuzzer target ----------===//

#include "passfuzz/fuzz/Standalone.h"

#include "fuzz/campaign/TriageJob.h"
#include "fuzz/cases/Schedules.h"
#include "fuzz/engine/Fuzzer.h"
#include "oracle/Lowering.h"
#include "oracle/ModelPlugin.h"
#include "oracle/sandbox/CrashGuard.h"
#include "semantics/Entries.h"
#include "support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

// What a failed pass leaves cannot be freed safely, so it is leaked on purpose.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int __lsan_is_turned_off() { return 1; }

namespace passfuzz {
namespace {

/// What the binary's name and its flags ask for.
struct Settings {
  std::unique_ptr<Toolchain> toolchain = std::make_unique<Toolchain>();
  CampaignScope scope;
  std::vector<std::string> knownPaths;
  KnownFindings known;
  std::optional<std::string> scheduleFile;
  bool screen = false, minimizing = false;
};

/// `Fuzzer` refers to these, so they have to be made before it.
struct StandaloneBase {
  Settings settings;
  Plan plan;
};

class Standalone : StandaloneBase, public Fuzzer {
public:
  Standalone(Settings settings, Plan plan, ArrayRef<char *> arguments);

  std::string mutate(StringRef parent, StringRef donor, size_t maxSize,
                     uint64_t seed) override;

  /// For libFuzzer, with a null at the end.
  std::vector<char *> argv;

private:
  void onOutcome(StringRef text, const Outcome &outcome, Fate) override;
  void onInternalError(InternalError error) override;
  bool mayOutlive(const Progress &progress) const;
  std::optional<Diagnosis> tryInSandbox(const TargetedCase &parsed);
  void abortIfNew(StringRef text, const Diagnosis &failure);
  Diagnosis confirm(StringRef text, int jitOptLevel);

  TriageContext triageContext{*settings.toolchain,
                              executor.namer(),
                              {settings.known},
                              nullptr,
                              /*writesFiles=*/false};
  StockMlir stock{*settings.toolchain, executor.namer()};
  std::optional<SandboxedOracle> sandbox;
  int64_t cases = 0, triages = 0;
  std::vector<std::string> words;
};

} // namespace

//===----------------------------------------------------------------------===//
// Reporting
//===----------------------------------------------------------------------===//

/// ClusterFuzz groups crashes by the first line, and -minimize_crash keeps to
/// one fault by the second. Allocates nothing.
static void printSignature(Verdict verdict, StringRef pass) {
  constexpr size_t longestState = 80;
  SmallString<256> state = {"FuzzerHash=", nameOf(verdict), ":", pass};
  StringRef shown = state.str().take_front(longestState);
  llvm::errs() << "ASSERTION FAILED: " << shown << "\nDEDUP_TOKEN: " << shown
               << "\n";
}

static void warn(const Twine &message) {
  llvm::WithColor::warning(llvm::errs(), "passfuzz") << message << "\n";
}

[[noreturn]] static void abortOn(const Diagnosis &finding) {
  llvm::errs() << "\npassfuzz: " << finding.site() << "\n"
               << finding.judgement.reason << "\n";
  for (const std::string &frame : finding.frames)
    llvm::errs() << "  in " << frame << "\n";
  llvm::errs() << "'passfuzz reduce' makes a small reproducer of the file that "
                  "libFuzzer saves.\n";
  printSignature(finding.judgement.verdict, finding.blame.pass);
  std::abort();
}

//===----------------------------------------------------------------------===//
// Fuzzing
//===----------------------------------------------------------------------===//

Standalone::Standalone(Settings given, Plan made, ArrayRef<char *> arguments)
    : StandaloneBase{std::move(given), std::move(made)},
      Fuzzer(
          *settings.toolchain, plan,
          {{.recovers = [this](const Progress &at) { return mayOutlive(at); },
            .screen = settings.screen,
            .judgesFirst =
                [this](const TargetedCase &parsed) {
                  return tryInSandbox(parsed);
                }}}) {
  // Of two settings of a flag, libFuzzer takes the later.
  words = {arguments.front(), formatv("-max_len={0}", maxCaseSize),
           "-timeout=25", "-detect_leaks=0"};
  llvm::append_range(words, arguments.drop_front());
  for (std::string &word : words)
    argv.push_back(word.data());
  argv.push_back(nullptr);
}

/// A known crash or hang may leave no process to go on in. So a case that looks
/// like one is first tried in a sandbox.
std::optional<Diagnosis> Standalone::tryInSandbox(const TargetedCase &parsed) {
  Pipeline passes = passesToStage(*parsed.module, parsed.setup.stage);
  llvm::append_range(passes, parsed.setup.pipeline);
  std::optional<Traits> traits;
  auto looksLike = [&](const Finding &finding) {
    if (isWrongCode(finding.verdict) ||
        std::ranges::count(passes, finding.pass, &PassCall::name) == 0)
      return false;
    if (!traits)
      traits = traitsOf(*parsed.module);
    return includes(*traits, finding.traits);
  };
  if (llvm::none_of(settings.known.findings(), looksLike))
    return std::nullopt;

  if (!sandbox)
    sandbox.emplace(*settings.toolchain, executor.namer())
        .setPassTime(briefPassTime);
  std::string text = printCase(*parsed.module, parsed.setup);
  CaseText caseText{text,         "case",       parsed.entry,
                    parsed.setup, std::nullopt, OracleOptions::forFuzzing()};
  caseText.options.onlyInterprets = true;
  Diagnosis found = sandbox->diagnose(caseText);
  if (!isFinding(found.judgement.verdict) ||
      isWrongCode(found.judgement.verdict))
    return std::nullopt;
  return found;
}

/// A death outside any pass is no finding, and one in a pass with known faults
/// may be one of them. Any other is left to the sanitizer, which says more
/// about it and needs no sound heap.
bool Standalone::mayOutlive(const Progress &progress) const {
  Phase phase = progress.phase;
  if ((!isPass(phase) && phase != Phase::Verifier) ||
      llvm::any_of(settings.known.findings(), [&](const Finding &finding) {
        return !isWrongCode(finding.verdict) && finding.pass == progress.pass;
      }))
    return true;
  printSignature(isPass(phase) ? Verdict::Crash : Verdict::InvalidIR,
                 progress.pass);
  return false;
}

std::string Standalone::mutate(StringRef parent, StringRef donor, size_t,
                               uint64_t seed) {
  return makeCase(settings.minimizing
                      ? CaseRequest{CaseRequest::Shrink, seed, 0, parent.str()}
                      : scheduler.next(parent, donor, seed))
      .text;
}

/// As in a campaign, a failure counts as known only once it is reduced.
void Standalone::abortIfNew(StringRef text, const Diagnosis &failure) {
  if (settings.known.empty())
    abortOn(failure);
  constexpr double casesPerTriage = 100;
  double spent = triages * casesPerTriage;
  if (!triageBudget.admits(failure, spent / (spent + cases),
                           /*isDecisive=*/true) &&
      !stock.lacks(text, failure))
    return;
  ++triages;
  // To confirm a hang and to reduce it must fit in libFuzzer's timeout.
  Triaged triaged =
      TriageJob(triageContext, text.str(), failure, absl::Seconds(8))
          .finish([&](InternalError error) { onInternalError(error); });
  if (triaged.files && triaged.sameAs.empty())
    abortOn(failure);
  triageBudget.record(failure,
                      triaged.files ? triaged.files->finding.traits : Traits(),
                      /*isNew=*/false);
}

/// Judges a case again, with nothing left of earlier cases and with time enough
/// that no slow program passes for an endless one.
Diagnosis Standalone::confirm(StringRef text, int jitOptLevel) {
  OracleOptions oracleOptions = OracleOptions::forFuzzing();
  oracleOptions.runTime = absl::Milliseconds(500);
  oracleOptions.verifyLowering = true;
  Progress progress;
  Oracle oracle(*settings.toolchain, progress);
  Diagnosis diagnosis;
  std::optional<Death> death = runGuarded(
      progress,
      [&] {
        if (std::optional<TargetedCase> parsed =
                parseCase(text, plan, oracle.context())) {
          parsed->setup.jitOptLevel = jitOptLevel;
          diagnosis = diagnoseHere(oracle, *parsed, oracleOptions);
        }
      },
      [this](const Progress &at) { return mayOutlive(at); });
  return death ? diagnoseDeath(*death, executor.namer()) : diagnosis;
}

void Standalone::onOutcome(StringRef text, const Outcome &outcome, Fate) {
  ++cases;
  const Judgement &judgement = outcome.diagnosis.judgement;
  // Triage does its own confirming.
  Diagnosis diagnosis = isWrongCode(judgement.verdict) && settings.known.empty()
                            ? confirm(text, judgement.jitOptLevel)
                            : outcome.diagnosis;
  if (isFinding(diagnosis.judgement.verdict))
    abortIfNew(text, diagnosis);
}

/// To abort would file a bug against the project whose passes are under test.
void Standalone::onInternalError(InternalError error) {
  warn("internal error: " + error.title + " " + error.details + error.text);
}

//===----------------------------------------------------------------------===//
// The command line
//===----------------------------------------------------------------------===//

constexpr StringLiteral usage =
    "the flags are --pass=P, --generator=G, --stage=S, --schedule=FILE, "
    "--known=DIR, --screen, --load-pass-plugin=LIB, --load-dialect-plugin=LIB "
    "and "
    "--load-model-plugin=LIB; -help=1 lists "
    "libFuzzer's";

template <typename T, typename Place>
static absl::Status store(absl::StatusOr<T> value, Place &place) {
  if (value.ok())
    place = std::move(*value);
  return value.status();
}

/// The flags that the binary's name and its place stand for.
static std::vector<std::string> impliedFlags(StringRef program) {
  std::vector<std::string> flags;
  auto [generator, pass] =
      llvm::sys::path::filename(program).split("--").second.split('-');
  if (!generator.empty())
    flags.push_back(("--generator=" + generator).str());
  if (!pass.empty())
    flags.push_back(("--pass=" + pass).str());
  std::string executable = llvm::sys::fs::getMainExecutable(nullptr, nullptr);
  if (std::string known =
          joinPath(llvm::sys::path::parent_path(executable), "known");
      llvm::sys::fs::is_directory(known))
    flags.push_back("--known=" + known);
  return flags;
}

static absl::Status applyFlag(StringRef flag, Settings &settings) {
  settings.minimizing |= flag == "-minimize_crash_internal_step=1";
  // OSS-Fuzz's scripts put a bare "--" before libFuzzer's flags.
  if (!flag.starts_with("--") || flag == "--")
    return absl::OkStatus();
  if (flag == "--screen") {
    settings.screen = true;
    return absl::OkStatus();
  }
  if (flag.consume_front("--schedule=")) {
    settings.scheduleFile = flag.str();
    return absl::OkStatus();
  }
  if (flag.consume_front("--pass="))
    return store(parsePipeline(flag), settings.scope.pipeline);
  if (flag.consume_front("--generator="))
    return store(findGenerator(settings.toolchain->registry, flag),
                 settings.scope.generator);
  if (flag.consume_front("--stage="))
    return store(parseStage(flag), settings.scope.stage);
  if (flag.consume_front("--load-pass-plugin="))
    return settings.toolchain->loadPassPlugin(flag);
  if (flag.consume_front("--load-dialect-plugin="))
    return settings.toolchain->loadDialectPlugin(flag);
  if (flag.consume_front("--load-model-plugin="))
    return loadModelPlugin(flag, settings.toolchain->registry);
  if (flag.consume_front("--known=")) {
    settings.knownPaths.push_back(flag.str());
    return absl::OkStatus();
  }
  return badInput("unknown flag '" + flag + "': " + usage);
}

int initializeStandalone(int *argc, char ***argv,
                         const DialectRegistry &dialects,
                         RegisterModels models) {
  ArrayRef<char *> arguments(*argv, *argc);
  Settings settings;
  dialects.appendTo(settings.toolchain->registry.dialects);
  if (models)
    models(settings.toolchain->registry);
  std::vector<std::string> flags = impliedFlags(arguments.front());
  llvm::append_range(flags, arguments.drop_front());
  absl::Status status;
  for (const std::string &flag : flags)
    status.Update(applyFlag(flag, settings));
  status.Update(
      store(KnownFindings::load(settings.knownPaths, warn), settings.known));
  if (status.ok() && settings.scheduleFile)
    status = useScheduleFile(*settings.scheduleFile, *settings.toolchain,
                             settings.scope.pipeline);
  absl::StatusOr<Plan> plan =
      status.ok() ? Plan::make(settings.scope, *settings.toolchain) : status;
  if (!plan.ok()) {
    llvm::WithColor::error(llvm::errs(), "passfuzz")
        << messageOf(plan.status()) << "\n";
    std::exit(2);
  }

  auto client = std::make_unique<Standalone>(std::move(settings),
                                             std::move(*plan), arguments);
  *argc = client->argv.size() - 1;
  *argv = client->argv.data();
  installClient(std::move(client));
  return 0;
}

} // namespace passfuzz
