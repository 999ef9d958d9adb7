//===- RewriteWatcher.cpp - The rewrite that breaks a program -------------===//

#include "oracle/sandbox/CrashGuard.h"
#include "oracle/verdict/Compare.h"
#include "passfuzz/support/Context.h"
#include "triage/blame/Rewrites.h"
#include "triage/store/CoverageRecord.h"

#include "mlir/Rewrite/PatternApplicator.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "llvm/Support/SaveAndRestore.h"

namespace passfuzz {
namespace {

/// Looks at the program around each action of a pattern driver. Dialect
/// conversion is left alone: its program is not whole between patterns.
class Watcher {
public:
  Watcher(ModuleOp module, function_ref<bool(ModuleOp)> isBroken,
          Progress &progress)
      : progress(progress), module(module), isBroken(isBroken),
        lastSound(module.clone()), lastHash(structuralHash(module)) {}

  void handle(function_ref<void()> perform, const tracing::Action &action);
  Rewrite conclude();

private:
  /// Blames `suspect` if the program has just become broken.
  void look(Culprit suspect);
  Culprit findFold(bool isTopDown);

  /// Each look takes as long as the program is large, and a pipeline may make
  /// it very large. The culprit then stays unknown.
  bool isOutOfTime() const { return monotonicTime() > deadline; }

  Progress &progress;
  absl::Duration deadline = monotonicTime() + absl::Seconds(5);
  ModuleOp module;
  function_ref<bool(ModuleOp)> isBroken;
  OwningModule lastSound;
  llvm::hash_code lastHash;
  /// A fold has no name yet.
  std::optional<Culprit> culprit;
  /// The pattern since which the program has not verified.
  std::optional<Rewrite> firstInvalid;
  bool inDriver = false, inPattern = false;
};

} // namespace

void Watcher::look(Culprit suspect) {
  if (culprit || isOutOfTime())
    return;
  // The pass is known to end, and must not seem to hang for being watched.
  progress.enter(progress.phase);
  llvm::hash_code hash = structuralHash(module);
  if (std::exchange(lastHash, hash) == hash)
    return;
  absl::Status valid = verifyModule(module);
  if (isBroken(module)) {
    culprit = std::move(suspect);
    if (!valid.ok())
      firstInvalid.reset();
  } else if (valid.ok()) {
    lastSound = module.clone();
    firstInvalid.reset();
  } else if (!firstInvalid && !suspect.name.empty()) {
    firstInvalid = {std::move(suspect), Culprit::ofComplaint(messageOf(valid))};
  }
}

PatternTry tryOf(const tracing::Action &action) {
  auto *root = cast<Operation *>(action.getContextIRUnits().front());
  std::string text;
  llvm::raw_string_ostream stream(text);
  // MLIR offers the pattern's name in no other way.
  action.print(stream);
  return {StringRef(text).split("pattern: ").second.str(),
          root->getName().getStringRef().str()};
}

Culprit culpritOf(const PatternTry &one) {
  PatternName name = PatternName::ofPattern(one.pattern, one.root);
  if (name == PatternName::ofPattern("", one.root))
    return {Culprit::UnnamedPattern, one.root, one.root};
  return {Culprit::Pattern, name.pattern, one.root};
}

void Watcher::handle(function_ref<void()> perform,
                     const tracing::Action &action) {
  StringRef tag = action.getTag();
  if (!inDriver && (tag == "GreedyPatternRewriteIteration" ||
                    tag == "walk-and-apply-patterns")) {
    llvm::SaveAndRestore enter(inDriver, true);
    look({});
    perform();
    look({Culprit::Fold});
  } else if (inDriver && !inPattern && tag == ApplyPatternAction::tag) {
    llvm::SaveAndRestore enter(inPattern, true);
    // Folds are no actions: they are what happens between patterns.
    look({Culprit::Fold});
    // The pattern may erase its root.
    PatternTry tried = tryOf(action);
    perform();
    look(culpritOf(tried));
  } else {
    perform();
  }
}

static int countNamed(ModuleOp module, OperationName name) {
  int count = 0;
  module.walk([&](Operation *op) { count += op->getName() == name; });
  return count;
}

Rewrite Watcher::conclude() {
  if (culprit && firstInvalid)
    return *firstInvalid;
  if (culprit && culprit->kind != Culprit::Fold)
    return {*culprit};
  if (isOutOfTime())
    return {};
  // A fold may go wrong only before its operands are folded, or only after.
  Culprit fold = findFold(/*isTopDown=*/true);
  return {fold.isUnknown() ? findFold(/*isTopDown=*/false) : fold};
}

Culprit Watcher::findFold(bool isTopDown) {
  OwningModule folded = lastSound->clone();
  // Dialect conversion folds too, unseen. The op is then gone.
  auto mayHaveFolded = [&](OperationName name) {
    return culprit || countNamed(module, name) < countNamed(*lastSound, name);
  };

  // Fold the last sound program one op at a time. Each op's place in the walk
  // finds it again, whatever the folds before it have erased.
  GreedyRewriteConfig config;
  config.setStrictness(GreedyRewriteStrictness::ExistingOps);
  FrozenRewritePatternSet noPatterns;
  for (size_t place = 0, budget = 10'000; budget > 0; --budget) {
    SmallVector<Operation *> ops;
    folded->getBody()->walk([&](Operation *op) {
      if (!op->hasTrait<OpTrait::ConstantLike>())
        ops.push_back(op);
    });
    if (place >= ops.size())
      break;
    if (!isTopDown)
      std::ranges::reverse(ops);
    OperationName name = ops[place]->getName();
    bool changed = false, erased = false;
    auto fold = [&] {
      (void)applyOpPatternsGreedily(ops[place], noPatterns, config, &changed,
                                    &erased);
    };
    // A fold that the pass did not try may have a fault of its own.
    if (catchFatalSignal(fold, [] { return true; })) {
      (void)folded.release();
      break;
    }
    if (changed && isBroken(*folded))
      return mayHaveFolded(name)
                 ? Culprit{Culprit::Fold, name.getStringRef().str(),
                           name.getStringRef().str()}
                 : Culprit();
    place += !erased;
  }
  return {};
}

Rewrite watchRewrites(ModuleOp module, function_ref<bool(ModuleOp)> isBroken,
                      Progress &progress, function_ref<void()> runPass) {
  Watcher watcher(module, isBroken, progress);
  module.getContext()->registerActionHandler(
      [&](function_ref<void()> perform, const tracing::Action &action) {
        watcher.handle(perform, action);
      });
  runPass();
  module.getContext()->registerActionHandler(nullptr);
  return watcher.conclude();
}

} // namespace passfuzz
