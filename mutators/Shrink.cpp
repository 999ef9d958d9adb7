//===- Shrink.cpp - The order in which shrinking moves are tried ----------===//

#include "mutators/Shrink.h"

#include "generators/Editing.h"
#include "mutators/shrink/Moves.h"
#include "passfuzz/support/Context.h"
#include "passfuzz/support/Verify.h"

#include "mlir/Interfaces/LoopLikeInterface.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace passfuzz {
using namespace shrinking;

int countOps(ModuleOp module) {
  return llvm::count_if(edit::opsIn(module), [](Operation *op) {
    return !isa<ModuleOp, FunctionOpInterface>(op) && !edit::isTerminator(op);
  });
}

constexpr int64_t mostSteps = 1'000'000;

static Run runWithin(const Case &c, int64_t steps) {
  EntryPoint entry = c.entryPoint();
  if (!entry || !c.input)
    return {.fault = Fault{Fault::Unsupported, nullptr, "there is no input"}};
  return interpret(entry, *c.input, {Limits{steps, 1 << 16, 1 << 20, 100}});
}

Run shrinking::study(const Case &c) { return runWithin(c, mostSteps); }

void shrinking::askModels(Move move, Operation *op, Edits &edits) {
  for (const OpModel *model : edit::modelsFor(op))
    for (const auto &[kind, shrink] : model->moves)
      if (kind == move)
        shrink(op, edits);
}

/// A move that only models make.
template <Move Kind>
static Edits byModels(const Case &c) {
  Edits edits;
  for (Operation *op : edit::opsIn(c.module.get()))
    askModels(Kind, op, edits);
  return edits;
}

template <Edits (*List)(const Case &)>
static constexpr ShrinkMove move(StringRef name) {
  return {name, [](const Case &c) { return List(c).size(); },
          [](Case &c, size_t site) {
            Edits edits = List(c);
            return site < edits.size() ? edits[site](c) : failure();
          }};
}

constexpr ShrinkMove moves[] = {
    // These remove ops.
    move<dropDeadCode>("drop-dead-code"),
    move<dropResults>("drop-results"),
    move<deleteStatements>("delete-statements"),
    move<statementToInput>("statement-to-input"),
    move<inlineCall>("inline-call"),
    move<byModels<Move::SimplifyBranches>>("simplify-branches"),
    move<returnEarlier>("return-earlier"),
    move<inlineRegion>("inline-region"),
    move<dropCarried>("drop-carried"),
    move<resultToArgument>("result-to-argument"),
    move<forwardOperand>("forward-operand"),
    move<resultToConstant>("result-to-constant"),
    move<reuseValue>("reuse-value"),
    move<bypassView>("bypass-view"),
    move<dropOperand>("drop-operand"),
    move<dropCalleeResult>("drop-callee-result"),
    move<isolateOp>("isolate-op"),
    move<dropArguments>("drop-arguments"),
    // These make the ops that are left plainer.
    move<pinBounds>("pin-bounds"),
    move<constantToArgument>("constant-to-argument"),
    move<byModels<Move::SimplifyParallel>>("simplify-parallel"),
    move<plainOp>("plain-op"),
    move<byModels<Move::PlainAccess>>("plain-access"),
    move<defaultAttribute>("default-attribute"),
    move<plainElementType>("plain-element-type"),
    move<byModels<Move::ShrinkStep>>("shrink-step"),
    move<byModels<Move::ShrinkFormula>>("shrink-formula"),
    move<byModels<Move::ShrinkWindow>>("shrink-window"),
    move<simplifyConstant>("simplify-constant"),
    move<shareConstants>("share-constants"),
    move<shrinkExtent>("shrink-extent"),
    move<shrinkRank>("shrink-rank"),
    // These come last: a dull input hides what other moves keep wrong, and most
    // long numbers go without a narrower type.
    move<simplifyInput>("simplify-input"),
    move<narrowElementType>("narrow-element-type"),
};
constexpr size_t removingMoves = 17, lastMoves = 2;

ArrayRef<ShrinkMove> allShrinkMoves() { return moves; }

static bool hasDeadCode(const Case &c) {
  return llvm::any_of(edit::opsIn(c.module.get()), edit::isDead) ||
         !edit::unusedSymbols(c.module.get(), c.entryPoint()).empty();
}

static bool isEmptyRange(OpFoldResult lower, OpFoldResult upper) {
  auto numberOf = [](OpFoldResult bound) -> std::optional<int64_t> {
    if (auto value = dyn_cast<Value>(bound))
      return edit::integerOf(value);
    return cast<IntegerAttr>(cast<Attribute>(bound)).getInt();
  };
  std::optional<int64_t> from = numberOf(lower), to = numberOf(upper);
  return lower == upper || (from && to && *from >= *to);
}

