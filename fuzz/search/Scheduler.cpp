//===- Scheduler.cpp - Choosing how the next case is made -----------------===//

#include "fuzz/search/Scheduler.h"

#include "fuzz/feedback/Coverage.h"
#include "generators/learned/Writer.h"
#include "passfuzz/Catalogue.h"

namespace passfuzz {

namespace {

enum Start : uint8_t {
  Targets,
  Generators,
  Roots,
  Unfired,
  RareCases,
  Edges,
  LastCase
};

struct Method {
  CaseRequest::Kind kind;
  Start start;
  double weight;
  /// See `CaseRequest`.
  bool wantsMutants = false;

  bool enumerates() const {
    return kind == CaseRequest::Small && start <= Generators;
  }
};

constexpr Method allMethods[] = {
    {CaseRequest::Fresh, Targets, 4},
    {CaseRequest::Small, Targets, 8},
    {CaseRequest::Fresh, RareCases, 2},
    {CaseRequest::Small, RareCases, 5},
    {CaseRequest::Small, RareCases, 5, /*wantsMutants=*/true},
    {CaseRequest::Mutate, RareCases, 1.5},
    {CaseRequest::Scramble, RareCases, 3},
    {CaseRequest::Splice, RareCases, 0.5},
    {CaseRequest::Variant, LastCase, 6},
    {CaseRequest::Fresh, Roots, 2},
    {CaseRequest::Small, Roots, 4},
    {CaseRequest::Fresh, Unfired, 4},
    {CaseRequest::Small, Unfired, 12},
    {CaseRequest::Fresh, Generators, 2},
    {CaseRequest::Small, Generators, 4},
    {CaseRequest::Small, Edges, 8}};

/// A test yields the root of the number of its new edges, and with none, less
/// as even its rarest edge grows common. One whose edges are not known yields
/// this much.
constexpr double plainYield = 0.1;
/// For a small program that the passes change, in a form that is new.
constexpr double smallYield = 0.5;
/// For a batch that follows rare edges up. It is divided by the roots of the
/// number of such edges, and of the batches that have reached its rarest.
constexpr double edgeYield = 80;
/// The share of those batches that hold mutants.
constexpr double mutantsOfEdges = 0.85;
/// A case that the passes leave alone yields only by a new edge.
constexpr double idleYield = 0.25;
/// For each op or pair of ops that no program has had, where the passes have
/// work.
constexpr double pairYield = 0.3;
/// The same in a small program, where nothing distracts from the pair.
constexpr double smallPairYield = 4;
/// A generator has no more pairs to add once so many batches bring none.
constexpr int mostIdleBatches = 16;
/// It is given up if so many follow-ups bring no test with its edges.
constexpr int turnsOfIdleCase = 64;
/// The share of its batches that start from what the batch before has left.
constexpr double successorShare = 0.7;
/// No workload says what a user's pass works on, but its patterns' roots do.
constexpr double rootsOfUsersPass = 2;

} // namespace

Scheduler::Scheduler(const Plan &plan, const Registry &registry,
                     ArrayRef<Focus> focus, bool screens)
    : aims(plan, registry, focus, screens), plan(plan), registry(registry),
      focus(focus), screens(screens), wasIdle(plan.targets().size()) {
  bool isUsers = llvm::none_of(plan.targets(), [&](const Target &target) {
    return isCatalogued(registry, target.pipeline);
  });
  for (const Method &method : allMethods)
    methods.add(
        method.weight *
        (method.start == Roots && isUsers ? rootsOfUsersPass : 1) *
        (method.start <= Generators && !focus.empty() ? besideFocus : 1));
}

/// The program is aimed at the parent's passes, so those get half of the draws.
size_t Scheduler::drawVariant(size_t parent, Random &random) const {
  ArrayRef<Target> all = plan.targets();
  if (random.chance(0.5))
    return parent;
  return random.weighted(llvm::map_to_vector(all, [&](const Target &other) {
    return other.weight * (other.generator == all[parent].generator &&
                           other.stage == all[parent].stage);
  }));
}

/// A target with the same generator as `like`.
size_t Scheduler::drawTarget(size_t like, bool isSmall, Random &random) const {
  ArrayRef<Target> all = plan.targets();
  return random.weighted(llvm::map_to_vector(all, [&](const Target &other) {
    return other.weight * (other.generator == all[like].generator &&
                           (!isSmall || aims.takesPairs(other.number)));
  }));
}

AimList &Scheduler::aimsOf(size_t method) {
  Start from = allMethods[method].start;
  return from == Roots        ? aims.roots
         : from == Generators ? aims.generators
                              : aims.targets;
}

/// Nothing if `method` has nothing to start from.
std::optional<Scheduler::Turn> Scheduler::begin(size_t method, bool hasParent) {
  auto [kind, from, weight, wantsMutants] = allMethods[method];
  bool isSmall = kind == CaseRequest::Small,
       isFresh = kind == CaseRequest::Fresh, followsUp = from == RareCases;
  // Without guidance there are no rare cases, and libFuzzer's pick is edited.
  if (followsUp && rareCases.empty() && hasParent && !isSmall && !isFresh)
    return Turn{method, parentTarget};
  if (from == Edges) {
    std::optional<size_t> start = edgeShares.next([](size_t) { return true; });
    if (!start)
      return std::nullopt;
    return Turn{method, rareEdges[*start].target, *start, &edgeShares};
  }
  if (from == Unfired) {
    Shares &starts = aims.unfired.shares.of(isSmall);
    std::optional<size_t> start = starts.next(
        [&](size_t start) { return aims.unfired.isOpen(start, isSmall); });
    return start ? std::optional(Turn{method, 0, *start, &starts})
                 : std::nullopt;
  }
  AimList &list = aimsOf(method);
  Shares &starts = (followsUp ? rareShares : list.shares).of(isSmall);
  auto targetOf = [&](size_t start) {
    return followsUp ? rareCases[start].target : list.all[start].target;
  };
  std::optional<size_t> start = starts.next([&](size_t start) -> bool {
    if (!isSmall)
      return !isFresh || !followsUp || !rareCases[start].features.empty();
    if (followsUp)
      return rareCases[start].takesSmall;
    return from == Generators
               ? aims.takesPairs(targetOf(start)) &&
                     list.all[start].idleBatches < mostIdleBatches
               : aims.takesSmall(targetOf(start));
  });
  if (!start)
    return std::nullopt;
  return Turn{method, targetOf(*start), *start, &starts};
}

CaseRequest Scheduler::next(StringRef parent, StringRef donor, uint64_t seed) {
  Random random(seed);
  endTurn();
  if (aims.targets.all.empty())
    aims.addFirst(random);
  auto variant = std::exchange(last, {});
  (void)methods.next([&](size_t method) {
    auto [kind, from, weight, wantsMutants] = allMethods[method];
    // A pass that folds has work on the pairs of every dialect.
    if (allMethods[method].enumerates() && enumerationLead > 0)
      return false;
    if (from == LastCase) {
      if (variant)
        turn = Turn{method, drawVariant(variant->second, random)};
    } else if (kind != CaseRequest::Splice || !donor.empty()) {
      turn = begin(method, looksLikeCase(parent));
    }
    return turn.has_value();
  });

  auto [kind, from, weight, wantsMutants] = allMethods[turn->method];
  if (from == Generators)
    turn->target = drawTarget(turn->target, kind == CaseRequest::Small, random);
  const UnfiredPatterns::Offer *offer = nullptr;
  if (from == Unfired) {
    offer = &aims.unfired.drawOffer(turn->start, kind == CaseRequest::Small,
                                    random);
    turn->target = offer->target;
  }
  CaseRequest request{.kind = kind,
                      .seed = random.bits(),
                      .number = turn->target,
                      .namedOps = aims.namedOps,
                      .triesDrafts = screens && wasIdle[turn->target],
                      .seeksNewOp = from == Generators};
  if (kind == CaseRequest::Splice)
    request.donor = donor;
  if (!turn->starts) {
    request.parent = kind == CaseRequest::Variant ? variant->first : parent;
  } else if (from == Edges) {
    request.parent = rareEdges[turn->start].text;
    request.edges = rareEdges[turn->start].edges;
    request.wantsMutants = random.chance(mutantsOfEdges);
  } else if (offer) {
    request.pipeline = {offer->call};
    request.wantedOp = aims.unfired.name(turn->start).root;
    request.wantedPattern = aims.unfired.name(turn->start).pattern;
  } else if (from != RareCases) {
    const AimList::Aim &aim = aimsOf(turn->method).all[turn->start];
    request.pipeline = aim.pipeline;
    request.wantedOp = aim.op;
    request.wantedPattern = aim.pattern;
  } else if (const RareCase &rare = rareCases[turn->start];
             kind == CaseRequest::Fresh) {
    // Which of the options and features led to its edges is not known.
    if (random.chance(0.7))
      request.pipeline = rare.pipeline;
    double share = random.real(0.3, 1);
    llvm::copy_if(rare.features, std::back_inserter(request.features),
                  [&](StringRef) { return random.chance(share); });
  } else {
    // One program shows the ops in one form, which may hide the fault.
    bool movesOn = kind == CaseRequest::Small && !rare.successor.empty() &&
                   random.chance(successorShare);
    request.parent = movesOn ? rare.successor : rare.text;
    // Under a focus, the first firing comes sooner from ops that are joined
    // anew.
    request.wantsMutants = wantsMutants && (focus.empty() || rare.isTest);
    // Edits at its root would mostly undo a case that fires.
    if (!rare.isTest || random.chance(0.5))
      request.site = rare.site;
    turn->pipeline = rare.pipeline;
    turn->features = rare.features;
  }
  if (const Target &target = plan.targets()[turn->target];
      kind == CaseRequest::Small && from != Generators &&
      request.parent.empty() && request.wantedOp.empty())
    request.batch = batches
                        .try_emplace({target.generator->name, target.stage},
                                     random.bits() >> 40)
                        .first->second++;
  return request;
}

void Scheduler::endTurn() {
  if (!turn)
    return;
  enumerationLead +=
      allMethods[turn->method].enumerates() ? turn->seconds : -turn->seconds;
  methods.charge(turn->method, turn->yield, turn->seconds);
  if (turn->starts)
    turn->starts->charge(turn->start, turn->startYield.value_or(turn->yield),
                         turn->seconds);
  if (allMethods[turn->method].start == RareCases && turn->starts &&
      !rareCases[turn->start].isTest &&
      ++rareCases[turn->start].turns == turnsOfIdleCase)
    rareShares.remove(turn->start);
  turn.reset();
}

void Scheduler::record(const CaseReply &made, double seconds) {
  if (!turn)
    return;
  turn->seconds += seconds;
  // Other batches begin with work at hand, so their pairs say little.
  bool countsPairs = allMethods[turn->method].enumerates() &&
                     !plan.targets()[turn->target].isLowered();
  if (focus.empty() && made.smallChanged > 0)
    turn->yield += smallYield * made.smallRarity +
                   countsPairs * smallPairYield * made.pairs.size();
  auto [kind, from, weight, wantsMutants] = allMethods[turn->method];
  if (from == Edges) {
    uint64_t rivals = rareEdges.size() * made.batchesAtRarestEdge;
    turn->startYield = rivals ? edgeYield / std::sqrt(rivals) : 0;
    turn->yield += *turn->startYield;
  } else if (from == Generators) {
    // One pass that has no work says little about a generator.
    turn->startYield = made.pairs.size() *
                       (made.smallChanged > 0 ? smallPairYield : pairYield);
    if (int &idle = aims.generators.all[turn->start].idleBatches;
        kind == CaseRequest::Small)
      idle = made.pairs.empty() ? idle + 1 : 0;
  }
  if (!made.successor.empty())
    (from == Edges ? rareEdges[turn->start].text
                   : rareCases[turn->start].successor) = made.successor;
  turn->hadIdleDraft = made.drafts > 0;
  if (!made.features.empty()) {
    turn->pipeline = made.pipeline;
    turn->features = made.features;
  }
}

/// At most `count` of `edges`, evenly spread.
static SmallVector<uint32_t, 4> sampleOf(ArrayRef<uint32_t> edges,
                                         size_t count) {
  SmallVector<uint32_t, 4> sample;
  for (size_t at = 0; at < edges.size();
       at += llvm::divideCeil(edges.size(), count))
    sample.push_back(edges[at]);
  return sample;
}

void Scheduler::addRareEdges(const CaseResult &result,
                             ArrayRef<uint32_t> fresh) {
  auto code = llvm::filter_to_vector(
      fresh, [](uint32_t edge) { return edge < EdgeTrace::firstFootprint; });
  const Target &target = plan.targets()[result.target];
  // The catalogue's passes have so many edges that this finds no more. And
  // shrinking knows nothing of a user's habits.
  if (code.empty() || !focus.empty() || !aims.takesSmall(result.target) ||
      isCatalogued(registry, target.pipeline) ||
      target.generator->name == learned::generatorName)
    return;
  rareEdges.push_back({sampleOf(code, 16), result.text.str(), result.target});
  edgeShares.add(1);
}

void Scheduler::record(const CaseResult &result) {
  bool isSmall = turn && allMethods[turn->method].kind == CaseRequest::Small;
  SmallVector<uint32_t> fresh, freshForSmall;
  uint32_t rarest = UINT32_MAX;
  for (uint32_t edge : result.edges) {
    hits.resize(std::max<size_t>(hits.size(), edge + 1));
    reachedBySmall.resize(hits.size());
    if (hits[edge] == 0)
      fresh.push_back(edge);
    if (isSmall && !reachedBySmall[edge]) {
      reachedBySmall.set(edge);
      freshForSmall.push_back(edge);
    }
    rarest = std::min(rarest, ++hits[edge]);
  }
  double scale = focus.empty() ? 1 : besideFocus;
  double yield = !result.isTest ? idleYield * scale * !fresh.empty()
                 : result.edges.empty()
                     ? plainYield
                     : std::sqrt(std::max<double>(fresh.size(), 1.0 / rarest));
  if (result.invitesVariant)
    last = {result.text.str(), result.target};
  parentTarget = result.target;

  if (turn) {
    turn->yield += yield + scale * pairYield * result.changed * result.newPairs;
    turn->seconds += result.seconds;
    if (CaseRequest::Kind kind = allMethods[turn->method].kind;
        kind != CaseRequest::Small && kind != CaseRequest::Variant)
      wasIdle[turn->target] = turn->hadIdleDraft || !result.changed;
  }
  // The less there is around the part that matters, the more edits touch it.
  if (turn && turn->starts && allMethods[turn->method].start == RareCases) {
    RareCase &rare = rareCases[turn->start];
    if (std::pair(!result.isTest, result.ops) <
            std::pair(!rare.isTest, rare.ops) &&
        llvm::all_of(rare.edges, [&](uint32_t edge) {
          return llvm::is_contained(result.edges, edge);
        }))
      std::tie(rare.text, rare.target, rare.site, rare.isTest, rare.ops) =
          std::tie(result.text, result.target, result.site, result.isTest,
                   result.ops);
  }
  addRareEdges(result, fresh);
  bool isNovel = !fresh.empty();
  if (!isNovel && (fresh = freshForSmall).empty())
    return;

  RareCase &rare = rareCases.emplace_back(
      RareCase{result.text.str(), result.target, result.site, result.isTest,
               result.ops, sampleOf(fresh, 4)});
  rare.takesSmall = isSmall || aims.takesSmall(result.target);
  if (turn)
    std::tie(rare.pipeline, rare.features) =
        std::tie(turn->pipeline, turn->features);
  // The fewer ops it has, the likelier small programs have those that matter.
  // That counts for less in a test, whose successor has only those.
  rareShares.add(isNovel ? yield : idleYield,
                 std::pow(result.ops + 1, result.isTest ? -1 : -2),
                 /*delay=*/1e-4);
}

} // namespace passfuzz
