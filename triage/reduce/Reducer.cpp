//===- Reducer.cpp - Making a finding as small as its fault allows --------===//

#include "triage/reduce/Reducer.h"

#include "generators/Editing.h"
#include "generators/learned/Habits.h"
#include "mutators/Pieces.h"
#include "mutators/Shrink.h"
#include "mutators/Siblings.h"
#include "passfuzz/Catalogue.h"
#include "passfuzz/Schedule.h"
#include "passfuzz/semantics/Inputs.h"
#include "passfuzz/support/Context.h"
#include "passfuzz/support/Verify.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Regex.h"

namespace passfuzz {
namespace {

/// A program as it arrives at a pass.
struct Arrival {
  std::string program;
  /// It ends with that pass, and is empty if the program never gets there.
  Pipeline trail;
  bool underTest = false, hasGrown = false;
};
auto fieldsOf(Arrival &a) {
  return std::tie(a.program, a.trail, a.underTest, a.hasGrown);
}

class Reducer {
public:
  Reducer(SandboxedOracle &sandbox, JudgedCase finding,
          const ReduceOptions &options)
      : sandbox(sandbox), best(std::move(finding)), options(options) {}

  JudgedCase run() &&;

private:
  /// Makes `candidate` the best so far, if it shows the same fault.
  bool accept(const CaseText &candidate, bool verdictMayChange = false);
  OwningModule parseBest() {
    return loadModule(best.text, sandbox.oracle().context()).value_or(nullptr);
  }

  void cutToPiece();
  void pinInput();
  void dropPasses();
  void dropOptions();
  void simplifySchedule();
  Arrival runToBlamedPass(int skipped);
  bool startAtBlamedPass(bool mayGrow);
  CaseText textOf(const Case &candidate) const;
  bool mayTradeFault(const Case &candidate, const llvm::StringSet<> &oldOps);
  bool acceptWithFewerSizes(CaseText candidate);
  void shrinkProgram();
  void shrinkRoughly();

