//===- Screener.cpp - Trying programs before they become cases ------------===//

#include "fuzz/engine/Screener.h"

#include "fuzz/cases/SmallWriter.h"
#include "generators/Repair.h"
#include "mutators/Mutator.h"
#include "mutators/Pieces.h"
#include "mutators/Shrink.h"
#include "oracle/Lowering.h"
#include "oracle/outside/OptTool.h"
#include "oracle/verdict/Compare.h"
#include "oracle/verdict/Footprint.h"
#include "passfuzz/OracleHints.h"
#include "passfuzz/generators/Sweep.h"
#include "passfuzz/semantics/Inputs.h"
#include "passfuzz/support/Context.h"
#include "passfuzz/support/Verify.h"
#include "semantics/Entries.h"

#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace passfuzz {

bool erasesOnlyDeadOps(ModuleOp before, ModuleOp after) {
  if (!anyOp(before, isOpTriviallyDead))
    return false;
  OwningModule swept = before.clone();
  eraseDeadOps(*swept);
  return structuralHash(*swept) == structuralHash(after);
}

void addFootprint(const Toolchain &toolchain, ArrayRef<PassCall> pipeline,
                  ModuleOp before, ModuleOp after, EdgeTrace &trace) {
  if (!toolchain.optTool.empty() || !isCatalogued(toolchain.registry, pipeline))
    for (uint64_t kind : footprintOf(before, after))
      trace.addFeature(kind);
}

SmallVector<uint32_t> Screener::newEdges(const EdgeSet &seen) const {
  return llvm::filter_to_vector<12>(
      trace.edges(), [&](uint32_t edge) { return isGuided && !seen[edge]; });
}

bool Screener::accepts(ModuleOp draft, const Setup &setup,
                       const CaseRequest &request) {
  // A campaign on a pass that never acts still needs cases to say so with.
  constexpr int mostDrafts = 32;
  if (state.drafts == request.fatalDraft.value_or(mostDrafts))
    return true;
  if (request.seeksNewOp) {
    bool hasNewOp = anyOp(draft, [&](Operation *op) {
      return !pairs.has(op->getName().getStringRef());
    });
    state.drafts += !hasNewOp;
    return hasNewOp;
  }
  trace.count = 0;
  state.isOnDraft = !request.fatalDraft;
  bool hasWork = !request.fatalDraft && (changes(oracle, setup, draft) ||
                                         !newEdges(state.seen).empty());
  state.isOnDraft = false;
  oracle.progress.enter(Phase::Generation);
  for (uint32_t edge : trace.edges())
    state.seen[edge] = true;
  state.drafts += !hasWork;
  return hasWork;
}

bool Screener::reaches(uint32_t edge, ArrayRef<ModuleOp> programs,
                       const Setup &setup) {
  trace.count = 0;
  runTogether(oracle, programs, setup);
  oracle.progress.enter(Phase::Generation);
  return llvm::is_contained(trace.edges(), edge);
}

/// The first program that reaches `edge`. Null if it takes several together.
ModuleOp Screener::findReaching(uint32_t edge, ArrayRef<ModuleOp> programs,
                                const Setup &setup) {
  while (size_t half = programs.size() / 2)
    programs = reaches(edge, programs.take_front(half), setup)
                   ? programs.take_front(half)
                   : programs.drop_front(half);
  return !programs.empty() && reaches(edge, programs, setup) ? programs.front()
                                                             : nullptr;
}

