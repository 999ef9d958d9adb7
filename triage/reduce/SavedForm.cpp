//===- SavedForm.cpp - The form in which a finding is saved ---------------===//

#include "triage/reduce/SavedForm.h"

#include "passfuzz/support/Context.h"
#include "triage/reduce/Bake.h"

namespace passfuzz {

static bool showsSameFault(const Diagnosis &found, const Diagnosis &wanted) {
  return isSameKind(wanted.judgement.verdict, found.judgement.verdict) &&
         (found.site() == wanted.site() ||
          found.blame.pass == wanted.blame.pass);
}

/// Whether the program that the blamed pass leaves is undefined on the deciding
/// input.
static bool leavesUndefined(const CaseText &text, const Diagnosis &diagnosis,
                            MLIRContext &context) {
  const Judgement &judgement = diagnosis.judgement;
  OwningModule after =
      parseModule(diagnosis.blame.after, context).value_or(nullptr);
  EntryPoint entry = after ? EntryPoint::find(*after, text.entry) : nullptr;
  if (!entry || entry.isExternal() ||
      entry.getNumArguments() != judgement.input.size())
    return false;
  Run run = interpret(entry, judgement.input,
                      {.vscale = judgement.vscale.value_or(1)});
  return run.fault && run.fault->isUndefined();
}

/// A file holds a seed and no input, so one of the seed's inputs must fail.
static std::optional<JudgedCase>
withDrawnInputs(const JudgedCase &judged,
                function_ref<Diagnosis(const CaseText &)> diagnose) {
  CaseText text = judged.text;
  text.input.reset();
  text.screen = text.options.requireDefined = false;
  text.options.rounds = OracleOptions().rounds;
  int seeds = isWrongCode(judged.diagnosis.judgement.verdict) ? 4 : 1;
  for (; seeds > 0; --seeds, text.setup.seed += text.options.rounds)
    if (Diagnosis found = diagnose(text);
        showsSameFault(found, judged.diagnosis))
      return JudgedCase{text, std::move(found)};
  return std::nullopt;
}

std::optional<JudgedCase>
chooseSavedForm(const JudgedCase &reduced, const JudgedCase &original,
                MLIRContext &context,
                function_ref<Diagnosis(const CaseText &)> diagnose) {
  std::optional<JudgedCase> baked;
  if (isWrongCode(reduced.diagnosis.judgement.verdict) &&
      !breaksInterface(reduced.diagnosis.judgement.symptom)) {
    // The added call may meet a second fault of the same pass.
    bool wasUndefined =
        leavesUndefined(reduced.text, reduced.diagnosis, context);
    baked = bakeInput(reduced, context, [&](const CaseText &text) {
      Diagnosis found = diagnose(text);
      return !wasUndefined && leavesUndefined(text, found, context)
                 ? Diagnosis()
                 : found;
    });
    if (!baked->text.input || !baked->text.input->empty() ||
        !showsSameFault(baked->diagnosis, reduced.diagnosis))
      baked.reset();
  }
  // An input that dwarfs the program is better left to the seed.
  constexpr size_t mostInputText = 64 << 10;
  if (baked &&
      baked->text.program.size() < reduced.text.program.size() + mostInputText)
    return baked;
  if (std::optional<JudgedCase> drawn = withDrawnInputs(reduced, diagnose))
    return drawn;
  return baked ? baked : withDrawnInputs(original, diagnose);
}

} // namespace passfuzz
