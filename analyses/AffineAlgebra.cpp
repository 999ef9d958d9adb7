//===- AffineAlgebra.cpp - Affine rewriting keeps the value ---------------===//
//
// Each map and set of a program, with the affine.apply ops that feed it, makes
// a tree of our own. Whatever MLIR makes of the tree must have its value at
// each point of a box at which all its divisors are positive.
//
//===----------------------------------------------------------------------===//

#include "analyses/Analyses.h"
#include "analyses/algebra/Box.h"
#include "analyses/algebra/Expansion.h"
#include "analyses/algebra/Formulas.h"
#include "analyses/algebra/Reading.h"
#include "dialects/common/Features.h"

#include "mlir/Analysis/FlatLinearValueConstraints.h"
#include "mlir/Dialect/Affine/Analysis/AffineStructures.h"
#include "mlir/Dialect/Affine/Analysis/Utils.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/IR/IntegerSet.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Regex.h"

#include <deque>

namespace passfuzz::analyses {

using namespace affine;
using Kind = AffineExprKind;

namespace {

/// What is asked of MLIR. A later step uses earlier ones, so the first step
/// with a false claim is blamed.
enum Step : uint8_t {
  Building,
  Parsing,
  Printing,
  Simplification,
  Composition,
  Flattening,
  Emptiness,
  Range,
  KnownDivisor,
  None
};

class AlgebraClaims : public Claims {
public:
  AlgebraClaims(ModuleOp module, function_ref<void()> nextQuery);
  void start(RunView &run) override;

private:
  void checkOp(Operation *op);
  void checkMap(Operation *op, AffineMap map, ValueRange operands);
  void checkTree(const Formula &formula, const Tree &tree);
  void checkFacts(const Formula &formula, AffineExpr built,
                  const Samples &samples);
  void checkComposition(const Formula &formula);
  void checkSet(AffineIfOp op);
  void checkSpelling(Operation *op, StringRef text);
  /// Counts a claim about `tree`, or about a set, which is false if there is a
  /// `truth` against it. Says whether it is now the one that is reported.
  bool fails(Operation *op, Step step, const Tree &tree,
             function_ref<std::string()> claim,
             std::optional<std::string> truth);
  ArrayRef<Dims> boxOf(unsigned variables);

