//===- PairLog.cpp - Which ops have fed which -----------------------------===//

#include "generators/small/PairLog.h"

#include "generators/small/Enumerator.h"
#include "passfuzz/support/Context.h"

namespace passfuzz::small {

OpPairs findFittingPairs(const Registry &registry,
                         const std::set<StringRef> &dialects) {
  std::unique_ptr<MLIRContext> context = makeContext(registry);
  Random random(0);
  OpPairs pairs;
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

void PairLog::note(ModuleOp program, std::vector<OpPair> &news) {
  program.walk([&](Operation *op) {
    OperationName name = op->getName();
    if (seen.insert({name.getAsOpaquePointer(), nullptr}).second)
      news.push_back({name.getStringRef().str()});
    for (Value input : inputsOf(op)) {
      Operation *origin = input.getDefiningOp();
      if (!origin)
        continue;
      OperationName producer = origin->getName();
      if (producer.getDialectNamespace() == name.getDialectNamespace() &&
          seen.insert(
                  {producer.getAsOpaquePointer(), name.getAsOpaquePointer()})
              .second)
        news.push_back(
            {producer.getStringRef().str(), name.getStringRef().str()});
    }
  });
}

} // namespace passfuzz::small