  SandboxedOracle &sandbox;
  JudgedCase best;
  const ReduceOptions &options;
  Verdict lastVerdict = Verdict::Agree;
};

} // namespace

bool Reducer::accept(const CaseText &candidate, bool verdictMayChange) {
  Diagnosis diagnosis = sandbox.diagnose(candidate);
  const Judgement &found = diagnosis.judgement,
                  &wanted = best.diagnosis.judgement;
  lastVerdict = found.verdict;
  // A guess must not keep ops that only stand in the interpreter's way, nor a
  // fold those that bring in one pass of the lowering.
  bool inAnyPass = wanted.verdict == Verdict::Lowering &&
                   best.diagnosis.blame.culprit.kind == Culprit::Fold;
  bool isSameFault =
      best.diagnosis.blame.isGuess
          ? found.symptom == wanted.symptom && isWrongCode(found.verdict)
          : diagnosis.site() == best.diagnosis.site() &&
                (inAnyPass ||
                 diagnosis.blame.pass == best.diagnosis.blame.pass);
  if (!isFinding(found.verdict) || !isSameFault ||
      (found.verdict != wanted.verdict && !verdictMayChange) ||
      found.evidence > wanted.evidence ||
      found.passIsUnderTest < wanted.passIsUnderTest ||
      (options.keeps && !options.keeps({candidate, diagnosis})))
    return false;
  best = {candidate, std::move(diagnosis)};
  if (options.onProgress)
    options.onProgress(best);
  return true;
}

/// Each run of a real model takes seconds, so a small piece that has the fault
/// is worth more than any number of moves.
void Reducer::cutToPiece() {
  OwningModule module = parseBest();
  func::FuncOp entry =
      module ? EntryPoint::find(*module, best.text.entry).asFunc() : nullptr;
  if (!entry || !isLarge(entry))
    return;
  // Past the interpreter's reach, blame has named no more than the passes.
  bool isBlamed = best.diagnosis.judgement.checked ||
                  !isWrongCode(best.diagnosis.judgement.verdict);
  bool isCut = false;
  auto tryPiece = [&](OwningModule piece) {
    CaseText candidate = best.text;
    candidate.program = printModule(*piece);
    candidate.input.reset();
    // A few inputs of its own have to make up for the model's data.
    candidate.options.rounds = 2;
    candidate.options.looksPastLowering = true;
    Diagnosis found = sandbox.diagnose(candidate);
    isCut = isBlamed ? found.site() == best.diagnosis.site()
                     : isWrongCode(found.judgement.verdict) &&
                           found.judgement.changed &&
                           (found.judgement.verdict == Verdict::Miscompile ||
                            found.blame.culprit.kind == Culprit::Fold);
    if (isCut) {
      best = {std::move(candidate), std::move(found)};
    }
    return isCut || options.outOfTime();
  };
  for (size_t ops : {2, 4, 8})
    if (!isCut && !options.outOfTime())
      forEachPiece(entry, ops, tryPiece);
}

void Reducer::pinInput() {
  best.text.options.requireDefined = best.diagnosis.judgement.definedInputs > 0;
  OwningModule module = parseBest();
  EntryPoint entry =
      module ? EntryPoint::find(*module, best.text.entry) : nullptr;
  // The arguments of a lowered function need not be those of the user's.
  // With no input pinned, each candidate needs more draws.
  if (!best.text.setup.lowerings.empty()) {
    best.text.options.rounds = std::max(best.text.options.rounds, 4);
    CaseText pinned = best.text;
    pinned.input = best.diagnosis.judgement.input;
    if (best.diagnosis.judgement.verdict == Verdict::Unsound && entry &&
        pinned.input->size() == entry.getNumArguments())
      accept(pinned);
    return;
  }
  if (!entry || best.text.input || whyNoInputs(entry, best.text.options.limits))
    return;
  if (best.diagnosis.judgement.input.size() == entry.getNumArguments()) {
    best.text.input = best.diagnosis.judgement.input;
    return;
  }
  // A process that died has not said which input it was on.
  CaseText candidate = best.text;
  for (const Trial &trial :
       drawTrials(entry, candidate.setup.seed, {candidate.options.limits})) {
    candidate.input = trial.input;
    if (accept(candidate))
      return;
  }
}

void Reducer::dropPasses() {
  for (size_t pass = best.text.setup.pipeline.size(); pass-- > 0;) {
    CaseText candidate = best.text;
    Pipeline &pipeline = candidate.setup.pipeline;
    if (pipeline[pass].name == best.diagnosis.blame.pass &&
        pipeline.size() == 1)
      continue;
    pipeline.erase(pipeline.begin() + pass);
    accept(candidate);
  }
}

void Reducer::dropOptions() {
  for (size_t pass = 0; pass < best.text.setup.pipeline.size(); ++pass) {
    for (size_t option = splitOptions(best.text.setup.pipeline[pass]).size();
         option-- > 0;) {
      CaseText candidate = best.text;
      PassCall &call = candidate.setup.pipeline[pass];
      SmallVector<StringRef> kept = splitOptions(call);
      StringRef dropped = kept[option];
      kept.erase(kept.begin() + option);
      // An option that the catalogue always gives may be what makes the pass
      // sound.
      const PassEntry *entry =
          findPass(sandbox.oracle().toolchain.registry, call.name);
      auto alwaysGives = [&](const OptionChoice &choice) {
        return llvm::all_of(choice, [&](StringRef spelling) {
          return spelling.contains(dropped);
        });
      };
      if (entry && llvm::any_of(entry->options, alwaysGives))
        continue;
      call.options = llvm::join(kept, " ");
      accept(candidate);
    }
  }
}

void Reducer::simplifySchedule() {
  MLIRContext &context = sandbox.oracle().context();
  auto isAccepted = [&](const std::string &schedule) {
    CaseText candidate = best.text;
    for (PassCall &call : candidate.setup.pipeline)
      if (!call.schedule.empty())
        call.schedule = schedule;
    return !options.outOfTime() && accept(candidate);
  };
  while (!scheduleOf(best.text.setup.pipeline).empty() &&
         llvm::any_of(Scheduling::find(&context)->simplify(
                          scheduleOf(best.text.setup.pipeline), context),
                      isAccepted))
    ;
}

/// A pipeline may call the pass several times, and `skipped` of these calls
/// run.
Arrival Reducer::runToBlamedPass(int skipped) {
  OwningModule module = parseBest();
  if (!module)
    return {};
  int size = countOps(*module);
  Arrival arrival;
  Pipeline trail;
  forEachPass(best.text.setup,
              best.diagnosis.judgement.verdict != Verdict::Lowering, module,
              [&](const PassCall &call, bool underTest) {
                trail.push_back(call);
                if (call.name != best.diagnosis.blame.pass || skipped-- > 0)
                  return applyPass(sandbox.oracle(), call, underTest, module);
                arrival = {printModule(*module), trail, underTest,
                           countOps(*module) > size};
                return failure();
              });
  return arrival;
}

/// Makes the program the one that the blamed pass sees, and that pass the whole
/// pipeline.
bool Reducer::startAtBlamedPass(bool mayGrow) {
  Setup setup = best.text.setup;
  if (!setup.lowerings.empty())
    return false;
  if (setup.stage == Stage::Source && setup.pipeline.size() == 1 &&
      setup.pipeline.front().name == best.diagnosis.blame.pass &&
      scheduleOf(setup.pipeline).empty())
    return false;
  bool hasTool = !sandbox.oracle().toolchain.optTool.empty();
  for (int skipped = 0;; ++skipped) {
    Arrival arrival = sandbox.inFork([&] { return runToBlamedPass(skipped); })
                          .value_or(Arrival());
    if (arrival.trail.empty() || (arrival.hasGrown && !mayGrow))
      return false;
    CaseText candidate = best.text;
    candidate.program = arrival.program;
    candidate.setup.stage = Stage::Source;
    // An outside tool is no place for a pass of our own lowering.
    candidate.setup.pipeline = arrival.underTest || !hasTool
                                   ? Pipeline{arrival.trail.back()}
                                   : Pipeline();
    if (accept(candidate, options.mayChangeVerdict))
      return true;
    // The interpreter may not run what the earlier passes have written.
    if (lastVerdict == Verdict::Unsupported &&
        !isWrongCode(best.diagnosis.judgement.verdict)) {
      CaseText unchecked = candidate;
      unchecked.options.requireDefined = false;
      if (accept(unchecked))
        return true;
    }
    // What reaches a lowering pass may not survive printing. The reproducer
    // must name the pass all the same.
    candidate.program = best.text.program;
    candidate.setup.pipeline = arrival.trail;
    if (mayGrow && !arrival.underTest && !hasTool &&
        scheduleOf(arrival.trail).empty() &&
        !isWrongCode(best.diagnosis.judgement.verdict) && accept(candidate))
      return true;
    if (lastVerdict <= Verdict::InvalidIR)
      return false;
  }
}

static llvm::StringSet<> opNamesIn(ModuleOp module) {
  llvm::StringSet<> names;
  module.walk(
      [&](Operation *op) { names.insert(op->getName().getStringRef()); });
  return names;
}

CaseText Reducer::textOf(const Case &candidate) const {
  CaseText caseText = best.text;
  caseText.program = printModule(*candidate.module);
  caseText.entry = candidate.entry;
  caseText.input = candidate.input;
  return caseText;
}

/// An op that has become the plainest of its family may meet a fault of its
/// own, and with no culprit that has the same site. The op is a bystander only
/// if others of the family fail in its place too.
bool Reducer::mayTradeFault(const Case &candidate,
                            const llvm::StringSet<> &oldOps) {
  if (!best.diagnosis.blame.culprit.isUnknown())
    return false;
  SmallVector<Operation *> ops = edit::opsIn(candidate.module.get());
  auto *newcomer = llvm::find_if(ops, [&](Operation *op) {
    StringRef name = op->getName().getStringRef();
    return !oldOps.contains(name) && siblingsOf(op).take_front().equals(name);
  });
  if (newcomer == ops.end())
    return false;

  constexpr int mostWitnesses = 3;
  int witnesses = 0, failing = 0;
  for (StringRef sibling : siblingsOf(*newcomer).drop_front()) {
    Case witness = candidate.clone();
    Operation *op = edit::opsIn(witness.module.get())[newcomer - ops.begin()];
    FirstError silence(*op->getContext());
    if (oldOps.contains(sibling) || failed(replaceBySibling(op, sibling)) ||
        !isValidDraft(*witness.module))
      continue;
    failing +=
        sandbox.diagnose(textOf(witness)).site() == best.diagnosis.site();
    if (++witnesses == mostWitnesses)
      break;
  }
  // One witness proves little: it may have a fault of its own.
  return failing < std::min(witnesses, 2);
}

/// `schedule` without the entry at `position` of each list of numbers.
static std::string dropFromLists(StringRef schedule, size_t position) {
  static const llvm::Regex list(R"(\[(\[?[0-9]+]?(, \[?[0-9]+]?)+)])");
  std::string text;
  for (SmallVector<StringRef, 3> found; list.match(schedule, &found);) {
    SmallVector<StringRef> entries(llvm::split(found[1], ", "));
    if (position < entries.size())
      entries.erase(entries.begin() + position);
    text.append(schedule.begin(), found[1].begin()) +=
        llvm::join(entries, ", ");
    schedule = schedule.drop_front(found[1].end() - schedule.begin());
  }
  return text + schedule.str();
}

/// A schedule has a size for each dimension, so it has to lose one when the
/// program does.
bool Reducer::acceptWithFewerSizes(CaseText candidate) {
  Pipeline &pipeline = candidate.setup.pipeline;
  std::string schedule = scheduleOf(pipeline).str();
  for (size_t position = 0;; ++position) {
    std::string shorter = dropFromLists(schedule, position);
    if (shorter == schedule)
      return false;
    for (PassCall &call : pipeline)
      if (!call.schedule.empty())
        call.schedule = shorter;
    if (accept(candidate))
      return true;
  }
}

void Reducer::shrinkProgram() {
  // Most candidates lose the fault, and the interpreter says so for far less.
  CaseText screened = best.text;
  screened.screen = true;
  if (best.diagnosis.blame.isGuess)
    best.text.screen = false;
  else if (!best.text.screen)
    accept(screened);

  OwningModule module = parseBest();
  if (!module)
    return;

  // A lowered type may have values that the user's type has not.
  auto hasOwnTypes = [&](ModuleOp program) {
    auto entry = program.lookupSymbol<func::FuncOp>(best.text.entry);
    return entry &&
           !(llvm::all_of(entry.getArgumentTypes(), learned::isBuiltinData) &&
             llvm::all_of(entry.getResultTypes(), learned::isBuiltinData));
  };
  bool keepsBuiltinTypes =
      !best.text.setup.lowerings.empty() && !hasOwnTypes(*module);
  // A pass may rightly fail on what the user's front end never writes.
  bool keepsHabits = learned::keepsToHabits(*module);
  llvm::StringSet<> ops = opNamesIn(*module);
  int size = countOps(*module);
  shrinkWhile(
      {std::move(module), best.text.entry, best.text.setup, best.text.input},
      [&](const Case &candidate) {
        if ((keepsBuiltinTypes && hasOwnTypes(*candidate.module)) ||
            (keepsHabits && !learned::keepsToHabits(*candidate.module)) ||
            mayTradeFault(candidate, ops))
          return false;
        if (!accept(textOf(candidate)) &&
            !(lastVerdict == Verdict::Declined &&
              countOps(*candidate.module) == size &&
              acceptWithFewerSizes(textOf(candidate))))
          return false;
        size = countOps(*candidate.module);
        ops = opNamesIn(*candidate.module);
        return true;
      },
      options.outOfTime);
}

/// A full diagnosis nearly always confirms a rough one, and costs far more. So
/// it is made only of the last step, or bisects for the last that it confirms.
void Reducer::shrinkRoughly() {
  Verdict verdict = best.diagnosis.judgement.verdict;
  if (best.diagnosis.blame.isGuess ||
      !llvm::is_contained(
          {Verdict::Miscompile, Verdict::InvalidIR, Verdict::Hang}, verdict))
    return;
  absl::Duration passTime = sandbox.passTime();
  if (verdict == Verdict::Hang)
    sandbox.setPassTime(passTime / 5);
  JudgedCase start{best.text};
  start.text.isRough = true;
  start.text.options.onlyInterprets |= verdict == Verdict::Miscompile;
  start.diagnosis = sandbox.diagnose(start.text);
  std::vector<CaseText> steps;
  auto note = [&](const JudgedCase &step) {
    CaseText &text = steps.emplace_back(step.text);
    text.isRough = false;
    text.options = best.text.options;
  };
  if (start.diagnosis.judgement.verdict == verdict &&
      start.diagnosis.blame.pass == best.diagnosis.blame.pass)
    Reducer(sandbox, std::move(start),
            {.outOfTime = options.outOfTime, .onProgress = note})
        .shrinkProgram();
  sandbox.setPassTime(passTime);
  if (verdict == Verdict::InvalidIR)
    sandbox.restart();
  if (!steps.empty() && !accept(steps.back()))
    (void)std::partition_point(
        steps.begin(), std::prev(steps.end()),
        [&](const CaseText &step) { return accept(step); });
}

JudgedCase Reducer::run() && {
  cutToPiece();
  pinInput();
  dropPasses();
  startAtBlamedPass(/*mayGrow=*/false);
  simplifySchedule();
  shrinkRoughly();
  shrinkProgram();
  dropPasses();
  if (startAtBlamedPass(/*mayGrow=*/true)) {
    dropPasses();
    simplifySchedule();
    shrinkRoughly();
    shrinkProgram();
  }
  simplifySchedule();
  dropOptions();
  best.text.screen = false;
  return std::move(best);
}

JudgedCase reduce(SandboxedOracle &sandbox, JudgedCase finding,
                  const ReduceOptions &options) {
  return Reducer(sandbox, std::move(finding), options).run();
}

} // namespace passfuzz
