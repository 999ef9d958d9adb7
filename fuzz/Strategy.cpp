//===- Strategy.cpp - Choosing how the next case is made ------------------===//

#include "fuzz/Strategy.h"

#include "support/Process.h"

namespace passfuzz {
namespace {

/// One way to make a case.
struct Way {
  Order::Kind kind;
  /// Whether it starts from a lead, and not from libFuzzer's pick.
  bool followsLead;
  /// Its part of the time once no way finds new edges. New programs are then
  /// the likeliest to find bugs, and single edits try other values.
  double share;
};

constexpr Way ways[] = {
    {Order::Fresh, false, 4},
    {Order::Similar, true, 3},
    {Order::Mutate, false, 1},
    {Order::Mutate, true, 1},
    {Order::Scramble, false, 1},
    {Order::Scramble, true, 2.5},
    // libFuzzer offers a donor only every other time.
    {Order::Splice, false, 0.6},
};

} // namespace

Strategy::Strategy(const Plan &plan, Costing costing)
    : costing(costing), scheduler(plan), records(std::size(ways)) {}

Order Strategy::next(StringRef parent, StringRef donor, uint64_t seed) {
  Random random(seed);
  RareCase *generated = leads.draw(random, /*mustHaveKin=*/true),
           *any = leads.draw(random, /*mustHaveKin=*/false);
  auto leadFor = [&](const Way &way) {
    return !way.followsLead             ? nullptr
           : way.kind == Order::Similar ? generated
                                        : any;
  };
  auto isOpen = [&](const Way &way) {
    if (way.followsLead)
      return leadFor(way) != nullptr;
    return way.kind == Order::Fresh ||
           (looksLikeCase(parent) &&
            (way.kind != Order::Splice || !donor.empty()));
  };

  // A novel case a second doubles a way's share. That is a share of time: of
  // cases, a costly way gets fewer.
  SmallVector<double> weights;
  for (auto [way, record] : llvm::zip_equal(ways, records))
    weights.push_back(isOpen(way) * way.share *
                      (1 + record.yield / record.cost) / record.cost);
  size_t chosen = random.weighted(weights);

  Order order{ways[chosen].kind};
  RareCase *lead = leadFor(ways[chosen]);
  if (order.kind == Order::Fresh)
    order.number = scheduler.draw(random);
  else if (order.kind == Order::Similar)
    order = *lead->kin;
  else
    order.parent = lead ? lead->text : parent;
  if (order.kind == Order::Splice)
    order.donor = donor;
  order.seed = random.bits();
  pending = {chosen, order.number, lead, monotonicTime()};
  return order;
}

void Strategy::expect(const Offspring &offspring) {
  if (!pending)
    return;
  pending->offspring = offspring;
  if (offspring.text.empty())
    record("", /*changed=*/false, /*edges=*/{});
}

void Strategy::record(StringRef text, bool changed, ArrayRef<uint32_t> edges) {
  // A changed case goes through the JIT.
  Visit visit{text, edges, 1e-3 + 1e-6 * text.size() * (changed ? 4 : 1),
              changed};
  std::optional<Pending> order = std::exchange(pending, {});
  if (!order || order->offspring.text != text) {
    leads.count(visit);
    return;
  }
  if (costing == ByClock)
    visit.cost = absl::ToDoubleSeconds(monotonicTime() - order->since);
  RareCase *novel = leads.count(visit);

  constexpr double memory = 200;
  Record &record = records[order->way];
  record.yield += ((novel != nullptr) - record.yield) / memory;
  record.cost += (visit.cost - record.cost) / memory;
  if (order->lead)
    order->lead->charge(visit);

  Order::Kind kind = ways[order->way].kind;
  if (kind == Order::Fresh)
    scheduler.record(order->target, changed, novel);
  if (novel && (kind == Order::Fresh || kind == Order::Similar))
    novel->kin = {.kind = Order::Similar,
                  .number = order->target,
                  .setup = std::move(order->offspring.setup),
                  .features = std::move(order->offspring.features)};
}

} // namespace passfuzz
