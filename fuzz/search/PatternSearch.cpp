//===- PatternSearch.cpp - Aiming cases at rewrite patterns ---------------===//

#include "fuzz/search/PatternSearch.h"

#include "passfuzz/generators/Recipe.h"

#include "llvm/ADT/StringExtras.h"

#include <bit>

namespace passfuzz {

/// A case in which a pattern fired is deeper than any in which it did not.
constexpr size_t firedDepth = 1 << 20;

PatternSearch::PatternSearch(const Plan &plan, const Registry &registry,
                             ArrayRef<Focus> focus)
    : plan(plan), registry(registry), focus(focus) {
  for (const Target &target : plan.targets())
    if (auto [ops, isNew] = opsByGenerator.try_emplace(target.generator); isNew)
      ops->second.insert_range(target.generator->ops(registry));
  for (const Focus &one : focus) {
    for (const auto &[pattern, target, pipeline] : one.offers) {
      Goal &goal = goals[pattern.id()];
      goal.name = pattern;
      goal.offers.push_back(
          {std::make_shared<Sample>(Sample{"", target, pipeline})});
      admit(pattern.id(), goal);
    }
  }
}

void PatternSearch::admit(uint64_t id, Goal &goal) {
  if (!std::exchange(goal.isCandidate, true))
    candidates.push_back(id);
}

bool PatternSearch::writes(size_t target, StringRef op) const {
  return opsByGenerator.at(plan.targets()[target].generator).contains(op);
}

//===----------------------------------------------------------------------===//
// Learning from cases
//===----------------------------------------------------------------------===//

void PatternSearch::learnNames(const PatternTrace &trace) {
  for (const PatternName &name : trace.names)
    goals[name.id()].name = name;
}

void PatternSearch::noteUse(const PatternUse &use, const PatternTrace &trace,
                            const std::shared_ptr<const Sample> &sample,
                            bool wasAimedAt) {
  Goal &goal = goals[use.id];
  auto coversIt = [&](const Focus &one) {
    return use.tried && (one.isOp ? one.name == goal.name.root
                                  : isNamed(goal.name, one.name));
  };
  // Most ops have no folder, and some roots are beyond every generator.
  bool hasChance = goal.name.isFold()
                       ? use.fired
                       : use.tried || writes(sample->target, goal.name.root);
  if (hasChance && (!hasFocus() || llvm::any_of(focus, coversIt)))
    admit(use.id, goal);
  if (!goal.isCandidate)
    return;

  Example example{sample, use.site, use.tried};
  bool isFurther = use.ways & ~goal.ways;
  goal.ways |= use.ways;
  if (auto probe = std::ranges::find(trace.probes, use.id, &Probe::id);
      probe != trace.probes.end()) {
    for (uint32_t edge : probe->edges)
      isFurther |= goal.edges.insert(edge).second;
    example = {sample, probe->site, 1 + probe->edges.size()};
  }
  if (use.fired)
    example = {sample, use.site, firedDepth};
  if (isFurther)
    goal.misses = 0;

  // The first of the shallowest makes room, so equals take turns.
  constexpr size_t mostExamples = 12, fewExamples = 3;
  std::vector<Example> &examples = goal.examples;
  auto worst = std::ranges::min_element(examples, {}, &Example::depth);
  bool isWanted = isFurther || examples.size() < fewExamples ||
                  example.depth > worst->depth ||
                  (wasAimedAt && example.depth == worst->depth);
  if (!isWanted)
    return;
  if (examples.size() >= (isFurther || wasAimedAt ? mostExamples : fewExamples))
    examples.erase(worst);
  examples.push_back(std::move(example));
}

void PatternSearch::record(Sample sample, const PatternTrace &trace,
                           std::optional<uint64_t> aimedAt) {
  auto shared = std::make_shared<const Sample>(std::move(sample));
  for (const PassTrace &pass : trace.passes)
    for (const PatternUse &use : pass.uses)
      noteUse(use, trace, shared, use.id == aimedAt);
  for (const PatternUse &use : trace.ops)
    if (use.tried)
      noteUse(use, trace, shared, use.id == aimedAt);
}

//===----------------------------------------------------------------------===//
// Asking for cases
//===----------------------------------------------------------------------===//

/// "tensor.extract_slice" gives "extractslice".
static std::string squeeze(StringRef name) {
  std::string letters;
  for (char c : name.substr(name.find('.') + 1))
    if (llvm::isAlnum(c))
      letters += llvm::toLower(c);
  return letters;
}

/// A pattern is commonly named for the ops that it matches, as
/// `FoldExtractOfCast` is, and a recipe for the ops that it writes.
static std::vector<std::string> findHints(const PatternName &name,
                                          const Registry &registry) {
  std::string words = StringRef(name.pattern).lower(),
              root = squeeze(name.root);
  StringRef dialect = StringRef(name.root).split('.').first;
  std::vector<std::string> hints;
  for (const Recipe &recipe : registry.all<Recipe>()) {
    std::string letters = squeeze(recipe.name);
    StringRef stem = letters;
    // Within a dialect, "Sub" may well mean subi or subf.
    if (recipe.name.split('.').first == dialect)
      (void)(stem.consume_back("si") || stem.consume_back("ui") ||
             stem.consume_back("i") || stem.consume_back("f"));
    if (recipe.name != name.root && stem.size() >= 3 &&
        (StringRef(words).contains(stem) || StringRef(letters).contains(root)))
      hints.push_back(recipe.name.str());
  }
  return hints;
}

double PatternSearch::promiseOf(const Goal &goal) const {
  // As if each had had a few cases already, so that the first do not decide.
  constexpr double headStart = 4;
  double room = 1.0 / (1 + std::popcount(goal.ways));
  if (hasFocus())
    return goal.name.pattern.empty() ? 4 : 1 + room / (goal.misses + headStart);
  return room * room / (goal.misses + headStart);
}

const PatternSearch::Example &PatternSearch::drawExample(const Goal &goal,
                                                         Random &random) const {
  // Another pass or generator may do better than those that were first.
  bool explores =
      goal.examples.empty() ||
      (!goal.offers.empty() && random.chance(goal.ways ? 0.1 : 0.3));
  if (explores) {
    SmallVector<double> weights;
    for (const Example &offer : goal.offers)
      weights.push_back(
          plan.targets()[offer.sample->target].weight *
          (writes(offer.sample->target, goal.name.root) ? 10 : 1));
    return goal.offers[random.weighted(weights)];
  }
  const Example *best = nullptr;
  for (int round = 0; round < 3; ++round) {
    const Example &example = goal.examples[random.below(goal.examples.size())];
    if (!best || example.depth > best->depth)
      best = &example;
  }
  return *best;
}

void PatternSearch::aimFresh(CaseRequest &request, const Goal &goal,
                             const Example &example, Random &random) const {
  const Sample &sample = *example.sample;
  request.kind = CaseRequest::Aimed;
  request.number = sample.target;
  request.setup.pipeline = sample.pipeline;
  if (example.depth > 0 && random.chance(0.8)) {
    double share = random.real(0, 1);
    llvm::copy_if(sample.features, std::back_inserter(request.features),
                  [&](StringRef) { return random.chance(share); });
    return;
  }
  // The same passes, on programs that are likely to hold the root.
  const Pipeline &passes = plan.targets()[sample.target].pipeline;
  SmallVector<double> weights;
  for (auto [number, target] : llvm::enumerate(plan.targets()))
    weights.push_back(haveSamePasses(target.pipeline, passes) * target.weight *
                      (writes(number, goal.name.root) ? 10 : 1));
  request.number = random.weighted(weights);
  if (!haveSamePasses(sample.pipeline, passes))
    request.setup.pipeline.clear();
}

PatternSearch::Aimed PatternSearch::next(Random &random) {
  // Of a few, so that a draw takes no longer with a thousand goals.
  constexpr int contenders = 24;
  SmallVector<uint64_t> ids;
  SmallVector<double> weights;
  for (int round = 0; round < contenders; ++round)
    weights.push_back(
        promiseOf(goals[ids.emplace_back(random.pick(candidates))]));
  uint64_t id = ids[random.weighted(weights)];
  Goal &goal = goals[id];
  ++goal.misses;
  if (!goal.hints)
    goal.hints = findHints(goal.name, registry);

  CaseRequest request{.features = {goal.name.root}};
  double share = std::min(random.real(0.3, 1), 4.0 / (goal.hints->size() + 1));
  llvm::copy_if(*goal.hints, std::back_inserter(request.features),
                [&](StringRef) { return random.chance(share); });
  const Example &example = drawExample(goal, random);
  if (example.depth == 0 || random.chance(goal.ways ? 0.2 : 0.4)) {
    aimFresh(request, goal, example, random);
    if (writes(request.number, goal.name.root))
      request.wantedOp = goal.name.root;
  } else {
    request.kind =
        random.chance(0.6) ? CaseRequest::Mutate : CaseRequest::Scramble;
    request.parent = example.sample->text;
    // Edits at its root would mostly undo a case that fires.
    if (example.site >= 0 && (example.depth < firedDepth || random.chance(0.5)))
      request.site = example.site;
  }
  return {std::move(request), id};
}

} // namespace passfuzz
