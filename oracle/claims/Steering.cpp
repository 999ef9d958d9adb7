//===- Steering.cpp - Inputs near the edges of claims ---------------------===//

#include "oracle/claims/Steering.h"

#include "passfuzz/semantics/Exchange.h"
#include "passfuzz/semantics/Inputs.h"

namespace passfuzz {

Steering::Steering(EntryPoint entry, uint64_t seed) : random(seed) {
  for (auto [position, type] : llvm::enumerate(entry.getArgumentTypes()))
    if (!narrowedRangeOf(type))
      freeArguments.push_back(position);
  std::set<int64_t> found = {0, -1};
  entry->getParentOp()->walk([&](Operation *op) {
    for (NamedAttribute attribute : op->getAttrDictionary())
      if (auto number = dyn_cast<IntegerAttr>(attribute.getValue()))
        found.insert(number.getValue().trySExtValue().value_or(0));
  });
  numbers.assign(found.begin(), found.end());
}

void Steering::note(const Input &input, const WatchedRun &watched) {
  if (!first || (watched.counts && !firstCounts)) {
    first = input;
    firstCounts = watched.counts;
  }
  if (!watched.counts)
    return;
  std::shared_ptr<const Input> kept;
  for (auto [edge, slack] : watched.slack) {
    Nearest &best = nearest[edge];
    // Taking an input that is only as near lets the search cross a plateau.
    if (best.input && slack > best.slack)
      continue;
    if (!kept)
      kept = std::make_shared<Input>(input);
    best = {slack, kept};
  }
}

Scalar Steering::change(const Scalar &value, ScalarType type, uint64_t slack) {
  if (type.isFloat() || random.chance(0.25))
    return drawScalar(
        type, random.pick({Flavor::Boundary, Flavor::Boundary, Flavor::Small}),
        random);
  uint64_t number = value.asInt(), sign = random.pick({1, -1});
  switch (random.below(6)) {
  case 0:
    number = random.pick<int64_t>({0, 0, -1, type.least(), type.greatest()});
    break;
  case 1:
    number = sign * random.pick(numbers) + random.pick({0, 0, 1, -1});
    break;
  case 2:
    number ^= uint64_t(1) << random.below(type.width);
    break;
  case 3:
    // The value may follow the argument with a slope of more than one.
    number += sign * std::max<uint64_t>(slack >> random.between(1, 6), 1);
    break;
  default:
    number += sign * (slack + random.below(2));
  }
  return Scalar::integer(type.wrap(number));
}

std::optional<Input> Steering::next() {
  if (!first || llvm::all_of(freeArguments, [&](size_t position) {
        return (*first)[position].elements.empty();
      }))
    return std::nullopt;
  Nearest start =
      nearest.empty() || random.chance(0.1)
          ? Nearest{1, nullptr}
          : (nearest.begin() + random.below(nearest.size()))->second;
  Input input = start.input ? *start.input : *first;
  do {
    Tensor &argument = input[random.pick(freeArguments)];
    if (argument.elements.empty())
      continue;
    Scalar &element = argument.elements[random.below(argument.size())];
    element = change(element, argument.type, start.slack);
    if (random.chance(0.2))
      llvm::fill(argument.elements, Scalar(element));
  } while (random.chance(0.35));
  return input;
}

} // namespace passfuzz
