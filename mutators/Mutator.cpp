//===- Mutator.cpp - Typed mutation and crossover of programs -------------===//

#include "mutators/Mutator.h"

#include "generators/Editing.h"
#include "generators/Repair.h"
#include "mutators/Shrink.h"
#include "mutators/mutate/Mutations.h"
#include "passfuzz/support/Context.h"
#include "passfuzz/support/Verify.h"
#include "semantics/Entries.h"

namespace passfuzz {
using namespace mutating;

constexpr Mutator mutators[] = {
    {"rewire-operand", 3, rewireOperand},
    {"split-value", 1, splitValue},
    {"swap-operands", 1, swapOperands},
    {"repeat-operand", 0.5, repeatOperand},
    {"mirror-operand", 1.5, mirrorOperand},
    {"replace-op", 2, replaceOp},
    {"operand-to-constant", 1.5, operandToConstant},
    {"constant-to-argument", 1, constantToArgument},
    {"return-value", 0.5, returnValue},
    {"grow", 4, growProgram},
    {"duplicate-op", 2.5, duplicateOp},
    {"nest-op", 1, nestOp},
    {"mirror-region", 1, mirrorRegion},
    {"duplicate-symbol", 1, duplicateSymbol},
    {"wrap-in-loop", 0.7, wrapInLoop},
    {"wrap-in-branch", 0.7, wrapInBranch},
    {"wrap-in-call", 0.4, wrapInCall},
    {"branch-operand", 0.4, branchOperand},
    {"change-storage", 1, changeStorage},
    {"hide-access", 4, hideAccess},
    {"delete-op", 2, deleteOp},
    {"move-statement", 2, moveStatement},
    {"swap-regions", 0.5, swapRegions},
    {"interchange-loops", 0.5, interchangeLoops},
    {"redirect-branch", 1, redirectBranch},
    {"change-flag", 1, changeFlag},
    {"change-attribute", 2, changeAttribute},
    {"change-constant", 3, changeConstant},
    {"change-shape", 1.5, changeShape},
    {"hide-sizes", 1, hideSizes},
    {"change-type", 0.7, changeType},
    {"change-bounds", 2, changeBounds},
    {"change-formula", 2, changeFormula},
};

ArrayRef<Mutator> allMutators() { return mutators; }

const Mutator &mutatorNamed(StringRef name) {
  return *std::ranges::find(mutators, name, &Mutator::name);
}

const Mutator &drawMutator(Random &random) {
  SmallVector<double, std::size(mutators)> weights;
  for (const Mutator &mutator : mutators)
    weights.push_back(mutator.weight);
  return mutators[random.weighted(weights)];
}

static LogicalResult applySeveral(Mutation &mutation) {
  Random &random = mutation.random;
  // Most edits add ops, and the mutants of mutants would only grow.
  int deletions = random.chance(0.4) ? random.between(1, 4) : 0;
  int wanted = deletions + random.pick({2, 3, 4, 6}), made = 0;
  for (int attempt = 0; made < wanted && attempt < 2 * wanted; ++attempt) {
    // An edit that fails may leave its program in pieces.
    OwningModule copy = mutation.module.clone();
    Mutation edit{*copy,
                  mutation.entry ? copy->lookupSymbol<func::FuncOp>(
                                       mutation.entry.getSymNameAttr())
                                 : nullptr,
                  mutation.policy, random};
    if (failed(made < deletions ? deleteOp(edit)
                                : drawMutator(random).apply(edit)) ||
        !isValidDraft(*copy))
      continue;
    mutation.module.getBodyRegion().takeBody(copy->getBodyRegion());
    mutation.entry = edit.entry;
    ++made;
  }
  return success(made > 0);
}

const Mutator &severalEdits() {
  static constexpr Mutator mutator = {"several", 0, applySeveral};
  return mutator;
}

void keepAllLive(func::FuncOp entry) {
  for (Operation &op : entry.getOps())
    if (op.use_empty() && !edit::isConstant(&op) &&
        op.getNumOperands() + op.getNumRegions() > 0)
      for (Value result : op.getResults())
        (void)addResult(entry, result);
  edit::removeDeadCode(entry);
  entry.front().eraseArguments(
      [](BlockArgument argument) { return argument.use_empty(); });
  edit::updateFunctionType(entry);
}

static EntryPoint firstEntry(ModuleOp module) {
  SmallVector<EntryPoint> entries = findEntries(module);
  return entries.empty() ? nullptr : entries.front();
}

static bool canInterpret(ModuleOp module, uint64_t inputSeed) {
  const RunOptions options{Limits::forFuzzing()};
  EntryPoint entry = firstEntry(module);
  if (!entry || whyNoInputs(entry, options.limits))
    return false;
  return llvm::none_of(edit::opsIn(module), edit::isUnknown) &&
         llvm::none_of(
             drawTrials(entry, inputSeed, options), [](const Trial &trial) {
               return trial.reference.fault &&
                      trial.reference.fault->kind == Fault::Unsupported;
             });
}

static OwningModule editCopy(ModuleOp parent,
                             function_ref<LogicalResult(Mutation &)> apply,
                             Policy &policy, Random &random) {
  OwningModule module = parent.clone();
  Mutation mutation{*module, firstEntry(*module).asFunc(), policy, random};
  if (failed(apply(mutation)) || !isValidDraft(*module))
    return nullptr;
  if (mutation.entry)
    keepAllLive(mutation.entry);
  return module;
}

OwningModule draftMutant(const Mutator &mutator, ModuleOp parent,
                         Random &random) {
  Policy policy(random, {});
  return editCopy(parent, mutator.apply, policy, random);
}

OwningModule cutDown(ModuleOp parent, int mostOps, Random &random) {
  auto deleteMany = [&](Mutation &mutation) {
    while (countOps(mutation.module) > mostOps) {
      if (failed(deleteOp(mutation)))
        return failure();
      edit::removeDeadCode(mutation.module, mutation.entry);
    }
    return success();
  };
  Policy policy(random, {});
  return editCopy(parent, deleteMany, policy, random);
}

static OwningModule derive(ModuleOp parent,
                           function_ref<LogicalResult(Mutation &)> apply,
                           uint64_t inputSeed, Aim aim, Random &random,
                           Provenance *provenance, DraftFilter filter) {
  // Larger programs cost more to judge and to reduce, and find no more.
  constexpr int mostOps = 60;
  // An edit that misses costs far less than the repair of one that lands.
  constexpr int attempts = 4;
  int sizeLimit = std::max(mostOps, countOps(parent));
  Policy policy(random, aim);
  for (int attempt = 0; attempt < attempts; ++attempt) {
    OwningModule module = editCopy(parent, apply, policy, random);
    if (!module || countOps(*module) > sizeLimit ||
        (filter && !filter(*module)))
      continue;
    Provenance found;
    module = repair(std::move(module), inputSeed, random, &found);
    if (!module || countOps(*module) == 0 || countOps(*module) > sizeLimit ||
        OperationEquivalence::isEquivalentTo(
            *module, parent, OperationEquivalence::IgnoreLocations))
      break;
    // A printer may drop an operand that a map does not use.
    if (llvm::any_of(edit::opsIn(*module), edit::isDead))
      break;
    // No edit may take a program out of the interpreter's reach.
    if (found.trials.empty() && canInterpret(parent, inputSeed))
      break;
    if (provenance)
      *provenance = std::move(found);
    return module;
  }
  return nullptr;
}

OwningModule mutate(const Mutator &mutator, ModuleOp parent, uint64_t inputSeed,
                    Aim aim, Random &random, Provenance *provenance,
                    DraftFilter filter) {
  return derive(parent, mutator.apply, inputSeed, aim, random, provenance,
                filter);
}

OwningModule splice(ModuleOp parent, ModuleOp donor, uint64_t inputSeed,
                    Random &random, Provenance *provenance,
                    DraftFilter filter) {
  func::FuncOp source = firstEntry(donor).asFunc();
  if (!source || !firstEntry(parent).asFunc())
    return nullptr;
  return derive(
      parent, [&](Mutation &mutation) { return splicePiece(mutation, source); },
      inputSeed, {}, random, provenance, filter);
}

} // namespace passfuzz
