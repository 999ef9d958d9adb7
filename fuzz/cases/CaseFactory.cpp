//===- CaseFactory.cpp - Making the next case -----------------------------===//

#include "fuzz/cases/CaseFactory.h"

#include "fuzz/cases/Schedules.h"
#include "generators/Repair.h"
#include "generators/learned/Writer.h"
#include "mutators/Mutator.h"
#include "mutators/Shrink.h"
#include "mutators/Site.h"
#include "oracle/Lowering.h"
#include "passfuzz/Analysis.h"
#include "passfuzz/OracleHints.h"
#include "passfuzz/semantics/Inputs.h"
#include "passfuzz/support/Context.h"
#include "passfuzz/support/Verify.h"
#include "semantics/Entries.h"
#include "support/AnalysisCall.h"
#include "support/Source.h"
#include "triage/SandboxedOracle.h"

namespace passfuzz {

static std::optional<TargetedCase> matchCase(OwningModule module, Setup setup,
                                             const Plan &plan) {
  SmallVector<StringAttr> entries = findEntryNames(*module);
  const Target *target = plan.match(setup, generatorFor(*module));
  if (entries.empty() || !target)
    return std::nullopt;
  if (EntryPoint entry = EntryPoint::find(*module, entries.front()))
    entry.setPublic();
  return TargetedCase{
      {std::move(module), entries.front().str(), std::move(setup)}, target};
}

std::optional<TargetedCase> parseCase(StringRef text, const Plan &plan,
                                      MLIRContext &context) {
  if (!looksLikeCase(text))
    return std::nullopt;
  absl::StatusOr<Program> program = loadProgram(text, "case", context);
  if (!program.ok() || !program->setup)
    return std::nullopt;
  return matchCase(std::move(program->module), std::move(*program->setup),
                   plan);
}

namespace {
/// A try at making a case. Its module is null if the try failed.
struct Attempt {
  OwningModule module;
  Setup setup;
  std::vector<std::string> tried;
  Provenance provenance;
};
} // namespace

/// Null unless `target` has the learned generator, whose programs the mutators
/// and repair know nothing about.
static const learned::Model *learnedModel(const Target &target,
                                          MLIRContext &context) {
  return target.generator->name == learned::generatorName
             ? Registry::of(&context).all<learned::Model>().data()
             : nullptr;
}

static void enrichForAnalysis(Attempt &attempt, Random &random) {
  StringRef name = analysisOf(attempt.setup.pipeline);
  if (name.empty() || !attempt.module)
    return;
  OwningModule richer = attempt.module->clone();
  if (auto enrich =
          (*findAnalysis(Registry::of(richer->getContext()), name))->enrich)
    enrich(*richer, random);
  if (isValidDraft(*richer))
    attempt.module = std::move(richer);
}

static Attempt attemptLearnedMutant(const TargetedCase &parent,
                                    const learned::Model &model, bool scrambles,
                                    Random &random) {
  Attempt attempt{learned::mutateProgram(model, *parent.module,
                                         scrambles ? random.between(2, 4) : 1,
                                         random),
                  parent.setup,
                  {"learned"}};
  attempt.setup.seed = random.bits() >> 32;
  return attempt;
}

/// A schedule is written for its program, so it has no drafts to reject.
static auto draftFilter(CaseFilter filter, const Setup &setup) {
  return [filter, &setup](ModuleOp draft) {
    return !filter || findScheduled(setup.pipeline) || filter(draft, setup);
  };
}

static Attempt attemptFresh(const CaseRequest &request, const Plan &plan,
                            MLIRContext &context, CaseFilter filter,
                            Random &random) {
  const Target &target = plan.targets()[request.number];
  Attempt attempt{nullptr,
                  plan.drawSetup(target, random),
                  {request.features.empty() ? "fresh" : "similar"}};
  if (!request.pipeline.empty())
    attempt.setup.pipeline = request.pipeline;
  std::vector<StringRef> aim = target.aim;
  llvm::append_range(aim, request.features);
  if (!request.wantedOp.empty())
    aim.push_back(request.wantedOp);
  if (const learned::Model *model = learnedModel(target, context)) {
    attempt.module = learned::writeProgram(*model, context, random);
    enrichForAnalysis(attempt, random);
    return attempt;
  }
  // Not every program gives a schedule work. One that only in part suits a
  // user's schedule has to beat a few others.
  constexpr int mostPrograms = 24, rivals = 3, triesForOp = 8;
  Setup drawn = attempt.setup;
  double bestFit = 0;
  for (int count = 0, fitting = 0;
       count < mostPrograms && bestFit < 1 && fitting <= rivals; ++count) {
    Setup setup = drawn;
    Provenance provenance;
    OwningModule module =
        generate(*target.generator, context, random, setup.seed, aim,
                 &provenance, draftFilter(filter, setup));
    // Not every recipe is named for its ops, so an aim may not be enough.
    if (!request.wantedOp.empty() && count < triesForOp &&
        !anyOp(
            *module,
            [&](Operation *op) {
              return op->getName().getStringRef() == request.wantedOp;
            }))
      continue;
    double fit = fitSchedule(setup, *module, target, random);
    fitting += fit > 0;
    if (fit > bestFit) {
      bestFit = fit;
      attempt = {std::move(module), setup, attempt.tried,
                 std::move(provenance)};
    }
  }
  return attempt;
}

static Attempt attemptMutant(const TargetedCase &parent, bool scrambles,
                             const Plan &plan, CaseFilter filter,
                             Random &random) {
  constexpr int attempts = 6;
  constexpr double scheduleShare = 0.25, pipelineShare = 0.1, inputShare = 0.03;
  Attempt attempt;
  for (int count = 0; count < attempts && !attempt.module; ++count) {
    attempt.setup = parent.setup;
    // A mutant that was refused after its repair leaves its trials behind.
    attempt.provenance = {};
    bool mutatesSchedule = !scrambles &&
                           hasOwnSchedule(parent.setup.pipeline) &&
                           random.chance(scheduleShare);
    if (mutatesSchedule) {
      attempt.tried.push_back("schedule");
      attempt.module = parent.module.get().clone();
    } else if (!scrambles && random.chance(pipelineShare)) {
      attempt.tried.push_back("pipeline");
      if (succeeded(plan.mutatePipeline(attempt.setup,
                                        generatorFor(*parent.module), random)))
        attempt.module = parent.module.get().clone();
    } else if (!scrambles && random.chance(inputShare)) {
      attempt.tried.push_back("inputs");
      attempt.setup.seed = random.bits() >> 32;
      attempt.module = repair(parent.module.get().clone(), attempt.setup.seed,
                              random, &attempt.provenance);
    } else {
      if (scrambles && random.chance(pipelineShare))
        (void)plan.mutatePipeline(attempt.setup, generatorFor(*parent.module),
                                  random);
      const Mutator &mutator = scrambles ? severalEdits() : drawMutator(random);
      attempt.tried.push_back(mutator.name.str());
      attempt.module = mutate(mutator, *parent.module, attempt.setup.seed,
                              parent.target->aim, random, &attempt.provenance,
                              draftFilter(filter, attempt.setup));
    }
    if (attempt.module &&
        fitSchedule(attempt.setup, *attempt.module, *parent.target, random,
                    mutatesSchedule) == 0)
      attempt.module = nullptr;
  }
  return attempt;
}

static Attempt attemptSplice(const TargetedCase &parent, StringRef donorText,
                             CaseFilter filter, Random &random) {
  absl::StatusOr<Program> donor =
      looksLikeCase(donorText)
          ? loadProgram(donorText, "case", *parent.module.get().getContext())
          : badInput("");
  Attempt attempt{nullptr, parent.setup, {"splice"}};
  if (donor.ok())
    attempt.module =
        splice(*parent.module, *donor->module, parent.setup.seed, random,
               &attempt.provenance, draftFilter(filter, parent.setup));
  if (attempt.module &&
      fitSchedule(attempt.setup, *attempt.module, *parent.target, random) == 0)
    attempt.module = nullptr;
  return attempt;
}

/// Uses `programText` if there is one, and if no schedule has to go into it.
static std::string printCase(ModuleOp module, const Setup &setup,
                             StringRef programText) {
  if (programText.empty() || findScheduled(setup.pipeline))
    return printCase(module, setup);
  return programText.str() +
         printSetup(setup, passesToStage(module, setup.stage));
}

/// Turns `testCase` into its variant, or leaves it as it is.
static CaseReply makeVariant(TargetedCase &testCase, const Target &target,
                             const Plan &plan, Random &random) {
  Setup setup = plan.drawSetup(target, random);
  setup.seed = testCase.setup.seed;
  // A user's schedule would mark the program.
  const PassCall *scheduled = findScheduled(setup.pipeline);
  if (setup.stage != testCase.setup.stage ||
      (scheduled && !hasOwnSchedule(setup.pipeline)) ||
      fitSchedule(setup, *testCase.module, target, random) == 0 ||
      setup.pipeline == testCase.setup.pipeline)
    return {"", {"variant"}};
  testCase.setup = setup;
  testCase.target = &target;
  return {printCase(*testCase.module, setup, testCase.programText),
          {"variant"}};
}

static CaseReply makeSmaller(TargetedCase parent, Random &random) {
  EntryPoint entry = parent.entryPoint();
  if (!entry || whyNoInputs(entry, Limits::forFuzzing()))
    return {};
  Case larger{std::move(parent.module), entry.getName().str(), parent.setup,
              drawUncheckedInputs(entry, parent.setup.seed).front()};
  constexpr int attempts = 32;
  for (int count = 0; count < attempts; ++count) {
    const ShrinkMove &move =
        allShrinkMoves()[random.below(allShrinkMoves().size())];
    if (size_t sites = move.countSites(larger))
      if (std::optional<Case> smaller =
              shrink(larger, move, random.below(sites)))
        return {printCase(*smaller->module, parent.setup), {"shrink"}};
  }
  return {};
}

static CaseReply adopt(StringRef text, size_t entryNumber, const Plan &plan,
                       MLIRContext &context, Random &random) {
  absl::StatusOr<Program> program = loadProgram(text, "seed", context);
  if (!program.ok())
    return {};
  SmallVector<EntryPoint> entries = findEntries(*program->module);
  if (entryNumber >= entries.size())
    return {};
  if (looksLikeCase(text) && program->setup &&
      plan.match(*program->setup, generatorFor(*program->module)))
    return {text.str(), {"import"}, 1};

  CaseReply made{"", {"seed"}, entries.size()};
  EntryPoint entry = entries[entryNumber];
  isolateEntry(*program->module, entry);
  const Target *target = plan.adopt(generatorFor(*program->module), random);
  if (!target)
    return made;
  Setup setup = plan.drawSetup(*target, random);
  // A program that the interpreter cannot run may still crash a pass, as it is.
  if (!whyNoInputs(entry, Limits::forFuzzing())) {
    std::optional<Fault> fault =
        drawTrials(entry, setup.seed, {Limits::forFuzzing()})
            .front()
            .reference.fault;
    if (OwningModule mended =
            fault && fault->isUndefined()
                ? repair(program->module->clone(), setup.seed, random)
                : nullptr)
      program->module = std::move(mended);
  }
  if (fitSchedule(setup, *program->module, *target, random) > 0)
    made.text = printCase(*program->module, setup);
  return made;
}

CaseReply makeCase(const CaseRequest &request, const Plan &plan,
                   MLIRContext &context, std::optional<TargetedCase> *parsed,
                   CaseFilter filter) {
  Random random(request.seed);
  if (request.kind == CaseRequest::Adopt)
    return adopt(request.parent, request.number, plan, context, random);

  if (request.kind == CaseRequest::Variant) {
    std::optional<TargetedCase> own, &parent = parsed ? *parsed : own;
    if (!parent && !(parent = parseCase(request.parent, plan, context)))
      return {};
    return makeVariant(*parent, plan.targets()[request.number], plan, random);
  }

  Attempt attempt;
  if (request.kind == CaseRequest::Fresh) {
    attempt = attemptFresh(request, plan, context, filter, random);
  } else if (std::optional<TargetedCase> parent =
                 parseCase(request.parent, plan, context)) {
    if (request.kind == CaseRequest::Shrink)
      return makeSmaller(std::move(*parent), random);
    if (request.site)
      markSite(*parent->module, *request.site);
    const learned::Model *model = learnedModel(*parent->target, context);
    attempt =
        model
            ? attemptLearnedMutant(*parent, *model,
                                   request.kind != CaseRequest::Mutate, random)
        : request.kind == CaseRequest::Splice
            ? attemptSplice(*parent, request.donor, filter, random)
            : attemptMutant(*parent, request.kind == CaseRequest::Scramble,
                            plan, filter, random);
  }
  if (!attempt.module)
    return {"", std::move(attempt.tried)};

  CaseReply made{.text = printCase(*attempt.module, attempt.setup,
                                   attempt.provenance.text),
                 .tried = std::move(attempt.tried),
                 .pipeline = attempt.setup.pipeline,
                 .features = std::move(attempt.provenance.features)};
  // Only repair gives trials, and what it returns has been parsed from its
  // text.
  if (parsed && !attempt.provenance.trials.empty() &&
      (*parsed = matchCase(std::move(attempt.module), attempt.setup, plan))) {
    (*parsed)->trials = std::move(attempt.provenance.trials);
    (*parsed)->programText = std::move(attempt.provenance.text);
  }
  return made;
}

} // namespace passfuzz