/// One of `programs` that reaches `edge`, made defined and with few ops to
/// spare. May be null.
OwningModule Screener::keepEdge(uint32_t edge, ArrayRef<ModuleOp> programs,
                                const Setup &setup, Random &random) {
  ModuleOp found = findReaching(edge, programs, setup);
  EntryPoint entry = found ? EntryPoint::find(found, entryName) : nullptr;
  if (!entry || whyNoInputs(entry, Limits::forFuzzing()))
    return nullptr;
  // The spare ops let edits add up, though no new edge rewards each.
  int ops = countOps(found), enough = random.between(4, 12), tries = 64;
  // A pass may die on any of these programs, which no batch has.
  auto stillReaches = [&](ModuleOp program) {
    state.smallCase.set(printCase(program, setup));
    bool isReached = reaches(edge, program, setup);
    state.smallCase.set("");
    return isReached;
  };
  auto keeps = [&](const Case &smaller) {
    --tries;
    bool isKept = stillReaches(*smaller.module);
    if (isKept)
      ops = countOps(*smaller.module);
    return isKept;
  };
  Case least = shrinkWhile({found.clone(), entryName.str(), setup,
                            drawUncheckedInputs(entry, setup.seed).front()},
                           keeps, [&] { return ops <= enough || tries <= 0; });
  if (func::FuncOp function = least.entryPoint().asFunc())
    keepAllLive(function);
  OwningModule defined = repair(std::move(least.module), setup.seed, random);
  return defined && stillReaches(*defined) ? std::move(defined) : nullptr;
}

/// Counts the batch that has just run at each of its edges, which it gives.
SmallVector<uint32_t> Screener::noteEdges(CaseReply &made) {
  SmallVector<uint32_t> reached(trace.edges());
  llvm::sort(reached);
  reached.erase(llvm::unique(reached), reached.end());
  uint32_t rarest = UINT32_MAX;
  for (uint32_t edge : reached)
    rarest = std::min(rarest, ++state.batches[edge]);
  made.batchesAtRarestEdge = reached.empty() ? 0 : rarest;
  return reached;
}

/// Counts the forms of the ops that the passes have changed. Gives 1 if one is
/// new, and less as even the rarest grows common.
double Screener::noteForms(const Effect &effect) {
  uint32_t rarest = UINT32_MAX;
  for (Operation *op : changedOps(*effect.staged, *effect.transformed))
    if (!op->hasTrait<OpTrait::IsTerminator>() && !isa<SymbolOpInterface>(op))
      rarest =
          std::min(rarest, ++state.forms[formOf(op) % std::size(state.forms)]);
  return 1 / std::sqrt(rarest);
}

/// `program` without what lies beside the work of the passes, so that edits go
/// where they matter.
static OwningModule coreOf(ModuleOp program, ModuleOp transformed) {
  OwningModule core = program.clone();
  if (auto entry = core->lookupSymbol<func::FuncOp>(entryName))
    trimAround(entry, changedOps(*core, transformed));
  return isValidDraft(*core) ? std::move(core) : OwningModule(program.clone());
}

