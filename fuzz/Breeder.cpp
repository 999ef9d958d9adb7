//===- Breeder.cpp - Making the next case ---------------------------------===//

#include "fuzz/Breeder.h"

#include "generators/Repair.h"
#include "mutators/Mutator.h"
#include "mutators/Shrink.h"
#include "oracle/Lowering.h"
#include "semantics/Entries.h"
#include "semantics/Inputs.h"
#include "support/Source.h"
#include "triage/Examiner.h"

namespace passfuzz {

std::optional<ParsedCase> parseCase(StringRef text, const Plan &plan,
                                    MLIRContext &context) {
  if (!looksLikeCase(text))
    return std::nullopt;
  absl::StatusOr<Program> program = loadProgram(text, "case", context);
  if (!program.ok() || !program->setup || findEntries(*program->module).empty())
    return std::nullopt;
  const Target *target =
      plan.match(*program->setup, generatorFor(*program->module));
  if (!target)
    return std::nullopt;
  findEntries(*program->module).front().setPublic();
  return ParsedCase{std::move(program->module), std::move(*program->setup),
                    target};
}

static Offspring breedFresh(const Target &target, const Plan &plan,
                            MLIRContext &context, Random &random) {
  Setup setup = plan.drawSetup(target, random);
  return {printCase(*generate(*target.generator, context, random, setup.seed,
                              target.aim),
                    setup),
          {"fresh"}};
}

static Offspring breedMutant(ParsedCase parent, const Plan &plan,
                             Random &random) {
  constexpr int attempts = 6;
  constexpr double pipelineShare = 0.1, inputShare = 0.03;
  SmallVector<double> weights;
  for (const Mutator &mutator : allMutators())
    weights.push_back(mutator.weight);

  Offspring offspring;
  for (int attempt = 0; attempt < attempts && offspring.text.empty();
       ++attempt) {
    Setup setup = parent.setup;
    OwningModule mutant;
    if (random.chance(pipelineShare)) {
      offspring.tried.push_back("pipeline");
      if (succeeded(
              plan.mutatePipeline(setup, generatorFor(*parent.module), random)))
        mutant = parent.module->clone();
    } else if (random.chance(inputShare)) {
      offspring.tried.push_back("inputs");
      setup.seed = random.bits() >> 32;
      mutant = repair(parent.module->clone(), setup.seed, random);
    } else {
      const Mutator &mutator = allMutators()[random.weighted(weights)];
      offspring.tried.push_back(mutator.name.str());
      mutant = mutate(mutator, *parent.module, setup.seed, parent.target->aim,
                      random);
    }
    if (mutant)
      offspring.text = printCase(*mutant, setup);
  }
  return offspring;
}

static Offspring breedSplice(const ParsedCase &parent, StringRef donorText,
                             Random &random) {
  absl::StatusOr<Program> donor =
      looksLikeCase(donorText)
          ? loadProgram(donorText, "case", *parent.module.get().getContext())
          : badInput("");
  OwningModule child = donor.ok() ? splice(*parent.module, *donor->module,
                                           parent.setup.seed, random)
                                  : nullptr;
  return {child ? printCase(*child, parent.setup) : "", {"splice"}};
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

Offspring breed(const Order &order, const Plan &plan, MLIRContext &context) {
  Random random(order.seed);
  if (order.kind == Order::Fresh)
    return breedFresh(plan.targets()[order.number], plan, context, random);
  if (order.kind == Order::Adopt)
    return adopt(order.parent, order.number, plan, context, random);

  std::optional<ParsedCase> parent = parseCase(order.parent, plan, context);
  if (!parent)
    return {};
  if (order.kind == Order::Splice)
    return breedSplice(*parent, order.donor, random);
  return order.kind == Order::Shrink
             ? breedSmaller(std::move(*parent), random)
             : breedMutant(std::move(*parent), plan, random);
}

} // namespace passfuzz
