//===- SmallMutants.cpp - A batch of edits of one small program -----------===//

#include "fuzz/cases/SmallMutants.h"

#include "generators/Editing.h"
#include "generators/learned/Generic.h"
#include "generators/small/Adaptation.h"
#include "mutators/Mutator.h"
#include "mutators/Shrink.h"
#include "mutators/Site.h"
#include "passfuzz/semantics/IllFormed.h"
#include "passfuzz/support/Context.h"
#include "passfuzz/support/Verify.h"

#include "mlir/Interfaces/DestinationStyleOpInterface.h"

namespace passfuzz {
using namespace small;

constexpr int mostOps = 24;

static ArrayRef<Example> examplesNear(Operation *op, Enumerator &enumerator,
                                      Random &random) {
  return enumerator.examplesOf(
      enumerator.drawNeighbour(op->getName().getStringRef(), random), random);
}

/// Whether `op` reads or writes any buffer that it may take.
static bool isAccess(Operation *op) {
  return edit::has(op, OpModel::Subscripted) ||
         isa<DestinationStyleOpInterface>(op);
}

static OwningModule addOp(ModuleOp program, Enumerator &enumerator,
                          Random &random) {
  constexpr int mostTries = 64;
  OwningModule copy = program.clone();
  Gap gap = Gap::draw(*copy, random);
  // Most ops that take a buffer neither read it nor write it.
  bool wantsAccess = gap.taken && isa<BaseMemRefType>(gap.taken.getType()) &&
                     random.chance(0.6);
  for (int tries = 0; tries < mostTries; ++tries) {
    ArrayRef<Example> examples = examplesNear(gap.place, enumerator, random);
    if (!gap.suits(examples) || (wantsAccess && !isAccess(examples.front().op)))
      continue;
    copy = insert(std::move(copy), gap, examples, random);
    if (!copy || !isValidDraft(*copy))
      return nullptr;
    markWithContents(gap.place->getPrevNode());
    // Few passes overlook an access that names its buffer as the others do.
    OwningModule hidden =
        wantsAccess && random.chance(0.5)
            ? draftMutant(mutatorNamed("hide-access"), *copy, random)
            : nullptr;
    return std::move(hidden ? hidden : copy);
  }
  return nullptr;
}

static bool isPlain(Operation *op) {
  return op->getNumOperands() > 0 && op->getNumResults() > 0 &&
         op->getNumRegions() == 0;
}

/// Whether an op like `model` may have the types of `old`. Some verifiers
/// accept types that mean nothing.
static bool mayHaveTypesOf(Operation *model, Operation *old) {
  if (!isPlain(model))
    return false;
  Adaptation adaptation{model->getOperand(0).getType(),
                        old->getOperand(0).getType()};
  auto become = [&](TypeRange from, TypeRange to) {
    return llvm::equal(llvm::map_range(from, adaptation), to);
  };
  return Leeway(model).promiseOf(adaptation) > 0 &&
         (isElementwise(model) || !adaptation.changesShape()) &&
         become(model->getOperandTypes(), old->getOperandTypes()) &&
         become(model->getResultTypes(), old->getResultTypes());
}

/// Puts any op with such types in the place of one, be it a sibling or not.
static OwningModule substituteOp(ModuleOp program, Enumerator &enumerator,
                                 Random &random) {
  constexpr int mostTries = 16;
  OwningModule copy = program.clone();
  auto ops = llvm::filter_to_vector(learned::statementsIn(*copy), isPlain);
  if (ops.empty())
    return nullptr;
  Operation *old = random.pick(ops);
  for (int tries = 0; tries < mostTries; ++tries) {
    ArrayRef<Example> examples = examplesNear(old, enumerator, random);
    const Example *model =
        examples.empty() ? nullptr : &examples[random.below(examples.size())];
    // An operand that must be a constant is not among the inputs.
    if (!model || !mayHaveTypesOf(model->op, old) ||
        model->inputs.size() < inputsOf(model->op).size())
      continue;
    Operation *fresh = OpBuilder(old).clone(*model->op);
    fresh->setOperands(old->getOperands());
    for (auto [result, type] :
         llvm::zip(fresh->getResults(), old->getResultTypes()))
      result.setType(type);
    old->replaceAllUsesWith(fresh);
    old->erase();
    return isValidDraft(*copy) ? std::move(copy) : nullptr;
  }
  return nullptr;
}

static OwningModule applyMutator(ModuleOp program, Random &random) {
  // Most mutators find nothing to edit in a small program.
  constexpr int mostTries = 4;
  OwningModule mutant;
  for (int tries = 0; tries < mostTries && !mutant; ++tries)
    mutant = draftMutant(drawMutator(random), program, random);
  return mutant;
}

static OwningModule editOnce(ModuleOp program, Enumerator &enumerator,
                             Random &random) {
  if (random.chance(0.45))
    return applyMutator(program, random);
  return (random.chance(0.7) ? addOp : substituteOp)(program, enumerator,
                                                     random);
}

static bool hasOneEntry(ModuleOp program) {
  return program.lookupSymbol<func::FuncOp>(entryName) &&
         llvm::all_of(program.getOps(), [](Operation &op) {
           auto symbol = dyn_cast<SymbolOpInterface>(op);
           return symbol &&
                  (symbol.isPrivate() || symbol.getName() == entryName);
         });
}

/// In a batch, programs share the symbols that have one name. A declaration's
/// name says what it is.
static LogicalResult renameSymbols(ModuleOp program, size_t number) {
  SymbolTable symbols(program);
  int count = 0;
  for (auto symbol : program.getOps<SymbolOpInterface>()) {
    std::string name = formatv("part{0}_{1}", count++, number);
    if (symbol.getName() != entryName && symbol.getName() != name &&
        !symbol.isDeclaration() &&
        (symbols.lookup(name) || failed(symbols.rename(symbol, name))))
      return failure();
  }
  return success();
}

/// Readies `mutant`, which may be null, for the place `number` of a batch.
static LogicalResult admit(ModuleOp mutant, size_t number) {
  return success(mutant && hasOneEntry(mutant) && countOps(mutant) <= mostOps &&
                 !findIllFormed(mutant) &&
                 succeeded(renameSymbols(mutant, number)));
}

std::vector<OwningModule> draftMutants(ModuleOp parent, Enumerator &enumerator,
                                       Random &random) {
  constexpr size_t mostMutants = 32, mostTries = 4 * mostMutants, mostCuts = 6;
  std::vector<OwningModule> mutants;
  if (!hasOneEntry(parent) || enumerator.ops().empty())
    return mutants;
  auto add = [&](OwningModule mutant) {
    if (succeeded(admit(mutant.get(), mutants.size())))
      mutants.push_back(std::move(mutant));
  };
  SmallVector<ModuleOp> starts = {parent};
  if (countOps(parent) > mostOps) {
    for (size_t cuts = 0; cuts < mostCuts; ++cuts)
      add(cutDown(parent, random.between(mostOps / 2, mostOps - 4), random));
    starts = llvm::map_to_vector(mutants, std::mem_fn(&OwningModule::get));
  }
  for (size_t tries = 0;
       tries < mostTries && mutants.size() < mostMutants && !starts.empty();
       ++tries)
    add(editOnce(!mutants.empty() && random.chance(0.5) ? *mutants.back()
                                                        : random.pick(starts),
                 enumerator, random));
  // The whole parent shows which of its ops the passes work on.
  if (OwningModule whole = parent.clone();
      countOps(parent) > mostOps &&
      succeeded(renameSymbols(*whole, mutants.size())))
    mutants.push_back(std::move(whole));
  return mutants;
}

void mutateSome(MutableArrayRef<OwningModule> programs, Random &random) {
  constexpr double share = 0.4;
  for (auto [number, program] : llvm::enumerate(programs))
    if (random.chance(share))
      if (OwningModule mutant = applyMutator(*program, random);
          succeeded(admit(mutant.get(), number)))
        program = std::move(mutant);
}

} // namespace passfuzz
