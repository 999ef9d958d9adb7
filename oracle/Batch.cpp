//===- Batch.cpp - A quick look at many programs at once ------------------===//

#include "oracle/Batch.h"

#include "generators/learned/Generic.h"
#include "oracle/Lowering.h"
#include "oracle/UserLowering.h"
#include "oracle/verdict/Compare.h"
#include "passfuzz/generators/Generator.h"
#include "passfuzz/support/Context.h"
#include "support/AnalysisCall.h"

#include "llvm/Support/SaveAndRestore.h"

namespace passfuzz {

//===----------------------------------------------------------------------===//
// Merging and splitting
//===----------------------------------------------------------------------===//

/// A user's function op may be unregistered, and have its name as a property.
static StringRef symbolOf(Operation *op) {
  StringRef key = SymbolTable::getSymbolAttrName();
  auto name = dyn_cast_if_present<StringAttr>(
      op->isRegistered() ? op->getAttr(key) : learned::settingsOf(op).get(key));
  return name ? name.getValue() : "";
}

static void rename(Operation *op, const Twine &name) {
  StringAttr symbol = StringAttr::get(op->getContext(), name);
  if (op->isRegistered())
    SymbolTable::setSymbolName(op, symbol);
  else
    learned::withSetting(op, SymbolTable::getSymbolAttrName(), symbol);
}

static std::string nameInBatch(size_t place) {
  return (entryName + "_" + Twine(place)).str();
}

OwningModule mergePrograms(ArrayRef<ModuleOp> programs) {
  OwningModule merged = ModuleOp(programs.front()).cloneWithoutRegions();
  Block &body = merged->getBodyRegion().emplaceBlock();
  DenseSet<StringRef> others;
  for (size_t place : llvm::seq(programs.size())) {
    for (Operation &op : ModuleOp(programs[place]).getOps()) {
      StringRef symbol = symbolOf(&op);
      if (symbol == entryName || others.insert(symbol).second)
        body.push_back(op.clone());
      if (symbol == entryName)
        rename(&body.back(), nameInBatch(place));
    }
  }
  return merged;
}

size_t countPrograms(ModuleOp merged) {
  // They stand in order.
  size_t count = 0;
  for (Operation &op : merged.getOps())
    count += symbolOf(&op) == nameInBatch(count);
  return count;
}

/// Copies into `program` those of `symbols` that `user` needs.
static void copySymbols(Operation *user, llvm::StringMap<Operation *> &symbols,
                        ModuleOp program) {
  user->walk([&](Operation *op) {
    op->getAttrDictionary().walk([&](SymbolRefAttr reference) {
      StringAttr name = reference.getRootReference();
      if (Operation *symbol = symbols.lookup(name);
          symbol && !program.lookupSymbol(name)) {
        program.push_back(symbol->clone());
        copySymbols(symbol, symbols, program);
      }
    });
  });
}

std::vector<OwningModule> splitPrograms(ModuleOp merged, size_t count) {
  llvm::StringMap<Operation *> symbols;
  for (Operation &op : merged.getOps())
    symbols[symbolOf(&op)] = &op;
  bool hasOthers = symbols.size() > countPrograms(merged);
  std::vector<OwningModule> programs(count);
  for (auto [place, program] : llvm::enumerate(programs)) {
    Operation *function = std::exchange(symbols[nameInBatch(place)], nullptr);
    if (!function)
      continue;
    program = merged.cloneWithoutRegions();
    Block &body = program->getBodyRegion().emplaceBlock();
    function->moveBefore(&body, body.end());
    if (hasOthers)
      copySymbols(function, symbols, *program);
    rename(function, entryName);
  }
  return programs;
}

//===----------------------------------------------------------------------===//
// Running passes
//===----------------------------------------------------------------------===//

LogicalResult lowerToStage(Oracle &oracle, OwningModule &module,
                           ArrayRef<PassCall> passes) {
  for (const PassCall &call : passes) {
    if (oracle.passes().lower(call, *module, &call == &passes.back())) {
      abandon(module);
      return failure();
    }
  }
  return success();
}

bool changes(Oracle &oracle, const Setup &setup, ModuleOp draft) {
  // Whether its claims can be checked shows only in a run.
  if (!analysisOf(setup.pipeline).empty())
    return true;
  OwningModule module = draft.clone();
  if (failed(lowerToStage(oracle, module, passesToStage(draft, setup.stage))))
    return false;
  // IR that a pass has broken has changed, or its hash kills the process.
  llvm::hash_code before = structuralHash(*module);
  if (oracle.passes().test(setup.pipeline, module, /*verify=*/false) ||
      structuralHash(*module) == before)
    return false;
  if (!verifyModule(*module).ok())
    abandon(module);
  return true;
}

/// Calls `attempt` on all of `count` places, and on the halves of each range on
/// which it fails.
static void bisect(size_t first, size_t count,
                   function_ref<LogicalResult(size_t, size_t)> attempt) {
  if (count == 0 || succeeded(attempt(first, count)) || count == 1)
    return;
  bisect(first, count / 2, attempt);
  bisect(first + count / 2, count - count / 2, attempt);
}

std::vector<Effect> runTogether(Oracle &oracle, ArrayRef<ModuleOp> programs,
                                const Setup &setup) {
  std::vector<Effect> effects(programs.size());
  if (!analysisOf(setup.pipeline).empty())
    return effects;
  bool hasHung = false;
  bisect(0, programs.size(), [&](size_t first, size_t count) {
    // Each halving would wait for the hang again.
    if (hasHung && count > 1)
      return failure();
    OwningModule merged = mergePrograms(programs.slice(first, count));
    Pipeline toStage = passesToStage(*merged, setup.stage);
    if (failed(lowerToStage(oracle, merged, toStage)))
      return failure();
    std::vector<OwningModule> staged(count);
    if (!toStage.empty())
      staged = splitPrograms(*OwningModule(merged->clone()), count);
    if (auto refusal = oracle.passes().test(setup.pipeline, merged)) {
      hasHung |= refusal->kind == PassFailure::TimedOut;
      effects[first].isBroken = count == 1 &&
                                refusal->kind != PassFailure::Declined &&
                                refusal->kind != PassFailure::Foreign;
      return failure();
    }
    for (auto [place, after] : llvm::enumerate(splitPrograms(*merged, count))) {
      ModuleOp before =
          staged[place] ? *staged[place] : programs[first + place];
      // A pass may merge functions that are alike.
      if (!after)
        effects[first + place].isBroken = count == 1;
      else if (structuralHash(before) != structuralHash(*after))
        effects[first + place] = {false, before.clone(), std::move(after)};
    }
    return success();
  });
  return effects;
}

//===----------------------------------------------------------------------===//
// Interpreting
//===----------------------------------------------------------------------===//

static bool isSuspect(Oracle &oracle, ModuleOp before, ModuleOp after,
                      const Setup &setup, bool searches) {
  OracleOptions options = OracleOptions::forFuzzing();
  options.onlyInterprets = options.requireDefined = true;
  // A loop that is joined from parts often has no end.
  options.limits.steps /= 8;
  options.searchSteps = searches ? options.searchSteps / 16 : 0;
  auto transform = [&](OwningModule &module) {
    module = after.clone();
    return std::optional<PassFailure>();
  };
  llvm::SaveAndRestore unobserved(oracle.onChange, {});
  return isFinding(oracle
                       .judge({before.clone(),
                               entryName.str(),
                               {setup.pipeline, Stage::Source, setup.seed}},
                              options, {.transform = transform})
                       .verdict);
}

SmallVector<bool> findSuspects(Oracle &oracle, ArrayRef<ModuleOp> programs,
                               ArrayRef<Effect> effects, const Setup &setup) {
  if (!analysisOf(setup.pipeline).empty())
    return llvm::map_to_vector(programs, [&](ModuleOp program) {
      return isFinding(oracle
                           .judge({program.clone(), entryName.str(), setup},
                                  OracleOptions::forFuzzing())
                           .verdict);
    });
  // Each changed program, and then what it has become.
  SmallVector<ModuleOp> sides;
  SmallVector<size_t> places;
  for (auto [place, effect] : llvm::enumerate(effects)) {
    if (effect.transformed) {
      sides.append({programs[place], effect.transformed.get()});
      places.push_back(place);
    }
  }
  std::vector<OwningModule> lowered(sides.size());
  if (!setup.lowerings.empty()) {
    bisect(0, sides.size(), [&](size_t first, size_t count) {
      OwningModule merged = mergePrograms(ArrayRef(sides).slice(first, count));
      if (lowerToUpstream(oracle, setup.lowerings.front(), merged))
        return failure();
      llvm::move(splitPrograms(*merged, count), lowered.begin() + first);
      return success();
    });
    llvm::transform(lowered, sides.begin(), std::mem_fn(&OwningModule::get));
  }

  SmallVector<bool> suspects(programs.size());
  for (auto [pair, place] : llvm::enumerate(places))
    if (ModuleOp before = sides[2 * pair], after = sides[2 * pair + 1];
        before && after)
      suspects[place] =
          isSuspect(oracle, before, after, setup, /*searches=*/place % 4 == 0);
  return suspects;
}

} // namespace passfuzz