  std::map<unsigned, std::vector<Dims>> boxes;
  llvm::StringSet<> checkedTrees;
  /// An address for each claim that has held.
  std::deque<char> held;
  std::optional<FalseClaim> found;
  Step failedStep = None;
};

} // namespace

ArrayRef<Dims> AlgebraClaims::boxOf(unsigned variables) {
  std::vector<Dims> &box = boxes[variables];
  if (box.empty())
    box = pointsOfBox(variables);
  return box;
}

bool AlgebraClaims::fails(Operation *op, Step step, const Tree &tree,
                          function_ref<std::string()> claim,
                          std::optional<std::string> truth) {
  held.emplace_back();
  if (!truth || step >= failedStep)
    return false;
  constexpr StringLiteral kinds[] = {
      "building",   "parsing",   "printing", "simplification", "composition",
      "flattening", "emptiness", "bound",    "known divisor"};
  StringRef subject = !tree                     ? "set"
                      : tree->kind == Kind::Add ? "sum"
                      : tree->kind == Kind::Mul ? "product"
                      : tree->kind == Kind::Mod ? "remainder"
                      : tree->isLeaf()          ? "variable"
                                                : "division";
  // Only these steps have other code for semi-affine expressions.
  bool isSemiAffine = tree && !tree->isPure && step <= Composition;
  found = {op, kinds[step].str(), claim(), std::move(*truth),
           ((isSemiAffine ? "a semi-affine " : "a ") + subject).str()};
  failedStep = step;
  return true;
}

/// A function that applies the map with this result, for the stock mlir-opt.
static std::string programOf(StringRef expression, unsigned dims,
                             unsigned symbols) {
  auto list = [](unsigned first, unsigned end, StringRef suffix) {
    SmallVector<std::string> names;
    for (unsigned position : llvm::seq(first, end))
      names.push_back(formatv("%x{0}{1}", position, suffix));
    return llvm::join(names, ", ");
  };
  return formatv("func.func @f({0}) -> index {{\n"
                 "  %y = affine.apply {1}({2})[{3}]\n"
                 "  return %y : index\n}\n",
                 list(0, dims + symbols, ": index"),
                 printMap(expression, dims, symbols), list(0, dims, ""),
                 list(dims, dims + symbols, ""));
}

/// Has the stock mlir-opt turn `expression` into `wrong`.
static void showRewrite(FalseClaim &claim, StringRef passes,
                        StringRef expression, AffineExpr wrong, unsigned dims,
                        unsigned symbols) {
  Demonstration shown{
      passes.str(), llvm::Regex::escape(formatv("-> ({0})>", wrong).str()),
      /*isNegated=*/false, programOf(expression, dims, symbols)};
  claim.show = [shown](const IRMapping &) { return shown; };
}

void AlgebraClaims::checkTree(const Formula &formula, const Tree &tree) {
  unsigned dims = formula.dims.size(), symbols = formula.symbols.size();
  if (tree->isLeaf())
    return;
  std::string text = print(tree);
  if (!checkedTrees.insert(text).second)
    return;
  checkTree(formula, tree->lhs);
  checkTree(formula, tree->rhs);
  Samples samples(tree, boxOf(dims + symbols), dims);
  if (samples.values.empty())
    return;

  MLIRContext *context = formula.op->getContext();
  SmallVector<AffineExpr> right;
  auto isWrong = [&](Step step, AffineExpr result, StringRef passes) {
    if (!result || llvm::is_contained(right, result))
      return false;
    right.push_back(result);
    if (!fails(
            formula.op, step, tree,
            [&] { return formatv("{0} equals {1}", text, result); },
            samples.findDifference([&](ArrayRef<int64_t> point) {
              return evaluate(result, point, dims);
            })))
      return false;
    showRewrite(*found, passes, text, result, dims, symbols);
    return true;
  };
  AffineExpr built = build(tree, context);
  if (isWrong(Building, built, "") ||
      isWrong(Parsing, parseWithMlir(text, dims, symbols, context), "") ||
      isWrong(Simplification, simplifyAffineExpr(built, dims, symbols),
              "func.func(affine-simplify-structures)"))
    return;

  std::string printed = formatv("{0}", built);
  for (const WrittenExpression &read :
       findExpressions(printMap(printed, dims, symbols)))
    if (fails(
            formula.op, Printing, tree,
            [&] { return formatv("{0} is written {1}", text, printed); },
            samples.findDifference([&](ArrayRef<int64_t> point) {
              return evaluate(read.tree, point, dims);
            })))
      return showRewrite(*found, "", text, built, dims, symbols);
  checkFacts(formula, built, samples);
}

/// The value at `point` of a flattened expression, whose local variables
/// `constraints` defines.
static Number evaluateFlat(ArrayRef<int64_t> coefficients,
                           const FlatLinearConstraints &constraints,
                           const presburger::DivisionRepr &divisions,
                           ArrayRef<int64_t> point) {
  SmallVector<DynamicAPInt, 8> whole = presburger::getDynamicAPIntVec(point);
  for (const std::optional<DynamicAPInt> &local :
       divisions.divValuesAt(whole)) {
    if (!local)
      return {0, Number::Overflows};
    whole.push_back(*local);
  }
  DynamicAPInt sum(coefficients.back());
  for (auto [coefficient, value] : llvm::zip(coefficients, whole))
    sum += value * coefficient;
  if (sum > INT64_MAX || sum < INT64_MIN)
    return {0, Number::Overflows};
  return {int64_t(sum), constraints.containsPoint(whole) ? Number::Known
                                                         : Number::BadDivisor};
}

void AlgebraClaims::checkFacts(const Formula &formula, AffineExpr built,
                               const Samples &samples) {
  unsigned dims = formula.dims.size(), symbols = formula.symbols.size();
  Tree tree = treeOf(
      built, [](AffineExpr leaf) { return makeLeaf(leaf.getKind(), 0); });
  auto findValue = [&](function_ref<bool(ArrayRef<int64_t>, int64_t)> isWrong)
      -> std::optional<std::string> {
    for (auto [point, value] : samples.values)
      if (isWrong(point, value))
        return formatv("at {0} it is {1}", describePoint(point, dims), value);
    return std::nullopt;
  };

  SmallVector<int64_t> multiplesOf = {built.getLargestKnownDivisor()};
  llvm::copy_if(llvm::seq<int64_t>(2, 9), std::back_inserter(multiplesOf),
                [&](int64_t factor) { return built.isMultipleOf(factor); });
  for (int64_t factor : multiplesOf)
    if (factor > 1)
      fails(
          formula.op, KnownDivisor, tree,
          [&] { return formatv("{0} is a multiple of {1}", built, factor); },
          findValue([&](auto, int64_t value) { return value % factor; }));

  // A bound is computed from the ends of each range, even where they overflow.
  bool mayOverflow = false;
  built.walk([&](AffineExpr part) {
    auto constant = dyn_cast<AffineConstantExpr>(part);
    mayOverflow |= constant && !llvm::isInt<20>(constant.getValue());
  });
  for (auto [low, high] : {std::pair{1, 3}, {-2, 2}, {0, 9}})
    for (bool isUpper : {false, true}) {
      using Limits = SmallVector<std::optional<int64_t>>;
      std::optional<int64_t> bound = getBoundForAffineExpr(
          built, dims, symbols, Limits(dims + symbols, low),
          Limits(dims + symbols, high), isUpper);
      if (bound && !mayOverflow)
        fails(
            formula.op, Range, tree,
            [&] {
              return formatv("{0} is at {1} {2} while its variables lie in "
                             "[{3}, {4}]",
                             built, isUpper ? "most" : "least", *bound, low,
                             high);
            },
            findValue([&](ArrayRef<int64_t> point, int64_t value) {
              return (isUpper ? value > *bound : value < *bound) &&
                     llvm::all_of(point, [&](int64_t number) {
                       return number >= low && number <= high;
                     });
            }));
    }

  SmallVector<int64_t> flat;
  FlatLinearConstraints constraints;
  if (!built.isPureAffine() ||
      failed(getFlattenedAffineExpr(built, dims, symbols, &flat, &constraints)))
    return;
  // Numbers of any size are slow.
  constexpr size_t stride = 7;
  Samples some = samples;
  llvm::erase_if(some.values, [count = size_t(0)](auto) mutable {
    return count++ % stride;
  });
  presburger::DivisionRepr divisions = constraints.getLocalReprs();
  fails(
      formula.op, Flattening, tree,
      [&] {
        return formatv("{0} has the flat form {1}", built, dimsToString(flat));
      },
      some.findDifference([&](ArrayRef<int64_t> point) {
        return evaluateFlat(flat, constraints, divisions, point);
      }));
}

void AlgebraClaims::checkComposition(const Formula &formula) {
  unsigned dims = formula.dims.size();
  // A value that is both a dimension and a symbol has one number.
  std::vector<Dims> points = boxOf(dims + formula.symbols.size());
  for (Dims &point : points)
    for (auto [position, symbol] : llvm::enumerate(formula.symbols))
      point[dims + position] = point[*formula.positionOf(symbol)];
  std::vector<Samples> samples;
  for (const Tree &tree : formula.trees)
    if (samples.emplace_back(tree, points, dims).values.empty())
      return;

  AffineMap map = formula.map;
  SmallVector<Value> operands = formula.operands;
  fullyComposeAffineMapAndOperands(&map, &operands);
  canonicalizeMapAndOperands(&map, &operands);
  if (!llvm::all_of(operands, [&](Value operand) {
        return formula.positionOf(operand).has_value();
      }))
    return;
  // In the variables of the trees, without MLIR's help.
  for (auto [tree, values, result] :
       llvm::zip(formula.trees, samples, map.getResults())) {
    Tree composed = treeOf(result, [&](AffineExpr leaf) {
      auto symbol = dyn_cast<AffineSymbolExpr>(leaf);
      size_t position = *formula.positionOf(
          operands[symbol ? map.getNumDims() + symbol.getPosition()
                          : cast<AffineDimExpr>(leaf).getPosition()]);
      return position < dims ? makeLeaf(Kind::DimId, position)
                             : makeLeaf(Kind::SymbolId, position - dims);
    });
    if (fails(
            formula.op, Composition, tree,
            [&] { return print(tree) + " equals " + print(composed); },
            values.findDifference([&](ArrayRef<int64_t> point) {
              return evaluate(composed, point, dims);
            })))
      return;
  }
}

void AlgebraClaims::checkMap(Operation *op, AffineMap map,
                             ValueRange operands) {
  Formula formula(op, map, operands);
  for (const Tree &tree : formula.trees)
    checkTree(formula, tree);
  if (formula.appliesLeft >= 0 &&
      llvm::any_of(formula.trees,
                   [](const Tree &tree) { return !tree->isLeaf(); }))
    checkComposition(formula);
}

/// Nothing if a constraint has no value at `point`.
template <typename Exprs>
static std::optional<bool> contains(const Exprs &constraints,
                                    ArrayRef<bool> equalities,
                                    ArrayRef<int64_t> point, unsigned dims) {
  bool holds = true;
  for (auto [constraint, isEquality] : llvm::zip(constraints, equalities)) {
    Number number = evaluate(constraint, point, dims);
    if (!number.isKnown())
      return std::nullopt;
    holds &= isEquality ? number.value == 0 : number.value >= 0;
  }
  return holds;
}

void AlgebraClaims::checkSet(AffineIfOp op) {
  IntegerSet written = op.getIntegerSet();
  MLIRContext *context = op.getContext();
  Formula formula(op,
                  AffineMap::get(written.getNumDims(), written.getNumSymbols(),
                                 written.getConstraints(), context),
                  op.getOperands());
  unsigned dims = formula.dims.size(), symbols = formula.symbols.size();
  ArrayRef<Dims> box = boxOf(dims + symbols);
  SmallVector<AffineExpr> built;
  for (const Tree &tree : formula.trees) {
    checkTree(formula, tree);
    if (Samples(tree, box, dims).values.empty())
      return;
    built.push_back(build(tree, context));
  }
  if (!llvm::all_of(built, std::mem_fn(&AffineExpr::isPureAffine)))
    return;

  IntegerSet set = IntegerSet::get(dims, symbols, built, written.getEqFlags());
  auto findPoint = [&](IntegerSet other) -> std::optional<std::string> {
    for (const Dims &point : box) {
      std::optional<bool> right = contains(formula.trees, set.getEqFlags(),
                                           point, dims),
                          claimed = contains(other.getConstraints(),
                                             other.getEqFlags(), point, dims);
      if (right && claimed && *right != *claimed)
        return formatv("it {0} {1}", *right ? "holds" : "does not hold",
                       describePoint(point, dims));
    }
    return std::nullopt;
  };
  FlatAffineValueConstraints constraints(set);
  if ((constraints.isEmpty() || constraints.isIntegerEmpty()) &&
      fails(
          op, Emptiness, nullptr,
          [&] { return formatv("{0} is empty", IntegerSetAttr::get(set)); },
          findPoint(IntegerSet::getEmptySet(dims, symbols, context))))
    return;
  IntegerSet simpler = simplifyIntegerSet(set);
  fails(
      op, Simplification, nullptr,
      [&] {
        return formatv("{0} is {1}", IntegerSetAttr::get(set),
                       IntegerSetAttr::get(simpler));
      },
      findPoint(simpler));
}

void AlgebraClaims::checkSpelling(Operation *op, StringRef text) {
  for (const WrittenExpression &written : findExpressions(text)) {
    unsigned dims = written.dims, symbols = written.symbols;
    Samples samples(written.tree, boxOf(dims + symbols), dims);
    AffineExpr read =
        parseWithMlir(written.spelling, dims, symbols, op->getContext());
    if (read &&
        fails(
            op, Parsing, written.tree,
            [&] { return formatv("{0} equals {1}", written.spelling, read); },
            samples.findDifference([&](ArrayRef<int64_t> point) {
              return evaluate(read, point, dims);
            })))
      return showRewrite(*found, "", written.spelling, read, dims, symbols);
  }
}

void AlgebraClaims::checkOp(Operation *op) {
  llvm::TypeSwitch<Operation *>(op)
      .Case<AffineApplyOp, AffineMinOp, AffineMaxOp>(
          [&](auto user) { checkMap(op, user.getMap(), op->getOperands()); })
      .Case<AffineReadOpInterface, AffineWriteOpInterface>([&](auto access) {
        checkMap(op, access.getAffineMap(), access.getMapOperands());
      })
      .Case([&](AffineForOp loop) {
        checkMap(op, loop.getLowerBoundMap(), loop.getLowerBoundOperands());
        checkMap(op, loop.getUpperBoundMap(), loop.getUpperBoundOperands());
      })
      .Case([&](AffineParallelOp loop) {
        checkMap(op, loop.getLowerBoundsMap(), loop.getLowerBoundsOperands());
        checkMap(op, loop.getUpperBoundsMap(), loop.getUpperBoundsOperands());
      })
      .Case([&](AffineIfOp branch) { checkSet(branch); });
  if (auto text = op->getAttrOfType<StringAttr>(spellingName))
    checkSpelling(op, text);
}

AlgebraClaims::AlgebraClaims(ModuleOp module, function_ref<void()> nextQuery) {
  module.walk([&](Operation *op) {
    nextQuery();
    checkOp(op);
    return failedStep == Building ? WalkResult::interrupt()
                                  : WalkResult::advance();
  });
}

void AlgebraClaims::start(RunView &run) {
  for (const char &claim : held)
    run.hold(&claim);
  if (found)
    run.refute(*found);
}

void addAffineAlgebra(Registry &registry) {
  namespace feature = dialects::feature;
  addFormulaGenerator(registry);
  addAnalysis(registry,
              {.name = "affine-algebra",
               .ask = [](ModuleOp module, function_ref<void()> nextQuery)
                   -> std::unique_ptr<Claims> {
                 return std::make_unique<AlgebraClaims>(module, nextQuery);
               },
               .sees = Analysis::Nothing,
               .workloads = {{"formula", {}, Stage::Source, 8},
                             {"affine",
                              {feature::map, feature::expr, feature::nestIf}}},
               .believers = {"canonicalize", "affine-simplify-structures",
                             "affine-simplify-min-max", "affine-loop-normalize",
                             "fold-memref-alias-ops", "lower-affine"}});
}

} // namespace passfuzz::analyses