/// Loops that never run hide undefined behaviour, and many passes have a fault
/// of their own on them, into which any other would slip.
static size_t countEmptyLoops(const Case &c) {
  return llvm::count_if(edit::opsIn(c.module.get()), [](Operation *op) {
    auto loop = dyn_cast<LoopLikeOpInterface>(op);
    if (!loop)
      return false;
    auto lowers = loop.getLoopLowerBounds(), uppers = loop.getLoopUpperBounds();
    return lowers && uppers &&
           llvm::any_of(llvm::zip(*lowers, *uppers), [](auto bounds) {
             return std::apply(isEmptyRange, bounds);
           });
  });
}

namespace {
/// A case, with what every attempt to shrink it needs to know.
struct Parent {
  explicit Parent(const Case &c)
      : original(&c), complexity(complexityOf(c)),
        keepsDeadCode(hasDeadCode(c)) {}

  std::optional<Case> shrink(const ShrinkMove &move, size_t site) const {
    Case child = original->clone();
    if (failed(move.apply(child, site)))
      return std::nullopt;
    if (!isValidDraft(*child.module))
      return std::nullopt;
    if (!keepsDeadCode)
      edit::removeDeadCode(*child.module, child.entryPoint());
    if (complexityOf(child) >= complexity ||
        countEmptyLoops(child) > countEmptyLoops(*original))
      return std::nullopt;
    return child;
  }

  const Case *original;
  Complexity complexity;
  /// Dead code that is still there may be what the fault needs.
  bool keepsDeadCode;
};

class Shrinker {
public:
  Shrinker(Case start, function_ref<bool(const Case &)> keeps,
           function_ref<bool()> outOfTime)
      : best(std::move(start)), keeps(keeps), outOfTime(outOfTime) {
    bestRun = study(best);
  }

  Case run() && {
    ArrayRef<ShrinkMove> all = moves;
    do {
      while (sweep(all.take_front(removingMoves)))
        ;
    } while (sweep(all.drop_front(removingMoves).drop_back(lastMoves)));
    ArrayRef<ShrinkMove> last = all.take_back(lastMoves);
    while (sweep(last.take_front()))
      ;
    if (sweep(last.drop_front()))
      return std::move(*this).run();
    return std::move(best);
  }

private:
  /// Tries each site of each move once. After a success the next site has
  /// moved into the place of the one that went.
  bool sweep(ArrayRef<ShrinkMove> someMoves) {
    bool shrunk = false;
    Parent parent(best);
    for (const ShrinkMove &move : someMoves) {
      size_t sites = move.countSites(best);
      for (size_t site = 0; site < sites && !outOfTime();) {
        std::optional<Case> child = parent.shrink(move, site);
        if (!child || !accepts(*child)) {
          ++site;
          continue;
        }
        best = std::move(*child);
        parent = Parent(best);
        sites = move.countSites(best);
        shrunk = true;
      }
    }
    return shrunk;
  }

  /// `keeps` is costly, so it sees no candidate twice, and none that has become
  /// undefined or has left its dialect's specification. Where the interpreter
  /// lacks an op of the best case, it may lack one of the candidate too.
  bool accepts(const Case &candidate) {
    Run run = bestRun;
    if (!bestRun.fault || bestRun.fault->kind == Fault::Unsupported) {
      // Many a move leaves a loop without an end.
      run = runWithin(candidate,
                      bestRun.fault
                          ? mostSteps
                          : std::min(mostSteps, 20'000 + 8 * bestRun.steps));
      bool isAsUnknown =
          bestRun.fault && run.fault && run.fault->kind == Fault::Unsupported;
      if ((run.fault && !isAsUnknown) ||
          (!bestRun.fault && !bestRun.outsideSpec && run.outsideSpec))
        return false;
    }
    std::string key = printModule(candidate.module.get());
    for (const Tensor &argument : candidate.input.value_or(Input()))
      for (const Scalar &element : argument.elements)
        key += llvm::utohexstr(element.toBits(argument.type)) + ' ';
    if (!tried.insert(key).second || !keeps(candidate))
      return false;
    bestRun = std::move(run);
    return true;
  }

  Case best;
  function_ref<bool(const Case &)> keeps;
  function_ref<bool()> outOfTime;
  Run bestRun;
  llvm::StringSet<> tried;
};
} // namespace

std::optional<Case> shrink(const Case &c, const ShrinkMove &move, size_t site) {
  return Parent(c).shrink(move, site);
}

Case shrinkWhile(Case c, function_ref<bool(const Case &)> keeps,
                 function_ref<bool()> outOfTime) {
  return Shrinker(std::move(c), keeps, outOfTime).run();
}

} // namespace passfuzz
