//===- Register.cpp - The learned generator, as the registry has it -------===//

#include "generators/learned/Writer.h"

#include "generators/learned/Fragments.h"

namespace passfuzz::learned {

static const Model &modelOf(const Registry &registry) {
  return registry.all<Model>().front();
}

bool keepsToHabits(ModuleOp module) {
  return llvm::all_of(
      Registry::of(module.getContext()).all<Model>(),
      [&](const Model &model) { return model.habits.allow(module); });
}

void registerGenerator(Registry &registry, Model model) {
  registry.add(std::move(model));
  registry.add(Generator{
      generatorName,
      [](MLIRContext &context, Policy &, Random &random) {
        return writeProgram(modelOf(Registry::of(&context)), context, random);
      },
      // Its programs have mutators of their own.
      [](func::FuncOp, Policy &, Random &) { return failure(); },
      [](const Registry &registry) {
        auto names = llvm::make_first_range(modelOf(registry).examples);
        return std::vector<StringRef>(names.begin(), names.end());
      },
      [](ModuleOp module) {
        return llvm::any_of(statementsIn(module), isUserOp) ? 100 : 0;
      },
      /*mayLackMeaning=*/true});
}

} // namespace passfuzz::learned