CaseReply
Screener::screen(const CaseRequest &request,
                 function_ref<bool(ModuleOp, const Setup &)> firesFocus) {
  // Each case takes the JIT, and a common fault must not take all the time.
  constexpr size_t mostCases = 3;
  constexpr double sampleShare = 1.0 / 256;
  Random random(request.seed);
  Setup setup = plan.drawSetup(plan.targets()[request.number], random);
  if (!request.pipeline.empty())
    setup.pipeline = request.pipeline;
  std::vector<OwningModule> owned =
      readSmallPrograms(request.donor, oracle.context());
  SmallVector<ModuleOp> programs;
  OptTool *tool = oracle.passes().outsideTool();
  for (OwningModule &program : owned)
    if (!tool || tool->canRead(*program))
      programs.push_back(*program);
  CaseReply made{.tried = {request.parent.empty() ? "small" : "small-similar"}};
  if (programs.empty())
    return made;

  auto mended = [&](ModuleOp program) {
    oracle.progress.enter(Phase::Generation);
    return repair(program.clone(), setup.seed, random);
  };
  if (request.kind == CaseRequest::OneByOne) {
    for (ModuleOp program : programs) {
      state.smallCase.set(printCase(program, setup));
      if (OwningModule defined = mended(program)) {
        state.smallCase.set(printCase(*defined, setup));
        findSuspects(oracle, *defined, runTogether(oracle, *defined, setup),
                     setup);
      }
    }
    return made;
  }

  random.shuffle(programs);
  trace.count = 0;
  std::vector<Effect> effects = runTogether(oracle, programs, setup);
  SmallVector<uint32_t> edges = newEdges(state.seenBySmall);
  SmallVector<uint32_t> reached = noteEdges(made);
  SmallVector<bool> suspects = findSuspects(oracle, programs, effects, setup);
  auto choose = [&](ModuleOp program) {
    if (program && made.others.size() < mostCases)
      made.others.push_back(printCase(program, setup));
  };
  // Repair would change the inputs on which a suspect goes wrong.
  for (auto [program, isSuspect] : llvm::zip_equal(programs, suspects))
    if (isSuspect)
      choose(program);

  bool hasNovel = false;
  std::tuple<double, ModuleOp, ModuleOp> rarest;
  for (auto [program, effect] : llvm::zip_equal(programs, effects)) {
    bool hasWork = effect.transformed &&
                   !erasesOnlyDeadOps(*effect.staged, *effect.transformed);
    trace.count = 0;
    if (hasWork && !hasNovel)
      addFootprint(oracle.toolchain, setup.pipeline, *effect.staged,
                   *effect.transformed, trace);
    SmallVector<uint32_t> kinds = newEdges(state.seenBySmall);
    for (uint32_t kind : kinds)
      state.seenBySmall[kind] = true;
    hasNovel |= !kinds.empty();
    bool isWanted =
        hasWork && made.others.size() < mostCases &&
        (firesFocus ? firesFocus(program, setup) : random.chance(sampleShare));
    if (effect.isBroken || !kinds.empty() || isWanted)
      choose(mended(program).get());
    ++made.smallRun;
    made.smallChanged += hasWork;
    double rarity = hasWork ? noteForms(effect) : 0;
    made.smallRarity += rarity;
    if (rarity > std::get<double>(rarest))
      rarest = {rarity, program, *effect.transformed};
  }
  // The searches below run the passes again and again.
  SmallVector<ModuleOp> harmless;
  for (auto [program, effect] : llvm::zip_equal(programs, effects))
    if (!effect.isBroken)
      harmless.push_back(program);
  OwningModule successor;
  if (!request.edges.empty()) {
    uint32_t edge = std::ranges::min(
        request.edges, {}, [&](uint32_t edge) { return state.batches[edge]; });
    if (!tool && llvm::binary_search(reached, edge))
      successor = keepEdge(edge, harmless, setup, random);
  } else if (auto [rarity, program, transformed] = rarest;
             program && !request.parent.empty() && !firesFocus) {
    successor = mended(*coreOf(program, transformed));
  }
  if (successor)
    made.successor = printCase(*successor, setup);
  random.shuffle(edges);
  llvm::partition(edges, [&](uint32_t edge) { return !state.seen[edge]; });
  // In an outside tool, each step of the search costs as much as a batch.
  size_t searches = tool ? !hasNovel : mostCases;
  for (uint32_t edge : edges) {
    if (state.seenBySmall[edge])
      continue;
    if (searches-- == 0 || made.others.size() == mostCases)
      break;
    state.seenBySmall[edge] = true;
    if (ModuleOp novel = findReaching(edge, harmless, setup)) {
      for (uint32_t reached : trace.edges())
        state.seenBySmall[reached] = true;
      choose(mended(novel).get());
    }
  }
  for (ModuleOp program : programs)
    pairs.note(program, made.pairs);
  chosen = made.others;
  if (!made.others.empty()) {
    made.text = std::move(made.others.back());
    made.others.pop_back();
  }
  made.isHarmed = llvm::any_of(effects, std::mem_fn(&Effect::isBroken));
  return made;
}

} // namespace passfuzz
