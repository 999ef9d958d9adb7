//===- Strategy.cpp - Choosing how the next case is made ------------------===//

#include "fuzz/search/Strategy.h"

#include "support/Process.h"

namespace passfuzz {
namespace {

/// One method of making a case.
struct Method {
  CaseRequest::Kind kind;
  /// Whether it starts from a rare case, and not from libFuzzer's pick.
  bool followsRareCase;
  /// Its part of the time once no method finds new edges. New programs are then
  /// the likeliest to find bugs, and single edits try other values.
  double share;
};

constexpr Method methods[] = {
    {CaseRequest::Fresh, false, 4},
    {CaseRequest::Kin, true, 3},
    {CaseRequest::Mutate, false, 1},
    {CaseRequest::Mutate, true, 1},
    {CaseRequest::Scramble, false, 1},
    {CaseRequest::Scramble, true, 2.5},
    // libFuzzer offers a donor only every other time.
    {CaseRequest::Splice, false, 0.6},
    // Times the square of its promise: an old result is worth nothing.
    {CaseRequest::Sibling, false, 48},
    // `PatternSearch` decides the kind.
    {CaseRequest::Aimed, false, 3},
};

} // namespace

Strategy::Strategy(const Plan &plan, Costing costing)
    : plan(plan), costing(costing), scheduler(plan),
      records(std::size(methods)) {}

void Strategy::aimAtPatterns(const Registry &registry, ArrayRef<Focus> focus) {
  patterns.emplace(plan, registry, focus);
  focusWatch = watchOf(focus);
}

Watch Strategy::watch() const {
  Watch watch = focusWatch;
  if (pending && pending->pattern)
    watch.patterns.push_back(*pending->pattern);
  return watch;
}

void Strategy::recordPatterns(StringRef text, const Outcome &outcome,
                              bool mayBeParent) {
  if (!patterns)
    return;
  patterns->learnNames(outcome.patterns);
  if (!mayBeParent)
    return;
  PatternSearch::Sample sample{text.str(), outcome.target, outcome.pipeline};
  bool wasRequested = pending && pending->made.text == text;
  if (wasRequested)
    sample.features = pending->made.features;
  patterns->record(std::move(sample), outcome.patterns,
                   wasRequested ? pending->pattern : std::nullopt);
}

CaseRequest Strategy::next(StringRef parent, StringRef donor, uint64_t seed) {
  Random random(seed);
  RareCase *generated = rareCases.draw(random, /*mustBeGenerated=*/true),
           *any = rareCases.draw(random, /*mustBeGenerated=*/false);
  auto rareCaseFor = [&](const Method &method) {
    return !method.followsRareCase           ? nullptr
           : method.kind == CaseRequest::Kin ? generated
                                             : any;
  };
  std::optional<LastCase> last = std::exchange(lastCase, {});
  Scheduler::Sibling sibling =
      last ? scheduler.drawSibling(last->target, random) : Scheduler::Sibling{};
  auto opennessOf = [&](const Method &method) -> double {
    if (method.kind == CaseRequest::Sibling)
      return sibling.promise * sibling.promise;
    if (method.kind == CaseRequest::Aimed)
      return patterns && patterns->hasGoal();
    if (method.followsRareCase)
      return rareCaseFor(method) != nullptr;
    return method.kind == CaseRequest::Fresh ||
           (looksLikeCase(parent) &&
            (method.kind != CaseRequest::Splice || !donor.empty()));
  };

  // A novel case a second doubles a method's share. That is a share of time: of
  // cases, a costly method gets fewer.
  SmallVector<double> weights;
  for (auto [method, record] : llvm::zip_equal(methods, records))
    weights.push_back(opennessOf(method) * method.share *
                      (1 + record.yield / record.cost) / record.cost);
  constexpr double focusShare = 0.9;
  size_t chosen = patterns && patterns->hasFocus() && patterns->hasGoal() &&
                          random.chance(focusShare)
                      ? std::size(methods) - 1
                      : random.weighted(weights);
  if (methods[chosen].kind == CaseRequest::Aimed) {
    auto [request, pattern] = patterns->next(random);
    request.seed = random.bits();
    pending = {.method = chosen, .since = monotonicTime(), .pattern = pattern};
    return request;
  }

  if (methods[chosen].kind == CaseRequest::Sibling) {
    pending = {.method = chosen,
               .target = sibling.target,
               .since = monotonicTime(),
               .parentTarget = last->target};
    return {CaseRequest::Sibling, random.bits(), sibling.target,
            std::move(last->text)};
  }

  CaseRequest request{methods[chosen].kind};
  RareCase *rare = rareCaseFor(methods[chosen]);
  if (request.kind == CaseRequest::Fresh)
    request.number = scheduler.draw(random);
  else if (request.kind == CaseRequest::Kin)
    request = *rare->kin;
  else
    request.parent = rare ? rare->text : parent;
  if (request.kind == CaseRequest::Splice)
    request.donor = donor;
  request.seed = random.bits();
  pending = {chosen, request.number, rare, monotonicTime()};
  return request;
}

void Strategy::expect(const CaseReply &made) {
  if (!pending)
    return;
  pending->made = made;
  if (made.text.empty())
    record("", /*changed=*/false, /*edges=*/{});
}

void Strategy::record(StringRef text, bool changed, ArrayRef<uint32_t> edges) {
  // A changed case goes through the JIT.
  CaseResult result{text, edges, 1e-3 + 1e-6 * text.size() * (changed ? 4 : 1),
                    changed};
  std::optional<Pending> request = std::exchange(pending, {});
  if (!request || request->made.text != text) {
    rareCases.count(result);
    return;
  }
  result.cost += 2e-4 * request->made.drafts;
  if (costing == ByClock)
    result.cost = absl::ToDoubleSeconds(monotonicTime() - request->since);
  RareCase *novel = rareCases.count(result);

  constexpr double memory = 200;
  Record &record = records[request->method];
  record.yield += ((novel != nullptr) - record.yield) / memory;
  record.cost += (result.cost - record.cost) / memory;
  if (request->rare)
    request->rare->charge(result);

  CaseRequest::Kind kind = methods[request->method].kind;
  if (kind == CaseRequest::Fresh)
    scheduler.record(request->target, changed, novel);
  if (kind == CaseRequest::Sibling)
    scheduler.recordSibling(request->parentTarget, request->target, changed);
  if (novel && (kind == CaseRequest::Fresh || kind == CaseRequest::Kin))
    novel->kin = {.kind = CaseRequest::Kin,
                  .number = request->target,
                  .setup = std::move(request->made.setup),
                  .features = std::move(request->made.features)};
}

} // namespace passfuzz
