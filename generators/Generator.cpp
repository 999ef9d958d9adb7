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
  StringRef likest = "affine";
  module.walk([&](Operation *op) {
    StringRef dialect = op->getName().getDialectNamespace();
    if (dialect == "tosa") {
      likest = "tosa";
      return WalkResult::interrupt();
    }
    if (llvm::any_of(op->getOperandTypes(), llvm::IsaPred<TensorType>))
      likest = "linalg";
    return WalkResult::advance();
  });
  return **findGenerator(Registry::of(module.getContext()), likest);
}

OwningModule generate(const Generator &generator, MLIRContext &context,
                      Random &random, uint64_t inputSeed, Aim aim,
                      Provenance *provenance) {
  while (true) {
    Policy policy(random, aim);
    OwningModule module = repair(generator.draft(context, policy, random),
                                 inputSeed, random, provenance);
    if (!module)
      continue;
    if (provenance)
      provenance->features = policy.used();
    return module;
  }
}

} // namespace passfuzz
