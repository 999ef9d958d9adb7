//===- Verdicts.cpp - From observations to a verdict ----------------------===//

#include "oracle/verdict/Verdicts.h"

#include "passfuzz/semantics/Aliasing.h"

#include "llvm/ADT/StringExtras.h"

namespace passfuzz {
namespace {

/// What one row of the table says, where it applies.
struct Explanation {
  std::string reason;
  /// The deciding input, if it is not simply the first.
  const InputRuns *input = nullptr;
  Symptom symptom = Symptom::None;
  Evidence evidence = Evidence::Jit;
  std::string effect;
};
using Row = std::optional<Explanation>;

} // namespace

static Symptom symptomOf(const Execution &run) {
  return !run.trap                         ? Symptom::WrongValue
         : run.trap->kind == Trap::Timeout ? Symptom::Timeout
                                           : Symptom::Trap;
}

static Symptom symptomOf(const Refinement &refinement) {
  return refinement.status == Refinement::Undefined ? Symptom::Undefined
         : refinement.status == Refinement::Leaks   ? Symptom::Leak
                                                    : Symptom::WrongValue;
}

static std::string effectOf(const Refinement &refinement,
                            const InputRuns &input, FunctionType type) {
  if (refinement.status == Refinement::Undefined)
    return "the program has become undefined: " + refinement.reason;
  if (refinement.status == Refinement::Leaks)
    return "the program leaks memory: " + refinement.reason;
  if (refinement.status == Refinement::HasOtherEffects)
    return refinement.reason;
  return input.explain({refinement.results}, std::nullopt, type);
}

static std::string whyNoReference(const Observations &seen) {
  return seen.noInputs ? *seen.noInputs
                       : describeFault(*seen.faulty->reference.fault);
}

/// The side whose runs stand for the program after the passes.
static Side finalSide(const Observations &seen) {
  return seen.changed ? With : Without;
}

//===----------------------------------------------------------------------===//
// The rows
//===----------------------------------------------------------------------===//

static Row passFails(const Observations &seen, PassFailure::Kind kind) {
  if (!seen.failure || seen.failure->kind != kind)
    return std::nullopt;
  return Explanation{seen.failure->pass + " " + seen.failure->message};
}

static Row leavesInvalidIR(const Observations &seen) {
  if (seen.failure && seen.failure->kind == PassFailure::InvalidIR)
    return Explanation{
        .reason = seen.failure->pass +
                  " leaves IR that does not verify: " + seen.failure->message,
        .symptom = seen.failure->detail == PassFailure::VerifierDies
                       ? Symptom::VerifierDies
                       : Symptom::None};
  return std::nullopt;
}

static Row declines(const Observations &seen) {
  if (!seen.failure || seen.failure->kind != PassFailure::Declined ||
      !seen.failureIsUnderTest)
    return std::nullopt;
  const std::string &message = seen.failure->message;
  return Explanation{seen.failure->pass + " reports failure" +
                     (message.empty() ? "" : ": " + message)};
}

static Row isUndefined(const Observations &seen) {
  return seen.isUndefined() ? Row({whyNoReference(seen)}) : std::nullopt;
}

/// The interpreter's run in which `side` has become undefined, if there is one.
static const Refinement *findUndefined(const InputRuns &input, Side side) {
  if (side == With && input.transformed &&
      input.transformed->status == Refinement::Undefined)
    return &*input.transformed;
  return input.lowered[side] ? &*input.lowered[side] : nullptr;
}

/// The first input on which `side` is undefined once it is fully lowered.
static Row loweredIsWrong(const Observations &seen, Side side) {
  for (const InputRuns &input : seen.inputs)
    if (const std::optional<Refinement> &run = input.lowered[side]) {
      std::string effect = effectOf(*run, input, seen.type);
      return Explanation{(side == With ? "with the pass and its lowering, "
                                       : "once it is lowered, ") +
                             effect,
                         &input, Symptom::Undefined, Evidence::Reference,
                         effect};
    }
  return std::nullopt;
}

/// The first input on which the JIT's run of `side` is wrong.
static Row compiledIsWrong(const Observations &seen, Side side) {
  for (const InputRuns &input : seen.inputs) {
    // Where both are wrong, the passes may only have kept the lowering's fault.
    if (!input.isWrong(side) || (side == With && input.isWrong(Without)))
      continue;
    const Execution &run = *input.compiled[side];
    const Compilation &compilation = seen.compilations[side];
    std::string details;
    const Refinement *undefined = findUndefined(input, side);
    if (undefined)
      details += " (" + undefined->reason + ")";
    if (compilation.optLevel > 0)
      details +=
          formatv(", once LLVM optimizes at -O{0} and relies on the "
                  "IR's {1}",
                  compilation.optLevel, nameOf(compilation.brokenPromise));
    return Explanation{
        input.explain(run, side, seen.type) + details, &input,
        // The optimizer only brings out what the interpreter saw.
        undefined && compilation.optLevel > 0 ? Symptom::Undefined
                                              : symptomOf(run),
        Evidence::Jit, input.explain(run, std::nullopt, seen.type) + details};
  }
  return std::nullopt;
}

static Row stageIsWrong(const Observations &seen) {
  for (const InputRuns &input : seen.inputs)
    if (input.staged && input.staged->isBroken())
      return Explanation{
          "the lowering to the stage is already wrong" +
              (input.staged->reason.empty() ? "" : ": " + input.staged->reason),
          &input, symptomOf(*input.staged), Evidence::Reference,
          effectOf(*input.staged, input, seen.type)};
  return std::nullopt;
}

static Row baselineIsWrong(const Observations &seen,
                           const OracleOptions &options) {
  if (!seen.hasReference())
    return std::nullopt;
  Row stage = stageIsWrong(seen);
  if (options.looksPastLowering && !stage && compiledIsWrong(seen, With) &&
      !loweredIsWrong(seen, Without))
    return std::nullopt;
  if (Row compiled = compiledIsWrong(seen, Without); compiled || stage)
    return compiled ? compiled : stage;
  // A false claim of the lowering that no run shows hides no fault of a pass.
  bool passesAreWrong = llvm::any_of(seen.inputs, [](const InputRuns &input) {
    return (input.transformed && input.transformed->isBroken()) ||
           (input.isWrong(With) && !input.lowered[With]);
  });
  return passesAreWrong ? std::nullopt : loweredIsWrong(seen, Without);
}

/// The first input on which only the interpreter finds the passes wrong.
static Row interpretedIsWrong(const Observations &seen) {
  for (const InputRuns &input : seen.inputs) {
    if (!input.transformed || !input.transformed->isBroken())
      continue;
    const Refinement &after = *input.transformed;
    // Nothing hides a wrong value from the JIT: see `cannotBeJudged`.
    if (after.status == Refinement::Differs && input.compiled[With])
      continue;
    std::string effect = effectOf(after, input, seen.type);
    return Explanation{after.status == Refinement::Differs
                           ? input.explain({after.results}, With, seen.type)
                           : "with the pass, " + effect,
                       &input, symptomOf(after), Evidence::Reference, effect};
  }
  return std::nullopt;
}

/// A lowering step that fails on what the passes got wrong is not to blame.
static Row failsOnWrongCode(const Observations &seen) {
  return seen.failure && !seen.failureIsUnderTest && seen.hasReference() &&
                 !stageIsWrong(seen)
             ? interpretedIsWrong(seen)
             : std::nullopt;
}

static Row passesAreWrong(const Observations &seen,
                          const OracleOptions &options) {
  Row compiled = compiledIsWrong(seen, With);
  if (seen.hasReference()) {
    Row interpreted = compiled ? compiled : interpretedIsWrong(seen);
    return interpreted ? interpreted : loweredIsWrong(seen, With);
  }
  // The interpreter has run only the side that calls no library, if any.
  if (!compiled || compiled->input->transformed)
    return compiled ? compiled : interpretedIsWrong(seen);
  if (options.needsReference)
    return std::nullopt;
  compiled->reason +=
      "; " + Omission{Omission::Definedness, whyNoReference(seen)}.describe();
  return compiled;
}

static Row isDamaged(const Observations &seen) {
  if (!seen.damage)
    return std::nullopt;
  return Explanation{"with the pass, " + seen.damage->effect,
                     &seen.inputs.front(), seen.damage->symptom,
                     Evidence::Reference, seen.damage->effect};
}

/// For a program that the interpreter cannot run as written.
static Row jitAloneCannotJudge(const Observations &seen) {
  std::string reason = whyNoReference(seen);
  if (Row difference = compiledIsWrong(seen, With))
    return Explanation{reason + ", so it proves nothing that " +
                           difference->reason,
                       difference->input};
  if (llvm::any_of(seen.inputs, [&](const InputRuns &input) {
        return input.compiled[finalSide(seen)] &&
               !input.compiled[finalSide(seen)]->trap;
      }))
    return std::nullopt;
  if (!seen.inputs.empty())
    if (const std::optional<Execution> &run =
            seen.inputs.front().compiled[Without];
        run && run->trap)
      return Explanation{reason + ", and without the pass the program " +
                         run->trap->describe()};
  for (const Compilation &compilation : seen.compilations)
    if (!compilation.obstacle.empty())
      return Explanation{reason + ", and " + compilation.obstacle};
  return Explanation{reason};
}

static Row cannotBeJudged(const Observations &seen) {
  if (seen.failure)
    return Explanation{seen.failure->pass + ": " + seen.failure->message};
  if (!seen.hasReference())
    return jitAloneCannotJudge(seen);
  if (!seen.changed)
    return std::nullopt;

  bool anyHolds = false;
  for (const InputRuns &input : seen.inputs) {
    if (input.transformed->status == Refinement::Differs)
      return Explanation{
          "the interpreter and the JIT disagree; by the interpreter, " +
              input.explain({input.transformed->results}, With, seen.type),
          &input, Symptom::None, Evidence::Reference};
    anyHolds |= input.transformed->status == Refinement::Holds;
  }
  const std::string &obstacle = seen.compilations[With].obstacle;
  if (anyHolds || obstacle.empty())
    return std::nullopt;
  return Explanation{
      "after the pass: " + seen.inputs.front().transformed->reason + ", and " +
      obstacle};
}

//===----------------------------------------------------------------------===//
// The judgement
//===----------------------------------------------------------------------===//

static void recordInput(const Observations &seen, const InputRuns &input,
                        Judgement &judgement) {
  auto resultsOf = [&](Side side) {
    const std::optional<Execution> &run = input.compiled[side];
    return run && !run->trap ? std::optional(run->results) : std::nullopt;
  };
  judgement.input = settleAliases(seen.type.getInputs(), input.trial.input);
  judgement.vscale = input.vscale;
  if (std::string aliases = describeAliases(judgement.input);
      !aliases.empty() && isWrongCode(judgement.verdict)) {
    judgement.reason += ", where " + aliases;
    judgement.effect += ", where " + aliases;
  }
  if (seen.hasReference())
    judgement.reference = input.trial.reference.results;
  judgement.without = resultsOf(Without);
  judgement.with = resultsOf(finalSide(seen));
  const Refinement *undefined = findUndefined(input, With);
  if (judgement.verdict == Verdict::Lowering && input.lowered[Without])
    undefined = &*input.lowered[Without];
  if (undefined) {
    judgement.undefinedOp = undefined->faultyOp;
    judgement.dispute = undefined->dispute;
  }
  if (!input.transformed)
    return;
  if (!input.compiled[With] && input.transformed->status == Refinement::Differs)
    judgement.with = input.transformed->results;
}

static std::vector<std::string> listExemptions(const Observations &seen) {
  SmallVector<Exemption> distinct;
  auto add = [&](ArrayRef<Exemption> exemptions) {
    for (const Exemption &exemption : exemptions)
      if (!llvm::is_contained(distinct, exemption))
        distinct.push_back(exemption);
  };
  for (const InputRuns &input : seen.inputs) {
    add(input.trial.reference.exemptions);
    if (input.transformed && input.transformed->exemption)
      add(*input.transformed->exemption);
  }
  std::set<std::string> ids = seen.exemptions;
  for (const Exemption &exemption : distinct)
    ids.insert(exemption.id());
  return {ids.begin(), ids.end()};
}

static Judgement makeJudgement(const Observations &seen, Verdict verdict,
                               Explanation row) {
  Judgement judgement{.verdict = verdict,
                      .reason = std::move(row.reason),
                      .evidence = row.evidence,
                      .symptom = row.symptom,
                      .effect = std::move(row.effect),
                      .checked = seen.hasReference() || seen.isUndefined(),
                      .passesRan = seen.passesRan,
                      .changed = seen.changed,
                      .ranWithout = seen.compilations[Without].ran,
                      .ranWith = seen.compilations[With].ran,
                      .outsideSpec = seen.outsideSpec};
  if (seen.failure && !isWrongCode(verdict)) {
    judgement.pass = seen.failure->pass;
    judgement.passIsUnderTest = seen.failureIsUnderTest;
    judgement.complaint = seen.failure->kind == PassFailure::Crashed
                              ? seen.failure->frame
                              : seen.failure->message;
  }
  if (seen.damage && row.symptom == seen.damage->symptom) {
    judgement.pass = seen.damage->pass;
    judgement.passIsUnderTest = true;
  }
  judgement.exemptions = listExemptions(seen);
  if (isWrongCode(verdict) && row.evidence == Evidence::Jit) {
    const Compilation &wrong =
        seen.compilations[verdict == Verdict::Lowering ? Without : With];
    judgement.jitOptLevel = wrong.optLevel;
    judgement.brokenPromise = wrong.brokenPromise;
  }
  if (seen.hasReference()) {
    judgement.definedInputs = seen.inputs.size() + seen.moreInputs;
    auto count = [&](ArrayRef<Tensor> values) {
      for (const Tensor &value : values) {
        judgement.elements += value.size();
        judgement.openElements +=
            llvm::count_if(value.elements, [](const Scalar &element) {
              return element.isOpen() || element.isPoison();
            });
      }
    };
    for (const InputRuns &input : seen.inputs) {
      const Run &run = input.trial.reference;
      count(run.results);
      judgement.elements += run.events.size();
      for (const Event &event :
           llvm::concat<const Event>(run.events, run.globals))
        count(event.values);
    }
  }
  if (row.input || seen.hasReference())
    recordInput(seen, row.input ? *row.input : seen.inputs.front(), judgement);
  else if (seen.faulty)
    judgement.input = seen.faulty->input;
  return judgement;
}

/// Why the program was not interpreted after the passes, if on some input it
/// was not. An outcome that the semantics leave open is no gap in the check,
/// unless all are.
static std::optional<std::string> whyNotRefined(const Observations &seen) {
  const Refinement *example = nullptr;
  size_t unknown = 0;
  for (const InputRuns &input : seen.inputs) {
    if (!input.transformed || input.transformed->status != Refinement::Unknown)
      continue;
    ++unknown;
    if (!example || example->undecided)
      example = &*input.transformed;
  }
  if (unknown == seen.inputs.size())
    return example->reason;
  if (!example || example->undecided)
    return std::nullopt;
  return formatv("on {0} of {1} inputs; {2}", unknown, seen.inputs.size(),
                 example->reason);
}

/// `agree`, with all that it does not vouch for.
static Judgement makeAgreement(const Observations &seen) {
  const InputRuns *compared =
      &*llvm::find_if(seen.inputs, [&](const InputRuns &input) {
        const std::optional<Execution> &run = input.compiled[finalSide(seen)];
        return seen.hasReference() || (run && !run->trap);
      });
  Judgement judgement = makeJudgement(seen, Verdict::Agree, {"", compared});
  std::vector<Omission> &omissions = judgement.omissions;
  if (!seen.hasReference()) {
    // The interpreter may have run it after the pass, without its library.
    if (!compared->transformed)
      omissions.push_back({Omission::Definedness, whyNoReference(seen)});
  } else if (std::optional<std::string> why = whyNotRefined(seen)) {
    omissions.push_back({Omission::Refinement, *why});
    judgement.checked = false;
  }
  if (const std::string &obstacle = seen.compilations[finalSide(seen)].obstacle;
      !obstacle.empty())
    omissions.push_back({Omission::RunWith, obstacle});
  else if (!seen.compilations[Without].obstacle.empty())
    omissions.push_back(
        {Omission::RunWithout, seen.compilations[Without].obstacle});
  if (seen.hasReference() && judgement.openElements == judgement.elements)
    omissions.push_back({Omission::Values, judgement.elements == 0
                                               ? "the program gives none"
                                               : "every element is open"});
  llvm::append_range(omissions, seen.omissions);
  judgement.exhaustive =
      seen.triedAllInputs && seen.hasReference() &&
      llvm::all_of(seen.inputs, [](const InputRuns &input) {
        return !input.transformed ||
               input.transformed->status == Refinement::Holds ||
               input.compiled[With];
      });
  judgement.reason = llvm::join(
      llvm::map_range(omissions, std::mem_fn(&Omission::describe)), "; ");
  return judgement;
}

Judgement decideVerdict(const Observations &seen,
                        const OracleOptions &options) {
  if (Row row = failsOnWrongCode(seen))
    return makeJudgement(seen, Verdict::Miscompile, *row);
  if (Row row = passFails(seen, PassFailure::Crashed))
    return makeJudgement(seen, Verdict::Crash, *row);
  if (Row row = passFails(seen, PassFailure::TimedOut))
    return makeJudgement(seen, Verdict::Hang, *row);
  if (Row row = leavesInvalidIR(seen))
    return makeJudgement(seen, Verdict::InvalidIR, *row);
  if (Row row = declines(seen))
    return makeJudgement(seen, Verdict::Declined, *row);
  if (Row row = isUndefined(seen))
    return makeJudgement(seen, Verdict::Undefined, *row);
  if (Row row = isDamaged(seen))
    return makeJudgement(seen, Verdict::Miscompile, *row);
  if (Row row = baselineIsWrong(seen, options))
    return makeJudgement(seen, Verdict::Lowering, *row);
  if (Row row = passesAreWrong(seen, options))
    return makeJudgement(seen, Verdict::Miscompile, *row);
  if (Row row = cannotBeJudged(seen))
    return makeJudgement(seen, Verdict::Unsupported, *row);
  return makeAgreement(seen);
}

} // namespace passfuzz
