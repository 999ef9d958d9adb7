//===- Generator.cpp - Writing well-typed, defined programs ---------------===//

#include "passfuzz/generators/Generator.h"

#include "generators/Repair.h"

#include "llvm/ADT/StringExtras.h"

namespace passfuzz {

absl::StatusOr<const Generator *> findGenerator(const Registry &registry,
                                                StringRef name) {
  SmallVector<StringRef> names;
  for (const Generator &generator : registry.all<Generator>()) {
    if (generator.name == name)
      return &generator;
    names.push_back(generator.name);
  }
  return badInput("unknown generator '" + name + "': use one of " +
                  llvm::join(names, ", "));
}

const Generator &generatorFor(ModuleOp module) {
  ArrayRef<Generator> all = Registry::of(module.getContext()).all<Generator>();
  const Generator *likest = &all.front();
  int best = 0;
  for (const Generator &generator : all) {
    if (int score = generator.likeness ? generator.likeness(module) : 0;
        score > best) {
      best = score;
      likest = &generator;
    }
  }
  return *likest;
}

OwningModule generate(const Generator &generator, MLIRContext &context,
                      Random &random, uint64_t inputSeed, Aim aim,
                      Provenance *provenance, DraftFilter filter) {
  while (true) {
    Policy policy(random, aim);
    Provenance found;
    OwningModule module = generator.write(context, policy, random);
    if (filter && module && !filter(*module))
      continue;
    module = repair(std::move(module), inputSeed, random, &found);
    if (!module || (found.trials.empty() && !generator.mayLackMeaning))
      continue;
    found.features = policy.used();
    if (provenance)
      *provenance = std::move(found);
    return module;
  }
}

} // namespace passfuzz
