//===- PairLog.cpp - Which ops have fed which -----------------------------===//

#include "generators/small/PairLog.h"

#include "generators/small/Enumerator.h"
#include "passfuzz/support/Context.h"

#include "llvm/Support/xxhash.h"

namespace passfuzz::small {

OpPairs findFittingPairs(const Registry &registry,
                         const std::set<StringRef> &dialects) {
  std::unique_ptr<MLIRContext> context = makeContext(registry);
  Random random(0);
  OpPairs pairs;
  for (StringRef op : registry.definedOps())
    if (dialects.contains(dialectOf(op)))
      pairs.try_emplace(op.str());
  for (const Generator &generator : registry.all<Generator>()) {
    Enumerator enumerator(generator, *context);
    std::vector<StringRef> ops;
    for (StringRef op : enumerator.ops())
      if (dialects.contains(dialectOf(op)) &&
          !enumerator.searchExamples(op, random).empty())
        ops.push_back(op);
    for (StringRef producer : ops) {
      std::set<std::string> &consumers = pairs[producer.str()];
      for (StringRef consumer : ops)
        if (dialectOf(producer) == dialectOf(consumer) &&
            enumerator.fits(producer, consumer))
          consumers.insert(consumer.str());
    }
  }
  return pairs;
}

size_t PairLog::placeOf(StringRef producer, StringRef consumer) {
  return (3 * llvm::xxh3_64bits(producer) + llvm::xxh3_64bits(consumer)) % size;
}

void PairLog::note(ModuleOp program, std::vector<OpPair> &news) {
  auto add = [&](StringRef producer, StringRef consumer) {
    if (auto bit = seen[placeOf(producer, consumer)]; !bit) {
      bit = true;
      news.push_back({producer.str(), consumer.str()});
    }
  };
  program.walk([&](Operation *op) {
    StringRef name = op->getName().getStringRef();
    add(name, "");
    for (Value input : inputsOf(op))
      if (Operation *origin = input.getDefiningOp();
          origin &&
          dialectOf(origin->getName().getStringRef()) == dialectOf(name))
        add(origin->getName().getStringRef(), name);
  });
}

} // namespace passfuzz::small
