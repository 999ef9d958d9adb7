//===- CaseFactory.cpp - Making the next case -----------------------------===//

#include "fuzz/CaseFactory.h"

#include "generators/Repair.h"
#include "mutators/Mutator.h"
#include "mutators/Shrink.h"
#include "oracle/Lowering.h"
#include "passfuzz/semantics/Inputs.h"
#include "semantics/Entries.h"
#include "support/Source.h"
#include "triage/SandboxedOracle.h"

namespace passfuzz {

static std::optional<ParsedCase> matchCase(OwningModule module, Setup setup,
                                           const Plan &plan) {
  SmallVector<func::FuncOp> entries = findEntries(*module);
  const Target *target = plan.match(setup, generatorFor(*module));
  if (entries.empty() || !target)
    return std::nullopt;
  entries.front().setPublic();
  return ParsedCase{std::move(module), std::move(setup), target};
}

std::optional<ParsedCase> parseCase(StringRef text, const Plan &plan,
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
/// An offspring before it is printed. Its module is null if none could be made.
struct Draft {
  OwningModule module;
  Setup setup;
  std::vector<std::string> tried;
  Provenance provenance;
};
} // namespace

static Draft draftFresh(const Order &order, const Plan &plan,
                        MLIRContext &context, Random &random) {
  const Target &target = plan.targets()[order.number];
  Draft draft{nullptr,
              plan.drawSetup(target, random),
              {order.kind == Order::Similar ? "kin" : "fresh"}};
  std::vector<StringRef> aim = target.aim;
  if (order.kind == Order::Similar) {
    // Which of the options and features led to the new edges is not known.
    constexpr double sameOptionsShare = 0.7;
    if (random.chance(sameOptionsShare))
      draft.setup.pipeline = order.setup.pipeline;
    double share = random.real(0.3, 1);
    llvm::copy_if(order.features, std::back_inserter(aim),
                  [&](StringRef) { return random.chance(share); });
  }
  draft.module = generate(*target.generator, context, random, draft.setup.seed,
                          aim, &draft.provenance);
  return draft;
}

static Draft draftMutant(const ParsedCase &parent, bool scrambles,
                         const Plan &plan, Random &random) {
  constexpr int attempts = 6;
  constexpr double pipelineShare = 0.1, inputShare = 0.03;
  Draft draft;
  for (int attempt = 0; attempt < attempts && !draft.module; ++attempt) {
    draft.setup = parent.setup;
    // A mutant that was refused after its repair leaves its trials behind.
    draft.provenance = {};
    if (!scrambles && random.chance(pipelineShare)) {
      draft.tried.push_back("pipeline");
      if (succeeded(plan.mutatePipeline(draft.setup,
                                        generatorFor(*parent.module), random)))
        draft.module = parent.module.get().clone();
    } else if (!scrambles && random.chance(inputShare)) {
      draft.tried.push_back("inputs");
      draft.setup.seed = random.bits() >> 32;
      draft.module = repair(parent.module.get().clone(), draft.setup.seed,
                            random, &draft.provenance);
    } else {
      if (scrambles && random.chance(pipelineShare))
        (void)plan.mutatePipeline(draft.setup, generatorFor(*parent.module),
                                  random);
      const Mutator &mutator = scrambles ? severalEdits() : drawMutator(random);
      draft.tried.push_back(mutator.name.str());
      draft.module = mutate(mutator, *parent.module, draft.setup.seed,
                            parent.target->aim, random, &draft.provenance);
    }
  }
  return draft;
}

static Draft draftSplice(const ParsedCase &parent, StringRef donorText,
                         Random &random) {
  absl::StatusOr<Program> donor =
      looksLikeCase(donorText)
          ? loadProgram(donorText, "case", *parent.module.get().getContext())
          : badInput("");
  Draft draft{nullptr, parent.setup, {"splice"}};
  if (donor.ok())
    draft.module = splice(*parent.module, *donor->module, parent.setup.seed,
                          random, &draft.provenance);
  return draft;
}

static Offspring breedSmaller(ParsedCase parent, Random &random) {
  func::FuncOp entry = findEntries(*parent.module).front();
  if (whyNoInputs(entry, Limits::forFuzzing()))
    return {};
  Specimen specimen{std::move(parent.module), entry.getName().str(),
                    drawUncheckedInputs(entry, parent.setup.seed).front()};
  constexpr int attempts = 32;
  for (int attempt = 0; attempt < attempts; ++attempt) {
    const ShrinkMove &move =
        allShrinkMoves()[random.below(allShrinkMoves().size())];
    if (size_t sites = move.countSites(specimen))
      if (std::optional<Specimen> smaller =
              shrink(specimen, move, random.below(sites)))
        return {printCase(*smaller->module, parent.setup), {"shrink"}};
  }
  return {};
}

static Offspring adopt(StringRef text, size_t entryNumber, const Plan &plan,
                       MLIRContext &context, Random &random) {
  absl::StatusOr<Program> program = loadProgram(text, "seed", context);
  if (!program.ok())
    return {};
  SmallVector<func::FuncOp> entries = findEntries(*program->module);
  if (entryNumber >= entries.size())
    return {};
  if (looksLikeCase(text) && program->setup &&
      plan.match(*program->setup, generatorFor(*program->module)))
    return {text.str(), {"import"}, 1};

  Offspring offspring{"", {"seed"}, entries.size()};
  func::FuncOp entry = entries[entryNumber];
  isolateEntry(*program->module, entry);
  const Target *target = plan.adopt(generatorFor(*program->module), random);
  if (!target)
    return offspring;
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
  offspring.text = printCase(*program->module, setup);
  return offspring;
}

Offspring breed(const Order &order, const Plan &plan, MLIRContext &context,
                std::optional<ParsedCase> *parsed) {
  Random random(order.seed);
  if (order.kind == Order::Adopt)
    return adopt(order.parent, order.number, plan, context, random);

  Draft draft;
  if (order.kind == Order::Fresh || order.kind == Order::Similar) {
    draft = draftFresh(order, plan, context, random);
  } else if (std::optional<ParsedCase> parent =
                 parseCase(order.parent, plan, context)) {
    if (order.kind == Order::Shrink)
      return breedSmaller(std::move(*parent), random);
    draft =
        order.kind == Order::Splice
            ? draftSplice(*parent, order.donor, random)
            : draftMutant(*parent, order.kind == Order::Scramble, plan, random);
  }
  if (!draft.module)
    return {"", std::move(draft.tried)};

  Offspring offspring{.text = printCase(*draft.module, draft.setup),
                      .tried = std::move(draft.tried),
                      .setup = draft.setup,
                      .features = std::move(draft.provenance.features)};
  // Only repair gives trials, and what it returns has been parsed from its
  // text.
  if (parsed && !draft.provenance.trials.empty() &&
      (*parsed = matchCase(std::move(draft.module), draft.setup, plan)))
    (*parsed)->trials = std::move(draft.provenance.trials);
  return offspring;
}

} // namespace passfuzz
