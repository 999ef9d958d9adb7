//===- Shrink.cpp - The order in which shrinking moves are tried ----------===//

#include "mutators/Shrink.h"

#include "generators/Editing.h"
#include "mutators/shrink/Moves.h"
#include "support/Context.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Verifier.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace passfuzz {
using namespace shrinking;

Specimen Specimen::clone() const {
  return {module.get().clone(), entry, input};
}

func::FuncOp Specimen::entryFunction() const {
  return module.get().lookupSymbol<func::FuncOp>(entry);
}

int countOps(ModuleOp module) {
  return llvm::count_if(edit::opsIn(module), [](Operation *op) {
    return !isa<ModuleOp, func::FuncOp>(op) && !edit::isTerminator(op);
  });
}

Run shrinking::study(func::FuncOp entry, const Input &input) {
  return interpret(entry, input, {Limits{1'000'000, 1 << 16, 1 << 20, 100}});
}

template <Edits (*List)(const Specimen &)>
static constexpr ShrinkMove move(StringRef name) {
  return {name, [](const Specimen &specimen) { return List(specimen).size(); },
          [](Specimen &specimen, size_t site) {
            Edits edits = List(specimen);
            return site < edits.size() ? edits[site](specimen) : failure();
          }};
}

constexpr ShrinkMove moves[] = {
    // These remove ops.
    move<dropDeadCode>("drop-dead-code"),
    move<dropResults>("drop-results"),
    move<deleteStatements>("delete-statements"),
    move<inlineCall>("inline-call"),
    move<simplifyBranches>("simplify-branches"),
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
    move<dropArguments>("drop-arguments"),
    // These make the ops that are left plainer.
    move<constantToArgument>("constant-to-argument"),
    move<simplifyParallel>("simplify-parallel"),
    move<plainOp>("plain-op"),
    move<plainAccess>("plain-access"),
    move<defaultAttribute>("default-attribute"),
    move<plainElementType>("plain-element-type"),
    move<shrinkStep>("shrink-step"),
    move<shrinkFormula>("shrink-formula"),
    move<shrinkWindow>("shrink-window"),
    move<simplifyConstant>("simplify-constant"),
    move<shareConstants>("share-constants"),
    move<shrinkExtent>("shrink-extent"),
    move<shrinkRank>("shrink-rank"),
    // This comes last, because a dull input hides what other moves keep wrong.
    move<simplifyInput>("simplify-input"),
};
constexpr size_t removingMoves = 16;

ArrayRef<ShrinkMove> allShrinkMoves() { return moves; }

static bool hasDeadCode(const Specimen &specimen) {
  return llvm::any_of(edit::opsIn(specimen.module.get()), edit::isDead) ||
         !edit::unusedSymbols(specimen.entryFunction()).empty();
}

/// Loops that never run hide undefined behaviour, and many passes have a fault
/// of their own on them, into which any other would slip.
static size_t countEmptyLoops(const Specimen &specimen) {
  return llvm::count_if(edit::opsIn(specimen.module.get()), [](Operation *op) {
    if (auto loop = dyn_cast<affine::AffineForOp>(op))
      return loop.hasConstantBounds() &&
             loop.getConstantLowerBound() >= loop.getConstantUpperBound();
    auto isEmpty = [](Value lower, Value upper) {
      std::optional<int64_t> from = edit::integerOf(lower);
      std::optional<int64_t> to = edit::integerOf(upper);
      return lower == upper || (from && to && *from >= *to);
    };
    if (auto loop = dyn_cast<scf::ParallelOp>(op))
      return llvm::any_of(
          llvm::zip(loop.getLowerBound(), loop.getUpperBound()),
          [&](auto bounds) { return std::apply(isEmpty, bounds); });
    auto loop = dyn_cast<scf::ForOp>(op);
    return loop && isEmpty(loop.getLowerBound(), loop.getUpperBound());
  });
}

namespace {
/// A specimen, with what every attempt to shrink it needs to know.
struct Parent {
  explicit Parent(const Specimen &specimen)
      : specimen(&specimen), complexity(complexityOf(specimen)),
        keepsDeadCode(hasDeadCode(specimen)) {}

  std::optional<Specimen> shrink(const ShrinkMove &move, size_t site) const {
    Specimen child = specimen->clone();
    if (failed(move.apply(child, site)))
      return std::nullopt;
    if (failed(verify(*child.module)))
      return std::nullopt;
    if (!keepsDeadCode)
      edit::removeDeadCode(child.entryFunction());
    if (complexityOf(child) >= complexity ||
        countEmptyLoops(child) > countEmptyLoops(*specimen))
      return std::nullopt;
    return child;
  }

  const Specimen *specimen;
  Complexity complexity;
  /// Dead code that is still there may be what the fault needs.
  bool keepsDeadCode;
};

class Shrinker {
public:
  Shrinker(Specimen start, function_ref<bool(const Specimen &)> keeps,
           function_ref<bool()> outOfTime)
      : best(std::move(start)), keeps(keeps), outOfTime(outOfTime) {
    Run run = study(best.entryFunction(), best.input);
    isDefined = !run.fault;
    isInSpec = !run.outsideSpec;
  }

  Specimen run() && {
    ArrayRef<ShrinkMove> all = moves;
    do {
      while (sweep(all.take_front(removingMoves)))
        ;
    } while (sweep(all.drop_front(removingMoves).drop_back()));
    while (sweep(all.take_back()))
      ;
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
        std::optional<Specimen> child = parent.shrink(move, site);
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
  /// undefined or has left the TOSA specification.
  bool accepts(const Specimen &candidate) {
    if (isDefined) {
      Run run = study(candidate.entryFunction(), candidate.input);
      if (run.fault || (isInSpec && run.outsideSpec))
        return false;
    }
    std::string key = printModule(candidate.module.get());
    for (const Tensor &argument : candidate.input)
      for (const Scalar &element : argument.elements)
        key += llvm::utohexstr(element.toBits(argument.type)) + ' ';
    return tried.insert(key).second && keeps(candidate);
  }

  Specimen best;
  function_ref<bool(const Specimen &)> keeps;
  function_ref<bool()> outOfTime;
  bool isDefined, isInSpec;
  llvm::StringSet<> tried;
};
} // namespace

std::optional<Specimen> shrink(const Specimen &specimen, const ShrinkMove &move,
                               size_t site) {
  return Parent(specimen).shrink(move, site);
}

Specimen shrinkWhile(Specimen specimen,
                     function_ref<bool(const Specimen &)> keeps,
                     function_ref<bool()> outOfTime) {
  return Shrinker(std::move(specimen), keeps, outOfTime).run();
}

} // namespace passfuzz
